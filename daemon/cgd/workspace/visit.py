"""Index a folder for one question, without registering or watching it.

Invariant: the index is gone when the visit ends, or at the latest when the next daemon makes a visit.
"""

import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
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
    with scratch_folder(home) as folder:
        await _build(root, folder, tree, settings, progress)
        index = current_index(folder)
        assert index
        yield index


async def _build(
    root: Path, folder: Path, tree: Tree, settings: Settings, progress: Callable[[Progress], None]
) -> None:
    updater = Updater(
        root=root,
        index_folder=folder,
        settings=settings,
        limits=Limits(),
        tree=tree,
        readers=Readers(root, folder, on_use=lambda: None),
        progress=progress,
        indexers=Indexers(),
        is_awaited=lambda: True,
        siblings=list,
    )
    try:
        outcome = await updater.update(Hints(), rebuild=True, on_fresh=lambda: None)
    finally:
        await updater.indexers.stop()
    if isinstance(outcome, Failed):
        raise OperationError(f"{path_to_text(str(root))} cannot be indexed: {outcome.reason}.")


@contextmanager
def scratch_folder(home: Path) -> Iterator[Path]:
    """Give a folder for one question. The system's temporary folder may be in memory."""
    visits, prefix = home / "visits", f"{os.getpid()}-"
    visits.mkdir(mode=0o700, exist_ok=True)
    for left in visits.iterdir():
        if not left.name.startswith(prefix):
            shutil.rmtree(left, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=visits, ignore_cleanup_errors=True) as folder:
        yield Path(folder)
