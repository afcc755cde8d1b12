"""Registering, restarting, and what becomes of damaged state and dead processes."""

import json
import os
import shutil
import signal
import subprocess

import pytest

from cg.protocol.errors import OperationError
from support.daemon import wait_until


def roots(daemon):
    return {status.root for status in daemon.client().status().workspaces}


def indexers(daemon):
    """Return the ids of the indexers that this daemon started."""
    table = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True, errors="replace")
    rows = (line.split(None, 2) for line in table.splitlines() if "cgd.workspace.indexer" in line)
    parent = daemon.pid
    return [int(pid) for pid, started_by, _ in rows if int(started_by) == parent]


def stop(daemon):
    assert daemon.cgd("stop").returncode == 0


def test_the_innermost_workspace_answers(daemon, new_project):
    outer = new_project(daemon, {"a.py": "", "inner/deep/b.py": ""})
    inner = new_project(daemon, root=outer.root / "inner")
    deep = new_project(daemon, root=inner.root / "deep")
    with pytest.raises(OperationError, match="cg init"):
        outer.files()
    outer.client.init()
    inner.client.init()
    assert deep.files() == {"deep/b.py"}
    indexes = set((daemon.home / "indexes").iterdir())
    assert inner.client.remove().root == str(inner.root)
    assert deep.files() == {"a.py", "inner/deep/b.py"}
    assert len(indexes - set((daemon.home / "indexes").iterdir())) == 1


def test_init_refuses_what_is_no_project(daemon, client, tmp_path):
    (tmp_path / "file").touch()
    refusals = {
        tmp_path / "absent": "does not exist",
        tmp_path / "file": "is not a folder",
        daemon.scratch: "--force",
        daemon.home: "daemon's own files",
    }
    for path, cause in refusals.items():
        with pytest.raises(OperationError, match=cause):
            client.init(path)
        assert str(path) not in roots(daemon)


def test_the_daemons_own_files_are_never_indexed(new_daemon, new_project):
    daemon = new_daemon()
    project = new_project(daemon, {"a.py": "", "state/b.py": "", "other/state/c.py": ""}, root=daemon.scratch)
    assert project.root / "state" == daemon.home
    project.client.init(force=True)
    assert project.files() == {"a.py", "other/state/c.py"}


def test_a_restart_reads_only_what_changed(new_daemon, new_project):
    daemon = new_daemon()
    project = new_project(daemon, {"a.py": "def one(): ...\n", "b.py": "", "c.py": ""}, git=True)
    (project.root / "link.py").symlink_to("a.py")
    project.client.init()
    project.client.sync()  # By now the files are old enough for their stamps to be trusted.
    stop(daemon)
    daemon.start()
    assert project.functions() == {"a.py#one"}
    assert indexers(daemon) == []

    stop(daemon)
    status = (project.root / "a.py").stat()
    project.write({"a.py": "def two(): ...\n", "new/d.py": ""})
    os.utime(project.root / "a.py", ns=(status.st_atime_ns, status.st_mtime_ns))
    (project.root / "b.py").unlink()
    daemon.start()
    assert project.functions() == {"a.py#two"}
    assert project.files() == {"a.py", "c.py", "new/d.py"}
    project.write({"c.py": "def three(): ...\n"})
    assert project.client.sync(["c.py"]).parsed <= 1  # The watcher may have come first.

    stop(daemon)
    daemon.env |= {"CG_MAX_FILE_SIZE": "16", "CG_WORKERS": "many"}
    daemon.start()
    assert project.functions() == {"a.py#two"}
    assert project.left_out().keys() == {"c.py", "link.py"}
    assert "CG_WORKERS is ignored" in daemon.client().status().notes[0]


def test_damaged_state_is_repaired_unasked(new_daemon, new_project):
    daemon = new_daemon()
    project = new_project(daemon, {"a.py": "def one(): ...\n"})
    gone = new_project(daemon, {"b.py": ""})
    project.client.init()
    gone.client.init()
    stop(daemon)
    shutil.rmtree(gone.root)
    for index in daemon.home.glob("indexes/*/index-*.db"):
        index.write_bytes(b"not a database" * 1000)
    registry = daemon.home / "workspaces.json"
    registry.write_text(damaged := registry.read_text().rstrip("]} \n"))
    daemon.start()
    assert project.functions() == {"a.py#one"}
    assert gone.status().state == "missing"
    assert [kept.read_text() for kept in daemon.home.glob("workspaces.json.damaged-*")] == [damaged]
    assert "Workspaces recovered: 2" in daemon.client().status().notes[0]

    shutil.rmtree(daemon.home / "indexes")
    project.write({"a.py": "def two(): ...\n"})
    assert project.functions() == {"a.py#two"}


def test_a_later_releases_registry_is_left_alone(new_daemon, new_project):
    daemon = new_daemon(start=False)
    known, other = new_project(daemon), new_project(daemon)
    daemon.home.mkdir(mode=0o700)
    registry = daemon.home / "workspaces.json"
    registry.write_text(text := json.dumps({"version": 99, "workspaces": [{"root": str(known.root), "new": 1}]}))
    daemon.start()
    assert roots(daemon) == {str(known.root)}
    with pytest.raises(OperationError, match="later release"):
        other.client.init()
    assert registry.read_text() == text


def test_a_slow_indexer_is_owned_up_to_and_a_dead_one_replaced(new_daemon, new_project):
    daemon = new_daemon()
    project = new_project(daemon, {"a.py": "def one(): ...\n"})
    project.client.init()
    (indexer,) = indexers(daemon)
    os.kill(indexer, signal.SIGSTOP)
    try:
        project.write({"a.py": "def two(): ...\n"})
        behind = project.client.search("one")
    finally:
        os.kill(indexer, signal.SIGKILL)
    assert "catching up" in behind.notes[0]
    assert [symbol.name for symbol in behind.results] == ["one"]
    assert project.functions() == {"a.py#two"}

    (successor,) = indexers(daemon)
    stop(daemon)
    wait_until(lambda: subprocess.run(["ps", "-p", str(successor)], capture_output=True).returncode)
