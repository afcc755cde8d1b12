"""Paths from one symbol to another, and where the trail is lost if there are none.

Invariant: a path is made of edges alone. An open call only ever ends a trail, and is never a hop.
"""

from collections.abc import Sequence

from cg.protocol.paths import Hop, LooseEnd, Path, PathReply, Trail
from cg.protocol.questions import SymbolReply
from cgd.query import structure
from cgd.query.sources import Sources
from cgd.query.subject import subject_of
from cgd.query.trails.conditions import conditions_at
from cgd.query.trails.gaps import Gap, likeliest_gaps
from cgd.query.trails.steps import COSTS, Arrival, Stop, entered
from cgd.query.trails.walk import MOST_HOPS, Tip, Walk
from cgd.query.views import as_symbols
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_MOST_STOPS = 10_000
_MOST_STOPS_BACK = 1000
_MOST_LOOSE_ENDS = 3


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
        gaps = likeliest_gaps(snapshot, walk.running, list(goals.values()))[:_MOST_LOOSE_ENDS]
        reply.loose_ends = [_as_loose_end(snapshot, sources, gap) for gap in gaps]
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


def _as_loose_end(snapshot: Snapshot, sources: Sources, gap: Gap) -> LooseEnd:
    caller = gap.tip.stop.symbol
    return LooseEnd(
        hops=_hops(snapshot, sources, gap.tip),
        caller=caller.id,
        name=gap.name,
        file=caller.path,
        line=gap.line,
        text=sources.quote(caller.path, gap.line, gap.name),
        namesake=gap.namesake.id if gap.namesake else None,
    )
