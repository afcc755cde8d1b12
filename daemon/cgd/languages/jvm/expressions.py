"""The expressions that Kotlin's and Scala's grammars spell alike."""

from tree_sitter import Node

from cgd.facts import Expr, Literal
from cgd.languages.java.expressions import NULL
from cgd.languages.jvm.declarations import BOOLEAN, Declarations
from cgd.languages.typed import child_of_type
from cgd.languages.walker import literal, parts


class CommonExpressions(Declarations):
    def on_floating_point_literal(self, node: Node) -> Expr:
        text = self.text(node)
        return literal("Float" if text.endswith(("f", "F")) else "Double", text)

    on_real_literal = on_floating_point_literal

    def on_character_literal(self, node: Node) -> Expr:
        return Literal("Char")

    def on_boolean_literal(self, node: Node) -> Expr:
        return Literal("Boolean", self.text(node))

    def on_null_literal(self, node: Node) -> Expr:
        return NULL

    def on_parenthesized_expression(self, node: Node) -> Expr:
        values = [self.visit(each) for each in parts(node)]
        return values[-1] if values else None

    def on_prefix_expression(self, node: Node) -> Expr:
        value = self.on_parenthesized_expression(node)
        return BOOLEAN if child_of_type(node, "!") else value
