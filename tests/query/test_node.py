import pytest

from cg.protocol.questions import Node


def names(symbols):
    return [symbol.id.partition("#")[2] for symbol in symbols]


def test_a_class_has_its_doc_members_and_subtypes(shop):
    [field] = shop.node("Field").definitions
    assert field.doc == "One column."
    assert [member.name for member in field.members if member.kind != "field"] == ["__init__", "prepare", "clean"]
    assert names(field.subtypes) == ["CharField", "DateField"]
    assert names(shop.node("SlugField").definitions[0].bases) == ["CharField"]


def test_overrides_are_followed_to_the_end_both_ways(shop):
    assert names(shop.node("SlugField.prepare").definitions[0].overrides) == ["CharField.prepare", "Field.prepare"]
    below = shop.node("Field.prepare").definitions[0].overridden_by
    assert names(below) == ["CharField.prepare", "DateField.prepare", "SlugField.prepare"]


def test_a_file_gives_its_outline(shop):
    assert names(shop.node("shop/cart.py").definitions[0].members) == ["Cart", "Order", "checkout"]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("latin-1", "\r")])
def test_source_has_line_numbers_whatever_its_encoding(project, encoding, newline):
    content = newline.join(["# \f", "def f():", "    return 'é'", ""]).encode(encoding)
    text = project({"caf\udce9.py": content}).text(Node("f", source=True))
    assert text.splitlines() == ["caf\\xe9.py#f:2-3", "2\tdef f():", "3\t    return 'é'"]


def test_long_source_is_cut_and_can_be_paged(project):
    long = project({"a.py": "def f():\n" + "    print('a line of some length')\n" * 500})
    assert len(long.text(Node("f", source=True))) < 8000
    numbers, offset = [], 0
    while offset is not None:
        [definition] = long.node("f", source=True, offset=offset).definitions
        numbers += [line.line for line in definition.source]
        offset = definition.page.next_offset
    assert numbers == list(range(1, 502))


def test_classes_that_extend_each_other_get_an_answer(project):
    circle = project(
        {
            "a.py": "from b import B\nclass A(B):\n  def __init__(s): pass\n",
            "b.py": "from a import A\nclass B(A): pass\n",
        }
    )
    assert circle.node("B.missing").symbols == []
    assert "b.py#B" in [dependent.id for dependent in circle.impact("A").dependents]
    assert circle.callers("A.__init__").calls == []
