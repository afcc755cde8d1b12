"""A Swift file, to facts: its imports, types and extensions.

Invariant: an extension is a hidden type whose members have the extended type as their container,
and whose parameters are the constraints of its `where` clause, position-only for `==`.
Whether a base is a class or a protocol is not written, so the rules derive those edges.
"""

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Builtin,
    Defined,
    Edge,
    Expr,
    Facts,
    Generic,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Mention,
    Parameter,
    Role,
    Takes,
    This,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.swift import repairs
from cgd.languages.swift.conditions import unbuilt_spans
from cgd.languages.swift.expressions import parts
from cgd.languages.swift.members import ACCESS, Holder, Members
from cgd.languages.swift.statements import LOCAL
from cgd.languages.swift.words import CONSTRAINED, EXPORTS, EXTENSIONS, IMPORTS, INIT, TARGETS, TESTABLE, USED_FROM
from cgd.languages.typed import child_of_type, children_of_type, with_generics_joined
from cgd.languages.walker import line_of

_KINDS = {"class": "class", "actor": "class", "struct": "struct", "enum": "enum", "protocol": "interface"}
_AS_TYPE = Role.TYPE | LOCAL
_RAW_TYPES = frozenset(
    {"String", "Character", "Double", "Float", "CGFloat"}
    | {f"{sign}Int{bits}" for sign in ("", "U") for bits in ("", 8, 16, 32, 64)}
)
_TARGET_MAKERS = frozenset({"target", "executableTarget", "testTarget", "macro", "plugin"})
_SUGAR = {"array_type": "Array", "dictionary_type": "Dictionary"}


class SwiftWalker(Members):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._extensions = self.new_scope(parent=NONE, space=EXTENSIONS)
        self._exports = self.new_scope(parent=NONE, space=EXPORTS)
        self._imports: list[tuple[str, int]] = []

    def on_source_file(self, node: Node) -> Expr:
        self.visit_children(node)
        if self._imports:
            self.notes[IMPORTS] = " ".join(sorted({module for module, _ in self._imports}))
            used = Literal("String", " ".join(sorted(self._free_names())))
            for module, line in self._imports:
                wanted = Intrinsic(USED_FROM, (Literal("String", module), used))
                self.mentions.append(Mention(wanted, line, 0, Edge.IMPORTS))
        if any(module == "PackageDescription" for module, _ in self._imports):
            self.notes[TARGETS] = self._targets()
        return None

    def _free_names(self) -> set[str]:
        """Return the names that the file uses and does not bind, which an import may have supplied."""
        bound = {name for index, scope in enumerate(self.scopes) if index != self._extensions for name in scope.names}
        return {each.name for each in self.written_names} - bound

    def _targets(self) -> str:
        paths: dict[str, str] = {}
        for call in self.calls:
            given = {label: value.text or "" for label, value in call.keywords if isinstance(value, Literal)}
            if isinstance(call.callee, Member) and call.callee.name in _TARGET_MAKERS and "name" in given:
                # A dependency on a target is written in the same way, without its path.
                paths[given["name"]] = given.get("path") or paths.get(given["name"], "")
        return "\n".join(f"{name}\t{path}" for name, path in paths.items())

    def on_import_declaration(self, node: Node) -> Expr:
        if path := child_of_type(node, "identifier"):
            module, before = self.text(path).partition(".")[0], self.text_between(node.start_byte, path.start_byte)
            self._imports.append((module, line_of(path)))
            if "@_exported" in before:
                self.bind(module, None, scope=self._exports)
            if "@testable" in before:
                self.notes[TESTABLE] = f"{self.notes.get(TESTABLE, '')} {module}".strip()
        return None

    def on_operator_declaration(self, node: Node) -> Expr:
        return None

    on_precedence_group_declaration = on_operator_declaration

    def on_class_declaration(self, node: Node) -> Expr:
        name, keyword = node.child_by_field_name("name"), node.child_by_field_name("declaration_kind")
        if name is None or keyword is None:
            self.visit_children(node)
        elif keyword.type == "extension":
            self._extension(node, name)
        else:
            self._type(node, name, _KINDS[keyword.type])
        return None

    on_protocol_declaration = on_class_declaration

    def _type(self, node: Node, name: Node, kind: str) -> None:
        index = self.declare_written(self.word(name), kind, node, name, Is.TYPE | Is.INTERFACE * (kind == "interface"))
        self.bind_declared(index, Defined(index), _AS_TYPE, static=True)
        symbol, holder = self.symbols[index], self.holder_here()
        symbol.members = self.new_scope(index, parent=NONE)
        with self.inside(index, self.new_scope(index, parent=holder.static_scope if holder else None)):
            # Its extensions find its type parameters among its members.
            for word, variable in self.declare_generics(node).items() if kind != "interface" else ():
                self.bind(word, Defined(variable), scope=symbol.members, roles=Role.TYPE | Role.VALUE)
            symbol.bases = self._bases(node, is_enum=kind == "enum")
            inherited = tuple(word for word in symbol.modifiers if word in ACCESS and kind == "interface")
            this = This(Defined(index))
            own = self._members(node, this, this, inherited)
            if kind == "interface":
                self._put_primary_types_first(node, index)
            if kind in ("struct", "class") and not self._has_designated_initialiser(index):
                self._implicit_initialiser(node, this, own.stored if kind == "struct" else [])

    def _put_primary_types_first(self, node: Node, index: int) -> None:
        """They are the associated types that `some Store<Item>` gives."""
        primary = [
            self.text(each) for each in children_of_type(child_of_type(node, "type_parameters"), "type_parameter")
        ]
        symbol = self.symbols[index]
        named = {self.symbols[each.symbol].name: each for each in symbol.type_parameters if isinstance(each, Defined)}
        symbol.type_parameters = tuple(named[name] for name in dict.fromkeys([*primary, *named]) if name in named)

    def _bases(self, node: Node, *, is_enum: bool = False, mentioned: bool = False) -> tuple[Expr, ...]:
        found: list[Expr] = []
        for specifier in children_of_type(node, "inheritance_specifier"):
            for written in children_of_type(specifier, "user_type"):
                base = self.type_name(written, mentioned=mentioned)
                is_raw = is_enum and self.text(written) in _RAW_TYPES
                found.append(Generic(Builtin("RawRepresentable"), (InstanceOf(base),)) if is_raw else base)
        return tuple(found)

    def _has_designated_initialiser(self, index: int) -> bool:
        written = self.scopes[self.symbols[index].members].names.get(INIT, [])
        return any("convenience" not in self.symbols[each.symbol].modifiers for each in written)

    def _implicit_initialiser(self, node: Node, this: Expr, parameters: list[Parameter]) -> None:
        owner = self.symbols[self.owner]
        if owner.kind == "struct" or not owner.bases:  # A subclass inherits its base's instead.
            index = self.declare(INIT, "constructor", node, flags=Is.HIDDEN | Is.OVERLOAD)
            self.symbols[index].parameters, self.symbols[index].result = tuple(parameters), this
            self.bind(INIT, Defined(index), index, scope=owner.members, roles=LOCAL)

    def _extension(self, node: Node, name: Node) -> None:
        names = children_of_type(name, "type_identifier")
        word = self.word(names[-1]) if names else _SUGAR.get(name.type, "Optional")
        index = self.declare("extension", "class", node, name, flags=Is.HIDDEN | Is.TYPE, container=word)
        symbol = self.symbols[index]
        symbol.modifiers, symbol.members = self.modifiers_of(node), self.new_scope(index, parent=NONE)
        self.bind(word, Defined(index), scope=self._extensions)
        with self.inside(index, self.new_scope(index)):
            subject = self.type_name(name)
            symbol.subject, symbol.bases = InstanceOf(subject), self._bases(node, mentioned=True)
            this = This(subject) if names else symbol.subject
            instance: Expr = this
            self.scope = self.new_scope()
            self.scopes[self.scope].opens = (TypeOf(this),)
            selves: list[Expr] = []
            for constrained, bounds, is_exact in self.constraints(node):
                value = either(map(InstanceOf, bounds))
                symbol.parameters += (Parameter(constrained, value, Takes.POSITION_ONLY * is_exact),)
                if constrained == "Self":
                    selves.append(value)
                else:
                    instance = Intrinsic(CONSTRAINED, (instance, Literal("String", constrained), value))
            inherited = tuple(word for word in symbol.modifiers if word in ACCESS)
            self._members(node, this, either([instance, *selves]), inherited)

    def _members(self, node: Node, this: Expr, instance: Expr, access: tuple[str, ...]) -> Holder:
        static_scope = self.scope = self.new_scope()
        instance_scope = self.new_scope()
        self.scopes[static_scope].opens, self.scopes[instance_scope].opens = (TypeOf(instance),), (instance,)
        outer = self.holder, self.this
        own = self.holder = Holder(self.owner, static_scope, instance_scope, instance, access)
        self.this = this
        if body := node.child_by_field_name("body"):
            for member in parts(body):
                self.value(member)
        self.holder, self.this = outer
        return own

    def on_typealias_declaration(self, node: Node) -> Expr:
        if name := child_of_type(node, "type_identifier"):
            index = self.declare_written(self.word(name), "type", node, name, Is.TYPE | Is.TYPE_ALIAS)
            self.bind_declared(index, Defined(index), _AS_TYPE, static=True)
            with self.inside(index, self.new_scope(index)):
                self.declare_generics(node)
                self.symbols[index].result = self.type_in(node)
        return None

    def on_associatedtype_declaration(self, node: Node) -> Expr:
        """An associated type is a type parameter of its protocol, which a conforming type gives by name."""
        if name := child_of_type(node, "type_identifier"):
            index = self.declare_written(self.word(name), "type", node, name, Is.TYPE | Is.TYPE_VARIABLE)
            self.bind_declared(index, Defined(index), _AS_TYPE, static=True)
            if holder := self.holder_here():
                self.symbols[self.owner].type_parameters += (Defined(index),)
                header = self.scopes[holder.static_scope].parent
                self.bind(self.word(name), Defined(index), index, scope=header, roles=Role.TYPE)
            with self.inside(index):
                self.symbols[index].bases = self.bounds_in(node) if child_of_type(node, ":") else ()
        return None


def extract(source: bytes, language: str) -> Facts:
    parsed = repairs.repaired(source)
    walker = SwiftWalker(parsed)
    if (joined := with_generics_joined(parsed, walker.root, repairs.TYPE_ARGUMENTS)) != parsed:
        walker = SwiftWalker(joined)
    walker.code, walker.unbuilt = source, unbuilt_spans(source)
    return walker.run()
