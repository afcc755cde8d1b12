"""The steps that control can take from a symbol.

Invariant: every step rests on an edge, and the steps of a stop come in the order in which they are written.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from cgd.facts import Manner
from cgd.query import structure, uses
from cgd.store.read import edges
from cgd.store.read.edges import Link
from cgd.store.read.rows import SymbolRow
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot

COSTS = {"constructor": 1, "override": 3, "call": 10, "element": 10, "property": 10, "callback": 12, "reference": 22}
"""A constructor or an override only completes a call. The less sure a step is to run its target, the more it costs."""
_FUNCTIONS = frozenset({"function", "method", structure.CONSTRUCTOR})
DATA = frozenset({"variable", "constant", "field"})


class Arrival(Enum):
    """How a symbol is come to, which decides where control can go on."""

    RUN = auto()
    DISPATCHED = auto()
    """It runs, or else an override of it does."""
    BUILT = auto()
    READ = auto()
    """A variable, which may hold functions. Reading it does not repeat the calls that gave it its value."""


class Stop(NamedTuple):
    symbol: SymbolRow
    arrival: Arrival


class Step(NamedTuple):
    kind: str
    stop: Stop
    lines: list[int]
    """In the symbol that it leaves. Empty where the declaration of the one that it comes to wires it."""


def steps_from(snapshot: Snapshot, stop: Stop) -> list[Step]:
    symbol = stop.symbol
    if stop.arrival is Arrival.BUILT:
        constructors = structure.inherited(snapshot, symbol, structure.is_constructor)
        return [Step("constructor", Stop(each, Arrival.RUN), []) for each in constructors]
    steps = _written_steps(snapshot, stop)
    if stop.arrival is Arrival.DISPATCHED:
        overrides = structure.closure(snapshot, edges.incoming, [symbol.key], structure.OVERRIDING)
        steps += [Step("override", Stop(each, Arrival.RUN), []) for each in overrides]
    return steps


def entered(symbol: SymbolRow) -> Stop:
    """Return the stop that a plain call of a symbol comes to."""
    if structure.is_type(symbol):
        return Stop(symbol, Arrival.BUILT)
    is_virtual = symbol.container and not structure.is_constructor(symbol)
    return Stop(symbol, Arrival.DISPATCHED if is_virtual else Arrival.RUN)


def _written_steps(snapshot: Snapshot, stop: Stop) -> list[Step]:
    kinds = [EdgeKind.REFERENCES] if stop.arrival is Arrival.READ else [*uses.CALLING, EdgeKind.REFERENCES]
    links = edges.outgoing(snapshot, [stop.symbol.key], kinds)
    links.sort(key=lambda link: (link.line, link.place, link.kind, link.far.position))
    steps: dict[tuple[str, Stop], Step] = {}
    for link in links:
        for kind, reached in _step_of(link):
            steps.setdefault((kind, reached), Step(kind, reached, [])).lines.append(link.line)
    return list(steps.values())


def _step_of(link: Link) -> Iterator[tuple[str, Stop]]:
    target = link.far
    if link.kind is not EdgeKind.REFERENCES:
        is_fixed = link.manner == Manner.FIXED and not structure.is_type(target)
        stop = Stop(target, Arrival.RUN) if is_fixed else entered(target)
        yield "element" if link.manner == Manner.ELEMENT else "call", stop
    elif uses.is_import(link):
        return
    elif target.kind in _FUNCTIONS:
        yield "callback" if link.manner == Manner.HANDED_OVER else "reference", entered(target)
    elif target.kind == "property":
        yield "property", entered(target)
    elif target.kind in DATA:
        yield "reference", Stop(target, Arrival.READ)
