"""Where a specifier leads.

Invariant: the order is the compiler's: relative paths, `paths`, `baseUrl`, then packages. A package
whose entry is built, and so absent, leads to the source that it is built from.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator

from cgd.languages.folders import join, upwards
from cgd.languages.typescript import kits, manifests
from cgd.languages.typescript.manifests import Json, package_json, strings, table
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import External, Module, Unit, Values

_TYPED_FIRST = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".vue")
_UNTYPED_FIRST = (".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".vue")
_SOURCES_OF = {
    ".js": (".ts", ".tsx", ".d.ts", ".js", ".jsx"),
    ".jsx": (".tsx", ".ts", ".jsx"),
    ".mjs": (".mts", ".d.mts", ".mjs"),
    ".cjs": (".cts", ".d.cts", ".cjs"),
}
_EXTENSION = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILT = re.compile(r"^(?:(?:dist|build|out|lib|esm?|cjs|umd|types|typings|dts|src)(?:[-.]\w+)?/)+")
_ENTRY_FIELDS = ("source", "types", "typings", "module", "main")
_NO_PACKAGE = ("@/", "~", "#", "/", "$lib/")


def resolve(resolver: Resolver, unit: Unit, specifier: str) -> Values:
    if not specifier:
        return (Module(unit),)
    return resolver.remember(_resolve, posixpath.dirname(unit.path), specifier, unit.language != "javascript")


def _resolve(resolver: Resolver, folder: str, specifier: str, typed: bool) -> Values:
    search = _Search(resolver, typed)
    specifier = specifier.partition("?")[0]
    if specifier.startswith("node:"):
        return (External(specifier.removeprefix("node:")),)
    if specifier.partition("/")[0] in (".", ".."):
        path = join(folder, specifier)
        is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        found = search.folder(path) if is_folder else search.path(path)
        return found or ((External(specifier),) if resolver.exists(path) else ())
    if found := search.first(_aliased(resolver, folder, specifier)):
        return found
    if specifier.startswith("#"):
        return search.private_import(folder, specifier)
    name, subpath = manifests.split_package(specifier)
    for package in resolver.remember(manifests.package_folder, folder, name):
        return search.in_package(package, subpath)
    return () if specifier.startswith(_NO_PACKAGE) else (External(specifier),)


def _aliased(resolver: Resolver, folder: str, specifier: str) -> Iterator[str]:
    for options in resolver.remember(manifests.configurations, folder):
        base = options.paths_folder if options.base_url is None else options.base_url
        for target in _mapped(options.paths or {}, specifier):
            yield join(base or "", target).lstrip("/")
        if options.base_url is not None:
            yield join(options.base_url, specifier)
    yield from kits.aliased(resolver, folder, specifier)


def _mapped(patterns: Json, specifier: str) -> list[str]:
    """Return the targets of the exact pattern, or else of the matching one with the longest prefix."""
    if specifier in patterns:
        return list(_targets(patterns[specifier]))
    for pattern in sorted(patterns, key=lambda each: (-each.find("*"), -len(each))):
        prefix, star, suffix = pattern.partition("*")
        if star and specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            matched = specifier[len(prefix) : len(specifier) - len(suffix)]
            return [target.replace("*", matched) for target in _targets(patterns[pattern])]
    return []


def _targets(value: object) -> Iterator[str]:
    """Yield the paths under all conditions, since any of them that is in the project will do."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _targets(each)


class _Search:
    def __init__(self, resolver: Resolver, typed: bool) -> None:
        self._resolver = resolver
        self._typed = typed
        self._extensions = _TYPED_FIRST if typed else _UNTYPED_FIRST

    def first(self, paths: Iterable[str]) -> Values:
        return next(filter(None, map(self.path, paths)), ())

    def path(self, path: str) -> Values:
        return self._file(path) or self.folder(path)

    def _file(self, path: str) -> Values:
        stem, extension = posixpath.splitext(path)
        sources = [stem + each for each in _SOURCES_OF.get(extension, ())]
        written = [path] if extension else []
        names = [*sources, *written] if self._typed else [*written, *sources]
        for name in (*names, *(path + each for each in self._extensions)):
            if unit := self._resolver.unit(name):
                return (Module(unit),)
        return ()

    def folder(self, folder: str) -> Values:
        if folder and not self._resolver.has_folder(folder):
            return ()
        package = package_json(self._resolver, folder)
        entries = [each for field in _ENTRY_FIELDS for each in strings(package.get(field))]
        return self._entry(folder, [*entries, "index"] if package else []) or self._file(join(folder, "index"))

    def in_package(self, folder: str, subpath: str) -> Values:
        exports = package_json(self._resolver, folder).get("exports")
        by_path = exports if isinstance(exports, dict) and any(key[:1] == "." for key in exports) else {".": exports}
        if found := self._entry(folder, _mapped(by_path, subpath)):
            return found
        return self.folder(folder) if subpath == "." else self._entry(folder, [subpath])

    def private_import(self, folder: str, specifier: str) -> Values:
        for above in upwards(folder):
            if package := package_json(self._resolver, above):
                return self._entry(above, _mapped(table(package, "imports"), specifier))
        return ()

    def _entry(self, folder: str, targets: list[str]) -> Values:
        """Find the first of a package's entries that is there, preferring code to its declarations."""
        targets = sorted((join("", each) for each in targets), key=lambda each: ".d." in each)
        sources = (source for each in targets for source in self._sources(folder, _EXTENSION.sub("", each)))
        for paths in ([join(folder, each) for each in targets], sources):
            for path in paths:
                if found := self._file(path) or self._file(join(path, "index")):
                    return found
        return ()

    def _sources(self, folder: str, stem: str) -> Iterator[str]:
        built = join(folder, stem)
        for options in self._resolver.remember(manifests.configurations, folder):
            if options.out_folder and options.root_folder is not None and built.startswith(f"{options.out_folder}/"):
                yield join(options.root_folder, built[len(options.out_folder) + 1 :])
        inner = _BUILT.sub("", stem)
        yield join(folder, f"src/{inner}")
        yield join(folder, inner)
