"""No client waits for another, and editors live through an upgrade."""

import fcntl
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

import cg
import cg_mcp
import cgd
from cg.protocol.version import VERSION
from support.daemon import write_files
from support.editor import Editor
from support.faults import SOAK, chain, fresh, scaled
from support.transport import RawClient, framed

CLIENTS = 50


def test_fifty_clients_among_some_that_misbehave(workspace, daemon):
    many = "".join(f"def function_with_a_long_name_{at}(): ...\n" for at in range(4000))  # More than a socket holds.
    root = workspace(chain(CLIENTS + 1, "old") | {"many.py": many})
    client, start = daemon.client(root), threading.Barrier(CLIENTS)

    def order(command):
        return {"type": "call", "command": command, "folder": str(root)}

    def behave(number):
        start.wait()
        for turn in range(scaled(1, 40)):
            with RawClient(daemon) as leaver:
                leaver.send(order("sync"))
            name = f"by_{number}_{turn}"
            write_files(root, {f"c{number}.py": f"from chain.m{number} import old_{number} as {name}\n{name}()\n"})
            calls = fresh(lambda: client.callers(f"old_{number}")).calls
            assert f"{name}()" in [call.text for call in calls]

    with ExitStack() as stack:
        mute, stutterer, deaf, deaf_watcher = (stack.enter_context(RawClient(daemon, greet=at > 0)) for at in range(4))
        mute.socket.sendall(b"\0\0")
        stutterer.socket.sendall(framed(order("status"))[:20])
        deaf.send(order("export"))
        deaf_watcher.send(order("watch"))
        deaf_editor = stack.enter_context(Editor(daemon, cwd=root))
        deaf_editor.initialize()
        for _ in range(scaled(15, 200)):
            deaf_editor.send("tools/list")
        with ThreadPoolExecutor(CLIENTS) as threads:
            list(threads.map(behave, range(CLIENTS)))
        assert client.index().rebuilt  # None of them holds the index.

        lines = ""  # And the slow ones have lost nothing.
        while (event := deaf.receive())["type"] != "answer":
            lines += event.get("text", "")
        assert lines.count('"name":"function_with_a_long_name_') == 4000
        stutterer.socket.sendall(framed(order("status"))[20:])
        assert stutterer.receive()["type"] == "answer"


@pytest.mark.skipif(not SOAK, reason="waits ten seconds; `make soak` runs it")
def test_a_client_that_is_suspended_while_starting_the_daemon_is_passed_over(new_daemon):
    daemon = new_daemon(start=False)
    daemon.home.mkdir()
    with open(daemon.home / "start.lock", "w") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        assert daemon.cg("status").returncode == 0


def install(site, additions=()):
    """Replace the three packages as an installer does."""
    shutil.rmtree(site, ignore_errors=True)
    for package in (cg, cgd, cg_mcp):
        shutil.copytree(Path(package.__file__).parent, site / package.__name__)
    for name, text in dict(additions).items():
        with open(site / name, "a") as file:
            file.write(text)


def test_an_upgrade_under_a_running_daemon_and_live_editors(new_daemon, tmp_path):
    install(site := tmp_path / "site")
    daemon, root = new_daemon({"PYTHONPATH": str(site)}), write_files(tmp_path.resolve() / "project", chain(3, "old"))
    daemon.client(root).init()
    with Editor(daemon, cwd=root) as one, Editor(daemon, cwd=root) as other:
        for editor in (one, other):
            editor.initialize()
        assert VERSION in daemon.cgd("status").stdout
        next_release = {
            "cg/protocol/version.py": 'VERSION = "99.0.0"\n',
            "cgd/store/schema.py": "# Another format of index.\n",
            "cg/protocol/errors.py": "NOVELTY = 1\n",
            "cg/protocol/launch.py": "from cg.protocol.errors import NOVELTY\n",  # Which the old shims lack.
        }
        install(site, next_release)
        write_files(root, chain(3, "new"))
        for editor in (one, other):
            text, failed = editor.call("codegraph_search", query="new_2")
            assert not failed
            assert "chain/m2.py" in text
        assert "99.0.0" in daemon.cgd("status").stdout
        if not SOAK:
            return

        shutil.rmtree(site / "cg")  # Halfway through another.
        write_files(site, {"cg/__init__.py": ""})
        assert "No module named" in one.request("tools/call", name="codegraph_status")["error"]["message"]
        install(site, next_release)
        assert "chain/m2.py" in one.call("codegraph_search", query="new_2")[0]
