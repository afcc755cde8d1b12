"""`implements` and `overrides`, from method sets.

Invariant: no type is compared with every interface. An interface is published under one of its
methods, and those that share it are told apart by their rarest method, so a type meets few besides
those that it implements. A type counts if either it or its pointer has the methods.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from cgd.facts import Is, Literal, Role
from cgd.languages.go import members, names, packages
from cgd.languages.go.signatures import Signature, signature_of
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Declared, External, Found, Function, Instance, Space, Value, Values

Key = tuple[str, str]
"""A method's name and, unless that is exported, its package's folder."""


class MethodSet(NamedTuple):
    methods: dict[Key, Function]
    unseen: frozenset[str]
    """The outside types whose methods it has too, though they are not known."""


def _key(method: Declared) -> Key:
    name = method.symbol.name
    return name, "" if names.is_exported(name) else packages.folder_of(method.unit)


def _symbols(resolver: Resolver, entries: tuple[Found, ...]) -> list[Declared]:
    return [resolver.symbol_at(entry.unit, entry.binding.symbol) for entry in entries]


def _method_set(resolver: Resolver, symbol: Declared) -> tuple[MethodSet]:
    methods: dict[Key, Function] = {}
    taken: set[Key] = set()
    unseen: set[str] = set()
    for holders in members.levels(resolver, Instance(symbol)):
        level: dict[Key, Function | None] = {}
        for holder in holders:
            for key, method in dict(_members_of(resolver, symbol, holder, unseen)).items():
                level[key] = None if key in level else method
        methods.update({key: method for key, method in level.items() if method and key not in taken})
        taken.update(level)
    return (MethodSet(methods, frozenset(unseen)),)


def _members_of(
    resolver: Resolver, user: Declared, holder: members.Holder, unseen: set[str]
) -> Iterator[tuple[Key, Function | None]]:
    """Return a type's own methods, and its fields, which hide deeper methods."""
    for shape in reversed(_with_standard(resolver, user, holder.shapes)):
        if isinstance(shape, Instance) and len(members.embedded(resolver, shape)) < len(shape.symbol.symbol.bases):
            unseen.add(repr(shape.symbol))  # It embeds something that cannot be found.
        if isinstance(shape, External):
            unseen.add(shape.name)
        elif isinstance(shape, Instance) and shape.symbol.flags & Is.INTERFACE:
            variables = resolver.variables_of(shape)
            for name in resolver.member_names(shape.symbol):
                for method in resolver.values_of(resolver.own_members(shape.symbol, name)):
                    if isinstance(method, Function):
                        yield _key(method.symbol), Function(method.symbol, None, variables)
        elif isinstance(shape, Instance) and shape.symbol.symbol.bases:
            folder = packages.folder_of(shape.symbol.unit)
            for name in resolver.member_names(shape.symbol):
                yield (name, "" if names.is_exported(name) else folder), None
    if holder.named and not holder.named.symbol.is_builtin:
        owner, variables = holder.named.symbol, resolver.variables_of(holder.named)
        for each in _symbols(resolver, packages.beside(resolver, owner.unit, names.method_of(owner.symbol.name))):
            yield _key(each), Function(each, None, variables)


def _with_standard(resolver: Resolver, user: Declared, shapes: Values) -> list[Value]:
    """Put the prelude's copy in the place of each of the standard library's interfaces."""
    found: list[Value] = []
    for shape in shapes:
        known = resolver.builtin(user.unit, names.in_prelude(shape.name, "I")) if isinstance(shape, External) else ()
        copies = resolver.instances(resolver.values_of(known, Role.TYPE))
        found += members.with_embedded(resolver, copies[0]) if copies and isinstance(copies[0], Instance) else [shape]
    return found


def _signature(resolver: Resolver, method: Function) -> Signature:
    return resolver.remember(signature_of, method)[0]


def _by_rarest_name(resolver: Resolver, space: Space, name: str) -> tuple[dict[str, tuple[Found, ...]]]:
    """Sort the interfaces under a name by their rarest method; by "" if they declare none.

    It reads only their bindings, which list their methods, so that those who ask depend on little.
    """
    listed = {
        entry: (entry.binding.value.text or "").split() if isinstance(entry.binding.value, Literal) else [""]
        for entry in packages.published(resolver, space, name)
    }
    counts = Counter(method for methods in listed.values() for method in methods)
    index: dict[str, list[Found]] = {}
    for entry, methods in listed.items():
        index.setdefault(min(methods, key=counts.__getitem__), []).append(entry)
    return ({method: tuple(entries) for method, entries in index.items()},)


def _by_rarest_signature(
    resolver: Resolver, space: Space, name: str, rarest: str
) -> tuple[dict[Key, dict[Hashable, list[Declared]]]]:
    """Sort the interfaces that names do not tell apart by a method, with its types if they are fixed."""
    features: dict[Declared, list[tuple[Key, Hashable]]] = {}
    for interface in _symbols(resolver, resolver.remember(_by_rarest_name, space, name)[0][rarest]):
        for wanted in resolver.remember(_method_set, interface):
            typed = [(key, _signature(resolver, method).types) for key, method in wanted.methods.items()]
            features[interface] = [(key, None if None in types else types) for key, types in typed]
    counts = Counter(feature for listed in features.values() for feature in listed)
    index: dict[Key, dict[Hashable, list[Declared]]] = {}
    for interface, listed in features.items():
        if listed:
            key, types_if_fixed = min(listed, key=counts.__getitem__)
            index.setdefault(key, {}).setdefault(types_if_fixed, []).append(interface)
    return (index,)


def _candidates(resolver: Resolver, symbol: Declared, own: MethodSet) -> list[Declared]:
    everywhere = packages.space(symbol.unit, names.INTERFACES)
    places = [(everywhere, names.STANDARD_ONLY)]
    for (name, _), method in own.methods.items():
        space = everywhere if names.is_exported(name) else packages.space(method.symbol.unit, f"./{names.INTERFACES}")
        places.append((space, names.with_arity(method.symbol.symbol)))
    own_names = dict.fromkeys(["", *(name for name, _ in own.methods)]).keys()
    found: list[Declared] = []
    for space, name in places:
        for rarest in sorted(resolver.remember(_by_rarest_name, space, name)[0].keys() & own_names):
            for index in resolver.remember(_by_rarest_signature, space, name, rarest):
                for key in sorted(index.keys() & own.methods.keys()):
                    found += index[key].get(None, ())
                    found += index[key].get(_signature(resolver, own.methods[key]).types, ())
    return found


def _satisfies(resolver: Resolver, own: MethodSet, interface: Declared) -> bool:
    return any(
        wanted.methods
        and wanted.unseen <= own.unseen
        and wanted.methods.keys() <= own.methods.keys()
        and all(
            _signature(resolver, method).admits(_signature(resolver, own.methods[key]))
            for key, method in wanted.methods.items()
        )
        for wanted in resolver.remember(_method_set, interface)
    ) and not _is_constraint(resolver, interface)


def _is_constraint(resolver: Resolver, interface: Declared) -> bool:
    return any(
        isinstance(each, Instance) and (each.symbol.symbol.modifiers or not each.symbol.flags & Is.INTERFACE)
        for each in members.with_embedded(resolver, Instance(interface))
    )


def _embedders(resolver: Resolver, symbol: Declared, space: str) -> tuple[Declared, ...]:
    """Return the types that embed one, among those that a space lists."""
    unit, name = symbol.unit, symbol.symbol.name
    places = [(f"./{space}", name)]
    if names.is_exported(name):
        spellings = {resolver.note(unit, "package"), names.usual_name(packages.folder_of(unit))}
        places += [(space, f"{package}.{name}") for package in sorted(filter(None, spellings))]
    found: list[Declared] = []
    for where, key in places:
        for index in resolver.remember(_by_embedded, packages.space(unit, where), key):
            found += index.get(symbol, ())
    return tuple(found)


def _by_embedded(resolver: Resolver, space: Space, name: str) -> tuple[dict[Declared, list[Declared]]]:
    index: dict[Declared, list[Declared]] = {}
    for embedder in _symbols(resolver, packages.published(resolver, space, name)):
        for base in resolver.bases(embedder):
            if isinstance(base, Instance):
                index.setdefault(base.symbol, []).append(embedder)
    return (index,)


def _asserted(resolver: Resolver, symbol: Declared) -> list[Declared]:
    if symbol.symbol.parent:
        return []
    package = packages.package_of(resolver, symbol.unit)
    values = resolver.values_of(packages.published(resolver, package, names.assertions_of(symbol.symbol.name)))
    return [each.symbol for each in values if isinstance(each, Instance) and each.symbol.flags & Is.INTERFACE]


def implemented(resolver: Resolver, symbol: Declared) -> tuple[Declared, ...]:
    """Return the interfaces that a concrete type implements. Empty ones are left out."""
    sets = resolver.remember(_method_set, symbol)
    if not sets or not (sets[0].methods or sets[0].unseen):
        return ()
    own = sets[0]
    # What is in sight must not contradict an assertion: the code may be in the middle of a change.
    found = [each for each in _asserted(resolver, symbol) if _may_satisfy(resolver, own, each)]
    waiting = _candidates(resolver, symbol, own) + found
    seen = set()
    for interface in waiting:
        if interface not in seen:
            seen.add(interface)
            if _satisfies(resolver, own, interface):
                found.append(interface)
                waiting += resolver.remember(_embedders, interface, names.UNIONS)
    return tuple(dict.fromkeys(found))


def _may_satisfy(resolver: Resolver, own: MethodSet, interface: Declared) -> bool:
    return any(
        (wanted.methods or wanted.unseen) and (own.unseen or wanted.methods.keys() <= own.methods.keys())
        for wanted in resolver.remember(_method_set, interface)
    )


def overridden(resolver: Resolver, symbol: Declared) -> tuple[dict[str, dict[Declared, None]]]:
    """Return the interface methods that each of a type's own stands for, in itself or in a struct that embeds it."""
    found: dict[str, dict[Declared, None]] = {}
    users, seen = [symbol], {symbol}
    home = packages.folder_of(symbol.unit), symbol.symbol.name
    for user in users:
        further = [each for each in _embedders(resolver, user, names.EMBEDDERS) if each not in seen]
        users += further
        seen.update(further)
        for own in resolver.remember(_method_set, user):
            for interface in resolver.remember(implemented, user):
                for key, wanted in resolver.remember(_method_set, interface)[0].methods.items():
                    given = own.methods[key].symbol if key in own.methods else None
                    if given and (packages.folder_of(given.unit), given.symbol.container) == home:
                        found.setdefault(key[0], {})[wanted.symbol] = None
    return (found,)
