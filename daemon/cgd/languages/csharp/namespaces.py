"""Namespaces, global usings, and types declared in parts.

Invariant: a namespace is a `Space` that also says which project it is seen from, and a name always
leads to the first part of a partial type, whose ancestry has the other parts.
"""

from typing import NamedTuple

from cgd.facts import Role, space_name
from cgd.languages.csharp import projects, words
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
from cgd.semantics.values import Declared, Entries, External, Found, Space, Unit, Value, Values, all_external, union

_FAMILY = "dotnet"


class Namespace(NamedTuple):
    name: str
    project: str
    is_used: bool = False
    """It is opened by `using`, which brings in its types and extensions but not its namespaces."""

    @staticmethod
    def of(space: Space) -> "Namespace":
        name, project, is_used = space.name.split("\0")
        return Namespace(name, project, bool(is_used))

    def value(self, rules: Rules) -> Space:
        return Space(f"{self.name}\0{self.project}\0{'used' * self.is_used}", rules)


def space(name: str) -> str:
    return space_name(_FAMILY, name, "")


def _published(resolver: Resolver, name: str, member: str, role: int) -> list[Found]:
    files = resolver.publishers(space(name), member)
    found = union(resolver.published_by(unit, space(name), member, role) for unit in files)
    return [each for each in found if isinstance(each, Found)]


def member(resolver: Resolver, value: Space, name: str, role: int) -> Entries:
    """Return what the project declares in a namespace."""
    seen = Namespace.of(value)
    found = _published(resolver, seen.name, name, role)
    if len(found) > 1 and role == Role.EXTENSION:
        return tuple(_without_copies(resolver, seen.project, found))
    if len(found) > 1:
        found = projects.visible(resolver, seen.project, found)
        if len({projects.project_of(resolver, each.unit.path) for each in found}) > 1:
            return (Namespace("?", "", True).value(value.rules),)  # Which is meant is not known: it has no members.
        return (min(found, key=lambda each: words.INACTIVE in _symbol(resolver, each).symbol.modifiers),)
    inner = words.qualified(seen.name, name)
    if found or seen.is_used or not role & (Role.TYPE | Role.VALUE):
        return tuple(found)
    is_declared = resolver.publisher_paths(space(words.NAMESPACES), inner)
    return (Namespace(inner, seen.project).value(value.rules),) if is_declared else ()


def _without_copies(resolver: Resolver, project: str, extensions: list[Found]) -> list[Found]:
    """Several projects may each have their own copy of a static class."""
    by_class: dict[str | None, list[Found]] = {}
    for each in extensions:
        by_class.setdefault(_symbol(resolver, each).symbol.container, []).append(each)
    return [each for copies in by_class.values() for each in projects.visible(resolver, project, copies)]


def _symbol(resolver: Resolver, entry: Found) -> Declared:
    return resolver.symbol_at(entry.unit, entry.binding.symbol)


def parts_of(resolver: Resolver, part: Declared) -> tuple[Found, ...]:
    """Return the parts of a partial type, in order."""
    project = projects.project_of(resolver, part.unit.path)
    return resolver.remember(_parts, part.symbol.modifiers[0], part.symbol.name, project)


def _parts(resolver: Resolver, qualified: str, name: str, project: str) -> tuple[Found, ...]:
    found = _published(resolver, words.PARTS + qualified, name, Role.ANY)
    own = [each for each in found if projects.project_of(resolver, each.unit.path) == project]
    # `Basket.cs` comes before `Basket.Pricing.cs`.
    return tuple(sorted(own, key=lambda each: each.unit.path.rpartition("/")[2] != f"{name}.cs"))


def whole(resolver: Resolver, entries: Entries) -> Entries:
    """Lead from a part of a type to its first part."""
    first = entries[0] if entries else None
    if isinstance(first, Found) and first.defines and first.binding.roles & Role.TYPE:
        part = _symbol(resolver, first)
        if "partial" in part.symbol.modifiers:
            return parts_of(resolver, part)[:1]
    return entries


def _named(resolver: Resolver, rules: Rules, project: str, dotted: str) -> Values:
    found: Values = (Namespace("", project).value(rules),)
    for name in dotted.split("."):
        found = union(resolver.values_of(resolver.members(each, name, Role.TYPE), Role.TYPE) for each in found)
    return found


def used(values: Values) -> Values:
    """Return namespaces as `using` opens them. An outside one has nothing that the project declares."""
    return tuple(
        Namespace.of(each)._replace(is_used=True).value(each.rules) for each in values if isinstance(each, Space)
    )


def _global_entries(resolver: Resolver, project: str, name: str) -> Entries:
    found = _published(resolver, words.GLOBAL_USINGS, name, Role.ANY)
    return tuple(each for each in found if projects.project_of(resolver, each.unit.path) == project)


def _opened_everywhere(resolver: Resolver, rules: Rules, project: str) -> Values:
    found = resolver.values_of(_global_entries(resolver, project, words.EVERYTHING), Role.TYPE)
    for dotted, is_static, alias in resolver.remember(projects.usings, project):
        if not alias:
            named = _named(resolver, rules, project, dotted)
            found += named if is_static else used(named)
    return found


def opened_everywhere(resolver: Resolver, unit: Unit) -> tuple[Value, ...]:
    if not unit.path:
        return ()
    return resolver.remember(_opened_everywhere, unit.rules, projects.project_of(resolver, unit.path))


def global_name(resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
    outside: Entries = ()
    if unit.path and role != Role.CALLABLE:
        project = projects.project_of(resolver, unit.path)
        if aliases := _global_entries(resolver, project, name):
            return aliases
        for dotted, _, alias in resolver.remember(projects.usings, project):
            if alias == name:
                return _named(resolver, unit.rules, project, dotted)
    for opened in opened_everywhere(resolver, unit):
        if not all_external(found := unit.rules.opened_members(resolver, opened, name, role)):
            return found
        outside = outside or found
    if role == Role.CALLABLE or not (role == Role.TYPE or name[:1].isupper()):
        return outside
    return resolver.builtin(unit, name, role) or (External(name),)
