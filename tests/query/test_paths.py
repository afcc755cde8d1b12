"""Paths from one symbol to another."""

import json
from textwrap import dedent

import pytest

from cg.protocol.errors import UsageError
from cg.protocol.paths import Path
from support.daemon import write_files

FILES = {
    "app.py": """\
        import threading


        def sink():
            pass


        def ready():
            return True


        def guarded(user, items):
            if user.active:
                while items:
                    sink()
            else:
                ready()


        def near():
            sink()
            sink()


        def middle():
            near()


        def choice():
            middle()
            near()
            sink()


        def later():
            threading.Thread(target=near)


        TABLE = {"near": near}
        ANSWER = ready()


        def looks_up(name):
            TABLE[name]
            return ANSWER


        def loop():
            loop_back()


        def loop_back():
            loop()


        def blind(anything):
            anything.unrelated()
            anything.middle()


        def before_blind():
            blind(None)


        if threading.TIMEOUT_MAX:
            def defined_in_a_branch():
                sink()


        def twice_blind(anything):
            anything.blind()


        class Chain:
            def __init__(self, handler):
                self.handler = handler

            def run(self, anything):
                anything.unrelated()
                self.handler()
        """,
    "stores.py": """\
        from app import ready, sink


        class Store:
            def __init__(self):
                ready()

            def save(self):
                pass

            @property
            def size(self):
                return sink()


        class Disk(Store):
            def save(self):
                sink()


        class Memory(Store):
            def save(self):
                super().save()


        def keep(store: Store):
            store.save()


        def build():
            return Disk()


        def measure(store: Store):
            return store.size
        """,
    "tests/test_stores.py": """\
        from app import loop
        from stores import Store, keep


        class Fake(Store):
            def save(self):
                loop()


        def test_keep():
            keep(Fake())
        """,
    "go.mod": "module example\n",
    "main.go": """\
        package main

        func attempt() error { return nil }
        func report(err error) {}
        func start() {
            if err := attempt(); err != nil {
                report(err)
            }
        }
        """,
    "page.tsx": """\
        function first() { return true; }
        function second() { return true; }
        function act() {}
        function Button() { act(); return null; }
        export function Page(open: boolean) {
          if (first()) {
            return <Button />;
          } else if (second()) {
            return null;
          }
        }
        """,
}


@pytest.fixture(scope="module")
def app(daemon, tmp_path_factory):
    root = write_files(tmp_path_factory.mktemp("app").resolve(), {name: dedent(text) for name, text in FILES.items()})
    client = daemon.client(root)
    client.init()
    yield client
    client.remove()


def trails(reply):
    return [[f"{hop.kind} {hop.target.partition('#')[2]}" for hop in trail.hops] for trail in reply.paths]


def conditions(reply):
    return [(each.text, each.holds) for each in reply.paths[0].hops[0].conditions]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("keep", "sink", ["call Store.save", "override Disk.save", "call sink"]),
        ("Store.save", "sink", ["override Disk.save", "call sink"]),
        ("build", "ready", ["call Disk", "constructor Store.__init__", "call ready"]),
        ("measure", "sink", ["property Store.size", "call sink"]),
        ("later", "sink", ["callback near", "call sink"]),
        ("looks_up", "sink", ["reference TABLE", "reference near", "call sink"]),
        ("Page", "act", ["element Button", "call act"]),
        ("loop", "loop", ["call loop_back", "call loop"]),
        ("keep", "Disk", ["call Store.save", "override Disk.save"]),
        ("test_keep", "loop", ["call keep", "call Store.save", "override Fake.save", "call loop"]),
    ],
)
def test_each_hop_is_marked_as_what_it_is(app, source, target, expected):
    assert trails(app.path(source, target)) == [expected]


@pytest.mark.parametrize(
    ("source", "target"),
    [("Memory.save", "sink"), ("looks_up", "ready"), ("keep", "loop"), ("build", "sink"), ("loop", "sink")],
    ids=["super is not dispatched", "a read runs no initialiser", "test double", "uncalled member", "cycle"],
)
def test_look_alikes_are_no_paths(app, source, target):
    assert app.path(source, target).paths == []


def test_the_shortest_come_first_and_a_cut_is_told(app):
    reply = app.path("choice", "sink")
    assert trails(reply) == [["call sink"], ["call near", "call sink"], ["call middle", "call near", "call sink"]]
    assert not reply.has_more
    assert app.path("choice", "sink", limit=2).has_more
    assert (reply.paths[1].hops[1].line, reply.paths[1].hops[1].other_lines) == (21, [22])


def test_a_hop_has_the_conditions_around_its_line_and_no_others(app):
    assert conditions(app.path("guarded", "sink")) == [("user.active", True), ("items", True)]
    assert conditions(app.path("guarded", "ready")) == [("user.active", False)]
    assert conditions(app.path("defined_in_a_branch", "sink")) == []
    assert conditions(app.path("Page", "Button")) == [("first()", True)]
    assert conditions(app.path("Page", "first")) == []
    assert conditions(app.path("start", "attempt")) == []
    assert conditions(app.path("start", "report")) == [("err != nil", True)]
    assert conditions(app.path("Page", "second")) == [("first()", False)]


def test_the_text_shows_lines_conditions_and_marks(app):
    assert app.text(Path("guarded", "sink")).splitlines() == [
        "Path 1, 1 hop:",
        "app.py#guarded",
        "  15: sink()",
        "    when user.active",
        "    when items",
        "app.py#sink:4-5 def sink()",
    ]
    assert "  36 [handed over as a callback]: threading.Thread(target=near)" in app.text(Path("later", "sink"))
    assert "  [overridden by] stores.py:17\nstores.py#Disk.save" in app.text(Path("keep", "sink"))


def test_without_a_path_the_open_call_that_may_lead_on_is_shown(app):
    reply = app.path("before_blind", "sink")
    [end] = reply.loose_ends
    assert (reply.paths, end.name, end.line, end.namesake) == ([], "middle", 58, "app.py#middle")
    assert [hop.target for hop in end.hops] == ["app.py#blind"]
    assert "  58 [not linked]: anything.middle()" in app.text(Path("before_blind", "sink"))
    assert [end.name for end in app.path("before_blind", "loop").loose_ends] == ["unrelated", "middle"]
    assert "  app.py#blind:57: anything.unrelated()" in app.text(Path("before_blind", "loop"))


def test_a_trail_may_be_lost_twice_or_in_a_variable(app):
    assert [end.namesake for end in app.path("twice_blind", "near").loose_ends] == ["app.py#blind"]
    assert [end.name for end in app.path("Chain.run", "sink").loose_ends] == ["handler", "unrelated"]


def test_a_path_the_other_way_is_pointed_out(app):
    assert app.path("sink", "choice").is_reversed
    assert not app.path("sink", "loop").is_reversed


def test_unknown_ambiguous_and_empty_names(app):
    assert app.text(Path("choise", "sink")).startswith("Symbol not found: choise. Near names:\napp.py#choice")
    assert "symbols are named save" in app.text(Path("save", "sink"))
    with pytest.raises(UsageError, match="empty"):
        app.path("choice", " ")


def test_a_walk_that_meets_its_bound_says_so(daemon, workspace):
    chain = "".join(f"def f{number}(): f{number + 1}()\n" for number in range(60))
    root = workspace({"chain.py": chain + "def g(): pass\n"})
    answer = daemon.cg("path", "f0", "g", "--json", cwd=root)
    assert "stopped at its bound" in json.loads(answer.stdout)["notes"][0]
    near = daemon.client(root).path("f20", "g")
    assert (near.notes, near.is_exhaustive) == ([], True)
