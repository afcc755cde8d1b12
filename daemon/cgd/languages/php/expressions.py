"""PHP's expressions.

Invariant: a variable and a property are named with their `$`, so they never meet a method or a
constant. A call whose name is computed has no callee, and makes no edge.
"""

import posixpath

from tree_sitter import Node

from cgd.facts import (
    Calling,
    Concat,
    Edge,
    Expected,
    Expr,
    Fallback,
    Imported,
    InRole,
    InstanceOf,
    Intrinsic,
    Literal,
    Member,
    Result,
    Role,
    Sequence,
    Super,
)
from cgd.languages.builder import either
from cgd.languages.php.names import ARRAY, NAMES
from cgd.languages.php.types import Types
from cgd.languages.walker import child_of, line_of, literal, parts

_CLOSURES = frozenset(("anonymous_function", "arrow_function"))
_TEXT = frozenset(("string_content", "escape_sequence", "nowdoc_string"))
_MOST_ITEMS = 64
_LONGEST_NARROWED = 100


class Expressions(Types):
    def closure(self, node: Node, target: Expr) -> Expr:
        raise NotImplementedError

    def anonymous_class(self, node: Node) -> Expr:
        raise NotImplementedError

    # Literals.

    def on_string(self, node: Node) -> Expr:
        return literal("string", self.text(node)[1:-1])

    def on_encapsed_string(self, node: Node) -> Expr:
        inner = parts(node)
        if all(each.type in _TEXT for each in inner):
            return literal("string", "".join(map(self.text, inner)))
        pieces = [literal("string", self.text(each)) if each.type in _TEXT else self.visit(each) for each in inner]
        return Concat(tuple(pieces), "string")

    on_heredoc_body = on_nowdoc_body = on_encapsed_string

    def on_heredoc(self, node: Node) -> Expr:
        return self.visit_field(node, "value")

    on_nowdoc = on_heredoc

    def on_integer(self, node: Node) -> Expr:
        return literal(node.type, self.text(node))

    on_float = on_boolean = on_integer

    def on_array_creation_expression(self, node: Node) -> Expr:
        written = parts(node)
        items = tuple(map(self.visit, written))
        if len(items) == 2 and isinstance(items[1], Literal) and items[1].type == "string" and items[1].text:
            holder = self.text(written[0])
            if holder == "$this" or holder.endswith("::class"):
                self.mention(Member(items[0], items[1].text), line_of(written[1]), role=Role.CALLABLE)
        return Sequence(items[:_MOST_ITEMS], ARRAY)

    def on_array_element_initializer(self, node: Node) -> Expr:
        values = tuple(map(self.visit, parts(node)))
        return Intrinsic("entry", values) if len(values) > 1 else values[0] if values else None

    def on_variadic_unpacking(self, node: Node) -> Expr:
        return Intrinsic("element", (self.on_parenthesized_expression(node),))

    # Names and members.

    def _as_narrowed(self, node: Node, value: Expr) -> Expr:
        """A test of an expression's class binds its very text, as if it were a variable."""
        is_short = node.end_byte - node.start_byte < _LONGEST_NARROWED
        is_narrowed = is_short and self.text(node) in self.scopes[self.scope].names
        return Fallback(self.name(node), value) if is_narrowed else value

    def on_variable_name(self, node: Node) -> Expr:
        name = self.name(node)
        return self._as_narrowed(node, self.this()) if name.name == "$this" else name

    def on_name(self, node: Node) -> Expr:
        constant = self.global_name(self.text(node), Role.VALUE)
        self.mention(constant, line_of(node))
        return constant

    on_qualified_name = on_relative_name = on_name

    def on_named_type(self, node: Node) -> Expr:
        return self.declared_type(node)

    def on_named_label_statement(self, node: Node) -> Expr:
        """A label is not a constant."""
        return None

    on_goto_statement = on_named_label_statement

    def scope_of(self, node: Node | None) -> Expr:
        """Return what stands before `::`."""
        if node is None or node.type not in NAMES:
            return self.visit(node)
        written = self.text(node)
        return Super(self.this()) if written.lower() == "parent" else self.class_named(written, line_of(node))

    def _member(self, base: Expr, text: str, name: Node) -> Expr:
        member = Member(base, text)
        self.mention(member, line_of(name))
        return member

    def on_member_access_expression(self, node: Node) -> Expr:
        base, name = self.visit_field(node, "object"), node.child_by_field_name("name")
        if name is None or name.type != "name":
            self.visit(name)
            return None
        return self._as_narrowed(node, self._member(base, f"${self.text(name)}", name))

    on_nullsafe_member_access_expression = on_member_access_expression

    def on_scoped_property_access_expression(self, node: Node) -> Expr:
        base, name = self.scope_of(node.child_by_field_name("scope")), node.child_by_field_name("name")
        return self._member(base, self.text(name), name) if name else None

    def on_class_constant_access_expression(self, node: Node) -> Expr:
        base, name = self.scope_of(node.child(0)), node.children[-1]
        return base if self.text(name).lower() == "class" else self._member(base, self.text(name), name)

    def on_subscript_expression(self, node: Node) -> Expr:
        values = [self.visit(each) for each in parts(node)]
        return self._as_narrowed(node, Intrinsic("offset", (values[0],))) if values else None

    # Calls.

    def on_function_call_expression(self, node: Node) -> Expr:
        function = node.child_by_field_name("function")
        if function is not None and function.type in NAMES:
            return self._call(self.global_name(self.text(function), Role.CALLABLE), function, node)
        return self._call(InRole(self.visit(function), Role.VALUE), function or node, node)

    def on_member_call_expression(self, node: Node) -> Expr:
        scope, name = node.child_by_field_name("scope"), node.child_by_field_name("name")
        base = self.scope_of(scope) if scope else self.visit_field(node, "object")
        if name is None or name.type != "name":
            self.visit(name)
            return self._call(None, node, node)
        return self._as_narrowed(node, self._call(Member(base, self.text(name)), name, node))

    on_nullsafe_member_call_expression = on_scoped_call_expression = on_member_call_expression

    def on_object_creation_expression(self, node: Node) -> Expr:
        made = next(iter(parts(node)), None)
        if made is None or made.type == "anonymous_class":
            return made and self.anonymous_class(made)
        if made.type in NAMES:
            return self._call(self.class_named(self.text(made)), made, node, Calling.NEW)
        named = self.visit(made)  # It may name any heir of its class, so it gives a type and no edge.
        self.visit(child_of(node, "arguments"))
        return InstanceOf(InRole(named, Role.VALUE))

    def _call(self, callee: Expr, name: Node, node: Node, how: int = Calling.PLAIN) -> Expr:
        listed = child_of(node, "arguments")
        if listed is not None and child_of(listed, "variadic_placeholder"):  # `strlen(...)`
            self.mention(callee, line_of(name), role=Role.CALLABLE)
            return InRole(callee, Role.CALLABLE)
        call = self.call(callee, name, how)
        self.pass_arguments(call, listed)
        return Result(call)

    def pass_arguments(self, index: int, listed: Node | None) -> None:
        call = self.calls[index]
        for argument in parts(listed) if listed else ():
            keyword, written = argument.child_by_field_name("name"), (parts(argument) or [argument])[-1]
            place = self.text(keyword) if keyword else len(call.arguments)
            value = self.closure(written, Expected(index, place)) if written.type in _CLOSURES else self.visit(written)
            if written.type == "variadic_unpacking":
                call.spreads = True
            elif isinstance(place, str):
                call.keywords += ((place, value),)
            else:
                call.arguments += (value,)

    def on_argument(self, node: Node) -> Expr:
        return self.visit(parts(node)[-1]) if parts(node) else None

    def on_anonymous_function(self, node: Node) -> Expr:
        return self.closure(node, None)

    on_arrow_function = on_anonymous_function

    # Operators.

    def on_parenthesized_expression(self, node: Node) -> Expr:
        return either([self.visit(each) for each in parts(node)])

    on_clone_expression = on_error_suppression_expression = on_by_ref = on_parenthesized_expression

    # Included files.

    def on_require_expression(self, node: Node) -> Expr:
        written = next(iter(parts(node)), None)
        self.visit(written)
        if written is not None and (path := self._path(written)):
            self.mention(Imported(posixpath.normpath(path)), line_of(node), Edge.IMPORTS)
        return None

    on_require_once_expression = on_include_expression = on_include_once_expression = on_require_expression

    def _path(self, node: Node) -> str | None:
        """Return a constant path, relative to the file's folder."""
        inner, text = parts(node), self.text(node)
        if node.type in ("string", "encapsed_string"):
            return text[1:-1] if all(each.type in _TEXT for each in inner) else None
        if node.type == "name":
            return {"__DIR__": ".", "__FILE__": "./file", "DIRECTORY_SEPARATOR": "/"}.get(text)
        if node.type == "function_call_expression" and self.text(inner[0]).removeprefix("\\") == "dirname":
            given = parts(inner[-1])
            levels = self.text(given[1]) if len(given) > 1 else "1"
            path = self._path(given[0]) if given and len(levels) == 1 and levels in "123456789" else None
            return path and path + "/.." * int(levels)
        if node.type in ("parenthesized_expression", "argument", "binary_expression"):
            pieces = [self._path(each) for each in inner]
            return None if None in pieces else "".join(filter(None, pieces))
        return None
