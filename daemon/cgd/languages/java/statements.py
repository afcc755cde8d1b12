"""Java's statements and patterns.

Invariant: a local variable is bound from its declaration to the end of its block, and a block gets
a scope only once it declares something.
"""

from tree_sitter import Node

from cgd.facts import END, Bound, Expr, Intrinsic, Member, Role
from cgd.languages.java.expressions import Expressions, common_type
from cgd.languages.java.type_syntax import KEYWORD_TYPES
from cgd.languages.java.words import ELEMENT
from cgd.languages.walker import line_of, parts


class Statements(Expressions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._around_block = -1
        """The scope around the current block."""
        self._yields: list[Expr] = []
        self._yield_target: Expr = None

    def _open_block(self) -> tuple[int, int]:
        outer = self.scope, self._around_block
        self._around_block = self.scope
        return outer

    def enter_block_scope(self) -> None:
        if self.scope == self._around_block:
            self.scope = self.new_scope()

    def _bind_local(self, name: Node | None, value: Expr, until: int = END) -> None:
        if name is not None:
            self.enter_block_scope()
            traits = 0 if until == END else Bound.NARROWING
            self.bind(self.text(name), value, start=name.start_byte, until=until, traits=traits, roles=Role.VALUE)

    def on_block(self, node: Node) -> Expr:
        outer = self._open_block()
        for child in node.named_children:
            self.visit(child)
        self.scope, self._around_block = outer
        return None

    on_constructor_body = on_for_statement = on_catch_clause = on_block

    def on_local_variable_declaration(self, node: Node) -> Expr:
        self.visit_modifiers(node)
        declared = self.declared_type(node.child_by_field_name("type"))
        for declarator in node.children_by_field_name("declarator"):
            self._variable(declarator, declared)
        return None

    def _variable(self, node: Node, declared: Expr) -> None:
        declared = self.with_dimensions(declared, node)
        value = self.value(node.child_by_field_name("value"), declared)
        self._bind_local(node.child_by_field_name("name"), declared or value)

    def on_enhanced_for_statement(self, node: Node) -> Expr:
        outer = self._open_block()
        self.visit_modifiers(node)
        declared = self.with_dimensions(self.declared_type(node.child_by_field_name("type")), node)
        iterable = self.visit_field(node, "value")
        self.scope = self.new_scope()  # The iterable does not see the variable.
        self._bind_local(node.child_by_field_name("name"), declared or Member(iterable, ELEMENT))
        self.visit_field(node, "body")
        self.scope, self._around_block = outer
        return None

    def on_try_with_resources_statement(self, node: Node) -> Expr:
        outer = self._open_block()
        for child in node.named_children:
            if child.type in ("catch_clause", "finally_clause"):
                self.scope = outer[0]
            self.visit(child)
        self.scope, self._around_block = outer
        return None

    def on_resource(self, node: Node) -> Expr:
        if written := node.child_by_field_name("type"):
            self._variable(node, self.declared_type(written))
        else:
            self.visit_children(node)
        return None

    def on_catch_formal_parameter(self, node: Node) -> Expr:
        caught = [each for child in node.named_children if child.type == "catch_type" for each in parts(child)]
        self._bind_local(node.child_by_field_name("name"), common_type([self.declared_type(each) for each in caught]))
        return None

    def on_return_statement(self, node: Node) -> Expr:
        self.returns += [self.value(each, self.wanted) for each in parts(node)]
        return None

    def on_labeled_statement(self, node: Node) -> Expr:
        for child in node.named_children[1:]:
            self.visit(child)
        return None

    def on_break_statement(self, node: Node) -> Expr:
        """A label is not a variable."""
        return None

    on_continue_statement = on_break_statement

    # Branches.

    def on_if_statement(self, node: Node) -> Expr:
        clause: Node | None = node
        while clause is not None and clause.type == "if_statement":
            condition = self._branch(clause, "consequence")
            clause = clause.child_by_field_name("alternative")
            if clause is not None and clause.type != "if_statement":
                self.guard(condition, clause, holds=False)
        self.visit(clause)
        return None

    def on_while_statement(self, node: Node) -> Expr:
        self._branch(node, "body")
        return None

    def _branch(self, node: Node, field: str) -> Node | None:
        """Visit a condition and the body that it guards, and return the condition."""
        brackets, body = node.child_by_field_name("condition"), node.child_by_field_name(field)
        outer, self.pattern_end = self.pattern_end, (body or node).end_byte
        self.visit(brackets)
        self.pattern_end = outer
        condition = brackets.named_child(0) if brackets and brackets.named_child_count == 1 else brackets
        self.guard(condition, body)
        self.visit(body)
        return condition

    def on_switch_expression(self, node: Node, target: Expr = None) -> Expr:
        subject = self.shared(self.visit_field(node, "condition"))
        body = node.child_by_field_name("body")
        around, outer = self._open_block(), (self._yields, self._yield_target)
        self._yields, self._yield_target = [], target
        for case in parts(body) if body else ():
            self._case(case, subject)
        found = common_type(self._yields)
        self.scope, self._around_block = around
        self._yields, self._yield_target = outer
        return found

    def _case(self, case: Node, subject: Expr) -> None:
        for child in parts(case):
            if child.type == "switch_label":
                self._label(child, subject, case.end_byte)
                if child.named_child_count:
                    self.guard(child, case)
            elif case.type == "switch_rule" and child.type == "expression_statement":
                self.on_yield_statement(child)
            else:
                self.visit(child)

    def _label(self, label: Node, subject: Expr, end: int) -> None:
        for each in parts(label):
            if each.type == "identifier":
                self.mention(Intrinsic("case", (subject, self.name(each))), line_of(each))
            elif each.type == "pattern":
                self._pattern(each, subject, end)
            else:
                self.visit(each)

    def on_yield_statement(self, node: Node) -> Expr:
        self._yields += [self.value(each, self._yield_target) for each in parts(node)]
        return None

    # Patterns.

    def on_instanceof_expression(self, node: Node) -> Expr:
        """After `if (!(x instanceof A a)) return;` the variable stays in scope."""
        until = END if self.negated else self.pattern_end
        subject = self.visit_field(node, "left")
        self._bind_local(node.child_by_field_name("name"), self.declared_type(node.child_by_field_name("right")), until)
        if pattern := node.child_by_field_name("pattern"):
            self._pattern(pattern, subject, until)
        return KEYWORD_TYPES["boolean"]

    def _pattern(self, node: Node, subject: Expr, until: int) -> None:
        inner = parts(node)
        if node.type == "pattern" and inner:
            self._pattern(inner[0], subject, until)
        elif node.type == "record_pattern" and inner:
            record = self.declared_type(inner[0])
            for place, component in enumerate(parts(inner[-1])):
                self._pattern(component, Member(record, f"{ELEMENT}{place}"), until)
        elif len(inner) > 1:
            self._bind_local(inner[-1], self.declared_type(inner[-2]) or subject, until)
