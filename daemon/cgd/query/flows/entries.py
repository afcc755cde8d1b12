"""Where a flow starts: a route, a symbol, or what best fits a task.

Invariant: an entry that is one of several, or is picked by words, is marked as a guess.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from cg.protocol.flows import Trace
from cg.protocol.operation import UsageError
from cgd.frameworks.patterns import UNKNOWN
from cgd.query import naming, routes, structure, uses
from cgd.query.flows.reach import Stop
from cgd.query.relevance import ranking, wording
from cgd.query.relevance.matching import Matches
from cgd.query.subject import subject_of
from cgd.store.read import edges
from cgd.store.read import routes as stored
from cgd.store.read.routes import RouteRow
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_URL = re.compile(r"/|\^|\w+://")
_PLAIN_WORD = re.compile(r"[a-z]+")
_WORD = re.compile(r"[A-Z]?[a-z]+")
_MOST_OTHERS = 5
_MOST_CANDIDATES = 12
_LEAST_SHARE = 0.4
"""Of the best score. A caller that has this much is where a task's flow starts."""


class Start(NamedTuple):
    kind: str
    name: str
    file: str
    line: int
    stop: Stop | None


@dataclass
class Entry:
    kind: str
    starts: list[Start] = field(default_factory=list)
    route: RouteRow | None = None
    doubt: str | None = None
    """Why it is a guess."""
    other_routes: list[RouteRow] = field(default_factory=list)
    other_symbols: list[SymbolRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def entry_of(snapshot: Snapshot, request: Trace) -> Entry:
    value = request.value.replace("\0", " ").strip()
    if not value:
        raise UsageError("The value is empty. Give a URL, a symbol's name, or a few words.")
    kind = request.kind or _kind_of(snapshot, value, request.method)
    if kind == "route":
        return _by_url(snapshot, *routes.split_method(value, request.method))
    return _by_name(snapshot, value) if kind == "symbol" else _by_words(snapshot, value)


def _kind_of(snapshot: Snapshot, value: str, method: str | None) -> str:
    words = value.split()
    if len(words) > 2:
        return "task"
    verb, rest = routes.split_method(value, method)
    if " " in rest:
        return "task"
    if _URL.match(rest) or (verb and (method or "/" in rest)):
        return "symbol" if not verb and rest.startswith("/") and naming.lookup(snapshot, rest) else "route"
    if len(words) == 1 and naming.lookup(snapshot, value):
        return "symbol"
    if "/" in rest and routes.serving(stored.everything(snapshot), rest):
        return "route"
    return "task" if len(words) > 1 or _PLAIN_WORD.fullmatch(value) else "symbol"


def _by_url(snapshot: Snapshot, method: str | None, url: str) -> Entry:
    everything = stored.everything(snapshot)
    served = routes.serving(everything, url, method)
    if not served:
        return Entry("route", other_routes=routes.nearest(everything, url))
    alike = [row for row in served if row.path == served[0].path and row.is_test == served[0].is_test]
    chosen = served[0] if method else next((row for row in alike if row.method == "GET"), served[0])
    entry = _of_route(snapshot, "route", chosen)
    entry.other_routes = [row for row in served if row != chosen][:_MOST_OTHERS]
    if UNKNOWN in chosen.path:
        entry.doubt = "A part of the route's path could not be worked out, so it may not serve this URL."
    elif any(row.method == chosen.method and row.handler != chosen.handler for row in alike):
        entry.doubt = "Several routes have this method and path."
    return entry


def _of_route(snapshot: Snapshot, kind: str, route: RouteRow) -> Entry:
    def start(sort: str, name: str, is_id: bool) -> Start:
        found = [each for each in naming.lookup(snapshot, name) if each.id == name] if is_id else []
        return _start(sort, found[0]) if found else Start(sort, name, route.file, route.line, None)

    starts = [start("middleware", each, "#" in each) for each in route.middleware]
    if route.handler:
        starts.append(start("handler", route.handler, True))
    else:
        source = start("handler", route.source, True).stop
        stop = Stop(source.symbol, lines=route.inline) if source and route.inline else None
        starts.append(Start("handler", "(in place)" if stop else "(not linked)", route.file, route.line, stop))
    return Entry(kind, starts, route)


def _start(kind: str, symbol: SymbolRow) -> Start:
    is_virtual = kind == "entry" and bool(symbol.container) and not structure.is_constructor(symbol)
    return Start(
        kind,
        symbol.local_id or symbol.path,
        symbol.path,
        symbol.name_line,
        Stop(symbol, is_virtual, wraps=kind == "middleware"),
    )


def _by_name(snapshot: Snapshot, name: str) -> Entry:
    subject = subject_of(snapshot, name)
    if not subject.symbols:
        return Entry("symbol", other_symbols=subject.near, notes=subject.notes)
    first, *others = subject.symbols
    doubt = f"{subject.matches} symbols have this name, and this is the likeliest." if others else None
    return Entry("symbol", [_start("entry", first)], doubt=doubt, other_symbols=others[:_MOST_OTHERS])


def _by_words(snapshot: Snapshot, task: str) -> Entry:
    """Start from the best fit, or from what calls it and fits nearly as well."""
    asked = wording.read(snapshot, task, "task")
    found = [each for each in ranking.rank_symbols(Matches(snapshot, asked, None)) if not each.symbol.is_test]
    handled = {row.handler: row for row in reversed(stored.involving(snapshot, [each.symbol.id for each in found]))}
    scores = {
        symbol: score * (1 + _share_named(symbol, task))
        for symbol, score in found
        if ranking.is_runnable(symbol) or symbol.id in handled
    }
    ranked = sorted(scores, key=lambda each: -scores[each])
    if not ranked:
        return Entry("task", notes=asked.notes)
    least = _LEAST_SHARE * scores[ranked[0]]
    chosen = _outermost(snapshot, [each for each in ranked[:_MOST_CANDIDATES] if scores[each] >= least])
    route = handled.get(chosen.id)
    entry = _of_route(snapshot, "task", route) if route else Entry("task", [_start("entry", chosen)])
    entry.doubt = "The entry was picked by the task's words."
    entry.other_symbols = [each for each in ranked if each != chosen][:_MOST_OTHERS]
    entry.notes = asked.notes
    return entry


def _share_named(symbol: SymbolRow, task: str) -> float:
    """Return how much of a name the task says, which tells `follow` from `unfollow`."""
    said = _WORD.findall(task.lower())
    parts = _WORD.findall(symbol.name)
    return sum(any(word.startswith(part.lower()) for word in said) for part in parts) / max(len(parts), 1)


def _outermost(snapshot: Snapshot, candidates: list[SymbolRow]) -> SymbolRow:
    chosen, left = candidates[0], candidates[1:]
    while True:
        callers = structure.neighbours(snapshot, edges.incoming, [chosen.key], uses.CALLING)
        if not (outer := next((each for each in left if each in callers), None)):
            return chosen
        left.remove(chosen := outer)
