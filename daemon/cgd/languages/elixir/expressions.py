"""Elixir's expressions: calls, pipes, captures and patterns.

Invariant: aliases are expanded as they are read, so a module is known by its full name. A call's
arity counts the value that is piped in, and its keywords and `do` block as one more argument.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from tree_sitter import Node

from cgd.facts import NONE, Concat, Defined, Expr, Imported, Intrinsic, Is, Literal, Member, Name, Result, Sequence
from cgd.languages.builder import either
from cgd.languages.elixir import names
from cgd.languages.walker import Walker, child_of, line_of, literal

_MOST_ITEMS = 64
_BRANCHES = {"if", "unless"}
_SPECIAL_FORMS = {*_BRANCHES, "case", "cond", "with", "for", "try", "receive"}


@dataclass
class Context:
    module: str | None = None
    """What `__MODULE__` is."""
    holder: int = NONE
    """The module or quote that a `def` adds to."""
    function: str | None = None
    aliases: dict[str, str] = field(default_factory=dict)
    variables: dict[str, Expr] = field(default_factory=dict)
    """Those that hold a module."""
    has_use: bool = False
    outside_quote: "Context | None" = None
    is_pattern: bool = False


def parts(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"] if node else []


def arguments_of(node: Node) -> list[Node]:
    return parts(child_of(node, "arguments"))


def operator_of(node: Node | None) -> str:
    sign = node.child_by_field_name("operator") if node and node.type.endswith("_operator") else None
    return sign.type if sign else ""


def sides(node: Node) -> tuple[Node, Node]:
    return node.children[0], node.children[-1]


def pairs_in(keywords: Node | None) -> list[tuple[Node, Node]]:
    return [sides(each) for each in parts(keywords) if each.type == "pair"]


class Expressions(Walker, ABC):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "elixir")
        self.here = Context()

    @abstractmethod
    def declaration(self, name: str, node: Node) -> bool:
        """Read a call that declares something. Return whether it was one."""

    @abstractmethod
    def attribute(self, node: Node, operand: Node) -> Expr: ...

    @contextmanager
    def placed(self, start: Context | None = None, **changes: Any) -> Iterator[None]:
        """Enter a lexical scope, whose aliases and variables end with it."""
        outer, start = self.here, start or self.here
        self.here = replace(start, **{"aliases": dict(start.aliases), "variables": dict(start.variables), **changes})
        yield
        self.here = outer

    def options(self, node: Node | None) -> dict[str, Node]:
        """Return the pairs of a keyword list, with or without brackets."""
        pairs = pairs_in(child_of(node, "keywords") if node and node.type != "keywords" else node)
        return {self.text(key).strip(' \n\t:"'): value for key, value in pairs}

    # Modules.

    def module_name(self, node: Node) -> str | None:
        text = self.text(node)
        if node.type == "alias":
            first, dot, rest = "".join(text.split()).partition(".")
            return rest if first == "Elixir" and rest else self.here.aliases.get(first, first) + dot + rest
        if node.type == "dot" and node.children[-1].type == "alias":
            outer = self.module_name(node.children[0])
            return outer and f"{outer}.{self.text(node.children[-1])}"
        if text == "unquote(__MODULE__)" and self.here.outside_quote:
            return self.here.outside_quote.module
        return text if node.type == "atom" else self.here.module if text == "__MODULE__" else None

    def module(self, node: Node) -> Expr:
        """Return the module that a node names, without recording a use."""
        name = self.module_name(node)
        if name is None:
            return self.visit(node)
        if self.here.has_use and node.type == "alias" and name == self.text(node):
            return Intrinsic("alias", (Defined(self.here.holder), Imported(name)))
        return Imported(name)

    def on_alias(self, node: Node) -> Expr:
        if self.module_name(node) is None:
            self.visit_children(node)
            return None
        target = self.module(node)
        self.mention(target, line_of(node))
        return target

    on_dot = on_alias

    # Data.

    def on_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        if name == "__MODULE__":
            return Imported(self.here.module) if self.here.module else None
        if self.here.is_pattern:
            self.here.variables.pop(name, None)
        return self.here.variables.get(name)

    def on_atom(self, node: Node) -> Expr:
        return literal("Atom", self.text(node).removeprefix(":"))

    on_boolean = on_atom

    def on_integer(self, node: Node) -> Expr:
        return literal(node.type.title(), self.text(node))

    on_float = on_integer

    def on_string(self, node: Node) -> Expr:
        if child_of(node, "interpolation") is None:
            return literal("String", "".join(map(self.text, node.named_children)))
        pieces = [
            self.visit(each) if each.named_child_count else literal("String", self.text(each)) for each in parts(node)
        ]
        return Concat(tuple(pieces), "String")

    def on_list(self, node: Node) -> Expr:
        return Sequence(tuple([self.visit(each) for each in parts(node)][:_MOST_ITEMS]))

    on_tuple = on_keywords = on_list

    def on_pair(self, node: Node) -> Expr:
        key, value = sides(node)
        return Sequence((literal("Atom", self.text(key).strip(" \n:")), self.visit(value)))

    def on_struct(self, node: Node) -> Expr:
        for name in parts(node):
            if self.here.is_pattern or self.module_name(name) is None:
                self.visit(name)
            else:
                self.calls[self.call(self.module(name), name)].spreads = True
        return None

    def on_block(self, node: Node) -> Expr:
        values = [self.visit(each) for each in parts(node)]
        return values[-1] if values else None

    on_body = on_block

    def on_do_block(self, node: Node) -> Expr:
        with self.placed():
            self.visit_children(node)
        return None

    on_else_block = on_do_block

    # Patterns.

    def pattern(self, node: Node) -> None:
        if operator_of(node) == "when":
            self.pattern(node.children[0])
            self.visit(node.children[-1])
            return
        outer, self.here.is_pattern = self.here.is_pattern, True
        self.visit(node)
        self.here.is_pattern = outer

    def on_stab_clause(self, node: Node) -> Expr:
        left, body = node.child_by_field_name("left"), node.child_by_field_name("right")
        with self.placed():
            if left is not None:
                self.pattern(left)
            if node.parent is not None and node.parent.type != "anonymous_function":
                self.guard(left, body)
            return self.visit(body)

    def on_anonymous_function(self, node: Node) -> Expr:
        index = self.declare("fn", "function", node, flags=Is.HIDDEN)
        with self.inside(index):
            self.visit_children(node)
        return Defined(index)

    # Operators.

    def on_binary_operator(self, node: Node) -> Expr:
        (left, right), operator = sides(node), operator_of(node)
        if operator == "|>":
            return self._call(right, (self.visit(left),))
        if operator in ("=", "<-") and not self.here.is_pattern:
            value = self.visit(right)
            self.pattern(left)
            if operator == "=" and left.type == "identifier" and self.module_name(right) and right.type != "atom":
                self.here.variables[self.text(left)] = value
            return None
        first = self.visit(left)
        if operator == "::":  # What follows is a type, or a segment's size.
            self.mention_modules(right)
            return None
        second = self.visit(right)
        return Concat((first, second), "String") if operator == "<>" else None

    def mention_modules(self, node: Node) -> None:
        if node.type == "alias":
            self.visit(node)
        for each in node.named_children:
            self.mention_modules(each)

    def on_unary_operator(self, node: Node) -> Expr:
        operand, operator = node.children[-1], operator_of(node)
        if operator == "@":
            return self.attribute(node, operand)
        if operator == "&" and operator_of(operand) == "/":
            function, arity = sides(operand)
            if (
                arity.type == "integer"
                and function.type in ("identifier", "call")
                and not child_of(function, "arguments")
            ):
                self._call(function, (None,) * min(int(self.text(arity), 0), 255))
                return None
        self.visit_children(node)
        return None

    # Calls.

    def on_call(self, node: Node) -> Expr:
        return self._call(node, ())

    def _call(self, node: Node, piped: tuple[Expr, ...]) -> Expr:
        target = node.children[0] if node.type == "call" else node
        if target.type == "identifier":
            return self._local_call(self.text(target), node, target, piped)
        if node.type != "call":
            return self.visit(node)
        if target.type != "dot" or target.named_child_count < 2:  # Of an anonymous function, or a computed name.
            self.visit_children(node)
            return None
        owner, name_node = sides(target)
        is_module = self.module_name(owner) is not None
        module = self.module(owner) if is_module else self.visit(owner)
        if not (is_module or piped or child_of(node, "arguments")):  # A map's field.
            return None
        callee = Member(module, self.text(name_node).strip('"'))
        return self._add_call(Intrinsic("remote", (self._arity(node, piped), callee)), node, name_node, piped)

    def _arity(self, node: Node, piped: tuple[Expr, ...]) -> Expr:
        listed = arguments_of(node)
        has_own_block = child_of(node, "do_block") is not None
        return Literal("Integer", str(len(piped) + len(listed) + has_own_block))

    def _local_call(self, name: str, node: Node, name_node: Node, piped: tuple[Expr, ...]) -> Expr:
        here, listed = self.here, arguments_of(node)
        if name in _SPECIAL_FORMS:
            self._special_form(name, node, listed)
            return None
        if name in ("unquote", "unquote_splicing"):
            with self.placed(here.outside_quote):
                return either(map(self.visit, listed))
        if node.type == "call" and self.declaration(name, node):
            return None
        holder, arity = None if here.holder == NONE else Defined(here.holder), self._arity(node, piped)
        if name == "super" and here.function:
            callee: Expr = Intrinsic("super", (holder, arity, Name(here.function)))
        elif name == "apply" and len(listed) + len(piped) == 3 and len(listed) > 1:
            callee = Member(None, self.text(listed[-2])[1:] if listed[-2].type == "atom" else name)
        else:
            callee = Intrinsic("local", (holder, arity, Name(name, self.scope)))
        return self._add_call(callee, node, name_node, piped)

    def _special_form(self, name: str, node: Node, listed: list[Node]) -> None:
        block = child_of(node, "do_block")
        if name in _BRANCHES and listed:
            options = self.options(listed[-1]) if listed[-1].type == "keywords" else {}
            otherwise = options.get("else") or (block and child_of(block, "else_block"))
            for body in (options.get("do"), *(each for each in parts(block) if each != otherwise)):
                self.guard(listed[0], body, holds=name == "if")
            self.guard(listed[0], otherwise, holds=name != "if")
        with self.placed():
            for each in parts(node)[1:]:
                self.visit(each)

    def _add_call(self, callee: Expr, node: Node, name_node: Node, piped: tuple[Expr, ...]) -> Expr:
        call, listed = self.call(callee, name_node), arguments_of(node)
        block = child_of(node, "do_block")
        has_keywords = bool(listed) and listed[-1].type == "keywords" and block is None
        arguments = (*piped, *map(self.visit, listed[: len(listed) - has_keywords]))
        pairs = pairs_in(listed[-1]) if has_keywords else []
        keywords = [(self.text(key).strip(' \n:"'), self.visit(value)) for key, value in pairs]
        if block is not None:
            index = self.declare("do", "function", block, flags=Is.HIDDEN)
            with self.inside(index, self.new_scope(index)):
                self.visit(block)
            keywords.append(("do", Defined(index)))
        self.calls[call].arguments, self.calls[call].keywords = arguments, tuple(keywords)
        return Result(call)

    def add_member(self, name: str, value: Expr, symbol: int = NONE, traits: int = 0) -> None:
        if self.here.holder != NONE:
            self.bind(name, value, symbol, scope=self.symbols[self.here.holder].members, traits=traits)

    def mark_dynamic(self) -> None:
        self.add_member(names.DYNAMIC, None)
