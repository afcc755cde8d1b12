"""What the shim remembers of an MCP session, so that a new daemon can take it over.

Invariant: the editor gets one reply to each request. A request is sent again at most once, or one
that ends the daemon would do so for ever, and never if it may have changed something.
"""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_REPLAYED_ID = "cg-mcp/replayed-initialize"
_INTERNAL_ERROR = -32603


class Message:
    """One line of JSON-RPC. What cannot be read has no method and no id, and is the daemon's to reject."""

    def __init__(self, line: bytes) -> None:
        try:
            parsed = json.loads(line.decode(errors="replace"))
        except (ValueError, RecursionError):
            parsed = None
        self.line = line
        self.fields: dict[str, Any] = parsed if isinstance(parsed, dict) else {}
        self.method = self.fields.get("method")
        self.id = _as_id(self.fields.get("id"))
        self.is_request = self.method is not None and self.id is not None
        self.was_resent = False

    def parameter(self, name: str) -> object:
        params = self.fields.get("params")
        return params.get(name) if isinstance(params, dict) else None

    def reply(self, **outcome: object) -> bytes:
        return json.dumps({"jsonrpc": "2.0", "id": self.id, **outcome}).encode()

    def failure(self, reason: str) -> bytes:
        return self.reply(error={"code": _INTERNAL_ERROR, "message": reason})


class Session:
    def __init__(self) -> None:
        self.waiting: dict[int | str | None, Message] = {}
        """The editor's requests that have no reply yet, by id."""
        self._initialize: Message | None = None
        self._initialized: Message | None = None

    def from_editor(self, message: Message) -> None:
        if message.is_request:
            self.waiting[message.id] = message
        elif message.method == "notifications/initialized":
            self._initialized = message
        elif message.method == "notifications/cancelled":
            self.waiting.pop(_as_id(message.parameter("requestId")), None)

    def from_daemon(self, message: Message) -> bool:
        """Take note of a line, and return whether the editor should see it."""
        if message.method is None:
            request = self.waiting.pop(message.id, None)
            if request and request.method == "initialize" and "result" in message.fields:
                self._initialize = request
        return message.id != _REPLAYED_ID

    def resumption(self) -> list[bytes]:
        """Return the lines that bring a new connection to where the last one was."""
        lines = [request.line for request in self.waiting.values()]
        if self._initialize:
            opening = [json.dumps(self._initialize.fields | {"id": _REPLAYED_ID}).encode()]
            return opening + ([self._initialized.line] if self._initialized else []) + lines
        return lines

    def interrupted(self, writing_tools: list[str], reason: str) -> list[bytes]:
        """Take note of a lost connection, and return replies to the requests that must not be sent again."""
        replies = []
        for request in list(self.waiting.values()):
            if request.was_resent or (request.method == "tools/call" and request.parameter("name") in writing_tools):
                replies.append(self.waiting.pop(request.id).failure(reason))
            request.was_resent = True
        return replies

    def give_up(self, reason: str) -> list[bytes]:
        """Return replies to all the requests that are waiting."""
        requests, self.waiting = self.waiting, {}
        return [request.failure(reason) for request in requests.values()]


def _as_id(value: object) -> int | str | None:
    return value if isinstance(value, int | str) and not isinstance(value, bool) else None
