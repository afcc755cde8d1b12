"""A clone runs nothing, shows nothing outside itself, and does not reach the terminal. See docs/trust.md."""

import json
import os
import re
import shutil
import stat

import pytest

from support.daemon import write_files
from support.mapper import Mapper
from support.repository import commit, git

SOURCE = "def price(amount): ...\n\n\ndef total():\n    return price(1)\n"
EDITED = SOURCE.replace("amount", "amount, tax")
SECRET = "def outsider():\n    'SECRET'\n"
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
READING_GIT = [["changes"], ["affected"], ["context", "price"], ["smells", "--since", "HEAD"], ["why", "ignored.py"]]


@pytest.fixture
def clone(client, tmp_path):
    """A repository that the test registers."""
    root = commit(write_files(tmp_path.resolve() / "clone", {"shop.py": SOURCE, ".gitignore": "ignored.py\n.env\n"}))
    yield root
    for each in client.status().workspaces:
        if each.root.startswith(str(tmp_path.resolve())):
            client.remove(each.root)


def tripwire(folder):
    """Return a program, and the file that it makes if it is run."""
    program = write_files(folder, {"program": f"#!/bin/sh\necho \"$@\" >> '{folder}/ran'\n"}) / "program"
    program.chmod(0o755)
    return str(program), folder / "ran"


def outputs(daemon, root, commands):
    """Return all that the commands print. A carriage return must not be taken for a line end."""
    running = [daemon.popen("cg", *words, cwd=root) for words in commands]
    return [b"".join(each.communicate(b"")).decode() for each in running]


def test_no_program_that_a_repository_names_is_run(daemon, client, clone, tmp_path):
    program, ran = tripwire(tmp_path)
    inner = commit(write_files(clone / "inner", {"lib.py": SOURCE, ".gitattributes": "* filter=x\n"}))
    commit(write_files(clone, {".gitattributes": "*.py filter=x diff=x\n*.txt filter=y\n", "a.txt": "a"}))
    git(clone, "worktree", "add", "-q", linked := tmp_path.resolve() / "linked")
    keys = "core.fsmonitor core.pager pager.log pager.diff-index diff.external diff.x.textconv diff.x.command"
    keys += " filter.x.clean filter.x.smudge filter.y.process gpg.program core.alternateRefsCommand"
    for repository in (clone, inner):
        for key in keys.split():
            git(repository, "config", "--file", ".git/included", key, program)
        git(repository, "config", "include.path", "included")
        git(repository, "config", "log.showSignature", "true")
        for hook in ("post-index-change", "reference-transaction", "post-checkout", "fsmonitor-watchman"):
            shutil.copy(program, repository / ".git/hooks" / hook)
    for root in (clone, linked):
        write_files(root, {"shop.py": EDITED, "a.txt": "b", "ignored.py": "", "inner/lib.py": EDITED})
        client.init(root)
        assert "shop.py" in outputs(daemon, root, READING_GIT)[0]
    assert not ran.exists(), ran.read_text()
    git(clone, "diff", "shop.py")
    assert ran.exists(), "git itself runs them"


def test_a_partial_clone_fetches_nothing_even_with_an_older_git(new_daemon, clone, tmp_path):
    program, ran = tripwire(tmp_path)
    older = f"#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nexec '{shutil.which('git')}' \"$@\"\n"
    (write_files(tmp_path, {"bin/git": older}) / "bin/git").chmod(0o755)
    blob = git(clone, "rev-parse", "HEAD:shop.py").decode().strip()
    (clone / ".git/objects" / blob[:2] / blob[2:]).unlink()
    git(clone, "config", "remote.origin.promisor", "true")
    git(clone, "config", "remote.origin.url", "none::nowhere")
    git(clone, "config", "alias.remote-none", f"!{program}")
    daemon = new_daemon({"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"})
    daemon.client().init(write_files(clone, {"shop.py": EDITED}))
    assert "cannot read this workspace's history" in daemon.cg("changes", cwd=clone).stderr
    assert not ran.exists()


def test_settings_cannot_turn_git_to_another_folder(daemon, client, clone, tmp_path):
    outside = write_files(tmp_path / "outside", {"shop.py": SECRET})
    shutil.copytree(clone / ".git", bare := clone / "committed")
    for root, settings in ((bare, bare / "config"), (clone, clone / ".git/config")):
        git(tmp_path, "config", "--file", settings, "core.worktree", outside)
        client.init(root)
        assert "Git cannot read this workspace's history" in daemon.cg("changes", cwd=root).stderr
        client.remove(root)


def test_links_and_manifests_lead_to_nothing_outside(daemon, client, clone, tmp_path):
    paths = json.dumps({"compilerOptions": {"paths": {"alias": [str(clone / "web/inner.ts"), "../clone/web/inner"]}}})
    outside = {"lib.py": SECRET, "base.json": paths, "go.mod": "module lib\n", "lib.h": "void outsider(void);\n"}
    outside = write_files(tmp_path / "outside", outside | {"lib.go": "package lib\nfunc Outsider() {}\n"})
    write_files(outside, {"cg.toml": 'exclude = ["*"]\n', "ignore": "*\n"})
    command = {"directory": str(clone), "file": "main.c", "command": f"cc -I{outside} -I../outside main.c"}
    files = {
        "tsconfig.json": json.dumps({"extends": ["../outside/base.json", f"{outside}/base.json", "./base.json"]}),
        "web/inner.ts": "export function inner() {}\n",
        "web/app.ts": "import { inner } from 'alias';\ninner();\n",
        "go.mod": "module app\nrequire lib v1.0.0\nreplace lib => ../outside\n",
        "main.go": 'package main\nimport "lib"\nfunc main() { lib.Outsider() }\n',
        "compile_commands.json": json.dumps([command]),
        "main.c": '#include "lib.h"\n#include "../outside/lib.h"\nint main(void) { outsider(); }\n',
        "pyproject.toml": '[tool.setuptools.packages.find]\nwhere = ["../outside", "linked"]\n',
        "app.py": "import lib, linked.lib\nlib.outsider()\nlinked.lib.outsider()\n",
    }
    write_files(clone, files)
    links = {"lib.py": "lib.py", "linked": "", "base.json": "base.json", ".cg.toml": "cg.toml"}
    for name, target in (links | {"web/.gitignore": "ignore", "web/package.json": "base.json"}).items():
        (clone / name).symlink_to(outside / target)
    for file in outside.iterdir():
        os.utime(file, (0, file.stat().st_mtime))
    client.init(clone)
    graph = list(client.export(clone))
    assert [each["target"] for each in graph if each.get("kind") == "calls"] == ["shop.py#price"]
    assert "web/inner.ts#inner" in {each.get("id") for each in graph}
    asked = [["node", "lib.py", "--source"], ["explore", "outsider"], ["smells"], ["status"], *READING_GIT]
    assert "SECRET" not in "".join(outputs(daemon, clone, asked))
    assert [file.name for file in outside.iterdir() if file.stat().st_atime] == []


def test_a_folder_that_became_a_link_is_not_compared_with_what_lies_behind_it(client, clone, tmp_path):
    commit(write_files(clone, {"lib/tax.py": SOURCE}))
    (clone / "lib").rename(tmp_path / "outside")
    (clone / "lib").symlink_to(tmp_path / "outside")
    client.init(clone)
    assert "lib/tax.py" in {each.file for each in client.changes(project=str(clone)).files}


def test_no_command_passes_on_a_control_sequence(daemon, client, tmp_path):
    noise = "\x1b]0;title\x07\x1b[2J\x9b1m\u202e"
    source = f'''import flask
app = flask.Flask(__name__)

@app.route("/{noise}")
def price(amount="{noise}"):
    """{noise}"""
    if amount == "{noise}":
        return tax("{noise}")

def tax(amount): ...
'''
    name = f"a{noise}\r.py"
    settings = f"{json.dumps(noise)} = 1\nexclude = [{json.dumps(noise)}]\n"
    files = {name: source, f"test_{name}": "def test_it(): ...\n", f"b{name}": "(", ".cg.toml": settings}
    files |= {".project-map/parts/part_1.txt": f"../{noise}\n", ".gitignore": f"[{noise}i]gnored.py", "ignored.py": ""}
    root = commit(write_files(tmp_path.resolve() / noise, files))
    git(root, "switch", "-qc", "\x9b1m\u202e")
    write_files(root, {name: source.replace("tax(amount)", "tax()"), f"test_{name}": "def test_that(): ...\n"})
    asked = [["status"], ["query", "price"], ["node", "price", "--source"], ["callers", "tax"], ["callees", "price"]]
    asked += [["impact", "tax"], ["files"], ["explore", "price"], ["path", "price", "tax"], ["routes"], ["export"]]
    asked += [["summary", "."], ["why", name], ["stats"], ["config", "show"], ["map", "init"], *READING_GIT]
    asked += [["install", "--target", "claude", "--print"], ["status", "--json"], ["node", "price", "--json"]]
    asked += [["trace", "price"], ["trace", "price", "--format", "mermaid"]]
    printed = outputs(daemon, root, [["init"]]) + outputs(daemon, root, [*asked, ["smells", "--format", "sarif"]])
    printed += outputs(daemon, root, [["remove"]]) + outputs(daemon, root, [["files"]])
    assert [text for text in printed if CONTROL.search(text) or "Usage:" in text or "met a bug" in text] == []
    assert sum("\\x1b" in text for text in printed) > len(asked) / 2
    assert not CONTROL.search((daemon.home / "logs/daemon.log").read_bytes().decode())


def test_names_never_become_options_or_shell_text(daemon, client, clone):
    names = ["--output=made.py", "-v.py", ":(exclude)a.py", "$(touch made).py", "`touch made`;.py", "*.py"]
    commit(write_files(clone, dict.fromkeys(names, SOURCE) | {"-x_test.py": "from shop import price\nprice(1)\n"}))
    client.init(write_files(clone, dict.fromkeys([*names, "shop.py"], EDITED)))
    assert {each.file for each in client.changes(project=str(clone)).files} == {*names, "shop.py"}
    assert daemon.cg("affected", "--quiet", cwd=clone).stdout == "./-x_test.py\n"
    for command in ("changes", "affected", "smells"):
        assert "is no git ref" in daemon.cg(command, "--since=--output=made", cwd=clone).stderr
    assert not list(clone.glob("made*"))


@pytest.mark.parametrize("link", ["CLAUDE.md", ".mcp.json", ".claude"])
def test_setting_editors_up_follows_no_link_out_of_the_project(daemon, clone, tmp_path, link):
    outside = write_files(tmp_path / "outside", {"profile": "{}\n"})
    (clone / link).symlink_to(outside if link == ".claude" else outside / "profile")
    done = daemon.cg("install", "--target", "claude", "--yes", cwd=clone)
    assert done.returncode == 1
    assert "which is not the project's" in done.stderr
    assert [(file.name, file.read_text()) for file in outside.iterdir()] == [("profile", "{}\n")]
    assert daemon.cg("uninstall", "--yes", cwd=clone).returncode == 0


def test_a_part_names_an_ignored_file_only_with_the_users_leave(new_daemon, clone):
    files = {".env": "KEY=SECRET\n", "chats/a.txt": "Hello\n", ".gitignore": ".env\nchats/\n", "notes.txt": "Notes\n"}
    files[".project-map/parts/part_1.txt"] = ".env\nlink.md\nchats/a.txt\nnotes.txt\n"
    write_files(clone, files | {".cg.toml": '[map]\nallow_ignored = ["*"]\n'})
    (clone / "link.md").symlink_to(".env")
    daemon = new_daemon()
    daemon.client().init(clone)
    with Mapper(daemon, clone) as model:
        batch = model.do("get_batch")
        assert ".env is ignored or excluded" in " ".join(batch["notes"])
        assert "cg config set" in model.refused("set_config", section="map", key="allow_ignored", value="*")
        assert "ignored" in model.refused("read", file_path="chats/a.txt")
        assert daemon.cg("config", "set", "map.allow_ignored", "chats/").returncode == 0
        assert "Hello" in str(model.do("read", file_path="chats/a.txt"))
        assert "Notes" in str(model.do("read", file_path="notes.txt"))
        for name in (".env", "link.md"):
            assert "ignored" in model.refused("read", file_path=name)


def test_state_is_its_owners_alone_even_in_an_open_folder(new_daemon, clone):
    daemon = new_daemon(start=False)
    (daemon.home / "logs").mkdir(parents=True)
    for folder in (daemon.home, daemon.home / "logs"):
        folder.chmod(0o755)
    before = os.umask(0)
    try:
        for words in (["init"], ["smells"], ["config", "set", "workers", "1"]):
            assert daemon.cg(*words, cwd=clone).returncode == 0
    finally:
        os.umask(before)
    assert list(daemon.home.glob("indexes/*/*.db"))
    assert [each.name for each in daemon.home.iterdir() if stat.S_IMODE(each.stat().st_mode) & 0o077] == []
