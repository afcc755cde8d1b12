"""Memoisation that tracks dependencies and survives cycles.

Invariant: what is in the memo never changes an answer, or the order of files would show. So an
entry made within a cycle is reused only from outside that cycle, and the limits on depth and on
cycles count the work that an entry saved as if it had been done again.
"""

import functools
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

MAX_DEPTH = 160
MAX_CUTS = 300
_NO_CUT = MAX_DEPTH + 2
_MOST_LOOSE = 12


class _Bundle:
    """Many dependencies as one, so that a hit in the memo costs the same however much its entry read."""

    __slots__ = ("bundles", "keys")

    def __init__(self, used: "Iterable[int | _Bundle]") -> None:
        distinct = set(used)
        self.bundles = [each for each in distinct if type(each) is _Bundle]
        self.keys = cast(tuple[int, ...], tuple(distinct.difference(self.bundles)))


Key = tuple[Hashable, ...]
Entry = tuple[tuple[Any, ...], list[int | _Bundle], int, int, set[Key] | None]
"""A value, its dependencies, its height, the cuts made under it, and the keys in its cycles."""


class TooInvolvedError(Exception):
    """One question ran too deep, or round too many cycles. Its answer is unknown."""


class Memo:
    def __init__(self) -> None:
        self.entries: dict[Key, Entry] = {}
        self.used: list[int | _Bundle] = []
        """The dependencies of the evaluation under way."""
        self.active: dict[Key, int] = {}
        self.deepest = 0
        self.cuts = 0
        self._lowest_cut = _NO_CUT
        self._in_cycles: set[Key] | None = None

    def dependencies(self) -> set[int]:
        """Return all the keys in `used`."""
        found: set[int] = set()
        waiting, opened = [_Bundle(self.used)], set()
        for bundle in waiting:
            if bundle not in opened:
                opened.add(bundle)
                found.update(bundle.keys)
                waiting += bundle.bundles
        return found

    def begin_question(self) -> None:
        self.deepest = self.cuts = 0
        self._in_cycles = None

    def recall(self, key: Key, compute: Callable[..., tuple[Any, ...]], owner: object) -> tuple[Any, ...]:
        """Return `compute(owner, *key[1:])`, from the memo if that is sound."""
        entry = self.entries.get(key)
        if entry is not None and (entry[4] is None or entry[4].isdisjoint(self.active)):
            value, used, height, cuts, in_cycles = entry
            self.used += used
            self.reach(len(self.active) + height)
            if in_cycles:
                self._note_cycles(cuts, in_cycles)
            return value
        if key in self.active:
            self._lowest_cut = min(self._lowest_cut, self.active[key])
            self._note_cycles(1, {key})
            return ()
        return self.fill(key, compute, owner)

    def reach(self, depth: int) -> None:
        if depth > self.deepest:
            if depth > MAX_DEPTH:
                raise TooInvolvedError
            self.deepest = depth

    def _note_cycles(self, cuts: int, keys: set[Key]) -> None:
        self._in_cycles = keys | self._in_cycles if self._in_cycles else keys
        self.cuts += cuts
        if self.cuts > MAX_CUTS:
            raise TooInvolvedError

    def fill(self, key: Key, compute: Callable[..., tuple[Any, ...]], owner: object) -> tuple[Any, ...]:
        active = self.active
        depth = len(active) + 1
        if depth > MAX_DEPTH:
            raise TooInvolvedError
        used, deepest, cuts = self.used, self.deepest, self.cuts
        lowest_cut, in_cycles = self._lowest_cut, self._in_cycles
        self.used, self.deepest = [], depth
        self._lowest_cut, self._in_cycles = _NO_CUT, None
        active[key] = depth
        try:
            value = compute(owner, *key[1:])
            if self._lowest_cut >= depth:
                if len(self.used) > _MOST_LOOSE:
                    self.used = [_Bundle(self.used)]
                self.entries[key] = (value, self.used, self.deepest - depth + 1, self.cuts - cuts, self._in_cycles)
            else:  # Cut short by a caller's cycle.
                lowest_cut = min(lowest_cut, self._lowest_cut)
                self._note_cycles(0, {key})
            return value
        finally:
            del active[key]
            used += self.used
            self.used, self._lowest_cut = used, lowest_cut
            if deepest > self.deepest:
                self.deepest = deepest
            if in_cycles:
                self._in_cycles = in_cycles | self._in_cycles if self._in_cycles else in_cycles


class _HasMemo(Protocol):
    memo: Memo


Owner = TypeVar("Owner", bound=_HasMemo)
P = ParamSpec("P")
T = TypeVar("T")


def memoised(
    method: Callable[Concatenate[Owner, P], tuple[T, ...]],
) -> Callable[Concatenate[Owner, P], tuple[T, ...]]:
    """Memoise a method by its positional arguments. In a cycle it returns ()."""
    head = (method,)

    @functools.wraps(method)
    def recall(owner: Owner, *arguments: Hashable) -> tuple[T, ...]:
        # The common cases of `Memo.recall` are repeated here, because this is the linker's hottest path.
        memo = owner.memo
        key = head + arguments
        entry = memo.entries.get(key)
        if entry is None and key not in memo.active:
            return memo.fill(key, method, owner)
        if entry is None or entry[4] is not None or (depth := len(memo.active) + entry[2]) > MAX_DEPTH:
            return memo.recall(key, method, owner)
        memo.used += entry[1]
        if depth > memo.deepest:
            memo.deepest = depth
        return entry[0]

    return cast(Callable[Concatenate[Owner, P], tuple[T, ...]], recall)
