"""The daemon's side of a service manager: the socket that it hands over, and word of readiness.

Invariant: what the manager gave this process is not passed on to its workers.
"""

import ctypes
import logging
import os
import socket
import sys

log = logging.getLogger(__name__)

_FIRST_PASSED_DESCRIPTOR = 3
_LAUNCHD_SOCKET = b"Listener"  # As launchd/codegraphd.plist names it.


def handed_socket() -> socket.socket | None:
    """Return the socket that a manager listens on for us, if there is one."""
    descriptor = _from_launchd() if sys.platform == "darwin" else _from_systemd()
    if descriptor is None:
        return None
    os.set_inheritable(descriptor, False)
    return socket.socket(fileno=descriptor)


def _from_systemd() -> int | None:
    pid, count, _ = (os.environ.pop(name, "") for name in ("LISTEN_PID", "LISTEN_FDS", "LISTEN_FDNAMES"))
    return _FIRST_PASSED_DESCRIPTOR if pid == str(os.getpid()) and count not in ("", "0") else None


def _from_launchd() -> int | None:
    libc = ctypes.CDLL(None)
    descriptors, count = ctypes.POINTER(ctypes.c_int)(), ctypes.c_size_t()
    if libc.launch_activate_socket(_LAUNCHD_SOCKET, ctypes.byref(descriptors), ctypes.byref(count)) or not count.value:
        return None
    descriptor = int(descriptors[0])
    libc.free(descriptors)
    return descriptor


class Notifier:
    """Tells systemd how the daemon is doing, if it asked."""

    def __init__(self) -> None:
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address

    def say(self, state: str) -> None:
        if not self._address:
            return
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.sendto(state.encode(), self._address)
        except OSError as error:
            log.warning("Cannot tell the service manager %s: %s", state, error)
