"""A flow: its tree, its effects, and how far it can be trusted.

Invariant: effects, confidence and unknowns are of all that is reached, whatever the tree folds away.
"""

from collections.abc import Iterator

from cg.protocol.flows import Trace, TraceReply
from cgd.query import roles, routes
from cgd.query.flows.entries import Entry, entry_of
from cgd.query.flows.outline import Outline
from cgd.query.flows.reach import MOST_STOPS, Hop, Reach, Stop
from cgd.query.text.common import counted
from cgd.query.text.effects import effects_phrase
from cgd.query.views import as_symbols
from cgd.store.read.effects import EffectRow
from cgd.store.snapshot import Snapshot

_DEPTHS = {"lite": 6, "deep": 12}
_MOST_UNKNOWNS = {"lite": 4, "deep": 12}


def trace(snapshot: Snapshot, request: Trace) -> TraceReply:
    entry = entry_of(snapshot, request)
    reply = TraceReply(
        kind=entry.kind,
        route=routes.as_route(entry.route) if entry.route else None,
        other_routes=routes.as_routes(entry.other_routes),
        other_symbols=as_symbols(entry.other_symbols),
        notes=entry.notes,
    )
    if not entry.starts:
        return reply
    max_depth = request.max_depth or _DEPTHS[request.mode]
    stops = [start.stop for start in entry.starts if start.stop]
    reach = Reach(snapshot, stops, max_depth)
    outline = Outline(snapshot, reach, request.mode)
    reply.steps, cuts = outline.steps(entry.starts, max_depth)
    reply.notes += cuts + outline.sources.notes()
    reply.effects = roles.distinct(_effects(reach, stops))
    reply.confidence = _confidence(entry, reach)
    reply.unknowns = list(_unknowns(entry, reach, _MOST_UNKNOWNS[request.mode]))
    head = f"{entry.route.method} {entry.route.path} runs " if entry.route else ""
    reply.summary = f"{head}{entry.starts[-1].name}: {effects_phrase(reply.effects) or 'no known effect'}."
    return reply


def _effects(reach: Reach, starts: list[Stop]) -> Iterator[EffectRow]:
    """Yield them in call order."""
    seen = set(starts)
    waiting: list[Hop] = [hop for stop in reversed(starts) for hop in reversed(reach.hops.get(stop, []))]
    while waiting:
        hop = waiting.pop()
        if hop.effect:
            yield hop.effect
        elif hop.stop and hop.stop not in seen:
            seen.add(hop.stop)
            waiting += reversed(reach.hops.get(hop.stop, []))


def _doubts(reach: Reach) -> list[tuple[Stop, Hop]]:
    """Return each stop's open calls, one for each name, and its first alternative."""
    found = {
        (stop.symbol, hop.kind, hop.name): (stop, hop)
        for stop, hops in reach.hops.items()
        for hop in reversed(hops)
        if hop.kind in ("open", "alternative")
    }
    return sorted(found.values(), key=lambda each: (reach.depths[each[0]], each[0].symbol.position, each[1].line or 0))


def _confidence(entry: Entry, reach: Reach) -> float:
    if entry.starts[-1].stop is None:
        return 0
    linked = {
        (stop.symbol, hop.stop.symbol if hop.stop else hop.effect)
        for stop, hops in reach.hops.items()
        for hop in hops
        if hop.kind not in ("open", "alternative")
    }
    sure = 1 + len(linked)
    return round(sure / (sure + len(_doubts(reach))) / (2 if entry.doubt else 1), 2)


def _unknowns(entry: Entry, reach: Reach, most: int) -> Iterator[str]:
    if entry.doubt:
        yield entry.doubt
    if (last := entry.starts[-1]).stop is None:
        yield f"The handler at {last.file}:{last.line} is not linked: it is computed, or a library's."
    doubts = _doubts(reach)
    for stop, hop in doubts[:most]:
        if hop.kind == "open":
            yield f"{stop.symbol.id}:{hop.line} calls {hop.name}, which is not linked."
        else:
            count = sum(each.kind == "alternative" for each in reach.hops[stop])
            yield f"{stop.symbol.id} may dispatch to {counted(count, 'override')}."
    if len(doubts) > most:
        yield f"Open or ambiguous too: {counted(len(doubts) - most, 'more hop')}."
    if reach.is_cut:
        yield f"Only the nearest {MOST_STOPS} symbols were followed."
    elif beyond := {hop.stop for hops in reach.hops.values() for hop in hops if hop.stop} - reach.hops.keys():
        yield f"Not followed, beyond the greatest depth: {counted(len(beyond), 'symbol')}."
