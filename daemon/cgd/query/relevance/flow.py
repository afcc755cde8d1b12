"""How some symbols connect.

Invariant: every connection is an edge of the graph, and every walk is bounded in steps and width.
"""

import itertools
from collections import defaultdict

from cg.protocol.exploring import Connection
from cgd.query.relevance.ranking import MOST_CALLERS, is_runnable
from cgd.query.uses import CALLING, is_import
from cgd.store.read import edges, relevance, symbols
from cgd.store.read.relevance import Tie
from cgd.store.read.rows import SymbolRow
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot
from cgd.store.words import searchable

_RELATIONS: dict[int, str] = {EdgeKind.CALLS: "calls", EdgeKind.INSTANTIATES: "creates", EdgeKind.REFERENCES: "uses"}
_MOST_STEPS = 5
_WIDEST = 300
_MOST_JOINED = 4


def among(members: list[SymbolRow], ties: list[Tie]) -> tuple[list[str], list[Connection]]:
    """Return the entry points of some symbols, and their connections in the order in which control passes."""
    ids = {symbol.key: symbol.id for symbol in members}
    steps: defaultdict[str, dict[str, Connection]] = defaultdict(dict)
    inner = [tie for tie in ties if tie.source in ids and tie.target in ids]
    for tie in sorted(inner, key=lambda tie: (tie.kind, tie.line, ids[tie.source], ids[tie.target])):
        source, target = ids[tie.source], ids[tie.target]
        if tie.kind == EdgeKind.OVERRIDES:
            step = Connection(source=target, target=source, relation="dispatches", line=None)
        else:
            step = Connection(source=source, target=target, relation=_RELATIONS[tie.kind], line=tie.line)
        steps[step.source].setdefault(step.target, step)
    reached = {target for targets in steps.values() for target in targets}
    sources = [symbol_id for symbol_id in ids.values() if symbol_id in steps]
    entry_points = [source for source in sources if source not in reached]
    connections: list[Connection] = []
    waiting = [*entry_points, *sources][::-1]  # A cycle has no entry point.
    while waiting:
        onward = sorted(steps.pop(waiting.pop(), {}).values(), key=lambda step: step.line or 0)
        connections += onward
        waiting += [step.target for step in reversed(onward)]
    return entry_points, connections


def around(snapshot: Snapshot, members: list[SymbolRow], most: int) -> tuple[list[SymbolRow], int]:
    """Return up to `most` callers and as many callees, production code first, and how many others there are."""
    keys = {symbol.key for symbol in members}
    kinds = (*CALLING, EdgeKind.OVERRIDES)
    callers = {link.far for link in edges.incoming(snapshot, keys, kinds)}
    if not callers:
        callers = _other_users(snapshot, members)
    callees = {link.far for link in edges.outgoing(snapshot, keys, kinds)}
    # A function's own helpers say more about it than the utilities that everything calls.
    uses = edges.count_incoming(snapshot, [each.key for each in callees])
    found: list[SymbolRow] = []
    for side in (
        sorted(callees, key=lambda each: (uses[each.key], each.position)),
        sorted(callers, key=lambda each: each.position),
    ):
        others = [each for each in side if each.key not in keys]
        found += ([each for each in others if not each.is_test] or others)[:most]
    found = list(dict.fromkeys(found))
    return found, len((callers | callees) - {*members, *found})


def _other_users(snapshot: Snapshot, members: list[SymbolRow]) -> set[SymbolRow]:
    """Return what refers to symbols that nothing calls, or else spells their names, as a setting's readers do."""
    links = edges.incoming(snapshot, [symbol.key for symbol in members], [EdgeKind.REFERENCES])
    users = {link.far for link in links if not is_import(link)}
    if any(not user.is_test for user in users):
        return users
    names = {searchable(symbol.name) for symbol in members if not symbol.is_file}
    keys = {key for name in names if " " in name for key in relevance.quoting(snapshot, name, MOST_CALLERS)}
    return users | {symbol for symbol in symbols.by_keys(snapshot, keys) if not symbol.is_file}


def between(snapshot: Snapshot, groups: list[list[SymbolRow]]) -> list[SymbolRow]:
    """Return the symbols on a shortest chain of calls from each group to each other."""
    found: list[SymbolRow] = []
    for starts, ends in itertools.permutations(groups[:_MOST_JOINED], 2):
        found += _chain(snapshot, list(filter(is_runnable, starts)), {symbol.key for symbol in ends})
    return list(dict.fromkeys(found))


def _chain(snapshot: Snapshot, frontier: list[SymbolRow], ends: set[int]) -> list[SymbolRow]:
    came_from: dict[int, SymbolRow | None] = {symbol.key: None for symbol in frontier}
    for _ in range(_MOST_STEPS):
        onward: defaultdict[int, list[int]] = defaultdict(list)
        for tie in relevance.ties(snapshot, [symbol.key for symbol in frontier], MOST_CALLERS):
            start, end = tie.step
            onward[start].append(end)
        fresh: list[int] = []
        for symbol in frontier:
            if not ends.isdisjoint(onward[symbol.key]):
                chain = [symbol]
                while before := came_from[chain[-1].key]:
                    chain.append(before)
                return chain[::-1]
            for key in onward[symbol.key]:
                if key not in came_from:
                    came_from[key] = symbol
                    fresh.append(key)
        frontier = [symbol for symbol in symbols.by_keys(snapshot, fresh) if not symbol.is_test][:_WIDEST]
    return []
