"""The text of routes, alone and within other answers."""

from cg.protocol.questions import Route
from cg.protocol.routing import Routes, RoutesReply
from cgd.query.text.common import counted, more

_MOST_MENTIONED = 8


def routes_text(request: Routes, reply: RoutesReply) -> list[str]:
    if not reply.total_routes:
        return ["No routes were found in this project."]
    if not reply.page.total:
        missing = f"None of {counted(reply.total_routes, 'route')} matches."
        return [f"{missing} Nearest:", *map(_line, reply.near)] if reply.near else [missing]
    lines = [f"{counted(reply.page.total, 'route')}:"]
    for previous, route in zip([None, *reply.routes], reply.routes, strict=False):
        lines += _written(route, previous)
    if any("{?}" in route.path for route in reply.routes):
        lines.append("{?} is a part that could not be worked out.")
    return lines + more(reply.page)


def route_cost(route: Route, previous: Route | None) -> int:
    return sum(len(line) + 1 for line in _written(route, previous))


def mentioned(title: str, routes: list[Route]) -> list[str]:
    """Write the first few routes that belong to another answer."""
    rest = [f"  and {len(routes) - _MOST_MENTIONED} more"] if len(routes) > _MOST_MENTIONED else []
    return [f"{title}:", *(f"  {_line(each)}" for each in routes[:_MOST_MENTIONED]), *rest] if routes else []


def _line(route: Route) -> str:
    is_beside = route.handler and route.handler.partition("#")[0] == route.file
    place = f"{route.handler}:{route.line}" if is_beside else f"{route.handler or '-'} at {route.file}:{route.line}"
    return f"{route.method} {route.path} {place}{' (test)' * route.is_test}"


def _written(route: Route, previous: Route | None) -> list[str]:
    """Middleware that begins the previous route's too is not repeated."""
    if not route.middleware:
        return [_line(route)]
    shared = 0
    for ours, theirs in zip(route.middleware, previous.middleware if previous else [], strict=False):
        if ours != theirs:
            break
        shared += 1
    names = [each.rpartition("#")[2] if "#" in each else ".".join(each.split(".")[-2:]) for each in route.middleware]
    if shared > 2:
        names[:shared] = [f"the first {shared} above"]
    return [_line(route), f"  via {', '.join(names)}"]
