"""A file's `stat` as one number.

Invariant: if a stamp is not `UNTRUSTED`, any later change to the file gives another stamp. No
program can set ctime back, and a stamp is withheld while a write could still land in the same
tick of the file system's clock.
"""

import os
import time
from collections.abc import Iterable

UNTRUSTED = 0
ABSENT = 1

_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 20  # Kernels date files by a clock that ticks every 10 ms at worst.
_COARSE_TICK = 3 * _SECOND  # HFS+ keeps whole seconds, and FAT only even ones.


def stamp_of(status: os.stat_result, salt: int = 0) -> int:
    changed = status.st_ctime_ns
    if abs(time.time_ns() - changed) < (_FINE_TICK if changed % _SECOND else _COARSE_TICK):
        return UNTRUSTED
    # The hash of integers is the same in every process. The device is left out: a reboot can change it.
    return hash((status.st_size, status.st_mtime_ns, changed, status.st_ino, salt)) or 2


def stamp_at(path: str) -> int:
    """Return the stamp of what a path leads to, which need not exist."""
    try:
        return stamp_of(os.stat(path))
    except OSError:
        return ABSENT


def differs(old: int, new: int) -> bool:
    return old != new or new == UNTRUSTED


class Inputs:
    """Files that something was derived from. Make this before reading them."""

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self._stamps = [(path, stamp_at(path)) for path in paths]

    def changed(self) -> bool:
        return any(differs(stamp, stamp_at(path)) for path, stamp in self._stamps)
