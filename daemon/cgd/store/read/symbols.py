"""Reading symbols by key, place and name."""

from collections.abc import Iterable

from cgd.store.read.rows import JOIN_FILE, JOIN_SYMBOLS, LAST_CHARACTER, SYMBOL_COLUMNS, SymbolRow, as_list
from cgd.store.schema import SLOT_MASK
from cgd.store.snapshot import Snapshot

_SELECT = f"SELECT {SYMBOL_COLUMNS} FROM symbols s {JOIN_FILE}"
_AS_WRITTEN = "ORDER BY f.path, s.start_line, s.name_line, s.local_id"


def _select(snapshot: Snapshot, condition: str, *values: str | int) -> list[SymbolRow]:
    rows = snapshot.connection.execute(f"{_SELECT} WHERE {condition} {_AS_WRITTEN}", values)
    return list(map(SymbolRow._make, rows))


def by_keys(snapshot: Snapshot, keys: Iterable[int]) -> list[SymbolRow]:
    return _select(snapshot, "s.id IN (SELECT value FROM json_each(?))", as_list(keys))


def in_file(snapshot: Snapshot, file_key: int) -> list[SymbolRow]:
    """Return a file's symbols, its own included."""
    return _select(snapshot, "s.id BETWEEN ? AND ?", file_key, file_key + SLOT_MASK)


def children(snapshot: Snapshot, parent: SymbolRow) -> list[SymbolRow]:
    first = parent.file_key
    return _select(snapshot, "s.id BETWEEN ? AND ? AND s.parent = ?", first, first + SLOT_MASK, parent.key)


def with_child_of_kind(snapshot: Snapshot, parents: Iterable[SymbolRow], kind: str) -> set[int]:
    """Return the keys of the symbols, in the files of `parents`, in which one of this kind is written."""
    rows = snapshot.connection.execute(
        "SELECT s.parent FROM json_each(?) asked"
        f" CROSS JOIN symbols s ON s.id BETWEEN asked.value AND asked.value + {SLOT_MASK} WHERE +s.kind = ?",
        (as_list({parent.file_key for parent in parents}), kind),
    )
    return {parent for (parent,) in rows}


def added_to(snapshot: Snapshot, owner: SymbolRow) -> list[SymbolRow]:
    """Return the members that the files of a type's folder declare outside the type."""
    folder = owner.path[: owner.path.rfind("/") + 1]
    rows = snapshot.connection.execute(
        f"SELECT {SYMBOL_COLUMNS} FROM files f {JOIN_SYMBOLS}"
        " WHERE f.path >= ?1 AND f.path < ?2 AND NOT instr(substr(f.path, length(?1) + 1), '/') AND f.family = ?3"
        f" AND +s.container = ?4 AND NOT s.parent & {SLOT_MASK} AND s.id != ?5 {_AS_WRITTEN}",
        (folder, folder + LAST_CHARACTER, owner.family, owner.name, owner.key),
    )
    return list(map(SymbolRow._make, rows))


def named(snapshot: Snapshot, name: str, qualifier: str = "") -> list[SymbolRow]:
    """Return the symbols of this name in any case whose id also holds `qualifier`."""
    condition = "s.name = ?1 COLLATE NOCASE AND (instr(s.local_id, ?2) OR instr(f.path, ?2) OR s.container = ?2)"
    return _select(snapshot, condition, name, qualifier)


def doc_of(snapshot: Snapshot, key: int) -> str:
    doc: str = snapshot.connection.execute("SELECT doc FROM symbols WHERE id = ?", (key,)).get
    return doc
