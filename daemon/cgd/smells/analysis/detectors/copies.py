"""What is written more than once: code, helpers and lists of parameters.

Invariant: all the copies of one thing are one finding, and a shared name alone never makes a copy.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from cg.protocol.smells import Span
from cgd.smells.analysis.detectors.functions import chose_its_signature
from cgd.smells.analysis.findings import Finding, listed
from cgd.smells.analysis.measures import Body
from cgd.smells.analysis.project import Node, Project

_DISTINCT_SHARE = 0.7
_LINES_OF_A_HELPER = 3
_LIKENESS = 0.6
_FUNCTIONS_OF_A_CLUMP = 4
_MOST_COMPARED = 200


class _Copy(NamedTuple):
    node: Node
    body: Body
    start: int
    """Among the body's prints."""

    def print_at(self, offset: int) -> int | None:
        return self.body.prints[self.start + offset] if self.start + offset < len(self.body.prints) else None

    def span(self, length: int) -> Span:
        return self.node.file.span(self.body.print_lines[self.start], self.body.print_lines[self.start + length - 1])


def duplicate_code(project: Project, most: int) -> Iterator[Finding]:
    windows: dict[tuple[int, ...], list[_Copy]] = {}
    for node, body in project.functions:
        for start in range(len(body.prints) - most):
            windows.setdefault(tuple(body.prints[start : start + most + 1]), []).append(_Copy(node, body, start))
    reported: set[tuple[Node, int]] = set()
    for window, places in windows.items():
        # Lines that repeat among themselves are a list, which would match any other.
        if len(places) < 2 or len(set(window)) < len(window) * _DISTINCT_SHARE:
            continue
        copies = _apart(places, len(window))
        if len(copies) < 2 or all((copy.node, copy.start) in reported for copy in copies[1:]):
            continue
        length = len(window)
        while copies[0].print_at(length) is not None and len({copy.print_at(length) for copy in copies}) == 1:
            if len(_apart(copies, length + 1)) < len(copies):
                break
            length += 1
        reported.update((copy.node, copy.start + offset) for copy in copies for offset in range(length))
        first, *others = copies
        where = others[0].node.label if len(others) == 1 else f"{len(others)} other places"
        yield Finding(
            first.node,
            length,
            f"{first.node.label} has {length} lines that are repeated in {where}",
            first.span(length),
            [copy.span(length) for copy in others],
            weight=(length * len(others) / (most + 1)) ** 0.5,
            group=[copy.node for copy in others],
        )


def _apart(copies: list[_Copy], length: int) -> list[_Copy]:
    kept = copies[:1]
    for copy in copies[1:]:
        if copy.node is not kept[-1].node or copy.start >= kept[-1].start + length:
            kept.append(copy)
    return kept


def scattered_functionality(project: Project, most: int) -> Iterator[Finding]:
    namesakes: dict[str, list[tuple[Node, set[int]]]] = {}
    for node, body in project.functions:
        is_free = node.parent is node.file.nodes[0] and not node.part.container and chose_its_signature(node)
        if is_free and len(set(body.prints)) >= _LINES_OF_A_HELPER and not node.is_called_unseen:
            namesakes.setdefault(node.part.name.strip("_"), []).append((node, set(body.prints)))
    for versions in namesakes.values():
        if len(versions) <= most:
            continue
        groups = (
            [node for node, other in versions if _are_alike(prints, other)] for _, prints in versions[:_MOST_COMPARED]
        )
        first, *others = {node.file: node for node in max(groups, key=len)}.values()
        if others and len(others) >= most:
            message = f"{first.label} is written in much the same way in {len(others) + 1} modules"
            related = [node.span for node in others]
            yield Finding(
                first, len(others) + 1, message, related=related, weight=(len(others) + 1) / (most + 1), group=others
            )


def _are_alike(one: set[int], other: set[int]) -> bool:
    return len(one & other) >= len(one | other) * _LIKENESS


def data_clumps(project: Project, most: int) -> Iterator[Finding]:
    signatures = {
        node: frozenset(name for name in body.parameters[: body.required] if name.strip("_"))
        for node, body in project.functions
        if body.required > most and chose_its_signature(node) and not node.is_overridden
    }
    takers: dict[str, list[Node]] = {}
    for node, names in signatures.items():
        for name in names:
            takers.setdefault(name, []).append(node)
    clumps: set[frozenset[str]] = set()
    for nodes in takers.values():
        distinct = list(dict.fromkeys(signatures[node] for node in nodes))[:_MOST_COMPARED]
        clumps.update(
            names for names in [*distinct, *(a & b for a, b in combinations(distinct, 2))] if len(names) > most
        )
    shared = {names: [node for node in takers[min(names)] if names <= signatures[node]] for names in clumps}
    taken: set[Node] = set()
    for names in sorted(shared, key=lambda names: (-len(names) * len(shared[names]), sorted(names))):
        nodes = [node for node in shared[names] if node not in taken]
        if len({node.part.name for node in nodes}) >= _FUNCTIONS_OF_A_CLUMP and _pass_it_on(nodes):
            taken.update(nodes)
            first, *others = nodes
            message = f"{listed(sorted(names), len(names))} are passed together to {len(nodes)} functions"
            weight = (len(names) * len(nodes) / ((most + 1) * _FUNCTIONS_OF_A_CLUMP)) ** 0.5
            yield Finding(
                first, len(names), message, related=[node.span for node in others], weight=weight, group=others
            )


def _pass_it_on(nodes: list[Node]) -> bool:
    """Functions that never call each other only share a callback's signature, which is not theirs to change."""
    group = set(nodes)
    return sum(any(use.target in group and use.target is not node for use in node.uses) for node in nodes) > 1
