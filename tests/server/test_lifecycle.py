"""One daemon for a home: starting, stopping, and being replaced."""

import json
import os
import signal
import stat
import sys
from pathlib import Path

import pytest

from cg.protocol.version import VERSION, is_older
from support.daemon import wait_until, write_files
from support.transport import SHOP, RawClient, other_release


def facts(daemon):
    return json.loads(daemon.cgd("status", "--json").stdout)


def starts(daemon):
    return (daemon.home / "logs/daemon.log").read_text().count(" starts, pid ")


def test_start_status_restart_and_stop(new_daemon):
    daemon = new_daemon(start=False)
    assert daemon.cgd("status").returncode == 1
    assert "not running" in daemon.cgd("stop").stdout
    assert not daemon.home.exists()

    daemon.start()
    first = facts(daemon)
    assert (first["running"], first["pid"], first["version"]) == (True, daemon.pid, VERSION)
    daemon.start()
    assert daemon.pid == first["pid"]

    assert daemon.cgd("restart").returncode == 0
    assert daemon.pid not in (None, first["pid"])

    assert daemon.cgd("stop").returncode == 0
    assert daemon.pid is None
    assert not (daemon.home / "daemon.sock").exists()
    assert (daemon.home / "logs/stderr.log").read_text() == ""


def test_ten_clients_at_once_start_one_daemon(new_daemon):
    daemon = new_daemon(start=False)
    clients = [daemon.popen("cg", "status", "--json") for _ in range(10)]
    assert [json.loads(client.communicate()[0])["workspaces"] for client in clients] == [[]] * 10
    assert starts(daemon) == 1


def test_the_socket_of_a_dead_daemon_is_replaced(new_daemon):
    daemon = new_daemon()
    os.kill(daemon.pid, signal.SIGKILL)
    wait_until(lambda: daemon.pid is None)
    assert (daemon.home / "daemon.sock").exists()
    assert daemon.cg("status").returncode == 0


def test_a_second_daemon_leaves_the_first_its_socket(daemon, client):
    second = daemon.cgd("start", "--foreground")
    assert second.returncode == 1
    assert f"pid {daemon.pid}" in second.stderr
    assert facts(daemon)["pid"] == daemon.pid


def test_a_foreground_daemon_ends_cleanly_with_a_client_connected(new_daemon):
    daemon = new_daemon(start=False)
    with daemon.popen("cgd", "start", "--foreground") as process:
        wait_until(lambda: facts(daemon)["running"])
        with RawClient(daemon) as client:
            process.terminate()
            assert client.receive() is None
        assert (process.wait(), process.stderr.read()) == (0, b"")


def test_only_the_owner_can_use_the_socket(daemon):
    assert stat.S_IMODE(daemon.home.stat().st_mode) == 0o700
    assert stat.S_IMODE((daemon.home / "daemon.sock").stat().st_mode) == 0o600


def test_without_cg_home_state_follows_home_and_no_xdg_variable(new_daemon, tmp_path):
    daemon = new_daemon(start=False)
    del daemon.env["CG_HOME"]
    daemon.home = daemon.scratch / ".codegraphd"
    daemon.run("cgd", "start", env={"XDG_RUNTIME_DIR": str(tmp_path), "XDG_STATE_HOME": str(tmp_path)})
    assert facts(daemon)["socket"] == str(daemon.home / "daemon.sock")
    assert daemon.pid
    assert list(tmp_path.iterdir()) == []


def test_a_home_too_deep_for_a_socket_works(new_daemon, tmp_path):
    daemon = new_daemon({"CG_HOME": str(tmp_path / ("deep " * 25))})
    socket = Path(facts(daemon)["socket"])
    assert socket.is_socket()
    assert stat.S_IMODE(socket.parent.stat().st_mode) == 0o700
    assert daemon.client().status().workspaces == []


def test_a_home_that_cannot_be_made_is_explained(new_daemon, tmp_path):
    (tmp_path / "file").touch()
    failed = new_daemon({"CG_HOME": str(tmp_path / "file/home")}, start=False).cg("status")
    assert failed.returncode == 1
    assert "Set CG_HOME" in failed.stderr
    assert "Traceback" not in failed.stderr


def test_a_daemon_that_cannot_start_says_why(new_daemon):
    daemon = new_daemon(start=False)
    (daemon.home / "daemon.sock").mkdir(parents=True)
    failed = daemon.cgd("start")
    assert failed.returncode == 1
    assert "Cannot listen on" in failed.stderr


def test_a_project_cannot_stand_in_for_our_modules(new_daemon, tmp_path):
    write_files(tmp_path, {"cgd/__init__.py": "raise SystemExit('imported from the project')"})
    assert new_daemon(start=False).cg("status", cwd=tmp_path).returncode == 0


def test_a_newer_client_replaces_the_daemon_and_an_older_one_does_not(new_daemon, tmp_path):
    daemon = new_daemon()
    newer = other_release(tmp_path, "10.0.0")
    assert daemon.run("cg", "status", env=newer).returncode == 0
    replaced = facts(daemon)
    assert replaced["version"] == "10.0.0"

    assert daemon.cg("status").returncode == 0
    daemon.start()
    assert daemon.client().status().workspaces == []
    assert facts(daemon) == replaced


def test_versions_are_ordered_by_number_and_stage():
    rising = ["0.9.0", "0.10.0.dev1", "0.10.0a1", "0.10.0rc1", "0.10.0rc2", "0.10.0", "0.10.0.post1", "1.0.0"]
    for at, one in enumerate(rising):
        assert [is_older(one, other) for other in rising] == [place > at for place in range(len(rising))]


def test_the_log_rotates(new_daemon):
    daemon = new_daemon(start=False)
    write_files(daemon.home, {"logs/daemon.log": "an old line\n" * 100_000})
    daemon.start()
    assert "an old line" in (daemon.home / "logs/daemon.log.1").read_text()
    assert "an old line" not in (daemon.home / "logs/daemon.log").read_text()
    assert starts(daemon) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_daemon_loads_no_parser_nor_the_sdk_unasked_and_leaves_no_worker(new_daemon, tmp_path):
    daemon = new_daemon()
    client = daemon.client(write_files(tmp_path, SHOP))
    client.init()
    assert client.search("net_price").results
    process = Path(f"/proc/{daemon.pid}")
    libraries = (process / "maps").read_text()
    assert "apsw" in libraries
    assert "tree_sitter" not in libraries
    assert "pydantic" not in libraries

    children = [pid for listing in process.glob("task/*/children") for pid in listing.read_text().split()]
    assert children
    daemon.cgd("stop")
    assert [pid for pid in children if Path("/proc", pid).exists()] == []
