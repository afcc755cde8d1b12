"""The stored files, as the linker reads them.

Invariant: every list comes in the order of paths, so that no answer shows the order of writes.
"""

from array import array
from pathlib import Path

import apsw
import msgspec

from cgd.confined import LARGEST_MANIFEST, read_file
from cgd.facts import Facts
from cgd.semantics.packages import Dependency
from cgd.source import decode
from cgd.store.schema import SLOT_BITS
from cgd.store.write.rows import unpack_facts

_MOST_SLOT_TABLES = 5000
_AFTER_SLASH = chr(ord("/") + 1)


class StoredFiles:
    def __init__(self, root: Path, connection: apsw.Connection) -> None:
        self._root = root
        self._sql = connection.execute
        self._slots: dict[int, array[int]] = {}

    def exists(self, path: str) -> bool:
        return self._sql("SELECT 1 FROM files WHERE path = ?", (path,)).get is not None

    def is_indexed(self, path: str) -> bool:
        return bool(self._sql("SELECT indexed FROM files WHERE path = ?", (path,)).get)

    def has_folder(self, folder: str) -> bool:
        query = "SELECT 1 FROM files WHERE path > ? AND path < ? LIMIT 1"
        return not folder or self._sql(query, (f"{folder}/", folder + _AFTER_SLASH)).get is not None

    def files_named(self, name: str) -> list[str]:
        return [path for (path,) in self._sql("SELECT path FROM files WHERE name = ? ORDER BY path", (name,))]

    def files_in(self, folder: str) -> list[str]:
        if not folder:
            return [path for (path,) in self._sql("SELECT path FROM files WHERE path = name ORDER BY path")]
        query = "SELECT path FROM files WHERE path > ?1 AND path < ?2 AND path = ?1 || name ORDER BY path"
        return [path for (path,) in self._sql(query, (f"{folder}/", folder + _AFTER_SLASH))]

    def read(self, path: str) -> str | None:
        """Read from disk. If the file is newer than its stamp, the job for that change relinks its readers."""
        if self._sql("SELECT readable AND NOT indexed FROM files WHERE path = ?", (path,)).get != 1:
            return None
        content = read_file(self._root, path, LARGEST_MANIFEST)
        return None if content is None else decode(content)

    def publishers(self, space: str, name: str) -> list[str]:
        query = (
            "SELECT path FROM published JOIN files ON id = file WHERE space = ? AND published.name = ? ORDER BY path"
        )
        return [path for (path,) in self._sql(query, (space, name))]

    def uses_framework(self, name: str) -> bool:
        return self._sql("SELECT 1 FROM frameworks WHERE name = ? LIMIT 1", (name,)).get is not None

    def dependencies(self) -> list[Dependency]:
        """Only a joined index has any."""
        stored = self._sql("SELECT value FROM meta WHERE key = 'dependencies'").get
        return msgspec.json.decode(stored or "[]", type=list[Dependency])

    def facts(self, path: str) -> tuple[int, str, Facts, int] | None:
        query = "SELECT id, language, facts FROM files JOIN facts ON file = id WHERE path = ?"
        for file_id, language, packed in list(self._sql(query, (path,))):
            return file_id, language, *unpack_facts(packed)
        return None

    def symbol_id(self, file_id: int, index: int) -> int:
        """Return the row id of a symbol, given its place in its file's facts."""
        return file_id << SLOT_BITS | self.slots(file_id)[index]

    def slots(self, file_id: int) -> "array[int]":
        slots = self._slots.get(file_id)
        if slots is None:
            if len(self._slots) > _MOST_SLOT_TABLES:
                self._slots.clear()
            packed = self._sql("SELECT slots FROM facts WHERE file = ?", (file_id,)).get
            slots = self._slots[file_id] = array("I", packed)
        return slots

    def forget_slots(self) -> None:
        self._slots.clear()
