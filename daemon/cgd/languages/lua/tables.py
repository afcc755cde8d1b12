"""Lua's variables, and the tables that a file builds up in them.

Invariant: a name is resolved as it is read, so a local that is declared further down hides no
global. A member goes into the table that its owner is known, within the file, to hold; any other
owner gets a stand-in, which the rules match to the real table.
"""

import re
from dataclasses import dataclass

from tree_sitter import Node

from cgd.facts import (
    END,
    NONE,
    Binding,
    Defined,
    Expr,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Name,
    Result,
    Sequence,
    This,
)
from cgd.languages.builder import either
from cgd.languages.lua import spaces
from cgd.languages.walker import Walker

_CLASS_TAG = re.compile(r"@class +(?:\(\w+\) +)?([\w.]+)(?: *: *([\w.]+))?")
_FIELD_TAG = re.compile(r"@field +(?:(?:public|private|protected|package) +)?(\w+)\?? +(\S+)")
_LISTS = re.compile(r"([\w.]+)\[\]")
_PLAIN_TYPES = {"any", "nil", "table", "function", "boolean", "number", "integer", "userdata", "thread"}
_SUBCLASSING = {"extend", "subclass"}


@dataclass
class Variable:
    scope: int
    function: int
    """The function that it is declared in."""
    binding: Binding | None = None
    table: int = NONE
    """The table that takes its members."""
    is_instance: bool = False
    """Whether it only inherits from that table, whose methods then see its fields as those of `self`."""


class Tables(Walker):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "lua")
        self.scopes[0].space = spaces.GLOBALS
        self.scope = self.new_scope(parent=NONE)
        self.variables: dict[str, Variable] = {}
        self.globals: dict[str, Variable] = {}
        self.function = 0
        self.has_type_tags = b"@type" in source
        self.last_instance: tuple[Expr, int] = None, NONE
        """What `setmetatable` last made, and the table that takes its fields."""
        self.block_end = END
        self.inner_tables: dict[tuple[int, str], int] = {}
        self._stand_ins: dict[tuple[int, str], int] = {}
        self._published: dict[str, int] = {}

    # Variables.

    def add_local(self, name: str) -> Variable:
        is_taken = name in self.scopes[self.scope].names
        variable = self.variables[name] = Variable(
            self.new_scope(parent=NONE) if is_taken else self.scope, self.function
        )
        self.scopes[variable.scope].names[name] = []
        return variable

    def variable(self, node: Node | None) -> Variable | None:
        if node is None or node.type != "identifier":
            return None
        return self.variables.get(self.text(node)) or self.globals.get(self.text(node))

    def reference(self, node: Node) -> Expr:
        variable = self.variables.get(self.text(node))
        if variable is None:
            return Name(self.text(node))
        return Name(self.text(node), variable.scope, node.start_byte if variable.function == self.function else END)

    def path(self, node: Node | None) -> Expr:
        """Return the expression for `a.b.c`, without recording a use; of anything else, visit it."""
        if node is None or node.type not in ("identifier", "dot_index_expression", "method_index_expression"):
            return self.visit(node)
        if node.type == "identifier":
            return self.reference(node)
        owner, name = node.children[0], self.text(node.children[-1])
        return Name(name) if self.text(owner) == "_G" else Member(self.path(owner), name)

    # Tables.

    def add_table(self, name: str, span: Node, name_node: Node | None, *, parent: int | None = None) -> int:
        """A table is shown if it has a name outside any function."""
        is_shown = name_node is not None and not self.function
        index = self.declare(
            name, "variable", span, name_node, flags=Is.TYPE | Is.HIDDEN * (not is_shown), parent=parent,
            signature=self.signature(span) if is_shown else "", doc=self.doc_of(span) if is_shown else "",
        )  # fmt: skip
        self._make_table(index)
        return index

    def _make_table(self, index: int) -> None:
        symbol = self.symbols[index]
        symbol.flags |= Is.TYPE
        symbol.members = self.new_scope(index, parent=NONE)
        if tag := _CLASS_TAG.search(symbol.doc):
            symbol.kind = "class"
            self.bind(tag[1], Defined(index), index, scope=self._space(spaces.CLASSES))
            symbol.bases += (Intrinsic("class", (Name(tag[2]),)),) if tag[2] else ()
            for name, written in _FIELD_TAG.findall(symbol.doc):
                if value := self.annotated(written):
                    self.bind(name, value, scope=symbol.members)

    def _space(self, space: str) -> int:
        if space not in self._published:
            self._published[space] = self.new_scope(0, parent=NONE, space=space)
        return self._published[space]

    def table_of(self, node: Node | None) -> int:
        """Return the table of this file that takes the members of `a` or `a.b`."""
        if node is not None and node.type == "dot_index_expression":
            return self.inner_tables.get((self.table_of(node.children[0]), self.text(node.children[-1])), NONE)
        variable = self.variable(node)
        return variable.table if variable else NONE

    def table_for_function(self, owner: Node) -> int:
        """Return the table that a function is put into, making one if its owner holds something else."""
        variable, table = self.variable(owner), self.table_of(owner)
        if variable is None or variable.binding is None:
            return self.stand_in(owner) if table == NONE else table
        if table != NONE and (not variable.is_instance or self.text(owner) == "self"):
            return table
        value = variable.binding.value
        if isinstance(value, Name | Member) or (isinstance(value, Intrinsic) and value.name == "loaded"):
            return self.stand_in(owner)
        return self._derive(variable, variable.binding, owner)

    def keep_saved(self, owner: Node, name: str) -> None:
        """After `local old = t.f`, a new `t.f` is not what `old` holds."""
        variable = self.variable(owner)
        if variable is None or variable.binding is None:
            return
        before: Expr = Member(variable.binding.value, name)
        if variable.table != NONE and not variable.is_instance:
            table = self.symbols[variable.table]
            earlier = either(each.value for each in self.scopes[table.members].names.get(name, ()))
            before = earlier or Member(either(table.bases), name)
        for each in self.variables.values():
            match each.binding:
                case Binding(value=Member(base=Name() as base) as saved) if saved.name == name:
                    if (base.name, base.scope) == (self.text(owner), variable.scope):
                        each.binding.value = before

    def _derive(self, variable: Variable, binding: Binding, owner: Node) -> int:
        """After `local Dog = Animal:new()`, a function added to `Dog` makes it a table that inherits."""
        table = binding.symbol
        if table == NONE or self.symbols[table].kind != "variable":
            table = self.add_table(self.text(owner), owner, None)
        else:
            self._make_table(table)
        call = self.calls[binding.value.call] if isinstance(binding.value, Result) else None
        base = binding.value
        if call and isinstance(call.callee, Member) and call.callee.name in _SUBCLASSING:
            base = call.callee.base
        self.symbols[table].bases += (base,) if base else ()
        self.mark(table, "open")
        if self.function:
            self.mark(table, "foreign")
        binding.value, variable.table, variable.is_instance = Defined(table), table, False
        return table

    def stand_in(self, owner: Node) -> int:
        root = owner
        while root.type == "dot_index_expression":
            root = root.children[0]
        variable = self.variable(root)
        key = variable.scope if variable else NONE, self.text(owner)
        if key not in self._stand_ins:
            subject = self.path(owner)
            index = self._stand_ins[key] = self.add_table(getattr(subject, "name", ""), owner, None)
            self.symbols[index].subject = subject
        return self._stand_ins[key]

    def add_member(self, table: int, name: str, value: Expr, symbol: int = NONE, traits: int = 0) -> None:
        holder = self.symbols[table]
        if holder.subject is not None and name not in self.scopes[holder.members].names:
            self.bind(name, Defined(table), scope=self._space(spaces.ADDITIONS))
        self.bind(name, value, symbol, scope=holder.members, traits=traits)
        if name == "__index":
            holder.kind = "class"

    def mark(self, table: int, word: str) -> None:
        """Say that a table is `open` to undeclared members, `global`, or `foreign`: handed to a function."""
        if table != NONE and word not in self.symbols[table].modifiers:
            self.symbols[table].modifiers += (word,)

    def self_in(self, table: int) -> Expr:
        subject = self.symbols[table].subject
        return InstanceOf(subject) if subject else This(Defined(table))

    # Comments.

    def doc_of(self, node: Node) -> str:
        outer = node.parent
        is_first = node.prev_sibling is None and outer is not None and outer.type == "block"
        return self.comment_above(outer if is_first and outer else node).removeprefix("[[").removesuffix("]]").strip()

    def annotated(self, written: str) -> Expr:
        """Return a value of a type as the Lua language server's comments write it."""
        found: list[Expr] = []
        for option in written.rstrip(":,").replace("?", "").split("|"):
            if listed := _LISTS.fullmatch(option):
                found.append(Sequence((self.annotated(listed[1]),)))
            elif option == "string":
                found.append(Literal("string"))
            elif option not in _PLAIN_TYPES and re.fullmatch(r"[\w.]+", option):
                found.append(InstanceOf(Intrinsic("class", (Name(option),))))
        return either(found)
