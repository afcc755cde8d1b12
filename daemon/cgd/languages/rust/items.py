"""Lists of items, with their attributes and comments; modules, functions, constants and macros.

Invariant: an item's span starts at its first attribute, and all that is inside a test is a test.
"""

import posixpath
import re
from collections.abc import Callable

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Bound,
    Defined,
    Edge,
    Expr,
    Imported,
    InstanceOf,
    Is,
    Literal,
    Name,
    Parameter,
    Role,
    Sequence,
    Takes,
)
from cgd.languages.rust import conditions, terms
from cgd.languages.rust.paths import parts, standard_of
from cgd.languages.rust.patterns import common
from cgd.languages.rust.terms import VALUES
from cgd.languages.rust.uses import Header, Uses, is_public
from cgd.languages.walker import last_line_of, line_of

_TEST_ATTRIBUTE = re.compile(r"(?:\w+::)*(?:test|bench|rstest|test_case|quickcheck|\w+_test)\b")
_STARS = re.compile(r"^[ \t]*\* ?", re.MULTILINE)
_LONGEST_DOC = 2000
_LONGEST_ATTRIBUTE = 400
_COMMENTS = ("line_comment", "block_comment")


class Items(Uses):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.readers: dict[str, Callable[[Node, Header], None]] = {
            "use_declaration": self.use,
            "extern_crate_declaration": self.extern_crate,
            "mod_item": self._module,
            "foreign_mod_item": self._foreign_items,
            "function_item": self._function,
            "function_signature_item": self._function,
            "const_item": self._constant,
            "static_item": self._constant,
            "macro_definition": self._macro,
        }
        self.holders: dict[int, tuple[int, int]] = {}
        """For the members' scope of each `impl` and trait: the scope that its code sees, and its methods' flags."""
        self._folders: list[str] = []
        self._test = 0

    def on_source_file(self, node: Node) -> Expr:
        return self.items(node)

    on_ERROR = on_declaration_list = on_source_file  # noqa: N815

    def on_block(self, node: Node) -> Expr:
        wanted = self.wanted.pop(node.id, None)
        children = node.named_children
        if len(children) == 1 and children[0].type.endswith(("_expression", "identifier", "_literal")):
            return self.visit_as(children[0], wanted)
        with self.inside(scope=self.new_scope()):
            return self.items(node, wanted=wanted)

    def items(self, holder: Node, condition: str = "", wanted: Expr = None) -> Expr:
        header = None
        value: Expr = None
        children = holder.named_children
        last = next((child for child in reversed(children) if not child.is_extra), None)
        for child in children:
            sort = child.type
            if sort in _COMMENTS or sort.endswith("attribute_item"):
                header = self._add_to_header(header or Header(condition=condition), child)
                continue
            if sort in self.readers:
                self._read(child, header or Header(condition=condition))
            else:
                value = self._statement(
                    child, header.condition if header else condition, wanted if child is last else None
                )
            header = None
        return value if last is not None and last.type not in self.readers else None

    def lone_item(self, node: Node) -> None:
        self._read(node, Header())

    def _read(self, item: Node, header: Header) -> None:
        outer = self._test, self.variables, self.associated, self.result
        self.readers[item.type](item, header)
        self._test, self.variables, self.associated, self.result = outer

    def _statement(self, node: Node, condition: str, wanted: Expr) -> Expr:
        inner = node.named_children[0] if node.type == "expression_statement" and node.named_child_count else node
        is_value = not self.code.startswith(b";", node.end_byte - 1)
        if inner.type == "macro_invocation":
            is_item = self.scope in self.module_scopes or self.scope in self.holders
            value = self.invocation(inner, is_item=is_item, condition=condition)
        else:
            value = self.visit_as(inner, wanted if is_value else None)
        return value if is_value else None

    def _add_to_header(self, header: Header, node: Node) -> Header:
        if node.type in _COMMENTS:
            if doc := node.child_by_field_name("doc"):
                text = self.text(doc).rstrip()
                text = _STARS.sub("", text) if node.type == "block_comment" else text.removeprefix(" ")
                if node.child_by_field_name("outer"):
                    header.doc.append(text)
                elif len((owner := self.symbols[self.owner]).doc) < _LONGEST_DOC:
                    owner.doc = f"{owner.doc}\n{text}".lstrip()[:_LONGEST_DOC]
            return header
        text = self.text(node).partition("[")[2][:-1].strip()
        condition = text[text.find("(") + 1 : -1] if text.startswith(("cfg(", "cfg (")) else ""
        if node.type == "inner_attribute_item":
            self._test |= Is.TEST * conditions.needs_test(condition)
            return header
        header.first = header.first or node
        header.attributes.append(text)
        if condition:
            header.condition = f"all({header.condition},{condition})" if header.condition else condition
        return header

    def header_lists(self, holder: Node | None) -> list[tuple[Node, Header]]:
        """Return the fields or variants in a list, each with what stands above it."""
        found, header = [], Header()
        for child in holder.named_children if holder else ():
            if child.type in _COMMENTS or child.type == "attribute_item":
                self._add_to_header(header, child)
            elif child.type != "visibility_modifier":
                found.append((child, header))
                header = Header()
        return found

    def item(self, node: Node, header: Header, kind: str, flags: int = 0, end: Node | None = None) -> int:
        """Declare an item. Its signature stops at `end`, by default its body."""
        name = node.child_by_field_name("name") or node
        is_test = self.is_for_tests(header)
        signature = self.signature(node, end or node.child_by_field_name("body")).rstrip(";=, ")
        doc = "\n".join(header.doc).strip()
        index = self.declare(self.text(name), kind, node, name, flags=flags | is_test, signature=signature, doc=doc)
        symbol = self.symbols[index]
        if self.symbols[symbol.parent].kind == "module":
            symbol.container = None
        if header.first is not None:
            symbol.start_line = line_of(header.first)
            symbol.decorators = tuple(Literal("str", text[:_LONGEST_ATTRIBUTE]) for text in header.attributes)
        return index

    def is_for_tests(self, header: Header) -> int:
        if header.attributes and (
            conditions.needs_test(header.condition) or any(map(_TEST_ATTRIBUTE.match, header.attributes))
        ):
            return Is.TEST
        return self._test

    def enter_tests(self, header: Header) -> None:
        """Have what is inside an item be tests if it is one. `_read` undoes this."""
        self._test = self.is_for_tests(header)

    def bind_declared(self, index: int, value: Expr, roles: int, node: Node, header: Header) -> None:
        is_private = self.scope in self.module_scopes and not is_public(node)
        self.bind_item(self.symbols[index].name, value, index, roles, header, Bound.PRIVATE * is_private)

    def code_scope(self) -> int:
        """Return the scope that an item written here sees: never the members of an `impl` or trait."""
        return self.holders[self.scope][0] if self.scope in self.holders else self.scope

    def _module(self, node: Node, header: Header) -> None:
        self.enter_tests(header)
        index = self.item(node, header, "module", Is.TYPE)
        name, body = self.symbols[index].name.removeprefix("r#"), node.child_by_field_name("body")
        path = (header.attribute("path") or "").strip('= "')
        if body is None:
            self._module_file(index, path or name, node, header)
            return
        self.bind_declared(index, Defined(index), Role.TYPE, node, header)
        scope = self.symbols[index].members = self.new_scope(index, parent=NONE)
        self.module_scopes[scope] = index
        self.modules.append(Defined(index))
        self._folders.append(path or name)
        with self.inside(index, scope):
            self.items(body)
        self.modules.pop()
        self._folders.pop()

    def _module_file(self, index: int, place: str, node: Node, header: Header) -> None:
        is_beside = place.endswith(".rs") and not self._folders
        file = Imported(f"path {place}" if is_beside else f"mod {posixpath.join(*self._folders, place)}")
        self.bind_declared(index, file, Role.TYPE, node, header)
        self.mention(file, last_line_of(node), Edge.IMPORTS)
        stem = posixpath.basename(place.removesuffix("/mod.rs").removesuffix(".rs"))
        space = terms.MODULES if ".." in file.specifier else f"./{terms.MODULES}"
        self.publish(space, stem, Sequence((file, self.modules[-1])))

    def _foreign_items(self, node: Node, header: Header) -> None:
        if body := node.child_by_field_name("body"):
            self.items(body, header.condition)

    def _function(self, node: Node, header: Header) -> None:
        self.enter_tests(header)
        is_member = self.scope in self.holders
        index = self.item(
            node, header, "method" if is_member else "function", self.holders[self.scope][1] if is_member else 0
        )
        symbol = self.symbols[index]
        self.bind_declared(index, Defined(index), Role.CALLABLE if is_member else VALUES, node, header)
        if (kind := header.attribute("proc_macro")) is not None and not kind.startswith("_derive"):
            self.bind(symbol.name, Defined(index), index, roles=Role.MACRO)
        with self.inside(index, self.new_scope(index, parent=self.code_scope())) as returns:
            self.generics(node, index)
            self._parameters(index, node.child_by_field_name("parameters"))
            symbol.result = self.result = self.visit_field(node, "return_type")
            if "async " in symbol.signature.partition("fn ")[0]:
                symbol.result = standard_of("Future", symbol.result)
            value = self.visit_as(node.child_by_field_name("body"), self.result)
            if type(self.result) is InstanceOf:
                symbol.returned = common([value, *returns])

    def _parameters(self, index: int, listed: Node | None) -> None:
        symbol = self.symbols[index]
        found = []
        for node in parts(listed):
            target = node.child_by_field_name("pattern")
            if node.type == "self_parameter":
                symbol.flags |= Is.UNBOUND
                receiver = self.bind("self", InstanceOf(Name("Self", self.scope, node.start_byte)), roles=VALUES)
                symbol.modifiers = () if self.code.startswith(b"&", node.start_byte) else (terms.BY_VALUE,)
                if not symbol.modifiers or terms.BY_REFERENCE in self.symbols[symbol.parent].modifiers:
                    self.references.add(receiver)
            elif node.type == "variadic_parameter":
                found.append(Parameter("...", None, Takes.REST))
            elif target is None:
                found.append(Parameter("_", self.visit(node), Takes.POSITION_ONLY))
            else:
                written = node.child_by_field_name("type")
                declared = self.visit(written)
                self.pattern(target, declared, node.start_byte)
                if written is not None and written.type == "reference_type":
                    self.references.update(self.scopes[self.scope].names.get(self.text(target), ()))
                if target.type == "self":
                    symbol.flags |= Is.UNBOUND
                else:
                    found.append(Parameter(self.text(target), declared, Takes.POSITION_ONLY))
        symbol.parameters = tuple(found)

    def _constant(self, node: Node, header: Header) -> None:
        value = node.child_by_field_name("value")
        index = self.item(node, header, "constant" if node.type == "const_item" else "variable", end=value)
        wrapper, self.static_wrapper = self.static_wrapper, ""
        with self.inside(index, self.code_scope()):
            declared = self.visit_field(node, "type")
            initial = self.visit_as(value, declared)
        self.static_wrapper = wrapper
        if type(initial) is Literal and initial.type == "str":  # Its text says more than its type.
            declared = initial
        self.bind_declared(index, standard_of(wrapper, declared) if wrapper else declared, VALUES, node, header)

    def _macro(self, node: Node, header: Header) -> None:
        index = self.item(node, header, "macro")
        symbol = self.symbols[index]
        symbol.signature = f"macro_rules! {symbol.name}"
        symbol.modifiers = ("macro_export",) if header.attribute("macro_export") is not None else ()
        if header.condition:
            self.bind_item(symbol.name, Defined(index), index, Role.MACRO, header)
        else:  # A later definition shadows an earlier one.
            self.bind(symbol.name, Defined(index), index, start=node.start_byte, roles=Role.MACRO)
        if self.scope in self.module_scopes:
            self.publish(terms.MACROS, symbol.name, Defined(index), index)
        with self.inside(index):
            symbol.result = self.macro_bodies(node, index)
