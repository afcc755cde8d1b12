"""Expressions, to the values that they may have.

Invariant: this is the only evaluator. Evaluation is lazy, and what it cannot know is the empty
tuple, never a guess.
"""

from collections.abc import Callable
from typing import Any

from cgd import facts
from cgd.facts import Binding, Call, Expr, Is, Role
from cgd.link.extensions import Extensions
from cgd.link.memo import memoised
from cgd.semantics.library import Supplied
from cgd.semantics.values import (
    Class,
    Entries,
    Entry,
    External,
    Found,
    Function,
    Inherited,
    Instance,
    Space,
    Tuple,
    Unit,
    Value,
    Values,
    types_of,
    union,
)

# A longer sequence is a table, whose first items show the type of the rest.
_MOST_ITEMS = 12


class Evaluator(Extensions):
    def evaluate(self, unit: Unit, expression: Expr, role: int = Role.VALUE) -> Values:
        if expression is None:
            return ()
        sort = type(expression)
        if sort in _EVALUATIONS:
            return _EVALUATIONS[sort](self, unit, expression, role)
        entries = _LOOK_UPS[sort](self, unit, expression, role)
        return self._entry_values(entries[0], role) if len(entries) == 1 else self.values_of(entries, role)

    def look_up(self, unit: Unit, expression: Expr, role: int) -> Entries:
        if (sort := type(expression)) in _LOOK_UPS:
            return _LOOK_UPS[sort](self, unit, expression, role)
        return self.evaluate(unit, expression, role)

    def values_of(self, entries: Entries, role: int = Role.VALUE) -> Values:
        if len(entries) == 1:
            return self._entry_values(entries[0], role)
        return union([self._entry_values(entry, role) for entry in entries]) if entries else ()

    def _entry_values(self, entry: Entry, role: int) -> Values:
        if type(entry) is not Found:
            return (entry,)
        binding = entry.binding
        if binding.value is None:
            return ()
        if type(binding.value) is facts.Defined:  # Cheaper to make than to remember.
            values = self._defined(entry.unit, binding.value, role)
            if entry.receiver is not None and type(values[0]) is Function:
                return (Function(values[0].symbol, entry.receiver, entry.variables),)
        else:
            values = self._binding_values(entry.unit, binding, role)
        if entry.receiver is None or not values:
            return values
        return self.substitute(values, entry.variables, entry.receiver)

    @memoised
    def _binding_values(self, unit: Unit, binding: Binding, role: int) -> Values:
        return self.evaluate(unit, binding.value, role)

    def _member(self, unit: Unit, expression: facts.Member, role: int) -> Entries:
        bases = self.evaluate(unit, expression.base, Role.TYPE if role == Role.TYPE else Role.VALUE)
        if len(bases) == 1:
            return self._member_of(unit, bases[0], expression.name, role)
        return union([self._member_of(unit, base, expression.name, role) for base in bases]) if bases else ()

    def _extended(self, unit: Unit, expression: facts.Extended, role: int) -> Entries:
        return union(
            self.member_or_extension(unit, base, self._member_of(unit, base, expression.name, role), expression, role)
            for base in self.evaluate(unit, expression.base)
        )

    def _member_of(self, unit: Unit, base: Value, name: str, role: int) -> Entries:
        if isinstance(base, External):
            library = self.library_of(unit, base)
            if library and (known := library.member(self, base, name, role)) is not None:
                return known
            return unit.rules.external_member(self, unit, base, name)
        return unit.rules.accessible(self, unit, self._members(base, name, role))

    def _builtin(self, unit: Unit, expression: facts.Builtin, role: int) -> Entries:
        return self.builtin(unit, expression.name, role) or (External(expression.name),)

    def _fallback(self, unit: Unit, expression: facts.Fallback, role: int) -> Entries:
        first = self.look_up(unit, expression.first, role)
        if self.values_of(first, role):
            return first
        return self.look_up(unit, expression.second, role) or first

    def _in_role(self, unit: Unit, expression: facts.InRole, _: int) -> Values:
        return self.evaluate(unit, expression.expression, expression.role)

    def _intrinsic(self, unit: Unit, expression: facts.Intrinsic, role: int) -> Entries:
        return unit.rules.intrinsic(self, unit, expression.name, expression.operands, role)

    def _result_of_call(self, unit: Unit, expression: facts.Result, _: int) -> Values:
        return self._call_results(unit, unit.facts.calls[expression.call])

    @memoised
    def _call_results(self, unit: Unit, call: Call) -> Values:
        return self.results(unit, self.callees_of(unit, call), call)

    def _apply(self, unit: Unit, expression: facts.Apply, _: int) -> Values:
        call = Call(None, 0, 0, expression.arguments) if expression.arguments else None
        return self.apply(unit, self.evaluate(unit, expression.callee, Role.CALLABLE), call)

    def _imported(self, unit: Unit, expression: facts.Imported, _: int) -> Values:
        return self._resolve_import(unit, expression.specifier)

    @memoised
    def _resolve_import(self, unit: Unit, specifier: str) -> Values:
        return unit.rules.resolve_import(self, unit, specifier)

    def _defined(self, unit: Unit, expression: facts.Defined, _: int) -> Values:
        symbol = self.symbol_at(unit, expression.symbol)
        if not symbol.flags & Is.TYPE:
            return (Function(symbol),)
        is_anonymous = symbol.flags & Is.HIDDEN and not symbol.symbol.type_parameters
        return (Class(symbol, self.own_arguments(symbol) if is_anonymous else ()),)

    def _instance_of(self, unit: Unit, expression: facts.InstanceOf, _: int) -> Values:
        return self.instances(self.evaluate(unit, expression.type, Role.TYPE))

    def _type_of(self, unit: Unit, expression: facts.TypeOf, _: int) -> Values:
        return types_of(self.evaluate(unit, expression.value))

    def _generic(self, unit: Unit, expression: facts.Generic, role: int) -> Values:
        bases = self.evaluate(unit, expression.base, role)
        library = self.library_of(unit, bases[0]) if bases and type(bases[0]) is External else None
        if not library and not any(isinstance(base, Class | Function) for base in bases):
            return bases
        arguments = tuple(self.evaluate(unit, argument) for argument in expression.arguments)
        if library and isinstance(bases[0], External):
            return library.generic(self, bases[0], arguments)
        return tuple(self._with_arguments(base, arguments) for base in bases)

    def _with_arguments(self, base: Value, arguments: tuple[Values, ...]) -> Value:
        if isinstance(base, Function):
            given = tuple(zip(self.type_parameters(base.symbol), arguments, strict=False))
            return Function(base.symbol, base.receiver, given + base.variables)
        return Class(base.symbol, arguments) if isinstance(base, Class) else base

    @memoised
    def _this(self, unit: Unit, expression: facts.This, _: int) -> Values:
        found: list[Value] = []
        for owner in self.evaluate(unit, expression.type, Role.TYPE):
            if isinstance(owner, Class) and owner.symbol.flags & Is.TYPE_ALIAS:
                found += self.instances((owner,))
            elif isinstance(owner, Class | Function):
                arguments = owner.arguments if isinstance(owner, Class) else ()
                found.append(Instance(owner.symbol, arguments or self.own_arguments(owner.symbol), True))
            else:
                found += self.instances((owner,))
        return tuple(found)

    def _super(self, unit: Unit, expression: facts.Super, _: int) -> Values:
        values = self.evaluate(unit, expression.value)
        return tuple(Inherited(value) for value in values if isinstance(value, Class | Instance))

    def _either(self, unit: Unit, expression: facts.Either, role: int) -> Values:
        return union([self.evaluate(unit, option, role) for option in expression.options])

    def _literal(self, unit: Unit, expression: facts.Literal | facts.Concat, _: int) -> Values:
        return self._builtin_instances(self.prelude(unit), expression.type)

    @memoised
    def _builtin_instances(self, prelude: Unit, name: str) -> Values:
        types = self.values_of(self.builtin(prelude, name, Role.TYPE), Role.TYPE)
        return self.instances(types or (External(name),))

    def _sequence(self, unit: Unit, expression: facts.Sequence, _: int) -> Values:
        items = tuple(self.evaluate(unit, item) for item in expression.items[:_MOST_ITEMS])
        for whole in self._builtin_instances(self.prelude(unit), expression.type) if expression.type else ():
            if isinstance(whole, Instance):
                return (Tuple(items, Instance(whole.symbol, (union(items),))),)
        return (Tuple(items),)

    def _item(self, unit: Unit, expression: facts.Item, _: int) -> Values:
        found = []
        for base in self.evaluate(unit, expression.base):
            if isinstance(base, Tuple):
                index = expression.index
                found.append(
                    base.items[index] if index is not None and 0 <= index < len(base.items) else union(base.items)
                )
            elif type(base) is Supplied and (elements := base.library.element(self, base)):
                found.append(elements)
            elif expression.otherwise:
                methods = self._member_of(unit, base, expression.otherwise, Role.CALLABLE)
                found.append(self.apply(unit, self.values_of(methods, Role.CALLABLE)))
        return union(found)

    def _space_of(self, unit: Unit, expression: facts.SpaceOf, _: int) -> Values:
        return (Space(facts.space_name(unit.family, expression.space, unit.path), unit.rules),)

    def _expected(self, unit: Unit, expression: facts.Expected, _: int) -> Values:
        return self.expected(unit, unit.facts.calls[expression.call], expression.argument)

    def _parameter_of(self, unit: Unit, expression: facts.ParameterOf, _: int) -> Values:
        functions = union(map(self.as_callable, self.evaluate(unit, expression.function)))
        if functions and type(method := functions[0]) is Supplied:
            return () if expression.index else method.library.handed(self, method)
        return union(self.parameter_of(each, expression.index) for each in functions if isinstance(each, Function))


_LOOK_UPS: dict[type, Callable[[Evaluator, Unit, Any, int], Entries]] = {
    facts.Name: Evaluator.look_up_name,
    facts.Member: Evaluator._member,
    facts.Extended: Evaluator._extended,
    facts.Builtin: Evaluator._builtin,
    facts.Fallback: Evaluator._fallback,
    facts.Intrinsic: Evaluator._intrinsic,
}
_EVALUATIONS: dict[type, Callable[[Evaluator, Unit, Any, int], Values]] = {
    facts.Result: Evaluator._result_of_call,
    facts.Apply: Evaluator._apply,
    facts.Imported: Evaluator._imported,
    facts.Defined: Evaluator._defined,
    facts.InstanceOf: Evaluator._instance_of,
    facts.TypeOf: Evaluator._type_of,
    facts.Generic: Evaluator._generic,
    facts.This: Evaluator._this,
    facts.Super: Evaluator._super,
    facts.Either: Evaluator._either,
    facts.Literal: Evaluator._literal,
    facts.Concat: Evaluator._literal,
    facts.Sequence: Evaluator._sequence,
    facts.Item: Evaluator._item,
    facts.SpaceOf: Evaluator._space_of,
    facts.InRole: Evaluator._in_role,
    facts.Expected: Evaluator._expected,
    facts.ParameterOf: Evaluator._parameter_of,
}
