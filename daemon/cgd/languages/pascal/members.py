"""Members, and what they override.

Invariant: a member hides those of its name in its ancestors, unless it says `overload`. A helper
is asked only for what the type itself lacks.
"""

from collections.abc import Iterator

from cgd.facts import NONE, Edge, Is, Role, space_name
from cgd.languages.pascal.vocabulary import GENERIC, HELPERS, OVERRIDE
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
from cgd.semantics.values import Class, Declared, Entries, Entry, External, Found, Instance, Space, Value, union

_OF_ALL_OBJECTS = """
    create destroy free freeinstance newinstance disposeof classname classnameis classtype classparent classinfo
    instancesize inheritsfrom tostring equals gethashcode getinterface unitname qualifiedclassname dispatch
    afterconstruction beforedestruction methodaddress methodname fieldaddress queryinterface _addref _release refcount
"""
OF_ALL_OBJECTS = frozenset(_OF_ALL_OBJECTS.split())


def symbol_of(resolver: Resolver, entry: Entry) -> Declared | None:
    if isinstance(entry, Found) and entry.binding.symbol != NONE:
        return resolver.symbol_at(entry.unit, entry.binding.symbol)
    return None


def unhidden(resolver: Resolver, entries: Entries) -> Entries:
    """Of the namesakes in a whole ancestry, nearest first, return those that can be seen."""
    kept: list[Entry] = []
    signatures: set[str] = set()
    last_owner, is_closed = None, False
    for entry in entries:
        symbol = symbol_of(resolver, entry)
        owner = symbol and (symbol.unit, symbol.symbol.parent)
        if kept and (symbol is None or (is_closed and owner != last_owner)):
            break
        types, *words = symbol.symbol.modifiers if symbol and symbol.symbol.modifiers else ("",)
        if owner == last_owner or types not in signatures:
            kept.append(entry)
        signatures.add(types)
        last_owner = owner
        is_closed = not (symbol and (symbol.flags & Is.OVERLOAD or OVERRIDE in words))
    return tuple(kept)


def from_helpers(resolver: Resolver, rules: Rules, value: Value, name: str, role: int) -> Entries:
    space = Space(space_name("pascal", HELPERS, ""), rules)
    for ancestor in resolver.ancestry(value.symbol) if isinstance(value, Class | Instance) else (value,):
        helped = ancestor.symbol.symbol.name if isinstance(ancestor, Instance) else getattr(ancestor, "name", "")
        helpers = resolver.values_of(resolver.declared_members(space, helped.lower().partition(GENERIC)[0], Role.ANY))
        fitting = [each.symbol for each in helpers if isinstance(each, Class) and _helps(resolver, each, ancestor)]
        offers = [found for each in fitting if (found := resolver.own_members(each, name, role))]
        if offers:  # Of several helpers only one is in force, and which is not worked out.
            return offers[0] if len(offers) == 1 else ()
    return ()


def _helps(resolver: Resolver, helper: Class, value: Value) -> bool:
    subjects = resolver.evaluate(helper.symbol.unit, helper.symbol.symbol.subject)
    if isinstance(value, External):
        return any(isinstance(each, External) for each in subjects)
    return isinstance(value, Instance) and any(getattr(each, "symbol", None) is value.symbol for each in subjects)


def overridden(resolver: Resolver, method: Declared) -> Iterator[tuple[int, Declared]]:
    """Yield the method that one overrides, and those of its class's own interfaces that it implements."""
    owner = resolver.symbol_at(method.unit, method.symbol.parent)
    if not owner.symbol.bases or owner.flags & Is.INTERFACE:
        return
    for base in resolver.bases(owner):
        if not isinstance(base, Instance):
            continue
        is_interface = base.symbol.flags & Is.INTERFACE
        if is_interface or OVERRIDE in method.symbol.modifiers:
            ancestors = [each.symbol for each in resolver.ancestry(base.symbol) if isinstance(each, Instance)]
            alike = [each for each in ancestors if each.flags & Is.INTERFACE == is_interface]
            yield from ((Edge.OVERRIDES, each) for each in _same_method(resolver, alike, method)[:1])


def _same_method(resolver: Resolver, ancestors: list[Declared], method: Declared) -> list[Declared]:
    entries = union(resolver.own_members(each, method.symbol.name.lower()) for each in ancestors)
    namesakes = [each for entry in entries if (each := symbol_of(resolver, entry)) and each.flags & Is.VIRTUAL]
    exact = [each for each in namesakes if each.symbol.modifiers[0] == method.symbol.modifiers[0]]
    # A type may be spelt otherwise, as a generic's parameter is, which only matters among overloads.
    is_alone = not method.flags & Is.OVERLOAD
    return exact or [
        each for each in namesakes if is_alone and len(each.symbol.parameters) == len(method.symbol.parameters)
    ]
