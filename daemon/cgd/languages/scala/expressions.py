"""Scala's expressions.

Invariant: whether a bare name or selection is a call depends on what it names, so each is recorded
both as a call and as a mention, and the rules let only one of the two lead anywhere.
"""

from collections.abc import Callable

from tree_sitter import Node

from cgd.facts import (
    END,
    NONE,
    Calling,
    Concat,
    Defined,
    Either,
    Expected,
    Expr,
    Generic,
    InRole,
    Intrinsic,
    Is,
    Literal,
    Parameter,
    ParameterOf,
    Result,
    Role,
    Super,
    This,
    TypeOf,
)
from cgd.languages.jvm.declarations import BOOLEAN, builtin_type, children
from cgd.languages.jvm.words import ANY_ARITY, TERM
from cgd.languages.scala.type_syntax import TypeSyntax
from cgd.languages.typed import child_of_type
from cgd.languages.walker import literal, parts

_TESTS = frozenset(("==", "!=", "&&", "||", "eq", "ne"))
_TARGETED = frozenset(
    ("lambda_expression", "block", "indented_block", "case_block", "indented_cases", "colon_argument")
)
_AROUND_PLACEHOLDER = frozenset((
    "field_expression", "call_expression", "generic_function", "infix_expression", "prefix_expression",
    "postfix_expression", "instance_expression",
))  # fmt: skip


def _placeholders(node: Node) -> int:
    """Count the `_` that make this very expression a function, and not one of its arguments."""
    if node.type == "wildcard":
        return 1
    if node.type == "arguments":
        return len(children(node, "wildcard"))
    return sum(map(_placeholders, node.named_children)) if node.type in _AROUND_PLACEHOLDER else 0


class Expressions(TypeSyntax):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "scala")
        self._unnamed: list[Expr] = []
        """The parameters that the coming placeholders stand for."""

    def anonymous_class(self, node: Node, body: Node | None, bases: tuple[Expr, ...]) -> Expr:
        raise NotImplementedError

    def value(self, node: Node | None, target: Expr) -> Expr:
        """Visit an expression where a type is wanted, which a lambda takes its own from."""
        if node is None:
            return None
        if node.type in _TARGETED:
            found: Expr = getattr(self, f"on_{node.type}")(node, target)
            return found
        has_any = node.type != "wildcard" and self.code.find(b"_", node.start_byte, node.end_byte) >= 0
        if not has_any or not (count := _placeholders(node)):
            return self.visit(node)
        outer, self._unnamed = self._unnamed, [target and ParameterOf(target, place) for place in range(count)]
        found = self.function_value(node, count, lambda: self.visit(node))
        self._unnamed = outer
        return found

    def function_value(self, node: Node, arity: int | None, body: Callable[[], Expr]) -> Expr:
        index = self.declare("lambda", "function", node, flags=Is.HIDDEN)
        symbol = self.symbols[index]
        symbol.parameters, symbol.modifiers = (Parameter(""),) * (arity or 0), (ANY_ARITY,) * (arity is None)
        with self.block(index):
            symbol.result = body()
        return Defined(index)

    def on_wildcard(self, node: Node) -> Expr:
        return self._unnamed.pop(0) if self._unnamed else None

    # Literals.

    def on_string(self, node: Node) -> Expr:
        text = self.text(node)
        return literal("String", text[3:-3] if text.startswith('"""') else text[1:-1])

    def on_interpolated_string_expression(self, node: Node) -> Expr:
        text = parts(node)[-1]
        quotes = 3 if self.code.startswith(b'"""', text.start_byte) else 1
        pieces: list[Expr] = []
        start = text.start_byte + quotes
        for each in children(text, "interpolation"):
            pieces += [self._piece(start, each.start_byte), self.on_parenthesized_expression(each)]
            start = each.end_byte
        pieces.append(self._piece(start, text.end_byte - quotes))
        return Concat(tuple(pieces), "String") if self.text(parts(node)[0]) in ("s", "f", "raw") else None

    def _piece(self, start: int, end: int) -> Expr:
        return literal("String", self.code[start:end].decode(errors="ignore"))

    def on_integer_literal(self, node: Node) -> Expr:
        text = self.text(node)
        return literal("Long" if text.endswith(("l", "L")) else "Int", text)

    def on_tuple_expression(self, node: Node) -> Expr:
        items = [self.visit(each) for each in parts(node)]
        return builtin_type(f"Tuple{len(items)}", *items)

    # Names.

    def on_identifier(self, node: Node, *type_arguments: Expr) -> Expr:
        text = self.identifier(node)
        if text == "this":
            return self.local(text, END)
        if text == "super":
            return Super(self.this_type())
        name = self.local(text, 0, past_opened=False)
        if name and self.scopes[name.scope].names[text][0].symbol == NONE:
            return name
        return self._read(self.free_name(text), node, type_arguments)

    def _read(self, term: Expr, name: Node, type_arguments: tuple[Expr, ...] = ()) -> Expr:
        if not self.text(name)[:1].isupper():  # Most such names are objects; the rest are still mentioned.
            self.call(Intrinsic("without arguments", (term,)), name)
        return self.mention_term(Intrinsic("read", (term, *type_arguments)), name)

    def on_field_expression(self, node: Node, *type_arguments: Expr) -> Expr:
        inner = parts(node)
        text = self.identifier(inner[-1])
        if text == "this":
            around = [each for each in self.types if self.symbols[each].name == self.identifier(inner[0])]
            return This(Defined(around[-1])) if around else None
        if text == "_":
            return self.mention_term(self._callee(inner[0], NONE)[0], inner[-1])
        base = self.visit(inner[0])
        if text in ("asInstanceOf", "isInstanceOf") and type_arguments:
            return type_arguments[0] if text == "asInstanceOf" else BOOLEAN
        return self._read(self.member(base, text), inner[-1], type_arguments)

    on_postfix_expression = on_field_expression

    def on_generic_function(self, node: Node) -> Expr:
        function = parts(node)[0]
        if self.text(function) == "super" and (listed := node.child_by_field_name("type_arguments")):
            return self.seen_from_heir(self.type_name(parts(listed)[0]))
        arguments = self.type_arguments(node)
        if function.type == "field_expression":
            return self.on_field_expression(function, *arguments)
        return self.on_identifier(function, *arguments) if function.type == "identifier" else self.visit(function)

    # Calls.

    def on_call_expression(self, node: Node) -> Expr:
        function, arguments = parts(node)[0], node.child_by_field_name("arguments")
        if function.type == "instance_expression":  # A constructor's further arguments.
            made = self.visit(function)
            self.visit(arguments)
            return made
        if self.types and function.type == "identifier" and self.text(function) == "this":
            return self.construct(Defined(self.types[-1]), function, arguments, Calling.DELEGATE)
        index = self.call(None, function)
        self.calls[index].callee, name = self._callee(function, index)
        self.calls[index].line = name.start_point[0] + 1
        self.pass_arguments(index, arguments)
        return Result(index)

    def _callee(self, node: Node, call: int) -> tuple[Expr, Node]:
        """Return what is called, and the node that names it."""
        inner = parts(node)
        if node.type in ("identifier", "operator_identifier"):
            return self.free_name(self.identifier(node)), node
        if node.type == "field_expression":
            return self.member(self.visit(inner[0]), self.identifier(inner[-1]), call), inner[-1]
        if node.type == "generic_function":
            callee, name = self._callee(inner[0], call)
            return Generic(callee, self.type_arguments(node)), name
        return self.visit(node), node.children[-1] if node.children else node

    def pass_arguments(self, index: int, node: Node | None) -> None:
        """After an operator, a tuple is the list of arguments, unless the operator is a sign such as `->`."""
        call = self.calls[index]
        lists = ("arguments",) if isinstance(call.callee, Either) else ("arguments", "tuple_expression", "unit")
        for each in [] if node is None else parts(node) if node.type in lists else [node]:
            inner = parts(each)
            if each.type == "assignment_expression" and inner[0].type == "identifier":
                keyword = self.identifier(inner[0])
                call.keywords += ((keyword, self.value(inner[-1], Expected(index, keyword))),)
            elif self.code.endswith(b"*", 0, each.end_byte) and inner:
                self.visit(inner[0])
                call.spreads = True
            else:
                call.arguments += (self.value(each, Expected(index, len(call.arguments))),)

    def construct(self, made: Expr, name: Node, arguments: Node | None, how: int) -> Expr:
        call = self.call(InRole(made, Role.TYPE), name, how)
        self.pass_arguments(call, arguments)
        return Result(call)

    def on_instance_expression(self, node: Node) -> Expr:
        inner, body = parts(node), child_of_type(node, "template_body")
        written = [each for each in inner if each.type not in ("arguments", "template_body")]
        written = parts(written[0]) if written and written[0].type == "compound_type" else written
        if not written:
            return self.anonymous_class(node, body, ())
        bases = (self.type_name(written[0], None), *map(self.type_name, written[1:]))
        made = self.construct(bases[0], written[0], child_of_type(node, "arguments"), Calling.NEW)
        return self.anonymous_class(node, body, bases) if body or len(bases) > 1 else made

    def on_infix_expression(self, node: Node) -> Expr:
        left, sign = node.child_by_field_name("left"), node.child_by_field_name("operator")
        right = parts(node)[-1]  # The field `right` may be the colon before an indented block.
        if sign is None or (text := self.identifier(sign)) in _TESTS:
            self.visit(left)
            self.visit(right)
            return BOOLEAN
        if text == "with":
            return self._mixed_in(node, self.visit(left), right)
        if text.endswith(":") and left is not None:
            left, right = right, left
        base = self.visit(left)
        if text == "+" and (isinstance(base, Concat) or (isinstance(base, Literal) and base.type == "String")):
            return Concat((*(base.parts if isinstance(base, Concat) else (base,)), self.visit(right)), "String")
        index = self.call(None, sign)
        callee = self.member(base, text, index)
        # Arithmetic on unknown values is not worth listing as open calls, and a bare value has no name to list.
        self.calls[index].callee = callee if text[:1].isalpha() else Either((callee,))
        if right.type == "wildcard" or _placeholders(right):
            self.calls[index].arguments = (self.visit(right),)
        else:
            self.pass_arguments(index, right)
        return Result(index)

    def _mixed_in(self, node: Node, made: Expr, trait: Node) -> Expr:
        """The grammar takes `new A(x) with B { ... }` for an operator and a call."""
        body = trait.child_by_field_name("arguments") if trait.type == "call_expression" else None
        name = parts(trait)[0] if body else trait
        name = parts(name)[0] if name.type == "generic_function" else name
        return self.anonymous_class(node, body, (TypeOf(made), self.type_name(name)))

    def on_ascription_expression(self, node: Node) -> Expr:
        inner = parts(node)
        value = self.visit(inner[0])
        return self.declared_type(inner[-1]) or value

    def on_assignment_expression(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or left.type != "call_expression":
            self.value(right, self.visit(left))
            return None
        base = self.visit(parts(left)[0])
        index = self.call(None, left)
        self.calls[index].callee = Either((self.member(base, "update", index),))
        self.pass_arguments(index, left.child_by_field_name("arguments"))
        self.calls[index].arguments += (self.visit(right),)
        return None

    # Lambdas.

    def on_lambda_expression(self, node: Node, target: Expr = None, rest: tuple[Node, ...] = ()) -> Expr:
        """In a block, the statements after a lambda's first are parsed as its siblings, which are the `rest`."""
        arrow = child_of_type(node, "=>", "?=>")
        before = [each for each in parts(node) if arrow and each.end_byte <= arrow.start_byte]
        body = [*parts(node)[len(before) :], *rest]
        listed = parts(before[0]) if before and before[0].type == "bindings" else before[:1]

        def visit_body() -> Expr:
            for place, each in enumerate(listed):
                name = each.child_by_field_name("name") or each
                declared = self.declared_type(each.child_by_field_name("type"))
                self.bind(self.identifier(name), declared or (target and ParameterOf(target, place)), roles=TERM)
            return self.last_value(body)

        return self.function_value(node, len(listed), visit_body)

    def on_colon_argument(self, node: Node, target: Expr = None) -> Expr:
        return (
            self.on_lambda_expression(node, target)
            if child_of_type(node, "=>")
            else self.value(parts(node)[-1], target)
        )

    def on_block(self, node: Node, target: Expr = None) -> Expr:
        inner = [each for each in node.named_children if not each.is_extra or each.is_error]
        if inner and inner[0].type == "lambda_expression":
            return self.on_lambda_expression(inner[0], target, tuple(inner[1:]))
        with self.block():
            return self.last_value(inner, target)

    on_indented_block = on_block

    def last_value(self, statements: list[Node], target: Expr = None) -> Expr:
        for each in statements[:-1]:
            self.visit(each)
        return self.value(statements[-1], target) if statements else None
