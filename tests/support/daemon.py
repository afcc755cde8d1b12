"""A real daemon in a scratch home, driven through the installed commands."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path

from cg.client import Client
from cg.protocol import launch, lock
from cg.protocol.home import Home

SCRIPTS = Path(sysconfig.get_path("scripts"))
_FOREIGN_VARIABLES = ("CG_", "GIT_", "XDG_", "CLAUDE_CONFIG_DIR", "CODEX_HOME")


def write_files(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def wait_until(condition, seconds=60):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value


class Daemon:
    """`home` is its CG_HOME, and `env` the environment of every command run against it."""

    def __init__(self, env=None):
        self.scratch = Path(tempfile.mkdtemp(prefix="cg-")).resolve()  # pytest's own paths are too long for sockets.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN_VARIABLES)}
        self.env = inherited | {"HOME": str(self.scratch), "CG_HOME": str(self.scratch / "state")} | (env or {})
        self.home = Path(self.env["CG_HOME"])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        launch.stop(Home(self.home))
        shutil.rmtree(self.scratch, ignore_errors=True)

    def start(self):
        started = self.cgd("start")
        assert started.returncode == 0, started.stderr

    @property
    def pid(self):
        """None while it is not running."""
        return lock.holder(Home(self.home))

    def client(self, project=None):
        """Return a client that never starts the daemon, which would then have the environment of pytest."""
        return Client(project, home=self.home, start=False)

    def cg(self, *args, cwd=None):
        """Run `cg`, and return the `CompletedProcess` with its output as text."""
        return self.run("cg", *args, cwd=cwd)

    def cgd(self, *args):
        return self.run("cgd", *args)

    def run(self, script, *args, cwd=None, env=None, input=""):
        return subprocess.run(
            [SCRIPTS / script, *args],
            cwd=cwd or self.scratch,
            env=self.env | (env or {}),
            input=input,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    def popen(self, script, *args, cwd=None, env=None, **streams):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        return subprocess.Popen([SCRIPTS / script, *args], cwd=cwd or self.scratch, env=self.env | (env or {}), **pipes)
