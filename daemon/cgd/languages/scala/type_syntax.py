"""Scala's types as they are written.

Invariant: a type becomes the expression for a value of it. `A with B` has both types, and a union,
a structural type or a match type is unknown.
"""

from tree_sitter import Node

from cgd.facts import Defined, Edge, Expr, Generic, InstanceOf, Intrinsic, Member, Role, This
from cgd.languages.jvm.declarations import all_of, builtin_type
from cgd.languages.jvm.expressions import CommonExpressions
from cgd.languages.typed import child_of_type
from cgd.languages.walker import line_of, parts

_NAMED = ("type_identifier", "stable_type_identifier", "generic_type", "projected_type")
_WRAPPED = ("lazy_parameter_type", "repeated_parameter_type", "annotated_type")
_PARAMETER_NAMES = ("identifier", "operator_identifier")


class TypeSyntax(CommonExpressions):
    def declared_type(self, node: Node | None) -> Expr:
        if node is None:
            return None
        kind, inner = node.type, parts(node)
        if kind in _NAMED:
            return self._partial_function(node) or InstanceOf(self.type_name(node))
        if kind == "singleton_type":
            return self.this_type() if self.text(node).startswith("this") else self.visit(inner[0])
        if kind == "function_type":
            return self._function_type(node)
        types = [self.declared_type(each) for each in inner]
        if kind in _WRAPPED or (kind == "tuple_type" and len(types) == 1):
            return types[0] if types else None
        if kind == "tuple_type":
            return builtin_type(f"Tuple{len(types)}", *types)
        is_both = kind == "compound_type" or (kind == "infix_type" and self.text(inner[1]) == "&")
        return all_of(*types) if is_both else None

    def this_type(self) -> Expr:
        return This(Defined(self.types[-1])) if self.types else None

    def _function_type(self, node: Node) -> Expr:
        listed = node.child_by_field_name("parameter_types")
        written = parts(listed) if listed else []
        if len(written) == 1 and written[0].type == "tuple_type" and listed and not child_of_type(listed, "("):
            written = parts(written[0])
        result = self.declared_type(node.child_by_field_name("return_type"))
        return self.function_type([self.declared_type(each) for each in written], result)

    def _partial_function(self, node: Node) -> Expr:
        if node.type != "generic_type" or not self.code.startswith(b"PartialFunction[", node.start_byte):
            return None
        *parameters, result = self.type_arguments(node) or (None,)
        return self.function_type(parameters, result)

    def type_name(self, node: Node, edge: int | None = Edge.REFERENCES) -> Expr:
        """Return a class itself, with its arguments, and mention it by an edge of some kind."""
        inner = parts(node)
        named: Expr
        if node.type in ("type_identifier", "identifier"):
            named = self.free_name(self.identifier(node))
        elif node.type == "generic_type":
            named, arguments = self.type_name(inner[0], edge), self.type_arguments(node)
            return Generic(named, arguments) if any(arguments) else named
        elif node.type in ("stable_type_identifier", "stable_identifier", "projected_type"):
            named = Member(self._path(inner[0]), self.identifier(inner[-1]))
        else:
            return self.type_name(inner[0], edge) if node.type == "annotated_type" else None
        if edge is not None:
            self.mention(named, line_of(node), edge, Role.TYPE)
        return named

    def _path(self, node: Node) -> Expr:
        """Return what stands before a dot in a type: a package, an object or a value."""
        if node.type == "identifier":
            return Intrinsic("read", (self.free_name(self.identifier(node)),))
        return self.type_name(node, None)

    def type_arguments(self, node: Node) -> tuple[Expr, ...]:
        listed = node.child_by_field_name("type_arguments")
        return tuple(map(self.declared_type, parts(listed))) if listed else ()

    def declare_type_parameters(self, declaration: Node) -> None:
        listed = child_of_type(declaration, "type_parameters")
        written = [
            each
            for part in (parts(listed) if listed else ())
            for each in (parts(part) if part.type.endswith("variant_type_parameter") else (part,))
        ]
        variables = self.type_variables([each for each in written if each.type in _PARAMETER_NAMES])
        index = 0
        for each in written:
            if each.type in _PARAMETER_NAMES:
                index = variables[self.identifier(each)]
            elif each.type == "upper_bound" and index:
                self.symbols[index].bases = self.bounds(each)
            elif each.type.endswith("_bound"):
                self.declared_type(each.child_by_field_name("type"))

    def bounds(self, node: Node) -> tuple[Expr, ...]:
        bound = self.declared_type(node.child_by_field_name("type"))
        return tuple(each.type for each in getattr(bound, "options", (bound,)) if isinstance(each, InstanceOf))

    def on_type_identifier(self, node: Node) -> Expr:
        return self.declared_type(node)

    on_stable_type_identifier = on_generic_type = on_type_identifier
