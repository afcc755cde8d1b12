"""The operations that are Java's own: numeric promotion, and inference from a target type.

Invariant: each gives the static type that the compiler would, or nothing.
"""

from collections.abc import Callable

from cgd.facts import Expected, Expr, Imported, Literal, Name, Role
from cgd.languages.java import methods, overloads, packages, subtypes
from cgd.languages.java.subtypes import NUMBERS, UNBOXED, name_of
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Function,
    Instance,
    Unit,
    Value,
    Values,
    is_variable,
    sole,
    union,
)

Operands = tuple[Expr, ...]


def _null(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    return ()


def _annotation(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """An annotation runs no code, so even the project's own counts as outside."""
    named = resolver.instances(resolver.evaluate(unit, operands[0], Role.TYPE))
    return (External(name_of(sole(named))),)


def _unboxed(value: Value | None) -> str:
    return UNBOXED.get(name_of(value), name_of(value))


def _promoted(names: list[str], least: str) -> Values:
    if "boolean" in names:
        return (External("boolean", 1),)
    if all(name in NUMBERS for name in names):
        return (External(max(least, *names, key=NUMBERS.index), 1),)
    return (External("double", 1),) if "double" in names else ()


def _arithmetic(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    return _promoted([_unboxed(sole(resolver.evaluate(unit, each))) for each in operands], "int")


def _sum(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    names = [_unboxed(sole(resolver.evaluate(unit, each))) for each in operands]
    if subtypes.STRING in names:
        return subtypes.builtin(resolver, unit, "String")
    return _promoted(names, "int") if all(names) else ()


def _common(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """The type of a conditional, a switch or a multiple catch. Arms of unknown type are taken to agree."""
    values = union(resolver.evaluate(unit, each)[:1] for each in operands)
    types = [each for each in values if sole((each,)) and not (is_variable(each) and _is_foreign(each, unit))]
    if len(types) < 2:
        return tuple(types)
    names = [_unboxed(each) for each in types]
    if all(name in NUMBERS for name in names) or set(names) == {"boolean"}:
        return _promoted(names, "byte")
    return subtypes.common_ancestor(resolver, types)


def _is_foreign(value: Value, unit: Unit) -> bool:
    return isinstance(value, Instance) and value.symbol.unit is not unit


def _case(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """A label is a constant of the switch's enum, or else an ordinary name."""
    subject, label = sole(resolver.evaluate(unit, operands[0])), operands[1]
    if isinstance(subject, Instance) and not subject.symbol.is_builtin and isinstance(label, Name):
        return resolver.members(subject, label.name)
    is_plain = subtypes.is_primitive(subject) or isinstance(subject, Instance)
    return resolver.look_up(unit, label, Role.VALUE) if is_plain else ()


def _on_demand(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """The types that a file takes from an on-demand import."""
    imported, names = operands
    if not (isinstance(imported, Imported) and isinstance(names, Literal)):
        return ()
    found = [each for each in resolver.evaluate(unit, imported) if isinstance(each, Class)]
    if found:
        return tuple(found)
    supplied = {
        name: packages.supplied_by(resolver, unit, imported.specifier, name) for name in (names.text or "").split()
    }
    return union(
        entries
        for name, entries in supplied.items()
        if entries and entries == packages.global_name(resolver, unit, name, Role.TYPE)
    )


def _returned(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """The type that a lambda's target wants it to return."""
    found = methods.functional_method(resolver, sole(resolver.evaluate(unit, operands[0])))
    return union(
        resolver.substitute(resolver.result_of(each.symbol), each.variables)
        for each in found
        if isinstance(each, Function)
    )


def _referenced(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """The overload that a method reference means, with the type arguments that its target gives it."""
    named, target = operands
    functions = tuple(each for each in resolver.evaluate(unit, named, Role.CALLABLE) if isinstance(each, Function))
    if not functions or (len(functions) == 1 and not _has_variables(resolver.result_of(functions[0].symbol))):
        return functions
    wanted = next(iter(methods.functional_method(resolver, sole(resolver.evaluate(unit, target)))), None)
    if not isinstance(wanted, Function):
        counts = {methods.arity(each) for each in functions}
        rivals = overloads.candidates(resolver, unit, functions, min(counts))
        return tuple(rivals) if len(counts) == len(rivals) == 1 else ()
    types = resolver.remember(methods.parameter_types, wanted)
    arguments = [overloads.Argument(None if is_variable(each) else each) for each in types]
    chosen: list[Function] = []
    for skipped in (0, 1)[: len(arguments) + 1]:  # In `Type::method`, the first argument may be the receiver.
        fitting = tuple(each for each in functions if methods.takes_receiver(each) == skipped)
        rivals = overloads.candidates(resolver, unit, fitting, len(arguments) - skipped)
        chosen += overloads.best(resolver, unit, rivals, arguments[skipped:])
    meant = chosen if len(functions) > 1 else functions
    return (_given_arguments(resolver, meant[0], types),) if len(meant) == 1 else ()


def _given_arguments(resolver: Resolver, function: Function, types: tuple[Value | None, ...]) -> Function:
    variables = function.variables
    if methods.takes_receiver(function) and types:
        receiver = types[0] and subtypes.captured(resolver, types[0])
        seen = receiver and resolver.as_ancestor(receiver, methods.owner_of(resolver, function.symbol))
        variables, types = (resolver.variables_of(seen) if seen else ()) + variables, types[1:]
    learnt: dict[Declared, Values] = {}
    for index, given in enumerate(types):
        _unify(resolver, sole(resolver.parameter_of(function, index)), given, function.symbol, learnt)
    return Function(function.symbol, function.receiver, variables + tuple(learnt.items()))


def _targeted(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """A parameter's type, with the variables that only the call's own target settles."""
    expected, target = operands
    declared = resolver.evaluate(unit, expected)
    if not isinstance(expected, Expected) or not _has_variables(declared):
        return declared
    call = unit.facts.calls[expected.call]
    learnt: dict[Declared, Values] = {}
    for callee in resolver.choose(unit, resolver.evaluate(unit, call.callee, call.role), call):
        if isinstance(callee, Function | Class) and callee.symbol.symbol.type_parameters:
            result = resolver.result_of(callee.symbol) if isinstance(callee, Function) else ()
            given = sole(result or resolver.ancestry(callee.symbol))
            _unify(resolver, given, sole(resolver.evaluate(unit, target)), callee.symbol, learnt)
    return resolver.substitute(declared, tuple(learnt.items()))


def _diamond(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """The base of `new Base<>() { ... }`."""
    found: list[Value] = []
    for base in resolver.evaluate(unit, operands[0], Role.TYPE):
        own = sole(resolver.ancestry(base.symbol)) if isinstance(base, Class) else None
        if not isinstance(own, Instance):
            found.append(base)
            continue
        learnt: dict[Declared, Values] = {}
        _unify(resolver, own, sole(resolver.evaluate(unit, operands[1])), own.symbol, learnt)
        found.append(
            Class(own.symbol, tuple(resolver.substitute(each, tuple(learnt.items())) for each in own.arguments))
        )
    return tuple(found)


def _has_variables(values: Values) -> bool:
    return any(
        isinstance(each, Instance) and (is_variable(each) or any(map(_has_variables, each.arguments)))
        for each in values
    )


def _unify(
    resolver: Resolver, given: Value | None, wanted: Value | None, owner: Declared, learnt: dict[Declared, Values]
) -> None:
    """Learn what `owner`'s type variables must be, for a type that has them to match another."""
    if not isinstance(given, Instance) or wanted is None:
        return
    if is_variable(given):
        if given.symbol.unit is owner.unit and given.symbol.symbol.parent == owner.index:
            learnt.setdefault(given.symbol, (wanted,))
    elif isinstance(wanted, Instance):
        if seen := resolver.as_ancestor(given, wanted.symbol):
            given = seen
        else:
            wanted = resolver.as_ancestor(wanted, given.symbol) or Instance(given.symbol)
        for ours, theirs in zip(given.arguments, wanted.arguments, strict=False):
            _unify(resolver, sole(ours), sole(theirs), owner, learnt)


OPERATIONS: dict[str, Callable[[Resolver, Unit, Operands], Entries]] = {
    "null": _null,
    "annotation": _annotation,
    "arithmetic": _arithmetic,
    "sum": _sum,
    "common": _common,
    "case": _case,
    "on demand": _on_demand,
    "returned": _returned,
    "referenced": _referenced,
    "targeted": _targeted,
    "diamond": _diamond,
}
