"""Express: `app.get(path, ...middleware, handler)`, `route()` chains, and `use` for mounts and middleware."""

from types import MappingProxyType

from cgd.facts import Call, Concat, Defined, Literal, Member, Result
from cgd.frameworks.declarations import ANY, VERBS, Mount, Use
from cgd.frameworks.reader import Reader
from cgd.frameworks.shapes.routers import RouterObjects, looks_like_router
from cgd.frameworks.things import Attribute, Made, Outside, Passed, symbol_of

_METHODS = {verb.lower(): verb for verb in VERBS} | {"all": ANY, "del": "DELETE"}


class Express(RouterObjects):
    name = "express"
    family = "javascript"
    modules = ("express", "express-promise-router")
    constructors = MappingProxyType({"express": True, "express.Router": False, "express-promise-router": False})
    types = MappingProxyType({"express.Express": True, "express.Application": True, "express.Router": False})
    methods = frozenset({*_METHODS, "use", "route"})
    chained = frozenset({*_METHODS, "use", "set", "param", "disable", "enable"})
    derived = frozenset({"route"})

    def may_declare(self, reader: Reader, call: Call) -> bool:
        if not call.arguments or not isinstance(call.callee, Member):
            return False
        receiver, first = call.callee.base, call.arguments[0]
        if isinstance(receiver, Result):
            earlier = reader.unit.facts.calls[receiver.call].callee
            if getattr(earlier, "name", None) in self.methods:
                return True
        is_path = isinstance(first, Concat) or (isinstance(first, Literal) and (first.text or "/")[0] in "/*")
        return is_path or looks_like_router(receiver) or reader.imports_framework

    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        has_path = _starts_with_path(reader, made) if method == "use" else not _is_on_route(made)
        paths = reader.paths(reader.given(made, 0)) if has_path else [""]
        chain = list(reader.flattened(made.unit, made.call.arguments[has_path:]))
        for path in paths:
            if method == "route":
                reader.declare(Mount(router, reader.key(made), path))
            elif method == "use":
                for unit, each in chain:
                    children = self.routers(reader, reader.trace(unit, each))
                    for child in children:
                        reader.declare(Mount(router, child, path))
                    if not children:
                        reader.declare(Use(router, (reader.label(unit, each),), path.rstrip("/"), is_ordered=True))
            elif made.call.spreads:  # The handler is among what is spread.
                middleware = [reader.label(*each) for each in chain]
                reader.endpoint(
                    router, [_METHODS[method]], path, reader.handler(made.unit, None), made.call, middleware
                )
            elif chain:  # `app.get("env")` reads a setting.
                middleware = [reader.label(*each) for each in chain[:-1]]
                reader.endpoint(router, [_METHODS[method]], path, reader.handler(*chain[-1]), made.call, middleware)


def _starts_with_path(reader: Reader, made: Made) -> bool:
    """What is not known to be a function is a path, if anything follows it."""
    first, written = reader.given(made, 0), made.call.arguments[0]
    if reader.texts(first):
        return True
    if len(made.call.arguments) < 2 or isinstance(written, Defined | Result) or any(map(symbol_of, first)):
        return False
    return all(
        isinstance(each, Passed | Attribute) or (isinstance(each, Outside) and each.name.startswith("process."))
        for each in first
    )


def _is_on_route(made: Made) -> bool:
    """Whether a call continues a chain that `route(path)` began."""
    for callee in made.callees:
        if isinstance(callee, Attribute) and isinstance(callee.base, Made):
            earlier = callee.base
            return any(isinstance(each, Attribute) and each.name == "route" for each in earlier.callees) or (
                _is_on_route(earlier)
            )
    return False


FRAMEWORK = Express()
