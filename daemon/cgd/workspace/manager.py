"""All workspaces of one daemon.

Invariant: a workspace is served exactly while it is in the registry, which is written first.
"""

import hashlib
import logging
import os
import re
import shutil
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import anyio
from anyio.abc import TaskGroup

from cg.protocol.names import path_to_text
from cg.protocol.operation import OperationError
from cgd.workspace.jobs import Done
from cgd.workspace.registry import Registry
from cgd.workspace.settings.layers import LiveSettings
from cgd.workspace.workspace import Commons, Workspace, WorkspaceState

__all__ = ["Workspace", "WorkspaceState", "Workspaces", "open_workspaces"]

_log = logging.getLogger(__name__)


class Workspaces:
    def __init__(self, commons: Commons, tasks: TaskGroup) -> None:
        self._commons = commons
        self.settings = commons.settings
        self._tasks = tasks
        self._registry = Registry(commons.home)
        self._changing = anyio.Lock()
        self._by_root: dict[Path, Workspace] = {}
        for root in dict.fromkeys(self._registry.load()):
            self._open(root)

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
        return {"listed_files": listed, "warm_indexers": self._commons.indexers.idle}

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
        """Return the innermost workspace that holds a path, which need not exist."""
        for spelling in (_real(path), path):  # A registered folder may since have become a link.
            for folder in (spelling, *spelling.parents):
                if workspace := self._by_root.get(folder):
                    return workspace
        raise OperationError(
            f"{_text(path)} is not in a registered workspace. Run `cg init` in the project's top folder to register it."
        )

    async def add(self, path: Path, force: bool = False) -> Workspace:
        """Register a folder, unless it is registered. Its indexing goes on in the background."""
        root = _real(path)
        async with self._changing:
            if root not in self._by_root:
                self._check(root, force)
                with anyio.CancelScope(shield=True):
                    await anyio.to_thread.run_sync(self._registry.save, [*self._by_root, root])
                    self._open(root)
            return self._by_root[root]

    async def remove(self, path: Path) -> Path:
        """Forget the workspace that holds a path, delete its index, and return its folder."""
        async with self._changing:
            workspace = self.find(path)
            with anyio.CancelScope(shield=True):
                await anyio.to_thread.run_sync(self._registry.save, self._by_root.keys() - {workspace.root})
                del self._by_root[workspace.root]
                await workspace.close()
                await anyio.to_thread.run_sync(lambda: shutil.rmtree(workspace.index_folder, ignore_errors=True))
        return workspace.root

    def _check(self, root: Path, force: bool) -> None:
        if not os.path.isdir(root):
            what = "is not a folder" if os.path.exists(root) else "does not exist"
            raise OperationError(f"{_text(root)} {what}. Give `cg init` the top folder of a project.")
        if not os.access(root, os.R_OK | os.X_OK):
            raise OperationError(f"{_text(root)} cannot be read. Change its permissions, and try again.")
        if root.is_relative_to(self._commons.home):
            raise OperationError(f"{_text(root)} holds the daemon's own files. Choose a folder outside CG_HOME.")
        if not force and root in (Path("/"), _real(Path(os.path.expanduser("~")))):
            raise OperationError(
                f"{_text(root)} holds far more than one project. "
                "Run `cg init` in a project's folder, or add --force to index all of it."
            )

    def _open(self, root: Path) -> None:
        label = re.sub(r"[^A-Za-z0-9_-]", "_", root.name)[:40]
        digest = hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
        index_folder = self._commons.home / "indexes" / f"{label}-{digest}"
        workspace = self._by_root[root] = Workspace(root, index_folder, self._commons)
        self._tasks.start_soon(workspace.run)


@asynccontextmanager
async def open_workspaces(home: Path) -> AsyncIterator[Workspaces]:
    """Serve the registered workspaces. They catch up in the background, and leave no process behind."""
    commons = Commons(_real(home), LiveSettings.of_user(_real(home)))
    try:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(commons.watchfiles.run)
            tasks.start_soon(commons.indexers.run)
            workspaces = Workspaces(commons, tasks)
            for problem in workspaces.problems:
                _log.warning("%s", problem)
            yield workspaces
            tasks.cancel_scope.cancel()
    finally:
        await commons.indexers.stop()  # Last, since a workspace may send a job as it closes.


def _real(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except ValueError as error:
        raise OperationError(f"{str(path)!r} is not a path: {error}.") from error


def _text(path: Path) -> str:
    return path_to_text(str(path))
