"""How Dart is linked.

Invariant: a bare name in a type means its own member, else what its library sees, else an
inherited member, else an extension's. A name leaves the project only if an outside library can supply it.
"""

from cgd.facts import Defined, Expr, Extended, Is, Name, Role, This
from cgd.languages.dart import libraries
from cgd.languages.dart.standard import CORE_NAMES, OBJECT_MEMBERS, OUTSIDE_BASES
from cgd.languages.dart.words import AWAITED, constructor_key
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Fit, Rules, receiver_fit
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Inherited,
    Instance,
    Space,
    Tuple,
    Unit,
    Value,
    Values,
    all_external,
    types_of,
    union,
)

_MOST_FUTURES = 3


class DartRules(Rules):
    constructor = constructor_key("new")
    call_operator = "call"

    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        return libraries.resolve(resolver, unit, specifier)

    def manifest_problem(self, name: str, text: str) -> str | None:
        return None if libraries.PACKAGE_NAME.search(text) else "it has no `name`, so no `package:` URI leads here"

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        if not unit.path:
            return resolver.builtin(unit, name, role) or (External(name),)
        library = libraries.library_of(resolver, unit)
        if found := self._in_library(resolver, library, name, role) or resolver.builtin(unit, name, role):
            return found
        return (External(name),) if name in CORE_NAMES or libraries.may_be_unseen(resolver, library, "", name) else ()

    def _in_library(self, resolver: Resolver, library: Unit, name: str, role: int) -> Entries:
        if name in resolver.remember(libraries.prefixes, library):
            return (Space(f"{name} {library.path}", self),)
        return libraries.declared(resolver, library, name, role) or libraries.imported(
            resolver, library, "", name, role
        )

    def global_extensions(self, resolver: Resolver, unit: Unit, name: str) -> list[Entries]:
        """An import's prefix does not hide its extensions."""
        library = libraries.library_of(resolver, unit)
        prefixes = ("", *resolver.remember(libraries.prefixes, library))
        imported = (libraries.imported(resolver, library, each, name, Role.EXTENSION) for each in prefixes)
        return [union([libraries.declared(resolver, library, name, Role.EXTENSION), *imported])]

    def extension_fit(self, resolver: Resolver, receiver: Value, subject: Value) -> int:
        if isinstance(receiver, Class | Space) or (isinstance(receiver, External) and not receiver.depth):
            return Fit.NEVER
        if subject == External("Object", 1):
            return Fit.GENERIC
        cost = receiver_fit(resolver, receiver, subject)
        if cost == Fit.UNSURE and isinstance(subject, External):
            ancestors = resolver.ancestry(receiver.symbol) if isinstance(receiver, Instance) else (receiver,)
            if any(
                subject.name in OUTSIDE_BASES.get(each.name, ()) for each in ancestors if isinstance(each, External)
            ):
                return Fit.GENERIC - 1
        return cost

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if isinstance(value, Space):
            return self._prefixed(resolver, value, name, role)
        if isinstance(value, Class):
            return self._static_members(resolver, value, name, role)
        found = resolver.declared_members(value, name, role)
        if name in OBJECT_MEMBERS and not found:
            return (External(f"Object.{name}", 2),)
        return (External(name, 2),) if name == "call" and not isinstance(value, Instance | Inherited) else found

    def _static_members(self, resolver: Resolver, value: Class, name: str, role: int) -> Entries:
        if value.symbol.flags & Is.TYPE_ALIAS:
            return union(resolver.members(each, name, role) for each in types_of(resolver.instances((value,))))
        for key in (constructor_key(name), name):
            if resolver.own_members(value.symbol, key, role):
                return resolver.declared_members(value, key, role)
        return (External(f"{value.symbol.symbol.name}.{name}", 2),) if value.symbol.is_builtin else ()

    def _prefixed(self, resolver: Resolver, value: Space, name: str, role: int) -> Entries:
        prefix, _, path = value.name.partition(" ")
        library = resolver.unit(path)
        if library is None:
            return ()
        if found := libraries.imported(resolver, library, prefix, name, role):
            return found
        return (External(name),) if libraries.may_be_unseen(resolver, library, prefix, name) else ()

    def opened_members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if not isinstance(value, Instance) or role in (Role.TYPE, Role.EXTENSION):
            return ()
        holder, unit = value.symbol, value.symbol.unit
        if own := resolver.own_members(holder, name, role):
            return own
        if not unit.path or self._in_library(resolver, libraries.library_of(resolver, unit), name, role):
            return ()
        this = holder.symbol.subject or This(Defined(holder.index))
        found = resolver.look_up(unit, Extended(this, name, Name(name, 0)), role)
        return () if all_external(found) and name[:1].isupper() else found

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        if value.depth == 0:
            return (External(f"{value.name}.{name}", 2),)
        return super().external_member(resolver, unit, value, name)

    def external_result(self, callee: External) -> Values:
        """Only a type's name has a capital, by a convention that all libraries keep."""
        return (External(callee.name, 1),) if callee.depth == 0 and callee.name[:1].isupper() else ()

    def as_function(self, resolver: Resolver, value: Value) -> Values:
        return tuple(each for each in super().as_function(resolver, value) if not isinstance(each, Instance))

    def overrides(self, resolver: Resolver, member: Declared, inherited: Declared) -> bool:
        """A getter and a setter of one name are different members."""
        ours, theirs = set(member.symbol.modifiers), set(inherited.symbol.modifiers)
        if member.symbol.name.startswith("_") and member.unit is not inherited.unit:
            return libraries.library_of(resolver, member.unit) is libraries.library_of(resolver, inherited.unit)
        return ours == theirs or bool(ours & theirs)

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        values = resolver.evaluate(unit, operands[0])
        if name == AWAITED:
            for _ in range(_MOST_FUTURES):
                values = union(_awaited(resolver, unit, each) for each in values)
            return values
        return _common(resolver, tuple(_as_collection(resolver, each) for each in values))


def _awaited(resolver: Resolver, unit: Unit, value: Value) -> Values:
    future = resolver.values_of(resolver.builtin(unit, "Future"))[0]
    seen = resolver.as_ancestor(value, future.symbol) if isinstance(future, Class) else None
    if seen is None:
        return () if isinstance(value, External) and value.depth == 2 else (value,)
    return seen.arguments[0] if seen.arguments else ()


def _as_collection(resolver: Resolver, value: Value) -> Value:
    if isinstance(value, Tuple) and value.whole:
        return Instance(value.whole.symbol, (_common(resolver, union(value.items)),))
    return value


def _common(resolver: Resolver, values: Values) -> Values:
    instances = [each for each in values if isinstance(each, Instance)]
    if len(values) < 2 or not instances:
        return values
    if len(instances) < len(values):
        return ()
    for ancestor in resolver.ancestry(instances[0].symbol):
        if isinstance(ancestor, Instance):
            seen = [resolver.as_ancestor(each, ancestor.symbol) for each in instances]
            if all(seen):
                return (max(filter(None, seen), key=lambda each: any(each.arguments)),)
    return ()


RULES = DartRules()
