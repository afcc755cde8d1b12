"""Rust's paths, types and generics.

Invariant: a type's node gives a value of that type, with references and lifetimes erased. `dyn
Trait` and `impl Trait` are values of the trait, and `Fn(A) -> B` is a hidden function.
"""

from tree_sitter import Node

from cgd.facts import (
    Builtin,
    Defined,
    Edge,
    Expr,
    Generic,
    Imported,
    InRole,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Name,
    Parameter,
    Role,
    Sequence,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.rust import standard
from cgd.languages.rust.terms import last_name
from cgd.languages.walker import Walker, line_of

_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_GENERIC = ("generic_type", "generic_type_with_turbofish")
_NO_ARGUMENT = ("lifetime", "line_comment", "block_comment", "trait_bounds")
_TYPE_VARIABLE = Is.HIDDEN | Is.TYPE | Is.TYPE_VARIABLE


def standard_of(name: str, *arguments: Expr) -> Expr:
    """Return a value of one of the prelude's types."""
    return InstanceOf(Generic(Builtin(name), arguments))


def word(text: str) -> Literal:
    """Return an operand of an intrinsic that is only text."""
    return Literal("str", text)


def parts(node: Node | None) -> list[Node]:
    """Return the named children that are code."""
    if node is None:
        return []
    return [child for child in node.named_children if not child.is_extra and child.type != "attribute_item"]


class Paths(Walker):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "rust")
        self.modules: list[Expr] = [Imported("self")]
        """The file, and the inline modules around the node."""
        self.variables: dict[str, tuple[int, int]] = {}
        """The symbol and scope of each type parameter in sight."""
        self.associated: dict[str, Expr] = {}
        """What `Self::name` is in this `impl` or trait."""
        self.holes = 0
        """How many `_` have been read in types."""

    def path(self, node: Node | None) -> Expr:
        """Return what a path names. Its last segment is not mentioned."""
        if node is None:
            return None
        sort = node.type
        if sort in ("identifier", "type_identifier"):
            return self.name(node)
        if sort in _SCOPED:
            return self._scoped(node)
        if sort in _GENERIC:
            return self.with_arguments(self.path(node.child_by_field_name("type")), node)
        if sort == "self":
            return self.modules[-1]
        if sort == "super":
            return self.above(1)
        if sort == "crate" or self.text(node) == "$crate":
            return Imported("crate")
        if sort == "primitive_type":
            return self.name(node)
        inner = node.named_child(0) if sort == "bracketed_type" else node
        return TypeOf(value) if (value := self.visit(inner)) else None

    def above(self, levels: int) -> Expr:
        outside = levels - len(self.modules) + 1
        return Imported("super" + " super" * (outside - 1)) if outside > 0 else self.modules[-1 - levels]

    def _scoped(self, node: Node) -> Expr:
        base, last = node.child_by_field_name("path"), node.child_by_field_name("name")
        if last is None:
            return None
        if last.type == "super":
            return self.above(self.text(node).count("super"))
        if base is None:
            return Intrinsic("absolute", (self.name(last),))
        name = self.text(last)
        inner = base.named_child(0) if base.type == "bracketed_type" else None
        if inner is not None and inner.type == "qualified_type":
            trait = self.mentioned(inner.child_by_field_name("alias"), Role.TYPE)
            return Intrinsic("qualified", (self.visit_field(inner, "type"), Member(InRole(trait, Role.TYPE), name)))
        owner = self.path(base)
        owner_name = last_name(owner)
        if owner_name == "Self" and name in self.associated:
            return self.associated[name]
        if owner_name[:1].isupper():
            self._mention_path(owner, base, Role.TYPE)
        return Member(InRole(owner, Role.TYPE), name)

    def mentioned(self, node: Node | None, role: int, edge: int = Edge.REFERENCES) -> Expr:
        path = self.path(node)
        if node is not None:
            self._mention_path(path, node, role, edge)
        return path

    def _mention_path(self, path: Expr, node: Node, role: int, edge: int = Edge.REFERENCES) -> None:
        if type(path) is Intrinsic and path.name == "associated":
            path = path.operands[0]
        if type(path) is Generic:
            path = path.base
        if type(path) is not Name or (path.name != "Self" and path.name not in self.variables):
            self.mention(path, line_of(node), edge, role)

    def with_arguments(self, base: Expr, node: Node) -> Expr:
        arguments: list[Expr] = []
        named: list[Expr] = []
        for child in parts(node.child_by_field_name("type_arguments")):
            if child.type == "type_binding":
                named += word(self.text(child.named_children[0])), self.visit_field(child, "type")
            elif child.type not in _NO_ARGUMENT:
                arguments.append(self.visit(child))
        generic = Generic(base, tuple(arguments)) if arguments else base
        return Intrinsic("associated", (generic, *named)) if named else generic

    def on_type_identifier(self, node: Node) -> Expr:
        if node.end_byte - node.start_byte == 1 and self.text(node) == "_":
            self.holes += 1
            return None
        return InstanceOf(self.mentioned(node, Role.TYPE))

    on_scoped_type_identifier = on_generic_type = on_type_identifier

    def on_primitive_type(self, node: Node) -> Expr:
        return Literal(self.text(node))

    def on_reference_type(self, node: Node) -> Expr:
        return self.visit_field(node, "type")

    on_higher_ranked_trait_bound = on_reference_type

    def on_pointer_type(self, node: Node) -> Expr:
        return standard_of("pointer", self.visit_field(node, "type"))

    def on_array_type(self, node: Node) -> Expr:
        self.visit_field(node, "length")
        return standard_of("slice", self.visit_field(node, "element"))

    def on_tuple_type(self, node: Node) -> Expr:
        items = tuple(map(self.visit, parts(node)))
        return (
            items[0]
            if len(items) == 1 and b"," not in self.code[node.end_byte - 3 : node.end_byte]
            else Sequence(items)
        )

    def on_dynamic_type(self, node: Node) -> Expr:
        return self.visit_field(node, "trait")

    on_abstract_type = on_dynamic_type

    def on_bounded_type(self, node: Node) -> Expr:
        return either(value for value in map(self.visit, parts(node)) if last_name(value) not in standard.MARKER_TRAITS)

    def on_lifetime(self, node: Node) -> Expr:
        return None

    on_label = on_attribute_item = on_inner_attribute_item = on_lifetime
    on_line_comment = on_block_comment = on_removed_trait_bound = on_token_tree = on_lifetime

    def on_function_type(self, node: Node) -> Expr:
        index = self.declare("fn", "function", node, flags=Is.HIDDEN)
        types = [
            each.child_by_field_name("type") if each.type == "parameter" else each
            for each in parts(node.child_by_field_name("parameters"))
        ]
        self.symbols[index].parameters = tuple(Parameter("", self.visit(each)) for each in types)
        self.symbols[index].result = self.visit_field(node, "return_type")
        return Defined(index)

    def type_variable(self, name: str, node: Node, owner: int) -> int:
        variable = self.declare(name, "type", node, flags=_TYPE_VARIABLE, parent=owner)
        self.symbols[owner].type_parameters += (Defined(variable),)
        return variable

    def generics(self, node: Node, owner: int) -> None:
        """Bind an item's type parameters in the current scope, with their bounds. The caller restores `variables`."""
        bounded: list[tuple[str, Node | None]] = []
        if listed := node.child_by_field_name("type_parameters"):
            self.variables = dict(self.variables)
            for each in listed.named_children:
                if each.type in ("type_parameter", "const_parameter") and (
                    name_node := each.child_by_field_name("name")
                ):
                    name = self.text(name_node)
                    variable = self.type_variable(name, each, owner)
                    self.variables[name] = variable, self.scope
                    self.bind(name, Defined(variable), roles=Role.TYPE)
                    bounded.append((name, each.child_by_field_name("bounds")))
                    if not self.symbols[owner].flags & Is.INTERFACE and (
                        default := self.visit_field(each, "default_type")
                    ):
                        # Where no argument takes the variable's place, look-up goes on to the default.
                        self.symbols[variable].bases = (Generic(Builtin("Deref"), (default,)),)
        for clause in node.named_children:
            for each in clause.named_children if clause.type == "where_clause" else ():
                if left := each.child_by_field_name("left"):
                    bounded.append((self.text(left), each.child_by_field_name("bounds")))
        for name, bounds in bounded:
            self._bound(name, bounds, owner)

    def _bound(self, name: str, bounds: Node | None, owner: int) -> None:
        traits = self.traits(bounds)
        if name.endswith("::Item") and (iterator := self.variables.get(name.removesuffix("::Item"))):
            item = self.declare("Item", "type", bounds or self.root, flags=_TYPE_VARIABLE, parent=owner)
            self.symbols[item].bases = tuple(traits)
            given = word("Item"), InstanceOf(Defined(item))
            symbol = self.symbols[iterator[0]]
            symbol.bases = tuple(
                each if type(each) is Intrinsic else Intrinsic("associated", (each, *given)) for each in symbol.bases
            )
        if name not in self.variables:
            return
        variable, scope = self.variables[name]
        for trait in traits:
            if type(trait) is not Defined:
                self.symbols[variable].bases += (trait,)
            elif self.symbols[owner].kind not in ("struct", "enum"):
                # With the signature in the variable's place, a closure gets its parameters and gives its result.
                self.scopes[scope].names[name][0].value = trait

    def traits(self, bounds: Node | None, edge: int = Edge.REFERENCES) -> list[Expr]:
        found: list[Expr] = []
        for bound in parts(bounds):
            node = bound.child_by_field_name("type") if bound.type == "higher_ranked_trait_bound" else bound
            if node is not None and node.type == "function_type":
                found.append(self.visit(node))
            elif node is not None and node.type not in ("lifetime", "removed_trait_bound"):
                found.append(self.mentioned(node, Role.TYPE, edge))
        return [trait for trait in found if trait is not None and last_name(trait) not in standard.MARKER_TRAITS]
