"""Choose among overloads as the compiler does: by phase, then the most specific.

Invariant: the code is taken to compile, so a lone candidate needs no proof. Where the choice turns
on a type that is not known, none is chosen and the call stays open.
"""

from typing import NamedTuple

from cgd.facts import NONE, Call, Defined, Expr, InRole, Intrinsic, Is, Result, Role
from cgd.languages.java import methods, subtypes
from cgd.languages.java.methods import arity, is_variadic
from cgd.languages.java.subtypes import MAYBE, NO, YES, is_primitive, is_subtype, name_of
from cgd.languages.java.words import ARRAY, CONSTRUCTOR, GIVES_NOTHING, GIVES_VALUE
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, External, Function, Instance, Unit, Value, Values, is_variable, sole

_STRICT, _BOXING, _VARIADIC = range(3)


class Argument(NamedTuple):
    type: Value | None = None
    is_null: bool = False
    functions: Values | None = None
    """What it stands for, if it is a lambda or a method reference."""


class _Match(NamedTuple):
    function: Function
    phase: int
    wanted: tuple[Value | None, ...]
    verdicts: tuple[int, ...]

    @property
    def is_sure(self) -> bool:
        return MAYBE not in self.verdicts


def choose(resolver: Resolver, unit: Unit, callees: Values, call: Call) -> Values:
    outside = tuple(each for each in callees if not isinstance(each, Function))[:1]
    rivals = candidates(resolver, unit, callees, len(call.arguments))
    if not rivals or (len(rivals) == 1 and (not outside or not call.arguments or rivals[0].symbol.is_builtin)):
        return tuple(rivals) or outside
    arguments = [_argument(resolver, unit, each, call.source) for each in call.arguments]
    found = best(resolver, unit, rivals, arguments)
    if len(found) > 1 and all(each.symbol.is_builtin for each in found):
        results = {resolver.result_of(each.symbol) for each in found}
        return (found[0] if len(results) == 1 else External("", 2),)
    return outside if not found else (found[0],) if len(found) == 1 else ()


def candidates(resolver: Resolver, unit: Unit, callees: Values, count: int) -> list[Function]:
    """Return the accessible methods that take so many arguments, without those that others override."""
    fitting = [
        each
        for each in callees
        if isinstance(each, Function) and (arity(each) == count or (arity(each) <= count + 1 and is_variadic(each)))
    ]
    if len(fitting) < 2:
        return fitting
    reachable = [each for each in fitting if methods.is_accessible(resolver, unit, each.symbol)] or fitting
    return list(resolver.remember(methods.not_overridden, tuple(reachable)))


def _argument(resolver: Resolver, unit: Unit, expression: Expr, source: int) -> Argument:
    if isinstance(expression, Defined | InRole):
        return Argument(functions=resolver.evaluate(unit, expression))
    if isinstance(expression, Intrinsic) and expression.name == "referenced":
        return Argument(functions=resolver.evaluate(unit, expression.operands[0], Role.CALLABLE))
    if isinstance(expression, Intrinsic) and expression.name == "null":
        return Argument(is_null=True)
    if isinstance(expression, Result) and (declared := _declared_result(resolver, unit, expression)):
        return Argument(declared)
    return Argument(_settled(sole(resolver.evaluate(unit, expression)), unit, source))


def _declared_result(resolver: Resolver, unit: Unit, result: Result) -> Value | None:
    """Return the class of a call that has lambdas, without looking into them: they wait for this very choice."""
    call = unit.facts.calls[result.call]
    if not any(isinstance(each, Defined) for each in call.arguments):
        return None
    for callee in resolver.choose(unit, resolver.evaluate(unit, call.callee, call.role), call):
        declared = sole(resolver.result_of(callee.symbol)) if isinstance(callee, Function) else None
        if isinstance(declared, Instance) and not is_variable(declared) and not subtypes.is_array(declared):
            return Instance(declared.symbol)
    return None


def _settled(value: Value | None, unit: Unit, source: int) -> Value | None:
    """Drop a type variable that is not in scope at the call: it is one that was not inferred."""
    if not isinstance(value, Instance) or not is_variable(value):
        return value
    while value.symbol.unit is unit and source != NONE:
        if source == value.symbol.symbol.parent:
            return value
        source = unit.facts.symbols[source].parent
    return None


def best(resolver: Resolver, unit: Unit, rivals: list[Function], arguments: list[Argument]) -> list[Function]:
    """Return the method that is meant; several if that is not known, none if none applies."""
    given = tuple(each.type for each in arguments)
    if None not in given:  # Nothing beats the very types, and a visitor may have hundreds of overloads.
        for each in rivals:
            if resolver.remember(methods.parameter_types, each) == given:
                return [each]
    matches = [match for each in rivals if (match := _match(resolver, unit, each, arguments))]
    if len(matches) > 1:
        matches = [
            each
            for each in matches
            if not any(other is not each and _beats(resolver, other, each, arguments) for other in matches)
        ] or matches
    return [each.function for each in matches]


def _match(resolver: Resolver, unit: Unit, function: Function, arguments: list[Argument]) -> _Match | None:
    """Return the first phase in which a method may apply."""
    declared = resolver.remember(methods.parameter_types, function)
    attempts = [(_STRICT, declared), (_BOXING, declared)] if len(declared) == len(arguments) else []
    if is_variadic(function):
        spread = (subtypes.element_of(declared[-1]),) * max(1, len(arguments) - len(declared) + 1)
        attempts.append((_VARIADIC, declared[:-1] + spread))
    for phase, wanted in attempts:
        verdicts = []
        for argument, parameter in zip(arguments, wanted, strict=False):
            verdicts.append(_accepts(resolver, unit, argument, parameter, phase))
            if verdicts[-1] == NO:
                break
        else:
            return _Match(function, phase, wanted, tuple(verdicts))
    return None


def _accepts(resolver: Resolver, unit: Unit, argument: Argument, wanted: Value | None, phase: int) -> int:
    if argument.is_null:
        return NO if is_primitive(wanted) else YES
    if argument.functions is not None:
        return _accepts_function(resolver, unit, argument.functions, wanted)
    if phase == _STRICT:
        return is_subtype(resolver, argument.type, wanted)
    return subtypes.converts(resolver, unit, argument.type, wanted)


def _beats(resolver: Resolver, winner: _Match, loser: _Match, arguments: list[Argument]) -> bool:
    """Whether one match is surely preferred wherever the other applies."""
    if winner.phase > loser.phase:
        return False
    for verdict, ours, theirs in zip(winner.verdicts, winner.wanted, loser.wanted, strict=False):
        if verdict == MAYBE and (ours is None or is_subtype(resolver, theirs, ours) != YES):
            return False
    if winner.phase < loser.phase or _more_specific(resolver, winner, loser, arguments) == YES:
        return True
    # Were the loser to apply without being more specific, the call would not compile.
    return not loser.is_sure and _more_specific(resolver, loser, winner, arguments) == NO


def _more_specific(resolver: Resolver, first: _Match, second: _Match, arguments: list[Argument]) -> int:
    verdict = YES
    for place, (ours, theirs) in enumerate(zip(first.wanted, second.wanted, strict=False)):
        argument = arguments[place] if place < len(arguments) else Argument()
        found = is_subtype(resolver, ours, theirs)
        if found == MAYBE and theirs is not None and argument.type == theirs:
            found = NO  # Nothing that takes an argument is narrower than its very type.
        elif argument.functions is not None and (found == NO or name_of(ours) == name_of(theirs)):
            found = max(found, _suits_better(resolver, argument.functions, ours, theirs))
        verdict = min(verdict, found)
    return verdict


# Lambdas and method references.


def _accepts_function(resolver: Resolver, unit: Unit, functions: Values, wanted: Value | None) -> int:
    if not isinstance(wanted, Instance):
        return NO if is_primitive(wanted) else MAYBE
    method = next(iter(methods.functional_method(resolver, wanted)), None)
    if not isinstance(method, Function):
        is_unknown = any(isinstance(each, External) for each in resolver.ancestry(wanted.symbol))
        return MAYBE if is_unknown and wanted.symbol.flags & Is.INTERFACE else NO
    known = [each for each in functions if isinstance(each, Function | Class)]
    if any(_stands_for(resolver, unit, each, method) for each in known):
        return YES
    return NO if known and len(known) == len(functions) else MAYBE


def _stands_for(resolver: Resolver, unit: Unit, given: Function | Class, method: Function) -> bool:
    if isinstance(given, Class):
        made = resolver.values_of(resolver.own_members(given.symbol, CONSTRUCTOR), Role.CALLABLE)
        implied = 1 if given.symbol.symbol.name == ARRAY else len(given.symbol.symbol.parameters)
        counts = {arity(each) for each in made if isinstance(each, Function)} or {implied}
        return arity(method) in counts or (given.symbol.is_builtin and given.symbol.symbol.name != ARRAY)
    words, wanted = given.symbol.symbol.modifiers, _result(resolver, method)
    is_void = name_of(wanted) == "void"
    if arity(given) + methods.takes_receiver(given) != arity(method) and not is_variadic(given):
        return False
    if (GIVES_VALUE if is_void else GIVES_NOTHING) in words:
        return False
    result = _sure_result(resolver, (given,))
    if is_void or result is None or is_variable(result):
        return True
    return name_of(result) != "void" and subtypes.converts(resolver, unit, result, wanted) != NO


def _result(resolver: Resolver, function: Function) -> Value | None:
    return sole(resolver.substitute(resolver.result_of(function.symbol), function.variables))


def _sure_result(resolver: Resolver, functions: Values) -> Value | None:
    """Return a function's result, unless that depends on the choice of overload."""
    function = functions[0] if len(functions) == 1 else None
    if isinstance(function, Class):
        return Instance(function.symbol)
    if isinstance(function, Function) and all(each.type for each in function.symbol.symbol.parameters):
        return _result(resolver, function)
    return None


def _suits_better(resolver: Resolver, functions: Values, ours: Value | None, theirs: Value | None) -> int:
    """Compare two functional interfaces by their results."""
    found = [*methods.functional_method(resolver, ours), *methods.functional_method(resolver, theirs)]
    results = [_result(resolver, each) for each in found if isinstance(each, Function)]
    given = _sure_result(resolver, functions)
    if len(results) < 2 or given is None or name_of(results[0]) == "void":
        return NO
    if name_of(results[1]) == "void":
        return YES
    if is_primitive(results[0]) != is_primitive(results[1]):
        return YES if is_primitive(results[0]) == is_primitive(given) else NO
    return is_subtype(resolver, results[0], results[1])
