"""Rocket: handlers with route attributes, listed by `routes!` and mounted at a base path.

Invariant: a base path is absolute, so `mount` counts by its argument, whatever it is called on.
"""

import re
from functools import partial

from cgd.facts import Facts, Role
from cgd.frameworks.declarations import ANY, VERBS, Mount, Router
from cgd.frameworks.dialects.rust import RouteAttribute, has_attribute, route_attributes
from cgd.frameworks.framework import Framework
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import UNKNOWN, spelt
from cgd.frameworks.plain import receiver_of, type_name
from cgd.frameworks.reader import Reader, callee_name
from cgd.frameworks.things import Made, Things
from cgd.semantics.values import Function, Instance, Unit, public_id

_ATTRIBUTES = frozenset({*(verb.lower() for verb in VERBS), "route"})
_LISTS = ("routes", "openapi_get_routes")
_CALLS = frozenset({*_LISTS, "mount"})
_PATH = re.compile(r'"(/[^"?]*)')
_VERB = re.compile(rf"\b(?:{'|'.join(VERBS)})\b")
_BOUND = re.compile(r"<(\w+)")


class Rocket(Framework):
    name = "rocket"
    family = "rust"
    modules = ("rocket",)

    def is_used_by(self, facts: Facts) -> bool:
        return "extern rocket" in facts.notes

    def wants(self, unit: Unit) -> bool:
        return has_attribute(unit, _ATTRIBUTES) or not _CALLS.isdisjoint(map(callee_name, unit.facts.calls))

    def read(self, reader: Reader) -> None:
        for each in route_attributes(reader, self.name, _ATTRIBUTES):
            key, path = reader.key(each.function), _PATH.search(each.arguments)
            methods = _VERB.findall(each.arguments) or [ANY] if each.name == "route" else [each.name]
            reader.declare(Router(key))
            pattern = spelt(path[1]) if path else UNKNOWN
            reader.endpoint(key, methods, pattern, Handler(each.function), each.function, _guards(reader, each))
        reader.each_call(lambda call: callee_name(call) in (*_CALLS, "append", "extend"), partial(_call, reader))


def _guards(reader: Reader, route: RouteAttribute) -> list[str]:
    """A parameter that the attribute does not name is a request guard. Managed state turns no request away."""
    bound, found = _BOUND.findall(route.arguments), []
    for each in route.function.symbol.parameters:
        if each.name not in bound and type_name(each.type) != "State":
            values = [x for x in reader.linker.evaluate(reader.unit, each.type) if isinstance(x, Instance)]
            inner = [x for value in values if value.symbol.is_builtin for group in value.arguments[:1] for x in group]
            own = [x.symbol for x in (*values, *inner) if isinstance(x, Instance) and not x.symbol.is_builtin]
            found.append(public_id(own[0]) if own else type_name(each.type) or "(unknown)")
    return found


def _is_list(made: Made) -> bool:
    return callee_name(made.call) in _LISTS and getattr(made.call.callee, "role", None) == Role.MACRO


def _lists(reader: Reader, things: Things) -> list[str]:
    return [reader.key(each) for each in reader.items(things) if isinstance(each, Made) and _is_list(each)]


def _call(reader: Reader, made: Made) -> None:
    name = callee_name(made.call)
    if _is_list(made):
        for each in (x for place in range(len(made.call.arguments)) for x in reader.given(made, place)):
            if isinstance(each, Function):
                reader.declare(Mount(reader.key(made), reader.key(each.symbol)))
    elif name == "mount":
        for child in _lists(reader, reader.given(made, 1)):
            reader.declare(Router(reader.key(made), is_root=True))
            reader.declare(Mount(reader.key(made), child, spelt(reader.path(made, 0))))
    elif name not in _LISTS:
        for child in _lists(reader, reader.given(made, 0)):
            for parent in _lists(reader, reader.trace(made.unit, receiver_of(made.unit.facts, made.call))):
                reader.declare(Mount(parent, child))


FRAMEWORK = Rocket()
