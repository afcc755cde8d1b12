"""Swift's expressions: names, members, calls, operators and literals.

Invariant: a suffix belongs to the operand before it. The grammar reads `a + b.f()` as `(a + b).f()`,
so suffixes are gathered from the outside in and handed to an operator's last operand.
"""

from collections.abc import Sequence as Several

from tree_sitter import Node

from cgd.facts import (
    TRAILING,
    Builtin,
    Call,
    Concat,
    Expected,
    Expr,
    Fallback,
    Generic,
    InstanceOf,
    Intrinsic,
    Literal,
    Member,
    Parameter,
    ParameterOf,
    Result,
    Sequence,
    Super,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.swift.type_syntax import TYPES, TypeSyntax, container
from cgd.languages.swift.words import IMPLIED, INIT, SUBSCRIPT
from cgd.languages.typed import child_of_type, children_of_type, first_named
from cgd.languages.walker import line_of, literal

_BOOL = InstanceOf(Builtin("Bool"))
_SUFFIXED = frozenset({"navigation_expression", "call_expression", "postfix_expression"})
_TESTS = frozenset({"comparison_expression", "equality_expression", "conjunction_expression", "disjunction_expression"})
_BINARY = _TESTS | {
    "additive_expression", "multiplicative_expression", "bitwise_operation", "infix_expression",
    "nil_coalescing_expression", "range_expression",
}  # fmt: skip
_UNARY = frozenset({"try_expression", "await_expression", "prefix_expression"})
_RANGES = frozenset({"range_expression", "open_start_range_expression", "open_end_range_expression"})
_COMMENTS = ("comment", "multiline_comment")
_CALL_SUFFIXES = ("call_suffix", "constructor_suffix")


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in _COMMENTS]


def _last_operand(node: Node) -> Node:
    return next(child for child in reversed(node.children) if child.type not in _COMMENTS)


def _head(node: Node, suffixes: list[Node]) -> tuple[Node, list[Node]]:
    """Return what a chain starts with, and its suffixes followed by the given ones."""
    inner: list[Node] = []
    while node.type in _SUFFIXED and node.child_count > 1:
        inner.append(_last_operand(node))
        node = node.children[0]
    return node, [*reversed(inner), *suffixes]


def _is_subscript(suffix: Node) -> bool:
    arguments = child_of_type(suffix, "value_arguments")
    return arguments is not None and arguments.children[0].type == "["


def _is_call(suffix: Node | None) -> bool:
    """Neither a subscript nor `f(label:)`, which only names a function."""
    if suffix is None or suffix.type not in _CALL_SUFFIXES or _is_subscript(suffix):
        return False
    first = child_of_type(child_of_type(suffix, "value_arguments"), "value_argument")
    return first is None or first.child_by_field_name("reference_specifier") is None


class Expressions(TypeSyntax):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.receiver: Expr = None
        """What `self` is."""
        self.shorthands = 0
        """How many of `$0`, `$1` and so on the innermost closure needs."""

    def value(self, node: Node | None) -> Expr:
        return self.visit_as(node, None)

    def on_call_expression(self, node: Node) -> Expr:
        return self._chain(node, [], self.expected)

    on_simple_identifier = on_constructor_expression = on_navigation_expression = on_call_expression
    on_postfix_expression = on_prefix_expression = on_try_expression = on_await_expression = on_call_expression
    on_comparison_expression = on_equality_expression = on_conjunction_expression = on_call_expression
    on_disjunction_expression = on_additive_expression = on_multiplicative_expression = on_call_expression
    on_bitwise_operation = on_infix_expression = on_nil_coalescing_expression = on_call_expression
    on_range_expression = on_open_start_range_expression = on_ternary_expression = on_call_expression

    def _chain(self, node: Node, suffixes: list[Node], expected: Expr) -> Expr:
        """Return the value of a node that is followed by suffixes."""
        node, suffixes = _head(node, suffixes)
        kind = node.type
        if kind in _BINARY:
            return self._binary(node, suffixes, expected)
        if kind == "ternary_expression":
            self.value(node.child_by_field_name("condition"))
            first = self.visit_as(node.child_by_field_name("if_true"), expected := self.shared(expected))
            return Fallback(first, self._chain(_last_operand(node), suffixes, expected))
        if kind == "prefix_expression" and node.children[0].type == ".":
            return self._implied(_last_operand(node), suffixes, expected)
        if kind == "open_start_range_expression":
            name = "PartialRangeUpTo" if self.text(node).startswith("..<") else "PartialRangeThrough"
            return container(name, self._chain(_last_operand(node), suffixes, None))
        if kind in _UNARY:
            return self._chain(_last_operand(node), suffixes, expected)
        if kind == "key_path_expression":
            return self._key_path(node, suffixes, expected)
        return self._operand(node, suffixes, expected)

    def _binary(self, node: Node, suffixes: list[Node], expected: Expr) -> Expr:
        is_default = node.type == "nil_coalescing_expression"
        left = self.shared(self.visit_as(node.children[0], expected if is_default else None))
        # Some operators give their operands different types, but then `.name` is not written bare.
        right = self._chain(_last_operand(node), suffixes, left)
        if node.type in _TESTS:
            return _BOOL
        if node.type == "range_expression":
            return container("Range" if child_of_type(node, "..<") else "ClosedRange", left)
        if node.type == "infix_expression":
            return None
        return Fallback(left, right) if is_default else right if isinstance(left, Literal) else left

    def _implied(self, node: Node, suffixes: list[Node], expected: Expr) -> Expr:
        node, suffixes = _head(node, suffixes)
        name, owner = self.word(node), TypeOf(expected)
        head = owner if name == INIT else Member(owner, name)
        self._suffixed(head, node, suffixes)
        return Intrinsic(IMPLIED, (Literal("String", name),))

    def _key_path(self, node: Node, suffixes: list[Node], expected: Expr) -> Expr:
        """A key path is the function that it may stand for."""
        written = child_of_type(node, "type_identifier")
        root = InstanceOf(self.name(written)) if written else ParameterOf(expected, 0)
        return self.function_of(node, [Parameter("")], self._suffixed(root, None, suffixes))

    def _operand(self, node: Node, suffixes: list[Node], expected: Expr) -> Expr:
        if node.type == "simple_identifier":
            return self._identifier(node, suffixes)
        if node.type == "constructor_expression":
            made = self.type_name(node.children[0], mentioned=False)
            return self._suffixed(made, node.children[0], [_last_operand(node), *suffixes])
        if node.type in TYPES:
            return self._suffixed(TypeOf(self.visit(node)), None, suffixes)
        if node.type in ("array_literal", "dictionary_literal") and suffixes and _is_call(suffixes[0]):
            types = [InstanceOf(self.value(each)) for each in parts(node)]
            made = container("Array" if node.type == "array_literal" else "Dictionary", *types)
            return self._suffixed(TypeOf(made), None, suffixes)
        if node.type == "lambda_literal" and expected and len(suffixes) == 1:  # As in `let a: A = { .make() }()`.
            return self._suffixed(self.visit_as(node, self.function_of(node, (), expected)), None, suffixes)
        if node.type in _SUFFIXED:
            self.visit_children(node)
            return None
        return self._suffixed(self.visit_as(node, None if suffixes else expected), None, suffixes)

    def _identifier(self, node: Node, suffixes: list[Node]) -> Expr:
        word = self.word(node)
        if word == "defer" and suffixes:
            self.visit_children(suffixes[0])
            return None
        if word == "Self":
            return self._suffixed(TypeOf(self.this), node, suffixes)
        if word == "type" and suffixes and self.text(suffixes[0]).startswith("(of:"):
            argument = child_of_type(child_of_type(suffixes[0], "value_arguments"), "value_argument")
            return self._suffixed(TypeOf(argument and self.value(_last_operand(argument))), None, suffixes[1:])
        if word[:1] == "$" and word[1:].isdecimal() and len(word) < 4:
            self.shorthands = max(self.shorthands, int(word[1:]) + 1)
        return self._suffixed(self.specialised(self.name_at(word.partition("<")[0], node), node), node, suffixes)

    def _suffixed(self, value: Expr, name: Node | None, suffixes: Several[Node]) -> Expr:
        """Apply suffixes to a value. `name` is where the value is named, unless that has been recorded."""
        place = 0
        while place < len(suffixes):
            suffix = suffixes[place]
            place += 1
            if _is_call(suffix):
                written = [suffix]
                if place < len(suffixes) and _is_trailing(suffixes[place]):
                    written.append(suffixes[place])
                    place += 1
                value, name = self._call(value, name or suffix, written), None
            elif suffix.type == "navigation_suffix":
                value, name = self._member(value, name, _last_operand(suffix))
            elif _is_subscript(suffix):
                self._use(value, name)
                value, name = self._subscript(value, suffix), None
        self._use(value, name)
        return value

    def _use(self, value: Expr, name: Node | None) -> None:
        if name is not None and not isinstance(value, TypeOf):
            self.mention(value, line_of(name))

    def _member(self, base: Expr, name: Node | None, member: Node) -> tuple[Expr, Node | None]:
        word = self.word(member)
        if word == "self":
            return base, name
        if word == INIT and not isinstance(base, Super) and base is not self.receiver:
            return base, member
        self._use(base, name)
        return self.specialised(Member(base, word.partition("<")[0]), member), member

    def _subscript(self, base: Expr, suffix: Node) -> Expr:
        argument = child_of_type(child_of_type(suffix, "value_arguments"), "value_argument")
        base = self.shared(base)
        # Wrapped, so that it has no name under which to stay open.
        result = self._call(Intrinsic(SUBSCRIPT, (Sequence((base,)),)), suffix, [suffix])
        return base if argument and _last_operand(argument).type in _RANGES else result

    def _call(self, callee: Expr, name: Node, suffixes: list[Node]) -> Expr:
        index = self.call(callee, name)
        label = TRAILING
        for part in (part for suffix in suffixes for part in parts(suffix)):
            if part.type == "value_arguments":
                for argument in children_of_type(part, "value_argument"):
                    written = argument.child_by_field_name("name")
                    self.pass_argument(index, self.word(written) if written else "", _last_operand(argument))
            elif part.type == "simple_identifier":
                label = self.word(part)
            else:
                self.pass_argument(index, label, part)
        return Result(index)

    def pass_argument(self, index: int, label: str, node: Node) -> None:
        call: Call = self.calls[index]
        value = self.visit_as(node, Expected(index, label or len(call.arguments)))
        if label:
            call.keywords += ((label, value),)
        else:
            call.arguments += (value,)

    def on_macro_invocation(self, node: Node) -> Expr:
        name, suffix = child_of_type(node, "simple_identifier"), child_of_type(node, "call_suffix")
        if name is None or suffix is None:
            self.visit_children(node)
            return None
        return self._call(self.name_at(f"#{self.word(name)}", name), name, [suffix])

    def on_open_end_range_expression(self, node: Node) -> Expr:
        return container("PartialRangeFrom", self.value(node.children[0]))

    def on_self_expression(self, node: Node) -> Expr:
        return self.receiver

    def on_super_expression(self, node: Node) -> Expr:
        return Super(self.receiver)

    def on_as_expression(self, node: Node) -> Expr:
        wanted = self.shared(self.visit(_last_operand(node)))
        self.visit_as(node.children[0], wanted)
        return wanted

    def on_check_expression(self, node: Node) -> Expr:
        for part in parts(node):
            self.value(part)
        return _BOOL

    def on_assignment(self, node: Node) -> Expr:
        target = self.value(first_named(node.children[0]))
        self.visit_as(_last_operand(node), self.shared(target))
        return None

    def on_tuple_expression(self, node: Node) -> Expr:
        values = node.children_by_field_name("value")
        if len(values) == 1:
            return self.visit(values[0])
        expected, items, label = self.shared(self.expected), list[tuple[Node | None, Expr]](), None
        for place, child in enumerate(node.children):
            if node.field_name_for_child(place) == "name":
                label = child
            elif node.field_name_for_child(place) == "value":
                items.append((label, self.visit_as(child, expected and Member(expected, str(len(items))))))
                label = None
        return self.labelled_tuple(node, items)

    def on_array_literal(self, node: Node) -> Expr:
        expected = self.shared(self.expected)
        # An option set is written as an array of its own values.
        element = expected and self.shared(Fallback(Member(expected, "_element"), expected))
        return Sequence(tuple(self.visit_as(each, element) for each in parts(node)), "Array")

    def on_dictionary_literal(self, node: Node) -> Expr:
        entry = self.expected and self.shared(Member(self.expected, "_element"))
        sides = []
        for field in ("key", "value"):
            wanted = entry and Member(entry, field)
            sides.append(either([self.visit_as(each, wanted) for each in node.children_by_field_name(field)][:4]))
        return InstanceOf(Generic(Builtin("Dictionary"), tuple(sides)))

    def on_line_string_literal(self, node: Node) -> Expr:
        pieces = [
            self.value(each.child_by_field_name("value"))
            if each.type == "interpolated_expression"
            else literal("String", self.text(each))
            for each in parts(node)
        ]
        if child_of_type(node, "interpolated_expression"):
            return Concat(tuple(pieces), "String")
        return literal("String", self.text(node).strip('"'))

    on_multi_line_string_literal = on_line_string_literal

    def on_raw_string_literal(self, node: Node) -> Expr:
        self.visit_children(node)
        return literal("String", self.text(node).strip("#").strip('"'))

    def on_integer_literal(self, node: Node) -> Expr:
        return literal("Int", self.text(node))

    on_hex_literal = on_oct_literal = on_bin_literal = on_integer_literal

    def on_real_literal(self, node: Node) -> Expr:
        return literal("Double", self.text(node))

    def on_boolean_literal(self, node: Node) -> Expr:
        return literal("Bool", self.text(node))

    def on_value_argument_label(self, node: Node) -> Expr:
        return None


def _is_trailing(suffix: Node) -> bool:
    return suffix.type == "call_suffix" and child_of_type(suffix, "value_arguments") is None
