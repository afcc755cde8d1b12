"""Dart's types and parameter lists, as expressions.

Invariant: the grammar has no node for a type, so one is read from a run of siblings. A nullable
type is the type itself.
"""

from collections.abc import Iterable

from tree_sitter import Node

from cgd.facts import Builtin, Edge, Expr, Generic, InstanceOf, Member, Name, Parameter, Role, Takes
from cgd.languages.typed import TypedWalker, child_of_type, children_of_type
from cgd.languages.walker import line_of

TYPE_PARTS = frozenset({"type_identifier", "type_arguments", "function_type", "record_type", "void_type"})
COMMENTS = frozenset({"comment", "documentation_comment"})


def container(name: str, *arguments: Expr) -> Expr:
    return InstanceOf(Generic(Builtin(name), arguments))


def between(nodes: Iterable[Node], *separators: str) -> list[list[Node]]:
    """Split siblings at some tokens, leaving out comments and empty runs."""
    runs: list[list[Node]] = [[]]
    for node in nodes:
        if node.type in separators:
            runs.append([])
        elif node.type not in COMMENTS:
            runs[-1].append(node)
    return [run for run in runs if run]


class TypeSyntax(TypedWalker):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "dart")

    def name(self, node: Node) -> Name:
        return self.name_at(self.text(node).partition("<")[0], node)

    def type_name(self, nodes: Iterable[Node], edge: int | None = Edge.REFERENCES) -> Expr:
        """Return the named type among siblings itself, rather than a value of it."""
        found: Expr = None
        last: Node | None = None
        arguments: tuple[Expr, ...] = ()
        for node in nodes:
            if node.type == "type_identifier":
                found, last = self.name(node) if found is None else Member(found, self.text(node)), node
            elif node.type == "type_arguments":
                arguments = self.type_arguments(node)
        if last is None or self.text(last) == "dynamic":
            return None
        if edge is not None:
            self.mention(found, line_of(last), edge, Role.TYPE)
        return Generic(found, arguments) if arguments else found

    def type_arguments(self, node: Node | None) -> tuple[Expr, ...]:
        return tuple(map(self.type_in, between(node.children[1:-1], ","))) if node else ()

    def type_in(self, nodes: Iterable[Node]) -> Expr:
        """Return a value of the type that is written among siblings."""
        written = [each for each in nodes if each.type in TYPE_PARTS]
        if written and written[0].type in ("function_type", "record_type"):
            return self.visit(written[0])
        named = self.type_name(written)
        return named and InstanceOf(named)

    def on_type_identifier(self, node: Node) -> Expr:
        return self.type_in([node])

    def on_type_arguments(self, node: Node) -> Expr:
        self.type_arguments(node)
        return None

    def on_function_type(self, node: Node) -> Expr:
        result = self.type_in(node.children)
        for listed in children_of_type(node, "parameter_type_list"):
            result = self.function_of(node, self._parameter_types(listed, 0), result)
        return result if child_of_type(node, "parameter_type_list") else None

    def _parameter_types(self, node: Node, takes: int) -> list[Parameter]:
        found: list[Parameter] = []
        for child in node.named_children:
            if child.type in ("normal_parameter_type", "typed_identifier"):
                typed = child_of_type(child, "typed_identifier") or child
                name = child_of_type(typed, "identifier")
                found.append(Parameter(self.text(name) if name else "", self.type_in(typed.children), takes))
            else:
                is_named = child.type == "named_parameter_types"
                found += self._parameter_types(child, Takes.OPTIONAL | Takes.KEYWORD_ONLY * is_named)
        return found

    def on_record_type(self, node: Node) -> Expr:
        fields = []
        for place, field in enumerate(children_of_type(node, "record_type_field", "record_type_named_field"), 1):
            typed = child_of_type(field, "typed_identifier") or field
            name = child_of_type(typed, "identifier") if field.type == "record_type_named_field" else None
            fields.append((self.text(name) if name else f"${place}", self.type_in(typed.children)))
        return self.tuple_of(node, fields)

    def declare_generics(self, node: Node | None) -> None:
        written = children_of_type(child_of_type(node, "type_parameters"), "type_parameter")
        variables = [
            (each, self.type_variable(name)) for each in written if (name := child_of_type(each, "type_identifier"))
        ]
        for each, index in variables:
            if (bound := child_of_type(each, "type_bound")) and (base := self.type_name(bound.children)):
                self.symbols[index].bases = (base,)
