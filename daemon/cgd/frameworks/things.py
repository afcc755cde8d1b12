"""What an expression can hold, as frameworks need it: which object or text, not only which type."""

from __future__ import annotations

from dataclasses import dataclass

from cgd.facts import RECEIVER, Call, Expr
from cgd.semantics.values import Class, Declared, Function, Unit, Value


@dataclass(slots=True)
class Text:
    """A string, with `patterns.UNKNOWN` for the parts not known; or a number or truth value as written."""

    value: str


@dataclass(slots=True)
class Outside:
    """Something of a library, by its module and members joined with dots."""

    name: str


@dataclass(slots=True)
class Made:
    """What one call gives."""

    unit: Unit
    index: int
    callees: Things

    @property
    def call(self) -> Call:
        return self.unit.facts.calls[self.index]

    @property
    def maker(self) -> str:
        """The name of the callee if that is a library's, or else ""."""
        return next((each.name for each in self.callees if isinstance(each, Outside)), "")


@dataclass(slots=True)
class Passed:
    """Whatever a function's parameter is given."""

    function: Declared
    index: int

    @property
    def declared_type(self) -> Expr:
        symbol = self.function.symbol
        if self.index == RECEIVER:
            return symbol.subject
        return symbol.parameters[self.index].type if self.index < len(symbol.parameters) else None


@dataclass(slots=True)
class Slot:
    """Whatever a field or variable is assigned, where that is declared with one of a framework's types."""

    symbol: Declared
    type: str


@dataclass(slots=True)
class Attribute:
    base: Made | Passed | Slot | Attribute
    name: str


@dataclass(slots=True)
class Listed:
    items: tuple[tuple[Unit, Expr], ...]


Thing = Text | Outside | Made | Passed | Slot | Attribute | Listed | Value
Things = tuple[Thing, ...]


def chain_to(made: Made) -> list[Made]:
    """Return the calls that lead to one, each on the result of the last, ending with it."""
    found = [made]
    while bases := [e.base for e in found[-1].callees if isinstance(e, Attribute) and isinstance(e.base, Made)]:
        found.append(bases[-1])
    return found[::-1]


def symbol_of(thing: Thing) -> Declared | None:
    return thing.symbol if isinstance(thing, Class | Function) and not thing.symbol.is_builtin else None
