"""Paths from one symbol to another, and where the trail is lost if there are none.

Invariant: a path is made of edges alone. An open call only ever ends a trail, and is never a hop.
"""

from collections.abc import Sequence

from cg.protocol.paths import Hop, LooseEnd, Path, PathReply, Trail
from cg.protocol.questions import SymbolReply
from cgd.query import structure, uses
from cgd.query.sources import Sources
from cgd.query.subject import subject_of
from cgd.query.trails.conditions import conditions_at
from cgd.query.trails.steps import COSTS, Arrival, Stop, entered
from cgd.query.trails.walk import MOST_HOPS, Tip, Walk
from cgd.query.views import as_symbols
from cgd.store.read import edges
from cgd.store.read.edges import OpenCall
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_MOST_STOPS = 10_000
_MOST_STOPS_BACK = 1000
_MOST_LOOSE_ENDS = 3
_MOST_LEADS = 500
_FARTHEST_LEAD = 2


def path(snapshot: Snapshot, request: Path) -> PathReply:
    source, target = subject_of(snapshot, request.source), subject_of(snapshot, request.target)
    reply = PathReply(
        source=SymbolReply(**source.reply_fields()),
        target=SymbolReply(**target.reply_fields()),
        paths=[],
        notes=[*source.notes, *target.notes],
    )
    if not source.symbols or not target.symbols:
        return reply
    sources = Sources(snapshot)
    with_tests = any(symbol.is_test for symbol in (*source.symbols, *target.symbols))
    goals = _with_parts(snapshot, target.symbols)
    walk = Walk(snapshot, with_tests=with_tests, most_stops=_MOST_STOPS)
    found = walk.find(_starts(snapshot, source.symbols), goals, request.limit + 1)
    shown = found[: request.limit]
    reply.paths = [Trail(hops=_hops(snapshot, sources, tip)) for tip in shown]
    reply.ends = as_symbols(dict.fromkeys(tip.stop.symbol for tip in shown))
    reply.has_more = len(found) > len(shown)
    reply.reached = len(walk.running)
    if not found:
        reply.loose_ends = _loose_ends(snapshot, sources, walk, list(goals.values()))
        back = Walk(snapshot, with_tests=with_tests, most_stops=_MOST_STOPS_BACK)
        reply.is_reversed = bool(back.find(_starts(snapshot, target.symbols), _with_parts(snapshot, source.symbols), 1))
    if walk.stopped_early:
        bound = f"{_MOST_STOPS:,} symbols or {MOST_HOPS} hops"
        reply.notes.append(f"The search stopped at its bound of {bound}, so paths may be missing. Start nearer.")
        reply.is_exhaustive = False
    reply.notes += sources.notes()
    return reply


def _with_parts(snapshot: Snapshot, wholes: Sequence[SymbolRow]) -> dict[int, SymbolRow]:
    """A file or a type stands for all that is in it."""
    found = list(wholes)
    for whole in wholes:
        if whole.is_file or structure.is_type(whole):
            found += [*structure.written_in(snapshot, whole), *structure.members(snapshot, whole)]
    return {symbol.key: symbol for symbol in found}


def _starts(snapshot: Snapshot, origins: Sequence[SymbolRow]) -> list[Tip]:
    parts = _with_parts(snapshot, origins)
    starts = [
        Tip.start(Stop(part, Arrival.RUN)) for part in parts.values() if part not in origins or structure.is_type(part)
    ]
    starts += [Tip.start(entered(origin)) for origin in origins]
    # A function that is only declared in the origin, for a decorator perhaps, is the last resort.
    nested = [inner for origin in origins for inner in structure.written_in(snapshot, origin) if inner.key not in parts]
    return starts + [Tip.start(Stop(inner, Arrival.RUN), cost=4 * COSTS["call"]) for inner in nested]


def _hops(snapshot: Snapshot, sources: Sources, end: Tip) -> list[Hop]:
    hops = []
    for tip in end.backwards():
        if not (tip.step and tip.before):
            break
        source, target = tip.before.stop.symbol, tip.stop.symbol
        file = source.path if tip.step.lines else target.path
        line, *other_lines = dict.fromkeys(tip.step.lines or [target.name_line])
        written = sources.line(file, line) or ""
        hops.append(
            Hop(
                source=source.id,
                target=target.id,
                kind=tip.step.kind,
                file=file,
                line=line,
                text=sources.quote(file, line, target.name),
                conditions=conditions_at(snapshot, source, line, written, target.name) if tip.step.lines else [],
                other_lines=other_lines,
            )
        )
    return hops[::-1]


def _loose_ends(snapshot: Snapshot, sources: Sources, walk: Walk, goals: list[SymbolRow]) -> list[LooseEnd]:
    """Prefer the open calls that are named like something that leads to the target; else take the nearest."""
    leads = _leads(snapshot, goals)
    calls = edges.open_calls_in(snapshot, walk.running)
    named_alike = [call for call in calls if (call.name, call.source.family) in leads]

    def length(call: OpenCall) -> tuple[int, tuple[str, int, int, str]]:
        rest = leads[call.name, call.source.family][0] if named_alike else 0
        return walk.running[call.source.key].cost + rest * COSTS["call"], call.position

    first_of_name: dict[str, OpenCall] = {}
    for call in sorted(named_alike or calls, key=length):
        first_of_name.setdefault(call.name, call)
    return [
        LooseEnd(
            hops=_hops(snapshot, sources, walk.running[call.source.key]),
            caller=call.source.id,
            name=call.name,
            file=call.source.path,
            line=call.line,
            text=sources.quote(call.source.path, call.line, call.name),
            namesake=leads[call.name, call.source.family][1].id if named_alike else None,
        )
        for call in list(first_of_name.values())[:_MOST_LOOSE_ENDS]
    ]


def _leads(snapshot: Snapshot, goals: list[SymbolRow]) -> dict[tuple[str, str], tuple[int, SymbolRow]]:
    """Return the goals and their near callers by name and family, each with its distance."""
    leads: dict[tuple[str, str], tuple[int, SymbolRow]] = {}
    level = goals
    for distance in range(_FARTHEST_LEAD + 1):
        for symbol in level:
            leads.setdefault((symbol.name, symbol.family), (distance, symbol))
        if len(leads) > _MOST_LEADS:
            break
        callers = structure.neighbours(snapshot, edges.incoming, [symbol.key for symbol in level], uses.CALLING)
        level = [caller for caller in callers if not caller.is_test]
    return leads
