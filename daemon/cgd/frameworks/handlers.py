"""Which symbol an expression names as a handler or as middleware.

Invariant: a wrapper is looked through only if exactly one of its arguments is a function or class.
"""

from typing import NamedTuple

from cgd.facts import NONE, Defined, Expr, Fallback, Generic, Intrinsic, Is, Member, Name, Result, Role
from cgd.link.edges import spelt_name
from cgd.link.evaluate import Evaluator
from cgd.semantics.values import Class, Declared, Entries, Found, Function, Unit, public_id

_LONGEST_CHAIN = 12
_AS_HANDLER = Role.VALUE | Role.CALLABLE


class Handler(NamedTuple):
    symbol: Declared | None = None
    """Hidden if it is written in place."""
    wrappers: tuple[str, ...] = ()

    @property
    def id(self) -> str | None:
        return public_id(self.symbol) if self.symbol and not self.symbol.flags & Is.HIDDEN else None


def handler_of(linker: Evaluator, unit: Unit, expression: Expr, depth: int = 0) -> Handler:
    if expression is None or depth > _LONGEST_CHAIN:
        return Handler()
    if not isinstance(expression, Result):
        return handler_among(linker, linker.look_up(unit, expression, _AS_HANDLER), depth)
    call = unit.facts.calls[expression.call]
    wrapped = [found for each in call.arguments if (found := handler_of(linker, unit, each, depth + 1)).symbol]
    wrapped = [each for each in wrapped if each.symbol and each.symbol.symbol.kind in ("function", "method", "class")]
    if len(wrapped) != 1:
        return Handler()
    return Handler(wrapped[0].symbol, (label_of(linker, unit, call.callee), *wrapped[0].wrappers))


def handler_among(linker: Evaluator, entries: Entries, depth: int = 0) -> Handler:
    """Follow other names to the last symbol on the way. A variable that holds a wrapped lambda is the handler."""
    for entry in reversed(entries):
        if isinstance(entry, Class | Function) and not entry.symbol.is_builtin:
            return Handler(entry.symbol)
        if isinstance(entry, Found) and entry.unit.path:
            binding = entry.binding
            value = binding.holds or binding.value
            leads_on = isinstance(value, Name | Member | Intrinsic | Fallback | Defined | Result)
            further = handler_of(linker, entry.unit, value, depth + 1) if leads_on else Handler()
            if further.id or binding.symbol == NONE:
                return further
            return Handler(linker.symbol_at(entry.unit, binding.symbol))
    return Handler()


def label_of(linker: Evaluator, unit: Unit, expression: Expr) -> str:
    """Name middleware by its id, or that of the function that makes it, or else as it is written."""
    owner = expression.base if isinstance(expression, Member) else None
    while isinstance(expression, Result | Generic):
        expression = unit.facts.calls[expression.call].callee if isinstance(expression, Result) else expression.base
    if found := handler_of(linker, unit, expression).id:
        return found
    if isinstance(expression, Member) and isinstance(expression.base, Name):
        return f"{expression.base.name}.{expression.name}"
    if owner_name := spelt_name(unit.facts.calls[owner.call].callee if isinstance(owner, Result) else owner):
        return f"{owner_name}.{spelt_name(expression)}"
    return spelt_name(expression) or "(anonymous)"
