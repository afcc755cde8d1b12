"""The files in an index's folder, after a kill and on a disk that takes no writes.

Invariant: files come and go only under the folder's lock, so whoever holds it knows that a scratch
file or an older index is nobody's.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import apsw

from cgd.store import database

_SCRATCH = "building.db"
_LEAST_ROOM = 1 << 20


@contextmanager
def locked(folder: Path, how: int = fcntl.LOCK_EX) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def next_generation(folder: Path) -> Iterator[Path]:
    """Yield the path at which to make an index, which becomes the current one if all goes well. Hold the lock."""
    _remove_leftovers(folder)  # Also a deleted index's log, which SQLite would apply to a new one of its name.
    try:
        yield folder / _SCRATCH
        (folder / _SCRATCH).rename(database.next_index(folder))
    finally:
        _remove_leftovers(folder)


def tidy(folder: Path) -> bool:
    """Remove what a killed indexer left. Return False if a live one, perhaps a dead daemon's, is at work."""
    try:
        with locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
            _remove_leftovers(folder)
    except OSError as error:
        return not isinstance(error, BlockingIOError)
    return True


def obstacle(folder: Path) -> str | None:
    """Say why nothing can be written there. SQLite's own errors do not tell that from damage."""
    with suppress(OSError):
        disk = os.statvfs(folder)
        if not all(os.access(path, os.W_OK) for path in (folder, *database.generations(folder)[-1:])):
            return "it is read-only"
        if disk.f_blocks and disk.f_bavail * disk.f_frsize < _LEAST_ROOM:
            return "its disk is full"
    return None


@contextmanager
def frozen_index(folder: Path) -> Iterator[apsw.Connection]:
    """Open the index without the two files that SQLite otherwise has to make beside it, and keep writers out."""
    if database.current_index(folder) is None:
        raise apsw.CantOpenError("there is no index")
    with locked(folder, fcntl.LOCK_SH):
        path = database.current_index(folder)
        if path is None or _size(Path(f"{path}-wal")):
            raise apsw.CantOpenError("part of the index is in its log")
        flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
        with closing(apsw.Connection(f"{path.as_uri()}?immutable=1", flags=flags)) as connection:
            if not database.has_current_format(connection):
                raise apsw.CantOpenError("the index is of another version")
            yield connection


def is_damaged(folder: Path) -> bool:
    """Read every page anew. Damage can show as any error, and this tells it from a bug."""
    if (path := database.current_index(folder)) is None:
        return False
    try:
        with closing(database.connect(path)) as connection:
            return not database.has_current_format(connection) or connection.pragma("quick_check", 1) != "ok"
    except apsw.Error:
        return True


def _remove_leftovers(folder: Path) -> None:
    current = database.current_index(folder)
    for name in os.listdir(folder):
        if name.startswith((_SCRATCH, "index-")) and not (current and name.startswith(current.name)):
            (folder / name).unlink(missing_ok=True)


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0
