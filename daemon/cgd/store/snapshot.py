"""One unchanging view of an index.

Invariant: everything read through a `Snapshot` comes from a single committed state, whatever the
indexer commits meanwhile.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import apsw


@dataclass(frozen=True)
class Snapshot:
    root: Path
    """The workspace's folder."""
    connection: apsw.Connection
    """For `cgd.store` alone, which holds all SQL."""


@contextmanager
def reading(root: Path, connection: apsw.Connection) -> Iterator[Snapshot]:
    connection.execute("BEGIN")
    try:
        connection.execute("SELECT count(*) FROM meta").fetchall()  # The first read fixes the state.
        yield Snapshot(root, connection)
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")
