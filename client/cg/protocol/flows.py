"""What happens when a route, a symbol or a task runs.

Invariant: the reply is a `--json` format, so a field may be added but never renamed or removed.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from cg.protocol.operation import Reply, Request
from cg.protocol.paths import Condition
from cg.protocol.questions import Effect, Route, Symbol

EntryKind = Literal["route", "symbol", "task"]
Mode = Literal["lite", "deep"]


class FlowStep(Struct, kw_only=True):
    parent: int | None
    """The place in `steps` of the step that leads to it; null at the top."""
    depth: int
    kind: str
    """`middleware`, `handler`, `entry`, `call`, `callback`, `implementation`, `alternative`, `effect` or `open`."""
    name: str
    symbol: Symbol | None = None
    """What runs; null for an effect, an open call, and what is written in place or outside the project."""
    role: str | None = None
    """That of the symbol's class or module."""
    file: str
    line: int
    """Where the step is taken: at the call, or else at the declaration."""
    conditions: list[Condition] = field(default_factory=list)
    """Of the branches and loops around that line, outermost first."""
    effect: Effect | None = None
    folded: list[str] = field(default_factory=list)
    """The ids of the helpers that it calls and that are left out."""
    ends: str | None = None
    """Why nothing is listed under it: `recursive`, `repeated` (it is spelt out elsewhere) or `depth`."""


class TraceReply(Reply, kw_only=True):
    kind: str
    """What the value was taken as: `route`, `symbol` or `task`."""
    route: Route | None = None
    summary: str = ""
    steps: list[FlowStep] = field(default_factory=list)
    """A tree in call order, each step before those under it. Empty if nothing was found."""
    effects: list[Effect] = field(default_factory=list)
    """The first of each kind, action and model that the flow reaches, be it shown in `steps` or not."""
    confidence: float = 0
    """From 0 to 1, by the share of hops that were open or ambiguous."""
    unknowns: list[str] = field(default_factory=list)
    other_routes: list[Route] = field(default_factory=list)
    """Further routes that serve the URL, or if none does the nearest."""
    other_symbols: list[Symbol] = field(default_factory=list)
    """Further symbols that the value may mean, or if it means none the nearest."""


class Trace(Request[TraceReply]):
    """Show what a route, symbol or task runs, down to models and effects."""

    command = "trace"
    tool = "codegraph_trace"
    reply = TraceReply
    positional = ("value",)
    example = 'cg trace "POST /api/orders/42/cancel"'

    value: Annotated[str, Meta(description="URL, name or words.")]
    kind: Annotated[EntryKind | None, Meta(description="Of value.")] = None
    method: Annotated[str | None, Meta(description="Such as GET.")] = None
    mode: Annotated[Mode, Meta(description="deep folds less.")] = "lite"
    max_depth: Annotated[Annotated[int, Meta(ge=1, le=50)] | None, Meta(description="In calls.")] = None
    format: Annotated[Literal["tree", "mermaid"], Meta(description="Of the text.")] = "tree"
