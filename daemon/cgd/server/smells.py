"""`smells` and `analyze_python_smells`: find the project that is meant, and have it analysed.

Invariant: asking registers nothing. A folder outside all workspaces is indexed for the one question.
"""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import anyio
import msgspec

from cg.protocol.errors import OperationError, UsageError
from cg.protocol.names import path_to_text
from cg.protocol.smells import AnalyzePythonSmells, SmellGroups, Smells, SmellsReply
from cgd.query.review.baseline import Difference, difference
from cgd.server.service import Caller, local_path
from cgd.server.text import printable_json
from cgd.smells import replies
from cgd.smells.question import Question, analyse, chosen_thresholds, too_many_files
from cgd.smells.sarif import sarif_log
from cgd.smells.text import smells_text
from cgd.workspace.manager import Workspace
from cgd.workspace.settings.schema import Settings
from cgd.workspace.visit import holds_many_projects, scratch_folder, visit


class _Subject:
    """Some paths, and the project that holds them."""

    def __init__(self, caller: Caller, start: Path, paths: list[Path]) -> None:
        self._caller = caller
        self.notes: list[str] = []
        for path in (start, *paths):
            if caller.is_confined:
                caller.service.workspaces.find(Path(os.path.realpath(path)))
            if not os.path.exists(path):
                raise OperationError(f"{_text(path)} does not exist. Name a file or folder of the project.")
        start, *paths = [Path(os.path.realpath(path)) for path in (start, *paths)]
        common = Path(os.path.commonpath(paths or [start]))
        self._workspace = self._workspace_of(common)
        if self._workspace:
            self.root, live = self._workspace.root, self._workspace.settings
        elif any(map(self._workspace_of, paths)):
            raise UsageError("These paths are not all in one workspace. Ask about one project at a time.")
        else:
            is_within = common.is_relative_to(start) and start.is_dir() and not holds_many_projects(start)
            self.root = start if is_within else common if common.is_dir() else common.parent
            live = caller.service.workspaces.settings.of_project(self.root)
        self._settings: Settings = live.current()
        self._paths = [_text(path.relative_to(self.root)) if path != self.root else "" for path in paths] or [""]

    def _workspace_of(self, path: Path) -> Workspace | None:
        with suppress(OperationError):
            return self._caller.service.workspaces.find(path)
        return None

    @asynccontextmanager
    async def question(self, only: str | None) -> AsyncIterator[Question]:
        """Give a question whose index lasts as long as the context."""
        settings = self._settings
        thresholds = chosen_thresholds(only, settings)
        self.notes += settings.problems
        async with self._index() as index:
            yield Question(
                root=_text(self.root),
                index=path_to_text(index),
                paths=self._paths,
                thresholds=thresholds,
                max_files=settings.smells_max_files,
                workers=settings.workers,
                parse_timeout=settings.parse_timeout,
            )

    @asynccontextmanager
    async def _index(self) -> AsyncIterator[str]:
        caller = self._caller
        if self._workspace:
            name, notes = await self._workspace.read(
                lambda snapshot: snapshot.connection.filename, wait=not caller.is_editor, progress=caller.progress
            )
            self.notes += notes
            yield name
            return
        home = Path(os.path.realpath(caller.service.home.folder))
        async with visit(
            self.root, home, self._settings, self._check_size, caller.progress or (lambda _: None)
        ) as index:
            yield str(index)

    def _check_size(self, files: int) -> None:
        if files > self._settings.smells_max_files:
            raise OperationError(too_many_files(files, self._settings.smells_max_files))


async def smells(request: Smells, caller: Caller) -> SmellsReply:
    start = caller.project(request)
    subject = _Subject(caller, start, [local_path(path, start) for path in request.paths or []])
    change = Difference()
    if request.since is not None:
        change = await anyio.to_thread.run_sync(difference, subject.root, request.since)
    async with subject.question(request.only) as question:
        question.tests, question.generated = request.tests, request.generated
        with scratch_folder(Path(caller.service.home.folder)) as scratch:
            question.earlier, question.scratch = change.earlier if change.base else None, _text(scratch)
            reply = replies.smells_reply(request, question, await analyse(question), change.base)
    reply.notes = [*subject.notes, *change.notes, *reply.notes]
    return reply


async def analyze(request: AnalyzePythonSmells, caller: Caller) -> SmellGroups:
    path = local_path(request.project_path, caller.project(request))
    subject = _Subject(caller, path, [path])
    async with subject.question(request.only or None) as question:
        question.language = request.language
        reply = replies.grouped_reply(request, await analyse(question))
    reply.notes = subject.notes + reply.notes
    return reply


def is_sarif(request: Smells) -> bool:
    return request.format == "sarif"


def render(request: Smells, reply: SmellsReply) -> str:
    return (
        printable_json(msgspec.json.encode(sarif_log(reply)).decode())
        if is_sarif(request)
        else smells_text(request, reply)
    )


def _text(path: Path) -> str:
    return path_to_text(str(path))
