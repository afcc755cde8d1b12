"""Answers stay fresh when watching fails, and when folders go, come back or are locked."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from cg.protocol.errors import OperationError
from support.daemon import wait_until, write_files
from support.faults import (
    Confined,
    Family,
    Unprivileged,
    chain,
    functions,
    index_folder,
    on_linux,
    paused,
    scaled,
    stored_graph,
)


def folders(count, word):
    return {f"folder{at}/a.py": f"def {word}(): ...\n" for at in range(count)}


def ids(count, word):
    return {f"{path}#{word}" for path in folders(count, word)}


@on_linux
def test_the_watch_limit_at_the_start_and_while_running(tmp_path):
    with Confined({"CG_WATCHER": "inotify"}) as daemon:
        daemon.limit_inotify("watches", 10)
        daemon.start()
        for name, at_first in (("growing", 2), ("large", 20)):
            client = daemon.client(root := write_files(tmp_path.resolve() / name, folders(at_first, "one")))
            client.init()
            assert (client.status(root).workspaces[0].watcher == "inotify") == (name == "growing")
            for turn in range(scaled(2, 40)):
                write_files(root, folders(20 + turn, f"turn_{turn}"))
                assert functions(client) == ids(20 + turn, f"turn_{turn}")
            assert f"{root}: poll (all inotify watches are taken" in daemon.cg("status").stdout

        client = daemon.client(root := write_files(tmp_path.resolve() / "small", folders(7, "one")))
        client.init()
        assert client.status(root).workspaces[0].watcher == "inotify"  # The others gave their watches back.
        client.remove()

        daemon.limit_inotify("instances", 0)
        for each in daemon.client().status().workspaces:
            client.remove(each.root)
        client.init()
        assert "instances are taken" in client.status(root).workspaces[0].watcher
        write_files(root, folders(1, "nobody_asked"))
        wait_until(lambda: b"nobody_asked" in stored_graph(index_folder(daemon)))


@pytest.mark.parametrize("watcher", scaled(["auto"], ["auto", "watchfiles", "poll"]))
def test_a_root_that_is_renamed_replaced_and_brought_back(new_daemon, tmp_path, watcher):
    root, away = write_files(tmp_path.resolve() / "project", folders(2, "one")), tmp_path / "away"
    client = new_daemon({"CG_WATCHER": watcher}).client(root)
    client.init()
    for turn in range(scaled(2, 100)):
        root.rename(away)
        if turn % 2:
            assert client.status(root).workspaces[0].state == "missing"
        write_files(away, folders(2, f"away_{turn}"))
        write_files(root, folders(1, "stand_in"))
        assert functions(client) == ids(1, "stand_in")
        shutil.rmtree(root)
        away.rename(root)
        assert functions(client) == ids(2, f"away_{turn}")
        write_files(root, folders(2, "back"))
        assert functions(client) == ids(2, "back")


@on_linux
def test_a_folder_that_is_away_just_while_it_is_read(new_daemon, tmp_path):
    """Its files come back with the stamps that they were listed with."""
    daemon = new_daemon({"CG_DEBOUNCE_MS": "600000", "CG_WORKERS": "1"})
    root = write_files(tmp_path.resolve() / "project", chain(3, "old"))
    client = daemon.client(root)
    client.init()
    graph, scratch = list(client.export()), index_folder(daemon) / "building.db"
    for folder in (root / "chain", root):
        write_files(root, {"warm.py": f"x = {folder.name!r}\n"})
        client.sync()
        (root / "warm.py").unlink()
        workers = Family(daemon.pid).workers
        with ThreadPoolExecutor() as threads:
            with paused(workers):
                rebuild = threads.submit(client.index)
                wait_until(scratch.exists)
                folder.rename(tmp_path / "away")
            wait_until(rebuild.done)
        assert ("is missing" in str(rebuild.exception())) == (folder == root)
        (tmp_path / "away").rename(folder)
        assert list(client.export()) == graph


@pytest.mark.parametrize("watcher", scaled(["auto"], ["auto", "poll"]))
def test_unreadable_folders_and_files_are_named_and_taken_up_again(tmp_path, watcher):
    root = write_files(tmp_path.resolve() / "project", folders(2, "one"))
    with Unprivileged() as daemon:
        daemon.env["CG_WATCHER"] = watcher
        daemon.start()
        client = daemon.client(root)
        client.init()
        for path, mode in (("folder1", 0), ("folder1", 0o600), ("folder1", 0o100), ("folder1/a.py", 0)):
            (root / path).chmod(mode)
            assert functions(client) == ids(1, "one")
            (problem,) = client.status(root).workspaces[0].details.left_out
            assert (problem.file, "Permission denied" in problem.reason) == (path, True)
            (root / path).chmod(0o700)
            assert functions(client) == ids(2, "one")

        root.chmod(0)
        daemon.cgd("restart")  # Now it cannot even be watched.
        with pytest.raises(OperationError, match="cannot be read"):
            functions(client)
        root.chmod(0o700)
        write_files(root, folders(2, "two"))
        assert functions(client) == ids(2, "two")
