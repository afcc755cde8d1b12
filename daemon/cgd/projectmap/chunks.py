"""Cut a text into pieces that a small model can take.

Invariant: the chunks add up to the text, and none is longer than asked. A cut falls between symbols
if any such place fits, and the outermost is preferred.
"""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple


class Chunk(NamedTuple):
    start_line: int
    end_line: int
    text: str


def cut(text: str, spans: Iterable[tuple[int, int]], longest: int) -> list[Chunk]:
    """`spans` are the symbols' first and last lines."""
    *ended, last = text.split("\n")
    lines = [f"{line}\n" for line in ended] + ([last] if last or not ended else [])
    depths = _depths(spans, len(lines))
    chunks: list[Chunk] = []
    start = 0
    while start < len(lines):
        if len(line := lines[start]) > longest:
            chunks += [Chunk(start + 1, start + 1, line[at : at + longest]) for at in range(0, len(line), longest)]
            start += 1
            continue
        end = _best_end(lines, depths, start, longest)
        chunks.append(Chunk(start + 1, end, "".join(lines[start:end])))
        start = end
    return chunks


def _depths(spans: Iterable[tuple[int, int]], count: int) -> list[int]:
    """Return, by the number of lines before a cut, how many symbols it would cut through."""
    steps = [0] * (count + 1)
    for first, last in spans:
        steps[min(first, count)] += 1
        steps[min(last, count)] -= 1
    return list(accumulate(steps))


def _best_end(lines: list[str], depths: list[int], start: int, longest: int) -> int:
    places: list[tuple[int, bool, int, int]] = []
    size = 0
    for end in range(start + 1, len(lines) + 1):
        size += len(lines[end - 1])
        if size > longest:
            return min(places)[-1]
        # After a blank line, a comment stays with what it describes.
        is_gap = size * 2 > longest and not lines[end - 1].strip()
        places.append((depths[end], not is_gap, -end, end))
    return len(lines)
