"""A client's end of the socket: frames and the handshake.

Invariant: this imports only light parts of the standard library, because `cg` and `cg-mcp` pay for
it at every start. So messages are plain dictionaries here; `messages` declares their fields.
"""

from __future__ import annotations

import json
import socket

from cg.protocol.errors import DaemonError, UsageError
from cg.protocol.home import Home
from cg.protocol.version import VERSION, is_older

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LENGTH_BYTES = 4
MAX_INCOMING_BYTES = 8 << 20
"""The longest frame or MCP line that the daemon accepts."""
_HANDSHAKE_SECONDS = 30


def frame(body: bytes) -> bytes:
    return len(body).to_bytes(LENGTH_BYTES, "big") + body


def excess(message: bytes) -> str | None:
    """Say why the daemon would hang up on a message before its sender could hear the reason."""
    if len(message) < MAX_INCOMING_BYTES:
        return None
    return f"The request has {len(message):,} bytes, and the limit is {MAX_INCOMING_BYTES:,}. Ask for less at a time."


class Connection:
    """A socket on which the daemon has answered the greeting. Closing it cancels what was asked."""

    def __init__(self, home: Home, path: str, greeting: dict[str, object]) -> None:
        self._home = home
        self.socket = socket.socket(socket.AF_UNIX)
        try:
            self.socket.settimeout(_HANDSHAKE_SECONDS)
            self.socket.connect(path)
            self.socket.sendall(frame(json.dumps({"version": VERSION, **greeting}).encode()))
            self.welcome: dict[str, Any] = json.loads(self._read_frame())
            self.socket.settimeout(None)
        except BaseException:
            self.socket.close()
            raise

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.socket.close()

    @property
    def is_outdated(self) -> bool:
        """Whether the daemon is of an older release than this client."""
        return is_older(self.welcome["version"], VERSION)

    def send(self, body: bytes) -> None:
        if refusal := excess(body):
            raise UsageError(refusal)
        try:
            self.socket.sendall(frame(body))
        except OSError as error:
            raise self._lost() from error

    def receive(self) -> bytearray:
        try:
            return self._read_frame()
        except OSError as error:
            raise self._lost() from error

    def _lost(self) -> DaemonError:
        return DaemonError(f"The daemon went away before it answered. Try again, or see {self._home.log}.")

    def _read_frame(self) -> bytearray:
        return self._read(int.from_bytes(self._read(LENGTH_BYTES), "big"))

    def _read(self, size: int) -> bytearray:
        received = bytearray()
        while len(received) < size:
            if not (part := self.socket.recv(min(size - len(received), 1 << 20))):
                raise ConnectionResetError
            received += part
        return received


def connect_if_running(home: Home, **greeting: object) -> Connection | None:
    """Connect to the daemon, whatever its version, without starting one."""
    path = home.socket()
    try:
        return Connection(home, path, greeting)
    except (FileNotFoundError, NotADirectoryError, ConnectionError, BlockingIOError):
        return None
    except TimeoutError as error:
        raise DaemonError(f"The daemon does not answer. Run `cgd restart`, and see {home.log}.") from error
    except OSError as error:
        raise DaemonError(f"Cannot reach the daemon at {path}: {error}. Is CG_HOME your own folder?") from error


def connect(home: Home, **greeting: object) -> Connection:
    """Connect to the daemon, starting it if there is none and replacing it if it is older."""
    if connection := connect_if_running(home, **greeting):
        if not connection.is_outdated:
            return connection
        connection.close()
    from cg.protocol.launch import start

    return start(home, **greeting)
