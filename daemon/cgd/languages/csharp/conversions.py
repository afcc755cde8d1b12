"""How well a value of one type converts to another.

Invariant: the answer is a range of costs, which is wide wherever it turns on a type that is not
known, such as the ancestors of a dependency's class.
"""

from typing import Final, NamedTuple

from cgd.facts import Role
from cgd.languages.csharp.words import ANY_PARAMETERS, CONVERSION, GIVES_NOTHING, GIVES_VALUE, INVOKE, NULLABLE
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Fit
from cgd.semantics.values import External, Function, Instance, Value, Values, is_variable, sole


class Cost(NamedTuple):
    least: int
    most: int


def _sure(cost: int) -> Cost:
    return Cost(cost, cost)


EXACT: Final = _sure(0)
NEVER: Final = _sure(Fit.NEVER)
UNKNOWN: Final = Cost(0, Fit.NEVER)
_INFERRED = _sure(1)
_INHERITED = 2
_INEXACT = Cost(_INHERITED, Fit.NEVER)
_WIDENED = 30
_USER_DEFINED = _sure(45)
_TO_OBJECT = _sure(48)

NUMBERS: Final = (
    "SByte", "Byte", "Int16", "UInt16", "Char", "Int32", "UInt32", "Int64", "UInt64", "Single", "Double", "Decimal",
)  # fmt: skip
_UNSIGNED = frozenset(("Byte", "UInt16", "Char", "UInt32", "UInt64"))
_DELEGATE_ENDINGS = ("Handler", "Callback", "Delegate", "Action", "Func", "Factory", "Evaluator")


def name_of(value: Value | None) -> str:
    """Return a type's qualified name; of an outside one, the simple name, since it may be written either way."""
    if isinstance(value, Instance):
        return value.symbol.symbol.modifiers[0] if value.symbol.symbol.modifiers else value.symbol.symbol.name
    return value.name.rpartition(".")[2] if isinstance(value, External) else ""


def builtin_name(value: Value | None) -> str:
    return name_of(value) if isinstance(value, Instance) and value.symbol.is_builtin else ""


def is_value_type(value: Value | None) -> bool:
    return isinstance(value, Instance) and value.symbol.symbol.kind in ("struct", "enum")


def not_null(value: Value | None) -> Value | None:
    """Return the `T` of a `T?`; any other value as it is."""
    if isinstance(value, Instance) and builtin_name(value) == NULLABLE:
        return sole(value.arguments[0]) if value.arguments else None
    return value


def may_be_delegate(value: Value) -> bool:
    if isinstance(value, Instance):
        return value.symbol.symbol.kind == "type" and not is_variable(value)
    return name_of(value).partition("`")[0].endswith(_DELEGATE_ENDINGS)


def is_constant_of(values: Values, wanted: Value | None) -> bool:
    """`ConsoleKey.Enter`, given where a `ConsoleKey` is wanted, is taken to be one."""
    if len(values) != 1 or not isinstance(values[0], External) or values[0].depth or not isinstance(wanted, External):
        return False
    return values[0].name.split(".")[-2:-1] == [name_of(wanted)]


def signature_of(resolver: Resolver, value: Value | None) -> Function | None:
    """Return the function that a delegate type, or an expression tree of one, stands for."""
    if isinstance(value, Instance) and builtin_name(value) == "Expression`1" and value.arguments:
        value = sole(value.arguments[0])
    if not isinstance(value, Instance) or not may_be_delegate(value):
        return None
    found = resolver.values_of(resolver.declared_members(value, INVOKE, Role.CALLABLE), Role.CALLABLE)
    return found[0] if found and isinstance(found[0], Function) else None


def result_type(resolver: Resolver, function: Function) -> Value | None:
    return sole(resolver.substitute(resolver.result_of(function.symbol), function.variables))


def cost(resolver: Resolver, given: Value | None, wanted: Value | None) -> Cost:
    if given is None or wanted is None:
        return Cost(0, _TO_OBJECT.most) if builtin_name(wanted) == "Object" or is_variable(wanted) else UNKNOWN
    return (resolver.remember(_cost, given, wanted) or (UNKNOWN,))[0]


def _cost(resolver: Resolver, given: Value, wanted: Value) -> tuple[Cost]:
    if builtin_name(wanted) == NULLABLE:
        least, most = cost(resolver, not_null(given), not_null(wanted))
        lifting = builtin_name(given) != NULLABLE
        return (Cost(min(least + lifting, Fit.NEVER), min(most + lifting, Fit.NEVER)),)
    found = standard_cost(resolver, given, wanted)
    if found.most == Fit.NEVER and _has_conversion(resolver, given, wanted):
        return (_USER_DEFINED,)
    return (found,)


def standard_cost(resolver: Resolver, given: Value, wanted: Value) -> Cost:
    """Leave out the conversions that a type declares."""
    ours, theirs = builtin_name(given), builtin_name(wanted)
    if isinstance(wanted, Instance) and is_variable(wanted):
        if isinstance(given, Instance) and given.symbol is wanted.symbol:
            return EXACT
        bounds = [
            Instance(each.symbol) if isinstance(each, Instance) else each for each in resolver.bases(wanted.symbol)
        ]
        costs = [standard_cost(resolver, given, each) for each in bounds if not is_variable(each)]
        if is_value_type(wanted) and isinstance(given, Instance) and (ours == NULLABLE or not is_value_type(given)):
            return NEVER
        return NEVER if NEVER in costs else _INFERRED
    if theirs == "Object" != ours:
        return _TO_OBJECT
    if ours != theirs and ours in NUMBERS and theirs in NUMBERS:
        return _widening(ours, theirs)
    if any(isinstance(each, Instance) and each.symbol.symbol.name == "tuple" for each in (given, wanted)):
        is_other = any(isinstance(each, Instance) and each.symbol.symbol.name != "tuple" for each in (given, wanted))
        return NEVER if is_other else UNKNOWN
    return _by_ancestry(resolver, given, wanted)


def _widening(given: str, wanted: str) -> Cost:
    narrows = NUMBERS.index(given) > NUMBERS.index(wanted) or (given not in _UNSIGNED and wanted in _UNSIGNED)
    if narrows or wanted == "Char" or (wanted == "Decimal" and given in ("Single", "Double")):
        return NEVER
    return _sure(_WIDENED + NUMBERS.index(wanted))


def _by_ancestry(resolver: Resolver, given: Value, wanted: Value) -> Cost:
    found = NEVER
    for distance, ancestor in enumerate(resolver.ancestry(given.symbol) if isinstance(given, Instance) else (given,)):
        if type(ancestor) is type(wanted) and name_of(ancestor) == name_of(wanted):
            return _with_arguments(resolver, given, wanted, distance and min(_INHERITED + distance, _WIDENED - 1))
        # An outside type may descend from any other, or from one of the prelude's that is not sealed.
        is_open = isinstance(wanted, External) or (
            isinstance(wanted, Instance) and wanted.symbol.is_builtin and "sealed" not in wanted.symbol.symbol.modifiers
        )
        if isinstance(ancestor, External) and is_open and not is_value_type(wanted):
            found = _INEXACT
    # An outside type may declare a conversion from a built-in one, as spans do from strings.
    return _INEXACT if isinstance(wanted, External) and builtin_name(given) else found


def _with_arguments(resolver: Resolver, given: Value, wanted: Value, base: int) -> Cost:
    """Add the cost of the type arguments, which are taken to be covariant, and a delegate's to vary either way."""
    seen = resolver.as_ancestor(given, wanted.symbol) if isinstance(wanted, Instance) else None
    least = most = base
    if seen is not None and isinstance(wanted, Instance):
        for ours, theirs in zip(map(sole, seen.arguments), map(sole, wanted.arguments), strict=False):
            inner = standard_cost(resolver, ours, theirs) if ours and theirs else UNKNOWN
            if inner == NEVER and (is_variable(ours) or may_be_delegate(wanted)):
                inner = _INEXACT
            least, most = least + inner.least, most + inner.most
    return Cost(min(least, Fit.NEVER), min(most, Fit.NEVER))


def _has_conversion(resolver: Resolver, given: Value, wanted: Value) -> bool:
    for owner in (given, wanted):
        entries = resolver.declared_members(owner, CONVERSION, Role.CALLABLE) if isinstance(owner, Instance) else ()
        for each in resolver.values_of(entries, Role.CALLABLE):
            if isinstance(each, Function):
                steps = ((given, sole(resolver.parameter_of(each, 0))), (result_type(resolver, each), wanted))
                if all(one and other and standard_cost(resolver, one, other).most < Fit.NEVER for one, other in steps):
                    return True
    return False


def function_cost(resolver: Resolver, given: Function, wanted: Value | None, *, peeks: bool) -> Cost:
    """Return the cost of passing a lambda or a method. A delegate type that keeps its result is the better."""
    signature = signature_of(resolver, wanted)
    if signature is None:
        takes_any = builtin_name(wanted) in ("Object", "Delegate") or is_variable(wanted)
        return _TO_OBJECT if takes_any else NEVER if isinstance(wanted, Instance) else UNKNOWN
    symbol, returned = given.symbol.symbol, result_type(resolver, signature)
    if len(symbol.parameters) != len(signature.symbol.symbol.parameters) and ANY_PARAMETERS not in symbol.modifiers:
        return NEVER
    for place, parameter in enumerate(symbol.parameters):
        theirs = sole(resolver.parameter_of(signature, place)) if parameter.type else None
        if not is_variable(theirs) and cost(resolver, theirs, sole(resolver.parameter_of(given, place))) == NEVER:
            return NEVER
    is_void = builtin_name(returned) == "Void"
    if "async" in symbol.modifiers and symbol.name == "lambda":
        return _async_cost(symbol.modifiers, returned)
    if (GIVES_VALUE if is_void else GIVES_NOTHING) in symbol.modifiers:
        return NEVER
    # The body of a lambda whose parameters have no types waits for this very choice, so peeking costs a cycle.
    result = result_type(resolver, given) if peeks or all(each.type for each in symbol.parameters) else None
    if is_void:
        return EXACT if GIVES_NOTHING in symbol.modifiers else _TO_OBJECT
    return NEVER if builtin_name(result) == "Void" else cost(resolver, result, returned)


def _async_cost(modifiers: tuple[str, ...], returned: Value | None) -> Cost:
    name = builtin_name(returned)
    if name in ("Task", "ValueTask", "Void"):
        return NEVER if GIVES_VALUE in modifiers else _TO_OBJECT if name == "Void" else _INFERRED
    if name in ("Task`1", "ValueTask`1"):
        return NEVER if GIVES_NOTHING in modifiers else EXACT if GIVES_VALUE in modifiers else UNKNOWN
    return _sure(_INHERITED) if is_variable(returned) else NEVER if isinstance(returned, Instance) else UNKNOWN
