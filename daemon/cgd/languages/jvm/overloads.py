"""Choose among overloads that may have default, named and trailing arguments.

Invariant: the code is taken to compile, so a lone candidate needs no proof. Where the choice turns
on a type that is not known, none is chosen and the call stays open.
"""

from typing import NamedTuple

from cgd.facts import Binding, Call, Defined, Expr, InRole, Intrinsic, Role, Takes
from cgd.languages.java import methods, subtypes
from cgd.languages.java.subtypes import MAYBE, NO, YES
from cgd.languages.java.words import CONSTRUCTOR
from cgd.languages.jvm import packages, types
from cgd.languages.jvm.words import ANY_ARITY
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import (
    Class,
    Declared,
    External,
    Found,
    Function,
    Instance,
    Unit,
    Value,
    Values,
    is_variable,
    union,
)


class _Argument(NamedTuple):
    given: Value | None
    wanted: Value | None
    verdict: int


class _Match(NamedTuple):
    callee: Function | Class
    function: Function | None
    """The callee, or the constructor by which it is made."""
    arguments: tuple[_Argument, ...] = ()
    defaults: int = 0

    @property
    def awkwardness(self) -> tuple[bool, int, bool, bool]:
        """Settles it between equally specific ones. A written `apply` replaces the one that makes a case class."""
        if self.function is None:
            return False, 0, False, True
        is_generic = bool(self.function.symbol.symbol.type_parameters)
        return _takes_any_number(self.function), self.defaults, isinstance(self.callee, Class), is_generic


def _takes_any_number(function: Function) -> bool:
    """Unlike in Java, that parameter need not be the last."""
    return any(each.takes & Takes.REST for each in function.symbol.symbol.parameters)


def applies(resolver: Resolver, unit: Unit, function: Function, call: Call) -> bool:
    return _match(resolver, unit, function, function, call) is not None


def choose(resolver: Resolver, unit: Unit, callees: Values, call: Call) -> Values:
    callees = union(
        each.symbol.unit.rules.as_function(resolver, each) if isinstance(each, Instance) else (each,)
        for each in callees
    )
    outside = tuple(each for each in callees if isinstance(each, External))[:1]
    rivals = _rivals(resolver, unit, callees)
    if len(rivals) == 1 and not outside:
        return (rivals[0][0],)
    matches = [match for callee, function in rivals if (match := _match(resolver, unit, callee, function, call))]
    if not matches:  # An implicit conversion may be at work.
        paired = [callee for callee, function in rivals if function and resolver.paired(function, call) is not None]
        return outside or (tuple(paired) if len(paired) == 1 else ())
    best = [each for each in matches if not any(_beats(resolver, unit, other, each) for other in matches)] or matches
    if len({each.callee for each in best}) == 1:
        return (best[0].callee,)
    if all(each.callee.symbol.is_builtin for each in best):
        return (best[0].callee,)
    return _among_doubles(resolver, unit, best)


def _rivals(resolver: Resolver, unit: Unit, callees: Values) -> list[tuple[Function | Class, Function | None]]:
    functions = tuple(each for each in callees if isinstance(each, Function))
    if len(functions) > 1:
        reachable = tuple(each for each in functions if methods.is_accessible(resolver, unit, each.symbol))
        functions = resolver.remember(_not_overridden, reachable or functions)
    rivals: list[tuple[Function | Class, Function | None]] = [(each, each) for each in functions]
    for made in callees:
        if isinstance(made, Class):
            written = resolver.values_of(resolver.own_members(made.symbol, CONSTRUCTOR, Role.CALLABLE), Role.CALLABLE)
            constructors = [each for each in written if isinstance(each, Function)]
            rivals += [(made, each) for each in constructors] or [(made, None)]
    return rivals


def _not_overridden(resolver: Resolver, namesakes: tuple[Function, ...]) -> tuple[Function, ...]:
    """Drop the methods that those of a nearer type override."""
    first: dict[object, Function] = {}
    kept: list[Function] = []
    for each in namesakes:
        owner = each.symbol.unit, each.symbol.symbol.parent
        nearer = first.setdefault(types.erased_parameters(resolver, each), each)
        if not owner[1] or (owner == (nearer.symbol.unit, nearer.symbol.symbol.parent) and _is_new(each, kept)):
            kept.append(each)
    return tuple(kept)


def _is_new(function: Function, kept: list[Function]) -> bool:
    return all(each.symbol is not function.symbol for each in kept)


def _among_doubles(resolver: Resolver, unit: Unit, tied: list[_Match]) -> Values:
    """Choose among one function's declarations for several modules or platforms."""
    functions = [each.callee for each in tied if isinstance(each.callee, Function)]
    if len(functions) < len(tied) or len({types.erased_parameters(resolver, each) for each in functions}) > 1:
        return ()
    found = {Found(each.symbol.unit, Binding(None, each.symbol.index)): each for each in functions}
    left = packages.nearest(resolver, unit, list(found))
    return (found[left[0]],) if len(left) == 1 else ()


def _match(
    resolver: Resolver, unit: Unit, callee: Function | Class, function: Function | None, call: Call
) -> _Match | None:
    if function is None:
        return None if call.arguments or call.keywords else _Match(callee, None)
    passed = resolver.paired(function, call)
    if passed is None:
        return None
    given = {index for _, _, index in passed}
    if (call.spreads or len(given) < len(passed)) and not _takes_any_number(function):
        return None
    arguments = []
    for _, expression, index in passed:
        options = resolver.parameter_of(function, index) or (None,)
        argument = max(
            (_weigh(resolver, unit, _home(unit, function), expression, each) for each in options),
            key=lambda each: each.verdict,
        )
        if argument.verdict == NO:
            return None
        arguments.append(argument)
    parameters = enumerate(function.symbol.symbol.parameters)
    left_out = {index for index, each in parameters if index not in given and not each.takes & Takes.REST}
    inherits = left_out and "override" in function.symbol.symbol.modifiers
    if inherits and not left_out.issubset(resolver.remember(_inherited_defaults, function.symbol)):
        return None
    return _Match(callee, function, tuple(arguments), len(left_out))


def _inherited_defaults(resolver: Resolver, member: Declared) -> tuple[int, ...]:
    """Return the places of an override's parameters that have defaults. Its facts call them all optional."""
    for ancestor in resolver.ancestry(methods.owner_of(resolver, member))[1:]:
        entries = resolver.own_members(ancestor.symbol, member.symbol.name) if isinstance(ancestor, Instance) else ()
        for each in resolver.values_of(entries, Role.CALLABLE):
            if not isinstance(each, Function) or "override" in each.symbol.symbol.modifiers:
                continue
            if member.unit.rules.overrides(resolver, member, each.symbol):
                parameters = enumerate(each.symbol.symbol.parameters)
                return tuple(index for index, parameter in parameters if parameter.takes & Takes.OPTIONAL)
    return ()


def _home(unit: Unit, function: Function) -> Unit:
    """Return a file in whose terms types are compared: Java's prelude lacks the others' types."""
    return function.symbol.unit if unit.language == "java" else unit


def _weigh(resolver: Resolver, unit: Unit, home: Unit, expression: Expr, wanted: Value | None) -> _Argument:
    """Judge an argument, without looking into a lambda or a reference: they wait for this very choice."""
    wanted = wanted and types.native(resolver, home, wanted)
    if isinstance(expression, InRole) or (isinstance(expression, Intrinsic) and expression.name == "referenced"):
        return _Argument(None, wanted, MAYBE)
    values = [types.native(resolver, home, each) for each in resolver.evaluate(unit, expression)]
    given = values[0] if values else None
    verdict = max(types.accepts(resolver, home, each, wanted) for each in (given, *values[1:]))
    if verdict == NO and types.widens(given, wanted):
        verdict = MAYBE
    elif (
        isinstance(expression, Defined)
        and isinstance(given, Function)
        and (sort := types.signature_of(resolver, wanted))
    ):
        fits = ANY_ARITY in given.symbol.symbol.modifiers or methods.arity(given) == methods.arity(sort)
        verdict = verdict if fits else NO
    return _Argument(given, wanted, verdict)


def _beats(resolver: Resolver, unit: Unit, winner: _Match, loser: _Match) -> bool:
    """Whether one match is surely preferred wherever the other applies."""
    if winner is loser:
        return False
    is_narrower = False
    for ours, theirs in zip(winner.arguments, loser.arguments, strict=False):
        order = _compare(resolver, unit, ours, theirs)
        if order is None:
            return False
        is_narrower |= order
    return is_narrower or winner.awkwardness < loser.awkwardness


def _compare(resolver: Resolver, unit: Unit, ours: _Argument, theirs: _Argument) -> bool | None:
    """Say whether a parameter suits an argument better than another (True), or as well (False)."""
    if _is_same(resolver, ours.wanted, theirs.wanted):
        return False
    if ours.verdict != YES:
        return None
    if _is_same(resolver, ours.given, ours.wanted) or types.takes_anything(resolver, theirs.wanted):
        return True
    if types.takes_anything(resolver, ours.wanted):
        return None
    if types.accepts(resolver, unit, ours.wanted, theirs.wanted) == YES or isinstance(ours.wanted, Function):
        return True
    # Were the other to apply without being narrower, the call would not compile.
    return True if theirs.verdict == MAYBE and types.accepts(resolver, unit, theirs.wanted, ours.wanted) == NO else None


def _is_same(resolver: Resolver, first: Value | None, second: Value | None) -> bool:
    if isinstance(first, Function) and isinstance(second, Function):
        return True
    if types.takes_anything(resolver, first) and types.takes_anything(resolver, second):
        return True
    if first is None or second is None or is_variable(first) != is_variable(second):
        return False
    return bool(subtypes.name_of(first)) and subtypes.erasure(resolver, first) == subtypes.erasure(resolver, second)
