"""Go's files: the package clause, imports and declarations.

Invariant: a method is published in its package under its receiver's name, so it may stand in any
of the package's files. Constants and variables are symbols only at the top level.
"""

import re

from tree_sitter import Node

from cgd.facts import (
    Bound,
    Defined,
    Edge,
    Expr,
    Facts,
    Fallback,
    Generic,
    Imported,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Name,
    Result,
)
from cgd.languages.go import builds, names
from cgd.languages.go.names import Operation
from cgd.languages.go.statements import Statements, is_qualified
from cgd.languages.go.types import BASIC, is_container, type_of
from cgd.languages.walker import line_of, one_line, parts, shortened

_CONTAINERS = ("slice_type", "array_type", "map_type", "channel_type")
_LONGEST_DOC = 2000


def extract(source: bytes, language: str) -> Facts:
    return _Declarations(source).run()


class _Declarations(Statements):
    def __init__(self, source: bytes) -> None:
        # The grammar wants the last declaration ended.
        super().__init__(source if source.endswith(b"\n") else source + b"\n")
        self._import_lines: list[tuple[str, int]] = []
        self._unnamed_imports: list[str] = []
        self._initial: Expr = None
        """The value of the last lone variable that was declared with another package's type."""

    def run(self) -> Facts:
        for tree in self.trees():
            self.visit(tree)
        self.note_what_variables_hold()
        self.widen_called_variables()
        self.scopes[0].space = f"./{self.notes.setdefault('package', '')}"
        self.notes["imports"] = " ".join(self._unnamed_imports)
        for path, line in self._import_lines:
            used = [Literal("string", name) for name in sorted(self.imported_names[path])]
            self.mention(Intrinsic(Operation.FILES, (Imported(path), *used)), line, Edge.IMPORTS)
        facts = self.finish(self.syntax_problem())
        facts.stores = self.stores
        return facts

    def on_package_clause(self, node: Node) -> Expr:
        if "package" not in self.notes and (name := parts(node)):
            self.notes["package"] = self.text(name[0])
            self.symbols[0].doc = shortened(self.doc(node), _LONGEST_DOC)
            if constraint := builds.written_constraint(self.code[: node.start_byte].decode(errors="replace")):
                self.notes["build"] = constraint
        return None

    def on_import_spec(self, node: Node) -> Expr:
        written, name_node = node.child_by_field_name("path"), node.child_by_field_name("name")
        path = self.text(written)[1:-1] if written else ""
        if not path or " " in path:
            return None
        self._import_lines.append((path, line_of(node)))
        name = self.text(name_node) if name_node else names.usual_name(path)
        if path == "C":
            self.notes["build"] = f"({self.notes['build']}) && cgo" if "build" in self.notes else "cgo"
        if name == ".":
            self.scopes[self.file_scope].opens += (Imported(path),)
        elif name != "_":
            self.imports.setdefault(name, path)
            if name_node or name == path.rpartition("/")[2]:
                self.imports[name] = path
                self.bind(name, Imported(path), scope=self.file_scope, traits=Bound.ALIAS)
        if name_node is None:  # Only the package itself can say what its name is.
            self._unnamed_imports.append(path)
        return None

    def _bind_declared(self, name: str, value: Expr, index: int) -> None:
        if name == "_":
            return
        if self.owner:
            self.bind_local(name, value, index)
        else:
            self.bind(name, value, index, scope=0)

    def _specs(self, node: Node) -> list[tuple[Node, Node]]:
        """Return a declaration's specifications, each with its span: the whole, unless it is a group."""
        specs = node.named_children
        if specs and specs[0].type == "var_spec_list":
            specs = specs[0].named_children
        is_group = self.code[node.end_byte - 1] == ord(")") and (not specs or specs[-1].end_byte < node.end_byte)
        found = []
        for spec in specs:
            if spec.is_error:
                self.visit(spec)
            elif not spec.is_extra:
                found.append((spec, spec if is_group else node))
        return found

    # Functions.

    def on_function_declaration(self, node: Node) -> Expr:
        name_node = node.child_by_field_name("name")
        if name_node is None:
            return self.on_func_literal(node)
        name = self.text(name_node)
        index = self._declare_function(node, name_node, None)
        if name not in ("init", "_"):
            self.bind(name, Defined(index), index, scope=0)
        outer = self.open_block()
        with self.inside(index, self.file_scope):
            self.read_type_parameters(index, node.child_by_field_name("type_parameters"))
            self.read_function(index, node, [])
        self.close_block(outer)
        if self.symbols[index].type_parameters:
            self._expose_core_types(index, node.child_by_field_name("result"))
        return None

    def _expose_core_types(self, index: int, result: Node | None) -> None:
        """In `[S ~[]E, E any](s S) E`, take `s` as a `[]E`, so that an argument says what `E` is."""
        symbol = self.symbols[index]
        in_result = re.findall(r"\w+", self.text(result)) if result else []
        variables = [self.symbols[each.symbol] for each in symbol.type_parameters if type(each) is Defined]
        cores = {each.name: each.result for each in variables if is_container(each.result)}
        for parameter in symbol.parameters:
            named = type_of(parameter.type)
            if type(named) is Name and named.name in cores and named.name not in in_result:
                parameter.type = cores[named.name]

    def _declare_function(self, node: Node, name_node: Node, receiver: str | None) -> int:
        return self.declare(
            self.text(name_node),
            "method" if receiver else "function",
            node,
            name_node,
            flags=Is.UNBOUND if receiver else 0,
            signature=self.signature(node, node.child_by_field_name("body")),
            doc=self.doc(node),
            parent=0,
            container=receiver,
        )

    def on_method_declaration(self, node: Node) -> Expr:
        name_node = node.child_by_field_name("name")
        receiver = [part for each in parts(node.child_by_field_name("receiver"))[:1] for part in parts(each)]
        if name_node is None or not receiver:
            return self.on_func_literal(node)
        written = receiver[-1]
        while written.type in ("pointer_type", "parenthesized_type") and parts(written):
            written = parts(written)[0]
        head, *arguments = parts(written) if written.type == "generic_type" else [written]
        owner = Name(self.text(head))
        index = self._declare_function(node, name_node, owner.name)
        self.bind(names.method_of(owner.name, self.text(name_node)), Defined(index), index, scope=0)
        self.bind(names.method_of(owner.name), None, index, scope=0)
        outer = self.open_block()
        with self.inside(index, self.file_scope):
            self.mention(owner, line_of(head))
            value = self._receiver(owner, parts(arguments[-1]) if arguments else [])
            self.read_function(index, node, [(self.text(each), value) for each in receiver[:-1]])
        self.close_block(outer)
        return None

    def _receiver(self, owner: Name, parameters: list[Node]) -> Expr:
        """Bind the receiver's names for its type's parameters, and return its value."""
        arguments = []
        for place, node in enumerate(parameters):
            parameter = Intrinsic(Operation.RECEIVER_PARAMETER, (owner, Literal("int", str(place))))
            self.bind_local(self.text(node), parameter)
            arguments.append(InstanceOf(parameter))
        return InstanceOf(Generic(owner, tuple(arguments)) if arguments else owner)

    # Types.

    def on_type_declaration(self, node: Node) -> Expr:
        for spec, span in self._specs(node):
            name_node, written = spec.child_by_field_name("name"), spec.child_by_field_name("type")
            if name_node is not None and written is not None:
                self._type(spec, span, name_node, written)
        return None

    def _type(self, spec: Node, span: Node, name_node: Node, written: Node) -> None:
        name, is_alias = self.text(name_node), spec.type == "type_alias"
        kind = (
            "type" if is_alias else {"struct_type": "struct", "interface_type": "interface"}.get(written.type, "type")
        )
        flags = Is.TYPE | Is.TYPE_ALIAS * is_alias | Is.INTERFACE * (kind == "interface")
        header = self.signature(spec) if kind == "type" else f"{self.signature(spec, written)} {kind}"
        index = self.declare(name, kind, span, name_node, flags=flags, signature=f"type {header}", doc=self.doc(span))
        self._bind_declared(name, Defined(index), index)
        symbol = self.symbols[index]
        outer = self.open_block()
        with self.inside(index):
            self.read_type_parameters(index, spec.child_by_field_name("type_parameters"))
            if kind == "struct":
                self.read_fields(index, written)
            elif kind == "interface":
                self.read_interface(index, written)
            else:
                symbol.result = self.visit(written)
                if written.type in _CONTAINERS:  # So that it gives `[]T` its `T`, when passed to a generic function.
                    symbol.bases = (type_of(symbol.result),)
        self.close_block(outer)

    # Constants and variables.

    def on_var_declaration(self, node: Node) -> Expr:
        for spec, span in self._specs(node):
            self._variables(spec, span, "variable", [])
        return None

    def on_const_declaration(self, node: Node) -> Expr:
        before: list[Expr] = []
        for spec, span in self._specs(node):
            before = self._variables(spec, span, "constant", before)
        return None

    def _variables(self, spec: Node, span: Node, kind: str, before: list[Expr]) -> list[Expr]:
        """Bind a specification's names and return their values. A bare constant repeats those `before` it."""
        name_nodes = [each for each in spec.children_by_field_name("name") if each.is_named]
        spelt = [self.text(each) for each in name_nodes]
        if self.owner:
            values = self._values(spec, len(spelt), before)
            for name, value in zip(spelt, values, strict=False):
                self.bind_local(name, value)
            self._hold_initial(spelt, self.scope)
            return values
        signature = f"{'var' if kind == 'variable' else 'const'} {self._header(spec)}"
        doc = self.doc(span)
        symbols = [
            0 if name == "_" else self.declare(name, kind, span, node, signature=signature, doc=doc)
            for name, node in zip(spelt, name_nodes, strict=True)
        ]
        with self.inside(max(symbols, key=bool, default=0)):
            values = self._values(spec, len(spelt), before)
        for name, value, index in zip(spelt, values, symbols, strict=False):
            self._bind_declared(name, value, index)
        self._hold_initial(spelt, 0)
        return values

    def _hold_initial(self, spelt: list[str], scope: int) -> None:
        if self._initial is not None:
            for binding in self.scopes[scope].names.get(spelt[0], ()):
                binding.holds = self._initial
            self._initial = None

    def _header(self, spec: Node) -> str:
        """Return a specification's first line, since a table or function may follow."""
        if spec.start_point[0] == spec.end_point[0]:
            return self.signature(spec)
        end = self.code.find(b"\n", spec.start_byte)
        return f"{one_line(self.code[spec.start_byte : end].decode(errors='replace'))}…"

    def _values(self, spec: Node, count: int, before: list[Expr]) -> list[Expr]:
        written, listed = spec.child_by_field_name("type"), spec.child_by_field_name("value")
        if written is None:
            return self.values_for(count, listed) if listed else before
        declared, values = self.visit(written), self.values_for(count, listed)
        if not self.owner and values and self.code.startswith(b"_ ", spec.start_byte):
            self._assertion(declared, values[0])
        if declared is BASIC["string"]:  # Its text is worth more than its type.
            return [value or declared for value in values]
        self._initial = values[0] if count == 1 and is_qualified(declared) else None
        return [declared] * count

    def _assertion(self, interface: Expr, value: Expr) -> None:
        """Record `var _ I = (*T)(nil)`, by which the compiler vouches for methods that are not in sight."""
        if type(value) is Fallback:
            value = value.second
        made = self.calls[value.call].callee if type(value) is Result else getattr(value, "type", None)
        if type(made) is Name:
            self.bind(names.assertions_of(made.name), interface, scope=0)
