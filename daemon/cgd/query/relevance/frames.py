"""The places that a stack trace or a compiler's message points at.

Invariant: a frame is taken for a file of the workspace only if one path ends with the other, so a
dependency's `utils.py` is not mistaken for the project's.
"""

import re
from typing import NamedTuple

from cgd.query import naming
from cgd.store.read import files, symbols
from cgd.store.read.rows import FileRow, SymbolRow
from cgd.store.snapshot import Snapshot

_MOST_PLACES = 400
_PLACE = re.compile(
    r"(?<![\w.@+/\\-])(?P<path>[\w.@+/\\-]+\.[A-Za-z]\w{0,7})"
    r"(?:(?P<outermost_first>\", line )|:line |:|\(| on line )(?P<line>\d{1,9})"
)
_BANNER = re.compile(
    r"Traceback \(most recent call last\):|During handling of the above exception, another exception occurred:"
    r"|The above exception was the direct cause of the following exception:"
)
"""What a runtime prints with every trace. As words, it would lead to whichever doc quotes a trace."""
_FUNCTION_NAME = re.compile(r"\w+")
_DEPENDENCY_FOLDERS = frozenset({"site-packages", "dist-packages", "node_modules"})


class Frame(NamedTuple):
    symbol: SymbolRow
    line: int | None
    """None if the file has changed since the trace, and the function is now elsewhere."""


def frames_in(snapshot: Snapshot, text: str) -> tuple[list[Frame], str]:
    """Return the frames that lie in the workspace, innermost first, and the text without its lines of trace."""
    if _PLACE.search(text):
        text = _BANNER.sub("", text)
    places = [(line, _PLACE.search(line)) for line in text.split("\n")]
    traced = {line: place for line, place in places if place}
    ordered = list(traced.items())
    if any(place["outermost_first"] for place in traced.values()):
        ordered.reverse()
    frames: dict[int, Frame] = {}
    for line, place in ordered[:_MOST_PLACES]:
        beside = line[: place.start()] + " " + line[place.end() :]
        if file := _file_at(snapshot, place["path"].replace("\\", "/"), beside):
            frame = _frame(symbols.in_file(snapshot, file.key), int(place["line"]), beside)
            frames.setdefault(frame.symbol.key, frame)
    if not frames:
        return [], text
    # A lone place stands in a sentence, whose other words count.
    prose = [_PLACE.sub(" ", line) for line, place in places if not place or len(traced) == 1]
    return list(frames.values()), "\n".join(prose)


def _file_at(snapshot: Snapshot, path: str, beside: str) -> FileRow | None:
    parts = [part for part in path.split("/") if part not in ("", ".", "..")]
    qualifiers = set(naming.parts_of(beside.replace(" ", ".")))
    fits: list[tuple[int, int, FileRow]] = []
    for file in files.named(snapshot, parts[-1]):
        own = file.path.split("/")
        shared = min(len(own), len(parts))
        if own[-shared:] == parts[-shared:] and not _is_in_dependency(parts, shared):
            fits.append((shared, len(qualifiers.intersection(own)), file))
    return max(fits, key=lambda fit: fit[:2])[2] if fits else None


def _is_in_dependency(parts: list[str], shared: int) -> bool:
    """An installed copy of the project itself is none: there, the project's path follows the folder at once."""
    return not _DEPENDENCY_FOLDERS.isdisjoint(parts[: -shared - 1])


def _frame(in_file: list[SymbolRow], line: int, beside: str) -> Frame:
    holding = [symbol for symbol in in_file if symbol.is_file or symbol.start_line <= line <= symbol.end_line]
    holding.sort(key=lambda symbol: (symbol.is_file, symbol.kind == "field", symbol.end_line - symbol.start_line))
    names = _FUNCTION_NAME.findall(beside)[-1:]
    if not any(symbol.name in names for symbol in holding):
        moved = [symbol for symbol in in_file if symbol.name in names and symbol.kind in ("function", "method")]
        if moved:
            return Frame(min(moved, key=lambda symbol: abs(symbol.start_line - line)), None)
    return Frame(holding[0], line if line <= holding[0].end_line else None)
