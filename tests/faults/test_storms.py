"""Questions are answered rightly, or say why not, while files change as fast as they can."""

import itertools
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from support.daemon import write_files
from support.faults import chain, fresh, functions, scaled
from support.repository import commit, git

FILES = scaled(30, 500)


@contextmanager
def repeated(*actions):
    """Run each action again and again, in a thread of its own, and at least once."""
    done = threading.Event()

    def repeat(action):
        action()
        while not done.is_set():
            action()

    with ThreadPoolExecutor(len(actions)) as threads:
        running = [threads.submit(repeat, action) for action in actions]
        try:
            yield
        finally:
            done.set()
        for each in running:
            each.result()


@pytest.fixture(params=scaled(["auto"], ["auto", "watchfiles"]))
def project(request, daemon, new_daemon, tmp_path):
    steady = {"steady.py": "def steady(): ...\nsteady()\n", ".gitignore": "node_modules/\n"}
    root = commit(write_files(tmp_path.resolve(), chain(FILES, "old") | steady))
    client = (daemon if request.param == "auto" else new_daemon({"CG_WATCHER": request.param})).client(root)
    client.init()

    def ask():
        reply = client.callers("steady")
        assert [(call.file, call.text) for call in reply.calls] == [("steady.py", "steady()")]
        assert all("catching up" in note for note in reply.notes)

    with repeated(ask):
        yield root, client
    client.remove()


def test_checkout_rebase_and_stash(project):
    root, client = project

    def step(*words, word, has_extra=False):
        git(root, *words)
        expected = {f"chain/m{at}.py#{word}_{at}" for at in range(FILES)} | {"steady.py#steady"}
        assert functions(client) == expected | ({"extra.py#extra"} if has_extra else set())

    git(root, "checkout", "-b", "other")
    commit(write_files(root, chain(FILES, "new")))
    for turn in range(scaled(1, 10)):
        step("checkout", "-b", f"topic{turn}", "main", word="old")
        commit(write_files(root, {"extra.py": "def extra(): ...\n"}))
        step("rebase", "other", word="new", has_extra=True)
        write_files(root, chain(FILES, "draft"))
        step("stash", word="new", has_extra=True)
        step("stash", "pop", word="draft", has_extra=True)
        step("checkout", "--force", "other", word="new")
    graph = list(client.export())
    client.index()
    assert list(client.export()) == graph


def test_a_package_install_is_not_even_listed(project):
    root, client = project
    before = functions(client)
    for package in range(scaled(20, 1000)):
        write_files(root, {f"node_modules/p{package}/lib/f{at}.js": "function f() {}\n" for at in range(50)})
        if package % 10 == 0:
            write_files(root, {"late.py": f"def after_{package}(): ...\n"})
            assert functions(client) == before | {f"late.py#after_{package}"}
    assert client.sync().changed == []
    assert "overflowed" not in client.status(root).workspaces[0].watcher


def test_a_file_rewritten_without_pause_is_neither_stale_nor_misquoted(project):
    root, client = project
    turns, written = itertools.count(), [0]

    def rewrite():
        turn = next(turns)  # The call's line and its text both tell the turn.
        (root / "hot~").write_text(f"def hot_{turn}(): ...\n" + "\n" * (turn % 50) + f"hot({turn})\ndef hot(x): ...\n")
        os.replace(root / "hot~", root / "hot.py")
        written[0] = turn

    def scribble():
        (root / "scribbled.py").write_text(f"def scribbled_{written[0]}(): ...\n")

    rewrite()
    with repeated(rewrite, scribble):
        for _ in range(scaled(8, 60)):
            finished = written[0]
            (name,) = (each for each in functions(client) if "#hot_" in each)
            assert int(name.rpartition("_")[2]) >= finished
            reply = client.callers("hot.py#hot")
            (call,) = reply.calls
            if call.text is None:
                assert "not quoted: hot.py" in reply.notes[-1]
            else:
                assert call.line == 2 + int(call.text[4:-1]) % 50
    scribble()
    assert {f"hot.py#hot_{written[0]}", f"scribbled.py#scribbled_{written[0]}"} <= functions(client)
    assert fresh(lambda: client.callers("hot.py#hot")).calls[0].text == f"hot({written[0]})"
