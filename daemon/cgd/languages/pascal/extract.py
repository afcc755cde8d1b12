"""A unit's or program's sections, types and variables: the top of the extractor.

Invariant: other files see only the interface section's own names. A name is looked for in the unit
itself, then in the units that it uses, from the last to the first.
"""

# ruff: noqa: N802, N815  (Handlers are named after the grammar's nodes.)

import re
from functools import cached_property

from tree_sitter import Node

from cgd.facts import NONE, Bound, Defined, Edge, Expr, Facts, Imported, InstanceOf, Is, Name, Role, This
from cgd.languages.pascal import forms, repairs
from cgd.languages.pascal.expressions import fields, nested, parts_of
from cgd.languages.pascal.routines import Routines
from cgd.languages.pascal.vocabulary import DEFAULT_PROPERTY, GENERIC, HELPERS, OWN_UNIT, UNITS
from cgd.languages.walker import line_of

_PATH = re.compile(rb"\s+in\s*'([^'\n]*)'", re.IGNORECASE)
_SCOPED_ENUMS = re.compile(rb"\{\$scopedenums\s+(on|off)", re.IGNORECASE)
_KINDS = {"declClass": "class", "declIntf": "interface", "declHelper": "class", "declEnum": "enum"}
# Every member of these is known, whereas another outside base may have any.
_ROOTS = frozenset({"tobject", "tinterfacedobject", "iinterface", "iunknown"})


def extract(source: bytes, language: str) -> Facts:
    if language == "pascal-form":
        return forms.extract(source.decode())
    lost, parsed = repairs.alternatives(source), repairs.repaired(source)
    file = _File(parsed, lost)
    if file.root.has_error and lost:  # The branches of a condition may each be half a construct.
        file = _File(repairs.without(parsed, lost), [])
    file.code = source
    return file.run()


class _File(Routines):
    def __init__(self, parsed: bytes, lost: list[repairs.Span]) -> None:
        super().__init__(parsed, lost)
        self._interface = self.symbols[0].members = self.new_scope()
        self._uses_scope = 0

    @cached_property
    def _scoped_enums(self) -> list[re.Match[bytes]]:
        return list(_SCOPED_ENUMS.finditer(self.code))

    def on_unit(self, node: Node) -> Expr:
        for name in (each for each in node.named_children if each.type == "moduleName"):
            self.bind(self.key(name), None, scope=self.new_scope(parent=NONE, space=UNITS))
            self._name_unit(self.key(name), Imported(OWN_UNIT))
        self.symbols[0].doc = self.doc(node)
        self.visit_children(node)
        return None

    def on_interface(self, node: Node) -> Expr:
        with self.inside(scope=self._interface):
            self.visit_children(node)
        return None

    def on_implementation(self, node: Node) -> Expr:
        self._uses_scope = self.new_scope(parent=0)
        own = self.new_scope(parent=self._uses_scope)
        self.scopes[own].opens = (Imported(OWN_UNIT),)
        self.scope = self.new_scope(parent=own)
        # Of two implementations, the one that is compiled must meet the declaration first.
        for child in sorted(node.named_children, key=lambda each: each.type == "defProc" and self.is_lost(each)):
            self.visit(child)
        return None

    def on_declUses(self, node: Node) -> Expr:
        scope = self.scopes[self._uses_scope]
        for name in (each for each in node.named_children if each.type == "moduleName"):
            path = _PATH.match(self.code, name.end_byte)
            unit = Imported(f"{self.key(name)} {path[1].decode()}" if path else self.key(name))
            self.mention(unit, line_of(name), Edge.IMPORTS)
            self._name_unit(self.key(name), unit)
            scope.opens = (*scope.opens, unit) if self.is_lost(name) else (unit, *scope.opens)
        return None

    def _name_unit(self, name: str, unit: Imported) -> None:
        self.units[name] = unit
        if name not in self.scopes[0].names:
            self.bind(name, unit, scope=0, traits=Bound.ALIAS)

    def on_declType(self, node: Node) -> Expr:
        written, definition = node.child_by_field_name("name"), next(reversed(fields(node, "type")), None)
        if written is None or definition is None:
            return None
        if definition.type == "type" and (inner := parts_of(definition)):
            definition = inner[0]
        words = {each.type for each in definition.children}
        if definition.type in ("declClass", "declIntf") and not words & {"kEnd", "typeref"}:
            return None  # It is declared in full further down.
        name, groups = self.generic_name(written)
        kind = "struct" if "kRecord" in words else _KINDS.get(definition.type, "type")
        flags = Is.TYPE | Is.INTERFACE * (kind == "interface") | Is.TYPE_ALIAS * (kind == "type")
        signature = self.signature_between(name.start_byte, self._end_of_heading(definition))
        index = self.declare(
            self.spelling(name), kind, node, name, flags=flags, signature=signature, doc=self.doc(node)
        )
        self.publish(self.generic_key(written), Defined(index), index, node, Role.ANY)
        for key in (self.generic_key(written), self.key(name)):  # Free Pascal implements `TList<T>` as `TList`.
            if (self.owner, key) not in self.type_paths or (GENERIC in key) == bool(groups) != self.is_lost(node):
                self.type_paths[self.owner, key] = index
        if kind == "enum":
            self._enum(index, definition)
            return None
        self.inner_scopes[index] = self.new_scope(index)
        with self.inside(index, self.inner_scopes[index]):
            self.type_parameters(index, groups)
            self.decorate(index, node)
            if kind == "type":
                self.symbols[index].result = self.value_of(definition)
            else:
                self._members(index, definition)
        return None

    def members_of(self, index: int) -> int:
        if self.symbols[index].members == NONE:
            self.symbols[index].members = self.new_scope(index, parent=NONE)
        return self.symbols[index].members

    @staticmethod
    def _end_of_heading(definition: Node) -> int:
        members = [each for each in definition.children if each.type.startswith(("decl", "guid", "comment", "kEnd"))]
        return (
            members[0].start_byte
            if members and definition.type in _KINDS.keys() - {"declEnum"}
            else definition.end_byte
        )

    def _enum(self, index: int, definition: Node) -> None:
        switches = [found[1].lower() for found in self._scoped_enums if found.start() < definition.start_byte]
        for value in parts_of(definition):
            if name := value.child_by_field_name("name"):
                member = self.declare(
                    self.spelling(name), "constant", value, parent=index, signature=self.signature(value)
                )
                self.bind(self.key(name), InstanceOf(Defined(index)), member, scope=self.members_of(index))
                if switches[-1:] != [b"on"]:
                    self.publish(self.key(name), InstanceOf(Defined(index)), member, value)

    def _members(self, index: int, definition: Node) -> None:
        symbol = self.symbols[index]
        self.members_of(index)
        parents = fields(definition, "parent")
        for place, parent in enumerate(parents):
            base = self.type_name(parent)
            is_base = place == 0 or definition.type == "declIntf"
            self.mention(base, line_of(parent), Edge.EXTENDS if is_base else Edge.IMPLEMENTS, Role.TYPE)
            if self.key(parent) not in _ROOTS:
                symbol.bases += (base,)
        self.scope = self.new_scope(index)  # Its bases are looked up outside it.
        self.scopes[self.scope].opens = (This(Defined(index)),)
        for part in parts_of(definition):
            if part.type == "typeref" and part not in parents:
                symbol.subject = self.value_of(part)
                helped = self.key(part).rpartition(".")[2]
                self.bind(helped, Defined(index), scope=self.new_scope(index, parent=NONE, space=HELPERS))
            elif part not in parents:
                self.visit(part)

    def on_declVar(self, node: Node) -> Expr:
        names = fields(node, "name")
        is_constant = node.type == "declConst"
        kind = "constant" if is_constant else "field" if self.is_in_type() else "variable"
        is_shown = self.owner == 0 or self.is_in_type()
        symbols = [self._data(node, name, kind) if is_shown else NONE for name in names]
        with self.inside(symbols[0] if symbols else NONE):
            declared = self.value_of(node.child_by_field_name("type"))
            written = parts_of(node.child_by_field_name("defaultValue"))
            value = self.visit(written[0]) if written else None
        for name, index in zip(names, symbols, strict=True):
            self.publish(self.key(name), declared or value, index, node)
        return None

    on_declField = on_declConst = on_declVar

    def on_declVariant(self, node: Node) -> Expr:
        for part in parts_of(node):
            if part.type != "identifier":
                self.visit(part)
        return None

    def _data(self, node: Node, name: Node, kind: str) -> int:
        signature = self.signature_between(node.start_byte, node.end_byte)
        index = self.declare(self.spelling(name), kind, node, name, signature=signature, doc=self.doc(node))
        with self.inside(index):
            self.decorate(index, node)
        return index

    def on_declProp(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        if name is None:
            return None
        index = self._data(node, name, "property")
        with self.inside(index):
            self.signature_of(index, node)
            for accessor in (*fields(node, "getter"), *fields(node, "setter")):
                self.mention(Name(self.key(accessor), self.scope, accessor.start_byte), line_of(accessor))
        declared, dimensions = self.symbols[index].result, len(self.symbols[index].parameters)
        self.publish(self.key(name), nested(declared, dimensions), index, node)
        if dimensions and any(word.type == "kDefault" for each in fields(node, "attribute") for word in each.children):
            getter = self.declare(DEFAULT_PROPERTY, "function", node, flags=Is.HIDDEN)
            self.symbols[getter].result = nested(declared, dimensions - 1)
            self.publish(DEFAULT_PROPERTY, Defined(getter), NONE, node)
        return None
