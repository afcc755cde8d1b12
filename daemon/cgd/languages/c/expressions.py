"""Expressions and statements.

Invariant: a name that is called is not also mentioned, and a macro's arguments are read as code.
"""

from tree_sitter import Node

from cgd.facts import Calling, Expr, Intrinsic, Item, Literal, Member, Mention, Name, Result
from cgd.languages.builder import either
from cgd.languages.c.declarators import Declarators, is_local
from cgd.languages.c.standard import PRIMITIVES, STATEMENT_WORDS
from cgd.languages.c.vocabulary import pointer_to
from cgd.languages.walker import line_of, literal

_BOOL = Literal("bool")
_TESTS = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||", "!", "and", "or", "not"))
_NOT_CALLED = STATEMENT_WORDS | PRIMITIVES


class Expressions(Declarators):
    def on_identifier(self, node: Node) -> Expr:
        name = self.name(node)
        if not is_local(name):
            self.mentions.append(Mention(name, node.start_point[0] + 1, self.source))
        return name

    def on_number_literal(self, node: Node) -> Expr:
        text = self.text(node)
        lower = text.lower()
        if "." in lower or ("e" in lower and "x" not in lower):
            return literal("float" if lower.endswith("f") else "double", text)
        words = ["unsigned"] * ("u" in lower) + ["long"] * lower.count("l")
        return literal(" ".join(words) or "int", text)

    def on_string_literal(self, node: Node) -> Expr:
        return literal("__text", self.text(node).partition('"')[2][:-1])

    def on_concatenated_string(self, node: Node) -> Expr:
        self.visit_children(node)
        return Literal("__text")

    def on_char_literal(self, _: Node) -> Expr:
        return Literal("char")

    def on_true(self, _: Node) -> Expr:
        return _BOOL

    on_false = on_true

    def on_null(self, _: Node) -> Expr:
        return Literal("nullptr_t")

    def on_sizeof_expression(self, node: Node) -> Expr:
        self.visit_children(node)
        return Literal("unsigned long")

    def on_parenthesized_expression(self, node: Node) -> Expr:
        value = None
        for child in node.named_children:
            value = self.visit(child)
        return value

    on_comma_expression = on_update_expression = on_parenthesized_expression

    def on_assignment_expression(self, node: Node) -> Expr:
        target = self.visit_field(node, "left")
        self.visit_field(node, "right")
        return target

    def on_binary_expression(self, node: Node) -> Expr:
        # Chains lean left and can be thousands long, so they are walked in a loop.
        is_test = (sign := node.child_by_field_name("operator")) is not None and sign.type in _TESTS
        rights = []
        left: Node | None = node
        while left is not None and left.kind_id == node.kind_id:
            rights.append(left.child_by_field_name("right"))
            left = left.child_by_field_name("left")
        first = self.visit(left)
        others = [self.visit(right) for right in reversed(rights)]
        return _BOOL if is_test else self.arithmetic(first, others[-1])

    def arithmetic(self, left: Expr, right: Expr) -> Expr:
        return right if type(left) is Literal else left

    def on_unary_expression(self, node: Node) -> Expr:
        value = self.visit_field(node, "argument")
        return _BOOL if self.plain[node.start_byte] in b"!n" else value

    def on_conditional_expression(self, node: Node) -> Expr:
        self.visit_field(node, "condition")
        return either((self.visit_field(node, "consequence"), self.visit_field(node, "alternative")))

    def on_cast_expression(self, node: Node) -> Expr:
        target = self.visit_field(node, "type")
        self.visit_field(node, "value")
        return target

    on_compound_literal_expression = on_cast_expression

    def on_pointer_expression(self, node: Node) -> Expr:
        value = self.visit_field(node, "argument")
        return pointer_to(value) if self.plain[node.start_byte] == ord("&") else Item(value, 0, "operator*")

    def on_subscript_expression(self, node: Node) -> Expr:
        values = [self.visit(child) for child in node.named_children]
        return Item(values[0], 0, "operator[]") if values else None

    def on_field_expression(self, node: Node) -> Expr:
        member, name_node = self.member(node)
        self.mention(member, line_of(name_node))
        return member

    def member(self, node: Node) -> tuple[Expr, Node]:
        """Return what `a.b` or `a->b` stands for, and the node of its name."""
        field = node.child_by_field_name("field") or node
        return Member(self.receiver(node), self.text(field)), field

    def receiver(self, node: Node) -> Expr:
        base = self.visit_field(node, "argument")
        sign = node.child_by_field_name("operator")
        return self.pointee(base) if base is not None and sign is not None and sign.type == "->" else base

    def pointee(self, pointer: Expr) -> Expr:
        return Item(pointer, 0)

    def on_call_expression(self, node: Node) -> Expr:
        function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if function is None:
            return None
        callee, name_node = self.callee(function)
        if callee is None or (type(callee) is Name and callee.name in _NOT_CALLED):
            self.visit(arguments)
            return None
        return self.call_with(callee, name_node, arguments)

    def call_with(self, callee: Expr, name_node: Node, arguments: Node | None, how: int = Calling.PLAIN) -> Expr:
        index = self.call(callee, name_node, how)
        if arguments is not None:
            self.calls[index].arguments = tuple([self.visit(each) for each in arguments.named_children])
        return Result(index)

    def callee(self, node: Node) -> tuple[Expr, Node]:
        """Return what is called, and the node of its name."""
        kind = node.type
        if kind == "identifier":
            return self.name(node), node
        if kind == "field_expression":
            return self.member(node)
        if kind == "parenthesized_expression" and node.named_child_count == 1:
            inner = node.named_children[0]
            if inner.type == "pointer_expression":
                return self.callee(inner.child_by_field_name("argument") or inner.children[0])
            callee, name_node = self.callee(inner)
            # `(name)(x)` is a cast if the name is a type, and never a use of a macro.
            return Intrinsic("bracketed", (callee,)) if type(callee) is Name else callee, name_node
        return self.visit(node), node

    def on_compound_statement(self, node: Node) -> Expr:
        children = node.named_children
        outer = self.scope
        if any(child.type in self.declaring for child in children):
            self.scope = self.new_scope()
        for child in children:
            self.visit(child)
        self.scope = outer
        return None

    declaring = frozenset(("declaration", "type_definition", "struct_specifier", "enum_specifier", "case_statement"))
    """The statements for whose sake a block needs a scope."""

    def on_if_statement(self, node: Node) -> Expr:
        condition = node.child_by_field_name("condition")
        self._guard(condition, node.child_by_field_name("consequence"))
        self._guard(condition, node.child_by_field_name("alternative"), holds=False)
        self.visit_statement(node, condition)
        return None

    def on_while_statement(self, node: Node) -> Expr:
        condition = node.child_by_field_name("condition")
        self._guard(condition, node.child_by_field_name("body"))
        self.visit_statement(node, condition)
        return None

    def on_switch_statement(self, node: Node) -> Expr:
        condition, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
        for case in body.named_children if body is not None and condition is not None else ():
            if case.type == "case_statement" and condition and (value := case.child_by_field_name("value")):
                self.guard_text(f"{self.text(condition)[1:-1]} == {self.text(value)}", case)
        self.visit_statement(node, condition)
        return None

    def visit_statement(self, node: Node, condition: Node | None) -> None:
        self.visit_children(node)

    def on_for_statement(self, node: Node) -> Expr:
        start = node.child_by_field_name("initializer")
        with self.inside(scope=self.new_scope() if start is not None and start.type == "declaration" else self.scope):
            self.visit_children(node)
        return None

    def _guard(self, condition: Node | None, body: Node | None, *, holds: bool = True) -> None:
        if condition is not None and body is not None:
            self.guard_text(self.text(condition)[1:-1], body, holds=holds)
