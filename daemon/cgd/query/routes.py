"""Routes: listing them, finding the one that serves a URL, and those that some code affects."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

from rapidfuzz import fuzz

from cg.protocol.operation import UsageError
from cg.protocol.questions import Route
from cg.protocol.routing import Routes, RoutesReply
from cgd.frameworks import patterns
from cgd.frameworks.declarations import ANY, VERBS
from cgd.query import paging
from cgd.query.dependents import DEAD_ENDS, Reached, Walk
from cgd.query.text.routes import route_cost
from cgd.store.read import routes as stored
from cgd.store.read.routes import RouteRow
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_LONGEST_PATTERN = 2000
_MOST_NEAR = 5
_MOST_DEPENDENTS = 3000
_DEEPEST = 4


def routes(snapshot: Snapshot, request: Routes) -> RoutesReply:
    method, pattern = split_method(request.pattern or "", request.method)
    everything = stored.everything(snapshot)
    rows = [row for row in everything if _takes(row, method)]
    found = _selected(rows, pattern) if pattern else rows
    items, page = paging.cut(found, request.offset, request.limit, as_route, route_cost)
    near = nearest(everything, pattern) if pattern and not found else []
    return RoutesReply(routes=items, page=page, total_routes=len(everything), near=as_routes(near))


def split_method(text: str, method: str | None) -> tuple[str | None, str]:
    """Return the method and the rest of `POST /orders`."""
    if len(text) > _LONGEST_PATTERN:
        raise UsageError(f"The pattern has {len(text)} characters. Shorten it to {_LONGEST_PATTERN} or fewer.")
    if method and not method.isalpha():
        raise UsageError("The method must be one word, such as GET or POST.")
    first, _, rest = text.strip().partition(" ")
    if rest and first.upper() in (*VERBS, ANY):
        return (method or first).upper(), rest.strip()
    return method.upper() if method else None, text.strip()


def serving(rows: Iterable[RouteRow], url: str, method: str | None = None) -> list[RouteRow]:
    """Return the routes that serve a URL, or a pattern in any framework's spelling, the likeliest first."""
    wanted = patterns.asked(url)
    ranked = [
        ((row.is_test, rank, row.method == ANY), row)
        for row in rows
        if _takes(row, method) and (rank := patterns.closeness(row.pattern, wanted))
    ]
    return [row for _, row in sorted(ranked, key=lambda each: each[0])]


def nearest(rows: Iterable[RouteRow], url: str) -> list[RouteRow]:
    """Return what a URL that nothing serves may have meant."""
    wanted = patterns.asked(url)
    rows = list(rows)
    return (serving(rows, url) or sorted(rows, key=lambda row: -fuzz.ratio(wanted, row.path)))[:_MOST_NEAR]


def _takes(row: RouteRow, method: str | None) -> bool:
    return method in (None, ANY) or row.method in (method, ANY)


def _selected(rows: list[RouteRow], pattern: str) -> list[RouteRow]:
    """Those that serve it come first, but one that would serve anything counts only if nothing else fits."""
    text = pattern.lower()
    part = patterns.public(patterns.spelt(text)) if "*" not in text else text
    alike = [
        row
        for row in rows
        if part in row.path.lower()
        or ("*" in text and fnmatchcase(row.path.lower(), text))
        or (not text.startswith("/") and text in (row.handler or "").lower())
    ]
    served = serving(rows, pattern) if "/" in pattern else []
    if alike:
        served = [row for row in served if row in alike or not ("*}" in row.pattern or patterns.UNKNOWN in row.path)]
    first = set(map(id, served))
    return served + [row for row in alike if id(row) not in first]


def searched(snapshot: Snapshot, query: str) -> list[RouteRow]:
    """Return the routes for a search: by URL if it looks like one, or else those with it as a part of their path."""
    if not stored.any_exist(snapshot):
        return []
    method, text = split_method(query, None)
    if "/" in text:
        return _selected([row for row in stored.everything(snapshot) if _takes(row, method)], text)
    return [row for row in stored.containing(snapshot, f"/{text}") if f"/{text.lower()}/" in f"{row.path.lower()}/"]


def running(snapshot: Snapshot, symbols: Iterable[SymbolRow]) -> list[RouteRow]:
    """Return the routes that have one of some symbols as handler or middleware."""
    return _involving(snapshot, dict.fromkeys((each.id for each in symbols), ()))


def affected(snapshot: Snapshot, changed: Iterable[SymbolRow], dependents: Iterable[Reached]) -> list[RouteRow]:
    """Return the routes that run a changed symbol, or one that depends on it."""
    if not stored.any_exist(snapshot):
        return []
    lines: dict[str, set[int]] = {}
    for each in dependents:
        if each.relation not in DEAD_ENDS:
            lines.setdefault(each.symbol.id, set()).update(each.lines)
    return _involving(snapshot, {**lines, **dict.fromkeys(each.id for each in changed)})


def affected_by_edits(snapshot: Snapshot, changed: Sequence[SymbolRow]) -> tuple[list[RouteRow], list[str]]:
    """Return the routes that some edited symbols affect, and a note if not all could be followed."""
    dependents: list[Reached] = []
    notes = []
    for symbol in changed if stored.any_exist(snapshot) else ():
        if len(dependents) > _MOST_DEPENDENTS:
            notes.append("More routes may be affected: too much depends on the changes to follow it all.")
            break
        if not symbol.is_file and not symbol.is_test:
            walk = Walk(snapshot, symbol)
            walk.run(_DEEPEST, _MOST_DEPENDENTS)
            dependents += walk.found
    return [row for row in affected(snapshot, changed, dependents) if not row.is_test], notes


def _involving(snapshot: Snapshot, reached: Mapping[str, Iterable[int] | None]) -> list[RouteRow]:
    """Return the routes that run some symbols, given by id with the lines that matter, or None for all."""

    def runs(row: RouteRow) -> bool:
        if row.handler in reached or any(each in reached for each in row.middleware):
            return True
        lines = reached[row.source]
        return lines is None or any(row.inline[0] <= line <= row.inline[1] for line in lines if row.inline)

    return [row for row in stored.involving(snapshot, reached) if runs(row)]


def as_route(row: RouteRow) -> Route:
    return Route(
        method=row.method,
        path=row.path,
        handler=row.handler,
        middleware=row.middleware,
        file=row.file,
        line=row.line,
        framework=row.framework,
        is_test=row.is_test,
    )


def as_routes(rows: Sequence[RouteRow]) -> list[Route]:
    return [as_route(row) for row in rows]
