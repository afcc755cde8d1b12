"""`parts/part_*.txt`: which files to read, and in what order.

Invariant: only parts named `part_N_auto.txt` are ever written, and only by adding lines. Where the user
has written all the parts, no file joins them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cg.protocol.errors import OperationError
from cg.protocol.map_replies import OutOfTurnError
from cg.protocol.names import path_to_text
from cgd.projectmap import graph
from cgd.projectmap.files import Files, UnreadableError
from cgd.projectmap.folder import PARTS, MapFolder
from cgd.source import decode
from cgd.store.snapshot import Snapshot

_FILE_NAME = re.compile(r"part_(.+)\.txt")
_GENERATED = re.compile(r"\d+_auto")
_LEADING_NUMBER = re.compile(r"\d{1,9}")
_PLAIN_PATH = re.compile(r"(\.?\w[\w.@+-]*/)*\.?\w[\w.@+-]*")
"""Needs no look at the disk to be understood."""
_MOST_FILES = 40
_MOST_NAMED = 20


@dataclass
class Part:
    id: str
    files: list[str]


class Parts:
    """A file belongs to the first part that names it."""

    def __init__(self, folder: MapFolder, files: Files) -> None:
        self._folder = folder
        self._files = files
        self.refused: list[str] = []
        self.part_of: dict[str, str] = {}
        ids = (found[1] for name in folder.names_in(PARTS) if (found := _FILE_NAME.fullmatch(path_to_text(name))))
        self._parts = [self._read(each) for each in sorted(ids, key=_natural)]

    def __iter__(self) -> Iterator[Part]:
        return iter(self._parts)

    def newcomers(self, snapshot: Snapshot) -> list[str]:
        """Return the files that are due to join."""
        if self._parts and not any(_GENERATED.fullmatch(part.id) for part in self._parts):
            return []
        unlisted = (path for path in graph.source_and_docs(snapshot) if path not in self.part_of)
        return [path for path in unlisted if not self._files.is_empty(path) and self._fits_a_line(path)]

    def join(self, snapshot: Snapshot) -> None:
        """Add new files to the end. Small folders share a part, and a large one takes several."""
        if not (paths := self.newcomers(snapshot)):
            return
        added: dict[str, list[str]] = {}
        for group in graph.by_folder(snapshot, paths):
            for at in range(0, len(group), _MOST_FILES):
                piece = group[at : at + _MOST_FILES]
                part = self._with_room_for(len(piece))
                part.files += piece
                added.setdefault(part.id, []).extend(piece)
                self.part_of |= dict.fromkeys(piece, part.id)
        for part_id, lines in added.items():
            earlier = decode(self._folder.read(_inner(part_id)) or b"").rstrip("\n")
            self._folder.write(_inner(part_id), "\n".join([earlier, *lines, ""]).lstrip("\n").encode())

    def place_of(self, name: str) -> int:
        """Find a part by its id, its file's name or its number."""
        bare = name.strip().removesuffix(".txt").removeprefix("part_")
        ids = [part.id for part in self._parts]
        if bare in ids:
            return ids.index(bare)
        numbered = [at for at, each in enumerate(ids) if bare.isdecimal() and _number(each) == _number(bare)]
        if len(numbered) == 1:
            return numbered[0]
        named = ", ".join(ids[:_MOST_NAMED]) + (", …" if len(ids) > _MOST_NAMED else "")
        raise OutOfTurnError(f"{name!r} is not one of the parts ({named})", 'map_recover_scan(scope="all")')

    def _with_room_for(self, count: int) -> Part:
        generated = [part for part in self._parts if _GENERATED.fullmatch(part.id)]
        if generated and len(generated[-1].files) + count <= _MOST_FILES:
            return generated[-1]
        number = 1 + max((_number(part.id) or 0 for part in self._parts), default=0)
        self._parts.append(part := Part(f"{number:03}_auto", []))
        self._parts.sort(key=lambda each: _natural(each.id))
        return part

    def _fits_a_line(self, path: str) -> bool:
        if "\n" in path or "\r" in path or path != path.strip():
            self.refused.append(f"{path!r} has a name that no part can hold")
            return False
        return True

    def _read(self, part_id: str) -> Part:
        part = Part(part_id, [])
        try:
            text = decode(self._folder.read(_inner(part_id)) or b"")
        except OperationError:
            self.refused.append(f"part_{part_id}.txt is a link, or no plain file of at most 256 MiB")
            return part
        for line in filter(None, map(str.strip, text.split("\n"))):
            try:
                path = line if _PLAIN_PATH.fullmatch(line) else self._files.spelt(line)
            except UnreadableError as error:
                self.refused.append(f"{error.brief} (part_{part_id}.txt)")
                continue
            if path not in self.part_of:
                self.part_of[path] = part_id
                part.files.append(path)
        return part


def _inner(part_id: str) -> str:
    return f"{PARTS}/part_{part_id}.txt"


def _number(part_id: str) -> int | None:
    return int(found[0]) if (found := _LEADING_NUMBER.match(part_id)) else None


def _natural(part_id: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), part_id)
