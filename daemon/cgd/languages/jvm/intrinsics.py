"""The operations that Kotlin and Scala share.

Invariant: each gives what the compiler would, or nothing.
"""

from collections.abc import Callable

from cgd.facts import Bound, Expr, Literal, Member, Role
from cgd.languages.jvm import packages, types
from cgd.languages.jvm.packages import Package
from cgd.languages.jvm.words import EVERY_ROLE
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Found,
    Instance,
    Module,
    Unit,
    Value,
    Values,
    all_external,
    sole,
    union,
)

Operands = tuple[Expr, ...]
Operation = Callable[[Resolver, Unit, Operands, int], Entries]


def unaliased(resolver: Resolver, entries: Entries, role: int) -> Entries:
    """Replace imports by what they import."""
    return union(
        resolver.remember(_aliased, each, role)
        if isinstance(each, Found) and each.binding.traits & Bound.ALIAS
        else (each,)
        for each in entries
    )


def _aliased(resolver: Resolver, alias: Found, role: int) -> Entries:
    return unaliased(resolver, resolver.look_up(alias.unit, alias.binding.value, role), role)


def _native(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    values = tuple(types.native(resolver, unit, each) for each in resolver.evaluate(unit, operands[0]))
    return values if len(values) < 2 else types.narrowest(resolver, values)


def _first(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """The first of several readings that stays in the project."""
    outside: Entries = ()
    for operand in operands:
        if not all_external(found := resolver.look_up(unit, operand, role)):
            return found
        outside = outside or found
    return outside


def _imported(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """One step of an import's path."""
    step = operands[0]
    if not isinstance(step, Member):
        return ()
    owners = resolver.evaluate(unit, step.base)
    found = union(_imported_from(resolver, unit, each, step.name, role) for each in owners)
    if all_external(found) and role != EVERY_ROLE:
        # What the project has in another role is not also something outside it.
        others = union(_imported_from(resolver, unit, each, step.name, EVERY_ROLE) for each in owners)
        if not all_external(others):
            return tuple(each for each in others if role == Role.VALUE and _is_type(each))
    return found


def _is_type(entry: object) -> bool:
    return isinstance(entry, Found) and bool(entry.binding.roles & Role.TYPE)


def _imported_from(resolver: Resolver, unit: Unit, owner: Value, name: str, role: int) -> Entries:
    if isinstance(owner, External):
        found = packages.look_in(resolver, unit, owner.name, name, role) if owner.depth == 0 else ()
        return found or (External(f"{owner.name}.{name}".removeprefix("_root_.")),)
    found = resolver.members(owner, name, role)
    if role == Role.CALLABLE and all_external(found):
        return tuple(filter(packages.is_from_java, resolver.members(owner, name, Role.TYPE))) or found
    return found


def _opened(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """What a wildcard import or a package clause opens."""
    return tuple(
        Package(each.name, unit.rules, unit) if isinstance(each, External) and each.depth == 0 else each
        for each in resolver.evaluate(unit, operands[0])
    )


def _files_of(entries: Entries) -> Entries:
    return union((Module(each.unit),) for each in entries if isinstance(each, Found) and each.unit.path)


def _files(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    return _files_of(resolver.look_up(unit, operands[0], EVERY_ROLE))


def _files_used(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    names = (operands[1].text or "").split() if isinstance(operands[1], Literal) else []
    found: list[Entries] = []
    for owner in resolver.evaluate(unit, operands[0]):
        if isinstance(owner, Package):
            found += [_files_of(packages.look_in(resolver, unit, owner.name, each, EVERY_ROLE)) for each in names]
        elif isinstance(owner, Class | Instance) and not owner.symbol.is_builtin:
            found.append((Module(owner.symbol.unit),))
    return union(found)


def _call_operator(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """What a call of a singleton may mean: its own operator, or making the class that it is the companion of."""
    name = unit.rules.call_operator
    own = union(resolver.members(each, name, Role.CALLABLE) for each in resolver.evaluate(unit, operands[0]))
    made = resolver.evaluate(unit, operands[1], Role.TYPE)
    return (*(each for each in own if isinstance(each, Found) or not made), *made)


def _component(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """A constructor parameter of a data class or case class, by its place."""
    value, place = sole(_values(resolver, unit, operands[0])), operands[1]
    index = int(place.text or 0) if isinstance(place, Literal) else 0
    if operands[2] is not None:
        made = next(iter(resolver.evaluate(unit, operands[2], Role.TYPE)), None)
        value = _as_case(resolver, made.symbol, value) if isinstance(made, Class) else None
    if not isinstance(value, Instance) or not {"data", "case"} & set(value.symbol.symbol.modifiers):
        return ()
    parameters = value.symbol.symbol.parameters[index : index + 1]
    declared = union(resolver.evaluate(value.symbol.unit, each.type) for each in parameters)
    return resolver.substitute(declared, resolver.variables_of(value))


def _values(resolver: Resolver, unit: Unit, expression: Expr) -> Values:
    return tuple(types.native(resolver, unit, each) for each in resolver.evaluate(unit, expression))


def _as_case(resolver: Resolver, case: Declared, value: Value | None) -> Value | None:
    """Return a value as one of its type's cases, with the type arguments that follow from its own."""
    own = resolver.ancestry(case)[:1]
    learnt: dict[Declared, Values] = {}
    if own and isinstance(value, Instance) and (seen := resolver.as_ancestor(own[0], value.symbol)):
        resolver.infer((seen,), (value,), learnt)
    return sole(resolver.substitute(own, tuple(learnt.items())))


OPERATIONS: dict[str, Operation] = {
    "native": _native,
    "first": _first,
    "imported": _imported,
    "opened": _opened,
    "files": _files,
    "files used": _files_used,
    "call operator": _call_operator,
    "component": _component,
}
