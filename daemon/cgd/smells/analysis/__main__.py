"""One question in, one outcome out.

Invariant: detectors see the whole project whatever paths are asked about, and every source file
among those paths is examined, or is a test or generated, or is named as unread.
"""

import os
import re
import sys
from pathlib import Path

import msgspec

from cg.protocol.errors import OperationError
from cg.protocol.names import path_to_os
from cg.protocol.questions import FileProblem
from cgd.languages.shape import shape_of
from cgd.smells.analysis.detectors import DETECT
from cgd.smells.analysis.earlier import earlier_snapshot, new_or_worse
from cgd.smells.analysis.findings import Judged
from cgd.smells.analysis.measurer import Contents, Measurer
from cgd.smells.analysis.measures import Measures
from cgd.smells.analysis.project import Project
from cgd.smells.question import Outcome, Question, too_many_files
from cgd.store.database import connect
from cgd.store.read.smells import ProjectFile, project_files
from cgd.store.snapshot import Snapshot, reading
from cgd.workspace.indexer.runtime import prepare_runtime

_NOT_WRITTEN_HERE = re.compile(
    r"(?:^|/)(?:_?vendor(?:ed|s)?|bower_components|third[_-]?party|node_modules|_*generated_*)/|[._](?:generated|gen|pb|pb2|g|min)\.\w+$"
)


class Analysis:
    def __init__(self, question: Question, snapshot: Snapshot) -> None:
        self._question, self._snapshot = question, snapshot
        self._listed = project_files(snapshot)
        self._measurer = Measurer(Path(path_to_os(question.index)).parent, question.workers, question.parse_timeout)
        self._folders = tuple(f"{path}/" if path else "" for path in question.paths)

    def run(self) -> Outcome:
        asked = [row for row in self._listed if self._is_source(row) and self._is_asked(row.path)]
        self._check(asked)
        project, failures = self._project(self._snapshot, self._listed, {})
        found = [each for each in self._detect(project) if any(self._is_asked(at.file) for at in each.finding.places)]
        if self._question.earlier is not None and found:
            found = self._since(found, self._question.earlier)
        self._measurer.keep(self._listed)
        self._measurer.save()
        heard = [each for each in found if not each.is_silenced()]
        examined = [file.row for file in project.files if self._is_asked(file.path)]
        reasons = {row.path: failures.get(row.path) or row.problem for row in asked if self._is_wanted(row)}
        unread = [FileProblem(file=path, reason=reason) for path, reason in reasons.items() if reason]
        unread += [
            FileProblem(file=row.path, reason=row.problem)
            for row in self._listed
            if not row.readable and row.problem and not row.language and self._is_asked(row.path)
        ]
        return Outcome(
            smells=[each.smell() for each in sorted(heard, key=lambda each: each.order)],
            files=len(examined),
            passed_over=len({row.path for row in asked} - {row.path for row in examined} - {x.file for x in unread}),
            silenced=len(found) - len(heard),
            unread=unread,
            unmeasured=sorted({row.language for row in examined if row.language and not shape_of(row.language)}),
        )

    def _check(self, asked: list[ProjectFile]) -> None:
        question = self._question
        if len(self._listed) > question.max_files:
            raise OperationError(too_many_files(len(self._listed), question.max_files))
        for path, folder in zip(question.paths, self._folders, strict=True):
            if not any(f"{row.path}/".startswith(folder) for row in asked):
                raise OperationError(
                    f"{Path(question.root, path)} has no {question.language or 'source'} files, or they are ignored."
                    " Name the folder that holds the code; `cg why FILE` tells why a workspace leaves a file out."
                )

    def _is_asked(self, path: str) -> bool:
        return f"{path}/".startswith(self._folders)

    def _is_source(self, row: ProjectFile) -> bool:
        return row.language is not None and self._question.language in (None, row.language)

    def _is_wanted(self, row: ProjectFile) -> bool:
        question = self._question
        return (question.tests or not row.is_test) and (question.generated or not _NOT_WRITTEN_HERE.search(row.path))

    def _project(
        self, snapshot: Snapshot, listed: list[ProjectFile], given: dict[str, bytes | None]
    ) -> tuple[Project, dict[str, str]]:
        """Return one state of the project, and why some of its files could not be measured."""
        contents = Contents(snapshot.root, given)
        wanted = [row for row in listed if row.indexed and self._is_source(row) and self._is_wanted(row)]
        results = self._measurer.measure(snapshot, contents, wanted)
        measured = {
            path: each
            for path, each in results.items()
            if isinstance(each, Measures) and (self._question.generated or not each.is_generated)
        }
        failures = {path: each for path, each in results.items() if isinstance(each, str)}
        return Project(snapshot, contents, listed, measured, with_tests=self._question.tests), failures

    def _detect(self, project: Project) -> list[Judged]:
        thresholds = self._question.thresholds.items()
        return [Judged(name, most, finding) for name, most in thresholds for finding in DETECT[name](project, most)]

    def _since(self, found: list[Judged], earlier: dict[str, bytes | None]) -> list[Judged]:
        readable = {row.path for row in self._listed if row.readable}
        gone = {path for path in earlier if not os.path.lexists(self._snapshot.root / path_to_os(path))}
        changed = {path: content for path, content in earlier.items() if path in readable or path in gone}
        if not changed:
            return []
        with earlier_snapshot(self._snapshot, self._question, changed) as snapshot:
            before = self._detect(self._project(snapshot, project_files(snapshot), changed)[0])
        return new_or_worse(found, before, gone | {path for path, content in changed.items() if content is None})


def _answer(question: Question) -> Outcome:
    try:
        with reading(Path(path_to_os(question.root)), connect(Path(path_to_os(question.index)))) as snapshot:
            return Analysis(question, snapshot).run()
    except OperationError as error:
        return Outcome(refusal=str(error))


if __name__ == "__main__":
    with os.fdopen(prepare_runtime(), "wb") as answers:
        answers.write(msgspec.msgpack.encode(_answer(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Question))))
    os._exit(0)  # Freeing a large project's graph would only keep the asker waiting.
