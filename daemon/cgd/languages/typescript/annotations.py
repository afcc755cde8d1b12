"""Types as they are written.

Invariant: a type becomes the expression for a value of that type. What only a type checker could
compute becomes the types that it chooses among, or else unknown.
"""

from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from cgd.facts import (
    Apply,
    Defined,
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
    ParameterOf,
    Role,
    Sequence,
    This,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.typescript.base import MOST_OPTIONS, Base, first_part, parts_of
from cgd.languages.typescript.vocabulary import awaited, builtin_of, item, required
from cgd.languages.walker import line_of, literal

_PRIMITIVES = {"string": Literal("String"), "number": Literal("Number"), "boolean": Literal("Boolean")}
_MOST_PARAMETERS = 4
_OPERATORS: dict[str, Callable[[Expr], Expr]] = {
    "ReturnType": Apply,
    "InstanceType": Apply,
    "Awaited": awaited,
    "Parameters": lambda function: Sequence(tuple(ParameterOf(function, n) for n in range(_MOST_PARAMETERS)), "Array"),
}


class Annotations(Base):
    def annotation(self, node: Node | None) -> Expr:
        if node is None:
            return None
        if read := _READERS.get(node.type):
            return read(self, node)
        for child in node.named_children:
            self.annotation(child)
        return None

    def type_name(self, node: Node, *, whole: bool = True) -> Expr:
        """Return a type itself, by its plain or dotted name, without recording a mention."""
        if node.type in ("type_identifier", "identifier"):
            return self.name(node)
        if node.type == "call_expression":
            return required(self._import_type(node)) if whole else Imported(self._import_type(node))
        parts = node.named_children
        return Member(self.type_name(parts[0], whole=False), self.text(parts[-1])) if len(parts) > 1 else None

    def _import_type(self, node: Node) -> str:
        specifier = first_part(node.named_children[-1])
        return self.key(specifier) if specifier else "?"

    def type_arguments(self, node: Node) -> tuple[Expr, ...]:
        return tuple([self.annotation(each) for each in parts_of(node)])

    def type_parameters(self, listed: Node | None, index: int) -> None:
        """Bind a symbol's type parameters in the current scope."""
        for each in parts_of(listed) if listed else ():
            if name := each.child_by_field_name("name"):
                variable = self.type_variable(self.text(name), each, index)
                constraint = self.annotation(each.child_by_field_name("constraint"))
                default = self.annotation(each.child_by_field_name("value"))
                if bound := constraint or default:
                    self.symbols[variable].bases = (TypeOf(bound),)

    def type_variable(self, name: str, node: Node, index: int) -> int:
        variable = self.declare(name, "type", node, flags=Is.HIDDEN | Is.TYPE | Is.TYPE_VARIABLE, parent=index)
        self.bind(name, Defined(variable), roles=Role.TYPE)
        self.symbols[index].type_parameters += (Defined(variable),)
        return variable

    def _named(self, node: Node) -> Expr:
        named = self.type_name(node) if node.child_count else self.name(node)
        self.mention(named, node.start_point[0] + 1, role=Role.TYPE)
        # In a comment, the name may be a constructor function's.
        return named and (Intrinsic("instance", (named,)) if self.in_comment else InstanceOf(named))

    def _generic(self, node: Node) -> Expr:
        parts = node.named_children
        named, arguments = self.type_name(parts[0]), self.type_arguments(parts[-1])
        if type(named) is Name and named.name in _OPERATORS and arguments:
            return arguments[0] and _OPERATORS[named.name](arguments[0])
        self.mention(named, line_of(node), role=Role.TYPE)
        return InstanceOf(Generic(named, arguments))

    def _inner(self, node: Node) -> Expr:
        return self.annotation(first_part(node))

    def _predefined(self, node: Node) -> Expr:
        return _PRIMITIVES.get(self.text(node))

    def _literal(self, node: Node) -> Expr:
        text = self.text(node)
        return literal("String", text[1:-1]) if text[:1] in "'\"" else None

    def _options(self, node: Node) -> Expr:
        """An intersection has the members of all its parts, just as a union may."""
        options: list[Expr] = []
        waiting = [node]
        while waiting:
            each = waiting.pop()
            if each.type in ("union_type", "intersection_type"):
                waiting += reversed(each.named_children)
            elif (option := self.annotation(each)) is not None:
                options.append(Literal(option.type) if type(option) is Literal else option)
        return either(options[: MOST_OPTIONS * 4])

    def _array(self, node: Node) -> Expr:
        return builtin_of("Array", self._inner(node))

    def _tuple(self, node: Node) -> Expr:
        return Sequence(tuple([self.annotation(each) for each in parts_of(node)]), "Array")

    def _labelled_item(self, node: Node) -> Expr:
        return self.annotation(node.child_by_field_name("type"))

    def _rest(self, node: Node) -> Expr:
        return item(self._inner(node))

    def _function_type(self, node: Node) -> Expr:
        return Defined(self.function(node, None))

    def _object(self, node: Node) -> Expr:
        return self.object_type(node)

    def _this(self, node: Node) -> Expr:
        return self.this if type(self.this) is This else None

    def _query(self, node: Node) -> Expr:
        inner = first_part(node)
        queried = inner and self._queried(inner)
        self.mention(queried, line_of(node))
        return queried and InRole(queried, Role.VALUE)

    def _queried(self, node: Node) -> Expr:
        parts = node.named_children
        match node.type:
            case "identifier":
                return self.name(node)
            case "this":
                return self.this
            case "call_expression":
                return required(self._import_type(node))
            case "member_expression":
                return Member(self._queried(parts[0]), self.text(parts[-1]))
            case "instantiation_expression":
                return Generic(self._queried(parts[0]), self.type_arguments(parts[-1]))
        return None

    def _lookup(self, node: Node) -> Expr:
        parts = node.named_children
        base, key = self.annotation(parts[0]), self.annotation(parts[-1])
        if type(key) is Literal and key.text is not None:
            return base and InRole(Member(base, key.text), Role.VALUE)
        text = self.text(parts[-1])
        return item(base, int(text) if text.isdecimal() and len(text) < 4 else None)

    def _conditional(self, node: Node) -> Expr:
        with self.inside(scope=self.new_scope()):
            return either([self.annotation(each) for each in parts_of(node)][2:])

    def _infer(self, node: Node) -> Expr:
        if name := first_part(node):
            self.bind(self.text(name), None, roles=Role.TYPE)
        return None

    def _predicate(self, node: Node) -> Expr:
        return builtin_of("$Proof", self.annotation(node.child_by_field_name("type")))


_READERS: dict[str, Callable[[Any, Node], Expr]] = {
    **dict.fromkeys(("type_identifier", "nested_type_identifier"), Annotations._named),
    **dict.fromkeys(("member_expression", "call_expression"), Annotations._named),
    **dict.fromkeys(("union_type", "intersection_type"), Annotations._options),
    **dict.fromkeys(("function_type", "constructor_type"), Annotations._function_type),
    **dict.fromkeys(("required_parameter", "optional_parameter"), Annotations._labelled_item),
    **dict.fromkeys(
        (
            "type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation",
            "type_predicate_annotation", "asserts_annotation", "asserts", "parenthesized_type", "readonly_type",
            "optional_type", "constraint", "default_type", "flow_maybe_type",
        ),
        Annotations._inner,
    ),
    "generic_type": Annotations._generic,
    "predefined_type": Annotations._predefined,
    "literal_type": Annotations._literal,
    "array_type": Annotations._array,
    "tuple_type": Annotations._tuple,
    "rest_type": Annotations._rest,
    "object_type": Annotations._object,
    "this_type": Annotations._this,
    "type_query": Annotations._query,
    "lookup_type": Annotations._lookup,
    "conditional_type": Annotations._conditional,
    "infer_type": Annotations._infer,
    "type_predicate": Annotations._predicate,
}  # fmt: skip
