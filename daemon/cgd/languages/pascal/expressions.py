"""Types as they are written, and expressions.

Invariant: a routine is called without brackets, so only the linker can tell a call from a use of a
variable. A designator that is not surely local is therefore recorded as both, and one is dropped.
"""

# ruff: noqa: N802, N815  (Handlers are named after the grammar's nodes.)

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Builtin,
    Expr,
    Fallback,
    Generic,
    Imported,
    InstanceOf,
    Item,
    Literal,
    Member,
    Name,
    Result,
    Role,
    Sequence,
    Super,
    TypeOf,
)
from cgd.languages.pascal.vocabulary import DEFAULT_PROPERTY, GENERIC, called, named_type, read, used, within
from cgd.languages.walker import Walker, line_of, literal, one_line

DESIGNATORS = frozenset({"identifier", "exprDot", "exprTpl", "inherited"})
_TESTS = frozenset({"kEq", "kNeq", "kLt", "kLte", "kGt", "kGte", "kIs", "kIn"})
_VALUES = frozenset({"kNil", "kTrue", "kFalse"})
_MOST_SIGNATURE_BYTES = 2400
_BOOLEAN = Literal("boolean")


def parts_of(node: Node | None) -> list[Node]:
    """Return the children that are neither keywords nor comments."""
    children = node.named_children if node is not None else []
    return [each for each in children if each.type != "comment" and (each.type[0] != "k" or each.type in _VALUES)]


def fields(node: Node, name: str) -> list[Node]:
    return [each for each in node.children_by_field_name(name) if each.is_named and each.type != "comment"]


def nested(item: Expr, dimensions: int) -> Expr:
    for _ in range(dimensions):
        item = Sequence((item,))
    return item


class Expressions(Walker):
    def __init__(self, parsed: bytes) -> None:
        super().__init__(parsed, "pascal")
        self.units: dict[str, Imported] = {}
        self.this: Expr = None
        self.routine = 0
        """The innermost routine that has a name."""
        self.subjects: list[Expr] = []
        """Those of the `with` statements around, outermost first."""
        self.local_scopes: set[int] = set()

    def spelling(self, node: Node) -> str:
        return self.text(node).lstrip("&")

    def key(self, node: Node) -> str:
        return self.spelling(node).lower()

    def signature_between(self, start: int, end: int) -> str:
        return one_line(self.code[start : min(end, start + _MOST_SIGNATURE_BYTES)].decode(errors="ignore")).rstrip(";")

    def value_named(self, type_name: str, place: Node) -> Expr:
        return InstanceOf(self.name_at(type_name.lower(), place))

    def attribute(self, name: Node, arguments: Node | None) -> Expr:
        """`[Table('x')]` makes a `TableAttribute`, or else a `Table`."""
        suffixed = named_type(self.type_name(name, "attribute"))
        index = self.call(Fallback(suffixed, self.type_name(name)), name)
        self.calls[index].arguments = tuple(self.visit(each) for each in parts_of(arguments))
        return Result(index)

    def _unit_named(self, node: Node) -> Imported | None:
        """A name with dots cannot be hidden as one without can, which is bound like any other."""
        is_dotted = node.type in ("exprDot", "typerefDot") and node.end_byte - node.start_byte < 200
        return self.units.get(self.key(node)) if is_dotted else None

    def type_name(self, node: Node, suffix: str = "") -> Expr:
        """Return the type that a name stands for, without recording a mention of it."""
        parts = parts_of(node)
        if node.type == "identifier":
            return self.name_at(self.key(node) + suffix, node)
        if node.type == "typerefTpl" and len(parts) > 1:
            arguments = tuple(self.value_of(each) for each in parts_of(parts[-1]))
            return Generic(self.type_name(parts[0], f"{GENERIC}{len(arguments)}"), arguments)
        if node.type in ("typerefDot", "exprDot") and len(parts) > 1:
            return self._unit_named(node) or self._inner_type(self.type_name(parts[0]), parts[-1], suffix)
        return self.type_name(parts[0], suffix) if parts else None

    def _inner_type(self, outer: Expr, node: Node, suffix: str) -> Expr:
        inner = self.type_name(node, suffix)
        if isinstance(inner, Generic) and isinstance(inner.base, Name):
            return Generic(Member(outer, inner.base.name), inner.arguments)
        return Member(outer, inner.name) if isinstance(inner, Name) else None

    def value_of(self, written: Node | None) -> Expr:
        """Return a value of a written type."""
        if written is None:
            return None
        parts = parts_of(written)
        match written.type:
            case "type" | "typeref" | "typerefPtr":  # A pointer stands for what it points to.
                return self.value_of(parts[0]) if parts else None
            case "identifier" | "typerefDot" | "typerefTpl" | "exprDot":
                named = self.type_name(written)
                self.mention(named, line_of(written), role=Role.TYPE)
                return InstanceOf(named)
            case "exprTpl":
                return InstanceOf(self.designator(written)[0])
            case "declString":
                return Literal("string")
            case "declArray" | "declSet" if parts:
                for bound in parts[:-1]:
                    self.visit(bound)
                return nested(self.value_of(parts[-1]), max(1, len(parts) - 1))
            case "declMetaClass" if parts:
                return TypeOf(self.value_of(parts[0]))
        return self.visit(written)

    def designator(self, node: Node, suffix: str = "") -> tuple[Expr, Node]:
        """Return what a name or member stands for, and the node of its last name, without recording a use."""
        parts = parts_of(node)
        match node.type:
            case "identifier":
                found: Expr = self.name_at(self.key(node) + suffix, node)
                for subject in self.subjects:
                    found = within(subject, self.key(node) + suffix, found)
                return found, node
            case "exprDot" if len(parts) > 1:
                if unit := self._unit_named(node):
                    return unit, parts[-1]
                return self._member(self.visit(parts[0]), parts[-1], suffix)
            case "exprTpl" if len(parts) > 1:
                arguments = tuple(self.value_of(each) for each in parts[1:])
                base, name = self.designator(parts[0], f"{GENERIC}{len(arguments)}")
                return Generic(base, arguments), name
            case "inherited":
                member = self.spelling(parts[0]) if parts else self.symbols[self.routine].name
                return Member(self.this and Super(self.this), member), parts[0] if parts else node
        return self.visit(node), node

    def _member(self, base: Expr, node: Node, suffix: str) -> tuple[Expr, Node]:
        if node.type != "exprTpl":
            return Member(base, self.spelling(node) + suffix), node
        name, *written = parts_of(node)
        member = Member(base, f"{self.spelling(name)}{GENERIC}{len(written)}")
        return Generic(member, tuple(self.value_of(each) for each in written)), name

    def _is_local(self, designator: Expr) -> bool:
        scope = self.scope
        while type(designator) is Name and scope != NONE:
            if scope in self.local_scopes and (bindings := self.scopes[scope].names.get(designator.name)):
                return bindings[0].symbol == NONE
            scope = self.scopes[scope].parent
        return False

    def on_identifier(self, node: Node) -> Expr:
        designator, name = self.designator(node)
        if self._is_local(designator) or type(designator) is Imported:
            return designator
        self.call(called(designator, None), name)
        self.mention(used(designator), line_of(name))
        return read(designator)

    on_exprDot = on_exprTpl = on_inherited = on_identifier

    def refer(self, node: Node | None) -> Expr:
        """Visit what is assigned to, or has its address taken, and so is not called."""
        if node is None or node.type not in DESIGNATORS:
            return self.visit(node)
        designator, name = self.designator(node)
        if type(designator) is not Name or designator.name != self.symbols[self.routine].name.lower():
            self.mention(designator, line_of(name))
        return designator

    def invoke(self, node: Node, arguments: Node | None) -> Expr:
        designator, name = self.designator(node)
        if node.type == "inherited":
            index = self.call(designator, name)
        else:
            index = self.call(called(designator, self.spelling(name) if node.type in DESIGNATORS else None), name)
        call = self.calls[index]
        call.arguments = tuple(self.visit(each) for each in parts_of(arguments) if each.type != "legacyFormat")
        if name.type == "inherited":  # Alone, it passes the routine's own arguments on.
            call.arguments = tuple(each.type for each in self.symbols[self.routine].parameters)
        elif len(call.arguments) == 1:  # It may be a cast.
            self.mention(named_type(designator), line_of(name))
            return Fallback(InstanceOf(named_type(designator)), Result(index))
        return Result(index)

    def on_exprCall(self, node: Node) -> Expr:
        entity = node.child_by_field_name("entity")
        return entity and self.invoke(entity, node.child_by_field_name("args"))

    def on_exprSubscript(self, node: Node) -> Expr:
        found = self.visit_field(node, "entity")
        for index in parts_of(node.child_by_field_name("args")):
            self.visit(index)
            found = found and Item(found, None, DEFAULT_PROPERTY)
        return found

    def on_exprUnary(self, node: Node) -> Expr:
        operator, operand = node.child_by_field_name("operator"), node.child_by_field_name("operand")
        return self.refer(operand) if operator is not None and operator.type == "kAt" else self.visit(operand)

    def on_exprBinary(self, node: Node) -> Expr:
        operator = node.child_by_field_name("operator")
        word = operator.type if operator is not None else ""
        left = self.visit_field(node, "lhs")
        if word in ("kAs", "kIs"):
            asserted = self.value_of(node.child_by_field_name("rhs"))
            return asserted if word == "kAs" else _BOOLEAN
        right = self.visit_field(node, "rhs")
        return _BOOLEAN if word in _TESTS else left if type(right) is not Literal else Literal(right.type)

    def on_exprParens(self, node: Node) -> Expr:
        return next(iter([self.visit(each) for each in parts_of(node)]), None)

    def on_exprBrackets(self, node: Node) -> Expr:
        return Sequence(tuple([self.visit(each) for each in parts_of(node)][:1]))

    def on_literalString(self, node: Node) -> Expr:
        return literal("string", self.text(node).strip("'"))

    def on_literalNumber(self, node: Node) -> Expr:
        return literal("double" if "." in self.text(node) else "integer", self.text(node))

    def on_kTrue(self, node: Node) -> Expr:
        return _BOOLEAN

    on_kFalse = on_kTrue

    def on_kNil(self, node: Node) -> Expr:
        return InstanceOf(Builtin("nil"))

    def on_typeref(self, node: Node) -> Expr:
        return self.value_of(node)

    def on_asm(self, node: Node) -> Expr:
        return None

    on_declEnum = on_goto = on_label = on_declLabels = on_moduleName = on_procAttribute = on_asm

    def on_recInitializerField(self, node: Node) -> Expr:
        return self.visit(next(reversed(parts_of(node)), None))
