"""What an index remembers of each file's state on disk.

Invariant: a file whose stamp is the stored one, and not 0, need not be read again.
"""

from cgd.store.snapshot import Snapshot


def stored_stamps(snapshot: Snapshot) -> dict[str, tuple[int, str | None]]:
    """Return the stamp and the problem of every listed file, by path."""
    rows = snapshot.connection.execute("SELECT path, stamp, problem FROM files")
    return {path: (stamp, problem) for path, stamp, problem in rows}
