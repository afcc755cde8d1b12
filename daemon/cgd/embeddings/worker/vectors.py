"""One model's vectors of one workspace, in a database beside the index, so that they outlast a rebuild.

Invariant: a file is listed only once all its pieces have vectors. A vector is kept by the hash of its
text, as one byte a dimension, which moves a cosine by less than 0.01.
"""

import contextlib
import hashlib
import math
import time
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path

import apsw

from cgd.embeddings.worker.model import EmbeddingError
from cgd.embeddings.worker.pieces import Piece
from cgd.store import database

_FORMAT = 1
"""Raise it when the tables, the packing or the pieces' texts change."""
_TABLES = """
CREATE TABLE IF NOT EXISTS vectors(digest BLOB PRIMARY KEY, used_at REAL, length REAL, bytes BLOB);
CREATE TABLE IF NOT EXISTS files(path TEXT PRIMARY KEY, hash BLOB, index_format TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS pieces(
    path TEXT, local_id TEXT, digest BLOB, kind TEXT, is_test INTEGER, PRIMARY KEY(path, local_id, digest)
) WITHOUT ROWID;
"""
_ZERO = 128
_FEWEST_SPARE = 200
_UNUSED_SECONDS = 30 * 24 * 3600
_BUSY_MILLISECONDS = 10_000


class Vectors:
    def __init__(self, file: Path, connection: apsw.Connection) -> None:
        self._file = file
        self._connection = connection
        self._sql = connection.execute

    @contextlib.contextmanager
    def unchanging(self) -> Iterator[None]:
        with self._connection:
            yield

    def embedded_files(self) -> dict[str, bytes | None]:
        """Return each file's content hash, or None if another version of the index found its symbols."""
        rows = self._sql("SELECT path, iif(index_format = ?, hash, NULL) FROM files", (database.index_format(),))
        return {row[0]: row[1] for row in rows}

    def has(self, digest: bytes) -> bool:
        return bool(self._sql("SELECT 1 FROM vectors WHERE digest = ?", (digest,)).get)

    def add(self, digests: Sequence[bytes], vectors: Sequence[Sequence[float]]) -> None:
        with self._connection:
            for digest, vector in zip(digests, vectors, strict=True):
                scale = (_ZERO - 1) / self._checked_peak(vector)
                steps = [round(value * scale) for value in vector]
                row = digest, time.time(), math.hypot(*steps), bytes(step + _ZERO for step in steps)
                self._sql("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", row)

    def list_file(self, path: str, content_hash: bytes, pieces: Iterable[Piece]) -> None:
        rows = [(path, each.symbol.local_id, each.digest, each.symbol.kind, each.symbol.is_test) for each in pieces]
        with self._connection:
            self.unlist_file(path)
            self._sql("INSERT INTO files VALUES (?, ?, ?)", (path, content_hash, database.index_format()))
            self._connection.executemany("INSERT OR IGNORE INTO pieces VALUES (?, ?, ?, ?, ?)", rows)

    def unlist_file(self, path: str) -> None:
        with self._connection:
            digests = "SELECT digest FROM pieces WHERE path = ?"
            self._sql(f"UPDATE vectors SET used_at = ? WHERE digest IN ({digests})", (time.time(), path))
            self._sql("DELETE FROM pieces WHERE path = ?; DELETE FROM files WHERE path = ?", (path, path))

    def prune(self) -> None:
        """Keep as many spare vectors as there are pieces, for an undo or a branch switch, but not for ever."""
        too_old = time.time() - _UNUSED_SECONDS
        spare = "FROM vectors WHERE digest NOT IN (SELECT digest FROM pieces)"
        kept = max(_FEWEST_SPARE, self._sql("SELECT count(*) FROM pieces").get)
        surplus = f"SELECT rowid {spare} ORDER BY used_at DESC LIMIT -1 OFFSET ?"
        self._sql(f"DELETE {spare} AND (used_at < ? OR rowid IN ({surplus}))", (too_old, kept))
        for other in self._file.parent.glob("vectors-*.db"):
            if other != self._file and other.stat().st_mtime < too_old:
                _delete(other)

    def cosines(
        self, vector: Sequence[float], paths: Container[str], kind: str | None
    ) -> Iterator[tuple[str, str, bool, float]]:
        """Yield the path, symbol, whether it is a test, and cosine of each piece of these files."""
        peak = self._checked_peak(vector)
        length = math.hypot(*(value / peak for value in vector))
        point = tuple(value / peak / length * _ZERO + _ZERO for value in vector)
        rows = self._sql(
            "SELECT path, local_id, is_test, length, bytes FROM pieces CROSS JOIN vectors USING (digest)"
            " WHERE kind = coalesce(?, kind)",
            (kind,),
        )
        for path, local_id, is_test, other_length, other in rows:
            if path in paths:
                # The law of cosines, because `dist` runs in C and a dot product would not before Python 3.12.
                squares = _ZERO**2 + other_length**2 - math.dist(point, other) ** 2
                yield path, local_id, bool(is_test), squares / (2 * _ZERO * other_length)

    def _checked_peak(self, vector: Sequence[float]) -> float:
        """Return a vector's largest magnitude, or refuse it if it cannot be compared with the others."""
        peak = max(map(abs, vector), default=0.0)
        if not all(map(math.isfinite, vector)) or peak < 1e-30:
            raise EmbeddingError("The model answered wrongly: a vector is empty, zero or not finite. Choose another.")
        dimensions = self._sql("SELECT length(bytes) FROM vectors LIMIT 1").get
        if dimensions not in (None, len(vector)):
            raise EmbeddingError(
                f"The model answered wrongly: a vector has {len(vector)} dimensions, and those before had {dimensions}."
                f" If another model has taken its name, delete {self._file}."
            )
        return peak


@contextlib.contextmanager
def open_vectors(folder: Path, identity: str) -> Iterator[Vectors]:
    """Open or create a model's vectors. They are a cache, so a damaged database is deleted."""
    file = folder / f"vectors-{hashlib.sha256(f'{_FORMAT} {identity}'.encode()).hexdigest()[:16]}.db"
    try:
        with contextlib.closing(apsw.Connection(str(file))) as connection:
            connection.set_busy_timeout(_BUSY_MILLISECONDS)
            connection.execute(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {_TABLES}").fetchall()
            yield Vectors(file, connection)
    except (apsw.CorruptError, apsw.NotADBError) as error:
        _delete(file)
        raise EmbeddingError("The stored vectors were damaged, and are being made again.") from error


def _delete(file: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{file}{suffix}").unlink(missing_ok=True)
