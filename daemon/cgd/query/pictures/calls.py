"""The callers and callees of a symbol, as far as the user has unfolded them.

Invariant: a possible call is never drawn as a linked one, and what is left out is counted in a box of its own.
"""

import posixpath
from collections import Counter, deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import field

from cg.protocol.operation import Request
from cgd.query import structure, uses
from cgd.query.pictures.shapes import Arrow, Box, Picture, tail_of
from cgd.query.subject import subject_of
from cgd.store.read import edges
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

Side = Literal["callers", "callees"]

_LINKED_SHOWN, _POSSIBLE_SHOWN = 6, 2
_MOST_BOXES = 250


class CallPicture(Request[Picture], kw_only=True):
    symbol: str
    callers: list[str] = field(default_factory=list)
    """The ids whose callers are unfolded. Each repeat shows more of them."""
    callees: list[str] = field(default_factory=list)
    tests: bool = True


class _Neighbour(NamedTuple):
    relation: str
    symbol: SymbolRow | None
    """None for a call that is not linked, of which only `name` is known."""
    name: str


def call_picture(snapshot: Snapshot, request: CallPicture) -> Picture:
    subject = subject_of(snapshot, request.symbol)
    if not subject.symbols:
        return Picture()
    drawing = _Drawing(snapshot, request, subject.symbols[0])
    drawing.unfold("callers")
    drawing.unfold("callees")
    notes = [f"A picture holds {_MOST_BOXES} boxes at most. Fold some to see others."] * drawing.is_full
    return Picture(boxes=list(drawing.boxes.values()), arrows=list(drawing.arrows.values()), notes=notes)


class _Drawing:
    def __init__(self, snapshot: Snapshot, request: CallPicture, root: SymbolRow) -> None:
        self._snapshot, self._request, self._root = snapshot, request, root
        self.boxes = {root.id: _symbol_box(root, "root")}
        self.boxes[root.id].column = 0
        self.arrows: dict[tuple[str, str], Arrow] = {}

    @property
    def is_full(self) -> bool:
        return len(self.boxes) >= _MOST_BOXES

    def unfold(self, side: Side) -> None:
        wishes = Counter([self._root.id, *getattr(self._request, side)])
        waiting, seen = deque([self._root]), {self._root.id}
        while waiting:
            symbol = waiting.popleft()
            found = _callers(self._snapshot, symbol) if side == "callers" else _callees(self._snapshot, symbol)
            if not self._request.tests:
                found = (each for each in found if not (each.symbol and each.symbol.is_test))
            if not wishes[symbol.id]:
                self.boxes[symbol.id].marks += [f"{side}-folded"] * any(found)
                continue
            if symbol is not self._root:
                self.boxes[symbol.id].marks.append(f"{side}-unfolded")
            for other in self._add_neighbours(symbol, side, Counter(found), wishes[symbol.id] ** 2):
                if other.id not in seen:
                    seen.add(other.id)
                    waiting.append(other)

    def _add_neighbours(self, symbol: SymbolRow, side: Side, found: Counter[_Neighbour], scale: int) -> list[SymbolRow]:
        linked = sorted((each for each in found if each.relation != "possible"), key=_is_test)
        possible = sorted((each for each in found if each.relation == "possible"), key=_is_test)
        shown = [*_first(linked, _LINKED_SHOWN * scale), *_first(possible, _POSSIBLE_SHOWN * scale)]
        shown = shown[: max(0, _MOST_BOXES - len(self.boxes))]
        for each in shown:
            box = _symbol_box(each.symbol, "symbol") if each.symbol else _open_box(symbol, each.name)
            self._join(symbol, side, box, each.relation, found[each])
        if rest := found.keys() - set(shown):
            unsure = sum(each.relation == "possible" for each in rest)
            parts = [f"{len(rest) - unsure:,} more"] * (unsure < len(rest)) + [f"{unsure:,} possible"] * bool(unsure)
            label = "+ " + ", ".join(parts)
            box = Box(id=f"\0{side}\0{symbol.id}", kind="more", label=label, subject=symbol.id, marks=[side])
            self._join(symbol, side, box, "more", 1)
        return [each.symbol for each in shown if each.symbol]

    def _join(self, symbol: SymbolRow, side: Side, box: Box, relation: str, count: int) -> None:
        if box.id not in self.boxes:
            self.boxes[box.id] = box
            box.column = (self.boxes[symbol.id].column or 0) + (-1 if side == "callers" else 1)
            box.marks += ["possible"] * (relation == "possible")
        elif relation != "possible" and "possible" in self.boxes[box.id].marks:
            self.boxes[box.id].marks.remove("possible")
        ends = (box.id, symbol.id) if side == "callers" else (symbol.id, box.id)
        self.arrows.setdefault(ends, Arrow(source=ends[0], target=ends[1], kind=relation, count=count))


def _callers(snapshot: Snapshot, symbol: SymbolRow) -> Iterator[_Neighbour]:
    entrances = [each.key for each in uses.entrances(snapshot, symbol)]
    for link in sorted(edges.incoming(snapshot, entrances, uses.running(symbol)), key=lambda link: link.position):
        yield _Neighbour("direct", link.far, link.far.name)
    for base in uses.overridden(snapshot, symbol):
        for link in sorted(uses.dispatched_calls(snapshot, base), key=lambda link: link.position):
            yield _Neighbour("dispatch", link.far, link.far.name)
    for call in uses.possible_calls(snapshot, [symbol]):
        yield _Neighbour("possible", call.source, call.source.name)


def _callees(snapshot: Snapshot, symbol: SymbolRow) -> Iterator[_Neighbour]:
    inside = [each.key for each in (symbol, *structure.written_in(snapshot, symbol))]
    for link in sorted(edges.outgoing(snapshot, inside, uses.CALLING), key=lambda link: (link.line, link.position)):
        yield _Neighbour("direct", link.far, link.far.name)
    for call in sorted(edges.open_calls_in(snapshot, inside), key=lambda call: call.position):
        yield _Neighbour("possible", None, call.name)


def _is_test(neighbour: _Neighbour) -> bool:
    return bool(neighbour.symbol and neighbour.symbol.is_test)


def _first(neighbours: list[_Neighbour], most: int) -> list[_Neighbour]:
    """A box that says "1 more" would take the room of that one."""
    return neighbours if len(neighbours) <= most + 1 else neighbours[:most]


def _symbol_box(symbol: SymbolRow, kind: str) -> Box:
    label = symbol.local_id or posixpath.basename(symbol.path)
    place = "/".join(symbol.path.split("/")[-2:])
    marks = ["test"] * bool(symbol.is_test)
    return Box(id=symbol.id, kind=kind, label=tail_of(label), detail=tail_of(place), subject=symbol.id, marks=marks)


def _open_box(caller: SymbolRow, name: str) -> Box:
    return Box(id=f"\0{name}\0{caller.id}\0", kind="open", label=tail_of(f"{name}?"), subject=name)
