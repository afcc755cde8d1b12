"""What SvelteKit, Nuxt and Vue CLI give a project without a line of code: aliases and automatic imports.

Invariant: a convention holds only below its tool's configuration file. That file is never run, so
only the options that it spells as literals count.
"""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from cgd.facts import Expr, Literal, Role, Sequence
from cgd.languages.folders import join
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Entries, Found, Instance, Module, Unit, all_external, union

_CONFIGURATIONS = ("svelte.config.js", "svelte.config.ts", "nuxt.config.ts", "nuxt.config.js", "vue.config.js")


class Kit(NamedTuple):
    tool: str
    root: str
    configuration: str


def _nearest(resolver: Resolver, folder: str) -> tuple[Kit, ...]:
    for name in _CONFIGURATIONS:
        if resolver.exists(path := join(folder, name)):
            return (Kit(name.partition(".")[0], folder, path),)
    return resolver.remember(_nearest, posixpath.dirname(folder)) if folder else ()


def _option(resolver: Resolver, kit: Kit, *keys: str) -> Entries:
    unit = resolver.unit(kit.configuration)
    found: Entries = (Module(unit),) if unit else ()
    for key in ("default", *keys):
        found = union(resolver.members(each, key) for each in resolver.values_of(found))
    return found


def _texts(option: Entries) -> list[str]:
    written: list[Expr] = [each.binding.value for each in option if isinstance(each, Found)]
    items = [item for each in written for item in (each.items if isinstance(each, Sequence) else (each,))]
    return [each.text for each in items if isinstance(each, Literal) and each.text]


def _aliases(resolver: Resolver, kit: Kit) -> tuple[tuple[str, str], ...]:
    if kit.tool == "vue":
        return (("@", join(kit.root, "src")),)
    if kit.tool == "nuxt":
        source = _nuxt_source(resolver, kit)
        return ("~", source), ("@", source), ("~~", kit.root), ("@@", kit.root), ("#shared", join(kit.root, "shared"))
    found = {"$lib": [*_texts(_option(resolver, kit, "kit", "files", "lib")), "src/lib"][0]}
    for table in resolver.values_of(_option(resolver, kit, "kit", "alias")):
        for name in resolver.member_names(table.symbol) if isinstance(table, Instance) else ():
            for target in _texts(resolver.members(table, name)):
                found[name.removesuffix("/*")] = target.removesuffix("/*")
    return tuple((name, join(kit.root, target)) for name, target in found.items())


def aliased(resolver: Resolver, folder: str, specifier: str) -> Iterator[str]:
    """Yield the paths that a specifier may stand for."""
    for kit in resolver.remember(_nearest, folder):
        for name, target in resolver.remember(_aliases, kit):
            if f"{specifier}/".startswith(f"{name}/"):
                yield join(target, specifier[len(name) + 1 :])


def _nuxt_source(resolver: Resolver, kit: Kit) -> str:
    for folder in _texts(_option(resolver, kit, "srcDir")):
        return join(kit.root, folder)
    app = join(kit.root, "app")
    is_used = any(resolver.has_folder(join(app, each)) for each in ("components", "composables", "pages"))
    return app if is_used else kit.root


def _nuxt_around(resolver: Resolver, unit: Unit) -> list[Kit]:
    return [kit for kit in resolver.remember(_nearest, posixpath.dirname(unit.path)) if kit.tool == "nuxt"]


def nuxt_sources(resolver: Resolver, unit: Unit) -> list[str]:
    """Return the source folder of the Nuxt application that a file belongs to, if any."""
    return [_nuxt_source(resolver, kit) for kit in _nuxt_around(resolver, unit)]


def auto_imported(resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
    for kit in _nuxt_around(resolver, unit):
        is_server = unit.path.startswith(join(kit.root, "server") + "/")
        return resolver.remember(_auto_imported, kit, is_server, name, role)
    return ()


def _auto_imported(resolver: Resolver, kit: Kit, is_server: bool, name: str, role: int) -> Entries:
    for module in resolver.remember(_scanned_modules, kit, is_server):
        if not all_external(found := resolver.declared_members(module, name, role)):
            return found
        stem = posixpath.basename(module.unit.path).partition(".")[0]
        if stem == name and role != Role.TYPE and (found := resolver.declared_members(module, "default", role)):
            return found
    return ()


def _scanned_modules(resolver: Resolver, kit: Kit, is_server: bool) -> tuple[Module, ...]:
    folders = [join(kit.root, each) for each in ("shared/utils", "shared/types", *["server/utils"] * is_server)]
    if not is_server:
        added = _texts(_option(resolver, kit, "imports", "dirs"))
        source = _nuxt_source(resolver, kit)
        folders += [join(source, each.removeprefix("~/")) for each in ("composables", "utils", *added)]
    units = [resolver.unit(path) for folder in folders for path in resolver.files_in(folder.partition("/*")[0])]
    return tuple(Module(unit) for unit in units if unit)
