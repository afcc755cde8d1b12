"""The walk from a symbol to what depends on it.

Distance 1 is what may need editing along with the symbol; later distances are what may behave
differently. Imports, bases and possible calls are listed but lead no further: through them, a
package's index file or a common name would reach everything.

Invariant: the walk stops only between distances, so what it finds does not depend on the order of rows.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from cgd.facts import Manner
from cgd.query import structure, uses
from cgd.store.read import edges
from cgd.store.read.rows import SymbolRow
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot

RELATIONS = ("base", "override", "super", "call", "dispatch", "subtype", "reference", "import", "possible")
DEAD_ENDS = frozenset({"base", "import", "possible"})
_RELATION_OF = {
    EdgeKind.CALLS: "call",
    EdgeKind.INSTANTIATES: "call",
    EdgeKind.IMPORTS: "import",
    EdgeKind.EXTENDS: "subtype",
    EdgeKind.IMPLEMENTS: "subtype",
    EdgeKind.OVERRIDES: "override",
    EdgeKind.REFERENCES: "reference",
}


@dataclass(slots=True)
class Reached:
    symbol: SymbolRow
    distance: int
    relation: str
    via: SymbolRow
    lines: set[int] = field(default_factory=set)


class Walk:
    """What depends on one symbol, or on anything written in it."""

    def __init__(self, snapshot: Snapshot, origin: SymbolRow) -> None:
        self._snapshot = snapshot
        self._origin = origin
        self._parts = [origin, *structure.written_in(snapshot, origin)]
        if structure.is_type(origin):
            self._parts += [member for member in structure.members(snapshot, origin) if member.parent != origin.key]
        self._seen = {part.key for part in self._parts}
        self._followed_bases: set[int] = set()
        self._level: dict[tuple[int, str], Reached] = {}
        self._distance = 0
        self.found: list[Reached] = []
        self.stopped_after: int | None = None
        """The last distance that was walked, if the bound on size ended the walk."""

    def run(self, depth: int, most: int) -> None:
        frontier = self._parts
        while frontier and self._distance < depth:
            if len(self.found) > most:
                self.stopped_after = self._distance
                return
            self._distance += 1
            if self._distance == 1:
                self._first_step()
            else:
                self._step(frontier)
            frontier = self._close_level()

    def _first_step(self) -> None:
        origin, snapshot = self._origin, self._snapshot
        if origin.is_file or structure.is_type(origin):
            self._step(self._parts)
            # A subclass's own subclasses inherit a change as directly as it does.
            self._add_descendants(structure.INHERITING, "subtype")
        else:
            # Overriding constructors need not keep the signature, so only their calls of this one count.
            overrides = (
                [] if structure.is_constructor(origin) else self._add_descendants(structure.OVERRIDING, "override")
            )
            for base in uses.overridden(snapshot, origin):
                self._add(base, "base", origin, base.name_line)
            self._step([*self._parts, *overrides], dispatching=[origin])
        for call in uses.possible_calls(snapshot, [origin]):
            self._add(call.source, "possible", origin, call.line)

    def _add_descendants(self, kinds: Iterable[EdgeKind], relation: str) -> list[SymbolRow]:
        found = structure.closure(self._snapshot, edges.incoming, [self._origin.key], kinds)
        for symbol in found:
            self._add(symbol, relation, self._origin, symbol.name_line)
        return found

    def _step(self, frontier: list[SymbolRow], dispatching: list[SymbolRow] | None = None) -> None:
        targets = {symbol.key: symbol for symbol in frontier}
        links = edges.incoming(self._snapshot, targets, EdgeKind)
        for link in links:
            is_upward = self._distance == 1 and link.manner == Manner.FIXED and link.far.name == targets[link.near].name
            relation = "import" if uses.is_import(link) else "super" if is_upward else _RELATION_OF[link.kind]
            target = targets[link.near]
            if relation == "override" and (self._distance > 1 or structure.is_constructor(target)):
                continue  # An override that uses what it overrides has a call of it too.
            if relation != "import" or self._distance == 1:
                self._add(
                    link.far, relation, target, link.far.name_line if relation in ("override", "subtype") else link.line
                )
        self._add_instantiations(filter(structure.is_constructor, frontier), targets)
        self._add_dispatched(frontier if dispatching is None else dispatching)

    def _add_instantiations(self, constructors: Iterable[SymbolRow], covered: dict[int, SymbolRow]) -> None:
        for constructor in constructors:
            classes = [
                built.key for built in structure.built_by(self._snapshot, constructor) if built.key not in covered
            ]
            for link in edges.incoming(self._snapshot, classes, uses.CALLING):
                self._add(link.far, "call", constructor, link.line)

    def _add_dispatched(self, members: list[SymbolRow]) -> None:
        keys = [member.key for member in members if not structure.is_constructor(member)]
        for base in structure.closure(self._snapshot, edges.outgoing, keys, structure.OVERRIDING):
            if base.key not in self._followed_bases:
                self._followed_bases.add(base.key)
                for link in uses.dispatched_calls(self._snapshot, base):
                    self._add(link.far, "dispatch", base, link.line)

    def _add(self, symbol: SymbolRow, relation: str, via: SymbolRow, line: int) -> None:
        # A recursive call is a line to edit, but a class's uses of its own members are not news.
        is_recursion = symbol == via == self._origin and relation == "call"
        if symbol.key in self._seen and not is_recursion:
            return
        reached = self._level.get((symbol.key, relation))
        if reached is None:
            reached = self._level[symbol.key, relation] = Reached(symbol, self._distance, relation, via)
        elif via.position < reached.via.position:
            reached.via = via
        reached.lines.add(line)

    def _close_level(self) -> list[SymbolRow]:
        """Keep what this distance reached, and return the symbols that lead further."""
        level = sorted(self._level.values(), key=lambda reached: RELATIONS.index(reached.relation))
        self._level = {}
        frontier = []
        for reached in level:
            is_new = reached.symbol.key not in self._seen
            if is_new or self._distance == 1:
                self.found.append(reached)
            if is_new and reached.relation not in DEAD_ENDS:
                self._seen.add(reached.symbol.key)
                frontier.append(reached.symbol)
        return frontier
