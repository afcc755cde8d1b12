"""From changed files to the test files that they affect, ranked.

Invariant: every changed file either starts the walk or is listed as unjudged, and no test that the
walk reaches is left out.
"""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from cg.protocol.questions import FileProblem
from cg.protocol.reviewing import AffectedHop, AffectedTest
from cgd.query import structure
from cgd.query.review.reach import NAMESAKE_BONUS, Mode, Reach, Step
from cgd.query.review.suites import Layout
from cgd.store.read import edges, review, symbols
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot
from cgd.store.words import searchable
from cgd.workspace.comparison import Comparison, SymbolChange

_GUESSED_START = 4
_SCRIPT_KINDS = frozenset({"file", "variable", "constant"})


@dataclass
class Selection:
    steps: list[Step]
    """The cheapest chain of each test file, best file first."""
    unjudged: list[FileProblem]
    notes: list[str]


def select(
    snapshot: Snapshot,
    layout: Layout,
    comparison: Comparison,
    diffed: list[str],
    whole: list[str],
    enough: int | None = None,
) -> Selection:
    """Select for the changed symbols of `diffed` and every symbol of `whole`: all tests, or at least the first few."""
    whole = [*whole, *(path for path in diffed if path in comparison.unread)]
    changed = {*diffed, *whole}
    unjudged = _unjudged(layout, comparison, set(diffed), changed)
    reach = Reach(snapshot, layout, whole)
    starts = _Starts(snapshot, layout, reach)
    for step in chain(
        starts.of_comparison(comparison),
        starts.of_whole_files(whole),
        starts.of_suites(sorted(changed)),
        *(starts.of_unjudged(each.file) for each in unjudged),
    ):
        reach.add(step)
    reach.run(enough)
    notes = ["The walk stopped early: too much depends on this. Run all tests."] if reach.stopped else []
    namesakes = {suite.path for path in changed for suite in layout.named_after(path)}
    return Selection(_ranked(reach.in_tests, namesakes, changed), unjudged, notes)


def _unjudged(layout: Layout, comparison: Comparison, diffed: set[str], changed: set[str]) -> list[FileProblem]:
    compared = {symbol.file for symbol in comparison.symbols}
    reasons = {path: _why_unjudged(layout, path, path in compared, path in diffed) for path in sorted(changed)}
    return [FileProblem(file=path, reason=reason) for path, reason in reasons.items() if reason]


def as_test(step: Step) -> AffectedTest:
    hops = [AffectedHop(symbol=each.symbol.id, relation=each.relation, line=each.line) for each in step.chain()]
    return AffectedTest(file=step.symbol.path, distance=step.distance, possible=step.possible, chain=hops)


def _why_unjudged(layout: Layout, path: str, was_compared: bool, has_diff: bool) -> str | None:
    file = layout.files.get(path)
    if file is None:
        if has_diff:
            return None if was_compared else "no source that is indexed"
        return "no such file in the workspace; if an earlier commit removed it, compare with one before that"
    if file.problem:
        return file.problem
    return None if file.indexed else "no source that is indexed"


def _ranked(steps: list[Step], namesakes: set[str], changed: set[str]) -> list[Step]:
    """Nearest first; of equally near ones, that which bears the file's name, or else uses the change most."""
    best: dict[str, Step] = {}
    weights: Counter[str] = Counter()
    for step in sorted(steps, key=lambda step: (step.cost, step.possible, step.symbol.position, step.mode)):
        path = step.symbol.path
        weights[path] += (1 << 20) >> 2 * (step.cost - best.setdefault(path, step).cost)

    def rank(path: str) -> tuple[object, ...]:
        step = best[path]
        cost = max(min(step.cost, 1), step.cost - NAMESAKE_BONUS * (path in namesakes))
        return cost, path not in changed, path not in namesakes, step.possible, -weights[path], path

    return [best[path] for path in sorted(best, key=rank)]


def _stand_in(path: str, local_id: str = "") -> SymbolRow:
    """Return the end of a chain, for what the index has no symbol of."""
    return SymbolRow(-1, path, local_id, "", None, None, "file", 1, 1, 1, "", "", "", 0)


class _Starts:
    """The first steps of a walk."""

    def __init__(self, snapshot: Snapshot, layout: Layout, reach: Reach) -> None:
        self._snapshot, self._layout, self._reach = snapshot, layout, reach
        self._by_file: dict[str, dict[str, SymbolRow]] = {}

    def _symbols_of(self, path: str) -> dict[str, SymbolRow]:
        if path not in self._by_file:
            file = self._layout.files.get(path)
            rows = symbols.in_file(self._snapshot, file.key) if file and file.indexed else []
            self._by_file[path] = {row.id: row for row in rows}
        return self._by_file[path]

    def _at(self, path: str, symbol_id: str, relation: str, line: int | None = None) -> Iterator[Step]:
        if symbol := self._symbols_of(path).get(symbol_id):
            yield Step(symbol, Mode.LOADED if symbol.is_file else Mode.USED, relation, line)

    def of_comparison(self, comparison: Comparison) -> Iterator[Step]:
        for change in comparison.symbols:
            if change.change == "removed":
                # With an override gone, the same calls run the inherited member.
                owner = self._symbols_of(change.file).get(change.id.rpartition(".")[0])
                if owner and structure.is_type(owner):
                    yield Step(owner, Mode.MADE, "changed")
                if change.id != change.file:
                    yield from self._of_removed(change, was_used=change.id in comparison.former_users)
            elif not (change.id == change.file and change.change == "added"):
                yield from self._at(change.file, change.id, "changed")
        for path, symbol_id in comparison.redirected:
            yield from self._at(path, symbol_id, "changed")
        for broken in comparison.breaks:
            yield from self._at(broken.file, broken.source, "broken", broken.line)
        for path in comparison.removed_set_ups:
            yield from self._guessed(_stand_in(path), self._layout.suites_below(posixpath.dirname(path)), "folder")

    def _of_removed(self, change: SymbolChange, *, was_used: bool) -> Iterator[Step]:
        """No edge led from those that call it unlinked, or ask for it by name."""
        start = Step(_stand_in(change.file, change.id[len(change.file) + 1 :]), Mode.END, "changed")
        file = self._layout.files.get(change.file)
        families = {file.family} if file else {suite.family for suite in self._layout.suites.values()}
        for family in sorted(filter(None, families)):
            for call in edges.open_calls_named(self._snapshot, change.name, family):
                yield Step(call.source, Mode.USED, "possible", call.line, _GUESSED_START, True, start)
        if not was_used and change.kind == "function" and (phrase := searchable(change.name)):
            for speller in review.spelling(self._snapshot, phrase, in_tests=True):
                if speller.family in families and not speller.is_file:
                    yield Step(speller, Mode.USED, "name", None, _GUESSED_START, True, start)

    def of_suites(self, paths: Iterable[str]) -> Iterator[Step]:
        """A changed test runs whatever changed in it. One that bears a changed file's name may run it as a program."""
        for path in paths:
            own = self._symbols_of(path).get(path)
            if own and own.is_test:
                yield Step(own, Mode.END, "changed")
                yield from self._guessed(own, self._layout.set_up_by(path), "folder")
            elif own:
                yield from self._guessed(own, self._layout.named_after(path), "name")

    def _guessed(self, own: SymbolRow, suites: Iterable[review.ListedFile], relation: str) -> Iterator[Step]:
        start = Step(own, Mode.END, "changed")
        for suite in suites:
            yield Step(self._reach.own_symbol(suite.key), Mode.END, relation, None, _GUESSED_START, True, start)

    def of_whole_files(self, paths: Iterable[str]) -> Iterator[Step]:
        for rows in map(self._symbols_of, paths):
            # A file that has no functions or types is all loading: a script, or one that passes names on.
            is_script = all(each.kind in _SCRIPT_KINDS for each in rows.values())
            for symbol in rows.values():
                yield Step(symbol, Mode.LOADED if is_script and symbol.is_file else Mode.USED, "changed")

    def of_unjudged(self, path: str) -> Iterator[Step]:
        """Code that spells a data file's name may read it, and so may the tests beside it."""
        name = posixpath.basename(path)
        own = _stand_in(path)
        start = Step(own, Mode.END, "changed")
        phrase = searchable(name)
        for speller in review.spelling(self._snapshot, phrase, in_tests=False) if phrase and "." in name else ():
            yield Step(speller, Mode.USED, "name", None, _GUESSED_START - 1, True, start)
        yield from self._guessed(own, self._layout.beside(path), "folder")
