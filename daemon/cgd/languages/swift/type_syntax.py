"""Swift's types, as expressions.

Invariant: an optional is the type that it wraps, and so are `some P` and `any P`.
"""

from tree_sitter import Node

from cgd.facts import (
    Builtin,
    Expr,
    Generic,
    InstanceOf,
    Member,
    Name,
    Parameter,
    Role,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.typed import TypedWalker, child_of_type, children_of_type, first_named
from cgd.languages.walker import line_of

TYPES = (
    "user_type", "optional_type", "array_type", "dictionary_type", "tuple_type", "function_type", "opaque_type",
    "existential_type", "protocol_composition_type", "metatype", "type_parameter_pack", "type_pack_expansion",
)  # fmt: skip


def container(name: str, *arguments: Expr) -> Expr:
    return InstanceOf(Generic(Builtin(name), arguments))


class TypeSyntax(TypedWalker):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "swift")
        self.this: Expr = None
        """An instance of the type whose members are being declared."""

    def word(self, node: Node) -> str:
        return self.text(node).strip("`")

    def name(self, node: Node) -> Name:
        return self.name_at(self.word(node), node)

    def type_in(self, node: Node | None) -> Expr:
        """Return a value of the first type among a node's children."""
        return self.visit(child_of_type(node, *TYPES))

    def types_in(self, node: Node | None) -> list[Expr]:
        return [self.visit(each) for each in children_of_type(node, *TYPES)]

    def type_name(self, node: Node, *, mentioned: bool = True) -> Expr:
        """Return the type itself, rather than a value of it."""
        if node.type != "user_type":
            return TypeOf(self.visit(node))
        found: Expr = None
        for part in node.named_children:
            if part.type == "type_arguments":
                found = Generic(found, tuple(self.types_in(part)))
            elif part.type == "type_identifier" and (found is None or self.text(part) not in ("Type", "Protocol")):
                word = self.word(part)
                if word == "Self" and found is None:
                    found = TypeOf(self.this)
                    continue
                found = self.name(part) if found is None else Member(found, word)
                if mentioned:
                    self.mention(found, line_of(part), role=Role.TYPE)
        return found

    def on_user_type(self, node: Node) -> Expr:
        text = self.text(node)
        if text == "Self":
            return self.this
        if text.startswith("Optional<"):
            return self.type_in(child_of_type(node, "type_arguments"))
        instance = InstanceOf(self.type_name(node))
        return TypeOf(instance) if text.endswith((".Type", ".Protocol")) else instance

    def on_optional_type(self, node: Node) -> Expr:
        return self.type_in(node)

    on_opaque_type = on_existential_type = on_type_annotation = on_optional_type
    on_type_parameter_pack = on_type_pack_expansion = on_optional_type

    def on_metatype(self, node: Node) -> Expr:
        return TypeOf(self.type_in(node))

    def on_protocol_composition_type(self, node: Node) -> Expr:
        return either(self.types_in(node))

    def on_array_type(self, node: Node) -> Expr:
        return container("Array", self.type_in(node))

    def on_dictionary_type(self, node: Node) -> Expr:
        return container("Dictionary", *self.types_in(node))

    def on_tuple_type(self, node: Node) -> Expr:
        items = children_of_type(node, "tuple_type_item")
        return self.labelled_tuple(
            node, [(child_of_type(each, "simple_identifier"), self.type_in(each)) for each in items]
        )

    def labelled_tuple(self, node: Node, items: list[tuple[Node | None, Expr]]) -> Expr:
        if len(items) < 2:
            return items[0][1] if items else None
        fields = [(label, self.shared(value) if label else value) for label, value in items]
        by_place = [(str(place), value) for place, (_, value) in enumerate(fields)]
        return self.tuple_of(node, by_place + [(self.word(label), value) for label, value in fields if label])

    def on_function_type(self, node: Node) -> Expr:
        written = children_of_type(node, *TYPES)
        if len(written) < 2:
            return None
        parameters = [Parameter("", self.type_in(each)) for each in children_of_type(written[0], "tuple_type_item")]
        return self.function_of(node, parameters, self.visit(written[-1]))

    def declare_generics(self, node: Node) -> dict[str, int]:
        """Declare the current symbol's type parameters, with the bounds that its `where` clause adds."""
        written = children_of_type(child_of_type(node, "type_parameters"), "type_parameter")
        names = [(each, name) for each in written if (name := child_of_type(each, "type_identifier"))]
        variables = {self.text(name): self.type_variable(name) for _, name in names}
        for each, name in names:
            self.symbols[variables[self.text(name)]].bases = self.bounds_in(each)
        for constrained, bounds, _ in self.constraints(node):
            if constrained in variables:
                self.symbols[variables[constrained]].bases += bounds
        return variables

    def bounds_in(self, node: Node | None) -> tuple[Expr, ...]:
        written = child_of_type(node, *TYPES)
        if written is not None and written.type == "protocol_composition_type":
            return tuple(self.type_name(each) for each in children_of_type(written, *TYPES))
        return (self.type_name(written),) if written else ()

    def constraints(self, node: Node) -> list[tuple[str, tuple[Expr, ...], bool]]:
        """Return what each one constrains, to which types, and whether to exactly those."""
        found = []
        for each in children_of_type(child_of_type(node, "type_constraints"), "type_constraint"):
            constraint = first_named(each)
            if constraint and (constrained := constraint.child_by_field_name("constrained_type")):
                found.append(
                    (self.text(constrained), self.bounds_in(constraint), constraint.type == "equality_constraint")
                )
        return found
