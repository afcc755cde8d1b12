"""The stored files, with some of them put back as they were.

Invariant: a linker that reads this sees exactly the earlier project, and nothing is written.
"""

import posixpath

from cgd.facts import Facts
from cgd.semantics.packages import Dependency
from cgd.source import decode
from cgd.store.write.files import StoredFiles
from cgd.store.write.rows import FileRows, unpack_facts

_FIRST_SPARE_ID = 1 << 30


class EarlierFiles:
    def __init__(self, stored: StoredFiles, contents: dict[str, bytes | None], rows: dict[str, FileRows]) -> None:
        self._stored, self._contents, self._rows = stored, contents, rows
        self._present = sorted(path for path, content in contents.items() if content is not None)
        self._ids = {path: _FIRST_SPARE_ID + number for number, path in enumerate(contents)}
        self._published: dict[tuple[str, str], list[str]] = {}
        for path, file in rows.items():
            for entry in file.content.published if file.content else ():
                self._published.setdefault(entry, []).append(path)

    def _merged(self, stored: list[str], earlier: list[str]) -> list[str]:
        return sorted([*(path for path in stored if path not in self._contents), *earlier])

    def exists(self, path: str) -> bool:
        return self._contents[path] is not None if path in self._contents else self._stored.exists(path)

    def has_folder(self, folder: str) -> bool:
        """A folder that holds only new files is taken to have been there, which no earlier import can have needed."""
        return self._stored.has_folder(folder) or any(path.startswith(f"{folder}/") for path in self._present)

    def files_named(self, name: str) -> list[str]:
        earlier = [path for path in self._present if posixpath.basename(path) == name]
        return self._merged(self._stored.files_named(name), earlier)

    def files_in(self, folder: str) -> list[str]:
        earlier = [path for path in self._present if posixpath.dirname(path) == folder]
        return self._merged(self._stored.files_in(folder), earlier)

    def read(self, path: str) -> str | None:
        if path not in self._contents:
            return self._stored.read(path)
        content = self._contents[path]
        return None if content is None else decode(content)

    def publishers(self, space: str, name: str) -> list[str]:
        return self._merged(self._stored.publishers(space, name), self._published.get((space, name), []))

    def dependencies(self) -> list[Dependency]:
        return self._stored.dependencies()

    def facts(self, path: str) -> tuple[int, str, Facts, int] | None:
        if path not in self._contents:
            return self._stored.facts(path)
        rows = self._rows.get(path)
        if rows is None or rows.content is None or rows.language is None:
            return None
        return self._ids[path], rows.language, *unpack_facts(rows.content.facts)
