"""One file, as the rows that store it.

Invariant: all the work that needs no database is done here, in a parse worker, so that the one
writer has only to insert.
"""

from itertools import pairwise
from zlib import crc32

import apsw
import msgspec
import zstandard

from cgd.facts import Facts, Is
from cgd.frameworks.framework import used_by
from cgd.link.surface import published_names
from cgd.store.words import searchable

_compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
_decompressor = zstandard.ZstdDecompressor()
_facts_decoder = msgspec.msgpack.Decoder(Facts)


class SymbolRow(msgspec.Struct, array_like=True, gc=False):
    index: int
    """Its place in `Facts.symbols`."""
    parent: int
    local_id: str
    name: str
    container: str | None
    kind: str
    start_line: int
    end_line: int
    name_line: int
    signature: str
    doc: str
    is_test: bool
    name_words: str
    about_words: str
    body_words: str
    words: int
    digest: int


class Content(msgspec.Struct, array_like=True, gc=False):
    facts: bytes
    guards: bytes
    symbol_count: int
    """Hidden ones included."""
    symbols: list[SymbolRow]
    published: list[tuple[str, str]]
    path_words: str
    frameworks: list[str]


class FileRows(msgspec.Struct, array_like=True, gc=False):
    path: str
    language: str | None = None
    family: str | None = None
    problem: str | None = None
    hash: bytes | None = None
    lines: int = 0
    is_test: bool = False
    runs: int = 0
    content: Content | None = None
    readable: bool = True


def make_content(facts: Facts, text: str, path: str, family: str) -> Content:
    """Return a file's rows. The facts lose what linking does not need."""
    facts.symbols[0].name = path.rpartition("/")[2]
    symbols = _symbol_rows(facts, text)
    guards = msgspec.msgpack.encode(facts.guards)
    facts.guards, facts.problem = [], None
    for symbol in facts.symbols:
        symbol.signature = symbol.doc = ""
    packed = _compressor.compress(msgspec.msgpack.encode(facts))
    published = sorted(published_names(facts, family, path))
    return Content(packed, guards, len(facts.symbols), symbols, published, searchable(path), used_by(facts, family))


def unpack_facts(packed: bytes) -> tuple[Facts, int]:
    """Return stored facts, and their size before they were compressed."""
    try:
        encoded = _decompressor.decompress(packed)
        return _facts_decoder.decode(encoded), len(encoded)
    except (zstandard.ZstdError, msgspec.DecodeError) as error:  # SQLite cannot see damage inside a value.
        raise apsw.CorruptError(f"stored facts cannot be read: {error}") from error


def _symbol_rows(facts: Facts, text: str) -> list[SymbolRow]:
    bodies = own_lines(facts, text)
    rows = []
    for index in bodies:
        symbol = facts.symbols[index]
        parent, body = symbol.parent, "\n".join(bodies[index])
        while parent > 0 and facts.symbols[parent].flags & Is.HIDDEN:
            parent = facts.symbols[parent].parent
        rows.append(
            SymbolRow(
                index,
                parent,
                symbol.id,
                symbol.name,
                symbol.container,
                symbol.kind,
                symbol.start_line,
                symbol.end_line,
                symbol.name_line,
                symbol.signature,
                symbol.doc,
                bool(symbol.flags & Is.TEST),
                searchable(symbol.name),
                searchable(f"{symbol.signature} {symbol.doc}"),
                words := searchable(body),
                words.count(" ") + 1,
                crc32(body.encode()) - (1 << 31),
            )
        )
    return rows


def own_lines(facts: Facts, text: str) -> dict[int, list[str]]:
    """Give each line to the smallest shown symbol that holds it, unless that is a field set in a method."""
    lines = text.split("\n")
    shown = [index for index, symbol in enumerate(facts.symbols) if not symbol.flags & Is.HIDDEN]
    owners, borders = [0] * len(lines), {0, len(lines)}
    symbols = facts.symbols
    for index in sorted(shown, key=lambda each: symbols[each].start_line - symbols[each].end_line):
        first, last = symbols[index].start_line - 1, min(symbols[index].end_line, len(lines))
        if first < last and _encloses(facts, owners[first], symbols[index].parent):
            owners[first:last] = [index] * (last - first)
            borders.update((first, last))
    bodies: dict[int, list[str]] = {index: [] for index in shown}
    for start, end in pairwise(sorted(borders)):
        bodies[owners[start]] += lines[start:end]
    return bodies


def _encloses(facts: Facts, outer: int, inner: int) -> bool:
    while inner > outer:
        inner = facts.symbols[inner].parent
    return inner == outer
