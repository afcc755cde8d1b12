"""The walk from changed symbols to all that may run them, cheapest chain first.

Unlike an impact's walk, it also guesses, since a test that is missed costs more than one too many.
A guess costs more than an edge, and marks the chain as possible. An import leads on only from code
that runs when its file is loaded, so a file that merely passes names on selects nothing.

Invariant: ties are broken by position, so no chain depends on the order of rows.
"""

import heapq
import math
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from cgd.facts import Manner, Runs
from cgd.query import structure, uses
from cgd.query.review.suites import Layout
from cgd.store.read import edges, review, symbols
from cgd.store.read.edges import Link
from cgd.store.read.review import ListedFile
from cgd.store.read.rows import SymbolRow
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot
from cgd.store.words import searchable

NAMESAKE_BONUS = 2
"""How much nearer a test file ranks if it bears a changed file's name."""

_MOST_STEPS = 200_000
_FEW_OVERRIDES = 3
_FURTHEST_NAMED = 6
"""Beyond this cost, no test is searched for a symbol's name."""

_EDGE, _WEAK_EDGE, _GUESS, _FAR_GUESS = 1, 2, 3, 5
_CODE = frozenset({"function", "method", structure.CONSTRUCTOR, "property", "macro"})
_PLAIN_CODE = _CODE - {"property"}
_RELATIONS = {
    EdgeKind.CALLS: "call",
    EdgeKind.INSTANTIATES: "call",
    EdgeKind.EXTENDS: "subtype",
    EdgeKind.IMPLEMENTS: "subtype",
    EdgeKind.REFERENCES: "reference",
}


class Mode(IntEnum):
    """Which uses of a symbol are affected."""

    USED = 0
    MADE = 1
    """A type's instances."""
    DISPATCHED = 2
    """The calls of a member that an affected override may take over."""
    LOADED = 3
    """All that loads a file."""
    END = 4


class Step(NamedTuple):
    symbol: SymbolRow
    mode: Mode
    relation: str
    line: int | None = None
    cost: int = 0
    possible: bool = False
    towards: "Step | None" = None
    """The next step on the way to the change."""

    def chain(self) -> Iterator["Step"]:
        step: Step | None = self
        while step is not None:
            yield step
            step = step.towards

    @property
    def distance(self) -> int:
        return sum(1 for _ in self.chain()) - 1

    @property
    def rank(self) -> tuple[object, ...]:
        via = (self.towards.symbol.position, self.towards.mode) if self.towards else ()
        return self.cost, self.possible, via, self.line or 0, self.relation


class Reach:
    def __init__(self, snapshot: Snapshot, layout: Layout, whole_files: Iterable[str]) -> None:
        """`whole_files` are changed without a diff. That their loading is affected too is not assumed."""
        self._snapshot, self._layout, self._whole_files = snapshot, layout, set(whole_files)
        self._best: dict[tuple[int, Mode], Step] = {}
        self._waiting: dict[int, set[tuple[int, Mode]]] = {}
        self._costs: list[int] = []
        self._rows: dict[int, SymbolRow] = {}
        self._done: set[tuple[str, str]] = set()
        self._dead_ends: dict[str, bool] = {}
        self.in_tests: list[Step] = []
        self.stopped = False

    def add(self, step: Step) -> None:
        node = step.symbol.key, step.mode
        known = self._best.get(node)
        if known is None or (step.cost <= known.cost and step.rank < known.rank):
            self._best[node] = step
            if step.cost not in self._waiting:
                heapq.heappush(self._costs, step.cost)
            self._waiting.setdefault(step.cost, set()).add(node)

    def run(self, enough: int | None = None) -> None:
        """Walk to the end, or until `enough` test files are reached and no other can come before them."""
        furthest = math.inf
        while self._costs and self._costs[0] <= furthest:
            if len(self._best) > _MOST_STEPS:
                self.stopped = True
                return
            cost = heapq.heappop(self._costs)
            level = [step for node in self._waiting.pop(cost) if (step := self._best[node]).cost == cost]
            level.sort(key=lambda step: (step.possible, step.symbol.position, step.mode))
            self.in_tests += [step for step in level if self._runs_as_test(step)]
            if enough and len({step.symbol.path for step in self.in_tests}) >= enough:
                furthest = min(furthest, cost + NAMESAKE_BONUS)
            if cost < furthest:
                self._expand([step for step in level if step.mode != Mode.END and not self._is_dead_end(step.symbol)])

    def _is_dead_end(self, symbol: SymbolRow) -> bool:
        """Most test files are used by no other, so that reaching more of one tells nothing."""
        path = symbol.path
        if path not in self._dead_ends:
            is_plain = path in self._layout.suites and self._layout.files[path].is_test
            is_plain = is_plain and not self._layout.set_up_by(path)
            self._dead_ends[path] = bool(is_plain) and not review.is_used_from_outside(self._snapshot, symbol.file_key)
        return self._dead_ends[path]

    def own_symbol(self, key: int) -> SymbolRow:
        if key not in self._rows:
            (self._rows[key],) = symbols.by_keys(self._snapshot, [key])
        return self._rows[key]

    def _runs_as_test(self, step: Step) -> bool:
        if step.mode in (Mode.LOADED, Mode.END):
            return step.symbol.path in self._layout.suites
        return step.mode != Mode.DISPATCHED and self._layout.is_test(step.symbol)

    def _go(self, step: Step, symbol: SymbolRow, mode: Mode, relation: str, cost: int, line: int | None = None) -> None:
        known = self._best.get((symbol.key, mode))
        if known is None or step.cost + cost <= known.cost:
            self.add(Step(symbol, mode, relation, line, step.cost + cost, step.possible or cost >= _GUESS, step))

    def _go_to_files(self, step: Step, files: Iterable[ListedFile], mode: Mode, relation: str, cost: int) -> None:
        for file in files:
            self._go(step, self.own_symbol(file.key), mode, relation, cost)

    def _is_first(self, what: str, name: str) -> bool:
        """Levels come cheapest first, so what is the same for many steps is done for the first alone."""
        is_new = (what, name) not in self._done
        self._done.add((what, name))
        return is_new

    def _expand(self, level: list[Step]) -> None:
        links: dict[int, list[Link]] = {step.symbol.key: [] for step in level}
        for link in edges.incoming(self._snapshot, links, EdgeKind):
            links[link.near].append(link)
        bases: dict[int, list[SymbolRow]] = {}
        for link in edges.outgoing(self._snapshot, links, structure.OVERRIDING):
            bases.setdefault(link.near, []).append(link.far)
        parents = {step.symbol.parent for step in level if step.symbol.parent} - self._rows.keys()
        self._rows |= {row.key: row for row in symbols.by_keys(self._snapshot, parents)}
        for step in level:
            symbol = step.symbol
            if step.mode == Mode.LOADED:
                self._follow_loading(step, links[symbol.key])
                continue
            self._follow_links(step, links[symbol.key])
            for base in bases.get(symbol.key, ()) if not structure.is_constructor(symbol) else ():
                self._go(step, base, Mode.DISPATCHED, "dispatch", _EDGE)
            if step.mode != Mode.DISPATCHED:
                self._follow_holders(step, links[symbol.key])
        self._follow_open_calls([step for step in level if step.mode == Mode.USED])

    def _follow_links(self, step: Step, links: list[Link]) -> None:
        # The more overrides a call may go to, the less likely it is to take this one.
        rivals = sum(link.kind is EdgeKind.OVERRIDES for link in links) if step.mode == Mode.DISPATCHED else 0
        for link in links:
            if link.kind is EdgeKind.OVERRIDES or (step.mode == Mode.DISPATCHED and link.manner == Manner.FIXED):
                continue
            if uses.is_import(link):
                if step.towards is None and self._layout.is_test(link.far):
                    self._go(step, link.far, Mode.END, "import", _WEAK_EDGE, link.line)
                continue
            relation = _RELATIONS[link.kind]
            mode = Mode.MADE if step.mode == Mode.MADE and relation == "subtype" else Mode.USED
            # Where only instances are affected, naming their type may or may not make one.
            is_guess = (step.mode == Mode.MADE and relation == "reference") or rivals > _FEW_OVERRIDES
            cost = _GUESS if is_guess else _EDGE
            self._go(step, link.far, mode, relation, cost, link.line)
            if relation == "call" and not step.possible and _runs_on_loading(link):
                self._load(step, link.far, link.line)

    def _load(self, step: Step, inside: SymbolRow, line: int | None = None) -> None:
        if inside.path not in self._whole_files:
            self._go(step, self.own_symbol(inside.file_key), Mode.LOADED, "loading", _FAR_GUESS, line)

    def _follow_loading(self, step: Step, links: list[Link]) -> None:
        for link in links:
            if link.kind is EdgeKind.IMPORTS:
                self._go(step, self.own_symbol(link.far.file_key), Mode.LOADED, "import", _WEAK_EDGE, link.line)
        self._go_to_files(step, self._layout.loaded_with(step.symbol.path), Mode.LOADED, "folder", _WEAK_EDGE)
        self._follow_aid(step)

    def _follow_holders(self, step: Step, links: list[Link]) -> None:
        """What the project itself never calls is run by something unseen: an operator, a framework, reflection."""
        symbol = step.symbol
        if symbol.is_test and self._is_first("set-up", symbol.path):
            self._go_to_files(step, self._layout.set_up_by(symbol.path), Mode.END, "folder", _FAR_GUESS)
        if symbol.parent is None:
            self._load(step, symbol)
            return
        parent = self._rows[symbol.parent]
        is_used = any(_is_plain_use(symbol, link) for link in links)
        if parent.kind in _CODE:
            self._go(step, parent, Mode.USED, "member", _EDGE)
        elif structure.is_type(parent) and structure.is_constructor(symbol):
            self._go(step, parent, Mode.MADE, "member", _EDGE)
        elif structure.is_type(parent) and not (is_used and symbol.kind in _PLAIN_CODE):
            self._go(step, parent, Mode.MADE, "member", _GUESS)
        elif parent.is_file and not is_used:
            self._follow_top_level(step, links)
        if not is_used and step.mode == Mode.USED and symbol.kind != "field" and step.cost <= _FURTHEST_NAMED:
            self._follow_name(step)

    def _follow_top_level(self, step: Step, links: list[Link]) -> None:
        symbol = step.symbol
        if symbol.container:  # A member that is written apart from its type.
            for owner in symbols.named(self._snapshot, symbol.container):
                if structure.is_type(owner) and _folder(owner) == _folder(symbol):
                    self._go(step, owner, Mode.MADE, "member", _GUESS)
        elif symbol.is_test:
            self._follow_aid(step)
        elif symbol.start_line < symbol.name_line or (symbol.kind not in _CODE and not structure.is_type(symbol)):
            self._load(step, symbol)  # A decorator may have registered it, and a variable may be read by name.
        elif not links and self._layout.files[symbol.path].runs & Runs.WITH_FOLDER:
            self._load(step, symbol)  # Where a folder is loaded as one, its initialisers have no callers.

    def _follow_aid(self, step: Step) -> None:
        """A test may name a helper beside it in a string."""
        path = step.symbol.path
        if step.symbol.is_test and path not in self._layout.suites and self._is_first("beside", _folder(step.symbol)):
            self._go_to_files(step, self._layout.beside(path), Mode.END, "folder", _FAR_GUESS)

    def _follow_name(self, step: Step) -> None:
        """Tests reach fixtures, commands and template functions by name. The rarer the name, the likelier."""
        symbol = step.symbol
        phrase = searchable(symbol.name)
        if not phrase or self._layout.is_test(symbol) or not self._is_first("name", phrase):
            return
        spellers = [
            each
            for each in review.spelling(self._snapshot, phrase, in_tests=True)
            if each.family == symbol.family and (self._layout.is_test(each) or not each.is_file)
        ]
        cost = _GUESS + len({each.path for each in spellers}).bit_length() // 2
        for speller in spellers:
            self._go(step, speller, Mode.END if self._layout.is_test(speller) else Mode.USED, "name", cost)

    def _follow_open_calls(self, level: list[Step]) -> None:
        level = [
            step
            for step in level
            if not (step.symbol.is_file or self._layout.is_test(step.symbol) or structure.is_constructor(step.symbol))
            and self._is_first(f"open {step.symbol.family}", step.symbol.name)
        ]
        namesakes = review.namesake_counts(self._snapshot, [step.symbol.name for step in level])
        for step in level:
            cost = _GUESS + namesakes[step.symbol.name].bit_length() // 2
            for call in edges.open_calls_named(self._snapshot, step.symbol.name, step.symbol.family):
                self._go(step, call.source, Mode.USED, "possible", cost, call.line)


def _runs_on_loading(call: Link) -> bool:
    """Whether a call stands outside every function's body, as an initial value or a decorator does."""
    return call.far.kind not in _CODE or call.line < call.far.name_line


def _is_plain_use(symbol: SymbolRow, link: Link) -> bool:
    """A test may call directly what is otherwise run unseen, and an override may pass such a call on."""
    if link.kind is EdgeKind.OVERRIDES or uses.is_import(link) or link.far.name == symbol.name:
        return False
    return bool(symbol.is_test) or not link.far.is_test


def _folder(symbol: SymbolRow) -> str:
    return symbol.path.rpartition("/")[0]
