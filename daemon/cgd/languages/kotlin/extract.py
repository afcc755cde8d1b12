"""A Kotlin file, to facts: its package, imports and types.

Invariant: a companion is a hidden type, so its members are listed as its class's own.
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
    Imported,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Parameter,
    Role,
    This,
)
from cgd.languages.java.modules import gradle_projects
from cgd.languages.java.words import PROJECTS
from cgd.languages.jvm.declarations import ANY, builtin_type, children
from cgd.languages.jvm.words import COMPANION, OBJECT, OWN_FILE, ROOT_PACKAGES, TERM
from cgd.languages.kotlin.members import Members
from cgd.languages.kotlin.repairs import repaired
from cgd.languages.kotlin.type_syntax import TYPES
from cgd.languages.typed import child_of_type
from cgd.languages.walker import line_of, parts

_BODIES = ("class_body", "enum_class_body")
_EXTENSIBLE = frozenset(("open", "abstract", "sealed"))


def _path(names: list[str]) -> Expr:
    path: Expr = Imported(names[0])
    for name in names[1:]:
        path = Intrinsic("imported", (Member(path, name),))
    return path


class KotlinWalker(Members):
    def __init__(self, source: bytes) -> None:
        super().__init__(repaired(source))
        self.code = source
        # From the outermost, these scopes hold the wildcard imports, the package, and the imports by name.
        self._wildcard_scope = self.scope
        self._package_scope = self.scope = self.new_scope()
        self._import_scope = self.scope = self.new_scope()
        self._class_name = ""
        self._roots: set[str] = set()

    def run(self) -> Facts:
        with self.inside(scope=self.new_scope()):
            self.visit(self.root)
        self.scopes[self._package_scope].opens = (Intrinsic("opened", (Imported(self.package),)),)
        self.mention_wildcards()
        self.notes[ROOT_PACKAGES] = " ".join(sorted({self.package.partition(".")[0], *self._roots}))
        if not self.package:
            self.notes[PROJECTS] = gradle_projects(self.code.decode(errors="ignore"))
        if self._class_name:
            self.bind(self._class_name, Imported(OWN_FILE), 0, scope=self.published, roles=Role.TYPE)
        return self.finish(self.syntax_problem())

    def _dotted(self, node: Node) -> list[str]:
        return [self.identifier(each) for each in children(child_of_type(node, "identifier"), "simple_identifier")]

    def on_package_header(self, node: Node) -> Expr:
        self.enter_package(".".join(self._dotted(node)))
        return None

    def on_file_annotation(self, node: Node) -> Expr:
        start = len(self.calls)
        self.on_annotation(node)
        names = [each for call in self.calls[start:] for each in call.arguments if isinstance(each, Literal)]
        if names and "JvmName" in self.text(node):
            self._class_name = names[0].text or ""
        return None

    def on_import_header(self, node: Node) -> Expr:
        names, renamed = self._dotted(node), child_of_type(node, "import_alias")
        alias = renamed and child_of_type(renamed, "type_identifier")
        self._roots.update(names[:1])
        if names and child_of_type(node, "wildcard_import"):
            self.scopes[self._wildcard_scope].opens += (self.import_all(_path(names), line_of(node)),)
        elif len(names) > 1:
            self.import_name(
                self.identifier(alias) if alias else names[-1], _path(names), line_of(node), self._import_scope
            )
        return None

    # Types.

    def on_class_declaration(self, node: Node) -> Expr:
        name, header, body = child_of_type(node, "type_identifier"), self.header(node), child_of_type(node, *_BODIES)
        if name is None:
            self.visit_children(node)
            return None
        is_interface, is_object = bool(child_of_type(node, "interface")), node.type == "object_declaration"
        kind = "interface" if is_interface else "enum" if child_of_type(node, "enum") else "class"
        is_final = not is_interface and _EXTENSIBLE.isdisjoint(header.words)
        header = header._replace(words=header.words + (OBJECT,) * is_object + ("final",) * is_final)
        end = body.start_byte if body else node.end_byte
        index = self.declare_named(kind, node, name, header, end, Is.TYPE | Is.INTERFACE * is_interface)
        if is_object:
            self.define_object(self.identifier(name), index)
        elif self._has_factory(body):
            self.define(self.identifier(name), Defined(index), index, Role.TYPE | Role.VALUE)
            either = Intrinsic("call operator", (Member(Defined(index), COMPANION), Defined(index)))
            self.define(self.identifier(name), either, index, Role.CALLABLE, Bound.ALIAS)
        else:
            self.define(self.identifier(name), Defined(index), index, Role.TYPE | TERM)
        self._type(index, node, sees_outer=self.home == NONE or "inner" in header.words)
        return None

    on_object_declaration = on_class_declaration

    def _has_factory(self, body: Node | None) -> bool:
        """Whether a class's companion has an `invoke`, which is called as if it were a constructor."""
        bodies = [child_of_type(each, "class_body") for each in children(body, "companion_object")]
        names = [
            child_of_type(each, "simple_identifier") for one in bodies for each in children(one, "function_declaration")
        ]
        return any(name and self.text(name) == "invoke" for name in names)

    def on_companion_object(self, node: Node) -> Expr:
        name = child_of_type(node, "type_identifier")
        index = self.declare(self.identifier(name) if name else "Companion", "class", node, flags=Is.HIDDEN | Is.TYPE)
        symbol = self.symbols[index]
        symbol.modifiers = (f"{self.package}.{symbol.id}", OBJECT, "public", "final")
        self.define_object(symbol.name, index)
        self.bind(COMPANION, InstanceOf(Defined(index)), scope=self.home, traits=Bound.STATIC, roles=Role.VALUE)
        self._type(index, node, sees_outer=False)
        return None

    def on_object_literal(self, node: Node, *bases: Expr) -> Expr:
        index = self.declare("object", "class", node, flags=Is.HIDDEN | Is.TYPE)
        self.symbols[index].modifiers = (f"{self.package}.{self.symbols[index].id}",)
        self.symbols[index].bases = bases
        self._type(index, node, sees_outer=True)
        return InstanceOf(Defined(index))

    def _type(self, index: int, node: Node, *, sees_outer: bool) -> None:
        symbol, outer = self.symbols[index], (self.receivers, self.initializing)
        if not sees_outer:
            self.receivers = tuple(map(Defined, reversed(self.types)))
        with self.inside(index):
            self.declare_type_parameters(node)
            specifiers = children(node, "delegation_specifier")
            bases = [self._base(each) for each in specifiers]
            implied = (Builtin("Enum"),) if symbol.kind == "enum" else ()
            symbol.bases += (*filter(None, bases), *implied, *(() if symbol.name == "Any" else (ANY,)))
            self.receivers = (Defined(index), *self.receivers)
            with self.type_body(index, Defined(index)):
                self.initializing = self.new_scope()
                with self.inside(scope=self.initializing):
                    self._constructor(index, node)
                    for specifier, base in zip(specifiers, bases, strict=True):
                        self._initialize_base(specifier, base)
                self.add_receiver(This(Defined(index)), symbol.name)
                self.visit(child_of_type(node, *_BODIES))
        self.receivers, self.initializing = outer

    def _base(self, specifier: Node) -> Expr:
        """Only a class is written with arguments, so the rest are taken for interfaces."""
        invocation = child_of_type(specifier, "constructor_invocation")
        written = child_of_type(invocation or child_of_type(specifier, "explicit_delegation") or specifier, *TYPES)
        if written is None or written.type != "user_type":
            self.declared_type(written)
            return Builtin("Function")
        flags = self.symbols[self.owner].flags
        edge = Edge.EXTENDS if invocation or flags & Is.INTERFACE else Edge.IMPLEMENTS
        return self.type_name(written, Edge.REFERENCES if flags & Is.HIDDEN else edge)

    def _initialize_base(self, specifier: Node, base: Expr) -> None:
        if invocation := child_of_type(specifier, "constructor_invocation"):
            self.delegate(base, invocation)
        elif delegation := child_of_type(specifier, "explicit_delegation"):
            self.visit(parts(delegation)[-1])

    def _constructor(self, index: int, node: Node) -> None:
        symbol, primary = self.symbols[index], child_of_type(node, "primary_constructor")
        if primary is not None:
            self.visit(child_of_type(primary, "modifiers"))
            parameters = tuple(map(self.class_parameter, children(primary, "class_parameter")))
            self.primary_constructor(index, parameters, copies="data" in symbol.modifiers)
        if symbol.kind == "enum":
            own = InstanceOf(Defined(index))
            self.bind("entries", builtin_type("List", own), scope=self.home, traits=Bound.STATIC, roles=Role.VALUE)
            for name, taken, result in (
                ("values", (), builtin_type("Array", own)),
                ("valueOf", (Parameter("value"),), own),
            ):
                method = self.implied_method(name, index, taken, result)
                self.define(name, Defined(method), method, Role.CALLABLE, Bound.STATIC)

    def on_enum_entry(self, node: Node) -> Expr:
        name, body = child_of_type(node, "simple_identifier"), child_of_type(node, "class_body")
        if name is None or not self.types:
            return None
        enum = Defined(self.types[-1])
        index = self.declare_named(
            "constant", node, name, self.header(node), body.start_byte if body else node.end_byte
        )
        self.symbols[index].modifiers += ("static",)
        self.define(self.identifier(name), InstanceOf(enum), index, Role.VALUE, Bound.STATIC)
        with self.block(index):
            if child_of_type(node, "value_arguments"):
                self.delegate(enum, node)
            if body is not None:
                self.on_object_literal(node, enum)
        return None

    def on_type_alias(self, node: Node) -> Expr:
        if name := child_of_type(node, "type_identifier"):
            index = self.declare_named("type", node, name, self.header(node), node.end_byte, Is.TYPE | Is.TYPE_ALIAS)
            self.define(self.identifier(name), Defined(index), index, Role.TYPE | TERM)
            with self.inside(index):
                self.declare_type_parameters(node)
                self.symbols[index].result = self.type_in(node)
        return None


def extract(source: bytes, language: str) -> Facts:
    return KotlinWalker(source).run()
