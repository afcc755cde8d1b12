"""Which module a file is in, and which declarations it sees.

Invariant: a file is in the target that the nearest `Package.swift` gives its folder. Any other
file shares a module with those under the same Xcode project, whose targets are not told apart.
"""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from cgd.facts import NONE, Bound, space_name
from cgd.languages.swift.words import EXPORTS, GLOBALS, IMPORTS, TARGETS, TESTABLE, UNBUILT
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Declared, Found, Unit

_MANIFEST = "Package.swift"
_SOURCE_FOLDERS = ("Sources", "Source", "src", "srcs", "Tests", "Plugins")
_EXPORTED = frozenset({"public", "open", "package"})
T = TypeVar("T")


class Target(NamedTuple):
    folder: str
    name: str = ""
    """Empty outside a package."""


def space(name: str) -> str:
    return space_name("swift", name, "")


def target_of(resolver: Resolver, path: str) -> Target:
    folder, _, name = path.rpartition("/")
    if name == _MANIFEST or name.startswith("Package@"):
        return Target(path, "manifest")
    return resolver.remember(_folder_target, folder)[0]


def _holds(outer: str, folder: str) -> bool:
    return not outer or f"{folder}/".startswith(f"{outer}/")


def _folder_target(resolver: Resolver, folder: str) -> tuple[Target]:
    manifests = [path for path in resolver.files_named(_MANIFEST) if _holds(posixpath.dirname(path), folder)]
    for path in sorted(manifests, key=len, reverse=True):
        root = posixpath.dirname(path)
        holding = [each for each in resolver.remember(_declared_targets, path) if _holds(each.folder, folder)]
        if holding:
            return (max(holding, key=lambda each: len(each.folder)),)
        # A manifest may compute its targets, whose folders still follow the convention.
        steps = folder[len(root) :].strip("/").split("/")
        if len(steps) > 1 and steps[0] in ("Sources", "Tests") and not _is_xcode_project(resolver, path, steps[0]):
            return (Target(posixpath.join(root, *steps[:2]), steps[1]),)
    projects = [posixpath.dirname(posixpath.dirname(path)) for path in resolver.files_named("project.pbxproj")]
    return (Target(max((each for each in projects if _holds(each, folder)), key=len, default="")),)


def _is_xcode_project(resolver: Resolver, manifest: str, folder: str) -> bool:
    """Whether the manifest names targets and none lies in a folder, which something else must then build."""
    targets = resolver.remember(_declared_targets, manifest)
    inside = posixpath.join(posixpath.dirname(manifest), folder)
    return bool(targets) and not any(_holds(inside, each.folder) for each in targets)


def _declared_targets(resolver: Resolver, manifest: str) -> tuple[Target, ...]:
    unit, root = resolver.unit(manifest), posixpath.dirname(manifest)
    lines = ((unit and resolver.note(unit, TARGETS)) or "").splitlines()
    found = []
    for name, _, path in (line.partition("\t") for line in lines):
        usual = [*(f"{each}/{name}" for each in _SOURCE_FOLDERS), "Sources"]
        for relative in [path] if path else usual:
            folder = posixpath.normpath(posixpath.join(root, relative))
            if folder == "." or resolver.has_folder(folder):
                found.append(Target("" if folder == "." else folder, name.replace("-", "_")))
                break
    return tuple(found)


def _names_of(target: Target, path: str) -> list[str]:
    """Return the names under which a file's module may be imported. Xcode's are those of folders, by habit."""
    return [target.name] if target.name else path.split("/")[:-1]


def imports(resolver: Resolver, unit: Unit, module: str) -> bool:
    return bool(resolver.remember(_imports, unit, module))


def _imports(resolver: Resolver, unit: Unit, module: str) -> tuple[bool, ...]:
    if module in (resolver.note(unit, IMPORTS) or "").split():
        return (True,)
    own = target_of(resolver, unit.path)
    for path in resolver.publisher_paths(space(EXPORTS), module):
        exporter = target_of(resolver, path)
        if exporter == own or (exporter.name and exporter.name != module and imports(resolver, unit, exporter.name)):
            return (True,)
    return ()


def is_in(resolver: Resolver, path: str, module: str) -> bool:
    return module in _names_of(target_of(resolver, path), path)


def _is_exported(resolver: Resolver, unit: Unit, symbol: Declared) -> bool:
    if not _EXPORTED.isdisjoint(symbol.symbol.modifiers):
        return True
    return any(is_in(resolver, symbol.unit.path, each) for each in (resolver.note(unit, TESTABLE) or "").split())


def global_entries(resolver: Resolver, unit: Unit, name: str, role: int) -> tuple[list[Found], list[Found]]:
    """Return the top-level declarations of a name that a file sees: its own module's, and imported ones."""
    target = target_of(resolver, unit.path)
    own: list[Found] = []
    imported: list[Found] = []
    for path in resolver.publisher_paths(space(GLOBALS), name):
        theirs = target_of(resolver, path)
        if theirs != target and not any(imports(resolver, unit, each) for each in _names_of(theirs, path)):
            continue
        other = resolver.unit(path)
        for entry in resolver.published_by(other, space(GLOBALS), name, role) if other else ():
            if not isinstance(entry, Found) or (entry.binding.traits & Bound.PRIVATE and other is not unit):
                continue
            if theirs == target:
                own.append(entry)
            elif entry.binding.symbol != NONE and _is_exported(resolver, unit, declared(resolver, entry)):
                imported.append(entry)
    return own, imported


def declared(resolver: Resolver, entry: Found) -> Declared:
    return resolver.symbol_at(entry.unit, entry.binding.symbol)


def sees_member(resolver: Resolver, unit: Unit, entry: Found) -> bool:
    """A type's own members come with the type. Another module's extension needs an import."""
    if entry.unit is unit or not entry.unit.path or entry.binding.symbol == NONE:
        return True
    if entry.binding.traits & Bound.PRIVATE:
        return False
    theirs = target_of(resolver, entry.unit.path)
    if theirs == target_of(resolver, unit.path):
        return True
    member = declared(resolver, entry)
    if not resolver.symbol_at(member.unit, member.symbol.parent).symbol.subject:
        return True
    # The compiler lets the members through that any other file of the module, or any dependency, imports.
    return _is_exported(resolver, unit, member)


def preferred(unit: Unit, rivals: Sequence[tuple[Declared, T]]) -> list[T]:
    """Of several definitions of one thing, keep those that are built, and of them the nearest by path."""
    ranks = [
        (UNBUILT not in symbol.symbol.modifiers, symbol.unit is unit, _shared_folders(unit.path, symbol.unit.path))
        for symbol, _ in rivals
    ]
    return [each for (_, each), rank in zip(rivals, ranks, strict=True) if rank == max(ranks)]


def _shared_folders(one: str, other: str) -> int:
    return posixpath.commonprefix([one, other]).count("/")
