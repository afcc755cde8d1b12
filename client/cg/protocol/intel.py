"""A module's summary, and the `intel` toolset: other operations under the names that some prompts expect.

Invariant: the toolset's arguments and results are spelt in camelCase, and are fixed by those prompts.
Its tools are not commands, and answer in JSON alone.
"""

from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct, field

from cg.protocol.flows import EntryKind, Mode
from cg.protocol.operation import Reply, Request
from cg.protocol.questions import Effect, ModelNote, Role, Symbol


class UsedSymbol(Symbol, kw_only=True):
    uses: int
    """How many files outside the selection use it."""
    summary: str
    """The start of its doc comment."""


class ModuleRoute(Struct, kw_only=True):
    method: str
    path: str
    handler: str | None


class SummaryReply(Reply, kw_only=True):
    path: str | None
    """The file, folder or glob that is summed up; null if the name selects no indexed file."""
    summary: str = ""
    files: int = 0
    symbols: int = 0
    top_symbols: list[UsedSymbol] = field(default_factory=list)
    """At most 12, the most used first."""
    uses: dict[str, int] = field(default_factory=dict)
    """The other files that it has edges to, and how many, most first."""
    used_by: dict[str, int] = field(default_factory=dict)
    routes: list[ModuleRoute] = field(default_factory=list)
    role: Role | None = None
    """Of a single file."""
    roles: dict[str, int] = field(default_factory=dict)
    """How many of the files have each role."""
    effects: list[Effect] = field(default_factory=list)
    """The first of each kind, action and model."""
    near: list[Symbol] = field(default_factory=list)
    """What an unknown name may have meant."""
    model_notes: list[ModelNote] = field(default_factory=list)
    """Only for a single file."""


class Summary(Request[SummaryReply]):
    """Sum up a file or folder: what it is, its main symbols, what it uses and what uses it."""

    command = "summary"
    reply = SummaryReply
    positional = ("path",)
    example = "cg summary src/users"

    path: Annotated[str, Meta(description="File, folder, glob or dotted module name.")]


class IntelSymbol(Struct, kw_only=True, rename="camel", omit_defaults=True):
    symbol_id: str
    name: str
    fq_name: str
    """The name with those that it is written in, such as `Users.find`."""
    kind: str
    file_path: str
    start_line: int
    end_line: int
    signature: str
    score: float | None = None
    """In search results."""
    distance: int | None = None
    """In callers, callees and impact, as is `relation`."""
    relation: str | None = None
    lines: list[int] | None = None
    """Of the calls, in the caller's file."""


class PossibleCall(Struct, kw_only=True, rename="camel"):
    """A call that is not linked."""

    name: str
    file_path: str
    line: int


class IntelReply(Reply, kw_only=True, rename="camel", omit_defaults=True):
    other_matches: list[str] = field(default_factory=list)
    """The ids of further symbols that have the name asked about."""
    possible_calls: list[PossibleCall] = field(default_factory=list)


class NotFound(IntelReply, kw_only=True):
    error: str
    near: list[IntelSymbol]


class Results(IntelReply, kw_only=True):
    results: list[IntelSymbol]


class SymbolContext(IntelReply, kw_only=True):
    symbol: IntelSymbol
    doc: str
    callers: list[IntelSymbol]
    callees: list[IntelSymbol]


class FoundCallers(IntelReply, kw_only=True):
    target: IntelSymbol
    callers: list[IntelSymbol]


class FoundCallees(IntelReply, kw_only=True):
    source: IntelSymbol
    callees: list[IntelSymbol]


class Impacted(IntelReply, kw_only=True):
    origin: IntelSymbol
    impacted: list[IntelSymbol]


class ModuleSummary(IntelReply, kw_only=True):
    summary: str
    top_symbols: list[IntelSymbol]
    routes: list[ModuleRoute]
    model_notes: list[ModelNote] = field(default_factory=list)


class TaskFile(Struct, kw_only=True, rename="camel"):
    file_path: str
    reason: str
    line_ranges: list[tuple[int, int]]


class TaskContext(IntelReply, kw_only=True):
    read_first: list[TaskFile]
    then_check: list[TaskFile]
    skip_for_now: list[TaskFile]
    unknowns_to_verify: list[str]


class Segment(Struct, kw_only=True, rename="camel", omit_defaults=True):
    """A step of a flow, as `trace` has it. It belongs to the last one before it with a lower `depth`."""

    kind: str
    name: str
    depth: int
    file_path: str
    line: int
    symbol_id: str | None = None
    role: str | None = None
    effect: str | None = None
    conditions: list[str] = []
    folded: list[str] = []
    ends: str | None = None


class ExecutionFlow(IntelReply, kw_only=True):
    summary: str
    segments: list[Segment]
    alternatives: list[str]
    """The ids of the overrides that may run, then the other routes or symbols that the value may mean."""
    confidence: float
    unknowns: list[str]


class FlowRoute(Struct, kw_only=True):
    method: str
    path: str


class RouteFlow(IntelReply, kw_only=True):
    route: FlowRoute
    controller: str
    """The id of the handler's class, or else its file."""
    handler: Segment | None
    middleware: list[str]
    callees: list[Segment]
    unknowns: list[str]


class RouteNotFound(IntelReply, kw_only=True):
    error: str
    route: FlowRoute
    near: list[FlowRoute]


_ReplyT = TypeVar("_ReplyT", bound=IntelReply)
_Count = Annotated[int, Meta(ge=1, le=1000, description="Most results.")]


class IntelTool(Request[_ReplyT | NotFound], kw_only=True, rename="camel"):
    toolset = "intel"


class AboutSymbol(IntelTool[_ReplyT], kw_only=True):
    symbol_id: Annotated[str | None, Meta(description="From an earlier result; or give `symbol`.")] = None
    symbol: Annotated[str | None, Meta(description="A name, Class.method or Class#method.")] = None


class SearchSymbols(IntelTool[Results], kw_only=True):
    """Find symbols by name, words of a name, or doc."""

    command = tool = "search_symbols"
    reply = Results

    query: Annotated[str, Meta(description="A name, part of one, or words.")]
    k: _Count = 10
    kind: Annotated[str | None, Meta(description="Such as class or method.")] = None


class GetSymbolContext(AboutSymbol[SymbolContext], kw_only=True):
    """Show a symbol with its callers and callees."""

    command = tool = "get_symbol_context"
    reply = SymbolContext

    radius: Annotated[int, Meta(ge=0, description="Calls to follow each way.")] = 1


class FindCallers(AboutSymbol[FoundCallers], kw_only=True):
    """List the symbols that call a symbol."""

    command = tool = "find_callers"
    reply = FoundCallers

    k: _Count = 20


class FindCallees(AboutSymbol[FoundCallees], kw_only=True):
    """List the symbols that a symbol calls."""

    command = tool = "find_callees"
    reply = FoundCallees

    k: _Count = 20


class AnalyzeImpact(AboutSymbol[Impacted], kw_only=True):
    """List what a change to a symbol affects, nearest first."""

    command = tool = "analyze_impact"
    reply = Impacted

    depth: Annotated[int, Meta(ge=1, description="Steps to follow.")] = 4


class SearchCodeSemantic(IntelTool[Results], kw_only=True):
    """Find code by what it does."""

    command = tool = "search_code_semantic"
    reply = Results

    query: Annotated[str, Meta(description="A description in plain words.")]
    k: _Count = 10
    path_prefix: Annotated[str | None, Meta(description="Start of the paths to search; * is a wildcard.")] = None


class SummarizeModule(IntelTool[ModuleSummary], kw_only=True):
    """Sum up a file or folder, with its main symbols and its routes."""

    command = tool = "summarize_module"
    reply = ModuleSummary

    file_path: Annotated[str | None, Meta(description="A file; or give `module`.")] = None
    module: Annotated[str | None, Meta(description="A folder or dotted module name.")] = None


class GetMinimalContextForTask(IntelTool[TaskContext], kw_only=True):
    """List the files to read for a task, best first, and what to verify."""

    command = tool = "get_minimal_context_for_task"
    reply = TaskContext

    task: Annotated[str, Meta(description="The task, or a stack trace.")]
    mode: Annotated[Literal["lite", "deep"], Meta(description="Deep follows the graph further.")] = "lite"
    max_files: Annotated[Annotated[int, Meta(ge=1)] | None, Meta(description="Most files.")] = None


class TraceExecutionFlow(IntelTool[ExecutionFlow], kw_only=True):
    """Follow a route, symbol or task through its calls, down to models and effects."""

    command = tool = "trace_execution_flow"
    reply = ExecutionFlow

    entry_kind: Annotated[EntryKind, Meta(description="What the value is.")]
    value: Annotated[str, Meta(description="A URL or pattern, a symbol, or a task in words.")]
    method: Annotated[str, Meta(description="Of a route.")] = "GET"
    mode: Annotated[Mode, Meta(description="Deep goes further and folds less.")] = "lite"
    max_depth: Annotated[Annotated[int, Meta(ge=1, le=50)] | None, Meta(description="Calls to follow.")] = None


class TraceRouteFlow(IntelTool[RouteFlow], kw_only=True):
    """Show a route's controller, handler and callees."""

    command = tool = "trace_route_flow"
    reply = RouteFlow

    method: Annotated[str, Meta(description="Such as GET.")]
    path: Annotated[str, Meta(description="A URL or pattern.")]


INTEL_TOOLS: tuple[type[Request[Any]], ...] = (
    SearchSymbols,
    GetSymbolContext,
    FindCallers,
    FindCallees,
    AnalyzeImpact,
    SearchCodeSemantic,
    SummarizeModule,
    GetMinimalContextForTask,
    TraceExecutionFlow,
    TraceRouteFlow,
)
