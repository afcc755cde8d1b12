"""Have the draughtsman colour source and place pictures.

Invariant: its failure costs the colours or the picture, with a note, and never the page. It runs for
one job and exits, so its libraries take no memory between pages.
"""

import hashlib
import logging
import unicodedata
from typing import Any, Literal

import anyio
import msgspec

from cg.protocol.errors import OperationError
from cgd import children
from cgd.query.pictures.shapes import Box, Picture
from cgd.query.pictures.source import LinkedLine, Source, linked_line

log = logging.getLogger(__name__)

_COMMAND = children.command("cgd.server.http.draughtsman")
_PATIENCE_SECONDS = 20
_KEPT_RESULTS = 32
# As style.css sets the text of a box, in a font of fixed width.
_LABEL_WIDTH, _DETAIL_WIDTH, _PADDING = 7.6, 6.4, 30
_TALL, _SHORT = 40, 26

_at_work = anyio.Semaphore(2)
_results: dict[bytes, bytes] = {}
"""By a digest of the job, the latest last. A page asks again after every edit, and most edits are elsewhere."""


async def highlighted(source: Source) -> list[LinkedLine]:
    if source.text is None:
        return []
    plain = source.text.split("\n")[source.first_line - 1 : source.last_line]
    span = {"first_line": source.first_line, "last_line": source.last_line}
    try:
        styled = await _run("highlight", text=source.text, file=source.file, language=source.language, **span)
    except OperationError as error:
        styled = []
        source.notes.append(f"The source is not highlighted: {error}")
    if ["".join(text for _, text in line) for line in styled] != plain:  # A lexer may drop or add text.
        styled = [[("", line)] for line in plain]
    return [linked_line(line, source.links.get(number, [])) for number, line in enumerate(styled, source.first_line)]


async def lay_out(picture: Picture, direction: Literal["LR", "TB"]) -> None:
    """Give each box its place and each arrow its curve. An arrow that goes back is laid out as if it did not."""
    if not picture.boxes:
        return
    places = {box.id: place for place, box in enumerate(picture.boxes)}
    _give_sizes(picture.boxes)
    ends = [(each.target, each.source) if each.goes_back else (each.source, each.target) for each in picture.arrows]
    arrows = [(places[tail], places[head]) for tail, head in ends]
    sizes = [(box.width, box.height) for box in picture.boxes]
    try:
        laid = await _run("lay_out", direction=direction, sizes=sizes, arrows=arrows)
    except OperationError as error:
        picture.boxes, picture.arrows = [], []
        picture.notes.append(f"The picture could not be drawn: {error}")
        return
    picture.width, picture.height = laid["size"]
    for box, (x, y) in zip(picture.boxes, laid["centres"], strict=True):
        box.x, box.y = x - box.width / 2, y - box.height / 2
    for arrow, curve in zip(picture.arrows, laid["curves"], strict=True):
        arrow.curve = curve[::-1] if arrow.goes_back else curve


def _give_sizes(boxes: list[Box]) -> None:
    widest: dict[int | None, int] = {}
    for box in boxes:
        width = max(_cells(box.label) * _LABEL_WIDTH, _cells(box.detail) * _DETAIL_WIDTH)
        box.width, box.height = round(width) + _PADDING, _TALL if box.detail else _SHORT
        widest[box.column] = max(box.width, widest.get(box.column, 0))
    for box in boxes:
        if box.column is not None:
            box.width = widest[box.column]


def _cells(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


async def _run(job: str, **arguments: object) -> Any:
    given = msgspec.json.encode(arguments)
    key = hashlib.sha256(given).digest()
    _results[key] = result = _results.pop(key, None) or await _output(job, given)
    if len(_results) > _KEPT_RESULTS:
        del _results[next(iter(_results))]
    return msgspec.json.decode(result)


async def _output(job: str, given: bytes) -> bytes:
    try:
        async with _at_work:
            with anyio.fail_after(_PATIENCE_SECONDS):
                done = await anyio.run_process((*_COMMAND, job), input=given, cwd="/", check=False)
    except TimeoutError as error:
        raise OperationError(f"it took over {_PATIENCE_SECONDS} s.") from error
    except (OSError, anyio.BrokenResourceError) as error:
        raise OperationError(f"its process could not be run ({error}). Run `cgd restart`.") from error
    if done.returncode:
        log.warning("%s ended with %d: %s", job, done.returncode, done.stderr.decode(errors="replace"))
        raise OperationError("its process failed. `cgd logs` says why.")
    return done.stdout
