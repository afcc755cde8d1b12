"""The user's files, as each version of their formats was written, open whole.

A folder in `stored/` is never edited: a new version gets a new one. It holds a user's home folder, with
/home/ada for its path, and `dot-` for the dot that begins a name; `.saved` keeps editors from reading
their instructions here. The map's format is saved in tests/projectmap/fixtures.
"""

import json
import tomllib
from pathlib import Path

import msgspec
import pytest

from cg.protocol.home import Home
from cg.setup.ledger import Ledger
from support.daemon import Daemon, write_files
from support.repository import commit, git

STORED = Path(__file__).with_name("stored")


@pytest.fixture(params=sorted(STORED.iterdir()), ids=lambda folder: folder.name, scope="module")
def ada(request):
    with Daemon() as daemon:
        for file in filter(Path.is_file, request.param.rglob("*")):
            name = str(file.relative_to(request.param)).replace("dot-", ".").removesuffix(".saved")
            write_files(daemon.scratch, {name: file.read_text("utf-8").replace("/home/ada", str(daemon.scratch))})
        daemon.shop = commit(write_files(daemon.scratch / "shop", {"prices.py": "def net_price(): ...\n"}))
        git(daemon.shop, "worktree", "add", "-q", "../shop-fix")
        (daemon.scratch / "café").mkdir()
        daemon.start()
        yield daemon


def holds(whole, part):
    """Whether JSON has all that other JSON has. A later release may add keys."""
    if isinstance(part, dict):
        return isinstance(whole, dict) and all(key in whole and holds(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return all(any(holds(candidate, each) for candidate in whole) for each in part)
    return whole == part


def test_the_registry_is_served_and_written_back(ada):
    registry = ada.home / "workspaces.json"
    saved = json.loads(registry.read_bytes())["workspaces"]
    status = ada.client().status()
    assert (status.notes, {each.root for each in status.workspaces}) == ([], {each["root"] for each in saved})
    assert ada.client(ada.scratch / "shop-fix").search("net_price").results
    ada.client().init(write_files(ada.scratch / "new", {"a.py": ""}))
    rewritten = json.loads(registry.read_bytes())["workspaces"]
    assert len(rewritten) == len(saved) + 1
    assert holds(rewritten, saved)


@pytest.mark.parametrize(("name", "project"), [("state/config.toml", "café"), ("shop/.cg.toml", "shop")])
def test_every_saved_setting_takes_effect(ada, name, project):
    file = ada.scratch / name
    saved = tomllib.loads(file.read_text())
    del saved["version"]
    shown = ada.client(ada.scratch / project).config_show()
    in_effect = {}
    for each in shown.settings:
        if each.source == str(file):
            section, _, key = each.key.rpartition(".")
            (in_effect.setdefault(section, {}) if section else in_effect)[key] = each.value
    assert (shown.problems, in_effect) == ([], saved)


def test_the_editors_ledger_is_read_whole_and_undoes_the_install(ada):
    saved = json.loads((ada.home / "editors.json").read_bytes())
    del saved["version"]
    assert holds(msgspec.to_builtins(Ledger.read(Home(ada.home))), saved)
    done = ada.cg("uninstall", "--yes", cwd=ada.shop)
    assert done.returncode == 0, done.stdout + done.stderr
    assert {each.name for each in ada.shop.iterdir()} == {".git", ".cg.toml", "prices.py", "CLAUDE.md"}
    assert (ada.shop / "CLAUDE.md").read_text() == "# Shop\n"
    assert json.loads((ada.scratch / ".cursor/mcp.json").read_text()) == {"theme": "dark"}
