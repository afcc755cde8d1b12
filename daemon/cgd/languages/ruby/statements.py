"""Ruby's literals, variables and control flow.

Invariant: every construct has a value, that of its last expression. An assignment hides earlier
ones only to the end of the branch or block that it stands in.
"""

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Bound,
    Concat,
    Defined,
    Expr,
    Guard,
    InstanceOf,
    Item,
    Literal,
    Member,
    Name,
    Role,
    Sequence,
    This,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.ruby.context import Placed, parts
from cgd.languages.walker import line_of, literal

_MOST_ITEMS = 64
_TYPE_TESTS = {"is_a?", "kind_of?", "instance_of?"}
_PATTERNS = {"left_assignment_list", "destructured_left_assignment", "destructured_parameter"}


class Statements(Placed):
    # Literals.

    def on_string(self, node: Node) -> Expr:
        type_name = "Symbol" if "symbol" in node.type else "String"
        if (text := self.word(node)) is not None:
            return literal(type_name, text)
        return Concat(tuple(map(self.visit, node.named_children)), type_name)

    on_simple_symbol = on_delimited_symbol = on_bare_string = on_bare_symbol = on_chained_string = on_string

    def on_string_content(self, node: Node) -> Expr:
        return literal("String", self.text(node))

    def on_heredoc_beginning(self, node: Node) -> Expr:
        return Literal("String")

    def on_integer(self, node: Node) -> Expr:
        return literal(node.type.title(), self.text(node))

    on_float = on_integer

    def on_true(self, node: Node) -> Expr:
        return Literal(f"{node.type.title()}Class", node.type)

    on_false = on_true

    def on_hash(self, node: Node) -> Expr:
        self.visit_children(node)
        return Literal("Regexp" if node.type == "regex" else node.type.title())

    on_regex = on_range = on_hash

    def on_array(self, node: Node) -> Expr:
        return Sequence(tuple([self.visit(each) for each in parts(node)][:_MOST_ITEMS]), "Array")

    on_string_array = on_symbol_array = on_right_assignment_list = on_array

    # Variables.

    def on_self(self, node: Node) -> Expr:
        return self.here.self_value

    def on_instance_variable(self, node: Node) -> Expr:
        holder = self.here.holder
        if holder == NONE:
            return Name(self.text(node), self.scope)
        return Member(This(Defined(holder)) if node.type == "class_variable" else self.here.self_value, self.text(node))

    on_class_variable = on_instance_variable

    def assign(self, target: Node, value: Expr, start: int) -> None:
        match target.type:
            case "identifier":
                self.set_local(self.text(target), value, start)
            case "instance_variable" | "class_variable":
                self.set_attribute(self.text(target), value)
            case "rest_assignment" | "splat_parameter":
                for each in parts(target):
                    self.assign(each, Sequence((), "Array"), start)
            case kind if kind in _PATTERNS:
                whole = self.shared(value)
                for index, each in enumerate(parts(target)):
                    self.assign(each, whole and Item(whole, index), start)
            case _:
                self.visit(target)

    def set_attribute(self, name: str, value: Expr) -> None:
        here = self.here
        if value is None:
            return
        if here.holder == NONE:  # A `before` block sets it for the blocks beside it.
            scope = max(self.scopes[self.scope].parent, 0)
        else:
            scope = self.methods(here.holder, static=isinstance(here.self_value, TypeOf) and name[1] != "@")
        self.bind(name, value, scope=scope, roles=Role.VALUE)

    # Control flow.

    def on_body_statement(self, node: Node) -> Expr:
        last: Expr = None
        rescued = []
        for child in node.named_children:
            value = self.visit(child)
            if child.type == "rescue":
                rescued.append(value)
            elif child.type not in ("comment", "heredoc_body", "ensure", "empty_statement"):
                last = value
        return either([last, *rescued])

    on_block_body = on_parenthesized_statements = on_begin = on_then = on_else = on_body_statement
    on_interpolation = on_in = on_body_statement

    def on_return(self, node: Node) -> Expr:
        values = [self.visit(each) for listed in parts(node) for each in parts(listed)]
        self.returns.append(values[0] if len(values) == 1 else Sequence(tuple(values), "Array") if values else None)
        return None

    def _branch(self, body: Node | None, condition: Node | None = None, *, holds: bool = True) -> Expr:
        if body is None:
            return None
        if condition is not None and parts(body):
            self.guard(condition, body, holds=holds)
            self._trim_guard(self.guards[-1], body)
        outer, self.here.block_end = self.here.block_end, body.end_byte + 1
        value = self.visit(body)
        self.here.block_end = outer
        return value

    def _trim_guard(self, guard: Guard, body: Node) -> None:
        """The grammar starts a body on its condition's line."""
        if body.type in ("then", "else", "do"):
            guard.first_line = line_of(parts(body)[0])

    def on_if(self, node: Node) -> Expr:
        condition, holds = node.child_by_field_name("condition"), not node.type.startswith(("unless", "until"))
        body = node.child_by_field_name("consequence") or node.child_by_field_name("body")
        if holds and condition is not None and condition.type == "call" and body is not None:
            method = condition.child_by_field_name("method")
            if method is not None and self.text(method) in _TYPE_TESTS:
                tested = parts(condition.child_by_field_name("arguments"))
                self._narrow(condition.child_by_field_name("receiver"), tested, body)
        if node.type.endswith("modifier"):  # In the order written, which decides what is a variable.
            value = self._branch(body, condition, holds=holds)
            self.visit(condition)
            return value
        self.visit(condition)
        value = self._branch(body, condition, holds=holds)
        return either([value, self._branch(node.child_by_field_name("alternative"), condition, holds=not holds)])

    on_elsif = on_unless = on_conditional = on_if_modifier = on_unless_modifier = on_if
    on_while = on_until = on_while_modifier = on_until_modifier = on_if

    def _instances(self, types: list[Node]) -> Expr:
        """Capitals alone name a value, such as a pattern, rather than a class."""
        paths = [path for each in types if (path := self.path(each)) and not path.rpartition(":")[2].isupper()]
        return either(InstanceOf(self.constant(path)) for path in paths) if len(paths) == len(types) else None

    def _narrow(self, subject: Node | None, types: list[Node], body: Node) -> None:
        scope = self.here.variables.get(self.text(subject)) if subject else None
        if subject is not None and scope is not None and (value := self._instances(types)):
            start, until = body.start_byte, body.end_byte + 1
            self.bind(
                self.text(subject), value, scope=scope, traits=Bound.NARROWING, start=start, until=until,
                roles=Role.VALUE,
            )  # fmt: skip

    def on_case(self, node: Node) -> Expr:
        subject, values = node.child_by_field_name("value"), []
        for clause in node.named_children:
            if clause.type not in ("when", "in_clause"):
                value = self._branch(clause) if clause.type == "else" else self.visit(clause)
                values.append(value if clause.type == "else" else None)
                continue
            patterns, body = clause.children_by_field_name("pattern"), clause.child_by_field_name("body")
            for pattern in patterns:
                if clause.type == "when":
                    self.visit(pattern)
                else:
                    self._pattern(pattern)
            self.visit_field(clause, "guard")
            if body is not None and patterns:
                tested = [each for pattern in patterns for each in parts(pattern)]
                self._narrow(subject, tested if clause.type == "when" else patterns, body)
                values.append(self._branch(body, patterns[0]))
        return either(values)

    on_case_match = on_case

    def on_match_pattern(self, node: Node) -> Expr:
        self.visit_field(node, "value")
        for pattern in node.children_by_field_name("pattern"):
            self._pattern(pattern)
        return None

    on_test_pattern = on_match_pattern

    def _pattern(self, node: Node) -> None:
        inner = parts(node)
        if node.type in ("identifier", "hash_key_symbol"):
            self.set_local(self.text(node), None, node.end_byte)
        elif node.type == "as_pattern":
            self._pattern(inner[0])
            self.set_local(self.text(inner[-1]), self._instances(inner[:1]), node.end_byte)
        elif node.type.endswith(("_pattern", "_parameter")) and "reference" not in node.type:
            for each in inner[-1:] if node.type == "keyword_pattern" else inner:
                self._pattern(each)
        else:
            self.visit(node)

    def on_rescue(self, node: Node) -> Expr:
        caught = node.child_by_field_name("exceptions")
        self.visit(caught)
        outer, self.here.block_end = self.here.block_end, node.end_byte + 1
        for variable in parts(node.child_by_field_name("variable")):
            self.assign(variable, self._instances(parts(caught)) if caught else Literal("Exception"), variable.end_byte)
        value = self.visit_field(node, "body")
        self.here.block_end = outer
        return value

    def on_rescue_modifier(self, node: Node) -> Expr:
        return either(map(self.visit, parts(node)))

    def on_for(self, node: Node) -> Expr:
        items = self.visit_field(node, "value")
        for target in node.children_by_field_name("pattern"):
            self.assign(target, items and Item(items, None), target.end_byte)
        return self._branch(node.child_by_field_name("body"))
