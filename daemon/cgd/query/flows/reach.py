"""All that a flow reaches, as a graph.

Invariant: every hop rests on an edge, an effect or an open call, and a symbol's hops come in the
order in which they are written. Each stop is visited once, so a recursive flow ends.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from cgd.facts import Manner
from cgd.query import structure, uses
from cgd.query.trails.steps import DATA
from cgd.store.read import edges, effects, symbols
from cgd.store.read.edges import Link
from cgd.store.read.effects import EffectRow
from cgd.store.read.rows import SymbolRow
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot

MOST_STOPS = 800
_RUNNABLE = frozenset({"function", "method", "property"})
_ABSTRACT = frozenset({"interface", "protocol", "trait"})


class Stop(NamedTuple):
    symbol: SymbolRow
    is_dispatched: bool = False
    """An override may run in its place."""
    lines: tuple[int, int] | None = None
    """The part of it that runs: a handler that is written in place."""
    wraps: bool = False
    """It is a decorator or makes middleware, so the functions that are written in it run too."""

    @property
    def size(self) -> int:
        return self.symbol.end_line - self.symbol.start_line + 1


class Hop(NamedTuple):
    kind: str
    name: str
    line: int | None
    """In the stop that it leaves; None where a declaration wires it."""
    place: int = 0
    stop: Stop | None = None
    effect: EffectRow | None = None


class Reach:
    def __init__(self, snapshot: Snapshot, starts: list[Stop], max_depth: int) -> None:
        self._snapshot = snapshot
        self._namesakes: dict[tuple[str, str], bool] = {}
        self.hops: dict[Stop, list[Hop]] = {}
        """Of the stops nearer than the greatest depth, nearest first."""
        self.depths = dict.fromkeys(starts, 0)
        self.is_cut = False
        waiting = deque(self.depths)
        while waiting and not self.is_cut:
            stop = waiting.popleft()
            self.hops[stop] = self._hops_from(stop)
            if self.depths[stop] == max_depth:  # Its own effects still count.
                continue
            for hop in self.hops[stop]:
                if hop.stop and hop.stop not in self.depths:
                    self.depths[hop.stop] = self.depths[stop] + 1
                    waiting.append(hop.stop)
            self.is_cut = len(self.hops) >= MOST_STOPS and bool(waiting)

    def leading_to(self, goals: set[Stop]) -> set[Stop]:
        """Return some stops, with all those that lead to one."""
        callers = defaultdict(list)
        for stop, hops in self.hops.items():
            for hop in hops:
                callers[hop.stop].append(stop)
        found, waiting = set(goals), list(goals)
        while waiting:
            fresh = set(callers[waiting.pop()]) - found
            found |= fresh
            waiting += fresh
        return found

    def _hops_from(self, stop: Stop) -> list[Hop]:
        symbol, snapshot = stop.symbol, self._snapshot
        if structure.is_type(symbol) and not stop.lines:
            return self._entrances(symbol)
        links = edges.outgoing(snapshot, [symbol.key], [*uses.CALLING, EdgeKind.REFERENCES])
        links.sort(key=lambda link: link.position)
        made = effects.made_by(snapshot, [symbol.key])
        hops = [Hop("effect", row.name, row.line, row.turn, effect=row) for row in made]
        hops += [hop for link in links for hop in self._hops_along(link, symbol)]
        hops += [
            Hop("open", call.name, call.line, call.place)
            for call in edges.open_calls_in(snapshot, [symbol.key])
            if self._may_be_ours(call.name, symbol.family)
        ]
        if stop.wraps:
            inner = [each for each in symbols.children(snapshot, symbol) if each.kind in _RUNNABLE]
            hops = [hop for hop in hops if not (hop.stop and hop.stop.symbol in inner)]
            hops += [Hop("call", each.name, each.name_line, stop=Stop(each, wraps=True)) for each in inner]
        first, last = stop.lines or (0, symbol.end_line)
        hops = sorted((hop for hop in hops if first <= (hop.line or 0) <= last), key=lambda hop: (hop.line, hop.place))
        return hops + (self._overrides(symbol, has_body=bool(hops)) if stop.is_dispatched else [])

    def _hops_along(self, link: Link, source: SymbolRow) -> Iterator[Hop]:
        target, kind = link.far, "call"
        if link.line < source.name_line and source.kind in _RUNNABLE:  # In a decorator.
            wrapper = Stop(target, wraps=True)
            if target.kind == "function" and self.depths.get(wrapper) != 0:
                yield Hop("middleware", target.name, link.line, link.place, wrapper)
            return
        if link.kind is EdgeKind.REFERENCES and (target.kind != "property" or uses.is_import(link)):
            if link.manner != Manner.HANDED_OVER or target.kind not in _RUNNABLE:
                return
            kind = "callback"
        is_type = structure.is_type(target)
        for each in structure.inherited(self._snapshot, target, structure.is_constructor)[:1] if is_type else [target]:
            is_virtual = bool(each.container) and link.manner != Manner.FIXED and not structure.is_constructor(each)
            yield Hop(kind, target.name, link.line, link.place, Stop(each, is_virtual))

    def _overrides(self, member: SymbolRow, *, has_body: bool) -> list[Hop]:
        found = structure.closure(self._snapshot, edges.incoming, [member.key], structure.OVERRIDING)
        found = [each for each in found if member.is_test or not each.is_test]
        found = [each for each in found if not self._is_in_interface(each)] or found
        is_abstract = len(found) == 1 and not has_body and not self._is_instantiated(member)
        kind = "implementation" if is_abstract else "alternative"
        return [Hop(kind, each.name, None, stop=Stop(each)) for each in found]

    def _is_instantiated(self, member: SymbolRow) -> bool:
        made = edges.incoming(self._snapshot, [member.parent or 0], [EdgeKind.INSTANTIATES])
        return any(not link.far.is_test for link in made)

    def _is_in_interface(self, member: SymbolRow) -> bool:
        return any(each.kind in _ABSTRACT for each in symbols.by_keys(self._snapshot, [member.parent or 0]))

    def _entrances(self, owner: SymbolRow) -> list[Hop]:
        """A framework runs a class by the members that no other member calls, and by the queries that it holds."""
        members = structure.members(self._snapshot, owner)
        keys = [each.key for each in members]
        called = {
            link.far.key for link in edges.outgoing(self._snapshot, keys, uses.CALLING) if link.near != link.far.key
        }
        holding = {row.source.key for row in effects.made_by(self._snapshot, keys)}
        return [
            Hop("call", each.name, None, stop=Stop(each))
            for each in members
            if (each.kind in _RUNNABLE and each.key not in called) or (each.kind in DATA and each.key in holding)
        ]

    def _may_be_ours(self, name: str, family: str) -> bool:
        """An open call can lead into the project only if something there that runs has its name."""
        if (name, family) not in self._namesakes:
            self._namesakes[name, family] = any(
                (each.name, each.family) == (name, family) and each.kind in _RUNNABLE and not each.is_test
                for each in symbols.named(self._snapshot, name)
            )
        return self._namesakes[name, family]
