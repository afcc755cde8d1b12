"""What is shown of a folder that is in no repository.

Invariant: only `.gitignore` files inside the workspace count, less the folders of dependencies and
of other version control systems.
"""

import os
import stat
import tempfile
from pathlib import Path

import rignore

from cgd.workspace.listing.git import with_folders

NEVER_SOURCE = frozenset({"node_modules", ".hg", ".svn", ".jj"})


class PlainRules:
    def __init__(self, root: str) -> None:
        self._root = root

    def visible(self, paths: list[str]) -> set[str]:
        paths = [path for path in paths if path.rpartition("/")[2] not in NEVER_SOURCE]
        folders = {"", *with_folders(path.rpartition("/")[0] for path in paths)}
        found = {folder: _ignore_file(os.path.join(self._root, folder)) for folder in folders}
        ignore_files = {folder: text for folder, text in found.items() if text is not None}
        if not ignore_files:
            return set(paths)
        if not _is_utf8(self._root) or not all(text and _is_utf8(text) for text in ignore_files.values()):
            return self._visible_in_a_copy(paths, ignore_files)
        odd = [path for path in paths if not _is_utf8(path)]
        return _walk(self._root, paths) | self._visible_in_a_copy(odd, ignore_files)

    def _visible_in_a_copy(self, paths: list[str], ignore_files: dict[str, str]) -> set[str]:
        """Ask about empty stand-ins, since rignore drops names and rules that are not UTF-8."""
        if not paths:
            return set()
        stand_ins = {path: _as_utf8(path) for path in paths}
        with tempfile.TemporaryDirectory() as copy:
            for path, stand_in in stand_ins.items():
                place = Path(copy, stand_in)
                place.parent.mkdir(parents=True, exist_ok=True)
                if os.path.isdir(self._root + path) and place.name != ".gitignore":
                    place.mkdir(exist_ok=True)
                else:
                    place.touch()
            for folder, text in ignore_files.items():
                if (place := Path(copy, _as_utf8(folder))).is_dir():
                    (place / ".gitignore").write_text(_as_utf8(text), encoding="utf-8")
            shown = _walk(f"{copy}/", list(stand_ins.values()))
        return {path for path, stand_in in stand_ins.items() if stand_in in shown}


def _walk(root: str, paths: list[str]) -> set[str]:
    """Return those of the paths that a walk comes to, entering only the folders on the way to them."""
    on_the_way = with_folders(path.rpartition("/")[0] for path in paths)
    reached = set()

    def skip(entry: Path) -> bool:  # Called only for what the rules let through.
        path = str(entry)[len(root) :]
        reached.add(path)
        return path not in on_the_way

    walker = rignore.walk(
        Path(root),
        ignore_hidden=False,
        read_ignore_files=False,
        read_parents_ignores=False,
        read_global_git_ignore=False,
        read_git_exclude=False,
        require_git=False,
        should_exclude_entry=skip,
    )
    while True:
        try:
            next(walker)
        except StopIteration:
            return reached.intersection(paths)
        except (OSError, ValueError):
            continue  # A folder that cannot be read; the listing reports it.


def _ignore_file(folder: str) -> str | None:
    """Return the text of a folder's `.gitignore`: None if it has none, empty if git would not read it."""
    path = os.path.join(folder, ".gitignore")
    try:
        if not stat.S_ISREG(os.lstat(path).st_mode):
            return ""
        return Path(path).read_bytes().decode(errors="surrogateescape") or None
    except OSError:
        return None


def _is_utf8(text: str) -> bool:
    return text.isascii() or _as_utf8(text) == text


def _as_utf8(text: str) -> str:
    return text.encode(errors="surrogateescape").decode(errors="replace")
