"""Symbols and files in order of relevance: text, then what is named outright, then the graph.

Invariant: each kind of evidence is divided by its best score before it is added, so no weight
depends on the size of a project. A further kind, such as embeddings, is one more such list.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cgd.query import structure
from cgd.query.relevance import wording
from cgd.query.relevance.matching import Matches, Scored
from cgd.query.relevance.wording import Asked
from cgd.store.read import edges, files, relevance
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

MOST_CALLERS = 200
"""A symbol with more uses than this says nothing about any one of its users."""

_TEST_FACTOR = 0.5
_DATA_FACTOR = 0.6
_FILE_SHARE = 0.3
_SEEDS = 30
_SPREAD = 0.3
_SHARPNESS = 2.0
_ROUNDS = 1
_MOST_NAMESAKES = 10
_BEST_SYMBOL_SHARE = 1.0
_NAMED_SHARE = 0.5
_HISTORY_SHARE = 0.2
_RUNNABLE = frozenset({"function", "method", structure.CONSTRUCTOR, "property", "macro"})


class RankedFile(NamedTuple):
    key: int
    path: str
    score: float
    symbols: list[SymbolRow]
    """Those that fit, best first."""


def symbols_for(snapshot: Snapshot, text: str, path_prefix: str = "") -> list[Scored]:
    """Return the symbols under a path prefix whose own text or name fits a text, best first."""
    keys = {file.key for file in files.path_starting(snapshot, path_prefix)} if path_prefix else None
    return by_text(Matches(snapshot, wording.read(snapshot, text)), keys)


def by_text(matches: Matches, file_keys: set[int] | None = None) -> list[Scored]:
    """Rank the symbols of some files, or of all, without the graph. The best text alone scores 1."""
    found = matches.best_symbols(file_keys)
    top = max((score for _, score in found), default=1)
    scores = {symbol: score / top * _test_factor(matches.asked, symbol.is_test) for symbol, score in found}
    for symbol, score in pointed_at(matches.asked).items():
        if file_keys is None or symbol.file_key in file_keys:
            scores[symbol] = scores.get(symbol, 0) + score
    return _best_first(scores)


def rank_symbols(matches: Matches) -> list[Scored]:
    """Rank the code that a question turns on: what fits its words, and what runs next to that."""
    asked = matches.asked
    found = matches.best_symbols()
    top = max((score * _prior(asked, symbol) for symbol, score in found), default=1)
    in_files = _normalised(
        {file.key: score * _test_factor(asked, file.is_test) for file, score in matches.files().items()}
    )
    pointed = pointed_at(asked)

    def own(scored: Iterable[Scored]) -> dict[SymbolRow, float]:
        return {
            symbol: (score / top + _FILE_SHARE * in_files.get(symbol.file_key, 0)) * _prior(asked, symbol)
            + pointed.get(symbol, 0)
            for symbol, score in scored
        }

    base = own(found) | own(matches.symbols(symbol.key for symbol in pointed))
    scores = base
    for _ in range(_ROUNDS):
        gains = _spread(matches.snapshot, _best_first(scores)[:_SEEDS])
        base |= own(matches.symbols(gains))
        scores = {
            symbol: score + _SPREAD * gains.get(symbol.key, 0) * _prior(asked, symbol) for symbol, score in base.items()
        }
    return _best_first(scores)


def rank_files(matches: Matches, changes: Mapping[str, int]) -> list[RankedFile]:
    """Rank files by their whole text and their best symbol. `changes` counts recent commits by path."""
    asked = matches.asked
    whole = matches.files()
    found = matches.best_symbols()
    best_symbol: defaultdict[int, float] = defaultdict(float)
    for symbol, score in found:
        best_symbol[symbol.file_key] = max(best_symbol[symbol.file_key], score)
    tops = max(whole.values(), default=1), max(best_symbol.values(), default=1)
    busiest = math.log1p(max((changes.get(file.path, 0) for file in whole), default=0)) or 1
    scores: defaultdict[tuple[int, str], float] = defaultdict(float)
    for file, score in whole.items():
        score = score / tops[0] + _BEST_SYMBOL_SHARE * best_symbol[file.key] / tops[1]
        score *= 1 + _HISTORY_SHARE * math.log1p(changes.get(file.path, 0)) / busiest
        scores[file.key, file.path] = score * _test_factor(asked, file.is_test)

    pointed: defaultdict[tuple[int, str], float] = defaultdict(float)
    for symbol, score in pointed_at(asked).items():
        pointed[symbol.file_key, symbol.path] = max(pointed[symbol.file_key, symbol.path], score)
    for file_id, score in pointed.items():
        scores[file_id] += score * (1 if asked.frames else _NAMED_SHARE)

    members: defaultdict[int, list[SymbolRow]] = defaultdict(list)
    for symbol, _ in by_text(matches):
        members[symbol.file_key].append(symbol)
    ranked = [RankedFile(key, path, score, members[key]) for (key, path), score in scores.items()]
    return sorted(ranked, key=lambda file: (-file.score, file.path))


def pointed_at(asked: Asked) -> dict[SymbolRow, float]:
    """Score what a text names, less if the name is ambiguous, and above all its frames, the innermost first."""
    scores: dict[SymbolRow, float] = {}
    for namesakes in asked.named.values():
        meant = likeliest(namesakes)
        for symbol in meant[:_MOST_NAMESAKES]:
            scores[symbol] = max(scores.get(symbol, 0), 1 / len(meant))
    for depth, frame in enumerate(asked.frames):
        scores[frame.symbol] = 3 + 6 / (depth + 1)
    return scores


def likeliest(namesakes: list[SymbolRow]) -> list[SymbolRow]:
    """Leave out the tests and the data that share a name with production code."""
    found = [symbol for symbol in namesakes if not symbol.is_test] or namesakes
    return [symbol for symbol in found if is_runnable(symbol) or structure.is_type(symbol)] or found


def is_runnable(symbol: SymbolRow) -> bool:
    return symbol.kind in _RUNNABLE


def _spread(snapshot: Snapshot, seeds: list[Scored]) -> dict[int, float]:
    """Pass the seeds' scores to their callers and callees. What is used all over gains little."""
    if not seeds:
        return {}
    strength = {symbol.key: (score / seeds[0].score) ** _SHARPNESS for symbol, score in seeds}
    pairs = {(tie.source, tie.target) for tie in relevance.ties(snapshot, strength, MOST_CALLERS)}
    uses = edges.count_incoming(snapshot, {target for _, target in pairs})
    parts: defaultdict[int, list[float]] = defaultdict(list)
    for source, target in pairs:
        closeness = 1 / math.sqrt(uses[target])
        if source in strength:
            parts[target].append(strength[source] * closeness)
        if target in strength:
            parts[source].append(strength[target] * closeness)
    return {key: math.fsum(values) for key, values in parts.items()}


def _prior(asked: Asked, symbol: SymbolRow) -> float:
    return _test_factor(asked, symbol.is_test) * (1 if is_runnable(symbol) else _DATA_FACTOR)


def _test_factor(asked: Asked, is_test: int) -> float:
    return _TEST_FACTOR if is_test and not asked.wants_tests else 1


def _normalised(scores: dict[int, float]) -> dict[int, float]:
    top = max(scores.values(), default=1)
    return {key: score / top for key, score in scores.items()}


def _best_first(scores: Mapping[SymbolRow, float]) -> list[Scored]:
    return sorted(map(Scored._make, scores.items()), key=lambda each: (-each.score, each.symbol.position))
