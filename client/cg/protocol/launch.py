"""Starting and stopping the daemon.

Invariant: clients take turns here, so ten that find no daemon start one between them, and none
stops the daemon that another has just put in place of an older one. With a login service
they go through its manager, and by themselves only if that fails.
"""

import fcntl
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cg.protocol import lock
from cg.protocol.connection import Connection, connect_if_running
from cg.protocol.errors import DaemonError
from cg.protocol.home import Home
from cg.protocol.managers import Manager, ManagerError, manager_of

_START_SECONDS = 60
_STOP_SECONDS = 15
_TURN_SECONDS = 10
_POLL_SECONDS = 0.01


def start(home: Home, **greeting: object) -> Connection:
    """Return a connection to a daemon that is not older than this client, once it answers."""
    manager, is_managed = manager_of(home), False
    with turn(home):
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            if connection := connect_if_running(home, **greeting):
                if not connection.is_outdated:
                    return connection
                connection.close()
                if is_managed:
                    raise DaemonError(
                        f"The login service runs an older installation, version {connection.welcome['version']}. "
                        "Run `cgd install` to have it run this one."
                    )
                retire(manager)
            elif is_managed or lock.holder(home) is not None:
                time.sleep(_POLL_SECONDS)  # A daemon that is not our child is on its way up or down.
            elif not (is_managed := _start_service(manager)):
                return _spawn(home, greeting, time.monotonic() + _START_SECONDS)
        raise _no_answer(home)


def stop(home: Home) -> bool:
    """Stop the daemon and wait until its lock is free. Return whether there was one."""
    if not os.path.isdir(home.folder):
        return False
    with turn(home):
        return retire(manager_of(home))


def retire(manager: Manager) -> bool:
    """Like `stop`, for a caller whose turn it is."""
    was_running = lock.holder(manager.home) is not None
    if manager.is_installed:
        with suppress(ManagerError):
            manager.stop()
    return end_daemon(manager.home) or was_running


def _start_service(manager: Manager) -> bool:
    if not manager.is_installed:
        return False
    try:
        manager.start()
    except ManagerError as error:
        print(f"The daemon is started without its login service, since {error}. Run `cg doctor`.", file=sys.stderr)
        with suppress(ManagerError):
            manager.stop()  # Or it would go on trying.
        return False
    return True


@contextmanager
def turn(home: Home) -> Iterator[None]:
    """Keep other clients from starting or stopping the daemon.

    One that keeps its turn too long, as after Ctrl-Z, is passed over: the daemon's own lock still admits only one.
    """
    home.create()
    try:
        is_read_only = os.path.exists(home.start_lock) and not os.access(home.start_lock, os.W_OK)
        descriptor = os.open(home.start_lock, os.O_RDONLY if is_read_only else os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise home.unusable(error) from error
    try:
        deadline = time.monotonic() + _TURN_SECONDS
        while not _take(descriptor) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        yield
    finally:
        os.close(descriptor)


def _take(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def end_daemon(home: Home) -> bool:
    """Signal the daemon until its lock is free. Return whether there was one."""
    pid = lock.holder(home)
    if pid is None:
        return False
    if pid == 0:
        raise DaemonError(f"The daemon of {home.folder} runs in another container or host. Stop it there.")
    for way in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError):
            os.kill(pid, way)
        deadline = time.monotonic() + _STOP_SECONDS
        while time.monotonic() < deadline:
            if lock.holder(home) != pid:
                return True
            time.sleep(_POLL_SECONDS)
    raise DaemonError(f"The daemon (pid {pid}) does not end even when killed. Is one of its disks stuck?")


def _spawn(home: Home, greeting: dict[str, object], deadline: float) -> Connection:
    with _detached_daemon(home) as lifeline:
        while time.monotonic() < deadline:
            if connection := connect_if_running(home, **greeting):
                return connection
            if lifeline.poll(_POLL_SECONDS * 1000):
                if lock.holder(home) is None:
                    raise DaemonError(f"The daemon ended as it started:\n{_last_words(home)}\nSee {home.log}.")
                time.sleep(_POLL_SECONDS)  # It gave way to one started in the foreground.
    raise _no_answer(home)


@contextmanager
def _detached_daemon(home: Home) -> Iterator["select.poll"]:
    """Start a daemon, and yield a poll that fires when it ends.

    The shell exits at once and leaves the daemon to init, out of reach of an editor that kills the
    shim's process tree. `-P` keeps a folder named like one of our modules from being imported.
    """
    command = [sys.executable, "-P", "-m", "cgd", "start", "--foreground"]
    ours, theirs = os.pipe()
    try:
        with open(theirs, "wb") as inherited, open(home.stderr_log, "ab") as output:
            output.truncate(0)
            subprocess.run(
                ["/bin/sh", "-c", '"$@" &', "sh", *command],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd="/",
                env={**os.environ, "CG_HOME": home.folder},
                pass_fds=[inherited.fileno()],
                start_new_session=True,
                check=False,
            )
        lifeline = select.poll()
        lifeline.register(ours, select.POLLIN)
        yield lifeline
    except OSError as error:
        raise home.unusable(error) from error
    finally:
        os.close(ours)


def _last_words(home: Home) -> str:
    with open(home.stderr_log, errors="replace") as output:
        return "".join(output.readlines()[-12:]).rstrip()


def _no_answer(home: Home) -> DaemonError:
    return DaemonError(f"The daemon did not answer within {_START_SECONDS} s. Run `cgd restart`, and see {home.log}.")
