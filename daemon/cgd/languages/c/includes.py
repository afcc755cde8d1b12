"""Which file an `#include` means, and which of several files is meant by another.

Invariant: includes are followed only a bounded way, and only to choose among namesakes, so the cost
of a file does not grow with all that it includes.
"""

import functools
import posixpath
import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from cgd.languages.c import compile_commands, standard
from cgd.languages.c.vocabulary import INCLUDES
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Unit

T = TypeVar("T")

_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C")
_MOST_OPENED = 40
_FOREIGN = re.compile(
    r"(?<![a-z0-9])(?:win(?:32|64|dows|ce)?|msvc|mingw|cygwin|darwin|mac(?:osx?)?|osx|ios|android|(?:free|net|open)?bsd"
    r"|solaris|sunos|aix|os390|os2|vms|haiku|fuchsia|wasm|arm(?:64)?|aarch64|ppc|powerpc|mips|sparc|s390|riscv)(?![a-z])"
    r"|(?:^|/)arch/(?!x86)",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"(?<![a-z])(?:tests?|testing|mocks?|stubs?|fakes?|examples?|samples?|fuzz|tools)(?![a-z])", re.I)


def is_header(path: str) -> bool:
    return not path.endswith(_SOURCES)


def best(candidates: Iterable[T], cost: Callable[[T], tuple[int, ...] | int]) -> list[T]:
    """Return the candidates that share the lowest cost."""
    costs = [(cost(each), each) for each in candidates]
    lowest = min((each for each, _ in costs), default=None)  # type: ignore[type-var]
    return [candidate for each, candidate in costs if each == lowest]


@functools.lru_cache(maxsize=4096)
def remoteness(origin: str, path: str) -> tuple[int, int, int]:
    """Rank a file as another's partner: not of another platform, nor of tests or tools, and in a folder nearby."""
    ours, theirs = origin.split("/")[:-1], path.split("/")
    shared = len(posixpath.commonprefix([ours, theirs[:-1]]))  # type: ignore[list-item]
    rest = "/".join(theirs[shared:])
    is_foreign = bool(_FOREIGN.search(rest.removeprefix("/"))) and not _FOREIGN.search(origin.rpartition("/")[2])
    is_beside = shared == len(ours) == len(theirs) - 1
    return is_foreign, bool(_ASIDE.search(rest)), -2 * shared - is_beside


def resolve(resolver: Resolver, origin: str, specifier: str) -> tuple[str, ...]:
    """Return the file that an include names, if it is in the project and can be told."""
    wanted = posixpath.normpath(specifier[1:])
    named = resolver.files_named(wanted.rpartition("/")[2])
    if not named:
        return ()
    own_folder = [posixpath.dirname(origin)] if specifier[0] == '"' else []
    for folder in (*own_folder, *compile_commands.include_folders(resolver, origin)):
        if (path := posixpath.normpath(posixpath.join(folder, wanted))) in named and path != origin:
            return (path,)
    ending = "/" + re.sub(r"^(?:\.\./)+", "", wanted)
    found = [path for path in named if f"/{path}".endswith(ending) and path != origin]
    if specifier[0] == "<" and (wanted in standard.HEADERS or wanted.startswith("sys/")):
        found = [path for path in found if path.endswith(f"include{ending}") and not any(remoteness(origin, path)[:2])]
    if len(found) > 1:
        found = best(found, lambda path: (*remoteness(origin, path), not path.endswith(f"include{ending}")))
        found = best(found, lambda path: path.count("/"))
    return tuple(found) if len(found) == 1 else ()


def _direct(resolver: Resolver, unit: Unit) -> tuple[str, ...]:
    specifiers = (resolver.note(unit, INCLUDES) or "").splitlines()
    return tuple(path for specifier in specifiers for path in resolve(resolver, unit.path, specifier))


def included_by(resolver: Resolver, unit: Unit) -> tuple[str, ...]:
    return resolver.remember(_direct, unit)


def _reach(resolver: Resolver, unit: Unit) -> tuple[dict[str, int]]:
    steps = dict.fromkeys(included_by(resolver, unit), 1)
    waiting = list(steps)
    for opened, path in enumerate(waiting):
        if opened == _MOST_OPENED:
            break
        header = resolver.unit(path)
        for further in included_by(resolver, header) if header else ():
            if further not in steps:
                steps[further] = steps[path] + 1
                waiting.append(further)
    return (steps,)


def reach(resolver: Resolver, unit: Unit) -> dict[str, int]:
    """Return the nearest of the files that a file includes, each with the number of steps to it."""
    return resolver.remember(_reach, unit)[0]
