"""Types as they are written.

Invariant: a type becomes the expression for a value of it, and each name in it is mentioned once.
`T?` stands for `T` unless that is a known struct, and a tuple is an anonymous type.
"""

from collections.abc import Iterable

from tree_sitter import Node

from cgd.facts import (
    NONE,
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
    Role,
)
from cgd.languages.csharp.words import ARRAY, ITEM, KEYWORDS, with_arity
from cgd.languages.walker import Walker, child_of, line_of, parts

_WRAPPERS = frozenset(("ref_type", "scoped_type", "pointer_type"))
_ARRAY = Builtin(ARRAY)


def array_of(element: Expr) -> Expr:
    return InstanceOf(Generic(_ARRAY, (element,)))


def namespace(name: str) -> Expr:
    return Intrinsic("namespace", (Literal("String", name),))


def last_name(node: Node) -> Node:
    """Return the identifier that a possibly qualified or generic name ends in."""
    while node.type != "identifier" and (inner := parts(node)):
        node = inner[0 if node.type == "generic_name" else -1]
    return node


class TypeSyntax(Walker):
    def word(self, node: Node) -> str:
        """Return an identifier without the `@` that escapes a keyword."""
        return self.text(node).removeprefix("@")

    def declared_type(self, node: Node | None) -> Expr:
        """Return a value of a type; None for `var` and `dynamic`."""
        if node is None or node.type == "implicit_type":
            return None
        if node.type in _WRAPPERS:
            return self.declared_type(node.child_by_field_name("type"))
        if node.type == "nullable_type":
            return Intrinsic("nullable", (self.declared_type(node.child_by_field_name("type")),))
        if node.type == "array_type":
            self.visit_field(node, "rank")
            return array_of(self.declared_type(node.child_by_field_name("type")))
        if node.type == "tuple_type":
            fields = [(each.child_by_field_name("name"), each.child_by_field_name("type")) for each in parts(node)]
            return self.anonymous(node, [(name, self.declared_type(written)) for name, written in fields])
        named = self.type_name(node)
        return None if named is None else InstanceOf(named)

    def type_name(self, node: Node, edge: int | None = Edge.REFERENCES) -> Expr:
        """Return a type or namespace itself, with its arguments, and mention it by an edge of some kind."""
        kind, last = node.type, node
        if kind == "predefined_type":
            return Builtin(KEYWORDS.get(self.text(node), "Object"))
        base: Expr = None
        if kind in ("qualified_name", "alias_qualified_name", "member_access_expression") and len(parts(node)) == 2:
            first, last = parts(node)
            base = namespace("") if self.text(first) == "global" else self.type_name(first)
        if last.type not in ("identifier", "generic_name") or self.text(last) in ("var", "dynamic"):
            return None
        identifier, arguments = self.split_generic(last)
        text = with_arity(self.word(identifier), len(arguments))
        named = self.name_at(text, identifier) if last is node else Member(base, text)
        if edge is not None:
            self.mention(named, line_of(identifier), edge, Role.TYPE)
        return Generic(named, arguments) if any(arguments) else named

    def split_generic(self, node: Node) -> tuple[Node, tuple[Expr, ...]]:
        """Return a simple name's identifier and type arguments, which in `Pair<,>` are unknown."""
        if node.type != "generic_name":
            return node, ()
        identifier, listed = parts(node)[0], parts(node)[-1]
        return identifier, tuple(map(self.declared_type, parts(listed))) or (None,) * (listed.child_count - 1)

    def anonymous(self, node: Node, fields: Iterable[tuple[Node | None, Expr]]) -> Expr:
        """Return a value of a tuple or an anonymous type."""
        index = self.declare("tuple", "class", node, flags=Is.HIDDEN | Is.TYPE)
        members = self.symbols[index].members = self.new_scope(index, parent=NONE)
        for place, (name, value) in enumerate(fields):
            shared = self.shared(value)
            for each in (f"{ITEM}{place}", f"Item{place + 1}", *([self.word(name)] if name else [])):
                self.bind(each, shared, scope=members)
        return InstanceOf(Defined(index))

    def declare_type_parameters(self, declaration: Node) -> None:
        """Give the current symbol its type variables, and enter a scope that has them."""
        listed = child_of(declaration, "type_parameter_list")
        if listed is None:
            return
        self.scope = self.new_scope()
        variables: dict[str, int] = {}
        for parameter in parts(listed):
            name = self.word(parameter.child_by_field_name("name") or parameter)
            variables[name] = self.declare(name, "type", parameter, flags=Is.HIDDEN | Is.TYPE | Is.TYPE_VARIABLE)
            self.bind(name, Defined(variables[name]), roles=Role.TYPE | Role.VALUE)
        self.symbols[self.owner].type_parameters = tuple(map(Defined, variables.values()))
        for clause in declaration.named_children:
            if clause.type == "type_parameter_constraints_clause" and (inner := parts(clause)):
                written = [each.child_by_field_name("type") for each in inner[1:]]
                bounds = tuple(self.type_name(each) for each in written if each)
                if self.word(inner[0]) in variables:
                    variable = self.symbols[variables[self.word(inner[0])]]
                    variable.bases = bounds
                    variable.kind = "struct" if "struct" in map(self.text, inner[1:]) else variable.kind

    def on_qualified_name(self, node: Node) -> Expr:
        return self.type_name(node)

    on_generic_name = on_alias_qualified_name = on_predefined_type = on_qualified_name
