"""The examined files' measures, joined to the graph.

Invariant: every list is in the order of paths and lines, never of row ids, so history does not show.
"""

from __future__ import annotations

import functools
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cg.protocol.smells import Span
from cgd.facts import Edge
from cgd.languages.shape import Shape, shape_of
from cgd.smells.analysis.measurer import Contents
from cgd.smells.analysis.measures import Body, Measures, Part
from cgd.store.read import smells as stored
from cgd.store.read.smells import ProjectFile
from cgd.store.snapshot import Snapshot

_NO_SHAPE = Shape(query="", entry_files="")
_INHERITS = (Edge.EXTENDS, Edge.IMPLEMENTS)


class Use(NamedTuple):
    line: int
    kind: int
    target: Node
    manner: int


@dataclass(eq=False)
class File:
    row: ProjectFile
    measures: Measures
    shape: Shape
    nodes: list[Node] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.row.path

    def span(self, first: int, last: int | None = None) -> Span:
        return Span(file=self.path, start_line=first, end_line=max(first, last or first))


@dataclass(eq=False, slots=True)
class Node:
    part: Part
    file: File
    key: int
    parent: Node | None
    owner: Node | None = None
    """The type that it is a member of, even if it is written apart from that."""
    members: list[Node] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    is_overridden: bool = False
    overrides: bool = False

    @property
    def id(self) -> str:
        return f"{self.file.path}#{self.part.local_id}" if self.part.local_id else self.file.path

    @property
    def label(self) -> str:
        if self.part.is_anonymous:
            around = self.parent
            while around and around.part.is_anonymous:
                around = around.parent
            return f"a function in {around.label}" if around and around.parent else "a function"
        return f"`{self.part.local_id.partition('~')[0] or self.file.path}`"

    @property
    def span(self) -> Span:
        return self.file.span(self.part.start_line, self.part.end_line)

    @property
    def is_constructor(self) -> bool:
        return self.part.kind == "constructor"

    @property
    def is_called_unseen(self) -> bool:
        return re.fullmatch(self.file.shape.called_unseen, self.part.name) is not None

    def bases(self) -> list[Node]:
        return [use.target for use in self.uses if use.kind in _INHERITS]

    def lineage(self) -> list[Node]:
        """Return a type and all its ancestors in the project."""
        found = [self]
        for each in found:
            found += [base for base in dict.fromkeys(each.bases()) if base not in found]
        return found

    def has_unseen_base(self) -> bool:
        """Whether a type outside the project may call its members, and dictate their form."""
        return any(each.part.bases > len(each.bases()) for each in self.lineage())

    def methods(self) -> list[tuple[Node, Body]]:
        return [(each, each.part.body) for each in self.members if each.part.body and each.part.body.lines]


class Project:
    def __init__(
        self,
        snapshot: Snapshot,
        contents: Contents,
        listed: list[ProjectFile],
        measured: dict[str, Measures],
        *,
        with_tests: bool,
    ) -> None:
        self.snapshot, self.contents, self.listed = snapshot, contents, listed
        rows = [row for row in listed if row.path in measured]
        self.files = [File(row, measured[row.path], shape_of(str(row.language)) or _NO_SHAPE) for row in rows]
        for file in self.files:
            self._add_nodes(file, with_tests=with_tests)
        self.nodes = [node for file in self.files for node in file.nodes]
        self._add_uses()
        self._add_members()

    @functools.cached_property
    def functions(self) -> list[tuple[Node, Body]]:
        """Those that have code, or that set the signature for their overrides."""
        return [(node, body) for node in self.nodes if (body := node.part.body) and (body.lines or node.is_overridden)]

    @functools.cached_property
    def types(self) -> list[Node]:
        return [node for node in self.nodes if node.part.sort == "type"]

    def _add_nodes(self, file: File, *, with_tests: bool) -> None:
        slots = stored.slots(self.snapshot, file.row.key)
        by_index: dict[int, Node] = {}
        for part in file.measures.parts:
            if with_tests or not part.is_test or not part.index:
                by_index[part.index] = Node(part, file, file.row.key + slots[part.index], by_index.get(part.parent))
        file.nodes = list(by_index.values())

    def _add_uses(self) -> None:
        by_key = {node.key: node for node in self.nodes if not node.part.is_anonymous}
        edges = stored.edges_from(self.snapshot, [file.row.key for file in self.files])
        for source_key, line, kind, target_key, manner in edges:
            source, target = by_key.get(source_key), by_key.get(target_key)
            if source and target:
                source.uses.append(Use(line, kind, target, manner))
            if source and kind == Edge.OVERRIDES:
                source.overrides = True
                if target:
                    target.is_overridden = True
        for node in self.nodes:
            if len(node.uses) > 1:
                node.uses.sort(key=lambda use: (use.line, use.kind, use.target.file.row.path, use.target.part.index))

    def _add_members(self) -> None:
        named: dict[tuple[str, str], list[Node]] = {}
        for node in self.nodes:
            if node.part.sort != "type" and (node.part.container or not node.part.body):
                continue  # A function stays, since it may be a constructor that is given methods.
            for place in _places(node):
                named.setdefault((place, node.part.name), []).append(node)
        for node in self.nodes:
            if node.parent is None or node.part.is_anonymous or node.part.sort == "type":
                continue
            if node.parent.part.sort == "type":
                node.owner = node.parent
            elif node.part.container and node.parent.part.sort != "function":
                namesakes = (named.get((place, node.part.container), []) for place in _places(node))
                node.owner = next((found[0] for found in namesakes if len(found) == 1), None)
            if node.owner:
                node.owner.members.append(node)


def _places(node: Node) -> Iterator[str]:
    yield node.file.path
    yield posixpath.dirname(node.file.path)
