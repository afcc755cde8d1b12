"""Telling one state of an index from another."""

from cgd.store.snapshot import Snapshot


def of_index(snapshot: Snapshot) -> str:
    """Return a text that differs after any change. An edit to a file that is not hashed shows only in its stamp."""
    changed_at, stamps = snapshot.connection.execute(
        "SELECT (SELECT value FROM meta WHERE key = 'changed_at'),"
        " sum(stamp & 0xFFFFFFFF) FROM files WHERE hash IS NULL"
    ).get
    return f"{snapshot.connection.filename} {changed_at!r} {stamps}"
