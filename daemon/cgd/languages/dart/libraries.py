"""Which file a URI leads to, and which top-level names a library sees.

Invariant: a library is a file and its parts. It sees its own names, then those that its imports
export and its `show` and `hide` clauses let through.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from cgd.facts import Is, Role, space_name
from cgd.languages.dart.words import EXPORTS, IMPORTS, LIBRARY_NAMES, PART_OF, PARTS, TOP_LEVEL
from cgd.languages.nearness import nearest
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Entries, External, Found, Module, Unit, Values

MANIFEST = "pubspec.yaml"
PACKAGE_NAME = re.compile(r"""^\ufeff?name *: *["']?(\w+)""", re.MULTILINE)
_SPACE = space_name("dart", TOP_LEVEL, "")


class Filter(NamedTuple):
    shown: frozenset[str] | None = None
    hidden: frozenset[str] = frozenset()

    def passes(self, name: str) -> bool:
        return name not in self.hidden and (self.shown is None or name in self.shown)

    def then(self, other: "Filter") -> "Filter":
        shown = other.shown if self.shown is None else self.shown if other.shown is None else self.shown & other.shown
        return Filter(shown, self.hidden | other.hidden)


class Directive(NamedTuple):
    uri: str
    prefix: str
    filter: Filter


class Offer(NamedTuple):
    """What some imports make visible."""

    files: dict[str, list[Filter]]
    unseen: list[Filter]
    """Those of the libraries that lie outside the project."""


def resolve(resolver: Resolver, unit: Unit, uri: str) -> Values:
    if uri.startswith("package:"):
        package, _, rest = uri.removeprefix("package:").partition("/")
        manifests = nearest(resolver.remember(_manifests_of, package), unit)
        if len(manifests) != 1:
            return () if manifests else (External(uri),)
        path = posixpath.join(posixpath.dirname(manifests[0]), "lib", rest)
    elif ":" in uri:
        return (External(uri),)
    elif uri.startswith("/") and "/lib/" in f"/{unit.path}":  # From the root of the package's library.
        path = f"/{unit.path}".rpartition("/lib/")[0][1:] + f"/lib{uri}"
    else:
        path = posixpath.join(posixpath.dirname(unit.path), uri)
    found = resolver.unit(posixpath.normpath(path).lstrip("/"))
    return (Module(found),) if found else ()


def _manifests_of(resolver: Resolver, package: str) -> tuple[str, ...]:
    named = [(path, PACKAGE_NAME.search(resolver.read(path) or "")) for path in resolver.files_named(MANIFEST)]
    return tuple(path for path, match in named if match and match[1] == package)


def _file(resolver: Resolver, unit: Unit, uri: str) -> Unit | None:
    return next((each.unit for each in resolver.remember(resolve, unit, uri) if isinstance(each, Module)), None)


def _parts(resolver: Resolver, library: Unit) -> list[Unit | None]:
    return [_file(resolver, library, uri) for uri in (resolver.note(library, PARTS) or "").split()]


def library_of(resolver: Resolver, unit: Unit) -> Unit:
    owner = resolver.note(unit, PART_OF)
    if not owner:
        return unit
    if owner.endswith(".dart"):
        return _file(resolver, unit, owner) or unit
    named = resolver.publishers(space_name("dart", LIBRARY_NAMES, ""), owner)
    return next((each for each in named if unit in _parts(resolver, each)), unit)


def _directives(resolver: Resolver, library: Unit, key: str) -> Iterator[Directive]:
    for line in (resolver.note(library, key) or "").splitlines():
        uri, prefix, shown, hidden = line.split("\t")
        yield Directive(uri, prefix, Filter(frozenset(shown.split()) or None, frozenset(hidden.split())))


def _own(resolver: Resolver, library: Unit) -> tuple[Offer]:
    return (Offer({each.path: [Filter()] for each in (library, *_parts(resolver, library)) if each}, []),)


def _imported(resolver: Resolver, library: Unit, prefix: str) -> tuple[Offer]:
    """Follow exports with a list rather than by recursion, since they may form cycles."""
    offer = Offer({}, [])
    waiting = [
        (library, each.uri, each.filter) for each in _directives(resolver, library, IMPORTS) if each.prefix == prefix
    ]
    seen: set[tuple[Unit, Filter]] = set()
    while waiting:
        importer, uri, passed = waiting.pop()
        target = _file(resolver, importer, uri)
        if target is None:
            offer.unseen.extend([passed] * bool(resolver.remember(resolve, importer, uri)))
        elif (target, passed) not in seen:
            seen.add((target, passed))
            for path in resolver.remember(_own, target)[0].files:
                offer.files.setdefault(path, []).append(passed)
            waiting += [(target, each.uri, passed.then(each.filter)) for each in _directives(resolver, target, EXPORTS)]
    return (offer,)


def prefixes(resolver: Resolver, library: Unit) -> tuple[str, ...]:
    return tuple(sorted({each.prefix for each in _directives(resolver, library, IMPORTS)} - {""}))


def _offered(resolver: Resolver, offer: Offer, name: str, role: int) -> Entries:
    found: list[Found] = []
    for path in resolver.publisher_paths(_SPACE, name):
        unit = resolver.unit(path) if path in offer.files else None
        for entry in resolver.published_by(unit, _SPACE, name, role) if unit else ():
            if isinstance(entry, Found):
                exported = _extension_name(resolver, entry) if role == Role.EXTENSION else name
                if any(each.passes(exported) for each in offer.files[path]):
                    found.append(entry)
    return tuple(found)


def _extension_name(resolver: Resolver, member: Found) -> str:
    """An extension's members are shown and hidden with it. One with no name is private."""
    holder = resolver.symbol_at(member.unit, resolver.symbol_at(member.unit, member.binding.symbol).symbol.parent)
    return "_" if holder.flags & Is.HIDDEN else holder.symbol.name


def declared(resolver: Resolver, library: Unit, name: str, role: int) -> Entries:
    return _offered(resolver, resolver.remember(_own, library)[0], name, role)


def imported(resolver: Resolver, library: Unit, prefix: str, name: str, role: int) -> Entries:
    if name.startswith("_"):
        return ()
    found = _offered(resolver, resolver.remember(_imported, library, prefix)[0], name, role)
    if role != Role.EXTENSION:
        return found
    return tuple(each for each in found if isinstance(each, Found) and _extension_name(resolver, each)[0] != "_")


def may_be_unseen(resolver: Resolver, library: Unit, prefix: str, name: str) -> bool:
    """Whether a library outside the project may supply a name."""
    return not name.startswith("_") and any(
        each.passes(name) for each in resolver.remember(_imported, library, prefix)[0].unseen
    )
