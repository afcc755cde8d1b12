"""What an index, and SQLite itself, take up."""

import apsw

from cgd.store.snapshot import Snapshot

_BYTES = """
SELECT coalesce(whole.name, part.tbl_name), sum(pages.pgsize)
FROM dbstat('main', TRUE) pages CROSS JOIN sqlite_schema part USING (name)
LEFT JOIN pragma_table_list whole ON whole.type = 'virtual' AND part.tbl_name GLOB whole.name || '_*'
GROUP BY 1 ORDER BY 2 DESC, 1
"""


def tables(snapshot: Snapshot) -> list[tuple[str, int, int]]:
    """Return each table's name, rows and bytes, with its indexes, largest first."""
    run = snapshot.connection.execute
    return [(name, run(f'SELECT count(*) FROM "{name}"').get, size) for name, size in list(run(_BYTES))]


def memory() -> dict[str, int]:
    return {"database_bytes_in_memory": apsw.memory_used(), "open_databases": len(apsw.connections())}
