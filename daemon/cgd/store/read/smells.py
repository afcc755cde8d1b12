"""Reading a whole project at once, for the smell detectors."""

from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cgd.store.read.rows import as_list
from cgd.store.schema import SLOT_BITS, SLOT_MASK
from cgd.store.snapshot import Snapshot


class ProjectFile(NamedTuple):
    key: int
    """The key of the file's own symbol, if it is indexed."""
    path: str
    language: str | None
    readable: int
    indexed: int
    is_test: int
    runs: int
    hash: bytes | None
    problem: str | None


def project_files(snapshot: Snapshot) -> list[ProjectFile]:
    """Return every file of the workspace, source or not."""
    rows = snapshot.connection.execute(
        f"SELECT id << {SLOT_BITS}, path, language, readable, indexed, is_test, runs, hash,"
        " coalesce(files.problem, links.problem) FROM files LEFT JOIN links ON file = id ORDER BY path"
    )
    return list(map(ProjectFile._make, rows))


def packed_facts(snapshot: Snapshot, file_key: int) -> bytes:
    packed: bytes = snapshot.connection.execute("SELECT facts FROM facts WHERE file = ?", (file_key >> SLOT_BITS,)).get
    return packed


def slots(snapshot: Snapshot, file_key: int) -> "array[int]":
    """Return what to add to a file's key for the key of each symbol in its facts."""
    packed = snapshot.connection.execute("SELECT slots FROM facts WHERE file = ?", (file_key >> SLOT_BITS,)).get
    return array("I", packed)


def edges_from(snapshot: Snapshot, file_keys: Iterable[int]) -> Iterator[tuple[int, int, int, int, int]]:
    """Yield the source, line, kind, target and manner of these files' edges, in no order."""
    return snapshot.connection.execute(
        "SELECT source, line, kind, target, manner FROM json_each(?) asked"
        f" CROSS JOIN edges ON source BETWEEN asked.value AND asked.value + {SLOT_MASK}",
        (as_list(file_keys),),
    )


def has_other_users(snapshot: Snapshot, key: int) -> bool:
    query = "SELECT 1 FROM edges WHERE target = ?1 AND source != ?1 LIMIT 1"
    return snapshot.connection.execute(query, (key,)).get is not None


def route_handlers(snapshot: Snapshot) -> set[str]:
    """Return their public ids."""
    return {
        handler for (handler,) in snapshot.connection.execute("SELECT handler FROM routes WHERE handler IS NOT NULL")
    }
