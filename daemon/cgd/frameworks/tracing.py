"""Follow an expression to the objects and texts that it holds.

Invariant: names and members are looked up by the linker, which records the dependencies. Nothing is
cached across files, and each question has the same budget, so the order of files cannot show.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from cgd import facts
from cgd.facts import Apply, Binding, Call, Defined, Expr, Intrinsic, Member, Role, scope_key
from cgd.frameworks.framework import owners_of
from cgd.frameworks.patterns import UNKNOWN
from cgd.frameworks.plain import plain
from cgd.frameworks.things import Attribute, Listed, Made, Outside, Passed, Slot, Text, Thing, Things, symbol_of
from cgd.link import keys
from cgd.link.evaluate import Evaluator
from cgd.link.memo import TooInvolvedError
from cgd.semantics.values import Class, Declared, Entries, External, Found, Function, Instance, Unit

T = TypeVar("T")

_MOST_STEPS = 3000
_MOST_CASES = 500
_DEEPEST_LIST = 12
_DEEPEST_CALL = 5
_SCOPES_WITH_PARAMETERS = (1, 2)
_LOOPS = frozenset({"forEach", "map", "flatMap"})
_TRANSPARENT = frozenset({"await", "default", "narrow"})


def iterated(expression: Expr) -> Expr:
    """Return the list that an expression is an element of, as a loop's variable or a spread is."""
    match expression:
        case Intrinsic(name="element"):
            return expression.operands[0]
        case facts.Item(index=None, otherwise=""):
            return expression.base
        case Apply(callee=Member(name="__next__", base=Apply(callee=Member(base=iterable)))):
            return iterable
    return None


class Tracer:
    def __init__(self, linker: Evaluator, home: Unit) -> None:
        self.linker = linker
        self._home = home
        self._steps = 0
        self._calls_left = 0
        self._active: set[object] = set()
        self._parameters: dict[Unit, dict[Binding, tuple[int, int]]] = {}
        self._loops: dict[int, Expr] | None = None
        self._results: dict[tuple[Unit, int, int], Things] = {}
        self._choices_made = 0
        self._choices: dict[object, list[int]] = {}
        """For each loop or alternative met in this case: the option taken, and how many there are."""

    def for_each_case(self, read: Callable[[], object]) -> None:
        """Run `read` once for each turn of the loops, and each alternative text, that it meets."""
        outer, self._choices = self._choices, {}
        for _ in range(_MOST_CASES):
            read()
            while self._choices and (last := next(reversed(self._choices.values())))[0] + 1 >= last[1]:
                self._choices.popitem()
            if not self._choices:
                break
            last[0] += 1
        self._choices = outer

    def _choose(self, occasion: object, options: Sequence[T]) -> T:
        if len(options) == 1:
            return options[0]
        self._choices_made += 1
        return options[self._choices.setdefault(occasion, [0, len(options)])[0] % len(options)]

    def trace(self, unit: Unit, expression: Expr, *, enters_functions: bool = True) -> Things:
        return self._question(lambda: self._trace(unit, expression), enters_functions)

    def member(self, things: Things, name: str) -> Things:
        return self._question(lambda: self._members(things, name), True)

    def result(self, function: Function) -> Things:
        return self._question(lambda: self._returned(function.symbol), True)

    def _question(self, ask: Callable[[], Things], enters_functions: bool) -> Things:
        self.linker.memo.begin_question()
        self._steps, self._calls_left = 0, _DEEPEST_CALL * enters_functions
        try:
            return ask()
        except TooInvolvedError:
            self._active.clear()
            return ()

    def items(self, things: Things, depth: int = 0) -> list[Thing]:
        """Return the things, with lists replaced by all that is in them."""
        found: list[Thing] = []
        for thing in things:
            if not isinstance(thing, Listed):
                found.append(thing)
            elif depth < _DEEPEST_LIST and thing.items not in self._active:
                self._active.add(thing.items)
                for unit, item in thing.items:
                    found += self.items(self.trace(unit, iterated(item) or item), depth + 1)
                self._active.discard(thing.items)
        return found

    def text(self, things: Things) -> str | None:
        """Of alternatives, those that are wholly known count: a default beats a variable of the environment."""
        texts = list(dict.fromkeys(each.value for each in things if isinstance(each, Text)))
        known = tuple(each for each in texts if UNKNOWN not in each)
        return self._choose(known, known) if known else texts[0] if texts else None

    def _trace(self, unit: Unit, expression: Expr) -> Things:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TooInvolvedError
        expression = plain(unit.facts, expression)
        match expression:
            case None:
                return ()
            case facts.Name():
                return self._held(self.linker.look_up(unit, expression, Role.VALUE | Role.CALLABLE))
            case facts.Literal():
                return () if expression.text is None else (Text(expression.text),)
            case Member():
                bases = self._trace(unit, expression.base)
                found = self._members(bases, expression.name) or self._linked(unit, expression)
                return found + self._extensions(unit, expression, found)
            case facts.Result():
                return self._result(unit, expression.call)
            case facts.Imported() if owners_of(unit.family, expression.specifier):
                return (Outside(expression.specifier),)
            case facts.Sequence():
                return (Listed(tuple((unit, item) for item in expression.items)),)
            case facts.Concat():
                return (self._joined(self._trace(unit, part) for part in expression.parts),)
        return self._compound(unit, expression)

    def _compound(self, unit: Unit, expression: Expr) -> Things:
        if (iterable := iterated(expression)) is not None:
            return self._turn(unit, iterable)
        match expression:
            case facts.Either():
                return tuple(thing for each in expression.options for thing in self._trace(unit, each))
            case facts.Fallback(first=facts.Result(), second=facts.Result()):  # One call, read in two ways.
                return self._trace(unit, expression.first) + self._trace(unit, expression.second)
            case facts.Fallback():
                return self._trace(unit, expression.first) or self._trace(unit, expression.second)
            case facts.InRole(role=Role.TYPE | Role.MACRO):
                return self._held(self.linker.evaluate(unit, expression.expression, expression.role))
            case Intrinsic(name=facts.GIVEN, operands=(Defined(symbol=function), facts.Literal(text=str(place)))):
                return (Passed(self.linker.symbol_at(unit, function), int(place)),)
            case facts.Generic(base=inner) | facts.InRole(expression=inner):
                return self._trace(unit, inner)
            case facts.InstanceOf(type=facts.Generic(base=facts.Builtin(name=name), arguments=(inner,))):
                is_later = name in ("Promise", "Awaitable")
                return self._trace(unit, inner) if is_later else (Listed(((unit, inner),)),)
            case facts.Item(index=int(index)):
                lists = [each for each in self._trace(unit, expression.base) if isinstance(each, Listed)]
                found = [x for each in lists if index < len(each.items) for x in self._trace(*each.items[index])]
                return tuple(found) or self._typed(unit, expression)
            case Apply(callee=Member(base=left, name="__add__"), arguments=(right,)):
                return self._sum(unit, (left, right), is_sure=True)
            case Intrinsic(name=facts.GROWN):
                return self._sum(unit, expression.operands, is_sure=False)
            case Intrinsic(name="annotation", operands=(_, *metadata)) if metadata:
                return (Listed(tuple((unit, each) for each in metadata)),)
            case Intrinsic() if expression.name in _TRANSPARENT:
                return self._trace(unit, expression.operands[0])
        return self._linked(unit, expression)

    def _extensions(self, unit: Unit, member: Member, found: Things) -> Things:
        """The linker finds an extension method by its receiver's type, which a library's object may not show."""
        if not isinstance(member, facts.Extended) or not any(isinstance(each, Attribute) for each in found):
            return ()
        functions = self.linker.values_of(self.linker.extensions_named(unit, member.written), Role.CALLABLE)
        return tuple(each for each in functions if symbol_of(each))

    def _linked(self, unit: Unit, expression: Expr) -> Things:
        return self._held(self.linker.look_up(unit, expression, Role.VALUE))

    def _joined(self, parts: Iterable[Things]) -> Text:
        return Text("".join(UNKNOWN if (text := self.text(part)) is None else text for part in parts))

    def _sum(self, unit: Unit, operands: tuple[Expr, ...], *, is_sure: bool) -> Things:
        parts = [self._trace(unit, each) for each in operands]
        if any(isinstance(thing, Text) for part in parts for thing in part):
            return (self._joined(parts if is_sure else [parts[0], ()]),)
        return (Listed(tuple((unit, each) for each in operands)),)

    def _turn(self, unit: Unit, iterable: Expr) -> Things:
        lists = [each for each in self._trace(unit, iterable) if isinstance(each, Listed)]
        items = [item for each in lists for item in each.items]
        return self._trace(*self._choose((unit, iterable), items)) if items else ()

    def _members(self, bases: Things, name: str) -> Things:
        found: list[Thing] = []
        for base in bases:
            if isinstance(base, Outside):
                found.append(base if name == "default" else Outside(f"{base.name}.{name}"))
            elif isinstance(base, Made | Passed | Slot | Attribute):
                found.append(Attribute(base, name))
            elif not isinstance(base, Text | Listed):
                found += self._held(self.linker.members(base, name, Role.VALUE | Role.CALLABLE))
        return tuple(found)

    def _held(self, entries: Entries) -> Things:
        found: list[Thing] = []
        for entry in entries:
            if isinstance(entry, External):
                found.append(Outside(entry.name))
            elif not isinstance(entry, Found):
                found.append(entry)
            elif entry.binding not in self._active:
                self._active.add(entry.binding)
                found += self._bound(entry.unit, entry.binding)
                self._active.discard(entry.binding)
        return tuple(found)

    def _bound(self, unit: Unit, binding: Binding) -> Things:
        if iterated(binding.value) is not None:
            return self._trace(unit, binding.value)
        is_plain = binding.symbol == facts.NONE and not binding.traits & facts.Bound.ALIAS
        if is_plain and (place := self._parameters_of(unit).get(binding)):
            if unit is self._home and not place[1] and (iterable := self._looped_over(place[0])):
                return self._turn(unit, iterable)
            return (Passed(self.linker.symbol_at(unit, place[0]), place[1]), *self._typed(unit, binding.value))
        if binding.holds is not None:
            return (*self._trace(unit, binding.holds), *self._typed(unit, binding.value))
        things = self._trace(unit, binding.value)
        if binding.symbol == facts.NONE or type(binding.value) is not facts.InstanceOf:
            return things
        types = [each.name for each in things if isinstance(each, Outside) and owners_of(unit.family, each.name)]
        return (*things, *(Slot(self.linker.symbol_at(unit, binding.symbol), each) for each in types))

    def _typed(self, unit: Unit, declared: Expr) -> Things:
        return tuple(each for each in self.linker.evaluate(unit, declared) if _is_own_instance(each))

    def _parameters_of(self, unit: Unit) -> dict[Binding, tuple[int, int]]:
        if unit not in self._parameters:
            scopes = {scope.key: scope for scope in unit.facts.scopes}
            self._parameters[unit] = {
                scope.names[parameter.name][0]: (index, place)
                for index, symbol in enumerate(unit.facts.symbols)
                if symbol.parameters
                for own in [[scopes.get(scope_key(symbol.id, ordinal)) for ordinal in _SCOPES_WITH_PARAMETERS]]
                for place, parameter in enumerate(symbol.parameters)
                if (scope := next((each for each in own if each and parameter.name in each.names), None))
            }
        return self._parameters[unit]

    def _looped_over(self, callback: int) -> Expr:
        if self._loops is None:
            self._loops = dict(filter(None, map(_loop, self._home.facts.calls)))
        return self._loops.get(callback)

    def _result(self, unit: Unit, index: int) -> Things:
        """Remember what depends on no case and no cycle, or each link of a chain would trace all before it."""
        key, choices = (unit, index, self._calls_left), self._choices_made
        if (found := self._results.get(key)) is None:
            found = self._new_result(unit, index)
            if not self._active and choices == self._choices_made:
                self._results[key] = found
        return found

    def _new_result(self, unit: Unit, index: int) -> Things:
        call = unit.facts.calls[index]
        if loop := _loop(call):
            callback = self.linker.symbol_at(unit, loop[0])
            self.linker.memo.used.append(keys.result(callback))
            return (Listed(((unit, callback.symbol.result),)),)
        callees = self._trace(unit, call.callee)
        found: list[Thing] = [Made(unit, index, callees)]
        for callee in callees:
            if isinstance(callee, Class):
                found.append(Instance(callee.symbol))
            elif isinstance(callee, Function) and not callee.symbol.is_builtin and call.how != facts.Calling.ELEMENT:
                found += self._returned(callee.symbol)
        return tuple(found)

    def _returned(self, function: Declared) -> Things:
        if not self._calls_left or function in self._active:
            return ()
        written = function.symbol.result
        self.linker.memo.used.append(keys.result(function))
        if type(written) is facts.InstanceOf and (typed := self._typed(function.unit, written)):
            return typed  # Reading on would make this file depend on the body.
        self.linker.memo.used.append(keys.returned(function))
        self._active.add(function)
        self._calls_left -= 1
        found = self._trace(function.unit, function.symbol.returned or written)
        self._calls_left += 1
        self._active.discard(function)
        return found


def _is_own_instance(value: object) -> bool:
    return isinstance(value, Instance) and not value.symbol.is_builtin


def _loop(call: Call) -> tuple[int, Expr] | None:
    """Return the callback and the list of a call such as `list.forEach(callback)`."""
    match call.callee, call.arguments:
        case Member(base=iterable, name=name), (Defined(symbol=callback),) if name in _LOOPS:
            return callback, iterable
    return None
