"""Read the daemon's log from outside.

Invariant: a follower gets each line once and whole, also when the log rotates.
"""

import os
import time
from collections import deque
from collections.abc import Iterator
from typing import BinaryIO

from cg.protocol.errors import OperationError

_POLL_SECONDS = 0.2


def lines(path: str, last: int, *, follow: bool) -> Iterator[str]:
    """Yield the last lines of a log, and with `follow` all that come later."""
    log = _open(path)
    if log:
        yield from map(_text, deque(_whole_lines(log), last))
    elif not follow:
        raise OperationError(f"There is no log at {path}. `cgd start` begins one.")
    while follow:
        time.sleep(_POLL_SECONDS)
        newest = _open(path)  # Before the last read of the old one, so that nothing falls between them.
        if log:
            yield from map(_text, _whole_lines(log))
        if newest and log and os.path.sameopenfile(newest.fileno(), log.fileno()):
            newest.close()
        elif newest:
            if log:
                log.close()
            log = newest
    if log:
        log.close()


def _open(path: str) -> BinaryIO | None:
    try:
        return open(path, "rb")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise OperationError(f"Cannot read {path}: {error.strerror}. Is CG_HOME your own folder?") from error


def _whole_lines(log: BinaryIO) -> Iterator[bytes]:
    while (line := log.readline()).endswith(b"\n"):
        yield line
    log.seek(-len(line), os.SEEK_CUR)


def _text(line: bytes) -> str:
    return line.decode(errors="backslashreplace").removesuffix("\n")
