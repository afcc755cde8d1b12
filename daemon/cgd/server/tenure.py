"""Whether this process is still the right daemon for its home.

Invariant: it takes no message once its lock or socket is gone, or its package was replaced. It would
be out of reach of `cgd stop`, or would mix its own code with another release's. It ends instead, and
the client that it turned away starts a successor.
"""

import logging
import os
import signal
import sys
from collections.abc import Callable
from contextlib import closing, suppress

import anyio

from cg.protocol import version
from cg.protocol.home import Home
from cgd.workspace.watching.base import Notify, Watcher
from cgd.workspace.watching.inotify import InotifyWatcher

log = logging.getLogger(__name__)


class _Anchor:
    """A file that must stay the one that it is now."""

    def __init__(self, path: str, identify: Callable[[os.stat_result], object]) -> None:
        self.path, self._identify = path, identify
        self._original = self._identity()

    def has_moved(self) -> bool:
        with suppress(OSError):  # What cannot be looked at is not known to be gone.
            return self._identity() != self._original
        return False

    def _identity(self) -> object:
        try:
            return self._identify(os.stat(self.path))
        except (FileNotFoundError, NotADirectoryError):
            return None


# Installers write every file anew. The change time is left out, since uv links one file into many environments.
_PACKAGE = _Anchor(version.__file__, lambda status: (status.st_ino, status.st_mtime_ns))


class Tenure:
    def __init__(self, home: Home) -> None:
        self._state = [_Anchor(path, lambda status: status.st_ino) for path in (home.daemon_lock, home.socket())]
        self._is_over = False

    def holds(self) -> bool:
        """Look, and have the daemon stop if it does not."""
        self._check([*self._state, _PACKAGE])
        return not self._is_over

    async def run(self) -> None:
        """Watch the lock and the socket, without which no message comes.

        The package is not watched: until a client comes there is nobody to start the new release.
        """
        with closing(_watcher(lambda hints: self._check(self._state))) as watcher:
            for anchor in self._state:
                await anyio.to_thread.run_sync(watcher.add, os.path.dirname(anchor.path))
            self._check(self._state)
            await watcher.run()

    def _check(self, anchors: list[_Anchor]) -> None:
        if not self._is_over and (moved := next(filter(_Anchor.has_moved, anchors), None)):
            self._is_over = True
            log.info("Giving way to a new daemon, since %s was removed or replaced", moved.path)
            signal.raise_signal(signal.SIGTERM)


def _watcher(notify: Notify) -> Watcher:
    if sys.platform == "linux":
        with suppress(OSError):
            return InotifyWatcher(notify)
    return Watcher(notify)
