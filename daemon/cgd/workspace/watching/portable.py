"""The watcher for every system, on `watchfiles`.

Invariant: its events only keep the index warm. They can be lost without a sign, so `settle` is
always a sweep, and nothing that goes wrong here can make an answer stale.
"""

import logging
import os

import anyio
import anyio.from_thread

from cgd.workspace.hints import Hints
from cgd.workspace.watching.base import Notify, Watcher

_STEP_MILLISECONDS = 200  # The library wakes this often even when idle, and no question waits for it.
_LONGEST_BATCH_MILLISECONDS = 1000
_RETRY_SECONDS = 5

_log = logging.getLogger(__name__)


class SharedWatchfiles:
    """One instance of the library for all workspaces, since each costs a thread and a timer."""

    def __init__(self) -> None:
        self.members: set[PortableWatcher] = set()
        self._outdated = anyio.Event()

    def restart(self) -> None:
        """Have it watch the members' roots as they now are: a running instance cannot be changed."""
        self._outdated.set()

    async def run(self) -> None:
        while True:
            await self._outdated.wait()
            self._outdated = anyio.Event()
            roots = {member.root for member in self.members if os.path.isdir(member.root)}
            try:
                if roots:
                    await self._watch(roots)
            except* FileNotFoundError:  # A folder went while the watches were being set.
                await anyio.sleep(_RETRY_SECONDS)
                self.restart()
            except* Exception as errors:
                cause = _first_cause(errors)
                _log.warning("watchfiles failed, so its workspaces are polled: %s", cause)
                for member in list(self.members):
                    member.give_up(str(cause))

    async def _watch(self, roots: set[str]) -> None:
        import watchfiles  # Linux seldom needs it.

        stop = self._outdated
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_set_when_cancelled, stop)  # Its thread heeds only the event.
            async for changes in watchfiles.awatch(
                *roots,
                watch_filter=None,
                step=_STEP_MILLISECONDS,
                debounce=_LONGEST_BATCH_MILLISECONDS,
                rust_timeout=0,
                stop_event=stop,
                force_polling=False,
            ):
                written = {path for change, path in changes if change == watchfiles.Change.modified}
                replaced = {path for change, path in changes if change != watchfiles.Change.modified}
                for member in self.members:
                    member.offer(written, replaced)


def _first_cause(error: Exception) -> Exception:
    return _first_cause(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error


async def _set_when_cancelled(event: anyio.Event) -> None:
    try:
        await event.wait()
    except anyio.get_cancelled_exc_class():
        event.set()
        raise


class PortableWatcher(Watcher):
    def __init__(self, notify: Notify, root: str, shared: SharedWatchfiles) -> None:
        super().__init__(notify, "watchfiles")
        self.root = root
        self._shared = shared
        self._folders: set[str] = set()
        self._failed = anyio.Event()
        shared.members.add(self)

    def add(self, folder: str) -> None:
        if folder == self.root and folder not in self._folders:  # At first, and if it was gone.
            anyio.from_thread.run_sync(self._shared.restart)
        self._folders.add(folder)

    def keep_only(self, folders: set[str]) -> None:
        self._folders = self._folders & folders

    def offer(self, written: set[str], replaced: set[str]) -> None:
        """Take the events of this workspace, less those of its ignored folders."""
        if self.root in replaced:
            self._shared.restart()
        self._notify(Hints(written=self._watched(written), replaced=self._watched(replaced)))

    def give_up(self, cause: str) -> None:
        self.description = f"poll (watchfiles failed: {cause})"
        self._shared.members.discard(self)
        self._failed.set()

    async def run(self) -> None:
        await self._failed.wait()
        await super().run()

    def close(self) -> None:
        self._shared.members.discard(self)
        self._shared.restart()

    def _watched(self, paths: set[str]) -> set[str]:
        return {path for path in paths if path == self.root or os.path.dirname(path) in self._folders}
