"""The questions about code smells, and their replies.

Invariant: the replies are the `--json` formats, so a field may be added but never renamed or
removed. The shape of `analyze_python_smells` is fixed by the prompts that expect it.
"""

from typing import Annotated, ClassVar, Literal, get_args

from msgspec import Meta, Struct

from cg.protocol.intel import IntelReply
from cg.protocol.operation import Reply, Request
from cg.protocol.questions import FileProblem, Limit, Offset, Page, WithTests

Severity = Literal["low", "medium", "high"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
Only = Annotated[str | None, Meta(description="Detectors' names, with commas between; or `all`.")]


class Span(Struct, kw_only=True, frozen=True):
    file: str
    start_line: int
    end_line: int


class Smell(Struct, kw_only=True):
    detector: str
    severity: Severity
    entity: str
    """The id of the symbol, or the path of the module, that it is in."""
    location: Span
    value: int
    threshold: int
    """What `value` is over."""
    measure: str
    """What both count."""
    message: str
    remedy: str
    related: list[Span]
    """Other places that show it, such as the copies of a duplicate or the imports of a loop."""


class SmellsReply(Reply, kw_only=True):
    root: str
    """The folder that paths start from."""
    base: str | None
    """The commit that `since` stands for."""
    files: int
    """How many files were examined."""
    detectors: list[str]
    """Those that ran."""
    total: int
    by_severity: dict[str, int]
    by_detector: dict[str, int]
    smells: list[Smell]
    """One page, worst first. The counts cover all pages."""
    silenced: int
    """How many more were silenced by comments."""
    unread: list[FileProblem]
    """Source files that could not be examined, or only in part."""
    failing: int
    """How many, on all pages, are as bad as `fail_on`."""
    page: Page

    def exit_status(self) -> int:
        return int(self.failing > 0)


class Smells(Request[SmellsReply]):
    """Find code smells in any language, worst first: tangled functions, big classes, cycles, copies, dead code.

    A folder that is no workspace is analysed without being registered.
    """

    command = "smells"
    tool = "codegraph_smells"
    toolset = "smells"
    reply = SmellsReply
    positional = ("paths",)
    waits = True
    example = "cg smells src --since main --fail-on high"

    paths: Annotated[list[str] | None, Meta(description="Files or folders; default all.")] = None
    only: Only = None
    summary: Annotated[bool, Meta(description="Only the counts.")] = False
    min_severity: Annotated[Severity, Meta(description="Leave out milder findings.")] = "low"
    since: Annotated[str | None, Meta(description="Git ref: only what is new or worse since then.")] = None
    fail_on: Annotated[Severity | None, Meta(description="Exit with 1 if a finding is this bad.")] = None
    tests: WithTests = False
    generated: Annotated[bool, Meta(description="Include generated and vendored files.")] = False
    format: Annotated[Literal["text", "sarif"], Meta(description="SARIF has all findings, unless limited.")] = "text"
    limit: Limit = None
    offset: Offset = 0


class GroupedSpan(Struct, kw_only=True):
    file: str
    line_start: int
    line_end: int


class GroupedSmell(Struct, kw_only=True):
    name: str
    category: str
    entity: str
    location: GroupedSpan
    severity: Severity
    metrics: dict[str, int | str]
    related_locations: list[GroupedSpan]
    message: str


class SmellCounts(Struct, kw_only=True, rename="camel"):
    total: int
    by_severity: dict[str, int]
    by_name: dict[str, int]


class Returned(Struct, kw_only=True, rename="camel", omit_defaults=True):
    summary_only: bool
    limit_per_group: int | None = None
    returned_total: int
    truncated: bool


class SmellGroups(IntelReply, kw_only=True):
    tool: str
    language: str
    project_path: str
    only: str | None = None
    summary: SmellCounts
    smell_groups: dict[str, list[GroupedSmell]] | None = None
    response: Returned
    unread: list[FileProblem] | None = None


class AnalyzePythonSmells(Request[SmellGroups], rename="camel"):
    """Find a Python project's code smells, as JSON grouped by detector. The folder need not be registered."""

    command = tool = "analyze_python_smells"
    toolset = "smells"
    reply = SmellGroups
    language: ClassVar[str] = "python"

    project_path: Annotated[str, Meta(min_length=1, description="A workspace, or any folder.")]
    only: Only = None
    summary_only: Annotated[bool, Meta(description="Only the counts.")] = False
    limit_per_group: Annotated[
        Annotated[int, Meta(ge=1)] | None, Meta(description="Keep each detector's worst so many.")
    ] = None
