"""Declarations: variables, functions, types.

Invariant: what is declared at file level is bound in published scopes that no `Name` starts from,
so the rules weigh a file's own declarations together with those of its headers.
"""

import re
from dataclasses import dataclass

from tree_sitter import Node

from cgd.facts import NONE, Defined, Expr, InstanceOf, Is, Literal, Parameter, Role, Takes
from cgd.languages.c import vocabulary
from cgd.languages.c.declarators import Declarator
from cgd.languages.c.expressions import Expressions
from cgd.languages.c.vocabulary import C_LINKAGE, INTERNAL, PROTOTYPE, TAG, WEAK
from cgd.languages.walker import last_line_of, line_of

VALUE_ROLES = Role.VALUE | Role.CALLABLE
_RECORDS = frozenset(("struct_specifier", "union_specifier", "class_specifier", "enum_specifier"))
_WORD = re.compile(rb"\w+")
_TEST_MACRO = re.compile(r"TEST|SCENARIO|FIXTURE|BENCHMARK|^Test$")


@dataclass(frozen=True, slots=True)
class Home:
    """Where declarations go. In a function there is none, and they go to the current scope."""

    declared: int
    linked: int = NONE
    """The scope for definitions that other files can link to; none in a type."""
    type: int = NONE


class Declarations(Expressions):
    type_roles = Role.TYPE

    def __init__(self, source: bytes, language: str) -> None:
        super().__init__(source, language)
        self.scopes[0].space = vocabulary.DECLARED
        self.file_home = Home(0, self.new_scope(parent=NONE, space=vocabulary.LINKED))
        self.home: Home | None = self.file_home
        self.scope = self.top_scope = self.new_scope(parent=NONE)
        self.linkage: tuple[str, ...] = (C_LINKAGE,)
        self.container: str | None = None
        """The type that the next symbol belongs to, though it is written outside it."""
        self.span: Node | None = None
        """What stands around the next declaration and belongs to it, as a template's head does."""

    def add(self, name: str, kind: str, node: Node, name_node: Node, end: int, flags: int = 0) -> int:
        """Add a symbol whose signature ends at a position."""
        span = self.span if self.span is not None and self.span.end_byte - node.end_byte in range(2) else node
        doc, signature, container, self.container = self.doc_of(span), self.head(span, end), self.container, None
        index = self.declare(
            name, kind, span, name_node, flags=flags, signature=signature, doc=doc, container=container
        )
        self.symbols[index].modifiers = self.standing(name_node)
        return index

    def publish(self, name: str, value: Expr, symbol: int, roles: int, *, is_linked: bool = False) -> None:
        home = self.home
        self.bind(name, value, symbol, scope=home.declared if home else None, roles=roles)
        if is_linked and home and home.linked != NONE and INTERNAL not in self.linkage:
            self.bind(name, value, symbol, scope=home.linked, roles=roles)

    def words_before(self, node: Node, declarator: Node | None) -> list[bytes]:
        """Return a declaration's specifiers, among other words."""
        start, end = node.start_byte, (declarator or node).start_byte
        kind = node.child_by_field_name("type")
        if kind is not None and end - start > 200:
            end = kind.start_byte
        return _WORD.findall(self.plain, start, end)

    # Variables.

    def on_declaration(self, node: Node) -> Expr:
        declarators = node.children_by_field_name("declarator")
        words = self.words_before(node, declarators[0]) if declarators and self.home else []
        base: Expr = None
        is_read = False
        for each in declarators:
            declarator = self.declarator(each)
            if declarator.name is not None and declarator.function is not None and self.home:
                self.function(node, declarator, words)
                is_read = True
                continue
            if not is_read:
                base, is_read = self.declared_type(node), True
            declarator.value = declarator.value or node.child_by_field_name("default_value" if self.home else "value")
            if declarator.name is None:
                self.visit(declarator.value)
            elif self.home:
                self.variable(node, declarator, base, words)
            else:
                self.local(node, declarator, base)
        if not is_read:
            self.bare_type(node)
        return None

    on_field_declaration = on_declaration

    def bare_type(self, node: Node) -> None:
        """Read a declaration without a name. An anonymous struct or union gives its fields to the type around it."""
        kind = node.child_by_field_name("type")
        body = kind.child_by_field_name("body") if kind is not None else None
        if kind and body and kind.type != "enum_specifier" and kind.child_by_field_name("name") is None:
            self.visit_children(body)
        else:
            self.visit(kind)

    def local(self, node: Node, declarator: Declarator, base: Expr) -> None:
        value = self.initialised(node, declarator, base)
        if declarator.name is not None and declarator.function is None:
            start = declarator.name.start_byte
            if self.plain.startswith(b"extern", node.start_byte):
                return
            self.bind(self.text(declarator.name), value, start=start, roles=VALUE_ROLES)

    def initialised(self, node: Node, declarator: Declarator, base: Expr) -> Expr:
        """Read a variable's initialiser, and return its value."""
        self.visit(declarator.value)
        return declarator.applied_to(base)

    def variable(self, node: Node, declarator: Declarator, base: Expr, words: list[bytes]) -> None:
        assert declarator.name is not None
        is_field = self.home is not None and self.home.type != NONE
        is_constant = b"constexpr" in words or (b"const" in words and not declarator.pointers and not is_field)
        kind = "constant" if is_constant else "field" if is_field else "variable"
        name = self.text(declarator.name)
        is_short = declarator.value is None or declarator.value.end_byte - declarator.value.start_byte < 60
        end = node.end_byte if is_short or declarator.value is None else declarator.value.start_byte
        index = self.add(name, kind, node, declarator.name, end)
        symbol = self.symbols[index]
        symbol.signature = symbol.signature.rstrip(" =;")
        is_declaration = b"extern" in words and declarator.value is None
        symbol.modifiers += (PROTOTYPE,) * is_declaration
        with self.inside(index):
            value = self.initialised(node, declarator, base)
        self.publish(name, value, index, VALUE_ROLES, is_linked=not is_declaration and b"static" not in words)

    # Functions.

    def on_function_definition(self, node: Node) -> Expr:
        inner = node.child_by_field_name("declarator")
        declarator = self.declarator(inner)
        body = node.child_by_field_name("body")
        if body is not None and (declarator.function is None or self.is_macro_head(node, declarator)):
            self.macro_block(node, body)
        elif declarator.name is None or declarator.function is None:
            self.visit_children(node)
        else:
            # Inside another function, it shows that the grammar lost count of braces.
            outer, self.home = self.home, self.home or self.file_home
            self.function(node, declarator, self.words_before(node, inner))
            self.home = outer
        return None

    def is_macro_head(self, node: Node, declarator: Declarator) -> bool:
        return node.child_by_field_name("type") is None

    def function(self, node: Node, declarator: Declarator, words: list[bytes]) -> None:
        assert declarator.name is not None
        name = self.text(declarator.name)
        index = self.add_function(name, "function", node, declarator.name)
        is_static = b"static" in words
        self.read_function(index, node, declarator, (INTERNAL,) * is_static + self.linkage)
        is_linked = not is_static and node.type == "function_definition"
        self.publish(name, Defined(index), index, VALUE_ROLES, is_linked=is_linked)

    def add_function(self, name: str, kind: str, node: Node, name_node: Node) -> int:
        body = node.child_by_field_name("body")
        return self.add(name, kind, node, name_node, body.start_byte if body else node.end_byte, Is.OVERLOAD)

    def read_function(self, index: int, node: Node, declarator: Declarator, modifiers: tuple[str, ...]) -> None:
        assert declarator.function is not None
        symbol = self.symbols[index]
        if node.type != "function_definition":
            modifiers += (PROTOTYPE,)
        elif b"weak" in self.code[node.start_byte - node.start_point[1] : declarator.function.start_byte][-200:]:
            modifiers += (WEAK,)
        symbol.modifiers = (self.shape(declarator.function), *modifiers, *symbol.modifiers)
        outer, span, self.span = self.home, self.span, None
        with self.inside(index):
            symbol.result = declarator.applied_to(self.declared_type(node))
        self.home = None
        with self.inside(index, self.new_scope(index)) as returns:
            symbol.parameters = self.parameters(declarator.function.child_by_field_name("parameters"))
            self.read_body(index, node, declarator.function, returns)
        self.home, self.span = outer, span

    def read_body(self, index: int, node: Node, function: Node, returns: list[Expr]) -> None:
        for child in node.named_children if node.type == "function_definition" else ():
            if child.type in ("compound_statement", "declaration"):  # Old-style parameters are declarations.
                self.visit(child)

    def shape(self, function: Node) -> str:
        return ""

    def parameters(self, node: Node | None) -> tuple[Parameter, ...]:
        found = []
        for child in node.children if node is not None else ():
            kind = child.type
            if kind in ("...", "variadic_parameter"):
                found.append(Parameter("...", None, Takes.REST))
            elif kind == "identifier":
                found.append(Parameter(self.text(child)))
            elif kind.endswith("parameter_declaration"):
                found.append(self.parameter(child))
        return () if len(found) == 1 and found[0].type == Literal("void") else tuple(found)

    def parameter(self, node: Node) -> Parameter:
        declarator = self.declarator(node.child_by_field_name("declarator"))
        base = self.declared_type(node)
        value = None if declarator.function else declarator.applied_to(base)
        name = self.text(declarator.name) if declarator.name is not None else ""
        if name:
            self.bind(name, value, start=node.start_byte, roles=VALUE_ROLES)
        if node.type == "optional_parameter_declaration":
            self.visit_field(node, "default_value")
            return Parameter(name, value, Takes.OPTIONAL)
        return Parameter(name, value, Takes.REST if node.type == "variadic_parameter_declaration" else 0)

    def visit_declarations(self, node: Node) -> Expr:
        """Visit a file or a namespace, where a block can only be the body of the macro before it."""
        before = None
        for child in node.named_children:
            if child.type == "compound_statement" and before is not None and self.home:
                self.macro_block(before, child)
            else:
                self.visit(child)
            before = child if child.type == "expression_statement" else None
        return None

    on_translation_unit = on_declaration_list = visit_declarations

    def macro_block(self, head: Node, body: Node) -> None:
        """Read `MACRO(a, b) { ... }`: a loop in a function, and elsewhere a function that is named by the arguments."""
        text = self.code[head.start_byte : body.start_byte].decode(errors="replace")
        macro, bracket, rest = text.partition("(")
        macro = (macro.split() or [""])[-1]
        if not self.home or not bracket:
            if bracket and macro.isidentifier():
                self.scan(self.plain[head.start_byte : body.start_byte], line_of(head))
            self.visit(body)
            return
        arguments = [each.strip().strip('"') for each in rest.rpartition(")")[0].split(",")]
        is_test = bool(_TEST_MACRO.search(macro))
        suite = arguments[0] if is_test and len(arguments) > 1 and '"' not in rest else None
        name = " ".join(arguments[1 if suite else 0].split()) or macro
        index = self.declare(
            name, "function", head, flags=Is.TEST * is_test, doc=self.doc_of(head), container=suite,
            signature=self.head(head, body.start_byte),
        )  # fmt: skip
        self.symbols[index].end_line = last_line_of(body)
        outer, self.home = self.home, None
        with self.inside(index, self.new_scope(index)):
            if suite:
                self.enter_fixture(suite)
            self.visit(body)
        self.home = outer

    def enter_fixture(self, name: str) -> None:
        """Make the members of a test's fixture visible."""

    def scan(self, code: bytes, line: int, hidden: frozenset[str] = frozenset()) -> None:
        """Record the calls in code that has no syntax tree."""
        raise NotImplementedError

    # Types.

    def on_type_definition(self, node: Node) -> Expr:
        declarators = [self.declarator(each) for each in node.children_by_field_name("declarator")]
        kind = node.child_by_field_name("type")
        own_name = None
        if kind is not None and kind.type in _RECORDS and kind.child_by_field_name("body") is not None:
            plain = next((each.name for each in declarators if not each.pointers and not each.function), None)
            own_name = kind.child_by_field_name("name") or plain
            outer, self.span = self.span, node
            base = self.record(kind, own_name, node)
            self.span = outer
        else:
            base = self.declared_type(node)
        for each in declarators:
            if each.name is not None and not (own_name and self.text(own_name) == self.text(each.name)):
                self.alias(node, each.name, None if each.function else each.applied_to(base))
        return None

    def alias(self, node: Node, name_node: Node, value: Expr) -> int:
        name = self.text(name_node)
        index = self.add(name, "type", node, name_node, node.end_byte, Is.TYPE | Is.TYPE_ALIAS)
        symbol = self.symbols[index]
        symbol.result = value
        symbol.signature = re.sub(r"\{.*\}|\{.*", "{…}", symbol.signature).rstrip(";")
        self.publish_type(name, index, self.type_roles)
        return index

    def publish_type(self, name: str, index: int, roles: int) -> None:
        self.publish(name, Defined(index), index, roles, is_linked=bool(roles & TAG))

    def on_struct_specifier(self, node: Node) -> Expr:
        name_node = node.child_by_field_name("name")
        if node.child_by_field_name("body") is not None:
            return self.record(node, name_node, node)
        return None if name_node is None else self.tagged_type(name_node)

    on_union_specifier = on_enum_specifier = on_class_specifier = on_struct_specifier

    def record(self, node: Node, name_node: Node | None, span: Node) -> Expr:
        """Read the definition of a struct, union, class or enum."""
        index = self.add_record(node, name_node, span)
        if name_node is not None:
            self.publish_type(self.text(name_node), index, self.type_roles | TAG)
        self.read_members(index, node)
        return InstanceOf(Defined(index))

    def add_record(self, node: Node, name_node: Node | None, span: Node) -> int:
        kind = {"enum_specifier": "enum", "class_specifier": "class"}.get(node.type, "struct")
        if name_node is None:
            index = self.declare(kind, kind, node, flags=Is.TYPE | Is.HIDDEN)
        else:
            body = node.child_by_field_name("body") or node
            index = self.add(self.text(name_node), kind, span, name_node, body.start_byte, Is.TYPE)
        self.symbols[index].members = self.new_scope(index, parent=NONE)
        return index

    def read_members(self, index: int, node: Node) -> None:
        body = node.child_by_field_name("body") or node
        outer, span, self.span = self.home, self.span, None
        with self.inside(index):
            if node.type == "enum_specifier":
                self._enumerators(index, node, body)
            else:
                self.home = Home(self.symbols[index].members, type=index)
                self.visit_children(body)
        self.home, self.span = outer, span

    def _enumerators(self, enum: int, node: Node, body: Node) -> None:
        is_scoped = not {b"class", b"struct"}.isdisjoint(self.plain[node.start_byte : body.start_byte].split())
        value = InstanceOf(Defined(enum))
        for child in body.named_children:
            if child.type == "enumerator" and (name_node := child.child_by_field_name("name")) is not None:
                name = self.text(name_node)
                index = self.add(name, "constant", child, name_node, child.end_byte)
                self.bind(name, value, index, scope=self.symbols[enum].members, roles=Role.VALUE)
                if not is_scoped:
                    self.publish(name, value, index, Role.VALUE)
                with self.inside(index):
                    self.visit_field(child, "value")
