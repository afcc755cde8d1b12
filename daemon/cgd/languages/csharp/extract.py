"""A C# file, to facts: its namespaces, `using` directives and types.

Invariant: each level of a namespace, and each group of directives, is a scope that opens it, so
names are tried in the compiler's order. Scope 0 publishes the global namespace and is no one's parent.
"""

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Bound,
    Builtin,
    Calling,
    Defined,
    Edge,
    Either,
    Expr,
    Facts,
    InRole,
    Intrinsic,
    Is,
    Mention,
    Parameter,
    Role,
    This,
    TypeOf,
)
from cgd.languages.csharp import directives, words
from cgd.languages.csharp.members import Members
from cgd.languages.csharp.type_syntax import last_name, namespace
from cgd.languages.walker import child_of, line_of, parts

_KINDS = {
    "class_declaration": "class",
    "record_declaration": "class",
    "struct_declaration": "struct",
    "enum_declaration": "enum",
    "interface_declaration": "interface",
    "delegate_declaration": "type",
}
_AS_TYPE = Role.TYPE | Role.VALUE  # In `File.Open()`, the name may be a variable's or a type's.


class CSharpWalker(Members):
    def __init__(self, source: bytes, inactive: list[directives.Span]) -> None:
        super().__init__(source, inactive)
        self.scopes[0].space = ""
        self._outer_name = ""
        """The qualified name of the namespace or type around the node."""
        self._spaces: dict[str, int] = {"": 0}
        self._usings: list[tuple[Expr, int]] = []
        self._using_scope = self.new_scope(parent=NONE)
        self._around_usings = NONE

    def _space(self, name: str) -> int:
        if name not in self._spaces:
            self._spaces[name] = self.new_scope(0, parent=NONE, space=name)
        return self._spaces[name]

    def _opening(self, value: Expr, parent: int) -> int:
        scope = self.new_scope(parent=parent)
        self.scopes[scope].opens = (value,)
        return scope

    def run(self) -> Facts:
        self._around_usings = self._opening(namespace(""), NONE)
        self.namespace_scope = self._opening(namespace(""), self._using_scope)
        self.scope = self.new_scope(parent=self.namespace_scope)  # For top-level statements.
        self.visit(self.root)
        names = {each.name: each for each in reversed(self.written_names) if each.name[:1].isupper()}
        used = self.shared(Either(tuple(names.values()))) if self._usings else None
        for opened, line in self._usings:
            self.mentions.append(Mention(Intrinsic("supplied", (opened, used)), line, 0, Edge.IMPORTS, Role.TYPE))
        return self.finish(self.syntax_problem())

    # Namespaces.

    def on_namespace_declaration(self, node: Node) -> Expr:
        outer = self.scope, self.namespace_scope, self.published, self._outer_name
        usings = self._using_scope, self._around_usings
        self.on_file_scoped_namespace_declaration(node)
        self.scope, self.namespace_scope, self.published, self._outer_name = outer
        self._using_scope, self._around_usings = usings
        return None

    def on_file_scoped_namespace_declaration(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        levels = "".join(self.text(name).replace("@", "").split()).split(".") if name else []
        for place, level in enumerate(levels, 1):
            self._outer_name = words.qualified(self._outer_name, level)
            self.bind(self._outer_name, None, scope=self._space(words.NAMESPACES))
            if place == len(levels):
                self._around_usings = self._opening(namespace(self._outer_name), self.namespace_scope)
                self.namespace_scope = self._using_scope = self.new_scope(parent=self.namespace_scope)
            self.namespace_scope = self._opening(namespace(self._outer_name), self.namespace_scope)
        self.scope, self.published = self.namespace_scope, self._space(self._outer_name)
        for child in node.named_children:
            if child != name:
                self.visit(child)
        return None

    def on_using_directive(self, node: Node) -> Expr:
        """A directive does not see those beside it."""
        marks, alias = {each.type for each in node.children}, node.child_by_field_name("name")
        if not parts(node):
            return None
        with self.inside(scope=self._around_usings):
            written = parts(node)[-1]
            named = InRole(self.type_name(written) or TypeOf(self.declared_type(written)), Role.TYPE)
        is_global = "global" in marks
        scope = self._space(words.GLOBAL_USINGS) if is_global else self._using_scope
        if "=" in marks and alias is not None:
            self.bind(self.word(alias), named, scope=scope, traits=Bound.ALIAS, roles=_AS_TYPE)
        else:
            opened = named if "static" in marks else Intrinsic("using", (named,))
            if is_global:
                self.bind(words.EVERYTHING, opened, scope=scope)
            else:
                self.scopes[scope].opens += (opened,)
        if marks.isdisjoint(("=", "static")):
            self._usings.append((named, line_of(node)))
        else:
            self.mention(named, line_of(node), Edge.IMPORTS, Role.TYPE)
        return None

    # Types.

    def on_class_declaration(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            self.visit_children(node)
            return None
        kind = "struct" if any(each.type == "struct" for each in node.children) else _KINDS[node.type]
        flags = Is.TYPE | Is.INTERFACE if kind == "interface" else Is.TYPE
        index = self.declare_member(self.word(name), kind, node, name, body, flags)
        outer = self.own_type, self._outer_name
        self._bind_type(index, node)
        with self.inside(index):
            self.symbols[index].members = self.new_scope(parent=NONE)
            self.declare_type_parameters(node)
            if kind == "type":
                self._delegate(node)
            else:
                self._header(index, node)
                is_static = "static" in self.symbols[index].modifiers
                self.scope = self._opening(self.own_type if is_static else This(self.own_type), self.scope)
                self.visit(body)
        self.own_type, self._outer_name = outer
        return None

    on_record_declaration = on_struct_declaration = on_enum_declaration = on_class_declaration
    on_interface_declaration = on_delegate_declaration = on_class_declaration

    def _bind_type(self, index: int, node: Node) -> None:
        symbol, variables = self.symbols[index], child_of(node, "type_parameter_list")
        bound = words.with_arity(symbol.name, len(parts(variables)) if variables else 0)
        self._outer_name = words.qualified(self._outer_name, bound)
        symbol.modifiers = (self._outer_name, *symbol.modifiers)
        if self.owner:
            self.bind_member(bound, Defined(index), index, _AS_TYPE)
        else:
            scope = self.namespace_scope if "file" in symbol.modifiers else self.published
            self.bind(bound, Defined(index), index, scope=scope, roles=_AS_TYPE)
        self.own_type = Defined(index)
        if "partial" in symbol.modifiers:
            self.bind(symbol.name, Defined(index), index, scope=self._space(words.PARTS + self._outer_name))
            symbol.subject = Intrinsic("first part", (Defined(index),))
            self.own_type = Intrinsic("whole", (Defined(index),))

    def _hidden_member(self, name: str, node: Node, parameters: tuple[Parameter, ...], result: Expr = None) -> None:
        index = self.declare(name, "method", node, flags=Is.HIDDEN | Is.OVERLOAD)
        self.symbols[index].parameters, self.symbols[index].result = parameters, result
        self.bind(name, Defined(index), index, scope=self.symbols[self.owner].members)

    def _delegate(self, node: Node) -> None:
        self.scope = self.new_scope()
        result = self.declared_type(node.child_by_field_name("type"))
        self._hidden_member(words.INVOKE, node, self.parameters(node.child_by_field_name("parameters")), result)

    def _header(self, index: int, node: Node) -> None:
        """Visit a type's primary constructor and its bases."""
        symbol = self.symbols[index]
        if listed := child_of(node, "parameter_list"):
            self.scope = self.new_scope()
            parameters = self.parameters(listed)
            self._hidden_member(words.CONSTRUCTOR, listed, parameters)
            if node.type == "record_declaration":
                self._positional_properties(listed, parameters)
        listed = child_of(node, "base_list")
        symbol.bases = (Builtin("Enum"),) if symbol.kind == "enum" else self._bases(listed, symbol.kind)
        if symbol.subject:
            symbol.bases = (Intrinsic("bases of parts", (Defined(index), *symbol.bases)),)

    def _positional_properties(self, listed: Node, parameters: tuple[Parameter, ...]) -> None:
        written = [each for each in listed.named_children if each.type == "parameter"]
        for place, (node, parameter) in enumerate(zip(written, parameters, strict=False)):
            name = node.child_by_field_name("name")
            index = self.declare(parameter.name, "property", node, name, signature=self.signature(node))
            self.symbols[index].modifiers = ("public",)
            for each in (parameter.name, f"{words.ITEM}{place}"):
                self.bind_member(each, parameter.type, index)

    def _bases(self, listed: Node | None, kind: str) -> tuple[Expr, ...]:
        """Whether a class's first base is a class or an interface is known only when it is linked."""
        found: list[Expr] = []
        written = [] if listed is None else parts(listed)
        if written and written[0].type == "primary_constructor_base_type":
            written[:1] = parts(written[0])
        for each in written:
            if each.type == "argument_list":
                base = InRole(found[0], Role.TYPE) if found else None
                self.pass_arguments(self.call(base, last_name(written[0]), Calling.DELEGATE), each)
            elif found or kind != "class":
                found.append(self.type_name(each, Edge.EXTENDS if kind == "interface" else Edge.IMPLEMENTS))
            else:
                found.append(self.type_name(each, None))
                for sort, edge in (("classes", Edge.EXTENDS), ("interfaces", Edge.IMPLEMENTS)):
                    self.mention(Intrinsic(sort, (found[0],)), line_of(last_name(each)), edge, Role.TYPE)
        return tuple(found)


def extract(source: bytes, language: str) -> Facts:
    """All branches of `#if` are read, unless only the active ones make sense together."""
    conditions, inactive = directives.scan(source)
    walker = CSharpWalker(directives.blanked(source, conditions), inactive)
    if inactive and walker.root.has_error:
        active = CSharpWalker(directives.blanked(source, conditions + inactive), [])
        walker = walker if active.root.has_error else active
    return walker.run()
