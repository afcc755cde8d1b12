"""What a performance benchmark reports, and how it times.

Invariant: a figure is judged only against another from the same run, so targets hold on any machine.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import corpora


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    beside: str = ""
    """What `other` is the figure of."""
    other: float | None = None
    most: float | None = None
    """The greatest ratio to `other` that meets the target."""

    @property
    def misses(self) -> bool:
        return self.most is not None and self.other is not None and self.value > self.most * self.other

    def cells(self) -> list[str]:
        if self.other is None:
            return [self.what, self._amount(self.value), "", "", ""]
        ratio = f"{self.value / self.other:.2f}" if self.other else ""
        target = "" if self.most is None else f"{self.most:g}{' **missed**' * self.misses}"
        return [self.what, self._amount(self.value), f"{self.beside}: {self._amount(self.other)}", ratio, target]

    def _amount(self, value: float) -> str:
        return f"{value:,.{0 if value >= 100 or value == int(value) else 1 if value >= 1 else 2}f} {self.unit}".strip()


def seconds(action: Callable[..., object], *arguments: object) -> float:
    begin = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - begin


def tree(name: str) -> Path:
    """Return the shared copy of a code base of either benchmark."""
    folder = "speed" if (corpora.DATA / "speed" / f"{name}.json").exists() else "calls"
    return corpora.tree(corpora.recipes(corpora.DATA / folder, [name])[0])
