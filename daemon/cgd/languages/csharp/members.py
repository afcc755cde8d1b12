"""Fields, properties, methods and attributes.

Invariant: a member is bound in its type's member scope. Bodies reach it through `this`, so that a
type's own, inherited and outer members are found in the compiler's order.
"""

import html
import re

from tree_sitter import Node

from cgd.facts import (
    RECEIVER,
    Bound,
    Calling,
    Concat,
    Defined,
    Expr,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Name,
    Result,
    Role,
    Symbol,
    TypeOf,
    given_at,
)
from cgd.languages.csharp.directives import Span
from cgd.languages.csharp.expressions import first_known
from cgd.languages.csharp.statements import Statements, initializer_of
from cgd.languages.csharp.type_syntax import last_name
from cgd.languages.csharp.words import AWAITED, BODILESS, CONSTRUCTOR, CONVERSION, EXPLICIT, INACTIVE, INDEXER
from cgd.languages.walker import child_of, last_line_of, line_of, one_line, parts

_TEST_ATTRIBUTES = frozenset(("Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod", "DataTestMethod"))
_DOC_REFERENCE = re.compile(r"""<\w+ +(?:cref|name|langword|href)=["']([^"']*)["'] */>""")
_DOC_PARAMETER = re.compile(r"""<(?:param|typeparam|exception) +\w+=["']([^"']*)["'] *>""")
_DOC_TAG = re.compile(r"</?[a-z]+(?: [^<>]*)?/?>")
_LONGEST_HEADER = 2400
_MOST_RETURNS = 8
_USABLE = Role.VALUE | Role.CALLABLE


def _is_private(symbol: Symbol) -> bool:
    return "private" in symbol.modifiers and "protected" not in symbol.modifiers


class Members(Statements):
    def __init__(self, source: bytes, inactive: list[Span]) -> None:
        super().__init__(source)
        self._inactive = inactive
        self.published = 0
        """The scope that publishes names in the current namespace."""
        self.extended: Expr = None
        """The receiver of the `extension` block around the node."""

    def modifiers(self, node: Node) -> tuple[str, ...]:
        words = tuple([self.text(each) for each in node.named_children if each.type == "modifier"])
        if explicit := child_of(node, "explicit_interface_specifier"):
            words += (EXPLICIT + self.word(last_name(explicit)),)
        return (*words, INACTIVE) if any(start <= node.start_byte < end for start, end in self._inactive) else words

    def declare_member(self, text: str, kind: str, node: Node, name: Node, end: Node | None, flags: int = 0) -> int:
        """Add a symbol whose signature runs from after its attributes up to `end`."""
        lists = [each for each in node.named_children if each.type == "attribute_list"]
        start = next((each for each in node.children if each not in lists and not each.is_extra), node).start_byte
        header = self.code[start : min(end.start_byte if end else node.end_byte, start + _LONGEST_HEADER)]
        signature = one_line(header.decode(errors="ignore")).rstrip(";= ")
        index = self.declare(text, kind, node, name, flags=flags, signature=signature, doc=self._doc(node))
        symbol = self.symbols[index]
        symbol.modifiers = self.modifiers(node)
        attributes = [each for listed in lists for each in listed.named_children if each.type == "attribute"]
        with self.inside(index):
            symbol.decorators = tuple(map(self.visit, attributes))
        names = (self.text(last_name(each.named_children[0])) for each in attributes if each.named_child_count)
        if kind == "method" and not _TEST_ATTRIBUTES.isdisjoint(names):
            symbol.flags |= Is.TEST
        return index

    def _doc(self, node: Node) -> str:
        """Return the comment above a declaration, as plain text."""
        text = _DOC_PARAMETER.sub(r"\1: ", _DOC_REFERENCE.sub(r"\1", self.comment_above(node)))
        lines = html.unescape(_DOC_TAG.sub("", text.replace("<returns>", "Returns: "))).splitlines()
        return "\n".join(filter(None, map(str.strip, lines)))

    def bind_member(self, name: str, value: Expr, index: int, roles: int = _USABLE, holds: Expr = None) -> None:
        """Bind a member in the current type. An explicit implementation is reached only through its interface."""
        symbol, owner = self.symbols[index], self.symbols[self.owner]
        is_static = "static" in symbol.modifiers or symbol.kind == "constant"
        if not is_static and not symbol.flags & Is.TYPE and symbol.kind not in ("field", "constructor"):
            symbol.flags |= Is.VIRTUAL
        if not any(word.startswith(EXPLICIT) for word in symbol.modifiers):
            is_hidden = _is_private(symbol) and "partial" not in owner.modifiers  # Other files may hold parts.
            traits = Bound.STATIC * is_static | Bound.PRIVATE * is_hidden
            scope = owner.members if owner.flags & Is.TYPE else self.scope
            self.bind(name, value, index, scope=scope, traits=traits, roles=roles).holds = holds

    def on_attribute(self, node: Node) -> Expr:
        """Its arguments are kept as those of a call, which makes no edge."""
        written = node.child_by_field_name("name")
        short = self.type_name(written, None) if written else None
        short = getattr(short, "base", None) if written and not isinstance(short, Name | Member) else short
        if written is None or not isinstance(short, Name | Member):
            return None
        stem, mark, arity = short.name.partition("`")
        text = f"{stem}Attribute{mark}{arity}"
        full = self.name_at(text, written) if isinstance(short, Name) else Member(short.base, text)
        self.mention(Intrinsic("attribute", (full, short)), line_of(written), role=Role.TYPE)
        call = self.call(Intrinsic("annotation", (short,)), written)
        self.pass_arguments(call, child_of(node, "attribute_argument_list"))
        return Result(call)

    # Data.

    def on_field_declaration(self, node: Node) -> Expr:
        declaration = child_of(node, "variable_declaration") or node
        kind = "constant" if "const" in self.modifiers(node) else "field"
        declarators = [each for each in declaration.named_children if each.type == "variable_declarator"]
        for declarator in declarators:
            name, written = declarator.child_by_field_name("name"), initializer_of(declarator)
            if name is None:
                continue
            index = self.declare_member(self.word(name), kind, node, name, None if kind == "constant" else written)
            if len(declarators) > 1:
                self.symbols[index].start_line = line_of(node if declarator is declarators[0] else declarator)
                self.symbols[index].end_line = last_line_of(declarator)
            with self.inside(index), self.block(declarator, scoped=False):
                declared = self.declared_type(declaration.child_by_field_name("type"))
                value = self.value(written, declared)
            # A constant's text says more than its type: a route's path, say.
            is_text = kind == "constant" and isinstance(value, Literal | Concat) and value.type == "String"
            is_computed = not is_text and isinstance(value, Literal | Concat | Name | Member | Intrinsic)
            self.bind_member(
                self.word(name), value if is_text else declared, index, holds=value if is_computed else None
            )
        return None

    on_event_field_declaration = on_field_declaration

    def on_enum_member_declaration(self, node: Node) -> Expr:
        if name := node.child_by_field_name("name"):
            index = self.declare_member(self.word(name), "constant", node, name, None)
            self.bind_member(self.word(name), InstanceOf(self.own_type), index, Role.VALUE)
            with self.inside(index):
                self.visit_field(node, "value")
        return None

    def on_property_declaration(self, node: Node) -> Expr:
        if name := node.child_by_field_name("name"):
            end = node.child_by_field_name("accessors") or node.child_by_field_name("value")
            index = self.declare_member(self.word(name), "property", node, name, end)
            with self.inside(index):
                declared = self.declared_type(node.child_by_field_name("type"))
                self._accessors(node, declared)
            self.bind_member(self.word(name), declared, index)
        return None

    on_event_declaration = on_property_declaration

    def _accessors(self, node: Node, declared: Expr) -> None:
        outer, self.wanted = self.wanted, declared
        listed = node.child_by_field_name("accessors")
        for accessor in parts(listed) if listed else ():
            if body := accessor.child_by_field_name("body"):
                with self.block(body):
                    self.bind("field", declared)
                    if self.text(accessor.child_by_field_name("name") or body) != "get":
                        self.bind("value", declared)
                    self.value(body, declared)
        with self.block(node, scoped=False):
            self.value(node.child_by_field_name("value"), declared)
        self.wanted = outer

    # Functions.

    def on_method_declaration(self, node: Node) -> Expr:
        name, listed = node.child_by_field_name("name"), node.child_by_field_name("parameters")
        if name is None:
            return None
        index = self.function(self.word(name), "method", node, name)
        symbol = self.symbols[index]
        if symbol.parameters and self._takes_receiver(listed):
            symbol.subject, symbol.parameters = symbol.parameters[0].type, symbol.parameters[1:]
            symbol.flags |= Is.UNBOUND
        elif self.extended:
            symbol.subject = TypeOf(self.extended) if "static" in symbol.modifiers else self.extended
        self.bind_member(symbol.name, Defined(index), index, _USABLE | Role.EXTENSION * bool(symbol.subject))
        if symbol.subject:
            traits = Bound.PRIVATE * _is_private(symbol)
            self.bind(symbol.name, Defined(index), index, scope=self.published, traits=traits, roles=Role.EXTENSION)
        return None

    def _takes_receiver(self, listed: Node | None) -> bool:
        first = child_of(listed, "parameter") if listed else None
        return first is not None and "this" in self.modifiers(first)

    def on_extension_declaration(self, node: Node) -> Expr:
        receiver, own = child_of(node, "receiver_parameter"), self.symbols[self.owner].type_parameters
        with self.block(node):
            self.declare_type_parameters(node)
            self.symbols[self.owner].type_parameters = own
            self.extended = self.declared_type(receiver.child_by_field_name("type")) if receiver else None
            if receiver and (name := receiver.child_by_field_name("name")):
                self.bind(self.word(name), self.extended)
            self.visit(child_of(node, "extension_body"))
        self.extended = None
        return None

    def on_local_function_statement(self, node: Node) -> Expr:
        if name := node.child_by_field_name("name"):
            index = self.function(self.word(name), "function", node, name)
            self.bind(self.word(name), Defined(index), index, roles=_USABLE)
        return None

    def on_constructor_declaration(self, node: Node) -> Expr:
        if name := node.child_by_field_name("name"):
            index = self.function(self.word(name), "constructor", node, name)
            if "static" not in self.symbols[index].modifiers:
                self.bind_member(CONSTRUCTOR, Defined(index), index, Role.CALLABLE)
        return None

    def on_destructor_declaration(self, node: Node) -> Expr:
        self.function("Finalize", "method", node, node.child_by_field_name("name") or node)
        return None

    def on_indexer_declaration(self, node: Node) -> Expr:
        return self._special(INDEXER, "property", node)

    def on_operator_declaration(self, node: Node) -> Expr:
        operator = node.child_by_field_name("operator")
        return self._special(f"operator {self.text(operator) if operator else ''}", "method", node)

    def on_conversion_operator_declaration(self, node: Node) -> Expr:
        is_implicit = any(each.type == "implicit" for each in node.children)
        return self._special(CONVERSION if is_implicit else "explicit operator", "method", node)

    def _special(self, text: str, kind: str, node: Node) -> Expr:
        index = self.function(text, kind, node, node.child_by_field_name("parameters") or node)
        self.bind_member(text, Defined(index), index, Role.CALLABLE)
        return None

    def function(self, text: str, kind: str, node: Node, name: Node) -> int:
        initializer, body = child_of(node, "constructor_initializer"), node.child_by_field_name("body")
        end = initializer or body or node.child_by_field_name("accessors") or node.child_by_field_name("value")
        index = self.declare_member(text, kind, node, name, end, Is.OVERLOAD)
        symbol, outer = self.symbols[index], self.wanted
        symbol.modifiers += (BODILESS,) * (body is None and "partial" in symbol.modifiers)
        with self.inside(index) as returns, self.block(node):
            self.declare_type_parameters(node)
            symbol.result = self.declared_type(node.child_by_field_name("returns") or node.child_by_field_name("type"))
            symbol.parameters = self.parameters(node.child_by_field_name("parameters"))
            if self._takes_receiver(node.child_by_field_name("parameters")) and symbol.parameters:
                self.scopes[self.scope].names[symbol.parameters[0].name][0].holds = given_at(index, RECEIVER)
            if initializer is not None:
                is_own = any(each.type == "this" for each in initializer.children)
                callee = self.own_type if is_own else Intrinsic("base class", (self.own_type,))
                arguments = child_of(initializer, "argument_list")
                self.pass_arguments(self.call(callee, arguments or initializer, Calling.DELEGATE), arguments)
            self.wanted = Member(symbol.result, AWAITED) if "async" in symbol.modifiers else symbol.result
            returns.append(self.value(body, self.wanted))
            if "static" in symbol.modifiers:
                symbol.returned = first_known(returns[:_MOST_RETURNS])
            if kind == "property":
                self._accessors(node, symbol.result)
        self.wanted = outer
        return index
