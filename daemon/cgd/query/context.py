"""Context: the files to read for a task, and what to check around them.

Invariant: a file stands in one list only. What is to be checked is tied to what is to be read by
an edge, never by words alone.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from cg.protocol.exploring import Context, ContextReply, Excerpt, Range, TaskFile
from cgd.query import roles, structure
from cgd.query.relevance import history, ranking, wording
from cgd.query.relevance.excerpts import Cutter
from cgd.query.relevance.matching import LOOSE_FIT, Matches, Nearness
from cgd.query.relevance.ranking import RankedFile
from cgd.query.text.common import counted, joined
from cgd.query.text.explore import excerpt_lines, listed_words
from cgd.store.read import edges, effects, files
from cgd.store.read.rows import SymbolRow
from cgd.store.read.symbols import by_keys
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot

_LEAST_SHARE = 0.25
_MOST_RANGES = 3
_MOST_WORDS = 5
_MOST_SKIPPED = 4
_FOCUS_FILES = 3
_MOST_OF_A_SORT = {"lite": 3, "deep": 6}
_STEPS = {"lite": 1, "deep": 2}
_MOST_UNLINKED = 2
_SOURCE_BUDGET = 9000
_SOURCE_LINES = 30
_VERBS = {
    EdgeKind.OVERRIDES: "overrides",
    EdgeKind.EXTENDS: "extends",
    EdgeKind.IMPLEMENTS: "implements",
    EdgeKind.CALLS: "calls",
    EdgeKind.INSTANTIATES: "creates",
}


class _Use(NamedTuple):
    distance: int
    user: SymbolRow
    kind: EdgeKind
    used: SymbolRow
    weight: float


def context(snapshot: Snapshot, request: Context, near: Nearness | None = None) -> ContextReply:
    matches = Matches(snapshot, wording.read(snapshot, request.task, "task"), near)
    ranked = ranking.rank_files(matches, history.recent_changes(snapshot.root))
    pointed = {symbol.path for symbol in ranking.pointed_at(matches.asked)}
    least = _LEAST_SHARE * ranked[0].score if ranked else 0
    first = [file for file in ranked[: request.max_files] if file.score >= least or file.path in pointed]
    focus = [symbol for file in first[:_FOCUS_FILES] for symbol in _best_symbols(file) if not symbol.is_file]
    check, unchecked = _to_check(snapshot, focus, ranked, {file.path for file in first}, request.mode)
    listed = {file.path for file in first} | {entry.file for entry in check}
    skipped = [file for file in ranked if file.path not in listed and file.path not in pointed][:_MOST_SKIPPED]
    cutter = Cutter(snapshot, matches.rarity)
    excerpts = _source(cutter, matches, first) if request.mode == "deep" else []
    unknowns = list(_unknowns(snapshot, matches, focus))
    if cut := sorted(pointed - listed):
        unknowns.append(f"The task also points at {listed_words(cut)}: raise max_files.")
    if unchecked:
        unknowns.append(f"Users in {counted(unchecked, 'more file')} are not listed: impact lists all.")
    known = roles.Roles(snapshot)
    return ContextReply(
        files=[_to_read(snapshot, known, file, _reason(matches, file)) for file in first],
        check=check,
        skip=[_entry(file.path, _reason(matches, file), []) for file in skipped],
        unknowns=unknowns,
        excerpts=excerpts,
        notes=[*matches.asked.notes, *cutter.sources.notes()],
    )


def _entry(path: str, reason: str, symbols: list[SymbolRow]) -> TaskFile:
    ranges = [Range(start_line=each.start_line, end_line=each.end_line, symbol=each.id) for each in symbols]
    return TaskFile(file=path, reason=reason, ranges=ranges)


def _to_read(snapshot: Snapshot, known: roles.Roles, file: RankedFile, reason: str) -> TaskFile:
    best = _best_symbols(file)
    entry = _entry(file.path, reason, best)
    entry.role = next(map(known.of, by_keys(snapshot, [file.key])), None)
    made = effects.in_files(snapshot, [file.key])
    entry.effects = roles.distinct(row for row in made if any(x.start_line <= row.line <= x.end_line for x in best))
    return entry


def _best_symbols(file: RankedFile) -> list[SymbolRow]:
    """Return a few that fit, of which none lies in another. The file as a whole is the last resort."""
    best: list[SymbolRow] = []
    for symbol in file.symbols:
        overlaps = any(each.start_line <= symbol.end_line and symbol.start_line <= each.end_line for each in best)
        if not (symbol.is_file or overlaps) and len(best) < _MOST_RANGES:
            best.append(symbol)
    return best or file.symbols[:1]


def _reason(matches: Matches, file: RankedFile) -> str:
    asked = matches.asked
    if frames := [frame for frame in asked.frames if frame.symbol.path == file.path]:
        place = "innermost frame" if frames[0] == asked.frames[0] else "in the trace"
        return f"{place}, at line {frames[0].line}" if frames[0].line else f"{place}, which has moved"
    named = {name: [each for each in found if each.path == file.path] for name, found in asked.named.items()}
    if any(symbol.is_file for found in named.values() for symbol in found):
        return "named in the task"
    if defined := [name for name, found in named.items() if found]:
        return f"defines {listed_words(defined)}"
    if quoted := [text for text, found in asked.quoted.items() if any(each.path == file.path for each in found)]:
        return f'has "{listed_words(quoted[:1])}"'
    if words := matches.words_in_file(file.key)[:_MOST_WORDS]:
        return f"has {listed_words(words)}"
    return (
        "near in meaning" if any(each.path == file.path for each in matches.near) else "has parts of the task's names"
    )


def _to_check(
    snapshot: Snapshot, focus: list[SymbolRow], ranked: list[RankedFile], read: set[str], mode: str
) -> tuple[list[TaskFile], int]:
    """Return the files with implementations, callers and tests of the focus, and how many more there are."""
    by_file: defaultdict[str, list[_Use]] = defaultdict(list)
    for use in _uses(snapshot, focus, _STEPS[mode]):
        if use.user.path not in read:
            by_file[use.user.path].append(use)
    fit = {file.path: file.score / ranked[0].score for file in ranked}
    order = sorted(
        by_file, key=lambda path: (by_file[path][0].distance, -by_file[path][0].weight - fit.get(path, 0), path)
    )
    sorts: dict[str, list[TaskFile]] = {"implementation": [], "caller": [], "test": []}
    for path in order:
        uses = by_file[path]
        _, user, kind, used, _ = uses[0]
        sort = (
            "test"
            if user.is_test
            else "caller"
            if kind in (EdgeKind.CALLS, EdgeKind.INSTANTIATES)
            else "implementation"
        )
        users = list(dict.fromkeys(use.user for use in uses))[:_MOST_RANGES]
        sorts[sort].append(_entry(path, f"{sort}: {_VERBS[kind]} {used.local_id}", users))
    check = [entry for entries in sorts.values() for entry in entries[: _MOST_OF_A_SORT[mode]]]
    return check, len(order) - len(check)


def _uses(snapshot: Snapshot, focus: list[SymbolRow], steps: int) -> list[_Use]:
    """Return what depends on the focus, nearest first, and then by how high in the focus it starts."""
    weights = {symbol: 1 / (place + 1) for place, symbol in enumerate(focus)}
    frontier = focus
    uses: list[_Use] = []
    for distance in range(steps):
        asked = {symbol.key: symbol for symbol in frontier}
        links = edges.incoming(snapshot, asked, _VERBS)
        level = [_Use(distance, link.far, link.kind, asked[link.near], weights[asked[link.near]]) for link in links]
        level.sort(key=lambda use: (-use.weight, use.user.position, -use.kind, use.used.position))
        uses += level
        fresh = {use.user: use.weight for use in reversed(level) if use.user not in weights and not use.user.is_test}
        frontier = list(fresh)[-ranking.MOST_CALLERS :]
        weights |= fresh
    return uses


def _unknowns(snapshot: Snapshot, matches: Matches, focus: list[SymbolRow]) -> Iterator[str]:
    if matches.unmatched:
        yield f"Not in the code, so new or called something else: {listed_words(matches.unmatched)}."
    if focus and matches.coverage() < LOOSE_FIT:
        yield "No function has most of the task's words, so these files are guesses."
    if any(frame.line is None for frame in matches.asked.frames):
        yield "The trace's line numbers do not fit the files as they are now."
    callable_ones = [each for each in focus if ranking.is_runnable(each) and not structure.is_constructor(each)]
    for symbol in callable_ones[:_MOST_UNLINKED]:
        if count := edges.count_open_calls(snapshot, symbol.name, symbol.family):
            yield f"{symbol.id} has {counted(count, 'possible caller')} by name alone: callers lists them."
    if left_out := files.left_out(snapshot):
        yield f"Not searched: {counted(len(left_out), 'file')} that could not be indexed; status lists them."


def _source(cutter: Cutter, matches: Matches, first: list[RankedFile]) -> list[Excerpt]:
    """Quote each file's best symbol, then each one's second best, while there is room."""
    best = [_best_symbols(file) for file in first]
    room = _SOURCE_BUDGET
    excerpts: list[Excerpt] = []
    for symbol in (found[place] for place in range(_MOST_RANGES) for found in best if place < len(found)):
        marked = {frame.line for frame in matches.asked.frames if frame.symbol == symbol and frame.line}
        if excerpt := cutter.cut(symbol, _SOURCE_LINES, marked):
            room -= len(joined(excerpt_lines(excerpt)))
            if room < 0:
                break
            excerpts.append(excerpt)
    return excerpts
