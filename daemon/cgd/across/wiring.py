"""Which workspace meets which requirement, and so which workspaces belong together.

Invariant: a requirement leads to one package or to none. Between several that have its name, only a
path in the manifest decides.
"""

import hashlib
import os
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from cg.protocol.names import path_to_os
from cgd.semantics.packages import Dependency, Package, Requirement
from cgd.store.database import index_format

_NOT_PUBLISHED_FROM = frozenset(
    ("node_modules", "vendor", "test", "tests", "__tests__", "testdata", "fixtures", "__fixtures__", "examples")
)


class Manifest(msgspec.Struct, frozen=True):
    family: str
    extensions: tuple[str, ...]
    """Those of the family's source files."""
    folder: str
    package: Package


class Member(msgspec.Struct):
    """A workspace that takes part in an answer."""

    name: str
    root: str
    index_folder: str
    state: str
    manifests: list[Manifest] | None = None
    """None until they are read."""


class Ambiguity(NamedTuple):
    user: str
    package: str
    publishers: tuple[str, ...]


@dataclass(frozen=True)
class Group:
    """Workspaces that dependencies connect, by name."""

    members: list[Member]
    dependencies: list[Dependency]

    @property
    def names(self) -> list[str]:
        return [member.name for member in self.members]

    @property
    def states(self) -> list[str]:
        return [member.state for member in self.members]

    @property
    def key(self) -> str:
        """Names its joined index. It covers all that an update of that index takes to be fixed."""
        fixed = index_format(), [(member.name, member.root) for member in self.members], self.dependencies
        return hashlib.sha256(msgspec.json.encode(fixed)).hexdigest()[:16]

    def used_by(self, name: str) -> set[str]:
        """Return a workspace and those that it depends on, at any distance."""
        return _reached(name, _pairs(self.dependencies))

    def users_of(self, name: str) -> set[str]:
        """Return a workspace and those that depend on it, at any distance."""
        return _reached(name, {(publisher, user) for user, publisher in _pairs(self.dependencies)})


def workspace_of(path: str) -> str:
    """Return the name that a path or an id begins with."""
    return path.partition("/")[0]


class Wiring:
    def __init__(self, members: Iterable[Member]) -> None:
        self.members = sorted(members, key=lambda member: member.name)
        self._publishers: dict[tuple[str, str], list[tuple[Member, Manifest]]] = {}
        for member in self.members:
            for manifest in member.manifests or ():
                if manifest.package.name and _NOT_PUBLISHED_FROM.isdisjoint(manifest.folder.split("/")):
                    self._publishers.setdefault((manifest.family, manifest.package.name), []).append((member, manifest))
        self.ambiguities: list[Ambiguity] = []
        self._dependencies = [each for member in self.members for each in self._dependencies_of(member)]

    def groups(self, names: Iterable[str]) -> list[Group]:
        """Return the groups of some workspaces, each once. One that nothing connects is a group by itself."""
        pairs = _pairs(self._dependencies)
        pairs |= {(publisher, user) for user, publisher in pairs}
        return [
            Group(
                [member for member in self.members if member.name in together],
                [each for each in self._dependencies if workspace_of(each.user) in together],
            )
            for together in dict.fromkeys(frozenset(_reached(name, pairs)) for name in names)
        ]

    def _dependencies_of(self, user: Member) -> Iterator[Dependency]:
        seen = set()  # A package's first mention is its main one; later ones are for tests and extras.
        for manifest in user.manifests or ():
            for requirement in manifest.package.requirements:
                mention = manifest.family, manifest.folder, requirement.alias or requirement.name
                if mention not in seen and (publisher := self._publisher(user, manifest, requirement)):
                    yield Dependency(manifest.family, _folder(user, manifest), publisher, requirement)
                seen.add(mention)

    def _publisher(self, user: Member, manifest: Manifest, requirement: Requirement) -> str | None:
        candidates = self._publishers.get((manifest.family, requirement.name), [])
        if candidates and requirement.path is not None and "\0" not in requirement.path:
            meant = _real(user, manifest.folder, requirement.path)
            at_path = [(member, each) for member, each in candidates if _real(member, each.folder) == meant]
            if not at_path and f"{meant}/".startswith(f"{_real(user)}/"):
                return None
            candidates = at_path or candidates
        if any(member is user for member, _ in candidates):
            return None
        folders = [_folder(*each) for each in candidates]
        if len({workspace_of(each) for each in folders}) == 1:  # Deeper ones are most often built from the top one.
            top = min(each.count("/") for each in folders)
            folders = [each for each in folders if each.count("/") == top]
        if (
            len(folders) > 1
            and (ambiguity := Ambiguity(user.name, requirement.name, tuple(folders))) not in self.ambiguities
        ):
            self.ambiguities.append(ambiguity)
        return folders[0] if len(folders) == 1 else None


def _folder(member: Member, manifest: Manifest) -> str:
    return f"{member.name}/{manifest.folder}".rstrip("/")


def _real(member: Member, *parts: str) -> str:
    return os.path.realpath(path_to_os(posixpath.join(member.root, *parts)))


def _pairs(dependencies: Iterable[Dependency]) -> set[tuple[str, str]]:
    return {(workspace_of(each.user), workspace_of(each.publisher)) for each in dependencies}


def _reached(start: str, pairs: set[tuple[str, str]]) -> set[str]:
    found = frontier = {start}
    while frontier:
        frontier = {far for near, far in pairs if near in frontier} - found
        found = found | frontier
    return found
