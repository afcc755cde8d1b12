"""The daemon's side of embeddings: keep each workspace's vectors up with its index, and ask them.

Invariant: only a semantic search waits long for a model, and nothing waits behind the making of vectors,
which has a process of its own. While all is embedded, no process runs and no timer is set.
"""

import logging
import math
from pathlib import Path
from weakref import WeakKeyDictionary

import anyio

from cg.protocol.names import path_to_text
from cgd.embeddings.jobs import Embedded, Failed, Job, Nearest, Question, TextVectors
from cgd.embeddings.process import EmbeddingProcess
from cgd.embeddings.settings import EmbeddingSettings, embedding_settings
from cgd.workspace.jobs import Done
from cgd.workspace.manager import Workspace, Workspaces

_OFF = "Semantic search is off: run `cg config set embeddings.provider local`, or choose `endpoint`."
_KEEP_MAKER_SECONDS = 20.0
_KEEP_SEARCHER_SECONDS = 120.0
_HINT_SECONDS = 2.0  # Enough to start a small local model.
_TURN_SECONDS = 1800.0  # A turn lasts seconds, but the first may download a model.
_FIRST_PAUSE_SECONDS = 15.0
_LONGEST_PAUSE_SECONDS = 900.0

_log = logging.getLogger(__name__)


class Embedder:
    def __init__(self, workspaces: Workspaces, home: Path) -> None:
        self._workspaces = workspaces
        self._models_folder = home / "models"
        self._maker = EmbeddingProcess(idle_seconds=_KEEP_MAKER_SECONDS)
        self._searcher = EmbeddingProcess(idle_seconds=_KEEP_SEARCHER_SECONDS)
        self._due: dict[Workspace, None] = {}
        """Those that may have files to embed, in the order of their turns."""
        self._problems: dict[Workspace, str] = {}
        self._wake = anyio.Event()
        self._begun_with: WeakKeyDictionary[Workspace, EmbeddingSettings] = WeakKeyDictionary()
        workspaces.on_update(self._note_update)

    @property
    def settings(self) -> EmbeddingSettings:
        return embedding_settings(self._workspaces.settings.current())

    async def nearest(self, workspace: Workspace, question: Question) -> Nearest | Failed:
        if self.settings.provider == "off":
            return Failed(self.settings.problem or _OFF)
        outcome = await self._searcher.do(self._job(workspace, question), self.settings.timeout)
        assert isinstance(outcome, Nearest | Failed)
        problem = self._problems.get(workspace, "")
        if isinstance(outcome, Failed) or outcome.pending:
            self._catch_up(workspace)  # The user may just have mended what was wrong.
        if isinstance(outcome, Failed):
            return Failed(problem or outcome.reason)
        outcome.problem = problem
        return outcome

    async def nearest_if_ready(self, workspace: Workspace, question: Question) -> Nearest | None:
        """Ask for an answer that can do without: briefly, and only of vectors that cover every file."""
        if workspace in self._problems:
            return None
        with anyio.move_on_after(_HINT_SECONDS):
            outcome = await self.nearest(workspace, question)
            if isinstance(outcome, Nearest) and not outcome.pending:
                return outcome
        return None

    async def vectors(self, workspace: Workspace, texts: list[str]) -> TextVectors | Failed:
        job = self._job(workspace, None)
        job.texts = texts
        outcome = await self._searcher.do(job, self.settings.timeout)
        assert isinstance(outcome, TextVectors | Failed)
        return outcome

    async def run(self) -> None:
        """Embed whatever is due, until cancelled. After a failure, try again at ever longer intervals."""
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._maker.run)
            tasks.start_soon(self._searcher.run)
            pause = _FIRST_PAUSE_SECONDS
            while True:
                with anyio.move_on_after(pause if self._problems else math.inf) as waiting:
                    await self._wake.wait()
                if waiting.cancelled_caught:
                    self._due |= dict.fromkeys(self._problems)
                    pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
                while self._due:
                    await self._take_turn(next(iter(self._due)))
                self._wake = anyio.Event()
                pause = pause if self._problems else _FIRST_PAUSE_SECONDS

    def _note_update(self, workspace: Workspace, done: Done) -> None:
        settings = self.settings
        if settings.provider != "off" and (done.changed or done.rebuilt or self._begun_with.get(workspace) != settings):
            self._begun_with[workspace] = settings
            self._catch_up(workspace)

    def _catch_up(self, workspace: Workspace) -> None:
        self._due[workspace] = None
        self._wake.set()

    async def _take_turn(self, workspace: Workspace) -> None:
        del self._due[workspace]
        is_served = workspace in self._workspaces.all() and self.settings.provider != "off"
        outcome = await self._maker.do(self._job(workspace, None), _TURN_SECONDS) if is_served else None
        earlier = self._problems.pop(workspace, None)
        if isinstance(outcome, Failed):
            self._problems[workspace] = outcome.reason
            if outcome.reason != earlier:
                _log.warning("Cannot embed %s: %s", workspace.root, outcome.reason)
        elif isinstance(outcome, Embedded) and outcome.has_more:
            self._due[workspace] = None

    def _job(self, workspace: Workspace, question: Question | None) -> Job:
        return Job(
            settings=self.settings,
            models_folder=path_to_text(str(self._models_folder)),
            root=path_to_text(str(workspace.root)),
            index_folder=path_to_text(str(workspace.index_folder)),
            question=question,
        )
