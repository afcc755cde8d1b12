"""Python's annotations, as expressions for values of the annotated type.

Invariant: the special forms of `typing` are known by their last name, since facts cannot depend on
what an import leads to. Every other name is left for the linker.
"""

from dataclasses import dataclass

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Builtin,
    Defined,
    Expr,
    Generic,
    InstanceOf,
    Is,
    Member,
    Name,
    Parameter,
    Role,
    Sequence,
    Symbol,
    This,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.walker import Walker, line_of, parser

_UNIONS = {"Optional", "Union"}
_WRAPPERS = {"ClassVar", "Final", "Annotated", "Required", "NotRequired", "ReadOnly", "InitVar"}
_SAY_NOTHING = {"Any", "object", "None", "TypeAlias", "Literal", "NoReturn", "Never", *_WRAPPERS}
TYPE_FORMS = _UNIONS | {"Annotated", "Callable", "Type", "Tuple", "type", "tuple"}


@dataclass(frozen=True)
class _Quoted:
    """Where a string annotation stands, while its own tree is read."""

    position: int
    line: int


class Annotations(Walker):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "python")
        self.enclosing_class = NONE
        self._quoted: _Quoted | None = None

    def annotation(self, node: Node | None) -> Expr:
        if node is None:
            return None
        match node.type:
            case "type" | "parenthesized_expression" | "expression_statement" | "module":
                return self.annotation(node.named_children[0]) if node.named_child_count else None
            case "identifier" | "attribute" | "member_type":
                return self._plain(self.dotted(node))
            case "subscript" | "generic_type":
                return self._subscripted(*subscript_parts(node))
            case "binary_operator" | "union_type":
                return either(map(self.annotation, node.named_children))
            case "string":
                return self._in_quotes(node)
        if not self._quoted:
            self.visit(node)
        return None

    def dotted(self, node: Node) -> Expr:
        """Return a name or a chain of attributes, and record its mention as a type."""
        target = self._path(node)
        self.mention(target, self._quoted.line if self._quoted else line_of(node), role=Role.TYPE)
        return target

    def _path(self, node: Node) -> Expr:
        if node.type == "identifier":
            return Name(self.text(node), self.scope, self._quoted.position if self._quoted else node.start_byte)
        if node.type in ("attribute", "member_type"):
            return Member(self._path(node.named_children[0]), self.text(node.named_children[-1]))
        if node.type == "type" and node.named_child_count:
            return self._path(node.named_children[0])
        return None if self._quoted else self.visit(node)

    def _plain(self, target: Expr) -> Expr:
        name = last_name(target)
        if name == "Self" and self.enclosing_class != NONE:
            return This(Defined(self.enclosing_class))
        return None if name in _SAY_NOTHING else InstanceOf(target)

    def _subscripted(self, base_node: Node, arguments: list[Node]) -> Expr:
        base = self.dotted(base_node)
        name = last_name(base)
        if name == "Literal" or not arguments:
            return None
        if name == "Callable":
            return self._callable(arguments)
        values = tuple(map(self.annotation, arguments))
        if name in _UNIONS:
            return either(values)
        if name in _WRAPPERS:
            return values[0]
        if name in ("type", "Type"):
            return TypeOf(values[0])
        if name in ("tuple", "Tuple"):
            is_any_length = self.text(arguments[-1]) == "..."
            return InstanceOf(Generic(Builtin("tuple"), values[:1])) if is_any_length else Sequence(values, "tuple")
        return InstanceOf(Generic(base, values))

    def _callable(self, arguments: list[Node]) -> Expr:
        first = arguments[0].named_children[0] if arguments[0].type == "type" else arguments[0]
        listed = first.named_children if first.type == "list" else []
        signature = Symbol("", "callable", "function", self.owner, 0, 0, 0, Is.HIDDEN)
        signature.parameters = tuple(Parameter("", self.annotation(each)) for each in listed)
        signature.result = self.annotation(arguments[-1])
        return Defined(self.add_symbol(signature))

    def _in_quotes(self, node: Node) -> Expr:
        if node.named_child_count != 3 or self._quoted:
            return None
        content = self.text(node.named_children[1]).strip().encode()
        tree = parser("python").parse(b"(" + content + b")")
        if tree.root_node.has_error:
            return None
        code, self.code = self.code, b"(" + content + b")"
        self._quoted = _Quoted(node.start_byte, line_of(node))
        try:
            return self.annotation(tree.root_node)
        finally:
            self.code, self._quoted = code, None


def subscript_parts(node: Node) -> tuple[Node, list[Node]]:
    base, *rest = node.named_children
    if node.type == "generic_type":
        rest = rest[0].named_children
    return base, [each for each in rest if each.type != "comment"]


def last_name(expression: Expr) -> str | None:
    return expression.name if isinstance(expression, Name | Member) else None
