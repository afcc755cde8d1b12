"""The operations on workspaces as a whole, and their replies.

Invariant: the replies are the `--json` formats, so a field may be added but never renamed or removed.
"""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct, field

from cg.protocol.messages import Progress
from cg.protocol.operation import Reply, Request
from cg.protocol.questions import Details, Totals


class IndexReply(Reply, kw_only=True):
    root: str
    changed: list[str]
    """The files whose content, or presence, differed from the index."""
    parsed: int
    linked: int
    rebuilt: bool
    started_from: str | None = None
    """The workspace whose index a new one was made from."""
    moved: bool = False
    """Whether that was this project before it was moved. It is then no longer registered."""
    seconds: float
    totals: Totals | None


class Init(Request[IndexReply]):
    """Register a folder as a workspace, and index it.

    Returns when the index is complete. From then on the daemon keeps it up to date. Nothing is
    written in the folder.
    """

    command = "init"
    reply = IndexReply
    positional = ("project",)
    example = "cg init ~/code/shop"
    waits = True
    read_only = False

    project: Annotated[str | None, Meta(description="The folder; by default the current one.")] = None
    force: Annotated[bool, Meta(description="Allow the home folder or the root of the disk.")] = False


class RemoveReply(Reply, kw_only=True):
    root: str


class Remove(Request[RemoveReply]):
    """Forget a workspace and delete its index. Its files are left alone."""

    command = "remove"
    reply = RemoveReply
    positional = ("project",)
    example = "cg remove ~/code/shop"
    read_only = False


class Freed(Struct, kw_only=True):
    root: str | None
    """Null for an index that belongs to no workspace."""
    index: str
    size_bytes: int


class GcReply(Reply, kw_only=True):
    removed: list[Freed]
    freed_bytes: int


class Gc(Request[GcReply]):
    """Forget the workspaces whose folders are gone, and delete their indexes.

    A folder on a disk that is not mounted counts as gone. Indexes that belong to no workspace are deleted too.
    """

    command = "gc"
    reply = GcReply
    spellings: ClassVar[dict[str, str | None]] = {"project": None}
    example = "cg gc --dry-run"
    read_only = False

    dry_run: Annotated[bool, Meta(description="Only say what would be removed.")] = False


class Index(Request[IndexReply]):
    """Rebuild a workspace's index from nothing.

    The new index is built beside the old one, and swapped in when it is whole.
    """

    command = "index"
    reply = IndexReply
    positional = ("project",)
    example = "cg index"
    waits = True
    read_only = False


class Sync(Request[IndexReply]):
    """Bring the index up to date, and wait until it is.

    Questions do this by themselves. It is for changes that a watcher cannot see, such as those
    made to a network mount from another machine.
    """

    command = "sync"
    reply = IndexReply
    positional = ("files",)
    example = "cg sync src/users.py"
    waits = True
    read_only = False

    files: Annotated[list[str], Meta(description="The files to look at; by default all.")] = field(default_factory=list)


class WorkspaceStatus(Struct, kw_only=True):
    root: str
    state: str
    """`ready`, `indexing`, `idle`, `missing` or `failed`."""
    repository: str | None = None
    """The folder of its repository's main worktree, the same for all of that repository's."""
    branch: str | None = None
    """The start of the commit's name, if it is on no branch."""
    problem: str | None
    progress: Progress | None
    """How far indexing has come, while it runs."""
    watcher: str
    size_bytes: int
    editors: int
    totals: Totals | None = None
    """Null while there is no index."""
    details: Details | None = None
    """Only for a workspace that was asked about by its path."""


class StatusReply(Reply, kw_only=True):
    workspaces: list[WorkspaceStatus]


class Status(Request[StatusReply]):
    """Show the index's state, size and languages, and the files left out.

    Without a path, the command shows every workspace in one table, from any folder. The tool
    describes the editor's workspace.
    """

    command = "status"
    tool = "codegraph_status"
    reply = StatusReply
    positional = ("project",)
    example = "cg status ."


class Export(Request[Reply]):
    """Write the whole graph as JSON Lines, in a stable order.

    Each line is a `symbol`, an `edge`, an `open_call` (one that could not be linked), an `effect` or a
    `route`, as its `type` says.
    """

    command = "export"
    reply = Reply
    example = "cg export > graph.jsonl"
    waits = True
    streams = True
