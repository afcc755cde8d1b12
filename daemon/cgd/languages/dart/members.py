"""Dart's functions, variables and constructors, at the top level or in a type.

Invariant: a declaration is a run of siblings, from its annotations to its body or semicolon.
"""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from cgd.facts import NONE, Bound, Calling, Defined, Expr, Generic, InstanceOf, Is, Member, Parameter, Role, Super
from cgd.languages.dart.statements import Statements, after
from cgd.languages.dart.type_syntax import COMMENTS
from cgd.languages.dart.words import READ, WRITTEN, constructor_key
from cgd.languages.typed import child_of_type, children_of_type
from cgd.languages.walker import last_line_of, line_of, one_line

_FUNCTIONS = ("function_signature", "getter_signature", "setter_signature", "operator_signature")
_CONSTRUCTORS = (
    "constructor_signature", "constant_constructor_signature", "factory_constructor_signature",
    "redirecting_factory_constructor_signature",
)  # fmt: skip
_VARIABLES = ("static_final_declaration_list", "initialized_identifier_list", "identifier_list")
_WRAPPERS = ("declaration", "method_signature")
_LONGEST_HEADER = 2400


class Declaration(NamedTuple):
    annotations: list[Node]
    parts: list[Node]

    def part(self, *types: str) -> Node | None:
        return next((each for each in self.parts if each.type in types), None)


class Members(Statements):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.holder = NONE
        """The type or extension whose members are being declared."""
        self.superclass: Expr = None

    def visit_declarations(self, node: Node | None) -> None:
        for declaration in self._declarations(node):
            if signature := declaration.part(*_FUNCTIONS):
                self._function(declaration, signature)
            elif signature := declaration.part(*_CONSTRUCTORS):
                self._constructor(declaration, signature)
            elif listed := declaration.part(*_VARIABLES):
                self._variables(declaration, listed)
            else:
                self.value([*declaration.annotations, *declaration.parts])

    def _declarations(self, node: Node | None) -> Iterator[Declaration]:
        found = Declaration([], [])
        for child in node.children if node else ():
            if child.type == "annotation":
                found.annotations.append(child)
            elif child.type in ("{", "}", ",") or child.type in COMMENTS:
                continue
            elif child.type in _WRAPPERS:
                found.parts.extend(child.children)
            else:
                is_whole = child.kind_id in self._handlers and not child.type.endswith(
                    ("_type", "_identifier", "_arguments")
                )
                if is_whole and found.parts:  # What came before is broken.
                    yield found
                    found = Declaration([], [])
                found.parts.append(child)
                if is_whole or child.type in (";", "function_body"):
                    yield found
                    found = Declaration([], [])
        yield found

    def declare_written(self, word: str, kind: str, written: Declaration, name: Node, flags: int = 0) -> int:
        """Declare a symbol with its signature, documentation and annotations."""
        first, last = (written.annotations or written.parts)[0], written.parts[-1]
        start, body = written.parts[0].start_byte, written.part("function_body", "initializers", "redirection", ";")
        body = body or written.part("class_body", "enum_body", "extension_body")
        header = self.text_between(start, min(body.start_byte if body else last.end_byte, start + _LONGEST_HEADER))
        outermost = first
        while outermost.prev_sibling is None and outermost.parent is not None:
            outermost = outermost.parent
        doc = self.comment_above(outermost)
        index = self.declare(word, kind, first, name, flags=flags, signature=one_line(header), doc=doc)
        symbol = self.symbols[index]
        symbol.end_line = last_line_of(last)
        with self.inside(index):
            symbol.decorators = tuple(map(self.on_annotation, written.annotations))
        return index

    def on_annotation(self, node: Node) -> Expr:
        names, stack = [], [node.child_by_field_name("name")]
        while stack:
            if (each := stack.pop()) is not None:
                names += [each] * (each.type == "identifier")
                stack += reversed(each.named_children)
        found, name = self.constructor_named(names)
        if arguments := child_of_type(node, "arguments"):
            return self.called(found, name or node, arguments)
        return self.selected(found, name, [])

    def _bind_member(self, index: int, value: Expr, roles: int, *, is_static: bool) -> None:
        name = self.symbols[index].name
        if self.holder != self.owner:
            self.bind(name, value, index, roles=roles)
            return
        holder = self.symbols[self.holder]
        traits = Bound.STATIC | Bound.PRIVATE if is_static else 0
        self.bind(name, value, index, scope=holder.members, traits=traits, roles=roles)
        if holder.subject and not is_static and roles & READ:
            self.bind(name, value, index, scope=0, roles=Role.EXTENSION)

    def _is_virtual(self, written: Declaration) -> bool:
        return self.holder == self.owner and not self.symbols[self.holder].subject and not written.part("static")

    def on_lambda_expression(self, node: Node) -> Expr:
        """A local function."""
        if signature := child_of_type(node, *_FUNCTIONS):
            self._function(Declaration([], node.children), signature)
        return None

    def _function(self, written: Declaration, signature: Node) -> None:
        name = signature.child_by_field_name("name") or next(iter(after(signature, "operator")), None)
        if name is None:
            self.value(written.parts)
            return
        is_accessor = signature.type in ("getter_signature", "setter_signature")
        kind = "property" if is_accessor else "method" if self.holder == self.owner else "function"
        index = self.declare_written(self.text(name), kind, written, name, Is.VIRTUAL * self._is_virtual(written))
        symbol = self.symbols[index]
        with self.inside(index, self.new_scope(index)):
            self.declare_generics(signature)
            symbol.result = self.type_in(signature.children)
            symbol.parameters = self.parameters(child_of_type(signature, "formal_parameter_list"))
            self.function_body(index, written.part("function_body"))
        value: Expr = Defined(index)
        roles = READ
        if signature.type == "getter_signature":
            value, symbol.modifiers = symbol.result, ("get",)
        elif signature.type == "setter_signature":
            value, roles, symbol.modifiers = next((each.type for each in symbol.parameters), None), WRITTEN, ("set",)
        self._bind_member(index, value, roles, is_static=bool(written.part("static")))

    def _variables(self, written: Declaration, listed: Node) -> None:
        is_fixed = written.part("final_builtin", "const_builtin") is not None
        kind = "field" if self.holder == self.owner else "constant" if is_fixed else "variable"
        for each in listed.named_children:
            name = each if each.type == "identifier" else child_of_type(each, "identifier")
            if name is None:
                continue
            index = self.declare_written(self.text(name), kind, written, name, Is.VIRTUAL * self._is_virtual(written))
            symbol = self.symbols[index]
            symbol.modifiers = ("get",) if is_fixed else ("get", "set")
            if each != listed.named_children[0]:
                symbol.start_line = line_of(each)
            if each != listed.named_children[-1]:
                symbol.end_line = last_line_of(each)
            with self.inside(index):
                declared = self.type_in(written.parts)
                value = self.value(after(each, "="), declared)
            value = declared if written.part("type_identifier") else declared or value
            self._bind_member(index, value, READ | WRITTEN, is_static=bool(written.part("static")))

    def _constructor(self, written: Declaration, signature: Node) -> None:
        listed = child_of_type(signature, "formal_parameter_list")
        names = [
            each for each in children_of_type(signature, "identifier") if listed and each.end_byte <= listed.start_byte
        ]
        if not names or self.holder != self.owner:
            self.value(written.parts)
            return
        word = self.text(names[-1]) if len(names) > 1 else "new"
        index = self.declare_written(self.text(names[0]) if word == "new" else word, "constructor", written, names[-1])
        symbol, holder = self.symbols[index], self.symbols[self.holder]
        self.bind(constructor_key(word), Defined(index), index, scope=holder.members, traits=Bound.PRIVATE, roles=READ)
        variables = tuple(map(InstanceOf, holder.type_parameters))
        symbol.result = InstanceOf(Generic(Defined(self.holder), variables) if variables else Defined(self.holder))
        with self.inside(index, self.new_scope(index)):
            symbol.parameters = self.parameters(listed)
            if target := after(signature, "="):
                callee, name = self.constructor_named(target)
                self.calls[self.call(callee, name or signature)].spreads = True
            for entry in children_of_type(written.part("initializers"), "initializer_list_entry"):
                self._initialiser(entry, symbol.parameters)
            if redirection := written.part("redirection"):
                self._initialiser(redirection, ())
            self.function_body(index, written.part("function_body"))

    def _initialiser(self, node: Node, parameters: tuple[Parameter, ...]) -> None:
        if field := child_of_type(node, "field_initializer"):
            name = child_of_type(field, "identifier")
            self.value(after(field, "="), name and self.selected(Member(self.this, self.text(name)), name, []))
        elif keyword := child_of_type(node, "super", "this"):
            target = self.superclass if keyword.type == "super" else Defined(self.holder)
            name, first = child_of_type(node, "identifier"), len(self.calls)
            if name is None:
                self.called(target, keyword, child_of_type(node, "arguments"), Calling.DELEGATE)
            else:
                self.called(Member(target, self.text(name)), name, child_of_type(node, "arguments"))
            # Parameters written as `super.name` are passed on unseen.
            self.calls[first].spreads = any(isinstance(getattr(each.type, "base", None), Super) for each in parameters)
        else:
            self.visit_children(node)
