"""Where a daemon keeps its state.

Invariant: every path follows from `CG_HOME`, or else from the home folder and the user id. Editors
strip other variables from the environment, and would reach a second daemon through them.
"""

import os
import stat

from cg.protocol.errors import DaemonError

_LONGEST_SOCKET_PATH = 103  # macOS; Linux allows 107.


class Home:
    """The state folder. Paths are strings, since importing pathlib would slow every command."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = os.path.realpath(os.path.expanduser(folder or os.environ.get("CG_HOME") or "~/.codegraphd"))
        self.daemon_lock = os.path.join(self.folder, "daemon.lock")
        self.start_lock = os.path.join(self.folder, "start.lock")
        self.http_token = os.path.join(self.folder, "http.token")
        self.across = os.path.join(self.folder, "across")
        self.logs = os.path.join(self.folder, "logs")
        self.log = os.path.join(self.logs, "daemon.log")
        self.stderr_log = os.path.join(self.logs, "stderr.log")

    def create(self) -> None:
        try:
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            os.makedirs(self.logs, mode=0o700, exist_ok=True)
            for private in (self.logs, os.path.join(self.folder, "indexes")):  # As after a restore from a backup.
                if os.path.isdir(private) and os.stat(private).st_mode & 0o077:
                    os.chmod(private, 0o700)
        except OSError as error:
            raise self.unusable(error) from error

    def unusable(self, error: OSError) -> DaemonError:
        return DaemonError(f"Cannot keep state in {self.folder}: {error}. Set CG_HOME to a folder that you can write.")

    def socket(self) -> str:
        """Return the socket's path: in this folder, or in a private one under /tmp if that would be too long."""
        path = os.path.join(self.folder, "daemon.sock")
        if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
            return path
        import hashlib

        name = hashlib.sha256(os.fsencode(self.folder)).hexdigest()[:24]
        return os.path.join(_private_folder(f"/tmp/codegraphd-{os.getuid()}"), f"{name}.sock")


def _private_folder(folder: str) -> str:
    try:
        if not os.path.lexists(folder):
            os.makedirs(folder, mode=0o700, exist_ok=True)
        found = os.lstat(folder)
    except OSError as error:
        raise DaemonError(f"Cannot make a folder for the socket: {error}. Set CG_HOME to a shorter path.") from error
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise DaemonError(f"{folder} is not a folder that only you can use. Remove it, or choose a shorter CG_HOME.")
    return folder


def working_folder() -> str:
    """Return the current folder, or its last known name if it was deleted."""
    try:
        return os.getcwd()
    except OSError:
        return os.environ.get("PWD", "/")
