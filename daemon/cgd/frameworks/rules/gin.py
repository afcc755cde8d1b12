"""Gin: an engine, its groups, and the handlers before a route's last as its middleware."""

from collections.abc import Mapping
from types import MappingProxyType

from cgd.frameworks.declarations import ANY, VERBS, Mount
from cgd.frameworks.dialects.go import GoRouters, handler, last_argument, path_at, verbs
from cgd.frameworks.reader import Reader
from cgd.frameworks.things import Made

_METHODS = {verb: verb for verb in VERBS} | {"Any": ANY}


class Gin(GoRouters):
    name = "gin"
    modules = ("github.com/gin-gonic/gin",)
    constructors = MappingProxyType({"New": True, "Default": True})
    types = MappingProxyType({"Engine": True, "RouterGroup": False, "IRouter": False, "IRoutes": False})
    methods = frozenset({*_METHODS, "Handle", "Match", "Group", "Use"})
    derived = frozenset({"Group"})
    own_parts = frozenset({"RouterGroup"})

    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        given = made.call.arguments
        if method == "Use":
            self.use(reader, made, router, is_ordered=True)
        elif method == "Group":
            reader.declare(
                Mount(router, reader.key(made), path_at(reader, made, 0), reader.labels(made.unit, given[1:]))
            )
        else:
            at = int(method not in _METHODS)
            methods = verbs(reader, reader.given(made, 0)) if at else [_METHODS[method]]
            last = None if made.call.spreads or len(given) < at + 2 else last_argument(made)
            middleware = reader.labels(made.unit, given[at + 1 : len(given) - (not made.call.spreads)])
            found = handler(reader, made.unit, last)
            reader.endpoint(router, methods, path_at(reader, made, at), found, made.call, middleware)

    def finish(self, method: str, path: str, settings: Mapping[str, tuple[str, ...]]) -> list[str]:
        return [path]


FRAMEWORK = Gin()
