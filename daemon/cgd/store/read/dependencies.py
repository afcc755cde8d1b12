"""Reading which files depend on which."""

from collections.abc import Collection
from typing import NamedTuple

from cgd.store.read.rows import LAST_CHARACTER, as_list
from cgd.store.schema import SLOT_BITS, SLOT_MASK
from cgd.store.snapshot import Snapshot


class SizedFile(NamedTuple):
    id: int
    path: str
    lines: int


def files_in(snapshot: Snapshot, prefix: str, *, with_tests: bool) -> list[SizedFile]:
    rows = snapshot.connection.execute(
        "SELECT id, path, lines FROM files"
        " WHERE path >= ? AND path < ? AND indexed AND (? OR NOT is_test) ORDER BY path",
        (prefix, prefix + LAST_CHARACTER, with_tests),
    )
    return list(map(SizedFile._make, rows))


def between(snapshot: Snapshot, file_ids: Collection[int]) -> list[tuple[int, int]]:
    """Return each pair of these files that has an edge from the first to the second."""
    rows = snapshot.connection.execute(
        f"SELECT DISTINCT asked.value, e.target >> {SLOT_BITS} FROM json_each(?) asked CROSS JOIN edges e"
        f" ON e.source BETWEEN asked.value << {SLOT_BITS} AND (asked.value << {SLOT_BITS}) + {SLOT_MASK}",
        (as_list(file_ids),),
    )
    return [(source, target) for source, target in rows if target != source and target in file_ids]
