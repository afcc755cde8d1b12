"""Object literals and JSX.

Invariant: a literal is an instance of a hidden type. A JSX element is a call of its component
with one such literal, of its attributes and children.
"""

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Bound,
    Calling,
    Defined,
    Expected,
    Expr,
    InstanceOf,
    Is,
    Member,
    Name,
    Result,
    Sequence,
    This,
    TypeOf,
)
from cgd.languages.typescript.base import Label, first_part, parts_of
from cgd.languages.typescript.classes import Classes, words_before
from cgd.languages.typescript.variables import definition_in, is_import
from cgd.languages.typescript.vocabulary import item
from cgd.languages.walker import line_of

_CHILDREN = frozenset({"jsx_element", "jsx_self_closing_element", "jsx_expression"})


def _is_argument(expected: Expr) -> bool:
    """Whether a literal's type comes from the call that it is passed to."""
    while expected is not None and type(expected) is not Expected:
        expected = getattr(expected, "base", None) or getattr(expected, "callee", None)
    return expected is not None


class Objects(Classes):
    def __init__(self, source: bytes, grammar_name: str) -> None:
        super().__init__(source, grammar_name)
        self.prototype: tuple[Expr, str | None] | None = None
        """The receiver and container of the literal that comes next, if it is a constructor's prototype."""

    def on_object(self, node: Node, expected: Expr = None) -> Expr:
        index = self.declare("object", "type", node, flags=Is.HIDDEN | Is.TYPE)
        scope = self.members_scope(index)
        (this, container), self.prototype = self.prototype or (This(Defined(index)), None), None
        is_argument = _is_argument(expected)
        shown = len(self.symbols)
        with self.inside(index):
            for child in node.named_children:
                match child.type:
                    case "pair" | "method_definition":
                        self._property_of(child, scope, expected, (this, container), is_argument=is_argument)
                    case "shorthand_property_identifier":
                        self.bind(self.text(child), self.on_identifier(child), scope=scope, traits=Bound.ALIAS)
                    case "spread_element":
                        self._spread(child, scope)
                    case _:
                        self.visit(child)
        if expected and not is_argument and any(each.flags & Is.VIRTUAL for each in self.symbols[shown : shown + 200]):
            self.symbols[index].bases = (TypeOf(expected),)  # So that its methods override the type's.
        return InstanceOf(Defined(index))

    def _spread(self, node: Node, scope: int) -> None:
        if (spread := self.visit(first_part(node))) is not None:
            self.scopes[scope].opens = (spread, *self.scopes[scope].opens)

    def _property_of(
        self, node: Node, scope: int, whole: Expr, owner: tuple[Expr, str | None], *, is_argument: bool
    ) -> None:
        key = node.child_by_field_name("key" if node.type == "pair" else "name") or node
        written = node.child_by_field_name("value")
        name = self.key(key)
        is_computed = key.type == "computed_property_name"
        if is_computed:
            self.visit(key)
        expected = item(whole) if is_computed else whole and Member(whole, name)
        if written is not None and not definition_in(written):
            declared = self.commented_type(self.comment_on(node))
            value = self.typed(declared, self.value(written, declared or expected))
            self.bind(name, value, scope=scope, traits=Bound.ALIAS if type(value) is Name or is_import(value) else 0)
            return
        # A callback among a call's options is part of the function that makes the call.
        is_callback = written is not None and is_argument and self.function_scope != self.top_scope
        flags = Is.HIDDEN if is_callback else Is.VIRTUAL
        label = Label(name, key, node, self.comment_on(node), "method", flags, owner[1], owner[0])
        words = words_before(node, key)
        if "get" in words or "set" in words:
            self.accessor(node, label, scope, name, is_getter="get" in words)
            return
        value = self.named_value(written, label, expected) if written else Defined(self.function(node, label, expected))
        index = value.symbol if type(value) is Defined and self.is_shown(value) else NONE
        self.bind(name, value, index, scope=scope)
        if index != NONE and is_argument:
            self.mention(value, line_of(key))

    def on_jsx_self_closing_element(self, node: Node) -> Expr:
        return self._element(node, [])

    def on_jsx_element(self, node: Node) -> Expr:
        opening, *rest = node.named_children
        return self._element(opening, [child for child in rest if child.type in _CHILDREN or child.is_error])

    def on_jsx_opening_element(self, node: Node) -> Expr:
        """Reached only in broken code."""
        return self._element(node, [])

    def on_jsx_closing_element(self, node: Node) -> Expr:
        return None

    def _element(self, tag: Node, children: list[Node]) -> Expr:
        name_node = tag.child_by_field_name("name")
        attributes = tag.children_by_field_name("attribute")
        if name_node is None or not self._is_component(name_node):
            for attribute in attributes:
                self.visit(attribute)
            inner = [self.visit(child) for child in children]
            return Sequence(tuple(inner)) if name_node is None else None
        call = self.call(*self.callee(name_node), Calling.ELEMENT)
        self.calls[call].spreads = True
        self.annotation(tag.child_by_field_name("type_arguments"))
        if attributes or children:
            self.calls[call].arguments = (self._props(tag, attributes, children, Expected(call, 0)),)
        return Result(call)

    def _is_component(self, name_node: Node) -> bool:
        if name_node.type != "identifier":
            return name_node.type == "member_expression"
        name = self.text(name_node)
        return not name[:1].islower() and "-" not in name

    def _props(self, tag: Node, attributes: list[Node], children: list[Node], expected: Expr) -> Expr:
        index = self.declare("props", "type", tag, flags=Is.HIDDEN | Is.TYPE)
        scope = self.members_scope(index)
        for attribute in attributes:
            parts = parts_of(attribute)
            if attribute.type == "jsx_attribute" and parts:
                name = self.text(parts[0])
                self.bind(name, self.value(parts[1], Member(expected, name)) if parts[1:] else None, scope=scope)
            elif parts:
                self._spread(parts[0], scope)
        if children:
            values = tuple([self.value(child, Member(expected, "children")) for child in children])
            self.bind("children", Sequence(values), scope=scope)
        return InstanceOf(Defined(index))
