"""`/ui/live`: the state of every workspace, as server-sent events.

Invariant: with no page listening, this costs one short record for each batch of changes, and nothing else.
"""

import itertools
import os
import resource
import sys
import time
from collections import deque
from contextlib import nullcontext, suppress
from pathlib import Path

import anyio
import msgspec
from starlette.requests import Request
from starlette.responses import Response

from cg.protocol.errors import OperationError
from cg.protocol.names import path_to_os, path_to_text
from cg.protocol.questions import Totals
from cg.protocol.version import VERSION
from cgd.query.statistics import totals
from cgd.server.http.asking import SendText, Stream, caller_of, json_text, name_of
from cgd.server.service import Service
from cgd.store.read import files
from cgd.store.snapshot import Snapshot
from cgd.workspace.jobs import Done
from cgd.workspace.manager import Workspace

_LOOK_SECONDS = 0.5  # Progress, editors, maps and the registry tell nobody when they change.
_KEPT_BATCHES = 12
_MOST_NAMED = 6


class _Batch(msgspec.Struct, kw_only=True):
    time: float
    seconds: float
    rebuilt: bool
    files: list[str]
    """The first few, as are `added`, `modified` and `removed`."""
    added: list[str]
    modified: list[str]
    removed: list[str]
    more_files: int
    more_symbols: int


class _History:
    def __init__(self, revision: int) -> None:
        self.revision = revision
        self.batches: deque[_Batch] = deque(maxlen=_KEPT_BATCHES)
        self.counts: tuple[Totals, int] | None = None
        """With the number of files left out, if they have been read since the last batch."""


class Live:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._histories: dict[Workspace, _History] = {}
        self._revisions = itertools.count(time.time_ns() // 1_000_000)  # An earlier daemon's are never repeated.
        self._updated = anyio.Event()

    def note(self, workspace: Workspace, done: Done) -> None:
        if not done.changed and not done.rebuilt:
            return
        history = self._history(workspace)
        history.revision, history.counts = next(self._revisions), None
        history.batches.appendleft(_batch(done))
        self._updated.set()
        self._updated = anyio.Event()

    async def respond(self, request: Request) -> Response:
        """Send the state whenever it changes, and keep the workspace that the page shows awake."""
        shown = None
        with suppress(OperationError):  # The page learns from the state that it is gone.
            if request.query_params.get("project"):
                shown = self._service.workspaces.find(caller_of(request).folder)

        async def stream(send_text: SendText) -> None:
            sent = ""
            with shown.attended() if shown else nullcontext():
                while True:
                    updated = self._updated
                    if (text := json_text(await self._overview(shown))) != sent:
                        sent = text
                        await send_text(f"data: {text}\n\n")
                    with anyio.move_on_after(_LOOK_SECONDS):
                        await updated.wait()

        return Stream(stream, "text/event-stream")

    def _history(self, workspace: Workspace) -> _History:
        if workspace not in self._histories:
            self._histories = {each: kept for each, kept in self._histories.items() if not each.closed.is_set()}
            self._histories[workspace] = _History(next(self._revisions))
        return self._histories[workspace]

    async def _overview(self, shown: Workspace | None) -> dict[str, object]:
        workspaces = self._service.workspaces
        return {
            "version": VERSION,
            "started": self._service.started,
            "memory": _memory(),
            "map_changed": shown and _map_changed(shown),
            "problems": workspaces.problems,
            "workspaces": [await self._row(workspace) for workspace in workspaces.all()],
        }

    async def _row(self, workspace: Workspace) -> dict[str, object]:
        history, state = self._history(workspace), workspace.state()
        revision, counts = history.revision, history.counts or await workspace.peek(_counts)
        if revision == history.revision:
            history.counts = counts
        branch = checkout.branch() if (checkout := workspace.checkout()) else None
        return {
            "name": name_of(workspace, self._service.workspaces),
            "root": path_to_text(str(workspace.root)),
            "state": state.state,
            "problem": state.problem,
            "progress": state.progress,
            "size_bytes": state.size_bytes,
            "editors": workspace.editors,
            "branch": branch and path_to_text(branch),
            "revision": revision,
            "totals": counts and counts[0],
            "left_out": counts and counts[1],
            "batches": list(history.batches),
        }


def _counts(snapshot: Snapshot) -> tuple[Totals, int]:
    return totals(snapshot), len(files.left_out(snapshot))


def _map_changed(workspace: Workspace) -> float | None:
    """The map is no part of the index, so no batch tells of it."""
    folder = workspace.root / path_to_os(workspace.settings.current().map_folder) / "map"
    with suppress(OSError):
        return max((file.lstat().st_mtime for file in folder.iterdir()), default=None)
    return None


def _batch(done: Done) -> _Batch:
    return _Batch(
        time=time.time(),
        seconds=round(done.seconds, 3),
        rebuilt=done.rebuilt,
        files=done.changed[:_MOST_NAMED],
        added=done.added[:_MOST_NAMED],
        modified=done.modified[:_MOST_NAMED],
        removed=done.removed[:_MOST_NAMED],
        more_files=len(done.changed[_MOST_NAMED:]),
        more_symbols=sum(len(ids[_MOST_NAMED:]) for ids in (done.added, done.modified, done.removed)),
    )


def _memory() -> dict[str, object]:
    """Return the daemon's resident memory, or its peak where the system tells only that."""
    try:
        size, is_peak = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE"), False
    except OSError:
        unit = 1 if sys.platform == "darwin" else 1024
        size, is_peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit, True
    return {"megabytes": round(size / 1e6), "is_peak": is_peak}
