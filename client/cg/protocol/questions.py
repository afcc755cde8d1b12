"""The questions that a graph answers, and their replies.

Invariant: the replies are the `--json` formats, so a field may be added but never renamed or
removed. A request's docstring and descriptions go to every agent in every session: keep them short.
"""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType, field

from cg.protocol.across import Crossing, Everywhere
from cg.protocol.operation import Reply, Request

SymbolName = Annotated[str, Meta(description="Id, name, Class.method or path:line.")]
Limit = Annotated[Annotated[int, Meta(ge=1)] | None, Meta(description="Items; default one page.")]
Offset = Annotated[int, Meta(ge=0, description="Items to skip.")]
WithTests = Annotated[bool, Meta(description="Include tests.")]


class Symbol(Struct, kw_only=True):
    id: str
    name: str
    container: str | None
    kind: str
    file: str
    language: str
    start_line: int
    end_line: int
    signature: str
    is_test: bool


class Page(Struct, kw_only=True):
    """Which part of a list a reply holds."""

    offset: int = 0
    total: int = 0
    next_offset: int | None = None
    """The `offset` that gives the next page; null on the last."""


class Line(Struct, kw_only=True):
    line: int
    text: str | None
    """Null if the file is no longer what was indexed."""


class Route(Struct, kw_only=True):
    method: str
    """`ANY` where all are served."""
    path: str
    """In full. A parameter is spelt `{name}`, and a part that could not be worked out `{?}`."""
    handler: str | None
    """A symbol's id; null if it is written in place or cannot be linked."""
    middleware: list[str]
    """With guards, in the order that they run in. Each is a symbol's id, or else a name as written."""
    file: str
    """Where it is declared, as is `line`."""
    line: int
    framework: str
    is_test: bool


class Effect(Struct, kw_only=True):
    """A call that reaches beyond the process."""

    kind: str
    """`database`, `http`, `queue`, `mail`, `cache`, `file` or `process`."""
    action: str
    """`read`, `write`, `send`, `run`, or `use` where it may be either."""
    model: str | None
    """The name of the model, or of the job or mailer."""
    model_id: str | None
    """Its symbol, if the project declares one."""
    call: str
    """The name of what is called."""
    source: str
    """The id of the symbol that makes the call."""
    file: str
    line: int


class Role(Struct, kw_only=True):
    name: str
    """`controller`, `service`, `repository`, `model`, `middleware`, `job`, `view`, `configuration` or `test`."""
    evidence: str


class SymbolReply(Reply, kw_only=True):
    """An answer about whatever a name stands for."""

    symbols: list[Symbol]
    """The symbols that the answer covers, likeliest first. Empty if the name is unknown."""
    matches: int
    """How many symbols have the name, which may be more than the answer covers."""
    near: list[Symbol]
    """What an unknown name may have meant."""


class Match(Symbol, kw_only=True):
    match: str
    """`exact`, `prefix`, `words`, `doc`, `substring` or `typo`; in a semantic search, `meaning` or `text`."""
    summary: str
    """The start of its doc comment."""
    score: float | None = None
    """In a semantic search: the cosine similarity for `meaning`, and the text ranking's score for `text`."""


class SearchReply(Reply, kw_only=True):
    results: list[Match]
    page: Page
    total_is_exact: bool
    """False if the search ended once it had enough, so that `page.total` is a lower bound."""
    routes: list[Route] = field(default_factory=list)
    """On the first page: those that serve the query as a URL, or have it as a part of their path."""


class Search(Request[SearchReply]):
    """Find symbols by name, words of a name, or doc. Shows ids and signatures."""

    command = "query"
    tool = "codegraph_search"
    reply = SearchReply
    positional = ("query",)
    example = 'cg query "get user" --kind function'

    query: Annotated[str, Meta(description="A name, part of one, or words.")]
    kind: Annotated[str | None, Meta(description="Such as class or method.")] = None
    language: Annotated[str | None, Meta(description="Only this language.")] = None
    path: Annotated[str | None, Meta(description="Folder, file or glob.")] = None
    semantic: Annotated[bool, Meta(description="Match by meaning.")] = False
    all: Everywhere = False
    limit: Limit = None
    offset: Offset = 0


class ModelNote(Struct, kw_only=True):
    """What a model wrote on a file, in the project map. Nobody has checked it."""

    id: str
    theme: str
    description: str
    outdated: bool
    """Whether the file has changed since."""


class Definition(Struct, kw_only=True):
    symbol: Symbol
    doc: str
    bases: list[Symbol]
    """What it extends or implements."""
    subtypes: list[Symbol]
    """What extends or implements it directly."""
    overrides: list[Symbol]
    """The members that it overrides, nearest first."""
    overridden_by: list[Symbol]
    members: list[Symbol]
    """Empty if the source was asked for."""
    source: list[Line]
    page: Page
    """Of `source` if that was asked for, and otherwise of `members`."""
    role: Role | None = None
    """Its own, or that of the class or module that it is written in."""
    effects: list[Effect] = []
    """Of the calls that are written in it: the first of each kind, action and model."""
    read_by: list[str] = []
    """For a model, the ids of the symbols outside tests that read it. `written_by` is likewise."""
    written_by: list[str] = []
    model_notes: list[ModelNote] = []
    """A file's, or those of its file that name a symbol."""


class NodeReply(SymbolReply, kw_only=True):
    definitions: list[Definition]
    """For the first few of `symbols`."""


class Node(Request[NodeReply]):
    """Show a symbol or file: signature, doc, members, bases and overrides, or its source."""

    command = "node"
    tool = "codegraph_node"
    reply = NodeReply
    positional = ("symbol",)
    example = "cg node Users.find --source"

    symbol: SymbolName
    source: Annotated[bool, Meta(description="Show the source.")] = False
    limit: Limit = None
    offset: Offset = 0


class Call(Struct, kw_only=True):
    symbol: str | None
    """The id of the symbol asked about; null for a possible caller, which may call any of that name."""
    relation: str
    """`direct`; `dispatch`, a call of a member that the symbol overrides; or `possible`, a call not linked."""
    caller: str
    callee: str | None
    """Null for a possible call."""
    callee_line: int | None
    name: str
    """The name that is called."""
    file: str
    line: int
    text: str | None
    is_test: bool
    """Whether the other end is test code."""
    crossing: Crossing | UnsetType = UNSET


class CallCount(Struct, kw_only=True):
    """How many calls of one sort there are on all pages. The fields are those of `Call`."""

    symbol: str | None
    relation: str
    is_test: bool
    count: int


class CallsReply(SymbolReply, kw_only=True):
    calls: list[Call]
    counts: list[CallCount]
    """Tests are counted even where they are not listed."""
    references: int = 0
    """For callers: the uses that are neither calls nor imports."""
    routes: list[Route] = field(default_factory=list)
    """For callers, on the first page: the routes that have it as handler or middleware."""
    page: Page


class Callers(Request[CallsReply]):
    """List the calls of a symbol, each with its file, line and text."""

    command = "callers"
    tool = "codegraph_callers"
    reply = CallsReply
    positional = ("symbol",)
    example = "cg callers Users.find"

    symbol: SymbolName
    tests: WithTests = True
    all: Everywhere = False
    limit: Limit = None
    offset: Offset = 0


class Callees(Request[CallsReply]):
    """List the calls that a symbol makes, and where each leads."""

    command = "callees"
    tool = "codegraph_callees"
    reply = CallsReply
    positional = ("symbol",)
    example = "cg callees src/users.py:42"

    symbol: SymbolName
    tests: WithTests = True
    limit: Limit = None
    offset: Offset = 0


class Dependent(Symbol, kw_only=True):
    origin: str
    """The id of the symbol asked about."""
    distance: int
    relation: str
    """`base`, `override`, `super`, `call`, `dispatch`, `subtype`, `reference`, `import` or `possible`."""
    via: str
    """The id of the symbol that it depends on directly."""
    lines: list[Line]
    """Where it does so. Given at distance 1 only."""
    crossing: Crossing | UnsetType = UNSET


class DependentCount(Struct, kw_only=True):
    """How many dependents of one sort there are on all pages. The fields are those of `Dependent`."""

    origin: str
    distance: int
    relation: str
    is_test: bool
    count: int


class ImpactedFile(Struct, kw_only=True):
    file: str
    distance: int
    """That of its nearest dependent."""
    dependents: int
    is_test: bool


class ImpactReply(SymbolReply, kw_only=True):
    dependents: list[Dependent]
    """Nearest first. At distance 1, a symbol is listed once for each relation that it has."""
    counts: list[DependentCount]
    remaining_files: list[ImpactedFile]
    """The later pages, summed up by file, nearest first."""
    unfollowed: dict[str, int]
    """The nearest dependents, by id, that have possible calls, and how many. The walk does not follow those."""
    routes: list[Route] = field(default_factory=list)
    """On the first page: the routes whose handler or middleware is the symbol or one of its dependents."""
    page: Page


class Impact(Request[ImpactReply]):
    """Show what a change to a symbol or file affects: overrides, call lines, subclasses, importers, tests."""

    command = "impact"
    tool = "codegraph_impact"
    reply = ImpactReply
    positional = ("symbol",)
    example = "cg impact Users.find --depth 2"

    symbol: SymbolName
    depth: Annotated[int, Meta(ge=1, description="Steps to follow.")] = 4
    tests: WithTests = True
    all: Everywhere = False
    limit: Limit = None
    offset: Offset = 0


class TreeEntry(Struct, kw_only=True):
    """A file, or a folder that stands for all the files in it."""

    path: str
    is_folder: bool
    files: int
    symbols: int
    languages: list[str]
    """Commonest first."""
    problem: str | None = None


class FilesReply(Reply, kw_only=True):
    entries: list[TreeEntry]
    files: int
    symbols: int
    languages: dict[str, int]
    """Files by language."""
    page: Page


class Files(Request[FilesReply]):
    """List the indexed files with languages and symbol counts. A large tree is folded."""

    command = "files"
    tool = "codegraph_files"
    reply = FilesReply
    positional = ("path",)
    example = "cg files 'src/**/*.ts'"

    path: Annotated[str | None, Meta(description="Folder, file or glob.")] = None
    depth: Annotated[Annotated[int, Meta(ge=1)] | None, Meta(description="Levels to unfold.")] = None
    limit: Limit = None
    offset: Offset = 0


QUESTIONS = (Search, Node, Callers, Callees, Impact, Files)


class Totals(Struct, kw_only=True):
    files: int
    symbols: int
    edges: int
    changed_at: float | None
    """When the index last changed, in Unix seconds."""


class FileProblem(Struct, kw_only=True):
    file: str
    reason: str


class Details(Struct, kw_only=True):
    files_by_language: dict[str, int]
    unsupported_files: dict[str, int]
    """Counts, by extension or else by name, the files that may be code in a language that is not supported or on."""
    symbols_by_kind: dict[str, int]
    linked_calls: int
    open_calls: int
    external_calls: int
    linked_share: float | None
    """Linked calls as a share of those not known to leave the project; null if there are none."""
    left_out: list[FileProblem]
    problems: list[FileProblem]
    """Files that are indexed as far as they could be read."""
