"""Axum: routers that are nested and merged, method routers, and layers, each of which wraps what came before."""

from types import MappingProxyType

from cgd.frameworks.declarations import ANY, VERBS, Mount, Use
from cgd.frameworks.dialects.rust import layer_names
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import spelt
from cgd.frameworks.reader import Reader, argument, callee_name
from cgd.frameworks.shapes.typed import TypedRouters
from cgd.frameworks.things import Made, Outside, chain_to

_METHODS = {verb.lower(): verb for verb in (*VERBS, "CONNECT")} | {"any": ANY}
_LAYERS = ("layer", "route_layer")


class Axum(TypedRouters):
    name = "axum"
    family = "rust"
    modules = ("axum",)
    constructors = MappingProxyType({"Router.new": True})
    types = MappingProxyType({"Router": True})
    methods = frozenset({"route", "route_service", "nest", "nest_service", "merge", *_LAYERS})

    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        if not made.call.arguments:
            return
        if method in _LAYERS:
            reader.declare(
                Use(router, layer_names(reader, made.unit, made.call.arguments[0]), is_ordered=True, wraps=True)
            )
            return
        path = "" if method == "merge" else spelt(reader.path(made, 0))
        if method == "route":
            self._route(reader, made, router, path)
            return
        children = self.routers(reader, reader.given(made, len(made.call.arguments) - 1))
        for child in children:
            reader.declare(Mount(router, child, path))
        if not children and method.endswith("_service"):
            path = self.join(path, "{rest*}") if method == "nest_service" else path
            reader.endpoint(router, [ANY], path, Handler(), made.call)

    def _route(self, reader: Reader, made: Made, router: str, path: str) -> None:
        chains = [chain_to(each) for each in reader.given(made, 1) if isinstance(each, Made)]
        found: list[tuple[str, Handler, tuple[str, ...]]] = []
        for link in next((each for each in chains if each[0].maker.startswith("axum.")), []):
            name, given = callee_name(link.call).removesuffix("_service"), link.call.arguments
            if name in _LAYERS and given:
                layers = layer_names(reader, link.unit, given[0])
                found = [(verb, handler, layers + inner) for verb, handler, inner in found]
            elif name in _METHODS or name == "on":
                filters = [each.name.rpartition(".")[2] for each in reader.given(link, 0) if isinstance(each, Outside)]
                verb = _METHODS.get(name) or next((each for each in filters if each in VERBS), ANY)
                found.append((verb, reader.handler(link.unit, argument(link.call, int(name == "on"))), ()))
        for verb, handler, layers in found or [(ANY, Handler(), ())]:
            reader.endpoint(router, [verb], path, handler, made.call, layers)


FRAMEWORK = Axum()
