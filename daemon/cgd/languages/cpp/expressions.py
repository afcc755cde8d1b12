"""The names, types and expressions that C++ adds to C.

Invariant: operators and implicit conversions give values, but make no edges.
"""

from tree_sitter import Node

from cgd.facts import (
    Calling,
    Defined,
    Expr,
    Generic,
    InRole,
    InstanceOf,
    Intrinsic,
    Is,
    Item,
    Literal,
    Member,
    Name,
    Role,
    Sequence,
)
from cgd.languages.builder import either
from cgd.languages.c.declarations import VALUE_ROLES
from cgd.languages.c.declarators import Declarator, is_local
from cgd.languages.c.extract import CExtractor
from cgd.languages.c.vocabulary import worded
from cgd.languages.walker import line_of

_TEMPLATES = frozenset(("template_type", "template_function", "template_method"))
_CASTS = frozenset(("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"))
_NAMES = _TEMPLATES | {"qualified_identifier", "type_identifier", "identifier", "dependent_name"}
_MOST_RETURNS = 3
AUTO = Literal("auto")


def as_const(value: Expr) -> Expr:
    return value if value is None or type(value) is Literal else Intrinsic("const", (value,))


class CppExpressions(CExtractor):
    declaring = CExtractor.declaring | {"alias_declaration", "using_declaration", "class_specifier"}

    def __init__(self, source: bytes, language: str) -> None:
        super().__init__(source, language)
        self.namespace = ""
        self.this: Expr = None
        """The object, not the pointer, in the member function that is being read."""
        self.is_const = False

    # Names.

    def named(self, node: Node, base: Expr = None) -> tuple[Expr, Node]:
        """Return the expression for a name that may be qualified or have template arguments, and its last word."""
        kind = node.type
        if kind == "qualified_identifier":
            scope = node.child_by_field_name("scope")
            if scope is None:
                outer: Expr = worded("namespace", "")
            elif scope.type == "decltype":
                outer = self.visit(scope)
            else:
                outer, last = self.named(scope, base)
                self.mention(outer, line_of(last), role=Role.TYPE)
                outer = InRole(outer, Role.TYPE)
            return self.named(node.named_children[-1], outer) if node.named_children else (None, node)
        if kind == "dependent_name" and node.named_children:
            return self.named(node.named_children[0], base)
        if kind in _TEMPLATES:
            plain, last = self.named(node.named_children[0], base)
            return Generic(plain, tuple(map(self._template_argument, node.named_children[-1].named_children))), last
        return self.name(node) if base is None else Member(base, self.word(node)), node

    def word(self, node: Node) -> str:
        """Return a name in one spelling, whatever the spaces in it."""
        text = self.text(node)
        if text.isidentifier():
            return text
        if node.type == "operator_cast":
            return " ".join(text.partition("(")[0].split())
        return "".join(text.split()).replace("operatornew", "operator new").replace("operatordel", "operator del")

    def _template_argument(self, node: Node) -> Expr:
        """A function type stands for its result, which is all that `std::function` needs of it."""
        if node.type != "type_descriptor":
            self.visit(node)
            return None
        declarator = self.declarator(node.child_by_field_name("declarator"))
        return declarator.applied_to(self.declared_type(node))

    def spelt(self, name: str) -> Expr:
        first, *rest = name.split("::")
        found: Expr = Name(first, self.scope) if first else worded("namespace", "")
        for part in rest:
            found = Member(InRole(found, Role.TYPE), part)
        return found

    def on_qualified_identifier(self, node: Node) -> Expr:
        name, last = self.named(node)
        if last.type == "type_identifier":
            self.mention(name, line_of(last), role=Role.TYPE)
            return InstanceOf(name)
        self.mention(name, line_of(last))
        return name

    on_template_type = on_template_function = on_qualified_identifier

    # Types.

    def declared_type(self, node: Node) -> Expr:
        kind = node.child_by_field_name("type")
        if kind is None:
            return None
        value = self.visit(kind)
        before, after = self.plain[node.start_byte : kind.start_byte], self.plain[kind.end_byte : kind.end_byte + 7]
        return as_const(value) if b"const" in before.split() or after in (b" const ", b" const&", b" const*") else value

    def on_placeholder_type_specifier(self, _: Node) -> Expr:
        return AUTO

    def on_decltype(self, node: Node) -> Expr:
        return self.on_parenthesized_expression(node)

    on_dependent_type = on_decltype

    # Expressions.

    def on_this(self, _: Node) -> Expr:
        return Sequence((self.this,))

    def on_raw_string_literal(self, _: Node) -> Expr:
        return Literal("__text")

    def on_user_defined_literal(self, _: Node) -> Expr:
        return None

    def on_parameter_pack_expansion(self, node: Node) -> Expr:
        self.visit_children(node)
        return None

    def on_initializer_list(self, node: Node) -> Expr:
        self.visit_children(node)
        return Literal("__braces")

    def arithmetic(self, left: Expr, right: Expr) -> Expr:
        return Intrinsic("arithmetic", (left, right)) if left is not None else None

    def pointee(self, pointer: Expr) -> Expr:
        return self.this if pointer == Sequence((self.this,)) else Intrinsic("arrow", (pointer,))

    def receiver(self, node: Node) -> Expr:
        base = super().receiver(node)
        is_field = self.is_const and type(base) is Name and not is_local(base)
        return as_const(base) if is_field else base

    def member(self, node: Node) -> tuple[Expr, Node]:
        field, base = node.child_by_field_name("field") or node, self.receiver(node)
        if field.type == "qualified_identifier":
            return self.named(field)
        if base is None and field.type != "field_identifier":
            base = Literal("")
        return self.named(field, base) if field.type in _NAMES else (Member(base, self.word(field)), field)

    def callee(self, node: Node) -> tuple[Expr, Node]:
        return self.named(node) if node.type in _NAMES else super().callee(node)

    def on_call_expression(self, node: Node) -> Expr:
        function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if function is not None and function.type in ("primitive_type", "sized_type_specifier"):
            self.visit(arguments)
            return self.visit(function)
        if function is not None and function.type == "template_function":
            name, types = function.named_children[0], function.named_children[-1].named_children
            if self.text(name) in _CASTS and types:
                self.visit(arguments)
                return self.visit(types[0])
        value = super().on_call_expression(node)
        return Intrinsic("moved", (value,)) if self.plain.startswith(b"std::move(", node.start_byte) else value

    def call_with(self, callee: Expr, name_node: Node, arguments: Node | None, how: int = Calling.PLAIN) -> Expr:
        index = len(self.calls)
        result = super().call_with(callee, name_node, arguments, how)
        call = self.calls[index]
        call.spreads = arguments is not None and self.plain[arguments.end_byte - 4 : arguments.end_byte] == b"...)"
        if type(callee) is Name and not is_local(callee) and not callee.name.isupper():
            known = tuple(each for each in call.arguments if each is not None and type(each) is not Literal)
            if known or self.is_const:
                call.callee = Intrinsic("const call" if self.is_const else "call", (*known, callee))
        return result

    def construct(self, kind: Node | None, arguments: Node | None) -> Expr:
        """Record the making of an object, and return it."""
        if kind is None or kind.type not in _NAMES:
            self.visit(arguments)
            return self.visit(kind)
        name, last = self.named(kind)
        self.call_with(Intrinsic("type", (name,)), last, arguments, Calling.NEW)
        return InstanceOf(name)

    def on_new_expression(self, node: Node) -> Expr:
        self.visit_field(node, "placement")
        if (length := node.child_by_field_name("declarator")) is not None:
            self.visit_children(length)
            return Sequence((self.visit_field(node, "type"),))
        return Sequence((self.construct(node.child_by_field_name("type"), node.child_by_field_name("arguments")),))

    def on_compound_literal_expression(self, node: Node) -> Expr:
        return self.construct(node.child_by_field_name("type"), node.child_by_field_name("value"))

    def on_lambda_expression(self, node: Node) -> Expr:
        index = self.declare("lambda", "function", node, flags=Is.HIDDEN)
        symbol = self.symbols[index]
        outer, self.home = self.home, None
        with self.inside(index, self.new_scope(index)) as returns:
            captures = node.child_by_field_name("captures")
            for capture in captures.named_children if captures is not None else ():
                if (name := capture.child_by_field_name("left")) is not None:
                    self.bind_local(name, self.visit_field(capture, "right"), capture.end_byte)
            head = node.child_by_field_name("declarator")
            symbol.parameters = self.parameters(head.child_by_field_name("parameters") if head else None)
            self.visit_field(node, "body")
            symbol.result = (head and self.trailing_result(head)) or either(returns[:_MOST_RETURNS])
        self.home = outer
        return Defined(index)

    def trailing_result(self, function: Node) -> Expr:
        last = next((each for each in function.named_children if each.type == "trailing_return_type"), None)
        return None if last is None else self.on_parenthesized_expression(last)

    # Statements.

    def on_return_statement(self, node: Node) -> Expr:
        self.returns.append(self.on_parenthesized_expression(node))
        return None

    def visit_statement(self, node: Node, condition: Node | None) -> None:
        declares = condition is not None and any(
            each.type in ("declaration", "init_statement") for each in condition.named_children
        )
        with self.inside(scope=self.new_scope() if declares else self.scope):
            self.visit_children(node)

    def on_for_range_loop(self, node: Node) -> Expr:
        with self.inside(scope=self.new_scope()):
            self.visit_field(node, "initializer")
            whole = self.visit_field(node, "right")
            base, declarator = self.declared_type(node), self.declarator(node.child_by_field_name("declarator"))
            value = Intrinsic("element", (whole,)) if base == AUTO else declarator.applied_to(base)
            body = node.child_by_field_name("body")
            if declarator.name is not None and body is not None:
                self.bind_local(declarator.name, self._qualified(node, declarator, value), body.start_byte)
            self.visit(body)
        return None

    def on_catch_clause(self, node: Node) -> Expr:
        with self.inside(scope=self.new_scope()):
            self.parameters(node.child_by_field_name("parameters"))
            self.visit_field(node, "body")
        return None

    def bind_local(self, name: Node, value: Expr, start: int) -> None:
        if name.type != "structured_binding_declarator":
            self.bind(self.text(name), value, start=start, roles=VALUE_ROLES)
            return
        whole = self.shared(value)
        for place, each in enumerate(name.named_children):
            self.bind(self.text(each), Intrinsic("part", (whole, Literal("int", str(place)))), start=start)

    def local(self, node: Node, declarator: Declarator, base: Expr) -> None:
        assert declarator.name is not None
        if declarator.function is not None:
            # `Lock lock(mutex);` has the syntax of a prototype, and in a function is hardly ever one.
            listed = declarator.function.child_by_field_name("parameters")
            if listed is None or not listed.named_children or base == Literal("void"):
                return
            self._instantiate(node, declarator, base, tuple(map(self._as_argument, listed.named_children)))
            value = declarator.applied_to(base)
        else:
            value = self.initialised(node, declarator, base)
        self.bind_local(declarator.name, value, node.end_byte if base == AUTO else declarator.name.start_byte)

    def initialised(self, node: Node, declarator: Declarator, base: Expr) -> Expr:
        given = declarator.value
        if given is not None and given.type in ("argument_list", "initializer_list"):
            arguments = tuple(self.visit(each) for each in given.named_children)
            if base != AUTO:
                self._instantiate(node, declarator, base, arguments)
            value = arguments[0] if len(arguments) == 1 else None
        else:
            value = self.visit(given)
        return self._qualified(node, declarator, value) if base == AUTO else declarator.applied_to(base)

    def _qualified(self, node: Node, declarator: Declarator, value: Expr) -> Expr:
        return as_const(value) if self.plain.startswith(b"const auto", node.start_byte) else value

    def _instantiate(self, node: Node, declarator: Declarator, base: Expr, arguments: tuple[Expr, ...]) -> None:
        if isinstance(base, Intrinsic):
            base = base.operands[0]
        if isinstance(base, InstanceOf) and not declarator.pointers and (kind := node.child_by_field_name("type")):
            index = self.call(Intrinsic("type", (base.type,)), kind, Calling.NEW)
            self.calls[index].arguments = arguments

    def _as_argument(self, parameter: Node) -> Expr:
        """Read an argument that the grammar took for a parameter: `a`, `f(a)`, `a[0]` or `a * b`."""
        kind = parameter.child_by_field_name("type")
        if kind is None or kind.type not in _NAMES:
            return None
        name, last = self.named(kind)
        rest = parameter.child_by_field_name("declarator")
        if rest is not None and (listed := rest.child_by_field_name("parameters")) is not None:
            index = len(self.calls)
            result = self.call_with(name, last, None)
            self.calls[index].arguments = tuple(map(self._as_argument, listed.named_children))
            return result
        if rest is not None and rest.type == "parenthesized_declarator":
            index = len(self.calls)
            result = self.call_with(name, last, None)
            self.calls[index].arguments = (None,)
            return result
        self.mention(name, line_of(last))
        return name if rest is None else Item(name, 0, "operator[]") if "array" in rest.type else None
