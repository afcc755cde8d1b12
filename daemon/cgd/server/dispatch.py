"""From a request to its reply and its text, the same for every kind of client.

Invariant: a request fails with an `OperationError` and nothing else. Any other exception is a bug,
which is logged and then reported as one.
"""

import logging
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import anyio

from cg.protocol import exploring, questions, reviewing, workspaces
from cg.protocol.checkup import Checkup, Complete
from cg.protocol.errors import OperationError
from cg.protocol.http import Http
from cg.protocol.inside import ConfigSet, ConfigShow, ConfigUnset, Stats, Watch, Why
from cg.protocol.intel import INTEL_TOOLS, Summary
from cg.protocol.mapping import MAP_COMMANDS, MAP_TOOLS
from cg.protocol.names import path_to_text
from cg.protocol.operation import Reply
from cg.protocol.parameters import AnyRequest
from cg.protocol.smells import AnalyzePythonSmells, Smells
from cgd.across.labels import heading
from cgd.query import catalog
from cgd.server import (
    across,
    checkup,
    completion,
    config,
    export,
    indexing,
    inside,
    intel,
    map_gate,
    semantic,
    smells,
    status,
)
from cgd.server.progress import Forwarder, SendProgress
from cgd.server.service import Caller, local_path
from cgd.server.text import printable

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Handler:
    answer: Callable[[Any, Caller], Awaitable[Reply]]
    render: Callable[[Any, Any], str] = lambda request, reply: ""
    """The reply's text, without its notes. An operation that streams has none."""
    holds_notes: Callable[[Any], bool] = lambda request: False
    """Whether the text is a document for programs, which has the notes in it and nothing before it."""


async def _answer_question(request: AnyRequest, caller: Caller) -> Reply:
    if across.wants_all(request):
        return await across.answer(request, caller)
    answered, notes = await caller.read(request, lambda snapshot: catalog.answer(snapshot, request))
    reply: Reply = answered
    reply.notes = [*notes, *reply.notes]
    return reply


async def _affected(request: reviewing.Affected, caller: Caller) -> Reply:
    """A name that exists from the caller's folder means that file. The question tries other roots for the rest."""
    for place, name in enumerate(request.files or []):
        if request.files and os.path.lexists(path := local_path(name, caller.folder)):
            request.files[place] = path_to_text(str(path))
    return await _answer_question(request, caller)


def _anchor_path(request: AnyRequest, caller: Caller) -> None:
    """As in a shell, a path that starts with `.` or `..` starts at the caller's folder. Others start at the root."""
    if not isinstance(request, questions.Files | questions.Search | Summary) or across.wants_all(request):
        return
    if request.path and request.path.partition("/")[0] in (".", "..") and request.project in (None, "."):
        request.path = path_to_text(str(local_path(request.path, caller.folder.resolve())))


async def _search(request: questions.Search, caller: Caller) -> Reply:
    return await (across.answer if request.all else semantic.search)(request, caller)


_QUESTION = Handler(_answer_question, catalog.render)
_HANDLERS: dict[type[AnyRequest], Handler] = {
    workspaces.Init: Handler(indexing.init, indexing.render_index),
    workspaces.Index: Handler(indexing.index, indexing.render_index),
    workspaces.Sync: Handler(indexing.sync, indexing.render_sync),
    workspaces.Remove: Handler(indexing.remove, indexing.render_remove),
    workspaces.Gc: Handler(indexing.gc, indexing.render_gc),
    workspaces.Status: Handler(status.status, status.render_status),
    reviewing.Affected: Handler(_affected, catalog.render),
    ConfigShow: Handler(config.show, config.render),
    ConfigSet: Handler(config.change, config.render),
    ConfigUnset: Handler(config.change, config.render),
    Smells: Handler(smells.smells, smells.render, smells.is_sarif),
    AnalyzePythonSmells: Handler(smells.analyze),
    Why: Handler(inside.why, inside.render_why),
    Checkup: Handler(checkup.checkup),
    Complete: Handler(completion.complete),
    Http: Handler(lambda request, caller: caller.service.http.answer(request, caller)),
    Watch: Handler(inside.watch),
    Stats: Handler(inside.stats, inside.render_stats),
    workspaces.Export: Handler(export.export),
    questions.Search: Handler(_search, catalog.render),
    exploring.Explore: Handler(semantic.explore, catalog.render),
    exploring.Context: Handler(semantic.context, catalog.render),
    **dict.fromkeys(INTEL_TOOLS, Handler(intel.answer)),
    **dict.fromkeys((questions.Node, Summary), Handler(map_gate.with_notes, catalog.render)),
    **dict.fromkeys(MAP_COMMANDS + MAP_TOOLS, Handler(map_gate.answer, map_gate.render)),
}
"""The operations that are more than a question about one snapshot."""


async def perform(request: AnyRequest, caller: Caller, send_progress: SendProgress) -> Reply:
    caller.service.http.notice_settings()
    async with anyio.create_task_group() as tasks:
        try:
            with (
                closing(Forwarder(tasks, send_progress)) as forwarder,
                _bugs_reported(request),
                caller.service.latencies.timing(request.command),
            ):
                across.check_reach(request, caller)
                _anchor_path(request, caller)
                handler = _HANDLERS.get(type(request), _QUESTION)
                return await handler.answer(request, replace(caller, progress=forwarder.note))
        except OperationError as error:
            failure = error
    raise failure  # Out here, so that the task group does not wrap it.


def render(request: AnyRequest, reply: Reply) -> str:
    handler = _HANDLERS.get(type(request), _QUESTION)
    with _bugs_reported(request):
        body = handler.render(request, reply)
    notes = [] if handler.holds_notes(request) else reply.notes
    return printable("\n".join([*notes, *(heading(reply.across) if reply.across else ()), body]).rstrip("\n"))


@contextmanager
def _bugs_reported(request: AnyRequest) -> Iterator[None]:
    try:
        yield
    except OperationError:
        raise
    except Exception as error:
        log.exception("%r failed", request)
        message = (
            f"`{request.command}` met a bug in codegraphd: {error!r}. The log, which `cgd status` names, has more."
        )
        raise OperationError(message) from error
