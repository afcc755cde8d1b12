"""How Java is linked.

Invariant: a method look-up gives every namesake in the receiver's ancestry, classes before
interfaces, followed by an `External` if an ancestor outside the project may have more.
"""

from collections.abc import Iterable, Sequence

from cgd.facts import Call, Expr, Is, Role
from cgd.languages.java import intrinsics, methods, modules, overloads, packages, subtypes
from cgd.languages.java.words import ACCESSOR, CONSTRUCTOR, OBJECT
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Found,
    Function,
    Inherited,
    Instance,
    Unit,
    Value,
    Values,
    all_external,
    is_variable,
)

_ELSEWHERE = External("", 2)


class JavaRules(Rules):
    constructor = CONSTRUCTOR
    inherits_overloads = True

    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        return packages.resolve(resolver, unit, specifier)

    def manifest_problem(self, name: str, text: str) -> str | None:
        return modules.pom_problem(text) if name.endswith(modules.POM) else None

    def imported_files(self, resolver: Resolver, value: Value) -> Iterable[Unit]:
        if isinstance(value, Class):
            return [] if value.symbol.is_builtin else [value.symbol.unit]
        return super().imported_files(resolver, value)

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        return packages.global_name(resolver, unit, name, role)

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        may_be_package = value.depth == 0 and value.name[:1].islower()
        found = packages.type_in(resolver, unit, value.name, name) if may_be_package else ()
        return found or super().external_member(resolver, unit, value, name)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if not isinstance(value, Class | Instance | Inherited):
            return resolver.declared_members(value, name, role)
        owner = value.value.symbol if isinstance(value, Inherited) else value.symbol
        # A type's own nested types come first, since its bases may name them.
        if role == Role.TYPE and (nested := resolver.own_members(owner, name, role)):
            return nested
        found = resolver.declared_members(subtypes.captured(resolver, value), name, role)
        is_open = bool(resolver.remember(_outside_ancestors, owner))
        if all_external(found):
            if name not in methods.OBJECT_METHODS:
                return found if is_open else ()
            found = ()
        if role == Role.VALUE and len(found) > 1:  # A field obscures a nested type.
            return tuple(each for each in found if isinstance(each, Found) and not each.defines) or found
        if role != Role.CALLABLE or name == CONSTRUCTOR:
            return found
        if name in methods.OBJECT_METHODS and owner.flags & (Is.INTERFACE | Is.TYPE_VARIABLE):
            found += resolver.members(subtypes.builtin(resolver, owner.unit, "Object")[0], name, role)
        return (*found, _ELSEWHERE) if is_open else found

    def linearize(self, ancestries: Sequence[Values]) -> Values:
        """A class's method wins over an interface's."""
        return tuple(sorted(super().linearize(ancestries), key=_is_interface))

    def as_function(self, resolver: Resolver, value: Value) -> Values:
        return methods.functional_method(resolver, value)

    def choose(self, resolver: Resolver, unit: Unit, callees: Values, call: Call) -> Values | None:
        for each in callees:  # Kotlin and Scala know how their own parameters take arguments.
            if isinstance(each, Function) and each.symbol.unit.rules is not self:
                return each.symbol.unit.rules.choose(resolver, unit, callees, call)
        return overloads.choose(resolver, unit, callees, call)

    def invents_members(self, resolver: Resolver, value: Value) -> bool:
        """An annotation processor may add members."""
        return isinstance(value, Class | Instance) and bool(value.symbol.symbol.decorators)

    def overrides(self, resolver: Resolver, member: Declared, inherited: Declared) -> bool:
        if inherited.unit.rules is not self:
            return inherited.unit.rules.overrides(resolver, member, inherited)
        return methods.overrides(resolver, member, inherited)

    def definitions(self, resolver: Resolver, unit: Unit, symbol: Declared) -> Iterable[Declared]:
        is_accessor = symbol.flags & Is.HIDDEN and ACCESSOR in symbol.symbol.modifiers
        return (methods.owner_of(resolver, symbol) if is_accessor else symbol,)

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        return intrinsics.OPERATIONS[name](resolver, unit, operands)


def _is_interface(value: Value) -> bool:
    return isinstance(value, Instance) and bool(value.symbol.flags & Is.INTERFACE)


def _outside_ancestors(resolver: Resolver, symbol: Declared) -> Values:
    """Return the ancestors whose members are not all known."""
    return tuple(
        each
        for each in resolver.ancestry(symbol)
        if not isinstance(each, Instance)
        or (each.symbol.is_builtin and not is_variable(each) and subtypes.name_of(each) != OBJECT)
    )


RULES = JavaRules()
