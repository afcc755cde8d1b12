"""The official MCP client, through the real shim, in both eras of the protocol."""

import subprocess
from contextlib import AsyncExitStack

import anyio
import mcp

from support.daemon import SCRIPTS, write_files


def project(folder, word):
    source = f"def {word}_leaf():\n    pass\n\n\ndef {word}_root():\n    {word}_leaf()\n"
    test = f"from {word} import {word}_root\n\n\ndef test_root():\n    {word}_root()\n"
    root = write_files(folder / word, {f"{word}.py": source, f"test_{word}.py": test})
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m", "1"],
    ):
        subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)
    return write_files(root, {f"{word}.py": f"{source}    return 1\n"})


def questions(word):
    """Each tool's arguments, and something that its answer must hold."""
    return {
        "codegraph_search": ({"query": "leaf"}, f"def {word}_leaf()"),
        "codegraph_node": ({"symbol": f"{word}_root", "source": True}, f"{word}_leaf()"),
        "codegraph_callers": ({"symbol": f"{word}_leaf"}, f"{word}_root"),
        "codegraph_callees": ({"symbol": f"{word}_root"}, f"{word}_leaf"),
        "codegraph_impact": ({"symbol": f"{word}_leaf"}, f"{word}_root"),
        "codegraph_files": ({}, f"{word}.py"),
        "codegraph_explore": ({"query": f"what calls {word}_leaf"}, f"def {word}_leaf()"),
        "codegraph_context": ({"task": f"rename {word}_leaf"}, f"{word}.py"),
        "codegraph_path": ({"source": f"{word}_root", "target": f"{word}_leaf"}, f"{word}_leaf()"),
        "codegraph_routes": ({}, "No routes"),
        "codegraph_trace": ({"value": f"{word}_root"}, f"{word}_leaf"),
        "codegraph_affected": ({}, f"test_{word}.py"),
        "codegraph_changes": ({}, f"{word}_root"),
        "codegraph_status": ({}, f"/{word} "),
    }


async def call_every_tool(editor, word):
    assert {tool.name for tool in (await editor.list_tools()).tools} == set(questions(word))
    for tool, (arguments, expected) in questions(word).items():
        result = await editor.call_tool(tool, arguments)
        assert not result.is_error, result.content
        assert expected in result.content[0].text


def test_two_editors_on_each_of_two_projects_call_every_tool_across_a_restart(new_daemon, tmp_path):
    daemon = new_daemon()
    roots = {word: project(tmp_path, word) for word in ("apple", "birch")}
    for root in roots.values():
        daemon.client().init(root)

    def shim(word):
        env = {name: daemon.env[name] for name in ("HOME", "CG_HOME")}
        return mcp.StdioServerParameters(command=str(SCRIPTS / "cg-mcp"), env=env, cwd=roots[word])

    async def ask_all(editors):
        async with anyio.create_task_group() as tasks:
            for editor, word in editors:
                tasks.start_soon(call_every_tool, editor, word)
        assert [status.editors for status in daemon.client().status().workspaces] == [2, 2]

    async def session():
        async with AsyncExitStack() as stack:
            editors = [
                (await stack.enter_async_context(mcp.Client(shim(word), mode=mode)), word)
                for word in roots
                for mode in ("legacy", "auto")
            ]
            assert {editor.protocol_version for editor, _ in editors} >= {"2025-11-25", "2026-07-28"}
            await ask_all(editors)
            before = daemon.pid
            assert daemon.cgd("restart").returncode == 0
            assert daemon.pid != before
            await ask_all(editors)

    anyio.run(session)
    assert "Traceback" not in (daemon.home / "logs/daemon.log").read_text()
