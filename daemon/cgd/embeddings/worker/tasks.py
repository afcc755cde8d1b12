"""Bringing vectors up to an index, and searching them.

Invariant: vectors stand for a file only while it has the hash that they were made from, so a search
never ranks old code. The index is never held open while a model is waited for.
"""

import contextlib
import heapq
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cgd.confined import read_file
from cgd.embeddings.jobs import Embedded, Near, Nearest, Question
from cgd.embeddings.worker.model import EmbeddingError, Model
from cgd.embeddings.worker.pieces import Piece, pieces_of
from cgd.embeddings.worker.vectors import Vectors
from cgd.source import decode
from cgd.store import database
from cgd.store.read import hashes
from cgd.store.snapshot import Snapshot, reading

_TURN_SECONDS = 5.0
_BATCH = 32
_PIECES_A_TURN = 2000
_TEST_FACTOR = 0.8
"""Tests describe what code does in the words that people ask in, and would crowd the code itself out."""


class _File(NamedTuple):
    path: str
    content_hash: bytes
    pieces: list[Piece]


@dataclass(frozen=True)
class Work:
    root: Path
    index_folder: Path
    model: Model
    vectors: Vectors

    def embed_some(self) -> Embedded:
        """Embed for one turn, and keep what is made even if the turn ends within a file."""
        embedded = self.vectors.embedded_files()
        with self._index() as snapshot:
            indexed = hashes.of_indexed_files(snapshot)
            files, has_more = self._read(snapshot, indexed, embedded)
        for path in embedded.keys() - indexed.keys():
            self.vectors.unlist_file(path)
        missing = {piece.digest: piece.text for file in files for piece in file.pieces}
        waiting = [digest for digest in missing if not self.vectors.has(digest)]
        unmade = set(waiting)
        deadline = time.monotonic() + _TURN_SECONDS
        for file in files:
            while not unmade.isdisjoint(piece.digest for piece in file.pieces):
                if time.monotonic() > deadline:
                    return Embedded(has_more=True)
                batch, waiting = waiting[:_BATCH], waiting[_BATCH:]
                self.vectors.add(batch, self.model.embed([missing[digest] for digest in batch]))
                unmade.difference_update(batch)
            self.vectors.list_file(*file)
        if not has_more:
            self.vectors.prune()
        return Embedded(has_more)

    def nearest(self, question: Question) -> Nearest:
        with self._index() as snapshot:
            indexed = hashes.of_indexed_files(snapshot)
        if question.paths is not None:
            indexed = {path: indexed[path] for path in question.paths if path in indexed}
        scores: dict[tuple[str, str], float] = {}
        with self.vectors.unchanging():
            embedded = self.vectors.embedded_files()
            ready = {path for path, (_, content_hash) in indexed.items() if embedded.get(path) == content_hash}
            if ready:
                (vector,) = self.model.embed([question.text])
                for path, local_id, is_test, cosine in self.vectors.cosines(vector, ready, question.kind):
                    score = min(cosine, cosine * _TEST_FACTOR) if is_test else cosine
                    scores[path, local_id] = max(score, scores.get((path, local_id), score))
        best = heapq.nsmallest(question.most, scores.items(), key=lambda item: (-item[1], item[0]))
        pending = [path for path in indexed if path not in ready]
        return Nearest([Near(*symbol, score) for symbol, score in best], pending, len(indexed))

    def _read(
        self, snapshot: Snapshot, indexed: Mapping[str, tuple[int, bytes]], embedded: Mapping[str, bytes | None]
    ) -> tuple[list[_File], bool]:
        """Return some of the files that lack vectors, and whether there are more."""
        files: list[_File] = []
        room = _PIECES_A_TURN
        for path, (key, content_hash) in indexed.items():
            if embedded.get(path) == content_hash:
                continue
            if room <= 0:
                return files, True
            # A file that has changed again comes back with the next update of the index.
            if (source := self._source(path, content_hash)) is not None:
                files.append(_File(path, content_hash, list(pieces_of(snapshot, key, source))))
                room -= len(files[-1].pieces)
        return files, False

    def _source(self, path: str, content_hash: bytes) -> str | None:
        content = read_file(self.root, path)
        return decode(content) if content is not None and database.content_hash(content) == content_hash else None

    @contextlib.contextmanager
    def _index(self) -> Iterator[Snapshot]:
        unready = EmbeddingError("The index is not ready for embedding. If codegraphd was upgraded, run `cgd restart`.")
        file = database.current_index(self.index_folder)
        if file is None:
            raise unready
        try:
            with contextlib.closing(database.connect(file)) as connection:
                if not database.has_current_format(connection):
                    raise unready
                with reading(self.root, connection) as snapshot:
                    yield snapshot
        except database.DAMAGE as error:  # Not to be taken for damage to the vectors.
            raise unready from error
