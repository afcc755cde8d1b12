"""How one symbol leads to another.

Invariant: the reply is a `--json` format, so a field may be added but never renamed or removed.
"""

from typing import Annotated

from msgspec import Meta, Struct, field

from cg.protocol.operation import Reply, Request
from cg.protocol.questions import Symbol, SymbolReply


class Condition(Struct, kw_only=True):
    text: str
    holds: bool
    """False in an `else`."""


class Hop(Struct, kw_only=True):
    source: str
    target: str
    kind: str
    """`call`, `constructor`, `override`, `element`, `callback`, `property` or `reference`."""
    file: str
    line: int
    """Where the hop is wired: in its source, or for a constructor or an override at the target's declaration."""
    text: str | None
    conditions: list[Condition]
    """Of the branches and loops around that line, outermost first."""
    other_lines: list[int]
    """Where the source takes the same hop again, perhaps on other conditions."""


class Trail(Struct, kw_only=True):
    hops: list[Hop]


class LooseEnd(Trail, kw_only=True):
    """A trail that ends in a call which is not linked, or is linked only to a variable."""

    caller: str
    name: str
    file: str
    line: int
    text: str | None
    namesake: str | None
    """The id of a symbol of that name that is the target, or may lead to it."""


class PathReply(Reply, kw_only=True):
    source: SymbolReply
    target: SymbolReply
    paths: list[Trail]
    """Shortest first."""
    has_more: bool = False
    """Whether a higher `limit` gives further paths."""
    loose_ends: list[LooseEnd] = field(default_factory=list)
    """Given where there is no path, likeliest first."""
    is_reversed: bool = False
    """There is no path, but there is one from the target to the source."""
    is_exhaustive: bool = True
    """False if the search stopped at its bound."""
    reached: int = 0
    """How many symbols the search came to."""
    ends: list[Symbol] = field(default_factory=list)
    """The symbols at which the paths end."""


class Path(Request[PathReply]):
    """Show how one symbol leads to another: the shortest call paths, with lines and conditions."""

    command = "path"
    tool = "codegraph_path"
    reply = PathReply
    positional = ("source", "target")
    example = "cg path handle_request Users.find"

    source: Annotated[str, Meta(description="From this symbol.")]
    target: Annotated[str, Meta(description="To this one.")]
    limit: Annotated[int, Meta(ge=1, le=20, description="Paths to show.")] = 3
