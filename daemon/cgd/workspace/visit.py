"""Index a folder for one question, without registering or watching it.

Invariant: the index is gone when the visit ends, or at the latest when the next daemon makes a visit.
"""

import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import anyio

from cg.protocol.names import path_to_text
from cg.protocol.operation import OperationError
from cgd.store.database import current_index
from cgd.workspace.hints import Hints
from cgd.workspace.indexers import Indexers
from cgd.workspace.jobs import Failed, Progress
from cgd.workspace.listing.choice import Choice
from cgd.workspace.listing.git import GitError
from cgd.workspace.listing.tree import Tree
from cgd.workspace.readers import Readers
from cgd.workspace.settings.schema import Settings
from cgd.workspace.updater import Limits, Updater
from cgd.workspace.watching.base import Watcher


def holds_many_projects(folder: Path) -> bool:
    return folder in (Path("/"), Path(os.path.realpath(os.path.expanduser("~"))))


@asynccontextmanager
async def visit(
    root: Path, home: Path, settings: Settings, check: Callable[[int], None], progress: Callable[[Progress], None]
) -> AsyncIterator[Path]:
    """Give the path of a new index. `check` gets the number of files before any is read, and may refuse."""
    name = path_to_text(str(root))
    if holds_many_projects(root) or root.is_relative_to(home):
        raise OperationError(f"{name} is no project's folder. Name the top folder of one project.")
    choice, unwatched = Choice(settings.include, settings.exclude, settings.map_folder), Watcher(lambda hints: None)
    tree = Tree(root, hidden=home, max_file_size=settings.max_file_size, choice=choice, watch=unwatched)
    try:
        await anyio.to_thread.run_sync(tree.refresh, Hints(everything=True))
    except GitError as error:
        raise OperationError(f"Git cannot list the files of {name}: {error}") from error
    check(len(tree.entries))
    folder = _scratch_folder(home / "visits")
    indexers, readers = Indexers(), Readers(root, folder, on_use=lambda: None)
    updater = Updater(
        root=root,
        index_folder=folder,
        settings=settings,
        limits=Limits(),
        tree=tree,
        readers=readers,
        progress=progress,
        indexers=indexers,
        is_awaited=lambda: True,
        siblings=list,
    )
    try:
        try:
            outcome = await updater.update(Hints(), rebuild=True, on_fresh=lambda: None)
        finally:
            await indexers.stop()
        if isinstance(outcome, Failed):
            raise OperationError(f"{name} cannot be indexed: {outcome.reason}.")
        index = current_index(folder)
        assert index
        yield index
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _scratch_folder(visits: Path) -> Path:
    prefix = f"{os.getpid()}-"
    visits.mkdir(mode=0o700, exist_ok=True)
    for left in visits.iterdir():
        if not left.name.startswith(prefix):
            shutil.rmtree(left, ignore_errors=True)
    return Path(tempfile.mkdtemp(prefix=prefix, dir=visits))
