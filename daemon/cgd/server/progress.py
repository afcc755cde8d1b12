"""Pass an operation's progress on to its client.

Invariant: a slow client never holds up indexing, and a question that reports no progress, as
nearly all do, starts no task for it.
"""

from collections import deque
from collections.abc import Awaitable, Callable

from anyio.abc import TaskGroup

from cg.protocol import messages
from cgd.workspace.jobs import Progress

SendProgress = Callable[[messages.Progress], Awaitable[None]]

_BACKLOG = 64


class Forwarder:
    def __init__(self, tasks: TaskGroup, send: SendProgress) -> None:
        self._tasks: TaskGroup | None = tasks
        self._send = send
        self._unsent: deque[Progress] = deque()

    def note(self, progress: Progress) -> None:
        if self._tasks and len(self._unsent) < _BACKLOG:
            if not self._unsent:
                self._tasks.start_soon(self._drain)
            self._unsent.append(progress)

    def close(self) -> None:
        """Take no more. What was noted is still sent."""
        self._tasks = None

    async def _drain(self) -> None:
        while self._unsent:
            first = self._unsent[0]  # It stays while it is sent, so that `note` starts no second task.
            await self._send(messages.Progress(first.phase, first.done, first.total))
            self._unsent.popleft()
