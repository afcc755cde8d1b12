"""Rust's types, traits and `impl` blocks.

Invariant: an `impl` is a hidden type, published by the bare name of the type that it is for. A
trait's associated types are its last type parameters.
"""

import re

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Builtin,
    Defined,
    Edge,
    Expr,
    Facts,
    Generic,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Name,
    Parameter,
    Role,
    This,
    TypeOf,
)
from cgd.languages.rust import terms
from cgd.languages.rust.items import Items
from cgd.languages.rust.paths import parts, word
from cgd.languages.rust.terms import VALUES, last_name
from cgd.languages.rust.uses import Header

_MODELLED_DERIVES = re.compile(r"\b(?:Clone|Default)\b")


def extract(source: bytes, language: str) -> Facts:
    return _Types(source).run()


class _Types(Items):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.readers |= {
            "struct_item": self._struct,
            "union_item": self._struct,
            "enum_item": self._enum,
            "type_item": self._alias,
            "trait_item": self._trait,
            "impl_item": self._impl,
            "associated_type": self._associated_type,
        }
        self._impls: list[tuple[str, int]] = []

    def finish(self, problem: str | None) -> Facts:
        for name, index in self._impls:
            for spelling in dict.fromkeys((name, self.spellings.get(name, name))):
                impl = self.symbols[index]
                keys = (
                    [spelling]
                    if impl.bases
                    else [terms.inherent(spelling, each) for each in self.scopes[impl.members].names]
                )
                for key in keys:
                    self.publish(terms.IMPLS, key, Defined(index))
        return super().finish(problem)

    def _open_type(self, node: Node, index: int) -> Expr:
        """Bind a type's parameters and `Self` in the current scope, and return a value of the type."""
        symbol = self.symbols[index]
        self.associated = {}
        self.generics(node, index)
        arguments = tuple(map(InstanceOf, symbol.type_parameters))
        own = Generic(Defined(index), arguments) if arguments else Defined(index)
        self.bind("Self", own)
        symbol.members = self.new_scope(index, parent=NONE)
        return InstanceOf(own)

    def _derive(self, index: int, header: Header) -> None:
        derived = " ".join(text for text in header.attributes if text.startswith("derive"))
        self.symbols[index].bases = tuple(map(Builtin, _MODELLED_DERIVES.findall(derived)))

    def _struct(self, node: Node, header: Header) -> None:
        self.enter_tests(header)
        body = node.child_by_field_name("body")
        is_tuple = body is not None and body.type == "ordered_field_declaration_list"
        index = self.item(node, header, "struct", Is.TYPE, node.children[-1] if is_tuple else None)
        self.bind_declared(index, Defined(index), Role.TYPE | (VALUES if is_tuple else 0), node, header)
        if body is None:
            self.bind_declared(index, InstanceOf(Defined(index)), Role.VALUE, node, header)
        self._derive(index, header)
        with self.inside(index, self.new_scope(index)):
            self._open_type(node, index)
            members = self.symbols[index].members
            constructor = self.declare("new", "constructor", node, flags=Is.HIDDEN)
            self.symbols[constructor].parameters = self._declare_fields(body, members)
            self.bind(terms.CONSTRUCTOR, Defined(constructor), scope=members)

    def _declare_fields(self, body: Node | None, members: int) -> tuple[Parameter, ...]:
        found: list[Parameter] = []
        for node, header in self.header_lists(body):
            index, name = NONE, str(len(found))
            if node.type == "field_declaration":
                index = self.item(node, header, "field")
                name = self.symbols[index].name
            with self.inside(index):
                declared = self.visit(node if index == NONE else node.child_by_field_name("type"))
            if members != NONE:
                self.bind(name, declared, index, scope=members, roles=Role.VALUE)
            found.append(Parameter(name, declared))
        return tuple(found)

    def _enum(self, node: Node, header: Header) -> None:
        self.enter_tests(header)
        index = self.item(node, header, "enum", Is.TYPE)
        self.bind_declared(index, Defined(index), Role.TYPE, node, header)
        self._derive(index, header)
        with self.inside(index, self.new_scope(index)):
            own = self._open_type(node, index)
            for variant, above in self.header_lists(node.child_by_field_name("body")):
                if variant.type == "enum_variant":
                    self._variant(variant, above, index, own)

    def _variant(self, node: Node, header: Header, enum: int, own: Expr) -> None:
        """A variant with fields is a function that makes the enum, and one without is a constant."""
        body, members = node.child_by_field_name("body"), self.symbols[enum].members
        index = self.item(node, header, "constructor" if body else "constant")
        symbol = self.symbols[index]
        symbol.signature = self.signature(node)
        with self.inside(index):
            self.visit_field(node, "value")
            symbol.parameters, symbol.result = self._declare_fields(body, NONE), own
        if body is None:
            self.bind(symbol.name, InstanceOf(Defined(enum)), index, scope=members, roles=VALUES)
        else:
            roles = Role.TYPE if body.type == "field_declaration_list" else VALUES
            self.bind(symbol.name, Defined(index), index, scope=members, roles=roles)

    def _alias(self, node: Node, header: Header) -> None:
        index = self.item(node, header, "type", Is.TYPE | Is.TYPE_ALIAS)
        symbol = self.symbols[index]
        self.bind_declared(index, Defined(index), Role.TYPE, node, header)
        is_member = self.scope in self.holders
        with self.inside(index, self.new_scope(index, parent=self.code_scope())):
            self.generics(node, index)
            symbol.result = self.visit_field(node, "type")
        if is_member:
            # Bound to the type itself, so that the arguments of the `impl` reach into it.
            self.scopes[self.scope].names[symbol.name][-1].value = TypeOf(InstanceOf(Defined(index)))
        elif name := _subject_name(symbol.result):
            self.spellings[symbol.name] = name

    def _trait(self, node: Node, header: Header) -> None:
        self.enter_tests(header)
        index = self.item(node, header, "trait", Is.TYPE | Is.INTERFACE)
        symbol, body = self.symbols[index], node.child_by_field_name("body")
        self.bind_declared(index, Defined(index), Role.TYPE, node, header)
        with self.inside(index, self.new_scope(index)):
            self._open_type(node, index)
            self.scopes[self.scope].names["Self"][0].value = TypeOf(This(Defined(index)))
            for each in parts(body):
                if each.type == "associated_type" and (name := each.child_by_field_name("name")):
                    self.associated[self.text(name)] = Defined(self.type_variable(self.text(name), each, index))
            symbol.bases = tuple(self.traits(node.child_by_field_name("bounds"), Edge.EXTENDS))
            self._members(index, body, Is.VIRTUAL)

    def _associated_type(self, node: Node, header: Header) -> None:
        index = self.item(node, header, "type")
        variable = self.associated.get(self.symbols[index].name)
        self.bind_declared(index, variable, Role.TYPE, node, header)
        with self.inside(index, self.code_scope()):
            bounds = self.traits(node.child_by_field_name("bounds"))
        if isinstance(variable, Defined):
            self.symbols[variable.symbol].bases = tuple(bounds)

    def _members(self, index: int, body: Node | None, flags: int) -> None:
        members = self.symbols[index].members
        self.holders[members] = self.scope, flags
        if body is not None:
            with self.inside(scope=members):
                self.items(body)

    def _impl(self, node: Node, header: Header) -> None:
        self.enter_tests(header)
        written, trait_node = node.child_by_field_name("type"), node.child_by_field_name("trait")
        if written is None:
            self.visit_children(node)
            return
        container = self._bare_name(written)
        index = self.declare("impl", "type", node, flags=Is.HIDDEN | Is.TYPE, container=container)
        symbol, body = self.symbols[index], node.child_by_field_name("body")
        is_reference = written.type == "reference_type"
        symbol.modifiers = (terms.BY_REFERENCE,) * is_reference + (terms.CONDITION + header.condition,) * bool(
            header.condition
        )
        with self.inside(index, self.new_scope(index)):
            self.generics(node, index)
            symbol.members = self.new_scope(index, parent=NONE)
            symbol.subject = self.visit(written)
            self.bind("Self", TypeOf(symbol.subject))
            names = [each.child_by_field_name("name") for each in parts(body) if each.type == "type_item"]
            self.associated = {self.text(name): Name(self.text(name), symbol.members, 0) for name in names if name}
            if trait_node is not None and not self.code.startswith(b"!", trait_node.start_byte - 1):
                self._implement(index, trait_node)
            self._members(index, body, Is.OVERLOAD | (Is.VIRTUAL if trait_node else 0))
        name = _subject_name(symbol.subject)
        if name not in self.variables:
            self._impls += [(name, index)] if name else []
        elif not is_reference:  # One for `&T` only forwards to that of `T`.
            self._impls.append((terms.BLANKET, index))

    def _implement(self, index: int, trait_node: Node) -> None:
        trait = self.mentioned(trait_node, Role.TYPE)
        self.bind(terms.anonymous(last_name(trait)), trait, roles=Role.TYPE)
        given = [each for name, alias in self.associated.items() for each in (word(name), InstanceOf(alias))]
        self.symbols[index].bases = (Intrinsic("associated", (trait, *given)) if given else trait,)

    def _bare_name(self, node: Node) -> str:
        """Return the name of the type that an `impl` is for; of a slice or tuple, its text."""
        while (
            inner := node.child_by_field_name("type")
            or node.child_by_field_name("name")
            or node.child_by_field_name("trait")
        ):
            node = inner
        return "".join(self.text(node).split())[:60]


def _subject_name(value: Expr) -> str:
    if isinstance(value, Literal):
        return value.type
    base = value.type.base if isinstance(value, InstanceOf) and isinstance(value.type, Generic) else None
    return base.name if isinstance(base, Builtin) else last_name(value)
