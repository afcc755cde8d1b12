"""What a package holds, as one file sees it.

Invariant: as in Java, a package is an `External` with its dotted name, since it is known only by
what is published in it. It becomes a `Package` where a scope opens it.
"""

from cgd.facts import Bound, Role, space_name
from cgd.languages.java import modules
from cgd.languages.java.subtypes import name_of
from cgd.languages.jvm.words import PACKAGE_OBJECT, PACKAGES_AROUND
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Entries, Found, Space, Unit, union

_STANDARD = ("kotlin", "scala")


class Package(Space, frozen=True):
    """Its `name` is dotted."""

    viewer: Unit


def look_in(resolver: Resolver, viewer: Unit, package: str, name: str, role: int) -> Entries:
    """Return what the project, or else the prelude, has in a package."""
    return in_project(resolver, viewer, package, name, role) or _standard(resolver, viewer, package, name, role)


def in_project(resolver: Resolver, viewer: Unit, package: str, name: str, role: int) -> Entries:
    """The package's name may be relative to one that the file is in."""
    if not viewer.path:  # A prelude sees nothing of the project.
        return ()
    for outer in (resolver.note(viewer, PACKAGES_AROUND) or "").split():
        if found := _published(resolver, viewer, f"{outer}.{package}", name, role):
            return found
    return _published(resolver, viewer, package, name, role)


def _published(resolver: Resolver, viewer: Unit, package: str, name: str, role: int) -> Entries:
    space = Space(space_name(viewer.family, package, viewer.path), viewer.rules)
    entries = resolver.members(space, name, role)
    if role == Role.CALLABLE:  # Java binds a class as no callee, since it writes `new`.
        entries += tuple(each for each in resolver.members(space, name, Role.TYPE) if is_from_java(each))
    found = [
        each
        for each in entries
        if isinstance(each, Found) and (each.unit is viewer or not each.binding.traits & Bound.PRIVATE)
    ]
    if not found:
        holders = resolver.values_of(resolver.members(space, PACKAGE_OBJECT, Role.VALUE))
        inherited = union(resolver.members(each, name, role) for each in holders)
        return tuple(each for each in inherited if isinstance(each, Found))
    return tuple(found) if len(found) == 1 else _without_doubles(resolver, viewer, found, role)


def is_from_java(entry: object) -> bool:
    return isinstance(entry, Found) and entry.unit.language == "java"


def _without_doubles(resolver: Resolver, viewer: Unit, found: list[Found], role: int) -> Entries:
    """Keep every function, as an overload, but one file's type or variable. If that is unsure, a bare value."""
    functions: list[Found] = []
    others: list[Found] = []
    for each in found:
        symbol = resolver.symbol_at(each.unit, each.binding.symbol)
        overloads = each.binding.roles & Role.EXTENSION or symbol.symbol.kind == "function"
        (functions if overloads else others).append(each)
    others = nearest(resolver, viewer, others)
    if len({each.unit for each in others}) > 1:
        return (Space("", viewer.rules),)
    return (*others, *functions)


def nearest(resolver: Resolver, viewer: Unit, doubles: list[Found]) -> list[Found]:
    """Narrow declarations of one name: to the file's own, Kotlin's `expect`, or those that its module sees."""
    if len({each.unit for each in doubles}) < 2:
        return doubles
    return (
        [each for each in doubles if each.unit is viewer]
        or [each for each in doubles if "expect" in resolver.symbol_at(each.unit, each.binding.symbol).symbol.modifiers]
        or modules.visible(resolver, viewer.path, doubles)
    )


def _standard(resolver: Resolver, viewer: Unit, package: str, name: str, role: int) -> Entries:
    root = package.partition(".")[0]
    if root in _STANDARD:
        return resolver.builtin(viewer, name, role)
    if root != "java":
        return ()
    types = resolver.instances(resolver.values_of(resolver.builtin(viewer, name, Role.TYPE), Role.TYPE))
    return resolver.builtin(viewer, name, role) if types and name_of(types[0]) == f"{package}.{name}" else ()
