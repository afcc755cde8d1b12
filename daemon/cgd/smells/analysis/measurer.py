"""Measure many files: on all cores, and each content once.

Invariant: a file is measured only from bytes that have the indexed hash, so its facts, edges and
measures agree. The cache may be deleted at any time, and one made by other code is not read.
"""

import contextlib
import hashlib
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path

import msgspec

from cgd.confined import open_file
from cgd.smells.analysis.measures import Measures
from cgd.smells.analysis.measuring import measure
from cgd.source import decode
from cgd.store.database import content_hash, index_format
from cgd.store.read import smells as stored
from cgd.store.read.smells import ProjectFile
from cgd.store.snapshot import Snapshot
from cgd.store.write.rows import unpack_facts
from cgd.workspace.indexer.pool import Lost, Pool

_CACHE = "smells.cache"
_FILES_WORTH_A_WORKER = 24
_replies: msgspec.msgpack.Decoder[Measures | str] = msgspec.msgpack.Decoder(Measures | str)


class Contents:
    """The project's files: as on disk, but for those that are given."""

    def __init__(self, root: Path, given: Mapping[str, bytes | None]) -> None:
        self._root, self._given = root, given

    def read(self, path: str, most: int = -1) -> bytes:
        """Return no bytes for what cannot be read."""
        if path in self._given:
            return self._given[path] or b""
        with contextlib.suppress(OSError), open_file(self._root, path) as file:
            return file.read(most)
        return b""


class Measurer:
    def __init__(self, index_folder: Path, workers: int, timeout: float) -> None:
        self._file, self._workers, self._timeout = index_folder / _CACHE, workers, timeout
        code = b"".join(source.read_bytes() for source in sorted(Path(__file__).parent.glob("*.py")))
        self._format = hashlib.sha256(index_format().encode() + code).digest()
        self._cached: dict[bytes, bytes] = {}
        self._wanted: set[bytes] = set()
        self._has_grown = False
        with contextlib.suppress(OSError, msgspec.DecodeError):
            content = self._file.read_bytes()
            digest, packed = content[: len(self._format)], content[len(self._format) :]
            if digest == self._digest(packed):
                self._cached = msgspec.msgpack.decode(packed, type=dict[bytes, bytes])

    def _digest(self, packed: bytes) -> bytes:
        return hashlib.sha256(self._format + packed).digest()

    def measure(self, snapshot: Snapshot, contents: Contents, files: list[ProjectFile]) -> dict[str, Measures | str]:
        """Return each file's measures, or the reason that it has none."""
        self.keep(files)
        found = {each.path: _replies.decode(packed) for each in files if (packed := self._cached.get(_key(each)))}
        new = [(each, stored.packed_facts(snapshot, each.key)) for each in files if each.path not in found]
        pool = Pool(lambda: lambda task: msgspec.msgpack.encode(_measure(contents, *new[int(task)])))
        workers = min(self._workers, 1 + len(new) // _FILES_WORTH_A_WORKER)
        for task, reply in pool.run([b"%d" % number for number in range(len(new))], workers, self._timeout):
            file = new[int(task)][0]
            if isinstance(reply, Lost):
                found[file.path] = "it crashed or hung the parser"
                continue
            found[file.path] = _replies.decode(reply)
            if isinstance(found[file.path], Measures):
                self._cached[_key(file)], self._has_grown = reply, True
        pool.shrink()
        return found

    def keep(self, files: list[ProjectFile]) -> None:
        """Have `save` keep these files' measures. It drops all others, so the cache does not grow with edits."""
        self._wanted.update(map(_key, files))

    def save(self) -> None:
        if not self._has_grown:
            return
        packed = msgspec.msgpack.encode({key: value for key, value in self._cached.items() if key in self._wanted})
        with contextlib.suppress(OSError):  # A torn or missing cache fails its digest, and only costs time.
            self._file.write_bytes(self._digest(packed) + packed)


def _key(file: ProjectFile) -> bytes:
    return (file.hash or b"") + str(file.language).encode()


def _measure(contents: Contents, file: ProjectFile, facts: bytes) -> Measures | str:
    content = contents.read(file.path)
    if content_hash(content) != file.hash:
        return "it changed during the analysis; ask again"
    try:
        return measure(decode(content), str(file.language), unpack_facts(facts)[0])
    except Exception as error:  # A fault in one language's shape must cost one file.
        print(f"Cannot measure {file.path!r}:\n{traceback.format_exc()}", file=sys.stderr)
        return f"a fault in codegraphd ({type(error).__name__}); the log has more"
