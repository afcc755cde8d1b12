"""The least of an MCP client, so that latencies are the server's.

Invariant: an answer that lacks what was asked for is an error, so no figure times a failure.
"""

import json
import subprocess
from pathlib import Path
from typing import Any

from tools import Tool, ToolError


class Editor:
    def __init__(self, tool: Tool, root: Path, *options: str) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            [*tool.mcp_command, *options], cwd=root, env=tool.env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        self._last_id = 0
        client = {"name": "bench", "version": "1"}
        self._request("initialize", {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": client})
        self._send({"method": "notifications/initialized"})

    def ask(self, tool: str, wanted: str = "", **arguments: str) -> str:
        return self.call(f"codegraph_{tool}", wanted, **arguments)

    def call(self, tool: str, wanted: str = "", **arguments: str) -> str:
        result = self._request("tools/call", {"name": tool, "arguments": arguments})
        text = "".join(block.get("text", "") for block in result["content"])
        if result.get("isError") or wanted not in text:
            raise ToolError(f"{tool} {arguments} failed, or its answer lacks {wanted!r}: {text[:200]}")
        return text

    def close(self) -> None:
        self._process.communicate(timeout=10)

    def _send(self, message: dict[str, Any]) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()

    def _request(self, method: str, params: dict[str, Any]) -> Any:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        for reply in map(json.loads, self._process.stdout or ()):
            if reply.get("id") == self._last_id and "method" not in reply:
                if "error" in reply:
                    raise ToolError(f"{method}: {reply['error']}")
                return reply["result"]
        raise ToolError(f"{method}: the server closed its output")
