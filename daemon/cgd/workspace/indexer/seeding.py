"""Start a new index from a sibling's: another worktree's, a clone's, or that of a folder which was moved.

Invariant: the result equals an index made from nothing, because it is an ordinary update of a sound
copy. A sibling is judged by its content alone, and any trouble with it only means that it is not used.
"""

import functools
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import apsw

from cg.protocol.names import path_to_os
from cgd import languages
from cgd.link import keys
from cgd.store import database
from cgd.store.upkeep import next_generation
from cgd.store.write import copying
from cgd.store.write.writer import StoredFile, Writer
from cgd.workspace.indexer.build import Tell
from cgd.workspace.indexer.parsing import Parsers
from cgd.workspace.indexer.reuse import bytes_of
from cgd.workspace.indexer.update import OpenIndex
from cgd.workspace.jobs import Done, Job, Sibling
from cgd.workspace.listing.stamps import differs, stamp_at

_SAMPLE_FILES = 100
_LEAST_SHARE = 0.5  # Below it, a build on all cores is quicker than an update.


class _Likeness(NamedTuple):
    share: float
    """Roughly how much of the larger of the two is the same in both."""
    moved: bool
    """The very same files, by their stamps, are now in the new folder."""


def seed(job: Job, parsers: Parsers, tell: Tell) -> Done | None:
    """Make the index from the most alike of the job's siblings, or return None if none will do."""
    folder = Path(path_to_os(job.index_folder))
    for likeness, sibling in _ranked(job):
        try:
            with next_generation(folder) as scratch:
                done = _update_copy(job, sibling, scratch, parsers, tell)
        except BrokenPipeError:
            raise
        except Exception as error:  # Damage that SQLite cannot see shows as any kind of error.
            print(f"Cannot start {job.root} from the index of {sibling.root}: {error!r}", file=sys.stderr)
            continue
        return Done(
            changed=sorted([*job.stamps, *job.left_out]),
            parsed=done.parsed,
            linked=done.linked,
            rebuilt=True,
            started_from=sibling.root,
            moved=likeness.moved,
        )
    return None


def _ranked(job: Job) -> list[tuple[_Likeness, Sibling]]:
    sources = [path for path in job.stamps if languages.candidates(path, job.reading, b"")] if job.siblings else []
    if not sources:
        return []

    @functools.cache
    def hash_of(path: str) -> bytes | None:
        content = bytes_of(job.root, path, job.max_file_size)
        return None if content is None else database.content_hash(content)

    alike = []
    for sibling in job.siblings:
        with suppress(apsw.Error, OSError, ValueError, TypeError), closing(_open(job, sibling)) as connection:
            if (likeness := _likeness(job, sources, connection, hash_of)).share >= _LEAST_SHARE:
                alike.append((likeness, sibling))
    return sorted(alike, key=lambda each: (each[0].moved, each[0].share), reverse=True)


def _likeness(
    job: Job, sources: list[str], connection: apsw.Connection, hash_of: Callable[[str], bytes | None]
) -> _Likeness:
    sample = sources[:: 1 + len(sources) // _SAMPLE_FILES]
    found = {path: stored for path in sample if (stored := Writer(connection).stored(path))}
    same = sum(stored.hash == hash_of(path) for path, stored in found.items())
    restamped = sum(differs(stored.stamp, job.stamps[path]) for path, stored in found.items())
    size = max(len(sources), copying.count_sources(connection))
    return _Likeness(same / len(sample) * len(sources) / size, 2 * restamped < len(found))


def _open(job: Job, sibling: Sibling) -> apsw.Connection:
    if (path := database.current_index(Path(path_to_os(sibling.index_folder)))) is None:
        raise ValueError("there is none")
    connection = database.connect(path)
    try:
        if not database.has_current_format(connection) or database.stored_reading(connection) != job.reading:
            raise ValueError("it was made by another version, or under other settings")
    except BaseException:
        connection.close()
        raise
    return connection


def _update_copy(job: Job, sibling: Sibling, scratch: Path, parsers: Parsers, tell: Tell) -> Done:
    tell("copying a sibling's index", 0, 0)
    with closing(_open(job, sibling)) as source:
        copying.copy_index(source, scratch)
    with closing(OpenIndex(job, scratch)) as index:
        with index.writer.connection:
            _adopt_other_files(job, sibling, index.writer)
        done = index.update(job, parsers, tell)
        copying.seal_copy(index.writer)
    return done


def _adopt_other_files(job: Job, sibling: Sibling, writer: Writer) -> None:
    """Give this workspace's stamps to the files that are not source, where an update would change nothing.

    To an update, a manifest with a new stamp is one that has changed, and nearly every file depends on one.
    """
    others = {path: stored for path, stored in copying.other_files(writer.connection).items() if path in job.stamps}
    text_keys = {path: keys.about_path("text", path) for path in others}
    read = keys.touched_among((packed for _, packed in writer.dependencies()), keys.checksums(text_keys.values()))
    for path, stored in others.items():
        if text_keys[path] in read:
            holds = _is_as_linked(job, sibling, path, stored)
        else:
            holds = stored.hash is None and stored.problem is None and not languages.has_no_extension(path)
        if holds:
            writer.restamp(stored.id, job.stamps[path])


def _is_as_linked(job: Job, sibling: Sibling, path: str, stored: StoredFile) -> bool:
    """Linkers read from disk, so only a file that has not changed since its stamp shows what the sibling's saw."""
    theirs = bytes_of(sibling.root, path, job.max_file_size)
    if theirs is None or differs(stored.stamp, stamp_at(path_to_os(f"{sibling.root}/{path}"))):
        return False
    return theirs == bytes_of(job.root, path, job.max_file_size)
