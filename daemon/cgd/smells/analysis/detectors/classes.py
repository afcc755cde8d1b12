"""The smells of one class.

Invariant: coupling is counted on linked edges between members of the project's own types, so
modules, built-ins, other people's code and annotations never count.
"""

import re
from collections import Counter
from collections.abc import Iterator

from cgd.facts import Edge
from cgd.smells.analysis.findings import Finding, listed
from cgd.smells.analysis.project import Node, Project

_LINES_OF_AN_ACCESSOR = 2
_LINES_OF_LOGIC = 6
_METHODS_OF_A_VISITOR = 20
_FIRST_WORD = re.compile(r"_*[A-Z]?[a-z]*")
_METHODS_OF_A_GROUP = 3
_FIELDS_OF_A_GROUP = 2
_FORWARDING_SHARE = 0.75
_ENVY_RATIO = 3


def large_class(project: Project, most: int) -> Iterator[Finding]:
    for node in project.types:
        methods = node.methods()
        verbs = Counter(_FIRST_WORD.findall(method.part.name)[0] for method, _ in methods)
        heavy = [method.part.name for method, body in methods if body.lines >= _LINES_OF_LOGIC]
        count = sum(verbs[_FIRST_WORD.findall(name)[0]] < _METHODS_OF_A_VISITOR for name in heavy)
        if count > most and node.part.kind != "enum":  # Its methods are shared out among its constants.
            lines = sum(body.lines for _, body in methods)
            yield Finding(node, count, f"{node.label} has {count} methods with logic, and {lines:,} lines of code")


def large_class_size2(project: Project, most: int) -> Iterator[Finding]:
    for node in project.types:
        fields, methods = len(_fields(node)), len(node.methods())
        if fields + methods > most and methods and node.part.kind != "enum":
            yield Finding(node, fields + methods, f"{node.label} has {methods} methods and {fields} fields")


def _fields(node: Node) -> list[Node]:
    return [member for member in node.members if member.part.sort == "field"]


def high_lcom(project: Project, most: int) -> Iterator[Finding]:
    for node in project.types:
        # Inherited code, which may join the groups, is not looked at.
        if len(node.members) >= _METHODS_OF_A_GROUP + _FIELDS_OF_A_GROUP and not node.part.bases:
            groups = [methods for group in _connected_members(node) if (methods := _methods_if_a_class(group))]
            if len(groups) > most:
                named = "; ".join(listed((method.part.name for method in group), 3) for group in groups)
                message = f"{node.label} is {len(groups)} groups of methods that share no field or call: {named}"
                related = [group[0].span for group in groups]
                yield Finding(node, len(groups), message, related=related, weight=len(groups) / (most + 1))


def _connected_members(node: Node) -> list[list[Node]]:
    """A constructor touches every field, so it joins nothing."""
    groups = {member: {member} for member in node.members if not member.is_constructor}
    for member in groups:
        for use in member.uses:
            if use.target in groups and groups[use.target] is not groups[member]:
                joined = groups[member] | groups[use.target]
                groups.update(dict.fromkeys(joined, joined))
    ordered: dict[int, list[Node]] = {}
    for member, group in groups.items():
        ordered.setdefault(id(group), []).append(member)
    return list(ordered.values())


def _methods_if_a_class(group: list[Node]) -> list[Node]:
    methods = [each for each in group if each.part.body and each.part.body.lines > _LINES_OF_AN_ACCESSOR]
    fields = sum(each.part.sort == "field" for each in group)
    return methods if len(methods) >= _METHODS_OF_A_GROUP and fields >= _FIELDS_OF_A_GROUP else []


def high_cbo(project: Project, most: int) -> Iterator[Finding]:
    for node in project.types:
        uses = [use for member in node.members for use in member.uses]
        used = Counter(use.target if use.kind == Edge.INSTANTIATES else use.target.owner for use in uses)
        kin = node.lineage()
        others = [other for other, _ in used.most_common() if other and other not in kin]
        if len(others) > most:
            message = f"{node.label} uses {len(others)} other classes"
            yield Finding(node, len(others), message, related=[other.span for other in others])


def feature_envy(project: Project, most: int) -> Iterator[Finding]:
    for node, _ in project.functions:
        if node.owner is None or node.is_constructor or node.overrides or len(node.uses) <= most:
            continue
        kin = node.owner.lineage()
        made = {use.target for use in node.uses if use.kind == Edge.INSTANTIATES}
        owners = Counter(target.owner for target in dict.fromkeys(use.target for use in node.uses) if target.owner)
        own = sum(count for owner, count in owners.items() if owner in kin)
        for other, count in owners.most_common(1):
            is_foreign = other not in kin and other not in made and node.owner not in other.lineage()
            # A record or an interface is meant to be read by others, and cannot take the method in.
            if is_foreign and count > most and count >= own * _ENVY_RATIO and other.methods():
                message = f"{node.label} uses {count} members of {other.label}, and {own} of its own class"
                yield Finding(node, count, message, related=[other.span])


def middle_man(project: Project, most: int) -> Iterator[Finding]:
    for node in project.types:
        methods = [(method, body) for method, body in node.methods() if not method.is_constructor]
        # Forwarding is the very job of a class that adapts an object to an interface.
        if len(methods) <= most or node.part.bases or node.bases():
            continue
        fields = {each.part.name for each in _fields(node)}
        receivers = Counter(body.forwards_to for method, body in methods if not method.is_overridden)
        for field, count in receivers.most_common(1):
            if field in fields and count > most and count >= len(methods) * _FORWARDING_SHARE:
                message = f"{count} of the {len(methods)} methods of {node.label} only pass the call on to `{field}`"
                yield Finding(node, count, message)


def temporary_field(project: Project, most: int) -> Iterator[Finding]:
    users: dict[Node, set[Node]] = {}
    for node in project.nodes:
        for use in node.uses:
            if use.target.part.sort == "field":
                users.setdefault(use.target, set()).add(node)
    for node in project.types:
        working = [method for method, _ in node.methods() if not method.is_constructor]
        passing = [
            field
            for field in _fields(node)
            for method in working
            if users.get(field) == {method} and _is_declared_in(field, method)
        ]
        if len(passing) > most and not node.has_unseen_base():
            names = listed(field.part.name for field in passing)
            message = f"{node.label} has fields that only the method which sets them uses: {names}"
            yield Finding(node, len(passing), message, related=[field.span for field in passing])


def _is_declared_in(field: Node, method: Node) -> bool:
    return field.file is method.file and method.part.start_line <= field.part.start_line <= method.part.end_line


def deep_inheritance(project: Project, most: int) -> Iterator[Finding]:
    """Only the first class past the threshold is reported: its subclasses have the same cure."""
    chains: dict[Node, list[Node]] = {}

    def ancestors(node: Node) -> list[Node]:
        if node not in chains:
            chains[node] = []  # Broken code may inherit in a circle.
            bases = [use.target for use in node.uses if use.kind == Edge.EXTENDS and use.target.part.kind == "class"]
            chains[node] = max(([base, *ancestors(base)] for base in bases), key=len, default=[])
        return chains[node]

    for node in project.types:
        # A tree of classes without code, such as exceptions, is only a classification.
        if len(chain := ancestors(node)) == most + 1 and sum(bool(each.methods()) for each in chain) > most // 2:
            message = f"{node.label} inherits through {listed((each.part.name for each in chain), len(chain))}"
            yield Finding(node, len(chain), message, related=[each.span for each in chain])
