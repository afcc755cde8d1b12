"""One registered folder, and the barrier in front of its index.

Invariant: an answer reflects every write that finished before the question came, or its notes say
that it may not. Hints gather in one batch while the one before is indexed, and a question waits for
the last batch that holds any. A workspace that is asleep holds no listing and no watcher, and lists anew
when a batch begins.
"""

import contextlib
import logging
import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar

import anyio

from cg.protocol.names import path_to_text
from cg.protocol.operation import OperationError
from cgd.store.snapshot import Snapshot
from cgd.workspace import kinship
from cgd.workspace.hints import Hints
from cgd.workspace.indexers import Indexers
from cgd.workspace.jobs import Done, Failed, Progress, Sibling
from cgd.workspace.listing import explain
from cgd.workspace.listing.checkouts import Checkout
from cgd.workspace.listing.choice import Choice
from cgd.workspace.listing.tree import Tree
from cgd.workspace.readers import NoIndexError, Readers
from cgd.workspace.settings.layers import LiveSettings
from cgd.workspace.updater import MISSING, Limits, Updater
from cgd.workspace.watching.base import Unwatched, Watcher
from cgd.workspace.watching.choice import choose_watcher
from cgd.workspace.watching.portable import SharedWatchfiles

T = TypeVar("T")
OnProgress = Callable[[Progress], None]
State = Literal["ready", "indexing", "idle", "missing", "failed"]

_CATCH_UP_SECONDS = 2.0
_FIRST_INDEX_SECONDS = 20.0
_CONFIRM_SECONDS = 4.0  # Longer than any file system's clock takes to tick.
_PARTING_SECONDS = 1.0
_MOST_DEBOUNCES = 10  # A file written without pause is still indexed now and then.
_CLOSED = Failed("it was removed, or the daemon is stopping")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class WorkspaceState:
    state: State
    problem: str | None
    progress: Progress | None
    watcher: str
    size_bytes: int


@dataclass
class _Batch:
    hints: Hints = field(default_factory=Hints)
    rebuild: bool = False
    last_hint: float = 0.0
    begun: anyio.Event = field(default_factory=anyio.Event)
    """It holds a hint."""
    wanted: anyio.Event = field(default_factory=anyio.Event)
    """Someone waits for it, so the debounce is off."""
    fresh: anyio.Event = field(default_factory=anyio.Event)
    """Questions need wait no longer. Only in a rebuild is that before it has finished."""
    finished: anyio.Event = field(default_factory=anyio.Event)
    outcome: Done | Failed = field(default_factory=Done)

    def finish(self, outcome: Done | Failed) -> None:
        self.outcome = outcome
        self.fresh.set()
        self.finished.set()


@dataclass(frozen=True)
class Commons:
    """What all workspaces share."""

    home: Path
    settings: LiveSettings
    on_use: Callable[[], None]
    """Told when a workspace may have taken up something that it should later give up."""
    served: dict[Path, "Workspace"] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    indexers: Indexers = field(default_factory=Indexers)
    watchfiles: SharedWatchfiles = field(default_factory=SharedWatchfiles)
    on_update: list[Callable[["Workspace", Done], None]] = field(default_factory=list)
    on_missing: list[Callable[[], object]] = field(default_factory=list)


class Workspace:
    def __init__(self, root: Path, index_folder: Path, commons: Commons) -> None:
        self.root = root
        self.index_folder = index_folder
        self.editors = 0
        self.last_asked = -math.inf
        self.is_asleep = True
        self._waiters = 0
        self._dozing: anyio.CancelScope | None = None
        """Set while there is nothing to do. Cancelling it puts the workspace to sleep."""
        self._commons = commons
        self.settings = commons.settings.of_project(root)
        self._name = path_to_text(str(root))
        self._in_force = settings = self.settings.current()
        self._next = _Batch()
        self._current: _Batch | None = None
        self._failure: Failed | None = None
        self._progress: Progress | None = None
        self._confirm_at: float | None = None
        self._listeners: list[OnProgress] = []
        self._life = anyio.CancelScope()
        self.closed = anyio.Event()
        self._watcher, self._tree = self._new_listing()
        self.readers = Readers(root, index_folder, commons.on_use)
        self._updater = Updater(
            root=root,
            index_folder=index_folder,
            settings=settings,
            limits=commons.limits,
            indexers=commons.indexers,
            tree=self._tree,
            readers=self.readers,
            progress=self._report,
            is_awaited=lambda: self._waiters > 0,
            siblings=self._siblings,
        )

    async def read(
        self, action: Callable[[Snapshot], T], wait: bool, progress: OnProgress | None = None, *, is_use: bool = True
    ) -> tuple[T, list[str]]:
        """Catch up, and return the action's result with the notes that must lead the answer.

        With `wait`, catching up takes as long as it takes, and its failure is an error. Without `is_use`,
        the workspace falls asleep no later than it would have.
        """
        started = anyio.current_time()
        batch = self._barrier()
        with self.attended(progress, is_use=is_use):
            notes = await self._catch_up(batch, math.inf if wait else started + _CATCH_UP_SECONDS)
            if notes and wait:
                raise OperationError(notes[0])
            deadline = math.inf if wait else started + _FIRST_INDEX_SECONDS
            for rebuild in (False, True):
                generation = self.readers.generation
                with contextlib.suppress(NoIndexError):
                    return await self.readers.read(action), notes
                # Most often it is being built. Otherwise it is damaged, perhaps where only this action looks.
                batch = self._demand(Hints(), rebuild=rebuild and generation == self.readers.generation)
                await self._await_index(batch, deadline)
                notes = []
            try:
                return await self.readers.read(action), notes
            except NoIndexError as error:
                raise OperationError(
                    f"Even a new index of {self._name} cannot be read. If codegraphd was upgraded, run `cgd restart`."
                ) from error

    async def peek(self, action: Callable[[Snapshot], T]) -> T | None:
        """Run an action on the index as it is, if there is one."""
        try:
            return await self.readers.read(action)
        except NoIndexError:
            return None
        finally:
            if self.is_asleep:
                self.readers.close_idle()

    async def sync(self, files: Sequence[Path] = (), rebuild: bool = False, progress: OnProgress | None = None) -> Done:
        """Look at some files, or at all, whatever the watcher says. Return all that was done meanwhile."""
        named = {self._tree.way_into(str(self.root / self.locate(file))) for file in files}
        running = self._current
        just_listed = running is not None and running.hints.everything
        self._barrier()
        hints = Hints(replaced=named) if named else Hints(sweep=just_listed, everything=not just_listed)
        batch = self._demand(hints, rebuild=rebuild)
        with self.attended(progress):
            await batch.finished.wait()
        if isinstance(batch.outcome, Failed):
            raise OperationError(self._explain(batch.outcome))
        return _together(running.outcome, batch.outcome) if running else batch.outcome

    def checkout(self) -> Checkout | None:
        """Return the git worktree that the folder is now in."""
        return kinship.checkout_of(self.root)

    @property
    def listed_files(self) -> int:
        return len(self._tree.entries)

    def take_up_settings(self) -> None:
        """Have a batch begin if the settings changed. Their files are not watched, since git may ignore them."""
        if not self.is_asleep and self.settings.current() is not self._in_force:
            self._demand(Hints())

    async def explain(self, path: str) -> str:
        """Say which rule has a path listed, or not."""
        words = explain.why_listed if path in self._tree.entries else explain.why_unlisted
        return await anyio.to_thread.run_sync(words, self._tree, self.root, path, self._in_force)

    def state(self) -> WorkspaceState:
        exists = self._tree.exists
        if exists and self._failure is MISSING and not self._current and not self.is_asleep:
            self._demand(Hints(everything=True))
        state: State = "ready"
        problem = self._tree.problem
        if not exists:
            state, problem = "missing", self._explain(MISSING)
        elif self._progress or self._next.hints.everything:
            state = "indexing"
        elif self._failure and self._failure is not MISSING:
            state, problem = "failed", self._explain(self._failure)
        elif self.is_asleep:
            state = "idle"
        return WorkspaceState(state, problem, self._progress, self._watcher.description, folder_size(self.index_folder))

    async def run(self) -> None:
        """Keep the index fresh until cancelled or closed."""
        try:
            with self._life:
                while True:
                    await self._next.begun.wait()
                    self.is_asleep, self._in_force = False, self.settings.current()
                    self._replace_listing()
                    self._demand(Hints(everything=True))
                    self._commons.on_use()
                    await self._index_while_listing_holds()
                    if self.is_attended:
                        self._demand(Hints())
                    elif not self._next.begun.is_set():
                        self.is_asleep = True
                        self._replace_listing()
                        self.readers.close_idle()
        finally:
            self._life.cancel()
            for batch in (self._current, self._next):
                if batch:
                    batch.finish(_CLOSED)
            self._watcher.close()
            if not self._current and self._confirm_at is not None:
                with anyio.move_on_after(_PARTING_SECONDS, shield=True):
                    await self._updater.confirm()
            self.readers.reopen()
            self.closed.set()

    async def close(self) -> None:
        self._confirm_at = None
        self._life.cancel()
        await self.closed.wait()

    # Sleep.

    @property
    def is_attended(self) -> bool:
        return bool(self.editors or self._waiters)

    @contextlib.contextmanager
    def attended(self, listener: OnProgress | None = None, *, is_use: bool = True) -> Iterator[None]:
        """Stay awake, and go before the workspaces that nobody is waiting for."""
        self.wake()
        self._waiters += 1
        self._commons.limits.reconsider()
        try:
            with self._reporting_to(listener):
                yield
        finally:
            self._waiters -= 1
            self.last_asked = anyio.current_time() if is_use else self.last_asked
            self._commons.on_use()

    def wake(self) -> None:
        if self.is_asleep:
            self._demand(Hints(everything=True))

    def fall_asleep(self) -> bool:
        """Give up the listing and the watcher, unless there is work to do. Return whether it does."""
        if self._dozing is None or self._next.begun.is_set():
            return False
        self._dozing.cancel()
        return True

    # The barrier.

    def _notify(self, hints: Hints) -> None:
        if hints:
            self._next.hints.merge(hints)
            self._next.last_hint = anyio.current_time()
            self._next.begun.set()

    def _demand(self, hints: Hints, *, rebuild: bool = False) -> _Batch:
        """Have the next batch indexed as soon as can be, and return it."""
        batch = self._next
        batch.hints.merge(hints)
        batch.rebuild |= rebuild
        batch.begun.set()
        batch.wanted.set()
        return batch

    def _barrier(self) -> _Batch | None:
        """Return the batch that ends with every write so far in the index; None if they are there."""
        if self._life.cancel_called:
            raise OperationError(self._explain(_CLOSED))
        if not self._tree.exists:
            raise OperationError(self._explain(MISSING))
        self.wake()
        self._watcher.settle()
        if self._tree.unwatched_changed():
            self._notify(Hints(inputs=True))
        self.take_up_settings()
        if self._next.begun.is_set() or (self._failure and not self._current):
            return self._demand(Hints())
        return self._current

    async def _catch_up(self, batch: _Batch | None, deadline: float) -> list[str]:
        """Wait for a batch, and return what an answer must say if it is given now."""
        if batch is None:
            return []
        with anyio.CancelScope(deadline=deadline):
            await batch.fresh.wait()
        if not batch.fresh.is_set():
            return [f"The index is catching up{self._so_far()}: this answer may lack the latest changes."]
        if batch.outcome in (MISSING, _CLOSED):
            raise OperationError(self._explain(batch.outcome))
        return [self._explain(batch.outcome)] if isinstance(batch.outcome, Failed) else []

    async def _await_index(self, batch: _Batch, deadline: float) -> None:
        with anyio.CancelScope(deadline=deadline):
            await batch.finished.wait()
        if not batch.finished.is_set():
            raise OperationError(
                f"The index of {self._name} is still being built{self._so_far()}. "
                "Ask again shortly, or run `cg sync` to wait for it."
            )
        if isinstance(batch.outcome, Failed):
            raise OperationError(self._explain(batch.outcome))

    # The one task that updates the index.

    def _replace_listing(self) -> None:
        self._watcher.close()
        self._watcher, self._tree = self._new_listing()
        self._updater.tree = self._tree

    def _new_listing(self) -> tuple[Watcher, Tree]:
        settings = self._in_force
        watcher: Watcher = Unwatched(self._notify, "none while idle")
        if not self.is_asleep:
            watcher = choose_watcher(settings.watcher, self.root, self._notify, self._commons.watchfiles)
        choice = Choice(settings.include, settings.exclude, settings.map_folder)
        home = self._commons.home
        return watcher, Tree(self.root, hidden=home, max_file_size=settings.max_file_size, choice=choice, watch=watcher)

    async def _index_while_listing_holds(self) -> None:
        """Index batches. Return to sleep, or before a batch that the settings want listed or read in another way."""
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._watcher.run)
            while await self._await_batch():
                earlier, self._in_force = self._in_force, self.settings.current()
                self._updater.settings = self._in_force
                if earlier.listing != self._in_force.listing:
                    break
                await self._index_batch()
            tasks.cancel_scope.cancel()

    async def _await_batch(self) -> bool:
        """Return when a batch is due, or with False when the workspace is to sleep."""
        batch = self._next
        if self._confirm_at is not None:
            with anyio.CancelScope(deadline=self._confirm_at):
                await batch.begun.wait()
            if not batch.begun.is_set():
                self._confirm_at = None
                await self._updater.confirm()
                self._progress = None
        with anyio.CancelScope() as self._dozing:
            await batch.begun.wait()
        self._dozing = None
        if not batch.begun.is_set():
            return False
        quiet = self._in_force.debounce_ms / 1000
        latest = anyio.current_time() + _MOST_DEBOUNCES * quiet
        while not batch.wanted.is_set() and (due := min(batch.last_hint + quiet, latest)) > anyio.current_time():
            with anyio.CancelScope(deadline=due):
                await batch.wanted.wait()
        return True

    async def _index_batch(self) -> None:
        batch = self._current = self._next
        self._next = _Batch()
        began = anyio.current_time()
        try:
            outcome = await self._updater.update(batch.hints, rebuild=batch.rebuild, on_fresh=batch.fresh.set)
        except Exception as error:  # One workspace's trouble must not end the others.
            _log.exception("Cannot update the index of %s", self._name)
            outcome = Failed(str(error) or type(error).__name__)
        if isinstance(outcome, Done) and (outcome.changed or outcome.rebuilt):
            self._watcher.stir()
        elif isinstance(outcome, Failed) and outcome != self._failure:
            _log.warning("%s", self._explain(outcome))
        self._failure = outcome if isinstance(outcome, Failed) else None
        self._current = self._progress = None
        self._confirm_at = anyio.current_time() + _CONFIRM_SECONDS
        batch.finish(outcome)
        if isinstance(outcome, Done):
            outcome.seconds = anyio.current_time() - began
            for listener in list(self._commons.on_update):
                listener(self, outcome)
        elif outcome is MISSING:
            for tell in self._commons.on_missing:
                tell()

    def _siblings(self) -> list[Sibling]:
        return kinship.siblings_of(self.root, {root: each.index_folder for root, each in self._commons.served.items()})

    # Words and progress.

    def _report(self, progress: Progress) -> None:
        self._progress = progress
        for listener in self._listeners:
            listener(progress)

    @contextlib.contextmanager
    def _reporting_to(self, listener: OnProgress | None) -> Iterator[None]:
        if listener is None:
            yield
            return
        self._listeners.append(listener)
        try:
            if self._progress:
                listener(self._progress)
            yield
        finally:
            self._listeners.remove(listener)

    def _so_far(self) -> str:
        if (progress := self._progress) is None:
            return ""
        return (
            f" ({progress.phase}, {progress.done:,} of {progress.total:,})"
            if progress.total
            else f" ({progress.phase})"
        )

    def _explain(self, failure: Failed) -> str:
        if failure is MISSING:
            return f"The folder of the workspace {self._name} is missing. Put it back, or run `cg remove {self._name}`."
        if failure is _CLOSED:
            return f"The workspace {self._name} is closed: {failure.reason}."
        return (
            f"The index of {self._name} lacks the latest changes: {failure.reason.rstrip('.')}. "
            "Run `cg sync` to try again, or `cg index` to rebuild it."
        )

    def locate(self, file: Path) -> str:
        """Return a file's path as the listing knows it. The file itself may be a link, or gone."""
        path = Path(os.path.normpath(self.root / file))
        path = Path(os.path.realpath(path.parent), path.name)
        if not path.is_relative_to(self.root):
            raise OperationError(f"{path_to_text(str(file))} is not in {self._name}. Name files of that workspace.")
        return str(path.relative_to(self.root))


def _together(first: Done | Failed, second: Done) -> Done:
    if isinstance(first, Failed):
        return second
    return Done(
        changed=sorted({*first.changed, *second.changed}),
        parsed=first.parsed + second.parsed,
        linked=first.linked + second.linked,
        rebuilt=first.rebuilt or second.rebuilt,
        started_from=(second if second.rebuilt else first).started_from,
        moved=first.moved or second.moved,
    )


def folder_size(folder: Path) -> int:
    total = 0
    with contextlib.suppress(OSError):
        for file in folder.iterdir():
            with contextlib.suppress(OSError):
                total += file.stat().st_size
    return total
