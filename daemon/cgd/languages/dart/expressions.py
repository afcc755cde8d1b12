"""Dart's expressions.

Invariant: the grammar has no node for `a.b(c)`: an operand and its selectors are siblings. So
expressions are read from runs of siblings, and `visit_children` finds the runs.
"""

from collections.abc import Iterable

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Apply,
    Bound,
    Builtin,
    Concat,
    Either,
    Expected,
    Expr,
    Extended,
    Fallback,
    Generic,
    InstanceOf,
    Intrinsic,
    Literal,
    Member,
    Name,
    Result,
    Role,
    Sequence,
    Super,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.dart.standard import LOCATORS
from cgd.languages.dart.type_syntax import COMMENTS, TypeSyntax, between, container
from cgd.languages.dart.words import AWAITED, COMMON, ELEMENT, READ, WRITTEN
from cgd.languages.typed import child_of_type, children_of_type, first_named
from cgd.languages.walker import line_of, literal

_BOOL = InstanceOf(Builtin("bool"))
_SELECTORS = frozenset(
    {"selector", "unconditional_assignable_selector", "conditional_assignable_selector", "cascade_section"}
)
_LOOPS_AND_TESTS = ("for_element", "if_element")
_NOT_OPERANDS = COMMENTS | {"label", "const_builtin"}


def _is_operand(node: Node) -> bool:
    return node.is_named and node.type not in _NOT_OPERANDS and not node.type.endswith("_operator")


def runs(nodes: Iterable[Node]) -> list[list[Node]]:
    """Group siblings into operands, each with its selectors."""
    found: list[list[Node]] = []
    for node in nodes:
        if node.type in _SELECTORS and found:
            found[-1].append(node)
        elif _is_operand(node):
            found.append([node])
    return found


def _is_locator(member: Expr) -> bool:
    return isinstance(member, Member) and isinstance(member.base, Name) and (member.base.name, member.name) in LOCATORS


def _has_pair(node: Node) -> bool:
    return any(each.type == "pair" or _has_pair(each) for each in children_of_type(node, "pair", *_LOOPS_AND_TESTS))


class Expressions(TypeSyntax):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.this: Expr = None

    def visit_children(self, node: Node) -> None:
        for run in runs(node.named_children):
            self._run(run, None)

    def value(self, nodes: Iterable[Node], expected: Expr = None) -> Expr:
        """Visit the expressions among siblings, and return the last one's value."""
        values = [self._run(run, expected) for run in runs(nodes)]
        return values[-1] if values else None

    def field_value(self, node: Node, field: str, expected: Expr = None) -> Expr:
        return self.value(node.children_by_field_name(field), expected)

    def _run(self, run: list[Node], expected: Expr, role: int = Role.VALUE) -> Expr:
        head = run[0]
        steps = [each for each in run[1:] if each.type != "cascade_section"]
        if head.type != "identifier":
            value = self.selected(self.visit_as(head, None if steps else expected), None, steps, role)
        elif (word := self.text(head)).startswith("."):
            # The context gives its type. It has no value, or inferring a call's types would need them.
            self.selected(Member(TypeOf(expected), word[1:].partition("<")[0]), head, steps)
            value = None
        else:
            value = self.selected(self.specialised(self.name(head), head), head, steps, role)
        for section in run[1:]:
            if section.type == "cascade_section":
                value = self.shared(value)
                self._cascade(value, section)
        return value

    def _cascade(self, target: Expr, section: Node) -> None:
        operators = [each.type for each in section.children if each.type.endswith("=")]
        steps, *assigned = between(section.children[1:], *operators) or [[]]
        value = self.selected(target, None, steps, WRITTEN if assigned else Role.VALUE)
        for each in assigned:
            self.value(each, value)

    def member(self, base: Expr, name: Node) -> Expr:
        word = self.text(name).partition("<")[0]
        if base is None or isinstance(base, Super):
            return self.specialised(Member(base, word), name)
        # Extensions are declared only at the top level.
        return self.specialised(Extended(base, word, Name(word, 0)), name)

    def selected(self, value: Expr, name: Node | None, steps: list[Node], role: int = Role.VALUE) -> Expr:
        """Apply selectors to a value. `name` is where the value is named, unless that has been recorded."""
        for step in steps:
            part = first_named(step) if step.type == "selector" else step
            if part is None:
                continue
            if part.type in ("argument_part", "arguments"):
                value, name = self.called(value, name or part, part), None
            elif part.type == "type_arguments":
                value = Generic(value, self.type_arguments(part))
            elif index := child_of_type(part, "index_selector"):
                self._use(value, name)
                self.visit_children(index)
                value, name = Apply(Member(value, "[]")), None
            elif member := child_of_type(part, "identifier"):
                if self.text(member) != "new":
                    self._use(value, name)
                    value = self.member(value, member)
                name = member
        self._use(value, name, role)
        return value

    def _use(self, value: Expr, name: Node | None, role: int = Role.VALUE) -> None:
        if name is not None:
            self.mention(value, line_of(name), role=role)

    def called(self, callee: Expr, name: Node, part: Node | None, how: int = 0) -> Expr:
        """Add a call, given its arguments or what holds them."""
        if arguments := self.type_arguments(child_of_type(part, "type_arguments")):
            callee = Generic(callee, arguments)
        index = self.call(callee, name, how)
        call = self.calls[index]
        listed = child_of_type(part, "arguments") or part
        for argument in children_of_type(listed, "argument", "named_argument"):
            if label := child_of_type(argument, "label"):
                keyword = self.text(label.children[0])
                call.keywords += ((keyword, self.value(argument.children, Expected(index, keyword))),)
            else:
                call.arguments += (self.value(argument.children, Expected(index, len(call.arguments))),)
        if isinstance(callee, Generic) and len(callee.arguments) == 1 and _is_locator(callee.base):
            return Fallback(Result(index), callee.arguments[0])
        return Result(index)

    def constructor_named(self, nodes: list[Node]) -> tuple[Expr, Node | None]:
        """Return the callee in `p.Type<T>.name`, and its last name. The grammar cannot tell a prefix from a type."""
        found: Expr = None
        last = None
        for node in nodes:
            if node.type == "type_arguments":
                found = Generic(found, self.type_arguments(node))
            elif node.type in ("type_identifier", "identifier") and self.text(node) != "new":
                self._use(found, last)
                found, last = self.name(node) if last is None else Member(found, self.text(node)), node
        return found, last

    def on_new_expression(self, node: Node) -> Expr:
        callee, name = self.constructor_named(node.children)
        return self.called(callee, name or node, child_of_type(node, "arguments"))

    on_const_object_expression = on_constructor_invocation = on_new_expression

    def on_constructor_tearoff(self, node: Node) -> Expr:
        found, name = self.constructor_named(node.children)
        self._use(found, name)
        return found

    def on_identifier(self, node: Node) -> Expr:
        return self._run([node], self.expected)

    def on_identifier_dollar_escaped(self, node: Node) -> Expr:
        return self.selected(self.name(node), node, [])

    def on_this(self, node: Node) -> Expr:
        return self.this

    def on_super(self, node: Node) -> Expr:
        return Super(self.this)

    def on_parenthesized_expression(self, node: Node) -> Expr:
        return self.value(node.children, self.expected)

    on_postfix_expression = on_assignable_expression = on_template_substitution = on_parenthesized_expression

    def on_unary_expression(self, node: Node) -> Expr:
        value = self.value(node.children, self.expected)
        return _BOOL if self.code[node.start_byte] == ord("!") else value

    def on_await_expression(self, node: Node) -> Expr:
        value = self.value(node.children)
        return value and Intrinsic(AWAITED, (value,))

    def on_assignment_expression(self, node: Node) -> Expr:
        left = node.child_by_field_name("left")
        targets = [self._run(run, None, WRITTEN) for run in runs(left.children if left else ())]
        return self.field_value(node, "right", self.shared(targets[-1]) if targets else None)

    on_assignment_expression_without_cascade = on_assignment_expression

    def on_additive_expression(self, node: Node) -> Expr:
        values = [self._run(run, None) for run in runs(node.children)]
        operator = next((each for each in node.children if each.type.endswith("_operator")), None)
        return Apply(Member(values[0], self.text(operator))) if values and values[0] and operator else None

    on_multiplicative_expression = on_additive_expression

    def on_equality_expression(self, node: Node) -> Expr:
        left: Expr = None
        for run in runs(node.children):
            left = self._run(run, left)
        return _BOOL

    on_relational_expression = on_equality_expression

    def on_if_null_expression(self, node: Node) -> Expr:
        expected, found = self.shared(self.expected), None
        for run in runs(node.children):
            value = self._run(run, expected or found)
            found = self.shared(Fallback(found, value) if found and value else found or value)
        return found

    def on_type_cast_expression(self, node: Node) -> Expr:
        self.value(node.children[:-1])
        return self.type_in(node.children[-1].children)

    def on_type_test_expression(self, node: Node) -> Expr:
        self.on_type_cast_expression(node)
        return _BOOL

    # Promotion.

    def promote(self, condition: list[Node], holds: bool, start: int, until: int) -> None:
        """Give variables the types that a condition's outcome proves, within a span."""
        node = condition[0] if len(condition) == 1 else None
        if node is None:
            return
        if node.type in ("parenthesized_expression", "logical_and_expression" if holds else "logical_or_expression"):
            for run in runs(node.children):
                self.promote(run, holds, start, until)
        elif node.type == "unary_expression" and self.code[node.start_byte] == ord("!"):
            self.promote(node.children[1:], not holds, start, until)
        elif node.type == "type_test_expression" and node.child_count == 2:
            name, test = node.children
            if self.text(test).startswith("is!") != holds:
                self.narrow(name, test, start, until)

    def narrow(self, name: Node, test: Node, start: int, until: int) -> None:
        if self._is_promotable(self.text(name)) and (tested := self.type_name(test.children, None)):
            self.bind(self.text(name), InstanceOf(tested), traits=Bound.NARROWING, start=start, until=until, roles=READ)

    def _is_promotable(self, name: str) -> bool:
        """Only local variables and private fields are."""
        index = self.scope
        while index not in (0, NONE):
            if name in self.scopes[index].names:
                return True
            index = self.scopes[index].parent
        return name.startswith("_")

    def on_logical_and_expression(self, node: Node) -> Expr:
        for run in runs(node.children):
            self._run(run, None)
            self.promote(run, node.type == "logical_and_expression", run[-1].end_byte, node.end_byte)
        return _BOOL

    on_logical_or_expression = on_logical_and_expression

    def on_conditional_expression(self, node: Node) -> Expr:
        expected, values = self.shared(self.expected), []
        condition, *branches = runs(node.children) or [[node.children[0]]]
        self._run(condition, None)
        for branch, holds in zip(branches, (True, False), strict=False):
            self.promote(condition, holds, branch[0].start_byte, branch[-1].end_byte)
            values.append(self._run(branch, expected))
        return self.common(values)

    def common(self, values: Iterable[Expr]) -> Expr:
        joined = either(values)
        return Intrinsic(COMMON, (joined,)) if isinstance(joined, Either) else joined

    # Literals.

    def on_list_literal(self, node: Node) -> Expr:
        written = self.type_arguments(child_of_type(node, "type_arguments"))
        expected = written[0] if written else self.expected and self.shared(Member(self.expected, ELEMENT))
        items = tuple(self._run(run, expected) for run in runs(node.children) if run[0].type != "type_arguments")
        name = "List" if node.type == "list_literal" else "Set"
        return container(name, *written) if written else Intrinsic(COMMON, (Sequence(items, name),))

    def on_set_or_map_literal(self, node: Node) -> Expr:
        written = child_of_type(node, "type_arguments")
        if len(between(written.children, ",")) == 1 if written else node.named_child_count and not _has_pair(node):
            return self.on_list_literal(node)
        types = self.type_arguments(written)
        whole = container("Map", *types) if types else self.expected
        entry = whole and self.shared(Member(Member(whole, "entries"), ELEMENT))
        entries = [self._run(run, entry) for run in runs(node.children) if run[0] != written]
        first = self.shared(next(filter(None, entries), None))
        return whole if types else container("Map", Member(first, "key"), Member(first, "value"))

    def on_pair(self, node: Node) -> Expr:
        entry = self.expected
        key, value = (self.field_value(node, each, entry and Member(entry, each)) for each in ("key", "value"))
        return container("MapEntry", key, value)

    def on_spread_element(self, node: Node) -> Expr:
        return Member(self.value(node.children), ELEMENT)

    def on_record_literal(self, node: Node) -> Expr:
        fields, place = [], 0
        for field in children_of_type(node, "record_field"):
            label = child_of_type(field, "label")
            place += label is None
            fields.append((self.text(label.children[0]) if label else f"${place}", self.value(field.children)))
        return self.tuple_of(node, fields)

    def on_string_literal(self, node: Node) -> Expr:
        pieces: list[Expr] = []
        start = node.start_byte
        for hole in children_of_type(node, "template_substitution"):
            pieces += [
                literal("String", self.text_between(start, hole.start_byte).lstrip("'\"")),
                self.visit_as(hole, None),
            ]
            start = hole.end_byte
        rest = self.text_between(start, node.end_byte)
        if not pieces:
            return literal("String", rest.removeprefix("r").strip("'\""))
        return Concat((*pieces, literal("String", rest.rstrip("'\""))), "String")

    def on_decimal_integer_literal(self, node: Node) -> Expr:
        return literal("int", self.text(node))

    on_hex_integer_literal = on_decimal_integer_literal

    def on_decimal_floating_point_literal(self, node: Node) -> Expr:
        return literal("double", self.text(node))

    def on_true(self, node: Node) -> Expr:
        return Literal("bool", node.type)

    on_false = on_true
