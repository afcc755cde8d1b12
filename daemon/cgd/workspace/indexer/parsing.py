"""Read and parse files, in workers.

Invariant: every file gets rows: its facts, or the reason that it has none. The outcome depends on
its path and bytes alone, so a file whose hash is unchanged is not parsed again, even one that
crashed the parser.
"""

import contextlib
import os
import resource
import sys
import traceback
from collections.abc import Iterator

import msgspec

from cg.protocol.names import path_to_os
from cgd import languages
from cgd.confined import LARGEST_MANIFEST, open_file, size_of
from cgd.languages.language import GrammarError, Language
from cgd.source import HEAD_BYTES, Reading, decode, is_binary
from cgd.store.database import content_hash
from cgd.store.write.rows import FileRows, make_content
from cgd.workspace.indexer.pool import Lost, Pool, Work
from cgd.workspace.jobs import Job
from cgd.workspace.listing.stamps import UNTRUSTED

_OUT_OF_REACH = "out of reach: "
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
    head: bytes
    """Its first bytes, if its name does not show its language."""

    def candidates(self) -> list[Language]:
        return languages.candidates(self.path, self.reading, self.head)


class _UnreadError(Exception):
    """A file's bytes cannot be had. The message says why."""


_tasks = msgspec.msgpack.Decoder(_Task)
_replies: msgspec.msgpack.Decoder[FileRows | None] = msgspec.msgpack.Decoder(FileRows | None)


class Parsers:
    def __init__(self) -> None:
        self.pool = Pool(_prepare)
        self.missed: list[str] = []
        """The files that were out of reach. Each loses its stamp in the job, and so is read again."""

    def read(self, job: Job, known_hashes: dict[str, bytes | None]) -> Iterator[tuple[str, FileRows | None]]:
        """Yield each path with its rows, or with None if its bytes have the known hash."""
        tasks = []
        for path, known in known_hashes.items():
            head = _head(job.root, path) if languages.has_no_extension(path) else b""
            task = _Task(job.root, path, known, job.max_file_size, job.reading, head)
            if task.candidates() or languages.manifest_owner(path):
                tasks.append(msgspec.msgpack.encode(task))
            else:
                yield path, FileRows(path)
        for encoded, reply in self._run(tasks, job):
            task = _tasks.decode(encoded)
            rows = _set_aside(task, reply, job) if isinstance(reply, Lost) else _replies.decode(reply)
            if rows and rows.problem and rows.problem.startswith(_OUT_OF_REACH):
                job.stamps[task.path] = UNTRUSTED
                self.missed.append(task.path)
            yield task.path, rows

    def _run(self, tasks: list[bytes], job: Job) -> Iterator[tuple[bytes, bytes | Lost]]:
        """A worker can be killed from outside, so a file is blamed for a death only the second time."""
        workers, suspects = min(job.workers, 1 + len(tasks) // _FILES_WORTH_A_WORKER), []
        with self.pool.for_files(len(tasks)):
            for task, reply in self.pool.run(tasks, workers, job.parse_timeout):
                if isinstance(reply, Lost) and not reply.timed_out:
                    suspects.append(task)
                else:
                    yield task, reply
        yield from self.pool.run(suspects, 1, job.parse_timeout)


def _prepare() -> Work:
    with contextlib.suppress(ValueError, OSError):  # The user's own limit may be lower already.
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    return lambda task: msgspec.msgpack.encode(_rows(_tasks.decode(task)))


def _set_aside(task: _Task, lost: Lost, job: Job) -> FileRows:
    problem = f"took over {job.parse_timeout:g} s to parse" if lost.timed_out else "crashed the parser"
    try:
        rows = _left_out(task.path, task.candidates(), problem, content_hash(_content(task)))
    except _UnreadError as error:
        return _left_out(task.path, task.candidates(), str(error))
    rows.readable = bool(task.candidates())  # The linker would meet the same fate with a manifest, for every file.
    return rows


def _left_out(path: str, possible: list[Language], problem: str, digest: bytes | None = None) -> FileRows:
    return FileRows(path, possible[0].name if possible else None, None, problem, digest)


def _head(root: str, path: str) -> bytes:
    with contextlib.suppress(OSError), open_file(path_to_os(root), path) as file:
        return file.read(HEAD_BYTES)
    return b""


def _content(task: _Task) -> bytes:
    try:
        with open_file(path_to_os(task.root), task.path) as file:
            size = size_of(file)
            if size > task.max_size and task.candidates():
                raise _UnreadError(f"oversized: {size:,} bytes, and max_file_size is {task.max_size:,}")
            if size > LARGEST_MANIFEST and not task.candidates():
                raise _UnreadError(f"oversized: {size:,} bytes, and a manifest may have {LARGEST_MANIFEST:,}")
            return file.read()
    except OSError as error:
        is_there = os.path.lexists(path_to_os(f"{task.root}/{task.path}"))
        if isinstance(error, PermissionError) and is_there:  # Its own mode forbids it.
            raise _UnreadError(f"unreadable: {error.strerror}") from error
        raise _UnreadError(f"{_OUT_OF_REACH}{error.strerror}") from error


def _rows(task: _Task) -> FileRows | None:
    try:
        content = _content(task)
    except _UnreadError as error:
        return _left_out(task.path, task.candidates(), str(error))
    digest = content_hash(content)
    return None if digest == task.known_hash else rows_of(task.path, content, digest, task.reading)


def rows_of(path: str, content: bytes, digest: bytes, reading: Reading) -> FileRows:
    """Parse a source file or check a manifest. Call it only in a worker."""
    possible = languages.candidates(path, reading, content)
    if is_binary(content):
        return _left_out(path, possible, "binary", digest)
    text = decode(content)
    if not possible:  # A manifest, or a script that has just lost its first line.
        owner = languages.manifest_owner(path)
        problem = owner.rules().manifest_problem(path.rpartition("/")[2], text) if owner else None
        return FileRows(path, problem=problem, hash=digest)
    if _is_minified(text):
        return _left_out(path, possible, "minified", digest)
    try:
        return _parsed(path, languages.detect(possible, text), text, digest, reading)
    except GrammarError as error:
        return _left_out(path, possible, str(error))  # With no hash, so that the same bytes are tried again.
    except (RecursionError, MemoryError):
        return _left_out(path, possible, "nested too deeply to be read", digest)
    except Exception as error:  # A fault in one extractor must cost one file.
        print(f"Cannot extract {path!r}:\n{traceback.format_exc()}", file=sys.stderr)
        return _left_out(path, possible, f"a fault in codegraphd ({type(error).__name__}); the log has more", digest)


def _is_minified(text: str) -> bool:
    """Whether most of a file is in very long lines of code. One long string or table does not make it so."""
    if len(text) < _MINIFIED_MEAN_LINE * (text.count("\n") + 1):
        return False
    long_lines = [line for line in text.split("\n") if len(line) > _MINIFIED_LINE]
    statements = sum(line.count(";") + line.count("}") for line in long_lines)
    return statements * 200 > len(text)


def _parsed(path: str, language: Language, text: str, digest: bytes, reading: Reading) -> FileRows:
    facts = language.extract(text.encode())
    if len(facts.symbols) > _MOST_SYMBOLS:
        return _left_out(path, [language], f"has over {_MOST_SYMBOLS:,} symbols", digest)
    if not reading.docstrings:
        for symbol in facts.symbols:
            symbol.doc = ""
    problem, lines = facts.problem, facts.symbols[0].end_line
    content = make_content(facts, text, path, language.family)
    is_test, runs = language.is_test(path), language.runs(path)
    return FileRows(path, language.name, language.family, problem, digest, lines, is_test, runs, content)
