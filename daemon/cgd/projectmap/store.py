"""One map: its events, and the state that says how far the scan has come.

Invariant: memory is only a cache. It is dropped when either file was changed by someone else or a write
failed, and one operation runs at a time. Creating an event writes no state, so the two files never
have to change together.
"""

import codecs
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from msgspec import Struct, field

from cg.protocol.errors import OperationError, UsageError
from cg.protocol.map_replies import MAP_FORMAT, BatchKind, FilePlan, OutOfTurnError
from cgd.projectmap.events import UNREADABLE, EventLog, refuse_if_newer
from cgd.projectmap.folder import EVENTS, STATE, MapFolder

_MOST_LINES_NAMED = 10


class Batch(Struct, kw_only=True):
    id: str
    part: str
    files: dict[str, str]
    """Each file's hash, as it was last read."""
    next_chunks: dict[str, int] = field(default_factory=dict)
    """Where to go on in each file that is partly read."""


class State(Struct, kw_only=True):
    version: int
    done: dict[str, str] = field(default_factory=dict)
    """Each completed file's hash."""
    plans: dict[str, FilePlan] = field(default_factory=dict)
    active: dict[BatchKind, Batch] = field(default_factory=dict)
    batches: int = 0
    """How many have been given out."""
    completed: dict[str, list[str]] = field(default_factory=dict)
    """The last batches that were completed, each with its files that have no events."""
    recovery_queue: list[str] = field(default_factory=list)


def batch_number(batch_id: str) -> int:
    digits = batch_id.rpartition("-")[2]
    return int(digits) if digits.isdecimal() and len(digits) < 16 else 0


def state_from(events: EventLog) -> State:
    """A file with events counts as read, with their themes for its plan."""
    state = State(version=MAP_FORMAT, batches=max((batch_number(event.batch_id) for event in events), default=0))
    for path in events.paths():
        own = events.of_file(path)
        state.done[path] = own[-1].file_hash
        themes = list(dict.fromkeys(event.theme for event in own))
        state.plans[path] = FilePlan(themes=themes, confidence=max(event.confidence for event in own))
    return state


class Map:
    def __init__(self, folder: MapFolder) -> None:
        self.folder = folder
        stored = folder.read(STATE)
        content = (stored or b"").removeprefix(codecs.BOM_UTF8)
        refuse_if_newer(folder, content)
        self.events = EventLog(folder)
        self.exists = stored is not None or folder.signature(EVENTS) is not None
        self._state_is_lost = False
        try:
            self.state = msgspec.json.decode(content, type=State)
        except UNREADABLE:
            self.state, self._state_is_lost = state_from(self.events), True
        self._saved = b""
        self._repairs: list[str] = []
        self._may_have_drafts = True

    def create(self) -> None:
        if self.exists:
            return
        if any(name not in ("map", "parts") and not name.startswith(".") for name in self.folder.names_in("")):
            raise OperationError(
                f"{self.folder.name} holds other files, and a map needs a folder of its own. Change `map.folder`."
            )
        self.save()
        self.events.mend()
        self.exists, self._state_is_lost = True, False

    def save(self) -> None:
        content = msgspec.json.format(msgspec.json.encode(self.state), indent=1) + b"\n"
        if content != self._saved:
            self.folder.write(STATE, content)
            self._saved = content

    def mend(self) -> None:
        """Repair on disk what loading made up for."""
        if not self.exists:
            return
        if self._may_have_drafts:
            self.folder.remove_drafts()
            self._may_have_drafts = False
        self._repairs += self.events.mend()
        if self._state_is_lost:
            damaged = self.folder.read(STATE)
            fate = f"damaged (it is kept as {self.folder.trash('.state.json', damaged)})" if damaged else "lost"
            self.save()
            self._state_is_lost = False
            self._repairs.append(f"The map's state was {fate}, and has been rebuilt from the events.")

    def report(self) -> list[str]:
        """Tell of each repair once, and of damage for as long as it lasts."""
        repairs, self._repairs = self._repairs, []
        if not (lines := self.events.damaged_lines):
            return repairs
        named = ", ".join(map(str, lines[:_MOST_LINES_NAMED])) + (", …" if len(lines) > _MOST_LINES_NAMED else "")
        return [*repairs, f"Damaged or repeated lines of {self.folder.name}/{EVENTS} are kept, but not used: {named}."]


class MapStore:
    """Holds a workspace's map between operations."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._map: Map | None = None
        self._signature: object = None

    @contextmanager
    def opened(self, folder: MapFolder) -> Iterator[Map]:
        """An operation that refuses a call must do so before it changes the map."""
        try:
            with self._lock, folder.locked():
                known, self._map = self._map, None
                if known is None or _signature(folder) != self._signature:
                    known = Map(folder)
                try:
                    yield known
                except (OutOfTurnError, UsageError):
                    self._map, self._signature = known, _signature(folder)
                    raise
                self._map, self._signature = known, _signature(folder)
        except OSError as error:
            raise OperationError(
                f"The map in {folder.name} cannot be read or written: {error.strerror or error}."
                " Put that right, and repeat the call."
            ) from error


def _signature(folder: MapFolder) -> object:
    return folder.name, folder.signature(EVENTS), folder.signature(STATE)
