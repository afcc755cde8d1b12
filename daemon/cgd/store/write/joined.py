"""Copy workspaces' indexes into a joined one.

Invariant: a copied row differs from its original only in that ids gain the workspace's number in
their high bits, and paths its name as their first folder. Text is not copied, so nothing can be searched.
"""

import json
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

import apsw
import msgspec

from cgd.link.surface import published_names
from cgd.semantics.packages import Dependency
from cgd.store.schema import SLOT_BITS, SLOT_MASK
from cgd.store.write.rows import unpack_facts
from cgd.store.write.writer import LinkRows, Writer

_FILE_BITS = 32
_Changes = Mapping[str, Callable[[Any], Any]]


class Listed(NamedTuple):
    """A file, with all that tells one state of it from another."""

    id: int
    path: str
    family: str | None
    version: str


def member_of(symbol_id: int) -> int:
    """Return the number of the workspace that a joined index's symbol is from."""
    return symbol_id >> SLOT_BITS + _FILE_BITS


def store_dependencies(connection: apsw.Connection, dependencies: Iterable[Dependency]) -> None:
    connection.execute("INSERT INTO meta VALUES ('dependencies', ?)", (msgspec.json.encode(list(dependencies)),))


def replace_links(writer: Writer, rows: LinkRows) -> None:
    """Store a file's new links. Its routes stay those that its own workspace found."""
    rows.route_plan = writer.connection.execute("SELECT plan, lines FROM route_plans WHERE file = ?", (rows.file,)).get
    writer.clear_links(rows.file)
    writer.put_links(rows)


def public_ids(connection: apsw.Connection, file_ids: Iterable[int]) -> set[tuple[int, str, str]]:
    """Return the row id, path and local id of each symbol in some files."""
    query = (
        "SELECT s.id, f.path, s.local_id FROM json_each(?) asked CROSS JOIN files f ON f.id = asked.value"
        f" CROSS JOIN symbols s ON s.id BETWEEN f.id << {SLOT_BITS} AND (f.id << {SLOT_BITS}) + {SLOT_MASK}"
    )
    return set(connection.execute(query, (json.dumps(list(file_ids)),)))


def files_with_edges_to(connection: apsw.Connection, symbol_ids: Iterable[int]) -> set[int]:
    query = f"SELECT source >> {SLOT_BITS} FROM edges WHERE target IN (SELECT value FROM json_each(?))"
    return {file for (file,) in connection.execute(query, (json.dumps(list(symbol_ids)),))}


class Copier:
    """Brings one workspace's part of a joined index up to date with the workspace's own."""

    def __init__(self, own: apsw.Connection, joined: Writer, name: str, number: int) -> None:
        self._own, self._joined, self._name = own, joined, name
        self._sql = joined.connection.execute
        self._first = number << _FILE_BITS
        self._range = self._first, self._first + (1 << _FILE_BITS) - 1

    @property
    def state(self) -> str | None:
        """What the caller last said that the copy was made from."""
        found: str | None = self._sql("SELECT value FROM meta WHERE key = ?", (f"state of {self._name}",)).get
        return found

    @state.setter
    def state(self, state: str) -> None:
        self._sql("INSERT OR REPLACE INTO meta VALUES (?, ?)", (f"state of {self._name}", state))

    def differences(self) -> tuple[list[Listed], list[Listed]]:
        """Return the copies that are outdated, and those that are lacking."""
        copied = set(_listed(self._joined.connection, self._range))
        wanted = {
            each._replace(id=self._file(each.id), path=self._path(each.path))
            for each in _listed(self._own, (0, 1 << _FILE_BITS))
        }
        return sorted(copied - wanted), sorted(wanted - copied)

    def copy_files(self, files: Iterable[Listed], families: Collection[str]) -> None:
        """Copy files with their symbols. Only those of `families` will publish names."""
        for file in files:
            own_id = file.id - self._first
            self._copy("files", "id", own_id, own_id, {"id": self._file, "path": self._path})
            if file.family is None:
                continue
            self._copy("facts", "file", own_id, own_id, {"file": self._file})
            self._copy("symbols", "id", *_symbols_of(own_id), dict.fromkeys(("id", "parent"), self._symbol))
            if file.family in families:
                self._publish(file, file.family)

    def copy_links(self, families: Collection[str]) -> None:
        """Copy the links of all files but those of `families`, which are linked anew."""
        for file in _listed(self._own, (0, 1 << _FILE_BITS)):
            if file.family is not None and file.family not in families:
                self._joined.clear_links(self._file(file.id))
                self._copy("links", "file", file.id, file.id, {"file": self._file, "dependencies": lambda _: b""})
                ends = dict.fromkeys(("source", "target"), self._symbol)
                self._copy("edges", "source", *_symbols_of(file.id), ends)
                self._copy("open_calls", "source", *_symbols_of(file.id), ends)

    def copy_routes(self) -> None:
        def middleware(text: str) -> str:
            names = [self._path(each) if "#" in each else each for each in json.loads(text)]
            return msgspec.json.encode(names).decode()

        changes: _Changes = {"file": self._file, "handler": self._path, "source": self._path, "middleware": middleware}
        for table in ("routes", "route_plans"):
            self._sql(f"DELETE FROM {table} WHERE file BETWEEN ? AND ?", self._range)
            self._copy(table, "file", 0, 1 << _FILE_BITS, changes)

    def _publish(self, file: Listed, family: str) -> None:
        """The name of a space may hold a folder, so it is made anew from the facts."""
        if self._own.execute("SELECT 1 FROM published WHERE file = ? LIMIT 1", (file.id - self._first,)).get:
            facts, _ = unpack_facts(self._sql("SELECT facts FROM facts WHERE file = ?", (file.id,)).get)
            names = [(*each, file.id) for each in published_names(facts, family, file.path)]
            self._joined.connection.executemany("INSERT INTO published VALUES (?, ?, ?)", names)

    def _copy(self, table: str, key: str, first: int, last: int, changes: _Changes) -> None:
        cursor = self._own.execute(f"SELECT * FROM {table} WHERE {key} BETWEEN ? AND ?", (first, last))
        try:
            columns = [name for name, _ in cursor.get_description()]
        except apsw.ExecutionCompleteError:  # There is no row.
            return
        rows = list(map(list, cursor))
        for place, change in [(place, changes[name]) for place, name in enumerate(columns) if name in changes]:
            for row in rows:
                row[place] = None if row[place] is None else change(row[place])
        self._joined.connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)

    def _file(self, own_id: int) -> int:
        return self._first + own_id

    def _symbol(self, own_id: int) -> int:
        return (self._first << SLOT_BITS) + own_id

    def _path(self, own_path: str) -> str:
        return f"{self._name}/{own_path}"


def _symbols_of(file_id: int) -> tuple[int, int]:
    return file_id << SLOT_BITS, file_id << SLOT_BITS | SLOT_MASK


def _listed(connection: apsw.Connection, id_range: tuple[int, int]) -> list[Listed]:
    rows = connection.execute(
        "SELECT id, path, iif(indexed, family, NULL),"
        " json_array(iif(hash IS NULL, stamp, hex(hash)), language, problem, hex(slots))"
        " FROM files LEFT JOIN facts ON file = id WHERE id BETWEEN ? AND ?",
        id_range,
    )
    return list(map(Listed._make, rows))
