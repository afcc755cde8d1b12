"""Where a search that found no path may have lost the trail.

Invariant: names are compared here only to choose which open calls to show. No hop comes of it.
"""

from collections.abc import Mapping
from typing import NamedTuple

from cgd.query import structure, uses
from cgd.query.trails.steps import COSTS, DATA
from cgd.query.trails.walk import Tip
from cgd.store.read import edges
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_MOST_LEADS = 300
_FARTHEST_LEAD = 3
_COMMON_NAME_CALLS = 40
"""A name with more open calls than this, such as `get`, points nowhere."""


class Gap(NamedTuple):
    tip: Tip
    """The trail to the symbol that makes the call."""
    line: int
    name: str
    namesake: SymbolRow | None = None


def likeliest_gaps(snapshot: Snapshot, running: Mapping[int, Tip], goals: list[SymbolRow]) -> list[Gap]:
    """Return the open calls named like something that may lead to a goal, or else the nearest ones."""
    leads = _leads(snapshot, goals)
    calls = sorted(edges.open_calls_in(snapshot, running), key=lambda call: call.position)
    named_alike = [
        (lead[0], Gap(running[call.source.key], call.line, call.name, lead[1]))
        for call in calls
        if (lead := leads.get((call.name, call.source.family)))
    ]
    # Each step of a guess makes it less likely, which a linked step does not.
    named_alike.sort(key=lambda each: each[1].tip.cost + 2 * COSTS["call"] * each[0])
    gaps = [gap for _, gap in named_alike]
    if not gaps:
        nearest = [Gap(running[call.source.key], call.line, call.name) for call in calls]
        gaps = _calls_of_variables(running) + sorted(nearest, key=lambda gap: gap.tip.cost)
    distinct: dict[object, Gap] = {}
    for gap in gaps:
        distinct.setdefault(gap.namesake or (gap.tip.stop.symbol, gap.line), gap)
    return list(distinct.values())


def _calls_of_variables(running: Mapping[int, Tip]) -> list[Gap]:
    """Such a call is linked to the variable, but not to whatever function it is given as the program runs."""
    return [
        Gap(tip.before, tip.step.lines[0], tip.stop.symbol.name)
        for tip in running.values()
        if tip.stop.symbol.kind in DATA and tip.before and tip.step and tip.step.kind == "call"
    ]


def _leads(snapshot: Snapshot, goals: list[SymbolRow]) -> dict[tuple[str, str], tuple[int, SymbolRow]]:
    """Return the goals and their near callers, possible ones too, by name and family, each with its distance."""
    leads: dict[tuple[str, str], tuple[int, SymbolRow]] = {}
    level = goals
    for distance in range(_FARTHEST_LEAD + 1):
        telling = [
            each for each in level if edges.count_open_calls(snapshot, each.name, each.family) <= _COMMON_NAME_CALLS
        ]
        for symbol in telling if distance else level:
            leads.setdefault((symbol.name, symbol.family), (distance, symbol))
        if distance == _FARTHEST_LEAD:
            break
        callers = structure.neighbours(snapshot, edges.incoming, [symbol.key for symbol in level], uses.CALLING)
        callers += [call.source for call in uses.possible_calls(snapshot, telling)]
        level = [caller for caller in dict.fromkeys(callers) if not caller.is_test][:_MOST_LEADS]
    return leads
