"""The lock that makes a process the daemon of its home.

Invariant: it is a POSIX record lock, so the kernel frees it however its holder ends, and names the
holder when asked: no stale process id is ever signalled. Its holder must never open the file again,
because closing any descriptor of it frees the lock.
"""

import fcntl
import os
import struct
import sys

from cg.protocol.home import Home

_FLOCK_LAYOUT, _FLOCK_FIELDS = (
    ("hhqqi0q", ("type", "whence", "start", "length", "pid"))
    if sys.platform == "linux"
    else ("qqihh0q", ("start", "length", "pid", "type", "whence"))
)


def claim(home: Home) -> bool:
    """Take the lock for the rest of this process's life, unless another process has it."""
    home.create()
    try:
        descriptor = os.open(home.daemon_lock, os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise home.unusable(error) from error
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        os.close(descriptor)
        return False
    return True


def holder(home: Home) -> int | None:
    """Return the daemon's process id: None without a daemon, 0 if it runs in another container."""
    question = struct.pack(_FLOCK_LAYOUT, *(fcntl.F_WRLCK if field == "type" else 0 for field in _FLOCK_FIELDS))
    try:
        with open(home.daemon_lock, "rb") as file:
            answer = struct.unpack(_FLOCK_LAYOUT, fcntl.fcntl(file, fcntl.F_GETLK, question))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise home.unusable(error) from error
    found: dict[str, int] = dict(zip(_FLOCK_FIELDS, answer, strict=True))
    return None if found["type"] == fcntl.F_UNLCK else max(found["pid"], 0)
