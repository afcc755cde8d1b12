"""How Lua is linked.

Invariant: a table is a type, whose bases are what its metatable's `__index` holds. A global that no
file of the project sets is the host's, and so lies outside.
"""

import re
from collections.abc import Iterable, Sequence

from cgd.facts import Edge, Expr, Is, Name, Role
from cgd.languages import language_named
from cgd.languages.lua import spaces
from cgd.languages.nearness import nearest, nearest_published, on_load_path, published_in
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Found,
    Function,
    Inherited,
    Instance,
    Module,
    Space,
    Unit,
    Value,
    Values,
    all_external,
    union,
)

_SOURCE_FOLDER = re.compile(r"(?:^|/)(?:lua|src|lib|lualib)/$")
_INSIDE_PACKAGE = re.compile(r"(?:^|/)lua/.")
"""A file there is required by its whole path from `lua/`, even by its neighbour."""
_STANDARD_MODULES = frozenset(
    ["coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8", "ffi", "bit", "bit32", "jit"]
)
_STANDARD_GLOBALS = _STANDARD_MODULES | frozenset(
    [
        "assert",
        "collectgarbage",
        "dofile",
        "error",
        "getfenv",
        "getmetatable",
        "ipairs",
        "load",
        "loadfile",
        "loadstring",
        "next",
        "pairs",
        "pcall",
        "print",
        "rawequal",
        "rawget",
        "rawlen",
        "rawset",
        "require",
        "select",
        "setfenv",
        "setmetatable",
        "tonumber",
        "tostring",
        "type",
        "unpack",
        "xpcall",
    ]
)


class LuaRules(Rules):
    call_operator = "__call"
    binds_late = True

    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        def is_root(folder: str) -> bool:
            is_above = unit.path.startswith(folder) and not _INSIDE_PACKAGE.search(folder)
            return is_above or bool(_SOURCE_FOLDER.search(folder))

        stem = specifier.removeprefix("./").replace(".", "/")
        endings = (
            [specifier] if "/" in specifier and specifier.endswith(".lua") else [f"{stem}.lua", f"{stem}/init.lua"]
        )
        paths = [path for ending in endings for path in on_load_path(resolver, unit, ending, is_root)]
        if specifier in _STANDARD_MODULES or not paths:
            return (External(specifier),)
        return tuple(Module(file) for file in map(resolver.unit, nearest(paths, unit)[:1]) if file)

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        if name in _STANDARD_GLOBALS:
            return (External(name),)
        paths = resolver.publisher_paths(f"lua {spaces.GLOBALS}", name)
        language = language_named(unit.language)
        # A test's stub of one of the host's globals is not what the program calls.
        paths = paths if language.is_test(unit.path) else tuple(each for each in paths if not language.is_test(each))
        return published_in(resolver, nearest(paths, unit), f"lua {spaces.GLOBALS}", name, role) or (External(name),)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        found = resolver.declared_members(value, name, role)
        if not all_external(found) or not isinstance(value, Class | Instance):
            return found
        if name == "super":
            return (Inherited(value),)
        tables = [each.symbol for each in resolver.ancestry(value.symbol) if isinstance(each, Instance)]
        added = union(_from_namesakes(resolver, each, name) for each in tables) or _added(resolver, tables, name)
        return tuple(Found(each.unit, each.binding, value) for each in added if isinstance(each, Found)) or found

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        added = _added(resolver, [value.name], name) if value.name in _STANDARD_MODULES else ()
        return added or super().external_member(resolver, unit, value, name)

    def derived_edges(self, resolver: Resolver, symbol: Declared) -> Iterable[tuple[int, Declared]]:
        if not symbol.flags & Is.TYPE:
            return []
        bases = [each.symbol for each in resolver.bases(symbol) if isinstance(each, Instance)]
        return [(Edge.EXTENDS, each) for each in bases if each is not symbol]

    def enforces_parameters(self, resolver: Resolver, function: Function) -> bool:
        return False

    def invents_members(self, resolver: Resolver, value: Value) -> bool:
        if not isinstance(value, Class | Instance):
            return True
        tables = [each for each in resolver.ancestry(value.symbol) if isinstance(each, Instance)]
        return any("open" in each.symbol.symbol.modifiers for each in tables)

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        if name == "class":
            assert isinstance(operands[0], Name)
            return nearest_published(resolver, unit, f"lua {spaces.CLASSES}", operands[0].name, role)
        values = resolver.evaluate(unit, operands[0])
        if name == "loaded":
            return union(_loaded(resolver, each) for each in values)
        indexes = union(resolver.values_of(resolver.members(each, "__index")) for each in values)
        return tuple(each for each in indexes if isinstance(each, Class | Instance))


def _loaded(resolver: Resolver, module: Value) -> Values:
    if not isinstance(module, Module):
        return (module,)
    return resolver.result_of(resolver.symbol_at(module.unit, 0)) or (module,)


def _from_namesakes(resolver: Resolver, table: Declared, name: str) -> Entries:
    """Several files may each write `G = G or {}`, and add to the one table."""
    if "global" not in table.symbol.modifiers:
        return ()
    everywhere = Space(f"lua {spaces.GLOBALS}", table.unit.rules)
    parts = resolver.values_of(resolver.declared_members(everywhere, table.symbol.name, Role.VALUE))
    return union(resolver.own_members(each.symbol, name) for each in parts if isinstance(each, Class))


def _added(resolver: Resolver, tables: Sequence[Declared | str], name: str) -> Entries:
    """Return a member that another file, bar a test, puts into one of some tables or standard modules."""
    space, is_test = f"lua {spaces.ADDITIONS}", language_named("lua").is_test
    paths = [path for path in resolver.publisher_paths(space, name) if not is_test(path)]
    found: Entries = ()
    for stand_in in resolver.values_of(published_in(resolver, paths, space, name, Role.ANY)):
        assert isinstance(stand_in, Class)
        for subject in resolver.evaluate(stand_in.symbol.unit, stand_in.symbol.symbol.subject):
            if (subject.symbol if isinstance(subject, Class | Instance) else getattr(subject, "name", "")) in tables:
                found += resolver.own_members(stand_in.symbol, name)
    return found


RULES = LuaRules()
