"""Ruby's methods: those written with `def`, and those that a call with literal names declares.

Invariant: a method is declared only where its name is written out. Where names are computed, the
class is marked, so that calls of what it lacks stay open.
"""

import re
from abc import ABC

from tree_sitter import Node

from cgd.facts import END, NONE, Apply, Defined, Expr, Is, Member, Parameter, Result, Role, Takes
from cgd.languages.builder import either
from cgd.languages.ruby import names
from cgd.languages.ruby.calls import Calls
from cgd.languages.ruby.context import parts, receiver_in

_MOST_RETURNS = 12
_PARAMETER_TAG = re.compile(r"@param +(?:(\w+):? +\[(.+?)\]|\[(.+?)\] +(\w+))")
_RETURN_TAG = re.compile(r"@return +\[(.+?)\]")
_ANY_ARGUMENTS = (Parameter("", None, Takes.REST),)


class Methods(Calls, ABC):
    def add_method(
        self, name: str, span: Node, name_node: Node, *, static: bool, kind: str = "method", end: Node | None = None
    ) -> int:
        holder, visibility = self.here.holder, self.here.visibility
        if holder == NONE:
            kind, flags = "function", 0
        else:
            kind, flags = ("constructor", 0) if name == "initialize" else (kind, Is.VIRTUAL)
        index = self.declare(
            name, kind, span, name_node, flags=flags, signature=self.signature(span, end), doc=self.doc_of(span),
            parent=None if holder == NONE else holder,
        )  # fmt: skip
        is_public = static and not self.here.static
        self.symbols[index].modifiers = ("public" if is_public else visibility, *(("static",) if static else ()))
        self.bind_method(name, index, index, static=static)
        if visibility == "module_function" and not static:
            self.bind_method(name, index, index, static=True)
        return index

    def bind_method(self, name: str, function: int, symbol: int, *, static: bool) -> None:
        holder = self.here.holder
        scope = self.scope if holder == NONE and self.scope else self.methods(holder, static=static and holder != NONE)
        self.bind(name, Defined(function), symbol, scope=scope, roles=Role.CALLABLE)

    def on_method(self, node: Node) -> Expr:
        self.define(node, static=self.here.static)
        return None

    def define(self, node: Node, *, static: bool) -> None:
        name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name_node is None:
            self.visit_children(node)
            return
        listed, name = node.child_by_field_name("parameters"), self.text(name_node)
        index = self.add_method(name, node, name_node, static=static, end=(listed or name_node).next_sibling)
        symbol, holder = self.symbols[index], self.here.holder
        types = {a or d: self.documented_type(b or c) for a, b, c, d in _PARAMETER_TAG.findall(symbol.doc)}
        receiver = None if holder == NONE else receiver_in(holder, static=static)
        with (
            self.placed(self_value=receiver, method=name, variables={}, block_end=END),
            self.inside(index, self.new_scope(index, deferred=True)) as returns,
        ):
            symbol.parameters = _by_count(self.parameters(listed, types))
            for child in node.named_children:
                if child.is_error:
                    self.visit(child)
            returns.append(self.visit(body))
        symbol.result = self._documented_result(symbol.doc) or either(returns[-_MOST_RETURNS:])

    def _documented_result(self, doc: str) -> Expr:
        return either(map(self.documented_type, _RETURN_TAG.findall(doc)))

    def named_arguments(self, node: Node) -> list[tuple[str, Node]]:
        """Return the names that a declaring call lists, marking the class if some are computed."""
        listed = [each for each in parts(node.child_by_field_name("arguments")) if each.type != "pair"]
        found = [(word, each) for each in listed if (word := self.word(each))]
        if len(found) < len(listed):
            self.mark_dynamic()
        return found

    def mark_dynamic(self) -> None:
        if self.here.holder != NONE:
            self.bind(names.DYNAMIC, None, scope=self.methods(self.here.holder, static=self.here.static))

    def attribute(self, name: str, span: Node, name_node: Node, *, reads: bool, writes: bool, static: bool) -> None:
        """A reader and its writer are one symbol."""
        index = self.add_method(name if reads else f"{name}=", span, name_node, static=static, kind="property")
        symbol, value = self.symbols[index], (Parameter("value", None, Takes.POSITION_ONLY),)
        if not reads:
            symbol.parameters = value
            return
        stored = Member(receiver_in(self.here.holder, static=static), f"@{name}")
        symbol.result = self._documented_result(symbol.doc) or stored
        if writes:
            writer = self.declare(f"{name}=", "method", span, flags=Is.HIDDEN)
            self.symbols[writer].parameters = value
            self.bind_method(f"{name}=", writer, index, static=static)

    def own_receiver(self) -> Expr:
        holder = self.here.holder
        return None if holder == NONE else receiver_in(holder, static=self.here.static)

    def forwarder(self, name: str, span: Node, name_node: Node, callee: Expr) -> None:
        """Declare a method that only calls another."""
        index = self.add_method(name, span, name_node, static=self.here.static)
        with self.inside(index):
            call = self.call(callee, name_node)
        self.calls[call].spreads = True
        self.symbols[index].parameters, self.symbols[index].result = _ANY_ARGUMENTS, Result(call)

    def on_alias(self, node: Node) -> Expr:
        new, old = node.child_by_field_name("name"), node.child_by_field_name("alias")
        if new is not None and old is not None and new.type != "global_variable":
            self.alias(self.word(new) or self.text(new), self.word(old) or self.text(old), node, new)
        return None

    def alias(self, name: str, original: str, span: Node, name_node: Node) -> None:
        """An alias keeps the method as it is now, though the name is often defined anew right after."""
        here = self.here
        scope = self.scope if here.holder == NONE else self.methods(here.holder, static=here.static)
        callee: Expr = Member(self.own_receiver(), original)
        if earlier := self.scopes[scope].names.get(original):
            callee = earlier[-1].value
        elif re.search(rf"\bdef {re.escape(original)}[\s(;]".encode(), self.code[span.end_byte :]):
            callee = Member(None, original)
        self.forwarder(name, span, name_node, callee)

    def delegate(self, name: str, node: Node) -> None:
        """Read Forwardable's `def_delegator(s)`, or Active Support's `delegate`."""
        listed = self.named_arguments(node)
        pairs = [parts(each) for each in parts(node.child_by_field_name("arguments")) if each.type == "pair"]
        options = {self.word(pair[0]): self.word(pair[-1]) or self.text(pair[-1]) for pair in pairs}
        if name == "delegate":
            target, prefix = options.get("to", ""), options.get("prefix", "false")
            prefix = "" if prefix == "false" else f"{target.lstrip('@') if prefix == 'true' else prefix}_"
            forwarded = [(prefix + word, word, each) for word, each in listed]
        else:
            first = next(iter(parts(node.child_by_field_name("arguments"))), node)
            target, listed = self.word(first) or self.text(first), [each for each in listed if each[1] != first]
            forwarded = [(word, word, each) for word, each in listed]
            if name.endswith("delegator") and listed:
                forwarded = [(listed[-1][0], *listed[0])]
        for new, original, name_node in forwarded:
            self.forwarder(new, node, name_node, Member(self._delegate_target(target), original))

    def _delegate_target(self, target: str) -> Expr:
        if not re.fullmatch(r"[@\w:]+", target):
            return None
        if target[0].isupper():
            return self.constant(target)
        member = Member(self.own_receiver(), target)
        return member if target.startswith("@") else Apply(member)

    def method_from_block(self, node: Node, *, static: bool, default_name: str | None = None) -> bool:
        """Read `define_method(:name) { }`, or RSpec's `let`. Return whether it was of that form."""
        first, block = next(iter(parts(node.child_by_field_name("arguments"))), None), node.child_by_field_name("block")
        name = self.word(first) if first else default_name
        if not name or block is None:
            self.mark_dynamic()
            return False
        index, holder = self.add_method(name, node, first or node, static=static, end=block), self.here.holder
        self.block(block, None, index, self_value=None if holder == NONE else receiver_in(holder, static=static))
        return True

    def scope_method(self, node: Node, name_node: Node, body: Node) -> bool:
        """Read Active Record's `scope :name, -> { }`. Return whether its name is written out."""
        if name := self.word(name_node):
            index = self.add_method(name, node, name_node, static=True)
            self.block(body, None, index, self_value=receiver_in(self.here.holder, static=True))
        return bool(name)


def _by_count(parameters: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
    """A required parameter may follow optional ones. The linker pairs from the left, so it must not miss it."""
    is_late = False
    for parameter in parameters:
        if not parameter.takes & (Takes.KEYWORD_ONLY | Takes.KEYWORDS):
            is_late = is_late or bool(parameter.takes & (Takes.OPTIONAL | Takes.REST))
            parameter.takes |= Takes.OPTIONAL * is_late
    return parameters
