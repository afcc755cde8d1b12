"""C#'s expressions.

Invariant: an expression stands for its static type. Those whose type depends on where they stand
(a lambda, `new()`) are given a `target`: a value of the type that is wanted there.
"""

from tree_sitter import Node

from cgd.facts import (
    END,
    Apply,
    Bound,
    Builtin,
    Calling,
    Concat,
    Expected,
    Expr,
    Extended,
    Fallback,
    Generic,
    InRole,
    InstanceOf,
    Intrinsic,
    Literal,
    Member,
    Name,
    Result,
    Role,
    Sequence,
    Super,
    This,
    TypeOf,
)
from cgd.languages.csharp.type_syntax import TypeSyntax, array_of, last_name
from cgd.languages.csharp.words import AWAITED, BOOLEAN, ELEMENT, INDEXER, ITEM, with_arity
from cgd.languages.walker import child_of, line_of, literal, operator_chain, parts

NULL = Intrinsic("null")
_TESTS = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||"))
_TARGETED = frozenset((
    "lambda_expression", "anonymous_method_expression", "implicit_object_creation_expression", "switch_expression",
    "parenthesized_expression", "conditional_expression", "initializer_expression", "collection_expression",
    "arrow_expression_clause", "binary_expression",
))  # fmt: skip
_NUMBER_SUFFIXES = {"ul": "UInt64", "lu": "UInt64", "l": "Int64", "u": "UInt32"}
_REAL_SUFFIXES = {"f": "Single", "m": "Decimal"}


def first_known(options: list[Expr]) -> Expr:
    """Return the type of an expression that has the value of one of several."""
    distinct = tuple(dict.fromkeys(each for each in options if each not in (None, NULL)))
    return Intrinsic("common", distinct) if len(distinct) > 1 else distinct[0] if distinct else None


class Expressions(TypeSyntax):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "csharp")
        self.own_type: Expr = None
        """The innermost type around the node."""
        self.namespace_scope = 0
        """Where the search for an extension starts."""
        self.block_end = END
        """Where a variable that an expression declares ceases to be in scope."""
        self._tested: Expr = None
        """What stands before the innermost `?.`."""

    def value(self, node: Node | None, target: Expr) -> Expr:
        if node is None or node.type not in _TARGETED:
            return self.visit(node)
        found: Expr = getattr(self, f"on_{node.type}")(node, target)
        return found

    def bind_designation(self, node: Node | None, value: Expr) -> None:
        """Bind the variables that an expression or a pattern declares, taking the value apart if they are several."""
        if node is not None and node.type == "identifier":
            self.bind(self.word(node), value, start=node.start_byte, until=self.block_end, traits=Bound.NARROWING)
        elif node is not None:
            whole = self.shared(value)
            for place, each in enumerate(parts(node)):
                self.bind_designation(each, Member(whole, f"{ITEM}{place}"))

    # Literals.

    def on_string_literal(self, node: Node) -> Expr:
        return literal("String", self.text(node).removeprefix("@").strip('"'))

    on_verbatim_string_literal = on_raw_string_literal = on_string_literal

    def on_interpolated_string_expression(self, node: Node) -> Expr:
        pieces: list[Expr] = []
        for each in node.named_children:
            if each.type == "string_content":
                pieces.append(literal("String", self.text(each)))
            elif each.type == "interpolation":
                pieces += [self.visit(inner) for inner in parts(each) if not inner.type.startswith("interpolation")]
        return Concat(tuple(pieces), "String")

    def on_integer_literal(self, node: Node) -> Expr:
        text = self.text(node)
        return literal(_NUMBER_SUFFIXES.get(text[len(text.rstrip("uUlL")) :].lower(), "Int32"), text)

    def on_real_literal(self, node: Node) -> Expr:
        text = self.text(node)
        return literal(_REAL_SUFFIXES.get(text[-1:].lower(), "Double"), text)

    def on_character_literal(self, node: Node) -> Expr:
        return Literal("Char")

    def on_boolean_literal(self, node: Node) -> Expr:
        return Literal("Boolean", self.text(node))

    def on_null_literal(self, node: Node) -> Expr:
        return NULL

    def on_typeof_expression(self, node: Node) -> Expr:
        return InstanceOf(Generic(Builtin("Type"), (self.declared_type(node.child_by_field_name("type")),)))

    def on_default_expression(self, node: Node) -> Expr:
        return self.declared_type(node.child_by_field_name("type"))

    # Names and members.

    def visit(self, node: Node | None) -> Expr:
        """`this` and `base` are not named nodes, so they have no handlers."""
        if node is None or node.is_named:
            return super().visit(node)
        this = self.own_type and This(self.own_type)
        return Super(this) if node.type == "base" else this if node.type == "this" else None

    def on_identifier(self, node: Node) -> Expr:
        name = self.name_at(self.word(node), node)
        self.mention(name, line_of(node))
        return name

    def _receiver(self, node: Node) -> Expr:
        return self._tested if "binding" in node.type else self.visit_field(node, "expression")

    def on_member_access_expression(self, node: Node) -> Expr:
        base, written = self._receiver(node), node.child_by_field_name("name")
        if written is None:
            return None
        name, arguments = self.split_generic(written)
        member = Member(base, with_arity(self.word(name), len(arguments)))
        self.mention(member, line_of(name))
        return Generic(member, arguments) if arguments else member

    on_member_binding_expression = on_member_access_expression

    def on_conditional_access_expression(self, node: Node) -> Expr:
        tested = self.visit_field(node, "condition")
        outer, self._tested = self._tested, Intrinsic("not null", (tested,))
        found = self.visit(parts(node)[-1])
        self._tested = outer
        return found

    def on_element_access_expression(self, node: Node) -> Expr:
        base, listed = self.shared(self._receiver(node)), node.child_by_field_name("subscript") or node
        written = [parts(each)[-1] for each in parts(listed) if parts(each)]
        arguments = tuple(map(self.visit, written))
        if written and written[0].type == "range_expression":
            return base
        self.mention(Intrinsic("indexer", (Member(base, INDEXER), *arguments)), line_of(listed))
        return Apply(Member(base, INDEXER), arguments)

    on_element_binding_expression = on_element_access_expression

    # Calls.

    def on_invocation_expression(self, node: Node) -> Expr:
        function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if function is None or arguments is None:
            self.visit_children(node)
            return None
        if function.type == "identifier" and self.text(function) == "nameof":
            self.visit_children(arguments)
            return literal("String", self.text(last_name(arguments)))
        is_member = function.type in ("member_access_expression", "member_binding_expression")
        written = function.child_by_field_name("name") if is_member else function
        if written is None or written.type not in ("identifier", "generic_name"):
            call = self.call(self.visit(function), arguments)
        else:
            base = self._receiver(function) if is_member else None
            name, given = self.split_generic(written)
            call, text = self.call(None, name), self.word(name)
            callee: Expr
            if not is_member:
                callee = self.name_at(text, name)
            elif base is None or isinstance(base, Super):
                callee = Member(base, text)
            else:
                callee = Extended(base, text, Name(text, self.namespace_scope), call)
            self.calls[call].callee = Generic(callee, given) if given else callee
        self.pass_arguments(call, arguments)
        return Result(call)

    def pass_arguments(self, call: int, listed: Node | None) -> None:
        """An argument that follows a named one is in its own place, so the named one is too."""
        given: list[tuple[str, Expr]] = []
        for place, argument in enumerate(parts(listed) if listed else ()):
            name, inner = argument.child_by_field_name("name"), argument.children[-1:]
            keyword = self.word(name) if name else ""
            expected = Expected(call, keyword or place)
            if inner and inner[0].type == "declaration_expression":
                given.append((keyword, self.on_declaration_expression(inner[0], expected)))
            else:
                given.append((keyword, self.value(inner[0], expected) if inner else None))
        count = max((place + 1 for place, (keyword, _) in enumerate(given) if not keyword), default=0)
        self.calls[call].arguments = tuple(value for _, value in given[:count])
        self.calls[call].keywords = tuple(given[count:])

    def on_declaration_expression(self, node: Node, value: Expr = None) -> Expr:
        declared = self.declared_type(node.child_by_field_name("type"))
        self.bind_designation(parts(node)[-1], declared or value)
        return declared

    def on_object_creation_expression(self, node: Node) -> Expr:
        written = node.child_by_field_name("type")
        if written is None:
            self.visit_children(node)
            return None
        return self._make(node, InRole(self.type_name(written, None), Role.TYPE), last_name(written))

    def on_implicit_object_creation_expression(self, node: Node, target: Expr = None) -> Expr:
        """Its value is left unknown, since as an argument it waits for the choice of overload."""
        self._make(node, TypeOf(Intrinsic("not null", (target,))), node)
        return None

    def _make(self, node: Node, made: Expr, name: Node) -> Expr:
        call = self.call(made, name, Calling.NEW)
        self.pass_arguments(call, child_of(node, "argument_list"))
        if initializer := child_of(node, "initializer_expression"):
            self._fill(initializer, Result(call))
        return Result(call)

    def on_initializer_expression(self, node: Node, target: Expr = None) -> Expr:
        """An array's; `_fill` reads an object's."""
        for each in parts(node):
            self.value(each, target and Member(target, ELEMENT))
        return target

    def _add(self, collection: Expr, item: Node) -> None:
        """An item of a collection initializer is a call of `Add`."""
        call = self.call(None, item)
        self.calls[call].callee = Extended(collection, "Add", Name("Add", self.namespace_scope), call)
        given = parts(item) if item.type == "initializer_expression" else [item]
        self.calls[call].arguments = tuple(self.value(each, Expected(call, place)) for place, each in enumerate(given))

    def _fill(self, initializer: Node, target: Expr) -> None:
        for each in parts(initializer):
            left = each.child_by_field_name("left") if each.type == "assignment_expression" else None
            if left is None:
                self._add(target, each)
            elif left.type == "identifier":
                self._initialise(target, left, each.child_by_field_name("right"))
            else:
                self.visit_children(left)
                self.value(each.child_by_field_name("right"), Apply(Member(target, INDEXER), (None,)))

    def _initialise(self, owner: Expr, name: Node, value: Node | None) -> None:
        member = Member(owner, self.word(name))
        self.mention(member, line_of(name))
        if value is not None and value.type == "initializer_expression":
            self._fill(value, member)
        else:
            self.value(value, member)

    def on_with_expression(self, node: Node) -> Expr:
        original = self.shared(self.visit(node.child(0)))
        for each in node.named_children:
            if each.type == "with_initializer" and (inner := parts(each)):
                self._initialise(original, inner[0], inner[-1])
        return original

    # Collections and tuples.

    def on_collection_expression(self, node: Node, target: Expr = None) -> Expr:
        element = target and Member(target, ELEMENT)
        written = [inner for each in parts(node) for wrapper in parts(each) for inner in parts(wrapper)]
        return Sequence(tuple(self.value(each, element) for each in written))

    def on_array_creation_expression(self, node: Node) -> Expr:
        made = self.declared_type(node.child_by_field_name("type"))
        self.value(child_of(node, "initializer_expression"), made)
        return made

    on_stackalloc_expression = on_array_creation_expression

    def on_implicit_array_creation_expression(self, node: Node) -> Expr:
        return array_of(first_known([self.visit(each) for listed in parts(node) for each in parts(listed)][:4]))

    def on_tuple_expression(self, node: Node) -> Expr:
        items = [(each.child_by_field_name("name"), each.children[-1]) for each in parts(node) if each.children]
        return self.anonymous(node, [(name or _implied_name(item), self.visit(item)) for name, item in items])

    def on_anonymous_object_creation_expression(self, node: Node) -> Expr:
        fields: list[tuple[Node | None, Expr]] = []
        name = None
        for each in parts(node):
            if each.next_sibling is not None and each.next_sibling.type == "=":
                name = each
            else:
                fields.append((name or _implied_name(each), self.visit(each)))
                name = None
        return self.anonymous(node, fields)

    # Operators.

    def on_parenthesized_expression(self, node: Node, target: Expr = None) -> Expr:
        values = [self.value(each, target) for each in node.children if each.is_named or each.type == "this"]
        return next(filter(None, values), None)

    on_arrow_expression_clause = on_postfix_unary_expression = on_parenthesized_expression
    on_checked_expression = on_ref_expression = on_prefix_unary_expression = on_parenthesized_expression

    def on_await_expression(self, node: Node) -> Expr:
        return Member(self.on_parenthesized_expression(node), AWAITED)

    def on_cast_expression(self, node: Node) -> Expr:
        declared = self.declared_type(node.child_by_field_name("type"))
        self.value(node.child_by_field_name("value"), declared)
        return declared

    def on_as_expression(self, node: Node) -> Expr:
        self.visit_field(node, "left")
        return self.declared_type(node.child_by_field_name("right"))

    def on_is_expression(self, node: Node) -> Expr:
        self.on_as_expression(node)
        return BOOLEAN

    def on_conditional_expression(self, node: Node, target: Expr = None) -> Expr:
        self.visit_field(node, "condition")
        arms = [node.child_by_field_name(arm) for arm in ("consequence", "alternative")]
        return first_known([self.value(arm, target) for arm in arms])

    def on_assignment_expression(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is not None and left.type in ("declaration_expression", "tuple_expression"):
            self.deconstruct(left, self.visit(right))
            return None
        assigned = self.shared(self.visit(left))
        self.value(right, assigned)
        return assigned

    def deconstruct(self, node: Node, value: Expr) -> None:
        if node.type == "declaration_expression":
            self.on_declaration_expression(node, value)
        elif node.type == "tuple_expression":
            whole = self.shared(value)
            for place, each in enumerate(parts(node)):
                self.deconstruct((each.children or [each])[-1], Member(whole, f"{ITEM}{place}"))
        else:
            self.visit(node)

    def on_binary_expression(self, node: Node, target: Expr = None) -> Expr:
        operator, operands = operator_chain(node)
        if operator == "??":
            first = self.shared(Intrinsic("not null", (self.visit(operands[0]),)))
            return first_known([first, *(self.value(each, Fallback(first, target)) for each in operands[1:])])
        values = tuple(map(self.visit, operands))
        if operator in _TESTS:
            return BOOLEAN
        if operator == "+" and any(type(each) is Literal and each.type == "String" for each in values):
            return Concat(values, "String")
        return Intrinsic("operator", (Literal("String", operator), *values))


def _implied_name(node: Node) -> Node | None:
    return last_name(node) if node.type in ("identifier", "member_access_expression") else None
