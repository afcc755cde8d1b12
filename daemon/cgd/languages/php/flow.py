"""What variables hold: assignments, `@var`, and `instanceof`.

Invariant: an assignment hides earlier ones to the end of its block, and after that is one of several.
A test of a variable's class holds only where the test is known to have passed.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from cgd.facts import END, NONE, Bound, Concat, Expr, Fallback, InstanceOf, Intrinsic, Item, Name, Sequence
from cgd.languages.builder import either
from cgd.languages.php.expressions import Expressions
from cgd.languages.php.names import ARRAY, NAMES
from cgd.languages.php.types import array_of
from cgd.languages.walker import line_of, operator_chain, parts

_AND, _OR = ("&&", "and"), ("||", "or")
_EXITS = frozenset(("return_statement", "continue_statement", "break_statement", "exit_statement", "throw_expression"))
_ASSERTIONS = ("assert", "assertTrue")
_TYPE_ASSERTIONS = ("assertInstanceOf", "isInstanceOf")


def _exits(node: Node | None) -> bool:
    while node is not None and node.type in ("compound_statement", "colon_block", "expression_statement"):
        node = next(reversed(parts(node)), None)
    return node is not None and node.type in _EXITS


class Flow(Expressions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.block_end = END
        self.assigned: dict[str, list[Expr]] = {}
        """What the current class's methods assign to its properties."""
        self.yields: list[Expr] = []
        self._hints: dict[str, Expr] = {}
        """What an `@var` comment says of the variables that the next statement assigns."""
        self._hinted_start = NONE

    @contextmanager
    def block(self, node: Node) -> Iterator[None]:
        outer, self.block_end = self.block_end, node.end_byte
        yield
        self.block_end = outer

    def on_compound_statement(self, node: Node) -> Expr:
        with self.block(node):
            self.visit_children(node)
        return None

    on_colon_block = on_case_statement = on_default_statement = on_compound_statement

    def _branch(self, node: Node | None) -> Expr:
        if node is None:
            return None
        with self.block(node):
            return self.visit(node)

    # Assignments.

    def on_comment(self, node: Node) -> Expr:
        if hints := self.documented_variables(self.text(node), "var"):
            self._hints, self._hinted_start = hints, getattr(node.next_named_sibling, "start_byte", NONE)
            for name, declared in hints.items():
                if name and declared:
                    self.bind(name, declared, start=node.end_byte, until=self.block_end)
        return None

    def _hints_for(self, statement: Node) -> dict[str, Expr]:
        return self._hints if statement.start_byte == self._hinted_start else {}

    def on_assignment_expression(self, node: Node) -> Expr:
        hints = self._hints_for(node)
        value = self.shared(self.visit_field(node, "right"))
        if left := node.child_by_field_name("left"):
            self._assign(left, value, node.end_byte, hints)
        return value

    on_reference_assignment_expression = on_assignment_expression

    def on_augmented_assignment_expression(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), self.shared(self.visit_field(node, "right"))
        before = self.visit(left)
        if left is None or operator_chain(node)[0] != "??=":
            return None
        self._add_to(left, right, node.end_byte)
        return Fallback(before, right)

    def _assign(self, target: Node, value: Expr, start: int, hints: dict[str, Expr]) -> None:
        inner = parts(target)
        if target.type == "variable_name":
            name = self.text(target)
            self.bind(name, hints.get(name) or hints.get("") or value, start=start, until=self.block_end)
        elif target.type == "by_ref" and inner:
            self._assign(inner[0], value, start, hints)
        elif target.type in ("list_literal", "array_creation_expression"):
            self._unpack(target, self.shared(value), start, {name: each for name, each in hints.items() if name})
        else:
            self.visit(target)
            while target.type == "subscript_expression" and (inner := parts(target)):
                target, value = inner[0], array_of(value)
            self._add_to(target, value, start)

    def _unpack(self, listed: Node, value: Expr, start: int, hints: dict[str, Expr]) -> None:
        place, is_keyed = 0, any(each.type == "=>" for each in listed.children)
        for each in listed.children:
            if each.type == ",":
                place += 1
            elif each.is_named and not each.is_extra and getattr(each.next_sibling, "type", "") != "=>":
                element = Intrinsic("offset", (value,))
                self._assign(each, element if is_keyed else Fallback(Item(value, place), element), start, hints)

    def _add_to(self, target: Node, value: Expr, start: int) -> None:
        """Record one more value that a variable or an own property may have."""
        text = self.text(target)
        if target.type == "variable_name":
            self.bind(text, value, start=start, until=start)
        elif text.startswith(("$this->", "self::$", "static::$")):
            name = text.partition("->" if text[0] == "$" else "$")[2]
            if name.isidentifier():
                self.assigned.setdefault(f"${name}", []).append(value)

    def on_static_variable_declaration(self, node: Node) -> Expr:
        if name := node.child_by_field_name("name"):
            self._assign(name, self.visit_field(node, "value"), node.end_byte, {})
        return None

    def on_foreach_statement(self, node: Node) -> Expr:
        hints, inner = self._hints_for(node), parts(node)
        if len(inner) < 2:
            return None
        element = Intrinsic("element", (self.visit(inner[0]),))
        *keys, target = parts(inner[1]) if inner[1].type == "pair" else inner[1:2]
        with self.block(node):
            for key in keys:
                self._assign(key, None, key.end_byte, {name: each for name, each in hints.items() if name})
            self._assign(target, element, target.end_byte, hints)
            for each in node.named_children:
                if each.start_byte >= inner[1].end_byte:
                    self.visit(each)
        return None

    def on_catch_clause(self, node: Node) -> Expr:
        with self.block(node):
            caught = self.declared_type(node.child_by_field_name("type"))
            if name := node.child_by_field_name("name"):
                self._assign(name, caught, name.end_byte, {})
            return self.visit_field(node, "body")

    def on_return_statement(self, node: Node) -> Expr:
        self.returns.append(self.on_parenthesized_expression(node))
        return None

    def on_yield_expression(self, node: Node) -> Expr:
        value = self.on_parenthesized_expression(node)
        delegates = any(each.type in ("from", "yield from") for each in node.children)
        self.yields.append(Intrinsic("element", (value,)) if delegates else value)
        return None

    def inferred_result(self, returns: list[Expr]) -> Expr:
        return Sequence((either(self.yields),), ARRAY) if self.yields else either(returns)

    # Tests of a class.

    def _tests(self, condition: Node | None, *, holds: bool) -> dict[str, list[Expr]]:
        """Return the classes that variables or properties have one of, if a condition holds or if it fails."""
        if condition is None:
            return {}
        if condition.type == "parenthesized_expression" and (inner := parts(condition)):
            return self._tests(inner[0], holds=holds)
        if condition.type == "unary_op_expression" and self.text(condition).startswith("!"):
            return self._tests(condition.child_by_field_name("argument"), holds=not holds)
        if condition.type != "binary_expression":
            return {}
        operator, operands = operator_chain(condition)
        left, right = operands[0], operands[-1]
        if operator == "instanceof" and holds and left and right and right.type in NAMES:
            tested = left.named_children[0] if left.type == "parenthesized_expression" else left
            tested = tested.child_by_field_name("left") or tested  # `($next = ...) instanceof A`
            return {self.text(tested): [InstanceOf(self.class_named(self.text(right)))]}
        found = [self._tests(each, holds=holds) for each in operands] if operator in _AND + _OR else [{}]
        if operator in (_AND if holds else _OR):
            return {name: classes for each in found for name, classes in each.items()}
        shared = [name for name in found[0] if all(name in each for each in found)]
        return {name: [one for each in found for one in each[name]] for name in shared}

    def _narrow(self, tests: dict[str, list[Expr]], start: int, until: int) -> None:
        for name, classes in tests.items():
            before = self.this() if name == "$this" else Name(name, self.scope, start - 1)
            narrowed = either(
                Intrinsic("narrowed", (before, each, self.intersection([each, before]))) for each in classes
            )
            self.bind(name, narrowed, start=start, until=until, traits=Bound.NARROWING)

    def _guarded(self, condition: Node | None, body: Node | None, *, holds: bool = True) -> Expr:
        if body is not None:
            self._narrow(self._tests(condition, holds=holds), body.start_byte, body.end_byte)
        return self._branch(body)

    def on_if_statement(self, node: Node) -> Expr:
        condition = None
        for clause in (node, *node.children_by_field_name("alternative")):
            body = clause.child_by_field_name("body")
            if clause.type == "else_clause":
                self._guard(condition, body, holds=False)
                self._guarded(condition, body, holds=False)
                continue
            condition = clause.child_by_field_name("condition")
            self.visit(condition)
            self._guard(condition, body)
            self._guarded(condition, body)
            if clause is node and node.type == "if_statement" and _exits(body):
                self._narrow(self._tests(condition, holds=False), node.end_byte, self.block_end)
        return None

    on_while_statement = on_if_statement

    def _guard(self, brackets: Node | None, body: Node | None, *, holds: bool = True) -> None:
        self.guard(next(iter(parts(brackets)), None) if brackets else None, body, holds=holds)

    def on_expression_statement(self, node: Node) -> Expr:
        """`assert($a instanceof A)` and `assertInstanceOf(A::class, $a)` hold for the rest of the block."""
        self.visit_children(node)
        call = node.named_child(0) if node.named_child_count else None
        listed = call.child_by_field_name("arguments") if call else None
        name = call and listed and (call.child_by_field_name("function") or call.child_by_field_name("name"))
        if name and listed and (word := self.text(name).removeprefix("\\")) in _ASSERTIONS + _TYPE_ASSERTIONS:
            given = [self.text(each) for each in parts(listed)[:2]]
            classes = [each.removesuffix("::class") for each in given if each.endswith("::class")]
            if word in _ASSERTIONS and given:
                self._narrow(self._tests(parts(listed)[0].named_child(0), holds=True), node.end_byte, self.block_end)
            elif len(classes) == 1:
                tested: list[Expr] = [InstanceOf(self.class_named(classes[0]))]
                self._narrow({each: tested for each in given if each[0] == "$"}, node.end_byte, self.block_end)
        return None

    def on_conditional_expression(self, node: Node) -> Expr:
        condition, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
        tested = self.visit(condition)
        first = self._guarded(condition, body) if body else tested
        return either((first, self._guarded(condition, node.child_by_field_name("alternative"), holds=False)))

    def on_match_expression(self, node: Node) -> Expr:
        self.visit_field(node, "condition")
        values, arms = [], node.child_by_field_name("body")
        for arm in parts(arms) if arms else ():
            listed = arm.child_by_field_name("conditional_expressions")
            self.visit(listed)
            condition = listed.named_child(0) if listed and listed.named_child_count == 1 else None
            values.append(self._guarded(condition, arm.child_by_field_name("return_expression")))
        return either(values)

    def on_binary_expression(self, node: Node) -> Expr:
        operator, operands = operator_chain(node)
        values = []
        for place, each in enumerate(operands):
            if operator == "instanceof" and place and each and each.type in NAMES:
                self.class_named(self.text(each), line_of(each))
                continue
            values.append(self.visit(each))
            if operator in _AND + _OR and each and each.end_byte < node.end_byte:
                self._narrow(self._tests(each, holds=operator in _AND), each.end_byte + 1, node.end_byte)
        return Concat(tuple(values), "string") if operator == "." else either(values) if operator == "??" else None
