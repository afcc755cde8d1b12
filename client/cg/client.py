"""The Python client.

    from cg.client import Client

    shop = Client("~/code/shop")
    for call in shop.callers("Users.find").calls:
        print(call.file, call.line)

Invariant: a client holds no connection between requests, so threads may share one, it outlives a
restart of the daemon, and it needs no closing.
"""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import msgspec

from cg.protocol import (
    exploring,
    flows,
    inside,
    intel,
    mapping,
    messages,
    paths,
    questions,
    reviewing,
    routing,
    workspaces,
)
from cg.protocol.connection import Connection, connect, connect_if_running
from cg.protocol.errors import DaemonError, OperationError, UsageError
from cg.protocol.home import Home, working_folder
from cg.protocol.messages import Progress
from cg.protocol.names import argument_to_text, path_to_text
from cg.protocol.operation import Reply, Request
from cg.protocol.parameters import AnyRequest
from cg.protocol.smells import Smells

__all__ = ["Client", "DaemonError", "OperationError", "Progress", "UsageError"]

AnyPath = str | os.PathLike[str]
OnProgress = Callable[[Progress], None]

_Fields = ParamSpec("_Fields")
_ReplyT = TypeVar("_ReplyT", bound=Reply)
_EVENTS = msgspec.json.Decoder(messages.Event)


def _method(operation: Callable[_Fields, Request[_ReplyT]]) -> Callable[Concatenate["Client", _Fields], _ReplyT]:
    """Make a method whose arguments, for type checkers too, are the fields of an operation."""

    def ask(self: "Client", /, *args: _Fields.args, **kwargs: _Fields.kwargs) -> _ReplyT:
        return self.ask(operation(*args, **kwargs))

    ask.__doc__ = operation.__doc__
    return ask


class Client:
    """Asks the daemon about the workspace that holds `project`, by default the current folder.

    `home` stands in for `CG_HOME`. The daemon is started when needed, unless `start` is false.
    Every method raises `OperationError` if it fails.
    """

    def __init__(self, project: AnyPath | None = None, *, home: AnyPath | None = None, start: bool = True) -> None:
        self._project = None if project is None else os.path.abspath(os.path.expanduser(project))
        self._home = Home(home)
        self._start = start

    search = _method(questions.Search)
    node = _method(questions.Node)
    callers = _method(questions.Callers)
    callees = _method(questions.Callees)
    impact = _method(questions.Impact)
    files = _method(questions.Files)
    affected = _method(reviewing.Affected)
    changes = _method(reviewing.Changes)
    explore = _method(exploring.Explore)
    context = _method(exploring.Context)
    path = _method(paths.Path)
    routes = _method(routing.Routes)
    trace = _method(flows.Trace)
    summary = _method(intel.Summary)
    smells = _method(Smells)
    why = _method(inside.Why)
    stats = _method(inside.Stats)
    gc = _method(workspaces.Gc)
    config_show = _method(inside.ConfigShow)
    config_set = _method(inside.ConfigSet)
    config_unset = _method(inside.ConfigUnset)

    map_init = _method(mapping.MapInit)
    map_status = _method(mapping.MapStatus)
    map_prompt = _method(mapping.MapPrompt)
    map_events = _method(mapping.MapEvents)
    map_event = _method(mapping.MapEvent)
    map_plans = _method(mapping.MapPlans)
    map_report = _method(mapping.MapReport)
    map_version = _method(mapping.MapVersion)
    map_config = _method(mapping.MapConfig)
    map_set_config = _method(mapping.MapSetConfig)
    map_set_batch_size = _method(mapping.MapSetBatchSize)
    map_get_batch = _method(mapping.MapGetBatch)
    map_read = _method(mapping.MapRead)
    map_plan_file = _method(mapping.MapPlanFile)
    map_create_event = _method(mapping.MapCreateEvent)
    map_complete_batch = _method(mapping.MapCompleteBatch)
    map_cancel_batch = _method(mapping.MapCancelBatch)
    map_recent_events = _method(mapping.MapRecentEvents)
    map_find_by_path = _method(mapping.MapFindByPath)
    map_find_related_events = _method(mapping.MapFindRelatedEvents)
    map_find_sparse_events = _method(mapping.MapFindSparseEvents)
    map_rebuild_parent_events = _method(mapping.MapRebuildParentEvents)
    map_delete_events_for_path = _method(mapping.MapDeleteEventsForPath)
    map_sync = _method(mapping.MapSync)
    map_recover_scan = _method(mapping.MapRecoverScan)
    map_recover_get_batch = _method(mapping.MapRecoverGetBatch)
    map_recover_complete_batch = _method(mapping.MapRecoverCompleteBatch)
    map_finalize = _method(mapping.MapFinalize)

    def init(
        self, project: AnyPath | None = None, *, force: bool = False, on_progress: OnProgress | None = None
    ) -> workspaces.IndexReply:
        """Register a folder, and return when it is indexed."""
        return self.ask(workspaces.Init(project=_spelt(project), force=force), on_progress)

    def remove(self, project: AnyPath | None = None) -> workspaces.RemoveReply:
        """Forget a workspace and delete its index."""
        return self.ask(workspaces.Remove(project=_spelt(project)))

    def index(self, project: AnyPath | None = None, *, on_progress: OnProgress | None = None) -> workspaces.IndexReply:
        """Rebuild an index from nothing."""
        return self.ask(workspaces.Index(project=_spelt(project)), on_progress)

    def sync(
        self, files: Iterable[AnyPath] = (), *, project: AnyPath | None = None, on_progress: OnProgress | None = None
    ) -> workspaces.IndexReply:
        """Bring an index up to date with some files, or with all."""
        request = workspaces.Sync(files=[argument_to_text(os.fspath(file)) for file in files], project=_spelt(project))
        return self.ask(request, on_progress)

    def status(self, project: AnyPath | None = None) -> workspaces.StatusReply:
        """Describe one workspace in detail, or else sum up all of them."""
        return self.ask(workspaces.Status(project=_spelt(project)))

    def export(self, project: AnyPath | None = None) -> Iterator[dict[str, Any]]:
        """Yield the records of the whole graph, in a stable order."""
        return self.stream(workspaces.Export(project=_spelt(project)))

    def watch(self, project: AnyPath | None = None) -> Iterator[dict[str, Any]]:
        """Yield each batch of changes as it is indexed, after a first record that says watching has begun."""
        return self.stream(inside.Watch(project=_spelt(project)))

    def ask(self, request: Request[_ReplyT], on_progress: OnProgress | None = None) -> _ReplyT:
        """Return the reply to any request."""
        return cast(_ReplyT, msgspec.json.decode(self._output(request, "json", on_progress), type=request.reply))

    def text(self, request: AnyRequest, on_progress: OnProgress | None = None) -> str:
        """Return the answer as the command prints it."""
        return self._output(request, "text", on_progress)

    def stream(self, request: AnyRequest, on_progress: OnProgress | None = None) -> Iterator[dict[str, Any]]:
        """Yield the records of an operation that streams. Dropping the iterator cancels it."""
        for lines in self._outputs(request, "json", on_progress):
            yield from msgspec.json.Decoder().decode_lines(lines)

    def _output(self, request: AnyRequest, form: messages.Form, on_progress: OnProgress | None) -> str:
        if request.streams:
            raise UsageError(f"`{request.command}` answers with a stream: use Client.stream.")
        return "".join(self._outputs(request, form, on_progress))

    def _outputs(
        self, request: AnyRequest, form: messages.Form, on_progress: OnProgress | None
    ) -> Generator[str, None, None]:
        arguments = msgspec.structs.asdict(request)
        if self._project and not request.project:
            arguments["project"] = "."
        folder = path_to_text(self._project or working_folder())
        call = messages.Call(command=request.command, arguments=arguments, folder=folder, form=form)
        with self._connect() as connection:
            connection.send(msgspec.json.encode(call, enc_hook=_spelt))
            while not isinstance(event := _EVENTS.decode(connection.receive()), messages.Answer):
                if isinstance(event, messages.Failure):
                    raise (UsageError if event.is_usage else OperationError)(event.message)
                if isinstance(event, messages.Lines):
                    yield event.text
                elif isinstance(event, Progress) and on_progress:
                    on_progress(event)
        yield event.output

    def _connect(self) -> Connection:
        connection = connect(self._home) if self._start else connect_if_running(self._home)
        if connection is None:
            raise DaemonError(f"No daemon is running in {self._home.folder}. Run `cgd start`.")
        return connection


def _spelt(path: AnyPath | None) -> str | None:
    return None if path is None else argument_to_text(os.path.expanduser(path))
