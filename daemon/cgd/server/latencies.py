"""How long requests took.

Invariant: memory is bounded, however long the daemon runs.
"""

import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager

from cg.protocol.inside import Latency

_KEPT = 1000


class Latencies:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._latest: dict[str, deque[float]] = {}

    @contextmanager
    def timing(self, operation: str) -> Iterator[None]:
        """Time a request, unless it fails or is cancelled."""
        began = time.perf_counter()
        yield
        self._counts[operation] += 1
        self._latest.setdefault(operation, deque(maxlen=_KEPT)).append((time.perf_counter() - began) * 1000)

    def summary(self) -> list[Latency]:
        found = []
        for operation, count in self._counts.most_common():
            times = sorted(self._latest[operation])
            median, p99, slowest = (
                round(times[min(int(len(times) * share), len(times) - 1)], 1) for share in (0.5, 0.99, 1)
            )
            found.append(Latency(operation=operation, requests=count, median_ms=median, p99_ms=p99, slowest_ms=slowest))
        return found
