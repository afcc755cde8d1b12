"""Kotlin's expressions.

Invariant: a local name is bound lexically. Any other is looked for in the implicit receivers,
innermost first, and then among the imports and the package: see `rules._implicit`.
"""

from tree_sitter import Node

from cgd.facts import (
    END,
    NONE,
    TRAILING,
    Apply,
    Concat,
    Defined,
    Either,
    Expected,
    Expr,
    Extended,
    Generic,
    InRole,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Name,
    Parameter,
    ParameterOf,
    Result,
    Role,
    Sequence,
    Super,
    This,
)
from cgd.languages.java.expressions import common_type
from cgd.languages.jvm.declarations import BOOLEAN, builtin_type, children, component, receiver
from cgd.languages.jvm.words import ANY_ARITY, TERM
from cgd.languages.kotlin.type_syntax import TYPES, TypeSyntax
from cgd.languages.typed import child_of_type
from cgd.languages.walker import line_of, literal, parts

OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem", "..": "rangeTo"}
_RECEIVER = "<receiver>"


class Expressions(TypeSyntax):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "kotlin")
        self.receivers: tuple[Expr, ...] = ()
        """The implicit receivers, innermost first."""

    def value(self, node: Node | None, target: Expr, label: str = "") -> Expr:
        """Visit an expression where a type is wanted, which a lambda takes its own from."""
        if node is not None and node.type == "lambda_literal":
            return self.on_lambda_literal(node, target, label)
        return self.visit(node)

    def add_receiver(self, value: Expr, label: str, this: Expr = None) -> None:
        """Make a value an implicit receiver in the current scope. The caller restores `receivers`."""
        self.scopes[self.scope].opens += (value,)
        self.bind(_RECEIVER, value, roles=Role.VALUE)
        own = Name(_RECEIVER, self.scope, 0)
        self.bind("this", this or own, roles=TERM)
        self.bind(f"this@{label}", own, roles=TERM)
        self.receivers = (own, *self.receivers)

    # Literals.

    def on_string_literal(self, node: Node) -> Expr:
        inner = parts(node)
        if all(each.type == "string_content" for each in inner):
            return literal("String", "".join(map(self.text, inner)))
        return Concat(tuple(map(self.visit, inner)), "String")

    def on_string_content(self, node: Node) -> Expr:
        return literal("String", self.text(node))

    def on_integer_literal(self, node: Node) -> Expr:
        return literal("Long" if node.type == "long_literal" else "Int", self.text(node))

    on_hex_literal = on_bin_literal = on_long_literal = on_integer_literal

    def on_collection_literal(self, node: Node) -> Expr:
        return Sequence(tuple(map(self.visit, parts(node))))

    # Names.

    def named(self, text: str, position: int) -> Expr:
        """Return what a name stands for as a value."""
        return self.local(text, position) or self.implicit(text, self.free_name(text))

    def implicit(self, text: str, written: Name, call: int = NONE) -> Expr:
        return Intrinsic("implicit", (*self.receivers, Extended(None, text, written, call)))

    def on_simple_identifier(self, node: Node) -> Expr:
        return self.mention_term(self.named(self.identifier(node), node.start_byte), node)

    on_interpolated_identifier = on_simple_identifier

    def on_this_expression(self, node: Node) -> Expr:
        return self.local(self.text(node), END)

    def on_super_expression(self, node: Node) -> Expr:
        if base := child_of_type(node, "user_type"):
            return self.seen_from_heir(self.type_name(base))
        label = self.text(node).partition("@")[2]
        around = [each for each in self.types if not label or self.symbols[each].name == label]
        return Super(This(Defined(around[-1]))) if around else None

    def on_navigation_expression(self, node: Node) -> Expr:
        inner = parts(node)
        return self.select(self.visit(inner[0]), inner[-1])

    def select(self, base: Expr, suffix: Node) -> Expr:
        name = child_of_type(suffix, "simple_identifier")
        if name is None:
            return builtin_type("KClass") if child_of_type(suffix, "class") else None
        member = self.member(base, self.identifier(name))
        if child_of_type(suffix, "::"):
            return self._reference(base, name)
        return None if base is None else self.mention_term(Intrinsic("property", (member,)), name)

    def on_callable_reference(self, node: Node) -> Expr:
        owner, name = child_of_type(node, "type_identifier"), child_of_type(node, "simple_identifier")
        base = self.on_simple_identifier(owner) if owner else None
        if name is None:
            return builtin_type("KClass")
        if owner is not None:
            return self._reference(base, name)
        text = self.identifier(name)
        return self._referenced(self.implicit(text, self.local(text, END) or self.free_name(text)), name)

    def _reference(self, base: Expr, name: Node) -> Expr:
        """In `Type::member` the member is an instance's."""
        text = self.identifier(name)
        members = (self.member(InstanceOf(InRole(base, Role.VALUE)), text), self.member(base, text))
        return self._referenced(Intrinsic("first", members), name)

    def _referenced(self, named: Expr, name: Node) -> Expr:
        reference = Intrinsic("referenced", (named,))
        self.mention(reference, line_of(name), role=Role.CALLABLE)
        return reference

    # Calls.

    def on_call_expression(self, node: Node) -> Expr:
        inner = parts(node)
        function, suffixes = inner[0], inner[-1:]
        if function.type == "call_expression" and not child_of_type(inner[-1], "value_arguments"):
            before = parts(function)
            if not child_of_type(before[-1], "annotated_lambda"):  # The lambda belongs to the call before it.
                function, suffixes = before[0], [before[-1], inner[-1]]
        call, label = self._open_call(function)
        for part in (each for suffix in suffixes for each in parts(suffix)):
            if part.type == "type_arguments":
                self.calls[call].callee = Generic(self.calls[call].callee, self.type_arguments(part))
            elif part.type == "value_arguments":
                self.pass_arguments(call, part, label)
            elif block := child_of_type(part, "lambda_literal"):
                own = child_of_type(part, "label")
                value = self.value(block, Expected(call, TRAILING), self.text(own).rstrip("@") if own else label)
                self.calls[call].keywords += ((TRAILING, value),)
        return Result(call)

    def _open_call(self, function: Node) -> tuple[int, str]:
        """Add a call without its arguments, and return it with the callee's name."""
        inner = parts(function) if function.type == "navigation_expression" else []
        name = child_of_type(inner[-1], "simple_identifier") if inner else function
        if name is None or name.type != "simple_identifier":
            return self.call(self.visit(function), function), ""
        text = self.identifier(name)
        if inner:
            return self.call_member(self.visit(inner[0]), text, name), text
        call = self.call(None, name)
        written = self.local(text, name.start_byte) or self.free_name(text)
        self.calls[call].callee = self.implicit(text, written, call)
        return call, text

    def call_member(self, base: Expr, text: str, name: Node) -> int:
        call = self.call(None, name)
        callee: Expr = self.member(base, text, call)
        if text[:1].isupper():  # Perhaps a nested class of Java's.
            callee = Intrinsic("first", (callee, InRole(Member(InRole(base, Role.VALUE), text), Role.TYPE)))
        self.calls[call].callee = callee
        return call

    def pass_arguments(self, index: int, node: Node | None, label: str = "") -> None:
        call = self.calls[index]
        for argument in children(node, "value_argument"):
            inner = parts(argument)
            if not inner:
                continue
            if child_of_type(argument, "=") and (name := child_of_type(argument, "simple_identifier")):
                keyword = self.identifier(name)
                call.keywords += ((keyword, self.value(inner[-1], Expected(index, keyword), label)),)
            elif inner[-1].type == "spread_expression":
                call.spreads = True
                self.visit(inner[-1])
            else:
                call.arguments += (self.value(inner[-1], Expected(index, len(call.arguments)), label),)

    def on_infix_expression(self, node: Node) -> Expr:
        inner = parts(node)
        if len(inner) != 3:
            self.visit_children(node)
            return None
        call = self.call_member(self.visit(inner[0]), self.identifier(inner[1]), inner[1])
        self.calls[call].arguments = (self.value(inner[2], Expected(call, 0)),)
        return Result(call)

    def operator(self, base: Expr, text: str, node: Node, *arguments: Expr) -> Expr:
        """Call an operator function. Its name is not written, so it is never listed as an open call."""
        if base is None:
            return None
        call = self.call(None, node)
        self.calls[call].callee, self.calls[call].arguments = Either((self.member(base, text, call),)), arguments
        return Result(call)

    def on_additive_expression(self, node: Node) -> Expr:
        inner, sign = parts(node), child_of_type(node, *OPERATORS)
        left, right = self.visit(inner[0]), self.visit(inner[-1])
        if sign is None:
            return None
        if isinstance(left, Concat) or (isinstance(left, Literal) and left.type == "String"):
            return Concat((*left.parts, right) if isinstance(left, Concat) else (left, right), "String")
        return self.operator(left, OPERATORS[sign.type], sign, right)

    on_multiplicative_expression = on_range_expression = on_additive_expression

    def on_indexing_expression(self, node: Node) -> Expr:
        inner = parts(node)
        return self.operator(self.visit(inner[0]), "get", inner[-1], *map(self.visit, parts(inner[-1])))

    def on_check_expression(self, node: Node) -> Expr:
        inner = parts(node)
        left, right = self.visit(inner[0]), self.visit(inner[-1])
        if inner[-1].type not in TYPES:
            self.operator(right, "contains", inner[-1], left)
        return BOOLEAN

    def on_comparison_expression(self, node: Node) -> Expr:
        self.visit_children(node)
        return BOOLEAN

    on_equality_expression = on_comparison_expression

    on_postfix_expression = on_interpolated_expression = TypeSyntax.on_parenthesized_expression

    def on_as_expression(self, node: Node) -> Expr:
        inner = parts(node)
        self.visit(inner[0])
        return self.declared_type(inner[-1])

    def on_elvis_expression(self, node: Node) -> Expr:
        return common_type([value for each in parts(node) if (value := self.visit(each))])

    # Functions as values.

    def on_lambda_literal(self, node: Node, target: Expr = None, label: str = "") -> Expr:
        index, outer = self.declare("lambda", "function", node, flags=Is.HIDDEN), self.receivers
        symbol, listed = self.symbols[index], child_of_type(node, "lambda_parameters")
        this, it = self.local("this", END), self.local("it", END)
        with self.block(index):
            if target is not None:
                self.add_receiver(Intrinsic("receiver", (target,)), label, Intrinsic("this", (target, this)))
            if listed is None:
                symbol.modifiers = (ANY_ARITY,)
                self.bind("it", Intrinsic("it", (target, it)), roles=TERM)
            for place, each in enumerate(parts(listed) if listed else ()):
                self.bind_variables(each, target and ParameterOf(target, place))
                symbol.parameters += (Parameter(""),)
            symbol.result = self.visit(child_of_type(node, "statements"))
        self.receivers = outer
        return Defined(index)

    def bind_variables(self, node: Node | None, value: Expr, start: int = 0) -> None:
        """Bind a local variable, or each of those that a value is taken apart into."""
        if node is None:
            return
        if node.type == "multi_variable_declaration":
            whole = self.shared(value)
            for place, each in enumerate(children(node, "variable_declaration")):
                self.bind_variables(each, component(whole, place), start)
        elif name := child_of_type(node, "simple_identifier"):
            self.bind(self.identifier(name), self.type_in(node) or value, roles=TERM, start=start)

    def element_of(self, iterable: Expr) -> Expr:
        return Apply(Member(receiver(Apply(self.member(iterable, "iterator"))), "next"))
