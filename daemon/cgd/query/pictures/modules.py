"""What one folder holds, and how those parts depend on each other.

Invariant: the picture is thinned to stay readable, but the lists are whole, and cycles are found
before anything is left out. A dependency is any edge from one file to another.
"""

import itertools
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from cg.protocol.operation import Request
from cgd.query import paths
from cgd.query.pictures.shapes import Arrow, Box, Picture, tail_of
from cgd.store.read import dependencies
from cgd.store.snapshot import Snapshot

_MOST_BOXES = 28
_MOST_BACK_ARROWS = 5
_FEW_ARROWS = 12
_MOST_ARROWS = 200
_EXAMPLES = 3
_SIFTINGS = 3

Pair = tuple[str, str]


class Module(Struct, kw_only=True):
    path: str
    """That of a folder ends with `/`."""
    files: int
    lines: int
    in_cycle: bool


class Dependency(Struct, kw_only=True):
    source: str
    target: str
    count: int
    """Of pairs of files."""
    examples: list[Pair]
    closes_cycle: bool
    """Without those that are marked so, no cycle would be left. They are chosen to be few and weak."""


class Modules(Picture, kw_only=True):
    folder: str
    modules: list[Module]
    dependencies: list[Dependency]


class ModulePicture(Request[Modules], kw_only=True):
    folder: str = ""
    tests: bool = False
    all_arrows: bool = False


def module_picture(snapshot: Snapshot, request: ModulePicture) -> Modules:
    folder = paths.relative(snapshot, request.folder)
    prefix = f"{folder}/" if folder else ""
    files = {file.id: file for file in dependencies.files_in(snapshot, prefix, with_tests=request.tests)}
    parts = _parts(prefix, [file.path for file in files.values()])
    part_of = {path: part for part, held in parts.items() for path in held}

    pairs: dict[Pair, list[Pair]] = {}
    for source, target in dependencies.between(snapshot, files):
        pair = files[source].path, files[target].path
        if (ends := (part_of[pair[0]], part_of[pair[1]]))[0] != ends[1]:
            pairs.setdefault(ends, []).append(pair)
    weights = {ends: len(pairs[ends]) for ends in sorted(pairs)}
    reach = _Reach(weights)
    looping = {ends: weight for ends, weight in weights.items() if reach.leads(ends[1], ends[0])}
    back, in_cycles = _feedback(looping), {source for source, _ in looping}

    lines = {file.path: file.lines for file in files.values()}
    modules = [
        Module(path=part, files=len(held), lines=sum(map(lines.__getitem__, held)), in_cycle=part in in_cycles)
        for part, held in sorted(parts.items())
    ]
    found = [
        Dependency(
            source=ends[0],
            target=ends[1],
            count=weight,
            examples=sorted(pairs[ends])[:_EXAMPLES],
            closes_cycle=ends in back,
        )
        for ends, weight in sorted(weights.items(), key=lambda each: -each[1])
    ]
    drawn = _best_connected(weights)
    boxes = [_box(module, prefix) for module in modules if module.path in drawn]
    arrows = _arrows([each for each in found if each.source in drawn and each.target in drawn], request.all_arrows)
    return Modules(folder=prefix, modules=modules, dependencies=found, boxes=boxes, arrows=arrows)


def _parts(prefix: str, files: list[str]) -> dict[str, list[str]]:
    """Group files by the entries of a folder. One that holds most of them says nothing until it is opened too."""
    parts = _entries(prefix, files)
    while parts:
        largest = max(parts, key=lambda part: (len(parts[part]), part.endswith("/")))
        if not largest.endswith("/") or len(parts[largest]) * 3 < len(files) * 2:
            break
        inner = _entries(largest, parts[largest])
        if len(parts) > 1 and len(parts) + len(inner) > _MOST_BOXES:
            break
        del parts[largest]
        parts |= inner
    return parts


def _entries(prefix: str, files: list[str]) -> dict[str, list[str]]:
    entries: dict[str, list[str]] = {}
    for path in files:
        name, slash, _ = path.removeprefix(prefix).partition("/")
        entries.setdefault(prefix + name + slash, []).append(path)
    return entries


class _Reach:
    """Which parts lead to which, by any number of steps."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._bits: dict[str, int] = {}
        self._reached: dict[str, int] = {}
        for source, target in pairs:
            self._reached[source] = self._reached.get(source, 0) | self._bits.setdefault(target, 1 << len(self._bits))
        for via in self._reached.keys() & self._bits.keys():
            bit, onward = self._bits[via], self._reached[via]
            for source, reached in self._reached.items():
                if reached & bit:
                    self._reached[source] = reached | onward

    def leads(self, source: str, target: str) -> bool:
        return bool(self._reached.get(source, 0) & self._bits.get(target, 0))


def _feedback(weights: dict[Pair, int]) -> set[Pair]:
    """Order the parts, users above what they use, and return the dependencies that still point up."""
    pull: dict[str, Counter[str]] = {part: Counter() for ends in weights for part in ends}
    for (source, target), weight in weights.items():
        pull[source][target] += weight  # How much more the one uses the other than the other way round.
        pull[target][source] -= weight
    order = sorted(pull, key=lambda part: -pull[part].total())
    for part in order * _SIFTINGS:  # The best order is too costly to find. Moving each to its best place comes close.
        order.remove(part)
        costs = list(itertools.accumulate((pull[part].get(other, 0) for other in order), initial=0))
        order.insert(costs.index(min(costs)), part)
    rank = {part: place for place, part in enumerate(order)}
    return {(source, target) for source, target in weights if rank[source] > rank[target]}


def _best_connected(weights: dict[Pair, int]) -> set[str]:
    ties: Counter[str] = Counter()
    for ends, weight in weights.items():
        ties.update(dict.fromkeys(ends, weight))
    return {part for part, _ in ties.most_common(_MOST_BOXES)}


def _arrows(found: list[Dependency], everything: bool) -> list[Arrow]:
    """Leave out the weaker of those that close cycles, and each other one that a longer way implies."""
    onward = [each for each in found if not each.closes_cycle]
    back = [each for each in found if each.closes_cycle]
    if not everything and len(found) > _FEW_ARROWS:
        reach = _Reach((each.source, each.target) for each in onward)
        onward = [
            each
            for each in onward
            if not any(step.source == each.source and reach.leads(step.target, each.target) for step in onward)
        ]
        back = back[:_MOST_BACK_ARROWS]
    return [
        Arrow(
            source=each.source,
            target=each.target,
            kind="cycle" if each.closes_cycle else "direct",
            count=each.count,
            goes_back=each.closes_cycle,
        )
        for each in sorted([*onward, *back], key=lambda each: -each.count)[:_MOST_ARROWS]
    ]


def _box(module: Module, prefix: str) -> Box:
    is_folder = module.path.endswith("/")
    size, unit = (module.files, "file") if is_folder else (module.lines, "line")
    return Box(
        id=module.path,
        kind="folder" if is_folder else "file",
        label=tail_of(module.path.removeprefix(prefix)),
        detail=f"{size:,} {unit}{'s' * (size != 1)}" + " · in a cycle" * module.in_cycle,
        subject=module.path,
        marks=["cycle"] * module.in_cycle,
    )
