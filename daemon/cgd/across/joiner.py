"""The process behind `cgd.across.joins`: it reads manifests, and builds or updates joined indexes.

Invariant: after an update a joined index equals a new one. An update is one transaction, and a new
index gets its name when it is whole, so the process can be killed at any time.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw
import msgspec

from cg.protocol.names import path_to_os
from cgd.across.joins import Job, Outcome
from cgd.across.wiring import Group, Manifest, Member, Wiring
from cgd.confined import ROOTS
from cgd.languages import all_languages
from cgd.link import keys, surface
from cgd.link.edges import Linker
from cgd.link.project import make_unit
from cgd.semantics.values import Unit
from cgd.source import Reading
from cgd.store import database
from cgd.store.schema import EdgeKind
from cgd.store.write import joined
from cgd.store.write.files import StoredFiles
from cgd.store.write.joined import Copier, Listed
from cgd.store.write.writer import Writer, create
from cgd.workspace.indexer.linking import FileLinker
from cgd.workspace.indexer.runtime import prepare_runtime

_STRUCTURAL = (EdgeKind.IMPLEMENTS, EdgeKind.OVERRIDES)
"""Where types fit by their shape, these also lead from a package to an interface of its user."""


def run(job: Job) -> Outcome:
    for member in job.members:
        try:
            member.manifests = _manifests(member) if member.manifests is None else member.manifests
        except apsw.Error as error:
            print(f"Cannot read the index of {member.root}: {error}", file=sys.stderr)
    for group in Wiring(job.members).groups(job.wanted):
        if group.dependencies:
            _refresh(Path(path_to_os(job.folder), group.key), group)
    return Outcome({member.name: member.manifests for member in job.members if member.manifests is not None})


@contextmanager
def _own_index(member: Member) -> Iterator[apsw.Connection]:
    folder = Path(path_to_os(member.index_folder))
    with closing(database.connect(database.current_index(folder) or database.next_index(folder))) as connection:
        connection.execute("BEGIN")
        yield connection


def _manifests(member: Member) -> list[Manifest]:
    languages = all_languages().values()
    owners = {name: language for language in languages for name in language.package_manifests}
    found = []
    with _own_index(member) as connection:
        resolver = Linker(StoredFiles(Path(path_to_os(member.root)), connection))
        for name, language in owners.items():
            extensions = tuple(
                each for other in languages if other.family == language.family for each in other.extensions
            )
            for path in resolver.files_named(name):
                if package := language.rules().package(resolver, path):
                    found.append(Manifest(language.family, extensions, path.rpartition("/")[0], package))
    return found


def _refresh(folder: Path, group: Group) -> None:
    if index := database.current_index(folder):
        try:
            with closing(database.connect(index, writable=True)) as connection, connection:
                _Join(folder, group, connection).update()
                return
        except database.DAMAGE as error:
            print(f"Cannot update {index}, so it is made again: {error}", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / ROOTS).mkdir(parents=True)
    for member in group.members:
        (folder / ROOTS / member.name).symlink_to(path_to_os(member.root))
    writer = Writer(create(scratch := folder / "building"))
    joined.store_dependencies(writer.connection, group.dependencies)
    _Join(folder, group, writer.connection).build()
    writer.seal()
    scratch.rename(database.next_index(folder))


class _Join:
    """Files of the families that the dependencies are in are linked anew. Other files keep their own links."""

    def __init__(self, folder: Path, group: Group, connection: apsw.Connection) -> None:
        self._root, self._group, self._connection = folder / ROOTS, group, connection
        self._writer, self._files = Writer(connection), StoredFiles(self._root, connection)
        self._families = {each.family for each in group.dependencies}
        self._touched: set[int] = set()
        self._moved: set[int] = set()
        """The row ids that no longer stand for the same symbols."""

    def build(self) -> None:
        with self._connection:
            for copier in self._outdated():
                copier.copy_files(copier.differences()[1], self._families)
                copier.copy_links(self._families)
                copier.copy_routes()
        self._writer.open_to_linkers()
        with self._connection:
            self._link({path for family in self._families for path in self._writer.paths_of_family(family)})

    def update(self) -> None:
        paths = {path for copier in self._outdated() for path in self._replace_files(copier)}
        users = joined.files_with_edges_to(self._connection, self._moved)
        if touched := keys.checksums(self._touched):
            users |= {file for file, packed in self._writer.dependencies() if keys.touches(packed, touched)}
        linked_anew = {path for family in self._families for path in self._writer.paths_of_family(family)}
        self._link((paths | set(map(self._writer.path_of, users))) & linked_anew)

    def _outdated(self) -> Iterator[Copier]:
        extensions: dict[str, str] = {}
        for number, member in enumerate(self._group.members):
            with _own_index(member) as own:
                extensions |= database.stored_reading(own).extensions
                copier = Copier(own, self._writer, member.name, number)
                if copier.state != member.state:
                    yield copier
                    copier.state = member.state
        self._writer.set_reading(Reading((), tuple(sorted(extensions.items())), True))

    def _replace_files(self, copier: Copier) -> set[str]:
        """Copy what has changed, note what that touches, and return the paths."""
        outdated, lacking = copier.differences()
        changed = [*outdated, *lacking]
        paths = {file.path for file in changed}
        come_or_gone = {file.path for file in outdated} ^ {file.path for file in lacking}
        folders = {each: self._files.has_folder(each) for path in come_or_gone for each in surface.folders_of(path)}
        before = {file.path: self._unit(file) for file in outdated}
        ids = joined.public_ids(self._connection, [file.id for file in outdated])
        for file in outdated:
            self._writer.remove(file.id)
        copier.copy_files(lacking, self._families)
        if any(file.family not in self._families for file in changed):
            copier.copy_links(self._families)
        copier.copy_routes()
        ids -= joined.public_ids(self._connection, [file.id for file in lacking])
        self._moved |= {row_id for row_id, _, _ in ids}
        after = {file.path: file for file in lacking}
        for path in paths:
            new = self._unit(after[path]) if path in after else None
            self._touched |= {keys.about_path("text", path), *surface.changed_keys(before.get(path), new)}
        self._touched.update(key for path in come_or_gone for key in surface.presence_keys(path))
        self._touched.update(keys.about_path("folder", e) for e in folders if folders[e] != self._files.has_folder(e))
        return paths

    def _unit(self, file: Listed) -> Unit | None:
        stored = self._files.facts(file.path) if file.family in self._families else None
        return make_unit(stored[0], file.path, stored[1], stored[2]) if stored else None

    def _link(self, paths: set[str]) -> None:
        names = self._group.names
        used = [{names.index(each) for each in self._group.used_by(name)} for name in names]

        def is_possible(source: int, kind: int, target: int) -> bool:
            """Some names are seen all over a project, but no workspace can see one that it does not depend on."""
            near, far = joined.member_of(source), joined.member_of(target)
            return far in used[near] or (kind in _STRUCTURAL and near in used[far])

        for rows in FileLinker(self._root, self._connection).link(sorted(paths)):
            rows.edges = [edge for edge in rows.edges if is_possible(edge[0], edge[3], edge[4])]
            joined.replace_links(self._writer, rows)


if __name__ == "__main__":
    output = prepare_runtime()
    with os.fdopen(output, "wb") as answers:
        answers.write(msgspec.msgpack.encode(run(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Job))))
