"""Reading what only the choice of tests needs."""

from collections.abc import Iterable
from typing import NamedTuple

from cgd.store.read.rows import JOIN_FILE, SYMBOL_COLUMNS, SymbolRow, as_list
from cgd.store.schema import SLOT_BITS, SLOT_MASK
from cgd.store.snapshot import Snapshot

_MOST_SPELLERS = 500


class ListedFile(NamedTuple):
    key: int
    """The key of the file's own symbol, if it is indexed."""
    path: str
    family: str | None
    indexed: int
    is_test: int
    runs: int
    """Of `facts.Runs`."""
    problem: str | None


def listed_files(snapshot: Snapshot) -> list[ListedFile]:
    """Return every file of the workspace, source or not."""
    rows = snapshot.connection.execute(
        f"SELECT id << {SLOT_BITS}, path, family, indexed, is_test, runs, coalesce(files.problem, links.problem)"
        " FROM files LEFT JOIN links ON file = id ORDER BY path"
    )
    return list(map(ListedFile._make, rows))


def files_with_inline_tests(snapshot: Snapshot) -> set[int]:
    rows = snapshot.connection.execute(f"SELECT DISTINCT id >> {SLOT_BITS} << {SLOT_BITS} FROM symbols WHERE is_test")
    return {key for (key,) in rows}


def namesake_counts(snapshot: Snapshot, names: Iterable[str]) -> dict[str, int]:
    rows = snapshot.connection.execute(
        "SELECT value, (SELECT count(*) FROM symbols WHERE name = value COLLATE NOCASE) FROM json_each(?)",
        (as_list(set(names)),),
    )
    return {row[0]: row[1] for row in rows}


def is_used_from_outside(snapshot: Snapshot, file_key: int) -> bool:
    query = "SELECT 1 FROM edges WHERE target BETWEEN ?1 AND ?2 AND source NOT BETWEEN ?1 AND ?2 LIMIT 1"
    return snapshot.connection.execute(query, (file_key, file_key + SLOT_MASK)).get is not None


def spelling(snapshot: Snapshot, phrase: str, *, in_tests: bool) -> list[SymbolRow]:
    """Return the symbols whose own lines hold these searchable words in a row; none, if too many do to mean much."""
    rows = snapshot.connection.execute(
        f"SELECT {SYMBOL_COLUMNS} FROM symbol_text CROSS JOIN symbols s ON s.id = symbol_text.rowid {JOIN_FILE}"
        " WHERE symbol_text MATCH ? AND (f.is_test OR s.is_test OR NOT ?) LIMIT ?",
        ('body : "' + phrase.replace('"', '""') + '"', in_tests, _MOST_SPELLERS),
    ).fetchall()
    return list(map(SymbolRow._make, rows)) if len(rows) < _MOST_SPELLERS else []
