"""How an operation is declared.

Invariant: an operation is one `Request` subclass, and nothing else describes it. The RPC, the
command's options, the MCP schema and the reference page are all derived from its fields, from
their `Meta` descriptions and from its docstring.
"""

from typing import Annotated, ClassVar, Generic, TypeVar

import msgspec

from cg.protocol.across import Across
from cg.protocol.errors import OperationError as OperationError
from cg.protocol.errors import UsageError as UsageError


class Reply(msgspec.Struct, kw_only=True):
    """An answer. `notes` says what it lacks as a whole, and leads the answer's text."""

    notes: list[str] = []
    across: Across | msgspec.UnsetType = msgspec.UNSET
    """Given if all workspaces were asked."""

    def exit_status(self) -> int:
        """Return what `cg` exits with. A check that found faults overrides this."""
        return 0


ReplyT = TypeVar("ReplyT", bound=Reply)


class Request(msgspec.Struct, Generic[ReplyT], kw_only=True, forbid_unknown_fields=True):
    """A question or an order. A subclass's docstring is its help, and its tool's description."""

    command: ClassVar[str]
    """The name of the `cg` command, and of the RPC. Two words make it a command in a group."""
    reply: ClassVar[type[Reply]]
    example: ClassVar[str]
    """A whole command line, for help and the reference."""
    tool: ClassVar[str | None] = None
    """The name of the MCP tool, if there is one."""
    toolset: ClassVar[str] = "graph"
    positional: ClassVar[tuple[str, ...]] = ()
    """The fields that are arguments on the command line; the others are options."""
    spellings: ClassVar[dict[str, str | None]] = {}
    """The options that are not named after their fields; None for a field that has no option."""
    waits: ClassVar[bool] = False
    """Whether, outside MCP, it waits for indexing to end rather than answer from the last snapshot."""
    streams: ClassVar[bool] = False
    """Whether its output is a stream of lines, sent as they come. The reply then only closes the stream."""
    read_only: ClassVar[bool] = True
    """Whether it changes nothing, so that the shim may ask again when the daemon restarts."""
    lenient: ClassVar[bool] = False
    """Whether small models call it, so that a value of the wrong type is taken where its meaning is clear."""

    project: Annotated[str | None, msgspec.Meta(description="A path in the workspace to ask.")] = None
