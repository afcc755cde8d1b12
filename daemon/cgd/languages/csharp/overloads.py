"""Choose among overloads, and tell which member overrides which.

Invariant: the code is taken to compile, so a lone candidate needs no proof. Where the choice turns
on a type that is not known, none is chosen and the call stays open.
"""

from typing import NamedTuple

from cgd.facts import Call, Defined, Expr, Generic, Intrinsic, Is, Literal, Sequence, Takes
from cgd.languages.csharp import conversions
from cgd.languages.csharp.conversions import EXACT, NEVER, UNKNOWN, Cost, name_of
from cgd.languages.csharp.words import BODILESS, ELEMENT, EXPLICIT, INACTIVE, NULLABLE
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Fit
from cgd.semantics.values import Class, Declared, Function, Instance, Unit, Value, Values, is_variable, sole

_NULL = Cost(2, 2)
_NARROWED_CONSTANT = Cost(44, 44)


class Match(NamedTuple):
    function: Function
    wanted: tuple[Value | None, ...]
    costs: tuple[Cost, ...]
    blemishes: tuple[int, ...]
    """What settles a tie, weightiest first."""


def choose(resolver: Resolver, unit: Unit, callees: Values, call: Call) -> Values:
    outside = tuple(each for each in callees if not isinstance(each, Function))[:1]
    rivals = [each for each in callees if isinstance(each, Function) and resolver.paired(each, call) is not None]
    if len(rivals) == 1 and not outside:
        return (rivals[0],)
    rivals = [each for each in rivals if _is_accessible(unit, each.symbol, call)] or rivals
    best = _best(resolver, unit, rivals, call, peeks=False)
    if not best or all(each.symbol.is_builtin for each in best):
        return tuple(best[:1]) or outside
    if len(best) > 1 and any(isinstance(each, Defined) for each in call.arguments):
        best = _best(resolver, unit, best, call, peeks=True)
    return tuple(best) if len(best) == 1 else ()


def _best(resolver: Resolver, unit: Unit, rivals: list[Function], call: Call, *, peeks: bool) -> list[Function]:
    found = (match(resolver, unit, each, call, peeks=peeks) for each in rivals)
    matches = _unhidden(resolver, list(filter(None, found)))
    return [
        each.function for each in matches if not any(other is not each and _beats(other, each) for other in matches)
    ]


def _is_accessible(unit: Unit, member: Declared, call: Call) -> bool:
    return "private" not in member.symbol.modifiers or member.unit is unit or _is_in(unit, call, member)


def _is_in(unit: Unit, call: Call, member: Declared) -> bool:
    """Whether a call stands in another part of the member's type."""
    return unit.facts.symbols[call.source].container == member.symbol.container


def match(resolver: Resolver, unit: Unit, function: Function, call: Call, *, peeks: bool = False) -> Match | None:
    """With `peeks`, what lambdas return counts too."""
    symbol, passed = function.symbol.symbol, resolver.paired(function, call)
    if passed is None:
        return None
    if isinstance(call.callee, Generic) and len(call.callee.arguments) != len(symbol.type_parameters):
        return None
    offers = [(argument, resolver.parameter_of(function, index), index) for _, argument, index in passed]
    if symbol.flags & Is.UNBOUND and isinstance(function.receiver, Class) and call.arguments:
        offers.append((call.arguments[0], resolver.evaluate(function.symbol.unit, symbol.subject), -1))
    is_expanded = any(each.takes & Takes.REST for each in symbol.parameters)
    wanted, costs = [], []
    for argument, types, index in offers:
        declared = sole(types)
        # A `params` parameter's types are its element's and its own.
        may_be_whole = index >= 0 and symbol.parameters[index].takes & Takes.REST and len(passed) == index + 1
        if may_be_whole and _cost(resolver, unit, argument, sole(types[-1:])).most < Fit.NEVER:
            declared, is_expanded = sole(types[-1:]), False
        wanted.append(declared)
        costs.append(_cost(resolver, unit, argument, declared, peeks=peeks))
    if NEVER in costs:
        return None
    is_declaration = BODILESS in symbol.modifiers
    omits = len(passed) < len(symbol.parameters)
    blemishes = (bool(symbol.type_parameters), is_expanded, omits, INACTIVE in symbol.modifiers, is_declaration)
    return Match(function, tuple(wanted), tuple(costs), blemishes)


def _cost(resolver: Resolver, unit: Unit, argument: Expr, wanted: Value | None, *, peeks: bool = False) -> Cost:
    if isinstance(argument, Intrinsic) and argument.name == "null":
        return NEVER if conversions.is_value_type(wanted) and conversions.builtin_name(wanted) != NULLABLE else _NULL
    if isinstance(argument, Sequence):
        is_collection = not isinstance(wanted, Instance) or resolver.members(wanted, ELEMENT)
        return UNKNOWN if is_collection and conversions.builtin_name(wanted) != "String" else NEVER
    values = resolver.evaluate(unit, argument)
    if len(values) == 1 and isinstance(values[0], Function):
        return conversions.function_cost(resolver, values[0], wanted, peeks=peeks)
    if conversions.is_constant_of(values, wanted):
        return EXACT
    found = conversions.cost(resolver, sole(values), wanted)
    is_integer = isinstance(argument, Literal) and argument.type == "Int32"
    if found == NEVER and is_integer and conversions.builtin_name(wanted) in conversions.NUMBERS:
        return NEVER if name_of(wanted) == "Char" else _NARROWED_CONSTANT
    return found


def _unhidden(resolver: Resolver, matches: list[Match]) -> list[Match]:
    """Drop the methods that a nearer type overrides, or hides with one that surely applies."""
    kept: list[Match] = []
    for each in matches:
        nearer = [other for other in kept if _is_nearer(resolver, other.function.symbol, each.function.symbol)]
        if not any(_hides(resolver, other, each) for other in nearer):
            kept.append(each)
    return kept


def _owner(resolver: Resolver, member: Declared) -> Declared:
    return resolver.symbol_at(member.unit, member.symbol.parent)


def _is_nearer(resolver: Resolver, first: Declared, second: Declared) -> bool:
    """Members come in the order of the ancestry, in which the parts of one type stand together."""
    owners = [_owner(resolver, each).symbol.modifiers[:1] for each in (first, second)]
    return not first.symbol.subject and owners[0] != owners[1]


def _hides(resolver: Resolver, near: Match, far: Match) -> bool:
    if _signature(resolver, near.function) == _signature(resolver, far.function):
        return True
    owner = _owner(resolver, near.function.symbol)
    is_heir = resolver.as_ancestor(Instance(owner), _owner(resolver, far.function.symbol))
    is_new = "override" not in near.function.symbol.symbol.modifiers
    return bool(is_heir) and is_new and all(each.most < Fit.NEVER for each in near.costs)


def _beats(winner: Match, loser: Match) -> bool:
    """Whether one match is surely preferred wherever the other applies."""
    is_better = False
    for ours, theirs, our_cost, their_cost in zip(winner.wanted, loser.wanted, winner.costs, loser.costs, strict=False):
        if ours is not None and _spelt(ours) == _spelt(theirs):
            continue
        if our_cost.most > their_cost.least:
            return False
        is_better = is_better or our_cost.most < their_cost.least or (our_cost, their_cost) == (EXACT, UNKNOWN)
    return is_better or winner.blemishes < loser.blemishes


def _spelt(value: Value | None) -> object:
    """Return a type in a form that is equal for the parameters of two methods with one signature."""
    if not isinstance(value, Instance):
        return name_of(value)
    return "" if is_variable(value) else (name_of(value), *(_spelt(sole(each)) for each in value.arguments))


def _signature(resolver: Resolver, function: Function) -> tuple[object, ...]:
    symbol = function.symbol.symbol
    types = [_spelt(sole(resolver.parameter_of(function, place)[-1:])) for place in range(len(symbol.parameters))]
    return len(symbol.type_parameters), *types


def overrides(resolver: Resolver, member: Declared, inherited: Declared) -> bool:
    words, base = member.symbol.modifiers, _owner(resolver, inherited)
    owner = _owner(resolver, member)
    if explicit := [word.removeprefix(EXPLICIT) for word in words if word.startswith(EXPLICIT)]:
        applies = bool(base.flags & Is.INTERFACE) and explicit[0] == base.symbol.name
    elif base.flags & Is.INTERFACE:
        applies = "public" in words and not owner.flags & Is.INTERFACE
    else:
        applies = "override" in words
    seen = resolver.as_ancestor(Instance(owner), base) if applies else None
    original = Function(inherited, None, resolver.variables_of(seen) if seen else ())
    return applies and _signature(resolver, Function(member)) == _signature(resolver, original)
