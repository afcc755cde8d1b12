"""Giving orders to the user's service manager.

Invariant: a service's name and files follow from the home folder and `CG_HOME` alone. So a client
in a stripped environment finds it, and a service serves only the `CG_HOME` that it was installed for.
"""

import binascii
import os
import subprocess
import sys
from abc import ABC, abstractmethod
from contextlib import suppress

from cg.protocol.errors import DaemonError
from cg.protocol.home import Home

_PATIENCE_SECONDS = 45


class ManagerError(DaemonError):
    """The manager is absent, or refused an order."""


class Manager(ABC):
    kind: str
    """Also the name of the folder that holds its templates."""
    _folder: str
    _suffixes: tuple[str, ...]

    def __init__(self, home: Home) -> None:
        self.home = home
        self.name = "codegraphd"
        if home.folder != Home("~/.codegraphd").folder:
            self.name += f"-{binascii.crc32(os.fsencode(home.folder)):08x}"  # hashlib would stay in the shim's memory.
        self.files = [os.path.join(os.path.expanduser(self._folder), self.name + each) for each in self._suffixes]

    @property
    def is_installed(self) -> bool:
        return os.path.exists(self.files[0])

    @abstractmethod
    def reach(self) -> None:
        """Fail unless the manager is running."""

    @abstractmethod
    def reload(self) -> None:
        """Take note that the files have changed."""

    @abstractmethod
    def enable(self) -> None: ...

    @abstractmethod
    def disable(self) -> None: ...

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop(self) -> None:
        """Stop listening too, or the next look at the socket would start the daemon again."""

    @abstractmethod
    def pid(self) -> int | None:
        """Return the id of the process that the manager runs, if any."""


class Systemd(Manager):
    kind = "systemd"
    _folder = "~/.config/systemd/user"
    _suffixes = (".service", ".socket")

    def reach(self) -> None:
        self._order("show", "--property=Version")

    def reload(self) -> None:
        self._order("daemon-reload")

    def enable(self) -> None:
        self._order("enable", *self.files)  # By path, in case the manager's XDG_CONFIG_HOME is elsewhere.

    def disable(self) -> None:
        self._order("disable", *self._units())

    def start(self) -> None:
        with suppress(ManagerError):
            self._order("reset-failed", *self._units())  # Or a few quick restarts would count as a crash loop.
        self._order("start", *self._units())

    def stop(self) -> None:
        self._order("stop", *self._units())

    def pid(self) -> int | None:
        said = self._order("show", "--property=MainPID", "--value", self._units()[0]).strip()
        return (int(said) or None) if said.isdecimal() else None

    def _units(self) -> list[str]:
        return [os.path.basename(file) for file in self.files]

    def _order(self, *words: str) -> str:
        runtime = os.environ.get("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}"  # Editors strip it.
        return _run("systemctl", "--user", *words, XDG_RUNTIME_DIR=runtime)


class Launchd(Manager):
    kind = "launchd"
    _folder = "~/Library/LaunchAgents"
    _suffixes = (".plist",)

    def __init__(self, home: Home) -> None:
        super().__init__(home)
        self._domain = f"gui/{os.getuid()}"
        self._job = f"{self._domain}/{self.name}"

    def reach(self) -> None:
        _run("launchctl", "print", self._domain)

    def reload(self) -> None:
        """launchd reads the file whenever the job is loaded."""

    def enable(self) -> None:
        _run("launchctl", "enable", self._job)

    def disable(self) -> None:
        """Removing the file is enough, whereas launchd would remember `disable` for ever."""

    def start(self) -> None:
        with suppress(ManagerError):  # It may be loaded already.
            _run("launchctl", "bootstrap", self._domain, self.files[0])
        _run("launchctl", "kickstart", self._job)

    def stop(self) -> None:
        _run("launchctl", "bootout", self._job)

    def pid(self) -> int | None:
        with suppress(ManagerError):  # It is not loaded.
            for line in _run("launchctl", "print", self._job).splitlines():
                key, _, value = line.strip().partition(" = ")
                if key == "pid":
                    return int(value)
        return None


def manager_of(home: Home) -> Manager:
    return Launchd(home) if sys.platform == "darwin" else Systemd(home)


def _run(*command: str, **variables: str) -> str:
    try:
        done = subprocess.run(
            command,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
    except OSError as error:
        raise ManagerError(f"`{command[0]}` cannot be run: {error.strerror}") from error
    except subprocess.TimeoutExpired as error:
        raise ManagerError(f"`{' '.join(command)}` did not end within {_PATIENCE_SECONDS} s") from error
    if done.returncode:
        said = " ".join((done.stderr or done.stdout).split()).removesuffix(".")
        raise ManagerError(f"`{' '.join(command)}` failed: {said or f'exit status {done.returncode}'}")
    return done.stdout
