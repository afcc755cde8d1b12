"""Cutting a symbol's source down to the lines that matter.

Invariant: an excerpt starts with the declaration, and every line that it leaves out is blank or
lies in one of its gaps.
"""

import itertools
import os
from collections.abc import Collection, Mapping

from cg.protocol.exploring import Excerpt
from cg.protocol.questions import Line, Symbol
from cgd.query.sources import Sources, shorten
from cgd.query.views import symbol_fields
from cgd.store.read import relevance, symbols
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot
from cgd.store.words import searchable

_LONGEST_LINE = 200
_MOST_LINES_WEIGHED = 3000
_FADING = 0.6
"""The share of a line's worth that passes to the line beside it."""
_OPENING_WORTH = 0.5
_DOC_FACTOR = 0.2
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

    def cut(self, symbol: SymbolRow, most_lines: int, marked: Collection[int] = ()) -> Excerpt | None:
        """Return about `most_lines` lines, favouring those `marked`. None if the file has changed."""
        if self.sources.line(symbol.path, symbol.start_line) is None:
            return None
        numbers = range(symbol.start_line, symbol.end_line + 1)
        texts = {
            number: text for number in numbers if (text := (self.sources.line(symbol.path, number) or "").rstrip())
        }
        kept = set(texts) if len(texts) <= most_lines * _SLACK else self._choose(symbol, texts, most_lines, marked)
        indent = os.path.commonprefix([_indent(texts[number]) for number in kept])
        lines = [Line(line=n, text=shorten(texts[n].removeprefix(indent), _LONGEST_LINE)) for n in sorted(kept)]
        runs = (list(run) for is_kept, run in itertools.groupby(texts, kept.__contains__) if not is_kept)
        return Excerpt(symbol=Symbol(**symbol_fields(symbol)), lines=lines, gaps=[(run[0], run[-1]) for run in runs])

    def _choose(self, symbol: SymbolRow, texts: dict[int, str], most_lines: int, marked: Collection[int]) -> set[int]:
        numbers = [number for at, number in enumerate(texts) if at < _MOST_LINES_WEIGHED or number in marked]
        doc = {line.strip() for line in symbols.doc_of(self._snapshot, symbol.key).split("\n")}
        is_doc = [texts[number].strip().strip("\"'") in doc for number in numbers]
        worth = [
            0.0 if in_doc else self._line_worth(texts[number]) + 2 * (number in marked)
            for number, in_doc in zip(numbers, is_doc, strict=True)
        ]
        code = [at for at, number in enumerate(numbers) if number > symbol.name_line and not is_doc[at]]
        for at in code[:1] + code[-1:]:  # Where nothing else stands out, how it starts and ends tells the most.
            worth[at] += _OPENING_WORTH
        worth = [value * (_DOC_FACTOR if in_doc else 1) for value, in_doc in zip(_faded(worth), is_doc, strict=True)]

        heads = _block_heads([texts[number] for number in numbers])
        chosen = {at for at, number in enumerate(numbers) if number == symbol.name_line} or {0}
        for at in sorted(range(len(numbers)), key=lambda each: -worth[each]):
            if len(chosen) >= most_lines:
                break
            chosen |= {at, heads[at]}
        # A mark for a gap of one line would be as long as the line.
        chosen |= {at + 1 for at in chosen if at + 2 in chosen}
        return {numbers[at] for at in chosen}

    def _line_worth(self, text: str) -> float:
        if not self._worth:
            return 0
        stems = self._worth.keys() & self._stems(searchable(text[:_LONGEST_LINE]))
        return sum(self._worth[stem] for stem in sorted(stems))


def _indent(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def _faded(worth: list[float]) -> list[float]:
    """Add to each line a fading share of the lines around it, so that passages win over scattered lines."""

    def carry(before: float, own: float) -> float:
        return own + before * _FADING

    down, up = itertools.accumulate(worth, carry), reversed(list(itertools.accumulate(reversed(worth), carry)))
    return [above + below - own for above, below, own in zip(down, up, worth, strict=True)]


def _block_heads(texts: list[str]) -> list[int]:
    """Return for each line the nearest one above that is indented less, such as its `if`, or else itself."""
    heads: list[int] = []
    open_blocks: list[tuple[int, int]] = []
    for at, text in enumerate(texts):
        depth = len(_indent(text))
        while open_blocks and open_blocks[-1][0] >= depth:
            open_blocks.pop()
        heads.append(open_blocks[-1][1] if open_blocks else at)
        open_blocks.append((depth, at))
    return heads
