"""Build a whole new index.

Invariant: the new index gets its final name only once it is whole and on disk, so readers see the
old one until then, and a build that is killed leaves only a scratch file for the next to remove.
"""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import apsw
import msgspec

from cg.protocol.names import path_to_os
from cgd.link.project import USUAL_WEIGHT
from cgd.store.database import connect
from cgd.store.upkeep import next_generation
from cgd.store.write import writer as store
from cgd.store.write.rows import FileRows
from cgd.workspace.indexer.linking import FileLinker
from cgd.workspace.indexer.parsing import Parsers
from cgd.workspace.indexer.pool import Lost, Pool, Work
from cgd.workspace.jobs import Done, Job

_FILES_IN_A_RUN = 4
_FEWEST_FILES_TO_SHARE = 64
_FILES_OF_A_HUGE_PROJECT = 20_000

Tell = Callable[[str, int, int], None]
"""Reports a phase, and how many of its steps are done."""


class BuildError(Exception):
    pass


def build(job: Job, parsers: Parsers, tell: Tell) -> Done:
    with next_generation(Path(path_to_os(job.index_folder))) as scratch:
        parsed = _store_files(job, parsers, scratch, tell)
        parsers.pool.shrink(0 if parsed >= _FEWEST_FILES_TO_SHARE else 1)
        linked = _store_links(job, scratch, tell)
        require_root(job)
    return Done(changed=sorted([*job.stamps, *job.left_out]), parsed=parsed, linked=linked, rebuilt=True)


def require_root(job: Job) -> None:
    """Call it before keeping a job's work: linkers read manifests from disk, and found none if the folder went."""
    if not os.path.isdir(path_to_os(job.root)):
        raise BuildError("the workspace's folder went while it was read")


def _store_files(job: Job, parsers: Parsers, scratch: Path, tell: Tell) -> int:
    writer = store.Writer(store.create(scratch))
    parsed = 0
    try:
        with writer.connection:
            writer.set_reading(job.reading)
            for path, reason in job.left_out.items():
                writer.put(FileRows(path, problem=reason), 0, readable=False)
            unread: dict[str, bytes | None] = dict.fromkeys(sorted(job.stamps.keys() - job.left_out.keys()))
            for done, (path, rows) in enumerate(parsers.read(job, unread), 1):
                if rows:
                    writer.put(rows, job.stamps[path])
                    parsed += rows.content is not None
                tell("parsing", done, len(unread))
        writer.open_to_linkers()
    finally:
        writer.connection.close()
    return parsed


def _store_links(job: Job, scratch: Path, tell: Tell) -> int:
    root = Path(path_to_os(job.root))
    connection = connect(scratch)
    paths = store.Writer(connection).indexed_paths()
    connection.close()  # SQLite cannot share a database that is open across a fork.
    size = min(job.workers, len(paths) // _FEWEST_FILES_TO_SHARE)

    def prepare() -> Work:
        linker = FileLinker(root, _reading(scratch), _cache_weight(len(paths), size))
        return lambda task: msgspec.msgpack.encode(list(linker.link(paths[int(task) : int(task) + _FILES_IN_A_RUN])))

    pool = Pool(prepare)
    with pool.for_files(len(paths)):
        pool.grow(size)
        writer = store.Writer(connect(scratch, writable=True))
        linked = _linked(pool, size, paths, lambda: FileLinker(root, writer.connection))
        try:
            with writer.connection:
                for done, rows in enumerate(linked, 1):
                    writer.put_links(rows)
                    tell("linking", done, len(paths))
                writer.routes.settle()
            pool.shrink()
            tell("saving", 0, 1)
            writer.seal()
        finally:
            pool.shrink()
            writer.connection.close()
    return len(paths)


def _cache_weight(files: int, linkers: int) -> int:
    """A huge project's shared files need more room. The more linkers there are, the less each may hold."""
    alone = USUAL_WEIGHT * (2 if files > _FILES_OF_A_HUGE_PROJECT else 1)
    return max(min(alone, 2 * alone // linkers), USUAL_WEIGHT // 2)


def _reading(scratch: Path) -> apsw.Connection:
    connection = connect(scratch)
    connection.execute("BEGIN")  # One read transaction saves taking a lock for every look-up.
    return connection


def _linked(pool: Pool, size: int, paths: list[str], own_linker: Callable[[], FileLinker]) -> Iterator[store.LinkRows]:
    """Link here whatever the workers do not. One that dies cannot be replaced, since the database is open by now."""
    decoder = msgspec.msgpack.Decoder(list[store.LinkRows])
    runs = {b"%d" % start: paths[start : start + _FILES_IN_A_RUN] for start in range(0, len(paths), _FILES_IN_A_RUN)}
    for task, reply in pool.run(list(runs) if size else [], size, queued=4):
        if isinstance(reply, Lost):
            break
        del runs[task]
        yield from decoder.decode(reply)
    if runs:
        pool.shrink()
        yield from own_linker().link(path for run in runs.values() for path in run)
