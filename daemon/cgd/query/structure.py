"""Members and inheritance.

Invariant: every walk ends, even where half-typed code makes a class its own base.
"""

from collections.abc import Callable, Iterable

from cgd.store.read import edges, symbols
from cgd.store.read.edges import Link
from cgd.store.read.rows import SymbolRow
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot

INHERITING = (EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS)
OVERRIDING = (EdgeKind.OVERRIDES,)
CONSTRUCTOR = "constructor"
_NOT_TYPES = frozenset(
    {"file", "function", "method", CONSTRUCTOR, "property", "field", "variable", "constant", "macro"}
)

Step = Callable[[Snapshot, Iterable[int], Iterable[EdgeKind]], list[Link]]


def is_type(symbol: SymbolRow) -> bool:
    return symbol.kind not in _NOT_TYPES


def members(snapshot: Snapshot, owner: SymbolRow) -> list[SymbolRow]:
    """Return what is written in a symbol, and for a type what the files of its folder add to it."""
    found = symbols.children(snapshot, owner)
    if is_type(owner) and owner.parent == owner.file_key:
        added = symbols.added_to(snapshot, owner)
        namesakes = [other for other in symbols.named(snapshot, owner.name) if other != owner] if added else []
        # A file that declares a type of this name itself adds to its own.
        taken = {other.path for other in namesakes if other.name == owner.name and not other.container} - {owner.path}
        found += [member for member in added if member.path not in taken]
    return found


def written_in(snapshot: Snapshot, outer: SymbolRow) -> list[SymbolRow]:
    """Return the symbols inside another, at any depth."""
    in_file = symbols.in_file(snapshot, outer.file_key)
    parents = {symbol.key: symbol.parent for symbol in in_file}

    def is_inside(parent: int | None) -> bool:
        while parent is not None and parent != outer.key:
            parent = parents.get(parent)
        return parent is not None

    return [symbol for symbol in in_file if is_inside(symbol.parent)]


def neighbours(snapshot: Snapshot, step: Step, keys: Iterable[int], kinds: Iterable[EdgeKind]) -> list[SymbolRow]:
    """Return the symbols one edge away, each once, production code first."""
    found = {link.far for link in step(snapshot, keys, kinds)}
    return sorted(found, key=lambda symbol: (symbol.is_test, symbol.position))


def closure(snapshot: Snapshot, step: Step, keys: Iterable[int], kinds: Iterable[EdgeKind]) -> list[SymbolRow]:
    """Return the symbols any number of edges away, nearest first."""
    seen = set(keys)
    frontier = set(seen)
    found: list[SymbolRow] = []
    while frontier:
        level = [symbol for symbol in neighbours(snapshot, step, frontier, kinds) if symbol.key not in seen]
        found += level
        frontier = {symbol.key for symbol in level}
        seen |= frontier
    return found


def bases(snapshot: Snapshot, subtype: SymbolRow) -> list[SymbolRow]:
    """Return what a type extends or implements, in the order in which it names them."""
    links = edges.outgoing(snapshot, [subtype.key], INHERITING)
    links.sort(key=lambda link: (link.line, link.place, link.far.position))
    return list(dict.fromkeys(link.far for link in links))


def lineage(snapshot: Snapshot, subtype: SymbolRow) -> list[SymbolRow]:
    """Return a type and its ancestors, each before its own bases, and earlier bases first."""
    seen = {subtype.key}
    finished: list[SymbolRow] = []
    stack = [(subtype, bases(snapshot, subtype))]
    while stack:
        waiting = stack[-1][1]
        if not waiting:
            finished.append(stack.pop()[0])
        elif (base := waiting.pop()).key not in seen:
            seen.add(base.key)
            stack.append((base, bases(snapshot, base)))
    return finished[::-1]


def inherited(snapshot: Snapshot, subtype: SymbolRow, wanted: Callable[[SymbolRow], bool]) -> list[SymbolRow]:
    """Return the wanted members of the first type in a lineage that has any."""
    for ancestor in lineage(snapshot, subtype):
        if found := list(filter(wanted, symbols.children(snapshot, ancestor))):
            return found
    return []


def is_constructor(symbol: SymbolRow) -> bool:
    return symbol.kind == CONSTRUCTOR


def built_by(snapshot: Snapshot, constructor: SymbolRow) -> list[SymbolRow]:
    """Return a constructor's class, and the subclasses that inherit the constructor."""
    frontier = symbols.by_keys(snapshot, [constructor.parent] if constructor.parent is not None else [])
    found = {owner.key: owner for owner in frontier if is_type(owner)}
    frontier = list(found.values())
    while frontier:
        subclasses = neighbours(snapshot, edges.incoming, [owner.key for owner in frontier], [EdgeKind.EXTENDS])
        own = symbols.with_child_of_kind(snapshot, subclasses, CONSTRUCTOR)
        heirs = [subclass for subclass in subclasses if subclass.key not in found and subclass.key not in own]
        base_links = edges.outgoing(snapshot, [heir.key for heir in heirs], [EdgeKind.EXTENDS])
        mixed = {link.near for link in base_links if link.far.key not in found}
        frontier = [
            heir for heir in heirs if heir.key not in mixed or constructor in inherited(snapshot, heir, is_constructor)
        ]
        found |= {subclass.key: subclass for subclass in frontier}
    return list(found.values())
