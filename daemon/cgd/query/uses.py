"""The ways in which code uses a symbol, for callers and impact alike.

Invariant: a possible call is never mixed with linked ones, and nothing is inferred from it.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from cgd.query import structure
from cgd.query.sources import Sources
from cgd.store.read import edges, symbols
from cgd.store.read.edges import Link, OpenCall
from cgd.store.read.rows import SymbolRow
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot

CALLING = (EdgeKind.CALLS, EdgeKind.INSTANTIATES)
_WORD = re.compile(r"[\w$]+")
_LIST_OF_NAMES = re.compile(r"[\w$\s,{]++(?![.(\[=])")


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


def super_calls(snapshot: Snapshot, sources: Sources, callee: SymbolRow, calls: Iterable[Link]) -> set[Link]:
    """Return those calls of a member in which an override calls up to it, and which are thus not dispatched.

    An override may also call the member on another object, and only the line's text tells the two apart.
    """
    namesakes = [call for call in calls if call.far.name == callee.name and call.far.container]
    if not namesakes:
        return set()
    overrides = set(structure.closure(snapshot, edges.incoming, [callee.key], structure.OVERRIDING))

    def calls_up(call: Link) -> bool:
        receiver = (sources.line(call.far.path, call.line) or "").rpartition(callee.name)[0]
        return not {"super", callee.container}.isdisjoint(_WORD.findall(receiver))

    return {
        call for call in namesakes if (call.far in overrides or structure.is_constructor(callee)) and calls_up(call)
    }


def dispatched_calls(snapshot: Snapshot, sources: Sources, base: SymbolRow) -> list[Link]:
    """Return the calls of a member that may run an override of it."""
    calls = edges.incoming(snapshot, [base.key], CALLING)
    upward = super_calls(snapshot, sources, base, calls)
    return [call for call in calls if call not in upward]


def possible_calls(snapshot: Snapshot, callees: Iterable[SymbolRow]) -> list[OpenCall]:
    names = {(callee.name, callee.family) for callee in callees}
    found = [call for name, family in names for call in edges.open_calls_named(snapshot, name, family)]
    return sorted(found, key=lambda call: call.position)


def imports_among(
    snapshot: Snapshot, sources: Sources, targets: Mapping[int, SymbolRow], links: Sequence[Link]
) -> set[Link]:
    """Return the incoming links that are imports, of a file or of a name.

    An imported name is stored as a reference. It is on the line of an import, or, where the import
    has several lines, it is the file's first mention of the name and stands in a plain list of names.
    """
    references = [link for link in links if link.kind is EdgeKind.REFERENCES]
    import_lines = edges.import_lines(snapshot, [link.far.key for link in references])
    found = {link for link in links if link.kind is EdgeKind.IMPORTS}
    found |= {link for link in references if (link.far.key, link.line) in import_lines}
    importers = {key for key, _ in import_lines}
    first_mentions = {(link.far.path, link.near): link for link in sorted(references, key=lambda link: -link.line)}
    for link in first_mentions.values():
        target = targets[link.near]
        if link not in found and link.far.key in importers and link.far.path != target.path:
            listed = _LIST_OF_NAMES.match(sources.line(link.far.path, link.line) or "")
            if listed and target.name in _WORD.findall(listed[0]):
                found.add(link)
    return found
