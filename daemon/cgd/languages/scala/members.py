"""Scala's methods, values and annotations.

Invariant: a method takes its first parameter list, and returns a hidden function for each further
one that is not implicit. A method with no list is bound as its result, as a value is.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from cgd.facts import NONE, Apply, Bound, Defined, Expr, Is, Parameter, Role, Takes
from cgd.languages.java.words import CONSTRUCTOR
from cgd.languages.jvm.declarations import TOP, Header, builtin_type, children
from cgd.languages.jvm.words import NO_LIST, TERM
from cgd.languages.scala.patterns import Patterns
from cgd.languages.typed import child_of_type
from cgd.languages.walker import parts


def is_implicit(parameters: Node) -> bool:
    return child_of_type(parameters, "implicit", "using") is not None


def as_variable(parameter: Parameter) -> Expr:
    return builtin_type("Seq", parameter.type) if parameter.takes & Takes.REST else parameter.type


class Members(Patterns):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._extension: tuple[int, Expr, int] = (NONE, None, NONE)
        """The symbol whose methods extend a type, a value of that type, and the `home` that offers them."""

    def header(self, node: Node) -> Header:
        modifiers = child_of_type(node, "modifiers")
        words = [self.text(each) for each in modifiers.children] if modifiers else []
        words += [each.type for each in node.children if each.type in ("case", "opaque")]
        if self.home == TOP and "private" in words:  # It is private to the package.
            words.remove("private")
        first = next((each for each in node.children if each.type != "annotation" and not each.is_extra), node)
        return Header(tuple(words), children(node, "annotation"), first.start_byte)

    def on_annotation(self, node: Node) -> Expr:
        name, arguments = node.child_by_field_name("name"), node.child_by_field_name("arguments")
        named = self.type_name(name) if name else None
        if arguments is None:
            return named
        result = self.annotation_call(named, node)
        self.pass_arguments(result.call, arguments)
        return result

    # Methods.

    def on_function_definition(self, node: Node) -> Expr:
        name, body, header = node.child_by_field_name("name"), node.child_by_field_name("body"), self.header(node)
        if name is None:
            self.visit_children(node)
            return None
        lists = [each for each in children(node, "parameters") if not is_implicit(each)]
        is_constructor = self.text(name) == "this"
        kind = "constructor" if is_constructor else "function" if self.home in (TOP, NONE) else "method"
        header = header._replace(words=header.words + ("abstract",) * (body is None) + (NO_LIST,) * (not lists))
        flags = Is.OVERLOAD | (0 if is_constructor else self.member_flags(header))
        index = self.declare_named(kind, node, name, header, body.start_byte if body else node.end_byte, flags)
        if is_constructor:
            self.define(CONSTRUCTOR, Defined(index), index, Role.CALLABLE, Bound.PRIVATE)
        else:
            self._define_term(index, Defined(index) if lists else Apply(Defined(index)))
        with self.block(index):
            self._function(index, node, body)
        return None

    on_function_declaration = on_function_definition

    def _function(self, index: int, node: Node, body: Node | None) -> None:
        symbol = self.symbols[index]
        self.declare_type_parameters(node)
        # An override inherits the default values.
        takes = Takes.OPTIONAL if "override" in symbol.modifiers else 0
        bound = [(each, self.bind_parameters(each, takes)) for each in children(node, "parameters")]
        lists = [parameters for each, parameters in bound if not is_implicit(each)]
        declared = self.declared_type(node.child_by_field_name("return_type"))
        value = self.value(body, declared)
        symbol.result = declared or value
        for parameters in reversed(lists[1:]):
            further = self.hidden("parameters")
            self.symbols[further].parameters, self.symbols[further].result = parameters, symbol.result
            symbol.result = Defined(further)
        symbol.parameters = lists[0] if lists else ()

    def bind_parameters(self, node: Node, takes: int = 0) -> tuple[Parameter, ...]:
        parameters = tuple(self.parameter(each, takes) for each in children(node, "parameter"))
        for each in parameters:
            self.bind(each.name, as_variable(each), roles=TERM)
        return parameters

    def parameter(self, node: Node, takes: int = 0) -> Parameter:
        name, written, default = (node.child_by_field_name(each) for each in ("name", "type", "default_value"))
        declared = self.declared_type(written)
        self.value(default, declared)
        takes |= Takes.REST * bool(written and written.type == "repeated_parameter_type")
        return Parameter(self.identifier(name) if name else "", declared, takes | Takes.OPTIONAL * bool(default))

    def class_parameter(self, node: Node, *, is_public: bool) -> Parameter:
        """Each is a field, though private unless it is marked or belongs to a case class."""
        name, written, header = node.child_by_field_name("name"), node.child_by_field_name("type"), self.header(node)
        if name is None:
            return self.parameter(node)
        if not is_public and not child_of_type(node, "val", "var"):
            header = header._replace(words=(*header.words, "private"))
        index = self.declare_named("field", node, name, header, (written or node).end_byte, self.member_flags(header))
        with self.inside(index):
            parameter = self.parameter(node)
        self.define(parameter.name, as_variable(parameter), index, TERM)
        return parameter

    # Extensions.

    @contextmanager
    def extending(self, owner: int, subject: Expr, home: int) -> Iterator[None]:
        outer, self._extension = self._extension, (owner, subject, home)
        yield
        self._extension = outer

    def _define_term(self, index: int, value: Expr) -> None:
        symbol, own_home = self.symbols[index], self.home
        owner, subject, home = self._extension
        if owner != self.owner or subject is None:
            self.define(symbol.name, value, index, TERM)
            return
        if home != own_home:  # An implicit class's method is its member too.
            self.define(symbol.name, value, index, TERM)
        symbol.subject, self.home = subject, home
        self.define(symbol.name, value, index, Role.EXTENSION)
        self.home = own_home

    def on_extension_definition(self, node: Node) -> Expr:
        with self.inside(self.hidden("extension")):
            self.scope = self.new_scope()
            self.declare_type_parameters(node)
            bound = [(each, self.bind_parameters(each)) for each in children(node, "parameters")]
            scope = self.scope
        extended = [parameters[0].type for each, parameters in bound if parameters and not is_implicit(each)]
        home = self.scope if self.home == NONE else self.home
        outer, self.home = self.home, home
        with self.inside(scope=scope), self.extending(self.owner, extended[0] if extended else None, home):
            for each in node.children_by_field_name("body"):
                for member in parts(each) if each.type.endswith(("block", "body")) else (each,):
                    self.visit(member)
        self.home = outer
        return None

    # Values.

    def on_val_definition(self, node: Node) -> Expr:
        pattern, initial = node.child_by_field_name("pattern"), node.child_by_field_name("value")
        names = node.children_by_field_name("name") if pattern is None else [pattern]
        names = [each for part in names for each in (parts(part) if part.type == "identifiers" else (part,))]
        names = [each for each in names if each.is_named]
        is_plain = all(each.type.endswith("identifier") for each in names)
        if self.home == NONE or not is_plain or not names:
            value = self._typed_value(node, initial)
            for name, each in [(name, value) for name in names] if is_plain else self.variables(pattern, value):
                if self.home == NONE:
                    self.bind(self.identifier(name), each, roles=TERM)
                else:
                    self._define_term(self._declare_value(node, name, initial), each)
            return None
        indexes = [self._declare_value(node, name, initial) for name in names]
        with self.inside(indexes[-1]):
            value = self._typed_value(node, initial)
        for index in indexes:
            self._define_term(index, value)
        return None

    on_var_definition = on_val_declaration = on_var_declaration = on_val_definition

    def _declare_value(self, node: Node, name: Node, initial: Node | None) -> int:
        header = self.header(node)
        kind, end = "variable" if self.home == TOP else "field", initial.start_byte if initial else node.end_byte
        return self.declare_named(kind, node, name, header, end, self.member_flags(header))

    def _typed_value(self, node: Node, initial: Node | None) -> Expr:
        declared = self.declared_type(node.child_by_field_name("type"))
        with self.block():
            value = self.value(initial, declared)
        return declared or value
