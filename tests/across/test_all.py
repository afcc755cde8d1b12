"""Questions with `all`: their labels, pages and freshness, bad input, and who may ask."""

import json
import shutil

import pytest

from cg.protocol.errors import OperationError
from cgd.confined import read_file
from support.daemon import write_files
from support.editor import Editor
from support.repository import commit, edit, git
from support.transport import SlowRepository

LIB = {
    "pyproject.toml": '[project]\nname = "kit"\n',
    "kit/__init__.py": "from kit.views import View, render\n",
    "kit/views.py": """
        def escape(text): ...
        def render(text):
            return escape(text)
        class View:
            def get(self): ...
            def serve(self):
                return self.get()
    """,
    "tests/test_views.py": "from kit.views import escape\ndef test_escape():\n    escape('')\n",
}
APP = {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["kit>=2"]\n',
    "shop.py": """
        from flask import Flask
        from kit import View, render
        app = Flask(__name__)
        class Cart(View):
            def get(self): ...
        @app.route("/cart")
        def show():
            Cart().serve()
            return render("cart")
    """,
    "tests/test_shop.py": "from shop import show\ndef test_show():\n    show()\n",
    "tests/test_other.py": "def test_nothing(): ...\n",
    "tool/main.go": "package main\nfunc tidy() {}\nfunc main() { tidy() }\n",
}
UNRELATED = {
    "notes.py": """
        from flask import Flask
        app = Flask(__name__)
        def render(): ...
        @app.route("/notes")
        def notes():
            render()
    """
}


@pytest.fixture
def roots(register):
    return register("lib", LIB), register("app", APP), register("notes", UNRELATED)


def callers(client, symbol):
    return [(each.caller, each.relation, bool(each.crossing)) for each in client.callers(symbol, all=True).calls]


def paged(ask, field, **arguments):
    items, offset = [], 0
    while offset is not None:
        reply = ask(**arguments, all=True, limit=1, offset=offset)
        items += getattr(reply, field)
        offset = reply.page.next_offset
    assert items == getattr(ask(**arguments, all=True), field)
    return items


def test_each_question_is_labelled_and_pages_run_through_all_workspaces(lone_daemon, roots):
    lib, app, notes = roots
    client = lone_daemon.client(lib)
    both = ["lib/kit/views.py#render", "notes/notes.py#render"]
    assert [each.id for each in paged(client.search, "results", query="render")] == both
    assert [each.id for each in client.search("render", path="notes/", all=True).results] == both[1:]
    assert [each.id for each in lone_daemon.client(lib.parent).search("render", all=True).results] == both
    assert [each.handler for each in paged(client.routes, "routes")] == ["app/shop.py#show", "notes/notes.py#notes"]
    assert [each.callee for each in paged(client.callers, "calls", symbol="render")] == both
    assert len(paged(client.impact, "dependents", symbol="render")) == 5
    for spelling in ("kit/views.py#render", both[0], f"{lib}/kit/views.py:2"):
        assert callers(client, spelling) == [("app/shop.py#show", "direct", True)]
    assert callers(client, "View.serve") == [("app/shop.py#show", "direct", True)]
    assert callers(client, "Cart.get") == [("lib/kit/views.py#View.serve", "dispatch", True)]
    assert callers(client, "tidy") == [("app/tool/main.go#main", "direct", False)]
    assert [each.id for each in client.callers("rendr", all=True).near] == both

    impact = client.impact("escape", all=True)
    assert {(each.id, each.distance) for each in impact.dependents if each.file.startswith("app/")} == {
        ("app/shop.py#show", 2),
        ("app/tests/test_shop.py#test_show", 3),
    }
    assert [each.handler for each in impact.routes] == ["app/shop.py#show"]
    assert impact.across.workspaces == {"lib": str(lib), "app": str(app)}

    text = lone_daemon.cg("callers", "--all", "render", cwd=lib).stdout
    assert "Crossing: app → lib (asks for kit >=2)" in text
    assert f"notes/ is {notes}" in text
    plain = lone_daemon.cg("callers", "--json", "escape", cwd=lib).stdout
    assert "across" not in json.loads(plain)
    assert "crossing" not in plain

    edit(lib, {"kit/views.py": ("def escape(text): ...", "def escape(text): return text")})
    tests = ["lib/tests/test_views.py", "app/tests/test_shop.py"]
    assert [each.file for each in paged(client.affected, "tests")] == tests == client.changes(all=True).tests
    assert (
        client.affected(all=True).total_tests,
        lone_daemon.client(app).affected(["shop.py"], all=True).total_tests,
    ) == (
        3,
        2,
    )
    quiet = lone_daemon.cg("affected", "--all", "-q", "kit/views.py", cwd=lib)
    assert quiet.stdout.split() == [f"{lib.parent}/{each}" for each in tests]


def test_links_follow_edits_on_both_sides_and_history_does_not_show(lone_daemon, roots):
    lib, app, _ = roots
    client = lone_daemon.client(lib)
    symbol, call = "lib/kit/views.py#render", ("app/shop.py#show", "direct", True)
    assert callers(client, symbol) == [call]
    (folder,) = lone_daemon.home.glob("across/*")
    (folder / "witness").touch()
    edit(app, {"more.py": "import kit\nkit.render('')\n", "tool/main.go": ("func main", "func start")})
    assert callers(client, symbol) == [("app/more.py", "direct", True), call]
    assert callers(client, "tidy") == [("app/tool/main.go#start", "direct", False)]

    edit(lib, {"kit/__init__.py": ("View, render", "View")})
    assert {relation for _, relation, _ in callers(client, symbol)} <= {"possible"}
    done = lone_daemon.cg("changes", "--check", "--all", cwd=lib)
    assert done.returncode == 1
    assert "app/more.py:2: `render` is no longer in `kit`" in done.stdout

    edit(lib, {"kit/__init__.py": LIB["kit/__init__.py"], "a.py": "def first(): ...\n"})
    edit(app, {"more.py": None})
    assert callers(client, symbol) == [call]
    client.index()  # Every file and symbol may get another row.
    edit(app, {"shop.py": ('render("cart")', 'render("cart", 2)')})
    assert [each.target for each in lone_daemon.client(app).changes(check=True, all=True).breaks] == [symbol]

    def everything():
        return [client.impact(each, all=True) for each in ("kit/views.py", "app/shop.py", "tidy")]

    updated = everything()
    assert [each.path for each in updated[0].routes] == ["/cart"]
    assert (folder / "witness").exists(), "the index was made again, not updated"
    (index,) = folder.glob("index-*.db")
    index.write_bytes(b"damaged" * 1000)
    assert everything() == updated
    assert not (folder / "witness").exists()
    client.remove(app)
    assert not list(lone_daemon.home.glob("across/*"))


def test_worktrees_count_once_and_two_publishers_are_not_guessed_between(lone_daemon, register, roots):
    lib, app, notes = roots
    git(lib, "worktree", "add", "-q", tree := lib.with_name("fix"))
    edit(tree, {"kit/views.py": ("def render(text)", "def render(text, mode)")})
    assert [each.target for each in lone_daemon.client(tree).changes(all=True).breaks] == ["fix/kit/views.py#render"]
    assert lone_daemon.client(notes).search("escape", all=True).across.workspaces == {"lib": str(lib)}

    fork = register("forks/lib", LIB)
    reply = lone_daemon.client(lib).callers("kit/views.py#render", all=True)
    assert not reply.calls
    assert all(each in reply.notes[0] for each in ("Ambiguous", str(lib), str(fork)))
    edit(app, {"pyproject.toml": APP["pyproject.toml"] + '[tool.uv.sources]\nkit = {path = "../forks/lib"}\n'})
    reply = lone_daemon.client(commit(app)).callers("View.serve", all=True)
    assert ([each.callee for each in reply.calls], reply.notes) == (["forks-lib/kit/views.py#View.serve"], [])


def test_a_missing_workspace_and_a_broken_manifest_fail_no_answer(lone_daemon, register, roots):
    lib, _, notes = roots
    names = ("pyproject.toml", "package.json", "go.mod", "Cargo.toml")
    odd = {"odd/pyproject.toml": "project = 3\ndependency-groups = [1]\n", "odd/package.json": '{"dependencies": [1]}'}
    register("broken", dict.fromkeys(names, "[[{(") | odd)
    shutil.rmtree(notes)
    reply = lone_daemon.client(lib).callers("render", all=True)
    assert [each.caller for each in reply.calls] == ["app/shop.py#show"]
    assert (reply.across.asked, reply.across.left_out) == (3, [str(notes)])
    assert f"{notes} is missing" in reply.notes[0]
    with pytest.raises(OperationError, match="not in a registered workspace"):
        lone_daemon.client(lib.parent).changes(all=True)


def test_an_editor_sees_others_only_by_the_users_own_setting(lone_daemon, register):
    lib, app = register("lib", LIB | {".cg.toml": "editors_see_others = true\n"}), register("app", APP)
    git(lib, "worktree", "add", "-q", tree := lib.with_name("fix"))

    def offers(editor):
        tools = editor.request("tools/list")["result"]["tools"]
        return tools, {each["name"].partition("_")[2] for each in tools if "all" in each["inputSchema"]["properties"]}

    with Editor(lone_daemon, cwd=lib) as editor:
        editor.initialize()
        assert not offers(editor)[1]
        for arguments in ({"all": True}, {"project": str(app)}, {"project": "../app"}):
            text, failed = editor.call("codegraph_search", query="Cart", **arguments)
            assert failed
            assert "editors_see_others" in text
        assert str(app) not in editor.call("codegraph_search", query="Cart", project="nowhere")[0]
        assert "views.py" in editor.call("codegraph_search", query="View", project=str(tree))[0]
    (lib / "scratch").mkdir()
    with Editor(lone_daemon, cwd=lib / "scratch") as editor:
        editor.initialize()
        (lib / "scratch").rmdir()
        text, failed = editor.call("codegraph_search", query="Cart")
        assert failed
        assert text.endswith(f"scratch does not exist. The workspace is {lib}.")
    lone_daemon.client().config_set("editors_see_others", "true")
    try:
        with Editor(lone_daemon, cwd=lib) as editor:
            instructions = editor.initialize()["instructions"]
            tools, with_all = offers(editor)
            assert with_all == {"search", "callers", "impact", "routes", "affected", "changes"}
            assert len(instructions) + len(json.dumps(tools)) < 8000
            assert "app/shop.py" in editor.call("codegraph_callers", symbol="render", all=True)[0]
            assert "shop.py" in editor.call("codegraph_search", query="Cart", project=str(app))[0]
    finally:
        lone_daemon.client().config_unset("editors_see_others")


def test_a_busy_workspace_is_named_and_answers_from_its_last_snapshot(new_daemon, tmp_path):
    slow = SlowRepository(tmp_path)
    slow.release()
    client = new_daemon(slow.env).client(write_files(tmp_path.resolve() / "notes", {"a.py": "def net_price(): ...\n"}))
    client.init()
    client.init(slow.root)
    (tmp_path / "gate").touch()
    try:
        write_files(slow.root, {".gitignore": "build/\n"})
        reply = client.callers("net_price", all=True)
    finally:
        slow.release()
    assert list(reply.across.workspaces) == ["notes", "repository"]
    assert any(note.startswith("repository: The index is catching up") for note in reply.notes)


def test_only_the_daemons_own_links_to_workspaces_are_followed(tmp_path, monkeypatch):
    top = tmp_path.resolve()
    monkeypatch.setenv("CG_HOME", str(top / "home"))
    lib = write_files(top / "lib", {"a.py": "inside"})
    (lib / "out").symlink_to(write_files(top / "outside", {"b.py": "outside"}))
    joined, look_alike = top / "home/across/key/roots", top / "clone/across/key/roots"
    for root in (joined, look_alike):
        root.mkdir(parents=True)
        (root / "lib").symlink_to(lib)
    assert read_file(joined, "lib/a.py") == b"inside"
    assert read_file(joined, "lib/out/b.py") is None
    assert read_file(look_alike, "lib/a.py") is None
