"""Names by how they begin, for shell completion."""

from cgd.store.read.rows import LAST_CHARACTER
from cgd.store.snapshot import Snapshot

_NAMES = """
SELECT DISTINCT name FROM symbols
WHERE name >= :start COLLATE NOCASE AND name < :end COLLATE NOCASE AND instr(name, :start) = 1 AND kind != 'file'
    AND (:container = '' OR container = :container)
ORDER BY name COLLATE NOCASE, name LIMIT :most
"""


def names_beginning(snapshot: Snapshot, start: str, most: int) -> list[str]:
    """Complete a bare name, or the member in `Class.member`. Case counts, as it does for the shell."""
    container, dot, start = start.rpartition(".")
    values = {"start": start, "end": start + LAST_CHARACTER, "container": container, "most": most}
    return [container + dot + name for (name,) in snapshot.connection.execute(_NAMES, values)]
