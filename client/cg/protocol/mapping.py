"""The project map's operations: the `map` toolset for a model, and the commands for people.

Invariant: a tool's description is short enough for a small model, and repeating any call is safe.
"""

from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, field

from cg.protocol import map_replies as replies
from cg.protocol.operation import Request

_ReplyT = TypeVar("_ReplyT", bound=replies.MapReply)
_FilePath = Annotated[str, Meta(description="The file, as the batch names it.")]
_BatchId = Annotated[str, Meta(description="The batch's id.")]
_Limit = Annotated[int, Meta(ge=1, le=1000, description="The most to list.")]
_Offset = Annotated[int, Meta(ge=0, description="How many to skip.")]


class MapRequest(Request[_ReplyT]):
    toolset = "map"
    lenient = True


class MapInit(MapRequest[replies.MapStatusReply]):
    """Make the project's map, with parts that list its source and docs.

    Parts that are there already are kept, and so is the rest of a map.
    """

    command = "map init"
    reply = replies.MapStatusReply
    example = "cg map init"
    waits = True
    read_only = False


class MapStatus(MapRequest[replies.MapStatusReply]):
    """Show the map's progress in one line: percentage, part, active batch and plans."""

    command = "map status"
    tool = "map_status"
    reply = replies.MapStatusReply
    example = "cg map status"


class MapPrompt(MapRequest[replies.PromptReply]):
    """Print the prompt that has a model scan the project."""

    command = "map prompt"
    reply = replies.PromptReply
    example = "cg map prompt"


class MapEvents(MapRequest[replies.EventsReply]):
    """List the map's events, the newest first."""

    command = "map events"
    reply = replies.EventsReply
    positional = ("file",)
    example = "cg map events src/users.py"

    file: Annotated[str | None, Meta(description="Only those of this file.")] = None
    query: Annotated[str | None, Meta(description="Only those most like these words, the best first.")] = None
    limit: _Limit = 20
    offset: _Offset = 0


class MapEvent(MapRequest[replies.EventReply]):
    """Show one event, with its parent, its children and related events."""

    command = "map event"
    reply = replies.EventReply
    positional = ("id",)
    example = "cg map event evt_3f9a1c07b2e455d1"

    id: Annotated[str, Meta(description="The event's id.")]


class MapPlans(MapRequest[replies.PlansReply]):
    """Show each part's progress, and the themes planned for each file."""

    command = "map plans"
    reply = replies.PlansReply
    example = "cg map plans"

    limit: _Limit = 20
    offset: _Offset = 0


class MapReport(MapRequest[replies.ReportReply]):
    """Print a report of the map as it is now, in Markdown."""

    command = "map report"
    reply = replies.ReportReply
    example = "cg map report --by theme"

    by: Annotated[Literal["folder", "theme", "errors"], Meta(description="What to group events by.")] = "folder"


class MapVersion(MapRequest[replies.VersionReply]):
    """Get the server's version, and that of the scan prompt it supports."""

    command = tool = "map_version"
    reply = replies.VersionReply


class MapConfig(MapRequest[replies.MapConfigReply]):
    """List the settings, with their sources."""

    command = tool = "map_config"
    reply = replies.MapConfigReply


class MapSetConfig(MapRequest[replies.MapConfigReply]):
    """Change a setting, now and in the project's settings file."""

    command = tool = "map_set_config"
    reply = replies.MapConfigReply
    read_only = False

    section: Annotated[str, Meta(description="The part of its name before the dot, such as map; empty if none.")]
    key: Annotated[str, Meta(description="The rest of its name.")]
    value: Annotated[str, Meta(description="The new value.")]


class MapSetBatchSize(MapRequest[replies.MapConfigReply]):
    """Set how many files the next batches have."""

    command = tool = "map_set_batch_size"
    reply = replies.MapConfigReply
    read_only = False

    n: Annotated[int, Meta(description="1 to 10.")]


class MapGetBatch(MapRequest[replies.BatchReply]):
    """Get the files to read now. It is the same batch until you complete it, and done is true at the end."""

    command = tool = "map_get_batch"
    reply = replies.BatchReply
    read_only = False


class MapRead(MapRequest[replies.ChunkReply]):
    """Read a file, or one chunk of a long one."""

    command = tool = "map_read"
    reply = replies.ChunkReply
    read_only = False  # It records which version of the file was read.

    file_path: _FilePath
    chunk: Annotated[int, Meta(description="Counts from 1.")] = 1


class MapPlanFile(MapRequest[replies.PlanReply]):
    """Name a file's themes. Required before its first event."""

    command = tool = "map_plan_file"
    reply = replies.PlanReply
    read_only = False

    file_path: _FilePath
    themes: Annotated[list[str], Meta(description="A few words for each.")]
    confidence: Annotated[float, Meta(description="How well you understand the file, from 0 to 1.")] = 0.7


class MapCreateEvent(MapRequest[replies.CreatedReply]):
    """Save a note on one theme of one file. Repeating a call returns the same event."""

    command = tool = "map_create_event"
    reply = replies.CreatedReply
    read_only = False

    file_path: _FilePath
    theme: Annotated[str, Meta(description="One of the plan's themes.")]
    description: Annotated[str, Meta(description="What the file does or says about it.")]
    error_logs: Annotated[list[str], Meta(description="Errors that the file shows.")] = field(default_factory=list)
    fixes: Annotated[list[str], Meta(description="How they are fixed.")] = field(default_factory=list)
    related_issues: Annotated[list[str], Meta(description="Issues or files that it names.")] = field(
        default_factory=list
    )
    recovery: Annotated[bool, Meta(description="True in a recovery batch.")] = False


class MapCompleteBatch(MapRequest[replies.CompletedReply]):
    """Mark the batch's files as read."""

    command = tool = "map_complete_batch"
    reply = replies.CompletedReply
    read_only = False

    batch_id: _BatchId


class MapCancelBatch(MapRequest[replies.TrashedReply]):
    """Give up a batch. Its files will come again."""

    command = tool = "map_cancel_batch"
    reply = replies.TrashedReply
    read_only = False

    batch_id: _BatchId
    discard_events: Annotated[bool, Meta(description="Move its events to the trash.")] = False
    kind: Annotated[replies.BatchKind, Meta(description="The batch's kind.")] = "normal"


class MapRecentEvents(MapRequest[replies.BriefsReply]):
    """List the newest events."""

    command = tool = "map_recent_events"
    reply = replies.BriefsReply

    limit: _Limit = 10


class MapFindByPath(MapRequest[replies.BriefsReply]):
    """List a file's events."""

    command = tool = "map_find_by_path"
    reply = replies.BriefsReply

    file_path: _FilePath


class MapFindRelatedEvents(MapRequest[replies.BriefsReply]):
    """List the events most like some words."""

    command = tool = "map_find_related_events"
    reply = replies.BriefsReply

    query: Annotated[str, Meta(description="The words.")]
    limit: _Limit = 5


class MapFindSparseEvents(MapRequest[replies.BriefsReply]):
    """List events with no error_logs, fixes or related_issues."""

    command = tool = "map_find_sparse_events"
    reply = replies.BriefsReply

    limit: _Limit = 20
    offset: _Offset = 0


class MapRebuildParentEvents(MapRequest[replies.ParentsReply]):
    """Link each event to the earlier one most like it."""

    command = tool = "map_rebuild_parent_events"
    reply = replies.ParentsReply
    read_only = False

    min_overlap: Annotated[float, Meta(description="The least likeness, from 0 to 1.")] = 0.3
    force: Annotated[bool, Meta(description="Also for events that have a parent.")] = False


class MapDeleteEventsForPath(MapRequest[replies.TrashedReply]):
    """Move a file's events to the trash, mark it unread, and reset the active batches."""

    command = tool = "map_delete_events_for_path"
    reply = replies.TrashedReply
    read_only = False

    file_path: _FilePath


class MapSync(MapRequest[replies.MapStatusReply]):
    """Rebuild the progress from the events."""

    command = tool = "map_sync"
    reply = replies.MapStatusReply
    read_only = False


class MapRecoverScan(MapRequest[replies.RecoveryScanReply]):
    """Queue the files that have no events, or that changed since they were read."""

    command = tool = "map_recover_scan"
    reply = replies.RecoveryScanReply
    read_only = False

    scope: Annotated[Literal["current", "all", "range"], Meta(description="Which parts.")] = "current"
    part_id: Annotated[str | None, Meta(description="One part, in place of the current one.")] = None
    from_part: Annotated[str | None, Meta(description="The first of a range.")] = None
    to_part: Annotated[str | None, Meta(description="The last of a range.")] = None


class MapRecoverGetBatch(MapRequest[replies.BatchReply]):
    """Get the next queued files. Give their events recovery=true."""

    command = tool = "map_recover_get_batch"
    reply = replies.BatchReply
    read_only = False


class MapRecoverCompleteBatch(MapRequest[replies.CompletedReply]):
    """Mark a recovery batch's files as read."""

    command = tool = "map_recover_complete_batch"
    reply = replies.CompletedReply
    read_only = False

    batch_id: _BatchId


class MapFinalize(MapRequest[replies.FinalizedReply]):
    """Write the reports, once every file is done."""

    command = tool = "map_finalize"
    reply = replies.FinalizedReply
    read_only = False


MAP_COMMANDS: tuple[type[MapRequest[Any]], ...] = (
    MapInit,
    MapStatus,
    MapPrompt,
    MapEvents,
    MapEvent,
    MapPlans,
    MapReport,
)
MAP_TOOLS: tuple[type[MapRequest[Any]], ...] = tuple(
    operation for operation in MapRequest.__subclasses__() if operation not in MAP_COMMANDS
)
"""Those that are tools and methods of the client, but no commands."""
