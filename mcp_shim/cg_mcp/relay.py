"""Carry lines between the editor and the daemon.

Invariant: only whole lines pass, so a daemon that dies mid-sentence never garbles the editor's
stream. Only a request brings the daemon back: with an idle editor open, `cgd stop` stays stopped.
"""

import os
import select
import sys

from cg.protocol.connection import Connection, connect, connect_if_running, excess
from cg.protocol.errors import DaemonError, UsageError
from cg.protocol.home import Home
from cg_mcp.session import Message, Session

_STDIN, _STDOUT = 0, 1
_READ_BYTES = 1 << 16
_LINGER_SECONDS = 30  # How long replies are awaited once the editor has closed its side.


class _Lines:
    """Gathers bytes into lines."""

    def __init__(self) -> None:
        self._unfinished = bytearray()

    def feed(self, received: bytes) -> list[bytes]:
        self._unfinished += received
        if b"\n" not in received:
            return []
        *lines, self._unfinished = self._unfinished.split(b"\n")
        return [bytes(line) for line in lines if line.strip()]


class _Link:
    """A connection to the daemon. Writing never blocks, so the two sides cannot wait for each other."""

    def __init__(self, connection: Connection) -> None:
        self.socket = connection.socket
        self.socket.setblocking(False)
        self.writing_tools: list[str] = connection.welcome["writing_tools"]
        self.incoming = _Lines()
        self.outgoing = bytearray()


class Relay:
    def __init__(self, home: Home, editor: dict[str, object]) -> None:
        self._home = home
        self._editor = editor
        self._session = Session()
        self._from_editor = _Lines()
        self._editor_is_open = True
        self._link: _Link | None = None

    def run(self) -> None:
        """Relay until the editor has closed its side and has all its replies."""
        self._connect(is_first=True)
        while self._editor_is_open or self._session.waiting:
            link = self._link
            sources = [_STDIN] * self._editor_is_open + ([link.socket.fileno()] if link else [])
            sinks = [link.socket.fileno()] if link and link.outgoing else []
            readable, writable, _ = select.select(sources, sinks, [], None if self._editor_is_open else _LINGER_SECONDS)
            if not readable and not writable:
                return
            if link:
                self._exchange(link, link.socket.fileno() in readable, bool(writable))
            if _STDIN in readable:
                self._read_editor()

    def _read_editor(self) -> None:
        received = os.read(_STDIN, _READ_BYTES)
        self._editor_is_open = bool(received)
        for line in self._from_editor.feed(received or b"\n"):
            self._forward(Message(line))
        if self._link and self._link.outgoing:
            self._exchange(self._link, readable=False, writable=True)  # There is nearly always room.

    def _forward(self, message: Message) -> None:
        if refusal := excess(message.line):
            _tell_editor([message.failure(refusal)] * message.is_request)
            return
        if self._link is None and message.is_request and message.method == "ping":
            _tell_editor([message.reply(result={})])
            return
        self._session.from_editor(message)
        if self._link:
            self._link.outgoing += message.line + b"\n"
        elif message.is_request:
            self._connect()

    def _exchange(self, link: _Link, readable: bool, writable: bool) -> None:
        try:
            if not readable:
                if writable:
                    del link.outgoing[: link.socket.send(link.outgoing)]
                return
            received = link.socket.recv(_READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            received = b""
        if received:
            _tell_editor([line for line in link.incoming.feed(received) if self._session.from_daemon(Message(line))])
        else:
            self._recover(link)

    def _recover(self, lost: _Link) -> None:
        lost.socket.close()
        self._link = None
        reason = f"The codegraphd daemon went away before it answered. See {self._home.log}."
        _tell_editor(self._session.interrupted(lost.writing_tools, reason))
        if self._session.waiting:
            self._connect()

    def _connect(self, *, is_first: bool = False) -> None:
        """Connect and resume the session. If that fails, the waiting requests get the reason as their reply."""
        try:
            connection = (connect if is_first else _reconnect)(self._home, editor=self._editor)
        except DaemonError as error:
            print(f"Error: {error}", file=sys.stderr)
            _tell_editor(self._session.give_up(str(error)))
            return
        if refusal := connection.welcome["refusal"]:
            connection.close()
            raise UsageError(refusal)
        self._link = _Link(connection)
        self._link.outgoing += b"".join(line + b"\n" for line in self._session.resumption())


def _reconnect(home: Home, **greeting: object) -> Connection:
    """Leave starting to `cgd`: the package may have been replaced by now, so no more of it can be imported here."""
    if connection := connect_if_running(home, **greeting):
        return connection
    import subprocess

    command = [sys.executable, "-P", "-m", "cgd", "start"]
    try:
        started = subprocess.run(command, input=b"", capture_output=True, env=os.environ | {"CG_HOME": home.folder})
    except OSError as error:
        raise DaemonError(f"Cannot start the daemon: {error}. Restart this MCP server in your editor.") from error
    if connection := connect_if_running(home, **greeting):
        return connection
    said = started.stderr.decode(errors="replace").strip().removeprefix("Error: ")
    raise DaemonError(said or f"The daemon went away as it started. See {home.log}.")


def _tell_editor(lines: list[bytes]) -> None:
    unwritten = memoryview(b"".join(line + b"\n" for line in lines))
    while unwritten:
        try:
            unwritten = unwritten[os.write(_STDOUT, unwritten) :]
        except BlockingIOError:  # Some editors hand over a pipe that does not block.
            select.select([], [_STDOUT], [])
