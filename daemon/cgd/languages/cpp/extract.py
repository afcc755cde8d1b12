"""A C++ file's facts: namespaces, classes, templates and member functions.

Invariant: a member that is defined outside its class is a symbol where it is written, with the
class as its container. Only a template's primary definition is bound to its name.
"""

import re

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Bound,
    Calling,
    Defined,
    Edge,
    Expr,
    Facts,
    Fallback,
    Generic,
    InstanceOf,
    Intrinsic,
    Is,
    Member,
    Name,
    Role,
    Super,
    This,
)
from cgd.languages.builder import either
from cgd.languages.c import vocabulary
from cgd.languages.c.declarations import VALUE_ROLES
from cgd.languages.c.declarators import Declarator
from cgd.languages.c.vocabulary import CONSTRUCTOR, EXPLICIT, INTERNAL, TAG, VIRTUAL, worded
from cgd.languages.cpp.expressions import as_const
from cgd.languages.cpp.namespaces import Namespaces
from cgd.languages.cpp.shapes import shape_of
from cgd.languages.walker import line_of

_MOST_RETURNS = 3


def extract(source: bytes, language: str) -> Facts:
    return CppExtractor(source, language).run()


class CppExtractor(Namespaces):
    type_roles = Role.TYPE | Role.CALLABLE

    def __init__(self, source: bytes, language: str) -> None:
        super().__init__(source, language)
        self._out_of_line = self.new_scope(parent=NONE, space=vocabulary.OUT_OF_LINE)
        self._own_variables: tuple[Expr, ...] = ()
        """The parameters of the template head that the next declaration has."""
        self._outer_variables: tuple[Expr, ...] = ()
        """Those of the class templates around it."""
        self._class: Expr = None

    # Templates.

    def on_template_declaration(self, node: Node) -> Expr:
        listed = node.child_by_field_name("parameters")
        span, self.span = self.span, self.span if self.span and self.span.end_byte == node.end_byte else node
        with self.inside(scope=self.new_scope()):
            self._own_variables = tuple(map(self._template_parameter, listed.named_children if listed else ()))
            if node.named_children:
                self.visit(node.named_children[-1])
        self.span, self._own_variables = span, ()
        return None

    def _template_parameter(self, node: Node) -> Expr:
        if node.type == "template_template_parameter_declaration":
            node = node.named_children[-1]
        is_type = "type_parameter" in node.type
        if is_type:
            name = next((each for each in node.named_children if each.type == "type_identifier"), None)
            name = node.child_by_field_name("name") if node.type.startswith("optional") else name
        else:
            name = self.declarator(node.child_by_field_name("declarator")).name
        text = self.text(name) if name is not None else ""
        index = self.declare(text, "type", node, flags=Is.HIDDEN | Is.TYPE | Is.TYPE_VARIABLE)
        self.bind(text, Defined(index) if is_type else None, start=node.start_byte)
        return Defined(index)

    def _take_variables(self) -> tuple[Expr, ...]:
        variables, self._own_variables = self._own_variables, ()
        return variables

    def on_template_instantiation(self, _: Node) -> Expr:
        return None

    def on_concept_definition(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is not None:
            self.alias(node, name, None)
        return None

    # Types.

    def on_alias_declaration(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is not None:
            self.alias(node, name, self.visit_field(node, "type"))
        return None

    def publish_type(self, name: str, index: int, roles: int) -> None:
        symbol = self.symbols[index]
        symbol.type_parameters = self._take_variables()
        symbol.modifiers += (f"in {self.namespace}",)
        value: Expr = Defined(index)
        if self._outer_variables and not symbol.type_parameters:
            # A type in a class template carries that one's arguments along, as `vector<T>::iterator` must.
            symbol.type_parameters = self._outer_variables
            value = Fallback(Generic(value, tuple(map(InstanceOf, self._outer_variables))), None)
        self.publish(name, value, index, roles, is_linked=bool(roles & TAG))

    def on_struct_specifier(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        if name is None or node.child_by_field_name("body") is not None:
            return super().on_struct_specifier(node)
        if name.type != "type_identifier":
            return self.visit(name)
        if not self.plain[node.end_byte : node.end_byte + 8].lstrip().startswith(b";"):
            return self.tagged_type(name)
        self._declare_forward(self.text(name))
        return None

    on_union_specifier = on_enum_specifier = on_class_specifier = on_struct_specifier

    def _declare_forward(self, name: str) -> None:
        roles = self.type_roles | TAG
        if self.home is not None and self.home.type != NONE:
            nested = Intrinsic("nested", (Defined(self.home.type), *worded("", name).operands))
            self.bind(name, nested, scope=self.home.declared, traits=Bound.ALIAS, roles=roles)
        elif self.home is not None and not self._take_variables():
            self.bind(name, worded("forward", self.namespace, name), traits=Bound.ALIAS, roles=Role.TYPE | TAG)

    def record(self, node: Node, name_node: Node | None, span: Node) -> Expr:
        qualifiers, last = self._split(name_node) if name_node is not None else ([], None)
        is_specialised = last is not None and last.type == "template_type"
        if last is not None and is_specialised:
            last = last.named_children[0]
        variables = self._own_variables
        outer = self.scope, self._class, self._outer_variables, self.this, self.is_const
        owner = self._enter(qualifiers)
        self.container = self._bare(qualifiers[-1]) if qualifiers else None
        index = self.add_record(node, last, span)
        symbol = self.symbols[index]
        if last is not None and not is_specialised and not qualifiers:
            self._forget_forward(symbol.name)
            self.publish_type(symbol.name, index, self.type_roles | TAG)
        else:
            symbol.type_parameters = self._take_variables()
            symbol.modifiers += (f"in {self.namespace}",)
        if qualifiers and not is_specialised:
            self._publish_out_of_line(qualifiers[-1], owner, index)
            self.bind(symbol.name, Defined(index), index, roles=self.type_roles)
        self._read_bases(index, node)
        if node.type != "enum_specifier":
            self._class = self.this = This(Defined(index))
            self._outer_variables, self.is_const = variables or self._outer_variables, False
            self.open_scope(self._class, index)
        self.read_members(index, node)
        self.scope, self._class, self._outer_variables, self.this, self.is_const = outer
        return InstanceOf(Defined(index))

    def _forget_forward(self, name: str) -> None:
        if self.home is not None and self.home.type != NONE:
            self.scopes[self.home.declared].names.pop(name, None)

    def _read_bases(self, index: int, node: Node) -> None:
        clause = next((each for each in node.named_children if each.type == "base_class_clause"), None)
        with self.inside(index):
            for child in clause.named_children if clause is not None else ():
                if child.type in ("type_identifier", "template_type", "qualified_identifier"):
                    base, last = self.named(child)
                    self.mention(base, line_of(last), Edge.EXTENDS, Role.TYPE)
                    self.symbols[index].bases += (base,)

    def on_friend_declaration(self, node: Node) -> Expr:
        """A friend that is defined in a class belongs to the namespace around it."""
        for child in node.named_children:
            if child.type == "function_definition":
                outer, self.home = self.home, self.namespace_home()
                self.visit(child)
                self.home = outer
        return None

    def on_using_declaration(self, node: Node) -> Expr:
        words = self.plain[node.start_byte : node.end_byte].split()
        if not node.named_children:
            return None
        if words[1:2] == [b"namespace"]:
            self.use_namespace(node.named_children[-1])
            return None
        target, last = self.named(node.named_children[-1])
        self.mention(target, line_of(last), role=Role.ANY)
        name, home = self.word(last), self.home
        if home is not None and home.type != NONE:
            if self._names_constructor(node.named_children[-1]):
                name = CONSTRUCTOR
            target = Member(Super(self._class), name)
        self.bind(name, target, scope=home.declared if home else None, traits=Bound.ALIAS)
        return None

    def _names_constructor(self, name: Node) -> bool:
        qualifiers, last = self._split(name)
        return bool(qualifiers) and self._bare(qualifiers[-1]) == self._bare(last)

    # Qualified declarations.

    def _split(self, name: Node) -> tuple[list[Node], Node]:
        qualifiers = []
        while name.type == "qualified_identifier" and name.named_children:
            if (scope := name.child_by_field_name("scope")) is not None:
                qualifiers.append(scope)
            name = name.named_children[-1]
        return qualifiers, name

    def _bare(self, name: Node) -> str:
        return self.word(name.named_children[0] if name.type.startswith("template_") else name)

    def _enter(self, qualifiers: list[Node]) -> Expr:
        """Make the members of each qualifier visible, and return the last one."""
        owner: Expr = None
        for qualifier in qualifiers:
            owner = self.named(qualifier, owner)[0]
            self.open_scope(Intrinsic("around", (owner,)))
            self.open_scope(Intrinsic("inside", (owner,)))
        return owner

    def _publish_out_of_line(self, qualifier: Node, owner: Expr, index: int) -> None:
        symbol = self.symbols[index]
        self.bind(f"{self._bare(qualifier)}::{symbol.name}", owner, index, scope=self._out_of_line)

    def variable(self, node: Node, declarator: Declarator, base: Expr, words: list[bytes]) -> None:
        assert declarator.name is not None
        qualifiers, last = self._split(declarator.name)
        if not qualifiers and last.type.endswith("identifier"):
            super().variable(node, declarator, base, words)
            return
        with self.inside(scope=self.scope):
            self._enter(qualifiers)
            self.initialised(node, declarator, base)

    # Functions.

    def declarator(self, node: Node | None) -> Declarator:
        found = super().declarator(node)
        if found.function is None and found.name is not None:
            last = self._split(found.name)[1]
            if last.type == "operator_cast":
                found.function = self.declarator(last.child_by_field_name("declarator")).function
        return found

    def is_macro_head(self, node: Node, declarator: Declarator) -> bool:
        name = declarator.name
        if node.child_by_field_name("type") is not None or name is None or not name.type.endswith("identifier"):
            return False
        is_constructor = self.home is not None and self.symbols[max(self.home.type, 0)].name == self.text(name)
        return name.type != "qualified_identifier" and not is_constructor

    def function(self, node: Node, declarator: Declarator, words: list[bytes]) -> None:
        assert declarator.name is not None
        assert declarator.function is not None
        if self.is_macro_head(node, declarator):
            self.scan(self.plain[node.start_byte : node.end_byte], line_of(node))
            return
        qualifiers, last = self._split(declarator.name)
        name, in_class = self._bare(last), self.home is not None and self.home.type != NONE
        qualifier = self._bare(qualifiers[-1]) if qualifiers else None
        is_member = in_class or (qualifier is not None and qualifier not in self.known_namespaces)
        is_constructor = is_member and name == (qualifier or self.symbols[self.owner].name)
        kind = "constructor" if is_constructor else "method" if is_member else "function"
        self.container = qualifier if is_member else None
        index = self.add_function(name, kind, node, last)
        symbol = self.symbols[index]
        symbol.type_parameters = self._take_variables()
        outer = self.scope, self.this, self.is_const
        symbol.subject = owner = self._enter(qualifiers)
        self.is_const = self.shape(declarator.function).endswith(")c")
        if is_member:
            this = This(owner) if qualifiers else self._class
            self.this = as_const(this) if self.is_const else this
        self.read_function(index, node, declarator, self._modifiers(declarator.function, words, in_class))
        self.scope, self.this, self.is_const = outer
        if last.type == "template_function":
            return
        if qualifiers:
            self._publish_out_of_line(qualifiers[-1], owner, index)
        else:
            is_linked = b"static" not in words and node.type == "function_definition"
            self.publish(
                CONSTRUCTOR if is_constructor else name, Defined(index), index, VALUE_ROLES, is_linked=is_linked
            )

    def _modifiers(self, function: Node, words: list[bytes], in_class: bool) -> tuple[str, ...]:
        if not in_class:
            return (f"in {self.namespace}", *self.linkage) + (INTERNAL,) * (b"static" in words)
        is_virtual = b"virtual" in words or any(each.type == "virtual_specifier" for each in function.named_children)
        return (VIRTUAL,) * is_virtual + (EXPLICIT,) * (b"explicit" in words)

    def shape(self, function: Node) -> str:
        return shape_of(function, self.plain)

    def read_body(self, index: int, node: Node, function: Node, returns: list[Expr]) -> None:
        for child in node.named_children if node.type == "function_definition" else ():
            if child.type in ("compound_statement", "field_initializer_list", "try_statement"):
                self.visit(child)
        symbol = self.symbols[index]
        kind = node.child_by_field_name("type")
        if kind is not None and kind.type == "placeholder_type_specifier":
            symbol.result = self.trailing_result(function) or either(returns[:_MOST_RETURNS])

    def on_field_initializer(self, node: Node) -> Expr:
        first, arguments = node.named_children[0], node.named_children[-1]
        name, last = self.named(first)
        if re.fullmatch(r"m_\w+|_[a-z]\w*|\w+_", self.text(first)) is None:
            self.call_with(Intrinsic("base", (name,)), last, arguments, Calling.DELEGATE)
        else:
            self.visit(arguments)
        self.mention(Member(self.this, self.text(last)), line_of(last))
        return None

    def enter_fixture(self, name: str) -> None:
        fixture = Name(name, self.scope)
        self.this = This(fixture)
        self.open_scope(self.this)
