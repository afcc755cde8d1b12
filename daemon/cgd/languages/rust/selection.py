"""Which of a member's candidates a call means.

Invariant: a trait's method is a candidate only where the trait is in scope, or is a bound of the
receiver. A call through a trait's name leads to an `impl` only if the type is known.
"""

from collections.abc import Hashable

from cgd.facts import NONE, Expr, InRole, Is, Member, Name, Role
from cgd.languages.rust import cargo, conditions, members, terms
from cgd.languages.rust.terms import text_of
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
    Unit,
    Value,
    Values,
)

_FORWARDS = {"to_string": (External("std.Display"), "fmt"), "parse": (External("std.FromStr"), "from_str")}
# To weigh more at every call would take quadratic time. `From`, which most often has so many, is indexed.
_MOST_RIVALS = 200
_OUTSIDE: Entries = (External("", 2),)


def method(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """`x.name(...)`. The operands are perhaps its shape, such as `&2`, then a name in its scope and the member."""
    *shapes, here, member = operands
    shape = text_of(shapes[0]) if shapes else ""
    entries = resolver.look_up(unit, member, role)
    first = entries[0] if entries else None
    if not isinstance(first, Found) or (len(entries) == 1 and not first.unit.path):
        return entries
    if len(entries) > _MOST_RIVALS:
        return ()
    if shape and first.defines and isinstance(first.receiver, Instance):
        # A trait's `&self` method wins over an inherent `&mut self` one; here only the count can show that.
        declared = resolver.symbol_at(first.unit, first.binding.symbol).symbol
        if shape.removeprefix(terms.BY_REFERENCE) != str(len(declared.parameters)):
            impls = members.impls_for(resolver, unit, first.receiver)
            entries = members.from_impls(resolver, impls, first.receiver, declared.name, role) or entries
    if len(entries) > 1 and shape.startswith(terms.BY_REFERENCE):
        entries = tuple(entry for entry in entries if _consumes_reference(resolver, entry)) or entries
    return _visible(resolver, unit, here, entries, None)


def _consumes_reference(resolver: Resolver, entry: Entry) -> bool:
    """Whether a method takes `self` in an `impl` for `&T`."""
    owner = _owner(resolver, entry)
    if owner is None or not isinstance(entry, Found) or terms.BY_REFERENCE not in owner.symbol.modifiers:
        return False
    return terms.BY_VALUE in resolver.symbol_at(entry.unit, entry.binding.symbol).symbol.modifiers


def path(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """`A::name(...)`. The operands are a name in its scope, its first argument, its wanted type and the member."""
    here, first, wanted, member = operands
    assert isinstance(member, Member)
    for owner in resolver.evaluate(unit, member.base, Role.TYPE):
        if _may_be_trait(owner) and (found := _through_trait(resolver, unit, owner, member.name, first, wanted)):
            return found
        converts = member.name == "from" and (_is_outside(owner) or len(resolver.look_up(unit, member, role)) > 1)
        if converts and (found := _converter(resolver, unit, (owner,), first)):
            return found
    return _visible(resolver, unit, here, resolver.look_up(unit, member, role), first)


def _may_be_trait(owner: Value) -> bool:
    if isinstance(owner, External):
        return members.bare_name(owner)[:1].isupper()
    return isinstance(owner, Class) and bool(owner.symbol.flags & Is.INTERFACE) and not owner.is_this


def _through_trait(resolver: Resolver, unit: Unit, trait: Value, name: str, first: Expr, wanted: Expr) -> Entries:
    """A method is that of its first argument's type, and a function with no `self` that of the wanted type."""
    declared = resolver.own_members(trait.symbol, name) if isinstance(trait, Class) else ()
    if isinstance(trait, Class) and not declared:
        return ()
    for subject, is_method in ((first, True), (wanted, False)):
        if declared and _is_method(resolver, declared) != is_method:
            continue
        for value in resolver.evaluate(unit, subject):
            found = resolver.remember(_of_trait, unit, value, trait, name, Role.CALLABLE)
            if 0 < len(found) <= _MOST_RIVALS and _is_method(resolver, found) == is_method:
                if _is_outside(value) and isinstance(trait, External):
                    return () if is_method else _taking(resolver, unit, found, first)
                return _best(resolver, unit, found, None if is_method else first)
    return ()


def _is_method(resolver: Resolver, entries: Entries) -> bool:
    functions = resolver.values_of(entries[:1], Role.CALLABLE)
    return any(isinstance(each, Function) and each.symbol.flags & Is.UNBOUND for each in functions)


def qualified(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """`<T as Trait>::name`. The operands are a value of the type, and the trait's member."""
    subject, member = operands
    assert isinstance(member, Member) and isinstance(member.base, InRole)
    for trait in resolver.evaluate(unit, member.base, Role.TYPE):
        for value in resolver.evaluate(unit, subject):
            if found := _of_trait(resolver, unit, value, trait, member.name, role):
                return found
    return resolver.look_up(unit, member, role)


def conversion(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """`x.into()`, which runs the wanted type's `From`. The operands are that type, then those of `method`."""
    wanted, *call = operands
    member = call[1]
    assert isinstance(member, Member)
    written = method(resolver, unit, tuple(call), role)
    if any(isinstance(entry, Found) and entry.unit.path for entry in written):
        return written
    return _converter(resolver, unit, resolver.evaluate(unit, wanted), member.base) or written


def forwarded(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """`to_string` or `parse`, which only run a type's `Display` or `FromStr`. The operands are as for `conversion`."""
    subject, *call = operands
    written = method(resolver, unit, tuple(call), role)
    if not written or any(isinstance(entry, Found) and entry.unit.path for entry in written):
        return written
    trait, name = _FORWARDS[terms.last_name(call[1])]
    for value in resolver.evaluate(unit, subject):
        if found := resolver.remember(_of_trait, unit, value, trait, name, role):
            return found
    return written


def _converter(resolver: Resolver, unit: Unit, targets: Values, argument: Expr) -> Entries:
    """Return the project's `From::from` that makes a type of exactly an argument's."""
    for target in resolver.instances(targets):
        for index in resolver.remember(_converters, unit, target):
            given = resolver.evaluate(unit, argument)[:1] if index else ()
            found = tuple(entry for value in given for key in members.identities(value) for entry in index.get(key, ()))
            if exact := _best(resolver, unit, _taking(resolver, unit, found, argument), None):
                return exact
    return ()


def _converters(resolver: Resolver, unit: Unit, target: Value) -> tuple[dict[Hashable, list[Entry]]]:
    """Sort the project's `From::from` that make a type by the type that each takes."""
    index: dict[Hashable, list[Entry]] = {}
    for entry in _of_trait(resolver, unit, target, External("std.From"), "from", Role.CALLABLE):
        for function in resolver.values_of((entry,), Role.CALLABLE):
            for taken in resolver.parameter_of(function, 0)[:1] if isinstance(function, Function) else ():
                index.setdefault(members.identity(taken), []).append(entry)
    return (index,)


def _taking(resolver: Resolver, unit: Unit, entries: Entries, argument: Expr) -> Entries:
    return tuple(entry for entry in entries if _takes(resolver, entry, resolver.evaluate(unit, argument)))


def _of_trait(resolver: Resolver, unit: Unit, value: Value, trait: Value, name: str, role: int) -> Entries:
    if not isinstance(value, Instance | External):
        return ()
    receiver = Class(value.symbol, value.arguments) if isinstance(value, Instance) else value
    impls = [
        (impl, variables)
        for impl, variables in members.impls_for(resolver, unit, value)
        if any(members.same_type(base, trait) for base in resolver.bases(impl))
    ]
    if found := members.from_impls(resolver, impls, receiver, name, role):
        return found
    if isinstance(trait, Class) and (seen := resolver.as_ancestor(value, trait.symbol)):
        return members.bound(resolver.own_members(trait.symbol, name, role), receiver, resolver.variables_of(seen))
    return ()


def _owner(resolver: Resolver, entry: Entry) -> Declared | None:
    """Return the project's `impl` or trait that a member is written in."""
    if not isinstance(entry, Found) or entry.receiver is None or not entry.unit.path or entry.binding.symbol == NONE:
        return None
    return resolver.symbol_at(entry.unit, resolver.symbol_at(entry.unit, entry.binding.symbol).symbol.parent)


def _trait(resolver: Resolver, entry: Entry) -> Value | None:
    owner = _owner(resolver, entry)
    if owner is None or owner.flags & Is.INTERFACE:
        return Instance(owner) if owner else None
    return next(iter(resolver.bases(owner)), None) if owner.symbol.subject and owner.symbol.bases else None


def _visible(resolver: Resolver, unit: Unit, here: Expr, entries: Entries, argument: Expr) -> Entries:
    if len(entries) > _MOST_RIVALS:
        return ()
    kept = []
    for entry in entries:
        trait = _trait(resolver, entry)
        if trait is None or not isinstance(entry, Found):
            kept.append(entry)
        elif isinstance(trait, Instance) and not trait.symbol.is_builtin:
            if _is_bound_of(resolver, entry.receiver, trait) or _in_scope(resolver, unit, here, trait):
                kept.append(entry)
        # An outside type has other implementations of an outside trait, so only the argument can tell.
        elif not _is_outside(entry.receiver) or _takes(resolver, entry, resolver.evaluate(unit, argument)):
            kept.append(entry)
    if not kept:
        return _OUTSIDE if any(isinstance(entry, Found) and _is_outside(entry.receiver) for entry in entries) else ()
    if len(kept) > 1:
        kept = [entry for entry in kept if _in_scope(resolver, unit, here, _trait(resolver, entry))] or kept
    return _best(resolver, unit, tuple(kept), argument)


def _is_outside(value: Value | None) -> bool:
    return isinstance(value, External) or (isinstance(value, Class | Instance) and value.symbol.is_builtin)


def _is_bound_of(resolver: Resolver, receiver: Value | None, trait: Instance) -> bool:
    if not isinstance(receiver, Class | Instance):
        return False
    bounds = (receiver, *resolver.remember(members.supertraits, receiver.symbol))
    return any(members.same_type(each, trait) for each in bounds)


def _in_scope(resolver: Resolver, unit: Unit, here: Expr, trait: Value | None) -> bool:
    if not isinstance(here, Name) or not isinstance(trait, Instance | External):
        return trait is None
    name = members.bare_name(trait) if isinstance(trait, External) else trait.symbol.symbol.name
    return any(
        members.same_type(each, trait)
        for spelling in (name, terms.anonymous(name))
        for each in resolver.evaluate(unit, Name(spelling, here.scope, here.position), Role.TYPE)
    )


def _takes(resolver: Resolver, entry: Entry, arguments: Values) -> bool:
    """Whether a function's first parameter is surely of an argument's type."""
    for function in resolver.values_of((entry,), Role.CALLABLE):
        parameters = resolver.parameter_of(function, 0) if isinstance(function, Function) else ()
        if parameters and arguments and members.same_type(parameters[0], arguments[0]):
            return members.unify(parameters, arguments, {})
    return False


def _best(resolver: Resolver, unit: Unit, entries: Entries, argument: Expr) -> Entries:
    """Narrow rivals down by `#[cfg]`, by the argument, and to the `impl` that is not for a reference."""
    if len(entries) < 2:
        return entries
    entries = tuple(entry for entry in entries if _is_compiled(resolver, _owner(resolver, entry))) or entries
    if len(entries) > 1:
        entries = _taking(resolver, unit, entries, argument) or entries
    owners = [_owner(resolver, entry) for entry in entries]
    plain = [
        entry
        for entry, owner in zip(entries, owners, strict=True)
        if not owner or terms.BY_REFERENCE not in owner.symbol.modifiers
    ]
    return tuple(plain) or entries


def _is_compiled(resolver: Resolver, impl: Declared | None) -> bool:
    return impl is None or all(
        conditions.holds(word.removeprefix(terms.CONDITION), cargo.package_of(resolver, impl.unit.path).features)
        for word in impl.symbol.modifiers
        if word.startswith(terms.CONDITION)
    )
