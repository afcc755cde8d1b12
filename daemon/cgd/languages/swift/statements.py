"""Swift's statements, patterns and closures.

Invariant: a local name holds from the end of its declaration, so `let a = a` sees the outer one.
"""

from tree_sitter import Node

from cgd.facts import (
    Apply,
    Builtin,
    Defined,
    Expr,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Parameter,
    ParameterOf,
    Role,
    TypeOf,
    given_at,
)
from cgd.languages.builder import either
from cgd.languages.swift.expressions import Expressions, parts
from cgd.languages.swift.type_syntax import TYPES
from cgd.languages.swift.words import ANY_ARITY, CLOSURE_PARAMETER
from cgd.languages.typed import child_of_type, children_of_type
from cgd.languages.walker import line_of

LOCAL = Role.VALUE | Role.CALLABLE
_BINDS = "value_binding_pattern"
_PATTERN_NOISE = frozenset({_BINDS, "case", "?", "comment", "multiline_comment"})


def _split(nodes: list[Node]) -> list[list[Node]]:
    """Split siblings at the commas that no bracket encloses."""
    groups: list[list[Node]] = [[]]
    depth = 0
    for node in nodes:
        depth += (node.type == "(") - (node.type == ")")
        if node.type == "," and not depth:
            groups.append([])
        elif "comment" not in node.type:
            groups[-1].append(node)
    return [group for group in groups if group]


class Statements(Expressions):
    def on_statements(self, node: Node) -> Expr:
        """A lone expression is the value of its block."""
        statements = parts(node)
        if len(statements) == 1:
            return self.visit(statements[0])
        for each in statements:
            self.value(each)
        return None

    def body(self, node: Node | None, result: Expr) -> None:
        """Visit what holds a function's statements, and add what they give to `returns`."""
        outer, self.expected_result = self.expected_result, result
        self.returns.append(self.visit_as(child_of_type(node, "statements"), result))
        self.expected_result = outer

    def on_control_transfer_statement(self, node: Node) -> Expr:
        if node.children[0].type == "return":
            self.returns.append(self.visit_as(node.child_by_field_name("result"), self.expected_result))
        elif node.children[0].type not in ("break", "continue"):
            for each in parts(node):
                self.value(each)
        return None

    # Patterns. The grammar nests them in some places and not in others, so they are read as lists of siblings.

    def match(self, nodes: list[Node], subject: Expr, start: int, *, binds: bool = False) -> None:
        binds = binds or any(each.type == _BINDS for each in nodes)
        nodes = [each for each in nodes if each.type not in _PATTERN_NOISE]
        kinds = [each.type for each in nodes]
        if not nodes:
            return
        if "as" in kinds:
            self.match(nodes[: kinds.index("as")], self.value(nodes[-1]), start, binds=binds)
        elif "." in kinds or "(" in kinds:
            self._match_parts(nodes, subject, start, binds=binds)
        elif kinds[0] == "pattern":
            self.match(nodes[0].children, subject, start, binds=binds)
        elif kinds[0] == "simple_identifier" and binds:
            self.bind(self.word(nodes[0]), subject, start=start, roles=LOCAL)
        else:
            self.visit_as(nodes[-1], subject)

    def _match_parts(self, nodes: list[Node], subject: Expr, start: int, *, binds: bool) -> None:
        """Match an enum's case or a tuple."""
        kinds = [each.type for each in nodes]
        bracket = kinds.index("(") if "(" in kinds else len(nodes)
        subject, case, is_some = self.shared(subject), None, False
        if bracket:
            name = nodes[bracket - 1]
            is_some = self.word(name) == "some"
            case = Member(self.type_name(nodes[0]) if kinds[0] in TYPES else TypeOf(subject), self.word(name))
            self.mention(case, line_of(name))
        for place, item in enumerate(_split(nodes[bracket + 1 : -1])):
            part = subject if is_some else ParameterOf(case, place) if case else Member(subject, str(place))
            self.match(item[2:] if item[1:] and item[1].type == ":" else item, part, start, binds=binds)

    def _conditions(self, node: Node) -> list[Node]:
        """Visit the conditions of an `if`, `guard` or `while`, and return their nodes."""
        written = node.children[1:]
        end = next((place for place, each in enumerate(written) if each.type in ("{", "else")), len(written))
        for clause in _split(written[:end]):
            kinds, start = [each.type for each in clause], clause[-1].end_byte
            if kinds[0] not in (_BINDS, "case"):
                for each in clause:
                    self.value(each)
            elif "=" in kinds:
                pattern = clause[: kinds.index("=")]
                declared = self.visit(pattern.pop()) if pattern[-1].type == "type_annotation" else None
                value = self.visit_as(clause[-1], declared)
                self.match(pattern, declared or value, start)
            else:
                self.match(clause, self.value(clause[-1]), start)
        return written[:end]

    def _guarded(self, conditions: list[Node], body: Node | None, *, holds: bool = True) -> None:
        if conditions and body is not None:
            self.guard_span(conditions[0], conditions[-1], body, holds=holds)

    def on_if_statement(self, node: Node) -> Expr:
        expected, values = self.expected, []
        otherwise = child_of_type(node, "else")
        branches = children_of_type(node, "statements", "if_statement")
        later = [each for each in branches if otherwise and each.start_byte > otherwise.start_byte]
        with self.block():
            conditions = self._conditions(node)
            for branch in branches[: len(branches) - len(later)]:
                self._guarded(conditions, branch)
                values.append(self.visit_as(branch, expected))
        for branch in later:
            with self.block():
                self._guarded(conditions, branch if branch.type == "statements" else None, holds=False)
                values.append(self.visit_as(branch, expected))
        return either(values)

    def on_while_statement(self, node: Node) -> Expr:
        with self.block():
            body = child_of_type(node, "statements")
            self._guarded(self._conditions(node), body)
            self.value(body)
        return None

    def on_guard_statement(self, node: Node) -> Expr:
        body = child_of_type(node, "statements")
        with self.block():  # First, since it does not see what the conditions bind.
            self.value(body)
        self._guarded(self._conditions(node), body, holds=False)
        return None

    def on_for_statement(self, node: Node) -> Expr:
        item, collection = node.child_by_field_name("item"), node.child_by_field_name("collection")
        element = Member(self.value(collection), "_element")
        with self.block():
            if item is not None:
                declared = self.visit(child_of_type(node, "type_annotation"))
                is_case = self.text(item).startswith("case ")
                self.match(item.children, declared or element, item.end_byte, binds=not is_case)
            for each in children_of_type(node, "where_clause", "statements"):
                self.value(each)
        return None

    def on_switch_statement(self, node: Node) -> Expr:
        expected, values = self.expected, []
        subject = self.shared(self.value(node.child_by_field_name("expr")))
        for entry in children_of_type(node, "switch_entry"):
            with self.block():
                for part in parts(entry):
                    if part.type == "switch_pattern":
                        self.match(part.children, subject, part.end_byte)
                    elif part.type == "statements":
                        self._guarded(children_of_type(entry, "switch_pattern"), part)
                        values.append(self.visit_as(part, expected))
                    elif part.type != "modifiers":
                        self.value(part)
        return either(values)

    def on_do_statement(self, node: Node) -> Expr:
        for part in parts(node):
            with self.block():
                self.value(part)
        return None

    on_repeat_while_statement = on_do_statement

    def on_catch_block(self, node: Node) -> Expr:
        error = InstanceOf(Builtin("Error"))
        if pattern := node.child_by_field_name("error"):
            self.match([pattern], error, pattern.end_byte)
        else:
            self.bind("error", error, roles=LOCAL)
        for each in children_of_type(node, "where_clause", "statements"):
            self.value(each)
        return None

    # Closures.

    def on_lambda_literal(self, node: Node) -> Expr:
        expected = self.shared(self.expected)
        header = child_of_type(node, "lambda_function_type")
        index = self.declare("closure", "function", node, flags=Is.HIDDEN)
        symbol = self.symbols[index]
        outer, self.shorthands = self.shorthands, 0
        with self.inside(index, self.new_scope(index)) as returns:
            for item in children_of_type(child_of_type(node, "capture_list"), "capture_list_item"):
                name, value = item.child_by_field_name("name"), item.child_by_field_name("value")
                if name is not None and value is not None:
                    self.bind(self.word(name), self.value(value), start=item.end_byte, roles=LOCAL)
            written = children_of_type(child_of_type(header, "lambda_function_type_parameters"), "lambda_parameter")
            for place, each in enumerate(written):
                names, declared = children_of_type(each, "simple_identifier"), self.type_in(each)
                word = self.word(names[-1]) if names else "_"
                symbol.parameters += (Parameter(word, declared),)
                self.bind(word, declared or _given(expected, place, len(written)), start=each.end_byte, roles=LOCAL)
            result = self.type_in(header)
            self.body(node, result or (expected and Apply(expected)))
            for place in range(self.shorthands):
                binding = self.bind(f"${place}", _given(expected, place, self.shorthands), roles=LOCAL)
                binding.holds = given_at(index, place)
            symbol.result = result or either(returns)
            symbol.modifiers = () if header or not self.shorthands else (ANY_ARITY,)
        self.shorthands = outer
        return Defined(index)


def _given(function: Expr, place: int, count: int) -> Expr:
    if function is None:
        return None
    if count == 1:
        return ParameterOf(function, 0)
    return Intrinsic(CLOSURE_PARAMETER, (function, Literal("Int", str(place))))
