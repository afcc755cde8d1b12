"""What tsconfig.json, jsconfig.json and package.json say.

Invariant: a manifest that is missing or malformed, or has a field of the wrong type, says nothing.
Functions that take the resolver first and return a tuple are meant for `Resolver.remember`.
"""

import posixpath
import re
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from cgd.documents import load_json
from cgd.languages.folders import join, upwards
from cgd.semantics.packages import Package, Requirement
from cgd.semantics.resolver import Resolver

Json = dict[str, Any]

# What is never closed is matched too, and kept, or the search for its end would start again inside it.
_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENTS = re.compile(_STRING + r"|//[^\n]*|/\*.*?\*/|(/\*.*)", re.DOTALL)
_TRAILING_COMMAS = re.compile(_STRING + r"|,(?=\s*[}\]])")
_YAML_ITEM = re.compile(r"""^[ \t]*-[ \t]*['"]?([^'"#\s]+)""", re.MULTILINE)
_FAMILY = "javascript"
_LOCAL_PROTOCOLS = ("file", "link", "portal")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


class Options(NamedTuple):
    """A tsconfig's options with those that it extends. Its folders are relative to the project."""

    paths: Json | None = None
    paths_folder: str | None = None
    base_url: str | None = None
    out_folder: str | None = None
    root_folder: str | None = None


def parse(text: str) -> Json:
    """Read JSON that may have comments and trailing commas. Raises ValueError."""
    plain = _COMMENTS.sub(lambda match: match[1] or match[2] or "\n" * match[0].count("\n"), text.lstrip("\ufeff"))
    found = load_json(_TRAILING_COMMAS.sub(lambda match: match[1] or "", plain).rstrip() or "{}")
    if not isinstance(found, dict):
        raise ValueError("it is not an object")
    return found


def table(manifest: Json, key: str) -> Json:
    found = manifest.get(key)
    return found if isinstance(found, dict) else {}


def strings(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def _read(resolver: Resolver, path: str) -> tuple[Json]:
    try:
        return (parse(resolver.read(path) or ""),)
    except ValueError:
        return ({},)


def manifest(resolver: Resolver, path: str) -> Json:
    return resolver.remember(_read, path)[0] if resolver.exists(path) else {}


def package_json(resolver: Resolver, folder: str) -> Json:
    return manifest(resolver, join(folder, "package.json"))


def configurations(resolver: Resolver, folder: str) -> tuple[Options, ...]:
    """Return the options of the nearest tsconfig, and then of those beside it that it refers to."""
    for path in (join(folder, "tsconfig.json"), join(folder, "jsconfig.json")):
        if resolver.exists(path):
            references = manifest(resolver, path).get("references")
            listed = [each for each in references if isinstance(each, dict)] if isinstance(references, list) else []
            others = [join(folder, name) for each in listed for name in strings(each.get("path"))]
            beside = [other for other in others if other.endswith(".json") and posixpath.dirname(other) == folder]
            return tuple(found for each in (path, *beside) for found in resolver.remember(_options, each, folder))
    return resolver.remember(configurations, posixpath.dirname(folder)) if folder else ()


def _options(resolver: Resolver, path: str, home: str) -> tuple[Options]:
    """`home` is the folder of the tsconfig that the chain of `extends` began at."""
    config, folder = manifest(resolver, path), posixpath.dirname(path)
    options = Options()
    for specifier in strings(config.get("extends")):
        extended = _extended(resolver, folder, specifier)
        for base in resolver.remember(_options, extended, home) if extended else ():
            given = {key: value for key, value in base._asdict().items() if value is not None}
            options = options._replace(**given)
    own = table(config, "compilerOptions")
    if "paths" in own:
        paths = {
            pattern: [target.replace("${configDir}", f"/{home}") for target in strings(targets)]
            for pattern, targets in table(own, "paths").items()
        }
        options = options._replace(paths=paths, paths_folder=folder)

    def located(key: str, inherited: str | None) -> str | None:
        for value in strings(own.get(key)):
            return join(home, "." + value[12:]) if value.startswith("${configDir}") else join(folder, value)
        return inherited

    return (
        options._replace(
            base_url=located("baseUrl", options.base_url),
            out_folder=located("outDir", options.out_folder),
            root_folder=located("rootDir", options.root_folder),
        ),
    )


def _extended(resolver: Resolver, folder: str, specifier: str) -> str | None:
    if not specifier.startswith("."):
        name, specifier = split_package(specifier)
        packages = resolver.remember(package_folder, folder, name)
        if not packages:
            return None
        folder = packages[0]
    path = join(folder, specifier)
    return next(filter(resolver.exists, (path, f"{path}.json", join(path, "tsconfig.json"))), None)


def split_package(specifier: str) -> tuple[str, str]:
    """Return a package's name, and the path in it as `exports` spells it."""
    parts = specifier.split("/")
    count = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:count]), "/".join([".", *parts[count:]])


def _packages(resolver: Resolver) -> tuple[dict[str, list[str]]]:
    folders: dict[str, list[str]] = {}
    for path in resolver.files_named("package.json"):
        for name in strings(manifest(resolver, path).get("name")):
            folders.setdefault(name, []).append(posixpath.dirname(path))
    return (folders,)


def package_folder(resolver: Resolver, folder: str, name: str) -> tuple[str, ...]:
    """Return the project's package that a name means in a folder. One that merely has the name is not it."""
    candidates = resolver.remember(_packages)[0].get(name, [])
    for above in upwards(folder):
        package = package_json(resolver, above)
        for version in (each for key in _DEPENDENCIES for each in strings(table(package, key).get(name))):
            protocol, _, place = version.partition(":")
            if protocol in _LOCAL_PROTOCOLS and package_json(resolver, join(above, place)):
                return (join(above, place),)
        if above in candidates:
            return (above,)
        for candidate in candidates:
            if _is_member(resolver, above, candidate):
                return (candidate,)
    return tuple(each.publisher for each in resolver.dependencies(_FAMILY, folder) if each.alias == name)[:1]


def published_package(package: Json) -> Package:
    written = [
        (name, each) for key in _DEPENDENCIES for name, value in table(package, key).items() for each in strings(value)
    ]
    return Package(next(iter(strings(package.get("name"))), None), tuple(_requirement(*each) for each in written))


def _requirement(name: str, version: str) -> Requirement:
    protocol, _, rest = version.partition(":")
    if protocol == "npm":  # Another name for a package, which may start with `@` itself.
        published, _, version = rest[1:].partition("@")
        return Requirement(rest[:1] + published, version, alias=name)
    return Requirement(name, version, path=rest if protocol in _LOCAL_PROTOCOLS else None)


def _is_member(resolver: Resolver, root: str, folder: str) -> bool:
    patterns = resolver.remember(_workspace_patterns, root)
    excluded = any(fnmatchcase(f"{folder}/", join(root, each[1:]) + "*") for each in patterns if each[:1] == "!")
    return not excluded and any(_matches(folder, join(root, each)) for each in patterns)


def _matches(folder: str, pattern: str) -> bool:
    return fnmatchcase(folder, pattern) and ("**" in pattern or folder.count("/") == pattern.count("/"))


def _workspace_patterns(resolver: Resolver, root: str) -> tuple[str, ...]:
    package = package_json(resolver, root)
    patterns = strings(package.get("workspaces")) + strings(table(package, "workspaces").get("packages"))
    patterns += strings(manifest(resolver, join(root, "lerna.json")).get("packages"))
    if resolver.exists(pnpm := join(root, "pnpm-workspace.yaml")):
        patterns += _YAML_ITEM.findall(resolver.read(pnpm) or "")
    if resolver.exists(join(root, "rush.json")):
        patterns.append("**")
    return tuple(patterns)
