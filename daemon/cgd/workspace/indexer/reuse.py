"""Read files without parsing those that are back in a state which the index once had.

Invariant: the rows are those that parsing would give.
"""

from collections.abc import Iterator

from cg.protocol.names import path_to_os
from cgd.confined import read_file
from cgd.source import decode
from cgd.store.database import content_hash
from cgd.store.write.kept import KeptFacts
from cgd.store.write.rows import FileRows
from cgd.workspace.indexer.parsing import Parsers
from cgd.workspace.jobs import Job


class Reuser:
    def __init__(self, parsers: Parsers, kept: KeptFacts) -> None:
        self._parsers, self._kept = parsers, kept
        self.reused = 0

    def read(self, job: Job, known_hashes: dict[str, bytes | None]) -> Iterator[tuple[str, FileRows | None]]:
        """Like `Parsers.read`."""
        rest = {}
        for path, known in known_hashes.items():
            if rows := self._kept_rows(job, path, known):
                self.reused += 1
                yield path, rows
            else:
                rest[path] = known
        yield from self._parsers.read(job, rest)

    def _kept_rows(self, job: Job, path: str, known: bytes | None) -> FileRows | None:
        if not self._kept.has_any(path) or (content := bytes_of(job.root, path, job.max_file_size)) is None:
            return None
        digest = content_hash(content)
        return None if digest == known else self._kept.rows(path, digest, decode(content))


def bytes_of(root: str, path: str, most: int) -> bytes | None:
    """Return a file's content, or None if it is not a plain, readable file of at most that size."""
    return read_file(path_to_os(root), path, most)
