"""The rows that readers return, and the SQL fragments that select them."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from cgd.store.schema import SLOT_BITS, SLOT_MASK

SYMBOL_COLUMNS = (
    "s.id, f.path, s.local_id, s.name, s.container, s.parent, s.kind, s.start_line, s.end_line, s.name_line,"
    " s.signature, f.language, f.family, f.is_test OR s.is_test"
)
JOIN_FILE = f"CROSS JOIN files f ON f.id = s.id >> {SLOT_BITS}"
JOIN_SYMBOLS = f"CROSS JOIN symbols s ON s.id BETWEEN f.id << {SLOT_BITS} AND (f.id << {SLOT_BITS}) + {SLOT_MASK}"
LAST_CHARACTER = "\U0010ffff"
"""Appended to a prefix, it bounds the texts that start with that prefix."""


class SymbolRow(NamedTuple):
    key: int
    """The row id: good for look-ups in one snapshot, never for showing or sorting."""
    path: str
    local_id: str
    name: str
    container: str | None
    parent: int | None
    kind: str
    start_line: int
    end_line: int
    name_line: int
    signature: str
    language: str
    family: str
    is_test: int

    @property
    def id(self) -> str:
        return f"{self.path}#{self.local_id}" if self.local_id else self.path

    @property
    def is_file(self) -> bool:
        return self.parent is None

    @property
    def file_key(self) -> int:
        """The key of its file's own symbol."""
        return self.key & ~SLOT_MASK

    @property
    def position(self) -> tuple[str, int, str]:
        """Sorts symbols as they are written."""
        return self.path, self.start_line, self.local_id


class FileRow(NamedTuple):
    key: int
    """The key of the file's own symbol."""
    path: str
    language: str
    symbols: int
    problem: str | None


def as_list(values: Iterable[int] | Iterable[str]) -> str:
    """Return one parameter for `json_each`, which has no limit on the number of values."""
    return json.dumps(list(values))
