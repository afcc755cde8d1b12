"""The edges that follow from Swift's inheritance clauses.

Invariant: a conformance counts for the type and for all its members, whichever extension states it.
"""

from collections.abc import Iterator

from cgd.facts import Bound, Edge, Is, Role
from cgd.languages.swift.fitting import same_signature
from cgd.languages.swift.lineage import bare, lineage, owner_of
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Declared, Found, Function, Instance, Value


def _parts(resolver: Resolver, value: Value) -> Iterator[Declared]:
    """Return the declaration of a type, and its extensions."""
    for each in lineage(resolver, value):
        if isinstance(each, Instance):
            subjects = resolver.evaluate(each.symbol.unit, each.symbol.symbol.subject)
            if bare(value) in (bare(each), *map(bare, subjects)):
                yield each.symbol


def base_edges(resolver: Resolver, symbol: Declared) -> Iterator[tuple[int, Declared]]:
    for part in _parts(resolver, Instance(symbol)):
        for base in resolver.bases(part):
            if isinstance(base, Instance):
                conforms = base.symbol.flags & Is.INTERFACE and not symbol.flags & Is.INTERFACE
                yield Edge.IMPLEMENTS if conforms else Edge.EXTENDS, base.symbol


def override_edges(resolver: Resolver, member: Declared) -> Iterator[tuple[int, Declared]]:
    """A member overrides the nearest match along each base, and a default overrides its requirement."""
    owner = owner_of(resolver, member)
    if owner is None:
        return
    parts = list(_parts(resolver, owner))
    if parts and parts[0].flags & Is.INTERFACE and (required := _matches(resolver, parts[0], member)):
        yield from ((Edge.OVERRIDES, each) for each in required)
        return
    for base in (base for part in parts for base in resolver.bases(part)):
        for ancestor in lineage(resolver, base):
            if isinstance(ancestor, Instance) and (found := _matches(resolver, ancestor.symbol, member)):
                yield from ((Edge.OVERRIDES, each) for each in found)
                break


def _matches(resolver: Resolver, holder: Declared, member: Declared) -> list[Declared]:
    """What is not a protocol's requirement can only be overridden in so many words."""
    words = member.symbol.modifiers
    if not holder.flags & Is.INTERFACE and "override" not in words:
        return []
    is_static = "static" in words or "class" in words
    found = [
        resolver.symbol_at(each.unit, each.binding.symbol)
        for each in resolver.own_members(holder, member.symbol.name, Role.VALUE)
        if isinstance(each, Found)
        and not each.binding.roles & Role.TYPE
        and bool(each.binding.traits & Bound.STATIC) == is_static
    ]
    found = [
        each
        for each in found
        if each is not member
        and (each.flags ^ member.flags) & Is.OVERLOAD == 0
        and same_signature(resolver, Function(member), Function(each))
    ]
    alike = [each for each in found if ("async" in each.symbol.modifiers) == ("async" in words)]
    return alike or found
