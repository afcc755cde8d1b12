"""Handlers and routers as Go writes them: wrapped in calls, made by functions, or values with `ServeHTTP`."""

from functools import partial
from typing import NamedTuple

from cgd.facts import Calling, Expr
from cgd.frameworks.declarations import ANY, Mount, Router, Use
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import spelt
from cgd.frameworks.reader import Reader, argument, callee_name
from cgd.frameworks.shapes.typed import TypedRouters
from cgd.frameworks.things import Made, Outside, Text, Things
from cgd.semantics.values import External, Function, Instance, Unit

_CONVERSIONS = frozenset({"new", "HandlerFunc", "WrapF", "WrapH"})
_STRIP_PREFIX = "net/http.StripPrefix"
_DEEPEST_WRAPPER = 8
_MOST_WRAPPERS = 64


class Served(NamedTuple):
    """A router, inside the calls that wrap it."""

    key: str
    middleware: tuple[str, ...] = ()
    stripped: str = ""


class GoRouters(TypedRouters):
    family = "go"

    def read(self, reader: Reader) -> None:
        super().read(reader)
        reader.each_call(lambda call: callee_name(call) in ("Handle", "Mount"), partial(self._under_another, reader))

    def _under_another(self, reader: Reader, made: Made) -> None:
        """A router of another framework gives one of ours a prefix by `StripPrefix`."""
        if not self.receivers(reader, made):
            for each in self.served(reader, made.unit, last_argument(made)):
                reader.declare(Router(reader.key(made), is_root=True))
                reader.declare(Mount(reader.key(made), each.key, each.stripped, each.middleware))

    def served(self, reader: Reader, unit: Unit, expression: Expr) -> list[Served]:
        return self._served(reader, reader.trace(unit, expression), set())

    def _served(self, reader: Reader, things: Things, seen: set[tuple[Unit, int]]) -> list[Served]:
        found: dict[str, Served] = {key: Served(key) for key in self.routers(reader, things)}
        for made in (each for each in things if isinstance(each, Made) and not self.routers(reader, (each,))):
            if (made.unit, made.index) in seen or len(seen) > _MOST_WRAPPERS:
                continue
            seen.add((made.unit, made.index))
            is_strip = made.maker == _STRIP_PREFIX
            name = () if is_strip else (reader.label(made.unit, made.call.callee),)
            for place in range(len(made.call.arguments)):
                for inner in self._served(reader, reader.given(made, place), seen):
                    prefix = reader.path(made, 0).rstrip("/") if is_strip else ""
                    found[inner.key] = Served(inner.key, name + inner.middleware, prefix + inner.stripped)
        return list(found.values())

    def mount(self, reader: Reader, router: str, value: Expr, path: str | None = None) -> bool:
        """Mount the routers that a handler is, if any. Unless a `path` is given, they see the request's whole path."""
        found = [each for each in self.served(reader, reader.unit, value) if each.key != router]
        for each in found:
            reader.declare(Mount(router, each.key, each.stripped if path is None else path, each.middleware))
        return bool(found)

    def use(self, reader: Reader, made: Made, router: str, *, is_ordered: bool) -> None:
        reader.declare(Use(router, reader.labels(made.unit, made.call.arguments), is_ordered=is_ordered))


def path_at(reader: Reader, made: Made, place: int) -> str:
    return spelt(reader.path(made, place))


def verbs(reader: Reader, things: Things) -> list[str]:
    """Return the methods that texts and constants such as `http.MethodGet` name."""
    found = [each.value for each in things if isinstance(each, Text) and each.value.isalpha()]
    found += [e.name.rpartition(".Method")[2] for e in things if isinstance(e, Outside) and ".Method" in e.name]
    return found or [ANY]


def last_argument(made: Made) -> Expr:
    return argument(made.call, len(made.call.arguments) - 1) if made.call.arguments else None


def handler(reader: Reader, unit: Unit, expression: Expr, depth: int = 0) -> Handler:
    """Return what handles a request: a function, a `ServeHTTP` method, or else the function that makes one."""
    things = reader.trace(unit, expression, enters_functions=False)
    for each in things if depth < _DEEPEST_WRAPPER else ():
        if isinstance(each, Function):
            return Handler(each.symbol)
        if isinstance(each, Instance):
            return reader.member_handler(each, "ServeHTTP")
        if isinstance(each, Made) and each.call.how != Calling.NEW:
            return _made_handler(reader, each, depth)
    return Handler()


def _made_handler(reader: Reader, made: Made, depth: int) -> Handler:
    inner = [handler(reader, made.unit, each, depth + 1) for each in made.call.arguments]
    places = [place for place, each in enumerate(inner) if each.symbol]
    # Of `Use(list, logged)`, the handler is the one that takes a writer and a request.
    takers = [place for place, each in enumerate(inner) if each.symbol and len(each.symbol.symbol.parameters) == 2]
    if len(chosen := takers or places) == 1:
        others = [reader.label(made.unit, made.call.arguments[place]) for place in places if place != chosen[0]]
        own = [] if callee_name(made.call) in _CONVERSIONS else [reader.label(made.unit, made.call.callee)]
        return Handler(inner[chosen[0]].symbol, (*(others or own), *inner[chosen[0]].wrappers))
    for callee in made.callees:
        for result in reader.linker.result_of(callee.symbol) if isinstance(callee, Function) else ():
            if isinstance(result, Instance) and (method := reader.member_handler(result, "ServeHTTP")).symbol:
                return method
            is_handler = isinstance(result, Function) or (isinstance(result, External) and "Handler" in result.name)
            if is_handler and isinstance(callee, Function) and not places:
                return Handler(callee.symbol)
    return Handler()
