"""Symbols and files in order of relevance: text and meaning, then what is named outright, then the graph.

Invariant: each kind of evidence is divided by its best score before it is added, so no weight
depends on the size of a project.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from cgd.query import structure
from cgd.query.relevance.matching import Matches, Scored
from cgd.query.relevance.wording import Asked
from cgd.store.read import edges, relevance
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

MOST_CALLERS = 200
"""A symbol with more uses than this says nothing about any one of its users."""

_TEST_FACTOR = 0.4
_MOST_NAMESAKES = 10
_POINTED_SHARE = 2.0

_FILE_SHARE = 1.0
_NEIGHBOUR_SHARE = 0.9
_ONWARD_SHARE = 0.5
_SEEDS = 30
_SHARPNESS = 3
_FEW_USES = 20
_FEW_NAMESAKES = 4
_PASSIVE_FACTOR = 0.6
"""For what runs nothing, or only sets up."""
_SPELT_FACTOR = 1.6
"""For a value whose name a question spells out: it may be the whole answer, and no call passes it a score."""
_FULL_SIZE = 300
"""Words. A smaller function is more often a wrapper or a declaration, and scores less."""
_SIZE_EFFECT = 0.22

_BEST_SYMBOL_SHARE = 0.6
_PATH_SHARE = 0.5
_NAMED_SHARE = 0.5
_FILE_SIZE_EFFECT = 0.09
"""The larger a file, the likelier that a task touches it."""
_HISTORY_SHARE = 0.15

_VALUES = frozenset({"constant", "variable"})
_RUNNABLE = frozenset({"function", "method", structure.CONSTRUCTOR, "property", "macro"})


class RankedFile(NamedTuple):
    key: int
    path: str
    score: float
    symbols: list[SymbolRow]
    """Those that fit, best first."""


def by_text(matches: Matches, file_keys: set[int] | None = None) -> list[Scored]:
    """Rank the symbols of some files, or of all, without the graph. The best text alone scores 1."""
    return _text_and_names(matches, matches.best_symbols(file_keys), file_keys)


def _text_and_names(matches: Matches, found: list[Scored], file_keys: set[int] | None = None) -> list[Scored]:
    top = max((score for _, score in found), default=0) or 1
    scores = {symbol: score / top * _test_factor(matches.asked, symbol.is_test) for symbol, score in found}
    for symbol, score in pointed_at(matches.asked).items():
        if file_keys is None or symbol.file_key in file_keys:
            scores[symbol] = scores.get(symbol, 0) + score
    return _best_first(scores)


def rank_symbols(matches: Matches) -> list[Scored]:
    """Rank the code that a question turns on: what fits its words, and what runs next to that."""
    asked = matches.asked
    found = _with_meaning(matches, matches.best_symbols())
    top = max((score * _prior(asked, symbol) for symbol, score in found), default=0) or 1
    in_files = {file.key: (text + _PATH_SHARE * path) / (1 + _PATH_SHARE) for file, text, path in matches.files()}
    pointed = pointed_at(asked)
    found = _joined(matches, found, (symbol.key for symbol in pointed))

    # A file's score is shared by all in it, so it must not decide where the spreading starts.
    seeds = {
        symbol: (score / top + _FILE_SHARE / 3 * in_files.get(symbol.file_key, 0)) * _prior(asked, symbol)
        + min(pointed.get(symbol, 0), 1) * is_runnable(symbol)
        for symbol, score in found
    }
    gains = _spread(matches.snapshot, _best_first(seeds)[:_SEEDS])
    scores: dict[SymbolRow, float] = {}
    for symbol, score in _joined(matches, found, gains):
        evidence = score / top + _FILE_SHARE * in_files.get(symbol.file_key, 0) + gains.get(symbol.key, 0)
        weight = min(1, matches.size_of(symbol) / _FULL_SIZE) ** _SIZE_EFFECT * _prior(asked, symbol)
        if symbol.kind in _VALUES and matches.spells_out(symbol):
            weight = _SPELT_FACTOR * _test_factor(asked, symbol.is_test)
        scores[symbol] = evidence * weight + _POINTED_SHARE * pointed.get(symbol, 0)
    return _best_first(scores)


def _joined(matches: Matches, found: list[Scored], keys: Iterable[int]) -> list[Scored]:
    """Add more symbols, each with the score of its text."""
    return found + matches.symbols(set(keys) - {symbol.key for symbol, _ in found})


def _with_meaning(matches: Matches, found: list[Scored]) -> list[Scored]:
    """Let the nearest vector count as much as the best text. Something is always nearest, so it never counts alone."""
    top = max((score for _, score in found), default=0)
    joined = _joined(matches, found, (symbol.key for symbol in matches.near)) if found else []
    return [Scored(symbol, score + top * matches.near.get(symbol, 0)) for symbol, score in joined]


def rank_files(matches: Matches, changes: Mapping[str, int]) -> list[RankedFile]:
    """Rank files by their text, path and best symbol. `changes` counts recent commits by path."""
    asked = matches.asked
    found = matches.best_symbols()
    top_symbol = max((score for _, score in found), default=0) or 1
    best_symbol = {symbol.file_key: score / top_symbol for symbol, score in sorted(found, key=lambda each: each.score)}
    files_found = matches.files()
    largest = max((file.words for file, _, _ in files_found), default=1)
    busiest = math.log1p(max(changes.values(), default=1))
    scores: defaultdict[tuple[int, str], float] = defaultdict(float)
    for file, text, path in files_found:
        evidence = text + _PATH_SHARE * path + _BEST_SYMBOL_SHARE * best_symbol.get(file.key, 0)
        prior = (file.words / largest) ** _FILE_SIZE_EFFECT * _test_factor(asked, file.is_test)
        prior *= 1 + _HISTORY_SHARE * math.log1p(changes.get(file.path, 0)) / busiest
        scores[file.key, file.path] = evidence * prior
    if top := max(scores.values(), default=0):
        for place, nearness in _nearest_files(matches).items():
            scores[place] += top * nearness

    pointed: defaultdict[tuple[int, str], float] = defaultdict(float)
    for symbol, score in pointed_at(asked).items():
        share = _POINTED_SHARE if symbol.is_file or score > 1 else _NAMED_SHARE
        pointed[symbol.file_key, symbol.path] = max(pointed[symbol.file_key, symbol.path], score * share)
    for place, score in pointed.items():
        scores[place] += score

    members: defaultdict[int, list[SymbolRow]] = defaultdict(list)
    for symbol, _ in _text_and_names(matches, _with_meaning(matches, found)):
        members[symbol.file_key].append(symbol)
    ranked = [RankedFile(key, path, score, members[key]) for (key, path), score in scores.items()]
    return sorted(ranked, key=lambda file: (-file.score, file.path))


def _nearest_files(matches: Matches) -> dict[tuple[int, str], float]:
    nearest: dict[tuple[int, str], float] = {}
    for symbol, nearness in matches.near.items():
        place = symbol.file_key, symbol.path
        nearest[place] = max(nearest.get(place, 0), nearness * _test_factor(matches.asked, symbol.is_test))
    return nearest


def pointed_at(asked: Asked) -> dict[SymbolRow, float]:
    """Score what a text names or quotes, less if that is ambiguous, and above all its frames, the innermost first."""
    scores: dict[SymbolRow, float] = {}
    for meant in (*map(likeliest, asked.named.values()), *map(_production, asked.quoted.values())):
        for symbol in meant[:_MOST_NAMESAKES]:
            scores[symbol] = max(scores.get(symbol, 0), 1 / len(meant))
    for depth, frame in enumerate(asked.frames):
        scores[frame.symbol] = 3 + 6 / (depth + 1)
    return scores


def likeliest(namesakes: list[SymbolRow]) -> list[SymbolRow]:
    """Leave out the tests and the data that share a name with production code."""
    found = _production(namesakes)
    return [symbol for symbol in found if is_runnable(symbol) or structure.is_type(symbol)] or found


def _production(found: list[SymbolRow]) -> list[SymbolRow]:
    return [symbol for symbol in found if not symbol.is_test] or found


def is_runnable(symbol: SymbolRow) -> bool:
    return symbol.kind in _RUNNABLE


def _spread(snapshot: Snapshot, seeds: list[Scored]) -> dict[int, float]:
    """Pass the seeds' scores to their callers, their callees, and what those call in turn."""
    strength = {symbol.key: (score / seeds[0].score) ** _SHARPNESS for symbol, score in seeds if score}
    steps = _steps(snapshot, strength, MOST_CALLERS)
    called = _summed((end, strength[start] * closeness) for start, end, closeness in steps if start in strength)
    calling = _summed((start, strength[end] * closeness) for start, end, closeness in steps if end in strength)
    least = min(heapq.nlargest(2 * _SEEDS, called.values()), default=0)
    called_most = {key: value for key, value in called.items() if value >= least}
    steps = _steps(snapshot, called_most, _FEW_USES)
    onward = _summed((end, called[start] * closeness) for start, end, closeness in steps if start in called_most)
    return {
        key: _NEIGHBOUR_SHARE * math.sqrt(called.get(key, 0) + calling.get(key, 0))
        + _ONWARD_SHARE * math.sqrt(onward.get(key, 0))
        for key in {*called, *calling, *onward}
    }


def _steps(snapshot: Snapshot, keys: Collection[int], most_callers: int) -> list[tuple[int, int, float]]:
    """Return where control passes from and to, and how closely that ties the two: less if the end has many users.

    An open call counts too if few functions have its name. That moves a rank, and is never shown as an edge.
    """
    pairs = {tie.step for tie in relevance.ties(snapshot, keys, most_callers)}
    uses = edges.count_incoming(snapshot, {end for _, end in pairs})
    steps = [(start, end, uses[end] or 1) for start, end in pairs]
    steps += relevance.possible_steps(snapshot, keys, _FEW_NAMESAKES)
    return [(start, end, users**-0.5) for start, end, users in steps]


def _summed(parts: Iterable[tuple[int, float]]) -> dict[int, float]:
    by_key: defaultdict[int, list[float]] = defaultdict(list)
    for key, part in parts:
        by_key[key].append(part)
    return {key: math.fsum(values) for key, values in by_key.items()}


def _prior(asked: Asked, symbol: SymbolRow) -> float:
    is_active = is_runnable(symbol) and not structure.is_constructor(symbol)
    return _test_factor(asked, symbol.is_test) * (1 if is_active else _PASSIVE_FACTOR)


def _test_factor(asked: Asked, is_test: int) -> float:
    return _TEST_FACTOR if is_test and not asked.wants_tests else 1


def _best_first(scores: Mapping[SymbolRow, float]) -> list[Scored]:
    return sorted(map(Scored._make, scores.items()), key=lambda each: (-each.score, each.symbol.position))
