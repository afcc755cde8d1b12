"""Ruby's calls, blocks and constants.

Invariant: a call by a name that is only data, as with `send`, stays open under that name. A block
keeps the `self` around it, unless it is given to a method that is known to change it, or to one
that a class calls in its own body, which may run it on the class or on an instance.
"""

import re
from abc import ABC, abstractmethod
from typing import Any

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Apply,
    Defined,
    Either,
    Expr,
    Fallback,
    InstanceOf,
    Intrinsic,
    Is,
    Item,
    Literal,
    Member,
    Parameter,
    Result,
    Role,
    Sequence,
    Super,
    Takes,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.ruby import names
from cgd.languages.ruby.context import parts, receiver_in
from cgd.languages.ruby.statements import Statements
from cgd.languages.walker import line_of

_SENDS = {"send", "__send__", "public_send", "try"}
_CHANGE_SELF = {"instance_eval", "instance_exec", "class_eval", "class_exec", "module_eval", "module_exec"}
_CLASS_MAKERS = {"Class.new", "Module.new", "Struct.new", "Data.define"}
_KEEP_ITEMS = {"select", "filter", "reject", "sort", "sort_by", "uniq", "reverse", "compact", "each", "to_a"}
_GIVE_ITEM = {"first", "last", "find", "detect", "min_by", "max_by", "sample", "pop", "shift"}
_GIVE_SELF = {"tap", "dup", "clone", "freeze", "itself"}
_YIELD_ITEM = {
    *_KEEP_ITEMS, *_GIVE_ITEM, "map", "collect", "flat_map", "filter_map", "each_with_index", "each_with_object",
    "any?", "all?", "none?", "count", "sum", "group_by", "partition", "reverse_each", "find_each",
}  # fmt: skip
_OPERATORS = {"+", "-", "*", "/", "%", "**", "<<", ">>", "&", "|", "^", "<=>", "==", "===", "=~", "<", ">", "<=", ">="}
_NOT_CALLS = {"__FILE__", "__LINE__", "__ENCODING__"}
_NUMBERED_PARAMETER = re.compile(r"_[1-9]")
_TAKES = {
    "optional_parameter": Takes.OPTIONAL | Takes.POSITION_ONLY,
    "splat_parameter": Takes.REST,
    "forward_parameter": Takes.REST,
    "hash_splat_parameter": Takes.KEYWORDS,
    "keyword_parameter": Takes.KEYWORD_ONLY,
}


class Calls(Statements, ABC):
    @abstractmethod
    def declaration(self, name: str, node: Node) -> bool:
        """Read a call with no receiver that declares something. Return whether that was all of it."""

    def on_constant(self, node: Node) -> Expr:
        target = self._constant_of(node)
        self.mention(target, node.end_point[0] + 1)
        return target

    on_scope_resolution = on_constant

    def _constant_of(self, node: Node) -> Expr:
        if path := self.path(node):
            return self.constant(path)
        return Member(self.visit_field(node, "scope"), self.text(node.children[-1]))

    def on_identifier(self, node: Node) -> Expr:
        return self._bare(self.text(node), node)

    def _bare(self, name: str, node: Node) -> Expr:
        if name in self.here.variables:
            return self.local(name, node.start_byte)
        if name == "described_class" and self.here.described:
            return self.here.described
        if name in _NOT_CALLS or _NUMBERED_PARAMETER.fullmatch(name) or self.declaration(name, node):
            return None
        return Result(self.call(self.own_method(name), node))

    def on_pair(self, node: Node) -> Expr:
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        if value is None and key is not None:  # `f(name:)`
            return self._bare(self.text(key), key)
        self.visit(key)
        return self.visit(value)

    def on_super(self, node: Node) -> Expr:
        call = self.call(self._overridden(), node)
        self.calls[call].spreads = True
        return Result(call)

    def _overridden(self) -> Expr:
        here = self.here
        return Member(here.self_value and Super(here.self_value), here.method) if here.method else None

    def on_call(self, node: Node) -> Expr:
        method, receiver_node = node.child_by_field_name("method"), node.child_by_field_name("receiver")
        name = self.text(method) if method else "call"
        if (receiver_node is None or receiver_node.type == "self") and self.declaration(name, node):
            return None
        if name == "include" and receiver_node is not None and b"RSpec.configure" in self.code:
            self._include_in_examples(node)
        is_new = name == "new" and self.path(receiver_node)
        receiver = self._constant_of(receiver_node) if is_new and receiver_node else self.visit(receiver_node)
        if name == "class" and receiver_node is not None:
            return receiver and TypeOf(receiver)
        listed = node.child_by_field_name("arguments")
        if name in _SENDS and (sent := self.word(next(iter(parts(listed)), None))):
            callee: Expr = Member(None, sent)
        elif name in _SENDS:
            callee = Member(None, name)
        elif receiver_node is None:
            callee = self._overridden() if name == "super" else self.own_method(name)
        else:
            callee = Member(receiver, name)
        call = self.call(callee, method or listed or node)
        yielded = receiver and (Item(receiver, None) if name in _YIELD_ITEM else receiver if name == "tap" else None)
        self._arguments(call, listed, yielded)
        if receiver_node is None and listed is not None:
            self._note_macro(call, listed)
        self.calls[call].spreads |= name == "super" and listed is None
        gives: Expr = None
        if block := node.child_by_field_name("block"):
            index = self.block(block, yielded, **self._block_context(name, node, receiver))
            self.calls[call].keywords += ((names.BLOCK, Defined(index)),)
            gives = Apply(Defined(index))
        return _result(Result(call), name, receiver, gives)

    def _note_macro(self, call: int, listed: Node) -> None:
        """Let libraries find a call such as `has_many :posts` by the name that it is about."""
        here = self.here
        if here.holder != NONE and here.method is None and (word := self.word(next(iter(parts(listed)), None))):
            self.bind(names.MACRO + word, Result(call), scope=self.methods(here.holder))

    def _include_in_examples(self, node: Node) -> None:
        """Read `config.include Helpers`."""
        if path := self.path(next(iter(parts(node.child_by_field_name("arguments"))), None)):
            self.bind(names.IN_EXAMPLES, self.constant(path, "mixin"), scope=self.methods(NONE))

    def _arguments(self, call: int, listed: Node | None, yielded: Expr) -> None:
        arguments, keywords, spreads = [], [], False
        for node in parts(listed):
            inner = next(iter(parts(node)), None)
            if node.type == "block_argument":
                if inner is not None and inner.type == "simple_symbol":
                    self.call(Member(yielded, self.text(inner)[1:]), inner)
                    self.calls[-1].spreads = True
                keywords.append((names.BLOCK, self.visit(inner)))
            elif node.type == "pair" and (keyword := self.word(inner)) is not None:
                keywords.append((keyword, self.visit(node)))
            elif node.type == "pair" and (value := node.child_by_field_name("value")):
                keywords.append((names.PAIR, Sequence((self.visit(inner), self.visit(value)))))
                spreads = True
            elif node.type in ("pair", "splat_argument", "hash_splat_argument", "forward_argument"):
                self.visit(node)
                spreads = True
            elif spreads:
                self.visit(node)
            else:
                arguments.append(self.visit(node))
        record = self.calls[call]
        record.arguments, record.keywords, record.spreads = tuple(arguments), tuple(keywords), spreads

    def _block_context(self, name: str, node: Node, receiver: Expr) -> dict[str, Any]:
        here, receiver_node = self.here, node.child_by_field_name("receiver")
        if receiver_node is not None and name in _CHANGE_SELF:
            return {"holder": NONE, "self_value": receiver, "method": None}
        if f"{self.path(receiver_node)}.{name}" in _CLASS_MAKERS:
            return {"holder": NONE, "self_value": None, "method": None}
        if name in ("describe", "context"):
            described = self.path(next(iter(parts(node.child_by_field_name("arguments"))), None))
            if described or here.described or receiver_node is not None:
                subject = self.constant(described) if described else here.described
                return {"holder": NONE, "self_value": None, "described": subject}
        if receiver_node is None and here.holder != NONE and here.method is None:
            return {"self_value": Either(tuple(receiver_in(here.holder, static=each) for each in (False, True)))}
        return {}

    def on_lambda(self, node: Node) -> Expr:
        return Defined(self.block(node, None))

    def block(self, node: Node, yielded: Expr, index: int = NONE, **context: Any) -> int:
        """Read a block or lambda as the body of a function, by default a hidden one."""
        index = self.declare("block", "function", node, flags=Is.HIDDEN) if index == NONE else index
        listed, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
        if body is not None and node.type == "lambda":
            body = body.child_by_field_name("body")
        variables, scope, outer_returns = dict(self.here.variables), self.new_scope(index), self.returns
        with self.placed(variables=variables, block_end=node.end_byte, **context), self.inside(index, scope) as returns:
            first = next(iter(parts(listed)), None)
            self.symbols[index].parameters = self.parameters(listed, {self.text(first): yielded} if first else {})
            if listed is None and yielded is not None:
                for name in {"_1", "it"} - variables.keys():
                    self.set_local(name, yielded, 0)
            self.symbols[index].result = self.visit(body)
        if node.type != "lambda":
            outer_returns += returns
        return index

    def parameters(self, listed: Node | None, types: dict[str, Expr]) -> tuple[Parameter, ...]:
        found = []
        for node in parts(listed):
            if node.type == "destructured_parameter":
                for each in parts(node):
                    self.here.variables.pop(self.text(each), None)
                self.assign(node, None, 0)
            name_node = node if node.type == "identifier" else node.child_by_field_name("name")
            name = self.text(name_node) if name_node else ""
            default = node.child_by_field_name("value")
            takes = _TAKES.get(node.type, Takes.POSITION_ONLY) | (Takes.OPTIONAL if default else 0)
            value = self.visit(default)
            declared = None if takes & (Takes.REST | Takes.KEYWORDS) else types.get(name)
            self.here.variables[name] = self.scope
            # A literal default, such as `{}`, says little of what is passed.
            self.set_local(name, declared or (value if isinstance(value, Result) else None), 0)
            if node.type not in ("block_parameter", "hash_splat_nil"):
                found.append(Parameter(name, declared, takes))
        return tuple(found)

    # Operators.

    def operator(self, receiver: Expr, operator: str, place: Node, arguments: tuple[Expr, ...]) -> Expr:
        """Record a call that has no name to stay open under, since most operators are the language's own."""
        if receiver is None or isinstance(receiver, Literal | Sequence):
            return None
        call = self.call(Intrinsic("operator", (Either((receiver,)), Literal("Symbol", operator))), place)
        self.calls[call].arguments, self.calls[call].spreads = arguments, True
        return Result(call)

    def on_binary(self, node: Node) -> Expr:
        left, right = self.visit_field(node, "left"), self.visit_field(node, "right")
        sign = node.child_by_field_name("operator") or node
        if sign.type in _OPERATORS:
            return self.operator(left, sign.type, sign, (right,))
        return either([left, right]) if sign.type in ("||", "or") else right if sign.type in ("&&", "and") else None

    def on_element_reference(self, node: Node) -> Expr:
        receiver, *keys = map(self.visit, parts(node))
        receiver = self.shared(receiver)
        result = self.operator(receiver, "[]", node, tuple(keys))
        return result and Fallback(result, Item(receiver, None))

    def on_unary(self, node: Node) -> Expr:
        operand = node.child_by_field_name("operand")
        if node.children[0].type != "defined?":  # Its operand is not run.
            self.visit(operand)
        return None

    def on_undef(self, node: Node) -> Expr:
        return None

    def method_named(self, name: str, node: Node) -> None:
        """Record `method(:name)`."""
        self.mention(self.own_method(name), line_of(node), role=Role.CALLABLE)

    def documented_type(self, text: str) -> Expr:
        """Return a value of the types in a YARD tag's brackets."""
        if listed := re.fullmatch(r"Array<([\w:, ]+)>(?:, *nil)?", text):
            return Sequence((self.documented_type(listed[1]),), "Array")
        paths = [each.strip() for each in re.sub(r"[<{(].*[>})]", "", text).split(",")]
        known = [path for path in paths if re.fullmatch(r"(?:::)?[A-Z]\w*(?:::\w+)*", path) and path != "Object"]
        return either(InstanceOf(self.constant(path)) for path in known)


def _result(result: Expr, name: str, receiver: Expr, block_result: Expr) -> Expr:
    """Add what the methods of all objects and of arrays give, for when a call leaves the project."""
    if name in ("map", "collect", "filter_map") and block_result:
        return Fallback(result, Sequence((block_result,), "Array"))
    if receiver is None:
        return result
    if name in _GIVE_SELF:
        return Fallback(result, receiver)
    if name in _KEEP_ITEMS:
        return Fallback(result, Sequence((Item(receiver, None),), "Array"))
    return Fallback(result, Item(receiver, None)) if name in _GIVE_ITEM else result
