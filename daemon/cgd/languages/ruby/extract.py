"""Ruby's classes, modules, assignments and declaring calls.

Invariant: an opening's full name is read from the file alone. `class A::B` inside `module M` is
taken to be `M::A::B`, unless `A` is itself one of the modules around it, or built in.
"""

import re
from zlib import crc32

from tree_sitter import Node

from cgd.facts import END, NONE, Apply, Defined, Edge, Expr, Facts, Imported, InstanceOf, Is, Member, Mention, Role
from cgd.languages.builder import either
from cgd.languages.ruby import names
from cgd.languages.ruby.context import parts, receiver_in
from cgd.languages.ruby.methods import Methods
from cgd.languages.walker import line_of

_VISIBILITIES = {"public", "private", "protected", "module_function"}
_ATTRIBUTE = re.compile(r"(c|m)?attr(?:_(reader|writer|accessor))?")
_DELEGATES = {"delegate", "def_delegator", "def_delegators", "def_instance_delegator", "def_instance_delegators"}
_REQUIRES = {"require", "require_relative", "require_dependency", "load", "autoload"}
_MADE_KINDS = {"Class.new": "class", "Struct.new": "class", "Data.define": "class", "Module.new": "module"}
_BESIDE_FILE = re.compile(r"""File\.expand_path\(\s*["']([\w./-]+)["'],\s*(__dir__|__FILE__)\s*\)""")
_HOOK_EXTENDS = re.compile(r"\b[a-z_]+\.(?:extend[ (]|send[ (]:extend,)\s*((?:::)?[A-Z][\w:]*)")


def extract(source: bytes, language: str) -> Facts:
    return _Definitions(source).run()


class _Definitions(Methods):
    # Classes and modules.

    def _full_name_of(self, path: str) -> str:
        around = self.full_name(self.here.nesting[0]) if self.here.nesting else names.TOP
        first, outer = path.partition("::")[0], around.split("::")
        if path.startswith("::") or (first != path and first in names.CORE_TYPES):
            return path.removeprefix("::")
        if first != path and first in outer:
            around = "::".join(outer[: outer.index(first)])
        return names.joined(around, path)

    def _add_constant(self, path: str, kind: str, span: Node, name_node: Node, signature: str, flags: int = 0) -> int:
        full_name = self._full_name_of(path)
        owner, _, name = full_name.rpartition("::")
        container = owner.rpartition("::")[2] if "::" in path.lstrip(":") else None
        doc = self.doc_of(span)
        index = self.declare(
            name, kind, span, name_node, flags=flags, signature=signature, doc=doc, container=container
        )
        self.symbols[index].modifiers = (full_name,)
        for _ in range(path.lstrip(":").count("::")):
            self.bind(owner, None, scope=self.published(NONE, names.NAMESPACES))
            owner = owner.rpartition("::")[0]
        return index

    def _bind_constant(self, index: int, value: Expr) -> None:
        owner, _, name = self.full_name(index).rpartition("::")
        scope = self.published(self.here.holder, names.constants_of(owner))
        self.bind(name, value, index, scope=scope, roles=Role.VALUE | Role.TYPE)

    def _add_type(self, path: str, kind: str, span: Node, name_node: Node, signature: str) -> int:
        index = self._add_constant(path, kind, span, name_node, signature, Is.TYPE)
        self._bind_constant(index, Defined(index))
        self.symbols[index].members = self.methods(index)
        if not self.owner:  # As the prelude must.
            self.bind(path, Defined(index), index, scope=0, roles=Role.TYPE)
        return index

    def _body(self, index: int, body: Node | None, *, static: bool = False, nests: bool = True) -> None:
        nesting = (index, *self.here.nesting) if nests else self.here.nesting
        with (
            self.placed(
                nesting=nesting, holder=index, static=static, self_value=receiver_in(index, static=True), method=None,
                visibility="public", variables={} if nests else dict(self.here.variables), block_end=END,
            ),
            self.inside(index, self.new_scope(index, parent=0)),
        ):  # fmt: skip
            self.visit(body)

    def on_class(self, node: Node) -> Expr:
        name_node, superclass = node.child_by_field_name("name"), node.child_by_field_name("superclass")
        path = self.path(name_node)
        if name_node is None or path is None:
            with self.placed(holder=NONE, self_value=None), self.inside(scope=self.new_scope()):
                self.visit_field(node, "body")
            return None
        signature = self.signature(node, (superclass or name_node).next_sibling)
        index = self._add_type(path, node.type, node, name_node, signature)
        for base in parts(superclass):
            self._inherit(index, base)
        self._body(index, node.child_by_field_name("body"))
        for child in node.named_children:
            if child.is_error:
                self._body(index, child)
        return None

    on_module = on_class

    def _maker(self, node: Node | None) -> str | None:
        """Return which of `Struct.new` and its like a node calls."""
        if node is None or node.type != "call":
            return None
        spelt = f"{self.path(node.child_by_field_name('receiver'))}.{self._method_name(node)}".removeprefix("::")
        return spelt if spelt in _MADE_KINDS else None

    def _method_name(self, call: Node) -> str:
        method = call.child_by_field_name("method")
        return self.text(method) if method else ""

    def _inherit(self, index: int, node: Node) -> None:
        maker, arguments = self._maker(node), parts(node.child_by_field_name("arguments"))
        if maker in ("Class.new", "Module.new"):
            for each in arguments[:1]:
                self._inherit(index, each)
            return
        with self.placed(holder=index, static=False, visibility="public"), self.inside(index):
            if maker:
                for name, each in self.named_arguments(node):
                    self.attribute(name, each, each, reads=True, writes=maker == "Struct.new", static=False)
                base = self.constant(f"::{maker.partition('.')[0]}")
            elif path := self.path(node):
                base = self._superclass(index, path)
                self.mention(base, line_of(node), Edge.EXTENDS, Role.TYPE)
            else:  # `Migration[7.1]` and the like make a class that nothing declares.
                self.visit(node)
                base = None
        self.symbols[index].bases += (base,) if base else ()
        self.bind(names.SUPERCLASS, base, scope=self.methods(index))

    def _superclass(self, index: int, path: str) -> Expr:
        """In `class Error < Error`, the superclass is sought before the class exists."""
        is_namesake = path.partition("::")[0] == self.symbols[index].name
        with self.placed(nesting=self.here.nesting[is_namesake:]):
            return self.constant(path, "mixin")

    def _singleton_of(self, node: Node | None) -> int:
        """Return the open class that `self` or a constant names, in `def self.f` or `class << self`."""
        if node is not None and node.type == "self":
            return self.here.holder if self.here.method is None else NONE
        return next((each for each in self.here.nesting if self.symbols[each].name == self.path(node)), NONE)

    def on_singleton_class(self, node: Node) -> Expr:
        holder, body = self._singleton_of(node.child_by_field_name("value")), node.child_by_field_name("body")
        if holder != NONE:
            self._body(holder, body, static=True, nests=False)
        else:
            self.visit_field(node, "value")
            with self.placed(holder=NONE, self_value=None, variables={}), self.inside(scope=self.new_scope()):
                self.visit(body)
        return None

    def on_singleton_method(self, node: Node) -> Expr:
        subject = node.child_by_field_name("object")
        holder, name = self._singleton_of(subject), node.child_by_field_name("name")
        is_known = holder != NONE or (subject is not None and subject.type == "self" and self.here.holder == NONE)
        with self.placed(holder=holder), self.inside(scope=NONE if is_known else self.new_scope()):
            self.define(node, static=True)
        if holder != NONE and name is not None and self.text(name) in ("included", "prepended"):
            with self.placed(holder=holder):
                for path in _HOOK_EXTENDS.findall(self.text(node)):
                    self._extend_includers(self.constant(path, "mixin"))
        return None

    def _extend_includers(self, module: Expr) -> None:
        self.bind(names.EXTENDS_INCLUDER, module, scope=self.methods(self.here.holder))

    # Assignments.

    def on_assignment(self, node: Node) -> Expr:
        target, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if target is None or right is None:
            self.visit_children(node)
            return None
        if path := self.path(target):
            return self._assign_constant(path, node, target, right)
        if target.type == "identifier":
            self.here.variables.setdefault(self.text(target), self.scope)
        value = self.visit(right)
        if node.type == "operator_assignment":
            return self._update(node, target, value)
        self.assign(target, value, node.end_byte)
        return value

    on_operator_assignment = on_assignment

    def _update(self, node: Node, target: Node, value: Expr) -> Expr:
        """Read `a ||= b` or `a += b`."""
        sign = node.child_by_field_name("operator")
        value = self.shared(value) if sign is not None and sign.type in ("||=", "&&=") else None
        if target.type == "call":
            receiver, name = self.shared(self.visit_field(target, "receiver")), self._method_name(target)
            self.call(Member(receiver, name), target.children[-1])
            self._write(target, receiver, value)
            return either([Apply(Member(receiver, name)), value])
        value = either([self.visit(target), value])
        if target.type != "element_reference":
            self.assign(target, value, node.end_byte)
        return value

    def assign(self, target: Node, value: Expr, start: int) -> None:
        if target.type == "call":
            self._write(target, self.visit_field(target, "receiver"), value)
        elif target.type == "element_reference":
            receiver, *keys = map(self.visit, parts(target))
            self.operator(receiver, "[]=", target, (*keys, value))
        else:
            super().assign(target, value, start)

    def _write(self, target: Node, receiver: Expr, value: Expr) -> None:
        name = self._method_name(target)
        self.calls[self.call(Member(receiver, f"{name}="), target.children[-1])].arguments = (value,)
        if target.children[0].type == "self":
            self.set_attribute(f"@{name}", value)

    def _assign_constant(self, path: str, node: Node, target: Node, right: Node) -> Expr:
        block = right.child_by_field_name("block")
        if maker := self._maker(right):
            index = self._add_type(path, _MADE_KINDS[maker], node, target, self.signature(node, block))
            self._inherit(index, right)
            self._body(index, block and block.child_by_field_name("body"), nests=False)
            return Defined(index)
        index = self._add_constant(path, "constant", node, target, self.signature(node))
        with self.inside(index):
            value = self.visit(right)
        self._bind_constant(index, value)
        return value

    # Calls that declare.

    def declaration(self, name: str, node: Node) -> bool:
        here, arguments = self.here, parts(node.child_by_field_name("arguments"))
        if name in _REQUIRES and arguments:
            self._require(name, arguments[-1])
        elif name == "method" and arguments and (word := self.word(arguments[0])):
            self.method_named(word, node)
        elif name in ("define_method", "define_singleton_method"):
            return self.method_from_block(node, static=here.static or name != "define_method")
        elif name == "draw" and arguments and here.holder == NONE:
            self.notes[names.DRAWS] = str(crc32(self.code))
        elif name in ("class_eval", "module_eval"):
            self.mark_dynamic()
        elif here.method is not None:
            return False
        elif name in ("include", "prepend", "extend") and all(self.path(a) or a.type == "self" for a in arguments):
            for each in reversed(arguments):
                self._mix_in(name, each)
        elif here.holder != NONE:
            return self._class_declaration(name, node, arguments)
        elif name in ("let", "let!", "subject", "subject!") and self.scope:
            return self.method_from_block(node, static=False, default_name="subject")
        return False

    def _class_declaration(self, name: str, node: Node, arguments: list[Node]) -> bool:
        if name in _VISIBILITIES:
            self._visibility(name, arguments)
            return True
        if form := _ATTRIBUTE.fullmatch(name):
            reads, writes = form[2] != "writer", form[2] in ("writer", "accessor")
            for word, each in self.named_arguments(node):
                self.attribute(word, node, each, reads=reads, writes=writes, static=self.here.static or bool(form[1]))
        elif name in _DELEGATES:
            self.delegate(name, node)
        elif name == "alias_method" and len(listed := self.named_arguments(node)) == 2:
            self.alias(listed[0][0], listed[1][0], node, listed[0][1])
        elif name == "scope" and len(arguments) == 2 and arguments[1].type == "lambda":
            return self.scope_method(node, *arguments)
        elif name == "class_methods" and (block := node.child_by_field_name("block")):
            index = self._add_type("ClassMethods", "module", node, node, name)
            self._body(index, block.child_by_field_name("body"), nests=False)
            return True
        return False

    def _visibility(self, visibility: str, arguments: list[Node]) -> None:
        if not arguments:
            self.here.visibility = visibility
        defined = self.scopes[self.methods(self.here.holder, static=self.here.static)].names
        for node in arguments:
            with self.placed(visibility=visibility):
                self.visit(node)
            for binding in defined.get(word := self.word(node) or "", ())[-1:]:
                if binding.symbol != NONE:
                    symbol = self.symbols[binding.symbol]
                    symbol.modifiers = (visibility, *symbol.modifiers[1:])
                    if visibility == "module_function":
                        self.bind_method(word, binding.symbol, binding.symbol, static=True)

    def _mix_in(self, how: str, node: Node) -> None:
        holder, path = self.here.holder, self.path(node)
        if holder == NONE:
            if path and not self.scope and how == "include":
                self.bind(names.INCLUDED, self.constant(path, "mixin"), scope=self.methods(NONE))
            if path:
                self.scopes[self.scope].opens = (InstanceOf(self.constant(path)), *self.scopes[self.scope].opens)
            return
        module = self.constant(path, "mixin") if path else Defined(holder)
        static = self.here.static or how == "extend"
        self.bind(
            names.PREPENDED if how == "prepend" else names.INCLUDED, module, scope=self.methods(holder, static=static)
        )
        if path == "ActiveSupport::Concern":
            self._extend_includers(Member(Defined(holder), "ClassMethods"))
        if path:
            self.mentions.append(Mention(module, line_of(node), holder, Edge.IMPLEMENTS, Role.TYPE))
        self.symbols[holder].bases += () if static else (module,)

    def _require(self, name: str, node: Node) -> None:
        specifier = self.word(node)
        if specifier and name == "require_relative":
            specifier = f"./{specifier}"
        elif beside := _BESIDE_FILE.fullmatch(self.text(node)):
            specifier = f"./{'file/' if beside[2] == '__FILE__' else ''}{beside[1]}"
        elif specifier:
            specifier = specifier.removeprefix("./")  # From the working folder, which is taken to be the root.
        if specifier:
            self.mention(Imported(specifier), line_of(node), Edge.IMPORTS)
            self.notes["requires"] = f"{self.notes.get('requires', '')}{specifier}\n"
