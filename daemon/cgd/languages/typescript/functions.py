"""Functions, their parameters and their overloads.

Invariant: a function and its overloads are one symbol, whose span holds them all. A function with
no name of its own is shown only under the name that it is assigned to.
"""

import copy
import re

from tree_sitter import Node

from cgd.facts import (
    END,
    NONE,
    Apply,
    Bound,
    Defined,
    Expr,
    Fallback,
    Is,
    Member,
    Parameter,
    ParameterOf,
    Takes,
    This,
)
from cgd.languages.builder import either
from cgd.languages.typescript.base import MOST_OPTIONS, Label, parts_of
from cgd.languages.typescript.jsdoc import Tag
from cgd.languages.typescript.variables import Variables
from cgd.languages.typescript.vocabulary import RECEIVER, STATIC, awaited, builtin_of, item
from cgd.languages.walker import line_of

_NEXT_FUNCTION = re.compile(
    rb"(?:[\s;,]++|//.*+|/\*(?s:.*?)\*/)*+"
    rb"(?:(?:export|default|declare|async|function|public|private|protected|static|abstract|override)[\s*]++)*"
    rb"([^\s?<(;{}]++)\s*+\??[<(]"
)
_PROPERTY_WORDS = frozenset({"accessibility_modifier", "override_modifier", "readonly"})
_INHERITS_THIS = frozenset({"arrow_function", "function_type", "constructor_type"})
_AS_EXPRESSION = frozenset({"function_expression", "generator_function"})


class Functions(Variables):
    def __init__(self, source: bytes, grammar_name: str) -> None:
        super().__init__(source, grammar_name)
        self._overloads: dict[tuple[int, str], tuple[Label, int, list[int]]] = {}
        """By scope and name: the first signature's label, the first mention in it, and all signatures."""

    def parameter_property(self, node: Node, name_node: Node, value: Expr) -> None:
        raise NotImplementedError

    def decorate(self, index: int, nodes: list[Node]) -> None:
        """A bare decorator is a call too, though it has no brackets."""
        for node in nodes:
            for inner in parts_of(node):
                if inner.type in ("identifier", "member_expression"):
                    found, name_node = self.callee(inner)
                    self.calls[self.call(found, name_node)].spreads = True
                else:
                    found = self.visit(inner)
                if index != NONE:
                    self.symbols[index].decorators += (found,)

    def on_function_declaration(self, node: Node) -> Expr:
        name_node = node.child_by_field_name("name")
        if name_node is None:
            self.visit_children(node)
        else:
            label = self.label(name_node, self.span_of(node))
            self.bind_function(node, label, self.scope, label.name)
        return None

    on_generator_function_declaration = on_function_signature = on_function_declaration

    def bind_function(self, node: Node, label: Label, scope: int, name: str) -> int:
        """Declare a function, method or signature, and bind it. Return its symbol, unless that is yet to come."""
        key = scope, name
        if node.child_by_field_name("body") is None and (key in self._overloads or self._is_repeated(label)):
            signatures = self._overloads.setdefault(key, (label, len(self.mentions), []))[2]
            hidden = copy.copy(label)
            hidden.flags = Is.HIDDEN | Is.OVERLOAD
            signatures.append(self.function(node, hidden))
            if len(signatures) == 1:
                self.symbols[signatures[0]].signature = self.signature(label.span).rstrip(";, ")
            return NONE
        if key not in self._overloads:
            index = self.function(node, label)
            self.bind(name, Defined(index), index, scope=scope, traits=Bound.DECLARED, roles=self.value_roles)
            return index
        mentions = self.mentions[self._overloads[key][1] :]
        index = self.function(node, label)
        for mention in mentions:
            mention.source = index
        self._bind_overloads(key, index)
        return index

    def _is_repeated(self, label: Label) -> bool:
        following = _NEXT_FUNCTION.match(self.code, label.span.end_byte)
        return following is not None and following[1] == label.name.encode() and not self.in_comment

    def _bind_overloads(self, key: tuple[int, str], index: int) -> None:
        label, _, signatures = self._overloads.pop(key)
        shown = self.symbols[index]
        shown.start_line = line_of(label.span)
        shown.doc = shown.doc or (self.comment_above(label.span) if label.comment else "")
        for signature in signatures:
            self.bind(key[1], Defined(signature), index, scope=key[0], traits=Bound.DECLARED, roles=self.value_roles)

    def close_overloads(self) -> None:
        """Show the overloads that have no implementation as their first."""
        for key, (label, _, signatures) in list(self._overloads.items()):
            shown = copy.copy(self.symbols[signatures[0]])
            shown.flags, shown.container = label.flags, label.container
            shown.end_line = self.symbols[signatures[-1]].end_line
            self._bind_overloads(key, self.add_symbol(shown))

    def on_arrow_function(self, node: Node, expected: Expr = None) -> Expr:
        name_node = node.child_by_field_name("name")
        is_body, self.in_component = self.in_component, False
        if name_node is None or is_body:
            return Defined(self.function(node, None, expected))
        found = Defined(self.function(node, self.label(name_node, node), expected))
        self.mention(found, line_of(name_node))
        return found

    on_function_expression = on_generator_function = on_arrow_function

    def function(self, node: Node, label: Label | None, expected: Expr = None) -> int:
        body = node.child_by_field_name("body")
        if label is None:
            index = self.declare("", "function", node, flags=Is.HIDDEN)
        else:
            index = self.declare_as(label, self.signature(label.span, body).removesuffix("=>"))
        tags = [] if self.is_typed else self.tags(label.comment if label else self.comment_on(node))
        generic = node.child_by_field_name("type_parameters")
        scope = self.new_scope(index, deferred=True) if body or generic else self.scope
        outer = self.this, self.function_scope, self.block_end, self.expected_result, self.yields
        self.function_scope, self.block_end, self.yields = scope, END, []
        with self.inside(index, scope):
            self.type_parameters(generic, index)
            self._receiver(node, index, label, expected)
            if tags:
                self.templates(tags, node, index)
                self.this = self.tagged(tags, "this") or self.this
                expected = self.tagged(tags, "type") or expected
            self._parameters(node, index, tags, expected, binds=body is not None)
            written = node.child_by_field_name("return_type") or node.child_by_field_name("type")
            declared = self.annotation(written) if written else self.tagged(tags, "returns")
            self.symbols[index].result = declared if body is None else self._body(node, body, declared, expected)
            if declared is not None:
                self.symbols[index].returned = either(self.returns[:MOST_OPTIONS])
        self.this, self.function_scope, self.block_end, self.expected_result, self.yields = outer
        if node.type in _AS_EXPRESSION and (own := node.child_by_field_name("name")):
            self._bind_own_name(self.text(own), index, scope)
        return index

    def _bind_own_name(self, name: str, index: int, scope: int) -> None:
        if name not in self.scopes[scope].names:
            is_hidden = self.symbols[index].flags & Is.HIDDEN
            self.bind(name, Defined(index), self.source if is_hidden else index, scope=scope, roles=self.value_roles)

    def _receiver(self, node: Node, index: int, label: Label | None, expected: Expr) -> None:
        if node.type in _INHERITS_THIS:
            return
        if label is not None and label.name[:1].isupper() and label.kind == "function" and not self.is_typed:
            self.this = This(Defined(index))  # By convention, a constructor.
        else:
            self.this = (label and label.this) or (expected and Member(expected, RECEIVER))

    def _body(self, node: Node, body: Node, declared: Expr, expected: Expr) -> Expr:
        """Visit a function's body, and return its result."""
        words = {child.type for child in node.children}
        is_async = "async" in words
        wanted = declared or (expected and Apply(expected))
        self.expected_result = awaited(wanted) if is_async else wanted
        if body.type == "statement_block":
            self.visit_children(body)
        else:
            self.returns.append(self.value(body, self.expected_result))
        if declared is not None:
            return declared
        returned = either(self.returns[:MOST_OPTIONS])
        if "*" in words:
            return builtin_of("Generator", either(self.yields[:MOST_OPTIONS]), returned)
        return builtin_of("Promise", awaited(returned)) if is_async else returned

    def _parameters(self, node: Node, index: int, tags: list[Tag], expected: Expr, *, binds: bool) -> None:
        listed = node.child_by_field_name("parameters") or node.child_by_field_name("parameter")
        found: list[Parameter] = []
        for each in () if listed is None else [listed] if listed.type == "identifier" else listed.named_children:
            if each.type == "comment":
                self.visit(each)
            elif parameter := self._parameter(each, len(found), tags, expected, binds=binds):
                found.append(parameter)
        self.symbols[index].parameters = tuple(found)

    def _parameter(self, node: Node, place: int, tags: list[Tag], function: Expr, *, binds: bool) -> Parameter | None:
        pattern, initial = _pattern_and_default(node)
        is_rest = pattern.type == "rest_pattern"
        name = self.text(pattern).lstrip(".") if is_rest or pattern.type == "identifier" else ""
        if self.is_typed or self.in_comment:
            declared = self.annotation(node.child_by_field_name("type"))
        else:
            declared = self.commented_type(self.comment_on(node)) or self.parameter_type(tags, node, name, place)
        if pattern.type == "this":
            if binds:
                self.this = declared or self.this
            else:
                self.bind(STATIC + RECEIVER, declared, scope=self.members_scope(self.owner))
            return None
        if binds:
            expected = function and ParameterOf(function, place)
            context = expected and builtin_of("Array", expected) if is_rest else expected
            self._bind_parameter(node, pattern, declared, context, initial)
        name = name or "_"
        if is_rest:
            return Parameter(name, item(declared), Takes.REST)
        return Parameter(name, declared, Takes.OPTIONAL if initial or node.type == "optional_parameter" else 0)

    def _bind_parameter(self, node: Node, pattern: Node, declared: Expr, context: Expr, initial: Node | None) -> None:
        default = self.value(initial, declared)
        value = declared or (Fallback(context, default) if context and default else context or default)
        self.destructure(pattern, value, self.declare_name)
        if declared is not None and pattern.type == "identifier":
            self.scopes[self.scope].names[self.text(pattern)][-1].traits |= Bound.DECLARED
        if self.is_typed and node.start_byte != pattern.start_byte:
            children = node.children
            self.decorate(NONE, [child for child in children if child.type == "decorator"])
            if any(child.type in _PROPERTY_WORDS for child in children):
                self.parameter_property(node, pattern, value)


def _pattern_and_default(node: Node) -> tuple[Node, Node | None]:
    match node.type:
        case "required_parameter" | "optional_parameter":
            return node.child_by_field_name("pattern") or node, node.child_by_field_name("value")
        case "assignment_pattern":
            return node.named_children[0], node.named_children[-1]
    return node, None
