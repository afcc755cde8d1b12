"""Lua's expressions and control flow.

Invariant: only the first result of a call is followed. A call with `:` has its receiver as first
argument, as a method has `self` as first parameter.
"""

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Concat,
    Defined,
    Edge,
    Either,
    Expr,
    Imported,
    InstanceOf,
    Intrinsic,
    Item,
    Literal,
    Member,
    Name,
    Result,
    Sequence,
)
from cgd.languages.builder import either
from cgd.languages.lua.tables import Tables
from cgd.languages.walker import last_line_of, line_of, literal


def parts(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type not in ("comment", "attribute")] if node else []


class Expressions(Tables):
    def on_string(self, node: Node) -> Expr:
        content = node.child_by_field_name("content")
        return literal("string", self.text(content) if content else "")

    def on_number(self, node: Node) -> Expr:
        return literal("number", self.text(node))

    def on_identifier(self, node: Node) -> Expr:
        target = self.path(node)
        self.mention(target, last_line_of(node))
        return target

    on_dot_index_expression = on_identifier

    def on_bracket_index_expression(self, node: Node) -> Expr:
        table, key = self.visit_field(node, "table"), self.visit_field(node, "field")
        if isinstance(key, Literal) and key.type == "string" and key.text:
            return Member(table, key.text)
        return None

    def on_parenthesized_expression(self, node: Node) -> Expr:
        return either(map(self.visit, parts(node)))

    def on_binary_expression(self, node: Node) -> Expr:
        left, right = self.visit_field(node, "left"), self.visit_field(node, "right")
        signs = {each.type for each in node.children if not each.is_named}
        if ".." in signs:
            return Concat((left, right), "string")
        return either([left, right]) if "or" in signs else right if "and" in signs else None

    # Calls.

    def on_function_call(self, node: Node) -> Expr:
        head, listed = node.child_by_field_name("name"), parts(node.child_by_field_name("arguments"))
        if head is None:
            return None
        callee = self.path(head)
        name = callee.name if isinstance(callee, Name) and not callee.scope else None
        if name == "setmetatable" and len(listed) == 2:
            return self.set_metatable(self.visit(listed[0]), listed[0], listed[1])
        if isinstance(callee, Member) and self.table_of(head.children[0]) == NONE and isinstance(callee.base, Name):
            self.mention(callee.base, line_of(head))
        call = self.call(callee, head.children[-1] if head.child_count else head)
        arguments = tuple(map(self.visit, listed))
        record = self.calls[call]
        record.arguments = (None, *arguments) if head.type == "method_index_expression" else arguments
        record.spreads = bool(listed) and listed[-1].type in ("vararg_expression", "function_call")
        return self._standard_result(name, arguments, node) or Result(call)

    def _standard_result(self, name: str | None, arguments: tuple[Expr, ...], node: Node) -> Expr:
        match name, arguments:
            case (("require" | "dofile"), (Literal(text=str(specifier)), *_)):
                return self._load(specifier, node)
            case "pcall", (Name(name="require"), Literal(text=str(specifier))):
                return Sequence((None, self._load(specifier, node)))
            case "assert", (first, *_):
                return first
            case (("ipairs" | "pairs"), (first,)) if first:
                return Sequence((None, Item(first, None)))
            case "module", _ if not self.function:  # As in Lua 5.1, the globals that follow are its members.
                self.scopes[0].space = None
        return None

    def _load(self, specifier: str, node: Node) -> Expr:
        self.mention(Imported(specifier), line_of(node), Edge.IMPORTS)
        return Intrinsic("loaded", (Imported(specifier),))

    def set_metatable(self, value: Expr, table_node: Node, meta_node: Node) -> Expr:
        """At the top of a file, or on a table with functions, this makes a subclass; otherwise an instance."""
        index = Intrinsic("index", (self.visit(meta_node),))
        table = value.symbol if isinstance(value, Defined) else self.table_of(table_node)
        variable = self.variable(table_node)
        if variable and variable.is_instance:
            table = NONE
        if table != NONE and (not self.function or self._has_functions(table)):
            self.symbols[table].bases += (index,)
            self.mark(table, "open")
            return value
        kind = self._class_of(meta_node)
        if table != NONE and kind != NONE:
            self._share_fields(table, kind)
        made: Expr = InstanceOf(index)
        made = Either((Defined(table), made)) if table != NONE and kind == NONE else made
        if variable and variable.function == self.function:
            start = meta_node.end_byte
            variable.binding = self.bind(self.text(table_node), made, scope=variable.scope, start=start)
        if variable and kind != NONE:
            variable.table, variable.is_instance = kind, True
        self.last_instance = made, kind
        return made

    def _has_functions(self, table: int) -> bool:
        names = self.scopes[self.symbols[table].members].names
        return any(each.symbol != NONE for bindings in names.values() for each in bindings)

    def _class_of(self, meta_node: Node) -> int:
        """Return the table whose methods a metatable gives, if this file shows it."""
        if meta_node.type == "table_constructor":
            fields = [each for each in parts(meta_node) if self.text(each).startswith("__index")]
            return self.table_of(fields[0].child_by_field_name("value")) if fields else NONE
        meta = self.table_of(meta_node)
        return self.inner_tables.get((meta, "__index"), meta)

    def _share_fields(self, table: int, kind: int) -> None:
        for name, bindings in list(self.scopes[self.symbols[table].members].names.items()):
            for binding in list(bindings) if table != kind and not name.startswith("__") else ():
                self.add_member(kind, name, binding.value)

    # Control flow.

    def on_block(self, node: Node) -> Expr:
        outer = self.variables, self.block_end
        self.variables, self.block_end = dict(self.variables), node.end_byte + 1
        self.visit_children(node)
        self.variables, self.block_end = outer
        return None

    def on_if_statement(self, node: Node) -> Expr:
        condition = None
        for clause in (node, *node.children_by_field_name("alternative")):
            condition = clause.child_by_field_name("condition") or condition
            body = clause.child_by_field_name("consequence") or clause.child_by_field_name("body")
            self.guard(condition, body, holds=clause.type != "else_statement")
        self.visit_children(node)
        return None

    on_while_statement = on_if_statement

    def on_repeat_statement(self, node: Node) -> Expr:
        """The condition sees the body's variables."""
        outer, self.variables = self.variables, dict(self.variables)
        for statement in parts(node.child_by_field_name("body")):
            self.visit(statement)
        self.visit_field(node, "condition")
        self.variables = outer
        return None

    def on_for_statement(self, node: Node) -> Expr:
        head, *rest = parts(node.child_by_field_name("clause")) or [node]
        sources = [self.visit(each) for part in rest for each in (parts(part) if "list" in part.type else [part])]
        values = sources[0].items if sources and isinstance(sources[0], Sequence) else ()
        outer, self.variables = self.variables, dict(self.variables)
        for place, name in enumerate(parts(head) if head.type == "variable_list" else [head]):
            variable = self.add_local(self.text(name))
            value = values[place] if place < len(values) else None
            variable.binding = self.bind(self.text(name), value, scope=variable.scope)
        self.visit_field(node, "body")
        self.variables = outer
        return None

    def on_goto_statement(self, node: Node) -> Expr:
        return None

    on_label_statement = on_goto_statement
