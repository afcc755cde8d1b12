"""The indexer processes, shared by all workspaces.

Invariant: a job never waits for another: it takes an idle indexer or starts one. So there are only
as many as have lately been busy at once, and none, nor any timer, once all is quiet.
"""

from collections.abc import Callable

import anyio

from cgd.workspace.jobs import Done, Failed, Job, Progress
from cgd.workspace.supervisor import Supervisor

_KEEP_SECONDS = 20.0


class Indexers:
    def __init__(self) -> None:
        self._idle: dict[Supervisor, tuple[float, str]] = {}
        """When each one's last job ended, and the index that it has in its caches. The oldest is first."""
        self._has_idle = anyio.Event()

    @property
    def idle(self) -> int:
        return len(self._idle)

    async def do(self, job: Job, progress: Callable[[Progress], None]) -> Done | Failed:
        warm = [each for each, (_, folder) in self._idle.items() if folder == job.index_folder]
        indexer = (warm or [*self._idle] or [Supervisor()])[-1]
        self._idle.pop(indexer, None)
        try:
            outcome = await indexer.run(job, progress)
        except BaseException:
            await indexer.stop(patience=0)
            raise
        self._idle[indexer] = anyio.current_time(), job.index_folder
        self._has_idle.set()
        return outcome

    async def run(self) -> None:
        """End each indexer when it has been idle for a while."""
        while True:
            if not self._idle:
                self._has_idle = anyio.Event()
                await self._has_idle.wait()
                continue
            indexer, (since, _) = next(iter(self._idle.items()))
            if anyio.current_time() < since + _KEEP_SECONDS:
                await anyio.sleep_until(since + _KEEP_SECONDS)
            else:
                del self._idle[indexer]
                await indexer.stop()

    async def stop(self) -> None:
        while self._idle:
            await self._idle.popitem()[0].stop()
