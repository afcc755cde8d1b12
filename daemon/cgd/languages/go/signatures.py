"""Method signatures, in a form that compares across files.

Invariant: types that Go takes as identical are spelt alike, through aliases, parameter names and
import names. A type that has a type parameter left in it is not spelt at all.
"""

from typing import NamedTuple

from cgd.facts import Is
from cgd.languages.go import packages
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import External, Function, Instance, Tuple, Value, Values

_VARIABLE = "\0"
_DEEPEST = 6


class Signature(NamedTuple):
    parameters: int
    types: tuple[str | None, ...]
    """Those of the parameters, then those of the results."""
    marks: tuple[str | None, ...]
    """Each type's pointers and the like; not known where a type argument stands."""

    def admits(self, other: "Signature") -> bool:
        """Whether a method with the other signature will do for an interface's method with this one."""
        if self == other:
            return True
        if (self.parameters, len(self.types)) != (other.parameters, len(other.types)):
            return False
        return all(
            wanted is None or (wanted == given and (None in marks or marks[0] == marks[1]))
            for wanted, given, *marks in zip(self.types, other.types, self.marks, other.marks, strict=True)
        )


def signature_of(resolver: Resolver, method: Function) -> tuple[Signature]:
    symbol = method.symbol.symbol
    declared = _slots(resolver, Function(method.symbol)) + [()] * len(symbol.modifiers)
    types: list[str | None] = []
    marks: list[str | None] = []
    for values, mark in zip(declared, symbol.modifiers, strict=False):
        spelt = _spell(resolver, values, 0)
        marks.append(None if _VARIABLE in spelt else mark)
        if _VARIABLE in spelt:
            spelt = _spell(resolver, resolver.substitute(values, method.variables), 0)
        types.append(None if _VARIABLE in spelt else spelt)
    return (Signature(len(symbol.parameters), tuple(types), tuple(marks)),)


def _slots(resolver: Resolver, function: Function) -> list[Values]:
    slots = [resolver.parameter_of(function, index) for index in range(len(function.symbol.symbol.parameters))]
    results = resolver.substitute(resolver.result_of(function.symbol), function.variables)
    return [*slots, *results[0].items] if results and isinstance(results[0], Tuple) else [*slots, results]


def _spell(resolver: Resolver, values: Values, depth: int) -> str:
    if not values or depth > _DEEPEST:
        return "?"
    value: Value = values[0]
    if isinstance(value, External):
        return value.name
    if isinstance(value, Function):
        head, inner = f"func{len(value.symbol.symbol.parameters)}", _slots(resolver, value)
    elif not isinstance(value, Instance):
        return "?"
    elif value.symbol.flags & Is.TYPE_VARIABLE:
        return _VARIABLE
    elif value.symbol.flags & Is.HIDDEN:
        return f"{value.symbol.symbol.kind}{resolver.member_names(value.symbol)}"
    else:
        head, inner = f"{packages.folder_of(value.symbol.unit)} {value.symbol.symbol.id}", list(value.arguments)
    return f"{head}({','.join(_spell(resolver, each, depth + 1) for each in inner)})"
