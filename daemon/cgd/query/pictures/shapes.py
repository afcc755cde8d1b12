"""Boxes and arrows. A question decides which there are, and the server has them placed."""

from msgspec import Struct, field

from cg.protocol.operation import Reply

_LONGEST_LABEL = 36


class Box(Struct, kw_only=True):
    id: str
    kind: str
    label: str
    detail: str = ""
    subject: str = ""
    """The id, path or name that it stands for."""
    marks: list[str] = field(default_factory=list)
    column: int | None = None
    """Boxes with the same number are made equally wide."""
    x: float = 0
    y: float = 0
    width: int = 0
    height: int = 0


class Arrow(Struct, kw_only=True):
    source: str
    target: str
    kind: str
    count: int = 1
    goes_back: bool = False
    curve: list[tuple[float, float]] = field(default_factory=list)
    """A start, and then three points for each cubic Bézier segment."""


class Picture(Reply, kw_only=True):
    boxes: list[Box] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    width: float = 0
    height: float = 0


def tail_of(text: str) -> str:
    """Shorten a name or a path to what a box holds. Its end says the most."""
    return text if len(text) <= _LONGEST_LABEL else "…" + text[1 - _LONGEST_LABEL :]
