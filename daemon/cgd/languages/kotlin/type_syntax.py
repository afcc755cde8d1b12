"""Kotlin's types as they are written.

Invariant: a type becomes the expression for a value of it, whether or not that may be null. A
function type is a hidden function, whose `subject` is its receiver.
"""

from tree_sitter import Node

from cgd.facts import Edge, Expr, Generic, InstanceOf, Member, Role
from cgd.languages.jvm.declarations import children
from cgd.languages.jvm.expressions import CommonExpressions
from cgd.languages.typed import child_of_type
from cgd.languages.walker import line_of, parts

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type")


class TypeSyntax(CommonExpressions):
    def type_in(self, node: Node | None) -> Expr:
        """Return a value of the type that is written directly in a node."""
        return self.declared_type(child_of_type(node, *TYPES)) if node else None

    def declared_type(self, node: Node | None) -> Expr:
        if node is None:
            return None
        if node.type == "user_type":
            return InstanceOf(self.type_name(node))
        if node.type != "function_type":
            return self.type_in(node)
        listed = child_of_type(node, "function_type_parameters")
        parameters = [self.declared_type(each) for each in children(listed, "parameter", *TYPES)]
        result = self.declared_type(parts(node)[-1])
        return self.function_type(parameters, result, self.type_in(child_of_type(node, "receiver_type")))

    def type_name(self, node: Node, edge: int = Edge.REFERENCES) -> Expr:
        """Return a class itself, with its arguments, and mention it by an edge of some kind."""
        named: Expr = None
        names = children(node, "type_identifier")
        for name in names:
            text = self.identifier(name)
            named = Member(named, text) if named else self.free_name(text)
            self.mention(named, line_of(name), edge if name is names[-1] else Edge.REFERENCES, Role.TYPE)
        arguments = [self.type_arguments(each) for each in children(node, "type_arguments")]
        return Generic(named, arguments[-1]) if arguments and any(arguments[-1]) else named

    def type_arguments(self, node: Node) -> tuple[Expr, ...]:
        return tuple(map(self.type_in, children(node, "type_projection")))

    def declare_type_parameters(self, declaration: Node) -> None:
        listed = children(child_of_type(declaration, "type_parameters"), "type_parameter")
        constraints = children(child_of_type(declaration, "type_constraints"), "type_constraint")
        variables = self.type_variables([name for each in listed if (name := child_of_type(each, "type_identifier"))])
        for each in (*listed, *constraints):
            name, bound = child_of_type(each, "type_identifier"), self.type_in(each)
            if name and isinstance(bound, InstanceOf) and (index := variables.get(self.identifier(name))):
                self.symbols[index].bases += (bound.type,)

    def on_user_type(self, node: Node) -> Expr:
        return self.declared_type(node)
