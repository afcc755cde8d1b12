"""Finding symbols by name and text.

Invariant: results are ranked by what the symbols are, not by `bm25`, whose statistics count rows
that were deleted and so would let the history of edits show.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from cgd.store.read.rows import JOIN_FILE, LAST_CHARACTER, SYMBOL_COLUMNS, SymbolRow, as_list
from cgd.store.schema import SLOT_MASK
from cgd.store.snapshot import Snapshot

_BY_NAME = "symbols s INDEXED BY symbols_by_name"
_BY_TEXT = "symbol_text CROSS JOIN symbols s ON s.id = symbol_text.rowid"
_USES = "(SELECT count(*) FROM edges WHERE target = s.id) DESC"
_DATA_LAST = "s.kind IN ('variable', 'field', 'file')"
_SHORTEST_NAME = f"{_DATA_LAST}, length(s.name)"
_SHORTEST_PREFIX = 3


@dataclass(frozen=True)
class Finder:
    """Searches that share filters. Each gives the best `most` symbols, production code first."""

    snapshot: Snapshot
    most: int
    kind: str | None = None
    language: str | None = None
    file_keys: Sequence[int] | None = None

    def exact(self, name: str) -> list[SymbolRow]:
        return self._find(_BY_NAME, "s.name = :text COLLATE NOCASE", f"s.name != :text, {_DATA_LAST}, {_USES}", name)

    def among(self, keys: Sequence[int]) -> list[SymbolRow]:
        return self._find("symbols s", "s.id IN (SELECT value FROM json_each(:text))", _USES, as_list(keys))

    def prefix(self, start: str) -> list[SymbolRow]:
        condition = f"s.name > :text COLLATE NOCASE AND s.name < (:text || '{LAST_CHARACTER}') COLLATE NOCASE"
        return self._find(_BY_NAME, condition, _SHORTEST_NAME, start)

    def name_words(self, words: Sequence[str]) -> list[SymbolRow]:
        """Find names that have all these words, of which the last may be unfinished."""
        star = "*" if len(words[-1]) >= _SHORTEST_PREFIX else ""
        return self._text(f"name : ({_all_of(words)}{star})", _SHORTEST_NAME)

    def about_words(self, words: Sequence[str]) -> list[SymbolRow]:
        """Find the words in name, signature and doc. The less else these say, the better the match."""
        return self._text(f"{{name about}} : ({_all_of(words)})", "length(s.signature) + length(s.doc)")

    def substring(self, part: str) -> list[SymbolRow]:
        """Reads every name, though from the index alone."""
        pattern = "%" + part.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_") + "%"
        return self._find(_BY_NAME, "s.name LIKE :text ESCAPE '\\'", _SHORTEST_NAME, pattern)

    def _text(self, expression: str, rank: str) -> list[SymbolRow]:
        return self._find(_BY_TEXT, "symbol_text MATCH :text", rank, expression)

    def _find(self, tables: str, condition: str, rank: str, text: str) -> list[SymbolRow]:
        if self.kind is not None:
            condition += " AND s.kind = :kind"
        if self.language is not None:
            condition += " AND f.language = :language"
        if self.file_keys is not None:
            condition += f" AND s.id & ~{SLOT_MASK} IN (SELECT value FROM json_each(:files))"
        rows = self.snapshot.connection.execute(
            f"SELECT {SYMBOL_COLUMNS} FROM {tables} {JOIN_FILE} WHERE {condition}"
            f" ORDER BY f.is_test, {rank}, f.path, s.start_line, s.local_id LIMIT :most",
            {
                "text": text,
                "kind": self.kind,
                "language": self.language,
                "files": as_list(self.file_keys or ()),
                "most": self.most,
            },
        )
        return list(map(SymbolRow._make, rows))


def _all_of(words: Sequence[str]) -> str:
    """Quote each word, so that none is an operator."""
    return " ".join('"' + word.replace('"', '""') + '"' for word in words)


def names(snapshot: Snapshot, start: str, shortest: int, longest: int) -> list[str]:
    """Return one spelling of each name that has this start and such a length."""
    rows = snapshot.connection.execute(
        f"SELECT DISTINCT s.name COLLATE NOCASE FROM {_BY_NAME}"
        " WHERE s.name >= ? COLLATE NOCASE AND s.name < ? COLLATE NOCASE AND length(s.name) BETWEEN ? AND ?",
        (start, start + LAST_CHARACTER, shortest, longest),
    )
    return [name for (name,) in rows]
