"""Walk a syntax tree once, building facts.

Invariant: `visit` records what a node declares and uses, and returns the expression for its value.
A node type with no `on_<type>` method has its children visited, so unknown and broken syntax still
gives up what it holds. The walk recurses; the worker that runs it sets the limit.
"""

import functools
import re
from collections.abc import Callable, Hashable
from typing import Any, cast

from tree_sitter import Language, Node, Parser
from tree_sitter_language_pack import SupportedLanguage, get_language

from cgd.facts import Call, Calling, Expr, Facts, Guard, Literal, Name, Symbol
from cgd.languages.builder import Builder
from cgd.languages.language import GrammarError

_LONGEST_SIGNATURE = 300
_LONGEST_DOC = 2000
_LONGEST_LITERAL = 160
_LONGEST_CONDITION = 120
# Each starts with a fixed character, which makes a search several times as quick.
_COMMENT_START = re.compile(r"\n\s*+(?:/\*[*!]?|//[/!]?|\*(?!/)|#+|--+) ?")
_COMMENT_END = re.compile(r"\*/\s*$", re.MULTILINE)
_LOOSE_BRACKETS = (("( ", "("), ("[ ", "["), (", )", ")"), (", ]", "]"), (" )", ")"), (" ]", "]"))
_ERROR_KIND = 0xFFFF


@functools.cache
def grammar(name: str) -> Language:
    try:
        loaded = get_language(cast(SupportedLanguage, name))
        Parser(loaded)  # Refuses a grammar of another version.
    except (ImportError, LookupError, OSError, ValueError) as error:
        raise GrammarError(name, error) from error
    return loaded


@functools.cache
def parser(name: str) -> Parser:
    return Parser(grammar(name))


@functools.cache
def _handlers(walker: Hashable, grammar_name: str) -> dict[int, Callable[[Any, Node], Expr]]:
    language = grammar(grammar_name)
    found = {}
    for kind in range(language.node_kind_count):
        if language.node_kind_is_named(kind) and (
            method := getattr(walker, f"on_{language.node_kind_for_id(kind)}", None)
        ):
            found[kind] = method
    if method := getattr(walker, "on_ERROR", None):
        found[_ERROR_KIND] = method
    return found


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def last_line_of(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else max(row, line_of(node))


def parts(node: Node | None) -> list[Node]:
    """Return a node's named children, bar comments and what could not be parsed."""
    if node is None:
        return []
    if node.named_child_count == 1 and (only := node.named_child(0)):  # Twice as quick as listing them.
        return [] if only.is_extra else [only]
    return [child for child in node.named_children if not child.is_extra]


def child_of(node: Node, kind: str) -> Node | None:
    return next((each for each in node.named_children if each.type == kind), None)


def operator_of(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def operator_chain(node: Node) -> tuple[str, list[Node | None]]:
    """Return a binary expression's operator and operands. A chain is flattened: generated ones are very long."""

    operands = []
    left: Node | None = node
    while left is not None and left.type == node.type and operator_of(left) == operator_of(node):
        operands.append(left.child_by_field_name("right"))
        left = left.child_by_field_name("left")
    return operator_of(node), [left, *reversed(operands)]


def first_error(node: Node) -> Node:
    while not node.is_error and (inner := next((child for child in node.children if child.has_error), None)):
        node = inner
    return node


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def one_line(text: str, longest: int = _LONGEST_SIGNATURE) -> str:
    if "\n" in text:
        text = " ".join(text[: longest * 8].split())[: longest * 2]
        for loose, tight in _LOOSE_BRACKETS:
            text = text.replace(loose, tight)
    text = text.strip()
    return text if len(text) <= longest else shortened(text, longest)


def _unmarked(comments: str) -> str:
    unended = "".join(map(str.rstrip, _COMMENT_END.split(comments)))
    return _COMMENT_START.sub("\n", f"\n{unended}").strip()


def literal(type_name: str, text: str) -> Literal:
    return Literal(type_name, text if len(text) <= _LONGEST_LITERAL else None)


class Walker(Builder):
    def __init__(self, source: bytes, grammar_name: str) -> None:
        super().__init__(max(1, source.count(b"\n") + (not source.endswith(b"\n"))))
        self.code = source
        self.root = parser(grammar_name).parse(source).root_node
        self._handlers = _handlers(cast(Hashable, type(self)), grammar_name)

    def run(self) -> Facts:
        self.visit(self.root)
        return self.finish(self.syntax_problem())

    def syntax_problem(self) -> str | None:
        return f"syntax error at line {line_of(first_error(self.root))}" if self.root.has_error else None

    def visit(self, node: Node | None) -> Expr:
        if node is None:
            return None
        if handler := self._handlers.get(node.kind_id):
            return handler(self, node)
        self.visit_children(node)
        return None

    def visit_children(self, node: Node) -> None:
        handlers = self._handlers
        for child in node.named_children:
            if handler := handlers.get(child.kind_id):
                handler(self, child)
            elif child.named_child_count:
                self.visit_children(child)

    def visit_field(self, node: Node, field: str) -> Expr:
        return self.visit(node.child_by_field_name(field))

    def text(self, node: Node) -> str:
        return self.code[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def name(self, node: Node) -> Name:
        """Return the expression for an identifier, without recording a mention."""
        start = node.start_byte
        name = Name(self.code[start : node.end_byte].decode("utf-8", "replace"), self.scope, start)
        self.written_names.append(name)
        return name

    def name_at(self, text: str, node: Node) -> Name:
        """Like `name`, for one that is looked up under another spelling than the node's."""
        name = Name(text, self.scope, node.start_byte)
        self.written_names.append(name)
        return name

    def signature(self, start: Node, end: Node | None = None) -> str:
        """Return a node's text on one line, up to the start of another, such as its body."""
        first, last = start.start_byte, end.start_byte if end else start.end_byte
        if last > first + _LONGEST_SIGNATURE * 8:
            last = first + _LONGEST_SIGNATURE * 8
        return one_line(self.code[first:last].decode("utf-8", "ignore"))

    def comment_above(self, node: Node) -> str:
        """Return the text of the comments that stand right above a node, each on lines of its own."""
        comments = []
        line = line_of(node)
        before = node.prev_sibling
        while before is not None and "comment" in before.type and last_line_of(before) >= line - 1:
            if self.code[before.start_byte - before.start_point[1] : before.start_byte].strip():
                break
            comments.append(self.text(before).rstrip("\n"))
            line, before = line_of(before), before.prev_sibling
        return _unmarked("\n".join(reversed(comments))) if comments else ""

    def declare(
        self,
        name: str,
        kind: str,
        span: Node,
        name_node: Node | None = None,
        *,
        flags: int = 0,
        signature: str = "",
        doc: str = "",
        parent: int | None = None,
        container: str | None = None,
    ) -> int:
        """Add a symbol, by default in the current one. Set its other fields through `symbols`, and bind its name."""
        start = span.start_point[0] + 1
        name_line = name_node.start_point[0] + 1 if name_node else start
        parent = self.owner if parent is None else parent
        symbol = Symbol("", name, kind, parent, start, last_line_of(span), name_line, flags, container)
        symbol.signature, symbol.doc = signature, doc and shortened(doc, _LONGEST_DOC)
        return self.add_symbol(symbol)

    def call(self, callee: Expr, name_node: Node, how: int = Calling.PLAIN) -> int:
        """Add a call at the line of the callee's name. Set its arguments through `calls`."""
        self.calls.append(Call(callee, name_node.start_point[0] + 1, self.source, (), (), how))
        return len(self.calls) - 1

    def guard(self, condition: Node | None, body: Node | None, *, holds: bool = True) -> None:
        """Record that a body runs only if a condition holds, or only if it does not."""
        if condition is not None and body is not None:
            self.guard_text(self.text(condition), body, holds=holds)

    def guard_text(self, condition: str, body: Node, *, holds: bool = True) -> None:
        """Like `guard`, for a condition that no one node spells."""
        self.guards.append(Guard(line_of(body), last_line_of(body), one_line(condition, _LONGEST_CONDITION), holds))
