"""The ways in which code uses a symbol, for callers and impact alike.

Invariant: a possible call is never mixed with linked ones, and nothing is inferred from it.
"""

from collections.abc import Iterable

from cgd.facts import Manner
from cgd.query import structure
from cgd.store.read import edges, symbols
from cgd.store.read.edges import Link, OpenCall
from cgd.store.read.rows import SymbolRow
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot

CALLING = (EdgeKind.CALLS, EdgeKind.INSTANTIATES)


def running(symbol: SymbolRow) -> tuple[EdgeKind, ...]:
    """Return the kinds of edge that run a symbol. A property runs wherever it is named."""
    return (*CALLING, EdgeKind.REFERENCES) if symbol.kind == "property" else CALLING


def entrances(snapshot: Snapshot, symbol: SymbolRow) -> list[SymbolRow]:
    """Return a symbol and those whose calls run it for certain: a class and its constructor go together."""
    if structure.is_constructor(symbol):
        return [symbol, *structure.built_by(snapshot, symbol)]
    if structure.is_type(symbol):
        return [symbol, *filter(structure.is_constructor, symbols.children(snapshot, symbol))]
    return [symbol]


def overridden(snapshot: Snapshot, symbol: SymbolRow) -> list[SymbolRow]:
    """Return the members whose calls may be dispatched to this one. A constructor is never reached so."""
    if structure.is_constructor(symbol):
        return []
    return structure.closure(snapshot, edges.outgoing, [symbol.key], structure.OVERRIDING)


def dispatched_calls(snapshot: Snapshot, base: SymbolRow) -> list[Link]:
    """Return the calls of a member that may run an override of it."""
    return [call for call in edges.incoming(snapshot, [base.key], running(base)) if call.manner != Manner.FIXED]


def possible_calls(snapshot: Snapshot, callees: Iterable[SymbolRow]) -> list[OpenCall]:
    names = {(callee.name, callee.family) for callee in callees}
    found = [call for name, family in names for call in edges.open_calls_named(snapshot, name, family)]
    return sorted(found, key=lambda call: call.position)


def is_import(link: Link) -> bool:
    """Whether a link is an import, of a file or of a name."""
    return link.kind is EdgeKind.IMPORTS or link.manner == Manner.IMPORTED
