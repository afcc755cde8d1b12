"""The state that the parts of the extractor share.

Invariant: a declaration holds throughout its scope, as the language hoists it. Only assignments
and tests of a type bind a name from a position onwards.
"""

from dataclasses import dataclass

from tree_sitter import Node

from cgd.facts import END, NONE, Binding, Either, Expr, Is, Role
from cgd.languages.builder import either
from cgd.languages.typescript.vocabulary import AS_VALUE
from cgd.languages.walker import Walker

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
MOST_OPTIONS = 12


@dataclass(slots=True)
class Label:
    """How a function or class is shown in the graph, which is often up to what it is assigned to."""

    name: str
    name_node: Node
    span: Node
    comment: Node | None
    kind: str = "function"
    flags: int = 0
    container: str | None = None
    this: Expr = None


def any_of(first: Expr, second: Expr) -> Expr:
    """Join two choices, so that a long chain of them stays flat and short."""
    options = [each for choice in (first, second) for each in (choice.options if type(choice) is Either else (choice,))]
    return either(options[:MOST_OPTIONS])


def parts_of(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra or child.type != "comment"]


def first_part(node: Node) -> Node | None:
    first = node.named_child(0) if node.named_child_count else None
    if first is None or not first.is_extra:
        return first
    return next(iter(parts_of(node)), None)


class Base(Walker):
    def __init__(self, source: bytes, grammar_name: str) -> None:
        super().__init__(source, grammar_name)
        self.is_typed = grammar_name != "javascript"
        self.value_roles = AS_VALUE if self.is_typed else Role.ANY
        """JSDoc can name any value as a type."""
        self.exports = self.symbols[0].members = self.new_scope(parent=NONE)
        self.is_module = False
        self.top_scope = 0
        """The file's or namespace's scope, whose variables are symbols."""
        self.function_scope = 0
        self.block_end = END
        self.this: Expr = None
        self.base_class: Expr = None
        self.expected_result: Expr = None
        self.yields: list[Expr] = []
        self.last_operand: Expr = None
        self.in_comment = False
        """The tree being read is a JSDoc type's, so its lines are not the file's."""
        self.last_comment: Node | None = None
        self.wrappers: dict[int, Node] = {}
        """The `export` or `declare` statement around a declaration, by the declaration's node."""

    def value(self, node: Node | None, expected: Expr) -> Expr:
        """Visit an expression whose place gives it a type, as a callback's does."""
        raise NotImplementedError

    def named_value(self, node: Node, label: Label | None, expected: Expr) -> Expr:
        """Visit an expression that, if it is a function or class, is shown as `label` says."""
        raise NotImplementedError

    def function(self, node: Node, label: Label | None, expected: Expr = None) -> int:
        raise NotImplementedError

    def object_type(self, node: Node) -> Expr:
        raise NotImplementedError

    def span_of(self, node: Node) -> Node:
        return self.wrappers.get(node.id, node)

    def comment_on(self, span: Node) -> Node | None:
        """Return the comment that comes just before a node that is about to be visited."""
        comment = self.last_comment
        if comment is None or not 0 <= span.start_byte - comment.end_byte < 200:
            return None
        return None if self.code[comment.end_byte : span.start_byte].strip() else comment

    def label(self, name_node: Node, span: Node, kind: str = "function", flags: int = 0) -> Label:
        return Label(self.key(name_node), name_node, span, self.comment_on(span), kind, flags)

    def declare_as(self, label: Label, signature: str) -> int:
        if label.flags & Is.HIDDEN or self.in_comment:
            return self.declare(label.name, label.kind, label.span, flags=label.flags | Is.HIDDEN)
        doc = self.comment_above(self._after(label)) if label.comment else ""
        return self.declare(
            label.name,
            label.kind,
            label.span,
            label.name_node,
            flags=label.flags,
            signature=signature.rstrip(";, "),
            doc=doc,
            container=label.container,
        )

    @staticmethod
    def _after(label: Label) -> Node:
        """The comment's sibling may be a decorator or a statement, rather than the span itself."""
        return (label.comment and label.comment.next_sibling) or label.span

    def key(self, node: Node) -> str:
        """Return the name that a property's key or a module's specifier spells."""
        text = self.text(node)
        return text[1:-1] if text[:1] in "'\"`" else text

    def members_scope(self, index: int) -> int:
        symbol = self.symbols[index]
        if symbol.members == NONE:
            symbol.members = self.new_scope(index, parent=NONE)
        return symbol.members

    def declaring_scope(self, name: str, scope: int) -> int:
        """Return the nearest scope that has so far declared a name."""
        while scope != NONE and not any(not each.start for each in self.scopes[scope].names.get(name, ())):
            scope = self.scopes[scope].parent
        return scope

    def declaration_of(self, name: str, scope: int) -> Binding | None:
        scope = self.declaring_scope(name, scope)
        bindings = self.scopes[scope].names[name] if scope != NONE else ()
        return next((each for each in bindings if each.roles & Role.VALUE and not each.start), None)
