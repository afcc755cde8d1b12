"""All workspaces of one daemon.

Invariant: a workspace is served exactly while it is in the registry, which is written first. Only a
worktree is served a moment before that, since the next question would register it again.
"""

import hashlib
import logging
import os
import re
import shutil
from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import anyio
from anyio.abc import TaskGroup

from cg.protocol.names import path_to_text
from cg.protocol.operation import OperationError
from cgd.workspace import kinship
from cgd.workspace.jobs import Done
from cgd.workspace.listing.checkouts import checkout_at
from cgd.workspace.registry import Registry, Roots
from cgd.workspace.resting import KEPT_AWAKE, Rest
from cgd.workspace.settings.layers import LiveSettings
from cgd.workspace.visit import holds_many_projects
from cgd.workspace.workspace import Commons, Workspace, WorkspaceState, folder_size

__all__ = ["Workspace", "WorkspaceState", "Workspaces", "open_workspaces"]

_GIT_SECONDS = 1.0  # Git deletes a worktree's folder first, and its own record of it just after.

_log = logging.getLogger(__name__)


class Workspaces:
    def __init__(self, commons: Commons, tasks: TaskGroup) -> None:
        self._commons = commons
        self.settings = commons.settings
        self._tasks = tasks
        self._registry = Registry(commons.home)
        self._changing = anyio.Lock()
        self._by_root = commons.served
        self._roots: Roots = {}
        self._editor_folders: list[Callable[[], Path]] = []
        for root, worktree in self._registry.load().items():
            self._open(root, worktree or _worktree_of(root))
        for workspace in sorted(self.all(), key=_last_written, reverse=True)[:KEPT_AWAKE]:
            workspace.wake()
        commons.on_missing.append(lambda: tasks.start_soon(self._drop_worktrees_soon))
        tasks.start_soon(self.drop_removed_worktrees)

    @property
    def problems(self) -> list[str]:
        """What is wrong with the settings or the registry."""
        return [*self.settings.current().problems, *filter(None, [self._registry.problem])]

    def on_update(self, listener: Callable[[Workspace, Done], None]) -> None:
        """Have a listener told, on the event loop, whenever an index has caught up. It must not block."""
        self._commons.on_update.append(listener)

    @contextmanager
    def listening(self, listener: Callable[[Workspace, Done], None]) -> Iterator[None]:
        """Like `on_update`, for a while."""
        self.on_update(listener)
        try:
            yield
        finally:
            self._commons.on_update.remove(listener)

    def take_up_settings(self) -> None:
        for workspace in self._by_root.values():
            workspace.take_up_settings()

    def caches(self) -> dict[str, int]:
        listed = sum(workspace.listed_files for workspace in self._by_root.values())
        awake = sum(not workspace.is_asleep for workspace in self._by_root.values())
        return {"awake_workspaces": awake, "listed_files": listed, "warm_indexers": self._commons.indexers.idle}

    def all(self) -> list[Workspace]:
        return [self._by_root[root] for root in sorted(self._by_root)]

    def without_repeats(self, preferred: Workspace | None = None) -> list[Workspace]:
        """Like `all`, but of those that are the same folder in several worktrees of one repository, only one.

        That is the one in the worktree of `preferred`, or else in the main worktree, or else the first.
        """
        here = preferred.checkout() if preferred else None
        chosen: dict[object, tuple[tuple[bool, bool], Workspace]] = {}
        for workspace in self.all():
            checkout = workspace.checkout()
            place = (checkout.common, workspace.root.relative_to(checkout.top)) if checkout else workspace.root
            rank = checkout != here, checkout is not None and checkout.is_linked
            if place not in chosen or rank < chosen[place][0]:
                chosen[place] = rank, workspace
        return sorted((workspace for _, workspace in chosen.values()), key=lambda each: each.root)

    def find(self, path: Path) -> Workspace:
        """Return the innermost workspace that holds a path, which need not exist.

        If the path is in a new worktree of a registered repository, that is registered now.
        """
        root = self._root_for(path)
        if root is None:
            raise OperationError(
                f"{_text(path)} is not in a registered workspace. "
                "Run `cg init` in the project's top folder to register it."
            )
        if root not in self._by_root:
            self._check(root, force=False)
            self._open(root, _worktree_of(root)).wake()
            self.count_editors()
            self._tasks.start_soon(self._record_worktree)
        return self._by_root[root]

    @contextmanager
    def editor_attached(self, folder: Callable[[], Path]) -> Iterator[None]:
        self._editor_folders.append(folder)
        self.count_editors()
        try:
            yield
        finally:
            self._editor_folders.remove(folder)
            self.count_editors()
            self._commons.on_use()

    def count_editors(self) -> None:
        """Count afresh, since an editor may have connected before its folder was registered."""
        counts: Counter[Path | None] = Counter(self._root_for(folder()) for folder in self._editor_folders)
        for root, workspace in self._by_root.items():
            workspace.editors = counts[root]
            if workspace.editors:
                workspace.wake()

    async def add(self, path: Path, force: bool = False) -> Workspace:
        """Register a folder, unless it is registered. Its indexing goes on in the background."""
        root = _real(path)
        async with self._changing:
            if root not in self._by_root:
                self._check(root, force)
                worktree = _worktree_of(root)
                with anyio.CancelScope(shield=True):
                    await anyio.to_thread.run_sync(self._registry.save, self._roots | {root: worktree})
                    (self._by_root.get(root) or self._open(root, worktree)).wake()
                self.count_editors()
            return self._by_root[root]

    async def remove(self, root: Path) -> None:
        """Forget a workspace and delete its index."""
        async with self._changing:
            await self._drop(self._by_root.keys() & {root})

    async def drop_removed_worktrees(self) -> None:
        async with self._changing:
            removed = [root for root, own in self._roots.items() if own and kinship.was_removed_by_git(root, own)]
            with _logged():
                await self._drop(removed)

    async def collect(self, *, dry_run: bool) -> list[tuple[Path | None, Path, int]]:
        """Remove the workspaces whose folders are gone, and the indexes of none. Return each root, index and size."""
        async with self._changing:
            if self._registry.is_frozen:  # Then it is not known which indexes have a workspace.
                raise OperationError(self._registry.problem)
            owners = {workspace.index_folder: root for root, workspace in self._by_root.items()}
            gone = {folder: root for folder, root in owners.items() if kinship.is_gone(root)}
            strays = [each for each in self._commons.home.glob("indexes/*") if each.is_dir() and each not in owners]
            found = [(gone.get(folder), folder, folder_size(folder)) for folder in sorted([*gone, *strays])]
            if not dry_run:
                for folder in strays:
                    _delete(folder)
                await self._drop(gone.values())
        return found

    def _root_for(self, path: Path) -> Path | None:
        """Return the folder of the workspace that should answer for a path, which may not be registered yet."""
        real = _real(path)
        for spelling in (real, path):  # A registered folder may since have become a link.
            for folder in (spelling, *spelling.parents):
                if folder in self._by_root:
                    return folder
                checkout = checkout_at(folder) if spelling == real else None
                if checkout and (places := kinship.counterparts(checkout, self._by_root)):
                    around = [place for place in places if spelling.is_relative_to(place) and place == _real(place)]
                    return max(around, default=None) if checkout.is_known_to_git else None
        return None

    async def _record_worktree(self) -> None:
        async with self._changing:
            with _logged(), anyio.CancelScope(shield=True):
                await anyio.to_thread.run_sync(self._registry.save, dict(self._roots))
        await self.drop_removed_worktrees()

    async def _drop_worktrees_soon(self) -> None:
        await anyio.sleep(_GIT_SECONDS)
        await self.drop_removed_worktrees()

    async def _drop(self, roots: Collection[Path]) -> None:
        if not roots:
            return
        with anyio.CancelScope(shield=True):
            left = {root: own for root, own in self._roots.items() if root not in roots}
            await anyio.to_thread.run_sync(self._registry.save, left)
            for root in roots:
                workspace = self._by_root[root]
                await workspace.close()  # While it is still served, so that no question opens it a second time.
                await anyio.to_thread.run_sync(_delete, workspace.index_folder)
                del self._by_root[root], self._roots[root]
        self.count_editors()

    def _check(self, root: Path, force: bool) -> None:
        if not os.path.isdir(root):
            what = "is not a folder" if os.path.exists(root) else "does not exist"
            raise OperationError(f"{_text(root)} {what}. Give `cg init` the top folder of a project.")
        if not os.access(root, os.R_OK | os.X_OK):
            raise OperationError(f"{_text(root)} cannot be read. Change its permissions, and try again.")
        if root.is_relative_to(self._commons.home):
            raise OperationError(f"{_text(root)} holds the daemon's own files. Choose a folder outside CG_HOME.")
        if not force and holds_many_projects(root):
            raise OperationError(
                f"{_text(root)} holds far more than one project. "
                "Run `cg init` in a project's folder, or add --force to index all of it."
            )

    def _open(self, root: Path, worktree: Path | None) -> Workspace:
        label = re.sub(r"[^A-Za-z0-9_-]", "_", root.name)[:40]
        digest = hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
        index_folder = self._commons.home / "indexes" / f"{label}-{digest}"
        workspace = self._by_root[root] = Workspace(root, index_folder, self._commons)
        self._roots[root] = worktree
        self._tasks.start_soon(workspace.run)
        return workspace


@asynccontextmanager
async def open_workspaces(home: Path) -> AsyncIterator[Workspaces]:
    """Serve the registered workspaces. The latest catch up in the background. None leaves a process behind."""
    rest = Rest()
    commons = Commons(_real(home), LiveSettings.of_user(_real(home)), rest.stir)
    try:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(commons.watchfiles.run)
            tasks.start_soon(commons.indexers.run)
            tasks.start_soon(rest.run, commons.served.values())
            workspaces = Workspaces(commons, tasks)
            for problem in workspaces.problems:
                _log.warning("%s", problem)
            yield workspaces
            tasks.cancel_scope.cancel()
    finally:
        await commons.indexers.stop()  # Last, since a workspace may send a job as it closes.


def _worktree_of(root: Path) -> Path | None:
    checkout = kinship.checkout_of(root)
    return checkout.own if checkout and checkout.is_linked else None


def _last_written(workspace: Workspace) -> float:
    times = [0.0]
    with suppress(OSError):
        times += [file.stat().st_mtime for file in workspace.index_folder.glob("*.db")]
    return max(times)


def _delete(index_folder: Path) -> None:
    shutil.rmtree(index_folder, ignore_errors=True)


@contextmanager
def _logged() -> Iterator[None]:
    """For a change to the registry that nobody asked for, and that can be made another time."""
    try:
        yield
    except OperationError as error:
        _log.warning("%s", error)


def _real(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except ValueError as error:
        raise OperationError(f"{str(path)!r} is not a path: {error}.") from error


def _text(path: Path) -> str:
    return path_to_text(str(path))
