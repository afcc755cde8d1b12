"""FastAPI: nested routers, mounted applications, and `Depends` as middleware."""

from collections.abc import Mapping
from types import MappingProxyType

from cgd.facts import Call, InstanceOf
from cgd.frameworks.declarations import VERBS, Mount, Prefix, Use
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import spelt
from cgd.frameworks.reader import Reader, argument, callee_name
from cgd.frameworks.shapes.decorated import inner_decorators, is_decorator_or_on_router
from cgd.frameworks.shapes.routers import RouterObjects
from cgd.frameworks.things import Made, Thing
from cgd.semantics.values import Declared, public_id

_SHORTCUTS = {verb.lower(): verb for verb in VERBS} | {"websocket": "GET"}
_ADDERS = frozenset({"add_api_route", "add_route", "add_api_websocket_route"})
_DEPENDS = frozenset({"Depends", "Security"})


class FastAPI(RouterObjects):
    name = "fastapi"
    family = "python"
    modules = ("fastapi",)
    constructors = MappingProxyType(
        {
            "fastapi.FastAPI": True,
            "fastapi.applications.FastAPI": True,
            "fastapi.APIRouter": False,
            "fastapi.routing.APIRouter": False,
        }
    )
    types = constructors
    methods = _ADDERS | {*_SHORTCUTS, "api_route", "route", "include_router", "mount", "add_middleware", "middleware"}

    def may_declare(self, reader: Reader, call: Call) -> bool:
        return callee_name(call) not in _SHORTCUTS or is_decorator_or_on_router(reader, call)

    def created(self, reader: Reader, made: Made, router: str) -> None:
        if prefix := reader.path(made, None, "prefix"):
            reader.declare(Prefix(router, spelt(prefix)))
        if dependencies := _listed(reader, made):
            reader.declare(Use(router, dependencies))

    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        if method == "include_router":
            prefix = spelt(reader.path(made, None, "prefix"))
            for child in self.routers(reader, reader.given(made, 0, "router")):
                reader.declare(Mount(router, child, prefix, _listed(reader, made)))
        elif method == "mount":
            for child in self.routers(reader, reader.given(made, 1, "app")):
                reader.declare(Mount(router, child, spelt(reader.path(made, 0, "path")).rstrip("/")))
        elif method == "add_middleware":
            reader.declare(Use(router, reader.labels(made.unit, made.call.arguments[:1]), is_early=True))
        elif method == "middleware":
            if function := reader.decorated.get(made.index):
                reader.declare(Use(router, (public_id(function),), is_early=True))
        else:
            self._route(reader, made, router, method)

    def _route(self, reader: Reader, made: Made, router: str, method: str) -> None:
        methods = [_SHORTCUTS[method]] if method in _SHORTCUTS else reader.methods(made, "methods")
        middleware = _listed(reader, made)
        if function := reader.decorated.get(made.index):
            handler = Handler(function)
            middleware += _in_signature(reader, function) + inner_decorators(reader, function, made, self.methods)
        else:
            handler = reader.handler(made.unit, argument(made.call, 1, "endpoint") if method in _ADDERS else None)
        reader.endpoint(router, methods or ["GET"], spelt(reader.path(made, 0, "path")), handler, made.call, middleware)

    def order(self, uses: list[Use]) -> list[Use]:
        """The middleware that is added last runs first."""
        return [each for each in reversed(uses) if each.is_early] + [each for each in uses if not each.is_early]

    def join(self, prefix: str, path: str) -> str:
        return prefix.rstrip("/") + path if path.startswith("/") else prefix + path

    def finish(self, method: str, path: str, settings: Mapping[str, tuple[str, ...]]) -> list[str]:
        return [path]


def _dependency(reader: Reader, thing: Thing) -> list[str]:
    if isinstance(thing, Made) and thing.maker.rpartition(".")[2] in _DEPENDS:
        written = argument(thing.call, 0, "dependency")
        return [] if written is None else [reader.label(thing.unit, written)]
    return []


def _listed(reader: Reader, made: Made) -> tuple[str, ...]:
    items = reader.items(reader.given(made, None, "dependencies"))
    return tuple(name for each in items for name in _dependency(reader, each))


def _in_signature(reader: Reader, function: Declared) -> tuple[str, ...]:
    """`Depends` has a use only in a signature, so it is enough that it stands under the decorators."""
    aliases = [each.type.type for each in function.symbol.parameters if isinstance(each.type, InstanceOf)]
    metadata = [item for each in aliases for item in reader.items(reader.trace(reader.unit, each))]
    return tuple(name for each in metadata for name in _dependency(reader, each)) + tuple(
        name
        for index, call in reader.calls_in.get(function.index, ())
        if call.line >= function.symbol.name_line and callee_name(call) in _DEPENDS
        for name in _dependency(reader, reader.made(reader.unit, index))
    )


FRAMEWORK = FastAPI()
