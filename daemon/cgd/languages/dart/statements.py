"""Dart's statements, patterns and function bodies.

Invariant: a variable has its declared type, or else that of its first value, except where a test
promotes it.
"""

from tree_sitter import Node

from cgd.facts import Apply, Defined, Expr, Intrinsic, Is, Member, Parameter, ParameterOf, Super, Takes
from cgd.languages.builder import either
from cgd.languages.dart.expressions import Expressions, runs
from cgd.languages.dart.type_syntax import between, container
from cgd.languages.dart.words import AWAITED, ELEMENT, READ, WRITTEN
from cgd.languages.typed import child_of_type, children_of_type
from cgd.languages.walker import line_of

_EXITS = frozenset({"return_statement", "break_statement", "continue_statement"})


def after(node: Node, token: str) -> list[Node]:
    children = node.children
    return next((children[place + 1 :] for place, each in enumerate(children) if each.type == token), [])


def _is_pattern(node: Node) -> bool:
    return node.type.endswith("_pattern")


class Statements(Expressions):
    def local(self, name: Node, value: Expr, start: int) -> None:
        self.bind(self.text(name), value, start=start, roles=READ | WRITTEN)

    def on_block(self, node: Node) -> Expr:
        with self.block():
            self.visit_children(node)
        return None

    def on_break_statement(self, node: Node) -> Expr:
        return None

    on_continue_statement = on_break_statement

    def on_return_statement(self, node: Node) -> Expr:
        self.returns.append(self.value(node.children, self.expected_result))
        return None

    def on_initialized_variable_definition(self, node: Node) -> Expr:
        declared = self.type_in(node.children)
        is_dynamic = declared is None and child_of_type(node, "type_identifier") is not None
        for each in (node, *children_of_type(node, "initialized_identifier")):
            initial = [part for part in after(each, "=") if part.type != "initialized_identifier"]
            value = self.value(initial, declared)
            if name := child_of_type(each, "identifier"):
                self.local(name, None if is_dynamic else declared or value, (initial or [name])[-1].end_byte)
        return None

    def on_pattern_variable_declaration(self, node: Node) -> Expr:
        value = self.value(after(node, "="))
        for pattern in filter(_is_pattern, node.children):
            self.match(pattern, value, node.end_byte, binds=True)
        return None

    def match(self, node: Node, subject: Expr, start: int, *, binds: bool = False) -> None:
        """With `binds`, as in a declaration, a bare name is a new variable rather than a constant."""
        name, inner = child_of_type(node, "identifier"), list(filter(_is_pattern, node.children))
        if node.type == "variable_pattern" or (node.type == "constant_pattern" and binds):
            if name is not None:
                self.local(name, self.type_in(node.children) or subject, start)
        elif node.type in ("object_pattern", "record_pattern"):
            self._match_fields(node, self.shared(self.type_in(node.children) or subject), start, binds=binds)
        elif inner:
            if node.type == "cast_pattern":
                subject = self.type_in(node.children)
            elif node.type == "list_pattern":
                subject = Member(subject, ELEMENT)
            elif node.type in ("map_pattern", "rest_pattern"):
                subject = Apply(Member(subject, "[]")) if node.type == "map_pattern" else container("List", subject)
            subject = self.shared(subject)
            for each in inner:
                self.match(each, subject, start, binds=binds)
        elif qualified := child_of_type(node, "qualified"):
            self.on_constructor_tearoff(qualified)
        elif name is None or self.text(name):
            self.value(node.children, subject)

    def _match_fields(self, node: Node, subject: Expr, start: int, *, binds: bool) -> None:
        place = 0
        for field in between(after(node, "(")[:-1], ","):
            pattern, label = field[-1], field[0] if field[0].type == "identifier" else None
            if label is None and field[0].type == ":":
                inner = pattern
                while (deeper := next(filter(_is_pattern, inner.children), None)) is not None:
                    inner = deeper
                label = child_of_type(inner, "identifier")
            place += label is None
            part = self.member(subject, label) if label else Member(subject, f"${place}")
            if label is not None:
                self.mention(part, line_of(label))
            self.match(pattern, part, start, binds=binds)

    def _matched(self, nodes: list[Node], subject: Expr) -> None:
        """Visit patterns and their `when` clause, then the code that depends on them."""
        for pattern in filter(_is_pattern, nodes):
            self.match(pattern, subject, pattern.end_byte)
        self.value(each for each in nodes if not _is_pattern(each))

    def on_if_statement(self, node: Node) -> Expr:
        expected, values = self.expected, []
        branches = [node.children_by_field_name(each) for each in ("consequence", "alternative")]
        end = branches[0][0].start_byte if branches[0] else node.end_byte
        written = [each for each in node.children[1:] if each.end_byte <= end]
        sides = between(written, "case", "(", ")") or [[]]
        condition = sides[0]
        subject = self.value(condition)
        for branch, holds in zip(branches, (True, False), strict=True):
            if not branch:
                continue
            with self.block():
                for side in sides[1:] if holds else ():
                    self._matched(side, self.shared(subject))
                self.promote(condition, holds, branch[0].start_byte, branch[-1].end_byte)
                if condition:
                    self.guard_span(condition[0], sides[-1][-1], branch[-1], holds=holds)
                values.append(self.value(branch, expected))
        if branches[0] and node.parent is not None and _exits(branches[0][-1]):
            self.promote(condition, False, node.end_byte, node.parent.end_byte)
        return either(values)

    on_if_element = on_if_statement

    def on_while_statement(self, node: Node) -> Expr:
        condition, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
        if condition is not None and body is not None:
            self.promote([condition], True, body.start_byte, body.end_byte)
            if inner := condition.named_children:
                self.guard_span(inner[0], inner[-1], body)
        self.visit_children(node)
        return None

    def on_for_statement(self, node: Node) -> Expr:
        expected, loop = self.expected, child_of_type(node, "for_loop_parts")
        with self.block():
            if loop is not None and (source := after(loop, "in")):
                element = Member(self.value(source), ELEMENT)
                head = loop.children[: -len(source)]
                if name := loop.child_by_field_name("name"):
                    self.local(name, self.type_in(head) or element, loop.end_byte)
                for pattern in filter(_is_pattern, head):
                    self.match(pattern, element, loop.end_byte, binds=True)
            elif loop is not None:
                self.visit_children(loop)
            return self.field_value(node, "body", expected)

    on_for_element = on_for_statement

    def on_switch_statement(self, node: Node) -> Expr:
        subject = self.shared(self.visit_as(node.child_by_field_name("condition"), None))
        body = node.child_by_field_name("body")
        for case in body.named_children if body else ():
            with self.block():
                if pattern := next(filter(_is_pattern, case.children), None):
                    self.guard(pattern, case)
                    self._promote_by_pattern(node, pattern, case)
                self._matched(case.children, subject)
        return None

    def on_switch_expression(self, node: Node) -> Expr:
        expected, values = self.shared(self.expected), []
        subject = self.shared(self.visit_as(node.child_by_field_name("condition"), None))
        for case in children_of_type(node, "switch_expression_case"):
            with self.block():
                result = after(case, "=>")
                self._promote_by_pattern(node, case.children[0], case)
                self._matched(case.children[: case.child_count - len(result)], subject)
                values.append(self.value(result, expected))
        return self.common(values)

    def _promote_by_pattern(self, switch: Node, pattern: Node, case: Node) -> None:
        condition = switch.child_by_field_name("condition")
        tested = condition.named_children if condition else []
        is_alone = sum(map(_is_pattern, case.children)) == 1
        if is_alone and len(tested) == 1 and pattern.type in ("object_pattern", "variable_pattern"):
            self.narrow(tested[0], pattern, pattern.end_byte, case.end_byte)

    def on_try_statement(self, node: Node) -> Expr:
        written: list[Node] = []
        for child in node.children:
            written.append(child)
            if child.type in ("block", "finally_clause"):
                with self.block():
                    clause = next((each for each in written if each.type == "catch_clause"), None)
                    caught = self.type_in(written)
                    for name in children_of_type(child_of_type(clause, "catch_parameters"), "identifier"):
                        self.local(name, caught, 0)
                        caught = None
                    self.visit(child)
                written = []
        return None

    # Functions.

    def parameters(self, node: Node | None, expected: Expr = None, *, binds: bool = True) -> tuple[Parameter, ...]:
        """Read a parameter list, and bind its names. `expected` is the function type that a closure is given for."""
        found: list[Parameter] = []
        optional = child_of_type(node, "optional_formal_parameters")
        listed = [([each], 0) for each in children_of_type(node, "formal_parameter")]
        if optional is not None:
            takes = Takes.OPTIONAL | Takes.KEYWORD_ONLY * (optional.children[0].type == "{")
            listed += [(run, takes) for run in between(optional.children[1:-1], ",")]
        for run, takes in listed:
            written = next((each for each in run if each.type == "formal_parameter"), None)
            if written is None or (name := _parameter_name(written)) is None:
                continue
            declared = self._parameter_type(written, name)
            self.value(run[run.index(written) + 1 :], declared)
            if self.text(run[0]).startswith("required") and takes & Takes.KEYWORD_ONLY:
                takes &= ~Takes.OPTIONAL
            word = self.text(name)
            # A named parameter that initialises a private field is passed without the underscore.
            label = word.lstrip("_") if takes & Takes.KEYWORD_ONLY else word
            found.append(
                Parameter(label, declared, takes if takes & Takes.KEYWORD_ONLY else takes | Takes.POSITION_ONLY)
            )
            if binds:
                is_untyped = written.named_child_count == 1
                given = ParameterOf(expected, len(found) - 1) if expected and is_untyped else None
                self.local(name, declared or given, 0)
        return tuple(found)

    def _parameter_type(self, node: Node, name: Node) -> Expr:
        holder = name.parent or node
        declared = self.type_in(holder.children)
        if listed := child_of_type(holder, "formal_parameter_list"):
            return self.function_of(node, self.parameters(listed, binds=False), declared)
        if holder.type == "constructor_param":
            field = Member(self.this, self.text(name))
            self.mention(field, line_of(name))
            return declared or field
        return declared or (Member(Super(self.this), self.text(name)) if holder != node else None)

    def function_body(self, index: int, node: Node | None, wanted: Expr = None) -> None:
        """Visit the body of the current symbol, whose result is what it returns unless one is declared."""
        if node is None:
            return
        symbol, is_async = self.symbols[index], node.children[0].type == "async"
        wanted = symbol.result or wanted
        outer, self.expected_result = (
            self.expected_result,
            Intrinsic(AWAITED, (wanted,)) if is_async and wanted else wanted,
        )
        if child_of_type(node, "=>"):
            self.returns.append(self.value(node.children, self.expected_result))
        else:
            self.visit_children(node)
        self.expected_result = outer
        if symbol.result is None and symbol.kind == "function" and symbol.parent:
            # Only a closure's or a local function's is inferred.
            returned = self.common(self.returns)
            symbol.result = container("Future", returned) if is_async else returned

    def on_function_expression(self, node: Node) -> Expr:
        expected = self.shared(self.expected)
        index = self.declare("closure", "function", node, flags=Is.HIDDEN)
        with self.inside(index, self.new_scope(index)):
            self.declare_generics(node)
            self.symbols[index].parameters = self.parameters(child_of_type(node, "formal_parameter_list"), expected)
            self.function_body(index, node.child_by_field_name("body"), expected and Apply(expected))
        return Defined(index)


def _parameter_name(node: Node) -> Node | None:
    holder = child_of_type(node, "constructor_param", "super_formal_parameter") or node
    return child_of_type(holder, "identifier")


def _exits(node: Node) -> bool:
    if node.type == "block":
        statements = runs(node.children)
        return bool(statements) and _exits(statements[-1][0])
    return node.type in _EXITS or child_of_type(node, "throw_expression", "rethrow_expression") is not None
