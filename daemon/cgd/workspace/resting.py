"""Let the workspaces that nobody uses give up what they hold.

Invariant: resting changes what a question costs, never its answer. Once all have come to rest, no timer is set.
"""

import contextlib
import ctypes
import gc
from collections.abc import Collection

import anyio

from cgd.workspace.workspace import Workspace

KEPT_AWAKE = 8
"""So many of those last asked stay watched, besides those that have an editor."""

_QUIET_SECONDS = 5.0
_OPEN_SECONDS = 15.0


class Rest:
    def __init__(self) -> None:
        self._stirred = anyio.Event()

    def stir(self) -> None:
        """Note that a workspace may have something to give up before long."""
        self._stirred.set()

    async def run(self, workspaces: Collection[Workspace]) -> None:
        gave_up = False
        while True:
            await self._stirred.wait()
            await anyio.sleep(_QUIET_SECONDS)
            self._stirred = anyio.Event()
            if gave_up:  # A round late, since a workspace falls asleep in its own task.
                _return_memory()
            if gave_up := self._round(workspaces):
                self.stir()

    def _round(self, workspaces: Collection[Workspace]) -> bool:
        """Return whether anything was given up."""
        now, gave_up = anyio.current_time(), False
        unattended = [each for each in workspaces if not each.is_asleep and not each.is_attended]
        for workspace in sorted(unattended, key=lambda each: -each.last_asked)[KEPT_AWAKE:]:
            gave_up |= now - workspace.last_asked >= _QUIET_SECONDS and workspace.fall_asleep()
            self.stir()
        for readers in (each.readers for each in workspaces):
            if readers.last_used is None:
                continue
            if now - readers.last_used >= _OPEN_SECONDS:
                readers.close_idle()
                gave_up = True
            self.stir()
        return gave_up


def _return_memory() -> None:
    gc.collect()
    with contextlib.suppress(AttributeError):  # Only glibc has this, and only it keeps so much that was freed.
        ctypes.CDLL(None).malloc_trim(0)
