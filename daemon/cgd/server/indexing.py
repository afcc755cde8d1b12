"""The operations that change an index or the registry: init, index, sync, remove and gc."""

import time
from collections.abc import Sequence
from pathlib import Path

from cg.protocol.names import path_to_os, path_to_text
from cg.protocol.workspaces import Freed, Gc, GcReply, Index, IndexReply, Init, Remove, RemoveReply, Sync
from cgd.query.statistics import totals
from cgd.server.service import Caller, local_path
from cgd.server.text import counted, megabytes
from cgd.workspace import kinship
from cgd.workspace.manager import Workspace


async def init(request: Init, caller: Caller) -> IndexReply:
    workspace = await caller.service.workspaces.add(caller.project(request), force=request.force)
    return await _catch_up(workspace, caller)


async def index(request: Index, caller: Caller) -> IndexReply:
    return await _catch_up(caller.workspace(request), caller, rebuild=True)


async def sync(request: Sync, caller: Caller) -> IndexReply:
    files = [local_path(file, caller.folder) for file in request.files]
    named_by_files = files and not request.project  # An editor's save hook may run in any folder.
    workspace = caller.service.workspaces.find(files[0]) if named_by_files else caller.workspace(request)
    return await _catch_up(workspace, caller, files)


async def remove(request: Remove, caller: Caller) -> RemoveReply:
    root = caller.workspace(request).root
    await caller.service.workspaces.remove(root)
    await caller.service.joins.prune()
    return RemoveReply(root=path_to_text(str(root)))


async def gc(request: Gc, caller: Caller) -> GcReply:
    removed = [
        Freed(root=path_to_text(str(root)) if root else None, index=path_to_text(str(index)), size_bytes=size)
        for root, index, size in await caller.service.workspaces.collect(dry_run=request.dry_run)
    ]
    if not request.dry_run:
        await caller.service.joins.prune()
    return GcReply(removed=removed, freed_bytes=sum(each.size_bytes for each in removed))


async def _catch_up(
    workspace: Workspace, caller: Caller, files: Sequence[Path] = (), *, rebuild: bool = False
) -> IndexReply:
    began = time.monotonic()
    done = await workspace.sync(files, rebuild=rebuild, progress=caller.progress)
    former = Path(path_to_os(done.started_from or "/"))
    if moved := done.moved and kinship.is_gone(former):
        await caller.service.workspaces.remove(former)
    return IndexReply(
        root=path_to_text(str(workspace.root)),
        changed=done.changed,
        parsed=done.parsed,
        linked=done.linked,
        rebuilt=done.rebuilt,
        started_from=done.started_from,
        moved=moved,
        seconds=round(time.monotonic() - began, 3),
        totals=await workspace.peek(totals),
    )


def render_index(request: Init | Index, reply: IndexReply) -> str:
    text = f"Indexed {reply.root} in {reply.seconds:.1f} s"
    if reply.started_from:
        origin = "moved from" if reply.moved else "starting from"
        text += f" ({origin} {reply.started_from}; {counted(reply.parsed, 'file')} parsed)"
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


def render_gc(request: Gc, reply: GcReply) -> str:
    if not reply.removed:
        return "Nothing to remove: every index has its folder."
    remove, free = ("Would remove", "Would free") if request.dry_run else ("Removed", "Freed")
    lines = [
        f"{remove} {f'the index of {each.root}, which is gone' if each.root else f'{each.index}, of no workspace'}"
        f" ({megabytes(each.size_bytes)})."
        for each in reply.removed
    ]
    return "\n".join([*lines, f"{free} {megabytes(reply.freed_bytes)}."])


def render_remove(request: Remove, reply: RemoveReply) -> str:
    return f"Removed {reply.root} and its index. Its files are untouched."
