"""Variables, patterns, and assignments to names.

Invariant: a variable is a symbol only at the top of a file or namespace, or if it is declared as a
function or class. One that only names what `require` gives is an import.
"""

from collections.abc import Callable

from tree_sitter import Node

from cgd.facts import NONE, Bound, Concat, Defined, Expr, Intrinsic, Is, Literal, Member, Name, Result
from cgd.languages.builder import either
from cgd.languages.typescript.base import FUNCTIONS, Label, first_part, parts_of
from cgd.languages.typescript.flow import Flow
from cgd.languages.typescript.vocabulary import OWN_EXPORTS, awaited, element, item
from cgd.languages.walker import line_of, one_line

_TRANSPARENT = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"})
_COMPONENT_WRAPPERS = frozenset({"memo", "forwardRef"})
_LONGEST_VARIABLE = 120


def definition_in(node: Node | None) -> Node | None:
    """Return the function or class that an expression is, behind brackets, assertions and assignments."""
    while node is not None:
        kind = node.type
        if kind in FUNCTIONS or kind == "class":
            return node
        if kind == "assignment_expression":
            node = node.child_by_field_name("right")
        else:
            node = first_part(node) if kind in _TRANSPARENT else None
    return None


def is_import(value: Expr) -> bool:
    while type(value) is Member:
        value = value.base
    return type(value) is Intrinsic and value.name == "require" and value is not OWN_EXPORTS


class Variables(Flow):
    def __init__(self, source: bytes, grammar_name: str) -> None:
        super().__init__(source, grammar_name)
        self.in_component = False
        """The function that comes next is the body of the component being declared."""
        self.given: Expr = None
        """The first value of the variable or field that was declared last."""
        self._unset: set[tuple[int, str]] = set()

    def destructure(self, pattern: Node, value: Expr, bind: Callable[[Node, Expr], None]) -> None:
        """Give each name in a pattern its part of a value."""
        if pattern.named_child_count > 1 and not is_import(value):
            value = self.shared(value)
        match pattern.type:
            case "identifier" | "shorthand_property_identifier_pattern":
                bind(pattern, value)
            case "object_pattern":
                for part in parts_of(pattern):
                    self.destructure(part, self._property(part, value), bind)
            case "array_pattern":
                place = 0
                for part in pattern.children:
                    place += part.type == ","
                    if part.is_named:
                        self.destructure(part, value if part.type == "rest_pattern" else item(value, place), bind)
            case "assignment_pattern" | "object_assignment_pattern":
                parts = pattern.named_children
                default = self.value(parts[-1], value)
                self.destructure(parts[0], value or default, bind)
            case "pair_pattern" | "rest_pattern" if pattern.named_child_count:
                self.destructure(pattern.named_children[-1], value, bind)
            case _:
                self.visit(pattern)

    def _property(self, part: Node, whole: Expr) -> Expr:
        if part.type == "rest_pattern":
            return whole
        key = part.named_children[0] if part.named_child_count else part
        if key.type == "computed_property_name":
            return self.visit(key)
        member = whole and Member(whole, self.key(key))
        self.mention(member, line_of(key))
        return member

    def on_lexical_declaration(self, node: Node) -> Expr:
        keyword = node.children[0].type
        scope = self.function_scope if keyword == "var" else self.scope
        children = node.named_children
        for child in children:
            if child.type == "variable_declarator":
                self._declarator(child, self.span_of(node) if len(children) == 1 else child, node, scope)
            else:
                self.visit(child)
        return None

    on_variable_declaration = on_lexical_declaration

    def _declarator(self, node: Node, span: Node, statement: Node, scope: int) -> None:
        pattern, initial = node.named_children[0], node.child_by_field_name("value")
        comment = self.comment_on(span) or self.comment_on(self.span_of(statement))
        kind = "constant" if statement.children[0].type == "const" else "variable"
        if pattern.type != "identifier":
            self._destructured(node, kind, scope, self._initial_value(node, initial, comment))
        elif initial is not None and definition_in(initial):
            first_mention = len(self.mentions)
            declared = self._declared_type(node, comment)
            mentions = self.mentions[first_mention:]
            value = self.named_value(initial, Label(self.text(pattern), pattern, span, comment), declared)
            index = value.symbol if type(value) is Defined else NONE
            for mention in mentions if index != NONE else ():
                mention.source = index
            self.declare_name(pattern, value, scope, index)
        elif scope == self.top_scope and not self.loads_module(initial):
            label = Label(self.text(pattern), pattern, span, comment, kind)
            index, value = self.holder(label, initial, lambda: self._initial_value(node, initial, comment))
            self.declare_name(pattern, value, scope, index)
        else:
            self.declare_name(pattern, self._initial_value(node, initial, comment), scope)
        if pattern.type == "identifier":
            self._note_mutability(node, initial, comment, scope)

    def _note_mutability(self, node: Node, initial: Node | None, comment: Node | None, scope: int) -> None:
        name = self.text(node.named_children[0])
        binding = self.scopes[scope].names[name][-1]
        if binding.value is None:
            if initial is None or initial.type in ("null", "undefined"):
                self._unset.add((scope, name))
        elif node.child_by_field_name("type") or any(tag.word == "type" for tag in self.tags(comment)):
            binding.traits |= Bound.DECLARED
            binding.holds = None if definition_in(initial) else self.given

    def _declared_type(self, node: Node, comment: Node | None) -> Expr:
        return self.annotation(node.child_by_field_name("type")) if self.is_typed else self.commented_type(comment)

    def _initial_value(self, node: Node, initial: Node | None, comment: Node | None) -> Expr:
        declared = self._declared_type(node, comment)
        value = self.value(initial, declared)
        self.given = value
        return self.typed(declared, value)

    @staticmethod
    def typed(declared: Expr, value: Expr) -> Expr:
        """Return what a declaration holds, given its type and first value. A string keeps its text."""
        return value if type(declared) is Literal and type(value) in (Literal, Concat) else declared or value

    def holder(self, label: Label, initial: Node | None, read: Callable[[], Expr]) -> tuple[int, Expr]:
        """Declare a variable or field, as the source of the calls in its value. Return it, and that value."""
        is_component = self.wrapped_component(initial) is not None
        label.kind = "function" if is_component else label.kind
        end = min(label.span.end_byte, label.span.start_byte + _LONGEST_VARIABLE * 4)
        text = self.code[label.span.start_byte : end].decode(errors="ignore")
        index = self.declare_as(label, one_line(text, _LONGEST_VARIABLE))
        self.in_component = is_component
        with self.inside(index):
            value = read()
        self.in_component = False
        return index, value

    def wrapped_component(self, node: Node | None) -> Node | None:
        """Return what `memo(...)` or `forwardRef(...)` is given."""
        if node is not None and node.type == "as_expression":
            node = first_part(node)
        if node is None or node.type != "call_expression":
            return None
        parts = node.named_children
        if (
            parts[0].end_byte - parts[0].start_byte > 40
            or self.text(parts[0]).split(".")[-1] not in _COMPONENT_WRAPPERS
        ):
            return None
        inner = first_part(parts[-1])
        return self.wrapped_component(inner) or inner

    def loads_module(self, node: Node | None) -> bool:
        while node is not None and node.type == "member_expression":
            node = node.named_children[0]
        return (
            node is not None
            and node.type == "call_expression"
            and self.code[node.start_byte : node.named_children[0].end_byte] == b"require"
        )

    def _destructured(self, node: Node, kind: str, scope: int, whole: Expr) -> None:
        def bind(name_node: Node, value: Expr) -> None:
            index = NONE
            if scope == self.top_scope and not is_import(value):
                label = Label(self.text(name_node), name_node, name_node, None, kind)
                index = self.declare_as(label, one_line(self.signature(node), _LONGEST_VARIABLE))
            self.declare_name(name_node, value, scope, index)

        self.destructure(node.named_children[0], whole, bind)

    def declare_name(self, node: Node, value: Expr, scope: int | None = None, symbol: int = NONE) -> None:
        scope = self.scope if scope is None else scope
        name = self.text(node)
        traits = Bound.ALIAS if symbol == NONE and is_import(value) else 0
        if traits and type(value) is not Member:
            self.mention(value, line_of(node))
        binding = self.bind(name, value, symbol, scope=scope, traits=traits, roles=self.value_roles)
        if any(each.roles == binding.roles and not each.start for each in self.scopes[scope].names[name][-5:-1]):
            binding.start, binding.until = node.end_byte, self.block_end  # A second `var` is an assignment.

    def assign_name(self, node: Node, value: Expr, after: int) -> None:
        name = self.text(node)
        self.mention(self.name(node), line_of(node))
        scope = self.declaring_scope(name, self.scope)
        declared = self.declaration_of(name, self.scope)
        if declared is None or value is None or declared.traits & Bound.DECLARED:
            return
        if (scope, name) in self._unset:
            self._unset.remove((scope, name))
            declared.value = value
        elif not self._keeps_type(declared.value) and len(self.scopes[scope].names[name]) < 16:
            until = self.block_end if scope >= self.function_scope else after
            self.bind(name, value, declared.symbol, scope=scope, start=after, until=until, roles=self.value_roles)

    def _keeps_type(self, first: Expr) -> bool:
        """In TypeScript, `let shape = new Shape()` stays a Shape whatever it is given later."""
        return self.is_typed and type(first) is Result

    def without_itself(self, name: str, value: Expr) -> Expr:
        """`x = x || y` adds only `y` to what `x` may be."""
        options = getattr(value, "options", None)
        if options and (self.declaring_scope(name, self.scope), name) in self._unset:
            return either(each for each in options if type(each) is not Name or each.name != name)
        return value

    def on_for_in_statement(self, node: Node) -> Expr:
        left, keyword = node.child_by_field_name("left"), node.child_by_field_name("kind")
        iterable = self.visit_field(node, "right")
        words = [child.type for child in node.children]
        each = element(iterable) if "of" in words else None
        with self.inside(scope=self.new_scope()):
            if left is not None:
                scope = self.function_scope if keyword is not None and keyword.type == "var" else self.scope
                each = awaited(each) if "await" in words else each
                self.destructure(left, each, lambda name, value: self.declare_name(name, value, scope))
            self.branch(node.child_by_field_name("body"), [])
        return None

    def on_catch_clause(self, node: Node) -> Expr:
        with self.inside(scope=self.new_scope()):
            if parameter := node.child_by_field_name("parameter"):
                self.destructure(parameter, None, self.declare_name)
            self.visit_field(node, "body")
        return None

    def is_shown(self, value: Expr) -> bool:
        """Whether an expression is a function or class that is a symbol of the graph."""
        return type(value) is Defined and not self.symbols[value.symbol].flags & Is.HIDDEN
