"""Call edges against a compiler's answers.

Invariant: an edge is right, wrong or unjudged, and only the compiler's word makes it one of the first two.
"""

import csv
import gzip
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tools import Call, Symbol


class Declaration(NamedTuple):
    file: str
    line: int
    name: str


class Site(NamedTuple):
    """A call as the compiler sees it. Without targets, it leaves the code base."""

    file: str
    first_line: int
    line: int
    """Of the callee's name."""
    name: str
    targets: tuple[Declaration, ...]
    """Any of them will do: a prototype or its definition, a class or its constructor."""

    def reaches(self, symbol: Symbol) -> bool:
        return any(
            file == symbol.file and name == symbol.name and symbol.start_line <= line <= symbol.end_line
            for file, line, name in self.targets
        )

    def is_about(self, symbol: Symbol) -> bool:
        return symbol.name == self.name or any(symbol.name == target.name for target in self.targets)


class Score(NamedTuple):
    right: int
    wrong: list[Call]
    unjudged: list[Call]
    found: int
    missed: list[Site]

    @property
    def sites(self) -> int:
        return self.found + len(self.missed)

    @property
    def precision(self) -> float:
        return self.right / max(1, self.right + len(self.wrong))

    @property
    def recall(self) -> float:
        return self.found / max(1, self.sites)

    @property
    def share_unjudged(self) -> float:
        return len(self.unjudged) / max(1, self.right + len(self.wrong) + len(self.unjudged))


def read_sites(path: Path) -> list[Site]:
    """Read what an oracle printed, compressed with gzip."""
    with gzip.open(path, "rt", encoding="utf-8", newline="") as stream:
        return [
            Site(row["file"], int(row["first_line"]), int(row["line"]), row["name"], _targets(row["targets"]))
            for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def _targets(text: str) -> tuple[Declaration, ...]:
    parts = [] if text == "external" else [each.split(":", 2) for each in text.split(";")]
    return tuple(Declaration(file, int(line), name) for file, line, name in parts)


def score(sites: list[Site], calls: Iterable[Call]) -> Score:
    """Judge each edge by the sites on its line. One that no site there is about is not judged."""
    on_line = defaultdict(list)
    for site in sites:
        for line in range(site.first_line, site.line + 1):
            on_line[site.file, line].append(site)
    right, wrong, unjudged = 0, [], []
    found: set[Site] = set()
    for call in sorted(calls):
        nearby = on_line.get((call.source.file, call.line), [])
        if reached := [site for site in nearby if site.reaches(call.target)]:
            right += 1
            found.update(reached)
        elif any(site.is_about(call.target) for site in nearby):
            wrong.append(call)
        else:
            unjudged.append(call)
    missed = [site for site in dict.fromkeys(sites) if site.targets and site not in found]
    return Score(right, wrong, unjudged, len(found), missed)
