"""The questions that are asked in plain words, and their replies.

Invariant: the replies are the `--json` formats, so a field may be added but never renamed or
removed. A request's docstring and descriptions go to every agent in every session: keep them short.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from cg.protocol.operation import Reply, Request
from cg.protocol.questions import Effect, Line, Role, Symbol


class Excerpt(Struct, kw_only=True):
    symbol: Symbol
    lines: list[Line]
    """Without blank lines, and without the indent that all share."""
    gaps: list[tuple[int, int]]
    """The first and last line of each stretch that is left out."""


class Connection(Struct, kw_only=True):
    source: str
    target: str
    relation: str
    """`calls`, `creates`, `uses`, or `dispatches` from a member to one that overrides it."""
    line: int | None
    """In the file of `source`; null for a dispatch."""


class ExploreReply(Reply, kw_only=True):
    entry_points: list[str]
    """The ids at which `connections` start."""
    connections: list[Connection]
    excerpts: list[Excerpt]
    """Best first. Empty if nothing is relevant."""
    further: list[Symbol]
    """What is worth asking about next."""
    unlisted: int
    """For a query of names: how many of their callers and callees `further` has no room for."""
    unmatched: list[str]
    """The query's words and names that the code does not have."""


class Explore(Request[ExploreReply]):
    """Answer a question about the code: the functions that matter, how they connect, and their source."""

    command = "explore"
    tool = "codegraph_explore"
    reply = ExploreReply
    positional = ("query",)
    example = 'cg explore "how is a password checked"'

    query: Annotated[str, Meta(description="A question, names, or both.")]
    budget: Annotated[int, Meta(ge=1000, description="Most characters.")] = 16_000


class Range(Struct, kw_only=True):
    start_line: int
    end_line: int
    symbol: str
    """The id of the symbol that the lines belong to."""


class TaskFile(Struct, kw_only=True):
    file: str
    reason: str
    ranges: list[Range]
    """Best first."""
    role: Role | None = None
    effects: list[Effect] = []
    """Of the calls in `ranges`, for the files to read first."""


class ContextReply(Reply, kw_only=True):
    files: list[TaskFile]
    """What to read first, best first."""
    check: list[TaskFile]
    """The callers, implementations and tests of that."""
    skip: list[TaskFile]
    """What a text search would turn up too, but fits less."""
    unknowns: list[str]
    """What the index cannot tell, and should be verified."""
    excerpts: list[Excerpt]
    """In deep mode, the source of the best ranges."""


class Context(Request[ContextReply]):
    """List the files and lines to read for a task, then the callers and tests to check."""

    command = "context"
    tool = "codegraph_context"
    reply = ContextReply
    positional = ("task",)
    example = 'cg context "retry uploads that time out" --mode deep'

    task: Annotated[str, Meta(description="A task, bug report or stack trace.")]
    max_files: Annotated[int, Meta(ge=1, description="Files to read first.")] = 5
    mode: Annotated[Literal["lite", "deep"], Meta(description="deep goes further, with source.")] = "lite"
