"""What a path or a glob in a question stands for.

Invariant: a path that exists is taken literally, so `app/[id]` is a folder before it is a glob.
"""

import posixpath
import re
from fnmatch import fnmatchcase

from cg.protocol.errors import UsageError
from cg.protocol.names import path_to_text
from cgd.store.read import files
from cgd.store.read.rows import FileRow
from cgd.store.snapshot import Snapshot

_WILDCARD = re.compile(r"[*?\[{]")
_CHOICE = re.compile(r"\{([^{},]*,[^{}]*)\}")
_MOST_CHOICES = 256


def relative(snapshot: Snapshot, path: str) -> str:
    """Return a path as the index spells it; the workspace itself is ''."""
    path = posixpath.normpath(path)
    root = path_to_text(str(snapshot.root))
    return "" if path in (".", root) else path.removeprefix(root.rstrip("/") + "/")


def files_ending(snapshot: Snapshot, path: str) -> list[FileRow]:
    """Return the file at a path, or else those whose paths end with it."""
    path = relative(snapshot, path)
    if exact := files.at(snapshot, path):
        return exact
    return [row for row in files.named(snapshot, posixpath.basename(path)) if row.path.endswith("/" + path)]


def files_under(snapshot: Snapshot, folder: str) -> list[FileRow]:
    return files.path_starting(snapshot, folder + "/" if folder else "")


def files_matching(snapshot: Snapshot, pattern: str) -> list[FileRow]:
    """Return the files that a folder, file or glob selects. As in `.gitignore`, a lone name matches at any depth."""
    pattern = relative(snapshot, pattern)
    if literal := files_under(snapshot, pattern) or files_ending(snapshot, pattern):
        return literal
    if "/" not in pattern:
        pattern = "**/" + pattern
    globs = [choice.split("/") for choice in _choices(pattern)]
    candidates = files.path_starting(snapshot, _WILDCARD.split(pattern)[0])
    return [row for row in candidates if any(_selects(glob, row.path.split("/")) for glob in globs)]


def _choices(pattern: str) -> list[str]:
    """Spell out `{a,b}`."""
    spelt, waiting = [], [pattern]
    while waiting:
        if found := _CHOICE.search(glob := waiting.pop()):
            waiting += [glob[: found.start()] + option + glob[found.end() :] for option in found[1].split(",")]
        else:
            spelt.append(glob)
        if len(spelt) + len(waiting) > _MOST_CHOICES:
            raise UsageError(f"The glob's braces stand for over {_MOST_CHOICES} patterns. Use `*`, or fewer choices.")
    return spelt


def _selects(glob: list[str], parts: list[str]) -> bool:
    """Whether a glob matches a path, or a folder on the way to it."""
    reached = {0}
    for step in glob:
        if step == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(parts) and fnmatchcase(parts[at], step)}
        if not reached:
            return False
    return True
