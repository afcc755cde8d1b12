"""Rust's expressions.

Invariant: a call is recorded before its arguments, so that a closure among them can ask what the
callee gives it. An operator, an index or a `?` gives a type, and makes no edge.
"""

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Apply,
    Binding,
    Defined,
    Expected,
    Expr,
    Fallback,
    Generic,
    InRole,
    InstanceOf,
    Intrinsic,
    Is,
    Item,
    Literal,
    Member,
    Name,
    Parameter,
    ParameterOf,
    Result,
    Role,
    Sequence,
)
from cgd.languages.rust.paths import parts, standard_of, word
from cgd.languages.rust.patterns import Patterns, common
from cgd.languages.rust.terms import BY_REFERENCE, INTEGER, last_name
from cgd.languages.walker import line_of, literal

_OPERATORS = {
    "+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem", "&": "bitand", "|": "bitor", "^": "bitxor",
    "<<": "shl", ">>": "shr",
}  # fmt: skip
_RANGES = {"x..x": "Range", "x..": "RangeFrom", "..x": "RangeTo", "..=x": "RangeToInclusive", "..": "RangeFull"}
_INSERTIONS = ("push", "push_back", "push_front", "insert")
_SUFFIXES = ("usize", "isize", "u128", "i128", "u64", "i64", "u32", "i32", "u16", "i16", "u8", "i8")
_BOOL = Literal("bool")


def unwrapped(value: Expr) -> Expr:
    """Return what an `Option` or `Result` holds."""
    return value and Apply(Member(value, "unwrap"))


class Expressions(Patterns):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.in_macro_definition = False

    def on_identifier(self, node: Node) -> Expr:
        name = self.name(node)
        self.mention(name, line_of(node))
        return name

    def on_self(self, node: Node) -> Expr:
        return self.name(node)

    def on_scoped_identifier(self, node: Node) -> Expr:
        return self.mentioned(node, Role.VALUE)

    def on_generic_function(self, node: Node) -> Expr:
        return self.with_arguments(self.visit_field(node, "function"), node)

    def on_field_expression(self, node: Node) -> Expr:
        base, field = self.visit_field(node, "value"), node.child_by_field_name("field")
        if base is None or field is None:
            return None
        member = Member(base, self.text(field))
        if field.type == "integer_literal":
            return Fallback(member, Item(base, int(member.name))) if member.name.isdecimal() else None
        self.mention(member, line_of(field))
        return member

    # Calls.

    def _here(self) -> Expr:
        """Mark the scope whose traits a call sees. Those of a macro's body are its callers', so not known."""
        return None if self.in_macro_definition else Name("", self.scope, 0)

    def on_call_expression(self, node: Node) -> Expr:
        wanted = self.wanted.pop(node.id, None)
        written = node.child_by_field_name("function")
        function = (
            written.child_by_field_name("function") if written and written.type == "generic_function" else written
        )
        if written is None or function is None:
            self.visit_children(node)
            return None
        callee, name_node = self._callee(function)
        index = self.call(callee, name_node)
        call = self.calls[index]
        name = last_name(callee)
        held = unwrapped(wanted) if name in ("Ok", "Some") else None
        if name == "Err" and wanted is not None:
            held = Apply(Member(wanted, "unwrap_err"))
        call.arguments = tuple(
            self.visit_as(argument, held or Expected(index, place))
            for place, argument in enumerate(parts(node.child_by_field_name("arguments")))
        )
        if type(callee) is Member:
            call.callee = self._selected(callee, function, call.arguments, wanted)
        if written is not function:
            call.callee = self.with_arguments(call.callee, written)
        return self._value_of_call(index, callee, wanted)

    def _value_of_call(self, index: int, callee: Expr, wanted: Expr) -> Expr:
        """Deal with the standard methods whose results no signature in the prelude can give."""
        call, name = self.calls[index], last_name(callee)
        given = call.callee.arguments[0] if type(call.callee) is Generic else None
        if name in ("into", "default") and wanted is not None:
            return Fallback(Result(index), wanted)
        if name in ("from", "from_iter") and type(callee) is Member and type(callee.base) is InRole:
            return Fallback(Result(index), InstanceOf(callee.base))
        if type(callee) is not Member or type(callee.base) is InRole or callee.base is None or call.arguments:
            return Result(index)
        if name == "collect" and given is not None:
            return Intrinsic("annotated", (given, Result(index)))
        if name == "flatten":
            return Fallback(Result(index), Intrinsic("flatten", (callee.base,)))
        if name == "to_string":
            call.callee = Intrinsic("forwarded", (callee.base, self._here(), callee))
            return Literal("String")
        if name == "parse" and (parsed := given or unwrapped(wanted)):
            call.callee = Generic(Intrinsic("forwarded", (parsed, self._here(), callee)), (parsed,) * bool(given))
        return Result(index)

    def _callee(self, function: Node) -> tuple[Expr, Node]:
        if function.type == "field_expression" and (field := function.child_by_field_name("field")):
            base = self.visit_field(function, "value")
            if field.type == "integer_literal":
                return None, field
            return Member(base, self.text(field)), field
        if function.type in ("identifier", "scoped_identifier"):
            return self.path(function), function.child_by_field_name("name") or function
        return InRole(self.visit(function), Role.VALUE), function

    def _selected(self, member: Member, function: Node, arguments: tuple[Expr, ...], wanted: Expr) -> Expr:
        """Wrap a callee in what the choice among traits and `impl` blocks needs: see `selection`."""
        if function.type != "field_expression":
            first = arguments[0] if arguments else None
            # In a trait's `fn abs(self)`, `f32::abs(self)` is the inherent namesake, so no trait is offered.
            delegates = member.name == self.symbols[self.source].name and type(first) is Name and first.name == "self"
            return Intrinsic("path", (None if delegates else self._here(), first, wanted, member))
        if member.name == "into" and wanted is not None:
            return Intrinsic("into", (wanted, self._here(), member))
        if member.name in _INSERTIONS and arguments and (variable := self._unfinished(member.base)):
            variable.value = Intrinsic("holding", (variable.value, *arguments))
        if member.base is None:
            return member
        is_reference = self.code.startswith(b"(&", function.start_byte) and type(member.base) is not Result
        mark = BY_REFERENCE * (is_reference or self._variable(member.base) in self.references)
        return Intrinsic("method", (word(f"{mark}{len(arguments)}"), self._here(), member))

    def _variable(self, name: Expr) -> Binding | None:
        scope = self.scope
        while type(name) is Name and scope != NONE:
            if bindings := self.scopes[scope].names.get(name.name):
                return bindings[-1]
            scope = self.scopes[scope].parent
        return None

    def _unfinished(self, name: Expr) -> Binding | None:
        """Return the variable that a name stands for, if nothing has yet been used to complete its type."""
        variable = self._variable(name)
        if variable not in self.unfinished:
            return None
        self.unfinished.remove(variable)
        return variable

    def on_assignment_expression(self, node: Node) -> Expr:
        target = self.visit_field(node, "left")
        value = self.visit_as(node.child_by_field_name("right"), target if type(target) is Member else None)
        if value is not None and (variable := self._unfinished(target)):
            variable.value = common([variable.value, value])
        return None

    def on_struct_expression(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        index = self.call(InRole(self.path(name), Role.TYPE), name or node)
        call = self.calls[index]
        keywords = []
        for field in parts(node.child_by_field_name("body")):
            inner = parts(field)
            if field.type == "base_field_initializer":
                call.spreads = True
                self.visit_as(inner[0] if inner else None, Result(index))
            elif inner:
                key = self.text(inner[0])
                self.mention(Member(Result(index), key), line_of(inner[0]))
                keywords.append((key, self.visit_as(inner[-1], Expected(index, key))))
        call.keywords = tuple(keywords)
        return Result(index)

    def on_closure_expression(self, node: Node) -> Expr:
        wanted = self.wanted.pop(node.id, None)
        index = self.declare("closure", "function", node, flags=Is.HIDDEN)
        listed = node.child_by_field_name("parameters")
        parameters: list[Parameter] = []
        outer = self.result
        with self.inside(index, self.new_scope(index)) as returns:
            for each in listed.children if listed else ():
                if (each.is_named and not each.is_extra) or each.type == "_":
                    declared = self.visit_field(each, "type") if each.type == "parameter" else None
                    value = declared or (wanted and ParameterOf(wanted, len(parameters)))
                    target = each.child_by_field_name("pattern") if each.type == "parameter" else each
                    self.pattern(target, value, each.end_byte)
                    name = self.text(target) if target and target.type == "identifier" else ""
                    parameters.append(Parameter(name, declared))
            self.result = self.visit_field(node, "return_type")
            value = self.visit_as(node.child_by_field_name("body"), self.result)
            self.symbols[index].result = self.result or common([value, *returns])
        self.symbols[index].parameters, self.result = tuple(parameters), outer
        return Defined(index)

    # Forms that pass a value on.

    def on_parenthesized_expression(self, node: Node) -> Expr:
        values = [self.visit(child) for child in parts(node)]
        return values[-1] if values else None

    on_unsafe_block = on_const_block = on_parenthesized_expression

    def on_reference_expression(self, node: Node) -> Expr:
        return self.visit_as(node.child_by_field_name("value"), self.wanted.pop(node.id, None))

    def on_async_block(self, node: Node) -> Expr:
        return standard_of("Future", self.on_parenthesized_expression(node))

    def on_await_expression(self, node: Node) -> Expr:
        return (value := self.on_parenthesized_expression(node)) and Intrinsic("await", (value,))

    def on_try_expression(self, node: Node) -> Expr:
        wanted = self.wanted.pop(node.id, None)
        return unwrapped(self.visit_as(node.named_child(0), wanted and standard_of("Result", wanted)))

    def on_type_cast_expression(self, node: Node) -> Expr:
        self.visit_field(node, "value")
        return self.visit_field(node, "type")

    def on_unary_expression(self, node: Node) -> Expr:
        value = self.on_parenthesized_expression(node)
        operator = self.code[node.start_byte : node.start_byte + 1]
        if value is None:
            return None
        if operator != b"*":
            return Intrinsic("operator", (value, word("neg" if operator == b"-" else "not")))
        if self.code.startswith(b"**", node.start_byte):
            return Intrinsic("*", (value, word("surely")))
        return value if type(value) is Name and value.name == "self" else Intrinsic("*", (value,))

    def on_binary_expression(self, node: Node) -> Expr:
        left = self.visit_field(node, "left")
        self.visit_field(node, "right")
        operator = node.child_by_field_name("operator")
        method = _OPERATORS.get(operator.type) if operator else None
        if method is None:
            return _BOOL
        # A chain of operators is taken to keep one type, so that its length does not show in the facts.
        is_chain = type(left) is Intrinsic and left.name == "operator"
        return left if left is None or is_chain else Intrinsic("operator", (left, word(method)))

    def on_index_expression(self, node: Node) -> Expr:
        children = parts(node)
        values = [self.visit(child) for child in children]
        if not values or values[0] is None:
            return None
        if children[-1].type == "range_expression":
            return Intrinsic("slice", (values[0],))
        return Apply(Member(values[0], "index"), tuple(values[1:]))

    # Values that are written out.

    def on_range_expression(self, node: Node) -> Expr:
        shape = "".join("x" if child.is_named else child.type for child in node.children if not child.is_extra)
        return standard_of(_RANGES.get(shape, "RangeInclusive"), common([self.visit(end) for end in parts(node)][::-1]))

    def on_tuple_expression(self, node: Node) -> Expr:
        return Sequence(tuple(map(self.visit, parts(node))))

    def on_array_expression(self, node: Node) -> Expr:
        items = [self.visit(child) for child in parts(node)]
        return standard_of("slice", common(items[: 1 if node.child_by_field_name("length") else 2]))

    def on_string_literal(self, node: Node) -> Expr:
        text = self.text(node)
        if text.startswith("b"):
            return standard_of("slice", Literal("u8"))
        return literal("str", text[text.find('"') + 1 : text.rfind('"')])

    on_raw_string_literal = on_string_literal

    def on_integer_literal(self, node: Node) -> Expr:
        text = self.text(node)
        suffix = next(each for each in _SUFFIXES if text.endswith(each)) if text.endswith(_SUFFIXES) else INTEGER
        return literal(suffix, text)

    def on_float_literal(self, node: Node) -> Expr:
        return literal("f32" if self.text(node).endswith("f32") else "f64", self.text(node))

    def on_char_literal(self, node: Node) -> Expr:
        return Literal("u8" if self.code.startswith(b"b", node.start_byte) else "char")

    def on_boolean_literal(self, node: Node) -> Expr:
        return _BOOL
