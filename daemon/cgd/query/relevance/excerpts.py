"""Cutting a symbol's source down to the lines that matter.

Invariant: an excerpt starts with the declaration, and every line that it leaves out is blank or
lies in one of its gaps.
"""

import itertools
import math
from collections.abc import Collection, Iterable, Mapping

from cg.protocol.exploring import Excerpt
from cg.protocol.questions import Line, Symbol
from cgd.query.sources import Sources, shorten
from cgd.query.views import symbol_fields
from cgd.store.read import relevance, symbols
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot
from cgd.store.words import searchable

FEWEST_LINES = 12
"""Fewer than this seldom show how a function works."""

_LONGEST_LINE = 200
_MOST_LINES_WEIGHED = 3000
_FADING = 0.6
"""The share of a line's worth that passes to the line beside it."""
_MARK_WORTH = 2.0
_DECLARATION_WORTH = 1.5
_ENDING_WORTH = 0.3
_LINES_OF_DOC = 2
_FULL_LINE = 20
"""Characters. A shorter line, such as a closing brace, counts as part of one."""
_CONTINUING = (")", "]", "{")
_SLACK = 1.2
"""A symbol that is only this much too long is shown whole."""


class Cutter:
    """Makes the excerpts of one answer. `rarity` says, by stem, how much each word of the question tells."""

    def __init__(self, snapshot: Snapshot, rarity: Mapping[str, float]) -> None:
        self.sources = Sources(snapshot)
        self._snapshot = snapshot
        self._stems = relevance.stemmer(snapshot)
        top = max(rarity.values(), default=1)
        self._worth = {stem: value / top for stem, value in rarity.items()}
        self._starts = [stem[:-1] for stem in rarity]

    def cut(
        self,
        symbol: SymbolRow,
        most_lines: int,
        marked: Collection[int] = (),
        *,
        whole_doc: bool = False,
        folded: Iterable[SymbolRow] = (),
    ) -> Excerpt | None:
        """Return about `most_lines` lines, favouring those `marked`. None if the file has changed.

        Of the symbols in it that are `folded`, no more than the line with the name is shown.
        """
        if self.sources.line(symbol.path, symbol.start_line) is None:
            return None
        numbers = range(symbol.start_line, symbol.end_line + 1)
        texts = {
            number: text for number in numbers if (text := (self.sources.line(symbol.path, number) or "").rstrip())
        }
        hidden = {n for inner in folded for n in range(inner.name_line + 1, inner.end_line + 1)} - {*marked}
        offered = {number: text for number, text in texts.items() if number not in hidden}
        kept = self._kept(symbol, offered, most_lines, marked, whole_doc)
        indent = min((_indent(texts[number]) for number in kept), key=len, default="")
        lines = [Line(line=n, text=shorten(texts[n].removeprefix(indent), _LONGEST_LINE)) for n in sorted(kept)]
        runs = (list(run) for is_kept, run in itertools.groupby(texts, kept.__contains__) if not is_kept)
        return Excerpt(symbol=Symbol(**symbol_fields(symbol)), lines=lines, gaps=[(run[0], run[-1]) for run in runs])

    def _kept(
        self, symbol: SymbolRow, texts: dict[int, str], most_lines: int, marked: Collection[int], whole_doc: bool
    ) -> set[int]:
        doc = set(map(_without_marks, symbols.doc_of(self._snapshot, symbol.key).split("\n"))) - {""}
        doc_lines = [
            number for number, text in texts.items() if _without_marks(text) in doc and number != symbol.name_line
        ]
        sizes = {number: _size(text) for number, text in texts.items()}
        spare = set(doc_lines[_LINES_OF_DOC:]) - set(marked)
        if not whole_doc:
            code_size = sum(size for number, size in sizes.items() if number not in spare)
            most_lines = min(most_lines, max(FEWEST_LINES, math.ceil(code_size)))
        if sum(sizes.values()) <= most_lines * _SLACK:
            return set(texts)

        numbers = [number for at, number in enumerate(texts) if at < _MOST_LINES_WEIGHED or number in marked]
        worth = self._worths(symbol, {number: texts[number] for number in numbers if number not in spare}, marked)
        heads = _block_heads({number: texts[number] for number in numbers})
        kept = {symbol.name_line if symbol.name_line in texts else numbers[0]}
        room = float(most_lines)
        for number in sorted(numbers, key=lambda each: -worth.get(each, -1)):
            if room <= 0:
                break
            room -= sum(sizes[each] for each in {number, heads[number]} - kept)
            kept |= {number, heads[number]}
        # A mark for a gap of one line would save next to nothing.
        around = zip([numbers[0], *numbers], numbers, [*numbers[1:], numbers[-2:][0]], strict=False)
        return kept | {number for before, number, after in around if before in kept and after in kept}

    def _worths(self, symbol: SymbolRow, texts: dict[int, str], marked: Collection[int]) -> dict[int, float]:
        own = {number: self._line_worth(text) + _MARK_WORTH * (number in marked) for number, text in texts.items()}
        # Where nothing else stands out, how it starts and ends tells the most.
        for number in own.keys() & {symbol.name_line, max(own)}:
            own[number] += _DECLARATION_WORTH if number == symbol.name_line else _ENDING_WORTH
        return dict(zip(own, _faded(list(own.values())), strict=True))

    def _line_worth(self, text: str) -> float:
        lower = text.lower()
        # Stemming is slow, and changes only a word's end.
        if not any(start in lower for start in self._starts):
            return 0
        stems = self._worth.keys() & self._stems(searchable(text[:_LONGEST_LINE]))
        return sum(self._worth[stem] for stem in sorted(stems))


def _size(text: str) -> float:
    return min(1, len(text.lstrip()) / _FULL_LINE)


def _without_marks(text: str) -> str:
    """Strip what may make a line a comment or a string."""
    return text.strip(" \t\"'/*#!")


def _indent(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def _faded(worth: list[float]) -> list[float]:
    """Add to each line a fading share of the lines around it, so that passages win over scattered lines."""

    def carry(before: float, own: float) -> float:
        return own + before * _FADING

    down, up = itertools.accumulate(worth, carry), reversed(list(itertools.accumulate(reversed(worth), carry)))
    return [above + below - own for above, below, own in zip(down, up, worth, strict=True)]


def _block_heads(texts: dict[int, str]) -> dict[int, int]:
    """Return for each line the nearest one above that is indented less, such as its `if`, or else itself."""
    heads: dict[int, int] = {}
    open_blocks: list[tuple[int, int]] = []
    for number, text in texts.items():
        depth = len(_indent(text))
        # A line such as `) {` ends a header that began above, and only that beginning says what the block is.
        continues = text.lstrip().startswith(_CONTINUING)
        while open_blocks and open_blocks[-1][0] >= depth + continues:
            open_blocks.pop()
        heads[number] = open_blocks[-1][1] if open_blocks else number
        if not (continues and open_blocks and open_blocks[-1][0] == depth):
            open_blocks.append((depth, number))
    return heads
