"""How Kotlin is linked.

Invariant: a name is tried as a local, then on each implicit receiver, then among the imports and
the package; for a call, the first of those that can take the arguments wins.
"""

from collections.abc import Iterator
from typing import ClassVar

from cgd.facts import NONE, Apply, Binding, Bound, Call, Defined, Expr, Extended, Intrinsic, Is, Name, Role
from cgd.languages.java import methods
from cgd.languages.jvm import intrinsics, overloads, packages, types
from cgd.languages.jvm.intrinsics import Operands, Operation
from cgd.languages.jvm.packages import Package
from cgd.languages.jvm.rules import JvmRules
from cgd.languages.jvm.words import FOR_JAVA, ROOT_PACKAGES
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    Entry,
    External,
    Found,
    Function,
    Instance,
    Module,
    Unit,
    Value,
    all_external,
    union,
)

_USUAL_ROOTS = frozenset(("java", "javax", "kotlin", "kotlinx", "android", "androidx", "com", "org", "net", "io"))


def _symbol(resolver: Resolver, entry: Entry) -> Declared | None:
    if isinstance(entry, Found) and entry.binding.symbol != NONE:
        return resolver.symbol_at(entry.unit, entry.binding.symbol)
    return None


def _is_usable(resolver: Resolver, unit: Unit, entry: Entry) -> bool:
    symbol = _symbol(resolver, entry)
    if symbol is None or symbol.is_builtin:
        return True
    if isinstance(entry, Found) and isinstance(entry.receiver, Class) and symbol.unit.rules is unit.rules:
        return bool(entry.binding.traits & Bound.STATIC)
    return FOR_JAVA not in symbol.symbol.modifiers and methods.is_accessible(resolver, unit, symbol)


def _read(resolver: Resolver, unit: Unit, member: Extended, role: int) -> Entries:
    """Look up a member or extension. As a value, it may also be a getter that Java declares."""
    found = tuple(each for each in resolver.look_up(unit, member, role) if _is_usable(resolver, unit, each))
    if role != Role.VALUE or not (all_external(found) or packages.is_from_java(found[0])):
        return found
    name = member.name
    getter = name if name.startswith("is") and name[2:3].isupper() else f"get{name[:1].upper()}{name[1:]}"
    for base in resolver.evaluate(unit, member.base):
        for entry in resolver.members(base, getter, Role.CALLABLE) if isinstance(base, Instance) else ():
            symbol = _symbol(resolver, entry)
            if isinstance(entry, Found) and symbol and packages.is_from_java(entry) and not symbol.symbol.parameters:
                binding = Binding(Apply(Defined(symbol.index)), symbol.index)
                return (Found(entry.unit, binding, entry.receiver, entry.variables),)
    return found


def _property(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    member = operands[0]
    return _read(resolver, unit, member, Role.VALUE) if isinstance(member, Extended) else ()


def _implicit(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """A name with no receiver written before it. The operands are the implicit receivers, then the name."""
    use = operands[-1]
    if not isinstance(use, Extended):
        return ()
    call = None if use.call == NONE else unit.facts.calls[use.call]
    outside: Entries = ()
    misfit: Entries = ()
    for found in _levels(resolver, unit, operands[:-1], use, Role.CALLABLE if role == Role.CALLABLE else Role.VALUE):
        if all_external(found):
            outside = found or outside
        elif call is None or _takes(resolver, unit, found, call):
            return found
        elif any(isinstance(each, Found) and each.defines for each in found):
            misfit = misfit or found
    return outside or misfit


def _levels(resolver: Resolver, unit: Unit, receivers: Operands, use: Extended, role: int) -> Iterator[Entries]:
    written = use.written
    if written.position:  # Only a local has one.
        yield resolver.look_up(unit, written, role)
    for each in receivers:
        yield _read(resolver, unit, Extended(Intrinsic("native", (each,)), use.name, written, use.call), role)
    scopes, index = unit.facts.scopes, written.scope
    outermost: list[int] = []
    while index != NONE:
        outermost, index = [*outermost[-2:], index], scopes[index].parent
    for index in outermost:  # The imports by name, the package, and the wildcard imports.
        yield intrinsics.unaliased(resolver, resolver.look_up(unit, Name(use.name, index, 0), role), role)


def _takes(resolver: Resolver, unit: Unit, found: Entries, call: Call) -> bool:
    values = resolver.values_of(tuple(each for each in found if not isinstance(each, External)), Role.CALLABLE)
    for value in values:
        if isinstance(value, Instance):
            if _is_invocable(resolver, value):
                return True
        elif not isinstance(value, Function):
            if not isinstance(value, External) or value.depth != 1:
                return True
        elif _is_function_value(value) or overloads.applies(resolver, unit, value, call):
            return True
    return not values


def _is_function_value(function: Function) -> bool:
    return bool(function.symbol.flags & Is.HIDDEN) and not function.symbol.flags & Is.OVERLOAD


def _is_invocable(resolver: Resolver, value: Instance) -> bool:
    return not all_external(resolver.members(value, "invoke", Role.CALLABLE))


def _wanted(resolver: Resolver, unit: Unit, target: Expr) -> Function | None:
    """Return the function type that a lambda is written for."""
    return types.signature_of(resolver, next(iter(resolver.evaluate(unit, target)), None))


def _receiver(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    wanted = _wanted(resolver, unit, operands[0])
    return types.subject_of(resolver, wanted) if wanted else ()


def _this(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """In a lambda, its own receiver or else the one around it. In a lambda of unknown type, it is unknown."""
    if (wanted := _wanted(resolver, unit, operands[0])) is None:
        return ()
    return types.subject_of(resolver, wanted) if wanted.symbol.symbol.subject else resolver.evaluate(unit, operands[1])


def _it(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    if (wanted := _wanted(resolver, unit, operands[0])) is None:
        return ()
    return resolver.parameter_of(wanted, 0) if methods.arity(wanted) else resolver.evaluate(unit, operands[1])


def _referenced(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """What `::name` means, unless it has overloads."""
    found = resolver.look_up(unit, operands[0], Role.CALLABLE)
    own = [each for each in found if isinstance(each, Found)]
    nearest = [each for each in own if _owner(resolver, each) == _owner(resolver, own[0])]
    return tuple(nearest) if len(nearest) == 1 and own[0].defines else ()


def _owner(resolver: Resolver, entry: Found) -> tuple[Unit, int] | None:
    symbol = _symbol(resolver, entry)
    return (symbol.unit, symbol.symbol.parent) if symbol and symbol.symbol.parent else None


def _superclass(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    types_ = [each for each in resolver.evaluate(unit, operands[0]) if isinstance(each, Class)]
    for base in union(resolver.bases(each.symbol) for each in types_):
        if not isinstance(base, Instance):
            return (base,)
        if not base.symbol.flags & Is.INTERFACE:
            return (Class(base.symbol, base.arguments),)
    return ()


class KotlinRules(JvmRules):
    call_operator = "invoke"
    operations: ClassVar[dict[str, Operation]] = {
        **intrinsics.OPERATIONS,
        "implicit": _implicit,
        "property": _property,
        "receiver": _receiver,
        "this": _this,
        "it": _it,
        "referenced": _referenced,
        "superclass": _superclass,
    }

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        """An unknown name in lower case may belong to a lambda's unknown receiver, and so to the project."""
        if found := resolver.builtin(unit, name, role):
            return found
        is_root = name in _USUAL_ROOTS or name in (resolver.note(unit, ROOT_PACKAGES) or "").split()
        is_outside = role == Role.TYPE or name[:1].isupper() or (is_root and role == Role.VALUE)
        return (External(name),) if is_outside and role != Role.EXTENSION else ()

    def opened_members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        """A receiver offers its types and extensions here; `_implicit` finds the rest."""
        if isinstance(value, Package | Class) or role in (Role.TYPE, Role.EXTENSION):
            found = resolver.members(value, name, role)
            return () if all_external(found) else found
        return ()

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if not isinstance(value, Module):
            return super().members(resolver, value, name, role)
        # The file's class, on which Java calls an extension with the receiver as first argument.
        found = resolver.declared_members(value, name, role | Role.EXTENSION)
        file_class = Class(resolver.symbol_at(value.unit, 0))
        return tuple(Found(each.unit, each.binding, file_class) for each in found if isinstance(each, Found))

    def callable_members(self, resolver: Resolver, found: Entries) -> Entries:
        """A property that cannot be called does not hide an extension function of its name."""
        found = super().callable_members(resolver, found)
        if len(found) == 1 and isinstance(found[0], Found) and not found[0].defines:
            values = resolver.values_of(found, Role.CALLABLE)
            if values and all(isinstance(each, Instance) and not _is_invocable(resolver, each) for each in values):
                return ()
        return found

    def is_property(self, member: Declared) -> bool:
        return member.symbol.kind != "method"


RULES = KotlinRules()
