import pytest

from support.daemon import Daemon
from support.fuzzing import faults_logged


@pytest.fixture(scope="module")
def fuzzed():
    """A daemon whose logs must stay free of tracebacks."""
    with Daemon() as daemon:
        daemon.start()
        pid = daemon.pid
        yield daemon
        assert not faults_logged(daemon), faults_logged(daemon)
        assert daemon.pid == pid
