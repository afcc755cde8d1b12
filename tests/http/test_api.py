"""The JSON API, and MCP through the official client."""

import json

import anyio
import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client

from cg.protocol.catalog import COMMANDS
from support.daemon import write_files


def test_an_operation_answers_as_its_command_does(web):
    printed = json.loads(web.cg("callers", "net_price", "--limit", "2", "--no-tests", "--json", cwd=web.shop).stdout)
    assert len(printed["calls"]) == 2
    for project in ("shop", web.shop, web.shop / "shop"):
        assert web.get("/api/callers", project=project, symbol="net_price", limit=2, tests="false").json == printed
    assert web.post("/api/callers?project=shop", {"symbol": "net_price", "limit": 2}).json == printed
    exported = web.cg("export", cwd=web.shop).stdout
    assert web.get("/api/export", project="shop").text == exported


def test_nothing_that_writes_is_offered(web):
    offered = {each["path"] for each in web.get("/api").json["operations"]}
    assert {"/api/status", "/api/stats", "/api/query", "/api/map/events"} <= offered
    for command, operation in COMMANDS.items():
        if not operation.read_only:
            assert web.post(f"/api/{command.replace(' ', '/')}?project=shop", {}).status == 404


def test_a_mistake_names_its_cure(web):
    cases = [
        (web.get("/api/query", query="x"), 400, "other, shop"),
        (web.get("/api/query", project="shp", query="x"), 404, "other, shop"),
        (web.get("/api/query", project=web.shop / "typo", query="x"), 404, "other, shop"),
        (web.get("/api/query", project="shop", qery="x"), 400, "The arguments are: query"),
        (web.get("/api/events", project="shop", limit="many"), 400, "limit"),
        (web.get("/api/events/none", project="shop"), 404, "no event"),
        (web.post("/api/query?project=shop", []), 400, "JSON object"),
        (web.get("/mcp", project="shop", tools="grap"), 400, "The toolsets are"),
    ]
    for answer, status, words in cases:
        assert (answer.status, words in answer.json["error"]) == (status, True), answer.text


def test_status_stats_and_the_map(web):
    assert len(web.get("/api/status").json["workspaces"]) == 2
    (shop,) = web.get("/api/status", project="shop").json["workspaces"]
    assert [each["file"] for each in shop["details"]["left_out"]] == ["shop/blob.py"]
    assert web.get("/api/stats", project="shop").json["root"] == str(web.shop)
    parent, child = web.events
    assert [each["id"] for each in web.get("/api/events", project="shop", limit=1).json["events"]] == [child]
    assert web.get(f"/api/events/{child}", project="shop").json["parent"]["id"] == parent
    assert ["Tax"] in [plan["themes"] for plan in web.get("/api/plans", project="shop").json["plans"]]


def test_config_changes_only_what_a_project_may_hold(web):
    assert web.post("/api/config?project=other", {"section": "map", "key": "batch_size", "value": 7}).status == 200
    refused = web.post("/api/config?project=other", {"section": "http", "key": "port", "value": "1"})
    assert (refused.status, "cg config set http.port" in refused.text) == (400, True)
    values = {each["key"]: each["value"] for each in web.get("/api/config", project="other").json["settings"]}
    assert (values["map.batch_size"], values["http.port"]) == (7, web.port)


@pytest.mark.parametrize(("mode", "is_modern"), [("legacy", False), ("auto", True)])
def test_the_official_client_calls_tools(web, mode, is_modern):
    outside = write_files(web.scratch / "unregistered", {"a.py": "x = 1\n"})

    async def converse(query, tool, arguments):
        async with httpx2.AsyncClient(headers=web.bearer, trust_env=False, timeout=120) as http:
            transport = streamable_http_client(f"{web.url}/mcp?{query}", http_client=http)
            async with mcp.Client(transport, mode=mode) as editor:
                assert (editor.protocol_version >= "2026") == is_modern
                names = {each.name for each in (await editor.list_tools()).tools}
                result = await editor.call_tool(tool, arguments)
                return names, result.is_error, result.content[0].text

    names, failed, text = anyio.run(converse, f"project={web.shop}", "codegraph_callers", {"symbol": "net_price"})
    assert (failed, "gross_price" in text, "search_symbols" in names) == (False, True, False)
    names, failed, text = anyio.run(converse, "project=other&tools=intel", "search_symbols", {"query": "elsewhere"})
    assert (failed, "other.py" in text, "codegraph_search" in names) == (False, True, False)
    _, failed, text = anyio.run(
        converse, "project=shop&tools=smells", "analyze_python_smells", {"projectPath": str(outside)}
    )
    assert (failed, "not in a registered workspace" in text) == (True, True)
