"""Go's types and signatures.

Invariant: visiting a type gives a value of that type. A pointer is the same as what it points to,
since both have the same members; only a method's `modifiers` keep the difference, for `implements`.
"""

import re

from tree_sitter import Node

from cgd.facts import (
    Builtin,
    Defined,
    Edge,
    Expr,
    Generic,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Name,
    Parameter,
    Role,
    Sequence,
    Takes,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.go import names
from cgd.languages.go.names import Operation
from cgd.languages.go.syntax import GoWalker
from cgd.languages.walker import line_of, parts

BASIC = {name: Literal(name) for name in names.BASIC_TYPES}
NAMED_TYPES = ("type_identifier", "qualified_type", "generic_type")
_ANY = Literal("any")
_MARKS = re.compile(rb"\*|\.\.\.|<-chan|chan<-|\[\d+\]")


def container(kind: str, *arguments: Expr) -> Expr:
    return InstanceOf(Generic(Builtin(kind), arguments))


def is_container(value: Expr) -> bool:
    return type(value) is InstanceOf and type(value.type) is Generic and type(value.type.base) is Builtin


def type_of(value: Expr) -> Expr:
    return value.type if type(value) is InstanceOf else TypeOf(value)


class Types(GoWalker):
    def named_type(self, node: Node) -> tuple[Expr, Node]:
        """Return the type that one of `NAMED_TYPES` names, and its bare name. Only its arguments are mentioned."""
        kind = node.type
        children = [] if kind == "type_identifier" else parts(node)
        if len(children) < 2:
            return self.name(node), node
        if kind == "qualified_type":
            package, name = self.name(children[0]), self.text(children[-1])
            self.note_qualified(package, name)
            return Member(package, name), children[-1]
        base, name_node = self.named_type(children[0])
        return Generic(base, tuple(map(self.visit, parts(children[-1])))), name_node

    def on_type_identifier(self, node: Node) -> Expr:
        name = self.name(node)
        if basic := BASIC.get(name.name):
            return basic
        if name.name != "error":
            self.mention(name, line_of(node), Edge.REFERENCES, Role.TYPE)
        return InstanceOf(name)

    def on_qualified_type(self, node: Node) -> Expr:
        named, name_node = self.named_type(node)
        self.mention(named, line_of(name_node), Edge.REFERENCES, Role.TYPE)
        return InstanceOf(Intrinsic(Operation.GENERIC_TYPE, (named,)) if type(named) is Generic else named)

    on_generic_type = on_qualified_type

    def on_pointer_type(self, node: Node) -> Expr:
        inner = parts(node)
        return self.visit(inner[0]) if inner else None

    on_parenthesized_type = on_negated_type = on_pointer_type

    def on_type_elem(self, node: Node) -> Expr:
        return either([self.visit(child) for child in node.named_children])

    on_type_constraint = on_type_elem

    def on_slice_type(self, node: Node) -> Expr:
        return container("slice", self.visit_field(node, "element"))

    on_implicit_length_array_type = on_slice_type

    def on_array_type(self, node: Node) -> Expr:
        self.visit_field(node, "length")
        return self.on_slice_type(node)

    def on_map_type(self, node: Node) -> Expr:
        return container("table", self.visit_field(node, "key"), self.visit_field(node, "value"))

    def on_channel_type(self, node: Node) -> Expr:
        return container("channel", self.visit_field(node, "value"))

    def on_function_type(self, node: Node) -> Expr:
        index = self.declare("func", "function", node, flags=Is.HIDDEN)
        self.read_signature(index, node)
        return Defined(index)

    def on_struct_type(self, node: Node) -> Expr:
        index = self.declare("struct", "struct", node, flags=Is.HIDDEN | Is.TYPE)
        self.read_fields(index, node)
        return InstanceOf(Defined(index))

    def on_interface_type(self, node: Node) -> Expr:
        if not parts(node):
            return _ANY
        index = self.declare("interface", "interface", node, flags=Is.HIDDEN | Is.TYPE | Is.INTERFACE)
        self.read_interface(index, node)
        return InstanceOf(Defined(index))

    def read_fields(self, index: int, node: Node) -> None:
        symbol = self.symbols[index]
        members = symbol.members = self.new_scope(index)
        for field in (field for listed in parts(node) for field in parts(listed)):
            written = field.child_by_field_name("type")
            if written is None:
                continue
            name_nodes = field.children_by_field_name("name")
            if not name_nodes and written.type in NAMED_TYPES:
                embedded, name = self._embed(index, written)
                self.bind(name, InstanceOf(embedded), scope=members)
            for name_node in name_nodes:
                name = self.text(name_node)
                if symbol.flags & Is.HIDDEN or name == "_":
                    self.bind(name, self.visit(written), scope=members)
                    continue
                member = self.declare(
                    name, "field", field, name_node, signature=self.signature(field), doc=self.doc(field)
                )
                with self.inside(member):
                    self.bind(name, self.visit(written), member, scope=members)
        self._publish_embedder(names.EMBEDDERS, index)

    def _embed(self, index: int, node: Node) -> tuple[Expr, str]:
        embedded, name_node = self.named_type(node)
        name, symbol = self.text(name_node), self.symbols[index]
        symbol.bases += (embedded,)
        self.mention(embedded, line_of(node), Edge.REFERENCES if symbol.flags & Is.HIDDEN else Edge.EXTENDS, Role.TYPE)
        return embedded, name

    def _publish_embedder(self, space: str, index: int) -> None:
        symbol = self.symbols[index]
        for base in () if symbol.flags & Is.HIDDEN else symbol.bases:
            named = base.base if type(base) is Generic else base
            if type(named) is Name:
                self.publish(f"./{space}", named.name, None, index)
            elif type(named) is Member and type(named.base) is Name:
                package = names.usual_name(self.imports.get(named.base.name, named.base.name))
                self.publish(space, f"{package}.{named.name}", None, index)

    def read_interface(self, index: int, node: Node) -> None:
        symbol = self.symbols[index]
        symbol.members = self.new_scope(index)
        for element in parts(node):
            terms = parts(element)
            if element.type == "method_elem" and terms:
                self._interface_method(element, terms[0], symbol.members)
            elif len(terms) == 1 and terms[0].type in NAMED_TYPES:
                self._embed(index, terms[0])
            else:  # A set of types, which only a type parameter can have.
                symbol.result = self.visit(element)
                symbol.modifiers = ("constraint",)
        if not symbol.modifiers:
            self._publish_interface(index)

    def _interface_method(self, node: Node, name_node: Node, members: int) -> None:
        name = self.text(name_node)
        method = self.declare(
            name, "method", node, name_node, signature=self.signature(node), doc=self.doc(node), parent=self.source
        )
        self.bind(name, Defined(method), method, scope=members)
        with self.inside(method):
            self.read_signature(method, node)

    def _publish_interface(self, index: int) -> None:
        """List it under the method that the fewest types are likely to have."""
        symbol = self.symbols[index]
        if methods := self.scopes[symbol.members].names:
            key = max(methods, key=lambda name: (not names.is_exported(name), len(name), name))
            space = names.INTERFACES if names.is_exported(key) else f"./{names.INTERFACES}"
            listed = Literal("string", " ".join(methods))
            self.publish(space, names.with_arity(self.symbols[methods[key][0].symbol]), listed, index)
            return
        self._publish_embedder(names.UNIONS, index)
        if symbol.bases and all(map(self._is_standard, symbol.bases)):
            self.publish(names.INTERFACES, names.STANDARD_ONLY, None, index)

    def _is_standard(self, named: Expr) -> bool:
        if type(named) is Member and type(named.base) is Name:
            return names.is_standard(self.imports.get(named.base.name, "."))
        return type(named) is Name and named.name == "error"

    def read_type_parameters(self, index: int, listed: Node | None) -> None:
        """Bind them in the current block. A constraint may name any of them, so those are read last."""
        constraints = []
        for declaration in parts(listed):
            for name_node in declaration.children_by_field_name("name"):
                name = self.text(name_node)
                flags = Is.HIDDEN | Is.TYPE | Is.TYPE_VARIABLE
                variable = self.declare(name, "type", name_node, flags=flags, parent=index)
                self.bind_local(name, Defined(variable))
                self.symbols[index].type_parameters += (Defined(variable),)
                constraints.append((variable, declaration))
        for variable, declaration in constraints:
            self.symbols[variable].result = self.visit_field(declaration, "type")

    def read_signature(self, index: int, node: Node) -> list[tuple[str, Expr]]:
        """Give a function its parameters and result, and return the variables that they are in its body."""
        symbol = self.symbols[index]
        marks: list[str] | None = [] if symbol.kind == "method" else None
        symbol.parameters = tuple(self._parameters(node.child_by_field_name("parameters"), marks))
        variables = [
            (each.name, container("slice", each.type) if each.takes else each.type) for each in symbol.parameters
        ]
        result = node.child_by_field_name("result")
        if result is not None and result.type == "parameter_list":
            results = self._parameters(result, marks)
            variables += [(each.name, each.type) for each in results]
            types = tuple(each.type for each in results)
            symbol.result = Sequence(types) if len(types) > 1 else types[0] if types else None
        elif result is not None:
            symbol.result = self.visit(result)
            if marks is not None:
                marks.append(self._marks(result))
        symbol.modifiers = tuple(marks or ())
        return variables

    def _parameters(self, listed: Node | None, marks: list[str] | None) -> list[Parameter]:
        found = []
        for declaration in parts(listed):
            children = parts(declaration)
            if not children:
                continue
            declared = self.visit(children.pop())
            takes = Takes.REST if declaration.type == "variadic_parameter_declaration" else 0
            spelt = [self.text(each) for each in children] or ["_"]
            found += [Parameter(name, declared, takes) for name in spelt]
            if marks is not None:
                marks += [self._marks(declaration)] * len(spelt)
        return found

    def _marks(self, node: Node) -> str:
        """Return what a type's value does not show: pointers, array lengths, directions."""
        text = self.code[node.start_byte : node.end_byte]
        if b"/*" in text:
            text = re.sub(rb"(?s)/\*.*?\*/", b"", text)
        return b"".join(_MARKS.findall(text)).decode()
