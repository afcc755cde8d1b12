"""Linux's inotify, read directly.

Invariant: the kernel has queued a write's event by the time the write returns, so emptying the
queue is a barrier. Every loss is known: an overflow has the workspace listed anew, and a refused
watch turns this watcher to polling.
"""

import ctypes
import errno
import fcntl
import os
import struct
import termios
import time
from collections.abc import Iterator

import anyio
import anyio.from_thread

from cgd.workspace.hints import Hints
from cgd.workspace.watching.base import Notify, Watcher

_MODIFY, _ATTRIB, _CLOSE_WRITE = 0x2, 0x4, 0x8
_MOVED_FROM, _MOVED_TO, _CREATE, _DELETE, _DELETE_SELF, _MOVE_SELF = 0x40, 0x80, 0x100, 0x200, 0x400, 0x800
_OVERFLOW, _ONLY_FOLDER, _NOT_UNLINKED = 0x4000, 0x1000000, 0x4000000
_WRITTEN = _MODIFY | _CLOSE_WRITE  # Writes through mmap show only when the file is closed.
_REPLACED = _ATTRIB | _MOVED_FROM | _MOVED_TO | _CREATE | _DELETE | _DELETE_SELF | _MOVE_SELF
_EVENT = struct.Struct("iIII")
_COUNT = struct.Struct("i")

_REST_SECONDS = 0.01  # Between reads, so that a file written without pause cannot hold the event loop.
_GONE_OR_UNREADABLE = (errno.ENOENT, errno.ENOTDIR, errno.EACCES, errno.ELOOP, errno.ENAMETOOLONG)
_CURES = {
    errno.ENOSPC: "all inotify watches are taken: ignore generated folders, or raise fs.inotify.max_user_watches",
    errno.EMFILE: "all inotify instances are taken: raise fs.inotify.max_user_instances",
}


def polling_because(code: int) -> str:
    return f"poll ({_CURES.get(code) or f'inotify failed: {os.strerror(code)}'}, and run `cgd restart`)"


def was_refused(description: str) -> bool:
    """Whether a watcher's description is one of `polling_because`."""
    return description in map(polling_because, errno.errorcode)


class InotifyWatcher(Watcher):
    """One queue for each workspace, so that a storm in one cannot overflow another's."""

    def __init__(self, notify: Notify) -> None:
        super().__init__(notify, "inotify")
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._queue: int = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._queue < 0:
            raise OSError(ctypes.get_errno(), "inotify_init1")
        self._watches: dict[str, int] = {}
        # A renamed folder keeps its watch, which has two names until the old one is given up.
        self._folders: dict[int, frozenset[str]] = {}
        self._listening = anyio.CancelScope()
        self._failed = False

    def add(self, folder: str) -> None:
        if self._failed:
            return
        mask = _WRITTEN | _REPLACED | _ONLY_FOLDER | _NOT_UNLINKED
        watch = self._libc.inotify_add_watch(self._queue, os.fsencode(folder), mask)
        if watch < 0:
            if (code := ctypes.get_errno()) not in _GONE_OR_UNREADABLE:  # Its parent reports those.
                anyio.from_thread.run_sync(self._give_up, code)
            return
        if self._watches.get(folder, watch) != watch:
            self._discard(folder)
        self._watches[folder] = watch
        self._folders[watch] = self._folders.get(watch, frozenset()) | {folder}

    def keep_only(self, folders: set[str]) -> None:
        if not self._failed:
            for folder in self._watches.keys() - folders:
                self._discard(folder)

    def settle(self) -> None:
        if self._failed:
            super().settle()
        else:
            self._drain()

    async def run(self) -> None:
        with self._listening:
            while True:
                await anyio.wait_readable(self._queue)
                self._drain()
                await anyio.sleep(_REST_SECONDS)
        self.close()  # Other programs need the watches too.
        await super().run()

    def close(self) -> None:
        if self._queue >= 0:
            os.close(self._queue)
            self._queue = -1

    def _give_up(self, code: int) -> None:
        self._failed = True
        self.description = polling_because(code)
        self._listening.cancel()

    def _discard(self, folder: str) -> None:
        watch = self._watches.pop(folder)
        if others := self._folders[watch] - {folder}:
            self._folders[watch] = others
        else:
            del self._folders[watch]
            self._libc.inotify_rm_watch(self._queue, watch)

    def _drain(self) -> None:
        # Only what is queued now: reading until the queue is empty might never end.
        (size,) = _COUNT.unpack(fcntl.ioctl(self._queue, termios.FIONREAD, bytes(_COUNT.size)))
        if not size:
            return
        hints = Hints()
        for watch, mask, name in _events(os.read(self._queue, size)):
            hints.everything |= bool(mask & _OVERFLOW)
            paths = hints.written if mask & _WRITTEN else hints.replaced
            paths.update(os.path.join(folder, name) if name else folder for folder in self._folders.get(watch, ()))
        if hints.everything:
            moment = time.strftime("%Y-%m-%d %H:%M:%S")
            self.description = f"inotify (its queue last overflowed at {moment}, and all was listed anew)"
        self._notify(hints)


def _events(data: bytes) -> Iterator[tuple[int, int, str]]:
    end = 0
    while end < len(data):
        watch, mask, _, length = _EVENT.unpack_from(data, end)
        end += _EVENT.size + length
        yield watch, mask, os.fsdecode(data[end - length : end].rstrip(b"\0"))
