"""Reading one workspace's index from the daemon.

Invariant: an action runs in a thread, on a connection that nothing else is using, and sees one
snapshot of an index in the current format. Connections stay open between questions, for a while.
"""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import anyio
import apsw

from cg.protocol.errors import OperationError
from cgd.store import database, upkeep
from cgd.store.snapshot import Snapshot, reading

T = TypeVar("T")

_MOST_IDLE = 4
_STEPS_BETWEEN_CHECKS = 100_000
_UNREADABLE = (*database.DAMAGE, apsw.ReadOnlyError, apsw.FullError)


class NoIndexError(Exception):
    """There is no index that can be read: it is absent, outdated or damaged."""


class Readers:
    def __init__(self, root: Path, folder: Path, on_use: Callable[[], None]) -> None:
        self._on_use = on_use
        self._root = root
        self._folder = folder
        self._lock = threading.Lock()
        self._idle: list[apsw.Connection] = []
        self.generation = 0
        """Counts the calls of `reopen`."""
        self.last_used: float | None = None
        """None if nothing was read since `close_idle`."""

    async def read(self, action: Callable[[Snapshot], T]) -> T:
        cancelled = threading.Event()
        try:
            return await anyio.to_thread.run_sync(self._read, action, cancelled, abandon_on_cancel=True)
        except anyio.get_cancelled_exc_class():
            cancelled.set()
            raise
        finally:
            self.last_used = anyio.current_time()
            self._on_use()

    def reopen(self) -> None:
        """Give up the connections that are open now, each as soon as it is free."""
        with self._lock:
            self.generation += 1
        self.close_idle()

    def close_idle(self) -> None:
        self.last_used = None
        with self._lock:
            idle, self._idle = self._idle, []
        for connection in idle:
            _close(connection)

    def _read(self, action: Callable[[Snapshot], T], cancelled: threading.Event) -> T:
        try:
            return self._read_live(action, cancelled)
        except NoIndexError:
            if not upkeep.obstacle(self._folder):
                raise
        except (OperationError, OSError):
            raise
        except Exception as error:
            if not cancelled.is_set() and upkeep.is_damaged(self._folder):
                raise NoIndexError from error
            raise
        return self._read_frozen(action, cancelled)

    def _read_frozen(self, action: Callable[[Snapshot], T], cancelled: threading.Event) -> T:
        try:
            with upkeep.frozen_index(self._folder) as connection, reading(self._root, connection) as snapshot:
                connection.set_progress_handler(cancelled.is_set, _STEPS_BETWEEN_CHECKS)
                return action(snapshot)
        except _UNREADABLE as error:
            raise NoIndexError from error

    def _read_live(self, action: Callable[[Snapshot], T], cancelled: threading.Event) -> T:
        with self._lock:
            generation, connection = self.generation, self._idle.pop() if self._idle else None
        sound = False
        try:
            connection = connection or self._connect()
            # Unlike an interrupt, this also stops the statements that start after the cancellation.
            connection.set_progress_handler(cancelled.is_set, _STEPS_BETWEEN_CHECKS)
            with reading(self._root, connection) as snapshot:
                sound = True
                return action(snapshot)
        except _UNREADABLE as error:
            sound = False
            raise NoIndexError from error
        finally:
            if connection:
                self._release(connection, generation if sound and not cancelled.is_set() else None)

    def _connect(self) -> apsw.Connection:
        while path := database.current_index(self._folder):
            try:
                connection = database.connect(path)
            except apsw.CantOpenError:
                if path == database.current_index(self._folder):
                    raise
                continue  # A rebuild has just replaced it.
            with contextlib.suppress(*_UNREADABLE):
                if database.has_current_format(connection):
                    return connection
            _close(connection)
            break
        raise NoIndexError

    def _release(self, connection: apsw.Connection, generation: int | None) -> None:
        with self._lock:
            if generation == self.generation and len(self._idle) < _MOST_IDLE:
                self._idle.append(connection)
                return
        _close(connection)


def _close(connection: apsw.Connection) -> None:
    with contextlib.suppress(apsw.Error):
        connection.close(force=True)
