"""Swift's functions, properties and enum cases.

Invariant: a parameter is named by its label if it has one. What is declared at the top level is
published in a scope that no name starts from, since its overloads may be in other files.
"""

import re
from dataclasses import dataclass, field

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Bound,
    Defined,
    Expr,
    InstanceOf,
    Is,
    Name,
    Parameter,
    Result,
    Role,
    Takes,
    TypeOf,
    given_at,
)
from cgd.languages.builder import either
from cgd.languages.swift.expressions import parts
from cgd.languages.swift.statements import LOCAL, Statements
from cgd.languages.swift.type_syntax import TYPES, container
from cgd.languages.swift.words import DISFAVOURED, GLOBALS, INIT, SUBSCRIPT, UNBUILT
from cgd.languages.typed import child_of_type, children_of_type
from cgd.languages.walker import last_line_of, line_of, one_line

ACCESS = frozenset({"private", "fileprivate", "internal", "package", "public", "open"})
_MOST_RETURNS = 8
_BODIES = (
    "function_body",
    "computed_property",
    "willset_didset_block",
    "class_body",
    "enum_class_body",
    "protocol_body",
)
_KEYWORDS = {"init_declaration": INIT, "deinit_declaration": "deinit", "subscript_declaration": SUBSCRIPT}
_DISFAVOURING = re.compile(r"@_disfavoredOverload|@available\(\*, *unavailable")
_LANGUAGE_ATTRIBUTES = frozenset({"IBAction", "IBOutlet", "NSManaged", "MainActor", "Sendable"})


@dataclass
class Holder:
    """A type or extension whose members are being declared."""

    symbol: int
    static_scope: int
    instance_scope: int
    instance: Expr
    """`self` in its methods."""
    access: tuple[str, ...]
    """What its members have if they say nothing."""
    stored: list[Parameter] = field(default_factory=list)
    """The parameters of a memberwise initialiser."""


class Members(Statements):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.unbuilt: list[tuple[int, int]] = []
        self.holder: Holder | None = None
        self.scopes[0].space = GLOBALS
        self.scope = self.top_level = self.new_scope(parent=NONE)

    def holder_here(self) -> Holder | None:
        return self.holder if self.holder and self.holder.symbol == self.owner else None

    def modifiers_of(self, node: Node) -> tuple[str, ...]:
        written = child_of_type(node, "modifiers")
        words = [self.text(each) for each in parts(written) if each.type != "attribute"] if written else []
        if node.type == "function_declaration":
            words += [each.type for each in children_of_type(node, "class", "async")]
        if (holder := self.holder_here()) and ACCESS.isdisjoint(words):
            words += holder.access
        if written and _DISFAVOURING.search(self.text(written)):
            words.append(DISFAVOURED)
        if any(start <= node.start_byte < end for start, end in self.unbuilt):
            words.append(UNBUILT)
        return tuple(words)

    def declare_written(self, word: str, kind: str, node: Node, name: Node, flags: int = 0) -> int:
        """Declare a symbol with its signature, documentation, modifiers and attributes."""
        written = child_of_type(node, "modifiers")
        attributes = children_of_type(written, "attribute")
        after = [each for each in (*(written.children if written else ()), *node.children) if each not in attributes]
        start = next((each for each in after if each != written), node).start_byte
        body = child_of_type(node, *_BODIES)
        signature = one_line(self.text_between(start, min(body.start_byte if body else node.end_byte, start + 2400)))
        index = self.declare(word, kind, node, name, flags=flags, signature=signature, doc=self._doc(node))
        symbol = self.symbols[index]
        symbol.modifiers = self.modifiers_of(node)
        with self.inside(index):
            symbol.decorators = tuple(map(self.on_attribute, attributes))
        if any(self.text(each).partition("(")[0] in ("@Test", "@Suite") for each in attributes):
            symbol.flags |= Is.TEST
        return index

    def _doc(self, node: Node) -> str:
        is_first = node.prev_sibling is None and node.parent is not None
        return self.comment_above(node.parent if is_first and node.parent else node)

    def on_attribute(self, node: Node) -> Expr:
        written = child_of_type(node, "user_type")
        if written is None:
            return None
        word = self.text(written)
        if not word[:1].isupper() or word in _LANGUAGE_ATTRIBUTES:
            return self.name(written)
        if child_of_type(node, "(") is None:
            return self.type_name(written)
        index, label = self.call(self.type_name(written, mentioned=False), written), ""
        for each in parts(node)[1:]:
            if each.next_sibling is not None and each.next_sibling.type == ":":
                label = self.word(each)
            else:
                self.pass_argument(index, label, each)
                label = ""
        return Result(index)

    def bind_declared(self, index: int, value: Expr, roles: int, name: str = "", *, static: bool = False) -> None:
        """Bind a symbol in the type, module or block that declares it."""
        symbol = self.symbols[index]
        words, holder = symbol.modifiers, self.holder_here()
        traits = Bound.PRIVATE * ("private" in words or "fileprivate" in words)
        traits |= Bound.STATIC * (static or "static" in words or "class" in words)
        scope = self.symbols[holder.symbol].members if holder else 0 if self.scope == self.top_level else self.scope
        self.bind(name or symbol.name, value, index, scope=scope, traits=traits, roles=roles)

    def _enter_member(self, index: int) -> tuple[int, Expr]:
        """Return a new scope for a symbol's code, and what `self` is there."""
        holder, words = self.holder_here(), self.symbols[index].modifiers
        if holder is None:
            return self.new_scope(index), self.receiver
        if "static" in words or "class" in words:
            return self.new_scope(index, parent=holder.static_scope), TypeOf(holder.instance)
        return self.new_scope(index, parent=holder.instance_scope), holder.instance

    # Functions.

    def on_function_declaration(self, node: Node) -> Expr:
        keyword, holder = _KEYWORDS.get(node.type), self.holder_here()
        name = child_of_type(node, keyword) if keyword else node.child_by_field_name("name")
        if node.type == "macro_declaration":
            name = child_of_type(node, "simple_identifier")
        if name is None:
            self.visit_children(node)
            return None
        kind = "macro" if node.type == "macro_declaration" else "method" if holder else "function"
        kind = "constructor" if keyword == INIT else kind
        flags = Is.OVERLOAD | Is.VIRTUAL * (kind == "method" and keyword != "deinit")
        index = self.declare_written(self.word(name), kind, node, name, flags)
        self.bind_declared(index, Defined(index), LOCAL)
        if kind == "macro":
            self.bind_declared(index, Defined(index), LOCAL, f"#{self.word(name)}")
        symbol, outer = self.symbols[index], self.receiver
        scope, self.receiver = self._enter_member(index)
        with self.inside(index, scope) as returns:
            self.declare_generics(node)
            symbol.parameters = self._parameters(node)
            symbol.result = self.this if keyword == INIT else self.type_in(node)
            self.body(child_of_type(node, "function_body"), symbol.result)
            symbol.returned = symbol.result and either(returns[:_MOST_RETURNS])
            self._accessors(child_of_type(node, "computed_property"), symbol.result)
        self.receiver = outer
        return None

    on_protocol_function_declaration = on_init_declaration = on_deinit_declaration = on_function_declaration
    on_subscript_declaration = on_macro_declaration = on_function_declaration

    def _parameters(self, node: Node) -> tuple[Parameter, ...]:
        found: list[Parameter] = []
        for place, child in enumerate(node.children):
            if child.type == "parameter" and (names := children_of_type(child, "simple_identifier")):
                label, name, declared = self.word(names[0]), self.word(names[-1]), self.type_in(child)
                is_bare = label == "_" or (node.type == "subscript_declaration" and len(names) == 1)
                is_rest = child_of_type(child, "...") is not None
                takes = (Takes.POSITION_ONLY if is_bare else Takes.KEYWORD_ONLY) | Takes.REST * is_rest
                found.append(Parameter(name if is_bare else label, declared, takes))
                value = container("Array", declared) if is_rest else declared
                binding = self.bind(name, value, start=child.end_byte, roles=LOCAL)
                if name != found[-1].name:
                    binding.holds = given_at(self.owner, len(found) - 1)
            elif found and node.field_name_for_child(place) == "default_value":
                found[-1].takes |= Takes.OPTIONAL
                self.visit_as(child, found[-1].type)
        return tuple(found)

    def _accessors(self, node: Node | None, value: Expr) -> None:
        if node is None:
            return
        self.body(node, value)
        for accessor in parts(node):
            if accessor.type != "statements":
                with self.block():
                    given = child_of_type(accessor, "simple_identifier")
                    for name in [self.word(given)] if given else ["newValue", "oldValue"]:
                        self.bind(name, value, roles=LOCAL)
                    self.body(accessor, value)

    # Properties.

    def on_property_declaration(self, node: Node) -> Expr:
        groups: list[dict[str, Node]] = []
        for place, child in enumerate(node.children):
            if child.type == "pattern":
                groups.append({})
            if groups:
                groups[-1]["value" if node.field_name_for_child(place) == "value" else child.type] = child
        for place, group in enumerate(groups):
            if "value" not in group:  # In `var a, b: Int` both have the type.
                group |= next(({"type_annotation": t} for g in groups[place:] if (t := g.get("type_annotation"))), {})
            name = child_of_type(group["pattern"], "simple_identifier")
            if name is not None and (self.scope == self.top_level or self.holder_here()):
                self._property(node, name, group)
            else:
                value = self._initialised(group)
                self.match([group["pattern"]], value, group.get("value", group["pattern"]).end_byte, binds=True)
        return None

    on_protocol_property_declaration = on_property_declaration

    def _initialised(self, group: dict[str, Node]) -> Expr:
        declared = self.visit(group.get("type_annotation"))
        initial = self.visit_as(group.get("value"), declared)
        value = self.shared(declared or initial)
        if declared and value is not declared and isinstance(value, Name):
            self.scopes[value.scope].names[value.name][0].holds = initial
        self._accessors(group.get("computed_property") or group.get("willset_didset_block"), value)
        return value

    def _property(self, node: Node, name: Node, group: dict[str, Node]) -> None:
        holder = self.holder_here()
        is_computed = "computed_property" in group or node.type == "protocol_property_declaration"
        is_constant = (keyword := child_of_type(node, "value_binding_pattern")) and self.text(keyword) == "let"
        kind = "property" if is_computed else "field" if holder else "constant" if is_constant else "variable"
        index = self.declare_written(self.word(name), kind, node, name, Is.VIRTUAL * bool(holder))
        symbol, outer = self.symbols[index], self.receiver
        scope, self.receiver = self._enter_member(index)
        with self.inside(index, scope):
            value = self._initialised(group) or self._injected()
        self.receiver = outer
        self.bind_declared(index, value, Role.VALUE if holder else LOCAL)
        if symbol.decorators:  # A wrapper's storage and projection are uses of the property, of other types.
            for prefix in "$_":
                self.bind_declared(index, None, Role.VALUE, prefix + symbol.name)
        if holder and not is_computed and "static" not in symbol.modifiers and not (is_constant and "value" in group):
            annotation = group.get("type_annotation")
            has_default = "value" in group or symbol.decorators or child_of_type(annotation, "optional_type")
            holder.stored.append(Parameter(symbol.name, value, Takes.KEYWORD_ONLY | Takes.OPTIONAL * bool(has_default)))

    def _injected(self) -> Expr:
        """Return the type of a property that has none written, from SwiftUI's `@Environment(Model.self)`."""
        for each in self.symbols[self.owner].decorators:
            call = self.calls[each.call] if isinstance(each, Result) else None
            if call and getattr(call.callee, "name", "") == "Environment" and call.arguments:
                return None if isinstance(call.arguments[0], Defined) else InstanceOf(call.arguments[0])
        return None

    def on_enum_entry(self, node: Node) -> Expr:
        names = node.children_by_field_name("name")
        for name in names:
            following = name.next_named_sibling
            payload = following if following is not None and following.type == "enum_type_parameters" else None
            index = self.declare_written(self.word(name), "constant", node, name, Is.OVERLOAD * bool(payload))
            symbol = self.symbols[index]
            if len(names) > 1:
                symbol.signature = one_line(f"case {self.text_between(name.start_byte, (payload or name).end_byte)}")
                symbol.start_line, symbol.end_line = line_of(name), last_line_of(payload or name)
            if payload is not None:
                with self.inside(index):
                    symbol.parameters, symbol.result = self._payload(payload), self.this
            self.bind_declared(
                index, Defined(index) if payload else self.this, LOCAL if payload else Role.VALUE, static=True
            )
        return None

    def _payload(self, node: Node) -> tuple[Parameter, ...]:
        found: list[Parameter] = []
        label = ""
        for child in node.children:
            if child.type == "=" and found:
                found[-1].takes |= Takes.OPTIONAL
            elif child.type == "simple_identifier" and child.next_sibling and child.next_sibling.type == ":":
                label = "" if child.prev_sibling and self.text(child.prev_sibling) == "_" else self.word(child)
            elif child.type in TYPES:
                found.append(Parameter(label, self.visit(child), Takes.KEYWORD_ONLY if label else Takes.POSITION_ONLY))
                label = ""
        return tuple(found)
