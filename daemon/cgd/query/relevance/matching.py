"""How well the text of each symbol and file fits some words: BM25 with weighted fields.

Invariant: a file's counts are the sums of its symbols', so one text index serves both.
"""

import functools
import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from cgd.query.relevance.wording import Asked, is_filler
from cgd.store.read import relevance
from cgd.store.read.relevance import FileSize, Occurrences, file_key
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot
from cgd.store.words import words_of

OFF_TOPIC = 0.3
LOOSE_FIT = 0.4
"""Limits of `Matches.coverage`."""

_SYMBOL_SATURATION = 1.2
_FILE_SATURATION = 3.0
_LENGTH_EFFECT = 0.5
_NAME_WEIGHT = 3.0
_PHRASE_WEIGHT = 0.3
_ABBREVIATION_WEIGHT = 0.5
_ABBREVIATION_LENGTHS = range(3, 7)
_LONGEST_QUESTION = 12
"""Words. A longer text is about several things, and has enough words without guesses."""
_MOST_CANDIDATES = 400
_FEWEST_WORDS = 3
_MOST_HOLDERS = 20_000
"""Summed over the words of one text. Past it, the commonest words, which tell the least, are not read."""


Nearness = Mapping[SymbolRow, float]
"""The symbols whose vectors are nearest to a text's, from 1 for the nearest down to 0."""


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

    def __init__(self, snapshot: Snapshot, asked: Asked, near: Nearness | None = None) -> None:
        self.near = near or {}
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
        self._terms = (
            self.words
            + self._abbreviations()
            + [
                self._term(phrase, phrase, _PHRASE_WEIGHT, relevance.phrase_occurrences(snapshot, phrase))
                for phrase in phrases
            ]
        )

    @property
    def rarity(self) -> dict[str, float]:
        """How much each word tells, by its stem."""
        return {term.stem: term.rarity for term in self.words}

    def coverage(self) -> float:
        """Return the greatest share of a question that one symbol has, by the rarity of the words.

        A word that the code lacks counts as the rarest. It is 1 for what names or quotes code, and for long texts.
        """
        asked = self.asked
        if asked.named or asked.quoted or asked.frames:
            return 1
        if 2 * len(self.unmatched) > len(asked.spelt) or not self.words:
            return 0
        if len(asked.spelt) > _LONGEST_QUESTION:
            return 1
        candidates = [symbol.key for symbol, _ in self.best_symbols()]
        had: defaultdict[int, float] = defaultdict(float)
        for term in self.words:
            name, about, body, path = term.found
            for key in candidates:
                if key in body or key in about or key in name or file_key(key) in path:
                    had[key] += term.rarity
        lacking = len(self.unmatched) * _rarity(1, self._totals.symbols)
        return max(had.values(), default=0) / (sum(term.rarity for term in self.words) + lacking)

    def best_symbols(self, files: Collection[int] | None = None) -> list[Scored]:
        """Return the symbols that fit best, in no order. `files` holds the keys of the only files to look in."""
        rough = self._rough
        if files is not None:
            rough = {key: score for key, score in rough.items() if file_key(key) in files}
        # All that tie with the last are kept, since a cut among them would depend on row ids.
        least = min(heapq.nlargest(_MOST_CANDIDATES, rough.values()), default=0)
        return self.symbols([key for key, score in rough.items() if score >= least])

    @functools.cached_property
    def _rough(self) -> dict[int, float]:
        """A score that needs no symbol's row, for choosing which rows to read."""
        rough: defaultdict[int, float] = defaultdict(float)
        for term in self._terms:
            weight, found = term.weight * term.rarity, term.found
            for key, count in found.body.items():
                rough[key] += weight * count / (count + _SYMBOL_SATURATION)
            for key in found.name.keys() | found.about.keys():
                rough[key] += weight / 2
        return rough

    def symbols(self, keys: Iterable[int]) -> list[Scored]:
        keys = list(keys)
        for symbol, words in relevance.sized_symbols(self.snapshot, set(keys) - self._scored.keys()):
            self._scored[symbol.key] = Scored(symbol, self._symbol_score(symbol, words))
            self._sizes[symbol.key] = words
        return [self._scored[key] for key in keys]

    def spells_out(self, symbol: SymbolRow) -> bool:
        """Whether a name of several words stands in the text, as `MAX_RETRIES` does in "the max retries"."""
        words = words_of(symbol.name)
        return len(words) > 1 and all(" ".join(pair) in self.asked.phrases for pair in itertools.pairwise(words))

    def size_of(self, symbol: SymbolRow) -> int:
        """Return the number of words in a symbol that has been scored."""
        return self._sizes[symbol.key]

    def files(self) -> list[FileScore]:
        """Score the text and the path of every file that has one of the words. The best of each scores 1."""
        counts = [relevance.by_file(term.found.body) for term in self._terms]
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
            if room < 0 and len(terms) >= _FEWEST_WORDS:
                break
            for stem in self.stems(word):
                if stem not in terms:
                    terms[stem] = self._term(word, stem, 1, relevance.occurrences(self.snapshot, stem))
        return list(terms.values())

    def _abbreviations(self) -> list[Term]:
        """Find how names shorten each word: `frag` for `fragment`."""
        known = {term.stem for term in self.words}
        terms = []
        for word in self.asked.spelt if len(self.asked.spelt) <= _LONGEST_QUESTION else ():
            starts = [word[:length] for length in _ABBREVIATION_LENGTHS if length < len(word) - 2]
            stems = {start: stem for start in starts if not is_filler(start) for stem in self.stems(start)}
            uses = {start: relevance.count_holders(self.snapshot, start, in_name=True) for start in stems}
            fresh = [start for start in stems if uses[start] > 1 and stems[start] not in known]
            if fresh and self.asked.spelt[word].lower() == word:
                start = max(fresh, key=uses.__getitem__)
                known.add(stems[start])
                found = relevance.occurrences(self.snapshot, stems[start])
                terms.append(self._term(start, stems[start], _ABBREVIATION_WEIGHT, found))
        return terms

    def _term(self, word: str, stem: str, weight: float, found: Occurrences) -> Term:
        holders = len(found.body.keys() | found.about.keys())
        return Term(word, stem, weight, _rarity(holders, self._totals.symbols), found)

    def _symbol_score(self, symbol: SymbolRow, words: int) -> float:
        key, file, parent = symbol.key, symbol.file_key, symbol.parent
        length = _length_factor(words, self._totals.words / self._totals.symbols)
        score = 0.0
        for _, _, weight, rarity, (name, about, body, path) in self._terms:
            count = body[key] / length if key in body else 0.0
            if key in name:
                count += _NAME_WEIGHT
            if key in about:
                count += 1
            if file in path or parent in name:
                count += 1
            if count:
                score += weight * rarity * count / (count + _SYMBOL_SATURATION)
        return score


def _rarity(holders: int, total: int) -> float:
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))


def _length_factor(words: int, mean_words: float) -> float:
    return 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * words / mean_words
