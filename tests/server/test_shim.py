"""`cg-mcp`, line by line."""

import json
import os
import signal
import socket

import pytest

from cg.protocol.catalog import TOOLS
from cg.protocol.messages import MAX_INCOMING_BYTES
from cg.protocol.version import VERSION
from support.daemon import wait_until, write_files
from support.editor import INITIALIZE, Editor
from support.transport import SHOP, framed, read_frame


def editors(client, root):
    return client.status(root).workspaces[0].editors


def test_a_tool_gives_the_text_of_its_command(daemon, shop):
    with Editor(daemon, cwd=shop / "shop") as editor:
        assert editor.initialize()["protocolVersion"] == "2024-11-05"
        reply = editor.request("tools/call", name="codegraph_callers", arguments={"symbol": "net_price"})["result"]
    assert "structuredContent" not in reply
    assert reply["content"][0]["text"] + "\n" == daemon.cg("callers", "net_price", cwd=shop).stdout


def test_an_unregistered_folder_connects_and_works_once_registered(daemon, client, tmp_path):
    with Editor(daemon, cwd=write_files(tmp_path, SHOP)) as editor:
        editor.initialize()
        text, failed = editor.call("codegraph_search", query="net_price")
        assert failed
        assert "cg init" in text
        assert "cg init" in editor.call("codegraph_status")[0]
        client.init(tmp_path)
        assert editors(client, tmp_path) == 1
        assert "shop/prices.py" in editor.call("codegraph_search", query="net_price")[0]
    client.remove(tmp_path)


def test_editors_share_a_workspace_and_one_outside_any_may_choose(daemon, client, shop, workspace):
    other = workspace({"stock.py": "def restock(): ...\n"})
    with Editor(daemon, "--project", shop) as first, Editor(daemon, cwd=shop) as second:
        first.initialize()
        second.initialize()
        assert (editors(client, shop), editors(client, other)) == (2, 0)
        assert "stock.py" not in first.call("codegraph_search", query="restock")[0]
    with Editor(daemon) as unattached:
        unattached.initialize()
        assert "stock.py" in unattached.call("codegraph_search", query="restock", project=str(other))[0]
        text, failed = unattached.call("codegraph_search", query="restock", project=str(shop / other.name))
        assert failed
        assert f"does not exist. The workspace is {shop}." in text
    wait_until(lambda: editors(client, shop) == 0)


def test_bad_input_gets_an_error_and_the_session_goes_on(daemon, shop):
    with Editor(daemon, cwd=shop) as editor:
        editor.initialize()
        for tool, arguments, said in [
            ("codegraph_dance", {}, "codegraph_search"),
            ("codegraph_search", {}, "`query`"),
            ("codegraph_search", {"query": "x", "limit": "many"}, "`limit`"),
            ("codegraph_node", {"name": "x"}, "symbol"),
        ]:
            text, failed = editor.call(tool, **arguments)
            assert failed
            assert said in text
        editor.write(b"\xff not JSON")  # It has no id, so it gets no reply.
        assert "error" in editor.request("tools/call", name="codegraph_search", arguments={"query": "\ud800"})
        assert "error" in editor.request("tools/call", name="x" * 2 * MAX_INCOMING_BYTES)
        assert "net_price" in editor.call("codegraph_search", query="net_price", limit="1", offset=None)[0]


def test_replies_still_come_after_the_input_closes(daemon, shop):
    calls = [("initialize", INITIALIZE), ("tools/list", {}), ("tools/call", {"name": "codegraph_files"})]
    lines = [{"jsonrpc": "2.0", "id": at, "method": name, "params": params} for at, (name, params) in enumerate(calls)]
    done = daemon.run("cg-mcp", cwd=shop, input="\n".join(map(json.dumps, lines)))
    assert done.returncode == 0
    assert sorted(reply["id"] for reply in map(json.loads, done.stdout.splitlines()) if "result" in reply) == [0, 1, 2]


@pytest.mark.parametrize(("options", "said"), [(["--tools", "graph,dance"], "'dance'"), (["--projekt=x"], "projekt")])
def test_wrong_options(daemon, options, said):
    done = daemon.run("cg-mcp", *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


def test_the_tools_are_read_only_and_leave_room_for_thirteen(daemon):
    with Editor(daemon) as editor:
        instructions = editor.initialize()["instructions"]
        tools = editor.request("tools/list")["result"]["tools"]
    assert {tool["name"] for tool in tools} == {name for name, each in TOOLS.items() if each.toolset == "graph"}
    assert all(tool["annotations"]["readOnlyHint"] and "project" in tool["inputSchema"]["properties"] for tool in tools)
    assert len(instructions) + len(json.dumps(tools)) * max(1, 13 / len(tools)) < 8000


@pytest.mark.parametrize(
    "params",
    [
        {"name": "codegraph_callers", "arguments": {"symbol": "net_price"}},
        {"name": "codegraph_search", "arguments": {"query": 'é\n"'}, "_meta": {"editor/own": 1, "progressToken": 0}},
        {"name": "codegraph_callers", "arguments": {"symbol": 5}},
        {"name": "codegraph_files", "arguments": None},
        {"name": "codegraph_files", "arguments": []},
        {"name": "codegraph_files", "_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}},
        {"name": "codegraph_files", "_meta": {"progressToken": None}},
        {"name": "no_such_tool"},
        {},
    ],
)
def test_a_later_call_is_answered_as_a_first_one_is(daemon, shop, params):
    with Editor(daemon, cwd=shop) as editor:
        editor.initialize()
        first = editor.request("tools/call", **params)
        editor.call("codegraph_status")
        later = editor.request("tools/call", **params)
    assert later | {"id": first["id"]} == first


@pytest.mark.parametrize("is_first_call", [True, False])
def test_a_call_reports_progress_and_can_be_cancelled(slow, is_first_call):
    with slow.daemon.popen("cg", "init", slow.root), Editor(slow.daemon, cwd=slow.root) as editor:
        try:
            editor.initialize()
            wait_until(lambda: slow.daemon.client().status().workspaces)
            if not is_first_call:
                editor.call("codegraph_status")
            call = editor.send("tools/call", name="codegraph_files", _meta={"progressToken": "files"})
            assert editor.receive()["params"]["progressToken"] == "files"
            editor.notify("notifications/cancelled", requestId=call)
            ping = editor.send("ping")
            while (reply := editor.receive()).get("id") != ping:
                assert "result" not in reply
        finally:
            slow.release()
        assert "prices.py" in editor.call("codegraph_files")[0]


def test_the_session_outlives_a_crash_and_leaves_a_stopped_daemon_stopped(new_daemon):
    daemon = new_daemon(start=False)
    with Editor(daemon) as editor:
        editor.initialize()
        first = daemon.pid
        os.kill(first, signal.SIGSTOP)
        call = editor.send("tools/call", name="codegraph_status")
        os.kill(first, signal.SIGKILL)
        reply = editor.receive()
        assert (reply["id"], reply["result"]["isError"]) == (call, False)
        assert daemon.pid not in (None, first)

        daemon.cgd("stop")
        assert editor.request("ping")["result"] == {}
        assert daemon.pid is None


def test_a_daemon_that_cannot_start_is_the_reply(new_daemon, tmp_path):
    (tmp_path / "file").touch()
    with Editor(new_daemon({"CG_HOME": str(tmp_path / "file/home")}, start=False)) as editor:
        assert "Set CG_HOME" in editor.request("initialize", **INITIALIZE)["error"]["message"]


@pytest.fixture
def mock_daemon(new_daemon):
    """An editor, and a function that accepts its shim's next connection in the daemon's place."""
    daemon = new_daemon(start=False)
    daemon.home.mkdir()

    def accept():
        with listener.accept()[0] as connection:
            stream = connection.makefile("rwb")
        read_frame(stream)
        stream.write(framed({"version": VERSION, "refusal": None, "writing_tools": ["writes"]}))
        stream.flush()
        return stream

    listener = socket.create_server(str(daemon.home / "daemon.sock"), family=socket.AF_UNIX)
    with listener, Editor(daemon) as editor:
        yield editor, accept


def test_a_request_is_sent_again_once_and_half_a_reply_is_dropped(mock_daemon):
    editor, accept = mock_daemon
    call = editor.send("tools/call", name="reads")
    for _ in range(2):
        with accept() as stream:
            assert json.loads(stream.readline())["id"] == call
            stream.write(b'{"jsonrpc": "2.0", "id": 1, "res')
    reply = editor.receive()
    assert reply["id"] == call
    assert "went away" in reply["error"]["message"]


def test_a_write_and_a_cancelled_request_are_not_sent_again(mock_daemon):
    editor, accept = mock_daemon
    write, cancelled, read = (editor.send("tools/call", name=name) for name in ("writes", "reads", "reads"))
    editor.notify("notifications/cancelled", requestId=cancelled)
    with accept() as stream:
        assert [json.loads(stream.readline()).get("id") for _ in range(4)] == [write, cancelled, read, None]
    assert editor.receive()["id"] == write
    with accept() as stream:
        assert json.loads(stream.readline())["id"] == read
