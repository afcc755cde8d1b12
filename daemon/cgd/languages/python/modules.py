"""Where a Python import leads.

Invariant: a module is found only under a folder that could be on the importer's `sys.path`, nearest
first, so of two packages with one name each file gets its own. A package elsewhere in the
repository is used only if it has a manifest that would install it.
"""

import posixpath
import sys
from typing import Any

from cgd.documents import load_toml
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
from cgd.semantics.values import External, Module, Space, Values

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_SOURCE_FOLDERS = ("src", "lib", "python")
_NEVER_INSTALLED = frozenset(("test", "tests", "docs", "examples", "scripts", "tools", "setup", "conftest"))
NAMESPACE = "python folder "
"""Starts the name of the space that stands for a package with no `__init__.py`."""


def resolve(resolver: Resolver, rules: Rules, family: str, folder: str, specifier: str) -> Values:
    dotted = specifier.lstrip(".")
    if levels := len(specifier) - len(dotted):
        for _ in range(levels - 1):
            folder = posixpath.dirname(folder)
        return module_at(resolver, rules, _join(folder, dotted.replace(".", "/")))
    for root in resolver.remember(_roots_offering, folder, dotted.partition(".")[0]):
        if found := module_at(resolver, rules, _join(root, dotted.replace(".", "/"))):
            return found
    is_ours = any(
        _is_regular(resolver, _join(root, dotted.partition(".")[0])) for root in resolver.remember(_near_roots, folder)
    )
    if dotted.partition(".")[0] in sys.stdlib_module_names:
        return (External(dotted),)
    return () if is_ours else _in_other_workspace(resolver, rules, family, folder, dotted) or (External(dotted),)


def _in_other_workspace(resolver: Resolver, rules: Rules, family: str, folder: str, dotted: str) -> Values:
    if dotted.partition(".")[0] not in _NEVER_INSTALLED:
        for root in resolver.remember(_published_roots, family, folder):
            if found := module_at(resolver, rules, _join(root, dotted.replace(".", "/"))):
                return found
    return ()


def _published_roots(resolver: Resolver, family: str, folder: str) -> tuple[str, ...]:
    """Return the roots of other workspaces' packages. What a dependency depends on is installed beside it."""
    projects = [folder]
    for project in projects:
        publishers = dict.fromkeys(each.publisher for each in resolver.dependencies(family, project))
        projects += [each for each in publishers if each not in projects]
    roots = [root for project in projects[1:] for root in (*resolver.remember(_source_roots, project), project)]
    return tuple(root for root in roots if root in projects or posixpath.basename(root) not in _NEVER_INSTALLED)


def module_at(resolver: Resolver, rules: Rules, path: str) -> Values:
    """Return the module, package or namespace package at a path that has no extension."""
    for candidate in (_join(path, "__init__.py"), f"{path}.py", _join(path, "__init__.pyi"), f"{path}.pyi"):
        if resolver.exists(candidate):
            unit = resolver.unit(candidate)
            return (Module(unit),) if unit else ()
    return (Space(NAMESPACE + path, rules),) if resolver.has_folder(path) else ()


def _join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def _is_package(resolver: Resolver, folder: str) -> bool:
    return resolver.exists(_join(folder, "__init__.py")) or resolver.exists(_join(folder, "__init__.pyi"))


def _is_regular(resolver: Resolver, path: str) -> bool:
    return _is_package(resolver, path) or resolver.exists(f"{path}.py") or resolver.exists(f"{path}.pyi")


def _roots_offering(resolver: Resolver, folder: str, top: str) -> tuple[str, ...]:
    """Return the roots that have a top-level name. As in Python, a bare folder counts only if nothing else does."""
    roots = resolver.remember(_near_roots, folder)
    if top in sys.stdlib_module_names:
        # Only a script's own folder comes before the standard library, unless this is that library.
        is_library = [
            root
            for root in roots
            if resolver.exists(_join(root, "os.py")) and _is_package(resolver, _join(root, "importlib"))
        ]
        roots = tuple(is_library) or tuple(root for root in roots if root == folder)
        return tuple(root for root in roots if _is_regular(resolver, _join(root, top)))[:1]
    installed = resolver.remember(_installed_roots, resolver.top_of(folder))
    for candidates in (roots, installed):
        if regular := [root for root in candidates if _is_regular(resolver, _join(root, top))]:
            return (regular[0],)
    everywhere = dict.fromkeys((*roots, *installed))
    return tuple(root for root in everywhere if resolver.has_folder(_join(root, top)))


def _near_roots(resolver: Resolver, folder: str) -> tuple[str, ...]:
    """Return the folders above a file that are no packages, with their source folders."""
    roots: list[str] = []
    is_top = folder == resolver.top_of(folder)
    if is_top or not _is_package(resolver, folder):
        roots += (folder, *resolver.remember(_source_roots, folder))
    return (*roots, *(() if is_top else resolver.remember(_near_roots, posixpath.dirname(folder))))


def _installed_roots(resolver: Resolver, workspace: str) -> tuple[str, ...]:
    manifests = [path for name in _MANIFESTS for path in resolver.files_named(name)]
    projects = sorted({posixpath.dirname(path) for path in manifests if resolver.top_of(path) == workspace})
    return tuple(root for project in projects for root in (project, *resolver.remember(_source_roots, project)))


def _source_roots(resolver: Resolver, project: str) -> tuple[str, ...]:
    manifest = _join(project, "pyproject.toml")
    named = _configured_roots(resolver.read(manifest) or "") if resolver.exists(manifest) else []
    folders = [posixpath.normpath(_join(project, name)) for name in named]
    usual = [_join(project, name) for name in _SOURCE_FOLDERS]
    folders += [folder for folder in usual if resolver.has_folder(folder) and not _is_package(resolver, folder)]
    return tuple(dict.fromkeys("" if folder == "." else folder for folder in folders))


def _configured_roots(text: str) -> list[str]:
    try:
        tool = load_toml(text).get("tool")
    except ValueError:
        return []
    packages = _strings(tool, "hatch", "build", "targets", "wheel", "packages")
    return [
        *_strings(tool, "setuptools", "package-dir", ""),
        *_strings(tool, "setuptools", "packages", "find", "where"),
        *_strings(tool, "poetry", "packages", "from"),
        *_strings(tool, "maturin", "python-source"),
        *_strings(tool, "pytest", "ini_options", "pythonpath"),
        *_strings(tool, "pyright", "extraPaths"),
        *_strings(tool, "mypy", "mypy_path"),
        *(posixpath.dirname(package) or "." for package in packages),
    ]


def _strings(table: Any, *keys: str) -> list[str]:
    """Return the strings under a path of keys, looking through lists, whatever shape the file really has."""
    if isinstance(table, list):
        return [found for item in table for found in _strings(item, *keys)]
    if not keys:
        return [table] if isinstance(table, str) else []
    return _strings(table.get(keys[0]), *keys[1:]) if isinstance(table, dict) else []
