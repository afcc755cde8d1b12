"""Python's expressions.

Invariant: operators, iteration and subscripts are evaluated through the special methods that they
call, but make no edge, since no call is written.
"""

from tree_sitter import Node

from cgd.facts import (
    END,
    NONE,
    Apply,
    Builtin,
    Call,
    Concat,
    Defined,
    Expected,
    Expr,
    Fallback,
    Generic,
    InstanceOf,
    Intrinsic,
    Item,
    Literal,
    Member,
    Mention,
    Name,
    Result,
    Sequence,
    Super,
    This,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.python.annotations import TYPE_FORMS, Annotations, last_name, subscript_parts
from cgd.languages.walker import literal

_OPERATORS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "|": "__or__", "&": "__and__"}
_SPECIAL_RESULTS = frozenset({"cast", "super", "type", "getattr"})
_UNUSUAL_ARGUMENTS = frozenset({"keyword_argument", "list_splat", "dictionary_splat", "comment", "lambda"})
_QUOTES = b"\"'"
MOST_ITEMS = 200
_BOOLEAN = Literal("bool")


def element(iterable: Expr, *, asynchronous: bool = False) -> Expr:
    if iterable is None:
        return None
    if asynchronous:
        return awaited(Apply(Member(Apply(Member(iterable, "__aiter__")), "__anext__")))
    return Apply(Member(Apply(Member(iterable, "__iter__")), "__next__"))


def awaited(value: Expr) -> Expr:
    return None if value is None else Intrinsic("await", (value,))


def builtin_of(name: str, *arguments: Expr) -> Expr:
    return InstanceOf(Generic(Builtin(name), arguments))


class Expressions(Annotations):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.block_end = END
        """The end of the innermost block that may not run."""
        self.receiver: str | None = None
        """The name of the first parameter of the method around, if any."""
        self.receiver_value: Expr = None
        """What it stands for, unless it was bound anew. All of a class's uses are equal, and so linked once."""
        self.narrowed_attributes: set[str] = set()
        self.expected: Expr = None
        """The declared type that the lambda about to be visited is passed as."""

    def assign(self, target: Node, value: Expr, start: int) -> None:
        raise NotImplementedError

    def narrow(self, condition: Node | None, start: int, until: int, *, holds: bool = True) -> None:
        raise NotImplementedError

    def on_identifier(self, node: Node) -> Expr:
        start = node.start_byte
        text = self.code[start : node.end_byte].decode()
        if text == self.receiver:
            return self.receiver_value or Name(text, self.scope, start)
        name = Name(text, self.scope, start)
        scope = self.scopes[self.scope]
        bindings = scope.names.get(text)
        if not (
            bindings and scope.deferred and len(bindings) == 1 and not bindings[0].traits and bindings[0].symbol < 0
        ):
            # Most names are a function's plain variables, which refer to no symbol and are as simple as can be.
            self.written_names.append(name)
            self.mentions.append(Mention(name, node.start_point[0] + 1, self.source))
        return name

    def on_attribute(self, node: Node) -> Expr:
        member, name = self._attribute(node)
        if member.base is not None:
            self.mentions.append(Mention(member, name.start_point[0] + 1, self.source))
        if member.name in self.narrowed_attributes:
            return Fallback(self.name(node), member)  # Its narrowing is bound under the whole dotted text.
        return member

    def _attribute(self, node: Node) -> tuple[Member, Node]:
        children = node.children
        name = children[-1]
        return Member(self.visit(children[0]), self.code[name.start_byte : name.end_byte].decode()), name

    def on_call(self, node: Node) -> Expr:
        children = node.children
        function, arguments = children[0], children[-1]
        callee: Expr
        match function.type:
            case "attribute":
                callee, function = self._attribute(function)
            case "identifier":
                callee = self.name(function)
            case _:
                callee = self.visit(function)
        index = self.call(callee, function)
        call = self.calls[index]
        if arguments.type != "argument_list":
            call.arguments = (self.visit(arguments),)
        elif arguments.named_child_count:
            self._arguments(index, arguments)
        is_special = getattr(callee, "name", None) in _SPECIAL_RESULTS
        return (is_special and self._special_result(call, arguments)) or Result(index)

    def _arguments(self, index: int, node: Node) -> None:
        call = self.calls[index]
        positional: list[Expr] = []
        keywords = []
        for child in node.named_children:
            kind = child.type
            if kind not in _UNUSUAL_ARGUMENTS and not call.spreads:
                positional.append(self.visit(child))
            elif kind == "keyword_argument":
                parts = child.children
                keyword = self.text(parts[0])
                keywords.append((keyword, self._argument(parts[-1], index, keyword)))
            elif kind in ("list_splat", "dictionary_splat") or (call.spreads and kind != "comment"):
                call.spreads = True
                self.visit(child)
            elif kind != "comment":
                positional.append(self._argument(child, index, len(positional)))
        call.arguments, call.keywords = tuple(positional), tuple(keywords)

    def _argument(self, node: Node, call: int, place: int | str) -> Expr:
        if node.type == "lambda":
            self.expected = Expected(call, place)
        return self.visit(node)

    def _special_result(self, call: Call, arguments: Node) -> Expr:
        """Return the result of a call that no signature can describe."""
        name, given = last_name(call.callee), call.arguments
        if name == "cast" and len(given) == 2:
            is_quoted = isinstance(given[0], Literal)
            return self.annotation(arguments.named_children[0]) if is_quoted else InstanceOf(given[0])
        if not isinstance(call.callee, Name):
            return None
        if name == "super" and given:
            return Super(This(given[0]))
        if name == "super" and self.enclosing_class != NONE:
            own = This(Defined(self.enclosing_class))
            return Super(self.receiver_value or own)
        if name == "type" and len(given) == 1:
            return TypeOf(given[0])
        if name == "getattr" and len(given) > 1 and isinstance(given[1], Literal) and given[1].text:
            return Member(given[0], given[1].text)
        return None

    def on_subscript(self, node: Node) -> Expr:
        base_node, keys = subscript_parts(node)
        if self.text(base_node.named_children[-1] if base_node.type == "attribute" else base_node) in TYPE_FORMS:
            first_call = len(self.calls)
            declared = self.annotation(node)  # The calls in it are the metadata of `Annotated`, for frameworks.
            return Intrinsic("annotation", (declared, *map(Result, range(first_call, len(self.calls)))))
        base = self.visit(base_node)
        values = tuple(map(self.visit, keys))
        if base is None or not keys:
            return None
        if keys[0].type == "slice":
            return base
        key = self.text(keys[0]) if keys[0].type == "integer" else ""
        if isinstance(base, Name | Member) and all(isinstance(value, Name | Member | Intrinsic) for value in values):
            return Intrinsic("subscript", (base, *values))
        return Item(base, int(key) if key.isdecimal() and len(key) < 4 else None, "__getitem__")

    def on_string(self, node: Node) -> Expr:
        text = self.code[node.start_byte : node.end_byte]
        if len(text) > 2 and text[0] in _QUOTES and text[0] != text[1]:  # Most need no look at their parts.
            return literal("str", text[1:-1].decode(errors="replace"))
        children = node.named_children
        if len(children) == 3 and children[1].type == "string_content":
            return literal("str", self.text(children[1]))
        parts = tuple(map(self._string_part, children[1:-1]))
        return Concat(parts, "str") if parts else Literal("str", "")

    def _string_part(self, node: Node) -> Expr:
        if node.type != "interpolation":
            return literal("str", self.text(node))
        values = [self.visit(child) for child in node.named_children]
        return values[0] if values else None

    def on_concatenated_string(self, node: Node) -> Expr:
        return Concat(tuple(map(self.visit, node.named_children))[:MOST_ITEMS], "str")

    def on_integer(self, node: Node) -> Expr:
        return literal("int", self.text(node))

    def on_float(self, node: Node) -> Expr:
        return literal("float", self.text(node))

    def on_true(self, node: Node) -> Expr:
        return Literal("bool", self.text(node))

    on_false = on_true

    def on_comment(self, node: Node) -> Expr:
        return None

    def _items(self, node: Node) -> tuple[Expr, ...]:
        return tuple([self.visit(child) for child in node.named_children if child.type != "comment"][:MOST_ITEMS])

    def on_tuple(self, node: Node) -> Expr:
        return Sequence(self._items(node), "tuple")

    on_expression_list = on_tuple

    def on_list(self, node: Node) -> Expr:
        return Sequence(self._items(node), "list")

    def on_set(self, node: Node) -> Expr:
        return Sequence(self._items(node), "set")

    def on_list_splat(self, node: Node) -> Expr:
        return element(either(self._items(node)))

    def on_pair(self, node: Node) -> Expr:
        return Sequence(self._items(node))

    def on_dictionary(self, node: Node) -> Expr:
        pairs = [each for each in self._items(node) if isinstance(each, Sequence) and len(each.items) == 2][:8]
        return builtin_of("dict", *(either(pair.items[side] for pair in pairs) for side in (0, 1)))

    def on_parenthesized_expression(self, node: Node) -> Expr:
        return either(self._items(node))

    def on_await(self, node: Node) -> Expr:
        return awaited(either(self._items(node)))

    def on_boolean_operator(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        first = self.visit(left)
        is_and = (operator := node.child_by_field_name("operator")) is not None and operator.type == "and"
        if right is not None:
            self.narrow(left, right.start_byte, right.end_byte, holds=is_and)
        second = self.visit(right)
        return second if is_and else either((first, second))

    def on_conditional_expression(self, node: Node) -> Expr:
        parts = [child for child in node.named_children if child.type != "comment"]
        if len(parts) != 3:
            return either(self._items(node))
        self.visit(parts[1])
        self.narrow(parts[1], parts[0].start_byte, parts[0].end_byte)
        return either((self.visit(parts[0]), self.visit(parts[2])))

    def on_not_operator(self, node: Node) -> Expr:
        self.visit_children(node)
        return _BOOLEAN

    on_comparison_operator = on_not_operator

    def on_binary_operator(self, node: Node) -> Expr:
        left, right = self.visit_field(node, "left"), self.visit_field(node, "right")
        operator = node.child_by_field_name("operator")
        symbol = operator.type if operator else ""
        if isinstance(left, Literal | Concat) and left.type == "str":
            parts = left.parts if isinstance(left, Concat) else (left,)
            return Concat((*parts, right)[:MOST_ITEMS] if symbol == "+" else (None,), "str")
        if left is None or symbol not in _OPERATORS:
            return None
        if symbol == "+":  # Frameworks join lists of routes and parts of paths.
            return Apply(Member(left, "__add__"), (right,))
        return Intrinsic("or", (left, right)) if symbol == "|" else Apply(Member(left, _OPERATORS[symbol]))

    def on_named_expression(self, node: Node) -> Expr:
        value = self.visit_field(node, "value")
        self.assign(node.named_children[0], value, node.end_byte)
        return value

    def _comprehension(self, node: Node) -> Expr:
        body = node.child_by_field_name("body")
        outer_end, self.block_end = self.block_end, END
        with self.inside(scope=self.new_scope()):
            for clause in node.named_children:
                if clause.type == "for_in_clause":
                    self._for_clause(clause)
                elif clause.type == "if_clause" and body is not None and clause.named_child_count:
                    self.visit_children(clause)
                    self.narrow(clause.named_children[0], body.start_byte, body.end_byte)
            value = self.visit(body)
        self.block_end = outer_end
        return value

    def _for_clause(self, clause: Node) -> None:
        first_scope = not self.scopes[self.scope].names
        with self.inside(scope=self.scopes[self.scope].parent if first_scope else NONE):
            iterable = either(map(self.visit, clause.children_by_field_name("right")))
        if target := clause.child_by_field_name("left"):
            self.assign(target, element(iterable, asynchronous=clause.children[0].type == "async"), 0)

    def on_list_comprehension(self, node: Node) -> Expr:
        return builtin_of("list", self._comprehension(node))

    def on_set_comprehension(self, node: Node) -> Expr:
        return builtin_of("set", self._comprehension(node))

    def on_generator_expression(self, node: Node) -> Expr:
        return builtin_of("Generator", self._comprehension(node))

    def on_dictionary_comprehension(self, node: Node) -> Expr:
        pair = self._comprehension(node)
        return builtin_of("dict", *(pair.items if isinstance(pair, Sequence) else ()))
