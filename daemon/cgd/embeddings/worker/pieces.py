"""The texts that stand for a file's symbols.

Invariant: a symbol's text holds neither its file's path, nor line numbers, nor its members' bodies, so
moving it or editing its neighbours needs no new vector.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cgd.store.database import content_hash
from cgd.store.read import symbols
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot
from cgd.store.words import words_of

_PIECE_LENGTH = 800
"""In characters: about what a small model reads of code."""
_MOST_PIECES = 8
_LONGEST_HEADING = 200
_DATA = frozenset({"variable", "constant", "field"})
_SHORTEST_DATA_LINES = 3


class Piece(NamedTuple):
    symbol: SymbolRow
    text: str

    @property
    def digest(self) -> bytes:
        return content_hash(self.text.encode())


def pieces_of(snapshot: Snapshot, file_key: int, source: str) -> Iterator[Piece]:
    lines = source.split("\n")
    rows = symbols.in_file(snapshot, file_key)
    docs = {symbol.key: symbols.doc_of(snapshot, symbol.key) for symbol in rows}
    chosen = [symbol for symbol in rows if docs[symbol.key] or not _is_small_data(symbol)]
    members: defaultdict[int | None, list[SymbolRow]] = defaultdict(list)
    for symbol in chosen:
        members[symbol.parent].append(symbol)
    for symbol in chosen:
        if symbol.is_file and members[symbol.key] and not docs[symbol.key]:
            continue  # What is left of it is imports.
        body = _own_text(symbol, members[symbol.key], lines)
        doc = " ".join(docs[symbol.key].split())
        body = body if doc[:_LONGEST_HEADING] in body else f"{doc} {body}"
        heading = " ".join(words_of(symbol.local_id))[:_LONGEST_HEADING]
        for start in range(0, len(body), _PIECE_LENGTH)[:_MOST_PIECES]:
            yield Piece(symbol, f"{heading}\n{body[start : start + _PIECE_LENGTH]}".strip() or body)


def _is_small_data(symbol: SymbolRow) -> bool:
    return symbol.kind in _DATA and symbol.end_line - symbol.start_line + 1 < _SHORTEST_DATA_LINES


def _own_text(symbol: SymbolRow, members: Sequence[SymbolRow], lines: Sequence[str]) -> str:
    """Return a symbol's lines as one, with each member's name in place of the member."""
    parts: list[str] = []
    done = symbol.start_line - 1
    for member in members:
        if member.start_line > done and (symbol.is_file or member.start_line > symbol.start_line):
            parts += [*lines[done : member.start_line - 1], member.name]
            done = member.end_line
    parts += lines[done : symbol.end_line]
    room = _PIECE_LENGTH * _MOST_PIECES  # Thousands of symbols may share one long line.
    return " ".join(word for part in parts for word in part[:room].split())
