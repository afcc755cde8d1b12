"""Vapor: an application's routes, groups with paths and middleware, and route collections."""

from types import MappingProxyType

from cgd.facts import TRAILING, Call, Expected, Expr, Intrinsic, Member, TypeOf
from cgd.frameworks.declarations import ANY, Mount, Use
from cgd.frameworks.patterns import UNKNOWN, spelt
from cgd.frameworks.plain import receiver_of, spelt_path, type_name
from cgd.frameworks.reader import Reader, argument, callee_name
from cgd.frameworks.shapes.typed import TypedRouters, call_back
from cgd.frameworks.things import Made, Passed, Text, Thing
from cgd.languages.swift.words import IMPLIED
from cgd.semantics.values import Instance, Unit

_METHODS = {verb: verb for verb in ("get", "post", "put", "patch", "delete")} | {"webSocket": "GET"}
_WILDCARDS = {"*": "{any}", "**": "{rest*}", "anything": "{any}", "catchall": "{rest*}"}
_CLOSURES = ("use", TRAILING, "onUpgrade", "configure")


class Vapor(TypedRouters):
    name = "vapor"
    family = "swift"
    modules = ("Vapor",)
    imports_by_name = False
    constructors = MappingProxyType({"Application": True, "Application.make": True})
    types = MappingProxyType({"Application": True, "RoutesBuilder": False})
    derived = frozenset({"grouped", "group"})
    methods = frozenset({*_METHODS, *derived, "on", "register", "use"})
    own_parts = frozenset({"routes", "middleware"})

    def wants(self, unit: Unit) -> bool:
        return "Vapor" in unit.facts.notes.get("imports", "").split() or any(
            callee_name(call) == "grouped" or _is_given_handler(call) for call in unit.facts.calls
        )

    def constructor(self, reader: Reader, made: Made) -> str | None:
        written = spelt_path(made.call.callee)
        return written if written in self.constructors and (made.maker or not made.callees) else None

    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        closure = next((value for name, value in made.call.keywords if name in _CLOSURES), None)
        if method == "use":
            if type_name(receiver_of(made.unit.facts, made.call)) == "middleware":
                is_first = spelt_path(argument(made.call, None, "at")) == "beginning"
                reader.declare(Use(router, reader.labels(made.unit, made.call.arguments), wraps=is_first))
        elif method == "register":
            collections = [each for each in reader.given(made, None, "collection") if isinstance(each, Instance)]
            call_back(reader, router, reader.member(tuple(collections), "boot"))
        elif method in self.derived:
            reader.declare(Mount(router, reader.key(made), *_components(reader, made, 0, has_middleware=True)))
            call_back(reader, reader.key(made), reader.trace(made.unit, closure))
        elif any(name in _CLOSURES for name, _ in made.call.keywords):
            first = argument(made.call, 0)
            verb = _METHODS.get(method) or (spelt_path(first) if isinstance(first, Intrinsic) else ANY)
            path, _ = _components(reader, made, int(method == "on"), has_middleware=False)
            reader.endpoint(router, [verb], path, reader.handler(made.unit, closure), made.call)


def _is_given_handler(call: Call) -> bool:
    return any(name in ("use", "collection") for name, _ in call.keywords)


def _components(reader: Reader, made: Made, start: int, *, has_middleware: bool) -> tuple[str, tuple[str, ...]]:
    """Return the path and the middleware among a call's arguments."""
    segments, middleware = [], []
    for place, written in enumerate(made.call.arguments[start:], start):
        for unit, each in reader.flattened(made.unit, [written]):
            things = reader.trace(unit, each, enters_functions=False)
            if isinstance(each, Intrinsic) and each.name == IMPLIED:
                segments.append(_implied(reader, made, place, spelt_path(each)))
            elif has_middleware and any(map(_is_middleware, things)) and not any(isinstance(x, Text) for x in things):
                middleware.append(_label(reader, unit, each))
            else:
                segments.append(_WILDCARDS.get(text := reader.known(things)) or spelt(text))
    return "/".join(segments), tuple(middleware)


def _is_middleware(thing: Thing) -> bool:
    if isinstance(thing, Passed):
        return "Middleware" in type_name(thing.declared_type)
    if isinstance(thing, Made):
        return callee_name(thing.call) not in ("PathComponent", "String")
    return isinstance(thing, Instance) and not thing.symbol.is_builtin


def _label(reader: Reader, unit: Unit, expression: Expr) -> str:
    """Name middleware in a variable by what made it."""
    made = next(
        (each for each in reader.trace(unit, expression, enters_functions=False) if isinstance(each, Made)), None
    )
    return reader.label(made.unit, made.call.callee) if made else reader.label(unit, expression)


def _implied(reader: Reader, made: Made, place: int, name: str) -> str:
    """Return the segment for `.catchall`, `.parameter("id")` or `.constant("users")`."""
    callee = Member(TypeOf(Expected(made.index, place)), name)
    call = next((each for each in made.unit.facts.calls[made.index :] if each.callee == callee), None)
    text = reader.text(reader.trace(made.unit, argument(call, 0))) if call else None
    if text is None:
        return _WILDCARDS.get(name, UNKNOWN)
    return f"{{{text}}}" if name == "parameter" else text


FRAMEWORK = Vapor()
