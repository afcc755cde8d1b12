"""Forked workers under supervision.

Invariant: a worker answers its tasks in order, so the one that it holds is always known, and a
crash or a hang costs that task alone. The indexer has no threads, which makes forking safe.
"""

import contextlib
import fcntl
import os
import select
import signal
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from cgd.workspace.indexer import frames, priority

# Enough queued work that a worker does not wait while the indexer stores, and too little to fill a pipe.
_QUEUED_BYTES = 3000
_QUEUED_TASKS = 24
_REPLY_PIPE_BYTES = 1 << 20

Work = Callable[[bytes], bytes]


@dataclass(frozen=True)
class Lost:
    """A task whose worker died, or was killed for taking too long."""

    timed_out: bool


@dataclass
class _Worker:
    pid: int
    tasks: int
    replies: int
    held: deque[bytes] = field(default_factory=deque)
    share: deque[bytes] = field(default_factory=deque)
    """The tasks that it gets next."""
    since: float = 0.0

    def has_room(self, most: int) -> bool:
        return len(self.held) < most and sum(map(len, self.held)) < _QUEUED_BYTES


class Pool:
    def __init__(self, prepare: Callable[[], Work]) -> None:
        """`prepare` runs in each new worker, and returns what it does with a task."""
        self._prepare = prepare
        self._workers: list[_Worker] = []
        self._in_background = False

    @contextlib.contextmanager
    def for_files(self, count: int) -> Iterator[None]:
        """Work on so many files: if they are many, at low priority."""
        if count < priority.FEWEST_FILES_IN_BACKGROUND:
            yield
            return
        self.shrink()
        self._in_background = True
        try:
            with priority.session_lowered():
                yield
        finally:
            self._in_background = False
            self.shrink()

    def grow(self, size: int) -> None:
        while len(self._workers) < size:
            self._workers.append(self._fork())

    def shrink(self, size: int = 0) -> None:
        for worker in self._workers[size:]:
            self._end(worker)

    def run(
        self, tasks: Iterable[bytes], size: int, timeout: float | None = None, queued: int = _QUEUED_TASKS
    ) -> Iterator[tuple[bytes, bytes | Lost]]:
        """Yield each task with its reply, as they come.

        A worker gets a stretch of neighbouring tasks, since those have most of their work in common.
        """
        waiting = deque(tasks)
        if timeout and self._in_background:
            timeout *= priority.SLOWDOWN
        for worker in list(self._workers):
            if select.select([worker.replies], [], [], 0)[0]:  # It died while idle.
                self._end(worker)
        try:
            while waiting or any(worker.held or worker.share for worker in self._workers):
                self.grow(min(size, len(waiting)))
                for worker in self._workers:
                    self._hand_out(worker, waiting, queued)
                yield from self._collect(waiting, timeout)
        finally:
            for worker in [worker for worker in self._workers if worker.held or worker.share]:
                self._end(worker)

    def _hand_out(self, worker: _Worker, waiting: deque[bytes], most: int) -> None:
        if not worker.share:
            self._find_share(worker, waiting)
        while worker.share and worker.has_room(min(most, 1 + len(worker.share) // 4)):
            if not worker.held:
                worker.since = time.monotonic()
            worker.held.append(worker.share.popleft())
            with contextlib.suppress(BrokenPipeError):  # Its death shows on the other pipe.
                frames.send(worker.tasks, worker.held[-1])

    def _find_share(self, worker: _Worker, waiting: deque[bytes]) -> None:
        """Take all that is waiting, or else the far half of the longest share."""
        source = waiting or max((each.share for each in self._workers), key=len)
        count = len(source) if source is waiting else (len(source) + 1) // 2
        worker.share.extendleft([source.pop() for _ in range(count)])

    def _collect(self, waiting: deque[bytes], timeout: float | None) -> Iterator[tuple[bytes, bytes | Lost]]:
        busy = [worker for worker in self._workers if worker.held]
        patience = None if timeout is None else max(0, min(each.since for each in busy) + timeout - time.monotonic())
        ready = select.select([worker.replies for worker in busy], [], [], patience)[0]
        now = time.monotonic()
        for worker in busy:
            answered = worker.replies in ready
            if answered and (reply := frames.receive(worker.replies)) is not None:
                worker.since = time.monotonic()
                yield worker.held.popleft(), reply
            elif answered or (timeout is not None and now >= worker.since + timeout):
                task = worker.held.popleft()
                waiting.extend([*worker.held, *worker.share])
                self._end(worker)
                yield task, Lost(timed_out=not answered)

    def _end(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        os.kill(worker.pid, signal.SIGKILL)
        os.waitpid(worker.pid, 0)
        os.close(worker.tasks)
        os.close(worker.replies)

    def _fork(self) -> _Worker:
        task_reader, task_writer = os.pipe()
        reply_reader, reply_writer = os.pipe()
        with contextlib.suppress(OSError, AttributeError):  # Linux only, and within the user's quota.
            fcntl.fcntl(reply_writer, fcntl.F_SETPIPE_SZ, _REPLY_PIPE_BYTES)
        if pid := os.fork():
            os.close(task_reader)
            os.close(reply_writer)
            if self._in_background:
                priority.lower(pid)
            return _Worker(pid, task_writer, reply_reader)
        try:
            _keep_only(task_reader, reply_writer)
            work = self._prepare()
            while (task := frames.receive(task_reader)) is not None:
                frames.send(reply_writer, work(task))
        except BrokenPipeError:
            pass
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(0)  # Runs no finaliser, so the indexer's database connection is left alone.


def _keep_only(*descriptors: int) -> None:
    """Close the inherited pipes, or their other ends would not notice that the indexer died."""
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    low, high = sorted(descriptors)
    os.closerange(3, low)
    os.closerange(low + 1, high)
    os.closerange(high + 1, high + 1024)
