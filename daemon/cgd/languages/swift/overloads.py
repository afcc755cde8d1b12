"""Which of several Swift functions a call means.

Invariant: labels decide first, then the arguments' types. Where those leave a doubt the call stays
open: the compiler's preferences are applied only between functions that take the same types.
"""

from collections.abc import Callable

from cgd.facts import TRAILING, Call, Concat, Defined, Expr, Intrinsic, Is, Literal, Parameter, Sequence, Takes
from cgd.languages.swift import modules
from cgd.languages.swift.fitting import fit, type_key
from cgd.languages.swift.lineage import bare, lineage, owner_of
from cgd.languages.swift.words import DISFAVOURED, IMPLIED
from cgd.semantics.arguments import Pairing, Passed
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Fit
from cgd.semantics.values import (
    Class,
    Declared,
    External,
    Function,
    Instance,
    Unit,
    Value,
    Values,
    all_external,
    types_of,
    union,
)

_MAY_LACK = Takes.OPTIONAL | Takes.REST
# Names that the libraries overload so widely that a project's extension must be seen to fit.
_CROWDED = frozenset(
    {"init", "append", "insert", "contains", "encode", "decode", "write", "remove", "subscript", "set", "add"}
)
_LITERAL_TAKERS = {"Int": ("Int", "Double"), "Double": ("Double",), "String": ("String",), "Bool": ("Bool",)}


def pair(function: Function, call: Call) -> Pairing:
    parameters = function.symbol.symbol.parameters
    labels = [label for label, _ in call.keywords]
    cut = labels.index(TRAILING) if TRAILING in labels else len(labels)
    passed: list[Passed] = []
    misfit = _pair_labelled(parameters, call.keywords[:cut], passed) or _pair_bare(parameters, call.arguments, passed)
    if cut < len(labels) and not misfit:
        later: list[Passed] = []
        first = max((index + 1 for _, _, index in passed), default=0)
        misfit = _pair_labelled(parameters, call.keywords[cut + 1 :], later, first)
        index = _closure_taker(parameters, range(first, later[0][2] if later else len(parameters)))
        if index is None:
            return passed, "takes no trailing closure"
        passed += [(TRAILING, call.keywords[cut][1], index), *later]
    given = {index for _, _, index in passed}
    missing = [each.name for index, each in enumerate(parameters) if index not in given and not each.takes & _MAY_LACK]
    return passed, misfit or (f"gets no argument for `{missing[0]}`" if missing else None)


def _pair_labelled(
    parameters: tuple[Parameter, ...], keywords: tuple[tuple[str, Expr], ...], passed: list[Passed], first: int = 0
) -> str | None:
    for label, argument in keywords:
        places = [at for at, each in enumerate(parameters) if each.name == label and each.takes & Takes.KEYWORD_ONLY]
        index = next((at for at in places if at >= first), None)
        if index is None:
            return f"takes `{label}` in another order" if places else f"has no label `{label}`"
        passed.append((label, argument, index))
        first = index + 1
    return None


def _pair_bare(parameters: tuple[Parameter, ...], arguments: tuple[Expr, ...], passed: list[Passed]) -> str | None:
    places = [index for index, each in enumerate(parameters) if not each.takes & Takes.KEYWORD_ONLY]
    rest = next((index for index in places if parameters[index].takes & Takes.REST), None)
    # In `f(items: 1, 2)`, what follows a variadic parameter's label has none.
    has_labelled_rest = any(parameters[index].takes & Takes.REST for _, _, index in passed)
    for place, argument in enumerate(arguments):
        index = places[place] if place < len(places) and (rest is None or places[place] < rest) else rest
        if index is not None:
            passed.append((place, argument, index))
        elif not has_labelled_rest:
            return f"takes at most {len(places)} arguments without a label, and gets {len(arguments)}"
    return None


def _closure_taker(parameters: tuple[Parameter, ...], free: range) -> int | None:
    required = [index for index in free if not parameters[index].takes & _MAY_LACK]
    functions = [index for index in free if isinstance(parameters[index].type, Defined)]
    return next(iter(required or functions or reversed(free)), None)


def choose(resolver: Resolver, unit: Unit, callees: Values, call: Call) -> Values:
    callees = union(_callable(resolver, each) for each in callees)
    functions = [each for each in callees if isinstance(each, Function) and each.symbol.flags & Is.OVERLOAD]
    others = tuple(each for each in callees if each not in functions)
    if not functions:
        return others
    fitting = [each for each in functions if pair(each, call)[1] is None]
    if not fitting:
        # The one function of its name is meant even so, and the call is reported as broken.
        return others or (tuple(functions) if len(functions) == 1 else ())
    has_rival = bool(others) and all(_is_outside(resolver, each) for each in fitting)
    if len(fitting) == 1 and not has_rival:
        return (fitting[0],)
    costs = {each: _costs(resolver, unit, each, call) for each in fitting}
    possible = [each for each in fitting if Fit.NEVER not in costs[each]]
    if not possible:
        return others
    best = _cheapest(resolver, possible, costs, call)
    chosen = _break_tie(resolver, unit, best, call) if len(best) > 1 else best
    if len(chosen) != 1:
        return (chosen[0],) if all(each.symbol.is_builtin for each in chosen) else ()
    symbol = chosen[0].symbol
    is_doubtful = has_rival and not symbol.is_builtin and symbol.symbol.name in _CROWDED
    if is_doubtful and not any(label != TRAILING for label, _ in call.keywords) and Fit.UNSURE in costs[chosen[0]]:
        return ()
    return (chosen[0],)


def _may_be_better(costs: list[int], best: list[int]) -> bool:
    """Whether an argument that fits the best only generically may be just what another wants."""
    return any(mine == Fit.UNSURE and theirs >= Fit.GENERIC for mine, theirs in zip(costs, best, strict=False))


def _most_constrained(resolver: Resolver, tied: list[Function], call: Call) -> list[Function]:
    """Prefer `<T: Content>` to `<T: Decodable>`, if the one implies the other."""
    demands: dict[Function, set[Value]] = {}
    for function in tied:
        wanted = union(resolver.parameter_of(function, index) for _, _, index in pair(function, call)[0])
        variables = [
            each for each in wanted if isinstance(each, Instance | Class) and each.symbol.flags & Is.TYPE_VARIABLE
        ]
        demands[function] = {bare(bound) for each in variables for bound in lineage(resolver, each)[1:]}
    # That an argument meets a demand is known only if the demand is one of the project's types.
    sure = [
        each
        for each in demands.values()
        if any(isinstance(one, Instance) and not one.symbol.is_builtin for one in each)
    ]
    return [each for each in tied if not any(demands[each] < other for other in sure)]


def _callable(resolver: Resolver, value: Value) -> Values:
    return value.symbol.unit.rules.as_function(resolver, value) if isinstance(value, Instance) else (value,)


def _is_outside(resolver: Resolver, function: Function) -> bool:
    """Whether a function belongs to a type that the project only extends."""
    owner = owner_of(resolver, function.symbol)
    return not isinstance(owner, Instance) or owner.symbol.is_builtin


def _in_order(function: Function, call: Call) -> list[Passed]:
    return sorted(pair(function, call)[0], key=lambda each: str(each[0]))


def _cheapest(
    resolver: Resolver, possible: list[Function], costs: dict[Function, list[int]], call: Call
) -> list[Function]:
    """Return the overloads that cost least, with those that an unknown argument may make cheaper."""
    lowest = min(sum(costs[each]) for each in possible)
    best = [each for each in possible if sum(costs[each]) == lowest]
    if Fit.UNSURE in costs[best[0]] or any(_may_be_better(costs[each], costs[best[0]]) for each in possible):
        best = [each for each in possible if each in best or _may_be_better(costs[each], costs[best[0]])]
    if len(best) > 1 and not any(Fit.UNSURE in costs[each] for each in best):
        best = _most_constrained(resolver, best, call)
    return best


def _costs(resolver: Resolver, unit: Unit, function: Function, call: Call) -> list[int]:
    found = []
    for _, argument, index in _in_order(function, call):
        wanted = resolver.parameter_of(function, index)
        found.append(min((_cost(resolver, unit, argument, each) for each in wanted), default=Fit.UNSURE))
    return found


def _cost(resolver: Resolver, unit: Unit, argument: Expr, wanted: Value) -> int:
    if isinstance(argument, Intrinsic) and argument.name == IMPLIED:
        name = getattr(argument.operands[0], "text", "")
        found = resolver.members(types_of((wanted,))[0], name) if isinstance(wanted, Instance) else (wanted,)
        if not found or isinstance(wanted, Function):
            return Fit.UNSURE if name in ("init", "none", "some") else Fit.NEVER
        return Fit.UNSURE if all_external(found) or isinstance(wanted, External) else Fit.EXACT
    cost = min((fit(resolver, each, wanted) for each in resolver.evaluate(unit, argument)), default=Fit.UNSURE)
    if cost == Fit.NEVER and isinstance(argument, Literal | Concat | Sequence) and isinstance(wanted, Instance):
        if wanted.symbol.is_builtin:
            name = wanted.symbol.symbol.name
            is_set = (argument.type, name) == ("Array", "Set")
            return Fit.CONVERTED if is_set or name in _LITERAL_TAKERS.get(argument.type, ()) else cost
        outside = [each.name for each in lineage(resolver, wanted) if isinstance(each, External)]
        return Fit.CONVERTED if any(name.startswith(("ExpressibleBy", "OptionSet")) for name in outside) else cost
    return cost


def _parent(resolver: Resolver, function: Function) -> Declared:
    return resolver.symbol_at(function.symbol.unit, function.symbol.symbol.parent)


def _break_tie(resolver: Resolver, unit: Unit, tied: list[Function], call: Call) -> list[Function]:
    taken = {
        tuple(type_key(resolver.parameter_of(each, index)) for _, _, index in _in_order(each, call)) for each in tied
    }
    if len(taken) > 1:
        return tied
    ancestors = [bare(each) for each in lineage(resolver, tied[0].receiver)] if tied[0].receiver else []

    def distance(function: Function) -> int:
        owner = owner_of(resolver, function.symbol)
        return ancestors.index(owner) if owner in ancestors else len(ancestors)

    def is_default(function: Function) -> bool:
        """A protocol's requirement is called rather than the default that an extension gives it."""
        return not _parent(resolver, function).flags & Is.INTERFACE

    ranks: tuple[Callable[[Function], int], ...] = (
        lambda each: DISFAVOURED in each.symbol.symbol.modifiers,
        lambda each: len(each.symbol.symbol.parameters),
        lambda each: bool(each.symbol.symbol.type_parameters),
        lambda each: any(parameter.takes & Takes.REST for parameter in each.symbol.symbol.parameters),
        lambda each: each.symbol.is_builtin,
        distance,
        is_default,
        lambda each: -len(_parent(resolver, each).symbol.parameters),  # The more constrained extension.
        lambda each: bool(each.symbol.flags & Is.HIDDEN),
    )
    for rank in ranks:
        lowest = min(map(rank, tied))
        tied = [each for each in tied if rank(each) == lowest]
    if len({type_key(resolver.result_of(each.symbol)) for each in tied}) > 1:
        return tied
    return modules.preferred(unit, [(each.symbol, each) for each in tied])
