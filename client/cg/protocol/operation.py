"""How an operation is declared.

Invariant: an operation is one `Request` subclass, and nothing else describes it. The RPC, the
command's options, the MCP schema and the reference page are all derived from its fields, from
their `Meta` descriptions and from its docstring.
"""

from typing import Annotated, ClassVar, Generic, TypeVar

import msgspec


class OperationError(Exception):
    """An operation could not be done. The message names the cause and the cure, and is shown as it is."""


class UsageError(OperationError):
    """The request itself is wrong, whatever the state of the workspace."""


class Reply(msgspec.Struct, kw_only=True):
    """An answer. `notes` says what it lacks as a whole, and leads the answer's text."""

    notes: list[str] = []


ReplyT = TypeVar("ReplyT", bound=Reply)


class Request(msgspec.Struct, Generic[ReplyT], kw_only=True, forbid_unknown_fields=True):
    """A question or an order. A subclass's docstring is its help, and its tool's description."""

    command: ClassVar[str]
    """The name of the `cg` command, and of the RPC."""
    reply: ClassVar[type[Reply]]
    example: ClassVar[str]
    """A whole command line, for help and the reference."""
    tool: ClassVar[str | None] = None
    """The name of the MCP tool, if there is one."""
    toolset: ClassVar[str] = "graph"
    positional: ClassVar[tuple[str, ...]] = ()
    """The fields that are arguments on the command line; the others are options."""
    waits: ClassVar[bool] = False
    """Whether, outside MCP, it waits for indexing to end rather than answer from the last snapshot."""

    project: Annotated[str | None, msgspec.Meta(description="A path in the workspace to ask.")] = None
