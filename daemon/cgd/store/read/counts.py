"""Counting what an index holds."""

from typing import NamedTuple

from cgd.store.schema import SLOT_MASK
from cgd.store.snapshot import Snapshot


class LinkCounts(NamedTuple):
    edges: int
    linked_calls: int
    open_calls: int
    external_calls: int


def files_and_symbols(snapshot: Snapshot) -> tuple[int, int]:
    files, symbols = snapshot.connection.execute("SELECT count(*), total(symbols) FROM files WHERE indexed").get
    return files, int(symbols)


def links(snapshot: Snapshot) -> LinkCounts:
    sums = snapshot.connection.execute("SELECT total(edges), total(linked), total(open), total(external) FROM links")
    return LinkCounts._make(map(int, sums.get))


def changed_at(snapshot: Snapshot) -> float | None:
    seconds = snapshot.connection.execute("SELECT value FROM meta WHERE key = 'changed_at'").get
    return None if seconds is None else float(seconds)


def files_by_language(snapshot: Snapshot) -> dict[str, int]:
    return _tally(snapshot, "SELECT language, count(*) FROM files WHERE indexed")


def unread_names(snapshot: Snapshot) -> dict[str, int]:
    """Count, by name, the files that no language claims."""
    return _tally(snapshot, "SELECT name, count(*) FROM files WHERE language IS NULL AND problem IS NULL")


def symbols_by_kind(snapshot: Snapshot) -> dict[str, int]:
    """Files' own symbols are not counted."""
    return _tally(snapshot, f"SELECT kind, count(*) FROM symbols WHERE id & {SLOT_MASK}")


def _tally(snapshot: Snapshot, select: str) -> dict[str, int]:
    return {row[0]: row[1] for row in snapshot.connection.execute(f"{select} GROUP BY 1 ORDER BY 2 DESC, 1")}
