"""The login service. No test reaches a real service manager."""

import json
import os
import plistlib
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from cg.protocol.home import Home
from cg.protocol.managers import Launchd, Systemd
from cg.setup import service
from support.daemon import SCRIPTS, wait_until, write_files
from support.transport import other_release

AWKWARD = """a "b" 100%h $HOME it's <&> \\x"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs systemd's tools")


@pytest.fixture
def installation(tmp_path, monkeypatch, manager):
    """Have this process run from a folder of some name, with a scratch HOME. Return that folder's `cgd`."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", manager.env["PATH"])

    def run_from(name):
        cgd = write_files(tmp_path.resolve() / name, {"cgd": "#!/bin/sh\n"}) / "cgd"
        cgd.chmod(0o755)
        monkeypatch.setattr(sys, "argv", [str(cgd)])
        return cgd

    return run_from


@linux_only
@pytest.mark.parametrize("name", ["with space 100%h", AWKWARD])
def test_systemd_accepts_the_units_and_reads_the_paths_as_they_are(installation, tmp_path, name):
    cgd, home = installation(name), Home(tmp_path / name)
    files = service.service_files(Systemd(home))
    write_files(tmp_path, files)
    verify = ["systemd-analyze", "--user", "verify", "--recursive-errors=no", *files]
    env = {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path), "PATH": os.environ["PATH"]}
    checked = subprocess.run(verify, env=env, capture_output=True, text=True)
    assert (checked.returncode, checked.stderr) == (0, "")

    dump = subprocess.run(verify, env=env | {"SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, text=True).stdout
    lines = [line.strip() for line in dump.splitlines()]
    assert f"Environment: CG_HOME={home.folder}" in lines
    assert any(line.startswith(f"RequiresMountsFor: {home.socket()}") for line in lines)  # Here it is not escaped.
    assert {"Type: notify", "Restart: on-failure", "SocketMode: 0600"} <= set(lines)
    (command,) = {line.removeprefix("Command Line: ") for line in lines if line.startswith("Command Line: ")}
    words = subprocess.check_output(["/bin/sh", "-c", f"printf '%s\\n' {command}"], text=True).replace("$$", "$")
    assert words.splitlines()[-3:] == [str(cgd), "start", "--foreground"]


def test_the_launchd_agent_reads_back_and_is_loaded_and_unloaded(installation, tmp_path, manager):
    cgd, home = installation(AWKWARD), Home(tmp_path / AWKWARD)
    launchd = Launchd(home)
    service.install(launchd)
    (file,) = (tmp_path / "Library/LaunchAgents").iterdir()
    agent = plistlib.loads(file.read_bytes())
    assert agent["ProgramArguments"] == [str(cgd), "start", "--foreground"]
    assert (agent["Label"], agent["EnvironmentVariables"]["CG_HOME"]) == (file.stem, home.folder)
    assert agent["Sockets"]["Listener"] == {"SockPathName": home.socket(), "SockPathMode": 0o600}
    assert (agent["RunAtLoad"], agent["KeepAlive"]) == (True, {"SuccessfulExit": False})
    domain = f"gui/{os.getuid()}"
    assert manager.orders()[-2:] == [f"bootstrap {domain} {file}", f"kickstart {domain}/{file.stem}"]
    assert service.runs_this_installation(launchd)
    installation("elsewhere")
    assert not service.runs_this_installation(launchd)

    assert service.uninstall(launchd)
    assert (manager.orders(), file.exists()) == ([f"bootout {domain}/{file.stem}"], False)


@linux_only
def test_the_service_takes_over_and_is_then_the_way_to_the_daemon(new_daemon, manager, tmp_path):
    daemon = new_daemon(manager.env)
    units, first = daemon.scratch / ".config/systemd/user", daemon.pid
    printed = daemon.cgd("install", "--print").stdout
    assert not units.exists()

    assert daemon.cgd("install").returncode == 0
    assert first != daemon.pid == manager.pid
    assert [unit.read_text().strip() in printed for unit in units.iterdir()] == [True, True]
    assert {"daemon-reload", "enable", "start"} <= {order.split()[0] for order in manager.orders()}
    checks = {check["subject"]: check for check in json.loads(daemon.cg("doctor", "--json").stdout)["checks"]}
    assert "systemd runs the daemon" in checks["service"]["finding"]
    elsewhere = daemon.run("cgd", "status", "--json", env={"CG_HOME": str(daemon.scratch / "other")})
    assert json.loads(elsewhere.stdout)["service"] is None

    assert "Stopped" in daemon.cgd("stop").stdout
    assert (daemon.pid, manager.orders()[-1].split()[0]) == (None, "stop")
    assert daemon.cg("status").returncode == 0
    assert daemon.pid == manager.pid

    newer = daemon.run("cg", "status", env=other_release(tmp_path, "10.0.0"))
    assert (newer.returncode, "Run `cgd install`" in newer.stderr) == (1, True)

    daemon.cgd("stop")
    manager.refuse()
    unmanaged = daemon.cg("status")
    assert (unmanaged.returncode, "without its login service" in unmanaged.stderr) == (0, True)
    assert "Removed" in daemon.cgd("uninstall").stdout
    assert (list(units.iterdir()), daemon.pid) == ([], None)


@linux_only
@pytest.mark.parametrize(("refused", "said"), [("", "no service manager"), ("start", "was not installed")])
def test_a_failed_installation_leaves_nothing_and_says_what_still_works(new_daemon, manager, refused, said):
    daemon = new_daemon(manager.env, start=False)
    manager.refuse(refused)
    failed = daemon.cgd("install")
    assert failed.returncode == 1
    assert all(part in failed.stderr for part in (said, "Failed to connect", "on demand still works"))
    assert not list(daemon.scratch.glob(".config/systemd/user/*"))


@linux_only
def test_readiness_is_reported_once_the_daemon_answers(new_daemon):
    daemon = new_daemon(start=False)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(f"\0{daemon.scratch}")
        listener.settimeout(60)
        with daemon.popen("cgd", "start", "--foreground", env={"NOTIFY_SOCKET": f"@{daemon.scratch}"}) as process:
            try:
                assert listener.recv(100) == b"READY=1"
                assert daemon.client().status().workspaces == []
            finally:
                process.terminate()
            assert (listener.recv(100), process.wait()) == (b"STOPPING=1", 0)


@linux_only
def test_a_connection_activates_the_daemon_which_replaces_a_stray_one(new_daemon):
    daemon = new_daemon()
    path = Path(daemon.home, "daemon.sock")
    path.unlink()
    activator = [shutil.which("systemd-socket-activate"), "-l", path, "-E", "CG_HOME", "-E", "HOME"]
    command = [*activator, SCRIPTS / "cgd", "start", "--foreground"]
    with subprocess.Popen(command, env=daemon.env, stderr=subprocess.PIPE) as process:
        try:
            assert b"Listening" in process.stderr.readline()
            handed = path.stat().st_ino
            assert daemon.client().status().workspaces == []
            assert daemon.pid == process.pid
        finally:
            process.terminate()
        assert process.wait() == 0
    assert path.stat().st_ino == handed


def test_logs_are_followed_across_a_rotation_until_ctrl_c(new_daemon):
    daemon = new_daemon(start=False)
    assert "There is no log" in daemon.cgd("logs").stderr
    log = write_files(daemon.home, {"logs/daemon.log": "one\ntwo\nthree \x1b[2J\n"}) / "logs/daemon.log"
    assert daemon.cgd("logs", "-n", "2").stdout == "two\nthree \\x1b[2J\n"
    with daemon.popen("cgd", "logs", "-f", "-n", "1") as follower:
        try:
            assert follower.stdout.readline().startswith(b"three")
            with log.open("a") as old:
                old.write("four\n")
            log.rename(log.with_suffix(".1"))
            log.write_text("five\n")
            assert [follower.stdout.readline() for _ in range(2)] == [b"four\n", b"five\n"]
        finally:
            follower.send_signal(signal.SIGINT)
        wait_until(lambda: follower.poll() is not None)
        assert (follower.returncode, follower.stderr.read()) == (130, b"")
