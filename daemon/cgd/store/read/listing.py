"""Reading the list of files of every type."""

from cgd.store.snapshot import Snapshot


def readable_paths(snapshot: Snapshot) -> dict[str, bool]:
    """Return whether each file that may be opened is indexed, in the order of their paths."""
    rows = snapshot.connection.execute("SELECT path, indexed FROM files WHERE readable ORDER BY path")
    return {path: bool(indexed) for path, indexed in rows}


def is_listed(snapshot: Snapshot, path: str) -> bool:
    return snapshot.connection.execute("SELECT 1 FROM files WHERE path = ?", (path,)).get is not None
