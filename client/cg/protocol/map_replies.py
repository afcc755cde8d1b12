"""What the project map's operations answer.

Invariant: `EventRecord` and `FilePlan` are also the map's stored format, so a field may be added, with
a default, but never renamed or removed.
"""

from typing import Literal

from msgspec import Struct, field

from cg.protocol.errors import OperationError
from cg.protocol.inside import SettingValue
from cg.protocol.operation import Reply

MAP_FORMAT = 1
BatchKind = Literal["normal", "recovery"]


class OutOfTurnError(OperationError):
    """A call that came in the wrong order, or with a wrong id. Its one sentence says what to call."""

    def __init__(self, problem: str, next_call: str) -> None:
        super().__init__(f"{problem}: call {next_call}.")
        self.next_call = next_call


class EventRecord(Struct, kw_only=True, frozen=True):
    """A model's note on one theme of one file."""

    id: str
    date: str
    """When it was made, in ISO 8601 and UTC."""
    file_path: str
    theme: str
    description: str
    error_logs: tuple[str, ...] = ()
    fixes: tuple[str, ...] = ()
    related_issues: tuple[str, ...] = ()
    parent_event: str | None = None
    """The id of the earlier event that is most like it."""
    confidence: float = 0.0
    file_hash: str = ""
    """The SHA-256 of the file as it was read."""
    batch_id: str = ""
    recovery: bool = False
    version: int = MAP_FORMAT


class EventBrief(Struct, kw_only=True):
    id: str
    file_path: str
    theme: str
    description: str
    """Its start, with `…` where it is cut."""


class FilePlan(Struct, kw_only=True):
    themes: list[str]
    confidence: float
    chunked: bool = False
    """Whether the file is read in chunks."""


class MapReply(Reply, kw_only=True):
    next: str = ""
    """The tool that a model should call next."""


class VersionReply(MapReply, kw_only=True):
    server_version: str
    prompt_version: int
    format_version: int


class PromptReply(MapReply, kw_only=True):
    version: int
    prompt: str


class MapConfigReply(MapReply, kw_only=True):
    settings: list[SettingValue]


class MapStatusReply(MapReply, kw_only=True):
    status: str
    """All of it in one line."""
    exists: bool
    folder: str
    percent: int = 0
    files_done: int = 0
    files_total: int = 0
    events: int = 0
    part: str | None = None
    """The one being read; null when all are done."""
    batch_id: str | None = None
    recovery_batch_id: str | None = None
    plans: int = 0
    """How many files of the active batches have a plan."""


class BatchFile(Struct, kw_only=True):
    file_path: str
    size_bytes: int
    chunks: int
    planned: bool
    events: int
    outline: list[str]


class BatchReply(MapReply, kw_only=True):
    done: bool = False
    batch_id: str | None = None
    part: str | None = None
    files: list[BatchFile] = field(default_factory=list)
    recent_context: list[EventBrief] = field(default_factory=list)


class ChunkReply(MapReply, kw_only=True):
    file_path: str
    chunk: int
    chunks: int
    start_line: int
    end_line: int
    text: str


class PlanReply(MapReply, kw_only=True):
    file_path: str
    themes: list[str]
    chunked: bool
    chunks: int
    max_events: int


class CreatedReply(MapReply, kw_only=True):
    id: str
    created: bool
    """False if the event was there already."""
    file_path: str
    parent_event: str | None
    confidence: float


class CompletedReply(MapReply, kw_only=True):
    batch_id: str
    already_completed: bool
    files_without_events: list[str]


class TrashedReply(MapReply, kw_only=True):
    trashed: int
    """How many events were moved to the trash."""


class BriefsReply(MapReply, kw_only=True):
    events: list[EventBrief]


class ParentsReply(MapReply, kw_only=True):
    events: int
    with_parent: int
    changed: int
    by_embedding: int = 0


class RecoveryScanReply(MapReply, kw_only=True):
    queued: int
    without_events: list[str]
    changed: list[str]


class FinalizedReply(MapReply, kw_only=True):
    events: int
    reports: list[str]


class ReportReply(MapReply, kw_only=True):
    markdown: str


class EventsReply(MapReply, kw_only=True):
    events: list[EventRecord]
    total: int
    """How many there are before `limit` and `offset` apply."""
    outdated: list[str]
    """The ids of those whose file has changed since it was read."""


class EventReply(MapReply, kw_only=True):
    event: EventRecord
    outdated: bool
    parent: EventBrief | None
    children: list[EventBrief]
    related: list[EventBrief]
    """The events, and those of the files, that its `related_issues` name, and then the most alike."""


class PartProgress(Struct, kw_only=True):
    part: str
    files_done: int
    files_total: int


class PlannedFile(FilePlan, kw_only=True):
    file_path: str
    events: int
    done: bool


class PlansReply(MapReply, kw_only=True):
    parts: list[PartProgress]
    plans: list[PlannedFile]
    """The newest first."""
    total: int
