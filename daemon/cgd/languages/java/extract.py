"""A Java file, to facts: its package, imports and types.

Invariant: top-level types are published in the space named after their package, wherever the file
lies, so no source root needs to be known.
"""

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Bound,
    Builtin,
    Defined,
    Edge,
    Expr,
    Facts,
    Generic,
    Imported,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Mention,
    Name,
    Role,
    This,
)
from cgd.languages.java.expressions import as_parameter
from cgd.languages.java.members import Members, modifiers_of
from cgd.languages.java.type_syntax import ANNOTATIONS, KEYWORD_TYPES
from cgd.languages.java.words import ELEMENT, OBJECT, ON_DEMAND, PACKAGE, STATIC_IMPORT
from cgd.languages.walker import line_of, parts

_KINDS = {
    "class_declaration": "class",
    "record_declaration": "class",
    "enum_declaration": "enum",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
}
_OBJECT = Builtin("Object")
_AS_TYPE = Role.TYPE | Role.VALUE  # In `Files.read()`, the name may be a variable's or a type's.
_LOMBOK_GETTERS = frozenset(("Getter", "Data", "Value"))
_LOMBOK_SETTERS = frozenset(("Setter", "Data"))


class JavaWalker(Members):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._published = self.new_scope(parent=NONE, space="")
        self._on_demand: list[tuple[str, int]] = []
        self._uses_lombok = False

    def on_program(self, node: Node) -> Expr:
        self.visit_members(node)
        if self._on_demand:
            used = self._used_names()
            for package, line in self._on_demand:
                wanted = Intrinsic("on demand", (Imported(package), Literal("String", used)))
                self.mentions.append(Mention(wanted, line, 0, Edge.IMPORTS, Role.TYPE))
        return None

    def _used_names(self) -> str:
        """Return the simple names that an on-demand import may have supplied."""
        used = [mention.target for mention in self.mentions]
        for call in self.calls:
            made = getattr(call.callee, "expression", None)
            used.append(made.base if isinstance(made, Generic) else made)
        names = {each.name for each in used if isinstance(each, Name) and each.name[:1].isupper()}
        return " ".join(sorted(names - self.scopes[0].names.keys()))

    def _dotted(self, node: Node) -> str:
        names = [each for each in node.named_children if each.type in ("identifier", "scoped_identifier")]
        return "".join(self.text(names[0]).split()) if names else ""

    def on_package_declaration(self, node: Node) -> Expr:
        self.notes[PACKAGE] = self.scopes[self._published].space = self._dotted(node)
        for child in node.named_children:
            if child.type in ANNOTATIONS:
                self.visit(child)
        return None

    def on_import_declaration(self, node: Node) -> Expr:
        path, line = self._dotted(node), line_of(node)
        marks = {child.type for child in node.children}
        owner, _, name = (f"{path}.*" if "asterisk" in marks else path).rpartition(".")
        self._uses_lombok |= path.partition(".")[0] == "lombok"
        if "static" in marks:
            self._note(STATIC_IMPORT + name, owner)
            self.mention(Imported(owner), line, Edge.IMPORTS)
            if name != "*":
                member = Member(Imported(owner), name)
                # The binding has no role, and only marks the import: it must not hide a namesake of another sort.
                self.bind(name, member, scope=0, traits=Bound.ALIAS, roles=0)
                self.mention(member, line, role=Role.ANY)
        elif name == "*":
            self._note(ON_DEMAND, owner)
            self._on_demand.append((owner, line))
        elif name:
            self.bind(name, Imported(path), scope=0, traits=Bound.ALIAS, roles=_AS_TYPE)
            self.mention(Imported(path), line, Edge.IMPORTS)
            self.mention(Imported(path), line, role=Role.TYPE)
        return None

    def _note(self, key: str, word: str) -> None:
        self.notes[key] = f"{self.notes[key]} {word}" if key in self.notes else word

    def on_module_declaration(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is not None and body is not None:
            with self.inside(self.declare_member("module", node, name, modifiers_of(node), body.start_byte)):
                for directive in body.named_children:
                    if directive.type in ("uses_module_directive", "provides_module_directive"):
                        self.visit_children(directive)
        return None

    # Types.

    def on_class_declaration(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None:
            self.visit_children(node)
            return None
        kind, modifiers = _KINDS[node.type], modifiers_of(node)
        flags = Is.TYPE | Is.INTERFACE if kind == "interface" else Is.TYPE
        index = self.declare_member(kind, node, name, modifiers, body.start_byte, flags)
        self._bind_type(index, node)
        with self.inside(index):
            self.declare_type_parameters(node.child_by_field_name("type_parameters"))
            superclass = self._bases(index, node)
            self._body(index, superclass, body, node.child_by_field_name("parameters"))
        return None

    on_record_declaration = on_enum_declaration = on_class_declaration
    on_interface_declaration = on_annotation_type_declaration = on_class_declaration

    def _bind_type(self, index: int, node: Node) -> None:
        symbol, around = self.symbols[index], self.symbols[self.owner]
        prefix = self.notes.get(PACKAGE, "")
        words = (*symbol.modifiers, "public") if self.in_interface() else symbol.modifiers
        symbol.modifiers = (f"{prefix}.{symbol.id}" if prefix else symbol.id, *words)
        if self.owner == 0:
            for scope in (0, self._published):
                self.bind(symbol.name, Defined(index), index, scope=scope, roles=_AS_TYPE)
        elif around.flags & Is.TYPE and self.scopes[self.scope].opens:
            self.bind_member(symbol.name, Defined(index), index, _AS_TYPE)
        else:
            self.enter_block_scope()
            self.bind(symbol.name, Defined(index), index, start=node.start_byte, roles=_AS_TYPE)

    def _bases(self, index: int, node: Node) -> Expr:
        """Set a type's bases, and return its superclass."""
        superclass: Expr = _OBJECT
        if node.type == "enum_declaration":
            superclass = Generic(Builtin("Enum"), (InstanceOf(Defined(index)),))
        interfaces: list[Expr] = [Builtin("Annotation")] if node.type == "annotation_type_declaration" else []
        for child in node.named_children:
            if child.type == "superclass" and (written := parts(child)):
                superclass = self.type_name(written[-1], Edge.EXTENDS)
            elif child.type in ("super_interfaces", "extends_interfaces"):
                edge = Edge.IMPLEMENTS if child.type == "super_interfaces" else Edge.EXTENDS
                interfaces += [self.type_name(each, edge) for listed in parts(child) for each in parts(listed)]
            elif child.type == "permits":
                self.visit_children(child)
        is_root = self.in_interface() or self.symbols[index].modifiers[0] == OBJECT
        self.symbols[index].bases = tuple(interfaces) if is_root else (superclass, *interfaces)
        return superclass

    def anonymous_class(self, body: Node, base: Expr) -> Expr:
        index = self.declare("class", "class", body, flags=Is.HIDDEN | Is.TYPE)
        symbol = self.symbols[index]
        symbol.bases, symbol.modifiers = (base, _OBJECT), (f"{self.notes.get(PACKAGE, '')}.{symbol.id}",)
        with self.inside(index):
            self._body(index, base, body)
        return InstanceOf(Defined(index))

    def _body(self, index: int, superclass: Expr, body: Node, components: Node | None = None) -> None:
        self.symbols[index].members = self.new_scope(parent=NONE)
        self.scope = self.new_scope()
        self.scopes[self.scope].opens = (This(Defined(index)),)
        for variable in self.symbols[index].type_parameters:  # Bound again, so that no ancestor is searched for it.
            if isinstance(variable, Defined):
                self.bind(self.symbols[variable.symbol].name, variable, roles=Role.TYPE)
        self.types.append((index, superclass))
        fields = self._components(index, components) if components else []
        self.visit_members(body)
        for field, declared in fields:
            self.declare_accessor(self.symbols[field].name, field, declared)
        if self._uses_lombok:
            self._lombok_accessors(index)
        self.types.pop()

    def on_enum_body_declarations(self, node: Node) -> Expr:
        self.visit_members(node)
        return None

    def _components(self, record: int, node: Node) -> list[tuple[int, Expr]]:
        """Declare a record's fields. Patterns find them by their place."""
        fields: list[tuple[int, Expr]] = []
        for component in parts(node):
            name, declared = self.parameter(component)
            if name is not None:
                text = self.text(name)
                field = self.declare(text, "field", component, name, signature=self.signature(component))
                for each in (text, f"{ELEMENT}{len(fields)}"):
                    self.bind_member(each, declared, field, Role.VALUE)
                self.symbols[record].parameters += (as_parameter(text, declared, component),)
                fields.append((field, declared))
        return fields

    def _lombok_accessors(self, index: int) -> None:
        on_type = self.annotation_names(index)
        names = self.scopes[self.symbols[index].members].names
        fields = [(name, each) for name in names for each in names[name] if each.roles == Role.VALUE]
        for name, field in fields:
            words = self.symbols[field.symbol].modifiers
            # On a field, `@Value` is some other library's.
            marks = self.annotation_names(field.symbol) - {"Value"} | (set() if "static" in words else on_type)
            is_flag = field.value == KEYWORD_TYPES["boolean"]
            stem = name[2:] if is_flag and name[:2] == "is" and name[2:3].isupper() else name[:1].upper() + name[1:]
            if marks & _LOMBOK_GETTERS:
                self.declare_accessor(("is" if is_flag else "get") + stem, field.symbol, field.value)
            if marks & _LOMBOK_SETTERS and "final" not in words:
                self.declare_accessor(f"set{stem}", field.symbol, field.value, sets=True)


def extract(source: bytes, language: str) -> Facts:
    return JavaWalker(source).run()
