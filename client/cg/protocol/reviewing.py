"""The questions about a change, and their replies.

Invariant: the replies are the `--json` formats, so a field may be added but never renamed or
removed. A docstring's first paragraph and the descriptions go to every agent: keep them short.
"""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType, field

from cg.protocol.across import Crossing, Everywhere
from cg.protocol.operation import Reply, Request
from cg.protocol.questions import FileProblem, Limit, Offset, Page, Route

Since = Annotated[str | None, Meta(description="Git ref; default HEAD.")]


class AffectedHop(Struct, kw_only=True):
    symbol: str
    relation: str
    """How it depends on the next hop. The last one is `changed`, or `broken`."""
    line: int | None
    """Where it does so, in its own file."""
    crossing: Crossing | UnsetType = UNSET


class AffectedTest(Struct, kw_only=True):
    file: str
    distance: int
    possible: bool
    """Whether the chain has a hop that is no edge of the graph."""
    chain: list[AffectedHop]
    """From the test to the change."""


class AffectedReply(Reply, kw_only=True):
    base: str | None
    """The commit that the files were compared with, if any."""
    changed: list[str]
    narrowed: list[str]
    """Those of `changed` that have a diff, so that only their changed symbols count."""
    files: list[str]
    """The test files to run, nearest first. Only `depth`, `limit` and `offset` cut it."""
    tests: list[AffectedTest]
    """One page of `files`, with the reasons."""
    distances: dict[int, int]
    """How many test files there are at each distance, on all pages."""
    total_tests: int
    """How many test files the project has."""
    unjudged: list[FileProblem]
    """Changed files that may affect tests which are not named."""
    page: Page


class Affected(Request[AffectedReply]):
    """List the test files to run for a change, nearest first, with the chain to each.

    On the command line, `--stdin` reads the files from standard input, as `git diff --name-only`
    writes them, and `--quiet` prints only the test files' names, which `-z` ends with NUL.
    """

    command = "affected"
    tool = "codegraph_affected"
    reply = AffectedReply
    positional = ("files",)
    waits = True
    example = "cg affected src/users.py"

    files: Annotated[list[str] | None, Meta(description="Default: all changed.")] = None
    since: Since = None
    depth: Annotated[Annotated[int, Meta(ge=1)] | None, Meta(description="Longest chain.")] = None
    all: Everywhere = False
    limit: Limit = None
    offset: Offset = 0


class BrokenUse(Struct, kw_only=True):
    file: str
    line: int
    text: str | None
    source: str
    """The id of the symbol that holds the line."""
    target: str
    """The id of what it no longer fits, or of what it led to; empty if that is not in the project."""
    reason: str
    sure: bool
    crossing: Crossing | UnsetType = UNSET


class ChangedSymbol(Struct, kw_only=True):
    id: str
    file: str
    kind: str
    change: str
    """`added`, `removed`, `signature` or `body`."""
    line: int
    """In the earlier file, if it was removed."""
    signature: str
    earlier_signature: str | None
    users: int
    """How many symbols use or override it directly; if it was removed, how many did."""
    first_users: list[str]


class ChangedFile(Struct, kw_only=True):
    file: str
    change: str
    """`added`, `removed` or `modified`."""


class ChangesReply(Reply, kw_only=True):
    base: str
    """The commit that the working tree was compared with."""
    files: list[ChangedFile]
    broken: int
    """The sure breaks on all pages."""
    doubtful: int
    breaks: list[BrokenUse]
    """The sure ones first. The pages run through these and then through `symbols`."""
    symbols: list[ChangedSymbol]
    symbol_counts: dict[str, int]
    """By `change`, on all pages."""
    tests: list[str]
    """The first of the test files that `affected` names."""
    has_more_tests: bool
    routes: list[Route] = field(default_factory=list)
    """On the first page: the routes whose handler or middleware changed, or depends on what did."""
    unjudged: list[FileProblem]
    checked: bool
    """Whether `check` was asked for, which leaves out symbols and tests."""
    page: Page

    def exit_status(self) -> int:
        return int(self.checked and self.broken > 0)


class Changes(Request[ChangesReply]):
    """Review the working tree: calls and imports that edits broke, changed symbols, their tests. Ask after editing.

    With `--check`, the exit status is 1 if anything is surely broken.
    """

    command = "changes"
    tool = "codegraph_changes"
    reply = ChangesReply
    waits = True
    example = "cg changes --since main --check"

    since: Since = None
    check: Annotated[bool, Meta(description="Only the breaks.")] = False
    all: Everywhere = False
    limit: Limit = None
    offset: Offset = 0
