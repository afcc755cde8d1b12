"""The smells of one function.

Invariant: a signature is blamed only where it was chosen, not where a base class or a framework dictates it.
"""

from collections import Counter
from collections.abc import Iterator

from cgd.smells.analysis.findings import Finding
from cgd.smells.analysis.project import Node, Project

_SWAPPABLE = 3


def chose_its_signature(node: Node) -> bool:
    return not (node.overrides or node.part.is_decorated or node.part.is_anonymous)


def long_method(project: Project, most: int) -> Iterator[Finding]:
    for node, body in project.functions:
        # Short cases, and code with no decision in it, read as a list.
        if (tangled := body.lines - body.flat_lines) > most and body.complexity > 1:
            message = f"{node.label} has {body.lines} lines of code"
            yield Finding(node, body.lines, message, weight=tangled / max(1, most))


def long_parameter_list(project: Project, most: int) -> Iterator[Finding]:
    for node, body in project.functions:
        if (count := body.required) > most and chose_its_signature(node):
            yield Finding(node, count, f"{node.label} needs {count} arguments by position")


def high_cyclomatic_complexity(project: Project, most: int) -> Iterator[Finding]:
    for node, body in project.functions:
        if (tangled := body.complexity - body.flat_paths) > most:
            message = f"{node.label} has {body.complexity} independent paths"
            yield Finding(node, body.complexity, message, weight=tangled / max(1, most))


def too_many_branches(project: Project, most: int) -> Iterator[Finding]:
    for node, body in project.functions:
        if body.branches > most:
            yield Finding(node, body.branches, f"{node.label} has {body.branches} branching statements")


def deep_nesting(project: Project, most: int) -> Iterator[Finding]:
    for node, body in project.functions:
        if body.nesting > most:
            yield Finding(
                node,
                body.nesting,
                f"{node.label} nests {body.nesting} levels deep",
                related=[node.file.span(body.deepest_line)],
                weight=(body.nesting / max(1, most)) ** 2,  # Each level costs the reader more than the last.
            )


def switch_statements(project: Project, most: int) -> Iterator[Finding]:
    for node, body in project.functions:
        if (dispatch := body.dispatch) and dispatch.arms > most:
            how = f"tests `{dispatch.subject}` in {dispatch.arms} arms"
            how = how if dispatch.subject else f"has a switch with {dispatch.arms} long cases"
            yield Finding(node, dispatch.arms, f"{node.label} {how}", node.file.span(*dispatch.lines))


def message_chains(project: Project, most: int) -> Iterator[Finding]:
    for node, body in project.functions:
        long = [(len(_types_reached(node, line, names)), line, names) for line, names in body.chains]
        if long := sorted((each for each in long if each[0] > most), key=lambda each: (-each[0], each[1])):
            count, line, names = long[0]
            others = [node.file.span(other) for other in sorted({each[1] for each in long} - {line})]
            message = f"{node.label} reaches through {count} other types in `{'.'.join(names)}`"
            yield Finding(node, count, message, node.file.span(line), others)


def _types_reached(node: Node, line: int, names: list[str]) -> set[Node]:
    """Modules are no objects, and a fluent interface stays on one type, so neither adds up."""
    near = [use.target for use in node.uses if line - len(names) < use.line <= line and use.target.part.name in names]
    owners = {target.part.name: target.owner for target in near if target.owner}
    return set(owners.values()) - set(node.owner.lineage() if node.owner else ())


def primitive_obsession(project: Project, most: int) -> Iterator[Finding]:
    for node, body in project.functions:
        if len(body.primitives) > most and body.required > most and chose_its_signature(node):
            kind, alike = Counter(body.primitives).most_common(1)[0]
            if alike >= _SWAPPABLE:
                message = f"{node.label} takes {len(body.primitives)} primitives by position, {alike} of them `{kind}`"
                yield Finding(node, len(body.primitives), message)


def excessive_comments(project: Project, most: int) -> Iterator[Finding]:
    for node, body in project.functions:
        if body.comments > max(most, body.lines):
            message = f"{node.label} has {body.comments} lines of comments to {body.lines} of code"
            yield Finding(node, body.comments, message)
