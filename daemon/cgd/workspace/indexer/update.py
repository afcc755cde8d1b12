"""Bring an index up to date with some changed files.

Invariant: afterwards the index equals a new one. The changed files are linked again, and so is
every file that depends on a key that the change touched; all in one transaction.
"""

from pathlib import Path

from cg.protocol.names import path_to_os
from cgd import languages
from cgd.frameworks.framework import all_frameworks
from cgd.link import keys, surface
from cgd.link.project import make_unit
from cgd.semantics.values import Unit
from cgd.source import Reading
from cgd.store.database import connect
from cgd.store.write.kept import KeptFacts
from cgd.store.write.rows import FileRows
from cgd.store.write.writer import StoredFile, Writer
from cgd.workspace.indexer.build import Tell, require_root
from cgd.workspace.indexer.linking import FileLinker
from cgd.workspace.indexer.parsing import Parsers
from cgd.workspace.indexer.reuse import Reuser
from cgd.workspace.jobs import Done, Job


class OpenIndex:
    """An index with the caches that one job leaves for the next. After an error, close it, which rolls back."""

    def __init__(self, job: Job, path: Path) -> None:
        self._path, self._inode = path, path.stat().st_ino
        self.writer = Writer(connect(path, writable=True))
        self.linker = FileLinker(Path(path_to_os(job.root)), self.writer.connection)
        self._version = self.writer.outside_version()

    def is_current(self, path: Path | None) -> bool:
        """Whether this is that index, and no other indexer has written to it since the caches were filled."""
        return (
            path == self._path
            and self._path.stat().st_ino == self._inode
            and self.writer.outside_version() == self._version
        )

    def update(self, job: Job, parsers: Parsers, tell: Tell) -> Done:
        self.writer.begin()
        done = _Update(self.writer, self.linker, job).run(parsers, tell)
        require_root(job)
        self.writer.commit()
        return done

    def close(self) -> None:
        self.writer.connection.close()


class _Update:
    def __init__(self, writer: Writer, linker: FileLinker, job: Job) -> None:
        self._writer, self._linker, self._job = writer, linker, job
        self._frameworks_before = linker.frameworks
        self._touched: set[int] = set()
        self._changed: list[str] = []
        self._parsed: list[str] = []
        self._symbols_before: dict[str, int] = {}
        self._symbols_after: dict[str, int] = {}
        self._folders_before: dict[str, bool] = {}
        self._kept = KeptFacts(writer.connection)

    def run(self, parsers: Parsers, tell: Tell) -> Done:
        job, stored, reuser = self._job, self._stored(), Reuser(parsers, self._kept)
        read_otherwise = self._read_otherwise()
        for path in stored.keys() - job.stamps.keys() - job.left_out.keys():
            self._replace(path, stored[path], None)
        for path, reason in job.left_out.items():
            if path not in stored or stored[path].problem != reason:
                self._replace(path, stored.get(path), FileRows(path, problem=reason))
        stale = {
            path: stored[path].hash if path in stored else None
            for path, stamp in sorted(job.stamps.items())
            if path not in job.left_out and (not stamp or path not in stored or stored[path].stamp != stamp)
        }
        stale |= dict.fromkeys(read_otherwise)
        for done, (path, rows) in enumerate(reuser.read(job, stale), 1):
            if rows is None:
                self._writer.restamp(stored[path].id, job.stamps[path])
                self._touch_text(path)
            else:
                self._replace(path, stored.get(path), rows)
            tell("parsing", done, len(stale))
        self._kept.save()
        linked = self._relink(tell)
        if self._changed:
            self._writer.mark_changed()
        before, after = self._symbols_before, self._symbols_after
        return Done(
            changed=sorted(self._changed),
            parsed=len(self._parsed) - reuser.reused,
            linked=linked,
            added=sorted(after.keys() - before.keys()),
            removed=sorted(before.keys() - after.keys()),
            modified=sorted(each for each, digest in after.items() if before.get(each, digest) != digest),
        )

    def _read_otherwise(self) -> list[str]:
        """Take up new settings, and return the files that they make a difference to."""
        old, new = self._writer.reading(), self._job.reading
        if old == new:
            return []
        self._writer.set_reading(new)
        self._kept.start_afresh()

        def treatment(path: str, reading: Reading) -> object:
            possible = languages.candidates(path, reading)
            return possible and (possible, reading.docstrings)

        return [path for path in self._job.stamps if treatment(path, old) != treatment(path, new)]

    def _stored(self) -> dict[str, StoredFile]:
        job = self._job
        if job.complete:
            return self._writer.all_stored()
        named = {*job.stamps, *job.left_out, *job.removed}
        return {path: stored for path in named if (stored := self._writer.stored(path))}

    def _replace(self, path: str, old: StoredFile | None, new: FileRows | None) -> None:
        if old is None or new is None:
            self._note_presence(path)
        before = self._unit(path) if old else None
        if old and before:
            self._kept.keep(old.id)
        if old:
            self._symbols_before |= {f"{path}#{each}": digest for each, digest in self._writer.digests(old.id)}
        if new and new.content:
            self._symbols_after |= {f"{path}#{row.local_id}": row.digest for row in new.content.symbols if row.index}
        if new:
            job = self._job
            self._writer.put(new, job.stamps.get(path, 0), old.id if old else None, readable=path not in job.left_out)
        elif old:
            self._writer.remove(old.id)
        after = self._unit(path) if new and new.content else None
        self._touched |= surface.changed_keys(before, after)
        if after:
            self._parsed.append(path)
        if not (before and after):
            self._touched.add(keys.about_path("text", path))
        if not old or not new or (old.hash, old.problem) != (new.hash, new.problem):
            self._changed.append(path)
        for unit in filter(None, (before, after)):
            unit.release()

    def _touch_text(self, path: str) -> None:
        """A linker may have read a manifest between a change and its undoing, so a new stamp is enough."""
        if not self._linker.files.is_indexed(path):
            self._touched.add(keys.about_path("text", path))

    def _unit(self, path: str) -> Unit | None:
        stored = self._linker.files.facts(path)
        return make_unit(stored[0], path, stored[1], stored[2]) if stored else None

    def _note_presence(self, path: str) -> None:
        self._touched.update(surface.presence_keys(path))
        for folder in surface.folders_of(path):
            if folder not in self._folders_before:
                self._folders_before[folder] = self._linker.files.has_folder(folder)

    def _relink(self, tell: Tell) -> int:
        for folder, existed in self._folders_before.items():
            if self._linker.files.has_folder(folder) != existed:
                self._touched.add(keys.about_path("folder", folder))
        paths = set(self._parsed)
        if touched := keys.checksums(self._touched):
            dependents = [file for file, packed in self._writer.dependencies() if keys.touches(packed, touched)]
            paths.update(map(self._writer.path_of, dependents))
        self._linker.forget([*self._changed, *self._parsed])
        for name in self._frameworks_before ^ self._linker.frameworks:  # Any file may add to a router.
            paths.update(self._writer.paths_of_family(all_frameworks()[name].family))
        for done, rows in enumerate(self._linker.link(sorted(paths)), 1):
            self._writer.clear_links(rows.file)
            self._writer.put_links(rows)
            tell("linking", done, len(paths))
        self._writer.routes.settle()
        return len(paths)
