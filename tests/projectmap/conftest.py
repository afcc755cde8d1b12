import pytest

from support.mapper import Mapper


@pytest.fixture
def mapped(workspace, daemon):
    """Make a workspace, and return its root and a model's session on it."""
    sessions = []

    def make(files):
        root = workspace(files)
        sessions.append(Mapper(daemon, root))
        return root, sessions[-1]

    yield make
    for session in sessions:
        session.__exit__()
