"""How well the text of each symbol and file fits some words: BM25 with weighted fields.

Invariant: a file's counts are the sums of its symbols', so one text index serves both.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from cgd.query.relevance.wording import Asked
from cgd.store.read import relevance
from cgd.store.read.relevance import FileSize, Occurrences, file_key
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_SYMBOL_SATURATION = 1.2
_FILE_SATURATION = 3.0
_LENGTH_EFFECT = 0.5
_NAME_WEIGHT = 3.0
_PHRASE_WEIGHT = 0.3
_MOST_CANDIDATES = 600
_MOST_HOLDERS = 60_000
"""Summed over the words of one text. Past it, the commonest words, which tell the least, are not read."""


class Scored(NamedTuple):
    symbol: SymbolRow
    score: float


class FileScore(NamedTuple):
    file: FileSize
    text: float
    path: float


class Term(NamedTuple):
    word: str
    stem: str
    weight: float
    rarity: float
    found: Occurrences


class Matches:
    """The occurrences of one text's words in one snapshot."""

    def __init__(self, snapshot: Snapshot, asked: Asked) -> None:
        self.snapshot = snapshot
        self.asked = asked
        self.stems = relevance.stemmer(snapshot)
        self._totals = relevance.totals(snapshot)
        self._scored: dict[int, Scored] = {}
        self._sizes: dict[int, int] = {}
        holders = {word: relevance.count_holders(snapshot, word) for word in asked.words}
        self.unmatched = [spelling for word, spelling in asked.spelt.items() if not holders[word]]
        """The words and identifiers of the text that no symbol has."""
        self.words = self._read_words(holders)
        read = {term.word for term in self.words}
        phrases = [phrase for phrase in asked.phrases if read.issuperset(phrase.split())]
        self._terms = self.words + [
            self._term(phrase, phrase, _PHRASE_WEIGHT, relevance.phrase_occurrences(snapshot, phrase))
            for phrase in phrases
        ]

    @property
    def rarity(self) -> dict[str, float]:
        """How much each word tells, by its stem."""
        return {term.stem: term.rarity for term in self.words}

    @property
    def is_off_topic(self) -> bool:
        """Whether the code lacks half of the text's words, and nothing is named outright."""
        return 2 * len(self.unmatched) >= len(self.asked.spelt) and not (self.asked.named or self.asked.frames)

    def best_symbols(self, files: Collection[int] | None = None) -> list[Scored]:
        """Return the symbols that fit best, in no order. `files` holds the keys of the only files to look in."""
        rough: defaultdict[int, float] = defaultdict(float)
        for term in self._terms:
            weight, found = term.weight * term.rarity, term.found
            for key, count in found.body.items():
                rough[key] += weight * count / (count + _SYMBOL_SATURATION)
            for key in found.name.keys() | found.about.keys():
                rough[key] += weight / 2
        if files is not None:
            rough = defaultdict(float, {key: score for key, score in rough.items() if file_key(key) in files})
        # All that tie with the last are kept, since a cut among them would depend on row ids.
        least = min(heapq.nlargest(_MOST_CANDIDATES, rough.values()), default=0)
        return self.symbols([key for key, score in rough.items() if score >= least])

    def symbols(self, keys: Iterable[int]) -> list[Scored]:
        keys = list(keys)
        for symbol, words in relevance.sized_symbols(self.snapshot, set(keys) - self._scored.keys()):
            self._scored[symbol.key] = Scored(symbol, self._symbol_score(symbol, words))
            self._sizes[symbol.key] = words
        return [self._scored[key] for key in keys]

    def size_of(self, symbol: SymbolRow) -> int:
        """Return the number of words in a symbol that has been scored."""
        return self._sizes[symbol.key]

    def files(self) -> list[FileScore]:
        """Score the text and the path of every file that has one of the words. The best of each scores 1."""
        counts = [_by_file(term.found.body) for term in self._terms]
        holders = [in_files.keys() | term.found.path.keys() for term, in_files in zip(self._terms, counts, strict=True)]
        files = relevance.sized_files(self.snapshot, set().union(*holders))
        mean_words = self._totals.words / max(self._totals.files, 1)
        enough = {file.key: _FILE_SATURATION * _length_factor(file.words, mean_words) for file in files}
        texts, paths = dict.fromkeys(enough, 0.0), dict.fromkeys(enough, 0.0)
        for term, in_files, keys in zip(self._terms, counts, holders, strict=True):
            weight = term.weight * _rarity(len(keys), self._totals.files)
            for key, count in in_files.items():
                texts[key] += weight * count / (count + enough[key])
            for key in term.found.path:
                paths[key] += weight
        top_text, top_path = (max(scores.values(), default=0) or 1 for scores in (texts, paths))
        return [FileScore(file, texts[file.key] / top_text, paths[file.key] / top_path) for file in files]

    def words_in_file(self, key: int) -> list[str]:
        """Return the text's own words that a file has, rarest first."""
        terms = [term for term in self.words if term.word in self.asked.spelt]
        had = [term for term in terms if key in term.found.path or key in map(file_key, term.found.body)]
        return [self.asked.spelt[term.word] for term in had]

    def _read_words(self, holders: dict[str, int]) -> list[Term]:
        terms: dict[str, Term] = {}
        room = _MOST_HOLDERS
        for word in sorted(filter(holders.__getitem__, holders), key=holders.__getitem__):
            room -= holders[word]
            if room < 0 and terms:
                break
            for stem in self.stems(word):
                if stem not in terms:
                    terms[stem] = self._term(word, stem, 1, relevance.occurrences(self.snapshot, stem))
        return list(terms.values())

    def _term(self, word: str, stem: str, weight: float, found: Occurrences) -> Term:
        holders = len(found.body.keys() | found.about.keys())
        return Term(word, stem, weight, _rarity(holders, self._totals.symbols), found)

    def _symbol_score(self, symbol: SymbolRow, words: int) -> float:
        key, file = symbol.key, symbol.file_key
        length = _length_factor(words, self._totals.words / self._totals.symbols)
        score = 0.0
        for term in self._terms:
            name, about, body, path = term.found
            count = body.get(key, 0) / length + _NAME_WEIGHT * (key in name) + (key in about)
            count += file in path or symbol.parent in name
            score += term.weight * term.rarity * count / (count + _SYMBOL_SATURATION)
        return score


def _by_file(counts: Counter[int]) -> dict[int, int]:
    sums: defaultdict[int, int] = defaultdict(int)
    for key, count in counts.items():
        sums[file_key(key)] += count
    return sums


def _rarity(holders: int, total: int) -> float:
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))


def _length_factor(words: int, mean_words: float) -> float:
    return 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * words / mean_words
