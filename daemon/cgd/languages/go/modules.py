"""Import paths, to folders.

Invariant: a path is followed only through what `go.mod` and `go.work` say, a `vendor` folder, or the
layout of a GOPATH; never by the likeness of its last part to a folder's name.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from cgd.languages.folders import join, upwards
from cgd.languages.go.names import is_standard
from cgd.semantics.packages import Package, Requirement
from cgd.semantics.resolver import Resolver

_WORD = re.compile(r'//.*|"[^"]*"|`[^`]*`|=>|[()]|(?:(?!//|=>)[^\s()])+')
_STANDARD_MODULE = "std"
_FAMILY = "go"


class Root(NamedTuple):
    """Where the packages of a module path lie; with no folder, outside the project."""

    path: str
    folder: str | None


def directives(text: str) -> Iterator[list[str]]:
    """Return the words of each directive of a `go.mod` or `go.work`, with blocks unfolded."""
    verb: list[str] = []
    for line in text.splitlines():
        words = [word.strip('"`') for word in _WORD.findall(line) if not word.startswith("//")]
        if words[-1:] == ["("]:
            verb = words[:-1]
        elif words == [")"]:
            verb = []
        elif words:
            yield verb + [word for word in words if word not in "()"]
    if verb:
        yield ["("]


def problem(name: str, text: str) -> str | None:
    found = list(directives(text))
    if ["("] in found:
        return "a block lacks its `)`, so the directives after it are not known"
    if name == "go.mod" and not any(words[:1] == ["module"] and len(words) == 2 for words in found):
        return "no `module` line, so imports of this module's packages are not followed"
    if any(words[:1] == ["replace"] and "=>" not in words[2:-1] for words in found):
        return "a `replace` lacks its `=> path`, so it is not followed"
    return None


def package(text: str) -> Package:
    found = [words for words in directives(text) if len(words) > 1]
    replacing = [words for words in found if words[0] == "replace" and "=>" in words[2:-1]]
    replaced = {words[1]: words[words.index("=>") + 1 :] for words in replacing}
    requirements = []
    for _, name, version, *_ in (words for words in found if words[0] == "require" and len(words) > 2):
        target, *other_version = replaced.get(name, [name])
        if target.startswith((".", "/")):
            requirements.append(Requirement(name, version, path=target))
        else:
            requirements.append(Requirement(target, "".join(other_version) or version, alias=name))
    return Package(next((words[1] for words in found if words[0] == "module"), None), tuple(requirements))


def _nearest(resolver: Resolver, folder: str, name: str) -> str | None:
    return next((each for each in upwards(folder) if resolver.exists(posixpath.join(each, name))), None)


def _manifest(resolver: Resolver, folder: str, name: str) -> tuple[list[str], ...]:
    text = resolver.read(posixpath.join(folder, name)) or ""
    return tuple(words for words in directives(text) if len(words) > 1)


def _module_at(resolver: Resolver, folder: str) -> list[Root]:
    return [Root(words[1], folder) for words in resolver.remember(_manifest, folder, "go.mod") if words[0] == "module"]


def _replacements(resolver: Resolver, folder: str, name: str) -> Iterator[Root]:
    for words in resolver.remember(_manifest, folder, name):
        if words[0] == "replace" and "=>" in words[2:-1]:
            target = words[words.index("=>") + 1]
            yield Root(words[1], join(folder, target) if target.startswith(".") else None)


def _roots(resolver: Resolver, module: str) -> tuple[Root, ...]:
    """Return the modules that one is built with, in order of precedence."""
    roots, members = _module_at(resolver, module), [module]
    if (work := _nearest(resolver, module, "go.work")) is not None:
        used = [join(work, words[1]) for words in resolver.remember(_manifest, work, "go.work") if words[0] == "use"]
        if module in used:
            members += used
            roots += [root for each in used for root in _module_at(resolver, each)]
            roots += _replacements(resolver, work, "go.work")
    return (*roots, *(root for each in members for root in _replacements(resolver, each, "go.mod")))


def _all_modules(resolver: Resolver, workspace: str) -> tuple[Root, ...]:
    """Return the modules whose path only one folder of the project declares."""
    folders: dict[str, list[Root]] = {}
    for path in resolver.files_named("go.mod"):
        if "/testdata/" not in f"/{path}" and resolver.top_of(path) == workspace:
            for root in _module_at(resolver, posixpath.dirname(path)):
                folders.setdefault(root.path, []).append(root)
    return tuple(roots[0] for roots in folders.values() if len(roots) == 1)


def _is_package(resolver: Resolver, folder: str) -> bool:
    return any(path.endswith(".go") for path in resolver.files_in(folder))


def _candidates(resolver: Resolver, roots: tuple[Root, ...], path: str) -> Iterator[str | None]:
    """Return the folders that roots give an import path, by the longest module path first."""
    seen = set()
    for root in sorted(roots, key=lambda root: -len(root.path)):
        prefix = "" if root.path == _STANDARD_MODULE and is_standard(path) else f"{root.path}/"
        if f"{path}/".startswith(prefix) and root.path not in seen:
            seen.add(root.path)
            if root.folder is None:
                yield None
            elif _nearest(resolver, folder := join(root.folder, path[len(prefix) :]), "go.mod") == root.folder:
                yield folder


def _in_module(resolver: Resolver, module: str, path: str) -> tuple[str | None, ...]:
    roots = resolver.remember(_roots, module)
    own = list(_candidates(resolver, roots, path))
    vendors = [module, _nearest(resolver, module, "go.work")]
    vendored = [posixpath.join(each, "vendor", path) for each in vendors if each is not None]
    others = (
        [] if None in own else _candidates(resolver, resolver.remember(_all_modules, resolver.top_of(module)), path)
    )
    # A vendored package is a copy, so the workspace that publishes it comes first.
    published = tuple(Root(each.alias, each.publisher) for each in resolver.dependencies(_FAMILY, module))
    for folder in (*own, *_candidates(resolver, published, path), *vendored, *others):
        if folder is not None and _is_package(resolver, folder):
            return (folder,)
    is_lost = any(each is not None and not resolver.has_folder(each) for each in own[:1]) and not is_standard(path)
    is_nameless = not _module_at(resolver, module) and not is_standard(path)
    return () if is_lost or is_nameless else (None,)


def locate(resolver: Resolver, importer: str, path: str) -> tuple[str | None, ...]:
    """Return the folder that a path leads to from a folder; None if it leaves the project; nothing if unknown."""
    if path.startswith("."):
        return (join(importer, path),)
    module = _nearest(resolver, importer, "go.mod")
    if module is not None:
        return resolver.remember(_in_module, module, path)
    for above in upwards(importer):
        for top in (posixpath.join(above, "vendor"), *([above] if posixpath.basename(above) == "src" else [])):
            if _is_package(resolver, folder := posixpath.join(top, path)):
                return (folder,)
    return (None,) if is_standard(path) else ()
