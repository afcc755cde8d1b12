"""An answer reflects every write that finished before the question came."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

from cg.protocol.errors import OperationError
from support.daemon import wait_until

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify and /proc")


def defining(name):
    return f"def {name}(): ...\n"


def search(project, name):
    """Return the files that define a name. On a busy machine an answer may say that it is behind: ask again."""
    while (reply := project.client.search(name)).notes:
        assert "catching up" in reply.notes[0]
    return [symbol.file for symbol in reply.results if symbol.name == name]


@pytest.mark.parametrize("git", [True, False], ids=["git", "plain"])
def test_write_then_ask(watching, new_project, git):
    project = new_project(watching, {"main.py": "", ".gitignore": "*.log\n"}, git=git)
    project.client.init()
    for turn in range(100):  # With git and without: 200 for each watcher.
        name = f"turn_{turn:03}"
        file = ["main.py", f"{name}.py", f"{name}/new/folders/module.py", "main.py"][turn % 4]
        if turn % 4 == 3:
            project.write({"main.py~": defining(name)})
            (project.root / "main.py~").replace(project.root / file)
        else:
            project.write({file: defining(name)})
        assert search(project, name) == [file]
    assert project.status().watcher == watching.env["CG_WATCHER"]


def test_a_change_that_keeps_size_and_mtime_is_seen(watching, new_project):
    project = new_project(watching, {"a.py": defining("one")})
    project.client.init()
    file = project.root / "a.py"
    status = file.stat()
    for name in ("two", "six", "ten"):
        file.write_text(defining(name))
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert project.functions() == {f"a.py#{name}"}


def test_a_moved_folder_is_still_watched(watching, new_project):
    project = new_project(watching, {"a/deep/x.py": defining("x"), "b/deep/y.py": defining("y")})
    project.client.init()
    for source, target in (("a", "spare"), ("b", "a"), ("spare", "b")):
        (project.root / source).rename(project.root / target)
    assert project.functions() == {"b/deep/x.py#x", "a/deep/y.py#y"}
    project.write({"a/deep/y.py": defining("later"), "b/deep/z.py": defining("z")})
    assert project.functions() == {"b/deep/x.py#x", "a/deep/y.py#later", "b/deep/z.py#z"}


def test_changes_are_indexed_without_a_question(watching, new_project):
    project = new_project(watching, {"a.py": defining("one")})
    project.client.init()
    (index,) = (watching.home / "indexes").glob(f"{project.root.name}-*")

    def stored():  # Any question would catch up by itself, so look in the index's files.
        project.write({"a.py": defining("nobody_asked")})  # Each time, since watchfiles may not be listening yet.
        return any(b"nobody_asked" in file.read_bytes() for file in index.glob("*.db*"))

    wait_until(stored)


def test_a_missing_folder_is_reported_and_taken_up_again(watching, new_project):
    project, other = (new_project(watching, {"a.py": defining("first")}) for _ in range(2))
    project.client.init()
    other.client.init()
    shutil.rmtree(project.root)
    assert project.status().state == "missing"
    with pytest.raises(OperationError, match=r"is missing.*cg remove"):
        project.client.search("first")
    assert search(other, "first") == ["a.py"]
    for name in ("second", "third"):  # The second time, nobody asks while it is gone.
        shutil.rmtree(project.root, ignore_errors=True)
        project.write({f"{name}.py": defining(name)})
        assert project.functions() == {f"{name}.py#{name}"}
        project.write({f"{name}.py": defining("edited")})
        assert project.functions() == {f"{name}.py#edited"}


def test_a_question_does_not_wait_for_the_debounce(new_daemon, new_project):
    project = new_project(new_daemon({"CG_DEBOUNCE_MS": "600000", "CG_WATCHER": "poll"}), {"a.py": ""})
    project.client.init()
    project.write({"b/c.py": defining("soon")})
    assert project.functions() == {"b/c.py#soon"}
    assert project.status().watcher == "poll"


@on_linux
def test_an_overflow_of_the_event_queue_loses_nothing(new_daemon, new_project):
    capacity = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if capacity > 100_000:
        pytest.skip("the queue is too long to fill quickly")
    daemon = new_daemon({"CG_WATCHER": "inotify"})
    project = new_project(daemon, {"a.txt": "", "b.txt": "", "old.py": defining("old")})
    project.client.init()
    pid = daemon.pid
    os.kill(pid, signal.SIGSTOP)
    try:
        for turn in range(capacity + 100):  # In turns, or the kernel would merge the events.
            os.utime(project.root / f"{'ab'[turn % 2]}.txt")
        project.write({"old.py": defining("edited"), "new/new.py": defining("new")})
    finally:
        os.kill(pid, signal.SIGCONT)
    assert project.functions() == {"old.py#edited", "new/new.py#new"}
    assert "overflowed" in project.status().watcher


@on_linux
def test_an_edit_to_a_known_file_starts_no_git(new_daemon, new_project, tmp_path):
    calls = tmp_path / "calls"
    (tmp_path / "git").write_text(f'#!/bin/sh\necho >> "{calls}"\nexec "{shutil.which("git")}" "$@"\n')
    (tmp_path / "git").chmod(0o755)
    daemon = new_daemon({"CG_WATCHER": "inotify", "PATH": f"{tmp_path}:{os.environ['PATH']}"})
    project = new_project(daemon, {"a.py": "", "b.py": ""}, git=True)
    project.client.init()
    before = calls.read_text()
    project.write({"a.py": defining("edited")})
    assert project.functions() == {"a.py#edited"}
    assert calls.read_text() == before
    project.write({"c.py": defining("new")})
    assert project.functions() == {"a.py#edited", "c.py#new"}
    assert calls.read_text() != before
