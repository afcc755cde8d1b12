import pytest

from cg.client import UsageError
from cg.protocol.questions import Callees, Callers, Impact, Node

SLUGIFY = "shop/text.py#slugify"
PREPARE = "shop/fields.py#CharField.prepare"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (SLUGIFY, SLUGIFY),
        ("slugify", SLUGIFY),
        (" slugify() ", SLUGIFY),
        ("SLUGIFY", SLUGIFY),
        ("shop.text.slugify", SLUGIFY),
        ("text.slugify", SLUGIFY),
        ("shop.slugify", SLUGIFY),
        ("shop/text.py:3", SLUGIFY),
        ("./shop/text.py:3:12", SLUGIFY),
        ("text.py:1", SLUGIFY),
        ("shop/text.py#slugify:1-3", SLUGIFY),
        ("CharField.prepare", PREPARE),
        ("CharField#prepare", PREPARE),
        ("CharField::prepare", PREPARE),
        ("shop.fields.CharField.prepare", PREPARE),
        ("shop/fields.py::CharField::prepare", PREPARE),
        ("shop/fields.py:16", PREPARE),
        ("SlugField.clean", "shop/fields.py#Field.clean"),
        ("shop/text.py", "shop/text.py"),
        ("shop/text.py:4", "shop/text.py"),
        ("shop.text", "shop/text.py"),
    ],
)
def test_each_way_to_name_a_symbol(shop, name, expected):
    assert [symbol.id for symbol in shop.node(name).symbols] == [expected]


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("slugfiy", SLUGIFY),
        ("alugify", SLUGIFY),
        ("cart.slugify", SLUGIFY),
        ("shop/cart.py#slugify", SLUGIFY),
        ("CharFeld.prepare", PREPARE),
        ("shop/text.py:999", "shop/text.py"),
        ("shop/txet.py", "shop/text.py"),
    ],
)
def test_an_unknown_name_gets_near_names_and_no_answer_in_its_place(shop, name, meant):
    reply = shop.callers(name)
    assert (reply.symbols, reply.calls) == ([], [])
    assert reply.near[0].id == meant


@pytest.mark.parametrize("question", [Node, Callers, Callees, Impact])
def test_every_question_takes_unknown_ambiguous_and_empty_names(shop, question):
    assert shop.text(question("slugfiy")).startswith(f"Symbol not found: slugfiy. Near names:\n{SLUGIFY}:1-3 ")
    ambiguous = shop.text(question("total"))
    assert ambiguous.startswith("2 symbols have this name")
    assert "shop/cart.py#Cart.total" in ambiguous and "shop/cart.py#Order.total" in ambiguous
    with pytest.raises(UsageError, match="empty"):
        shop.ask(question("  "))


@pytest.mark.parametrize("name", ["#", "::", "/", ".", "a.py:99999999999999999999999", "%", '"', "\0x", "../../x.py"])
def test_odd_names_are_only_unknown(shop, name):
    assert shop.node(name).symbols == []


def test_a_name_with_very_many_symbols_says_how_many_are_left_out(project):
    many = project({f"m{number}.py": "def run(): pass\n" for number in range(14)})
    reply = many.callers("run")
    assert (reply.matches, len(reply.symbols)) == (14, 10)
    assert "14 symbols have this name" in many.text(Callers("run"))


def test_repeats_have_ids_of_their_own(project):
    twice = project({"a.py": "if X:\n    def f(): pass\nelse:\n    def f(): pass\n"})
    assert twice.node("f").matches == 2
    assert [symbol.start_line for symbol in twice.node("a.py#f").symbols] == [2]
    assert [symbol.start_line for symbol in twice.node("a.py#f~2").symbols] == [4]


def test_a_file_that_was_left_out_is_named_as_the_cause(project):
    reply = project({"big.py": "x = 1\n" * 200_000}).node("big.py:3")
    assert reply.notes[0].startswith("big.py is not indexed: ")


def test_where_namesakes_must_be_left_out_those_in_tests_are(project):
    tests = {f"tests/test_{n}.py": "class Model: ...\n" + "class View: ...\n" * (n == 0) for n in range(10)}
    client = project({"app.py": "class Model: ...\nclass View: ...\n", **tests})
    model = client.impact("Model")
    assert ([symbol.id for symbol in model.symbols], model.matches) == (["app.py#Model"], 11)
    assert len(client.impact("View").symbols) == 2
