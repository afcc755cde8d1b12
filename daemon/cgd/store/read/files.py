"""Reading files."""

from typing import NamedTuple

from cgd.store.read.rows import LAST_CHARACTER, FileRow
from cgd.store.schema import SLOT_BITS
from cgd.store.snapshot import Snapshot

_PROBLEM = "coalesce(links.problem, files.problem)"
_SELECT = f"SELECT id << {SLOT_BITS}, path, language, symbols, {_PROBLEM} FROM files CROSS JOIN links ON file = id"


class Listed(NamedTuple):
    """A file of any type."""

    indexed: bool
    language: str | None
    problem: str | None


def _select(snapshot: Snapshot, condition: str, *values: str) -> list[FileRow]:
    rows = snapshot.connection.execute(f"{_SELECT} WHERE {condition} ORDER BY path", values)
    return list(map(FileRow._make, rows))


def at(snapshot: Snapshot, path: str) -> list[FileRow]:
    """Return the indexed file with this path, if there is one."""
    return _select(snapshot, "path = ?", path)


def path_starting(snapshot: Snapshot, prefix: str) -> list[FileRow]:
    return _select(snapshot, "path >= ? AND path < ?", prefix, prefix + LAST_CHARACTER)


def named(snapshot: Snapshot, name: str) -> list[FileRow]:
    return _select(snapshot, "name = ?", name)


def name_starting(snapshot: Snapshot, prefix: str) -> list[FileRow]:
    return _select(snapshot, "name >= ? AND name < ?", prefix, prefix + LAST_CHARACTER)


def listed(snapshot: Snapshot, path: str) -> Listed | None:
    row = snapshot.connection.execute(
        f"SELECT indexed, language, {_PROBLEM} FROM files LEFT JOIN links ON file = id WHERE path = ?", (path,)
    ).get
    return Listed._make(row) if row else None


def indexed_hash(snapshot: Snapshot, path: str) -> bytes | None:
    found: bytes | None = snapshot.connection.execute("SELECT hash FROM files WHERE path = ?", (path,)).get
    return found


def left_out(snapshot: Snapshot, prefix: str = "") -> list[tuple[str, str]]:
    """Return the path and the reason of each file that could not be indexed."""
    rows = snapshot.connection.execute(
        "SELECT path, problem FROM files"
        " WHERE path >= ? AND path < ? AND NOT indexed AND problem IS NOT NULL ORDER BY path",
        (prefix, prefix + LAST_CHARACTER),
    )
    return [(path, reason) for path, reason in rows]


def outside_folders_with(snapshot: Snapshot, language: str, name: str) -> list[str]:
    """Return a language's files that have no file of some name in their folder or above it."""
    execute = snapshot.connection.execute
    folders = tuple(path.removesuffix(name) for (path,) in execute("SELECT path FROM files WHERE name = ?", (name,)))
    rows = execute("SELECT path FROM files WHERE language = ? AND indexed ORDER BY path", (language,))
    return [path for (path,) in rows if not path.startswith(folders)]


def with_problems(snapshot: Snapshot) -> list[FileRow]:
    return _select(snapshot, f"{_PROBLEM} IS NOT NULL")
