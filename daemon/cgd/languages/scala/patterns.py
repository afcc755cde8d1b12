"""Scala's patterns and control flow.

Invariant: a pattern's variable has the type that is written for it, or that of the case class's
parameter in its place. What another extractor gives is unknown.
"""

from tree_sitter import Node

from cgd.facts import Apply, Expr, InRole, Intrinsic, Member, ParameterOf, Role
from cgd.languages.java.expressions import common_type
from cgd.languages.jvm.declarations import children, component, receiver
from cgd.languages.jvm.words import TERM
from cgd.languages.scala.expressions import Expressions
from cgd.languages.typed import child_of_type
from cgd.languages.walker import parts

Variable = tuple[Node, Expr]


class Patterns(Expressions):
    def variables(self, node: Node | None, value: Expr) -> list[Variable]:
        """Return the variables that a pattern binds, when it is matched against a value."""
        if node is None:
            return []
        inner = parts(node)
        match node.type:
            case "identifier" if self.text(node)[:1].islower() or self.text(node)[:1] == "_":
                return [(node, value)]
            case "typed_pattern":
                return self.variables(inner[0], self.declared_type(node.child_by_field_name("type")))
            case "capture_pattern":
                made = inner[-1].child_by_field_name("type")
                return [(inner[0], self.declared_type(made) or value), *self.variables(inner[-1], value)]
            case "case_class_pattern":
                return self._components(inner[1:], value, self.type_name(inner[0]))
            case "tuple_pattern":
                return self.variables(inner[0], value) if len(inner) == 1 else self._components(inner, value, None)
            case "infix_pattern":
                is_list, whole = self.text(inner[1]) in ("::", "+:"), self.shared(value)
                head, tail = (Member(receiver(whole), "head"), whole) if is_list else (None, None)
                return self.variables(inner[0], head) + self.variables(inner[-1], tail)
            case "alternative_pattern" | "repeat_pattern":
                return [variable for each in inner for variable in self.variables(each, None)]
            case "stable_identifier":
                self.mention_term(self._stable(node), node)
            case "identifier":
                self.visit(node)
        return []

    def _stable(self, node: Node) -> Expr:
        inner = parts(node)
        term = self.member(self._stable(inner[0]), self.text(inner[-1])) if inner else self.free_name(self.text(node))
        return Intrinsic("read", (term,))

    def _components(self, patterns: list[Node], value: Expr, extractor: Expr) -> list[Variable]:
        whole = self.shared(value)
        return [
            variable
            for place, each in enumerate(patterns)
            for variable in self.variables(each, component(whole, place, extractor))
        ]

    def bind_pattern(self, node: Node | None, value: Expr) -> None:
        for name, each in self.variables(node, value):
            self.bind(self.identifier(name), each, roles=TERM)

    def _cases(self, node: Node | None, subject: Expr) -> Expr:
        values, subject = [], self.shared(subject)
        for clause in node.named_children if node else ():
            pattern = clause.child_by_field_name("pattern")
            with self.block():
                self.bind_pattern(pattern, subject)
                values.append(self.last_value([each for each in parts(clause) if each != pattern]))
        return common_type([each for each in values if each])

    def on_match_expression(self, node: Node) -> Expr:
        return self._cases(node.child_by_field_name("body"), self.visit_field(node, "value"))

    def on_case_block(self, node: Node, target: Expr = None) -> Expr:
        return self.function_value(node, None, lambda: self._cases(node, target and Intrinsic("tupled", (target,))))

    on_indented_cases = on_case_block

    def on_if_expression(self, node: Node) -> Expr:
        condition = node.child_by_field_name("condition")
        self.visit(condition)
        if condition is not None and condition.type == "parenthesized_expression":
            condition = condition.named_child(0)
        values = []
        for field, holds in (("consequence", True), ("alternative", False)):
            arm = node.child_by_field_name(field)
            self.guard(condition, arm, holds=holds)
            values.append(self.visit(arm))
        return common_type([each for each in values if each])

    def on_try_expression(self, node: Node) -> Expr:
        values = [self.visit(each) for each in parts(node)]
        return values[0] if values else None

    def on_catch_clause(self, node: Node) -> Expr:
        """Scala 3 lets a single case stand without a block."""
        with self.block():
            pattern = node.child_by_field_name("pattern")
            self.bind_pattern(pattern, None)
            return self.last_value([each for each in parts(node) if each != pattern])

    def on_for_expression(self, node: Node) -> Expr:
        sources: list[Expr] = []
        with self.block():
            for each in children(child_of_type(node, "enumerators"), "enumerator"):
                inner = parts(each)
                if inner[0].type == "guard":
                    self.visit(each)
                    continue
                guards = [part for part in inner if part.type == "guard"]
                value = self.shared(self.visit(inner[-1 - len(guards)]))
                if child_of_type(each, "<-"):
                    sources.append(receiver(value))
                    value = _element_of(sources[-1])
                self.scope = self.new_scope()
                self.bind_pattern(inner[0], value)
                self.last_value(guards)
            body = self.function_value(node, 1, lambda: self.visit(parts(node)[-1]))
        return Apply(Member(sources[0], "map"), (body,)) if sources and child_of_type(node, "yield") else None


def _element_of(source: Expr) -> Expr:
    """A generator's variable is the parameter of the function that `map`, or else `foreach`, takes."""
    method = Intrinsic("first", (Member(source, "map"), Member(source, "foreach")))
    return ParameterOf(ParameterOf(InRole(method, Role.CALLABLE), 0), 0)
