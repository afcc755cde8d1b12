"""The `intel` toolset through the real shim, and `summary`."""

import json

import pytest

from cg.protocol.intel import Summary
from support.editor import Editor


@pytest.fixture(scope="module")
def editor(daemon, shop):
    with Editor(daemon, "--tools", "intel", cwd=shop.status().workspaces[0].root) as attached:
        attached.initialize()
        yield attached


@pytest.fixture
def ask(editor):
    def call(tool, **arguments):
        text, failed = editor.call(tool, **arguments)
        assert not failed, text
        return json.loads(text)

    return call


def names(symbols):
    return [symbol["fqName"] for symbol in symbols]


def test_the_tools_have_the_arguments_that_prompts_expect(editor):
    tools = editor.request("tools/list")["result"]["tools"]
    assert {tool["name"]: set(tool["inputSchema"]["properties"]) - {"project"} for tool in tools} == {
        "search_symbols": {"query", "k", "kind"},
        "get_symbol_context": {"symbolId", "symbol", "radius"},
        "find_callers": {"symbolId", "symbol", "k"},
        "find_callees": {"symbolId", "symbol", "k"},
        "analyze_impact": {"symbolId", "symbol", "depth"},
        "search_code_semantic": {"query", "k", "pathPrefix"},
        "summarize_module": {"filePath", "module"},
        "get_minimal_context_for_task": {"task", "mode", "maxFiles"},
        "trace_execution_flow": {"entryKind", "value", "method", "mode", "maxDepth"},
        "trace_route_flow": {"method", "path"},
    }


def test_search_symbols(ask):
    found = ask("search_symbols", query="slugify", k=2, kind="function")
    assert found["results"][0] == {
        "symbolId": "shop/text.py#slugify",
        "name": "slugify",
        "fqName": "slugify",
        "kind": "function",
        "filePath": "shop/text.py",
        "startLine": 1,
        "endLine": 3,
        "signature": "def slugify(value)",
        "score": 1,
    }
    assert (len(found["results"]), found["notes"]) == (2, ["There are more results: raise k."])
    assert ask("search_symbols", query="zzzzzzzz") == {"results": []}


def test_callers_and_callees_are_symbols_with_their_lines(ask):
    found = ask("find_callers", symbol="Order#total")
    assert found["target"]["symbolId"] == "shop/cart.py#Order.total"
    assert [(each["fqName"], each["lines"]) for each in found["callers"]] == [("checkout", [13, 14])]
    found = ask("find_callees", symbolId="shop/cart.py#checkout", k=1)
    assert (found["source"]["name"], names(found["callees"])) == ("checkout", ["Cart.total"])
    assert found["notes"][0].startswith("1 more callees")


def test_possible_calls_are_kept_apart(ask):
    possible = [{"name": "prepare", "filePath": "shop/views.py", "line": 10}]
    callers = ask("find_callers", symbol="DateField.prepare")
    assert (names(callers["callers"]), callers["possibleCalls"]) == (["Field.clean"], possible)
    impact = ask("analyze_impact", symbol="DateField.prepare")
    assert "show" not in names(impact["impacted"]) and impact["possibleCalls"] == possible


def test_radius_and_depth_set_how_far_an_answer_goes(ask):
    assert names(ask("get_symbol_context", symbol="show")["callers"]) == ["page"]
    assert names(ask("get_symbol_context", symbol="show", radius=10**9)["callers"]) == ["page", "site"]
    assert "slugify" in names(ask("get_symbol_context", symbol="page", radius=2)["callees"])
    assert names(ask("analyze_impact", symbol="show", depth=1)["impacted"]) == ["page"]
    impact = ask("analyze_impact", symbol="show")
    assert [(each["name"], each["distance"]) for each in impact["impacted"]] == [("page", 1), ("site", 2)]


def test_an_ambiguous_name_is_answered_for_one_and_names_the_others(ask):
    found = ask("find_callers", symbol="total")
    assert (found["target"]["fqName"], found["otherMatches"]) == ("Order.total", ["shop/cart.py#Cart.total"])


@pytest.mark.parametrize("tool", ["get_symbol_context", "find_callers", "find_callees", "analyze_impact"])
def test_an_unknown_symbol_gets_near_names(ask, tool):
    found = ask(tool, symbol="slugfy")
    assert (found["error"], names(found["near"])) == ("symbol not found", ["slugify"])


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("find_callers", {}, "Give symbolId or symbol"),
        ("find_callers", {"symbol_id": "x"}, "symbolId"),
        ("search_symbols", {"query": "x", "k": 0}, "`k`"),
        ("search_code_semantic", {"query": " "}, "empty"),
        ("search_code_semantic", {"query": "x" * 50_000}, "Shorten"),
        ("summarize_module", {}, "Give filePath or module"),
        ("get_minimal_context_for_task", {"task": "x", "mode": "all"}, "`mode`"),
    ],
)
def test_a_refusal_is_json_too(editor, tool, arguments, cause):
    text, failed = editor.call(tool, **arguments)
    assert failed and cause in json.loads(text)["error"]


def test_semantic_search_is_off_at_first_and_answers_from_the_text(ask):
    found = ask("search_code_semantic", query="spaces become hyphens")
    assert names(found["results"])[0] == "slugify"
    assert "text ranking" in found["notes"][0] and "embeddings.provider" in found["notes"][0]
    assert ask("search_code_semantic", query='"NEAR( * 价格 OR -')["results"] == []


@pytest.mark.parametrize(
    ("prefix", "files"),
    [
        ("tests/", {"tests/test_text.py"}),
        ("shop/te", {"shop/text.py"}),
        ("*/*text", {"shop/text.py", "tests/test_text.py"}),
        ("sho/", set()),
        ("shop/[tv]", set()),
    ],
)
def test_a_path_prefix_has_only_the_star_as_wildcard(ask, prefix, files):
    found = ask("search_code_semantic", query="slugify", pathPrefix=prefix, k=50)
    assert {each["filePath"] for each in found["results"]} == files


def test_the_context_for_a_task(ask):
    found = ask("get_minimal_context_for_task", task="slugify must turn spaces into hyphens", maxFiles=1)
    assert set(found) == {"readFirst", "thenCheck", "skipForNow", "unknownsToVerify"}
    assert [file["filePath"] for file in found["readFirst"]] == ["shop/text.py"]
    assert [1, 3] in found["readFirst"][0]["lineRanges"]
    assert "tests/test_text.py" in [file["filePath"] for file in found["thenCheck"]]


def test_summarize_module(ask):
    found = ask("summarize_module", filePath="shop/text.py")
    assert (names(found["topSymbols"])[0], found["routes"]) == ("slugify", [])
    assert ask("summarize_module", module="shop.text") == found
    assert len(ask("summarize_module", module="shop")["topSymbols"]) == 12
    assert ask("summarize_module", module="nowhere")["error"] == "module not found"


def test_a_summary_tells_what_crosses_the_border(shop):
    reply = shop.summary("shop/views.py")
    assert (set(reply.uses), reply.used_by) == ({"shop/fields.py", "shop/text.py"}, {})
    folder = shop.summary("shop")
    assert (folder.files, folder.uses, list(folder.used_by)) == (5, {}, ["tests/test_text.py"])
    assert (folder.top_symbols[0].name, folder.top_symbols[0].uses, folder.top_symbols[1].uses) == ("slugify", 1, 0)
    assert shop.summary(".").path == "."
    assert shop.text(Summary("shop/nothing.py")).startswith("No indexed file or folder matches shop/nothing.py.")


def test_a_folder_is_described_by_its_own_doc_and_not_by_that_of_any_file(project):
    files = {"pay/__init__.py": '"""Taking money."""\n', "pay/card.py": '"""Cards."""\ndef charge(): ...\n'}
    client = project(files | {"post/a.py": '"""Letters."""\ndef a(): ...\n', "post/b.py": "def b(): ...\n"})
    assert client.summary("pay").summary.startswith("Taking money. (__init__.py) 2 files (python) with 1 symbol;")
    assert client.summary("pay/card.py").summary.startswith("Cards. 1 file")
    assert client.summary("post").summary.startswith("2 files")


def test_a_name_that_fits_several_modules_means_the_outermost_and_a_glob_means_all(project):
    client = project({"site/db/models/a.py": "A = 1\n", "site/geo/db/models/b.py": "B = 1\n"})
    reply = client.summary("db.models")
    assert (reply.path, reply.files) == ("site/db/models", 1)
    assert reply.notes == ["The name also fits 1 other path, such as site/geo/db/models."]
    assert client.summary("**/models").files == 2
