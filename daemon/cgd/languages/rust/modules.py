"""The tree of modules and crates.

Invariant: a file's parent is the module whose `mod` declaration leads to it. Only a file that no
declaration in sight leads to, as when a macro writes it, is placed by the layout of its folders.

A specifier is `self`, `super` (once for each level), `crate`, `mod a/b` (a child, through inline modules), `path x.rs`
(from the file's folder) or `extern name`.
"""

import posixpath

from cgd.facts import Role, space_name
from cgd.languages.rust import cargo, terms
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Entries, External, Found, Function, Module, Space, Tuple, Unit, Value, Values

STANDARD_CRATES = ("std", "core", "alloc", "proc_macro")
_FOLDER_OWNERS = ("mod.rs", "lib.rs", "main.rs")
_CRATE_ROOTS = ("lib.rs", "main.rs", "build.rs")


def resolve(resolver: Resolver, unit: Unit, specifier: str) -> Values:
    sort, _, rest = specifier.partition(" ")
    folder, file_name = posixpath.split(unit.path)
    match sort:
        case "self":
            return (Module(unit),)
        case "super":
            return _ancestor(resolver, Module(unit), len(specifier.split()))
        case "crate":
            return (Module(crate_root(resolver, unit)),)
        case "extern":
            return extern_crate(resolver, unit, rest) or (External(rest),)
        case "path":
            return _first_file(resolver, [posixpath.join(folder, rest)])
    # A crate's root, whatever its name, keeps its children beside it.
    folders = [folder] if file_name in _FOLDER_OWNERS else [unit.path.removesuffix(".rs"), folder]
    endings = ("",) if rest.endswith(".rs") else (".rs", "/mod.rs")
    paths = [posixpath.join(each, rest + ending) for each in folders for ending in endings]
    return _first_file(resolver, [path for path in paths if path != unit.path])


def _ancestor(resolver: Resolver, module: Value, levels: int) -> Values:
    if not levels:
        return (module,)
    parents: Values = ()
    if isinstance(module, Module):
        parents = resolver.remember(_parent, module.unit)
    elif isinstance(module, Class):
        unit, index = module.symbol.unit, module.symbol.symbol.parent
        parents = (Class(resolver.symbol_at(unit, index)) if index else Module(unit),)
    return _ancestor(resolver, parents[0], levels - 1) if parents else ()


def _first_file(resolver: Resolver, paths: list[str]) -> Values:
    for path in map(posixpath.normpath, paths):
        if path.endswith(".rs") and resolver.exists(path) and (unit := resolver.unit(path)):
            return (Module(unit),)
    return ()


def extern_crate(resolver: Resolver, unit: Unit, name: str) -> Values:
    if name in STANDARD_CRATES:
        return (External("std"),)
    crates = cargo.package_of(resolver, unit.path).crates
    if name not in crates:
        return ()
    root = crates[name]
    return _first_file(resolver, [root]) if root else (External(name),)


def published(resolver: Resolver, unit: Unit, space: str, name: str, path: str = "") -> Entries:
    return resolver.declared_members(Space(space_name(unit.family, space, path), unit.rules), name, Role.ANY)


def file_of(module: Value) -> Unit | None:
    if isinstance(module, Class):
        return module.symbol.unit
    return module.unit if isinstance(module, Module) else None


def _parent(resolver: Resolver, unit: Unit) -> Values:
    place = posixpath.dirname(unit.path) if unit.path.endswith("/mod.rs") else unit.path.removesuffix(".rs")
    stem = posixpath.basename(place)
    spaces, above = [], unit.path
    while above:
        spaces.append((f"./{terms.MODULES}", above))
        above = posixpath.dirname(above)
    for space, path in (*spaces, (terms.MODULES, "")):
        for pair in resolver.values_of(published(resolver, unit, space, stem, path), Role.TYPE):
            if isinstance(pair, Tuple) and pair.items[0] == (Module(unit),):
                return pair.items[1]
    folder = posixpath.dirname(place)
    if posixpath.basename(unit.path) in _CRATE_ROOTS or posixpath.basename(folder) == "bin":
        return ()
    owners = [posixpath.join(folder, name) for name in _FOLDER_OWNERS]
    return _first_file(resolver, [path for path in (*owners, f"{folder}.rs") if path != unit.path])


def lineage(resolver: Resolver, unit: Unit) -> tuple[Unit, ...]:
    """Return a file and the files of the modules around it, up to its crate's root."""
    files = [unit]
    while (parents := resolver.remember(_parent, files[-1])) and (above := file_of(parents[0])) and above not in files:
        files.append(above)
    return tuple(files)


def crate_root(resolver: Resolver, unit: Unit) -> Unit:
    return resolver.remember(lineage, unit)[-1]


def textual_macro(resolver: Resolver, unit: Unit, name: str) -> Entries:
    """Look up a `macro_rules!` that no `use` names: around the file, elsewhere in its crate, or in a dependency."""
    macros = _macros_named(resolver, unit, name)
    if not macros:
        return ()
    files = resolver.remember(lineage, unit)
    for file in files:
        if here := [macro for macro in macros if macro.unit is file]:
            return (here[-1],)
    found: Entries = tuple(macro for macro in macros if crate_root(resolver, macro.unit) is files[-1])
    if not found:
        for crate in resolver.values_of(resolver.members(Module(files[-1]), terms.MACRO_CRATES, Role.TYPE), Role.TYPE):
            found += exported_macro(resolver, crate.unit, name) if isinstance(crate, Module) else ()
    return found if len(found) == 1 else ()


def exported_macro(resolver: Resolver, root: Unit, name: str) -> Entries:
    """Look up a `#[macro_export]` macro, which belongs to its crate's root wherever it is written."""
    return tuple(
        macro
        for macro in _macros_named(resolver, root, name)
        if crate_root(resolver, macro.unit) is root
        and any(isinstance(each, Function) and each.symbol.symbol.modifiers for each in resolver.values_of((macro,)))
    )[:1]


def _macros_named(resolver: Resolver, unit: Unit, name: str) -> list[Found]:
    return [entry for entry in published(resolver, unit, terms.MACROS, name) if isinstance(entry, Found)]
