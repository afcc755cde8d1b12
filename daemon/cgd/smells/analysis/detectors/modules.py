"""The smells of a module, and of its place among the others.

Invariant: only dependencies within the project count.
"""

from collections.abc import Iterator

from cgd.facts import Edge
from cgd.smells.analysis.dependencies import Module, modules_of
from cgd.smells.analysis.findings import Finding
from cgd.smells.analysis.project import Node, Project

_USERS_OF_A_STABLE_MODULE = 5
_FACADE_LINES_A_DEPENDENCY = 6
_WIDE_SIGNATURE = 4


def long_file(project: Project, most: int) -> Iterator[Finding]:
    for file in project.files:
        # A file of nothing but declarations or data is looked up, not read.
        if (lines := file.measures.lines) > most and any(
            node.part.body and node.part.body.lines for node in file.nodes
        ):
            yield Finding(file.nodes[0], lines, f"The file has {lines:,} lines of code")


def god_object(project: Project, most: int) -> Iterator[Finding]:
    for file in project.files:
        top = [node.part for node in file.nodes if node.parent is file.nodes[0] and not node.part.container]
        names = {
            part.name for part in top if part.body and part.body.lines and not (part.is_private or part.is_anonymous)
        }
        if len(names) > most:
            yield Finding(file.nodes[0], len(names), f"The module has {len(names)} public functions")


def hub_like_dependency(project: Project, most: int) -> Iterator[Finding]:
    for module in modules_of(project):
        users, needs = len(module.needed_by), len(module.needs)
        if min(users, needs) > most and not _is_facade(module):
            message = f"`{module.name}` depends on {needs} modules, and {users} depend on it"
            related = [dependency.span for dependency in module.needs.values()]
            yield Finding(module.node, min(users, needs), message, related=related)


def _is_facade(module: Module) -> bool:
    """Gathering other modules' names is what such a module is for."""
    lines = sum(node.part.body.lines for file in module.files for node in file.nodes if node.part.body)
    return lines < len(module.needs) * _FACADE_LINES_A_DEPENDENCY


def unstable_dependency(project: Project, most: int) -> Iterator[Finding]:
    for module in modules_of(project):
        if len(module.needed_by) >= _USERS_OF_A_STABLE_MODULE and module.needs:
            other = max(module.needs, key=lambda each: each.instability)
            if (gap := other.instability - module.instability) > most and module.needs[other].uses:
                message = (
                    f"`{module.name}`, which {len(module.needed_by)} modules rely on, has an instability of"
                    f" {module.instability}%, and depends on `{other.name}`, with {other.instability}%"
                )
                yield Finding(module.node, gap, message, module.needs[other].span, [other.node.span])


def shotgun_surgery(project: Project, most: int) -> Iterator[Finding]:
    """Being much used is no smell. It is one when every caller must spell out a wide signature."""
    callers: dict[Node, dict[Node, int]] = {}
    for node in project.nodes:
        for use in node.uses:
            body = use.target.part.body
            if (
                use.kind == Edge.CALLS
                and body
                and body.required >= _WIDE_SIGNATURE
                and use.target.file is not node.file
            ):
                callers.setdefault(use.target, {}).setdefault(node.file.nodes[0], use.line)
    for target, files in callers.items():
        if len(files) > most:
            message = f"{target.label} has a wide signature, and is called from {len(files)} other files"
            yield Finding(target, len(files), message, related=[each.file.span(line) for each, line in files.items()])
