"""A file's imports, exports and namespaces: the top of the extractor.

Invariant: what a file exports is a scope of its own, so an importer never sees its other names.
A file with no import or export is a script, whose names are global.
"""

from tree_sitter import Node

from cgd.facts import NONE, Bound, Defined, Edge, Expr, Facts, Imported, InstanceOf, Is, Member, Name, Role
from cgd.languages.typescript.assignments import Assignments
from cgd.languages.typescript.base import FUNCTIONS, Label, first_part, parts_of
from cgd.languages.typescript.expressions import TAKES_CONTEXT
from cgd.languages.typescript.repairs import repaired
from cgd.languages.typescript.variables import definition_in
from cgd.languages.typescript.vocabulary import EXTENSIONS, GLOBALS, WHOLE_EXPORT, required
from cgd.languages.walker import line_of

_OWN_SYMBOL = frozenset({"call_expression", "new_expression", "as_expression", "satisfies_expression"})


def extract(source: bytes, language: str) -> Facts:
    parsed = source if language == "javascript" else repaired(source, language)
    file = File(parsed, language)
    file.code = source
    if file.root.has_error and parsed != source:
        written = File(source, language)
        file = file if written.root.has_error else written
    elif file.root.has_error and language == "javascript":
        # Flow's annotations are near enough to TypeScript's.
        typed = File(source, "tsx")
        file = typed if not typed.root.has_error or b"@flow" in source[:2000] else file
    return file.run()


class File(Assignments):
    def __init__(self, source: bytes, grammar_name: str) -> None:
        super().__init__(source, grammar_name)
        self._exported: list[tuple[int, str, int, str]] = []
        """A scope of exports and a name in it, with the scope and name of the declaration."""
        self._is_ambient = False

    def run(self) -> Facts:
        self.visit(self.root)
        self.close_overloads()
        self.attach_members()
        for exports, name, scope, local in dict.fromkeys(self._exported):
            bindings = [each for each in self.scopes[scope].names.get(local, ()) if not each.traits & Bound.NARROWING]
            self.scopes[exports].names.setdefault(name, []).extend(bindings)
        self.merge_declarations()
        if not self.is_module:
            self.scopes[0].space = GLOBALS
        return self.finish(self.syntax_problem())

    def value(self, node: Node | None, expected: Expr) -> Expr:
        if expected is None or node is None or node.type not in TAKES_CONTEXT:
            return self.visit(node)
        found: Expr = getattr(self, f"on_{node.type}")(node, expected)
        return found

    def named_value(self, node: Node, label: Label | None, expected: Expr) -> Expr:
        if label is None:
            return self.value(node, expected)
        if node.type in FUNCTIONS:
            return Defined(self.function(node, label, expected))
        if node.type == "class":
            return self.class_(node, label)
        if node.type == "assignment_expression":
            return self.on_assignment_expression(node, label)
        if not definition_in(node):
            return self.value(node, expected)
        inner, *asserted = parts_of(node)
        return self.named_value(inner, label, self.annotation(asserted[0]) if asserted else expected)

    def _module(self, source: Node) -> Imported:
        module = Imported(self.key(source) or "?")
        self.mention(module, line_of(source), Edge.IMPORTS)
        return module

    def _alias(self, name: str, value: Expr, node: Node, scope: int | None = None) -> None:
        self.bind(name, value, scope=scope, traits=Bound.ALIAS)
        self.mention(value, line_of(node), role=Role.ANY)

    def on_import_statement(self, node: Node) -> Expr:
        self.is_module = self.is_module or self.scope == 0
        clause = first_part(node)
        if clause is None:
            return None
        source = node.child_by_field_name("source") or clause.child_by_field_name("source")
        if source is None:
            return None
        module = self._module(source)
        if clause.type == "import_require_clause":
            self._alias(self.text(clause.named_children[0]), required(module.specifier), clause)
        for part in clause.named_children if clause.type == "import_clause" else ():
            if part.type == "identifier":
                self._alias(self.text(part), Member(module, "default"), part)
            elif part.type == "namespace_import" and part.named_child_count:
                self.bind(self.text(part.named_children[-1]), module, traits=Bound.ALIAS)
            else:
                for name, alias, each in self._specifiers(part):
                    self._alias(alias, Member(module, name), each)
        return None

    def _specifiers(self, listed: Node) -> list[tuple[str, str, Node]]:
        """Return each `name as alias` of a list, with its node."""
        found = []
        for each in listed.named_children:
            if name := each.child_by_field_name("name"):
                found.append((self.key(name), self.key(each.child_by_field_name("alias") or name), each))
        return found

    def on_import_alias(self, node: Node) -> Expr:
        parts = parts_of(node)
        self._alias(self.text(parts[0]), self.type_name(parts[-1]), node)
        return None

    def on_export_statement(self, node: Node) -> Expr:
        self.is_module = self.is_module or self.scope == 0
        words = {child.type for child in node.children}
        if declaration := node.child_by_field_name("declaration"):
            self._export_declaration(node, declaration, is_default="default" in words)
        elif value := node.child_by_field_name("value"):
            self.export_whole(value, node, "default")
        elif "=" in words and (value := first_part(node)):
            self.export_whole(value, node, WHOLE_EXPORT)
        elif "namespace" not in words:
            self._export_list(node, is_star="*" in words)
        return None

    def _export_declaration(self, node: Node, declaration: Node, *, is_default: bool) -> None:
        self.wrappers[declaration.id] = node
        self.visit(declaration)
        for name in self._declared_names(declaration):
            self._exported.append((self.exports, "default" if is_default else name, self.scope, name))

    def _declared_names(self, node: Node) -> list[str]:
        match node.type:
            case "identifier" | "type_identifier" | "shorthand_property_identifier_pattern":
                return [self.text(node)]
            case "pair_pattern":
                parts = node.named_children[-1:]
            case "assignment_pattern" | "object_assignment_pattern" | "nested_identifier" | "import_alias":
                parts = node.named_children[:1]
            case _:
                name = node.child_by_field_name("name")
                parts = [name] if name else node.named_children
        return [name for part in parts for name in self._declared_names(part)]

    def _export_list(self, node: Node, *, is_star: bool) -> None:
        source = node.child_by_field_name("source")
        module = source and self._module(source)
        if is_star and module:
            self.scopes[self.exports].opens += (module,)
        for part in node.named_children:
            if part.type == "namespace_export" and part.named_child_count:
                self.bind(self.key(part.named_children[-1]), module, scope=self.exports, traits=Bound.ALIAS)
            for name, alias, each in self._specifiers(part) if part.type == "export_clause" else ():
                value = Member(module, name) if module else Name(name, self.scope, node.start_byte)
                self._alias(alias, value, each, self.exports)

    def export_whole(self, node: Node, span: Node, name: str, label: Label | None = None) -> Expr:
        """Visit what `export default`, `export =` or `module.exports =` is given."""
        index, traits = NONE, 0
        component = self.wrapped_component(node)
        if definition_in(node):
            value = self.named_value(node, label or self.default_label(node, span), None)
            index = value.symbol if type(value) is Defined else NONE
        elif component is not None and component.type == "identifier":
            self.visit(node)
            value, traits = self.name(component), Bound.ALIAS
        elif component is not None or (name == "default" and node.type in _OWN_SYMBOL):
            own = self.default_label(component or node, span)
            own.kind = "constant"
            index, value = self.holder(own, node, lambda: self.visit(node))
        else:
            value, traits = self.value(node, self.commented_type(self.comment_on(span))), Bound.ALIAS
        self.bind(name, value, index, scope=self.exports, traits=traits)
        return value

    def on_ambient_declaration(self, node: Node) -> Expr:
        outer, self._is_ambient = self._is_ambient, True
        for child in node.named_children:
            if child.type == "statement_block":
                self._body_of_namespace(child, NONE, self.new_scope(parent=NONE, space=GLOBALS))
            else:
                self.wrappers[child.id] = self.span_of(node)
                self.visit(child)
        self._is_ambient = outer
        return None

    def on_internal_module(self, node: Node) -> Expr:
        name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name_node is None or body is None:
            return None
        label = self.label(name_node, self.span_of(node), "namespace", Is.TYPE)
        signature = self.signature(label.span, body)
        if name_node.type == "string":
            label.kind = "module"
            index = self.declare_as(label, signature)
            self._body_of_namespace(body, index, self.members_scope(index), Imported(label.name or "?"))
            return None
        index, scope = self.owner, self.scope
        for label.name in self.text(name_node).split("."):
            with self.inside(index):
                index = self.declare_as(label, signature)
            self.bind(label.name, Defined(index), index, scope=scope, roles=Role.VALUE | Role.TYPE)
            scope = self.members_scope(index)
        self._body_of_namespace(body, index, scope)
        return None

    on_module = on_internal_module

    def _body_of_namespace(self, body: Node, index: int, exports: int, augmented: Expr = None) -> None:
        outer = self.exports, self.top_scope, self.function_scope
        scope = self.top_scope = self.function_scope = self.new_scope(None if index == NONE else index)
        self.exports = exports
        if index != NONE and augmented is None:
            # The other blocks of the same namespace.
            self.scopes[scope].opens = (Name(self.symbols[index].name, self.scope, body.start_byte),)
        with self.inside(index, scope):
            self.visit_children(body)
        if self._is_ambient:
            self.close_overloads()
            self._exported += [(exports, name, scope, name) for name in self.scopes[scope].names]
        if augmented is not None:
            self._augment(scope, augmented)
        self.exports, self.top_scope, self.function_scope = outer

    def _augment(self, scope: int, module: Expr) -> None:
        """In `declare module "./shapes"`, an interface adds to its namesake in that module."""
        published = self.new_scope(parent=NONE, space=EXTENSIONS)
        for name, bindings in self.scopes[scope].names.items():
            for binding in bindings:
                if binding.symbol != NONE and (symbol := self.symbols[binding.symbol]).kind == "interface":
                    symbol.subject = InstanceOf(Member(module, name))
                    self.bind(name, binding.value, scope=published)
