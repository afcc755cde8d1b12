"""From hints to an index that agrees with the disk.

Invariant: changes alone are sent only while the index is known to hold everything else. At the
start and after any failure, the whole listing is compared with it.
"""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import anyio

from cg.protocol.names import path_to_os, path_to_text
from cgd.store import upkeep
from cgd.store.database import stored_reading
from cgd.store.snapshot import Snapshot
from cgd.store.stamps import stored_stamps
from cgd.workspace.hints import Hints
from cgd.workspace.indexers import Indexers
from cgd.workspace.jobs import Done, Failed, Job, Progress, Sibling
from cgd.workspace.listing.git import GitError
from cgd.workspace.listing.stamps import differs
from cgd.workspace.listing.tree import Tree
from cgd.workspace.readers import NoIndexError, Readers
from cgd.workspace.settings.schema import Settings
from cgd.workspace.turns import Turns

MISSING = Failed("its folder is gone")


@dataclass(frozen=True)
class Limits:
    """Shared by all workspaces. Only whole listings and builds queue, so an edit never waits for another project."""

    listings: Turns = field(default_factory=Turns)
    builds: Turns = field(default_factory=Turns)

    def reconsider(self) -> None:
        self.listings.reconsider()
        self.builds.reconsider()


@dataclass(kw_only=True)
class Updater:
    """One task at a time may use it."""

    root: Path
    index_folder: Path
    settings: Settings
    limits: Limits
    tree: Tree
    readers: Readers
    progress: Callable[[Progress], None]
    indexers: Indexers
    is_awaited: Callable[[], bool]
    siblings: Callable[[], list[Sibling]]
    _in_step: bool = False
    _missed: list[str] = field(default_factory=list)
    _thread: anyio.CapacityLimiter = field(default_factory=lambda: anyio.CapacityLimiter(1))

    async def update(self, hints: Hints, *, rebuild: bool, on_fresh: Callable[[], None]) -> Done | Failed:
        """Catch up. `on_fresh` is called before a rebuild if the old index has nothing to catch up with."""
        whole = hints.everything or not self._in_step
        self._in_step = False
        try:
            changed = await (self._list(hints) if whole else self._refresh(hints))
        except GitError as error:
            return Failed(f"git cannot list its files ({error})")
        if not self.tree.exists:
            return MISSING
        if isinstance(reason := self.tree.entries.get(""), str):
            return Failed(f"it is {reason}")
        if rebuild:
            with contextlib.suppress(NoIndexError):
                if await self.readers.read(self._agrees):
                    on_fresh()
            return await self._rebuild([])
        outcome = await (self._reconcile() if whole else self._send(changed))
        if isinstance(outcome, Failed) and outcome.needs_rebuild:
            return await self._rebuild(self.siblings())
        return self._noted(outcome)

    async def confirm(self) -> None:
        """Store the stamps of the files last edited, so that a restart has nothing to read."""
        if self._in_step:
            self._in_step = False
            self._noted(await self._send(await anyio.to_thread.run_sync(self.tree.confirm, limiter=self._thread)))

    async def _list(self, hints: Hints) -> set[str]:
        async with self.limits.listings.taken(self.is_awaited, self._report_delay):
            self.progress(Progress("listing", 0, 0))
            return await self._refresh(hints)

    async def _refresh(self, hints: Hints) -> set[str]:
        return await anyio.to_thread.run_sync(self.tree.refresh, hints, limiter=self._thread)

    def _report_delay(self) -> None:
        self.progress(Progress("waiting for other workspaces", 0, 0))

    async def _send(self, paths: set[str]) -> Done | Failed:
        paths = paths.union(map(path_to_os, self._missed))
        return await self.indexers.do(self._job(paths), self.progress) if paths else Done()

    async def _reconcile(self) -> Done | Failed:
        self.readers.reopen()  # An open connection would not show that the index was deleted.
        is_still = await anyio.to_thread.run_sync(upkeep.tidy, self.index_folder, limiter=self._thread)
        try:
            if await self.readers.read(self._agrees) and is_still:
                return Done()
        except NoIndexError:
            return Failed("there is no index", needs_rebuild=True)
        return await self.indexers.do(await self._complete_job(), self.progress)

    async def _rebuild(self, siblings: list[Sibling]) -> Done | Failed:
        job = await self._complete_job()
        job.rebuild, job.siblings = True, siblings
        async with self.limits.builds.taken(self.is_awaited, self._report_delay):
            for folder in (self.index_folder.parent.parent, self.index_folder.parent, self.index_folder):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            return self._noted(await self.indexers.do(job, self.progress))

    def _noted(self, outcome: Done | Failed) -> Done | Failed:
        self._in_step = isinstance(outcome, Done)
        if isinstance(outcome, Failed):
            return outcome if self.tree.exists else MISSING
        self._missed = outcome.missed
        if outcome.rebuilt:
            self.readers.reopen()
        return outcome

    def _agrees(self, snapshot: Snapshot) -> bool:
        stored = stored_stamps(snapshot)
        for path, entry in self.tree.entries.items():
            if (row := stored.get(path_to_text(path))) is None:
                return False
            stamp, problem = row
            if differs(stamp, entry) if isinstance(entry, int) else problem != entry:
                return False
        return len(stored) == len(self.tree.entries) and stored_reading(snapshot.connection) == self.settings.reading

    async def _complete_job(self) -> Job:
        job = await anyio.to_thread.run_sync(self._job, self.tree.entries, limiter=self._thread)
        job.complete = True
        return job

    def _job(self, paths: Iterable[str]) -> Job:
        job = Job(
            root=path_to_text(str(self.root)),
            index_folder=path_to_text(str(self.index_folder)),
            stamps={},
            workers=self.settings.workers,
            max_file_size=self.settings.max_file_size,
            parse_timeout=self.settings.parse_timeout,
            reading=self.settings.reading,
        )
        for path in sorted(paths):
            match self.tree.entries.get(path):
                case int(stamp):
                    job.stamps[path_to_text(path)] = stamp
                case str(reason):
                    job.left_out[path_to_text(path)] = reason
                case None:
                    job.removed.append(path_to_text(path))
        return job
