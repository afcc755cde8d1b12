import pytest

from support.transport import SHOP, SlowRepository


@pytest.fixture
def shop(workspace):
    return workspace(SHOP)


@pytest.fixture
def slow(tmp_path, new_daemon):
    """A slow repository, with its `daemon`."""
    repository = SlowRepository(tmp_path)
    repository.daemon = new_daemon(repository.env)
    yield repository
    repository.release()
