"""Who does heavy work next.

Invariant: work that someone is waiting for goes first, and has a place that other work never takes.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import anyio

_PLACES = 2


class Turns:
    def __init__(self) -> None:
        self._running = 0
        self._waiting: dict[anyio.Event, Callable[[], bool]] = {}

    @asynccontextmanager
    async def taken(self, is_awaited: Callable[[], bool], on_delay: Callable[[], None]) -> AsyncIterator[None]:
        self._waiting[turn := anyio.Event()] = is_awaited
        try:
            self.reconsider()
            if not turn.is_set():
                on_delay()
            await turn.wait()
            yield
        finally:
            self._waiting.pop(turn, None)
            self._running -= turn.is_set()
            self.reconsider()

    def reconsider(self) -> None:
        """Give out the free places. Call it whenever someone begins to wait for a workspace."""
        for turn, is_awaited in sorted(self._waiting.items(), key=lambda each: not each[1]()):
            if self._running < (_PLACES if is_awaited() else _PLACES - 1):
                del self._waiting[turn]
                self._running += 1
                turn.set()
