"""The code in macros' arguments and bodies.

Invariant: nothing is expanded. A token tree is parsed again where it stands, so that its nodes keep
their positions, and only the parts that are valid Rust, and declarations of types, are read.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node, Parser, Range

from cgd.facts import (
    NONE,
    Apply,
    Defined,
    Edge,
    Expr,
    Fallback,
    Imported,
    InRole,
    InstanceOf,
    Intrinsic,
    Literal,
    Member,
    Name,
    Parameter,
    Result,
    Role,
    Takes,
)
from cgd.languages.rust.expressions import Expressions, unwrapped
from cgd.languages.rust.paths import parts, standard_of
from cgd.languages.rust.terms import last_name
from cgd.languages.walker import grammar, line_of

_NOT_CODE = {
    "stringify", "cfg", "quote", "quote_spanned", "parse_quote", "parse_quote_spanned", "asm", "global_asm", "Token",
}  # fmt: skip
_TYPE_KEYWORDS = {"struct", "enum", "trait"}
_SEPARATORS = {",", ";", "=>"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LEADING_EXPRESSION = re.compile(r"[(\[{]\s*(\$\w+)\s*:\s*(?:expr|ident)\b")
_PADDING = b" " * 8
# Each level is parsed once more for every level around it.
_DEEPEST = 12
_LONGEST_CHAIN = 24


class Macros(Expressions, ABC):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._scratch = bytearray(source + _PADDING)
        self._parser = Parser(grammar("rust"))
        self._depth = 0
        self._fragment: tuple[str, Expr] = ("", None)
        self.static_wrapper = ""
        """The prelude type that a macro wraps around the statics written in it."""

    @abstractmethod
    def items(self, holder: Node, condition: str = "", wanted: Expr = None) -> Expr:
        """Visit a list of items or statements in the current scope."""

    @abstractmethod
    def lone_item(self, node: Node) -> None:
        """Visit an item without its attributes."""

    def _parse(self, first: Node, last: Node, changes: dict[int, bytes]) -> Node | None:
        """Parse from one node to another as one statement, with some bytes overwritten. None if that fails."""
        root = self._reparse(first, last, changes)
        statements = [] if root.has_error else parts(root)
        inner = parts(statements[0]) if statements and statements[0].type == "expression_statement" else []
        return inner[0] if inner else None

    def _reparse(self, first: Node, last: Node, changes: dict[int, bytes]) -> Node:
        saved = [(at, self._scratch[at : at + len(text)]) for at, text in changes.items()]
        end = max([last.end_byte, *(at + len(text) for at, text in changes.items())])
        for at, text in changes.items():
            self._scratch[at : at + len(text)] = text
        row, column = last.end_point
        end_point = row, column + end - last.end_byte
        self._parser.included_ranges = [Range(first.start_point, end_point, first.start_byte, end)]
        root = self._parser.parse(self._scratch).root_node
        for at, original in reversed(saved):
            self._scratch[at : at + len(original)] = original
        return root

    def _as(self, opener: str, tree: Node, changes: dict[int, bytes] | None = None) -> Node | None:
        """Parse a token tree as if it had other brackets."""
        brackets = {tree.start_byte: opener.encode(), tree.end_byte - 1: f"{_CLOSERS[opener]};".encode()}
        return self._parse(tree, tree, brackets | (changes or {}))

    def on_macro_invocation(self, node: Node) -> Expr:
        return self.invocation(node, is_item=False)

    def invocation(self, node: Node, *, is_item: bool, condition: str = "") -> Expr:
        written, tree = node.child_by_field_name("macro"), node.named_children[-1]
        if written is None or tree.type != "token_tree":
            return None
        path = self.path(written)
        name = last_name(path)
        index = self.call(InRole(path, Role.MACRO), written.child_by_field_name("name") or written)
        self.calls[index].spreads = True
        if name in _NOT_CODE or self._depth >= _DEEPEST or not tree.named_child_count:
            return Result(index)
        self._depth += 1
        if name == "cfg_if":
            self._branches(tree, condition)
        elif not self._read_as_match(name, node, tree) and not self._read_as_block(name, tree, is_item, condition):
            self.calls[index].arguments = self._arguments(tree)
        self._depth -= 1
        return self._result(name, index, node)

    def _result(self, name: str, index: int, node: Node) -> Expr:
        arguments = self.calls[index].arguments
        first = arguments[0] if arguments else None
        if name == "include" and isinstance(first, Literal) and first.text:
            included = Imported(f"path {first.text}")
            self.scopes[self.scope].opens += (included,)
            self.mention(included, line_of(node), Edge.IMPORTS)
        if name == "vec":
            return standard_of("Vec", first)
        if name == "format":
            return Literal("String")
        if name in ("try", "r#try"):
            return unwrapped(first)
        return first if name in ("dbg", "pin") else self._value_of_rule(index, first)

    def _value_of_rule(self, index: int, first: Expr) -> Expr:
        """The rule of a macro in sight may be a chain of calls on its first argument, as `$x.get().unwrap()` is."""
        callee = self.calls[index].callee
        name = callee.expression if isinstance(callee, InRole) else None
        scope = self.scope if first and isinstance(name, Name) else NONE
        while scope != NONE:
            bindings = [each for each in self.scopes[scope].names.get(last_name(name), ()) if each.roles == Role.MACRO]
            if bindings and isinstance(defined := bindings[-1].value, Defined):
                macro = self.symbols[defined.symbol]
                hole = macro.parameters[0].type if macro.parameters else None
                chain = self._chain_from(first, macro.result, hole) if hole and macro.result != hole else None
                return Fallback(chain, Result(index)) if chain else Result(index)
            scope = NONE if bindings else self.scopes[scope].parent
        return Result(index)

    def _chain_from(self, start: Expr, chain: Expr, hole: Expr, depth: int = 0) -> Expr:
        """Return a chain of fields and method calls with another start, if it starts at the hole."""
        if chain == hole or depth > _LONGEST_CHAIN:
            return start if chain == hole else None
        match chain:
            case Result():
                call = self.calls[chain.call]
                callee = self._chain_from(start, call.callee, hole, depth + 1)
                return Apply(callee, call.arguments) if callee else None
            case Name():  # A `let` of the rule's own.
                bindings = self.scopes[chain.scope].names.get(chain.name, ())
                earlier = [each for each in bindings if 0 < each.start <= chain.position]
                return self._chain_from(start, earlier[-1].value, hole, depth + 1) if earlier else None
            case Member():
                base = self._chain_from(start, chain.base, hole, depth + 1)
                return replace(chain, base=base) if base else None
            case Intrinsic(name="method"):
                member = self._chain_from(start, chain.operands[-1], hole, depth + 1)
                return replace(chain, operands=(*chain.operands[:-1], member)) if member else None
        return None

    def _read_as_match(self, name: str, node: Node, tree: Node) -> bool:
        """Read `matches!(value, pattern)` as a `match`."""
        comma = (
            next((child for child in tree.children if child.type == ","), None) if name.endswith("matches") else None
        )
        if comma is None:
            return False
        head = b"match".ljust(tree.start_byte + 1 - node.start_byte)
        parsed = self._parse(node, node, {node.start_byte: head, comma.start_byte: b"{", tree.end_byte - 1: b"=>()};"})
        self.visit(parsed)
        return parsed is not None

    def _read_as_block(self, name: str, tree: Node, is_item: bool, condition: str) -> bool:
        declares = name in ("thread_local", "lazy_static")
        if not declares and not self.code.startswith(b"{", tree.start_byte):
            return False
        block = self._as("{", tree) or (self._as("{", tree, {tree.end_byte - 1: b";};"}) if declares else None)
        if block is None:
            return is_item and self._read_types(tree)
        if is_item or declares:
            self.static_wrapper = "LocalKey" if name == "thread_local" else ""
            self.items(block, condition)
            self.static_wrapper = ""
        else:
            self.visit(block)
        return True

    def _read_types(self, tree: Node) -> bool:
        """Read the types in a macro that adds marks of its own to their declarations."""
        if not any(child.type in _TYPE_KEYWORDS for child in tree.children):
            return False
        root = self._reparse(tree, tree, {tree.start_byte: b" ", tree.end_byte - 1: b" "})
        types = [node for node in root.named_children if node.type.removesuffix("_item") in _TYPE_KEYWORDS]
        for node in types:
            self.lone_item(node)
        return bool(types)

    def _branches(self, tree: Node, outer: str) -> None:
        """Read `cfg_if!`. Of namesakes the first whose condition holds is chosen, so `else` needs none."""
        condition = "all()"
        for child in tree.named_children:
            text = self.text(child)
            if text.startswith("["):
                condition = text[text.find("(") + 1 : text.rfind(")")]
            elif text.startswith("{"):
                if block := self._as("{", child):
                    self.items(block, f"all({outer},{condition})")
                condition = "all()"

    def _arguments(self, tree: Node) -> tuple[Expr, ...]:
        children = tree.named_children
        if all(child.type.endswith("_literal") for child in children):
            return tuple(map(self.visit, children))
        if listed := self._as("[", tree):
            return tuple(map(self.visit, parts(listed)))
        return tuple(self._piece(before, after, inner) for before, inner, after in _pieces(tree))

    def _piece(self, before: Node, after: Node, inner: list[Node]) -> Expr:
        """Read what stands between two separators as an expression, or else look into its brackets."""
        opener = b"(".ljust(before.end_byte - before.start_byte)
        if parsed := self._parse(before, after, {before.start_byte: opener, after.start_byte: b");"}):
            return self.visit(parsed)
        for tree in inner:
            if tree.type == "token_tree" and self._depth < _DEEPEST and self.code.startswith(b"{", tree.start_byte):
                self._depth += 1
                if not self._read_as_block("", tree, False, ""):
                    self._arguments(tree)
                self._depth -= 1
        return None

    def macro_bodies(self, node: Node, macro: int) -> Expr:
        """Read the rules of a `macro_rules!`, with each repetition taken once, and return their value."""
        outer = self.in_macro_definition, self.result, self._fragment
        rules = [rule for rule in node.named_children if rule.type == "macro_rule"]
        self.in_macro_definition, self.result = True, None
        self._fragment = self._first_fragment(rules[0], macro) if len(rules) == 1 else ("", None)
        bodies = [rule.child_by_field_name("right") for rule in rules]
        values = [self.visit(self._as("{", body, _without_repetitions(self.code, body))) for body in bodies if body]
        self.in_macro_definition, self.result, self._fragment = outer
        if not values or None in values:
            return None
        return values[0] if len(values) == 1 else Intrinsic("agreed", tuple(values))

    def _first_fragment(self, rule: Node, macro: int) -> tuple[str, Expr]:
        """Make a leading `$x:expr` or `$x:ident` a generic parameter, so that one such as `try!` passes its type on."""
        text = self.text(rule)
        leading = _LEADING_EXPRESSION.match(text)
        if leading is None:
            return "", None
        value: Expr = InstanceOf(Defined(self.type_variable("T", rule, macro)))
        if matched := re.search(rf"match {re.escape(leading[1])} \{{[^}}]*?\b(Ok|Some)\(", text):
            value = standard_of("Result" if matched[1] == "Ok" else "Option", value)
        self.symbols[macro].parameters = (Parameter(leading[1], value), Parameter("...", None, Takes.REST))
        return leading[1], value

    def on_metavariable(self, node: Node) -> Expr:
        name, value = self._fragment
        return value if self.text(node) == name else None


def _pieces(tree: Node) -> Iterator[tuple[Node, list[Node], Node]]:
    """Yield the runs of tokens that hold a bracket, each with the separators around it."""
    children = tree.children
    before = children[0]
    inner: list[Node] = []
    for place, child in enumerate(children[1:], 2):
        if child.type in _SEPARATORS or place == len(children):
            if any(each.type == "token_tree" for each in inner):
                yield before, inner, child
            before, inner = child, []
        else:
            inner.append(child)


def _without_repetitions(code: bytes, tree: Node) -> dict[int, bytes]:
    """Return the changes that blank out each `$(` and its `),*`."""
    changes: dict[int, bytes] = {}
    waiting = [tree] if b"$(" in code[tree.start_byte : tree.end_byte] else []
    while waiting:
        for child in waiting.pop().named_children:
            if child.type == "token_repetition":
                end = code.rfind(b")", child.start_byte, child.end_byte)
                changes[child.start_byte] = b"  "
                changes[end] = re.sub(rb"[^\n;]", b" ", code[end : child.end_byte])
            if child.named_child_count:
                waiting.append(child)
    return changes
