"""Which file an `#include` means, and which of several files is meant by another.

Invariant: includes are followed only a bounded way, and only to choose among namesakes, so the cost
of a file does not grow with all that it includes.
"""

import functools
import posixpath
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from cgd.languages.c import compile_commands, standard
from cgd.languages.c.vocabulary import INCLUDES
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Unit

T = TypeVar("T")

_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C")
_MOST_OPENED = 40
_PLATFORM = re.compile(
    r"(?<![a-z0-9])(?:(win)(?:32|64|dows|ce)?|(msvc|mingw|cygwin|darwin|mac(?:osx?)?|osx|ios|android|(?:free|net|open)?bsd"
    r"|dragonfly|kqueue|solaris|sunos|aix|ibmi|os390|zos|os2|vms|hurd|qnx|haiku|fuchsia|wasm|arm(?:64)?|aarch64|ppc"
    r"|powerpc|mips|sparc|s390|riscv))(?![a-z])|(?<![^/])arch/(?!x86)(\w+)/"
)
_NATIVE = re.compile(r"(?<![a-z])(?:linux|epoll|x86|amd64)(?![a-z])")
_ASIDE = re.compile(
    r"(?<![a-z])(?:(?:tests?|testing|mocks?|stubs?|fakes?|dummy|examples?|samples?|fuzz|tools)(?![a-z])|no-)"
)


class Remoteness(NamedTuple):
    """How unlikely a file is to be built together with another."""

    is_foreign: bool
    """Its path names a platform that the other's does not."""
    is_aside: bool
    """It belongs to tests, tools or examples that the other is no part of."""
    distance: int
    is_generic: bool
    """Its path does not name the other's platform, which is Linux unless that one's path says otherwise."""


def is_header(path: str) -> bool:
    return not path.endswith(_SOURCES)


def best(candidates: Iterable[T], cost: Callable[[T], tuple[int, ...] | int]) -> list[T]:
    """Return the candidates that share the lowest cost."""
    costs = [(cost(each), each) for each in candidates]
    lowest = min((each for each, _ in costs), default=None)
    return [candidate for each, candidate in costs if each == lowest]


@functools.lru_cache(maxsize=4096)
def _platforms(path: str) -> frozenset[str]:
    return frozenset("".join(groups) for groups in _PLATFORM.findall(path.lower()))


def is_foreign(origin: str, path: str) -> bool:
    return not _platforms(path) <= _platforms(origin)


def remoteness(origin: str, path: str) -> Remoteness:
    ours, theirs = origin.split("/")[:-1], path.split("/")
    shared = len(posixpath.commonprefix([ours, theirs[:-1]]))
    rest = "/".join(theirs[shared:]).lower()
    is_beside = shared == len(ours) == len(theirs) - 1
    own, other = _platforms(origin), _platforms(path)
    is_specific = own & other if own else _NATIVE.search(rest)
    return Remoteness(is_foreign(origin, path), bool(_ASIDE.search(rest)), -2 * shared - is_beside, not is_specific)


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
        ranked = [(path, remoteness(origin, path)) for path in found if path.endswith(f"include{ending}")]
        found = [path for path, rank in ranked if not rank.is_foreign and not rank.is_aside]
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
