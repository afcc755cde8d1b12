"""One editor's MCP session, served by the official SDK over the shim's lines or over HTTP.

Invariant: only this module and `mcp_roots` import the SDK. Results are text alone, since editors that
are given structured content show the model that instead.
"""

import itertools
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any, cast

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.types import Receive, Scope, Send

from cg.protocol.errors import OperationError, UsageError
from cg.protocol.intel import INTEL_TOOLS, IntelReply
from cg.protocol.map_replies import MapReply, OutOfTurnError
from cg.protocol.messages import Editor, Progress
from cg.protocol.parameters import build_request
from cg.protocol.version import VERSION
from cgd.server import intel, tools
from cgd.server.channel import HANG_UPS, BadMessageError, Channel
from cgd.server.dispatch import perform, render
from cgd.server.mcp_roots import Roots
from cgd.server.mcp_shortcut import Shortcut
from cgd.server.progress import SendProgress
from cgd.server.service import Caller
from cgd.server.text import printable, progress_text

log = logging.getLogger(__name__)

Context = ServerRequestContext[Any]


async def serve(channel: Channel, caller: Caller, editor: Editor) -> None:
    session = _Session(caller, editor.toolsets)
    server = _server(session)
    async with anyio.create_task_group() as calls:
        shortcut = Shortcut(channel, calls, session.answer)
        lines = cast(anyio.AsyncFile[str], _Lines(channel, lambda line: session.is_settled and shortcut.takes(line)))
        async with stdio_server(lines, lines) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
        calls.cancel_scope.cancel()


async def serve_http(caller: Caller, toolsets: list[str], scope: Scope, receive: Receive, send: Send) -> None:
    """Serve one request, which `http.guard` has let in."""
    transport = StreamableHTTPSessionManager(_server(_Session(caller, toolsets)), stateless=True)
    async with transport.run():
        await transport.handle_request(scope, receive, send)


def _server(session: "_Session") -> Server[Any]:
    toolsets = session.toolsets
    server = Server(
        "codegraphd",
        version=VERSION,
        instructions=tools.instructions(toolsets, session.caller.sees_others),
        on_list_tools=session.list_tools,
        on_call_tool=session.call_tool,
        on_list_prompts=_list_prompts if "map" in toolsets else None,
        on_get_prompt=_get_prompt if "map" in toolsets else None,
    )
    server.middleware.clear()  # The SDK's own makes a tracing span for each message, which nothing collects.
    return server


async def _list_prompts(context: Context, params: types.PaginatedRequestParams | None) -> types.ListPromptsResult:
    from cgd.projectmap import prompt

    return types.ListPromptsResult(prompts=[types.Prompt(name=prompt.NAME, description=prompt.DESCRIPTION)])


async def _get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    from cgd.projectmap import prompt

    if params.name != prompt.NAME:
        raise MCPError(types.INVALID_PARAMS, f"There is no prompt {params.name!r}, only {prompt.NAME}.")
    message = types.PromptMessage(role="user", content=types.TextContent(type="text", text=prompt.TEXT))
    return types.GetPromptResult(description=prompt.DESCRIPTION, messages=[message])


class _Lines:
    """The part of a text file that the SDK's stdio transport uses."""

    def __init__(self, channel: Channel, is_taken: Callable[[bytes], bool]) -> None:
        self._channel = channel
        self._is_taken = is_taken

    async def __aiter__(self) -> AsyncIterator[str]:
        try:
            with suppress(*HANG_UPS):
                while True:
                    if not self._is_taken(line := await self._channel.receive_line()):
                        yield line.decode(errors="replace")
        except BadMessageError as error:
            log.warning("Closing an editor's connection: %s", error)

    async def write(self, text: str) -> None:
        await self._channel.send_bytes(text.encode())

    async def flush(self) -> None:
        """Nothing is held back."""


class _Session:
    def __init__(self, caller: Caller, toolsets: list[str]) -> None:
        self.caller = caller
        self.toolsets = toolsets
        self.is_settled = False
        """Whether the handshake is over and the editor's roots are known, so that a call needs neither."""
        self._roots = Roots(caller)
        self._tools = tools.tools_of(toolsets)

    async def list_tools(self, context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        described = [tools.describe(each, self.caller.sees_others) for each in self._tools.values()]
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in described])

    async def call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        steps = itertools.count(1)  # MCP's progress must rise, and ours starts again with each phase.

        async def send_progress(progress: Progress) -> None:
            await context.session.report_progress(next(steps), None, progress_text(progress))

        await self._roots.follow(context.session)
        self.is_settled = context.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS
        text, failed = await self.answer(params.name, params.arguments or {}, send_progress)
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)

    async def answer(self, name: str, arguments: dict[str, Any], send_progress: SendProgress) -> tuple[str, bool]:
        """Return a tool's text, and whether that is an error's."""
        try:
            return await self._text(name, arguments, send_progress), False
        except OperationError as error:
            text = printable(str(error))
            if self._tools.get(name) in INTEL_TOOLS:
                text = intel.json_text({"error": text})
            elif name in self._tools and self._tools[name].toolset == "map":
                step = error.next_call if isinstance(error, OutOfTurnError) else "what the error says, or map_status()"
                text = intel.json_text({"error": text, "next": step})
            return text, True

    async def _text(self, name: str, arguments: dict[str, Any], send_progress: SendProgress) -> str:
        if name not in self._tools:
            raise UsageError(f"There is no tool {name!r} here. The tools are: {', '.join(self._tools)}.")
        request = build_request(self._tools[name], arguments)
        reply = await perform(request, self.caller, send_progress)
        return intel.json_text(reply) if isinstance(reply, IntelReply | MapReply) else render(request, reply)
