"""`cg doctor`: the checks that are made from outside the daemon, and so work when it does not.

Invariant: each failure comes with its cure, and keeps no other check from being made.
"""

import os
import platform
import stat
from collections.abc import Iterator
from pathlib import Path

from cg.client import Client
from cg.protocol.checkup import Check, Checkup, CheckupReply
from cg.protocol.connection import connect
from cg.protocol.errors import OperationError
from cg.protocol.home import Home
from cg.protocol.managers import Manager, ManagerError, manager_of
from cg.protocol.names import path_to_os
from cg.protocol.version import VERSION
from cg.setup.entry_checks import check_entries
from cg.setup.service import runs_this_installation


def examine(home: Home, folder: str) -> CheckupReply:
    manager = manager_of(home)
    try:
        with connect(home) as connection:
            pid, version = connection.welcome["pid"], connection.welcome["version"]
    except OperationError as error:
        failure = Check("daemon", False, str(error), "Put that right and run `cgd restart`. `cgd logs` has more.")
        lacking = "Without the daemon, the grammars, watchers, settings, indexes and editors were not checked."
        return CheckupReply(checks=[failure, _socket(home), _service(manager, None)], notes=[lacking])
    checks = [Check("daemon", True, f"pid {pid}, in {home.folder}"), _versions(version), _socket(home)]
    checks.append(_service(manager, pid))
    try:
        checks += _inside(Client(folder), home, folder)
    except OperationError as error:
        checks.append(Check("daemon", False, str(error), "Run `cgd restart`. `cgd logs` has more."))
    return CheckupReply(checks=checks)


def _inside(client: Client, home: Home, folder: str) -> Iterator[Check]:
    yield from client.ask(Checkup()).checks
    root = client.config_show().root
    yield from check_entries(home, Path(path_to_os(root) if root else folder))


def _versions(of_daemon: str) -> Check:
    if of_daemon != VERSION:
        cure = "Upgrade this installation, or remove the other and run `cgd restart`."
        return Check("versions", False, f"this cg is {VERSION}, but the daemon is {of_daemon}", cure)
    return Check("versions", True, f"cg and the daemon are {VERSION}, on Python {platform.python_version()}")


def _socket(home: Home) -> Check:
    try:
        found = os.stat(path := home.socket())
    except (OSError, OperationError) as error:
        return Check("socket", False, str(error), "Run `cgd restart`.")
    if not stat.S_ISSOCK(found.st_mode) or found.st_uid != os.getuid():
        return Check("socket", False, f"{path} is not a socket of yours", "Remove it, and run `cgd restart`.")
    if found.st_mode & 0o077:
        return Check("socket", False, f"{path} is open to other users", "Run `cgd restart`.")
    return Check("socket", True, path)


def _service(manager: Manager, daemon_pid: int | None) -> Check:
    if not manager.is_installed:
        return Check("service", True, "none, so the daemon starts on demand; `cgd install` starts it at login")
    file = manager.files[0]
    try:
        manager.reach()
        pid, is_ours = manager.pid(), runs_this_installation(manager)
    except ManagerError as error:
        cure = "Log in to a session that has a service manager, or run `cgd uninstall`."
        return Check("service", False, f"{file} is installed, but {error}", cure)
    except OperationError as error:
        return Check("service", False, str(error), "Then run `cgd install`.")
    if not is_ours:
        return Check("service", False, f"{file} starts another installation, or lacks a file", "Run `cgd install`.")
    if pid is None or pid != daemon_pid:
        return Check("service", False, f"{manager.kind} is not running the daemon", "Run `cgd install`.")
    return Check("service", True, f"{manager.kind} runs the daemon, from {file}")
