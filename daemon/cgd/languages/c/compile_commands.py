"""Include folders from `compile_commands.json`.

Invariant: the file only refines. Its paths are those of the machine that made it, so the project's
root among them is found from the files that it names.
"""

import posixpath
import re

from cgd.documents import load_json
from cgd.semantics.resolver import Resolver

NAME = "compile_commands.json"
_PLACES = (NAME, f"build/{NAME}")
_FOLDER = re.compile(r"""(?:^|\s)(?:-I|-iquote|-isystem)\s*(?:"([^"]+)"|'([^']+)'|(\S+))""")
_SAMPLED = 20


def problem(text: str) -> str | None:
    try:
        _entries(text)
    except ValueError as error:
        return f"not a compilation database ({error}), so includes are found by their paths alone"
    return None


def include_folders(resolver: Resolver, path: str) -> tuple[str, ...]:
    return resolver.remember(_by_file)[0].get(path, ())


def _entries(text: str) -> list[tuple[str, list[str]]]:
    """Return each compiled file with its include folders."""
    try:
        commands = load_json(text)
        if not isinstance(commands, list):
            raise ValueError("it is not a list")
        return [_entry(each["directory"], each["file"], each.get("command") or each["arguments"]) for each in commands]
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("each entry needs `directory`, `file`, and `command` or `arguments`") from error


def _entry(directory: str, file: str, command: str | list[str]) -> tuple[str, list[str]]:
    if not isinstance(command, str):
        command = " ".join(re.sub(r"^(-I)?(.* .*)", r'\1"\2"', word) for word in command)
    folders = ["".join(groups) for groups in _FOLDER.findall(command)]
    file, *folders = (posixpath.normpath(posixpath.join(directory, each)) for each in (file, *folders))
    return file, folders


def _by_file(resolver: Resolver) -> tuple[dict[str, tuple[str, ...]]]:
    text = next(filter(None, map(resolver.read, _PLACES)), None)
    try:
        entries = _entries(text) if text else []
    except ValueError:
        entries = []
    roots = [root for file, _ in entries[:_SAMPLED] if (root := _root_of(resolver, file)) is not None]
    root = max(roots, key=roots.count, default="")
    return (
        {
            file[len(root) :]: tuple(each[len(root) :] for each in folders if f"{each}/".startswith(root))
            for file, folders in entries
            if file.startswith(root)
        },
    )


def _root_of(resolver: Resolver, file: str) -> str | None:
    endings = [path for path in resolver.files_named(file.rpartition("/")[2]) if f"/{file}".endswith(f"/{path}")]
    return file.removesuffix(max(endings, key=len)) if endings else None
