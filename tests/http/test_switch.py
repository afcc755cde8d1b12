"""Turning HTTP on and off, and editors' entries for it."""

import json
import socket
import stat
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from cg.protocol.http import Http
from cg.setup.editors import EDITORS
from support.daemon import wait_until, write_files
from support.web import WebDaemon, free_port


@pytest.fixture
def own():
    with WebDaemon() as daemon:
        yield daemon


def listens(daemon):
    return daemon.client().ask(Http()).listening


def test_the_daemon_imports_nothing_of_http():
    script = "import sys, cgd.server.daemon; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"cgd.server.http", "cgd.query.pictures", "starlette", "uvicorn", "pygments", "pygraphviz"} & set(loaded)


def test_only_the_user_turns_it_on_and_a_taken_port_costs_only_http(own):
    own.start()
    root, pid = own.add("shop", {"a.py": "def a(): ...\n", ".cg.toml": "[http]\nenabled = true\n"}), own.pid
    assert "a project cannot set `http.enabled`" in own.client().status(root).notes[0]
    assert not listens(own)
    assert not (own.home / "http.token").exists()

    with socket.create_server(("127.0.0.1", own.port)):
        refused = own.cgd("start", "--http")
        assert (refused.returncode, f"Port {own.port} is in use" in refused.stderr) == (1, True)
        assert any("is in use" in note for note in own.client().status().notes)
        assert own.client(root).search("a").results

    browser = write_files(own.scratch, {"browser": '#!/bin/sh\necho "$1" > "$0.link"\n'}) / "browser"
    browser.chmod(0o755)
    assert "Opened" in own.run("cg", "ui", env={"BROWSER": str(browser)}).stdout
    cookie = {"Cookie": own.send(Path(f"{browser}.link").read_text().strip(), {}).headers["Set-Cookie"].split(";")[0]}
    assert (own.pid, own.get("/api/query", query="a").status) == (pid, 200)

    with socket.create_connection(("127.0.0.1", own.port)) as page:  # An open page does not hold a restart up.
        page.sendall(
            f"GET /ui/live HTTP/1.1\r\nHost: 127.0.0.1:{own.port}\r\nCookie: {cookie['Cookie']}\r\n\r\n".encode()
        )
        assert b"200" in page.recv(20)
        assert own.url in own.cgd("restart").stdout
    assert own.send("/", cookie).status == 200

    own.client().config_set("http.enabled", "false")
    socket.create_server(("127.0.0.1", own.port)).close()
    own.port = free_port()
    write_files(own.home, {"config.toml": f"[http]\nenabled = true\nport = {own.port}\n"})
    wait_until(lambda: listens(own))
    assert json.loads(own.cgd("status", "--json").stdout)["http"] == f"http://127.0.0.1:{own.port}"
    assert own.get("/api/status").status == 200

    own.client().config_set("http.enabled", "false")
    (own.home / "http.token").chmod(0o644)
    assert "open to other users" in own.client().config_set("http.enabled", "true").notes[0]
    assert "Traceback" not in "".join(log.read_text() for log in (own.home / "logs").iterdir())


def test_install_puts_the_token_in_private_files_of_the_user_alone(own):
    root = write_files(own.scratch / "my shop & co", {"a.py": "def a(): ...\n"})
    cursor = write_files(own.scratch, {".cursor/mcp.json": '{"mcpServers": {"x": {"url": "http://x"}}}\n'}) / ".cursor"
    before = (cursor / "mcp.json").read_text()
    every = [word for name in EDITORS for word in ("--target", name)]

    def run(*words):
        done = own.cg(*words, "--yes", "--json", cwd=root)
        assert done.returncode == 0, done.stdout + done.stderr
        return [each for each in json.loads(done.stdout)["changes"] if each["kind"] == "entry"]

    assert own.cg("install", "--http", "--scope", "project", cwd=root).returncode == 2
    run("install", "--target", "cursor", "--scope", "user")
    changes = run("install", "--http", "--tools", "graph,intel", *every)
    token = own.bearer["Authorization"]
    assert [each.name for each in root.iterdir()] == ["a.py"]
    assert token.split()[1] not in json.dumps(changes) + (own.home / "editors.json").read_text()
    for change in changes:
        file, editor = Path(change["file"]), EDITORS[change["target"]]
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        (section,) = (tomllib if file.suffix == ".toml" else json).loads(file.read_text()).values()
        (entry,) = (entry for name, entry in section.items() if name != "x")
        assert entry[editor.http.headers_key] == {"Authorization": token}
        assert entry[editor.http.url_key].endswith("/my+shop+%26+co&tools=graph,intel")
        assert "command" not in entry
    assert {each["state"] for each in run("install", "--http", *every)} == {"unchanged"}

    own.cgd("stop")
    checks = json.loads(own.cg("doctor", "--json", cwd=root).stdout)["checks"]
    assert {each["subject"] for each in checks if each["finding"].endswith("answers over HTTP")} == set(EDITORS)

    run("uninstall")
    assert [each["target"] for each in changes if Path(each["file"]).exists()] == ["cursor"]
    assert (cursor / "mcp.json").read_text() == before
