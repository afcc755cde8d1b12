"""A PHP file, to facts: its functions, classes and their members.

Invariant: a function sees no variable around it but those that it captures. A class's bases are
its traits, then its parent, then its interfaces, which is the order in which members are found.
"""

import re

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Bound,
    Builtin,
    Calling,
    Defined,
    Edge,
    Expr,
    Facts,
    Fallback,
    Generic,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Name,
    Parameter,
    ParameterOf,
    Result,
    Role,
    Takes,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.php.flow import Flow
from cgd.languages.php.names import MAGIC, NAMES
from cgd.languages.php.types import array_of, tags
from cgd.languages.walker import child_of, last_line_of, line_of, one_line, parts

_KINDS = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "trait_declaration": "trait",
    "enum_declaration": "enum",
}
_MAGIC_METHOD = re.compile(r"(?:static\s+(?=\S+\s+\w+\s*\())?(.*?)(\w+)\s*\((?=[^()]*(?:\(\)[^()]*)*\)(?!\s*:))")
_LONGEST_HEADER = 2400
_MOST_ASSIGNMENTS = 8


def _preferring(documented: Expr, declared: Expr) -> Expr:
    return Fallback(documented, declared) if documented and declared else documented or declared


class PhpWalker(Flow):
    def _declare(self, kind: str, node: Node, name: Node, end: Node | None, flags: int = 0) -> int:
        """Add a symbol whose signature runs from after its attributes up to `end`."""
        attributes = node.child_by_field_name("attributes")
        start = attributes.end_byte if attributes else node.start_byte
        header = self.code[start : min(end.start_byte if end else node.end_byte, start + _LONGEST_HEADER)]
        signature = one_line(header.decode(errors="ignore")).rstrip(";= ")
        index = self.declare(
            self.text(name), kind, node, name, flags=flags, signature=signature, doc=self.comment_above(node)
        )
        symbol = self.symbols[index]
        symbol.modifiers = tuple(self.text(each).lower() for each in parts(node) if each.type.endswith("_modifier"))
        with self.inside(index):
            groups = parts(attributes) if attributes else ()
            symbol.decorators = tuple(self.visit(each) for group in groups for each in parts(group))
        return index

    def _bind_member(self, index: int, value: Expr, roles: int, holds: Expr = None) -> None:
        symbol = self.symbols[index]
        if self.own_class != NONE:
            traits = Bound.PRIVATE * ("private" in symbol.modifiers and self.symbols[self.own_class].kind != "trait")
            scope = self.symbols[self.own_class].members
            self.bind(symbol.name, value, index, scope=scope, traits=traits, roles=roles).holds = holds

    def on_attribute(self, node: Node) -> Expr:
        """Its arguments are kept as those of a call, which makes no edge."""
        name = parts(node)[0]
        call = self.call(Intrinsic("annotation", (self.class_named(self.text(name), line_of(name)),)), name)
        self.pass_arguments(call, node.child_by_field_name("parameters"))
        return Result(call)

    # Classes.

    def on_class_declaration(self, node: Node) -> Expr:
        name, kind = node.child_by_field_name("name"), _KINDS[node.type]
        if name is not None:
            flags = Is.TYPE | Is.INTERFACE * (kind == "interface")
            index = self._declare(kind, node, name, node.child_by_field_name("body"), flags)
            self.publish(self.text(name), Defined(index), index, Role.TYPE)
            self._class(index, node)
        return None

    on_interface_declaration = on_trait_declaration = on_enum_declaration = on_class_declaration

    def anonymous_class(self, node: Node) -> Expr:
        arguments = child_of(node, "arguments")
        index = self.declare("class", "class", node, flags=Is.HIDDEN | Is.TYPE)
        self._class(index, node)
        self.pass_arguments(self.call(Defined(index), node, Calling.NEW), arguments)
        return InstanceOf(Defined(index))

    def _class(self, index: int, node: Node) -> None:
        symbol, doc, body = self.symbols[index], self.doc_block(node), node.child_by_field_name("body")
        outer = self.own_class, self.parent_class, self.templates, self.assigned
        self.own_class, self.assigned = index, {}
        with self.inside(index, self.new_scope(index, parent=NONE)):
            symbol.members = self.new_scope(parent=NONE)
            self.declare_templates(doc)
            parents = self._bases(child_of(node, "base_clause"), Edge.EXTENDS, doc)
            self.parent_class = parents[0] if parents else None
            interfaces = self._bases(child_of(node, "class_interface_clause"), Edge.IMPLEMENTS, doc)
            for member in parts(body) if body else ():
                self.visit(member)
            mixins = [TypeOf(self.documented(text)[0]) for text in tags(doc, "mixin")]
            symbol.bases += (*parents, *interfaces, *mixins, *([Builtin("unitenum")] * (symbol.kind == "enum")))
            self._magic_members(symbol.members, doc)
            self._infer_properties(symbol.members)
        self.own_class, self.parent_class, self.templates, self.assigned = outer

    def _bases(self, clause: Node | None, edge: int, doc: str) -> list[Expr]:
        """Return the classes that a clause names, with the type arguments that a comment gives them."""
        written = tags(doc, "extends", "implements", "use", "template-extends", "template-implements")
        documented = [getattr(self.documented(text)[0], "type", None) for text in written] if clause else []
        generic = {each.base: each for each in documented if isinstance(each, Generic)}
        names = [each for each in parts(clause) if each.type in NAMES] if clause else []
        named = [self.class_named(self.text(each), line_of(each), edge) for each in names]
        return [generic.get(each, each) for each in named]

    def on_use_declaration(self, node: Node) -> Expr:
        owner, listed = self.symbols[self.owner], child_of(node, "use_list")
        traits = self._bases(node, Edge.EXTENDS, self.doc_block(node))
        owner.bases += tuple(traits)
        for rule in parts(listed) if listed and owner.members != NONE else ():
            inner = [each for each in parts(rule) if each.type != "visibility_modifier"]
            if len(inner) > 1:
                trait, _, method = self.text(inner[0]).rpartition("::")
                source = self.class_named(trait) if trait else either(traits)
                name = self.text(inner[-1]) if rule.type == "use_as_clause" else method
                self.bind(name, Member(source, method), scope=owner.members, traits=Bound.ALIAS, roles=Role.CALLABLE)
        return None

    def _magic_members(self, members: int, doc: str) -> None:
        """`@property` and `@method` give types, but nothing for an edge to lead to."""
        names = self.scopes[members].names
        for name, declared in self.documented_variables(doc, "property", "property-read").items():
            if name not in names:
                self.bind(name, declared, scope=members, roles=Role.VALUE)
        for text in tags(doc, "method"):
            if (found := _MAGIC_METHOD.match(text[:_LONGEST_HEADER])) and found[2] not in names:
                defined, symbol = self.hidden(found[2])
                symbol.result = self.documented(found[1])[0]
                self.bind(found[2], defined, scope=members, roles=MAGIC)

    def _infer_properties(self, members: int) -> None:
        """A property without a type has the values that its class assigns to it."""
        for name, values in self.assigned.items():
            value = either(list(filter(None, values))[:_MOST_ASSIGNMENTS])
            if bindings := self.scopes[members].names.get(name):
                bindings[0].value = bindings[0].value or value
            elif value and not self.symbols[self.owner].bases:  # Otherwise it is likely to be inherited.
                self.bind(name, value, scope=members, roles=Role.VALUE)

    # Data.

    def _elements(self, node: Node, sort: str, kind: str) -> list[tuple[int, list[Node]]]:
        """Declare each of the names in one declaration."""
        found = []
        elements = [each for each in node.named_children if each.type == sort and parts(each)]
        for element in elements:
            name, *rest = parts(element)
            end = (rest[0] if rest else child_of(node, "property_hook_list")) if kind != "constant" else None
            index = self._declare(kind, node, name, end)
            if len(elements) > 1:
                self.symbols[index].start_line = line_of(node if element is elements[0] else element)
                self.symbols[index].end_line = last_line_of(element)
            found.append((index, rest))
        return found

    def on_property_declaration(self, node: Node) -> Expr:
        hooks, hints = child_of(node, "property_hook_list"), self.documented_variables(self.doc_block(node), "var")
        for index, initial in self._elements(node, "property_element", "property" if hooks else "field"):
            with self.inside(index):
                declared = self.declared_type(node.child_by_field_name("type"))
                texts = [value for value in map(self.visit, initial) if isinstance(value, Literal)]
                for hook in parts(hooks) if hooks else ():
                    with self.inside(scope=self.new_scope(parent=NONE)):
                        self.bind("$value", declared)
                        self._parameters(hook, "")
                        self.visit_field(hook, "body")
            documented = hints.get(self.symbols[index].name) or hints.get("")
            self._bind_member(index, _preferring(documented, declared), Role.VALUE, either(texts))
        return None

    def on_const_declaration(self, node: Node) -> Expr:
        for index, initial in self._elements(node, "const_element", "constant"):
            with self.inside(index):
                value = either([self.visit(each) for each in initial])
            if self.own_class == NONE:
                self.publish(self.symbols[index].name, value, index, Role.VALUE)
            self._bind_member(index, value, Role.VALUE)
        return None

    def on_enum_case(self, node: Node) -> Expr:
        if name := node.child_by_field_name("name"):
            index = self._declare("constant", node, name, None)
            self._bind_member(index, InstanceOf(self.class_named("self")), Role.VALUE)
            with self.inside(index):
                self.visit_field(node, "value")
        return None

    def on_function_call_expression(self, node: Node) -> Expr:
        """`define('NAME', value)` declares a global constant."""
        found, function = super().on_function_call_expression(node), node.child_by_field_name("function")
        if function and isinstance(found, Result) and self.text(function).removeprefix("\\") == "define":
            match self.calls[found.call].arguments:
                case (Literal(text=str(name)), value) if name.isidentifier():
                    index = self.declare(name, "constant", node, signature=self.signature(node))
                    self.publish(name, value, index, Role.VALUE, in_namespace=False)
        return found

    # Functions.

    def on_function_definition(self, node: Node) -> Expr:
        if name := node.child_by_field_name("name"):
            index = self._declare("function", node, name, node.child_by_field_name("body"))
            self.publish(self.text(name), Defined(index), index, Role.CALLABLE)
            self._function(index, node, self.new_scope(index, parent=NONE))
        return None

    def on_method_declaration(self, node: Node) -> Expr:
        if name := node.child_by_field_name("name"):
            kind = "constructor" if self.text(name).lower() == "__construct" else "method"
            index = self._declare(kind, node, name, node.child_by_field_name("body"))
            if kind == "method" and "private" not in self.symbols[index].modifiers:
                self.symbols[index].flags |= Is.VIRTUAL
            self._bind_member(index, Defined(index), Role.CALLABLE)
            self._function(index, node, self.new_scope(index, parent=NONE))
        return None

    def closure(self, node: Node, target: Expr) -> Expr:
        index = self.declare("closure", "function", node, flags=Is.HIDDEN)
        scope = self.new_scope(index, parent=self.scope if node.type == "arrow_function" else NONE)
        captured = child_of(node, "anonymous_function_use_clause")
        for each in parts(captured) if captured else ():
            name = self.text(each).lstrip("& ")
            self.bind(name, Name(name, self.scope, node.start_byte), scope=scope)
        self._function(index, node, scope, target)
        return Defined(index)

    def _function(self, index: int, node: Node, scope: int, target: Expr = None) -> None:
        symbol, doc, body = self.symbols[index], self.doc_block(node), node.child_by_field_name("body")
        outer = self.templates, self.yields
        self.yields = []
        with self.inside(index, scope) as returns, self.block(node):
            self.declare_templates(doc)
            symbol.parameters = self._parameters(node, doc, target)
            declared = self.declared_type(node.child_by_field_name("return_type"))
            value = self.visit(body)
            documented = [self.documented(text)[0] for text in tags(doc, "return")]
            symbol.result = _preferring(documented[-1] if documented else None, declared)
            if symbol.result is not None and len(returns) == 1:
                symbol.returned = returns[0]
            symbol.result = symbol.result or self.inferred_result([*returns, value])
        self.templates, self.yields = outer

    def _parameters(self, node: Node, doc: str, target: Expr = None) -> tuple[Parameter, ...]:
        """Bind a function's parameters. Those of a closure may get their types from what it is passed to."""
        found: list[Parameter] = []
        listed, hints = node.child_by_field_name("parameters"), self.documented_variables(doc, "param")
        for each in parts(listed) if listed else ():
            if (name := each.child_by_field_name("name")) is None:
                continue
            name = child_of(name, "variable_name") or name
            text, default = self.text(name), each.child_by_field_name("default_value")
            hint = hints.get(text) or self.documented_variables(self.doc_block(each), "var").get("")
            declared = _preferring(hint, self.declared_type(each.child_by_field_name("type")))
            self.visit(default)
            if each.type == "property_promotion_parameter" and self.own_class != NONE:
                with self.inside(self.own_class):
                    self._bind_member(self._declare("field", each, name, default), declared, Role.VALUE)
            else:
                self.visit_field(each, "attributes")
            is_rest = each.type == "variadic_parameter"
            self.bind(text, array_of(declared) if is_rest else declared or (target and ParameterOf(target, len(found))))
            found.append(Parameter(text[1:], declared, Takes.REST if is_rest else Takes.OPTIONAL * bool(default)))
        return tuple(found)


def extract(source: bytes, language: str) -> Facts:
    return PhpWalker(source).run()
