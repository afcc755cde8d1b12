"""Statements.

Invariant: a variable that a statement declares holds from there to the end of its routine.
"""

# ruff: noqa: N802, N815  (Handlers are named after the grammar's nodes.)

import re

from tree_sitter import Node

from cgd.facts import Expr
from cgd.languages.pascal.expressions import DESIGNATORS, Expressions, fields, parts_of
from cgd.languages.pascal.vocabulary import element

_DECLARING = re.compile(rb"for\s+var\s", re.IGNORECASE)
_LOOP_TYPE = re.compile(rb"\s*:\s*(\w+)\s*(?::=|in\b)", re.IGNORECASE)
# Each name in a `with` repeats the subjects around it.
_MOST_SUBJECTS = 12


class Statements(Expressions):
    def on_statement(self, node: Node) -> Expr:
        for part in parts_of(node):
            if part.type in DESIGNATORS:
                self.invoke(part, None)
            else:
                self.visit(part)
        return None

    def on_assignment(self, node: Node) -> Expr:
        target = node.child_by_field_name("lhs")
        value = self.visit_field(node, "rhs")
        if target is not None and target.type == "varAssignDef":
            self._inline_variable(target, value, node.end_byte)
        else:
            self.refer(target)
        return None

    def on_varDef(self, node: Node) -> Expr:
        self._inline_variable(node, None, node.end_byte)
        return None

    def _inline_variable(self, node: Node, value: Expr, start: int) -> None:
        declared = self.value_of(node.child_by_field_name("type"))
        for name in parts_of(node):
            if name.type == "identifier":
                self.bind(self.key(name), declared or value, start=start)

    def on_foreach(self, node: Node) -> Expr:
        variable = node.child_by_field_name("iterator")
        item = element(self.visit_field(node, "iterable"))
        self._loop(node, variable, item)
        return None

    def on_for(self, node: Node) -> Expr:
        start = node.child_by_field_name("start")
        first = start and self.visit_field(start, "rhs")
        self.visit_field(node, "end")
        self._loop(node, start and start.child_by_field_name("lhs"), first)
        return None

    def _loop(self, node: Node, variable: Node | None, value: Expr) -> None:
        """The grammar never sees the `var` or the type in `for var item: T in`."""
        with self.inside(scope=self.scope):
            if variable is not None and _DECLARING.match(self.code, node.start_byte):
                written = _LOOP_TYPE.match(self.code, variable.end_byte)
                self._enter_with(variable, self.value_named(written[1].decode(), variable) if written else value)
            else:
                self.refer(variable)
            self.visit_field(node, "body")

    def _enter_with(self, variable: Node, value: Expr) -> None:
        self.scope = self.new_scope()
        self.local_scopes.add(self.scope)
        self.bind(self.key(variable), value)

    def on_exceptionHandler(self, node: Node) -> Expr:
        caught = self.value_of(node.child_by_field_name("exception"))
        with self.inside(scope=self.scope):
            for variable in fields(node, "variable"):
                self._enter_with(variable, caught)
            self.visit_field(node, "body")
        return None

    def on_with(self, node: Node) -> Expr:
        outer = self.subjects
        for entity in fields(node, "entity"):
            self.subjects = [*self.subjects, self.shared(self.visit(entity))][-_MOST_SUBJECTS:]
        self.visit_field(node, "body")
        self.subjects = outer
        return None

    def on_if(self, node: Node) -> Expr:
        condition = node.child_by_field_name("condition")
        for field, holds in (("then", True), ("body", True), ("else", False)):
            self.guard(condition, next(iter(fields(node, field)), None), holds=holds)
        self.visit_children(node)
        return None

    on_ifElse = on_while = on_if

    def on_case(self, node: Node) -> Expr:
        parts = parts_of(node)
        for branch in parts[1:]:
            if branch.type == "caseCase" and (label := branch.child_by_field_name("label")):
                condition = f"{self.text(parts[0])} in [{self.text(label).rstrip(': ')}]"
                self.guard_text(condition, branch)
        self.visit_children(node)
        return None
