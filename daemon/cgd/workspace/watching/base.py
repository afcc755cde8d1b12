"""The watcher's interface, and the watcher that needs nothing of the system.

Invariant: when `settle` returns, the hints given so far lead to every write that had finished
before it was called. A watcher that cannot know that asks for a sweep.
"""

from collections.abc import Callable

import anyio

from cgd.workspace.hints import Hints

Notify = Callable[[Hints], None]
"""Takes hints without blocking. It is called on the event loop."""

_SHORTEST_PAUSE = 2.0
_LONGEST_PAUSE = 60.0


class Watcher:
    """Polls. Subclasses listen to the system, and come back to polling if that fails."""

    def __init__(self, notify: Notify, description: str = "poll") -> None:
        self.description = description
        self._notify = notify
        self._pause = _SHORTEST_PAUSE

    def add(self, folder: str) -> None:
        """Watch a folder's own entries from now on. Called in a worker thread."""

    def keep_only(self, folders: set[str]) -> None:
        """Stop watching all other folders. Called in a worker thread."""

    def settle(self) -> None:
        self._notify(Hints(sweep=True))

    def stir(self) -> None:
        """Note that files changed, so that more changes are likely soon."""
        self._pause = _SHORTEST_PAUSE

    async def run(self) -> None:
        """Give hints until cancelled. Polling only keeps the index warm, so it can back off."""
        while True:
            pause, self._pause = self._pause, min(2 * self._pause, _LONGEST_PAUSE)
            await anyio.sleep(pause)
            self._notify(Hints(sweep=True))

    def close(self) -> None:
        """Free what the watcher holds, once nothing else calls it."""


class Unwatched(Watcher):
    """Does nothing between questions."""

    async def run(self) -> None:
        await anyio.sleep_forever()
