"""Fields and methods, promoted ones included, and what containers hold.

Invariant: the shallowest member wins, and two at one depth hide each other. A type that is defined
as another has that one's fields and elements, but not its methods.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cgd.facts import Is
from cgd.languages.go import names, packages
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Declared, Entries, External, Found, Function, Instance, Value, Values, union

# Only a cycle of definitions, which does not compile, is longer.
_LONGEST_CHAIN = 16


def underlying(resolver: Resolver, value: Value) -> Values:
    """Return what a value is made of: a struct, an interface, a function, or something built in or outside."""
    for _ in range(_LONGEST_CHAIN):
        if not isinstance(value, Instance) or value.symbol.symbol.kind != "type":
            return (value,)
        defined_as = resolver.substitute(resolver.result_of(value.symbol), resolver.variables_of(value))
        if not defined_as:
            break
        value = defined_as[0]
    return ()


def core(resolver: Resolver, value: Value) -> Values:
    """Like `underlying`, but through a constraint such as `interface{ ~[]E }` too."""
    for shape in underlying(resolver, value):
        if isinstance(shape, Instance) and shape.symbol.flags & Is.INTERFACE and shape.symbol.symbol.modifiers:
            return resolver.substitute(resolver.result_of(shape.symbol), resolver.variables_of(shape))[:1]
        return (shape,)
    return ()


def embedded(resolver: Resolver, shape: Instance) -> Values:
    if not shape.symbol.symbol.bases:
        return ()
    return resolver.substitute(resolver.bases(shape.symbol), resolver.variables_of(shape))


def can_have_methods(symbol: Declared) -> bool:
    return not symbol.flags & (Is.HIDDEN | Is.INTERFACE) and symbol.symbol.parent == 0


class Holder(NamedTuple):
    """One type among those embedded in another."""

    named: Instance | None
    """The type whose declared methods it has."""
    shapes: Values
    """The struct whose fields it has, or the interfaces whose methods it has; perhaps outside the project."""


def levels(resolver: Resolver, start: Instance) -> Iterator[list[Holder]]:
    """Return a type and then, depth by depth, those that it embeds."""
    level: list[Value] = [start]
    seen: set[Declared] = set()
    while level:
        holders = [_holder(resolver, value) for value in level]
        yield holders
        seen.update(each.symbol for each in level if isinstance(each, Instance))
        structs = [each for holder in holders for each in holder.shapes if isinstance(each, Instance)]
        deeper = union(embedded(resolver, each) for each in structs if each.symbol.symbol.kind == "struct")
        level = [each for each in deeper if not isinstance(each, Instance) or each.symbol not in seen]


def _holder(resolver: Resolver, value: Value) -> Holder:
    shapes = underlying(resolver, value)
    if shapes and isinstance(shapes[0], Instance) and shapes[0].symbol.flags & Is.INTERFACE:
        return Holder(None, with_embedded(resolver, shapes[0]))
    return Holder(value if isinstance(value, Instance) and can_have_methods(value.symbol) else None, shapes)


def with_embedded(resolver: Resolver, interface: Instance) -> Values:
    """Return an interface and all that it embeds, however deep."""
    found: list[Value] = [interface]
    seen = {interface.symbol}
    for each in found:
        if isinstance(each, Instance) and each.symbol.flags & Is.INTERFACE:
            for shape in union(underlying(resolver, base) for base in embedded(resolver, each)):
                if not isinstance(shape, Instance):
                    found.append(shape)
                elif shape.symbol not in seen:
                    seen.add(shape.symbol)
                    found.append(shape)
    return tuple(found)


def select(resolver: Resolver, value: Instance, name: str) -> Entries:
    """Return what `value.name` means."""
    outside: Entries = ()
    for holders in levels(resolver, value):
        found = [entries for holder in holders if (entries := _own_member(resolver, holder, name))]
        if len(found) > 1 and not names.is_exported(name):  # Another package's is another name.
            home = packages.folder_of(value.symbol.unit)
            found = [entries for entries in found if packages.folder_of(entries[0].unit) == home]
        if found:
            return found[0] if len(found) == 1 else ()
        for shape in (shape for holder in holders for shape in holder.shapes):
            if isinstance(shape, External) and names.is_exported(name):
                outside = outside or (External(f"{shape.name}.{name}", 2),)
    if value.symbol.is_builtin:  # The prelude declares only the members whose results matter.
        return (External(f"{value.symbol.symbol.name}.{name}", 2),)
    return outside


def _own_member(resolver: Resolver, holder: Holder, name: str) -> tuple[Found, ...]:
    for shape in holder.shapes:
        if isinstance(shape, Instance) and (entries := resolver.own_members(shape.symbol, name)):
            return _on(resolver, shape, entries)
    if holder.named is None:
        return ()
    symbol = holder.named.symbol
    key = names.method_of(symbol.symbol.name, name)
    methods = resolver.builtin(symbol.unit, key) if symbol.is_builtin else packages.beside(resolver, symbol.unit, key)
    return _on(resolver, holder.named, methods)


def _on(resolver: Resolver, owner: Instance, entries: Entries) -> tuple[Found, ...]:
    found = [entry for entry in entries if isinstance(entry, Found)]
    if not owner.arguments:
        return tuple(found)
    variables = resolver.variables_of(owner)
    return tuple([Found(entry.unit, entry.binding, owner, variables) for entry in found])


def contents(resolver: Resolver, value: Value) -> tuple[Values, Values]:
    """Return the first and second variable of a `range` over a value."""
    for shape in core(resolver, value):
        if isinstance(shape, Function):
            for consumer in union(core(resolver, each) for each in resolver.parameter_of(shape, 0)):
                if isinstance(consumer, Function):
                    return resolver.parameter_of(consumer, 0), resolver.parameter_of(consumer, 1)
        elif isinstance(shape, External):
            return ((shape,), (shape,)) if names.is_self_contained(shape.name) else ((), ())
        elif isinstance(shape, Instance) and shape.symbol.is_builtin:
            match shape.symbol.symbol.name, shape.arguments:
                case "slice", (item,):
                    return (), item
                case "channel", (item,):
                    return item, item
                case "table", (key, item):
                    return key, item
                case _:
                    return (value,), ()  # An integer counts in its own type.
    return (), ()
