"""The search for the shortest few trails.

Invariant: no trail passes a symbol twice, no two pass the same symbols, and ties fall as the code is
written, so the outcome does not depend on the order of rows.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from cgd.query.trails.steps import COSTS, Arrival, Step, Stop, steps_from
from cgd.store.snapshot import Snapshot

MOST_HOPS = 50
_DETOUR = 2 * COSTS["call"]
"""How much longer than the shortest a trail may be, and still be worth showing."""


class Tip(NamedTuple):
    """The end of a trail, which knows the rest."""

    stop: Stop
    keys: tuple[int, ...]
    """Of the symbols that the trail passes."""
    cost: int
    step: Step | None = None
    before: Tip | None = None

    def backwards(self) -> Iterator[Tip]:
        tip: Tip | None = self
        while tip:
            yield tip
            tip = tip.before

    @classmethod
    def start(cls, stop: Stop, cost: int = 0) -> Tip:
        return cls(stop, (stop.symbol.key,), cost)


class Walk:
    def __init__(self, snapshot: Snapshot, *, with_tests: bool, most_stops: int) -> None:
        self._snapshot = snapshot
        self._with_tests = with_tests
        self._most_stops = most_stops
        self._steps: dict[Stop, list[Step]] = {}
        self.running: dict[int, Tip] = {}
        """The shortest trail to each symbol whose code the walk came to, nearest first."""
        self.stopped_early = False

    def find(self, starts: Iterable[Tip], goals: Collection[int], wanted: int) -> list[Tip]:
        """Return the shortest trails of one step or more that end at a goal."""
        order = itertools.count()
        waiting = sorted((tip.cost, next(order), tip) for tip in starts)
        visits: Counter[Stop] = Counter()
        taken: set[tuple[Arrival, tuple[int, ...]]] = set()
        found: dict[tuple[int, ...], Tip] = {}
        longest = math.inf
        while waiting and len(found) < wanted and waiting[0][0] <= longest:
            tip = heapq.heappop(waiting)[2]
            if tip.step and tip.stop.symbol.key in goals:
                found.setdefault(tip.keys, tip)
                longest = min(longest, tip.cost + _DETOUR)
                continue
            if visits[tip.stop] >= wanted or (tip.stop.arrival, tip.keys) in taken:
                continue
            if len(tip.keys) > MOST_HOPS or (tip.stop not in self._steps and len(self._steps) >= self._most_stops):
                self.stopped_early = True
                continue
            visits[tip.stop] += 1
            taken.add((tip.stop.arrival, tip.keys))
            for step in self._steps_from(tip):
                key = step.stop.symbol.key
                if visits[step.stop] < wanted and (key not in tip.keys or key in goals):
                    cost = tip.cost + COSTS[step.kind]
                    heapq.heappush(waiting, (cost, next(order), Tip(step.stop, (*tip.keys, key), cost, step, tip)))
        return list(found.values())

    def _steps_from(self, tip: Tip) -> list[Step]:
        if tip.stop not in self._steps:
            steps = steps_from(self._snapshot, tip.stop)
            self._steps[tip.stop] = [step for step in steps if self._with_tests or not step.stop.symbol.is_test]
            if tip.stop.arrival in (Arrival.RUN, Arrival.DISPATCHED):
                self.running.setdefault(tip.stop.symbol.key, tip)
        return self._steps[tip.stop]
