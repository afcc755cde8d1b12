"""What the fault tests share. A fault touches nothing but the test's own daemon and files."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from subprocess import PIPE
from typing import NamedTuple

import pytest

from cgd.query.export import export_lines
from cgd.store.database import connect, current_index
from cgd.store.snapshot import reading
from support.daemon import SCRIPTS, Daemon, wait_until

SOAK = bool(os.environ.get("SOAK"))
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc, inotify or namespaces")


def scaled(quick, long):
    return long if SOAK else quick


def chain(length, word):
    """A project in which each module calls the one before. Another word changes every symbol and edge."""
    files = {"chain/m0.py": f"def {word}_0(): ...\n"}
    for at in range(1, length):
        earlier = f"{word}_{at - 1}"
        files[f"chain/m{at}.py"] = f"from chain.m{at - 1} import {earlier}\n\ndef {word}_{at}():\n    {earlier}()\n"
    return files


def functions(client):
    return {record["id"] for record in client.export() if record.get("kind") == "function"}


def fresh(ask):
    """Return a reply that does not say it is behind, as one may on a busy machine."""
    while "catching up" in "".join((reply := ask()).notes):
        pass
    return reply


def index_folder(daemon):
    (folder,) = (daemon.home / "indexes").iterdir()
    return folder


def stored_graph(folder):
    """Return the export of the index in a folder, behind the daemon's back; None if there is none."""
    if (index := current_index(folder)) is None:
        return None
    with closing(connect(index)) as connection, reading(folder, connection) as snapshot:
        assert connection.pragma("integrity_check") == "ok"
        return b"".join(export_lines(snapshot))


class Process(NamedTuple):
    pid: int
    parent: int
    session: int


def processes():
    """Return all that have not ended."""
    found = []
    for pid in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError):
            state, parent, _, session = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[:4]
            found += [Process(int(pid), int(parent), int(session))] * (state != b"Z")
    return found


class Family:
    """A daemon's processes at one moment. An indexer leads a session, which git does not."""

    def __init__(self, pid):
        table = processes()
        self.daemon = [each.pid for each in table if each.pid == pid]
        self.indexers = [each.pid for each in table if each.parent == pid and each.session == each.pid]
        self.workers = [each.pid for each in table if each.parent in self.indexers]

    def survivors(self):
        """Return those that still run, and any that an indexer has started since."""
        return [each.pid for each in processes() if each.pid in self.daemon or each.session in self.indexers]


def send(way, pids):
    for pid in pids:
        assert pid > 1
        with suppress(ProcessLookupError):
            os.kill(pid, way)


@contextmanager
def paused(pids):
    send(signal.SIGSTOP, pids)
    try:
        yield
    finally:
        send(signal.SIGCONT, pids)


def stop_leaving_nothing(daemon):
    family = Family(daemon.pid)
    stopped = daemon.cgd("stop")
    assert stopped.returncode == 0, stopped.stderr
    wait_until(lambda: not family.survivors())


class Wrapped(Daemon):
    """Its commands, and so the daemon itself, run behind `prefix`."""

    prefix = ()

    def run(self, script, *args, cwd=None, env=None, input=""):
        command = [*self.prefix, SCRIPTS / script, *args]
        return subprocess.run(command, env=self.env | (env or {}), input=input, capture_output=True, encoding="utf-8")


class Unprivileged(Wrapped):
    """Modes bind it, even where the tests run as root."""

    def __init__(self):
        if os.geteuid() == 0:
            self.prefix = ("setpriv", "--bounding-set=-all", "--inh-caps=-all")
            _require([*self.prefix, "true"], "root cannot drop its capabilities here")
        super().__init__()


class Confined(Wrapped):
    """It has user and mount namespaces of its own, with their own limits and disks."""

    def __init__(self, env=None):
        unshare = ["unshare", "--user", "--map-root-user", "--mount"]
        _require([*unshare, "nsenter", "--version"], "private namespaces cannot be made here")
        super().__init__(env)
        self._keeper = subprocess.Popen([*unshare, "sh", "-c", "echo; exec cat"], stdin=PIPE, stdout=PIPE)
        assert self._keeper.stdout.readline(), "the namespaces were not made"
        self.prefix = ("nsenter", f"--target={self._keeper.pid}", "--user", "--mount", "--preserve-credentials")

    def close(self):
        self.cgd("stop")
        self._keeper.communicate()
        super().close()

    def mount_home(self, megabytes):
        """Put the home on a small disk, and return the path by which the test reaches it."""
        self.home.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=700", "tmpfs", self.home]
        _require([*self.prefix, *mount], "a private tmpfs cannot be mounted here")
        return Path(f"/proc/{self._keeper.pid}/root{self.home}")

    def limit_inotify(self, what, most):
        command = [*self.prefix, "sh", "-c", f"echo {most} > /proc/sys/user/max_inotify_{what}"]
        _require(command, "a user namespace's limits cannot be set here")


def _require(command, reason):
    if not shutil.which(command[0]) or subprocess.run(command, capture_output=True).returncode:
        pytest.skip(reason)
