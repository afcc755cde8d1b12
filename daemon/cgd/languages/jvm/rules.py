"""How Kotlin and Scala are linked, where they agree.

Invariant: members are looked up as in Java, so a hierarchy may cross the three languages. A class
named as a value offers its nested types and its companion's members.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from cgd.facts import Bound, Call, Expr, Is, Role
from cgd.languages.java import methods, subtypes
from cgd.languages.java.rules import JavaRules
from cgd.languages.java.words import CONSTRUCTOR
from cgd.languages.jvm import overloads, packages, types
from cgd.languages.jvm.intrinsics import Operation
from cgd.languages.jvm.packages import Package
from cgd.languages.jvm.words import OBJECT, OWN_FILE
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Fit, Rules
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Found,
    Function,
    Inherited,
    Instance,
    Module,
    Unit,
    Value,
    Values,
    all_external,
    is_variable,
    sole,
    union,
)

_SINGLETON_FIELDS = ("INSTANCE", "MODULE$")


class JvmRules(JavaRules):
    operations: ClassVar[Mapping[str, Operation]]

    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        return (Module(unit),) if specifier == OWN_FILE else (External(specifier),)

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        if value.depth == 0 and value.name[:1].islower():
            # The role is not known here. A type comes first, as it offers its companion's members too.
            for role in (Role.TYPE, Role.VALUE, Role.CALLABLE):
                if found := packages.look_in(resolver, unit, value.name, name, role):
                    return found
        return Rules.external_member(self, resolver, unit, value, name)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if isinstance(value, Package):
            return packages.in_project(resolver, value.viewer, value.name, name, role)
        if isinstance(value, Class) and not value.symbol.flags & Is.TYPE_ALIAS:
            return self._static_members(resolver, value, name, role)
        found = super().members(resolver, value, name, role)
        if role == Role.CALLABLE and name != CONSTRUCTOR and isinstance(value, Instance | Inherited):
            return self.callable_members(resolver, found)
        return found

    def callable_members(self, resolver: Resolver, found: Entries) -> Entries:
        """Methods overload each other, but a property hides those that it overrides, and yields to a method."""
        variables = [each for each in found if isinstance(each, Found) and not each.defines]
        others = tuple(each for each in found if each not in variables)
        return tuple(variables[:1]) if variables and all_external(others) else others

    def _static_members(self, resolver: Resolver, value: Class, name: str, role: int) -> Entries:
        if OBJECT in value.symbol.symbol.modifiers:
            instance = Instance(value.symbol)
            return (instance,) if name in _SINGLETON_FIELDS else resolver.members(instance, name, role)
        own = resolver.own_members(value.symbol, name, role)
        if static := tuple(each for each in own if isinstance(each, Found) and each.binding.traits & Bound.STATIC):
            return static
        found = union(resolver.members(each, name, role) for each in types.companion_of(resolver, value.symbol))
        if not all_external(found):
            return found
        # Inherited nested types, and the methods that Java names as `Type::method`.
        return super().members(resolver, value, name, role) or found

    def linearize(self, ancestries: Sequence[Values]) -> Values:
        return Rules.linearize(self, ancestries)

    def as_function(self, resolver: Resolver, value: Value) -> Values:
        operators = Rules.as_function(self, resolver, value)
        if all_external(operators):
            return methods.functional_method(resolver, value) or operators
        return tuple(each for each in operators if not isinstance(each, Instance))

    def choose(self, resolver: Resolver, unit: Unit, callees: Values, call: Call) -> Values | None:
        return overloads.choose(resolver, unit, callees, call)

    def applies(self, resolver: Resolver, unit: Unit, function: Function, call: Call) -> bool:
        return overloads.applies(resolver, unit, function, call)

    def extension_fit(self, resolver: Resolver, receiver: Value, subject: Value) -> int:
        if isinstance(receiver, Class):
            companions = types.companion_of(resolver, receiver.symbol)
            return min((self.extension_fit(resolver, each, subject) for each in companions), default=Fit.NEVER)
        if types.takes_anything(resolver, subject):
            return Fit.GENERIC + (not is_variable(subject))
        if not isinstance(receiver, Instance | External) or not isinstance(subject, Instance | External):
            return Fit.EXACT if isinstance(receiver, Function) and isinstance(subject, Function) else Fit.NEVER
        verdict = subtypes.is_subtype(resolver, sole((receiver,)), sole((subject,)))
        if verdict != subtypes.YES:
            return Fit.UNSURE if verdict == subtypes.MAYBE else Fit.NEVER
        ancestry = resolver.ancestry(receiver.symbol) if isinstance(receiver, Instance) else (receiver,)
        names, wanted = [subtypes.erasure(resolver, each) for each in ancestry], subtypes.erasure(resolver, subject)
        return min(names.index(wanted) if wanted in names else Fit.GENERIC, Fit.GENERIC - 1)

    def overrides(self, resolver: Resolver, member: Declared, inherited: Declared) -> bool:
        if len(member.symbol.parameters) != len(inherited.symbol.parameters):
            return False
        if self.is_property(member) != self.is_property(inherited):
            return False
        owner, ancestor = methods.owner_of(resolver, member), methods.owner_of(resolver, inherited)
        seen = resolver.as_ancestor(Instance(owner), ancestor)
        ours = types.erased_parameters(resolver, Function(member))
        theirs = types.erased_parameters(
            resolver, Function(inherited, None, resolver.variables_of(seen) if seen else ())
        )
        if ours == theirs:
            return True
        namesakes = resolver.values_of(resolver.own_members(ancestor, member.symbol.name, Role.CALLABLE), Role.CALLABLE)
        rivals = [each for each in namesakes if isinstance(each, Function) and methods.arity(each) == len(ours)]
        # Where a type is spelt differently, the keyword settles it, if there is nothing else to override.
        return "override" in member.symbol.modifiers and len(rivals) == 1 and _may_agree(ours, theirs)

    def is_property(self, member: Declared) -> bool:
        """Whether it is of a sort that neither overrides a method nor is overridden by one."""
        return False

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        if operation := self.operations.get(name):
            return operation(resolver, unit, operands, role)
        return super().intrinsic(resolver, unit, name, operands, role)


def _may_agree(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Only the project's own types have qualified erasures, and those are spelt one way."""
    return all(one == other or "." not in one or "." not in other for one, other in zip(ours, theirs, strict=False))
