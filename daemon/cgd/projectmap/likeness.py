"""Which events are alike, by their words, the rare ones counting most.

Invariant: the work of one look-up is bounded, however many events there are. It goes to the rarest
words first, which are those that decide the outcome.
"""

import functools
import heapq
import math
import re
import sys
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from cgd.store.words import words_of

_MOST_POSTINGS = 2000
_TOKEN = re.compile(r"\w+")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_COMMON = "a an and are as at be by file for from has in into is it its of on or that the this to when which with"
_STOP_WORDS = frozenset(_COMMON.split())

Words = tuple[str, ...]


def words_in(text: str) -> Words:
    tokens = _TOKEN.findall(unicodedata.normalize("NFKC", text))
    return tuple({word: None for token in tokens for word in _split(token)})


@functools.lru_cache(maxsize=20_000)
def _split(token: str) -> Words:
    """Split an identifier into its words, and a script without spaces into pairs of characters."""
    pairs = [run[at : at + 2] for run in _UNSPACED.findall(token) for at in range(max(1, len(run) - 1))]
    words = words_of(token) if token.isascii() else _UNSPACED.sub(" ", token).casefold().split()
    if token.isdigit():
        words = [token]
    stems = [word if len(word) < 4 or word.endswith("ss") else word.removesuffix("s") for word in words]
    return tuple(
        map(sys.intern, pairs + [stem for stem, word in zip(stems, words, strict=True) if word not in _STOP_WORDS])
    )


class WordIndex:
    """Texts are known by numbers, which must be added in rising order."""

    def __init__(self) -> None:
        self._words: dict[int, Words] = {}
        self._postings: dict[str, list[int]] = defaultdict(list)

    def add(self, number: int, text: str) -> None:
        words = self._words[number] = words_in(text)
        for word in words:
            self._postings[word].append(number)

    def remove(self, number: int) -> None:
        for word in self._words.pop(number):
            postings = self._postings[word]
            del postings[bisect_left(postings, number)]

    def likely(self, words: Words, most: int, before: int = sys.maxsize) -> list[int]:
        """Return the texts that share the most weight with some words."""
        weights: dict[int, float] = defaultdict(float)
        known = self._rarest_first(words)
        room = _MOST_POSTINGS
        for place, word in enumerate(known):
            postings, weight = self._postings[word], self._weight(word)
            end = bisect_left(postings, before)
            taken = postings[max(0, end - room // min(2, len(known) - place)) : end]
            room -= len(taken)
            for number in taken:
                weights[number] += weight
        return [number for _, number in heapq.nlargest(most, zip(weights.values(), weights, strict=True))]

    def with_all(self, words: Words, most: int) -> list[int]:
        """Return the newest texts that have every known word, which `likely` may miss if all are common."""
        known = self._rarest_first(words)
        found = self._postings[known[0]] if known else []
        for word in known[1:]:
            postings = self._postings[word]
            if len(found) * 16 < len(postings):
                found = [number for number in found if word in self._words[number]]
            else:
                found = sorted(set(found).intersection(postings))
        return found[-most:]

    def overlaps(self, words: Words, numbers: Iterable[int]) -> dict[int, float]:
        """Return for each text the weight of the shared words, over the geometric mean of both weights."""
        own = {word: self._weight(word) for word in words}
        total = sum(own.values())
        found = {}
        for number in numbers:
            other = self._words[number]
            if shared := sum(own.get(word, 0.0) for word in other):
                found[number] = shared / math.sqrt(total * sum(map(self._weight, other)))
        return found

    def shares(self, words: Words, numbers: Iterable[int]) -> dict[int, float]:
        """Return for each text the weight of those of the words that it has."""
        own = {word: self._weight(word) for word in words}
        return {number: math.fsum(own.get(word, 0.0) for word in self._words[number]) for number in numbers}

    def _rarest_first(self, words: Words) -> list[str]:
        return sorted(filter(self._postings.get, words), key=lambda word: len(self._postings[word]))

    def _weight(self, word: str) -> float:
        return math.log(1 + (1 + len(self._words)) / (1 + len(self._postings.get(word, ()))))
