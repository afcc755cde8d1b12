"""A home that is full, read-only or deleted, and damage to what is in it."""

import errno
import json
import os
import random
import shutil
import stat
from contextlib import closing

import apsw
import pytest

from cg.protocol.errors import OperationError
from support.daemon import wait_until, write_files
from support.editor import Editor
from support.faults import (
    Confined,
    Family,
    Unprivileged,
    chain,
    fresh,
    functions,
    index_folder,
    on_linux,
    scaled,
    stop_leaving_nothing,
)

DISK_MEGABYTES = 4


def fill(file):
    with open(file, "ab", buffering=0) as stream, pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        for _ in range(DISK_MEGABYTES * 256):
            stream.write(bytes(4096))


@on_linux
def test_a_full_disk(tmp_path):
    root, other = (write_files(tmp_path / name, chain(20, "old")) for name in ("project", "other"))
    with Confined() as daemon:
        home = daemon.mount_home(DISK_MEGABYTES)

        def ask(name):
            while "catching up" in (asked := daemon.cg("-C", root, "query", name, "--json")).stdout:
                pass
            assert asked.returncode == 0, asked.stderr
            reply = json.loads(asked.stdout)
            return name in [symbol["name"] for symbol in reply["results"]], "".join(reply["notes"])

        assert daemon.cg("init", root).returncode == 0
        registry = (home / "workspaces.json").read_bytes()
        for word, is_restarted in (("old", True), ("new", False)):
            if is_restarted:  # Then there is no room even for the files that SQLite needs in order to read.
                daemon.cgd("stop")
            fill(home / "filler")
            write_files(root, chain(20, following := {"old": "new", "new": "last"}[word]))
            found, notes = ask(f"{word}_3")
            assert found
            assert "lacks the latest changes" in notes
            assert "disk is full" in notes
            fill(home / "filler")
            assert "disk is full" in daemon.cg("status").stdout
            assert "disk is full" in daemon.cg("index", root).stderr
            fill(home / "filler")
            assert "No space left" in daemon.cg("init", other).stderr
            assert "full" in daemon.cg("-C", root, "export").stderr
            assert (home / "workspaces.json").read_bytes() == registry
            (home / "filler").unlink()
            assert ask(f"{following}_3") == (True, "")
        assert not [*home.rglob("building.db*"), *home.glob("*.new")]


def set_writable(folder, is_writable):
    for path in (folder, *folder.rglob("*")):
        if not path.is_socket():
            mode = path.stat().st_mode
            path.chmod(mode | stat.S_IWUSR if is_writable else mode & ~0o222)


def test_a_read_only_home(tmp_path):
    root, other = (write_files(tmp_path.resolve() / name, {"a.py": "def one(): ...\n"}) for name in ("a", "b"))
    with Unprivileged() as daemon:
        daemon.cg("init", root)
        daemon.cgd("restart")  # So that no indexer has the index open for writing.
        client = daemon.client(root)
        client.sync()
        set_writable(daemon.home, False)
        write_files(root, {"a.py": "def two(): ...\n"})
        for _ in range(2):  # With the connection that was open, and with a new one.
            behind = fresh(lambda: client.search("one"))
            assert [symbol.name for symbol in behind.results] == ["one"]
            assert "read-only" in behind.notes[0]
        with pytest.raises(OperationError, match="make it writable"):
            client.init(other)
        set_writable(daemon.home, True)
        assert functions(client) == {"a.py#two"}

        set_writable(daemon.home, False)
        assert daemon.cgd("stop").returncode == 0
        assert "Set CG_HOME to a folder that you can write" in daemon.cg("status").stderr
        set_writable(daemon.home, True)


@on_linux
def test_a_daemon_whose_home_or_socket_is_deleted_gives_way(new_daemon, tmp_path):
    daemon, root = new_daemon(), write_files(tmp_path.resolve(), {"a.py": "def one(): ...\n"})
    daemon.client(root).init()
    first = daemon.pid
    (daemon.home / "daemon.sock").unlink()
    with Editor(daemon, cwd=root) as editor:
        editor.initialize()
        assert daemon.pid != first
        write_files(root, {"a.py": "def two(): ...\n"})
        assert functions(daemon.client(root)) == {"a.py#two"}

        family = Family(daemon.pid)
        shutil.rmtree(daemon.home, ignore_errors=True)
        wait_until(lambda: not family.survivors())
        assert not daemon.home.exists()
        assert "cg init" in editor.call("codegraph_search", query="two")[0]
        daemon.client(root).init()
        assert "a.py" in editor.call("codegraph_search", query="two")[0]
    stop_leaving_nothing(daemon)


def overwrite(index, start, content):
    with index.open("r+b") as file:
        file.seek(start)
        file.write(content)


def garble_facts(index, chance):
    """SQLite finds nothing wrong with this."""
    with closing(apsw.Connection(str(index))) as connection:
        connection.execute("UPDATE facts SET facts = ?", (chance.randbytes(50),))


HARMS = {
    "emptied": lambda index, chance: os.truncate(index, 0),
    "truncated": lambda index, chance: os.truncate(index, chance.randrange(1, index.stat().st_size // 2)),
    "overwritten": lambda index, chance: overwrite(index, 0, chance.randbytes(index.stat().st_size)),
    "zeroed after its header": lambda index, chance: overwrite(index, 4096, bytes(index.stat().st_size - 4096)),
    "garbled": garble_facts,
    "deleted without its log": lambda index, chance: index.unlink(),
}


def test_an_index_that_is_damaged_under_a_running_daemon_is_rebuilt(new_daemon, tmp_path):
    daemon, root, chance = new_daemon(), write_files(tmp_path.resolve(), chain(20, "old")), random.Random(4)
    client = daemon.client(root)
    client.init()
    (index_folder(daemon) / "index-00000001 copy.db").touch()
    for turn, (name, harm) in enumerate([*HARMS.items()] * scaled(1, 20)):
        client.index()
        if is_warm := turn // len(HARMS) % 2 or name.startswith("deleted"):  # Then part of it is in its log.
            write_files(root, {"warm.py": f"x = {turn}\n"})
            client.sync()
        (index,) = index_folder(daemon).glob("index-????????.db")
        harm(index, chance)
        assert [call.file for call in fresh(lambda: client.callers("old_3")).calls] == ["chain/m4.py"], (name, is_warm)
        write_files(root, {"user.py": f"from chain.m7 import old_7\ndef use_{turn}():\n    old_7()\n"})
        reply = fresh(lambda: client.callers("old_7"))
        assert ({call.file for call in reply.calls}, reply.notes) == ({"chain/m8.py", "user.py"}, []), (name, is_warm)
        assert f"user.py#use_{turn}" in functions(client)


def test_a_registry_with_nothing_left_in_it_is_kept_and_made_up(new_daemon, tmp_path):
    daemon, root = new_daemon(), write_files(tmp_path.resolve(), {"a.py": "def one(): ...\n"})
    daemon.client(root).init()
    registry = daemon.home / "workspaces.json"
    for damaged in scaled([bytes(80)], [bytes(80), b"", b"[]", b'{"version": 1, "x": ' + b"[" * 100_000]):
        daemon.cgd("stop")
        registry.write_bytes(damaged)
        (draft := daemon.home / "workspaces.json.new").touch()
        daemon.start()
        assert functions(daemon.client(root)) == {"a.py#one"}
        assert max(daemon.home.glob("workspaces.json.damaged-*")).read_bytes() == damaged
        assert "Workspaces recovered: 1" in daemon.client().status().notes[0]
        assert not draft.exists()
