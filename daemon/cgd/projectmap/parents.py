"""Choosing each event's parent.

Invariant: a parent is an earlier event, so parents never form a loop.
"""

import functools
import itertools
import math
import sys
from collections import deque
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from cg.protocol.map_replies import EventRecord
from cgd.projectmap import graph
from cgd.projectmap.events import EventLog, text_of
from cgd.projectmap.likeness import words_in
from cgd.projectmap.scan import Scan

_USUAL_OVERLAP = 0.3
_EDGE_BONUS = 0.15
_MOST_CANDIDATES = 20
_LEAST_COSINE = 0.75
_WINDOW = 1000
"""How many events before an orphan are compared with it by meaning."""


def for_new(scan: Scan, event: EventRecord) -> str | None:
    return _best(scan.events, event, graph.neighbours(scan.snapshot, event.file_path), _USUAL_OVERLAP, sys.maxsize)


def by_words(scan: Scan, least: float, *, force: bool) -> dict[str, str | None]:
    """Return the parent of each event that has none, or with `force` of all."""
    events = scan.events
    neighbours = functools.lru_cache(maxsize=64)(functools.partial(graph.neighbours, scan.snapshot))
    return {
        event.id: _best(events, event, neighbours(event.file_path), least, events.number(event))
        for event in events
        if force or event.parent_event is None
    }


def _best(events: EventLog, event: EventRecord, neighbours: Sequence[str], least: float, before: int) -> str | None:
    """An edge between two events' files adds to an overlap of their words, but does not stand in for one."""
    words, joined = words_in(text_of(event)), set(neighbours)
    near = (number for path in neighbours for each in events.of_file(path) if (number := events.number(each)) < before)
    candidates = {*events.index.likely(words, _MOST_CANDIDATES, before), *itertools.islice(near, 2 * _MOST_CANDIDATES)}
    scored = [
        (overlap + _EDGE_BONUS * (events.numbered(number).file_path in joined), number)
        for number, overlap in events.index.overlaps(words, candidates).items()
    ]
    score, number = max(scored, default=(-1.0, 0))
    return events.numbered(number).id if round(score, 6) >= least else None


def assign(events: EventLog, chosen: Mapping[str, str | None]) -> int:
    """Store the choices that still hold, since the map may have changed meanwhile. Return how many differ."""
    changed = []
    for event_id, parent_id in chosen.items():
        event, parent = events.get(event_id), events.get(parent_id)
        holds = event and (parent_id is None or (parent and events.number(parent) < events.number(event)))
        if event and holds and event.parent_event != parent_id:
            changed.append(replace(event, parent_event=parent_id))
    events.amend(changed)
    return len(changed)


class ByMeaning:
    """Finds parents for orphans from vectors, which it is fed in the order of `wanted`."""

    def __init__(self, events: Iterable[EventRecord], orphans: set[str]) -> None:
        self._orphans = orphans
        self._earlier: deque[tuple[str, tuple[float, ...]]] = deque(maxlen=_WINDOW)
        self.found: dict[str, str] = {}
        self.wanted: list[EventRecord] = []
        reach = 0
        for event in reversed(list(events)):
            reach = _WINDOW + 1 if event.id in orphans else reach - 1
            if reach > 0:
                self.wanted.append(event)
        self.wanted.reverse()

    def feed(self, events: Sequence[EventRecord], vectors: Sequence[Sequence[float]]) -> None:
        for event, vector in zip(events, vectors, strict=True):
            if not (length := math.hypot(*vector)):
                continue
            unit = tuple(value / length for value in vector)
            if event.id in self._orphans:
                distances = ((math.dist(unit, other), name) for name, other in self._earlier if len(other) == len(unit))
                distance, nearest = min(distances, default=(math.inf, ""))
                if 1 - distance**2 / 2 >= _LEAST_COSINE:  # The cosine of two unit vectors.
                    self.found[event.id] = nearest
            self._earlier.append((event.id, unit))
