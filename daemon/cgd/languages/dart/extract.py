"""A Dart file, to facts: its directives and types.

Invariant: directives are only noted, since a part has the imports of its library. A type's bases
are listed in the order of look-up: mixins from the last, the superclass, interfaces.
"""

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
    Imported,
    InstanceOf,
    Is,
    Member,
    Role,
    This,
)
from cgd.languages.dart import repairs
from cgd.languages.dart.members import Declaration, Members
from cgd.languages.dart.statements import after
from cgd.languages.dart.type_syntax import between, container
from cgd.languages.dart.words import EXPORTS, IMPORTS, LIBRARY_NAMES, PART_OF, PARTS, READ, TOP_LEVEL
from cgd.languages.typed import child_of_type, children_of_type, with_generics_joined
from cgd.languages.walker import line_of

_AS_TYPE = Role.TYPE | READ
_BODIES = ("class_body", "enum_body", "extension_body")
_KINDS = {"enum_declaration": "enum", "mixin_declaration": "trait"}


def _written(node: Node) -> Declaration:
    own = [each for each in node.children if each.type != "annotation" and "comment" not in each.type]
    return Declaration(children_of_type(node, "annotation"), own)


class DartWalker(Members):
    def on_program(self, node: Node) -> Expr:
        self.scopes[0].space = TOP_LEVEL
        self.visit_declarations(node)
        return None

    def syntax_problem(self) -> str | None:
        """The grammar supplies an empty field to the pattern `Type()`, which is no error."""
        waiting = [self.root] * self.root.has_error
        while waiting:
            node = waiting.pop()
            inner = [child for child in node.children if child.has_error]
            if node.is_error or not (inner or (node.parent and node.parent.type == "constant_pattern")):
                return f"syntax error at line {line_of(node)}"
            waiting += reversed(inner)
        return None

    def on_ERROR(self, node: Node) -> Expr:  # noqa: N802
        if self.owner in (0, self.holder):
            self.visit_declarations(node)
        else:
            self.visit_children(node)
        return None

    # Directives.

    def _uri(self, node: Node | None) -> str:
        """Return the URI in a node, and record that the file needs what it leads to."""
        written = child_of_type(node, "uri")
        if written is None:
            return ""
        uri = "".join(self.text(written).removeprefix("r").strip("'\"").split())
        self.mention(Imported(uri), line_of(written), Edge.IMPORTS)
        return uri

    def _note(self, key: str, line: str) -> None:
        self.notes[key] = f"{self.notes[key]}\n{line}" if key in self.notes else line

    def on_import_or_export(self, node: Node) -> Expr:
        exported = child_of_type(node, "library_export")
        directive = exported or child_of_type(child_of_type(node, "library_import"), "import_specification")
        configurable = child_of_type(directive, "configurable_uri")
        uri = self._uri(configurable or directive)
        for alternative in children_of_type(configurable, "configuration_uri"):
            self._uri(alternative)
        names: dict[str, list[str]] = {"show": [], "hide": []}
        for combinator in children_of_type(directive, "combinator"):
            for name in children_of_type(combinator, "identifier"):
                names.setdefault(combinator.children[0].type, []).append(self.text(name))
        prefix = child_of_type(directive, "identifier")
        fields = (uri, self.text(prefix) if prefix else "", " ".join(names["show"]), " ".join(names["hide"]))
        self._note(EXPORTS if exported else IMPORTS, "\t".join(fields))
        return None

    def on_part_directive(self, node: Node) -> Expr:
        self._note(PARTS, self._uri(node))
        return None

    def on_part_of_directive(self, node: Node) -> Expr:
        name = child_of_type(node, "dotted_identifier_list")
        self.notes[PART_OF] = self.text(name) if name else self._uri(node)
        return None

    def on_library_name(self, node: Node) -> Expr:
        if name := child_of_type(node, "dotted_identifier_list"):
            self.bind(self.text(name), None, scope=self.new_scope(parent=NONE, space=LIBRARY_NAMES))
        return None

    # Types.

    def on_class_definition(self, node: Node) -> Expr:
        header = child_of_type(node, "mixin_application_class") or node
        name = child_of_type(header, "identifier")
        if name is None:
            self.visit_children(node)
            return None
        flags = Is.TYPE | Is.INTERFACE * bool(child_of_type(node, "interface"))
        kind = "interface" if flags & Is.INTERFACE else _KINDS.get(node.type, "class")
        index = self.declare_written(self.text(name), kind, _written(node), name, flags)
        self.bind(self.text(name), Defined(index), index, roles=_AS_TYPE)
        with self.inside(index, self.new_scope(index)):
            self.declare_generics(header)
            self._bases(index, child_of_type(header, "mixin_application") or node)
            self._body(index, node, This(Defined(index)))
        return None

    on_mixin_declaration = on_enum_declaration = on_extension_type_declaration = on_class_definition

    def _bases(self, index: int, node: Node) -> None:
        clause = child_of_type(node, "superclass") or node
        # A mixin's `on` types, like the superclass of `class A = B with M`, stand in the declaration itself.
        extended = self._listed(clause, Edge.EXTENDS)
        mixins = self._listed(child_of_type(clause, "mixins"), Edge.EXTENDS)
        interfaces = self._listed(child_of_type(node, "interfaces"), Edge.IMPLEMENTS)
        if node.type == "enum_declaration":
            extended = [Builtin("Enum")]
        self.superclass = extended[0] if extended else Builtin("Object")
        self.symbols[index].bases = (*reversed(mixins), *extended, *interfaces)

    def _listed(self, node: Node | None, edge: int) -> list[Expr]:
        return list(filter(None, [self.type_name(run, edge) for run in between(node.children if node else (), ",")]))

    def _body(self, index: int, node: Node, this: Expr) -> None:
        members = self.symbols[index].members = self.new_scope(parent=NONE)
        self.scope = self.new_scope()
        self.scopes[self.scope].opens = (This(Defined(index)),)
        outer = self.holder, self.this
        self.holder, self.this = index, this
        if node.type == "enum_declaration":
            values = container("List", InstanceOf(Defined(index)))
            self.bind("values", values, scope=members, traits=Bound.STATIC, roles=READ)
        representation = node.child_by_field_name("representation")
        if representation is not None and (name := representation.child_by_field_name("name")):
            field = self.declare(self.text(name), "field", name, signature=self.signature(representation).strip("()"))
            self.bind(self.text(name), self.type_in(representation.children), field, scope=members, roles=READ)
        self.visit_declarations(child_of_type(node, *_BODIES))
        self.holder, self.this = outer

    def on_enum_constant(self, node: Node) -> Expr:
        names = children_of_type(node, "identifier")
        if names and self.holder != NONE:
            index = self.declare_written(self.text(names[0]), "constant", _written(node), names[0])
            members, own = self.symbols[self.holder].members, Defined(self.holder)
            self.bind(self.text(names[0]), InstanceOf(own), index, scope=members, traits=Bound.STATIC, roles=READ)
            if arguments := child_of_type(node, "argument_part", "arguments"):
                with self.inside(index):
                    if len(names) > 1:
                        self.called(Member(own, self.text(names[1])), names[1], arguments)
                    else:
                        self.called(own, names[0], arguments, Calling.DELEGATE)
        return None

    def on_extension_declaration(self, node: Node) -> Expr:
        name, extended = node.child_by_field_name("name"), after(node, "on")
        if name is not None:
            index = self.declare_written(self.text(name), "extension", _written(node), name, Is.TYPE)
            self.bind(self.text(name), Defined(index), index, roles=_AS_TYPE)
        else:
            words = [self.text(each) for each in extended if each.type == "type_identifier"]
            extended_name = words[-1] if words else None
            index = self.declare("extension", "class", node, flags=Is.HIDDEN | Is.TYPE, container=extended_name)
        with self.inside(index, self.new_scope(index)):
            self.declare_generics(node)
            subject = self.symbols[index].subject = self.type_in(extended) or InstanceOf(Builtin("Object"))
            self._body(index, node, subject)
        return None

    def on_type_alias(self, node: Node) -> Expr:
        aliased = after(node, "=")
        names = children_of_type(node, "type_identifier")
        if not names:
            return None
        name = names[0] if aliased else names[-1]
        index = self.declare_written(self.text(name), "type", _written(node), name, Is.TYPE | Is.TYPE_ALIAS)
        self.bind(self.text(name), Defined(index), index, roles=_AS_TYPE)
        with self.inside(index, self.new_scope(index)):
            self.declare_generics(node)
            if aliased:
                self.symbols[index].result = self.type_in(aliased)
            else:
                parameters = self.parameters(child_of_type(node, "formal_parameter_list"), binds=False)
                result = self.type_in(each for each in node.children if each.end_byte <= name.start_byte)
                self.symbols[index].result = self.function_of(node, parameters, result)
        return None


def extract(source: bytes, language: str) -> Facts:
    parsed = repairs.repaired(source)
    walker = DartWalker(parsed)
    if (joined := with_generics_joined(parsed, walker.root, repairs.TYPE_ARGUMENTS)) != parsed:
        walker = DartWalker(joined)
    walker.code = source
    return walker.run()
