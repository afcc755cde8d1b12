"""The daemon's life: lock, log, socket, workspaces, and a clean end on a signal.

Invariant: the socket is touched only under the lock, so a leftover one is replaced and a live one
never is; one that a service manager handed over stays the manager's. The lock
outlasts everything else, so a successor never meets this daemon's workers.
"""

import logging
import os
import resource
import signal
import socket
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

import anyio
from anyio.abc import SocketListener

from cg.protocol import launch, lock
from cg.protocol.errors import DaemonError, OperationError
from cg.protocol.home import Home
from cg.protocol.version import VERSION
from cgd.embeddings.embedder import Embedder
from cgd.server.connections import accept_forever
from cgd.server.service import Service
from cgd.server.supervision import Notifier, handed_socket
from cgd.server.text import printable
from cgd.workspace.manager import open_workspaces

log = logging.getLogger(__name__)

_LOG_BYTES = 1 << 20
_OLD_LOGS = 3
_OPEN_FILES = 8192


def run(home: Home, *, http: bool = False) -> None:
    """Be the daemon until a signal ends it. With `http`, serve that whatever the settings say."""
    handed, notifier = handed_socket(), Notifier()
    if handed:
        launch.end_daemon(home)  # One that was started on demand has lost its socket to the manager.
    if not lock.claim(home):
        raise DaemonError(f"A daemon (pid {lock.holder(home)}) already serves {home.folder}. `cgd stop` ends it.")
    _start_logging(home)
    if handed:
        _keep_stderr(home)
    _allow_open_files()
    log.info("Version %s starts, pid %d", VERSION, os.getpid())
    try:
        anyio.run(_serve, home, handed, notifier, http)
    except Exception as error:
        log.exception("The daemon failed")
        raise _explanation(error) or error from None
    log.info("Stopped")


async def _serve(home: Home, handed: socket.socket | None, notifier: Notifier, http: bool) -> None:
    with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
        async with open_workspaces(Path(home.folder)) as workspaces:
            embedder = Embedder(workspaces, Path(home.folder))
            service = Service(home, workspaces, embedder)
            with handed or _bound_socket(home.socket()) as bound:
                async with (
                    await SocketListener.from_socket(bound) as listener,
                    service.http.running(asked=http),
                    anyio.create_task_group() as tasks,
                ):
                    tasks.start_soon(embedder.run)
                    tasks.start_soon(accept_forever, listener, service)
                    notifier.say("READY=1")
                    await _until_signal(signals)
                    notifier.say("STOPPING=1")
                    tasks.cancel_scope.cancel()


async def _until_signal(signals: AsyncIterator[signal.Signals]) -> None:
    log.info("Stopping on %s", (await anext(signals)).name)


@contextmanager
def _bound_socket(path: str) -> Iterator[socket.socket]:
    with socket.socket(socket.AF_UNIX) as bound:
        try:
            with suppress(FileNotFoundError):
                os.unlink(path)
            bound.bind(path)
            os.chmod(path, 0o600)  # Before listening, so that nobody connects in between.
            bound.listen(socket.SOMAXCONN)
            ours = os.stat(path)
        except OSError as error:
            raise DaemonError(f"Cannot listen on {path}: {error}. Remove it, or choose another CG_HOME.") from error
        try:
            yield bound
        finally:
            with suppress(OSError):
                if os.path.samestat(ours, os.stat(path)):  # If our home was deleted, it may be a successor's.
                    os.unlink(path)


def _explanation(error: BaseException) -> OperationError | None:
    """Find the error that was written for users, which task groups wrap."""
    if isinstance(error, BaseExceptionGroup):
        return next(filter(None, map(_explanation, error.exceptions)), None)
    return error if isinstance(error, OperationError) else None


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def _start_logging(home: Home) -> None:
    try:
        file = RotatingFileHandler(home.log, "a", _LOG_BYTES, _OLD_LOGS, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise home.unusable(error) from error
    handlers: list[logging.Handler] = [file, logging.StreamHandler()] if sys.stderr.isatty() else [file]
    for handler in handlers:
        handler.setFormatter(_PrintableFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(handlers=handlers)
    logging.getLogger("cgd").setLevel(logging.INFO)
    logging.captureWarnings(True)


def _keep_stderr(home: Home) -> None:
    """Have crashes written where they are when a client starts the daemon."""
    with suppress(OSError), open(home.stderr_log, "ab") as output:
        output.truncate(0)
        os.dup2(output.fileno(), sys.stderr.fileno())


def _allow_open_files() -> None:
    """macOS starts a process with 256, which a few dozen workspaces and editors use up."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
