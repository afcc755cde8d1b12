"""Read and parse files, in workers.

Invariant: every file gets rows: its facts, or the reason that it has none. The outcome depends on
its path and bytes alone, so a file whose hash is unchanged is not parsed again, even one that
crashed the parser.
"""

import contextlib
import os
import resource
import stat
import sys
import traceback
from collections.abc import Iterator

import msgspec

from cg.protocol.names import path_to_os
from cgd import languages
from cgd.source import Reading, decode, is_binary
from cgd.store.database import content_hash
from cgd.store.write.rows import FileRows, make_content
from cgd.workspace.indexer.pool import Lost, Pool, Work
from cgd.workspace.jobs import Job

_MINIFIED_LINE = 1000
_MINIFIED_MEAN_LINE = 250
_FILES_WORTH_A_WORKER = 24
_MOST_MEMORY = 2 << 30
_MOST_SYMBOLS = 400_000  # Slots must hold the symbols of two states of a file.


class _Task(msgspec.Struct, array_like=True):
    root: str
    path: str
    known_hash: bytes | None
    max_size: int
    reading: Reading


class _UnreadError(Exception):
    """A file's bytes cannot be had. The message says why."""


_tasks = msgspec.msgpack.Decoder(_Task)
_replies: msgspec.msgpack.Decoder[FileRows | None] = msgspec.msgpack.Decoder(FileRows | None)


class Parsers:
    def __init__(self) -> None:
        self.pool = Pool(_prepare)

    def read(self, job: Job, known_hashes: dict[str, bytes | None]) -> Iterator[tuple[str, FileRows | None]]:
        """Yield each path with its rows, or with None if its bytes have the known hash."""
        tasks = []
        for path, known in known_hashes.items():
            if languages.candidates(path, job.reading) or languages.manifest_owner(path):
                tasks.append(msgspec.msgpack.encode(_Task(job.root, path, known, job.max_file_size, job.reading)))
            else:
                yield path, FileRows(path)
        workers = min(job.workers, 1 + len(tasks) // _FILES_WORTH_A_WORKER)
        for encoded, reply in self.pool.run(tasks, workers, job.parse_timeout):
            task = _tasks.decode(encoded)
            yield task.path, _set_aside(task, reply, job) if isinstance(reply, Lost) else _replies.decode(reply)


def _prepare() -> Work:
    with contextlib.suppress(ValueError, OSError):  # The user's own limit may be lower already.
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    return lambda task: msgspec.msgpack.encode(_rows(_tasks.decode(task)))


def _set_aside(task: _Task, lost: Lost, job: Job) -> FileRows:
    problem = f"took over {job.parse_timeout:g} s to parse" if lost.timed_out else "crashed the parser"
    try:
        return _left_out(task.path, task.reading, problem, content_hash(_content(task)))
    except _UnreadError as error:
        return _left_out(task.path, task.reading, str(error))


def _left_out(path: str, reading: Reading, problem: str, digest: bytes | None = None) -> FileRows:
    possible = languages.candidates(path, reading)
    return FileRows(path, possible[0].name if possible else None, None, problem, digest)


def _content(task: _Task) -> bytes:
    location = os.path.join(path_to_os(task.root), path_to_os(task.path))
    try:
        with open(os.open(location, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:  # A pipe must not block us.
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise _UnreadError("not a regular file")
            if status.st_size > task.max_size and languages.candidates(task.path, task.reading):
                raise _UnreadError(f"oversized: {status.st_size:,} bytes, and max_file_size is {task.max_size:,}")
            return file.read()
    except OSError as error:
        raise _UnreadError(f"unreadable: {error.strerror}") from error


def _rows(task: _Task) -> FileRows | None:
    try:
        content = _content(task)
    except _UnreadError as error:
        return _left_out(task.path, task.reading, str(error))
    digest = content_hash(content)
    return None if digest == task.known_hash else rows_of(task.path, content, digest, task.reading)


def rows_of(path: str, content: bytes, digest: bytes, reading: Reading) -> FileRows:
    """Parse a source file or check a manifest. Call it only in a worker."""
    if is_binary(content):
        return _left_out(path, reading, "binary", digest)
    text = decode(content)
    if not languages.candidates(path, reading) and (owner := languages.manifest_owner(path)):
        return FileRows(path, problem=owner.rules().manifest_problem(path.rpartition("/")[2], text), hash=digest)
    if _is_minified(text):
        return _left_out(path, reading, "minified", digest)
    try:
        return _parsed(path, text, digest, reading)
    except (RecursionError, MemoryError):
        return _left_out(path, reading, "nested too deeply to be read", digest)
    except Exception as error:  # A fault in one extractor must cost one file.
        print(f"Cannot extract {path}:\n{traceback.format_exc()}", file=sys.stderr)
        return _left_out(path, reading, f"a fault in codegraphd ({type(error).__name__}); the log has more", digest)


def _is_minified(text: str) -> bool:
    """Whether most of a file is in very long lines of code. One long string or table does not make it so."""
    if len(text) < _MINIFIED_MEAN_LINE * (text.count("\n") + 1):
        return False
    long_lines = [line for line in text.split("\n") if len(line) > _MINIFIED_LINE]
    statements = sum(line.count(";") + line.count("}") for line in long_lines)
    return statements * 200 > len(text)


def _parsed(path: str, text: str, digest: bytes, reading: Reading) -> FileRows:
    language = languages.detect(languages.candidates(path, reading), text)
    facts = language.extract(text.encode())
    if len(facts.symbols) > _MOST_SYMBOLS:
        return _left_out(path, reading, f"has over {_MOST_SYMBOLS:,} symbols", digest)
    if not reading.docstrings:
        for symbol in facts.symbols:
            symbol.doc = ""
    problem, lines = facts.problem, facts.symbols[0].end_line
    content = make_content(facts, text, path, language.family)
    is_test, runs = language.is_test(path), language.runs(path)
    return FileRows(path, language.name, language.family, problem, digest, lines, is_test, runs, content)
