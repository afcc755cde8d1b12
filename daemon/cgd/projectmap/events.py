"""`events.jsonl`, the map's truth, and its copy in memory.

Invariant: an event is on disk before it is in memory, and in the trash before it leaves the file. A
line that cannot be read, and a field that is not known, survive every rewrite. A parent comes
before its child, so parents form no loop.
"""

import codecs
import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

import msgspec
from msgspec.structs import asdict, replace

from cg.protocol.errors import OperationError
from cg.protocol.map_replies import MAP_FORMAT, EventRecord
from cgd.projectmap.folder import EVENTS, MapFolder
from cgd.projectmap.likeness import WordIndex, words_in

_RECORDS = msgspec.json.Decoder(EventRecord)
_LINE_BREAKS = {letter.encode(): f"\\u{ord(letter):04x}".encode() for letter in "\x85\u2028\u2029"}
_SPARE_CANDIDATES = 20
UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


class _Versioned(msgspec.Struct):
    version: int = MAP_FORMAT


def refuse_if_newer(folder: MapFolder, content: bytes) -> None:
    try:
        version = msgspec.json.decode(content, type=_Versioned).version
    except UNREADABLE:
        return
    if version > MAP_FORMAT:
        raise OperationError(
            f"The map in {folder.name} has format {version}, and this release knows only {MAP_FORMAT}."
            " It was left untouched: upgrade codegraphd."
        )


class EventLog:
    """Each event has a number, which rises through the file and lasts only while this object does."""

    def __init__(self, folder: MapFolder) -> None:
        self._folder = folder
        self._events: dict[int, EventRecord] = {}
        self._numbers: dict[str, int] = {}
        self._of_file: dict[str, list[int]] = defaultdict(list)
        self._counter = itertools.count()
        self._index: WordIndex | None = None
        self.damaged_lines: list[int] = []
        self._unended = False
        self._load()

    def __len__(self) -> int:
        return len(self._events)

    def __iter__(self) -> Iterator[EventRecord]:
        return iter(self._events.values())

    def newest(self) -> Iterator[EventRecord]:
        return reversed(self._events.values())

    def get(self, event_id: str | None) -> EventRecord | None:
        number = self._numbers.get(event_id or "")
        return None if number is None else self._events[number]

    def number(self, event: EventRecord) -> int:
        return self._numbers[event.id]

    def numbered(self, number: int) -> EventRecord:
        return self._events[number]

    def of_file(self, path: str) -> list[EventRecord]:
        return [self._events[number] for number in self._of_file.get(path, ())]

    def paths(self) -> list[str]:
        return [path for path, numbers in self._of_file.items() if numbers]

    @property
    def index(self) -> WordIndex:
        """It is made on first use, since showing a file's notes needs none."""
        if self._index is None:
            self._index = WordIndex()
            for number, event in self._events.items():
                self._index.add(number, text_of(event))
        return self._index

    def search(self, query: str, most: int, among: list[EventRecord] | None = None) -> list[EventRecord]:
        words, wide = words_in(query), most + _SPARE_CANDIDATES
        if among is None:
            candidates = {*self.index.likely(words, wide), *self.index.with_all(words, wide)}
        else:
            candidates = set(map(self.number, among))
        shares, overlaps = self.index.shares(words, candidates), self.index.overlaps(words, candidates)
        best = sorted(overlaps, key=lambda number: (shares[number], overlaps[number], number), reverse=True)
        return [self._events[number] for number in best[:most]]

    def append(self, event: EventRecord) -> None:
        self._folder.append(EVENTS, _line(event))
        self._remember(event)

    def amend(self, events: Iterable[EventRecord]) -> None:
        """Store events in place of those with their ids, whose files and words they must keep."""
        self._rewrite({event.id: event for event in events}, ())

    def remove(self, events: Iterable[EventRecord]) -> None:
        gone = {event.id for event in events}
        if gone:
            orphans = (event for event in self if event.parent_event in gone and event.id not in gone)
            self._rewrite({event.id: replace(event, parent_event=None) for event in orphans}, gone)

    def mend(self) -> list[str]:
        """Make the file ready for appending, and say what that took."""
        if not self._unended:
            return []
        content = self._folder.read(EVENTS) or b""
        last = content.rpartition(b"\n")[2]
        notes = []
        if not last.strip() or _decoded(last):
            self._folder.write(EVENTS, content + b"\n" if content else b"")
        else:
            notes.append(f"A torn last line of the events was moved to {self._folder.trash('.torn.txt', last)}.")
            self._folder.write(EVENTS, content.removesuffix(last))
        self._unended = False
        return notes

    def _load(self) -> None:
        content = self._folder.read(EVENTS)
        lines = (content or b"").split(b"\n")
        self._unended = content is None or bool(lines[-1])
        for line_number, line in enumerate(lines, 1):
            event = _decoded(line)
            if event is None or event.version > MAP_FORMAT:
                refuse_if_newer(self._folder, line)
            if event and event.id not in self._numbers:
                is_sound = event.parent_event is None or event.parent_event in self._numbers
                self._remember(event if is_sound else replace(event, parent_event=None))
            elif line.strip() and (event or line_number < len(lines)):
                self.damaged_lines.append(line_number)

    def _remember(self, event: EventRecord) -> None:
        number = self._numbers[event.id] = next(self._counter)
        self._events[number] = event
        self._of_file[event.file_path].append(number)
        if self._index is not None:
            self._index.add(number, text_of(event))

    def _rewrite(self, changed: dict[str, EventRecord], gone: Collection[str]) -> None:
        if not changed and not gone:
            return
        kept: list[bytes] = []
        trashed, damaged, seen = [], [], set()
        for line in (self._folder.read(EVENTS) or b"").split(b"\n"):
            event = _decoded(line)
            if event and event.id in gone:
                trashed.append(line + b"\n")
            elif event and event.id not in seen:
                seen.add(event.id)
                new = changed.get(event.id)
                kept.append(_line(msgspec.json.decode(_bare(line)) | asdict(new)) if new else line + b"\n")
            elif line.strip():
                kept.append(line + b"\n")
                damaged.append(len(kept))
        if trashed:
            self._folder.trash(".jsonl", b"".join(trashed))
        self._folder.write(EVENTS, b"".join(kept))
        self.damaged_lines = damaged
        self._events.update((self._numbers[event_id], event) for event_id, event in changed.items())
        for event_id in gone:
            number = self._numbers.pop(event_id)
            self._of_file[self._events.pop(number).file_path].remove(number)
            if self._index is not None:
                self._index.remove(number)


def text_of(event: EventRecord) -> str:
    return f"{event.theme}\n{event.description}"


def _bare(line: bytes) -> bytes:
    return line.removeprefix(codecs.BOM_UTF8)


def _decoded(line: bytes) -> EventRecord | None:
    try:
        return _RECORDS.decode(_bare(line))
    except UNREADABLE:
        return None


def _line(event: object) -> bytes:
    """Escape also what only some readers take for the end of a line."""
    line = msgspec.json.encode(event)
    for letter, escape in _LINE_BREAKS.items():
        line = line.replace(letter, escape)
    return line + b"\n"
