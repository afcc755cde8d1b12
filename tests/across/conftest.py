"""A daemon of its own, since a question about all workspaces would see those of other tests."""

import pytest

from support.daemon import Daemon, write_files
from support.repository import commit, dedented


@pytest.fixture(scope="package")
def lone_daemon():
    with Daemon() as daemon:
        daemon.start()
        yield daemon


@pytest.fixture
def register(lone_daemon, tmp_path):
    """Make a repository of some files, and have it indexed."""
    client = lone_daemon.client()

    def make(name, files):
        root = commit(write_files(tmp_path.resolve() / name, dedented(files)))
        client.init(root)
        return root

    yield make
    for each in client.status().workspaces:
        lone_daemon.cg("remove", each.root)
