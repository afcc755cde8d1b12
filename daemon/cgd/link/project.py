"""The linker's view of the project's files.

Invariant: nothing is read from the store without being recorded as a dependency. What is cached
here is thrown away only between files, since values refer to units by identity.
"""

from collections.abc import Callable, Hashable
from itertools import islice
from typing import Protocol, TypeVar

from cgd.facts import Facts
from cgd.languages import all_languages, language_named
from cgd.link import keys
from cgd.link.memo import Memo, memoised
from cgd.semantics.library import Libraries, Library, Supplied
from cgd.semantics.packages import Dependency
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import PRELUDE_ID, Declared, External, Unit

T = TypeVar("T")

# A unit costs about ten times its weight in bytes; an entry of the memo, about 700.
USUAL_WEIGHT = 14_000_000
_MOST_ENTRIES = 120_000


class Files(Protocol):
    """What the store offers the linker."""

    def exists(self, path: str) -> bool: ...
    def has_folder(self, folder: str) -> bool: ...
    def files_named(self, name: str) -> list[str]: ...
    def files_in(self, folder: str) -> list[str]: ...
    def read(self, path: str) -> str | None: ...
    def publishers(self, space: str, name: str) -> list[str]: ...
    def dependencies(self) -> list[Dependency]: ...
    def facts(self, path: str) -> tuple[int, str, Facts, int] | None:
        """Return an indexed file's id, language and facts, and their size when encoded."""


def make_unit(file_id: int, path: str, language_name: str, facts: Facts) -> Unit:
    language = language_named(language_name)
    return Unit(file_id, path, language.name, language.family, facts, language.rules())


def _unit_of(subject: object) -> object:
    """Return the file that a unit, symbol, binding or value belongs to."""
    if type(subject) is Unit:
        return subject
    return getattr(subject, "unit", None) or getattr(getattr(subject, "symbol", None), "unit", None)


class Project(Resolver):
    def __init__(self, files: Files, most_weight: int = USUAL_WEIGHT, libraries: Libraries | None = None) -> None:
        """`most_weight` bounds the facts that are cached, in bytes as they are encoded."""
        self.memo = Memo()
        self.libraries = libraries or {}
        self._most_weight = most_weight
        self._files = files
        self._dependencies = files.dependencies()
        self._units: dict[str, Unit | None] = {}
        self._preludes: dict[str, Unit] = {}
        self._weights: dict[str, int] = {}
        self._weight = 0
        self._wanted: dict[str, int] = {}
        """How often another file has needed each since the last trim."""

    def forget(self, paths: list[str]) -> None:
        """Take account of files that changed."""
        self.memo.entries.clear()
        for path in paths:
            self._weight -= self._weights.pop(path, 0)
            if unit := self._units.pop(path, None):
                unit.release()

    def done_with(self, unit: Unit, older_entries: int) -> None:
        """Free a file that no other has needed, as most tests, with what the memo learnt of it since it held so many.

        Its memory is then reused while the processor still caches it, and what all files share stays longer.
        """
        if unit.path in self._wanted:
            return
        entries = self.memo.entries
        for key in list(islice(reversed(entries), max(0, len(entries) - older_entries))):
            if len(key) > 1 and _unit_of(key[1]) is unit:
                del entries[key]
        self._weight -= self._weights.pop(unit.path, 0)
        del self._units[unit.path]
        unit.release()

    def trim(self) -> None:
        """Keep memory bounded, however large the project. Call it between files."""
        if self._weight <= self._most_weight and len(self.memo.entries) <= _MOST_ENTRIES:
            return
        self.memo.entries.clear()
        kept, room = {}, self._most_weight * 2 // 3
        for path in sorted(self._wanted, key=self._wanted.__getitem__, reverse=True):
            if path in self._weights and (room := room - self._weights[path]) >= 0:
                kept[path] = self._weights[path]
        for path in self._units.keys() - kept.keys():
            if unit := self._units.pop(path):
                unit.release()
        self._weights, self._weight, self._wanted = kept, sum(kept.values()), {}

    @memoised
    def _probe(self, aspect: str, path: str) -> tuple[bool]:
        self.memo.used.append(keys.about_path(aspect, path))
        return (self._files.exists(path) if aspect == "exists" else self._files.has_folder(path),)

    def exists(self, path: str) -> bool:
        return self._probe("exists", path)[0]

    def has_folder(self, folder: str) -> bool:
        return self._probe("folder", folder)[0]

    @memoised
    def files_named(self, name: str) -> tuple[str, ...]:
        self.memo.used.append(keys.about_path("named", name))
        return tuple(self._files.files_named(name))

    @memoised
    def files_in(self, folder: str) -> tuple[str, ...]:
        self.memo.used.append(keys.about_path("entries", folder))
        return tuple(self._files.files_in(folder))

    def read(self, path: str) -> str | None:
        self.memo.used.append(keys.about_path("text", path))
        return self._files.read(path)

    def unit(self, path: str) -> Unit | None:
        self.memo.used.append(keys.about_path("unit", path))
        self._wanted[path] = self._wanted.get(path, 0) + 1
        return self.load(path)

    def load(self, path: str) -> Unit | None:
        """Return a file in order to link it."""
        if path not in self._units:
            self._units[path] = None
            if stored := self._files.facts(path):
                file_id, language, facts, size = stored
                self._units[path] = make_unit(file_id, path, language, facts)
                self._weight += size
                self._weights[path] = size
        return self._units[path]

    def prelude(self, unit: Unit) -> Unit:
        language = language_named(language_named(unit.language).embeds or unit.language)
        if language.package not in self._preludes:
            # The languages of one folder share a prelude, read as the first of them whichever asks.
            first = next(each for each in all_languages().values() if each.package == language.package)
            self._preludes[language.package] = make_unit(PRELUDE_ID, "", first.name, first.prelude())
        return self._preludes[language.package]

    def note(self, unit: Unit, key: str) -> str | None:
        self.memo.used.append(keys.note(unit, key))
        return unit.facts.notes.get(key)

    @memoised
    def publisher_paths(self, space: str, name: str) -> tuple[str, ...]:
        self.memo.used.append(keys.published(space, name))
        return tuple(self._files.publishers(space, name))

    def publishers(self, space: str, name: str) -> tuple[Unit, ...]:
        return tuple(filter(None, map(self.unit, self.publisher_paths(space, name))))

    def top_of(self, path: str) -> str:
        return path.partition("/")[0] if self._dependencies else ""

    def dependencies(self, family: str, folder: str) -> list[Dependency]:
        found = [e for e in self._dependencies if e.family == family and f"{folder}/".startswith(f"{e.user}/")]
        return sorted(found, key=lambda each: -len(each.user))

    def remember(self, compute: Callable[..., tuple[T, ...]], *arguments: Hashable) -> tuple[T, ...]:
        return self.memo.recall((compute, *arguments), compute, self)

    def library_of(self, unit: Unit, value: External) -> Library | None:
        if type(value) is Supplied:
            return value.library
        known = self.libraries.get(unit.family)
        return known.get(value.name) if known else None

    def symbol_at(self, unit: Unit, index: int) -> Declared:
        declared = unit.known.get(index) or unit.declared(index)
        self.memo.used.append(declared.key)
        return declared
