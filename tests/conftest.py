"""Fixtures that every test may use. Each pytest-xdist worker has a shared daemon of its own."""

import shutil
from contextlib import suppress

import pytest

from cg.protocol.errors import OperationError
from support.daemon import Daemon, write_files


@pytest.fixture(scope="session")
def daemon():
    """The shared daemon. A test that stops or harms its daemon takes `new_daemon` instead."""
    with Daemon() as shared:
        shared.start()
        yield shared


@pytest.fixture(scope="session")
def client(daemon):
    return daemon.client()


@pytest.fixture
def new_daemon():
    """Make daemons for one test. Each is running on return, unless `start` is false."""
    made = []

    def make(env=None, *, start=True):
        made.append(Daemon(env))
        if start:
            made[-1].start()
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def workspace(client, tmp_path_factory):
    """Write files into a new folder, and have the shared daemon index it."""
    roots = []

    def make(files):
        roots.append(write_files(tmp_path_factory.mktemp("workspace").resolve(), files))
        client.init(roots[-1])
        return roots[-1]

    yield make
    for root in roots:
        with suppress(OperationError):  # The test may have removed it.
            client.remove(root)
        shutil.rmtree(root, ignore_errors=True)
