"""Classes, interfaces, object types, aliases and enums.

Invariant: a type's members have a scope of their own, which no bare name reaches.
"""

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Apply,
    Binding,
    Bound,
    Defined,
    Edge,
    Expr,
    Generic,
    InRole,
    InstanceOf,
    Is,
    Member,
    Role,
    This,
    TypeOf,
)
from cgd.languages.typescript.base import Label, first_part, parts_of
from cgd.languages.typescript.functions import Functions
from cgd.languages.typescript.variables import definition_in
from cgd.languages.typescript.vocabulary import CALL, CONSTRUCT, CONSTRUCTOR, INDEX, STATIC
from cgd.languages.walker import line_of

_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS = frozenset({"public_field_definition", "field_definition", "property_signature"})
_SIGNATURES = {"call_signature": CALL, "construct_signature": CONSTRUCT}


def words_before(node: Node, name_node: Node) -> set[str]:
    """Return the keywords, such as `static` and `get`, that come before a member's name."""
    start = name_node.start_byte
    if node.start_byte == start:
        return set()
    return {word for child in node.children if child.start_byte < start for word in child.type.split()}


def _decorators(*nodes: Node) -> list[Node]:
    return [child for node in nodes for child in node.named_children if child.type == "decorator"]


class Classes(Functions):
    def on_class_declaration(self, node: Node) -> Expr:
        name_node = node.child_by_field_name("name")
        if name_node is None:
            return self.class_(node, None)
        label = self.label(name_node, self.span_of(node))
        found = self.class_(node, label)
        self.bind(label.name, found, found.symbol)
        return None

    on_abstract_class_declaration = on_class_declaration

    def on_class(self, node: Node) -> Expr:
        name_node = node.child_by_field_name("name")
        return self.class_(node, name_node and self.label(name_node, node))

    def class_(self, node: Node, label: Label | None) -> Defined:
        label = label or Label("class", node, node, None, flags=Is.HIDDEN)
        label.kind, label.flags = "class", label.flags & Is.HIDDEN | Is.TYPE
        body = node.child_by_field_name("body")
        decorators = _decorators(node) if label.span == node else _decorators(label.span, node)
        start = (decorators[-1].next_sibling if decorators else None) or label.span
        index = self.declare_as(label, self.signature(start, body))
        outer = self.this, self.base_class
        with self.inside(index, self.new_scope(index)):
            if node.type == "class" and (own := node.child_by_field_name("name")):
                self.bind(self.text(own), Defined(index), index)
            self.decorate(index, decorators)
            self.type_parameters(node.child_by_field_name("type_parameters"), index)
            tags = self.tags(label.comment)
            self.templates(tags, node, index)
            self.base_class = None
            for child in node.named_children:
                if child.type == "class_heritage":
                    self._heritage(child, index, self.tagged(tags, "extends"))
            self._members(body, index)
        self.this, self.base_class = outer
        return Defined(index)

    def _heritage(self, node: Node, index: int, commented: Expr) -> None:
        for clause in parts_of(node):
            if clause.type == "implements_clause":
                self._supertypes(clause, index, Edge.IMPLEMENTS)
                continue
            written = clause.child_by_field_name("value") if clause.type == "extends_clause" else clause
            base, name_node = self.callee(written or clause)
            self.mention(base, line_of(name_node), Edge.EXTENDS)
            if clause.type == "extends_clause" and (arguments := clause.child_by_field_name("type_arguments")):
                base = Generic(base, self.type_arguments(arguments))
            elif type(commented) is InstanceOf and type(commented.type) is Generic:
                base = Generic(base, commented.type.arguments)
            self.base_class = base
            self.symbols[index].bases += (InRole(base, Role.VALUE),)

    def _supertypes(self, clause: Node, index: int, edge: int) -> None:
        for each in parts_of(clause):
            parts = each.named_children
            is_generic = each.type == "generic_type"
            named = self.type_name(parts[0] if is_generic else each)
            self.mention(named, line_of(each), edge, Role.TYPE)
            self.symbols[index].bases += (Generic(named, self.type_arguments(parts[-1])) if is_generic else named,)

    def on_interface_declaration(self, node: Node) -> Expr:
        name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name_node is None:
            return None
        label = self.label(name_node, self.span_of(node), "interface", Is.TYPE | Is.INTERFACE)
        index = self.declare_as(label, self.signature(label.span, body))
        self.bind(label.name, Defined(index), index, roles=Role.TYPE)
        outer = self.this
        with self.inside(index, self.new_scope(index)):
            self.type_parameters(node.child_by_field_name("type_parameters"), index)
            for child in node.named_children:
                if child.type == "extends_type_clause":
                    self._supertypes(child, index, Edge.EXTENDS)
            self._members(body, index)
        self.this = outer
        return None

    def on_type_alias_declaration(self, node: Node) -> Expr:
        name_node = node.child_by_field_name("name")
        if name_node is None:
            return None
        label = self.label(name_node, self.span_of(node), "type", Is.TYPE | Is.TYPE_ALIAS)
        index = self.declare_as(label, self.signature(label.span))
        self.bind(label.name, Defined(index), index, roles=Role.TYPE)
        generic = node.child_by_field_name("type_parameters")
        with self.inside(index, self.new_scope(index) if generic else NONE):
            self.type_parameters(generic, index)
            self.symbols[index].result = self.annotation(node.child_by_field_name("value"))
        return None

    def object_type(self, node: Node) -> Expr:
        if copied := self._copied_type(node):
            return copied
        around = self.symbols[self.owner]
        index = self.declare("object", "type", node, flags=Is.HIDDEN | Is.TYPE | Is.INTERFACE)
        outer = self.this
        with self.inside(index):
            self._members(node, index, shows_fields=bool(around.flags & Is.TYPE_ALIAS))
        self.this = outer
        return InstanceOf(Defined(index))

    def _copied_type(self, node: Node) -> Expr:
        """`{[K in keyof T]: T[K]}` has the members of `T`."""
        only = first_part(node) if node.named_child_count == 1 else None
        clause = first_part(only) if only is not None and only.type == "index_signature" else None
        keys = clause.child_by_field_name("type") if clause and clause.type == "mapped_type_clause" else None
        if only is None or keys is None or keys.type != "index_type_query":
            return None
        each = first_part(only.named_children[-1])
        return self.annotation(first_part(keys)) if each is not None and each.type == "lookup_type" else None

    def on_enum_declaration(self, node: Node) -> Expr:
        name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name_node is None or body is None:
            return None
        label = self.label(name_node, self.span_of(node), "enum", Is.TYPE)
        index = self.declare_as(label, self.signature(label.span, body))
        self.bind(label.name, Defined(index), index)
        members = self.symbols[index].members = self.new_scope(index)
        with self.inside(index, members):
            for child in body.named_children:
                if child.type == "comment":
                    self.visit(child)
                    continue
                member = self.label(child.child_by_field_name("name") or child, child, "constant")
                case = self.declare_as(member, self.signature(child))
                with self.inside(case):
                    self.bind(member.name, self.visit_field(child, "value"), case)
        return None

    def _members(self, body: Node | None, index: int, *, shows_fields: bool = True) -> None:
        scope = self.members_scope(index)
        decorators: list[Node] = []
        comment = None
        for node in body.named_children if body else ():
            kind = node.type
            self.this = This(Defined(index))
            if kind in _METHODS:
                self.last_comment = comment if decorators else self.last_comment
                self._method(node, scope, decorators)
                decorators = []
            elif kind in _FIELDS:
                self._field(node, scope, shown=shows_fields)
            elif kind == "decorator":
                comment = comment if decorators else self.last_comment
                decorators.append(node)
            elif kind in _SIGNATURES:
                signature = self.function(node, Label("", node, node, None, flags=Is.HIDDEN | Is.OVERLOAD))
                self.bind(_SIGNATURES[kind], Defined(signature), scope=scope)
            elif kind == "index_signature":
                self._index_signature(node, scope)
            elif not self.in_comment:
                self.this = TypeOf(self.this)
                self.visit(node)

    def _index_signature(self, node: Node, scope: int) -> None:
        getter = self.declare(INDEX, "method", node, flags=Is.HIDDEN)
        self.bind(INDEX, Defined(getter), scope=scope)
        with self.inside(scope=self.new_scope(getter)):
            if (clause := first_part(node)) and clause.type == "mapped_type_clause":
                self.bind(self.text(clause.named_children[0]), None, roles=Role.TYPE)
                self.annotation(clause.child_by_field_name("type"))
            self.symbols[getter].result = self.annotation(node.child_by_field_name("type"))

    def member_label(self, node: Node, name_node: Node, kind: str) -> tuple[Label, str, set[str]]:
        """Return how a member is shown, the name that it is bound under, and its keywords."""
        words = words_before(node, name_node)
        if name_node.type == "computed_property_name" and not self.in_comment:
            self.visit(name_node)
        label = self.label(name_node, node, kind, 0 if "static" in words else Is.VIRTUAL)
        if self.symbols[self.owner].flags & Is.HIDDEN:
            around = self.symbols[self.symbols[self.owner].parent]
            label.container = around.name if around.flags & Is.TYPE_ALIAS else None
        if "static" in words:
            self.this = TypeOf(self.this)
        label.this = self.this
        return label, STATIC * ("static" in words) + label.name, words

    def _method(self, node: Node, scope: int, decorators: list[Node]) -> None:
        name_node = node.child_by_field_name("name")
        if name_node is None:
            return
        label, name, words = self.member_label(node, name_node, "method")
        label.comment = self.comment_on(decorators[0]) if decorators else label.comment
        if name == "constructor":
            label.kind, label.flags, name = "constructor", 0, CONSTRUCTOR
        if "get" in words or "set" in words:
            index = self.accessor(node, label, scope, name, is_getter="get" in words)
        else:
            index = self.bind_function(node, label, scope, name)
        if index != NONE and (decorators or "decorator" in words):
            self.symbols[index].start_line = line_of(decorators[0] if decorators else node)
            with self.inside(index):
                self.decorate(index, decorators + _decorators(node))

    def accessor(self, node: Node, label: Label, scope: int, name: str, *, is_getter: bool) -> int:
        label.kind = "property"
        index = self.function(node, label)
        if is_getter:
            self.bind(name, Apply(Defined(index)), index, scope=scope, traits=Bound.DECLARED)
        elif name not in self.scopes[scope].names:
            self.bind(name, None, index, scope=scope)
        return index

    def _field(self, node: Node, scope: int, *, shown: bool) -> None:
        name_node = node.child_by_field_name("name") or node.child_by_field_name("property")
        if name_node is None:
            return
        initial, written = node.child_by_field_name("value"), node.child_by_field_name("type")
        if not shown or self.in_comment:
            self.bind(self.key(name_node), self.annotation(written), scope=scope)
            return
        label, name, words = self.member_label(node, name_node, "field")

        def declared_type() -> Expr:
            return self.annotation(written) or self.commented_type(label.comment)

        def read() -> Expr:
            declared = declared_type()
            self.given = self.value(initial, declared)
            return self.typed(declared, self.given)

        if initial is not None and definition_in(initial):
            label.kind = "method"
            value = self.named_value(initial, label, declared_type())
            index = value.symbol if type(value) is Defined else NONE
        else:
            index, value = self.holder(label, initial, read)
        binding = self.bind(name, value, index, scope=scope, traits=Bound.DECLARED if value else 0)
        binding.holds = self.given if written and not definition_in(initial) else None
        if "decorator" in words:
            with self.inside(index):
                self.decorate(index, _decorators(node))

    def parameter_property(self, node: Node, name_node: Node, value: Expr) -> None:
        owner = self.symbols[self.owner].parent
        name = self.text(name_node)
        index = self.declare(
            name, "field", node, name_node, flags=Is.VIRTUAL, signature=self.signature(node), parent=owner
        )
        self.bind(name, value, index, scope=self.members_scope(owner), traits=Bound.DECLARED)

    def merge_declarations(self) -> None:
        """Make one thing of a class or function and the interfaces and namespaces that share its name."""
        for scope in self.scopes:
            for name, bindings in scope.names.items():
                if len(bindings) < 2:
                    continue
                types = [each for each in bindings if type(each.value) is Defined and each.symbol != NONE]
                kinds = {self.symbols[each.symbol].kind: each.symbol for each in reversed(types)}
                main = kinds.get("class", kinds.get("interface", NONE))
                if "function" in kinds and "namespace" in kinds:
                    self._merge_into_function(types)
                merged = [each for each in types if main not in (NONE, each.symbol) and self._merge(main, each.symbol)]
                if merged:
                    scope.names[name] = [each for each in bindings if each not in merged]

    def _merge(self, main: int, other: int) -> bool:
        symbol, part = self.symbols[main], self.symbols[other]
        if part.kind == "interface":
            arguments = tuple(InstanceOf(each) for each in symbol.type_parameters)
            base = Generic(Defined(other), arguments)
            symbol.bases += () if base in symbol.bases else (base,)
            return True
        if part.kind == "namespace" and symbol.kind == "class":
            self._lend_members(other, main)
            return True
        return False

    def _merge_into_function(self, bindings: list[Binding]) -> None:
        """The function, in each of its overloads, gets the namespaces' values. They keep their types."""
        namespaces = [each for each in bindings if self.symbols[each.symbol].kind == "namespace"]
        functions = [each.value for each in bindings if self.symbols[each.symbol].kind == "function"]
        for namespace in namespaces:
            namespace.roles = Role.TYPE
            for function in functions:
                assert type(function) is Defined
                self._lend_members(namespace.symbol, function.symbol)

    def _lend_members(self, namespace: int, owner: int) -> None:
        statics = self.members_scope(owner)
        for name in self.scopes[self.symbols[namespace].members].names:
            if STATIC + name not in self.scopes[statics].names:
                self.bind(STATIC + name, Member(Defined(namespace), name), scope=statics, traits=Bound.ALIAS)
