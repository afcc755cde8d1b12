"""actix-web: an application, its scopes and resources, `configure`, and handlers with route attributes."""

import re
from types import MappingProxyType

from cgd.frameworks.declarations import ANY, VERBS, Mount, Prefix, Router, Use
from cgd.frameworks.dialects.rust import has_attribute, layer_names, route_attributes
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import UNKNOWN, spelt
from cgd.frameworks.reader import Reader, argument, callee_name
from cgd.frameworks.shapes.typed import TypedRouters, call_back
from cgd.frameworks.things import Made, Outside, chain_to
from cgd.semantics.values import Function, Unit

_METHODS = {verb.lower(): verb for verb in VERBS}
_ATTRIBUTES = frozenset({*_METHODS, "route"})
_PATH = re.compile(r'\s*r?#*"([^"]*)"')
_OPTION = re.compile(r'\b(method|wrap)\s*=\s*"([\w:]+)')


class Actix(TypedRouters):
    name = "actix-web"
    family = "rust"
    modules = ("actix_web",)
    constructors = MappingProxyType(
        {"App.new": True, "scope": False, "resource": False, "Scope.new": False, "Resource.new": False}
    )
    types = MappingProxyType({"App": True, "ServiceConfig": False, "Scope": False})
    methods = frozenset({"service", "route", "to", "configure", "wrap", "wrap_fn", *_METHODS})

    def wants(self, unit: Unit) -> bool:
        return has_attribute(unit, _ATTRIBUTES) or super().wants(unit)

    def read(self, reader: Reader) -> None:
        for function, name, arguments in route_attributes(reader, self.name, _ATTRIBUTES):
            options, path = _OPTION.findall(arguments), _PATH.match(arguments)
            methods = [name] if name in _METHODS else [value for key, value in options if key == "method"]
            wrappers = [
                value.removesuffix("::new").removesuffix("::default") for key, value in options if key == "wrap"
            ]
            key = reader.key(function)
            reader.declare(Router(key))
            reader.endpoint(
                key, methods, spelt(path[1]) if path else UNKNOWN, Handler(function), function, wrappers[::-1]
            )
        super().read(reader)

    def created(self, reader: Reader, made: Made, router: str) -> None:
        for path in reader.texts(reader.given(made, 0)) or [UNKNOWN] if made.call.arguments else ():
            reader.declare(Prefix(router, spelt(path)))

    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        given = made.call.arguments
        if not given:
            return
        if method in ("wrap", "wrap_fn"):
            reader.declare(Use(router, layer_names(reader, made.unit, given[0]), wraps=True))
        elif method == "configure":
            call_back(reader, router, reader.given(made, 0))
        elif method == "service":
            services = reader.items(reader.given(made, 0))
            handlers = [reader.key(each.symbol) for each in services if isinstance(each, Function)]
            for child in (*self.routers(reader, tuple(services)), *handlers):
                reader.declare(Mount(router, child))
        elif method == "route":
            routes = [each for each in reader.given(made, len(given) - 1) if isinstance(each, Made)]
            path = spelt(reader.path(made, 0)) if len(given) > 1 else ""
            _route(reader, made, router, path, chain_to(routes[-1]) if routes else [])
        else:
            _route(reader, made, router, "", [made], _guards(reader, chain_to(made)))


def _guards(reader: Reader, links: list[Made]) -> list[str]:
    """Return the methods that `guard(guard::Get())` and `method(Method::GET)` name."""
    things = [x for each in links if callee_name(each.call) in ("guard", "method") for x in reader.given(each, 0)]
    names = [each.maker if isinstance(each, Made) else each.name for each in things if isinstance(each, Made | Outside)]
    return [verb for name in names if (verb := name.rpartition(".")[2].upper()) in VERBS]


def _route(
    reader: Reader, made: Made, router: str, path: str, links: list[Made], guards: list[str] | None = None
) -> None:
    """Declare a route such as `web::get().to(handler)`."""
    methods = guards or _guards(reader, links)
    handler, middleware = Handler(), list[str]()
    for link in links:
        name, first = callee_name(link.call), argument(link.call, 0)
        methods += [name] if name in _METHODS else []
        if name == "wrap":
            middleware[:0] = layer_names(reader, link.unit, first)
        elif first is not None and (name == "to" or name in _METHODS):
            handler = reader.handler(link.unit, first)
    reader.endpoint(router, methods or [ANY], path, handler, made.call, middleware)


FRAMEWORK = Actix()
