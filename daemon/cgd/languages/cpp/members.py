"""Join a member's declaration, its definition, and what it overrides.

Invariant: a definition belongs to a class only if its qualifier leads to that very class.
"""

from cgd.facts import Is, Role
from cgd.languages.c import linkage, names
from cgd.languages.c.vocabulary import C_LINKAGE, DECLARED, OUT_OF_LINE, VIRTUAL, shape
from cgd.languages.cpp import shapes
from cgd.languages.cpp.lookup import namespace_of
from cgd.languages.cpp.overloads import MOST_OVERLOADS
from cgd.languages.cpp.values import Namespace
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Declared, Found, Instance, Unit, Value


def _out_of_line(resolver: Resolver, qualifier: str, name: str) -> tuple[tuple[Value, Declared], ...]:
    in_space, key = names.space(OUT_OF_LINE), f"{qualifier}::{name}"
    found = []
    for entry in names.published(resolver, resolver.publisher_paths(in_space, key), in_space, key, Role.ANY):
        symbol = resolver.symbol_at(entry.unit, entry.binding.symbol)
        found += [(owner, symbol) for owner in resolver.values_of((entry,), Role.TYPE)]
    return tuple(found)


def defined_outside(resolver: Resolver, owner: Declared, name: str) -> list[Declared]:
    """Return the definitions of a class's member that stand outside the class."""
    found = resolver.remember(_out_of_line, owner.symbol.name, name)
    return [symbol for each, symbol in found if isinstance(each, Class) and each.symbol is owner]


def _is_crowded_member(resolver: Resolver, owner: Declared, name: str) -> tuple[bool]:
    return (len(resolver.own_members(owner, name)) > MOST_OVERLOADS,)


def _siblings(resolver: Resolver, unit: Unit, namespace: str, name: str) -> tuple[Found, ...]:
    return tuple(names.published(resolver, [unit.path], names.space(DECLARED, namespace), name, Role.VALUE))


def candidates(resolver: Resolver, unit: Unit, prototype: Declared) -> list[Declared]:
    """Return the definitions that a declaration may stand for."""
    symbol = prototype.symbol
    if symbol.kind in ("method", "constructor"):
        owner = resolver.symbol_at(prototype.unit, symbol.parent)
        key = unit.rules.constructor if symbol.kind == "constructor" else symbol.name
        if resolver.remember(_is_crowded_member, owner, key)[0]:
            return []
        siblings = tuple(each for each in resolver.own_members(owner, key) if isinstance(each, Found))
        return _matching(resolver, prototype, defined_outside(resolver, owner, symbol.name), siblings)
    has_c_linkage = C_LINKAGE in symbol.modifiers
    path = namespace_of(prototype)
    siblings = resolver.remember(_siblings, prototype.unit, path, symbol.name)
    if len(siblings) > MOST_OVERLOADS:
        return []
    found = linkage.candidates(resolver, unit, prototype, path)
    if path:
        qualified = resolver.remember(_out_of_line, path.rpartition("::")[2], symbol.name)
        found += [each for owner, each in qualified if isinstance(owner, Namespace) and owner.name == path]
        found += linkage.candidates(resolver, unit, prototype, "") if has_c_linkage and not found else []
    if not symbol.flags & Is.OVERLOAD or (has_c_linkage and prototype.unit.language != "c"):
        return found
    if has_c_linkage and (in_c := [each for each in found if each.unit.language == "c"]):
        return in_c
    found = [each for each in found if each.unit.language != "c"] or found
    return _matching(resolver, prototype, found, siblings)


def _matching(
    resolver: Resolver, prototype: Declared, found: list[Declared], siblings: tuple[Found, ...]
) -> list[Declared]:
    """Return those with a prototype's parameters. Aliases can hide a match, which then is what is left over."""
    found = [each for each in found if each.flags & Is.OVERLOAD]
    wanted = shape(prototype.symbol)
    if exact := [each for each in found if shape(each.symbol) == wanted]:
        return exact
    taken = {shape(each.symbol) for each in linkage.symbols_of(resolver, siblings) if each.flags & Is.OVERLOAD}
    left = [each for each in found if _is_like(each, prototype) and (not wanted or shape(each.symbol) not in taken)]
    return left if len({shape(each.symbol) for each in left}) == 1 else []


def _is_like(one: Declared, other: Declared) -> bool:
    same_constness = shapes.is_const(shape(one.symbol)) == shapes.is_const(shape(other.symbol))
    return same_constness and len(one.symbol.parameters) == len(other.symbol.parameters)


def overridden(resolver: Resolver, method: Declared) -> list[Declared]:
    """Return the nearest virtual member that a method overrides, along each base of its class."""
    if method.symbol.subject is None:
        owners = [method.unit.declared(method.symbol.parent)]
    else:
        named = resolver.evaluate(method.unit, method.symbol.subject, Role.TYPE)
        owners = [each.symbol for each in named if isinstance(each, Class)]
    found = []
    for base in (base for owner in owners if owner.symbol.bases for base in resolver.bases(owner)):
        ancestors = resolver.ancestry(base.symbol) if isinstance(base, Instance) else ()
        chain = [each for ancestor in ancestors for each in _namesakes(resolver, ancestor, method)]
        if any(VIRTUAL in each.symbol.modifiers for each in chain):
            found.append(chain[0])
    return found


def _namesakes(resolver: Resolver, ancestor: Value, method: Declared) -> list[Declared]:
    if not isinstance(ancestor, Instance):
        return []
    name = method.symbol.name
    if resolver.remember(_is_crowded_member, ancestor.symbol, name)[0]:
        return []
    entries = resolver.own_members(ancestor.symbol, f"~{ancestor.symbol.symbol.name}" if name[0] == "~" else name)
    symbols = linkage.symbols_of(resolver, [each for each in entries if isinstance(each, Found)])
    alike = [each for each in symbols if each.flags & Is.OVERLOAD and _is_like(each, method)]
    exact = [each for each in alike if shape(each.symbol) == shape(method.symbol)]
    return exact or [each for each in alike if _has_same_types(resolver, each, method)]


def _has_same_types(resolver: Resolver, inherited: Declared, method: Declared) -> bool:
    """Whether parameters that are spelt differently may be the same, through aliases or templates."""
    for theirs, ours in zip(inherited.symbol.parameters, method.symbol.parameters, strict=True):
        wanted, given = resolver.evaluate(inherited.unit, theirs.type), resolver.evaluate(method.unit, ours.type)
        is_generic = resolver.symbol_at(inherited.unit, inherited.symbol.parent).symbol.type_parameters
        if wanted != given and not is_generic:
            return False
    return True
