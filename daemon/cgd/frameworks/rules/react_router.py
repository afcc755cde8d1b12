"""React Router: `<Route>` elements and route objects, which nest and may lead on to a component's own routes."""

from functools import partial

from cgd.facts import NONE, Calling, Is, Member, Symbol
from cgd.frameworks.declarations import Mount, Router
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import spelt
from cgd.frameworks.reader import Reader, callee_name
from cgd.frameworks.shapes.tables import Tables
from cgd.frameworks.things import Made, Thing, Things
from cgd.semantics.values import Function, Instance, Module, Unit

_TABLES = frozenset({"createBrowserRouter", "createHashRouter", "createMemoryRouter", "useRoutes"})
_HOLDERS = frozenset({"Routes", "Switch"})
_CONVERTERS = frozenset({"createRoutesFromElements", "createRoutesFromChildren"})
_NAMES = _TABLES | _HOLDERS | {"Route"}
_PLACES = frozenset({"path", "index", "children"})
_CONTENTS = frozenset({"element", "Component", "component", "lazy", "loader", "action", "children"})
_DEEPEST_WRAPPER = 5


class ReactRouter(Tables):
    name = "react-router"
    family = "javascript"
    modules = ("react-router", "react-router-dom", "react-router-native")

    def wants(self, unit: Unit) -> bool:
        if any(callee_name(call) in _NAMES for call in unit.facts.calls):
            return True
        return any(_may_be_route(unit, symbol) for symbol in unit.facts.symbols)

    def read(self, reader: Reader) -> None:
        for index, symbol in enumerate(reader.unit.facts.symbols):
            if _may_be_route(reader.unit, symbol):
                record = reader.unit.declared(index)
                reader.for_each_case(partial(self._route, reader, reader.key(record), Instance(record)))
        names = reader.local_names(_NAMES)
        reader.each_call(lambda call: callee_name(call) in names, partial(self._call, reader))

    def _call(self, reader: Reader, made: Made) -> None:
        name, first = _library_name(made), reader.given(made, 0)
        if name not in _NAMES:
            return
        key = reader.key(made)
        if name == "Route":
            reader.declare(Router(key))
            for props in first:
                if isinstance(props, Instance):
                    self._route(reader, key, props)
            return
        reader.declare(Router(key, is_root=True))
        reader.declare(Mount(reader.key(reader.unit.declared(made.call.source)), key))
        options = reader.given(made, 1)
        base = reader.known(reader.member(options, "basename")) if reader.has(options, "basename") else ""
        self.mount(reader, key, reader.member(first, "children") if name in _HOLDERS else first, base)

    def entries(self, reader: Reader, thing: Thing) -> list[str]:
        if isinstance(thing, Instance):
            return [reader.key(thing.symbol)]
        if not isinstance(thing, Made):
            return []
        if _library_name(thing) in _CONVERTERS:
            return self.keys(reader, reader.given(thing, 0))
        if thing.maker.endswith(".Fragment"):
            return self.keys(reader, reader.member(reader.given(thing, 0), "children"))
        return [reader.key(thing)] if _library_name(thing) == "Route" else []

    def _route(self, reader: Reader, key: str, record: Instance) -> None:
        route = (record,)
        path = spelt(reader.known(reader.member(route, "path"))) if reader.has(route, "path") else ""
        children = reader.member(route, "children")
        is_parent = self.mount(reader, key, children, path.removesuffix("{rest*}"))
        handler = _element(reader, reader.member(route, "element") or (() if is_parent else children))
        for name in ("Component", "component"):
            handler = handler if handler.symbol else reader.member_handler(record, name)
        handler = handler if handler.symbol else _lazy(reader, reader.member(route, "lazy"))
        if handler.symbol and path.endswith("{rest*}"):
            reader.declare(Mount(key, reader.key(handler.symbol), path.removesuffix("{rest*}")))
        if reader.has(route, "action"):
            reader.endpoint(key, ["POST"], path, reader.member_handler(record, "action"), record.symbol)
        if is_parent and (not path or not handler.symbol or _has_index(reader, children)):
            return
        if reader.has(route, "path") or reader.has(route, "index"):
            loader = reader.member_handler(record, "loader").id
            reader.endpoint(key, ["GET"], path, handler, record.symbol, filter(None, [loader]))

    def join(self, prefix: str, path: str) -> str:
        """A nested route may repeat its parents' path."""
        is_whole = path.startswith("/") and f"{path}/".startswith("/" + prefix.strip("/") + "/")
        return path if is_whole else super().join(prefix, path)


def _library_name(made: Made) -> str:
    return made.maker.rpartition(".")[2] if made.maker.startswith("react-router") else ""


def _may_be_route(unit: Unit, symbol: Symbol) -> bool:
    if symbol.name != "object" or not symbol.flags & Is.HIDDEN or symbol.members == NONE:
        return False
    names = unit.facts.scopes[symbol.members].names
    return not _PLACES.isdisjoint(names) and not _CONTENTS.isdisjoint(names)


def _lazy(reader: Reader, loaders: Things) -> Handler:
    """Return the component of the module that `() => import("./page")` loads, whatever `then` makes of it."""
    loaded = [each for loader in loaders if isinstance(loader, Function) for each in reader.result(loader)]
    for each in list(loaded):
        if isinstance(each, Made) and isinstance(callee := each.call.callee, Member) and callee.name == "then":
            loaded += reader.trace(each.unit, callee.base)
    modules = [each for each in loaded if isinstance(each, Module)]
    found = (reader.member_handler(module, name) for module in modules for name in ("Component", "default"))
    return next((each for each in found if each.id), Handler())


def _has_index(reader: Reader, children: Things) -> bool:
    routes = [reader.given(each, 0) if isinstance(each, Made) else (each,) for each in reader.items(children)]
    return any(reader.has(each, "index") or reader.text(reader.member(each, "path")) == "" for each in routes)


def _element(reader: Reader, things: Things, depth: int = 0) -> Handler:
    """The handler is the innermost component. Those around it, as in `<Guard><Page/></Guard>`, are middleware."""
    elements = [each for each in reader.items(things) if isinstance(each, Made) and each.call.how == Calling.ELEMENT]
    if len(elements) != 1 or depth > _DEEPEST_WRAPPER:
        return Handler()
    unit, component = elements[0].unit, elements[0].call.callee
    inner = _element(reader, reader.member(reader.given(elements[0], 0), "children"), depth + 1)
    if inner.symbol:
        return Handler(inner.symbol, (reader.label(unit, component), *inner.wrappers))
    return reader.handler(unit, component)


FRAMEWORK = ReactRouter()
