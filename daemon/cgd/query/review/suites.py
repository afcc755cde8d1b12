"""Which files are tests to run, and which files run along with which.

Invariant: every convention comes from `files.runs`, which each language fills in.
"""

import posixpath

from cgd.facts import Runs
from cgd.store.read import review
from cgd.store.read.review import ListedFile
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot
from cgd.store.words import words_of

_TEST_WORDS = frozenset({"test", "tests", "spec", "unittest"})


class Layout:
    def __init__(self, snapshot: Snapshot) -> None:
        self.files = {file.path: file for file in review.listed_files(snapshot)}
        inline = review.files_with_inline_tests(snapshot)
        self.suites = {
            path: file
            for path, file in self.files.items()
            if file.indexed and (file.runs & Runs.AS_TEST or (file.key in inline and not file.is_test))
        }
        self._in: dict[str, list[ListedFile]] = {}
        self._below: dict[str, list[ListedFile]] = {}
        self._by_subject: dict[tuple[str, ...], list[ListedFile]] = {}
        for file in self.files.values():
            if file.indexed:
                self._in.setdefault(posixpath.dirname(file.path), []).append(file)
                for folder in _folders(file.path):
                    self._below.setdefault(folder, []).append(file)
        for suite in self.suites.values():
            self._by_subject.setdefault(_subject(suite.path), []).append(suite)

    def is_test(self, symbol: SymbolRow) -> bool:
        """Whether running a symbol's file as a test runs the symbol."""
        return bool(symbol.is_test) and symbol.path in self.suites

    def loaded_with(self, path: str) -> list[ListedFile]:
        """Return the files that cannot run without this one, though they do not import it."""
        file, folder = self.files[path], posixpath.dirname(path)
        if file.runs & Runs.FIRST:
            return self._below[folder]
        if file.runs & Runs.WITH_FOLDER:
            return [each for each in self._in[folder] if each.runs & Runs.WITH_FOLDER and each.is_test >= file.is_test]
        return []

    def set_up_by(self, path: str) -> list[ListedFile]:
        """Return the suites that a test runner loads this file for, such as a file of shared fixtures."""
        file = self.files[path]
        if not file.is_test or (path in self.suites and not file.runs & Runs.WITH_FOLDER):
            return []
        return [each for each in self.loaded_with(path) if each.path in self.suites]

    def suites_below(self, folder: str) -> list[ListedFile]:
        return [each for each in self._below.get(folder, ()) if each.path in self.suites]

    def beside(self, path: str) -> list[ListedFile]:
        """Return the suites of the nearest folder of tests around a helper or a data file."""
        for folder in _folders(path):
            if any(each.path in self.suites for each in self._in.get(folder, ())):
                return self.suites_below(folder) if all(each.is_test for each in self._in[folder]) else []
        return []

    def named_after(self, path: str) -> list[ListedFile]:
        """Return the suites whose names say that they test a file."""
        subject, file = _subject(path), self.files.get(path)
        return [each for each in self._by_subject.get(subject, ()) if subject and file and each.family == file.family]


def _folders(path: str) -> list[str]:
    """Return the folders around a file, nearest first."""
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in reversed(range(len(parts)))]


def _subject(path: str) -> tuple[str, ...]:
    stem = posixpath.splitext(posixpath.basename(path))[0]
    return tuple(word for word in words_of(stem) if word not in _TEST_WORDS)
