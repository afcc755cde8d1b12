"""Look names up in namespaces.

Invariant: that a namespace exists is known from the index of names alone, without loading any of
the many files that open it.
"""

from cgd.facts import Role
from cgd.languages.c import includes, names
from cgd.languages.c.vocabulary import DECLARED, DIRECTIVES, NAMESPACES
from cgd.languages.cpp.values import Namespace
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Declared, Entries, External, Unit, Value, Values, union

STD = External("std")


def namespace_of(symbol: Declared) -> str:
    return next((each[3:] for each in symbol.symbol.modifiers if each.startswith("in ")), "")


def namespace_at(unit: Unit, path: str) -> Namespace:
    return Namespace(path, unit.rules, unit)


def _has_namespace(resolver: Resolver, path: str, name: str) -> bool:
    return bool(resolver.publisher_paths(names.space(NAMESPACES, path), name))


def namespace_named(resolver: Resolver, unit: Unit, around: str, written: str) -> Values:
    """Return the namespace that a directive or an alias means. Other directives take no part, so none loops."""
    if written.removeprefix("::").partition("::")[0] == "std":
        return (STD,)
    first = written.removeprefix("::").partition("::")[0]
    path = "" if written.startswith("::") else around
    while not _has_namespace(resolver, path, first):
        if not path:
            return ()
        path = path.rpartition("::")[0]
    return (namespace_at(unit, f"{path}::{written.removeprefix('::')}"),)


def _directives(resolver: Resolver, unit: Unit, path: str) -> Values:
    in_space = names.space(DECLARED, path)
    headers = names.headers_with(resolver, in_space, DIRECTIVES)
    if headers:
        included = includes.reach(resolver, unit)
        headers = tuple(each for each in headers if each in included or (path and len(headers) == 1))
    found = resolver.values_of(tuple(names.published(resolver, (unit.path, *headers), in_space, DIRECTIVES, Role.ANY)))
    return union((namespace_at(unit, each.name) if isinstance(each, Namespace) else each,) for each in found)


def _own(resolver: Resolver, unit: Unit, path: str, name: str, role: int) -> Entries:
    if role & Role.TYPE and name != "std" and _has_namespace(resolver, path, name):
        return (namespace_at(unit, f"{path}::{name}"),)
    return names.visible(resolver, unit, path, name, role)


def in_namespace(resolver: Resolver, unit: Unit, path: str, name: str, role: int) -> Entries:
    """Look up a name in a namespace, and failing that in those that it uses."""
    if found := _own(resolver, unit, path, name, role):
        return found
    used: list[Value] = list(resolver.remember(_directives, unit, path))
    for each in used:
        if isinstance(each, Namespace):
            found += _own(resolver, unit, each.name, name, role)
            used += [other for other in resolver.remember(_directives, unit, each.name) if other not in used]
    return union([found]) or (resolver.builtin(unit, name, role) if STD in used else ())
