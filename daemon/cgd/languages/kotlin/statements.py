"""Kotlin's control flow.

Invariant: a smart cast is a new scope in which the name has the tested type as well as its own.
"""

from tree_sitter import Node

from cgd.facts import Expr, Role
from cgd.languages.java.expressions import common_type
from cgd.languages.jvm.declarations import BOOLEAN, all_of, children
from cgd.languages.kotlin.expressions import OPERATORS, Expressions
from cgd.languages.kotlin.type_syntax import TYPES
from cgd.languages.typed import child_of_type
from cgd.languages.walker import parts

VARIABLES = ("variable_declaration", "multi_variable_declaration")
_ASSERTIONS = (b"require(", b"check(")
_FAILURES = (b"error(", b"fail(", b"TODO(")

Cast = tuple[Node, Node]
"""What was tested, and the type that it has."""


def _casts(condition: Node | None, holds: bool) -> list[Cast]:
    """Return the types that are known once a condition has held, or has failed."""
    inner = parts(condition) if condition else []
    if condition is None or not inner:
        return []
    match condition.type:
        case "parenthesized_expression" | "value_argument":
            return _casts(inner[-1], holds)
        case "prefix_expression" if child_of_type(condition, "!"):
            return _casts(inner[-1], not holds)
        case "conjunction_expression" | "disjunction_expression" if holds == (condition.type[0] == "c"):
            return [cast for each in inner for cast in _casts(each, holds)]
        case "check_expression" if inner[-1].type in TYPES and holds == bool(child_of_type(condition, "is")):
            return [(inner[0], inner[-1])]
    return []


class Statements(Expressions):
    def on_statements(self, node: Node) -> Expr:
        value, outer = None, self.receivers
        with self.block():
            for each in node.named_children:
                if not each.is_extra or each.is_error:
                    value = self.visit(each)
                    self._narrow(self._casts_after(each))
        self.receivers = outer
        return value

    def _casts_after(self, statement: Node) -> list[Cast]:
        if statement.type == "if_expression" and self._leaves(statement.child_by_field_name("consequence")):
            return _casts(statement.child_by_field_name("condition"), False)
        if statement.type == "as_expression":
            return [(parts(statement)[0], parts(statement)[-1])]
        if statement.type == "call_expression" and self.code.startswith(_ASSERTIONS, statement.start_byte):
            while (first := parts(statement)[0]).type == "call_expression":
                statement = first
            arguments = child_of_type(parts(statement)[-1], "value_arguments")
            return _casts(arguments and child_of_type(arguments, "value_argument"), True)
        return []

    def _leaves(self, node: Node | None) -> bool:
        while node is not None and node.type in ("control_structure_body", "statements"):
            node = next(reversed(parts(node)), None)
        return node is not None and (node.type == "jump_expression" or self.code.startswith(_FAILURES, node.start_byte))

    def _narrow(self, casts: list[Cast]) -> None:
        """Enter a scope for each cast. The caller restores the scope and the receivers."""
        for tested, written in casts:
            if tested.type in ("simple_identifier", "this_expression"):
                text = self.identifier(tested)
                value = all_of(self.declared_type(written), self.named(text, tested.end_byte))
                self.scope = self.new_scope()
                if text == "this":
                    self.add_receiver(value, "")
                else:
                    self.bind(text, value, roles=Role.VALUE)

    def _visit_given(self, casts: list[Cast], node: Node | None) -> Expr:
        outer = self.receivers
        with self.inside():
            self._narrow(casts)
            value = self.visit(node)
        self.receivers = outer
        return value

    def on_control_structure_body(self, node: Node) -> Expr:
        return self.on_parenthesized_expression(node)

    def on_conjunction_expression(self, node: Node) -> Expr:
        inner = parts(node)
        self.visit(inner[0])
        self._visit_given(_casts(inner[0], node.type == "conjunction_expression"), inner[-1])
        return BOOLEAN

    on_disjunction_expression = on_conjunction_expression

    def on_if_expression(self, node: Node) -> Expr:
        condition = node.child_by_field_name("condition")
        self.visit(condition)
        values = []
        for field, holds in (("consequence", True), ("alternative", False)):
            arm = node.child_by_field_name(field)
            self.guard(condition, arm, holds=holds)
            values.append(self._visit_given(_casts(condition, holds), arm))
        return common_type([each for each in values if each])

    def on_when_expression(self, node: Node) -> Expr:
        with self.block():
            subject = self._when_subject(child_of_type(node, "when_subject"))
            values = [self._when_entry(each, subject) for each in node.named_children if each.type != "when_subject"]
        return common_type([each for each in values if each])

    def _when_subject(self, node: Node | None) -> Node | None:
        if node is None or not (inner := parts(node)):
            return None
        variable = child_of_type(node, "variable_declaration")
        self.bind_variables(variable, self.visit(inner[-1]))
        return child_of_type(variable, "simple_identifier") if variable else inner[-1]

    def _when_entry(self, node: Node, subject: Node | None) -> Expr:
        if node.type != "when_entry":
            return self.visit(node)
        conditions, body = children(node, "when_condition"), child_of_type(node, "control_structure_body")
        for each in conditions:
            self.visit(each)
        test = conditions[0].named_child(0) if len(conditions) == 1 else None
        if subject is None:
            self.guard(test, body)
            return self._visit_given(_casts(test, True), body)
        written = (
            child_of_type(test, *TYPES) if test and test.type == "type_test" and child_of_type(test, "is") else None
        )
        return self._visit_given([(subject, written)] if written else [], body)

    def on_try_expression(self, node: Node) -> Expr:
        values = [self.visit(each) for each in parts(node)]
        return common_type([each for each in values if each])

    def on_catch_block(self, node: Node) -> Expr:
        with self.block():
            self.bind_variables(node, None)
            return self.visit(child_of_type(node, "statements"))

    def on_for_statement(self, node: Node) -> Expr:
        variable, body = child_of_type(node, *VARIABLES), child_of_type(node, "control_structure_body")
        values = [self.visit(each) for each in parts(node) if each not in (variable, body)]
        with self.block():
            self.bind_variables(variable, self.element_of(values[-1]) if values else None)
            self.visit(body)
        return None

    def on_while_statement(self, node: Node) -> Expr:
        inner = parts(node)
        for each in inner:
            self._visit_given([] if each is inner[0] else _casts(inner[0], True), each)
        return None

    def on_assignment(self, node: Node) -> Expr:
        left, right = parts(node)[0], parts(node)[-1]
        steps = parts(left)
        sets_item = len(steps) > 1 and steps[-1].type == "indexing_suffix" and child_of_type(node, "=")
        target = self._assigned(steps[:-1] if sets_item else steps)
        value = self.value(right, None if sets_item else target)
        if sets_item:
            self.operator(target, "set", steps[-1], *map(self.visit, parts(steps[-1])), value)
        elif sign := child_of_type(node, *(f"{each}=" for each in OPERATORS)):
            self.operator(target, f"{OPERATORS[sign.type[0]]}Assign", sign, value)
        return None

    def _assigned(self, steps: list[Node]) -> Expr:
        """The grammar gives the left side of an assignment as a flat list."""
        value = self.visit(steps[0]) if steps else None
        for step in steps[1:]:
            if step.type == "navigation_suffix":
                value = self.select(value, step)
            elif step.type == "indexing_suffix":
                value = self.operator(value, "get", step, *map(self.visit, parts(step)))
            else:
                value = self.visit(step)
        return value
