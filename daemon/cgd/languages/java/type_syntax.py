"""Types as they are written.

Invariant: a type becomes the expression for a value of it, and each name in it is mentioned once.
A wildcard stands for its bound, and a primitive is an outside type named by its keyword.
"""

from tree_sitter import Node

from cgd.facts import Builtin, Defined, Edge, Expr, Generic, InstanceOf, Is, Member, Role
from cgd.languages.java.words import ARRAY
from cgd.languages.walker import Walker, line_of, parts

KEYWORD_TYPES = {
    name: InstanceOf(Builtin(name))
    for name in ("boolean", "byte", "char", "short", "int", "long", "float", "double", "void")
}
COMMENTS = frozenset(("line_comment", "block_comment"))
ANNOTATIONS = frozenset(("annotation", "marker_annotation"))
_ASIDES = COMMENTS | ANNOTATIONS
_KEYWORDS = frozenset(("integral_type", "floating_point_type", "boolean_type", "void_type"))
_ARRAY = Builtin(ARRAY)
_ANYTHING = InstanceOf(Builtin("Object"))


def array_of(element: Expr) -> Expr:
    return InstanceOf(Generic(_ARRAY, (element,)))


class TypeSyntax(Walker):
    def declared_type(self, node: Node | None) -> Expr:
        """Return a value of a type; None for `var`."""
        if node is None:
            return None
        kind = node.type
        if kind in _KEYWORDS:
            return KEYWORD_TYPES.get(self.text(node))
        if kind == "array_type":
            return self.with_dimensions(self.declared_type(node.child_by_field_name("element")), node)
        if kind in ("wildcard", "annotated_type"):
            inner = self._unannotated(node)
            return self.declared_type(inner[-1]) if inner else _ANYTHING
        named = self.type_name(node)
        return None if named is None else InstanceOf(named)

    def with_dimensions(self, element: Expr, node: Node) -> Expr:
        """Apply the brackets in a node, which may follow a type or a declared name."""
        if dimensions := node.child_by_field_name("dimensions"):
            for _ in range(self.text(dimensions).count("[")):
                element = array_of(element)
        return element

    def type_name(self, node: Node, edge: int | None = Edge.REFERENCES) -> Expr:
        """Return a class itself, with its arguments, and mention it by an edge of some kind."""
        kind = node.type
        named: Expr
        if kind in ("type_identifier", "identifier"):
            named = self.name(node)
            if named.name == "var":
                return None
        elif not (inner := self._unannotated(node)):
            return None
        elif kind == "generic_type":
            named = self.type_name(inner[0], edge)
            arguments = self.type_arguments(inner[-1])
            return Generic(named, arguments) if any(arguments) else named
        elif kind in ("scoped_type_identifier", "scoped_identifier"):
            named, node = Member(self.type_name(inner[0]), self.text(inner[-1])), inner[-1]
        else:
            return self.type_name(inner[-1], edge) if kind == "annotated_type" else None
        if edge is not None:
            self.mention(named, line_of(node), edge, Role.TYPE)
        return named

    def type_arguments(self, node: Node) -> tuple[Expr, ...]:
        return tuple([self.declared_type(each) for each in parts(node)])

    def _unannotated(self, node: Node) -> list[Node]:
        found = []
        for child in node.named_children:
            if child.type in _ASIDES:
                self.visit(child)
            else:
                found.append(child)
        return found

    def declare_type_parameters(self, node: Node | None) -> None:
        """Give the current symbol its type variables, and enter a scope that has them."""
        if node is None:
            return
        self.scope = self.new_scope()
        variables: list[int] = []
        bounds: list[tuple[int, Node]] = []
        for parameter in parts(node):
            for part in self._unannotated(parameter):
                if part.type == "type_identifier":
                    name = self.text(part)
                    variables.append(self.declare(name, "type", part, flags=Is.HIDDEN | Is.TYPE | Is.TYPE_VARIABLE))
                    self.symbols[-1].modifiers = (name,)
                    self.bind(name, Defined(variables[-1]), roles=Role.TYPE)
                elif variables:
                    bounds.append((variables[-1], part))
        for variable, bound in bounds:
            self.symbols[variable].bases = tuple(self.type_name(each) for each in parts(bound))
        self.symbols[self.owner].type_parameters = tuple(map(Defined, variables))

    def on_type_identifier(self, node: Node) -> Expr:
        return self.type_name(node)

    on_scoped_type_identifier = on_generic_type = on_scoped_identifier = on_type_identifier
