"""A daemon for each watcher, and projects that such a daemon serves."""

import subprocess
import sys
from contextlib import suppress

import pytest

from cg.protocol.errors import OperationError
from support.daemon import Daemon, write_files

WATCHERS = [
    pytest.param("inotify", marks=pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")),
    "watchfiles",
]


class Project:
    def __init__(self, daemon, root):
        self.daemon = daemon
        self.root = root
        self.client = daemon.client(root)

    def write(self, files):
        write_files(self.root, files)

    def git(self, *arguments, folder="."):
        settings = ["user.name=Test", "user.email=test@example.org", "protocol.file.allow=always"]
        command = ["git", *(word for setting in settings for word in ("-c", setting)), *arguments]
        env = self.daemon.env | {"GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.run(command, cwd=self.root / folder, env=env, check=True, capture_output=True).stdout

    def files(self):
        """Return the files that have symbols."""
        return {record["file"] for record in self.client.export() if record["type"] == "symbol"}

    def functions(self):
        return {record["id"] for record in self.client.export() if record.get("kind") == "function"}

    def status(self):
        (status,) = self.client.status(self.root).workspaces
        return status

    def left_out(self):
        self.files()  # Status does not wait to the end.
        return {problem.file: problem.reason for problem in self.status().details.left_out}


@pytest.fixture(scope="session", params=WATCHERS)
def watching(request):
    """A daemon that uses one of the watchers."""
    with Daemon({"CG_WATCHER": request.param}) as daemon:
        daemon.start()
        yield daemon


@pytest.fixture
def new_project(tmp_path_factory):
    """Write files into a new folder, or into `root`. The test registers it."""
    made = []

    def make(daemon, files=(), *, git=False, root=None):
        made.append(project := Project(daemon, root or tmp_path_factory.mktemp("project").resolve()))
        project.root.mkdir(parents=True, exist_ok=True)
        project.write(dict(files))
        if git:
            project.git("init")
        return project

    yield make
    for project in made:
        with suppress(OperationError):
            project.client.remove()
