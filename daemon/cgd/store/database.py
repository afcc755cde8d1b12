"""Where an index lives, and how it is opened.

Invariant: a file named `index-N.db` is a whole index, and the highest N is the current one. A
rebuild gets a new name rather than taking the old one, because SQLite finds a database's
write-ahead log by name, and readers of the old index may still be using theirs.
"""

import functools
import hashlib
import os
import re
from pathlib import Path

import apsw
import msgspec

from cgd.source import Reading

# What an index holds is decided by the code in these folders, and by the grammars' pinned version.
_FORMAT_SOURCES = (
    "source.py",
    "facts.py",
    "semantics",
    "languages",
    "link",
    "frameworks",
    "store/schema.py",
    "store/words.py",
    "store/write",
)
_BUSY_MILLISECONDS = 10_000
_INDEX_NAME = re.compile(r"index-[0-9]{8}\.db")

DAMAGE = (apsw.CorruptError, apsw.NotADBError, apsw.CantOpenError, apsw.IOError)
"""The errors that mean an index must be rebuilt."""


def content_hash(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:16]


@functools.cache
def index_format() -> str:
    """Return a digest of the code that makes an index, so that nobody has to remember to raise a number."""
    package = Path(__file__).parent.parent
    digest = hashlib.sha256()
    for source in _FORMAT_SOURCES:
        for file in sorted([package / source, *(package / source).rglob("*")]):
            if file.is_file() and "__pycache__" not in file.parts:
                digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def generations(folder: Path) -> list[Path]:
    """Return the whole indexes in a folder, oldest first."""
    try:
        names = os.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [folder / name for name in sorted(names) if _INDEX_NAME.fullmatch(name)]


def current_index(folder: Path) -> Path | None:
    found = generations(folder)
    return found[-1] if found else None


def next_index(folder: Path) -> Path:
    current = current_index(folder)
    number = int(current.stem.removeprefix("index-")) + 1 if current else 1
    return folder / f"index-{number:08}.db"


def connect(path: Path, *, writable: bool = False) -> apsw.Connection:
    """Open an index that exists."""
    connection = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READWRITE)
    connection.set_busy_timeout(_BUSY_MILLISECONDS)
    connection.execute("PRAGMA synchronous = NORMAL" if writable else "PRAGMA query_only = ON")
    return connection


def stored_reading(connection: apsw.Connection) -> Reading:
    """Return the settings that the index's files were read with."""
    return msgspec.json.decode(connection.execute("SELECT value FROM meta WHERE key = 'reading'").get, type=Reading)


def has_current_format(connection: apsw.Connection) -> bool:
    try:
        return bool(connection.execute("SELECT value FROM meta WHERE key = 'format'").get == index_format())
    except apsw.SQLError:
        return False
