"""An embedding process, as the daemon sees it.

Invariant: every job ends in an outcome by its deadline, whatever becomes of the process. The process
starts when there is a job, and ends when there has been none for a while.
"""

import contextlib

import anyio
import msgspec
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from cgd import children
from cgd.embeddings.jobs import Failed, Job, Outcome

_LONGEST_OUTCOME = 1 << 28
_LOST = (OSError, anyio.BrokenResourceError, anyio.ClosedResourceError, anyio.IncompleteRead, msgspec.DecodeError)
_OUTCOMES: msgspec.json.Decoder[Outcome] = msgspec.json.Decoder(Outcome)


class EmbeddingProcess:
    def __init__(self, *, idle_seconds: float) -> None:
        self._idle_seconds = idle_seconds
        self._lock = anyio.Lock()
        self._started = anyio.Event()
        self._running: tuple[Process, BufferedByteReceiveStream] | None = None
        self._owes_outcome = False
        self._idle_since = 0.0

    async def run(self) -> None:
        """End the process whenever it is idle, and when cancelled."""
        try:
            while True:
                await self._started.wait()
                await anyio.sleep_until(self._idle_since + self._idle_seconds)
                async with self._lock:
                    if anyio.current_time() >= self._idle_since + self._idle_seconds:
                        self._started = anyio.Event()
                        await self._stop()
        finally:
            await self._stop()

    async def do(self, job: Job, seconds: float) -> Outcome:
        with anyio.move_on_after(seconds):
            async with self._lock:
                try:
                    return await self._exchange(job)
                except _LOST:
                    await self._stop()
                    return Failed("The embedding process ended unexpectedly. logs/stderr.log in CG_HOME may say why.")
                finally:
                    self._idle_since = anyio.current_time()
        return Failed(f"The embedding model gave no answer in {seconds:g} s. Ask again, or raise `embeddings.timeout`.")

    async def _exchange(self, job: Job) -> Outcome:
        if self._running and self._running[0].returncode is not None:
            await self._stop()
        if self._running is None:
            with anyio.CancelScope(shield=True):
                process = await children.start("cgd.embeddings.worker")
            assert process.stdout
            self._running = process, BufferedByteReceiveStream(process.stdout)
            self._started.set()
        process, outcomes = self._running
        assert process.stdin
        try:
            # A job that was given up on may only be loading its model, so it has until this one's deadline.
            if self._owes_outcome:
                await outcomes.receive_until(b"\n", _LONGEST_OUTCOME)
            await process.stdin.send(msgspec.json.encode(job) + b"\n")
        except anyio.get_cancelled_exc_class():
            await self._stop()
            raise
        self._owes_outcome = True
        line = await outcomes.receive_until(b"\n", _LONGEST_OUTCOME)
        self._owes_outcome = False
        return _OUTCOMES.decode(line)

    async def _stop(self) -> None:
        running, self._running, self._owes_outcome = self._running, None, False
        if running:
            with contextlib.suppress(ProcessLookupError):
                running[0].kill()
            with anyio.CancelScope(shield=True), contextlib.suppress(*_LOST):
                await running[0].aclose()
