"""Make one workspace's index the start of another's.

Invariant: a copy is one committed state of its source, whatever is being written there, and is
used only if all its pages are sound.
"""

from contextlib import closing
from pathlib import Path

import apsw

from cgd.store.write.writer import StoredFile, Writer


def copy_index(source: apsw.Connection, path: Path) -> None:
    with closing(apsw.Connection(str(path))) as copy:
        copy.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF").fetchall()
        with copy.backup("main", source, "main") as backup:
            backup.step()
        if (verdict := copy.execute("PRAGMA quick_check(1)").get) != "ok":
            raise apsw.CorruptError(verdict)


def count_sources(connection: apsw.Connection) -> int:
    count: int = connection.execute("SELECT count(*) FROM files WHERE language IS NOT NULL").get
    return count


def other_files(connection: apsw.Connection) -> dict[str, StoredFile]:
    """Return the files that can be read but are of no language, such as manifests and pictures."""
    rows = connection.execute("SELECT path, id, stamp, hash, problem FROM files WHERE language IS NULL AND readable")
    return {row[0]: StoredFile(*row[1:]) for row in rows}


def seal_copy(writer: Writer) -> None:
    """Put all the copy's pages on disk, in its one file."""
    writer.connection.execute("PRAGMA synchronous = FULL")
    writer.mark_changed()
    writer.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
