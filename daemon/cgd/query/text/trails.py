"""The text of paths."""

from collections.abc import Sequence

from cg.protocol.paths import Hop, LooseEnd, Path, PathReply
from cg.protocol.questions import SymbolReply
from cgd.query.text.common import counted, headline, unknown

_MARKS = {"element": "JSX element", "callback": "handed over as a callback", "reference": "used as a value"}
_DECLARED = {"override": "overridden by", "constructor": "constructed by"}
_MOST_OTHER_LINES = 5


def path_text(request: Path, reply: PathReply) -> list[str]:
    ends = [(request.source, reply.source), (request.target, reply.target)]
    if missing := [line for name, end in ends if not end.symbols for line in unknown(name, end)]:
        return missing
    lines = [_ambiguity(name, end) for name, end in ends if end.matches > 1]
    if not reply.paths:
        return lines + _no_path(request, reply)
    headlines = {symbol.id: headline(symbol) for symbol in reply.ends}
    for number, trail in enumerate(reply.paths):
        shared, like = _shared_start(trail.hops, [earlier.hops for earlier in reply.paths[:number]])
        title = f"Path {number + 1}, {counted(len(trail.hops), 'hop')}"
        lines.append(f"{title}, as path {like} up to:" if shared else f"{title}:")
        lines += _trail(trail.hops[shared:])
        end = trail.hops[-1].target
        lines.append(headlines.pop(end, end))
    return lines + ([f"There are more paths than limit={request.limit}."] if reply.has_more else [])


def _ambiguity(name: str, end: SymbolReply) -> str:
    tried = "all" if end.matches == len(end.symbols) else f"the first {len(end.symbols)}"
    return f"{end.matches} symbols are named {name}, and {tried} were tried; ask by id for one alone."


def _shared_start(hops: Sequence[Hop], earlier: Sequence[Sequence[Hop]]) -> tuple[int, int]:
    """Return how many first hops an earlier path has shown already, and that path's number."""
    for length in range(len(hops) - 1, 0, -1):
        for number, other in enumerate(earlier, 1):
            if other[:length] == hops[:length]:
                return length, number
    return 0, 0


def _trail(hops: Sequence[Hop]) -> list[str]:
    return [line for hop in hops for line in (hop.source, *_hop(hop))]


def _hop(hop: Hop) -> list[str]:
    if hop.kind in _DECLARED:
        return [f"  [{_DECLARED[hop.kind]}] {hop.file}:{hop.line}"]
    mark = "" if hop.kind == "call" else f" [{_MARKS.get(hop.kind, hop.kind)}]"
    lines = [f"  {hop.line}{mark}: {hop.text or ''}"]
    lines += [f"    {'when' if condition.holds else 'unless'} {condition.text}" for condition in hop.conditions]
    if hop.other_lines:
        rest = len(hop.other_lines) - _MOST_OTHER_LINES
        shown = ", ".join(map(str, hop.other_lines[:_MOST_OTHER_LINES]))
        lines.append(f"    also at {shown}{f' and {rest} more' if rest > 0 else ''}")
    return lines


def _no_path(request: Path, reply: PathReply) -> list[str]:
    lines = [f"No linked path from {request.source} to {request.target} ({counted(reply.reached, 'symbol')} searched)."]
    if reply.is_reversed:
        lines.append("There is one the other way: swap the two.")
    elif reply.is_exhaustive and not reply.loose_ends:
        lines.append("No open call lies on the way, though a library or a computed call may still lead there.")
    if reply.loose_ends and not reply.loose_ends[0].namesake:
        lines.append("Trails end in these calls, none named like the target or its callers:")
        return lines + [f"  {end.caller}:{end.line}: {end.text or end.name}" for end in reply.loose_ends]
    for end in reply.loose_ends:
        lines += _loose_end(end, {symbol.id for symbol in reply.target.symbols})
    return lines


def _loose_end(end: LooseEnd, targets: set[str]) -> list[str]:
    onwards = "" if end.namesake in targets else ", which may lead to the target"
    title = f"A trail ends in an open call of {end.name}, possibly of {end.namesake}{onwards}:"
    return [title, *_trail(end.hops), end.caller, f"  {end.line} [not linked]: {end.text or ''}"]
