"""What an expression can hold, as frameworks need it: which object or text, not only which type."""

from __future__ import annotations

from dataclasses import dataclass

from cgd.facts import Call, Expr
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


@dataclass(slots=True)
class Attribute:
    base: Made | Passed | Attribute
    name: str


@dataclass(slots=True)
class Listed:
    items: tuple[tuple[Unit, Expr], ...]


Thing = Text | Outside | Made | Passed | Attribute | Listed | Value
Things = tuple[Thing, ...]


def symbol_of(thing: Thing) -> Declared | None:
    return thing.symbol if isinstance(thing, Class | Function) and not thing.symbol.is_builtin else None
