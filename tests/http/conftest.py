import pytest

from support.web import SHOP, WebDaemon, take_notes


@pytest.fixture(scope="session")
def web():
    """Serves the shop, which has a map, and one other workspace."""
    with WebDaemon() as daemon:
        started = daemon.cgd("start", "--http")
        assert daemon.url in started.stdout, started.stderr
        daemon.shop = daemon.add("shop", SHOP)
        daemon.add("other", {"other.py": "def elsewhere(): ...\n"})
        daemon.events = take_notes(daemon.client(daemon.shop))
        yield daemon
        assert "Traceback" not in (daemon.home / "logs/daemon.log").read_text()
