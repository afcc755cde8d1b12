"""Answer an editor's plain tool calls without the SDK, whose queues take as long as a search does.

Invariant: the editor cannot tell. The shortcut opens only once the SDK has served a call in a session
that began with `initialize`, and leaves to the SDK every line that is not a well-formed call.
"""

import itertools
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Literal

import anyio
import msgspec
from anyio.abc import TaskGroup

from cg.protocol.messages import Progress
from cgd.server.channel import HANG_UPS, Channel
from cgd.server.progress import SendProgress
from cgd.server.text import progress_text

log = logging.getLogger(__name__)

Answer = Callable[[str, dict[str, Any], SendProgress], Awaitable[tuple[str, bool]]]
"""Takes a tool's name and arguments. Returns its text, and whether that is an error's."""

_INTERNAL_ERROR = -32603


class _Meta(msgspec.Struct):
    token: int | str | msgspec.UnsetType = msgspec.field(name="progressToken", default=msgspec.UNSET)
    version: Any = msgspec.field(name="io.modelcontextprotocol/protocolVersion", default=msgspec.UNSET)
    """Only the stateless protocol has it."""


class _Tool(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    arguments: dict[str, Any] = {}
    meta: _Meta = msgspec.field(name="_meta", default_factory=_Meta)


class _Call(msgspec.Struct, tag_field="method", tag="tools/call", forbid_unknown_fields=True):
    jsonrpc: Literal["2.0"]
    id: int | str
    params: _Tool


class _Cancelled(msgspec.Struct, rename="camel"):
    request_id: int | str


class _Cancellation(msgspec.Struct, tag_field="method", tag="notifications/cancelled"):
    params: _Cancelled


_decoder: msgspec.json.Decoder[_Call | _Cancellation] = msgspec.json.Decoder(_Call | _Cancellation)


class Shortcut:
    def __init__(self, channel: Channel, tasks: TaskGroup, answer: Answer) -> None:
        self._channel = channel
        self._tasks = tasks
        self._answer = answer
        self._running: dict[str, anyio.CancelScope] = {}

    def takes(self, line: bytes) -> bool:
        """Start on a line, unless it is the SDK's. A cancellation is for both."""
        try:
            message = _decoder.decode(line)
        except (ValueError, msgspec.DecodeError, RecursionError):
            return False
        if isinstance(message, _Cancellation):
            if scope := self._running.get(str(message.params.request_id)):
                scope.cancel()
            return False
        if message.params.meta.version is not msgspec.UNSET:
            return False
        scope = self._running[str(message.id)] = anyio.CancelScope()
        self._tasks.start_soon(self._serve, message, scope)
        return True

    async def _serve(self, call: _Call, scope: anyio.CancelScope) -> None:
        with scope:
            outcome = await self._outcome(call.params)
        if self._running.get(str(call.id)) is scope:
            del self._running[str(call.id)]
        if not scope.cancel_called:
            await self._send(id=call.id, **outcome)

    async def _outcome(self, tool: _Tool) -> dict[str, object]:
        steps = itertools.count(1)

        async def send_progress(progress: Progress) -> None:
            if tool.meta.token is not msgspec.UNSET:
                told = {"progressToken": tool.meta.token, "progress": next(steps), "message": progress_text(progress)}
                await self._send(method="notifications/progress", params=told)

        try:
            text, failed = await self._answer(tool.name, tool.arguments, send_progress)
        except Exception:
            log.exception("%r failed", tool)
            return {"error": {"code": _INTERNAL_ERROR, "message": "Internal server error"}}
        return {"result": {"content": [{"text": text, "type": "text"}], "isError": failed}}

    async def _send(self, **fields: object) -> None:
        with suppress(*HANG_UPS):
            await self._channel.send_bytes(msgspec.json.encode({"jsonrpc": "2.0", **fields}) + b"\n")
