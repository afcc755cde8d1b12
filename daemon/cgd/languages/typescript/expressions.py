"""Expressions, bar functions, objects and assignments.

Invariant: a name or member that is called is recorded as a call, and any other use of one as a
mention, never both. An assertion of a type that says nothing, such as `as any`, keeps the value.
"""

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Call,
    Calling,
    Concat,
    Edge,
    Expected,
    Expr,
    Fallback,
    Generic,
    Imported,
    Intrinsic,
    Literal,
    Member,
    Name,
    Result,
    Sequence,
    Super,
)
from cgd.languages.typescript.base import FUNCTIONS, MOST_OPTIONS, any_of, first_part, parts_of
from cgd.languages.typescript.jsdoc import JSDoc
from cgd.languages.typescript.vocabulary import OWN_EXPORTS, awaited, builtin_of, element, item, required
from cgd.languages.walker import line_of, literal

TAKES_CONTEXT = FUNCTIONS | {"object", "array", "parenthesized_expression", "ternary_expression", "jsx_expression"}
_OPERATIONS = frozenset({"binary_expression", "unary_expression"})
_MOST_ITEMS = 200
_BOOLEAN = Literal("Boolean")


class Expressions(JSDoc):
    def special_call(self, callee: Member | Name, index: int) -> Expr:
        """Return the value of a call that the language gives a meaning of its own, if this is one."""
        raise NotImplementedError

    def on_identifier(self, node: Node) -> Expr:
        name = self.name(node)
        self.mention(name, node.start_point[0] + 1)
        return name

    def on_this(self, node: Node) -> Expr:
        return self.this

    def on_super(self, node: Node) -> Expr:
        return self.this and Super(self.this)

    def on_string(self, node: Node) -> Expr:
        return literal("String", self.text(node)[1:-1])

    def on_number(self, node: Node) -> Expr:
        return literal("Number", self.text(node))

    def on_regex(self, node: Node) -> Expr:
        return Literal("RegExp")

    def on_true(self, node: Node) -> Expr:
        return Literal("Boolean", node.type)

    on_false = on_true

    def on_template_string(self, node: Node) -> Expr:
        children = node.named_children
        if not any(child.type == "template_substitution" for child in children):
            return self.on_string(node)
        parts = [
            self.visit(first_part(child))
            if child.type == "template_substitution"
            else literal("String", self.text(child))
            for child in children
        ]
        return Concat(tuple(parts), "String") if len(parts) <= MOST_OPTIONS else Literal("String")

    def on_array(self, node: Node, expected: Expr = None) -> Expr:
        items = [
            element(self.visit(first_part(child)))
            if child.type == "spread_element"
            else self.value(child, item(expected))
            for child in parts_of(node)
        ]
        return Sequence(tuple(items[:_MOST_ITEMS]), "Array")

    def on_parenthesized_expression(self, node: Node, expected: Expr = None) -> Expr:
        cast = self.commented_type(self.cast_comment(node))
        found = None
        for child in node.named_children:
            found = self.value(child, cast or expected) or found
        return cast or found

    on_jsx_expression = on_parenthesized_expression

    def on_sequence_expression(self, node: Node) -> Expr:
        return [self.visit(child) for child in node.named_children][-1]

    def on_non_null_expression(self, node: Node) -> Expr:
        return self.visit(node.named_children[0])

    def on_as_expression(self, node: Node) -> Expr:
        parts = parts_of(node)
        asserted = self.annotation(parts[-1]) if len(parts) > 1 else None
        value = self.value(parts[0], asserted)
        return asserted or value

    def on_satisfies_expression(self, node: Node) -> Expr:
        parts = node.named_children
        return self.value(parts[0], self.annotation(parts[-1]))

    def on_type_assertion(self, node: Node) -> Expr:
        parts = node.named_children
        asserted = self.annotation(first_part(parts[0]))
        value = self.value(parts[-1], asserted)
        return asserted or value

    def on_instantiation_expression(self, node: Node) -> Expr:
        parts = node.named_children
        return Generic(self.visit(parts[0]), self.type_arguments(parts[-1]))

    def on_type_annotation(self, node: Node) -> Expr:
        """Reached only in broken code."""
        return self.annotation(node)

    def on_unary_expression(self, node: Node) -> Expr:
        self.last_operand = self.visit(first_part(node))
        return None

    def on_await_expression(self, node: Node) -> Expr:
        return awaited(self.visit(first_part(node)))

    def on_yield_expression(self, node: Node) -> Expr:
        value = self.visit(first_part(node))
        delegates = node.child_count > 2 and node.children[1].type == "*"
        self.yields.append(element(value) if delegates else value)
        return value and Intrinsic("returned", (value,)) if delegates else None

    def on_member_expression(self, node: Node) -> Expr:
        member, name_node = self.member(node)
        if member is not OWN_EXPORTS:
            self.mention(member, name_node.start_point[0] + 1)
        return member

    def member(self, node: Node) -> tuple[Expr, Node]:
        """Return a member access and the node of its name, without recording a mention."""
        parts = node.named_children
        base, name = self.visit(parts[0]), self.text(parts[-1])
        if parts[0].type == "non_null_expression" and parts[0].named_children[0].type in _OPERATIONS:
            base = self.last_operand  # The grammar reads `a - b!.c` as `(a - b)!.c`.
        if name == "exports" and type(base) is Name and base.name == "module":
            self.is_module = True
            return OWN_EXPORTS, parts[-1]
        return Member(base, name), parts[-1]

    def on_subscript_expression(self, node: Node) -> Expr:
        parts = node.named_children
        base, key = self.visit(parts[0]), self.visit(parts[-1])
        if type(key) is not Literal or key.text is None:
            return item(base)
        if key.type == "String":
            return Member(base, key.text)
        return item(base, int(key.text) if key.text.isdecimal() else None)

    def callee(self, node: Node) -> tuple[Expr, Node]:
        """The grammar reads `await f<T>(x)` as `(await f)<T>(x)`, and `!f<T>(x)` likewise."""
        match node.type:
            case "member_expression":
                return self.member(node)
            case "identifier":
                return self.name(node), node
            case "non_null_expression" | "unary_expression" | "await_expression" if inner := first_part(node):
                return self.callee(inner)
        return self.visit(node), node

    def on_call_expression(self, node: Node) -> Expr:
        parts = node.named_children
        function, kind = parts[0], parts[0].type
        if kind == "import" or (kind == "identifier" and self.text(function) == "require"):
            return self._load(parts[-1], dynamic=kind == "import")
        if kind == "super":
            self._pass(self.call(self.base_class, function, Calling.DELEGATE), parts)
            return None
        callee, name_node = self.callee(function)
        index = self.call(callee, name_node)
        self._pass(index, parts)
        special = self.special_call(callee, index) if isinstance(callee, Member | Name) else None
        result = special or Result(index)
        return awaited(result) if kind == "await_expression" else result

    def on_new_expression(self, node: Node) -> Expr:
        parts = parts_of(node)
        index = self.call(*self.callee(parts[0]), Calling.NEW)
        self._pass(index, parts)
        return Result(index)

    def _pass(self, index: int, parts: list[Node]) -> None:
        call = self.calls[index]
        for part in parts[1:]:
            match part.type:
                case "arguments":
                    self._arguments(index, part)
                case "type_arguments":
                    call.callee = Generic(call.callee, self.type_arguments(part))
                case _:
                    tagged = self.visit(part)
                    if part.type == "template_string":
                        call.arguments, call.spreads = (tagged,), True

    def _arguments(self, index: int, node: Node) -> None:
        call = self.calls[index]
        arguments: list[Expr] = []
        for child in node.named_children:
            kind = child.type
            value = self.value(child, Expected(index, len(arguments))) if kind in TAKES_CONTEXT else self.visit(child)
            if kind == "spread_element":
                call.spreads = True
            elif kind != "comment" and not call.spreads:
                arguments.append(value)
        call.arguments = tuple(arguments)

    def _load(self, arguments: Node, *, dynamic: bool) -> Expr:
        specifier = next(iter([self.visit(each) for each in parts_of(arguments)]), None)
        self.is_module = self.is_module or not dynamic
        if type(specifier) is not Literal or not specifier.text:
            return None
        self.mention(Imported(specifier.text), line_of(arguments), Edge.IMPORTS)
        return builtin_of("Promise", Imported(specifier.text)) if dynamic else required(specifier.text)

    def forwarded_call(self, callee: Member, index: int) -> Expr:
        """`f.call(self, x)` and `f.apply(self, xs)` call `f`, unless it is an object with such a method."""
        if callee.base is None:
            return None
        written = self.calls[index]
        forwarded = self.add_call(Call(Intrinsic("function", (callee.base,)), written.line, written.source))
        self.calls[forwarded].arguments = written.arguments[1:] if callee.name == "call" else ()
        self.calls[forwarded].spreads = written.spreads or callee.name == "apply"
        return Fallback(Result(forwarded), Result(index))

    def is_global(self, expression: Expr, name: str) -> bool:
        return (
            type(expression) is Name
            and expression.name == name
            and self.declaring_scope(name, expression.scope) == NONE
        )

    @staticmethod
    def operation(operator: str, left: Expr, right: Expr) -> Expr:
        if operator in ("||", "??"):
            return any_of(left, right)
        if operator == "&&":
            return right
        if operator != "+":
            return _BOOLEAN if operator[0] in "=!i" else None
        if type(left) is Concat:
            return Concat((*left.parts, right), "String") if len(left.parts) < MOST_OPTIONS else Literal("String")
        is_text = any(
            type(each) is Concat or (type(each) is Literal and each.type == "String") for each in (left, right)
        )
        return Concat((left, right), "String") if is_text else None
