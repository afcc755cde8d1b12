import pytest

from support.markers import assert_markers, split_files


@pytest.fixture
def check(workspace, client):
    """Index a marker fixture (see `support.markers`), check its claims, and return its folder."""

    def run(text):
        files = split_files(text)
        root = workspace(files)
        assert_markers(files, client.export(root))
        return root

    return run
