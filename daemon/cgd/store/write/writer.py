"""Change an index.

Invariant: a symbol keeps its slot while it keeps its public id, so the edges that other files have
to it stay right without being written again.
"""

import itertools
import time
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import apsw
import msgspec

from cgd.facts import NONE
from cgd.source import Reading
from cgd.store.database import index_format, stored_reading
from cgd.store.schema import INDEXES, LINK_INDEXES, SLOT_BITS, SLOT_MASK, TABLES
from cgd.store.write.routes import RouteWriter
from cgd.store.write.rows import Content, FileRows


class StoredFile(NamedTuple):
    id: int
    stamp: int
    hash: bytes | None
    problem: str | None


class LinkRows(msgspec.Struct, array_like=True, gc=False):
    file: int
    linked: int
    external: int
    problem: str | None
    dependencies: bytes
    edges: list[tuple[int, int, int, int, int, int]]
    open_calls: list[tuple[int, int, int, str]]
    route_plan: tuple[bytes, str] | None = None
    effects: list[tuple[int, int, int, int, str, str, str | None, str | None, str]] = []
    roles: list[tuple[int, str, str]] = []


def create(path: Path) -> apsw.Connection:
    """Start a new index. Until `seal` it has no journal, since a build that fails is thrown away."""
    connection = apsw.Connection(str(path))
    connection.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000").fetchall()
    connection.execute(TABLES)
    connection.execute("INSERT INTO symbol_text(symbol_text, rank) VALUES ('hashsize', 16000000)")  # Fewer merges.
    return connection


class Writer:
    def __init__(self, connection: apsw.Connection) -> None:
        self.connection = connection
        self._sql = connection.execute
        self._many = connection.executemany
        self.routes = RouteWriter(connection)

    def begin(self) -> None:
        self._sql("BEGIN IMMEDIATE")

    def commit(self) -> None:
        self._sql("COMMIT")

    def outside_version(self) -> int:
        """Return a number that changes when another connection commits."""
        version: int = self._sql("PRAGMA data_version").get
        return version

    def stored(self, path: str) -> StoredFile | None:
        row = self._sql("SELECT id, stamp, hash, problem FROM files WHERE path = ?", (path,)).get
        return StoredFile(*row) if row else None

    def all_stored(self) -> dict[str, StoredFile]:
        return {row[0]: StoredFile(*row[1:]) for row in self._sql("SELECT path, id, stamp, hash, problem FROM files")}

    def indexed_paths(self) -> list[str]:
        return [path for (path,) in self._sql("SELECT path FROM files WHERE indexed ORDER BY path")]

    def paths_of_family(self, family: str) -> list[str]:
        return [path for (path,) in self._sql("SELECT path FROM files WHERE indexed AND family = ?", (family,))]

    def dependencies(self) -> Iterator[tuple[int, bytes]]:
        return self._sql("SELECT file, dependencies FROM links")

    def path_of(self, file_id: int) -> str:
        path: str = self._sql("SELECT path FROM files WHERE id = ?", (file_id,)).get
        return path

    def digests(self, file_id: int) -> Iterator[tuple[str, int]]:
        """Return the id within the file, and the digest, of each symbol but the file's own."""
        return self._sql("SELECT local_id, digest FROM symbols WHERE id > ? AND id <= ?", _id_range(file_id))

    def reading(self) -> Reading:
        return stored_reading(self.connection)

    def set_reading(self, reading: Reading) -> None:
        self._sql("INSERT OR REPLACE INTO meta VALUES ('reading', ?)", (msgspec.json.encode(reading),))

    def restamp(self, file_id: int, stamp: int) -> None:
        self._sql("UPDATE files SET stamp = ? WHERE id = ?", (stamp, file_id))

    def put(self, rows: FileRows, stamp: int, file_id: int | None = None, *, readable: bool = True) -> None:
        """Store a file, in place of the one with that id if there is one. Its links are left to `put_links`."""
        slots = self._clear(file_id) if file_id else {}
        content = rows.content
        readable = readable and rows.readable
        described = (rows.path, rows.path.rpartition("/")[2], stamp, rows.language, rows.family, readable)
        read = (content is not None, rows.problem, rows.hash, rows.lines, rows.is_test, rows.runs)
        counts = (len(content.symbols) - 1, sum(row.words for row in content.symbols)) if content else (0, 0)
        if file_id:
            self._sql("DELETE FROM files WHERE id = ?", (file_id,))
        # A statement that might have to be undone, as with OR REPLACE, makes the text index flush its buffer.
        self._sql(
            "INSERT OR FAIL INTO files(id, path, name, stamp, language, family, readable, indexed, problem, hash,"
            " lines, is_test, runs, symbols, words) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (file_id, *described, *read, *counts),
        )
        if content:
            self._put_content(self.connection.last_insert_rowid(), content, slots)
        elif file_id:
            self.routes.put_plan(file_id, None)

    def _put_content(self, file_id: int, content: Content, old_slots: dict[str, int]) -> None:
        slots = _assign_slots(content, old_slots)
        base = file_id << SLOT_BITS
        symbols = sorted(content.symbols, key=lambda row: slots[row.index]) if old_slots else content.symbols
        self._sql("INSERT INTO facts VALUES (?, ?, ?, ?)", (file_id, slots.tobytes(), content.guards, content.facts))
        if content.frameworks:
            self._many("INSERT INTO frameworks VALUES (?, ?)", [(each, file_id) for each in content.frameworks])
        if content.published:
            self._many("INSERT INTO published VALUES (?, ?, ?)", [(*each, file_id) for each in content.published])
        self._many(
            "INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (
                    base | slots[row.index],
                    row.local_id,
                    row.name,
                    row.container,
                    None if row.parent == NONE else base | slots[row.parent],
                    row.kind,
                    row.start_line,
                    row.end_line,
                    row.name_line,
                    row.signature,
                    row.doc,
                    row.is_test,
                    row.words,
                    row.digest,
                )
                for row in symbols
            ],
        )
        self._many(
            "INSERT INTO symbol_text(rowid, name, about, body, path) VALUES (?, ?, ?, ?, ?)",
            [
                (
                    base | slots[row.index],
                    row.name_words,
                    row.about_words,
                    row.body_words,
                    "" if row.index else content.path_words,
                )
                for row in symbols
            ],
        )

    def remove(self, file_id: int) -> None:
        self._clear(file_id)
        self.routes.put_plan(file_id, None)
        self._sql("DELETE FROM files WHERE id = ?", (file_id,))

    def _clear(self, file_id: int) -> dict[str, int]:
        """Delete all that belongs to a file but its own row, and return its symbols' slots."""
        ids = _id_range(file_id)
        symbols = list(self._sql("SELECT local_id, id FROM symbols WHERE id BETWEEN ? AND ?", ids))
        if symbols:
            self._many("DELETE FROM symbol_text WHERE rowid = ?", [(row_id,) for _, row_id in symbols])
            self._sql("DELETE FROM symbols WHERE id BETWEEN ? AND ?", ids)
            self._sql("DELETE FROM facts WHERE file = ?", (file_id,))
            self._sql("DELETE FROM published WHERE file = ?", (file_id,))
            self._sql("DELETE FROM frameworks WHERE file = ?", (file_id,))
            self.clear_links(file_id)
        return {local_id: row_id & SLOT_MASK for local_id, row_id in symbols}

    def clear_links(self, file_id: int) -> None:
        self._sql("DELETE FROM links WHERE file = ?", (file_id,))
        self._sql("DELETE FROM edges WHERE source BETWEEN ? AND ?", _id_range(file_id))
        self._sql("DELETE FROM open_calls WHERE source BETWEEN ? AND ?", _id_range(file_id))
        self._sql("DELETE FROM effects WHERE source BETWEEN ? AND ?", _id_range(file_id))
        self._sql("DELETE FROM roles WHERE symbol BETWEEN ? AND ?", _id_range(file_id))

    def put_links(self, rows: LinkRows) -> None:
        counts = (rows.linked, len(rows.open_calls), rows.external, len(rows.edges))
        self._sql(
            "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?)", (rows.file, *counts, rows.problem, rows.dependencies)
        )
        self._many("INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?)", rows.edges)
        self._many("INSERT INTO open_calls VALUES (?, ?, ?, ?)", rows.open_calls)
        if rows.effects:
            self._many("INSERT INTO effects VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows.effects)
        if rows.roles:
            self._many("INSERT INTO roles VALUES (?, ?, ?)", rows.roles)
        self.routes.put_plan(rows.file, rows.route_plan)

    def mark_changed(self) -> None:
        self._sql("INSERT OR REPLACE INTO meta VALUES ('changed_at', ?)", (time.time(),))

    def open_to_linkers(self) -> None:
        """End a new index's first phase: other processes may now read it while links are written."""
        self._sql(INDEXES)
        self._sql("PRAGMA journal_mode = WAL").fetchall()

    def seal(self) -> None:
        """Finish a new index, and close it with all its pages on disk."""
        self._sql("PRAGMA synchronous = FULL")
        with self.connection:
            self._sql(LINK_INDEXES)
            self._sql("INSERT INTO meta VALUES ('format', ?)", (index_format(),))
            self.mark_changed()
        self._sql("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        self.connection.close()


def _id_range(file_id: int) -> tuple[int, int]:
    return file_id << SLOT_BITS, file_id << SLOT_BITS | SLOT_MASK


def _assign_slots(content: Content, old: dict[str, int]) -> "array[int]":
    slots = array("I", bytes(4 * content.symbol_count))
    taken = set(old.values())
    free = (slot for slot in itertools.count() if slot not in taken)
    for row in content.symbols:
        slots[row.index] = old[row.local_id] if row.local_id in old else next(free)
    return slots
