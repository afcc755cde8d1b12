"""Lua's functions, table constructors and assignments.

Invariant: a function or table takes the name that it is first assigned to, so `M.f = function` and
`function M.f` give the same symbol.
"""

import re
from typing import NamedTuple

from tree_sitter import Node

from cgd.facts import (
    END,
    NONE,
    Bound,
    Defined,
    Expr,
    Facts,
    Fallback,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Name,
    Parameter,
    Sequence,
    Takes,
)
from cgd.languages.builder import either
from cgd.languages.lua.expressions import Expressions, parts
from cgd.languages.lua.tables import Variable

_MOST_ITEMS = 64
_MOST_RETURNS = 12
_FUNCTIONS = ("function_definition", "function_declaration")
_PARAMETER_TAG = re.compile(r"@param +(\w+)\?? +(\S+)")
_RETURN_TAG = re.compile(r"@return +(\S+)")
_TYPE_TAG = re.compile(r"@type +(\S+)")


def extract(source: bytes, language: str) -> Facts:
    return _Definitions(source).run()


def _has_colon(function: Node) -> bool:
    name = function.child_by_field_name("name")
    return name is not None and name.type == "method_index_expression"


class _Target(NamedTuple):
    """What a value is about to be called."""

    name: str
    node: Node
    statement: Node
    table: int = NONE


class _Assigned(NamedTuple):
    value: Expr
    symbol: int = NONE
    traits: int = 0


class _Definitions(Expressions):
    def on_chunk(self, node: Node) -> Expr:
        self.visit_children(node)
        self.symbols[0].result = either(self.returns[-_MOST_RETURNS:])
        return None

    def on_return_statement(self, node: Node) -> Expr:
        values = [self.visit(each) for listed in parts(node) for each in parts(listed)]
        self.returns += values[:1]
        return None

    # Functions.

    def on_function_declaration(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        if name is None:
            self.visit_children(node)
            return None
        if node.children[0].type == "local":
            self.add_local(self.text(name))
        self._assign(name, node, node, start=node.start_byte)
        return None

    def on_function_definition(self, node: Node) -> Expr:
        index = self.declare("function", "function", node, flags=Is.HIDDEN)
        self._function_body(index, node, NONE)
        return Defined(index)

    def _named_function(self, node: Node, target: _Target) -> int:
        listed, table = node.child_by_field_name("parameters"), target.table
        is_method = self._parameter_names(node)[:1] == ["self"] and table != NONE
        holder = self.symbols[table] if table != NONE else None
        index = self.declare(
            target.name, "method" if is_method else "function", target.statement, target.node,
            flags=Is.VIRTUAL if holder and not target.name.startswith("__") else 0,
            signature=self.signature(target.statement, listed and listed.next_sibling),
            doc=self.doc_of(target.statement),
            parent=table if holder else None, container=(holder.name or None) if holder and holder.subject else None,
        )  # fmt: skip
        if holder and holder.kind != "class":
            holder.kind = "class" if is_method else "module"
        # A function put into a table from elsewhere, such as options, is a callback: its `self` may be anything.
        is_callback = holder and "foreign" in holder.modifiers and not _has_colon(node)
        self._function_body(index, node, NONE if is_callback else table)
        return index

    def _parameter_names(self, node: Node) -> list[str]:
        implied = ["self"] if _has_colon(node) else []
        return implied + [self.text(each) for each in parts(node.child_by_field_name("parameters"))]

    def _function_body(self, index: int, node: Node, table: int) -> None:
        symbol = self.symbols[index]
        types = {name: self.annotated(written) for name, written in _PARAMETER_TAG.findall(symbol.doc)}
        outer = self.variables, self.function, self.block_end
        self.variables, self.function, self.block_end = dict(self.variables), index, END
        with self.inside(index, self.new_scope(index, parent=NONE)) as returns:
            for place, name in enumerate(self._parameter_names(node)):
                variable, value = self.add_local(name), types.get(name)
                if name == "self" and not place and table != NONE:
                    value, variable.table, variable.is_instance = self.self_in(table), table, True
                variable.binding = self.bind(name, value, scope=variable.scope)
                takes = Takes.REST if name == "..." else Takes.OPTIONAL
                symbol.parameters += (Parameter(name, types.get(name), takes),)
            for child in node.named_children:
                if child.type == "block" or child.is_error:
                    self.visit_children(child)
        self.variables, self.function, self.block_end = outer
        returned, tag = either(returns[-_MOST_RETURNS:]), _RETURN_TAG.search(symbol.doc)
        declared = self.annotated(tag[1]) if tag else None
        symbol.result = Fallback(declared, returned) if declared else returned

    # Table constructors.

    def on_table_constructor(self, node: Node) -> Expr:
        fields = parts(node)
        if not any(each.child_by_field_name("name") for each in fields):
            return Sequence(tuple([self.visit_field(each, "value") for each in fields][:_MOST_ITEMS]))
        return self._fill(self.add_table("table", node, None), node)

    def _fill(self, table: int, node: Node) -> Expr:
        with self.inside(table if not self.symbols[table].flags & Is.HIDDEN else NONE):
            for field in parts(node):
                key, value = field.child_by_field_name("name"), field.child_by_field_name("value")
                name = self._key(key, is_bracketed=field.children[0].type == "[") if key else None
                if key is None or name is None:
                    self.visit(value)
                else:
                    self._set_member(_Target(name, key, field, table), value, None)
        return Defined(table)

    def _key(self, node: Node, *, is_bracketed: bool) -> str | None:
        if not is_bracketed:
            return self.text(node)
        key = self.visit(node)
        return key.text if isinstance(key, Literal) and key.type == "string" else None

    # Assignments.

    def on_variable_declaration(self, node: Node) -> Expr:
        for inner in parts(node):
            if inner.type == "assignment_statement":
                self._assignment(inner, node)
            else:
                for name in parts(inner):
                    self._set_variable(self.add_local(self.text(name)), name, _Assigned(None), node.end_byte)
        return None

    def on_assignment_statement(self, node: Node) -> Expr:
        self._assignment(node, node)
        return None

    def _assignment(self, node: Node, statement: Node) -> None:
        lists = {each.type: parts(each) for each in parts(node)}
        targets, sources = lists.get("variable_list", []), lists.get("expression_list", [])
        is_local = statement.type == "variable_declaration"
        given: list[tuple[Node | None, Expr]]
        if len(targets) > 1 and len(sources) == 1:
            made = self.visit(sources[0])
            items = made.items if isinstance(made, Sequence) and sources[0].type == "function_call" else (made,)
            given = [(None, value) for value in items]
        else:
            given = [(source, None) for source in sources]
        given += [(None, None)] * (len(targets) - len(given))
        waiting = []
        for target, (source, value) in zip(targets, given, strict=False):
            if is_local:
                waiting.append((target, self._value(_Target(self.text(target), target, statement), source, value)))
            else:
                self._assign(target, statement, source, value, start=statement.end_byte)
        for source in sources[len(targets) :]:
            self.visit(source)
        for target, assigned in waiting:  # In `local x = x`, the second is still the outer one.
            self._set_variable(self.add_local(self.text(target)), target, assigned, statement.end_byte)

    def _assign(self, target: Node, statement: Node, source: Node | None, value: Expr = None, *, start: int) -> None:
        if target.type == "identifier" or self.text(target.children[0] if target.child_count else target) == "_G":
            self._assign_variable(target, statement, source, value, start)
            return
        owner, key = target.child_by_field_name("table"), parts(target)[-1] if target.named_child_count else target
        name = self._key(key, is_bracketed=target.type == "bracket_index_expression")
        table = self.table_of(owner)
        if owner is not None and name is not None:
            if name == "__index" or (source is not None and source.type in _FUNCTIONS):
                self.keep_saved(owner, name)
                table = self.table_for_function(owner)
            elif table == NONE and not self.function:
                table = self.stand_in(owner)
        if name is None or table == NONE:
            self.mark(table, "open")
            self.visit(owner)
            self._anonymous(source)
        elif name == "__index" and source is not None and owner is not None and self.text(source) == self.text(owner):
            self.add_member(table, name, self.self_in(table))
        else:
            self._set_member(_Target(name, key, statement, table), source, value)

    def _anonymous(self, source: Node | None) -> Expr:
        return self.on_function_definition(source) if source and source.type in _FUNCTIONS else self.visit(source)

    def _assign_variable(self, target: Node, statement: Node, source: Node | None, value: Expr, start: int) -> None:
        name_node = target.children[-1] if target.type == "dot_index_expression" else target
        if name_node.type != "identifier":
            self.visit(target)
            self._anonymous(source)
            return
        name = self.text(name_node)
        variable = self.variables.get(name) if name_node is target else None
        variable = variable or self.globals.setdefault(name, Variable(0, 0))
        if source is not None and self._wraps(source, variable):
            self.visit(source)
            return
        is_new = variable.binding is None or variable.binding.symbol == NONE
        assigned = self._value(_Target(name, name_node, statement), source, value, is_new=is_new)
        self._set_variable(variable, name_node, assigned, start)
        if not variable.scope and not variable.is_instance:
            self.mark(variable.table, "global")

    def _wraps(self, source: Node, variable: Variable) -> bool:
        """As with a decorator, `M = wrap(M)` at the top of a file is taken to leave the table in place."""
        first = parts(source.child_by_field_name("arguments"))[:1]
        return not self.function and variable.table != NONE and any(self.variable(each) is variable for each in first)

    def _set_variable(self, variable: Variable, name: Node, assigned: _Assigned, start: int) -> None:
        value, symbol, traits = assigned
        variable.binding = self.bind(
            self.text(name), value, symbol, scope=variable.scope, traits=traits, start=start, until=self.block_end
        )
        if value is not None and value is self.last_instance[0]:
            variable.table, variable.is_instance = self.last_instance[1], True
        else:
            variable.table, variable.is_instance = self._table_in(value), False

    def _table_in(self, value: Expr) -> int:
        if isinstance(value, Defined) and self.symbols[value.symbol].flags & Is.TYPE:
            return value.symbol
        return NONE

    def _set_member(self, target: _Target, source: Node | None, given: Expr) -> None:
        is_field = target.statement.type == "field"
        is_new = not is_field and target.name not in self.scopes[self.symbols[target.table].members].names
        value, symbol, traits = self._value(target, source, given, is_new=is_new)
        held = self.variable(source)
        if source is not None and held and self.text(source) == "self" and held.table not in (NONE, target.table):
            # As another table's field, it must not stand for whatever that table is reached through.
            value = None if target.name == "super" else InstanceOf(Defined(held.table))
        inner = self._table_in(value) if self._table_in(value) != NONE else self.table_of(source)
        if inner != NONE:
            self.inner_tables[target.table, target.name] = inner
        if value is not None or symbol != NONE:
            self.add_member(target.table, target.name, value, symbol, traits)

    def _value(self, target: _Target, source: Node | None, value: Expr, *, is_new: bool = True) -> _Assigned:
        """Read the right side of an assignment, declaring the symbol that it makes, if any."""
        if source is not None and source.type in _FUNCTIONS:
            index = self._named_function(source, target)
            return _Assigned(Defined(index), index)
        if source is not None and (constructor := self._constructor_in(source, target)):
            return self._named_table(target, source, constructor, is_new=is_new)
        tag = _TYPE_TAG.search(self.doc_of(target.statement)) if self.has_type_tags else None
        is_shown = is_new and not self.function and source is not None and not self._is_other_name(source)
        symbol = self._variable_symbol(target) if is_shown else NONE
        with self.inside(symbol):
            value = self.visit(source) if source else value
        if tag and (declared := self.annotated(tag[1])):
            value = Fallback(declared, value)
        is_alias = symbol == NONE and not self.function and isinstance(value, Name | Member | Intrinsic)
        return _Assigned(value, symbol, Bound.ALIAS * is_alias)

    def _is_other_name(self, node: Node) -> bool:
        if node.type == "function_call":
            return self.text(node.children[0]) == "require"
        if node.type == "binary_expression":  # `unpack or table.unpack`
            return any(each.type == "or" for each in node.children) and all(map(self._is_other_name, parts(node)))
        return node.type in ("identifier", "dot_index_expression")

    def _variable_symbol(self, target: _Target) -> int:
        statement, holder = target.statement, None if target.table == NONE else self.symbols[target.table]
        if holder and holder.flags & Is.HIDDEN:
            return NONE
        return self.declare(
            target.name, "variable", statement, target.node, signature=self.signature(statement),
            doc=self.doc_of(statement), parent=target.table if holder else None,
        )  # fmt: skip

    def _constructor_in(self, node: Node, target: _Target) -> Node | None:
        """Return the constructor in `{}`, `setmetatable({}, m)` or `G or {}`, unless it is a list."""
        inner = parts(node.child_by_field_name("arguments") or node)
        if node.type == "function_call" and self.text(node.children[0]) == "setmetatable" and len(inner) == 2:
            node = inner[0]
        elif node.type == "binary_expression" and not self.function and self.text(inner[0]).endswith(target.name):
            node = inner[-1]
        if node.type != "table_constructor":
            return None
        fields = parts(node)
        return node if not fields or any(each.child_by_field_name("name") for each in fields) else None

    def _named_table(self, target: _Target, source: Node, constructor: Node, *, is_new: bool) -> _Assigned:
        parent = None if target.table == NONE or self.function else target.table
        table = self.add_table(target.name, target.statement, target.node if is_new else None, parent=parent)
        value = self._fill(table, constructor)
        is_shown = not self.symbols[table].flags & Is.HIDDEN
        if source.type == "function_call":
            with self.inside(table if is_shown else NONE):
                value = self.set_metatable(value, constructor, parts(source.child_by_field_name("arguments"))[1])
        return _Assigned(value, table if is_shown else NONE)
