"""Go's statements.

Invariant: a variable's type is fixed where it is declared, so an assignment binds nothing. It only
adds to the functions that a variable may hold.
"""

from tree_sitter import Node

from cgd.facts import Defined, Expr, InstanceOf, Intrinsic, Is, Item, Member, Name, Result, Sequence
from cgd.languages.builder import either
from cgd.languages.go.expressions import Expressions
from cgd.languages.go.names import NEXT_RESULT, Operation, is_exported
from cgd.languages.walker import parts

_MOST_OPTIONS_SHOWN = 120
_MOST_VALUES = 8
_CALLS = ("call_expression", "type_conversion_expression")


def is_qualified(value: Expr) -> bool:
    """Whether a declared type, or the first of several, is another package's, as a library's router is."""
    first = value.items[0] if type(value) is Sequence else value
    return type(first) is InstanceOf and type(first.type) is Member


class Statements(Expressions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._assigned: dict[Name, list[Expr]] = {}
        self.stores: list[tuple[Expr, Expr]] = []

    def on_block(self, node: Node) -> Expr:
        outer = self.open_block()
        self.visit_children(node)
        self.close_block(outer)
        return None

    on_default_case = on_communication_case = on_block

    def on_func_literal(self, node: Node) -> Expr:
        index = self.declare("func", "function", node, flags=Is.HIDDEN)
        self.closures[index] = node.start_byte
        with self.inside(index):
            self.read_function(index, node, [])
        return Defined(index)

    def read_function(self, index: int, node: Node, receiver: list[tuple[str, Expr]]) -> None:
        variables = receiver + self.read_signature(index, node)
        if (body := node.child_by_field_name("body")) is not None:
            outer = self.open_block()
            for name, value in variables:
                self.bind_local(name, value)
            self.visit_children(body)
            self.close_block(outer)
            if self.returns:
                self.symbols[index].returned = either(self.returns[-_MOST_VALUES:])

    def on_return_statement(self, node: Node) -> Expr:
        if not is_qualified(self.symbols[self.owner].result):
            self.visit_children(node)
            return None
        values = [self.visit(each) for listed in parts(node) for each in parts(listed)]
        if values and values[0] is not None:
            self.returns.append(values[0] if len(values) == 1 else Sequence((values[0],)))
        return None

    def values_for(self, count: int, listed: Node | None) -> list[Expr]:
        """Visit the right side of a declaration, and return a value for each of its names."""
        nodes = parts(listed)
        values = [self.visit(node) for node in nodes]
        if count > 1 and len(nodes) == 1 and nodes[0].type in _CALLS:
            return [Item(values[0], index, NEXT_RESULT) for index in range(count)]
        return (values + [None] * count)[:count]

    def on_short_var_declaration(self, node: Node) -> Expr:
        children = node.named_children
        for stray in children[1:-1]:
            self.visit(stray)
        targets = parts(children[0])
        self._declare_all(targets, self.values_for(len(targets), children[-1]))
        return None

    def _declare_all(self, targets: list[Node], values: list[Expr]) -> None:
        for target, value in zip(targets, values, strict=False):
            self.bind_local(self.text(target), value)

    def on_assignment_statement(self, node: Node) -> Expr:
        children = node.named_children
        for stray in children[1:-1]:
            self.visit(stray)
        targets = [self.visit(target) for target in children[0].named_children]
        values = [self.visit(value) for value in children[-1].named_children]
        if len(targets) == len(values):
            for target, value in zip(targets, values, strict=True):
                if type(target) is Name and self.is_local_variable(target):
                    self._assigned.setdefault(target, []).append(value)
                elif type(target) in (Name, Member) and self._is_made_elsewhere(value):
                    self.stores.append((target, value))
        return None

    def _is_made_elsewhere(self, value: Expr) -> bool:
        """Whether a value, or the variable that it names, comes from an exported function or method."""
        if type(value) is Name and self.is_local_variable(value):
            value = self.scopes[value.scope].names[value.name][0].value
        callee = self.calls[value.call].callee if type(value) is Result else None
        return type(callee) is Member and is_exported(callee.name)

    def note_what_variables_hold(self) -> None:
        for name, values in self._assigned.items():
            binding = self.scopes[name.scope].names[name.name][0]
            if is_qualified(binding.value):
                binding.holds = either([binding.holds, *values[:_MOST_VALUES]])

    def widen_called_variables(self) -> None:
        """After `f := a` and `f = b`, a call of `f` may reach either."""
        for name in self.called_names & self._assigned.keys():
            binding = self.scopes[name.scope].names[name.name][0]
            binding.value = either([binding.value, *self._assigned[name]])

    def on_range_clause(self, node: Node) -> Expr:
        over = (self.visit_field(node, "right"),)
        self._receive(node, [Intrinsic(Operation.RANGE_FIRST, over), Intrinsic(Operation.RANGE_SECOND, over)])
        return None

    def on_receive_statement(self, node: Node) -> Expr:
        self._receive(node, [self.visit_field(node, "right"), None])
        return None

    def _receive(self, node: Node, values: list[Expr]) -> None:
        left = node.child_by_field_name("left")
        if any(child.type == ":=" for child in node.children):
            self._declare_all(parts(left), values)
        else:
            self.visit(left)

    def on_if_statement(self, node: Node) -> Expr:
        condition = node.child_by_field_name("condition")
        self.guard(condition, node.child_by_field_name("consequence"))
        self.guard(condition, node.child_by_field_name("alternative"), holds=False)
        return self.on_block(node)

    def on_for_statement(self, node: Node) -> Expr:
        children = node.named_children
        if len(children) > 1 and children[0].type != "range_clause":
            head = children[0]
            self.guard(head.child_by_field_name("condition") if head.type == "for_clause" else head, children[-1])
        return self.on_block(node)

    def on_expression_switch_statement(self, node: Node) -> Expr:
        subject = node.child_by_field_name("value")
        prefix = f"{self.text(subject)} == " if subject else ""
        outer = self.open_block()
        for child in node.named_children:
            if child.type == "expression_case":
                self._guard_case(child, prefix, parts(child.child_by_field_name("value")))
                self.on_block(child)
            else:
                self.visit(child)
        self.close_block(outer)
        return None

    def _guard_case(self, case: Node, prefix: str, options: list[Node]) -> None:
        condition = " || ".join([prefix + self.text(option) for option in options[:_MOST_OPTIONS_SHOWN]])
        self.guard_text(condition, case)

    def on_type_switch_statement(self, node: Node) -> Expr:
        outer = self.open_block()
        self.visit_field(node, "initializer")
        subject, alias = node.child_by_field_name("value"), node.child_by_field_name("alias")
        value = self.visit(subject)
        for child in node.named_children:
            if child.type in ("type_case", "default_case"):
                types = [each for each in child.children_by_field_name("type") if each.is_named]
                if subject and types:
                    self._guard_case(child, f"{self.text(subject)}.(type) == ", types)
                self._type_case(child, types, self.text(alias) if alias else "_", value)
            elif child.is_error:
                self.visit(child)
        self.close_block(outer)
        return None

    def _type_case(self, case: Node, types: list[Node], alias: str, value: Expr) -> None:
        """The alias has a case's type only if it lists just one."""
        listed = [self.visit(each) for each in types if self.text(each) != "nil"]
        outer = self.open_block()
        self.bind_local(alias, listed[0] if len(listed) == len(types) == 1 else value)
        for child in case.named_children[len(types) :]:
            self.visit(child)
        self.close_block(outer)
