"""Worktrees, clones, branches and moves: what is reused, and that it never shows in an answer."""

import json
import shutil
import time
from contextlib import closing

import apsw
import pytest

from cg.protocol.errors import OperationError
from cgd.store.write import kept
from support.daemon import Daemon, wait_until
from support.editor import INITIALIZE, Editor

FILES = {
    "shop/tax.py": 'def rate(region: str) -> int:\n    """Percent owed."""\n    return 20\n',
    "shop/cart.py": "from shop.tax import rate\n\ndef total(big):\n    if big:\n        return rate('uk')\n",
    "shop/mail.py": "send = lambda to: to\n\nclass Mail:\n    def post(self):\n        send(self)\n",
    "web/one/api.ts": "export function get() {}\n",
    "web/two/api.ts": "export function get() {}\n",
    "web/main.ts": 'import { get } from "@/api";\nget();\n',
    "web/tsconfig.json": '{"extends": "./paths.json"}',
    "web/paths.json": '{"compilerOptions": {"paths": {"@/*": ["./one/*"]}}}',
    "README.md": "A shop.\n",
}
SOURCES = 6


@pytest.fixture(scope="module")
def daemon():
    """Its own, since any other repository with these files would serve as a sibling."""
    with Daemon({"CG_DEBOUNCE_MS": "600000"}) as daemon:  # So that `sync` reports all the work.
        daemon.start()
        yield daemon


@pytest.fixture
def main(daemon, new_project):
    project = new_project(daemon, FILES, git=True)
    project.git("checkout", "-b", "trunk")
    commit(project)
    let_stamps_settle(project)
    project.client.init()
    yield project
    for root in roots(daemon):
        daemon.client().remove(root)


@pytest.fixture
def add_worktree(main, new_project, tmp_path):
    def add(name, files=(), *, folder=tmp_path):
        main.git("worktree", "add", "-b", name, str(root := folder.resolve() / name))
        return new_project(main.daemon, files, root=root)

    return add


def commit(project):
    project.git("add", "--all")
    project.git("commit", "--message", "Step")


def let_stamps_settle(project):
    """A file's stamp is not trusted while the clock that dated it may not have ticked since."""
    newest = max((project.root / name).stat().st_ctime for name in FILES)
    wait_until(lambda: time.time() > newest + (0.1 if newest % 1 else 3.1))


def roots(daemon):
    return [status.root for status in daemon.client().status().workspaces]


def index_of(project):
    (index,) = project.daemon.home.glob(f"indexes/{project.root.name}-*/index-*.db")
    return index


def answers(project):
    client = project.client
    return list(client.export()), client.search("percent owed").results, client.callers("rate"), client.node("rate")


def assert_equals_a_new_index(project):
    reused = answers(project)
    rebuilt = project.client.index()
    assert rebuilt.started_from is None
    assert rebuilt.parsed == rebuilt.totals.files
    assert reused == answers(project)


def test_a_worktree_or_clone_parses_only_what_differs(main, add_worktree, new_project, tmp_path):
    same = add_worktree("same")
    let_stamps_settle(same)
    made = same.client.init()
    assert (made.started_from, made.moved, made.parsed, made.linked) == (str(main.root), False, 0, 0)
    assert_equals_a_new_index(same)

    edits = {"shop/tax.py": "def rate(): ...\n", "web/paths.json": FILES["web/paths.json"].replace("one", "two")}
    other = add_worktree("other", edits | {"tool": "#!/usr/bin/env python\ndef run(): ...\n"})
    assert other.client.init().parsed == 2
    assert [call.file for call in other.client.callers("web/two/api.ts#get").calls] == ["web/main.ts"]
    assert main.client.callers("web/two/api.ts#get").calls == []
    assert_equals_a_new_index(other)

    main.git("clone", ".", str(tmp_path / "clone"))
    clone = new_project(main.daemon, root=(tmp_path / "clone").resolve())
    with pytest.raises(OperationError, match="cg init"):
        clone.files()
    assert clone.client.init().parsed == 0
    assert_equals_a_new_index(clone)

    stranger = new_project(main.daemon, {name: f"{text}\n" for name, text in FILES.items()}, git=True)
    assert stranger.client.init().started_from is None


@pytest.mark.parametrize("trouble", ["mid-write", "behind", "torn", "garbage", "docstrings", "max_file_size"])
def test_a_sibling_in_trouble_still_gives_a_right_result(main, add_worktree, trouble):
    worktree, index = add_worktree("next"), index_of(main)
    with closing(apsw.Connection(str(index))) as writer:
        if trouble == "mid-write":
            writer.execute("BEGIN IMMEDIATE; DELETE FROM edges; DELETE FROM symbols")
        elif trouble == "behind":  # The two folders agree, but the sibling's index has not caught up.
            for project in (main, worktree):
                project.write({"web/paths.json": FILES["web/paths.json"].replace("one", "two")})
        elif trouble in ("torn", "garbage"):
            writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            (page,) = writer.execute("SELECT rootpage FROM sqlite_master WHERE name = 'edges'").fetchone()
            with index.open("r+b") as file:
                file.seek(4096 * (page - 1) if trouble == "torn" else 0)
                file.write(b"\xff" * 4096)
        else:
            main.write({".cg.toml": "docstrings = false" if trouble == "docstrings" else "max_file_size = 75"})
            main.client.sync()
        made = worktree.client.init()
    assert (made.started_from is None) == (trouble in ("torn", "garbage", "docstrings"))
    assert made.totals.files == SOURCES
    assert_equals_a_new_index(worktree)


def test_a_worktree_is_registered_when_asked_and_dropped_with_git(main, add_worktree, new_project, tmp_path):
    daemon, before = main.daemon, main.files()
    inner = add_worktree("inner", {"only.py": "def here(): ...\n"}, folder=main.root / ".trees")
    assert main.files() == before
    assert "another worktree" in main.client.why(".trees/inner/only.py").reason
    assert "inner" not in daemon.cg("changes", cwd=main.root).stdout
    main.write({".cg.toml": 'include = ["*.py"]'})
    assert "only.py" in daemon.cg("query", "here", cwd=inner.root / "shop").stdout
    inner.write({"later.py": ""})
    assert (inner.files(), main.files()) == (before | {"only.py", "later.py"}, before)

    rows = [[*line.split()[:2], line[0]] for line in daemon.cg("status").stdout.splitlines()[1:]]
    assert rows == [[str(main.root), "trunk", "/"], [str(inner.root), "inner", " "]]
    assert inner.status().repository == str(main.root)

    copy = new_project(daemon, root=shutil.copytree(inner.root, tmp_path / "copy"))
    with pytest.raises(OperationError, match="cg init"):
        copy.files()

    deleted = add_worktree("deleted")
    deleted.files()
    shutil.rmtree(deleted.root)
    index = index_of(inner)
    main.git("worktree", "remove", "--force", str(inner.root))
    assert set(roots(daemon)) == {str(main.root), str(deleted.root)}  # Git still expects that one back.
    assert not index.parent.exists()
    main.git("worktree", "prune")
    assert roots(daemon) == [str(main.root)]
    assert json.loads((daemon.home / "workspaces.json").read_text())["workspaces"] == [{"root": str(main.root)}]


def test_a_workspace_below_the_top_has_its_counterpart(main, add_worktree, new_project):
    main.client.remove()
    new_project(main.daemon, root=main.root / "web").client.init()
    worktree = add_worktree("next")
    assert new_project(main.daemon, root=worktree.root / "web/one").files() == {"main.ts", "one/api.ts", "two/api.ts"}
    with pytest.raises(OperationError, match="cg init"):
        worktree.files()


def test_a_copied_editor_entry_answers_from_its_worktree(main, add_worktree, tmp_path):
    worktree = add_worktree("next", {"only.py": "def here(): ...\n"}, folder=main.root)
    for folder, finds in ((worktree.root, True), (main.root, False), (tmp_path, False)):
        with Editor(main.daemon, "--project", main.root, cwd=folder) as editor:
            editor.initialize()
            assert ("only.py" in editor.call("codegraph_search", query="here")[0]) == finds
    with Editor(main.daemon, cwd=worktree.root) as editor:
        editor.initialize()
        main.git("worktree", "remove", "--force", str(worktree.root))
        assert roots(main.daemon) == [str(main.root)]
        text, failed = editor.call("codegraph_search", query="rate")
        assert failed
        assert "does not exist" in text


def test_an_editors_roots_show_its_worktree(main, add_worktree):
    worktree = add_worktree("süd", {"only.py": "def here(): ...\n"})
    for opened, finds in (([worktree], True), ([worktree, main], False), (None, False)):
        with Editor(main.daemon, "--project", main.root) as editor:
            editor.request("initialize", **INITIALIZE | {"capabilities": {"roots": {}}})
            editor.notify("notifications/initialized")
            editor.send("tools/call", name="codegraph_search", arguments={"query": "here"})
            asked = editor.receive()
            assert asked["method"] == "roots/list"
            refusal = {"error": {"code": -32601, "message": "No"}}
            outcome = {"result": {"roots": [{"uri": each.root.as_uri()} for each in opened]}} if opened else refusal
            editor.write(json.dumps({"jsonrpc": "2.0", "id": asked["id"], **outcome}).encode())
            assert ("only.py" in editor.receive()["result"]["content"][0]["text"]) == finds
            if finds:
                assert (worktree.status().editors, main.status().editors) == (1, 0)


def test_going_back_to_a_branch_parses_nothing(main):
    main.git("checkout", "-b", "work")
    main.git("rm", "shop/mail.py")
    for save in range(20):  # More states than are kept of one file.
        main.write({"shop/tax.py": f"def rate(a{save}): ...\n", "shop/cart.py": "", "new.py": "def new(): ...\n"})
        assert main.client.sync().parsed
    commit(main)
    for branch in ("trunk", "work", "trunk"):
        main.git("checkout", branch)
        done = main.client.sync()
        assert (len(done.changed), done.parsed) == (4, 0)
    assert {table.name: table.rows for table in main.client.stats().tables}["kept_facts"] < 20
    assert_equals_a_new_index(main)


def test_kept_facts_stay_within_their_limit_and_the_oldest_go(main, monkeypatch):
    monkeypatch.setattr(kept, "_MOST_BYTES", most := 1200)
    with closing(apsw.Connection(str(index_of(main)))) as index:
        files = list(index.execute("SELECT id, path FROM files WHERE indexed"))
        for file_id, _ in files:
            update = kept.KeptFacts(index)
            update.keep(file_id)
            update.save()
        assert index.execute("SELECT total(length(state)) FROM kept_facts").get <= most
        assert (update.has_any(files[0][1]), update.has_any(files[-1][1])) == (False, True)


def test_facts_kept_under_other_settings_are_not_used(main):
    main.write({"shop/tax.py": ""})
    main.client.sync()
    main.write({".cg.toml": "docstrings = false", "shop/tax.py": FILES["shop/tax.py"]})
    assert_equals_a_new_index(main)


def test_a_moved_project_is_taken_up_and_gc_frees_the_rest(main, new_project, tmp_path):
    daemon = main.daemon
    plain, lost = new_project(daemon, FILES), new_project(daemon, {"a.py": ""})
    let_stamps_settle(plain)
    plain.client.init()
    lost.client.init()
    moved = new_project(daemon, root=plain.root.rename(tmp_path.resolve() / "moved"))
    made = moved.client.init()
    assert (made.started_from, made.moved, made.parsed) == (str(plain.root), True, 0)
    assert_equals_a_new_index(moved)

    index = index_of(lost)
    shutil.rmtree(lost.root)
    (daemon.home / "indexes/stray").mkdir()
    (daemon.home / "indexes/stray/index-00000001.db").write_bytes(bytes(200_000))
    assert "Would free" in daemon.cg("gc", "--dry-run").stdout
    assert index.exists()
    freed = daemon.client().gc()
    assert {each.root for each in freed.removed} == {str(lost.root), None}
    assert freed.freed_bytes > 200_000
    assert set(roots(daemon)) == {str(main.root), str(moved.root)}
    assert len(list((daemon.home / "indexes").iterdir())) == 2
    assert "Nothing to remove" in daemon.cg("gc").stdout
