"""Java's expressions.

Invariant: an expression stands for its static type. Those whose type depends on where they stand
(a lambda, a generic call) are given a `target`: a value of the type that is wanted there.
"""

from tree_sitter import Node

from cgd.facts import (
    END,
    Builtin,
    Calling,
    Concat,
    Defined,
    Expected,
    Expr,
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
    Super,
    Symbol,
    Takes,
    This,
)
from cgd.languages.builder import either
from cgd.languages.java.type_syntax import KEYWORD_TYPES, TypeSyntax, array_of
from cgd.languages.java.words import ELEMENT, GIVES_NOTHING, GIVES_VALUE
from cgd.languages.walker import line_of, literal, operator_of, parts

NULL = Intrinsic("null")
_BOOLEAN = KEYWORD_TYPES["boolean"]
_TESTS = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||"))
_SHIFTS = frozenset(("<<", ">>", ">>>"))
_STATEMENT_EXPRESSIONS = frozenset(
    ("method_invocation", "object_creation_expression", "assignment_expression", "update_expression")
)
_TARGETED = frozenset((
    "lambda_expression", "method_reference", "method_invocation", "object_creation_expression",
    "parenthesized_expression", "ternary_expression", "switch_expression", "array_initializer",
))  # fmt: skip


def common_type(options: list[Expr]) -> Expr:
    """Return the type of an expression that has the value of one of several."""
    distinct = tuple(dict.fromkeys(options))
    return Intrinsic("common", distinct) if len(distinct) > 1 else distinct[0] if distinct else None


class Expressions(TypeSyntax):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "java")
        self.types: list[tuple[int, Expr]] = []
        """The types around the node, innermost last: each one's symbol and superclass."""
        self.wanted: Expr = None
        """The target of `return`."""
        self.negated = False
        """Whether the node stands under an odd number of `!`."""
        self.pattern_end = END
        """Where the variables of a pattern that matches cease to be in scope."""
        self._heirs: dict[tuple[int, Expr], int] = {}

    def anonymous_class(self, body: Node, base: Expr) -> Expr:
        raise NotImplementedError

    def value(self, node: Node | None, target: Expr) -> Expr:
        if node is None or node.type not in _TARGETED:
            return self.visit(node)
        found: Expr = getattr(self, f"on_{node.type}")(node, target)
        return found

    # Literals.

    def on_string_literal(self, node: Node) -> Expr:
        text = self.text(node)
        return literal("String", text[3:-3].strip() if text.startswith('"""') else text[1:-1])

    def on_decimal_integer_literal(self, node: Node) -> Expr:
        text = self.text(node)
        return literal("long" if text.endswith(("l", "L")) else "int", text)

    on_hex_integer_literal = on_octal_integer_literal = on_binary_integer_literal = on_decimal_integer_literal

    def on_decimal_floating_point_literal(self, node: Node) -> Expr:
        text = self.text(node)
        return literal("float" if text.endswith(("f", "F")) else "double", text)

    on_hex_floating_point_literal = on_decimal_floating_point_literal

    def on_character_literal(self, node: Node) -> Expr:
        return Literal("char")

    def on_true(self, node: Node) -> Expr:
        return Literal("boolean", node.type)

    on_false = on_true

    def on_null_literal(self, node: Node) -> Expr:
        return NULL

    def on_class_literal(self, node: Node) -> Expr:
        return InstanceOf(Generic(Builtin("Class"), (self.declared_type(node.named_child(0)),)))

    # Names.

    def on_identifier(self, node: Node) -> Expr:
        name = self.name(node)
        self.mention(name, line_of(node))
        return name

    def on_this(self, node: Node) -> Expr:
        return This(Defined(self.types[-1][0])) if self.types else None

    def on_super(self, node: Node) -> Expr:
        return self._seen_from_heir(*self.types[-1]) if self.types else None

    def on_field_access(self, node: Node) -> Expr:
        field = node.child_by_field_name("field")
        base = self._receiver(node)
        if field is None or base is None:
            return None
        if field.type == "this":
            return This(base)
        if field.type == "super":
            return self._super_of(base)
        member = Member(base, self.text(field))
        self.mention(member, line_of(field))
        return member

    def _receiver(self, node: Node) -> Expr:
        base = self.visit_field(node, "object")
        if node.child_count > 4 and (third := node.child(2)) and third.type == "super":
            return self._super_of(base)
        return base

    def _super_of(self, qualifier: Expr) -> Expr:
        """`A.super` is the superclass of a class around, or else the interface `A`."""
        for index, superclass in self.types:
            if isinstance(qualifier, Name) and self.symbols[index].name == qualifier.name:
                return self._seen_from_heir(index, superclass)
        return self._seen_from_heir(self.owner, qualifier)

    def _seen_from_heir(self, owner: int, base: Expr) -> Expr:
        """`super` sees one base, and not the others that its class has, so it starts from a type with only that."""
        if (owner, base) not in self._heirs:
            heir = Symbol("", "super", "class", owner, 0, 0, 0, Is.HIDDEN | Is.TYPE, bases=(base,))
            self._heirs[owner, base] = self.add_symbol(heir)
        return Super(InstanceOf(Defined(self._heirs[owner, base])))

    def on_array_access(self, node: Node) -> Expr:
        array = self.visit_field(node, "array")
        self.visit_field(node, "index")
        return Member(array, ELEMENT)

    # Calls.

    def on_method_invocation(self, node: Node, target: Expr = None) -> Expr:
        name = node.child_by_field_name("name")
        if name is None:
            self.visit_children(node)
            return None
        callee: Expr
        if name.start_byte == node.start_byte:
            callee = self.name(name)
        else:
            callee = Member(self._receiver(node), self.text(name))
            if explicit := node.child_by_field_name("type_arguments"):
                callee = Generic(callee, self.type_arguments(explicit))
        call = self.call(callee, name)
        self.pass_arguments(call, node, target)
        return Result(call)

    def pass_arguments(self, call: int, node: Node, target: Expr = None) -> None:
        arguments = node.child_by_field_name("arguments")
        if arguments is None or not arguments.named_child_count:
            return
        found = []
        for place, argument in enumerate(parts(arguments)):
            if argument.type in _TARGETED:
                expected = Expected(call, place)
                found.append(self.value(argument, Intrinsic("targeted", (expected, target)) if target else expected))
            else:
                found.append(self.visit(argument))
        self.calls[call].arguments = tuple(found)

    def on_object_creation_expression(self, node: Node, target: Expr = None) -> Expr:
        written, first, last = node.child_by_field_name("type"), node.child(0), node.named_children[-1:]
        if written is None:
            self.visit_children(node)
            return None
        name = written
        while name.type != "type_identifier" and (inner := parts(name)):
            name = inner[0 if name.type == "generic_type" else -1]
        made = self.type_name(written, None)
        if first is not None and first.is_named:  # `outer.new Inner()`
            made = Member(InRole(self.visit(first), Role.VALUE), self.text(name))
        call = self.call(InRole(made, Role.TYPE), name, Calling.NEW)
        self.pass_arguments(call, node, target)
        if last[0].type != "class_body":
            return Result(call)
        is_diamond = written.type == "generic_type" and not isinstance(made, Generic)
        return self.anonymous_class(last[0], Intrinsic("diamond", (made, target)) if is_diamond and target else made)

    def on_explicit_constructor_invocation(self, node: Node) -> Expr:
        keyword = node.child_by_field_name("constructor")
        if keyword is None or not self.types:
            self.visit_children(node)
            return None
        self.visit_field(node, "object")
        index, superclass = self.types[-1]
        callee = Defined(index) if keyword.type == "this" else InRole(superclass, Role.TYPE)
        self.pass_arguments(self.call(callee, keyword, Calling.DELEGATE), node)
        return None

    # Functions as values.

    def on_lambda_expression(self, node: Node, target: Expr = None) -> Expr:
        index = self.declare("lambda", "function", node, flags=Is.HIDDEN)
        symbol, body = self.symbols[index], node.child_by_field_name("body")
        outer = self.wanted, self.negated, self.pattern_end
        self.wanted, self.negated, self.pattern_end = target and Intrinsic("returned", (target,)), False, END
        with self.inside(index, self.new_scope(index)) as returns:
            symbol.parameters = self.parameters(node.child_by_field_name("parameters"), target)
            if body is not None and body.type == "block":
                self.visit(body)
                if returns:
                    symbol.modifiers = (GIVES_VALUE,)
                elif not any(each.type == "throw_statement" for each in parts(body)[-1:]):
                    symbol.modifiers = (GIVES_NOTHING,)
            elif body is not None:
                returns.append(self.value(body, self.wanted))
                symbol.modifiers = () if body.type in _STATEMENT_EXPRESSIONS else (GIVES_VALUE,)
            symbol.result = common_type(returns)
        self.wanted, self.negated, self.pattern_end = outer
        return Defined(index)

    def parameters(self, node: Node | None, target: Expr = None) -> tuple[Parameter, ...]:
        """Bind parameters in the current scope. Those without a type take it from a lambda's target."""
        found: list[Parameter] = []
        for each in [] if node is None else [node] if node.type == "identifier" else node.named_children:
            name, declared = self.parameter(each)
            if name is None:
                continue
            text = self.text(name)
            self.bind(text, declared or (target and ParameterOf(target, len(found))), roles=Role.VALUE)
            found.append(as_parameter(text, declared, each))
        return tuple(found)

    def parameter(self, node: Node) -> tuple[Node | None, Expr]:
        """Return a parameter's name, and its type as the body sees it."""
        kind = node.type
        if kind == "identifier":
            return node, None
        if kind not in ("formal_parameter", "spread_parameter"):
            return None, None
        self.visit_modifiers(node)
        if kind == "formal_parameter":
            declared = self.declared_type(node.child_by_field_name("type"))
            return node.child_by_field_name("name"), self.with_dimensions(declared, node)
        inner = [each for each in parts(node) if each.type != "modifiers"]
        return inner[-1].child_by_field_name("name"), array_of(self.declared_type(inner[0]))

    def visit_modifiers(self, node: Node) -> None:
        if (first := node.child(0)) and first.type == "modifiers":
            self.visit_children(first)

    def on_method_reference(self, node: Node, target: Expr = None) -> Expr:
        inner, name = parts(node), node.children[-1]
        if not inner:
            return None
        owner = inner[0]
        if owner.type == "array_type":
            array = self.declared_type(owner)
            base = array.type if isinstance(array, InstanceOf) else None
        else:
            base = self.visit(owner)
        if owner.type in ("array_type", "generic_type", "type_identifier", "scoped_type_identifier"):
            base = InRole(base, Role.TYPE)
        if name.type == "new":
            return InRole(base, Role.TYPE)
        method = Intrinsic("referenced", (Member(base, self.text(name)), target))
        self.mention(method, line_of(name), role=Role.CALLABLE)
        return method

    # Operators.

    def on_parenthesized_expression(self, node: Node, target: Expr = None) -> Expr:
        values = [self.value(each, target) for each in parts(node)]
        return values[0] if values else None

    def on_cast_expression(self, node: Node) -> Expr:
        types = [self.declared_type(each) for each in node.children_by_field_name("type")]
        self.value(node.child_by_field_name("value"), either(types))
        return either(types)

    def on_ternary_expression(self, node: Node, target: Expr = None) -> Expr:
        self.visit_field(node, "condition")
        return common_type(
            [self.value(node.child_by_field_name(arm), target) for arm in ("consequence", "alternative")]
        )

    def on_assignment_expression(self, node: Node) -> Expr:
        left = self.visit_field(node, "left")
        self.value(node.child_by_field_name("right"), left)
        return left

    def on_update_expression(self, node: Node) -> Expr:
        return self.on_parenthesized_expression(node)

    def on_unary_expression(self, node: Node) -> Expr:
        if self.code[node.start_byte] != ord("!"):
            return Intrinsic("arithmetic", (self.visit_field(node, "operand"),))
        self.negated = not self.negated
        self.visit_field(node, "operand")
        self.negated = not self.negated
        return _BOOLEAN

    def on_binary_expression(self, node: Node) -> Expr:
        """A chain of one operator is flattened, since generated code has very long ones."""
        operator = operator_of(node)
        operands = []
        left: Node | None = node
        while left is not None and left.type == "binary_expression" and operator_of(left) == operator:
            operands.append(left.child_by_field_name("right"))
            left = left.child_by_field_name("left")
        values = (self.visit(left), *map(self.visit, reversed(operands)))
        if operator in _TESTS:
            return _BOOLEAN
        if operator == "+" and any(type(each) is Literal and each.type == "String" for each in values):
            return Concat(values, "String")
        return Intrinsic("sum" if operator == "+" else "arithmetic", values[:1] if operator in _SHIFTS else values)

    def on_array_creation_expression(self, node: Node) -> Expr:
        made = self.declared_type(node.child_by_field_name("type"))
        for dimensions in node.children_by_field_name("dimensions"):
            self.visit_children(dimensions)
            for _ in range(1 if dimensions.type == "dimensions_expr" else self.text(dimensions).count("[")):
                made = array_of(made)
        self.value(node.child_by_field_name("value"), made)
        return made

    def on_array_initializer(self, node: Node, target: Expr = None) -> Expr:
        element = target and Member(target, ELEMENT)
        for each in node.named_children:
            self.value(each, element)
        return target


def as_parameter(name: str, declared: Expr, node: Node) -> Parameter:
    """A variable-arity parameter takes elements or a whole array, so its type is either, in that order."""
    if node.type == "spread_parameter" and isinstance(declared, InstanceOf) and isinstance(declared.type, Generic):
        return Parameter(name, either((declared.type.arguments[0], declared)), Takes.REST)
    return Parameter(name, declared)
