"""What the processes that a benchmark started use. Linux only.

Invariant: after `adopt_orphans`, a daemon that detaches is still counted. Memory is the proportional
set size, so pages that forked workers share count once.
"""

import ctypes
import os
import re
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36
_SECONDS_BETWEEN_SAMPLES = 0.25


def adopt_orphans() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)


def descendants(pid: int | None = None) -> list[int]:
    """Return the live processes under one, by default under this one."""
    found = []
    for listing in Path(f"/proc/{pid or os.getpid()}/task").glob("*/children"):
        for child in map(int, _text(listing).split()):
            if _status(child)[:1] not in ([], ["Z"]):
                found += [child, *descendants(child)]
    return found


def end_descendants() -> None:
    for pid in descendants():
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def megabytes(pids: list[int]) -> float:
    return sum(_total("Pss", Path(f"/proc/{pid}/smaps_rollup")) for pid in pids) / 1024


def processor_seconds() -> float:
    """Return what the live processes have used so far, with the children that they have waited for."""
    pids = descendants()
    ended = sum(int(ticks) for pid in pids for ticks in _status(pid)[13:15]) / os.sysconf("SC_CLK_TCK")
    return ended + sum(map(_own_seconds, pids))


def _own_seconds(pid: int) -> float:
    with suppress(OSError):
        return time.clock_gettime(~pid << 3 | 2)  # How Linux names a process's clock, which is finer than ticks.
    return 0.0


def wake_ups(pids: list[int]) -> int:
    threads = [status for pid in pids for status in Path(f"/proc/{pid}/task").glob("*/status")]
    return sum(_total("voluntary_ctxt_switches", status) for status in threads)


def open_files(pids: list[int]) -> int:
    return sum(len(list(Path(f"/proc/{pid}/fd").glob("*"))) for pid in pids)


@dataclass
class Usage:
    peak_megabytes: float = 0.0
    _ticks: dict[int, int] = field(default_factory=dict)

    @property
    def processor_seconds(self) -> float:
        """Short by at most one sample for each process that has ended."""
        return sum(self._ticks.values()) / os.sysconf("SC_CLK_TCK")

    def sample(self) -> None:
        pids = descendants()
        self.peak_megabytes = max(self.peak_megabytes, megabytes(pids))
        for pid in pids:
            if status := _status(pid):
                self._ticks[pid] = int(status[11]) + int(status[12])


@contextmanager
def watched() -> Iterator[Usage]:
    """Sample all processes. That takes processor time itself, so runs that are timed go without it."""
    usage, ended = Usage(), threading.Event()

    def sample() -> None:
        while not ended.wait(_SECONDS_BETWEEN_SAMPLES):
            usage.sample()

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield usage
    finally:
        ended.set()
        sampler.join()


def _status(pid: int) -> list[str]:
    return _text(Path(f"/proc/{pid}/stat")).rpartition(")")[2].split()


def _total(label: str, file: Path) -> int:
    return sum(map(int, re.findall(rf"^{label}:\s+(\d+)", _text(file), re.MULTILINE)))


def _text(file: Path) -> str:
    try:
        return file.read_text(errors="replace")
    except OSError:  # The process has ended.
        return ""
