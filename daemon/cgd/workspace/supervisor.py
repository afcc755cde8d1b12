"""One indexer process, as the daemon sees it.

Invariant: every job ends in `Done` or `Failed`, whatever becomes of the process, and neither the
process nor a worker of its own outlives `stop`.
"""

import contextlib
import logging
import os
import signal
from collections.abc import Callable

import anyio
import msgspec
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from cgd import children
from cgd.workspace.jobs import LENGTH_BYTES, Done, Failed, Job, Progress, Report

_PULSE_SECONDS = 1.0
_EXIT_SECONDS = 2.0
_LOST = (OSError, anyio.BrokenResourceError, anyio.ClosedResourceError, anyio.IncompleteRead, msgspec.DecodeError)

_decoder: msgspec.msgpack.Decoder[Report] = msgspec.msgpack.Decoder(Report)
_log = logging.getLogger(__name__)


class Supervisor:
    """Starts the indexer when there is a job for it. One task at a time may use it."""

    def __init__(self) -> None:
        self._process: Process | None = None

    async def run(self, job: Job, progress: Callable[[Progress], None]) -> Done | Failed:
        """Do a job, in a second process if the first one dies."""
        if self._process and self._process.returncode is not None:
            await self.stop()
        for _ in range(2):
            try:
                return await self._attempt(job, progress)
            except _LOST as error:
                cause = _describe(await self.stop(), error)
                _log.warning("The indexer of %s %s", job.root, cause)
        return Failed(f"the indexer {cause}, twice")

    async def stop(self, *, patience: float = _EXIT_SECONDS) -> int | None:
        """Close the indexer's input, end whatever is left of its group, and return its exit status."""
        process, self._process = self._process, None
        if process is None:
            return None
        assert process.stdin
        with anyio.CancelScope(shield=True):
            with anyio.move_on_after(patience), contextlib.suppress(*_LOST):
                await process.stdin.aclose()
                await process.wait()
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            with contextlib.suppress(*_LOST):
                await process.aclose()
        return process.returncode

    async def _attempt(self, job: Job, progress: Callable[[Progress], None]) -> Done | Failed:
        if self._process is None:
            self._process = await children.start("cgd.workspace.indexer")
        process = self._process
        assert process.stdin and process.stdout
        message = msgspec.msgpack.encode(job)
        await process.stdin.send(len(message).to_bytes(LENGTH_BYTES) + message)
        reports = BufferedByteReceiveStream(process.stdout)  # Nothing follows a job's last report.
        while True:
            length = int.from_bytes(await _receive(process, reports, LENGTH_BYTES))
            report = _decoder.decode(await _receive(process, reports, length))
            if not isinstance(report, Progress):
                return report
            progress(report)


async def _receive(process: Process, reports: BufferedByteReceiveStream, count: int) -> bytes:
    """Read, but notice a death too: a worker that lives on keeps the pipe from closing."""
    while True:
        with anyio.move_on_after(_PULSE_SECONDS):
            return await reports.receive_exactly(count)
        if process.returncode is not None:
            raise anyio.IncompleteRead


def _describe(status: int | None, error: Exception) -> str:
    if status is None:
        return f"could not be started ({error})"
    return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
