"""Which module depends on which. A module is a file or a folder, as its language has it.

Invariant: an import that only a type checker reads is no dependency.
"""

import functools
import math
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field

from cg.protocol.smells import Span
from cgd.facts import Edge, Manner, Runs
from cgd.smells.analysis.measures import Lines
from cgd.smells.analysis.project import File, Node, Project, Use


@dataclass(eq=False)
class Dependency:
    source: Node
    line: int
    """Where it is first written."""
    is_deferred: bool
    """Whether it is written only in functions, and so does not bear on loading."""
    uses: int = 0
    """How many calls and references need it."""

    @property
    def cost(self) -> float:
        """Of cutting it. One with no use in sight passes names on, or is there for what loading does."""
        return self.uses or math.inf

    @property
    def span(self) -> Span:
        return self.source.file.span(self.line)


@dataclass(eq=False)
class Module:
    name: str
    files: list[File] = field(default_factory=list)
    needs: dict["Module", Dependency] = field(default_factory=dict)
    needed_by: list["Module"] = field(default_factory=list)

    @property
    def node(self) -> Node:
        return self.files[0].nodes[0]

    @property
    def instability(self) -> int:
        """The share of its dependencies that lead outwards, in percent."""
        return 100 * len(self.needs) // max(1, len(self.needs) + len(self.needed_by))


@functools.lru_cache(maxsize=1)
def modules_of(project: Project) -> list[Module]:
    by_name: dict[str, Module] = {}
    by_file: dict[File, Module] = {}
    for file in project.files:
        name = file.path if file.shape.module == "file" else f"{posixpath.dirname(file.path) or '.'}/"
        by_file[file] = by_name.setdefault(name, Module(name))
        by_file[file].files.append(file)
    for file, module in by_file.items():
        for node, use in _depending_uses(file):
            if (other := by_file[use.target.file]) is module:
                continue
            is_deferred = file.shape.module == "file" and _is_in_function(node, use.line)
            if other not in module.needs:
                other.needed_by.append(module)
            if other not in module.needs or (module.needs[other].is_deferred and not is_deferred):
                module.needs[other] = Dependency(node, use.line, is_deferred)
    for file, module in by_file.items():
        _count_uses(file, module, by_file)
    return list(by_name.values())


def _count_uses(file: File, module: Module, by_file: dict[File, Module]) -> None:
    """A name counts for the module that it was imported from, which may only pass it on."""
    uses = [use for node in file.nodes for use in node.uses]
    imported = {use.line: by_file[use.target.file] for use in uses if use.kind == Edge.IMPORTS}
    sources = {
        use.target: imported.get((_span_around(use.line, file.measures.imports) or (use.line,))[0])
        for use in uses
        if use.manner == Manner.IMPORTED
    }
    for use in uses:
        source = sources.get(use.target) or by_file[use.target.file]
        if use.kind != Edge.IMPORTS and use.manner != Manner.IMPORTED and source in module.needs:
            module.needs[source].uses += 1


def _is_in_function(node: Node, line: int) -> bool:
    functions = (each.part for each in node.file.nodes if each.part.sort == "function")
    return any(part.start_line <= line <= part.end_line for part in functions)


def _depending_uses(file: File) -> Iterator[tuple[Node, Use]]:
    if file.shape.module == "folder":
        yield from ((node, use) for node in file.nodes for use in node.uses if _is_written_use(use))
        return
    statements: dict[Lines, list[tuple[Node, Use]]] = {}
    for node in file.nodes:
        for use in node.uses:
            is_import = use.kind == Edge.IMPORTS or use.manner == Manner.IMPORTED
            if is_import and not _span_around(use.line, file.measures.type_only):
                lines = _span_around(use.line, file.measures.imports) or (use.line, use.line)
                statements.setdefault(lines, []).append((node, use))
    for lines in sorted(statements):
        yield from _needed_imports(file, statements[lines])


def _is_written_use(use: Use) -> bool:
    """An interface may be implemented, and its methods overridden, without being named."""
    return use.kind not in (Edge.IMPORTS, Edge.IMPLEMENTS, Edge.OVERRIDES)


def _span_around(line: int, spans: list[Lines]) -> Lines | None:
    return next((span for span in spans if span[0] <= line <= span[1]), None)


def _needed_imports(file: File, statement: list[tuple[Node, Use]]) -> list[tuple[Node, Use]]:
    imports = [(node, use) for node, use in statement if use.kind == Edge.IMPORTS]
    names = [use.target for _, use in statement if use.kind != Edge.IMPORTS and use.target.part.sort != "file"]
    if names or len({use.target for _, use in imports}) < 2:
        return imports
    # It takes only modules from a package, whose own file is then merely on the way to them.
    packages = [use.target.file for _, use in imports if use.target.file.row.runs & Runs.FIRST]
    package = min(packages, key=lambda each: each.path.count("/"), default=None)
    return [(node, use) for node, use in imports if use.target.file is not package]
