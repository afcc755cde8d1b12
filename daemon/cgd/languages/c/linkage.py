"""From a prototype to its definition.

Invariant: where separate programs of one tree define a name, a file is linked with the definition
that is surely nearest to it, or with none.
"""

import posixpath
from collections.abc import Sequence

from cgd.facts import Is, Role
from cgd.languages.c import includes, names
from cgd.languages.c.includes import best, remoteness
from cgd.languages.c.vocabulary import C_LINKAGE, DECLARED, INTERNAL, PROTOTYPE, WEAK, Standing
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Declared, Found, Unit


def symbols_of(resolver: Resolver, entries: Sequence[Found]) -> list[Declared]:
    return [resolver.symbol_at(each.unit, each.binding.symbol) for each in entries if each.binding.symbol > 0]


def candidates(resolver: Resolver, unit: Unit, prototype: Declared, namespace: str) -> list[Declared]:
    """Return the definitions that a declaration may stand for in a file."""
    name = prototype.symbol.name
    beside = dict.fromkeys((unit.path, prototype.unit.path))
    own = symbols_of(resolver, names.published(resolver, beside, names.space(DECLARED, namespace), name, Role.VALUE))
    found = [each for each in own if PROTOTYPE not in each.symbol.modifiers]
    if INTERNAL not in prototype.symbol.modifiers:
        found += symbols_of(resolver, names.linked(resolver, unit, namespace, name, Role.VALUE))
    is_function = prototype.symbol.kind == "function"
    return [
        each
        for each in dict.fromkeys(found)
        if each.symbol.kind != "macro" and (each.symbol.kind == "function") == is_function
    ]


def choose(resolver: Resolver, unit: Unit, header: str | None, definitions: list[Declared]) -> list[Declared]:
    """Return the definition that a file would be linked with, if one stands out."""
    if len(definitions) < 2:
        return definitions

    def cost(definition: Declared) -> tuple[int, ...]:
        path, symbol = definition.unit.path, definition.symbol
        is_foreign, is_aside, distance, is_generic = remoteness(unit.path, path)
        standing = names.standing(resolver, definition.unit, symbol)
        is_unrelated = header not in (None, unit.path, path) and header not in includes.reach(resolver, definition.unit)
        return (
            standing == Standing.FOREIGN, path != unit.path, is_foreign, is_unrelated, standing,
            WEAK in symbol.modifiers, is_aside, distance, _stem(path) != _stem(header or ""), is_generic,
        )  # fmt: skip

    found = best(definitions, cost)
    return found[:1] if len({each.unit for each in found}) == 1 else []


def undeclared(resolver: Resolver, unit: Unit, namespace: str, name: str, role: int) -> tuple[Found, ...]:
    """Find an opaque struct, or a function whose prototype is missing or made by a macro."""
    entries = [
        each
        for each in names.linked(resolver, unit, namespace, name, role)
        if (unit.language != "c" or is_for_c(resolver, each)) and _may_be_built_with(unit, each.unit)
    ]
    chosen = choose(resolver, unit, None, symbols_of(resolver, entries))
    return tuple(each for each in entries if symbols_of(resolver, [each]) == chosen)


def _may_be_built_with(unit: Unit, other: Unit) -> bool:
    rank = remoteness(unit.path, other.path)
    return not rank.is_foreign and not rank.is_aside


def is_for_c(resolver: Resolver, entry: Found) -> bool:
    """Whether C can use a declaration. Of the functions in C++ files, only those with C's linkage."""
    if entry.unit.language == "c":
        return True
    symbol = names.symbol_of(resolver, entry)
    return symbol is not None and (not symbol.flags & Is.OVERLOAD or C_LINKAGE in symbol.modifiers)


def _stem(path: str) -> str:
    return posixpath.basename(path).rpartition(".")[0]
