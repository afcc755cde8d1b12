"""The operations that change an index or the registry: init, index, sync and remove."""

import time
from collections.abc import Sequence
from pathlib import Path

from cg.protocol.names import path_to_text
from cg.protocol.workspaces import Index, IndexReply, Init, Remove, RemoveReply, Sync
from cgd.query.statistics import totals
from cgd.server.service import Caller, local_path
from cgd.server.text import counted
from cgd.workspace.manager import Workspace


async def init(request: Init, caller: Caller) -> IndexReply:
    workspace = await caller.service.workspaces.add(caller.project(request), force=request.force)
    caller.service.count_editors()
    return await _catch_up(workspace, caller)


async def index(request: Index, caller: Caller) -> IndexReply:
    return await _catch_up(caller.workspace(request), caller, rebuild=True)


async def sync(request: Sync, caller: Caller) -> IndexReply:
    files = [local_path(file, caller.folder) for file in request.files]
    named_by_files = files and not request.project  # An editor's save hook may run in any folder.
    workspace = caller.service.workspaces.find(files[0]) if named_by_files else caller.workspace(request)
    return await _catch_up(workspace, caller, files)


async def remove(request: Remove, caller: Caller) -> RemoveReply:
    root = await caller.service.workspaces.remove(caller.workspace(request).root)
    caller.service.count_editors()
    return RemoveReply(root=path_to_text(str(root)))


async def _catch_up(
    workspace: Workspace, caller: Caller, files: Sequence[Path] = (), *, rebuild: bool = False
) -> IndexReply:
    began = time.monotonic()
    done = await workspace.sync(files, rebuild=rebuild, progress=caller.progress)
    return IndexReply(
        root=path_to_text(str(workspace.root)),
        changed=done.changed,
        parsed=done.parsed,
        linked=done.linked,
        rebuilt=done.rebuilt,
        seconds=round(time.monotonic() - began, 3),
        totals=await workspace.peek(totals),
    )


def render_index(request: Init | Index, reply: IndexReply) -> str:
    text = f"Indexed {reply.root} in {reply.seconds:.1f} s"
    if (held := reply.totals) is None:
        return f"{text}."
    if not held.files:
        return f"{text}, but it has no source file that is not ignored. `cg why FILE` says which rule leaves one out."
    return f"{text}: {counted(held.files, 'file')}, {counted(held.symbols, 'symbol')}, {counted(held.edges, 'edge')}."


def render_sync(request: Sync, reply: IndexReply) -> str:
    if not reply.changed:
        return f"{reply.root} is up to date."
    work = f"{counted(len(reply.changed), 'file')} changed, {reply.parsed:,} parsed, {reply.linked:,} linked"
    return f"{reply.root} is up to date: {work}."


def render_remove(request: Remove, reply: RemoveReply) -> str:
    return f"Removed {reply.root} and its index. Its files are untouched."
