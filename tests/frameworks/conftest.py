import pytest


@pytest.fixture
def routes_of(workspace, client):
    """Index files, and return their routes as `METHOD path handler middleware...`, without the ids' files."""

    def read(files):
        found = client.routes(project=str(workspace(files)), limit=1000).routes
        names = [[name.rpartition("#")[2] for name in (each.handler or "-", *each.middleware)] for each in found]
        return {" ".join([each.method, each.path, *rest]) for each, rest in zip(found, names, strict=True)}

    return read
