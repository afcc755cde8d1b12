"""Answer the daemon's jobs, one at a time, until its pipe closes.

Invariant: every job gets one last report, and after a failure nothing cached is trusted again.
"""

import contextlib
import gc
import time
import traceback
from pathlib import Path

import apsw
import msgspec

from cg.protocol.names import path_to_os
from cgd.store import upkeep
from cgd.store.database import DAMAGE, current_index, has_current_format
from cgd.workspace.indexer import frames
from cgd.workspace.indexer.build import BuildError, build
from cgd.workspace.indexer.parsing import Parsers
from cgd.workspace.indexer.runtime import prepare_runtime
from cgd.workspace.indexer.seeding import seed
from cgd.workspace.indexer.update import OpenIndex
from cgd.workspace.jobs import Done, Failed, Job, Progress, Report

_SECONDS_BETWEEN_REPORTS = 0.1


class Indexer:
    def __init__(self, reports: int) -> None:
        self._reports = reports
        self._parsers = Parsers()
        self._index: OpenIndex | None = None
        self._last_told = 0.0
        self._phase = ""
        self._is_building = False

    def serve(self) -> None:
        try:
            while (message := frames.receive(0)) is not None:
                self._report(self._attempt(msgspec.msgpack.decode(message, type=Job)))
                self._parsers.pool.shrink(1)
                gc.collect(0)
        finally:
            self._parsers.pool.shrink()
            self._close()

    def _attempt(self, job: Job) -> Done | Failed:
        self._last_told, self._phase, self._is_building = time.monotonic(), "", job.rebuild
        folder = Path(path_to_os(job.index_folder))
        if not folder.is_dir():
            return Failed("the index's folder was deleted", needs_rebuild=not job.rebuild)
        self._parsers.missed = []
        try:
            with upkeep.locked(folder):  # This waits out a killed daemon's indexer, which stops at its next report.
                outcome = self._do(job)
        except BrokenPipeError:
            raise
        except Exception as error:
            obstacle = upkeep.obstacle(folder)  # Before closing, which may free some room.
            self._close()
            return _failure(job, error, obstacle)
        if isinstance(outcome, Done):
            outcome.missed = self._parsers.missed
        return outcome

    def _do(self, job: Job) -> Done | Failed:
        if job.rebuild:
            self._close()
            return seed(job, self._parsers, self._tell) or build(job, self._parsers, self._tell)
        path = current_index(Path(path_to_os(job.index_folder)))
        if self._index is None or not self._index.is_current(path):
            self._close()
            self._index = OpenIndex(job, path) if path else None
            if self._index is None or not has_current_format(self._index.writer.connection):
                self._close()
                return Failed("there is no index of this version", needs_rebuild=True)
        return self._index.update(job, self._parsers, self._tell)

    def _close(self) -> None:
        index, self._index = self._index, None
        if index:
            with contextlib.suppress(apsw.Error):
                index.close()

    def _tell(self, phase: str, done: int, total: int) -> None:
        now = time.monotonic()
        if now - self._last_told > _SECONDS_BETWEEN_REPORTS or (self._is_building and phase != self._phase):
            self._last_told, self._phase = now, phase
            self._report(Progress(phase, done, total))

    def _report(self, report: Report) -> None:
        frames.send(self._reports, msgspec.msgpack.encode(report))


def _failure(job: Job, error: Exception, obstacle: str | None) -> Failed:
    damaged = Failed(f"the index is damaged ({error})", needs_rebuild=not job.rebuild)
    if isinstance(error, (*DAMAGE, msgspec.DecodeError)) and not obstacle:
        return damaged
    if obstacle or isinstance(error, OSError | apsw.FullError | apsw.BusyError | BuildError):
        return Failed(f"cannot write the index in {job.index_folder}: {obstacle or error}")
    if not job.rebuild and upkeep.is_damaged(Path(path_to_os(job.index_folder))):
        return damaged
    traceback.print_exception(error)
    return Failed(f"a fault in codegraphd ({error!r}); the log has more")


def main() -> None:
    with contextlib.suppress(BrokenPipeError):
        Indexer(prepare_runtime()).serve()


if __name__ == "__main__":
    main()
