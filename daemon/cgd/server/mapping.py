"""The project map's requests: from a caller to its workspace's map, settings and embeddings.

Invariant: only `map_gate` imports this, and only once a map is used.
"""

import json
import shlex
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import anyio

from cg.protocol import mapping
from cg.protocol.errors import OperationError, UsageError
from cg.protocol.inside import ConfigReply, ConfigSet, ConfigShow
from cg.protocol.intel import Summary, SummaryReply
from cg.protocol.map_replies import MAP_FORMAT, MapConfigReply, MapReply, ParentsReply, PromptReply, VersionReply
from cg.protocol.questions import Node, NodeReply
from cg.protocol.version import VERSION
from cgd.embeddings.jobs import Failed
from cgd.projectmap import catalog, lookup, notes, parents, prompt
from cgd.projectmap.events import text_of
from cgd.projectmap.folder import MapFolder
from cgd.projectmap.scan import GET_BATCH, Scan
from cgd.projectmap.store import MapStore
from cgd.server import config
from cgd.server.service import Caller
from cgd.workspace.manager import Workspace
from cgd.workspace.settings.schema import SETTINGS

_ReplyT = TypeVar("_ReplyT", bound=MapReply)
_TEXTS_A_JOB = 16

_stores: WeakKeyDictionary[Workspace, MapStore] = WeakKeyDictionary()


async def answer(request: mapping.MapRequest[Any], caller: Caller) -> MapReply:
    match request:
        case mapping.MapVersion():
            return VersionReply(
                server_version=VERSION,
                prompt_version=prompt.VERSION,
                format_version=MAP_FORMAT,
                next=GET_BATCH["normal"],
            )
        case mapping.MapPrompt():
            return PromptReply(version=prompt.VERSION, prompt=prompt.TEXT, next=GET_BATCH["normal"])
        case mapping.MapConfig():
            return _settings(await config.show(ConfigShow(project=request.project), caller))
        case mapping.MapSetConfig():
            return await _set(request, caller, _key(request), request.value)
        case mapping.MapSetBatchSize():
            most = caller.workspace(request).settings.current().map_batch_files
            if not 1 <= request.n <= most:
                raise UsageError(f"A batch has 1 to {most} files: call map_set_batch_size with such a number.")
            return await _set(request, caller, "map.batch_size", str(request.n))
        case mapping.MapRebuildParentEvents():
            return await _rebuild_parents(request, caller)
    return await _run(request, caller, lambda scan: catalog.ANSWERS[type(request)](scan, request))


async def _run(request: mapping.MapRequest[Any], caller: Caller, action: Callable[[Scan], _ReplyT]) -> _ReplyT:
    workspace = caller.workspace(request)
    store, settings = _stores.setdefault(workspace, MapStore()), workspace.settings.current()
    reply, remarks = await caller.read(
        request, lambda snapshot: catalog.run(store, settings, snapshot, action, read_only=request.read_only)
    )
    reply.notes = remarks + reply.notes
    return reply


def _key(request: mapping.MapSetConfig) -> str:
    """Keys are unique, so a wrong section need not matter."""
    section, key = request.section.strip().lower(), request.key.strip().lower()
    return next((each for each in (f"{section}.{key}", key, f"map.{key}") if each in SETTINGS), f"{section}.{key}")


async def _set(request: mapping.MapRequest[Any], caller: Caller, key: str, value: str) -> MapConfigReply:
    if key in SETTINGS and SETTINGS[key].bare_type is tuple and "\n" in value:  # A list arrives as its lines.
        value = json.dumps(value.split("\n"), ensure_ascii=False)
    if key in SETTINGS and not SETTINGS[key].about.in_project:
        command = shlex.join(["cg", "config", "set", key, value])
        raise UsageError(f"A project's file may not hold `{key}`: ask the user to run `{command}`.")
    return _settings(await config.change(ConfigSet(key, value, in_project=True, project=request.project), caller))


def _settings(reply: ConfigReply) -> MapConfigReply:
    return MapConfigReply(settings=reply.settings, notes=reply.notes + reply.problems, next=GET_BATCH["normal"])


async def _rebuild_parents(request: mapping.MapRebuildParentEvents, caller: Caller) -> ParentsReply:
    """The map is not held while a model is waited for."""
    least = notes.fraction(request.min_overlap, "min_overlap")
    chosen: dict[str, str | None] = {}
    meaning = parents.ByMeaning([], set())

    def choose(scan: Scan) -> MapReply:
        nonlocal meaning
        scan.require_map()
        chosen.update(parents.by_words(scan, least, force=request.force))
        if caller.service.embedder.settings.provider != "off":
            meaning = parents.ByMeaning(scan.events, {name for name, parent in chosen.items() if parent is None})
        return MapReply()

    def store(scan: Scan) -> ParentsReply:
        changed = parents.assign(scan.events, {**chosen, **meaning.found})
        linked = sum(event.parent_event is not None for event in scan.events)
        return ParentsReply(
            events=len(scan.events), with_parent=linked, changed=changed, by_embedding=len(meaning.found)
        )

    first = await _run(request, caller, choose)
    problems = await _embed(meaning, caller.workspace(request), caller)
    reply = await _run(request, caller, store)
    reply.notes = list(dict.fromkeys(first.notes + reply.notes + problems))
    return reply


async def _embed(meaning: parents.ByMeaning, workspace: Workspace, caller: Caller) -> list[str]:
    for at in range(0, len(meaning.wanted), _TEXTS_A_JOB):
        events = meaning.wanted[at : at + _TEXTS_A_JOB]
        outcome = await caller.service.embedder.vectors(workspace, list(map(text_of, events)))
        if isinstance(outcome, Failed):
            return [f"Not all events were compared by meaning. {outcome.reason}"]
        await anyio.to_thread.run_sync(meaning.feed, events, outcome.vectors)
    return []


async def add_notes(request: Node | Summary, reply: NodeReply | SummaryReply, workspace: Workspace) -> None:
    """A map that cannot be read costs an answer only its notes. Nothing is written."""
    store = _stores.setdefault(workspace, MapStore())
    folder = MapFolder(workspace.root, workspace.settings.current().map_folder)

    def add() -> None:
        with store.opened(folder) as stored:
            if isinstance(reply, NodeReply):
                for definition in reply.definitions:
                    symbol = definition.symbol
                    name = None if symbol.id == symbol.file else symbol.name
                    definition.model_notes = lookup.model_notes(stored, symbol.file, name)
            elif isinstance(request, Summary):
                reply.model_notes = lookup.model_notes(stored, reply.path or request.path)

    try:
        await anyio.to_thread.run_sync(add)
    except OperationError as error:
        reply.notes.append(f"The project map's notes are not shown. {error}")
