"""Which tests `affected` names, in what order, and how it behaves in a pipeline."""

import pytest

from cg.protocol.reviewing import Affected
from support.daemon import write_files
from support.repository import commit, dedented, edit, git, restore

FILES = {
    "shop/__init__.py": "from shop.tax import rate, rounded\nfrom shop.text import slug\n",
    "shop/tax.py": """
        from json import loads

        def rate(region):
            return 1

        def rounded(value):
            return loads(value)
        """,
    "shop/text.py": "def slug(text):\n    return text\n",
    "shop/cart.py": """
        from shop import rate

        class Cart:
            # What a customer has chosen.
            def total(self):
                return rate("eu")

            def clear(self):
                return 0

            def __len__(self):
                return 2

        def reset(cart: Cart):
            cart.clear()
            cart.total()
        """,
    "shop/sinks.py": """
        class Sink:
            def flush_all(self):
                return "base"

        class Disk(Sink):
            def flush_all(self):
                return "disk"

        def drain(sink: Sink):
            sink.flush_all()
        """,
    "shop/filters.py": "import library\n\n@library.register\ndef shout_loudly(text):\n    return text\n",
    "shop/db.py": "def connect():\n    return 1\n",
    "shop/limits.py": "def most():\n    return 9\n\nMOST = most()\n\ndef other():\n    pass\n",
    "shop/café menu.py": "def menu():\n    pass\n",
    "shop/rates.csv": "eu,1\n",
    "shop/table.py": "def table():\n    return open('rates.csv')\n",
    "tests/helpers.py": "from shop import slug\n\ndef slugged():\n    return slug('a')\n",
    "tests/test_tax.py": "from shop import rate\n\ndef test_rate():\n    rate('eu')\n",
    "tests/test_a_rates.py": "from shop import rate\n\ndef test_us():\n    rate('us')\n",
    "tests/test_rounding.py": "import shop\n\ndef test_rounded():\n    shop.rounded('1')\n",
    "tests/test_slugs.py": "from helpers import slugged\n\ndef test_slug():\n    slugged()\n",
    "tests/test_totals.py": "from shop.cart import Cart\n\ndef test_total():\n    Cart().total()\n",
    "tests/test_size.py": "from shop.cart import Cart\n\ndef test_size():\n    len(Cart())\n",
    "tests/test_drain.py": "from shop.sinks import drain\n\ndef test_drain(sink):\n    drain(sink)\n",
    "tests/test_unknown.py": "def test_flush(thing):\n    thing.flush_all()\n",
    "tests/test_pages.py": "def test_page(render):\n    render('{{ a|shout_loudly }}')\n",
    "tests/test_other.py": "from shop.limits import other\n\ndef test_other():\n    other()\n",
    "tests/test_reading.py": "from shop.table import table\n\ndef test_table():\n    table()\n",
    "tests/test_café menu.py": "def test_menu():\n    pass\n",
    "tests/db/conftest.py": "from shop.db import connect\n\ndef database():\n    return connect()\n",
    "tests/db/test_query.py": "def test_query(database):\n    pass\n",
    "tests/db/deep/test_any.py": "def test_any():\n    pass\n",
    "go/go.mod": "module example.com/shop\n",
    "go/tax/tax.go": "package tax\n\nfunc Rate() int { return 1 }\n\nfunc init() { println(2) }\n",
    "go/tax/eu_test.go": "package tax\n\nfunc TestEu() { Rate() }\n",
    "go/tax/us_test.go": "package tax\n\nfunc TestUs() {}\n",
    "web/index.ts": "export { add } from './add';\nexport * from './sub';\n",
    "web/add.ts": "export function add() { return 1; }\n",
    "web/sub.ts": "export function sub() { return 1; }\n",
    "web/plus.test.ts": "import { add } from './index';\ntest('adds', () => { add(); });\n",
    "web/minus.test.ts": "import { sub } from './index';\ntest('takes', () => { sub(); });\n",
    "rs/Cargo.toml": '[package]\nname = "shop"\n',
    "rs/src/lib.rs": "mod sum;\npub fn one() -> u32 { 1 }\n",
    "rs/src/sum.rs": "#[cfg(test)]\nmod tests {\n    #[test]\n    fn sums() { crate::one(); }\n}\n",
}
RATE_TESTS = ["tests/test_tax.py", "tests/test_a_rates.py", "tests/test_totals.py"]


@pytest.fixture(scope="module")
def committed(client, tmp_path_factory):
    folder = commit(write_files(tmp_path_factory.mktemp("affected").resolve(), dedented(FILES)))
    client.init(folder)
    yield folder
    client.remove(folder)


@pytest.fixture
def root(committed):
    restore(committed)
    return committed


@pytest.fixture
def ask(daemon, root):
    return daemon.client(root)


def names(reply, *, possible):
    return {test.file.rpartition("/")[2].removeprefix("test_") for test in reply.tests if test.possible == possible}


# Each case has its edits, the test files that edges lead to, and those that are only possible.
CASES = {
    "one function of two": ({"shop/tax.py": ("loads(value)", "loads(value) + 1")}, "rounding.py", "tax.py"),
    "through a helper, which is no test": ({"shop/text.py": ("return text", "return ''")}, "slugs.py", ""),
    "an import swapped": ({"shop/tax.py": ("from json", "from yaml")}, "rounding.py", "tax.py"),
    "an import added to a barrel": ({"shop/__init__.py": ("import slug", "import slug\nimport os")}, "", ""),
    "a comment in a class": ({"shop/cart.py": ("has chosen", "chose")}, "", ""),
    "a method that the project calls": ({"shop/cart.py": ('"eu"', '"us"')}, "totals.py", ""),
    "an operator": ({"shop/cart.py": ("return 2", "return 3")}, "", "size.py totals.py"),
    "an override": ({"shop/sinks.py": ('"disk"', "1")}, "drain.py", "unknown.py"),
    "a registered function": ({"shop/filters.py": ("return text", "return 1")}, "", "pages.py"),
    "a fixture": ({"shop/db.py": ("1", "2")}, "", "query.py any.py"),
    "run on import": ({"shop/limits.py": ("9", "8")}, "", "other.py"),
    "a removed file": ({"shop/table.py": None}, "reading.py", ""),
    "a removed conftest": ({"tests/db/conftest.py": None}, "", "query.py any.py"),
    "a removed registered function": ({"shop/filters.py": "import library\n"}, "", "pages.py"),
    "a barrel that grows": (
        {"web/index.ts": ("export *", "export * from './new';\nexport *"), "web/new.ts": ""},
        "",
        "",
    ),
    "a removed test": ({"tests/test_tax.py": None}, "", ""),
    "a new test": ({"tests/test_new.py": "def test_new():\n    pass\n"}, "new.py", ""),
    "a data file": ({"shop/rates.csv": ("1", "2")}, "", "reading.py"),
    "go": ({"go/tax/tax.go": ("return 1", "return 2")}, "eu_test.go", "us_test.go"),
    "go's init": ({"go/tax/tax.go": ("(2)", "(3)")}, "", "eu_test.go us_test.go"),
    "a typescript barrel": ({"web/add.ts": ("1", "2")}, "plus.test.ts", ""),
    "rust's inline tests": ({"rs/src/lib.rs": ("{ 1 }", "{ 2 }")}, "sum.rs", ""),
}


@pytest.mark.parametrize("case", CASES)
def test_a_diff_selects(ask, root, case):
    edits, linked, possible = CASES[case]
    edit(root, edits)
    reply = ask.affected()
    assert (names(reply, possible=False), names(reply, possible=True)) == (set(linked.split()), set(possible.split()))


def test_the_nearest_come_first_each_with_its_chain(ask, root):
    edit(root, {"shop/tax.py": ("return 1", "return 2")})
    reply = ask.affected(files=["shop/tax.py"])
    assert (reply.files, reply.narrowed) == (RATE_TESTS, ["shop/tax.py"])
    assert [(hop.symbol, hop.relation, hop.line) for hop in reply.tests[2].chain] == [
        ("tests/test_totals.py#test_total", "call", 4),
        ("shop/cart.py#Cart.total", "call", 6),
        ("shop/tax.py#rate", "changed", None),
    ]
    assert "tests/test_totals.py: test_total → Cart.total → rate" in ask.text(Affected())


def test_a_file_with_no_diff_counts_whole_but_not_through_the_barrel(ask):
    reply = ask.affected(files=["shop/tax.py"])
    assert (set(reply.files), reply.narrowed) == ({*RATE_TESTS, "tests/test_rounding.py"}, [])
    assert ask.affected(files=["web/sub.ts"]).files == ["web/minus.test.ts"]
    assert set(ask.affected(files=["web/index.ts"]).files) == {"web/minus.test.ts", "web/plus.test.ts"}


def test_a_conftest_applies_below_itself_only(ask):
    assert ask.affected(files=["tests/db/conftest.py"]).files == ["tests/db/test_query.py", "tests/db/deep/test_any.py"]


def test_a_cut_is_made_on_request_and_is_told(ask, root):
    edit(root, {"shop/tax.py": ("return 1", "return 2")})
    near = ask.affected(depth=1)
    assert near.files == RATE_TESTS[:2]
    assert "Left out" in near.notes[0]
    second = ask.affected(limit=1, offset=1)
    assert (second.files, second.page.total, second.page.next_offset) == (RATE_TESTS[1:2], 3, 2)


def test_what_cannot_be_judged_is_said(ask):
    reply = ask.affected(files=["go/go.mod", "shop/nothing.py", "shop/text.py"])
    assert [each.file for each in reply.unjudged] == ["go/go.mod", "shop/nothing.py"]
    assert "Cannot judge shop/nothing.py: no such file" in ask.text(Affected(files=["shop/nothing.py"]))


@pytest.mark.parametrize("options", [(), ("-z",)])
def test_a_pipeline_from_git(daemon, root, options):
    edit(root, {"shop/café menu.py": ("pass", "return 1"), "shop/table.py": None, "go/go.mod": "module other\n"})
    listing = git(root, "diff", "--name-only", *options, "HEAD", "--", "shop", "go").decode()
    assert ("\0" if options else "\\303") in listing
    done = daemon.run("cg", "affected", "--stdin", "--quiet", *options, cwd=root, input=listing)
    assert done.stdout.split("\0" if options else "\n") == ["tests/test_reading.py", "tests/test_café menu.py", ""]
    assert done.stderr.startswith("Cannot judge go/go.mod")


def test_an_empty_pipe_names_nothing_whatever_has_changed(daemon, root):
    edit(root, {"shop/tax.py": ("return 1", "return 2")})
    done = daemon.run("cg", "affected", "--stdin", "--quiet", cwd=root)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_name_may_start_from_the_current_folder(daemon, root):
    assert daemon.cg("affected", "-q", "text.py", cwd=root / "shop").stdout == "tests/test_slugs.py\n"
