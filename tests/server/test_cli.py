"""`cg`, as a user runs it."""

import json
import os
import pty
import re
import shutil
import signal
from contextlib import suppress

import pytest

from cg.protocol.questions import Callers
from support.daemon import wait_until, write_files
from support.transport import SHOP


def answer(daemon, *words, cwd=None):
    done = daemon.cg(*words, cwd=cwd)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout) if "--json" in words else done.stdout


def test_a_workspace_from_init_to_remove(daemon, tmp_path):
    root = write_files(tmp_path.resolve(), SHOP)
    assert "2 files" in answer(daemon, "init", cwd=root)
    assert "up to date" in answer(daemon, "sync", cwd=root / "shop")
    rebuilt = answer(daemon, "-C", root, "index", "--json")
    assert (rebuilt["root"], rebuilt["rebuilt"], rebuilt["parsed"]) == (str(root), True, 2)
    assert answer(daemon, "remove", root, "--json")["root"] == str(root)
    assert str(root) not in answer(daemon, "status")
    assert sorted(str(path.relative_to(root)) for path in root.rglob("*.*")) == sorted(SHOP)


def test_init_says_when_everything_is_ignored(daemon, client, tmp_path):
    write_files(tmp_path, {".gitignore": "/*\n", "main.py": "x = 1\n"})
    assert "no source file that is not ignored" in daemon.cg("init", tmp_path).stdout
    write_files(tmp_path, {".gitignore": ""})
    assert "1 file, 1 symbol" in daemon.cg("init", tmp_path).stdout
    client.remove(tmp_path)


def test_sync_takes_files_from_any_folder(new_daemon, tmp_path):
    daemon = new_daemon({"CG_DEBOUNCE_MS": "600000"})
    root = write_files(tmp_path, SHOP)
    daemon.client().init(root)
    for name, words, cwd in [("a.py", ["a.py"], root / "shop"), ("b.py", [root / "shop/b.py"], None)]:
        (root / "shop" / name).write_text("x = 1\n")
        assert answer(daemon, "sync", "--json", *words, cwd=cwd)["changed"] == [f"shop/{name}"]


def test_the_workspace_comes_from_the_folder_or_an_option(daemon, shop):
    text = answer(daemon, "callers", "net_price", cwd=shop / "shop")
    assert "return net_price(amount)" in text
    assert answer(daemon, "-C", shop.name, "callers", "net_price", cwd=shop.parent) == text
    assert answer(daemon, "callers", "--project", shop / "shop/cart.py", "--", "net_price") == text
    assert daemon.client(shop).text(Callers("net_price")) + "\n" == text


def test_a_misspelt_path_does_not_mean_the_workspace_around_it(daemon, shop):
    for words in (["remove", "typo"], ["-C", "typo", "query", "net_price"]):
        failed = daemon.cg(*words, cwd=shop)
        assert failed.returncode == 1
        assert "typo does not exist" in failed.stderr
    assert "not in a registered workspace" in daemon.cg("status", "..", cwd=shop).stderr


def test_options_reach_the_request(daemon, workspace):
    root = workspace(SHOP | {"tests/test_net.py": "from shop.prices import net_price\n\nnet_price(1)\n"})

    def files(*options):
        return [call["file"] for call in answer(daemon, "callers", "net_price", "--json", *options, cwd=root)["calls"]]

    assert files() == ["shop/prices.py", "tests/test_net.py"]
    assert files("--no-tests") == files("--limit=1") == ["shop/prices.py"]
    assert files("--offset", "1") == ["tests/test_net.py"]


@pytest.mark.parametrize(
    ("words", "exit_status", "said"),
    [
        (["query", "nothinglikeit"], 0, ""),
        (["query", "--", "--help"], 0, ""),
        (["-C", "/", "query", "x"], 1, "cg init"),
        (["query"], 2, "Missing argument 'QUERY'"),
        (["query", "x", "--limit", "0"], 2, ">= 1"),
        (["query", "x", "--limt", "3"], 2, "--limit"),
        (["qeury"], 2, "No such command"),
    ],
)
def test_exit_status(daemon, shop, words, exit_status, said):
    done = daemon.cg(*words, cwd=shop)
    assert done.returncode == exit_status
    assert said in done.stderr
    assert bool(done.stdout) == (exit_status == 0)
    assert "Usage" not in done.stdout


def test_help_and_mistakes_start_no_daemon(new_daemon):
    daemon = new_daemon(start=False)
    assert "cg callers Users.find" in answer(daemon, "callers", "--help")
    assert answer(daemon, "--version").startswith("cg ")
    assert daemon.cg("query").returncode == daemon.cg().returncode == 2
    assert not daemon.home.exists()


def test_status_is_a_table_of_all_or_the_details_of_one(daemon, shop, workspace):
    other, gone = workspace({"a.py": "", "blob.py": b"\0\1\2" * 50}), workspace({"b.py": ""})
    shutil.rmtree(gone)
    rows = {line.split()[0]: line.split()[2:4] for line in answer(daemon, "status", cwd=shop).splitlines()}
    assert (rows[str(shop)], rows[str(other)], rows[str(gone)][0]) == (["ready", "2"], ["ready", "1"], "missing")

    write_files(other, {"late.py": "def late(): ...\n"})
    details = answer(daemon, "status", other)
    assert all(part in details for part in ("Watcher: ", "blob.py: binary", "function"))
    assert str(shop) not in details
    (described,) = answer(daemon, "-C", other, "status", "--json")["workspaces"]
    assert described["details"]["files_by_language"] == {"python": 2}
    assert "Removed" in answer(daemon, "remove", gone)


def test_status_tells_of_a_setting_that_is_ignored(new_daemon):
    assert answer(new_daemon({"CG_WORKERS": "many"}), "status").startswith("CG_WORKERS is ignored")


def test_a_long_export_arrives_whole_and_a_closed_pipe_is_no_error(daemon, workspace):
    root = workspace({"many.py": "".join(f"def é{n}():\n    é{n + 1}()\n" for n in range(3000))})
    records = [json.loads(line) for line in answer(daemon, "-C", root, "export").splitlines()]
    assert records == list(daemon.client(root).export())
    assert sum(record["type"] == "edge" and record["kind"] == "calls" for record in records) == 2999
    with daemon.popen("cg", "-C", root, "export") as export:
        export.stdout.readline()
        export.stdout.close()
        assert (export.wait(), export.stderr.read()) == (141, b"")


def test_control_characters_do_not_reach_the_terminal(daemon, client, tmp_path):
    nasty = "\x1b]0;title\x07\x9b2J\u202e\x7f"
    root = write_files(tmp_path.resolve() / nasty, {f"{nasty}.py": f'def loud():\n    """A{nasty}."""\n'})
    commands = [["init"], ["status", "."], ["files"], ["node", "loud", "--source"], ["export"], ["status", nasty * 2]]
    for words in [*commands, ["node", "loud", "--json"], ["remove"]]:
        done = daemon.cg(*words, cwd=root)
        assert "title" in done.stdout + done.stderr
        assert not re.search("[\x1b\x07\x9b\u202e\x7f]", done.stdout + done.stderr)
        if "--json" in words:
            assert json.loads(done.stdout)["symbols"][0]["file"] == f"{nasty}.py"


def test_a_folder_whose_name_is_not_utf8(daemon, tmp_path):
    try:
        root = write_files(tmp_path / os.fsdecode(b"caf\xe9"), SHOP)
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    shown = answer(daemon, "init", root, "--json")["root"]
    assert shown.endswith("caf\\xe9")
    assert "net_price" in answer(daemon, "query", "net_price", cwd=root)
    assert "Removed" in answer(daemon, "remove", shown)


def test_init_shows_its_phases_on_a_terminal(daemon, client, tmp_path):
    ours, theirs = pty.openpty()
    drawn = b""
    with daemon.popen("cg", "init", write_files(tmp_path, SHOP), stderr=theirs, env={"TERM": "xterm"}) as init:
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal, suppress(OSError):
            while part := terminal.read(4096):
                drawn += part
        assert init.stdout.read().startswith(b"Indexed ")
    client.remove(tmp_path)
    assert b"Saving" in drawn


@pytest.mark.parametrize("ended", ["client", "daemon"])
def test_an_interrupted_command_shows_no_traceback(slow, ended):
    with slow.daemon.popen("cg", "init", slow.root) as init:
        wait_until(lambda: slow.daemon.client().status().workspaces)
        os.kill(*((init.pid, signal.SIGINT) if ended == "client" else (slow.daemon.pid, signal.SIGKILL)))
        said = init.stderr.read().decode()
    if ended == "client":
        assert (init.returncode, said) == (130, "")
    else:
        assert init.returncode == 1
        assert said.startswith("Error: The daemon went away")


@pytest.mark.parametrize("command", [["cg", "query", "net_price"], ["cg-mcp"]], ids=["query", "shim"])
def test_starting_imports_nothing_heavy(daemon, shop, command):
    done = daemon.run(*command, cwd=shop, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    modules = [line.rpartition("|")[2].strip() for line in done.stderr.splitlines()]
    ours = {name.partition(".")[0] for name in modules[modules.index("site") :]}
    assert "cg" in ours
    assert not ours & {"anyio", "asyncio", "cgd", "click", "mcp", "msgspec", "pathlib", "rich", "subprocess", "typing"}
