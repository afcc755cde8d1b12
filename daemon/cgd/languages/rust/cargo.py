"""What Cargo.toml says: which crates a file can name, its edition and its features.

Invariant: a dependency is one of the project's crates only if a manifest leads to it by path, never
because the names agree; only another workspace's crate is found by its published name. A
manifest of any shape reads as far as it makes sense.
"""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from cgd.documents import load_toml
from cgd.semantics import packages
from cgd.semantics.resolver import Resolver

_FAMILY = "rust"
_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")


@dataclass(frozen=True, eq=False)
class Package:
    crates: dict[str, str | None]
    """The root file of each crate that it can name, or None for one outside the project."""
    features: frozenset[str]
    is_2015: bool = False


def problem(text: str) -> str | None:
    try:
        manifest = load_toml(text)
    except ValueError as error:
        return f"not valid TOML ({error}), so the crate's name and dependencies are not known"
    if not isinstance(_table(manifest, "package").get("name"), str) and (
        "package" in manifest or "workspace" not in manifest
    ):
        return "no `name` under `[package]`, so other crates' paths into this one may not be followed"
    return None


def package_of(resolver: Resolver, path: str) -> Package:
    return resolver.remember(_package_at, posixpath.dirname(path))[0]


def _package_at(resolver: Resolver, folder: str) -> tuple[Package]:
    manifest = _manifest(resolver, folder)
    if "package" not in manifest:
        return (package_of(resolver, folder) if folder else Package({}, frozenset()),)
    crates = dict(_dependencies(resolver, folder, manifest))
    name, root = _library(resolver, folder)
    crates.setdefault(name, root)
    return (Package(crates, _default_features(manifest), _table(manifest, "package").get("edition", "2015") == "2015"),)


def _manifest(resolver: Resolver, folder: str) -> dict[str, Any]:
    return resolver.remember(_read, posixpath.join(folder, "Cargo.toml"))[0]


def _read(resolver: Resolver, path: str) -> tuple[dict[str, Any]]:
    try:
        return (load_toml(resolver.read(path) or "") if resolver.exists(path) else {},)
    except ValueError:
        return ({"package": {"edition": "unknown"}},)


def _table(table: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}


def _below(folder: str, relative: object) -> str:
    path = posixpath.normpath(posixpath.join(folder, str(relative)))
    return "" if path == "." else path


def _library(resolver: Resolver, folder: str) -> tuple[str, str | None]:
    """Return the name of a package's library, and its root file if the project has it."""
    manifest = _manifest(resolver, folder)
    library = _table(manifest, "lib")
    name = str(library.get("name") or _table(manifest, "package").get("name", ""))
    root = _below(folder, library.get("path", "src/lib.rs"))
    return name.replace("-", "_"), root if resolver.exists(root) else None


def _workspace(resolver: Resolver, folder: str) -> str:
    """Return the folder of the workspace that a package is in; a lone package is its own."""
    above = folder
    while "workspace" not in _manifest(resolver, above):
        if not above:
            return folder
        above = posixpath.dirname(above)
    return above


def published_package(resolver: Resolver, path: str) -> packages.Package:
    folder = posixpath.dirname(path)
    manifest = _manifest(resolver, folder)
    requirements = []
    for key, entry, place in _entries(resolver, folder, manifest):
        way = None if place is None else posixpath.join(*[".."] * len(PurePosixPath(folder).parts), place)
        requirements.append(
            packages.Requirement(str(entry.get("package", key)), str(entry.get("version", "")), key, way)
        )
    name = _table(manifest, "package").get("name")
    return packages.Package(name if isinstance(name, str) else None, tuple(requirements))


def _entries(
    resolver: Resolver, folder: str, manifest: dict[str, Any]
) -> Iterator[tuple[str, dict[str, Any], str | None]]:
    """Return each dependency's key and entry, and its folder if a path leads to it."""
    workspace = _workspace(resolver, folder)
    shared = _manifest(resolver, workspace)
    patches = {key: each for source in _table(shared, "patch").values() for key, each in _table(source).items()}
    for holder in (manifest, *_table(manifest, "target").values()):
        for key, written in (item for name in _DEPENDENCY_TABLES for item in _table(holder, name).items()):
            base = folder
            if _table(written).get("workspace"):
                base, written = workspace, _table(shared, "workspace", "dependencies").get(key)
            entry = source = {"version": written} if isinstance(written, str) else _table(written)
            if "path" not in entry:
                base, source = workspace, _table(patches, str(entry.get("package", key)))
            yield key, entry, _below(base, source["path"]) if "path" in source else None


def _dependencies(resolver: Resolver, folder: str, manifest: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    elsewhere = {each.alias: each.publisher for each in resolver.dependencies(_FAMILY, folder) if each.user == folder}
    for key, entry, place in _entries(resolver, folder, manifest):
        place = elsewhere.get(key, place)
        name, root = ("", None) if place is None else _library(resolver, place)
        yield (key.replace("-", "_") if "package" in entry or not name else name), root


def _default_features(manifest: dict[str, Any]) -> frozenset[str]:
    table = _table(manifest, "features")
    enabled, waiting = set(), ["default"]
    while waiting:
        feature = waiting.pop()
        if feature not in enabled:
            enabled.add(feature)
            implied = table.get(feature)
            waiting += [str(each).partition("/")[0] for each in implied] if isinstance(implied, list) else []
    return frozenset(enabled)
