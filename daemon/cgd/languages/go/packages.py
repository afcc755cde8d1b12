"""Packages, and the names in them.

Invariant: a package is the files of one folder that have one package clause. Where several of them
declare a name, those of the build in question win; if it has none, the others remain, if they are few.
"""

import posixpath
from collections.abc import Iterator

from cgd.facts import Role, space_name
from cgd.languages.go import builds
from cgd.languages.go.builds import Build
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Found, Space, Unit

_MOST_PORTS = 8


def is_test(unit: Unit) -> bool:
    return unit.path.endswith("_test.go")


def folder_of(unit: Unit) -> str:
    return unit.path.rpartition("/")[0]


def space(unit: Unit, name: str) -> Space:
    """Return a space as a file spells it."""
    return Space(space_name(unit.family, name, unit.path), unit.rules)


def package_of(resolver: Resolver, unit: Unit) -> Space:
    return space(unit, f"./{resolver.note(unit, 'package')}")


def _constraint(resolver: Resolver, unit: Unit) -> str:
    return builds.constraint_of(unit.path, resolver.note(unit, "build"))


def build_of(resolver: Resolver, unit: Unit) -> Build:
    return builds.nearest_build(_constraint(resolver, unit))


def is_in(resolver: Resolver, unit: Unit, build: Build) -> bool:
    return builds.holds(_constraint(resolver, unit), build)


def published(resolver: Resolver, where: Space, name: str) -> tuple[Found, ...]:
    return tuple([each for each in resolver.declared_members(where, name, Role.ANY) if isinstance(each, Found)])


def _name_fits(path: str, build: Build) -> bool:
    return builds.holds(builds.constraint_of(path, None), build)


def declared(resolver: Resolver, package: Space, name: str, build: Build) -> tuple[Found, ...]:
    """Return a name's declarations in a build. A hundred ports may each have one, so few files are loaded."""
    paths = resolver.publisher_paths(package.name, name)
    units = [resolver.unit(path) for path in paths if len(paths) == 1 or _name_fits(path, build)]
    if len(paths) > 1:
        units = [unit for unit in units if unit and is_in(resolver, unit, build)]
        if not units and len(paths) <= _MOST_PORTS:
            units = [resolver.unit(path) for path in paths]
    entries = [each for unit in units if unit for each in resolver.published_by(unit, package.name, name, Role.ANY)]
    return tuple([each for each in entries if isinstance(each, Found)])


def beside(resolver: Resolver, unit: Unit, name: str) -> tuple[Found, ...]:
    """Look up a name in a file's own package and build."""
    return resolver.remember(declared, package_of(resolver, unit), name, build_of(resolver, unit))


def built_files(resolver: Resolver, folder: str) -> Iterator[Unit]:
    """Return the files that an import of a folder compiles."""
    for path in resolver.files_in(folder):
        if (
            path.endswith(".go")
            and not path.endswith("_test.go")
            and _name_fits(path, builds.DEFAULT)
            and (unit := resolver.unit(path))
            and is_in(resolver, unit, builds.DEFAULT)
            and resolver.note(unit, "package")
        ):
            yield unit


def package_in(resolver: Resolver, folder: str) -> tuple[Space, ...]:
    """Return the package that an import of a folder means, and not a generator or external test beside it."""
    for unit in built_files(resolver, folder):
        return (package_of(resolver, unit),)
    for path in resolver.files_in(folder):
        if path.endswith(".go") and (other := resolver.unit(path)):
            name = resolver.note(other, "package")
            if name and name != "main" and not name.endswith("_test"):
                return (package_of(resolver, other),)
    return ()


def name_of(package: Space) -> str:
    return posixpath.basename(package.name)


def folder_of_package(package: Space) -> str:
    return package.name.partition(" ")[2].rpartition("/")[0]
