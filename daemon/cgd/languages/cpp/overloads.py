"""Choose among overloads.

Invariant: an overload is chosen only if it is better than every other. Where an argument's type is
not known and would decide, the call stays open. So it does among hundreds of overloads, since to
weigh them all at each call would take quadratic time.
"""

from cgd.facts import Binding, Call, Role, Takes
from cgd.languages.c.includes import best
from cgd.languages.c.vocabulary import EXPLICIT, PROTOTYPE, shape, standing_of
from cgd.languages.cpp import shapes
from cgd.languages.cpp.values import Constant, Moved
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Entries, External, Found, Function, Instance, Tuple, Unit, Value, Values, is_variable

_EXACT, _QUALIFIED, _DEDUCED, _PROMOTED, _CONVERTED, _UNSURE, _BY_USER, _VARIADIC = 0, 1, 2, 10, 20, 45, 60, 90
_NEVER = 10_000
MOST_OVERLOADS = 400
_UNKNOWN = Binding(None)
_VA_LIST = External("va_list", 1)
_SMALL = frozenset(("bool", "char", "signed char", "unsigned char", "short", "unsigned short"))
_NUMBERS = _SMALL | {
    "int", "unsigned", "long", "unsigned long", "long long", "unsigned long long", "float", "double", "long double"
}  # fmt: skip


def unless_crowded(unit: Unit, entries: Entries) -> Entries:
    """Put one unknown value in the place of too many overloads. It still hides the namesakes further out."""
    return entries if len(entries) <= MOST_OVERLOADS else (Found(unit, _UNKNOWN),)


def choose(resolver: Resolver, unit: Unit, overloads: list[Function], call: Call) -> Values:
    possible = [each for each in overloads if _takes(each, call)] or overloads
    possible = _distinct(possible)
    if len(possible) > 1:
        arguments = [resolver.evaluate(unit, each) for each in call.arguments]
        possible = best(possible, lambda each: _cost(resolver, each, arguments))
        if len({_outline(each) for each in possible}) > 1 and not all(arguments):
            return ()
    possible = best(possible, _tie_break)
    return (possible[0],) if len({shape(each.symbol.symbol) for each in possible}) == 1 else ()


def _takes(function: Function, call: Call) -> bool:
    parameters = function.symbol.symbol.parameters
    if len(call.arguments) > len(parameters) + call.spreads:
        return bool(parameters and parameters[-1].takes & Takes.REST)
    return call.spreads or all(each.takes for each in parameters[len(call.arguments) :])


def _distinct(overloads: list[Function]) -> list[Function]:
    """Keep one of a declaration, its definition, and their copies in other `#if` branches."""
    found: dict[str, Function] = {}
    for each in sorted(overloads, key=lambda each: standing_of(each.symbol.symbol)):
        found.setdefault(shape(each.symbol.symbol), each)
    return list(found.values())


def _outline(function: Function) -> tuple[str, ...]:
    return tuple(each.partition("&")[0] for each in shapes.parameters_of(shape(function.symbol.symbol)))


def _tie_break(function: Function) -> tuple[int, ...]:
    symbol = function.symbol.symbol
    wrong_constness = shapes.is_const(shape(symbol)) != isinstance(function.receiver, Constant)
    return (
        standing_of(symbol), bool(symbol.type_parameters), wrong_constness, shape(symbol).count("&&"),
        PROTOTYPE in symbol.modifiers and not function.receiver,
    )  # fmt: skip


def _cost(resolver: Resolver, function: Function, arguments: list[Values]) -> int:
    symbol = function.symbol.symbol
    spellings = shapes.parameters_of(shape(symbol))
    cost = 0
    for index, values in enumerate(arguments):
        parameters = resolver.parameter_of(function, index)
        if not values:
            cost += parameters == (_VA_LIST,)  # A `va_list` is always declared as one.
            continue
        spelling = spellings[index] if index < len(spellings) else "..."
        if not parameters:
            cost += _VARIADIC if spelling == "..." else _UNSURE
            continue
        cost += min(_fit(resolver, value, each) + _binding(value, spelling) for value in values for each in parameters)
    return cost


def _binding(argument: Value, spelling: str) -> int:
    """Return the cost of binding a reference to an argument."""
    if isinstance(argument, Moved):
        return _EXACT if spelling.endswith("&&") else _QUALIFIED
    if spelling.endswith("&") and not spelling.endswith("&&"):
        return _BY_USER if isinstance(argument, Constant) else _EXACT
    return _QUALIFIED if spelling.endswith(("&c", "&&")) and not isinstance(argument, Constant) else _EXACT


def _fit(resolver: Resolver, argument: Value, parameter: Value, *, converts: bool = True) -> int:
    if is_variable(parameter):
        return _DEDUCED
    if _VA_LIST in (argument, parameter):
        return _EXACT if argument == parameter else _NEVER
    if is_variable(argument) or (isinstance(argument, External) and not _is_plain(argument)):
        return _EXACT if argument == parameter else _UNSURE
    if isinstance(parameter, Tuple):
        cost = _fit_pointer(resolver, argument, parameter)
    elif isinstance(parameter, External):
        cost = _fit_number(argument, parameter.name) if parameter.name in _NUMBERS else _UNSURE
    elif isinstance(parameter, Instance):
        cost = _fit_class(resolver, argument, parameter)
        if cost == _NEVER and converts and _is_made_from(resolver, parameter, argument):
            return _BY_USER
    else:
        return _UNSURE
    return _BY_USER * 2 if cost == _NEVER and converts and _has_conversions(resolver, argument) else cost


def _is_plain(value: External) -> bool:
    return value.name in _NUMBERS or value.name in ("nullptr_t", "__braces", "void")


def _fit_number(argument: Value, wanted: str) -> int:
    if isinstance(argument, External) and argument.name in _NUMBERS:
        promotes = (wanted == "int" and argument.name in _SMALL) or (argument.name, wanted) == ("float", "double")
        return _EXACT if argument.name == wanted else _PROMOTED if promotes else _CONVERTED
    if isinstance(argument, Instance) and argument.symbol.symbol.kind == "enum":
        return _PROMOTED if wanted == "int" else _CONVERTED
    return _CONVERTED + 5 if isinstance(argument, Tuple) and wanted == "bool" else _NEVER


def _fit_pointer(resolver: Resolver, argument: Value, parameter: Tuple) -> int:
    if isinstance(argument, External):
        return _CONVERTED if argument.name == "nullptr_t" else _BY_USER * 3 if argument.name == "int" else _NEVER
    if not isinstance(argument, Tuple):
        return _NEVER
    if not argument.items[0] or not parameter.items[0]:
        return _UNSURE
    given, wanted = argument.items[0][0], parameter.items[0][0]
    if isinstance(wanted, External) and _is_plain(wanted) and not is_variable(given):
        return _EXACT if given == wanted else _CONVERTED + 4 if wanted.name == "void" else _NEVER
    if isinstance(given, Constant) and isinstance(wanted, Instance) and not isinstance(wanted, Constant):
        return _DEDUCED if is_variable(wanted) else _NEVER
    qualifies = isinstance(wanted, Constant) and not isinstance(given, Constant)
    return _fit(resolver, given, wanted, converts=False) + qualifies * _QUALIFIED


def _fit_class(resolver: Resolver, argument: Value, parameter: Instance) -> int:
    if isinstance(argument, External) and argument.name == "__braces":
        return _PROMOTED if parameter.symbol.symbol.name == "initializer_list" else _UNSURE
    if not isinstance(argument, Instance):
        return _NEVER if isinstance(argument, External | Tuple) else _UNSURE
    if argument.symbol is parameter.symbol:
        pairs = zip(argument.arguments, parameter.arguments, strict=False)
        differs = any(_fit(resolver, a[0], b[0], converts=False) >= _CONVERTED for a, b in pairs if a and b)
        return _BY_USER if differs else _EXACT
    for distance, ancestor in enumerate(resolver.ancestry(argument.symbol)):
        if isinstance(ancestor, Instance) and ancestor.symbol is parameter.symbol:
            return _CONVERTED + min(distance, 3)
    return _NEVER


def _is_made_from(resolver: Resolver, parameter: Instance, argument: Value) -> bool:
    constructors = resolver.members(parameter, parameter.symbol.unit.rules.constructor, Role.CALLABLE)
    for each in resolver.values_of(constructors, Role.CALLABLE):
        if not isinstance(each, Function) or EXPLICIT in each.symbol.symbol.modifiers:
            continue
        listed = each.symbol.symbol.parameters
        if listed and all(other.takes for other in listed[1:]):
            wanted = resolver.parameter_of(each, 0)
            if not wanted or _fit(resolver, argument, wanted[0], converts=False) < _BY_USER:
                return True
    return False


def _has_conversions(resolver: Resolver, argument: Value) -> bool:
    names = resolver.member_names(argument.symbol) if isinstance(argument, Instance) else ()
    return any(name.startswith("operator ") for name in names)
