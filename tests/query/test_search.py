import pytest

from cg.client import UsageError
from cg.protocol.questions import Search


def found(reply):
    return [(result.name, result.match) for result in reply.results]


def test_exact_matches_and_production_code_come_first(shop):
    assert found(shop.search("slugify")) == [
        ("slugify", "exact"),
        ("slugify_all", "prefix"),
        ("slugify_twice", "prefix"),
        ("test_slugify", "words"),
    ]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("get user", ("getUserById", "words")),
        ("get_user_by_id", ("getUserById", "words")),
        ("getuserbyid", ("getUserById", "exact")),
        ("Cart.total", ("total", "exact")),
        ("hyphens", ("slugify", "doc")),
        ("heckou", ("checkout", "substring")),
        ("chekcout", ("checkout", "typo")),
    ],
)
def test_each_way_to_match(shop, query, expected):
    assert found(shop.search(query))[0] == expected


def test_text_shows_id_lines_signature_and_the_start_of_the_doc(shop):
    assert shop.text(Search("slugify", limit=1)).splitlines() == [
        "shop/text.py#slugify:1-3 def slugify(value)",
        "  Turn a title into an address.",
        "3 or more left: offset=1",
    ]


def test_filters(shop):
    assert {result.kind for result in shop.search("field", kind="Class").results} == {"class"}
    for path in ("tests", "tests/", "test_*.py", "**/test_text.py"):
        assert [name for name, _ in found(shop.search("slugify", path=path))] == ["slugify_twice", "test_slugify"]
    assert shop.search("slugify", language="Python").results == shop.search("slugify").results


@pytest.mark.parametrize(
    ("misfit", "hint"), [({"kind": "klass"}, "class"), ({"language": "py"}, "python"), ({"path": "sho"}, "path")]
)
def test_a_filter_that_nothing_could_pass_is_named(shop, misfit, hint):
    reply = shop.search("slugify", **misfit)
    assert reply.results == []
    assert hint in reply.notes[0]


@pytest.mark.parametrize("query", ['"', "%", "'; DROP TABLE symbols; --", "name : zebra*", "NEAR(", "total OR slugify"])
def test_operators_are_text(shop, query):
    assert shop.search(query).results == []


def test_empty_and_huge_queries_are_refused(shop):
    for query in ("", "word " * 1000):
        with pytest.raises(UsageError, match="query"):
            shop.search(query)


def test_pages_hold_each_result_once(project):
    names = [f"{prefix}_{number}" for prefix in ("load", "pre_load") for number in range(130)]
    many = project({"a.py": "".join(f"def {name}(): pass\n" for name in names)})
    seen, offset = [], 0
    while offset is not None:
        reply = many.search("load", offset=offset)
        seen += [result.name for result in reply.results]
        offset = reply.page.next_offset
    assert seen == names
    assert (reply.page.total, reply.total_is_exact) == (260, True)
    assert many.search("load", offset=2**63).results == []


def test_a_typo_finds_the_case_that_was_typed_first(project):
    client = project({"a.py": "def paginator(): ...\nclass Paginator: ...\n"})
    assert [client.search(typed).results[0].name for typed in ("Paginatr", "paginatr")] == ["Paginator", "paginator"]
