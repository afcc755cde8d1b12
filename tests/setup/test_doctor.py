"""`cg doctor`."""

import json
import shutil
import sys

from support.daemon import write_files
from support.transport import SHOP

# Python runs this as it starts: one grammar is missing, another crashes, and inotify has no instance left.
FAULTS = """\
import errno, os, sys

if sys.orig_argv[-1] == "--foreground":
    from cgd.workspace.watching.inotify import InotifyWatcher

    def refuse(*_):
        raise OSError(errno.EMFILE, "")

    InotifyWatcher.__init__ = refuse

if sys.orig_argv[-1].endswith("grammars"):
    import tree_sitter_language_pack as pack

    def get_language(name, real=pack.get_language):
        if name == "go":
            raise LookupError("go.so: bad ELF header")
        return os._exit(1) if name == "rust" else real(name)

    pack.get_language = get_language
"""


def failures(daemon, cwd=None):
    done = daemon.cg("doctor", "--json", cwd=cwd)
    failed = [check for check in json.loads(done.stdout)["checks"] if not check["ok"]]
    assert done.returncode == bool(failed)
    assert all(check["cure"] for check in failed)
    return [f"{check['subject']}: {check['finding']} {check['cure']}" for check in failed]


def test_all_is_well_until_entries_go_wrong(user, project):
    user.cg(
        "install", "--yes", *(f"--target={name}" for name in ("cursor", "codex", "opencode", "lmstudio")), cwd=project
    )
    healthy = user.cg("doctor", cwd=project)
    assert (healthy.returncode, healthy.stdout.count(" answers, with ")) == (0, 4), healthy.stdout
    subjects = {line.split()[1] for line in healthy.stdout.splitlines()}
    assert subjects >= {"daemon", "versions", "socket", "service", "grammars", "watching", "settings", "index"}

    cloned = {"mcpServers": {"x": {"command": str(project / "cg-mcp")}}}
    write_files(project, {".mcp.json": json.dumps(cloned), "cg-mcp": '#!/bin/sh\n: > "$0.ran"\n'})
    (project / "cg-mcp").chmod(0o755)
    write_files(project, {".cursor/mcp.json": "{\n,", "opencode.json": "{}"})
    moved = project.parent / "home/.lmstudio/mcp.json"
    moved.write_text(moved.read_text().replace("/cg-mcp", "/gone/cg-mcp"))
    user.client().remove(project)
    found = {failure.partition(":")[0]: failure for failure in failures(user, project)}
    expected = {
        "claude": "was not started",
        "cursor": "line 2",
        "codex": "not registered",
        "opencode": "no longer",
        "lmstudio": "cannot be started",
    }
    assert {target: said in found.pop(target) for target, said in expected.items()} == dict.fromkeys(expected, True)
    assert (found, (project / "cg-mcp.ran").exists()) == ({}, False)


def test_broken_grammars_watchers_settings_and_indexes_show_with_their_reasons(new_daemon, tmp_path):
    daemon = new_daemon({"PYTHONPATH": str(write_files(tmp_path / "site", {"sitecustomize.py": FAULTS}))})
    for name in ("damaged", "gone"):
        daemon.client().init(write_files(tmp_path / name, SHOP))
    daemon.cgd("stop")
    shutil.rmtree(tmp_path / "gone")
    write_files(daemon.home, {"config.toml": "wokers = 2\n"})
    (index,) = daemon.home.glob("indexes/damaged-*/index-*.db")
    with index.open("r+b") as file:
        file.seek(36)  # The header's count of free pages, which no question reads.
        file.write(b"\0\0\1\0")

    go, rust, *watching, settings, damaged, gone = failures(daemon)
    assert "cannot load go: LookupError: go.so: bad ELF header" in go
    assert "cannot load rust: it crashed" in rust
    present = [each for each in watching if str(tmp_path / "gone") not in each]  # That one may be asleep by now.
    assert ["sysctl" in each for each in present] == [True] * (sys.platform == "linux")
    assert all(part in settings for part in ("config.toml", "wokers", "workers"))
    assert ("cg index" in damaged, "cg remove" in gone) == (True, True)


def test_a_daemon_that_cannot_start_is_a_finding(new_daemon):
    daemon = new_daemon(start=False)
    (daemon.home / "daemon.sock").mkdir(parents=True)
    of_daemon, of_socket = failures(daemon)
    assert ("Cannot listen on" in of_daemon, "not a socket" in of_socket) == (True, True)
