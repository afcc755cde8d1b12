"""What Rust's frameworks share: handlers that an attribute gives a path, and middleware that is a value."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from cgd.facts import Expr, Literal, Member, Name, Role
from cgd.frameworks.framework import owners_of
from cgd.frameworks.plain import plain
from cgd.frameworks.reader import Reader, callee_name
from cgd.frameworks.things import Made, chain_to
from cgd.semantics.values import Declared, External, Unit

_ATTRIBUTE = re.compile(r"(?:(\w+)::)?(\w+)\s*\((.*)", re.DOTALL)
_FROM_FUNCTION = ("from_fn", "from_fn_with_state", "map_request", "map_response")


class RouteAttribute(NamedTuple):
    function: Declared
    name: str
    arguments: str


def has_attribute(unit: Unit, names: Collection[str]) -> bool:
    return any(found[2] in names for symbol in unit.facts.symbols for found in _attributes(symbol.decorators))


def route_attributes(reader: Reader, framework: str, names: Collection[str]) -> Iterator[RouteAttribute]:
    """A name that leads nowhere counts, since `#[macro_use]` offers it to the whole crate."""
    for index, symbol in enumerate(reader.unit.facts.symbols):
        for found in _attributes(symbol.decorators):
            if found[2] in names and symbol.kind == "function":
                reader.linker.memo.begin_question()
                values = (
                    [External(found[1])]
                    if found[1]
                    else reader.linker.evaluate(reader.unit, Name(found[2]), Role.MACRO)
                )
                if all(isinstance(e, External) and framework in owners_of("rust", e.name) for e in values):
                    yield RouteAttribute(reader.unit.declared(index), found[2], found[3])


def _attributes(decorators: tuple[Expr, ...]) -> Iterator[re.Match[str]]:
    return filter(None, (_ATTRIBUTE.match(each.text or "") for each in decorators if isinstance(each, Literal)))


def layer_names(reader: Reader, unit: Unit, expression: Expr) -> tuple[str, ...]:
    """Name middleware by its function or type, whatever configures it. A builder gives its layers in order."""
    made = next(
        (each for each in reader.trace(unit, expression, enters_functions=False) if isinstance(each, Made)), None
    )
    if made is None:
        return (reader.label(unit, expression),)
    first, *rest = chain_to(made)
    if layers := [each for each in rest if callee_name(each.call) == "layer" and each.call.arguments]:
        return tuple(name for each in layers for name in layer_names(reader, each.unit, each.call.arguments[0]))
    if callee_name(first.call) in _FROM_FUNCTION and first.call.arguments:
        return (reader.label(first.unit, first.call.arguments[-1]),)
    callee = plain(first.unit.facts, first.call.callee)
    owner = reader.label(first.unit, callee.base) if isinstance(callee, Member) else ""
    return (owner if owner.rpartition("#")[2][:1].isupper() else reader.label(first.unit, callee),)
