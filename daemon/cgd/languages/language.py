"""What the core knows of a language.

Invariant: describing a language loads neither its grammar nor its code; both wait for their first use.
"""

import contextlib
import functools
import importlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cgd.facts import Facts, Runs
from cgd.languages.builder import Builder
from cgd.semantics.rules import Rules

_TEST_FOLDERS = re.compile(r"(?:^|/)(?:tests?|__tests__|specs?|testdata|__mocks__|e2e)/", re.IGNORECASE)
_TEST_AIDS = re.compile(r"(?:^|/)(?:testdata|_*fixtures?_*|__mocks__|helpers?|support|node_modules)/")


class GrammarError(Exception):
    """A grammar cannot be loaded, which disables the languages that need it and no other."""

    def __init__(self, name: str, cause: Exception) -> None:
        super().__init__(
            f"its language is disabled: the {name} grammar cannot be loaded ({cause});"
            " reinstall codegraphd, then run `cgd restart` and `cg index`"
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    name: str
    package: str
    """The folder's import name."""
    family: str
    """Shared by the languages that can call each other."""
    extensions: tuple[str, ...]
    test_names: str
    """A regular expression that is searched for in a file's name. Files in a tests folder need not match."""
    file_names: tuple[str, ...] = ()
    """Whole names of source files that have no extension."""
    interpreters: tuple[str, ...] = ()
    """The programs, without a version, that a script's `#!` line may name."""
    test_folders: str | None = None
    """Searched for in a path, for the tests folders that only this language has."""
    manifests: tuple[str, ...] = ()
    """Patterns, with a plain ending, for the names of the files that `Rules.manifest_problem` checks."""
    package_manifests: tuple[str, ...] = ()
    """The names of those `manifests` that `Rules.package` reads, to link one workspace to another."""
    root_manifest: str | None = None
    """The file that must stand above a source file for its imports to be followed. `cg status` tells if none does."""
    recognises: Callable[[str], bool] | None = None
    """Tells by a file's text that it is in this language, where another has the same extension."""
    dialect_of: str | None = None
    """The language that also stands for this one in the `languages` setting."""
    embeds: str | None = None
    """The language whose code its files hold, and whose prelude it shares."""
    suites: str | None = None
    """Searched for in a test file's path, to tell one that is run from a helper. By default, its folder tells."""
    runs_first: tuple[str, ...] = ()
    """The names of the files that run before any other in their folder or below it."""
    shares_folder: bool = False
    """Whether the files of a folder are loaded together."""

    def runs(self, path: str) -> int:
        name = path.rpartition("/")[2]
        if self.suites:
            looks_runnable = bool(re.search(self.suites, path))
        else:
            looks_runnable = bool(re.search(self.test_names, name)) or not _TEST_AIDS.search(path)
        is_suite = looks_runnable and self.is_test(path)
        return Runs.AS_TEST * is_suite | Runs.FIRST * (name in self.runs_first) | Runs.WITH_FOLDER * self.shares_folder

    def is_test(self, path: str) -> bool:
        if self.test_folders and re.search(self.test_folders, path):
            return True
        return bool(_TEST_FOLDERS.search(path) or re.search(self.test_names, path.rpartition("/")[2]))

    def extract(self, source: bytes) -> Facts:
        """Return the facts of valid UTF-8 whose lines end in `\\n`."""
        facts: Facts = importlib.import_module(f"{self.package}.extract").extract(source, self.name)
        return facts

    def rules(self) -> Rules:
        return _rules(self.package)

    def prelude(self) -> Facts:
        """Return the facts of the built-in types, which are bound in the first scope."""
        return _prelude(self)


@functools.cache
def _prelude(language: Language) -> Facts:
    file = next(Path(__file__).with_name(language.package.rpartition(".")[2]).glob("prelude.*"), None)
    with contextlib.suppress(GrammarError):  # The folder's other languages may have grammars of their own.
        return language.extract(file.read_bytes() if file else b"")
    return Builder(1).finish(None)


@functools.cache
def _rules(package: str) -> Rules:
    rules: Rules = importlib.import_module(f"{package}.rules").RULES
    return rules
