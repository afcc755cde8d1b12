"""Large jobs give way to the user's own work.

Invariant: only workers are lowered for good, since a process may not raise itself again, and they end
with their job. So the edit that comes next is indexed at the usual priority.
"""

import contextlib
import os
from collections.abc import Iterator

FEWEST_FILES_IN_BACKGROUND = 200
_NICENESS = 10
SLOWDOWN = 10
"""How much longer work may take at that niceness on a busy machine, which must not count as a hang."""


def lower(pid: int) -> None:
    with contextlib.suppress(OSError):  # It has died, or is lower already.
        os.setpriority(os.PRIO_PROCESS, pid, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, pid)))


@contextlib.contextmanager
def session_lowered() -> Iterator[None]:
    """Linux may share the processors out by session, and niceness then counts only within one."""
    _set_session(_NICENESS)
    try:
        yield
    finally:
        _set_session(0)


def _set_session(niceness: int) -> None:
    with contextlib.suppress(OSError):
        if os.getsid(0) == os.getpid():
            with open("/proc/self/autogroup", "w") as file:
                file.write(str(niceness))
