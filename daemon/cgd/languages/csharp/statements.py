"""C#'s statements, patterns, lambdas and queries.

Invariant: a local variable is bound from its declaration to the end of its block, and a block gets
a scope only if it declares something.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from cgd.facts import Builtin, Defined, Expr, Generic, InstanceOf, Intrinsic, Is, Member, Parameter, ParameterOf, Takes
from cgd.languages.csharp.expressions import Expressions, first_known
from cgd.languages.csharp.type_syntax import array_of
from cgd.languages.csharp.words import ANY_PARAMETERS, AWAITED, BOOLEAN, ELEMENT, GIVES_NOTHING, GIVES_VALUE, ITEM
from cgd.languages.walker import child_of, line_of, parts

_DECLARATIONS = frozenset(("local_declaration_statement", "local_function_statement"))
_DESIGNATIONS = frozenset(("identifier", "parenthesized_variable_designation", "tuple_pattern"))
_STATEMENT_EXPRESSIONS = frozenset((
    "invocation_expression", "object_creation_expression", "assignment_expression", "await_expression",
    "postfix_unary_expression", "prefix_unary_expression", "conditional_access_expression", "throw_expression",
))  # fmt: skip


def _generic(name: str, *arguments: Expr) -> Expr:
    return InstanceOf(Generic(Builtin(f"{name}`{len(arguments)}"), arguments))


def initializer_of(node: Node) -> Node | None:
    """Return what follows the `=` in a declarator or a parameter."""
    children = [each for each in node.children if not each.is_extra]
    return children[-1] if len(children) > 2 and children[-2].type == "=" else None


class Statements(Expressions):
    wanted: Expr = None
    """The target of `return`."""

    @contextmanager
    def block(self, node: Node, *, scoped: bool = True) -> Iterator[None]:
        outer = self.scope, self.block_end
        self.scope, self.block_end = self.new_scope() if scoped else self.scope, node.end_byte
        yield
        self.scope, self.block_end = outer

    def on_block(self, node: Node) -> Expr:
        children = node.named_children
        with self.block(node, scoped=any(each.type in _DECLARATIONS for each in children)):
            for child in children:
                self.visit(child)
        return None

    def on_for_statement(self, node: Node) -> Expr:
        with self.block(node):
            self.visit_children(node)
        return None

    on_using_statement = on_fixed_statement = on_catch_clause = on_for_statement

    def _bind_local(self, name: Node | None, value: Expr, holds: Expr = None) -> None:
        if name is not None and name.type == "identifier":
            self.bind(self.word(name), value, start=name.start_byte).holds = holds
        else:
            self.bind_designation(name, value)

    def on_variable_declaration(self, node: Node) -> Expr:
        declared = self.declared_type(node.child_by_field_name("type"))
        for declarator in node.named_children:
            if declarator.type == "variable_declarator":
                value = self.value(initializer_of(declarator), declared)
                self._bind_local(declarator.named_child(0), declared or value, declared and value)
        return None

    def on_catch_declaration(self, node: Node) -> Expr:
        self._bind_local(node.child_by_field_name("name"), self.declared_type(node.child_by_field_name("type")))
        return None

    def on_foreach_statement(self, node: Node) -> Expr:
        element = Intrinsic("element", (self.visit_field(node, "right"),))
        left = node.child_by_field_name("left")
        with self.block(node):
            declared = self.declared_type(node.child_by_field_name("type"))
            if left is None or left.type in _DESIGNATIONS:
                self._bind_local(left, declared or element)
            else:
                self.deconstruct(left, element)
            self.visit_field(node, "body")
        return None

    def on_return_statement(self, node: Node) -> Expr:
        if node.child_count > 2:
            self.returns.append(self.on_parenthesized_expression(node, self.wanted))
        return None

    def on_yield_statement(self, node: Node) -> Expr:
        self.on_parenthesized_expression(node, Member(self.wanted, ELEMENT))
        return None

    def on_labeled_statement(self, node: Node) -> Expr:
        return self.visit(parts(node)[-1])

    def on_goto_statement(self, node: Node) -> Expr:
        """A label is not a variable."""
        return None

    # Branches and patterns.

    def on_if_statement(self, node: Node) -> Expr:
        clause: Node | None = node
        while clause is not None and clause.type == "if_statement":
            condition, body = clause.child_by_field_name("condition"), clause.child_by_field_name("consequence")
            clause = clause.child_by_field_name("alternative")
            self.guard(condition, body)
            if clause is not None and clause.type != "if_statement":
                self.guard(condition, clause, holds=False)
            self.visit(condition)
            self.visit(body)
        self.visit(clause)
        return None

    def on_while_statement(self, node: Node) -> Expr:
        self.guard(node.child_by_field_name("condition"), node.child_by_field_name("body"))
        self.visit_children(node)
        return None

    def on_switch_statement(self, node: Node) -> Expr:
        subject, body = self.shared(self.visit_field(node, "value")), node.child_by_field_name("body")
        with self.block(node):
            for section in parts(body) if body else ():
                for each in parts(section):
                    if each.type.endswith("pattern"):
                        self.guard(each, section)
                    self._pattern(each, subject)
        return None

    def on_switch_expression(self, node: Node, target: Expr = None) -> Expr:
        subject = self.shared(self.visit(node.child(0)))
        values = []
        for arm in node.named_children:
            if arm.type == "switch_expression_arm":
                with self.block(arm, scoped=False):
                    for each in parts(arm)[:-1]:
                        self._pattern(each, subject)
                    values.append(self.value(arm.children[-1], target))
        return first_known(values)

    def on_is_pattern_expression(self, node: Node) -> Expr:
        subject = self.shared(self.visit_field(node, "expression"))
        if pattern := node.child_by_field_name("pattern"):
            self._pattern(pattern, subject)
        return BOOLEAN

    def _pattern(self, node: Node, subject: Expr) -> None:
        if not node.type.endswith("pattern") or node.type in ("constant_pattern", "relational_pattern"):
            self.visit(node)
            return
        written = node.child_by_field_name("type")
        subject = self.declared_type(written) or Intrinsic("not null", (subject,))
        for each in parts(node):
            if each == written:
                continue
            if each.type in _DESIGNATIONS:
                self.bind_designation(each, subject)
            elif each.type.endswith("pattern_clause"):
                for place, inner in enumerate(filter(None, map(parts, parts(each)))):
                    part = self._path(inner[0], subject) if len(inner) > 1 else Member(subject, f"{ITEM}{place}")
                    self._pattern(inner[-1], part)
            else:
                self._pattern(each, Member(subject, ELEMENT) if node.type == "list_pattern" else subject)

    def _path(self, node: Node, subject: Expr) -> Expr:
        """Return the member that a property pattern such as `{ Address.City: _ }` tests."""
        if inner := parts(node):
            subject, node = self._path(inner[0], subject), inner[-1]
        member = Member(subject, self.word(node))
        self.mention(member, line_of(node))
        return member

    # Functions as values.

    def on_lambda_expression(self, node: Node, target: Expr = None) -> Expr:
        index = self.declare("lambda", "function", node, flags=Is.HIDDEN)
        symbol, body, listed = self.symbols[index], node.children[-1], node.child_by_field_name("parameters")
        is_async = any(each.type == "modifier" and self.text(each) == "async" for each in node.named_children)
        returned: Expr = target and Intrinsic("returned", (target,))
        outer, self.wanted = self.wanted, Member(returned, AWAITED) if is_async else returned
        with self.inside(index, self.new_scope(index)) as returns, self.block(node, scoped=False):
            symbol.parameters = self.parameters(listed, target)
            value = self.value(body, self.wanted)
            if body.type == "block":
                throws = child_of(body, "throw_statement")
                symbol.modifiers = (GIVES_VALUE,) if returns else () if throws else (GIVES_NOTHING,)
            else:
                returns.append(value)
                symbol.modifiers = () if body.type in _STATEMENT_EXPRESSIONS else (GIVES_VALUE,)
            symbol.result = _generic("Task", first_known(returns)) if is_async else first_known(returns)
        symbol.modifiers += ("async",) * is_async + (ANY_PARAMETERS,) * (listed is None)
        self.wanted = outer
        return Defined(index)

    on_anonymous_method_expression = on_lambda_expression

    def parameters(self, node: Node | None, target: Expr = None) -> tuple[Parameter, ...]:
        """Bind parameters in the current scope. Those without a type take it from a lambda's target."""
        if node is None:
            return ()
        found = [Parameter(self.word(node))] if node.type == "implicit_parameter" else []
        # The grammar leaves a `params` parameter's type and name directly in the list.
        for each in [*(each for each in node.named_children if each.type == "parameter"), node]:
            if name := each.child_by_field_name("name"):
                declared = self.declared_type(each.child_by_field_name("type"))
                default = initializer_of(each)
                self.value(default, declared)
                for child in each.named_children:
                    if child.type == "attribute_list":
                        self.visit(child)
                is_rest = each is node or self.text(each).startswith("params ")
                found.append(
                    Parameter(self.word(name), declared, Takes.REST if is_rest else Takes.OPTIONAL * bool(default))
                )
        for place, parameter in enumerate(found):
            self.bind(parameter.name, parameter.type or (target and ParameterOf(target, place)))
            if parameter.takes & Takes.REST:
                parameter.type = Intrinsic("params", (parameter.type,))
        return tuple(found)

    # Queries.

    def on_query_expression(self, node: Node) -> Expr:
        selected: Expr = None
        with self.block(node):
            for clause in parts(node):
                inner, name = parts(clause), clause.child_by_field_name("name")
                if clause.type == "identifier":  # `into`
                    self._bind_local(clause, selected)
                elif name is not None:
                    self._range_variable(clause, name, inner[inner.index(name) + 1 :])
                elif (values := [self.visit(each) for each in inner]) and clause.type == "select_clause":
                    selected = values[0]
                elif values and clause.type == "group_clause":
                    selected = _generic("IGrouping", values[-1], values[0])
        return _generic("IEnumerable", selected)

    def _range_variable(self, clause: Node, name: Node, rest: list[Node]) -> None:
        source = self.visit(rest[0]) if rest else None
        element = source if clause.type == "let_clause" else Intrinsic("element", (source,))
        element = self.shared(self.declared_type(clause.child_by_field_name("type")) or element)
        self._bind_local(name, element)
        for each in rest[1:]:
            if each.type == "join_into_clause":
                self._bind_local(each.child_by_field_name("name"), array_of(element))
            else:
                self.visit(each)
