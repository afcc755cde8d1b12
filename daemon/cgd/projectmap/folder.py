"""The map's folder on disk.

Invariant: the folder may have come with a clone, so no link in it or on the way to it is followed. A
write is on disk when it returns, and replaces a file wholly or not at all.
"""

import fcntl
import hashlib
import os
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cg.atomic import mode_of, replace_file, sync_folder
from cg.protocol.errors import OperationError
from cg.protocol.names import path_to_os

EVENTS = "map/events.jsonl"
STATE = "map/state.json"
PARTS = "parts"
REPORTS = "reports"
_TRASH = "map/trash"
_LARGEST_FILE = 256 << 20  # The daemon holds a map in memory.


class MapFolder:
    def __init__(self, root: Path, name: str) -> None:
        self.root = root
        self.name = name
        """From the top of the workspace."""

    def path(self, inner: str) -> Path:
        way = f"{self.name}/{inner}"
        path = self.root / path_to_os(way)
        if os.path.realpath(path) != str(path) or path.is_symlink():
            raise OperationError(
                f"The way to {way} leads through a symbolic link, which a project map must not."
                " Remove the link, or set `map.folder` to another place."
            )
        return path

    def signature(self, inner: str) -> tuple[int, ...] | None:
        """Return what differs once a file has been written; None if it is not there."""
        try:
            status = os.stat(self.path(inner))
        except (FileNotFoundError, NotADirectoryError):
            return None
        if not stat.S_ISREG(status.st_mode) or status.st_size > _LARGEST_FILE:
            raise OperationError(
                f"{self.name}/{inner} is not a plain file of at most 256 MiB. Move it away, and try again."
            )
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def read(self, inner: str) -> bytes | None:
        return self.path(inner).read_bytes() if self.signature(inner) else None

    def names_in(self, inner: str) -> list[str]:
        try:
            return os.listdir(self.path(inner))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def write(self, inner: str, content: bytes) -> None:
        path = self.path(inner)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.draft")  # One name, so that crashes leave no pile of them.
        replace_file(path, content, draft=draft, mode=mode_of(path))
        sync_folder(path.parent)

    def remove_drafts(self) -> None:
        """Remove what a write that was killed has left. Hold the lock."""
        for inner in ("map", _TRASH, PARTS, REPORTS):
            with suppress(OperationError):  # Nothing was ever written through a link.
                for draft in self.path(inner).glob(".*.*.draft"):
                    draft.unlink()

    def append(self, inner: str, content: bytes) -> None:
        with open(self.path(inner), "ab") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())

    def trash(self, suffix: str, content: bytes) -> str:
        """Keep what is about to be removed, and return where."""
        day = time.strftime("%Y-%m-%d", time.gmtime())
        inner = f"{_TRASH}/{day}-{hashlib.sha256(content).hexdigest()[:10]}{suffix}"
        self.write(inner, content)
        return f"{self.name}/{inner}"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep out a daemon of another `CG_HOME`."""
        with ExitStack() as held:
            with suppress(OSError):  # There may be no map yet, and some network file systems have no locks.
                fcntl.flock(held.enter_context(_opened(self.path(EVENTS).parent)), fcntl.LOCK_EX)
            yield


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
