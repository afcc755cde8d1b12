"""A symbol's source, with where each name in it leads.

Invariant: the index knows an edge's line but not its column, so a name is made a link only where
that leaves no doubt. Any other call is listed beside its line.
"""

import re
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct, field

from cg.protocol.errors import OperationError
from cg.protocol.operation import Reply, Request
from cgd.query import structure, uses
from cgd.query.sources import Sources
from cgd.query.subject import subject_of
from cgd.store.read import edges, symbols
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot

_MOST_LINES = 1000
_NAMING = (*uses.CALLING, EdgeKind.REFERENCES, EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS)
_NOT_CODE = ("comment", "string")


class Mention(Struct, frozen=True):
    name: str
    kind: str
    """`call`, `possible`, `reference` or `definition`."""
    target: str | None


class Source(Reply, kw_only=True):
    file: str
    language: str
    text: str | None
    """The whole file, since a lexer needs what comes before. None if it is not what was indexed."""
    first_line: int
    last_line: int
    links: dict[int, list[Mention]]


class SourceView(Request[Source], kw_only=True):
    symbol: str
    line: Annotated[int, Meta(ge=1)] = 1
    """A line to show, of a symbol that is too long to be shown whole."""


class Piece(Struct, omit_defaults=True):
    text: str
    style: str = ""
    link: Mention | None = None


class LinkedLine(Struct, omit_defaults=True):
    pieces: list[Piece]
    beside: list[Mention] = field(default_factory=list)


def source_view(snapshot: Snapshot, request: SourceView) -> Source:
    if not (found := subject_of(snapshot, request.symbol).symbols):
        raise OperationError(f"No indexed symbol or file is called {request.symbol}.")
    symbol, sources = found[0], Sources(snapshot)
    page = max(0, min(request.line, symbol.end_line) - symbol.start_line) // _MOST_LINES
    first = symbol.start_line + page * _MOST_LINES
    last = min(symbol.end_line, first + _MOST_LINES - 1)
    file_lines = symbols.by_keys(snapshot, [symbol.file_key])[0].end_line
    lines = [sources.line(symbol.path, number) for number in range(1, max(file_lines, last) + 1)]

    inner = structure.written_in(snapshot, symbol)
    keys = [each.key for each in (symbol, *inner)]
    mentions = [(each.name_line, Mention(each.name, "definition", each.id)) for each in inner]
    for link in sorted(edges.outgoing(snapshot, keys, _NAMING), key=lambda link: (link.place, link.far.position)):
        kind = "call" if link.kind in uses.CALLING else "reference"
        mentions.append((link.line, Mention(link.far.name, kind, link.far.id)))
    mentions += [(call.line, Mention(call.name, "possible", None)) for call in edges.open_calls_in(snapshot, keys)]
    links: dict[int, list[Mention]] = {}
    for line, mention in mentions:
        links.setdefault(line, []).append(mention)

    text = None if None in lines else "\n".join(line or "" for line in lines)
    return Source(
        file=symbol.path,
        language=symbol.language,
        text=text,
        links=links,
        first_line=first,
        last_line=last,
        notes=sources.notes(),
    )


def linked_line(styled: Sequence[Sequence[str]], mentions: list[Mention]) -> LinkedLine:
    """Cut a line, given as styles and texts, so that each name that surely leads somewhere is a piece."""
    code = "".join(" " * len(text) if style in _NOT_CODE else text for style, text in styled)
    spans: dict[int, Mention] = {}
    beside: list[Mention] = []
    for name in dict.fromkeys(each.name for each in mentions):
        namesakes = [each for each in mentions if each.name == name]
        calls = [each for each in namesakes if each.kind in ("call", "possible")]
        if starts := _sure_places(code, calls or namesakes):
            spans |= dict.fromkeys(starts, (calls or namesakes)[0])
        else:
            beside += dict.fromkeys(calls)
    return LinkedLine(_cut(styled, spans), beside)


def _sure_places(code: str, namesakes: list[Mention]) -> list[int]:
    if len({each.target for each in namesakes}) > 1:
        return []
    word = rf"(?<![\w$]){re.escape(namesakes[0].name)}(?![\w$])"
    for pattern in (word, word + r"(?=\s*\()"):
        if len(starts := [found.start() for found in re.finditer(pattern, code)]) == len(namesakes):
            return starts
    return []


def _cut(styled: Sequence[Sequence[str]], spans: dict[int, Mention]) -> list[Piece]:
    pieces, offset = [], 0
    for style, text in styled:
        done = 0
        for start, mention in sorted(spans.items()):
            begin, end = max(start - offset, done), min(start + len(mention.name) - offset, len(text))
            if begin < end:
                pieces += [Piece(text[done:begin], style), Piece(text[begin:end], style, mention)]
                done = end
        pieces.append(Piece(text[done:], style))
        offset += len(text)
    return [piece for piece in pieces if piece.text]
