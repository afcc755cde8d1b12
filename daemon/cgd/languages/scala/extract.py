"""A Scala file, to facts: its packages, imports and types.

Invariant: each import starts a scope, since it holds from there to the end of its block. A class
that has a companion is bound as a type only, and leaves the name's other uses to the object.
"""

import re

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Binding,
    Bound,
    Calling,
    Defined,
    Edge,
    Expr,
    Facts,
    Imported,
    InstanceOf,
    Intrinsic,
    Is,
    Member,
    Parameter,
    Role,
    This,
)
from cgd.languages.jvm.declarations import ANY, TOP, all_of, children
from cgd.languages.jvm.words import COMPANION, OBJECT, OWN_FILE, PACKAGE_OBJECT, PACKAGES_AROUND, TERM
from cgd.languages.scala.members import Members, is_implicit
from cgd.languages.typed import child_of_type
from cgd.languages.walker import line_of, parts

_KINDS = {"trait_definition": "trait", "enum_definition": "enum"}
_CLASSES = ("class_definition", *_KINDS)
_NAMES = ("identifier", "operator_identifier")
_RENAMES = ("arrow_renamed_identifier", "as_renamed_identifier")
_BODIES = ("template_body", "enum_body", "with_template_body")


class ScalaWalker(Members):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._named_imports: dict[int, dict[str, list[Binding]]] = {}
        """For each import's scope, what it and the imports just before it bind by name."""
        self._first_companions: dict[tuple[int, str], int] = {}
        self._siblings: dict[int, set[tuple[bool, str]]] = {}

    def run(self) -> Facts:
        self._open_package("")
        self.visit(self.root)
        self.mention_wildcards()
        return self.finish(self.syntax_problem())

    # Packages and imports.

    def _open_package(self, package: str) -> None:
        self.scope = self.new_scope()
        self.scopes[self.scope].opens = (Imported(OWN_FILE), Intrinsic("opened", (Imported(package),)))

    def _enter(self, name: str) -> None:
        package = f"{self.package}.{name}" if self.package else name
        self.enter_package(package)
        self.notes[PACKAGES_AROUND] = f"{package} {self.notes.get(PACKAGES_AROUND, '')}".strip()
        self._open_package(package)

    def on_package_clause(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        outer = self.package, self.published, self.scope
        self._enter(".".join(map(self.identifier, parts(name))) if name else "")
        if body is not None:
            self.visit(body)
            self.package, self.published, self.scope = outer
        return None

    def on_package_object(self, node: Node) -> Expr:
        if name := node.child_by_field_name("name"):
            outer = self.package, self.published, self.scope
            self._enter(self.identifier(name))
            index = self._declare_type("module", node, name, OBJECT)
            self.bind(PACKAGE_OBJECT, InstanceOf(Defined(index)), index, scope=self.published, roles=Role.VALUE)
            self._type(index, node)
            self.package, self.published, self.scope = outer
        return None

    def on_import_declaration(self, node: Node) -> Expr:
        clause: list[Node] = []
        for each in node.children:
            if each.type == ",":
                self._import(clause, node)
                clause = []
            elif each.is_named and not each.is_extra:
                clause.append(each)
        self._import(clause, node)
        return None

    on_export_declaration = on_import_declaration

    def _import(self, clause: list[Node], node: Node) -> None:
        if len(clause) < 2:
            return
        owner: Expr = Intrinsic("read", (self.free_name(self.identifier(clause[0])),))
        for step in clause[1:-1]:
            owner = Intrinsic("imported", (Member(owner, self.identifier(step)),))
        earlier = self._named_imports.get(self.scope, {})
        self.scope = self.new_scope()
        scope, last = self.scopes[self.scope], clause[-1]
        exports = node.type == "export_declaration" and self.home not in (TOP, NONE)
        for selector in parts(last) if last.type == "namespace_selectors" else (last,):
            name, alias = (
                (parts(selector)[0], parts(selector)[-1]) if selector.type in _RENAMES else (selector, selector)
            )
            if selector.type in ("namespace_wildcard", "wildcard") and not child_of_type(selector, "given"):
                scope.opens = (*self._own_definitions(), self.import_all(owner, line_of(selector)))
                self.scopes[self.home].opens += scope.opens[-1:] if exports else ()
            elif alias.type in _NAMES:
                target = Intrinsic("imported", (Member(owner, self.identifier(name)),))
                self.import_name(self.identifier(alias), target, line_of(name), self.home if exports else self.scope)
        self._named_imports[self.scope] = earlier | scope.names
        if scope.opens:  # An import by name wins over a wildcard, even a later one.
            scope.names = dict(self._named_imports[self.scope])

    def _own_definitions(self) -> tuple[Expr, ...]:
        """Return what holds the definitions that stand beside a wildcard import, and win over it."""
        return () if self.home == NONE else (Imported(OWN_FILE),) if self.home == TOP else (self.this_type(),)

    # Types.

    def _declare_type(self, kind: str, node: Node, name: Node, *words: str) -> int:
        header, body = self.header(node), child_of_type(node, *_BODIES)
        flags = Is.TYPE | Is.INTERFACE * (kind == "trait")
        header = header._replace(words=header.words + words)
        return self.declare_named(kind, node, name, header, body.start_byte if body else node.end_byte, flags)

    def _has_companion(self, node: Node, name: str) -> bool:
        """Whether a class has an object of its name in the same block, or an object a class."""
        around = node.parent or node
        if around.id not in self._siblings:
            definitions = children(around, "object_definition", *_CLASSES)
            named = [(each, each.child_by_field_name("name")) for each in definitions]
            self._siblings[around.id] = {(each.type in _CLASSES, self.identifier(n)) for each, n in named if n}
        return (node.type not in _CLASSES, name) in self._siblings[around.id]

    def _join_companions(self, index: int, node: Node) -> None:
        """Once both are declared, bind each among the other's members."""
        other = self._first_companions.setdefault(((node.parent or node).id, self.symbols[index].name), index)
        for one, two in ((index, other), (other, index)) if other != index else ():
            value = InstanceOf(Defined(two)) if OBJECT in self.symbols[two].modifiers else Defined(two)
            self.bind(COMPANION, value, scope=self.symbols[one].members, traits=Bound.PRIVATE)

    def on_class_definition(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is None:
            self.visit_children(node)
            return None
        text, is_object = self.identifier(name), node.type == "object_definition"
        has_companion = self._has_companion(node, text)
        index = self._declare_type(_KINDS.get(node.type, "class"), node, name, *(OBJECT,) * is_object)
        if is_object:
            self.define_object(text, index, also=Member(Defined(index), COMPANION) if has_companion else None)
        else:
            self.define(text, Defined(index), index, Role.TYPE if has_companion else Role.TYPE | TERM)
        self._type(index, node)
        if has_companion:
            self._join_companions(index, node)
        return None

    on_object_definition = on_trait_definition = on_enum_definition = on_class_definition

    def _type(self, index: int, node: Node, *implied: Expr) -> None:
        symbol, home = self.symbols[index], self.scope if self.home == NONE else self.home
        clause, body = child_of_type(node, "extends_clause"), child_of_type(node, *_BODIES)
        with self.inside(index):
            self.declare_type_parameters(node)
            written = [each for each in parts(clause) if each.type != "arguments"] if clause else []
            written = [each for part in written for each in (parts(part) if part.type == "compound_type" else (part,))]
            later = Edge.EXTENDS if symbol.kind == "trait" else Edge.IMPLEMENTS
            bases = [self.type_name(each, later if place else Edge.EXTENDS) for place, each in enumerate(written)]
            # The trait that is mixed in last is searched first.
            symbol.bases = (*filter(None, reversed(bases or implied)), *(() if symbol.name == "Any" else (ANY,)))
            own, others = self._self_type(body)
            with self.type_body(index, *others):
                for name in dict.fromkeys(("this", own)):
                    self.bind(name, all_of(This(Defined(index)), *others), roles=TERM)
                subject = self._constructor(index, node)
                if clause and bases and (arguments := child_of_type(clause, "arguments")):
                    self.construct(bases[0], written[0], arguments, Calling.DELEGATE)
                    self.last_value(children(clause, "arguments")[1:])
                with self.extending(index, subject if "implicit" in symbol.modifiers else None, home):
                    self._members(body)

    def _members(self, body: Node | None) -> None:
        for each in body.named_children if body else ():
            if each.type != "self_type":
                self.visit(each)

    def _self_type(self, body: Node | None) -> tuple[str, tuple[Expr, ...]]:
        """Return the other name for `this`, and the other types that it is said to have."""
        inner = parts(node) if body and (node := child_of_type(body, "self_type")) else []
        declared = self.declared_type(inner[-1]) if len(inner) > 1 else None
        others = getattr(declared, "options", (declared,)) if declared else ()
        return self.identifier(inner[0]) if inner else "this", others

    def _constructor(self, index: int, node: Node) -> Expr:
        """Declare the class's parameters, and return the first one's type."""
        symbol = self.symbols[index]
        is_case = "case" in symbol.modifiers
        lists: list[tuple[Parameter, ...]] = []
        for listed in children(node, "class_parameters"):
            is_public = is_case and not lists
            taken = tuple(
                self.class_parameter(each, is_public=is_public) for each in children(listed, "class_parameter")
            )
            lists += [] if is_implicit(listed) else [taken]
        if not lists:
            return None
        self.primary_constructor(index, lists[0], copies=is_case)
        return lists[0][0].type if lists[0] else None

    def anonymous_class(self, node: Node, body: Node | None, bases: tuple[Expr, ...]) -> Expr:
        index = self.declare("class", "class", node, flags=Is.HIDDEN | Is.TYPE)
        symbol = self.symbols[index]
        symbol.bases, symbol.modifiers = (*reversed(bases), ANY), (f"{self.package}.{symbol.id}",)
        with self.inside(index), self.type_body(index):
            for name in dict.fromkeys(("this", self._self_type(body)[0])):
                self.bind(name, This(Defined(index)), roles=TERM)
            self._members(body)
        return InstanceOf(Defined(index))

    def on_simple_enum_case(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) and self.types:
            enum, clause = Defined(self.types[-1]), child_of_type(node, "extends_clause")
            index = self.declare_named("constant", node, name, self.header(node), node.end_byte)
            self.define(self.identifier(name), InstanceOf(enum), index, Role.VALUE, Bound.STATIC)
            if clause and (arguments := child_of_type(clause, "arguments")):
                with self.inside(index):
                    self.construct(enum, name, arguments, Calling.DELEGATE)
        return None

    def on_full_enum_case(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) and self.types:
            index = self._declare_type("class", node, name, "case")
            self.define(self.identifier(name), Defined(index), index, Role.TYPE | TERM)
            self._type(index, node, Defined(self.types[-1]))
        return None

    def on_given_definition(self, node: Node) -> Expr:
        """A given with no name is called as the compiler calls it, after its type."""
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        written = [each for each in node.children_by_field_name("return_type") if each.is_named]
        head = name or next(iter(written), None)
        if head is None:
            return None
        text = self.identifier(name) if name else "_".join(("given", *re.findall(r"\w+", self.text(head))))
        end = body.start_byte if body else node.end_byte
        index = self.declare_named("variable", node, head, self.header(node), end, name_text=text)
        with self.block(index):
            self.declare_type_parameters(node)
            for each in children(node, "parameters"):
                self.bind_parameters(each)
            if body is not None and body.type in _BODIES:
                value = self.anonymous_class(node, body, tuple(map(self.type_name, written)))
            else:
                value = self.declared_type(written[0] if written else None)
                self.value(body, value)
        self.define(text, value, index, TERM)
        return None

    def on_type_definition(self, node: Node) -> Expr:
        """An abstract or opaque type is one of its own, with its bound as base."""
        if (name := node.child_by_field_name("name")) is None:
            return None
        header, written = self.header(node), node.child_by_field_name("type")
        is_alias = written is not None and not any("opaque" in each.type for each in node.children)
        index = self.declare_named("type", node, name, header, node.end_byte, Is.TYPE | Is.TYPE_ALIAS * is_alias)
        self.define(self.identifier(name), Defined(index), index, Role.TYPE)
        with self.inside(index):
            self.declare_type_parameters(node)
            self.symbols[index].result = self.declared_type(written)
            if bound := child_of_type(node, "upper_bound"):
                self.symbols[index].bases = self.bounds(bound)
        return None


def extract(source: bytes, language: str) -> Facts:
    return ScalaWalker(source).run()
