"""Fields, methods and annotations.

Invariant: a member is bound in its type's member scope. Bodies reach it through `this`, so that a
type's own, inherited and outer members are found in the compiler's order.
"""

import re
from typing import NamedTuple

from tree_sitter import Node

from cgd.facts import (
    Bound,
    Calling,
    Concat,
    Defined,
    Expr,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Name,
    Parameter,
    Result,
    Role,
    Sequence,
    Symbol,
)
from cgd.languages.java.statements import Statements
from cgd.languages.java.type_syntax import ANNOTATIONS, KEYWORD_TYPES
from cgd.languages.java.words import ACCESSOR, CONSTRUCTOR
from cgd.languages.walker import last_line_of, line_of, one_line, parts

_DOC_MARKS = re.compile(r"\n[ \t]*(?:/\*+|\*|///?) ?")
TEST_ANNOTATIONS = frozenset(("Test", "ParameterizedTest", "RepeatedTest", "TestFactory"))
_LONGEST_HEADER = 2400


class Modifiers(NamedTuple):
    words: tuple[str, ...]
    annotations: list[Node]
    start: int
    """Where the declaration goes on after its leading annotations."""


def modifiers_of(node: Node) -> Modifiers:
    first = node.child(0)
    if first is None or first.type != "modifiers":
        return Modifiers((), [], node.start_byte)
    words: list[str] = []
    annotations = []
    start = first.end_byte
    for child in first.children:
        if not child.is_named:
            start = start if words else child.start_byte
            words.append(child.type)
        elif child.type in ANNOTATIONS:
            annotations.append(child)
    return Modifiers(tuple(words), annotations, start)


class Members(Statements):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.comments: list[Node] = []
        """The comments between the last member and the one being visited."""

    def visit_members(self, body: Node) -> None:
        end_line = 0
        for child in body.named_children:
            if not child.is_extra or child.is_error:
                self.visit(child)
                self.comments, end_line = [], last_line_of(child)
            elif line_of(child) > end_line:
                self.comments.append(child)
        self.comments = []

    def declare_member(self, kind: str, node: Node, name: Node, modifiers: Modifiers, end: int, flags: int = 0) -> int:
        """Add a symbol whose signature runs up to `end`."""
        header = self.code[modifiers.start : min(end, modifiers.start + _LONGEST_HEADER)].decode(errors="ignore")
        signature = one_line(header).rstrip("; ")
        index = self.declare(self.text(name), kind, node, name, flags=flags, signature=signature, doc=self._doc(node))
        self.symbols[index].modifiers = modifiers.words
        if modifiers.annotations:
            with self.inside(index):
                self.symbols[index].decorators = tuple(map(self.visit, modifiers.annotations))
        return index

    def _doc(self, node: Node) -> str:
        """Return the last Javadoc comment before a declaration, or else the comments right above it."""
        comments, self.comments = self.comments, []
        lines: list[str] = []
        line = line_of(node)
        for comment in reversed(comments):
            text = self.text(comment)
            if text.startswith("/**"):
                return without_marks(text)
            if last_line_of(comment) >= line - 1:
                lines.append(text)
                line = line_of(comment)
        return "\n".join(map(without_marks, reversed(lines)))

    def bind_member(self, name: str, value: Expr, index: int, roles: int, *, inherited: bool = True) -> None:
        """Bind a member in the innermost type; a file with no class around its members is their type."""
        words = self.symbols[index].modifiers
        traits = Bound.STATIC if "static" in words else 0
        if "private" in words or not inherited:
            traits |= Bound.PRIVATE
        scope = self.symbols[self.types[-1][0]].members if self.types else 0
        self.bind(name, value, index, scope=scope, traits=traits, roles=roles)

    def in_interface(self) -> bool:
        return bool(self.symbols[self.owner].flags & Is.INTERFACE)

    # Annotations.

    def on_marker_annotation(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        return self.type_name(name) if name else None

    def on_annotation(self, node: Node) -> Expr:
        """Its arguments are kept as those of a call, which makes no edge."""
        call = self.call(Intrinsic("annotation", (self.on_marker_annotation(node),)), node)
        arguments = node.child_by_field_name("arguments")
        for each in parts(arguments) if arguments else ():
            if each.type != "element_value_pair":
                self.calls[call].arguments += (self.visit(each),)
            elif key := each.child_by_field_name("key"):
                self.calls[call].keywords += ((self.text(key), self.visit_field(each, "value")),)
        return Result(call)

    def on_element_value_array_initializer(self, node: Node) -> Expr:
        return Sequence(tuple(map(self.visit, parts(node))))

    def annotation_names(self, index: int) -> set[str]:
        names = set()
        for each in self.symbols[index].decorators:
            callee = self.calls[each.call].callee if isinstance(each, Result) else None
            named = callee.operands[0] if isinstance(callee, Intrinsic) else each
            if isinstance(named, Name | Member):
                names.add(named.name)
        return names

    # Fields.

    def on_field_declaration(self, node: Node) -> Expr:
        modifiers, written = modifiers_of(node), node.child_by_field_name("type")
        if self.in_interface():
            modifiers = modifiers._replace(words=("public", "static", "final"))
        kind = "constant" if "static" in modifiers.words and "final" in modifiers.words else "field"
        declarators = node.children_by_field_name("declarator")
        for declarator in declarators:
            if (name := declarator.child_by_field_name("name")) is None:
                continue
            is_first = declarator is declarators[0]
            end = declarator.end_byte if kind == "constant" and len(declarators) == 1 else name.end_byte
            index = self.declare_member(kind, node if is_first else declarator, name, modifiers, end)
            self.symbols[index].end_line = last_line_of(declarator)
            with self.inside(index):
                declared = self.with_dimensions(self.declared_type(written), declarator)
                value = self.value(declarator.child_by_field_name("value"), declared)
            constant = _string_constant(declared, value) if "final" in modifiers.words else None
            self.bind_member(self.text(name), constant or declared, index, Role.VALUE)
        return None

    on_constant_declaration = on_field_declaration

    def on_enum_constant(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or not self.types:
            return None
        enum = Defined(self.types[-1][0])
        modifiers = modifiers_of(node)._replace(words=("public", "static", "final"))
        index = self.declare_member("constant", node, name, modifiers, body.start_byte if body else node.end_byte)
        self.bind_member(self.text(name), self.instance_of_own_type(), index, Role.VALUE)
        with self.inside(index):
            if (arguments := node.child_by_field_name("arguments")) and arguments.named_child_count:
                self.pass_arguments(self.call(enum, name, Calling.DELEGATE), node)
            if body is not None:
                self.anonymous_class(body, enum)
        return None

    def instance_of_own_type(self) -> Expr:
        return InstanceOf(Defined(self.types[-1][0]))

    # Methods.

    def on_method_declaration(self, node: Node) -> Expr:
        modifiers = modifiers_of(node)
        words = modifiers.words
        if self.in_interface() and "private" not in words:
            words += ("public",) if "default" in words or "static" in words else ("public", "abstract")
        is_static = "static" in words
        flags = Is.OVERLOAD if is_static or "private" in words else Is.OVERLOAD | Is.VIRTUAL
        if index := self._function("method", node, modifiers._replace(words=words), flags):
            symbol = self.symbols[index]
            inherited = not (is_static and self.in_interface())
            self.bind_member(symbol.name, Defined(index), index, Role.CALLABLE, inherited=inherited)
            if symbol.decorators and self.annotation_names(index) & TEST_ANNOTATIONS:
                symbol.flags |= Is.TEST
        return None

    on_annotation_type_element_declaration = on_method_declaration

    def on_constructor_declaration(self, node: Node) -> Expr:
        if index := self._function("constructor", node, modifiers_of(node), Is.OVERLOAD):
            self.bind_member(CONSTRUCTOR, Defined(index), index, Role.CALLABLE, inherited=False)
        return None

    def on_compact_constructor_declaration(self, node: Node) -> Expr:
        index = len(self.symbols)
        self.on_constructor_declaration(node)
        if index < len(self.symbols):
            self.symbols[index].parameters = self.symbols[self.owner].parameters
        return None

    def _function(self, kind: str, node: Node, modifiers: Modifiers, flags: int) -> int | None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return None
        index = self.declare_member(kind, node, name, modifiers, body.start_byte if body else node.end_byte, flags)
        symbol, outer = self.symbols[index], self.wanted
        with self.inside(index):
            self.declare_type_parameters(node.child_by_field_name("type_parameters"))
            symbol.result = self.with_dimensions(self.declared_type(node.child_by_field_name("type")), node)
            parameters = node.child_by_field_name("parameters")
            if parameters is not None and parameters.named_child_count:
                self.scope = self.new_scope()
                symbol.parameters = self.parameters(parameters)
            if " throws " in symbol.signature:
                for child in node.named_children:
                    if child.type == "throws":
                        self.visit_children(child)
            self.wanted = symbol.result
            self.visit(body or node.child_by_field_name("value"))
        self.wanted = outer
        return index

    def declare_accessor(self, name: str, field: int, value: Expr, *, sets: bool = False) -> None:
        """Add a method that the compiler or Lombok writes for a field, unless the type has its own."""
        owner = self.symbols[self.types[-1][0]]
        for binding in self.scopes[owner.members].names.get(name, ()):
            if binding.roles == Role.CALLABLE and len(self.symbols[binding.symbol].parameters) == sets:
                return
        about = self.symbols[field]
        accessor = Symbol("", name, "method", field, about.start_line, about.end_line, about.name_line)
        accessor.flags, accessor.modifiers = Is.HIDDEN | Is.OVERLOAD, ("public", ACCESSOR)
        accessor.result = KEYWORD_TYPES["void"] if sets else value
        accessor.parameters = (Parameter(about.name, value),) if sets else ()
        index = self.add_symbol(accessor)
        self.bind_member(name, Defined(index), index, Role.CALLABLE)


def without_marks(comment: str) -> str:
    return _DOC_MARKS.sub("\n", "\n" + comment.removesuffix("*/")).strip()


def _string_constant(declared: Expr, value: Expr) -> Expr:
    """Return a final field's text, which has the field's type and says more: a route's path, say."""
    if not (isinstance(declared, InstanceOf) and isinstance(declared.type, Name) and declared.type.name == "String"):
        return None
    if isinstance(value, Intrinsic) and value.name == "sum":
        return Concat(value.operands, "String")
    return value if isinstance(value, Literal | Concat) else None
