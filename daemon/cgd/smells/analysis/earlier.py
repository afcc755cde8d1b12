"""The project as it was, to tell what a change brought in or made worse.

Invariant: the earlier index is a scratch copy that was updated as for an edit, so both states are
linked and judged by the same code.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import apsw
import msgspec

from cg.protocol.names import path_to_os
from cgd.smells.analysis.findings import Judged
from cgd.smells.analysis.project import Node
from cgd.smells.question import Question
from cgd.store.database import content_hash, stored_reading
from cgd.store.snapshot import Snapshot
from cgd.store.write.rows import FileRows
from cgd.workspace.indexer.parsing import Parsers, rows_of
from cgd.workspace.indexer.pool import Lost, Pool
from cgd.workspace.indexer.update import OpenIndex
from cgd.workspace.jobs import Job


class _EarlierParsers(Parsers):
    def __init__(self, contents: dict[str, bytes]) -> None:
        self._contents = contents

    def read(self, job: Job, known_hashes: dict[str, bytes | None]) -> Iterator[tuple[str, FileRows | None]]:
        def parse(task: bytes) -> bytes:
            content = self._contents[task.decode()]
            return msgspec.msgpack.encode(rows_of(task.decode(), content, content_hash(content), job.reading))

        pool = Pool(lambda: parse)
        for task, reply in pool.run(map(str.encode, known_hashes), job.workers, job.parse_timeout):
            path = task.decode()
            yield path, FileRows(path) if isinstance(reply, Lost) else msgspec.msgpack.decode(reply, type=FileRows)
        pool.shrink()


@contextmanager
def earlier_snapshot(now: Snapshot, question: Question, changed: dict[str, bytes | None]) -> Iterator[Snapshot]:
    present = {path: content for path, content in changed.items() if content is not None}
    file = Path(path_to_os(question.scratch), "earlier.db")
    copy = apsw.Connection(str(file))
    with copy.backup("main", now.connection, "main") as backup:
        backup.step()
    copy.close()
    job = Job(
        root=question.root,
        index_folder=question.scratch,
        stamps=dict.fromkeys(present, 0),
        removed=sorted(changed.keys() - present.keys()),
        workers=question.workers,
        parse_timeout=question.parse_timeout,
        reading=stored_reading(now.connection),
    )
    index = OpenIndex(job, file)
    try:
        index.update(job, _EarlierParsers(present), lambda phase, done, total: None)
        yield Snapshot(Path(path_to_os(question.root)), index.writer.connection)
    finally:
        index.close()


def new_or_worse(now: list[Judged], before: list[Judged], moved: set[str]) -> list[Judged]:
    """Drop each finding that an earlier one covers. Files that came or went may be one file under a new name."""

    def identity(node: Node) -> tuple[str, str]:
        return "" if node.file.path in moved else node.file.path, node.part.local_id.partition("~")[0]

    def members(judged: Judged) -> set[tuple[str, str]]:
        return {identity(node) for node in (judged.finding.node, *judged.finding.group)}

    known: dict[tuple[str, tuple[str, str]], list[tuple[int, set[tuple[str, str]]]]] = {}
    for old in before:
        shared = members(old)
        for member in shared:
            known.setdefault((old.detector, member), []).append((old.finding.value, shared))

    def was_there(judged: Judged) -> bool:
        earlier = known.get((judged.detector, identity(judged.finding.node)), [])
        return any(value >= judged.finding.value and shared >= members(judged) for value, shared in earlier)

    return [each for each in now if not was_there(each)]
