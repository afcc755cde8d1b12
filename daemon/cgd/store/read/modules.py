"""Reading a set of files as one module: what crosses its border."""

from collections.abc import Sequence

from cgd.store.read.rows import JOIN_FILE, SYMBOL_COLUMNS, SymbolRow, as_list
from cgd.store.schema import SLOT_BITS, SLOT_MASK
from cgd.store.snapshot import Snapshot


def _is_outside(key: str) -> str:
    return f"{key} & ~{SLOT_MASK} NOT IN (SELECT value FROM json_each(?1))"


def most_used(snapshot: Snapshot, file_keys: Sequence[int], most: int) -> list[tuple[SymbolRow, int]]:
    """Return the top-level symbols and the members that matter most, each with the number of outside files using it."""
    users = f"SELECT count(DISTINCT source >> {SLOT_BITS}) FROM edges WHERE target = s.id AND {_is_outside('source')}"
    rows = snapshot.connection.execute(
        f"SELECT ({users}) AS users, {SYMBOL_COLUMNS} FROM json_each(?1) asked"
        f" CROSS JOIN symbols s ON s.id BETWEEN asked.value + 1 AND asked.value + {SLOT_MASK} {JOIN_FILE}"
        " WHERE (s.parent = asked.value OR s.container IS NOT NULL) AND s.kind NOT IN ('field', 'constructor')"
        " ORDER BY f.is_test OR s.is_test, users DESC, s.container IS NOT NULL, s.kind IN ('variable', 'constant'),"
        f" (SELECT count(DISTINCT source >> {SLOT_BITS}) FROM edges WHERE target = s.id) DESC,"
        " (SELECT count(*) FROM edges WHERE target = s.id) DESC, f.path, s.start_line, s.local_id LIMIT ?2",
        (as_list(file_keys), most),
    )
    return [(SymbolRow._make(row[1:]), row[0]) for row in rows]


def used_files(snapshot: Snapshot, file_keys: Sequence[int]) -> dict[str, int]:
    return _neighbours(snapshot, file_keys, "source", "target")


def using_files(snapshot: Snapshot, file_keys: Sequence[int]) -> dict[str, int]:
    return _neighbours(snapshot, file_keys, "target", "source")


def _neighbours(snapshot: Snapshot, file_keys: Sequence[int], near: str, far: str) -> dict[str, int]:
    """Count the edges to or from each outside file: production code first, and then the most."""
    rows = snapshot.connection.execute(
        "SELECT f.path, count(*) FROM json_each(?1) asked"
        f" CROSS JOIN edges e ON e.{near} BETWEEN asked.value AND asked.value + {SLOT_MASK}"
        f" CROSS JOIN files f ON f.id = e.{far} >> {SLOT_BITS} WHERE {_is_outside(f'e.{far}')}"
        " GROUP BY f.id ORDER BY f.is_test, 2 DESC, 1",
        (as_list(file_keys),),
    )
    return {row[0]: row[1] for row in rows}
