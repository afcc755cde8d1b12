"""What the walkers of statically typed languages share: blocks, type variables and types with no name.

Invariant: a type with no name is a hidden symbol, so the linker treats it like a declared one.
"""

import re
from collections.abc import Iterable

from tree_sitter import Node

from cgd.facts import NONE, Defined, Expr, Generic, InstanceOf, Is, Member, Parameter, Role
from cgd.languages.builder import Place
from cgd.languages.walker import Walker, line_of

TUPLE = "tuple"
"""The name of the hidden types that `TypedWalker.tuple_of` makes."""
_PLAIN_TYPES = re.compile(r"[\w.,<> ?]+")
_TYPE_TOKEN = re.compile(r"[\w.]+|[<>]")


def blanked(source: bytes, patterns: Iterable[re.Pattern[bytes]]) -> bytearray:
    """Overwrite the first group of each match with spaces."""
    text = bytearray(source)
    for pattern in patterns:
        for match in pattern.finditer(source):
            text[match.start(1) : match.end(1)] = b" " * len(match[1])
    return text


def with_generics_joined(source: bytes, root: Node, arguments: re.Pattern[bytes]) -> bytes:
    """Make one identifier of each `Box<Int>` that a first parse took for comparisons, for `specialised` to read."""
    text = bytearray(source)
    for match in arguments.finditer(source):
        start, end = match.span(1)
        bracket = root.descendant_for_byte_range(start, start + 1)
        is_read = bracket and bracket.parent and bracket.parent.type in ("type_arguments", "type_parameters")
        if not is_read and match[1].count(b"<") == match[1].count(b">"):
            text[start:end] = b"_" * (end - start)
    return bytes(text)


def child_of_type(node: Node | None, *types: str) -> Node | None:
    return next((child for child in node.children if child.type in types), None) if node else None


def children_of_type(node: Node | None, *types: str) -> list[Node]:
    return [child for child in node.children if child.type in types] if node else []


def first_named(node: Node) -> Node | None:
    return node.named_child(0) if node.named_child_count else None


class TypedWalker(Walker):
    def __init__(self, source: bytes, grammar_name: str) -> None:
        super().__init__(source, grammar_name)
        self.expected: Expr = None
        """The type that the context wants of the node that is being visited. Read it before visiting another."""
        self.expected_result: Expr = None
        """The type that a `return` wants."""

    def block(self) -> Place:
        return self.inside(scope=self.new_scope())

    def visit_as(self, node: Node | None, expected: Expr) -> Expr:
        outer, self.expected = self.expected, expected
        value = self.visit(node)
        self.expected = outer
        return value

    def text_between(self, start: int, end: int) -> str:
        return self.code[start:end].decode("utf-8", "replace")

    def guard_span(self, first: Node, last: Node, body: Node, *, holds: bool = True) -> None:
        """Like `guard`, for a condition that is a run of siblings."""
        self.guard_text(self.text_between(first.start_byte, last.end_byte), body, holds=holds)

    def specialised(self, base: Expr, node: Node) -> Expr:
        """Apply the type arguments that were joined to an identifier, if they are all named types."""
        written = self.text(node).partition("<")[2]
        if not _PLAIN_TYPES.fullmatch(written):
            return base
        return Generic(base, self._joined_arguments(_TYPE_TOKEN.findall(written)[::-1], node))

    def _joined_arguments(self, tokens: list[str], node: Node) -> tuple[Expr, ...]:
        types: list[Expr] = []
        while tokens and (token := tokens.pop()) != ">":
            if token == "<":
                types[-1:] = [Generic(types[-1] if types else None, self._joined_arguments(tokens, node))]
            elif token not in ("any", "some"):
                first, *rest = token.split(".")
                types.append(self.name_at(first, node))
                for name in rest:
                    types[-1] = Member(types[-1], name)
                self.mention(types[-1], line_of(node), role=Role.TYPE)
        return tuple(map(InstanceOf, types))

    def type_variable(self, name: Node) -> int:
        """Declare a type parameter of the current symbol. Set its bounds once all are declared."""
        index = self.declare(self.text(name), "type", name, flags=Is.HIDDEN | Is.TYPE | Is.TYPE_VARIABLE)
        self.symbols[self.owner].type_parameters += (Defined(index),)
        self.bind(self.text(name), Defined(index), roles=Role.TYPE | Role.VALUE)
        return index

    def function_of(self, node: Node, parameters: Iterable[Parameter], result: Expr) -> Expr:
        """Return a value of a function type."""
        index = self.declare("function", "function", node, flags=Is.HIDDEN)
        self.symbols[index].parameters, self.symbols[index].result = tuple(parameters), result
        return Defined(index)

    def tuple_of(self, node: Node, fields: Iterable[tuple[str, Expr]]) -> Expr:
        """Return a value whose members are the fields, which may be named by their place, a label or both."""
        index = self.declare(TUPLE, "type", node, flags=Is.HIDDEN | Is.TYPE)
        members = self.symbols[index].members = self.new_scope(index, parent=NONE)
        for name, value in fields:
            self.bind(name, value, scope=members, roles=Role.VALUE | Role.CALLABLE)
        return InstanceOf(Defined(index))
