"""An edit relinks the files that it can affect, and no others."""

import pytest

from support.daemon import Daemon, write_files

LIBRARY = """
class Old:
    def run(self): ...
class New:
    def run(self): ...
def inner():
    return Old()
def make():
    return inner()
def unrelated():
    pass
"""
FILES = {
    "library.py": LIBRARY,
    "user.py": "from library import make\nmake().run()\n",
    "hopeful.py": "import library\nlibrary.later()\n",
    "bystander.py": "from library import unrelated\nunrelated()\n",
}


@pytest.fixture(scope="module")
def slow_client():
    """A daemon that waits to be asked, so that `sync` does, and counts, all the work."""
    with Daemon({"CG_DEBOUNCE_MS": "60000"}) as daemon:
        daemon.start()
        yield daemon.client()


@pytest.mark.parametrize(
    ("library", "relinked", "targets"),
    [
        ("# A comment moves every line.\n" + LIBRARY, 1, {"Old.run"}),
        (LIBRARY.replace("    pass", "    local = lambda: 1\n    print(local)"), 1, {"Old.run"}),
        (LIBRARY + "def unused(): ...\n", 1, {"Old.run"}),
        (LIBRARY.replace("return Old()", "return New()"), 2, {"New.run"}),
        (LIBRARY + "def later(): ...\n", 2, {"Old.run", "later"}),
    ],
    ids=["positions", "a body", "a new name", "a result two calls away", "a name that was looked for"],
)
def test_an_edit_relinks_only_its_dependents(slow_client, tmp_path, library, relinked, targets):
    slow_client.init(write_files(tmp_path, FILES))
    write_files(tmp_path, {"library.py": library})
    done = slow_client.sync(project=tmp_path)
    assert (done.parsed, done.linked) == (1, relinked)
    calls = [each for each in slow_client.export(tmp_path) if each.get("kind") == "calls" and "#" not in each["source"]]
    assert {each["target"].partition("#")[2] for each in calls} == {"make", "unrelated", *targets}


def test_the_order_of_linking_does_not_show_in_a_cycle(workspace, client):
    """Each user enters the cycle at another point, and sees all of it whichever was linked first."""
    cycle = """
class A:
    def m(self): ...
class B:
    def m(self): ...
def a(x):
    return A() if x else b(x)
def b(x):
    return B() if x else a(x)
"""
    root = workspace({"cycle.py": cycle, **{f"use_{f}.py": f"import cycle\ncycle.{f}(1).m()\n" for f in "ab"}})
    for user in ("use_a.py", "use_b.py"):
        found = {each["target"] for each in client.export(root) if each.get("source") == user}
        assert {"cycle.py#A.m", "cycle.py#B.m"} <= found
