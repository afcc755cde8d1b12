"""Explore: the code that a question turns on, within a budget of characters.

Invariant: the text, notes included, fits the budget, and holds what the reply holds. The best
symbols come first and get the most lines.
"""

from collections import defaultdict
from typing import NamedTuple

from cg.protocol.exploring import Excerpt, Explore, ExploreReply
from cgd.query import structure
from cgd.query.relevance import flow, ranking, wording
from cgd.query.relevance.excerpts import FEWEST_LINES, Cutter
from cgd.query.relevance.matching import LOOSE_FIT, OFF_TOPIC, Matches, Nearness
from cgd.query.relevance.wording import Asked
from cgd.query.text.common import joined
from cgd.query.text.explore import excerpt_lines, explore_text
from cgd.query.views import as_symbols
from cgd.store.read import relevance
from cgd.store.read.relevance import Tie
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_LEAST_SHARE = 0.38
"""Of the best score. What scores less is not worth its characters."""
_CHARACTERS_A_LINE = 50
_LINES_OF_BEST = 28
_OUTLINE_LINES = 8
_FEW_BEST = 3
_LONGEST_WHOLE = 66
"""Lines. Up to this length, one of the best few functions is not cut: its gaps would cost a second question."""
_SHARE_TO_FILL = 0.6
"""Of the budget. Whole functions may fill this much, so that a narrow question still gets a short answer."""
_MOST_SHOWN = 60
_MOST_FURTHER = 6
_MOST_NEIGHBOURS = 8
_ROOM_FOR_NOTES = 250
"""For what the server adds, such as that the index is catching up."""


class _Plan(NamedTuple):
    shown: dict[SymbolRow, int]
    """How many lines each symbol gets, best first."""
    further: list[SymbolRow]
    rarity: dict[str, float]
    unmatched: list[str]
    notes: list[str]
    unlisted: int = 0


def explore(snapshot: Snapshot, request: Explore, near: Nearness | None = None) -> ExploreReply:
    asked = wording.read(snapshot, request.query)
    if asked.is_only_names:
        plan = _plan_for_names(snapshot, asked, request.budget)
    else:
        plan = _plan_for_words(Matches(snapshot, asked, near), request.budget)
    ties = relevance.ties(snapshot, [symbol.key for symbol in plan.shown], ranking.MOST_CALLERS)
    cutter = Cutter(snapshot, plan.rarity)
    marks = _marks(snapshot, asked, plan, ties)
    excerpts = _excerpts(snapshot, cutter, plan, marks, request.budget, is_named=asked.is_only_names)
    notes = [*asked.notes, *plan.notes, *cutter.sources.notes()]
    room = request.budget - _ROOM_FOR_NOTES - len(joined(notes))
    most_further = len(plan.further) if asked.is_only_names else _MOST_FURTHER
    while True:
        left = [symbol for symbol in dict.fromkeys((*plan.shown, *plan.further)) if not _is_covered(symbol, excerpts)]
        further = left[:most_further]
        entry_points, connections = flow.among([*excerpts, *(further if asked.is_only_names else [])], ties)
        reply = ExploreReply(
            entry_points=entry_points,
            connections=connections,
            excerpts=list(excerpts.values()),
            further=as_symbols(further),
            unlisted=plan.unlisted + len(left) - len(further) if asked.is_only_names else 0,
            unmatched=plan.unmatched,
            notes=notes,
        )
        if len(joined(explore_text(request, reply))) <= room:
            return reply
        if len(excerpts) > 1:
            excerpts.popitem()
        elif further:
            most_further = len(further) - 1
        elif not _halve(cutter, excerpts, marks):
            return reply


def _plan_for_words(matches: Matches, budget: int) -> _Plan:
    asked = matches.asked
    ranked = ranking.rank_symbols(matches)
    coverage = matches.coverage()
    if not ranked or coverage < OFF_TOPIC:
        return _Plan({}, [], {}, matches.unmatched, [])
    pointed = ranking.pointed_at(asked)
    least = _LEAST_SHARE * ranked[0].score
    worthy = [symbol for symbol, score in ranked[:_MOST_SHOWN] if score >= least or symbol in pointed]
    shown = _lines_for(worthy, budget)
    further = [symbol for symbol, score in ranked[:_MOST_SHOWN] if symbol not in shown and score >= least / 2]
    further = [symbol for symbol in further if asked.wants_tests or not symbol.is_test]
    notes = ["No function has most of these words, so the answer may miss."] if coverage < LOOSE_FIT else []
    return _Plan(shown, further, matches.rarity, matches.unmatched, notes)


def _lines_for(worthy: list[SymbolRow], budget: int) -> dict[SymbolRow, int]:
    """Share out the lines. A larger budget buys longer excerpts as well as more of them."""
    scale = budget / Explore("").budget
    shown = dict.fromkeys(worthy, _OUTLINE_LINES)
    lengths = {symbol: symbol.end_line - symbol.start_line + 1 for symbol in filter(ranking.is_runnable, worthy)}
    for place, symbol in enumerate(worthy):
        if symbol in lengths:
            shown[symbol] = max(FEWEST_LINES, int(_LINES_OF_BEST * scale * 2 / (place + 2)))
            if place < _FEW_BEST and lengths[symbol] <= _LONGEST_WHOLE * scale:
                shown[symbol] = max(shown[symbol], lengths[symbol])
    # Where few symbols are worth showing, there is room for more of them whole.
    spare = budget // _CHARACTERS_A_LINE * _SHARE_TO_FILL - sum(min(n, lengths.get(s, n)) for s, n in shown.items())
    for symbol, length in lengths.items():
        if 0 < length - shown[symbol] <= spare:
            spare -= length - shown[symbol]
            shown[symbol] = length
    return shown


def _plan_for_names(snapshot: Snapshot, asked: Asked, budget: int) -> _Plan:
    """Show what is named and the way from one name to the next, and only list what is next to that."""
    groups = [ranking.likeliest(namesakes) for namesakes in asked.named.values()]
    most = max(1, _MOST_NEIGHBOURS // len(groups))
    named = list(dict.fromkeys(symbol for group in groups for symbol in group[:most]))
    between = flow.between(snapshot, [group[:most] for group in groups])
    lines = max(FEWEST_LINES, budget // 2 // _CHARACTERS_A_LINE // len(named))
    shown = dict.fromkeys(named, lines) | {symbol: FEWEST_LINES for symbol in between if symbol not in named}
    neighbours, left_out = flow.around(snapshot, named, _MOST_NEIGHBOURS)
    notes = [
        f"{len(group)} symbols are named {name}; search lists all."
        for name, group in zip(asked.named, groups, strict=True)
        if len(group) > most
    ]
    return _Plan(shown, neighbours, {}, [], notes, left_out)


def _marks(snapshot: Snapshot, asked: Asked, plan: _Plan, ties: list[Tie]) -> dict[int, set[int]]:
    """Return each symbol's lines that must not be cut: frames, calls of what is shown, and its members' names."""
    marks: defaultdict[int, set[int]] = defaultdict(set)
    leading = {symbol.key for symbol in list(plan.shown)[: _MOST_SHOWN // 3]}
    for tie in ties:
        if tie.target in leading:
            marks[tie.source].add(tie.line)
    for frame in asked.frames:
        if frame.line:
            marks[frame.symbol.key] = {frame.line}
    for symbol in (symbol for found in asked.named.values() for symbol in found if symbol in plan.shown):
        if symbol.is_file or structure.is_type(symbol):
            marks[symbol.key] |= {
                member.name_line
                for member in structure.written_in(snapshot, symbol)
                if member.kind != "field" and member.start_line < member.end_line
            }
    return marks


def _excerpts(
    snapshot: Snapshot, cutter: Cutter, plan: _Plan, marks: dict[int, set[int]], budget: int, *, is_named: bool
) -> dict[SymbolRow, Excerpt]:
    excerpts: dict[SymbolRow, Excerpt] = {}
    for symbol, lines in plan.shown.items():
        if budget < 0:
            break
        if _is_covered(symbol, excerpts):
            continue
        # A type or a file is outlined, and its functions compete on their own. Nor is a function shown twice.
        inner = [] if is_named else filter(ranking.is_runnable, structure.written_in(snapshot, symbol))
        folded = [each for each in inner if each in excerpts or symbol.is_file or structure.is_type(symbol)]
        excerpt = cutter.cut(symbol, lines, marks[symbol.key], whole_doc=is_named, folded=folded)
        if excerpt and excerpt.lines:
            excerpts[symbol] = excerpt
            budget -= len(joined(excerpt_lines(excerpt)))
    return excerpts


def _is_covered(symbol: SymbolRow, excerpts: dict[SymbolRow, Excerpt]) -> bool:
    """Whether it is shown already, as itself or whole within another symbol."""
    return symbol in excerpts or any(
        outer.path == symbol.path
        and outer.start_line <= symbol.start_line <= symbol.end_line <= outer.end_line
        and not any(first <= symbol.end_line and symbol.start_line <= last for first, last in excerpt.gaps)
        for outer, excerpt in excerpts.items()
    )


def _halve(cutter: Cutter, excerpts: dict[SymbolRow, Excerpt], marks: dict[int, set[int]]) -> bool:
    """Shorten the one excerpt that is left, if it can be."""
    for symbol, excerpt in excerpts.items():
        shorter = cutter.cut(symbol, len(excerpt.lines) // 2, marks[symbol.key])
        if shorter and len(shorter.lines) < len(excerpt.lines):
            excerpts[symbol] = shorter
            return True
    return False
