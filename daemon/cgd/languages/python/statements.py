"""Python's statements: what they bind, and from where to where.

Invariant: a binding hides earlier ones only to the end of the block that it stands in. After that
the block may not have run, so the name has any of their values.
"""

from tree_sitter import Node

from cgd.facts import (
    END,
    GROWN,
    NONE,
    Apply,
    Binding,
    Bound,
    Defined,
    Edge,
    Expr,
    Fallback,
    Imported,
    InstanceOf,
    Intrinsic,
    Is,
    Item,
    Literal,
    Member,
    Name,
    Result,
    Role,
    Sequence,
)
from cgd.languages.builder import either
from cgd.languages.python.annotations import last_name
from cgd.languages.python.expressions import Expressions, awaited, element
from cgd.languages.walker import line_of

_PATTERNS = {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"}
_LEAVES = {"return_statement", "raise_statement", "continue_statement", "break_statement"}


class Statements(Expressions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.holders = {0: 0}
        """The scopes whose variables are symbols, with the file or class that each belongs to."""
        self.variables: dict[tuple[int, str], int] = {}
        self.yields: list[Expr] = []
        self._rebound: dict[tuple[int, str], int] = {}
        self._declared: dict[tuple[int, str], Expr] = {}

    # Assignment.

    def on_assignment(self, node: Node) -> Expr:
        children = node.children
        if len(children) == 3 and self.scope not in self.holders and children[1].type == "=":
            target = children[0]
            if target.type == "identifier":  # The usual case, a function's variable, declares no symbol.
                value = self.visit(children[2])
                self.assign(target, value, node.end_byte)
                return value
        return self._assignment(node)

    def _assignment(self, node: Node) -> Expr:
        target, annotation = node.child_by_field_name("left"), node.child_by_field_name("type")
        right = node.child_by_field_name("right")
        if target is None:
            return self.visit(right)
        symbol = self._variable(target, node)
        with self.inside(symbol if target.type == "identifier" else NONE):
            declared = self.annotation(annotation)
            if annotation is not None and self.text(annotation).endswith("TypeAlias"):
                value: Expr = Intrinsic("annotation", (self.annotation(right),))
            else:
                value = self.visit(right)
        if symbol != NONE and self._is_type_variable(symbol, value):
            value = Defined(symbol)
        if declared is None:
            self.assign(target, value, node.end_byte)
        else:
            self._declare_type(target, declared, value, node.end_byte)
        return value

    def _variable(self, target: Node, statement: Node) -> int:
        """Return the symbol of a variable of the file or of a class, declaring it at its first assignment."""
        if target.type == "identifier" and self.scope in self.holders:
            holder, name_node = self.holders[self.scope], target
        elif self._is_own_attribute(target):
            holder, name_node = self.enclosing_class, target.named_children[-1]
        else:
            return NONE
        name = self.text(name_node)
        if (holder, name) in self.variables:
            symbol = self.variables[holder, name]
            return symbol if self.symbols[symbol].start_line == line_of(statement) else NONE
        if any(each.symbol != NONE for each in self.scopes[self.symbols[holder].members].names.get(name, ())):
            return NONE
        kind = "field" if holder else "constant" if name.isupper() else "variable"
        signature = self.signature(statement)
        doc = self.comment_above(statement.parent or statement) if name_node == target else ""
        symbol = self.declare(name, kind, statement, name_node, signature=signature, doc=doc, parent=holder)
        self.variables[holder, name] = symbol
        return symbol

    def _is_own_attribute(self, target: Node) -> bool:
        return (
            self.receiver is not None and target.type == "attribute" and self.text(target.children[0]) == self.receiver
        )

    def _is_type_variable(self, symbol: int, value: Expr) -> bool:
        call = self.calls[value.call] if isinstance(value, Result) else None
        if call is None or last_name(call.callee) != "TypeVar":
            return False
        bound = dict(call.keywords).get("bound")
        if isinstance(bound, Literal):
            bound = Name(bound.text or "", self.scope, END - 1)
        self.symbols[symbol].flags |= Is.TYPE | Is.TYPE_VARIABLE
        self.symbols[symbol].bases = (bound,) if bound else ()
        return True

    def _declare_type(self, target: Node, declared: Expr, value: Expr, start: int) -> None:
        if target.type == "identifier":
            self._declared[self.scope, self.text(target)] = declared
        if binding := self._bind_target(target, declared, start):
            binding.traits |= Bound.DECLARED
            binding.holds = value
            if isinstance(value, Result) and target.type == "identifier" and self.scope not in self.holders:
                self.assign(target, value, start + 1)

    def assign(self, target: Node, value: Expr, start: int) -> None:
        kind = target.type
        if kind in _PATTERNS:
            value = value if isinstance(value, Sequence) else self.shared(value)
            for index, part in enumerate(target.named_children):
                known = value.items[index : index + 1] if isinstance(value, Sequence) else ()
                item = known[0] if known else value and Fallback(Item(value, index), element(value))
                self.assign(part, item, start)
        elif kind in ("list_splat_pattern", "list_splat", "parenthesized_expression", "as_pattern_target"):
            for part in target.named_children:
                self.assign(part, None if "splat" in kind else value, start)
        else:
            if (
                self._declared
                and kind == "identifier"
                and (declared := self._declared.get((self.scope, self.text(target))))
            ):
                value = Fallback(value, declared) if isinstance(value, Result | Name | Member) else declared
            self._bind_target(target, value, start)

    def _bind_target(self, target: Node, value: Expr, start: int) -> Binding | None:
        if target.type == "identifier":
            name = self.text(target)
            if name == self.receiver:
                self.receiver_value = None
            if (outer := self._rebound.get((self.scope, name))) is not None:
                self.bind(
                    name, value, self.variables.get((0, name), NONE) if not outer else NONE, scope=outer, start=END
                )
                return self.bind(name, value, traits=Bound.NARROWING, start=start, until=self.block_end)
            symbol = self.variables.get((self.holders.get(self.scope, NONE), name), NONE)
            if symbol == NONE and self.scope in self.holders and target.parent and target.parent.type in _PATTERNS:
                symbol = self._variable(target, target)
            return self.bind(name, value, symbol, start=start, until=self.block_end)
        self.visit(target)
        if not self._is_own_attribute(target):
            return None
        self._variable(target, target)
        name = self.text(target.named_children[-1])
        symbol = self.variables.get((self.enclosing_class, name), NONE)
        return self.bind(name, value, symbol, scope=self.symbols[self.enclosing_class].members, start=END)

    def on_augmented_assignment(self, node: Node) -> Expr:
        target, value = self.visit_field(node, "left"), self.visit_field(node, "right")
        if isinstance(target, Name) and target.name == "__all__":
            self.bind("__all__", value, start=node.end_byte, until=node.end_byte)
        elif isinstance(target, Name) and not self.scope and (bindings := self.scopes[0].names.get(target.name)):
            first = bindings[-1].holds or bindings[-1].value
            earlier = first.operands if isinstance(first, Intrinsic) and first.name == GROWN else (first,)
            bindings[-1].holds = Intrinsic(GROWN, (*earlier, value))
        return None

    def on_global_statement(self, node: Node) -> Expr:
        for name in node.named_children:
            if self.scope:
                self._rebound[self.scope, self.text(name)] = 0
        return None

    def on_nonlocal_statement(self, node: Node) -> Expr:
        for name in map(self.text, node.named_children):
            outer = self.scopes[self.scope].parent
            while outer > 0 and name not in self.scopes[outer].names:
                outer = self.scopes[outer].parent
            if outer > 0:
                self._rebound[self.scope, name] = outer
        return None

    # Control flow.

    def on_return_statement(self, node: Node) -> Expr:
        self.returns += map(self.visit, node.named_children)
        return None

    def on_yield(self, node: Node) -> Expr:
        value = either(map(self.visit, node.named_children))
        self.yields.append(element(value) if any(child.type == "from" for child in node.children) else value)
        return None

    def on_block(self, node: Node) -> Expr:
        outer_end, self.block_end = self.block_end, node.end_byte + 1
        self.visit_children(node)
        self.block_end = outer_end
        return None

    def on_if_statement(self, node: Node) -> Expr:
        earlier: list[Node | None] = []
        for clause in (node, *node.children_by_field_name("alternative")):
            condition = clause.child_by_field_name("condition")
            body = clause.child_by_field_name("consequence" if condition else "body")
            self.visit(condition)
            if body is not None:
                self.narrow(condition, body.start_byte, body.end_byte + 1)
                self.guard(condition or (earlier[-1] if earlier else None), body, holds=condition is not None)
                for failed in earlier[-4:]:
                    self.narrow(failed, body.start_byte, body.end_byte + 1, holds=False)
                self.visit(body)
                if clause is node and body.named_child_count and body.named_children[-1].type in _LEAVES:
                    self.narrow(condition, node.end_byte, self.block_end, holds=False)
            earlier.append(condition)
        if node.has_error:
            for child in node.named_children:
                if child.is_error:
                    self.visit(child)
        return None

    def on_while_statement(self, node: Node) -> Expr:
        self.guard(node.child_by_field_name("condition"), node.child_by_field_name("body"))
        self.visit_children(node)
        return None

    def on_assert_statement(self, node: Node) -> Expr:
        self.visit_children(node)
        if node.named_child_count:
            self.narrow(node.named_children[0], node.end_byte, self.block_end)
        return None

    def narrow(self, condition: Node | None, start: int, until: int, *, holds: bool = True) -> None:
        """Give names the types that a condition's `isinstance` tests prove, over a range."""
        if condition is None or b"isinstance" not in self.code[condition.start_byte : condition.end_byte]:
            return
        parts = condition.named_children
        match condition.type:
            case "not_operator" | "parenthesized_expression" if parts:
                self.narrow(parts[0], start, until, holds=holds == (condition.type != "not_operator"))
            case "boolean_operator" if any(child.type == ("and" if holds else "or") for child in condition.children):
                for part in parts:
                    self.narrow(part, start, until, holds=holds)
            case "call" if holds and self.text(parts[0]) == "isinstance" and parts[-1].named_child_count == 2:
                subject, types = parts[-1].named_children
                text = self.text(subject)
                if text.replace(".", "_").isidentifier():
                    if text == self.receiver:
                        self.receiver_value = None
                    self.narrowed_attributes.update(text.split(".")[1:][-1:])
                    proved = Intrinsic("narrow", (self._path(subject), self._tested_types(types)))
                    self.bind(text, proved, traits=Bound.NARROWING, start=start, until=until)

    def _tested_types(self, node: Node) -> Expr:
        if node.type in ("tuple", "binary_operator", "parenthesized_expression"):
            return either(map(self._tested_types, node.named_children))
        return (
            InstanceOf(self._path(node))
            if node.type in ("identifier", "attribute") and "(" not in self.text(node)
            else None
        )

    def on_for_statement(self, node: Node) -> Expr:
        target, iterable = node.child_by_field_name("left"), node.child_by_field_name("right")
        if target is None or iterable is None:
            self.visit_children(node)
            return None
        value = element(self.visit(iterable), asynchronous=node.children[0].type == "async")
        outer_end, self.block_end = self.block_end, node.end_byte + 1
        self.assign(target, value, iterable.end_byte)
        self.block_end = outer_end
        for child in node.named_children:
            if child.start_byte >= iterable.end_byte:
                self.visit(child)
        return None

    def on_with_statement(self, node: Node) -> Expr:
        asynchronous = node.children[0].type == "async"
        for child in node.named_children:
            if child.type != "with_clause":
                self.visit_children(child)  # The body always runs, so it is no block of its own.
                continue
            for item in child.named_children:
                self._with_item(item.named_children[0] if item.named_child_count else item, asynchronous=asynchronous)
        return None

    def _with_item(self, item: Node, *, asynchronous: bool) -> None:
        if item.type != "as_pattern":
            self.visit(item)
            return
        manager = self.visit(item.named_children[0])
        entered = manager and Apply(Member(manager, "__aenter__" if asynchronous else "__enter__"))
        self.assign(item.named_children[-1], awaited(entered) if asynchronous else entered, item.end_byte)

    def on_except_clause(self, node: Node) -> Expr:
        for child in node.named_children:
            if child.type == "as_pattern":
                self.visit(child.named_children[0])
                outer_end, self.block_end = self.block_end, node.end_byte + 1
                self.assign(child.named_children[-1], self._tested_types(child.named_children[0]), child.end_byte)
                self.block_end = outer_end
            else:
                self.visit(child)
        return None

    def on_match_statement(self, node: Node) -> Expr:
        subject = either(map(self.visit, node.children_by_field_name("subject")))
        body = node.child_by_field_name("body")
        for clause in body.named_children if body else ():
            for child in clause.named_children:
                if child.type != "case_pattern":
                    self.visit(child)
                    continue
                self.guard(child, clause.child_by_field_name("consequence"))
                matched = self._pattern(child, subject, clause.end_byte + 1)
                if isinstance(subject, Name) and isinstance(matched, InstanceOf):
                    self.bind(
                        subject.name, matched, traits=Bound.NARROWING, start=child.end_byte, until=clause.end_byte + 1
                    )
        return None

    def _pattern(self, node: Node, value: Expr, until: int) -> Expr:
        """Bind a pattern's captures, and return the value that it matches."""
        parts = node.named_children
        match node.type:
            case "class_pattern":
                matched = InstanceOf(self._dotted_name(parts[0]))
                for part in parts[1:]:
                    is_keyword = part.named_child_count and part.named_children[0].type == "keyword_pattern"
                    self._pattern(part, matched if is_keyword else None, until)
                return matched
            case "keyword_pattern" if len(parts) > 1:
                self._pattern(parts[-1], Member(value, self.text(parts[0])), until)
            case "dotted_name" if len(parts) > 1:
                self._dotted_name(node)
            case "identifier":
                self.bind(self.text(node), value, start=node.end_byte, until=until)
            case "as_pattern":
                return self._pattern(parts[-1], self._pattern(parts[0], value, until), until)
            case "case_pattern" | "dotted_name" | "union_pattern":
                return either([self._pattern(part, value, until) for part in parts])
            case _:
                for part in parts:
                    self._pattern(part, None, until)
        return value

    def _dotted_name(self, node: Node) -> Expr:
        first, *rest = node.named_children or [node]
        target: Expr = self.name(first)
        for part in rest:
            target = Member(target, self.text(part))
        self.mention(target, line_of(node))
        return target

    # Imports.

    def on_import_statement(self, node: Node) -> Expr:
        for item in node.children_by_field_name("name"):
            module, alias = self._imported_name(item)
            self.mention(Imported(module), line_of(item), Edge.IMPORTS)
            top = module.partition(".")[0]
            self._bind_import(alias or top, Imported(module if alias else top), node)
        return None

    def on_import_from_statement(self, node: Node) -> Expr:
        module_node = node.child_by_field_name("module_name")
        if module_node is None:
            return None
        module = "".join(self.text(module_node).split())
        self.mention(Imported(module), line_of(module_node), Edge.IMPORTS)
        if any(child.type == "wildcard_import" for child in node.named_children):
            self.scopes[self.scope].opens = (Imported(module), *self.scopes[self.scope].opens)
        for item in node.children_by_field_name("name"):
            name, alias = self._imported_name(item)
            value = Member(Imported(module), name)
            self.mention(value, line_of(item), Edge.IMPORTS)
            self.mention(value, line_of(item), role=Role.ANY)
            self._bind_import(alias or name, value, node)
        return None

    def on_future_import_statement(self, node: Node) -> Expr:
        return None

    def _imported_name(self, item: Node) -> tuple[str, str | None]:
        if item.type == "aliased_import":
            return self.text(item.named_children[0]), self.text(item.named_children[-1])
        return self.text(item), None

    def _bind_import(self, name: str, value: Expr, statement: Node) -> None:
        scope = self._rebound.get((self.scope, name), self.scope)
        self.bind(name, value, scope=scope, traits=Bound.ALIAS, start=statement.end_byte, until=self.block_end)
