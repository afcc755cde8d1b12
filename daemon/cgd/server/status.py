"""`status`: every workspace in a table, or one in detail.

Invariant: it never waits for a first index, one workspace's trouble never hides the others, and
the table wakes no workspace.
"""

import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

import anyio

from cg.protocol.errors import OperationError
from cg.protocol.messages import Progress
from cg.protocol.names import path_to_text
from cg.protocol.workspaces import Status, StatusReply, WorkspaceStatus
from cgd.query.statistics import details, render_details, totals
from cgd.server.service import Caller
from cgd.server.text import megabytes, progress_text, table
from cgd.store.snapshot import Snapshot
from cgd.workspace.manager import Workspace
from cgd.workspace.watching.inotify import was_refused

T = TypeVar("T")

_HEADINGS = ("Workspace", "Branch", "State", "Files", "Symbols", "Edges", "Size", "Changed", "Editors")
_AGES = ((86400, "d"), (3600, "h"), (60, "min"), (1, "s"))


async def status(request: Status, caller: Caller) -> StatusReply:
    await caller.service.workspaces.drop_removed_worktrees()
    if not request.project and not caller.is_editor:
        return await _overview(caller)
    try:
        workspace = caller.workspace(request)
    except OperationError as error:
        if request.project:
            raise
        return await _overview(caller, str(error))  # An agent learns how to register, and what else it may ask.
    with workspace.attended():
        found, notes = await _look(workspace, lambda snapshot: (totals(snapshot), details(snapshot)))
    described = _describe(workspace)
    if found:
        described.totals, described.details = found
    return StatusReply(workspaces=[described], notes=[*notes, *_problems(caller, [workspace])])


async def _overview(caller: Caller, *notes: str) -> StatusReply:
    rows: list[WorkspaceStatus] = []

    async def add_row(workspace: Workspace) -> None:
        # The state column says what the notes would.
        found = await workspace.peek(totals) if workspace.is_asleep else (await _look(workspace, totals))[0]
        rows.append(_describe(workspace))
        rows[-1].totals = found

    async with anyio.create_task_group() as tasks:
        for workspace in caller.service.workspaces.all():
            if workspace.is_asleep:
                await add_row(workspace)  # One at a time, so that their databases are never all open.
            else:
                tasks.start_soon(add_row, workspace)
    rows.sort(key=lambda row: (row.repository or row.root, row.root != row.repository, row.root))
    return StatusReply(workspaces=rows, notes=[*notes, *_problems(caller, caller.service.workspaces.all())])


def _problems(caller: Caller, shown: list[Workspace]) -> list[str]:
    of_projects = [problem for workspace in shown for problem in workspace.settings.current().problems]
    found = [*caller.service.workspaces.problems, *of_projects, caller.service.embedder.settings.problem]
    return list(dict.fromkeys(filter(None, [*found, caller.service.http.problem])))


async def _look(workspace: Workspace, action: Callable[[Snapshot], T]) -> tuple[T | None, list[str]]:
    """Read an index as fresh as any question would, if there is one; failing that, as it stands."""
    if await workspace.peek(lambda snapshot: True):
        with suppress(OperationError):
            return await workspace.read(action, wait=False, is_use=False)
    return await workspace.peek(action), []


def _describe(workspace: Workspace) -> WorkspaceStatus:
    state, checkout = workspace.state(), workspace.checkout()
    return WorkspaceStatus(
        root=path_to_text(str(workspace.root)),
        state=state.state,
        repository=path_to_text(str(checkout.repository)) if checkout else None,
        branch=path_to_text(branch) if checkout and (branch := checkout.branch()) else None,
        problem=state.problem,
        progress=Progress(step.phase, step.done, step.total) if (step := state.progress) else None,
        watcher=state.watcher,
        size_bytes=state.size_bytes,
        editors=workspace.editors,
    )


def render_status(request: Status, reply: StatusReply) -> str:
    if not reply.workspaces:
        return "No workspace is registered. Run `cg init` in a project's folder."
    lines = table([_HEADINGS, *_rows(reply.workspaces)], text_columns=3)
    for workspace in reply.workspaces:
        if workspace.problem:
            lines.append(workspace.problem)
        if was_refused(workspace.watcher) and not workspace.details:
            lines.append(f"Watcher of {workspace.root}: {workspace.watcher}")
        if workspace.details:
            lines += ["", f"Watcher: {workspace.watcher}", render_details(workspace.details)]
    return "\n".join(lines)


def _rows(workspaces: list[WorkspaceStatus]) -> Iterator[tuple[str, ...]]:
    """Indent a repository's workspaces under its main worktree, or under its name if that is not one of them."""
    for repository, grouped in itertools.groupby(workspaces, lambda each: each.repository or each.root):
        group = list(grouped)
        if group[1:] and group[0].root != repository:
            yield repository, *[""] * (len(_HEADINGS) - 1)
        for workspace in group:
            yield _row(workspace, "  " if group[1:] and workspace.root != repository else "")


def _row(workspace: WorkspaceStatus, indent: str) -> tuple[str, ...]:
    state = f"{workspace.state} ({progress_text(workspace.progress)})" if workspace.progress else workspace.state
    held = workspace.totals
    counts = [f"{count:,}" for count in (held.files, held.symbols, held.edges)] if held else ["-"] * 3
    changed = _age(held.changed_at) if held and held.changed_at else "-"
    size = megabytes(workspace.size_bytes)
    return indent + workspace.root, workspace.branch or "-", state, *counts, size, changed, str(workspace.editors)


def _age(moment: float) -> str:
    seconds = time.time() - moment
    return next((f"{seconds // size:.0f} {unit} ago" for size, unit in _AGES if seconds >= size), "just now")
