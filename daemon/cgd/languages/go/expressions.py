"""Go's expressions.

Invariant: where the grammar cannot tell a type from a value (`f[x](y)`, `T{k: v}`), the facts keep
both readings and the rules choose.
"""

import re

from tree_sitter import Node

from cgd.facts import (
    Call,
    Calling,
    Concat,
    Expr,
    Fallback,
    Generic,
    InstanceOf,
    Intrinsic,
    Literal,
    Member,
    Mention,
    Name,
    Result,
)
from cgd.languages.go.names import Operation
from cgd.languages.go.types import BASIC, NAMED_TYPES, Types
from cgd.languages.walker import line_of, literal, parts

_BOOL = BASIC["bool"]
_TESTS = {"==", "!=", "<", "<=", ">", ">=", "&&", "||"}
_LIKE_FIRST_ARGUMENT = {"new", "make", "append", "min", "max"}
_ONLY_LITERALS = re.compile(rb"""(?:[\s,{}:+-]++|\d[\w.]*+|"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]|\\.)*+'|//.*+)*+""")
_MOST_OPERANDS = 16
_MOST_FIELDS = 32


def element(value: Expr) -> Expr:
    """Return an element of a container, at once if its type is written out."""
    if type(value) is InstanceOf and type(value.type) is Generic and not isinstance(value.type.base, Name | Member):
        return value.type.arguments[-1]
    return value and Intrinsic(Operation.ELEMENT, (value,))


def _is_text(value: Expr) -> bool:
    return type(value) is Concat or (type(value) is Literal and value.type == "string")


class Expressions(Types):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.called_names: set[Name] = set()

    def on_identifier(self, node: Node) -> Expr:
        name = self.name(node)
        if not self.is_local_variable(name) and name.name != "_":
            self.mentions.append(Mention(name, node.start_point[0] + 1, self.source))
        return name

    def on_comment(self, node: Node) -> Expr:
        return None

    on_nil = on_comment

    def on_true(self, node: Node) -> Expr:
        return _BOOL

    on_false = on_true

    def on_int_literal(self, node: Node) -> Expr:
        return Literal("int", self.text(node))

    def on_interpreted_string_literal(self, node: Node) -> Expr:
        return literal("string", self.text(node)[1:-1])

    on_raw_string_literal = on_interpreted_string_literal

    def on_parenthesized_expression(self, node: Node) -> Expr:
        return self.on_pointer_type(node)

    on_variadic_argument = on_literal_element = on_parenthesized_expression

    def on_selector_expression(self, node: Node) -> Expr:
        member, name_node = self._selector(node)
        if member.base is not None:
            self.mentions.append(Mention(member, name_node.start_point[0] + 1, self.source))
        return member

    def _selector(self, node: Node) -> tuple[Member, Node]:
        children = node.named_children
        operand, name_node = children[0], children[-1]
        name = self.text(name_node)
        if len(children) > 2:
            for stray in children[1:-1]:
                self.visit(stray)
        if operand.type != "identifier":
            return Member(self.visit(operand), name), name_node
        base = self.name(operand)
        if not self.is_local_variable(base) and not self.note_qualified(base, name):
            self.mention(base, line_of(operand))
        return Member(base, name), name_node

    def on_unary_expression(self, node: Node) -> Expr:
        value = self.visit_field(node, "operand")
        return element(value) if self.code.startswith(b"<-", node.start_byte) else value

    def on_binary_expression(self, node: Node) -> Expr:
        operations = []
        left: Node | None = node
        while left is not None and left.type == "binary_expression":  # Generated code has very long chains.
            children = left.children
            if len(children) == 3:
                left, operator, right = children
                operations.append((operator.type, right))
            else:
                sign = left.child_by_field_name("operator")
                operations.append((sign.type if sign else "", left.child_by_field_name("right") or children[-1]))
                left = left.child_by_field_name("left")
        operands = [self.visit(left)]
        for sign_text, right in reversed(operations):
            value = self.visit(right)
            if sign_text not in ("<<", ">>"):
                operands.append(value)
        if operations[0][0] in _TESTS:
            return _BOOL
        if any(map(_is_text, operands)):
            return Concat(tuple(operands), "string") if len(operands) <= _MOST_OPERANDS else BASIC["string"]
        typed = [each for each in operands[:_MOST_OPERANDS] if each is not None and type(each) is not Literal]
        return Intrinsic(Operation.ARITHMETIC, tuple(typed)) if len(typed) > 1 else typed[0] if typed else None

    def on_index_expression(self, node: Node) -> Expr:
        value = self.visit_field(node, "operand")
        self.visit_field(node, "index")
        return element(value)

    def on_slice_expression(self, node: Node) -> Expr:
        values = [self.visit(child) for child in node.named_children]
        return values[0]

    def on_type_assertion_expression(self, node: Node) -> Expr:
        self.visit_field(node, "operand")
        return self.visit_field(node, "type")

    def on_type_instantiation_expression(self, node: Node) -> Expr:
        generic, name_node = self._instantiation(node)
        self.mention(generic, line_of(name_node))
        return generic

    def _instantiation(self, node: Node) -> tuple[Expr, Node]:
        head, *arguments = parts(node)
        base, name_node = self.named_type(head) if head.type in NAMED_TYPES else (self.visit(head), head)
        return Generic(base, tuple(map(self.visit, arguments))), name_node

    # Calls.

    def on_call_expression(self, node: Node) -> Expr:
        children = node.named_children
        callee, name_node = self._callee(children[0])
        if name_node.type == "unary_expression" and self.code.startswith(b"*", name_node.start_byte):
            self.visit_children(children[-1])
            return InstanceOf(callee)  # `(*T)(p)` makes nothing, and `(*f)(x)` names no function.
        for between in children[1:-1]:
            if between.type == "type_arguments":
                callee = Generic(callee, tuple(map(self.visit, parts(between))))
            else:
                self.visit(between)
        listed = children[-1].named_children
        if type(callee) is Name:
            if basic := BASIC.get(callee.name):
                self.visit_children(children[-1])
                return basic
            self.called_names.add(callee)
        call = Call(callee, name_node.start_point[0] + 1, self.source)
        result = Result(self.add_call(call))
        if listed:
            self._pass(call, listed)
        if type(callee) is Name and callee.name in _LIKE_FIRST_ARGUMENT and call.arguments:
            return Fallback(result, call.arguments[0])  # Unless the package has a function of that name.
        return result

    def _pass(self, call: Call, listed: list[Node]) -> None:
        arguments = []
        for node in listed:
            value = self.visit(node)
            if not node.is_extra:
                arguments.append(value)
        if listed[-1].type == "variadic_argument":
            call.spreads = True
            arguments.pop()
        elif len(arguments) == 1 and type(arguments[0]) is Result:
            call.spreads = True  # `f(g())` passes all the results of `g`.
        call.arguments = tuple(arguments)

    def _callee(self, node: Node) -> tuple[Expr, Node]:
        """Return what is called and the node of its name, without a mention of it."""
        kind = node.type
        if kind == "selector_expression":
            return self._selector(node)
        if kind == "identifier":
            return self.name(node), node
        if kind == "type_instantiation_expression":
            return self._instantiation(node)
        children = parts(node)
        if kind == "parenthesized_expression" and children:
            return self._callee(children[0])
        if kind == "index_expression" and len(children) == 2:
            base, name_node = self._callee(children[0])
            return self._indexed(base, InstanceOf(self.visit(children[1])), name_node), name_node
        return self.visit(node), node

    def _indexed(self, base: Expr, index: Expr, name_node: Node) -> Expr:
        self.mention(Intrinsic(Operation.CONTAINER, (base,)), line_of(name_node))
        return Intrinsic(Operation.INDEXED, (base, index))

    def on_type_conversion_expression(self, node: Node) -> Expr:
        written = node.child_by_field_name("type")
        if written is None or written.type != "generic_type":
            self.visit_field(node, "operand")
            return self.visit(written)
        callee, name_node = self.named_type(written)
        if type(callee) is Generic and len(callee.arguments) == 1:
            callee = self._indexed(callee.base, callee.arguments[0], name_node)
        index = self.call(callee, name_node)
        if operand := node.child_by_field_name("operand"):
            self._pass(self.calls[index], [operand])
        return Result(index)

    # Composite literals.

    def on_composite_literal(self, node: Node) -> Expr:
        children = node.named_children
        written, body = children[0], children[-1]
        if written.type not in NAMED_TYPES:
            value = self.visit(written)
            self._elements(body, value)
            return value
        named, name_node = self.named_type(written)
        call = self.calls[self.call(named, name_node, Calling.NEW)]
        value = InstanceOf(Intrinsic(Operation.GENERIC_TYPE, (named,)) if type(named) is Generic else named)
        call.keywords = tuple(self._elements(body, value)[:_MOST_FIELDS])
        return value

    def on_literal_value(self, node: Node) -> Expr:
        self._elements(node, None)
        return None

    def _elements(self, body: Node, whole: Expr) -> list[tuple[str, Expr]]:
        """Visit the elements of a literal whose value is `whole`, and return those that may be named fields."""
        fields: list[tuple[str, Expr]] = []
        if _ONLY_LITERALS.fullmatch(self.code, body.start_byte, body.end_byte):  # Tables are much of generated code.
            return fields
        for child in body.named_children:
            if not child.named_child_count:
                continue
            if child.type != "keyed_element":
                self._element(child, whole)
                continue
            pair = child.named_children
            key = pair[0].named_child(0) if pair[0].named_child_count else None
            if key is not None and key.type == "identifier":
                name = self.name(key)
                self.mention(whole and Intrinsic(Operation.KEY, (whole, name)), line_of(key))
                fields.append((name.name, self._element(pair[-1], whole)))
            else:
                self.visit(key)
                self._element(pair[-1], whole)
        return fields

    def _element(self, node: Node, whole: Expr) -> Expr:
        value = None
        for inner in node.named_children:
            if inner.type == "literal_value":  # Its type is left out.
                self._elements(inner, element(whole))
            else:
                value = self.visit(inner)
        return value
