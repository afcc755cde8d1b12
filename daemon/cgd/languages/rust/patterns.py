"""Rust's patterns, and the statements and branches that have them.

Invariant: a local variable takes effect where its pattern or `let` ends, so it may be made from
the namesake that it shadows. A capitalised name in a pattern is a constant or a variant.
"""

from tree_sitter import Node

from cgd.facts import Binding, Expr, Intrinsic, Item, Member, Role
from cgd.languages.rust.paths import Paths, parts, word
from cgd.languages.rust.terms import VALUES
from cgd.languages.walker import line_of, one_line

_MOST_BRANCHES = 4
_LONGEST_SUBJECT = 60
_TAKES_WANTED = {
    "closure_expression", "call_expression", "block", "if_expression", "match_expression", "reference_expression",
    "try_expression",
}  # fmt: skip


def common(options: list[Expr]) -> Expr:
    """Return the value of expressions that all have one type."""
    groups = (each.operands if type(each) is Intrinsic and each.name == "common" else (each,) for each in options)
    known = tuple(dict.fromkeys(option for group in groups for option in group if option is not None))[:_MOST_BRANCHES]
    return Intrinsic("common", known) if len(known) > 1 else known[0] if known else None


class Patterns(Paths):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.wanted: dict[int, Expr] = {}
        """The type that its place wants of a node, by the node's id. The node's handler takes it out."""
        self.unfinished: set[Binding] = set()
        """Variables whose type a later assignment or insertion may complete."""
        self.references: set[Binding] = set()
        """Parameters that are declared as references."""
        self.result: Expr = None
        """The declared result of the function around the node."""

    def visit_as(self, node: Node | None, wanted: Expr) -> Expr:
        if node is not None and wanted is not None and node.type in _TAKES_WANTED:
            self.wanted[node.id] = wanted
        return self.visit(node)

    def pattern(self, node: Node | None, value: Expr, start: int) -> None:
        if node is None:
            return
        match node.type:
            case "identifier" | "self" | "shorthand_field_identifier":
                name = self.text(node)
                if name[:1].isupper():
                    self.mentioned(node, Role.VALUE)
                else:
                    self.bind(name, value, start=start, roles=VALUES)
            case "scoped_identifier":
                self.mentioned(node, Role.VALUE)
            case "tuple_pattern":
                self._positions(parts(node), None, value, start)
            case "tuple_struct_pattern":
                head, *items = parts(node)
                self._positions(items, self.mentioned(head, Role.VALUE), value, start)
            case "struct_pattern":
                self._fields(node, value, start)
            case "slice_pattern":
                for item in parts(node):
                    is_rest = self.code[item.start_byte : item.end_byte].endswith(b"..")
                    self.pattern(item, value if is_rest else Intrinsic("element", (value,)), start)
            case "or_pattern" | "captured_pattern" | "ref_pattern" | "mut_pattern" | "reference_pattern":
                for item in node.named_children:
                    self.pattern(item, value, start)
            case "range_pattern":
                self.visit_children(node)

    def _positions(self, items: list[Node], shape: Expr, value: Expr, start: int) -> None:
        """`_` is no named node, so places are counted by commas. After `..` they are not known."""
        holder = items[0].parent if items else None
        place: int | None = 0
        for child in holder.children if holder else ():
            if child.type == "," and place is not None:
                place += 1
            elif child.type == "remaining_field_pattern":
                place = None
            elif child in items:
                item: Expr = None
                if place is not None and shape is not None:
                    item = Intrinsic("field", (shape, value, word(str(place))))
                elif place is not None and value is not None:
                    item = Item(value, place)
                self.pattern(child, item, start)

    def _fields(self, node: Node, value: Expr, start: int) -> None:
        shape = self.mentioned(node.child_by_field_name("type"), Role.TYPE)
        for field in node.named_children:
            if field.type == "field_pattern" and (name := field.child_by_field_name("name")):
                self.mention(Member(value, self.text(name)), line_of(name))
                held = Intrinsic("field", (shape, value, word(self.text(name))))
                self.pattern(field.child_by_field_name("pattern") or name, held, start)

    def on_let_declaration(self, node: Node) -> Expr:
        holes = self.holes
        declared = self.visit_field(node, "type")
        is_partial = self.holes != holes
        value = initial = self.visit_as(node.child_by_field_name("value"), declared)
        self.visit_field(node, "alternative")
        if declared is not None:
            value = Intrinsic("annotated", (declared, value)) if is_partial else declared
        target = node.child_by_field_name("pattern")
        self.pattern(target, value, node.end_byte)
        if target is not None and target.type == "identifier":
            for binding in self.scopes[self.scope].names.get(self.text(target), [])[-1:]:
                if declared is None or is_partial:
                    self.unfinished.add(binding)
                else:
                    binding.holds = initial
        return None

    def on_let_condition(self, node: Node) -> Expr:
        self.pattern(node.child_by_field_name("pattern"), self.visit_field(node, "value"), node.end_byte)
        return None

    def _guarded(self, node: Node, body_field: str, wanted: Expr) -> Expr:
        condition, body = node.child_by_field_name("condition"), node.child_by_field_name(body_field)
        self.guard(condition, body)
        binds = condition is not None and condition.type in ("let_condition", "let_chain")
        with self.inside(scope=self.new_scope() if binds else self.scope):
            self.visit(condition)
            return self.visit_as(body, wanted)

    def on_if_expression(self, node: Node) -> Expr:
        wanted = self.wanted.pop(node.id, None)
        value = self._guarded(node, "consequence", wanted)
        for other in parts(node.child_by_field_name("alternative")):
            self.guard(node.child_by_field_name("condition"), other, holds=False)
            value = common([value, self.visit_as(other, wanted)])
        return value

    def on_while_expression(self, node: Node) -> Expr:
        self._guarded(node, "body", None)
        return None

    def on_for_expression(self, node: Node) -> Expr:
        items = self.visit_field(node, "value")
        with self.inside(scope=self.new_scope()):
            self.pattern(node.child_by_field_name("pattern"), items and Intrinsic("element", (items,)), node.start_byte)
            self.visit_field(node, "body")
        return None

    def on_match_expression(self, node: Node) -> Expr:
        wanted = self.wanted.pop(node.id, None)
        subject = node.child_by_field_name("value")
        value = self.visit(subject)
        spelt = one_line(self.text(subject), _LONGEST_SUBJECT) if subject else ""
        results = []
        for arm in parts(node.child_by_field_name("body")):
            case, body = arm.child_by_field_name("pattern"), arm.child_by_field_name("value")
            if case is None or body is None:
                self.visit(arm)
                continue
            self.guard_text(f"{spelt} matches {self.text(case)}", body)
            with self.inside(scope=self.new_scope()):
                test = case.child_by_field_name("condition")
                if (first := case.named_child(0) if case.named_child_count else None) != test:
                    self.pattern(first, value, case.start_byte)
                self.visit(test)
                results.append(self.visit_as(body, wanted))
        return common(results)

    def on_return_expression(self, node: Node) -> Expr:
        for value in parts(node):
            self.returns.append(self.visit_as(value, self.result))
        return None
