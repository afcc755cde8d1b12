"""The messages on the socket. Each is JSON behind a four-byte big-endian length.

A connection opens with `Hello` and `Welcome`, and then carries either one MCP session, as lines, or
one `Order` and its `Event`s. Requests run side by side on connections of their own, and closing one
cancels its request.

Invariant: fields are only ever added, with defaults, since clients of any older release speak this.
"""

from typing import Literal

import msgspec

from cg.protocol.connection import MAX_INCOMING_BYTES as MAX_INCOMING_BYTES

Form = Literal["text", "json"]


class Editor(msgspec.Struct, kw_only=True):
    folder: str
    """The shim's `--project`, or else its current folder."""
    toolsets: list[str]
    started_in: str | None = None
    """The shim's current folder."""


class Hello(msgspec.Struct, kw_only=True):
    version: str
    editor: Editor | None = None
    """Set by the shim, whose MCP lines follow."""


class Welcome(msgspec.Struct, kw_only=True):
    version: str
    pid: int
    started: float
    refusal: str | None = None
    """What is wrong with the shim's options, if anything."""
    writing_tools: list[str] = []
    """The tools whose calls must not be sent twice."""


class Call(msgspec.Struct, tag="call", kw_only=True):
    command: str
    arguments: dict[str, object] = {}
    folder: str
    """Absolute. Relative paths start here, and it is the project if the arguments name none."""
    form: Form = "json"


class CommandLine(msgspec.Struct, tag="command_line", kw_only=True):
    """The words after `cg`, for the daemon to parse: it has the parser loaded already."""

    words: list[str]
    folder: str


class Progress(msgspec.Struct, tag="progress"):
    phase: str
    done: int
    total: int
    """0 while it is unknown."""


class Lines(msgspec.Struct, tag="lines"):
    """Whole lines of an operation that streams."""

    text: str


class Answer(msgspec.Struct, tag="answer", kw_only=True):
    output: str
    """The reply in the form asked for. Empty after a stream."""
    remarks: list[str] = []
    """The notes of a stream, which have no place among its lines."""
    exit_status: int = 0


class Failure(msgspec.Struct, tag="failure"):
    message: str
    is_usage: bool = False


class Declined(msgspec.Struct, tag="declined"):
    """The command line is no plain request: it is wrong, asks for help, or is the client's own to run."""


Order = Call | CommandLine
Event = Progress | Lines | Answer | Failure | Declined
