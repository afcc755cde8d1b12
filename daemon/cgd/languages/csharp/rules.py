"""How C# is linked.

Invariant: a method look-up gives every namesake in the receiver's ancestry, classes before
interfaces, followed by an `External` if an ancestor outside the project may have more.
"""

from collections.abc import Iterable, Sequence

from cgd.facts import Call, Expr, Is, Role
from cgd.languages.csharp import conversions, intrinsics, namespaces, overloads, projects, words
from cgd.languages.csharp.namespaces import Namespace
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Fit, Rules
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    Entry,
    External,
    Found,
    Function,
    Inherited,
    Instance,
    Space,
    Unit,
    Value,
    Values,
    all_external,
    is_variable,
    sole,
    union,
)

_OBJECT_METHODS = frozenset(("Equals", "GetHashCode", "GetType", "ToString", "MemberwiseClone", "ReferenceEquals"))
_ELSEWHERE = External("", 2)


class CSharpRules(Rules):
    constructor = words.CONSTRUCTOR
    call_operator = words.INVOKE
    inherits_overloads = True

    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        """A `using` names a namespace or a type, never a file."""
        return ()

    def manifest_problem(self, name: str, text: str) -> str | None:
        return projects.problem(text)

    def imported_files(self, resolver: Resolver, value: Value) -> Iterable[Unit]:
        return [value.symbol.unit] if isinstance(value, Class) and not value.symbol.is_builtin else []

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        return namespaces.global_name(resolver, unit, name, role)

    def global_extensions(self, resolver: Resolver, unit: Unit, name: str) -> Iterable[Entries]:
        opened = namespaces.opened_everywhere(resolver, unit)
        yield union(self.opened_members(resolver, each, name, Role.EXTENSION) for each in opened)
        yield resolver.builtin(unit, name, Role.EXTENSION)

    def opened_members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        found = resolver.members(value, name, role)
        return () if isinstance(value, Space) and all_external(found) else found

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        if value.depth == 0 and value.name.partition(".")[0] == "System":
            return resolver.builtin(unit, name, Role.TYPE) or super().external_member(resolver, unit, value, name)
        return super().external_member(resolver, unit, value, name)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if isinstance(value, Space):
            found = namespaces.whole(resolver, namespaces.member(resolver, value, name, role))
            seen = Namespace.of(value)
            return found or (() if seen.is_used else (External(words.qualified(seen.name, name)),))
        if isinstance(value, Inherited):
            bases = intrinsics.base_class(resolver, value.value.symbol)
            bases = resolver.substitute(bases, resolver.variables_of(value.value))
            return union(resolver.members(each, name, role) for each in bases)
        return _type_members(resolver, value, name, role) if isinstance(value, Class | Instance) else ()

    def extension_space(self, symbol: Declared) -> str | None:
        return namespaces.space(words.PARTS + symbol.symbol.modifiers[0]) if symbol.symbol.subject else None

    def extension_fit(self, resolver: Resolver, receiver: Value, subject: Value) -> int:
        """The receiver converts as an argument does, but not by a numeric or a declared conversion."""
        if isinstance(receiver, Class | Space) or isinstance(subject, Class):
            return super().extension_fit(resolver, receiver, subject) if isinstance(subject, Class) else Fit.NEVER
        if conversions.is_constant_of((receiver,), subject):
            return Fit.EXACT
        if isinstance(receiver, External) and not receiver.depth:
            return Fit.UNSURE if "." in receiver.name else Fit.NEVER  # A static member, or else a type.
        if sole((receiver,)) is None:
            return Fit.UNSURE
        names = {conversions.builtin_name(receiver), conversions.builtin_name(subject)}
        cost = conversions.standard_cost(resolver, receiver, subject)
        if cost.least >= Fit.NEVER or (len(names) > 1 and names <= {*conversions.NUMBERS}):
            return Fit.NEVER
        if cost.most < Fit.NEVER:
            return min(cost.most, Fit.UNSURE - 1)
        # With only a type argument in doubt, no other extension or member is a likelier meaning.
        if isinstance(subject, Instance) and resolver.as_ancestor(receiver, subject.symbol):
            return min(cost.least, Fit.UNSURE - 1)
        return Fit.NEVER if conversions.builtin_name(receiver) else Fit.UNSURE

    def applies(self, resolver: Resolver, unit: Unit, function: Function, call: Call) -> bool:
        return overloads.match(resolver, unit, function, call) is not None

    def linearize(self, ancestries: Sequence[Values]) -> Values:
        return tuple(sorted(super().linearize(ancestries), key=intrinsics.is_interface))

    def as_function(self, resolver: Resolver, value: Value) -> Values:
        signature = conversions.signature_of(resolver, value)
        return (signature,) if signature else ()

    def choose(self, resolver: Resolver, unit: Unit, callees: Values, call: Call) -> Values | None:
        if any(isinstance(each, Class | Instance) for each in callees):
            return None
        return overloads.choose(resolver, unit, callees, call)

    def overrides(self, resolver: Resolver, member: Declared, inherited: Declared) -> bool:
        return overloads.overrides(resolver, member, inherited)

    def definitions(self, resolver: Resolver, unit: Unit, symbol: Declared) -> Iterable[Declared]:
        """A call of a delegate, or of a primary constructor, leads to its type."""
        is_implied = symbol.flags & Is.HIDDEN and symbol.symbol.name in (words.INVOKE, words.CONSTRUCTOR)
        return (resolver.symbol_at(symbol.unit, symbol.symbol.parent) if is_implied else symbol,)

    def enforces_parameters(self, resolver: Resolver, function: Function) -> bool:
        """A source generator may add an overload to a partial type, and a struct has a constructor unwritten."""
        owner = resolver.symbol_at(function.symbol.unit, function.symbol.symbol.parent)
        return "partial" not in owner.symbol.modifiers and owner.symbol.kind != "struct"

    def invents_members(self, resolver: Resolver, value: Value) -> bool:
        """A source generator may add a part."""
        return isinstance(value, Class | Instance) and "partial" in value.symbol.symbol.modifiers

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        return intrinsics.OPERATIONS[name](resolver, unit, operands)


def _type_members(resolver: Resolver, value: Class | Instance, name: str, role: int) -> Entries:
    # A type's own nested types come first, since its bases may name them.
    if role == Role.TYPE and (nested := resolver.own_members(value.symbol, name, role)):
        return namespaces.whole(resolver, nested)
    found = namespaces.whole(resolver, resolver.declared_members(value, name, role))
    if role == Role.CALLABLE:
        found = tuple(each for each in found if _is_invocable(resolver, each))
    if name == words.CONSTRUCTOR:
        return tuple(each for each in found if isinstance(each, Found) and _is_own(resolver, each, value.symbol))
    is_open = name in _OBJECT_METHODS or bool(resolver.remember(_outside_ancestors, value.symbol))
    if all_external(found):
        return _undeclared(resolver, value, name, role) or ((found or (_ELSEWHERE,)) if is_open else ())
    if role != Role.CALLABLE:
        # Which overload a method group means is not worked out.
        return (
            () if role == Role.VALUE and sum(isinstance(each, Found) and each.defines for each in found) > 1 else found
        )
    if isinstance(value, Instance) and not value.is_this:
        found = tuple(each for each in found if not _is_static_method(resolver, each)) or found
    return (*found, _ELSEWHERE) if is_open else found


def _undeclared(resolver: Resolver, value: Class | Instance, name: str, role: int) -> Entries:
    """Look up what every object has."""
    if name in _OBJECT_METHODS:
        roots = resolver.values_of(resolver.builtin(value.symbol.unit, "Object", Role.TYPE), Role.TYPE)
        return union(resolver.declared_members(each, name, role) for each in roots)
    return ()


def _is_own(resolver: Resolver, constructor: Found, made: Declared) -> bool:
    owner = resolver.symbol_at(
        constructor.unit, resolver.symbol_at(constructor.unit, constructor.binding.symbol).symbol.parent
    )
    return owner.symbol.modifiers[:1] == made.symbol.modifiers[:1]


def _is_static_method(resolver: Resolver, entry: Entry) -> bool:
    if not isinstance(entry, Found) or not entry.defines:
        return False
    return "static" in resolver.symbol_at(entry.unit, entry.binding.symbol).symbol.modifiers


def _is_invocable(resolver: Resolver, entry: Entry) -> bool:
    """A call passes over a property that is no delegate, as `list.Count()` does."""
    if not isinstance(entry, Found) or entry.defines:
        return True
    return all(map(conversions.may_be_delegate, resolver.values_of((entry,))))


def _outside_ancestors(resolver: Resolver, symbol: Declared) -> Values:
    """Return the ancestors whose members are not all known."""
    return tuple(
        each
        for each in resolver.ancestry(symbol)
        if not isinstance(each, Instance) or (each.symbol.is_builtin and not is_variable(each))
    )


RULES = CSharpRules()
