"""Blocks, branches and what their conditions prove.

Invariant: a test narrows a name only over the stretch of code that cannot run unless it passed.
"""

from tree_sitter import Node

from cgd.facts import Bound, Expr, Intrinsic, Member, Name, Result
from cgd.languages.typescript.base import any_of, first_part, parts_of
from cgd.languages.typescript.expressions import Expressions
from cgd.languages.typescript.vocabulary import builtin_of

Proofs = list[tuple[Name, Expr]]
"""Names, each with what may be a `$Proof` of its type."""

_DECLARING = frozenset(
    {
        "lexical_declaration", "function_declaration", "generator_function_declaration", "class_declaration",
        "abstract_class_declaration", "interface_declaration", "type_alias_declaration", "enum_declaration",
    }
)  # fmt: skip
_LEAVING = frozenset({"return_statement", "throw_statement", "continue_statement", "break_statement"})
# Each use of a name goes through its bindings, so generated code could take quadratic time.
_MOST_TESTS = 48


def _leaves(statement: Node | None) -> bool:
    if statement is not None and statement.type == "statement_block":
        statement = next(reversed(parts_of(statement)), None)
    return statement is not None and statement.type in _LEAVING


def _bare(condition: Node | None) -> Node | None:
    return first_part(condition) if condition and condition.type == "parenthesized_expression" else condition


class Flow(Expressions):
    def on_statement_block(self, node: Node) -> Expr:
        children = node.named_children
        outer = self.scope, self.block_end
        self.block_end = node.end_byte
        if any(child.type in _DECLARING for child in children):
            self.scope = self.new_scope()
        for child in children:
            self.visit(child)
        self.scope, self.block_end = outer
        return None

    def branch(self, node: Node | None, proofs: Proofs, expected: Expr = None) -> Expr:
        """Visit code that may not run."""
        if node is None:
            return None
        self._narrow(proofs, node.start_byte, node.end_byte)
        outer, self.block_end = self.block_end, node.end_byte
        found = self.value(node, expected) if expected else self.visit(node)
        self.block_end = outer
        return found

    def _narrow(self, proofs: Proofs, start: int, until: int) -> None:
        for name, proof in proofs:
            if len(self.scopes[self.scope].names.get(name.name, ())) >= _MOST_TESTS:
                continue
            narrowed = Intrinsic("narrow", (name, proof))
            traits = Bound.NARROWING | Bound.ALIAS * self._is_symbol(name)
            self.bind(name.name, narrowed, traits=traits, start=start, until=until, roles=self.value_roles)

    def _is_symbol(self, name: Name) -> bool:
        return self.declaring_scope(name.name, name.scope) == 0

    def test(self, node: Node | None) -> tuple[Expr, Proofs, Proofs]:
        """Visit a condition. Return its value, what holds if it is true, and what holds if it is false."""
        if node is None:
            return None, [], []
        match node.type:
            case "parenthesized_expression" if node.named_child_count == 1 and not self.cast_comment(node):
                return self.test(node.named_children[0])
            case "unary_expression" if node.children[0].type == "!":
                _, if_true, if_false = self.test(node.named_children[-1])
                return None, if_false, if_true
            case "binary_expression":
                return self._binary(node)
        value = self.visit(node)
        arguments = self.calls[value.call].arguments if type(value) is Result else ()
        return value, [(arguments[0], value)] if arguments and type(arguments[0]) is Name else [], []

    def _binary(self, node: Node) -> tuple[Expr, Proofs, Proofs]:
        children = node.children
        if len(children) != 3:
            children = [child for child in children if child.type != "comment"]
        first, operator, second = children[0], children[1].type, children[-1]
        if operator in ("&&", "||"):
            left, if_true, if_false = self.test(first)
            self._narrow(if_true if operator == "&&" else if_false, second.start_byte, second.end_byte)
            outer, self.block_end = self.block_end, second.end_byte
            right, also_true, also_false = self.test(second)
            self.block_end, self.last_operand = outer, right
            if operator == "&&":
                return right, (if_true + also_true)[-8:], []
            return self.operation(operator, left, right), [], (if_false + also_false)[-8:]
        left, right = self.visit(first), self.visit(second)
        self.last_operand = right
        if operator == "instanceof" and type(left) is Name and right is not None:
            return None, [(left, builtin_of("$Proof", Member(right, "prototype")))], []
        return self.operation(operator, left, right), [], []

    def on_binary_expression(self, node: Node) -> Expr:
        return self._binary(node)[0]

    def on_ternary_expression(self, node: Node, expected: Expr = None) -> Expr:
        _, if_true, if_false = self.test(node.child_by_field_name("condition"))
        first = self.branch(node.child_by_field_name("consequence"), if_true, expected)
        return any_of(first, self.branch(node.child_by_field_name("alternative"), if_false, expected))

    def on_if_statement(self, node: Node) -> Expr:
        condition = node.child_by_field_name("condition")
        consequence, alternative = node.child_by_field_name("consequence"), node.child_by_field_name("alternative")
        _, if_true, if_false = self.test(condition)
        self.guard(_bare(condition), consequence)
        self.branch(consequence, if_true)
        if alternative is not None:
            self.guard(_bare(condition), alternative, holds=False)
            self.branch(alternative, if_false)
        elif if_false and _leaves(consequence):
            self._narrow(if_false, node.end_byte, self.block_end)
        return None

    def on_while_statement(self, node: Node) -> Expr:
        condition, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
        self.guard(_bare(condition), body)
        self.branch(body, self.test(condition)[1])
        return None

    def on_for_statement(self, node: Node) -> Expr:
        outer, self.block_end = self.block_end, node.end_byte
        with self.inside(scope=self.new_scope()):
            self.visit_children(node)
        self.block_end = outer
        return None

    def on_switch_statement(self, node: Node) -> Expr:
        subject, body = _bare(node.child_by_field_name("value")), node.child_by_field_name("body")
        self.visit(subject)
        if subject is None or body is None:
            return None
        tests: list[str] = []
        outer = self.block_end
        with self.inside(scope=self.new_scope()):
            for case in body.named_children:
                value = case.child_by_field_name("value")
                if value is not None:
                    tests.append(f"{self.text(subject)} === {self.text(value)}")
                if case.child_by_field_name("body") is not None:
                    if value is not None:
                        self.guard_text(" || ".join(tests), case)
                    tests = []
                self.block_end = case.end_byte
                self.visit(case)
        self.block_end = outer
        return None

    def on_return_statement(self, node: Node) -> Expr:
        self.returns.append(self.value(first_part(node), self.expected_result))
        return None
