"""Kotlin's functions, properties and annotations.

Invariant: an extension is bound in `Role.EXTENSION`, with its receiver as `subject`. A property
also gets the accessors by which Java knows it.
"""

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Apply,
    Bound,
    Calling,
    Concat,
    Defined,
    Expr,
    InRole,
    Intrinsic,
    Is,
    Literal,
    Parameter,
    Role,
    Takes,
)
from cgd.languages.java.words import CONSTRUCTOR
from cgd.languages.jvm.declarations import TOP, Header, builtin_type, children
from cgd.languages.jvm.words import FOR_JAVA, TERM
from cgd.languages.kotlin.statements import VARIABLES, Statements
from cgd.languages.kotlin.type_syntax import TYPES
from cgd.languages.typed import child_of_type
from cgd.languages.walker import last_line_of, parts

_ACCESSORS = ("getter", "setter")


def _after(node: Node, token: str) -> Node | None:
    """Return the expression that follows one of a node's own tokens."""
    found = child_of_type(node, token)
    while found is not None and (not found.is_named or found.is_extra):
        found = found.next_sibling
    return found


def _accessors_of(node: Node) -> list[Node]:
    """An accessor on a line of its own is parsed as the property's sibling."""
    found = children(node, *_ACCESSORS)
    after = node.next_named_sibling
    while after is not None and (after.type in _ACCESSORS or after.is_extra):
        found += [] if after.is_extra else [after]
        after = after.next_named_sibling
    return found


class Members(Statements):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.initializing = NONE
        """The scope of the primary constructor's parameters, which only initializers see."""

    def header(self, node: Node) -> Header:
        modifiers = child_of_type(node, "modifiers")
        inner = parts(modifiers) if modifiers else []
        words = [each for each in inner if each.type != "annotation"]
        start = words[0].start_byte if words else modifiers.end_byte if modifiers else node.start_byte
        return Header(tuple(map(self.text, words)), children(modifiers, "annotation"), start)

    def on_annotation(self, node: Node) -> Expr:
        invocation = child_of_type(node, "constructor_invocation")
        written = child_of_type(invocation or node, "user_type")
        named = self.type_name(written) if written else None
        if invocation is None:
            return named
        result = self.annotation_call(named, node)
        self.pass_arguments(result.call, child_of_type(invocation, "value_arguments"))
        return result

    # Functions.

    def on_function_declaration(self, node: Node) -> Expr:
        name, body, header = (
            child_of_type(node, "simple_identifier"),
            child_of_type(node, "function_body"),
            self.header(node),
        )
        if name is None:
            self.visit_children(node)
            return None
        if body is None and self.symbols[self.owner].flags & Is.INTERFACE:
            header = header._replace(words=(*header.words, "abstract"))
        kind = "function" if self.home in (TOP, NONE) else "method"
        end = body.start_byte if body else node.end_byte
        index = self.declare_named(kind, node, name, header, end, Is.OVERLOAD | self.member_flags(header))
        is_extension = child_of_type(node, "receiver_type") is not None
        if is_extension:
            self.symbols[index].flags |= Is.UNBOUND
        self.define(self.identifier(name), Defined(index), index, Role.EXTENSION if is_extension else Role.CALLABLE)
        self._function(index, node, body)
        return None

    def on_anonymous_function(self, node: Node) -> Expr:
        index = self.declare("lambda", "function", node, flags=Is.HIDDEN)
        self._function(index, node, child_of_type(node, "function_body"))
        return Defined(index)

    def _function(self, index: int, node: Node, body: Node | None) -> None:
        symbol, outer = self.symbols[index], self.receivers
        with self.block(index):
            self._enter_receiver(index, node)
            # An override inherits the default values, and may not repeat them.
            takes = Takes.OPTIONAL if "override" in symbol.modifiers else 0
            symbol.parameters = self._parameters(child_of_type(node, "function_value_parameters"), takes)
            symbol.result = self.type_in(node)
            value = self._body(body, symbol.result)
            symbol.result = symbol.result or value
        self.receivers = outer

    def _enter_receiver(self, index: int, node: Node) -> None:
        symbol = self.symbols[index]
        self.declare_type_parameters(node)
        symbol.subject = self.type_in(child_of_type(node, "receiver_type"))
        if symbol.subject is not None:
            self.scope = self.new_scope()
            self.add_receiver(symbol.subject, symbol.name)

    def _body(self, body: Node | None, wanted: Expr) -> Expr:
        """Return the value of an expression body."""
        if body is not None and child_of_type(body, "="):
            return self.value(_after(body, "="), wanted)
        self.visit(body)
        return None

    def _parameters(self, node: Node | None, takes: int = 0) -> tuple[Parameter, ...]:
        found: list[Parameter] = []
        is_rest = False
        for each in parts(node) if node else ():
            if each.type == "parameter_modifiers":
                is_rest = any(self.text(word) == "vararg" for word in each.named_children)
                self.visit_children(each)
            elif each.type == "parameter":
                found.append(self.parameter(each, takes | Takes.REST * is_rest))
                is_rest = False
            elif found and not each.is_error:
                found[-1].takes |= Takes.OPTIONAL
                self.value(each, found[-1].type)
        return tuple(found)

    def parameter(self, node: Node, takes: int) -> Parameter:
        name = child_of_type(node, "simple_identifier")
        parameter = Parameter(self.identifier(name) if name else "", self.type_in(node), takes)
        self.bind(parameter.name, _as_variable(parameter), roles=TERM)
        return parameter

    def on_secondary_constructor(self, node: Node) -> Expr:
        keyword, listed = child_of_type(node, "constructor"), child_of_type(node, "function_value_parameters")
        if keyword is None or listed is None or not self.types:
            self.visit_children(node)
            return None
        index = self.declare_named("constructor", node, keyword, self.header(node), listed.end_byte, Is.OVERLOAD)
        self.define(CONSTRUCTOR, Defined(index), index, Role.CALLABLE, Bound.PRIVATE)
        with self.block(index):
            self.symbols[index].parameters = self._parameters(listed)
            if delegation := child_of_type(node, "constructor_delegation_call"):
                own = Defined(self.types[-1])
                callee = own if child_of_type(delegation, "this") else Intrinsic("superclass", (own,))
                self.delegate(callee, delegation)
            self.visit(child_of_type(node, "statements"))
        return None

    def delegate(self, made: Expr, node: Node) -> None:
        """Call a constructor on behalf of another."""
        call = self.call(InRole(made, Role.TYPE), node, Calling.DELEGATE)
        self.pass_arguments(call, child_of_type(node, "value_arguments"))

    def on_anonymous_initializer(self, node: Node) -> Expr:
        with self.inside(scope=self.initializing):
            self.visit_children(node)
        return None

    # Properties.

    def class_parameter(self, node: Node) -> Parameter:
        header, name, default = self.header(node), child_of_type(node, "simple_identifier"), _after(node, "=")
        takes = Takes.REST * ("vararg" in header.words) | Takes.OPTIONAL * (default is not None)
        if name is None or not child_of_type(node, "binding_pattern_kind"):
            self.visit(child_of_type(node, "modifiers"))
            parameter = self.parameter(node, takes)
            self.value(default, parameter.type)
            return parameter
        end = (child_of_type(node, *TYPES) or node).end_byte
        index = self.declare_named("field", node, name, header, end, self.member_flags(header))
        with self.inside(index):
            parameter = Parameter(self.identifier(name), self.type_in(node), takes)
            self.value(default, parameter.type)
        self.bind(parameter.name, _as_variable(parameter), index, roles=TERM)
        self._define_property(index, node, _as_variable(parameter))
        return parameter

    def on_property_declaration(self, node: Node) -> Expr:
        variable = child_of_type(node, *VARIABLES)
        name = variable and child_of_type(variable, "simple_identifier")
        # A script's statements and variables stand at the top level too.
        if self.home == NONE or variable is None or name is None:
            self.visit(child_of_type(node, "modifiers"))
            declared = self.type_in(variable)
            self.bind_variables(variable, self._initial_value(node, declared), node.end_byte)
            return None
        header, accessors = self.header(node), _accessors_of(node)
        is_computed = any(child_of_type(each, "function_body") for each in accessors)
        kind = "property" if is_computed else "variable" if self.home == TOP else "field"
        kind, end = ("constant", node.end_byte) if "const" in header.words else (kind, variable.end_byte)
        index = self.declare_named(kind, node, name, header, end, self.member_flags(header))
        self.symbols[index].end_line = last_line_of((accessors or [node])[-1])
        outer = self.receivers
        with (
            self.inside(scope=NONE if accessors and not child_of_type(node, "=") else self.initializing),
            self.block(index),
        ):
            self._enter_receiver(index, node)
            declared = self.type_in(variable)
            initial = self._initial_value(node, declared)
            computed = [self._accessor(each, declared or initial) for each in accessors]
        self.receivers = outer
        is_text = kind == "constant" and isinstance(initial, Literal | Concat)
        self._define_property(
            index, node, initial if is_text else declared or initial or next(filter(None, computed), None)
        )
        return None

    def _initial_value(self, node: Node, declared: Expr) -> Expr:
        if delegate := child_of_type(node, "property_delegate"):
            return Apply(self.member(self.on_parenthesized_expression(delegate), "getValue"))
        return self.value(_after(node, "="), declared)

    def _accessor(self, node: Node, declared: Expr) -> Expr:
        with self.block():
            self.visit(child_of_type(node, "modifiers"))
            self.bind("field", declared, roles=TERM)
            self.bind_variables(child_of_type(node, "parameter_with_optional_type"), declared)
            value = self._body(child_of_type(node, "function_body"), declared)
        return value if node.type == "getter" else None

    def on_getter(self, node: Node) -> Expr:
        """It was visited with its property."""
        return None

    on_setter = on_getter

    def _define_property(self, index: int, node: Node, value: Expr) -> None:
        symbol = self.symbols[index]
        self.define(symbol.name, value, index, Role.EXTENSION if symbol.subject else TERM)
        if symbol.subject or symbol.kind == "constant" or "private" in symbol.modifiers:
            return
        is_flag = symbol.name.startswith("is") and symbol.name[2:3].isupper()
        stem = symbol.name[2:] if is_flag else symbol.name[:1].upper() + symbol.name[1:]
        self._for_java(symbol.name if is_flag else f"get{stem}", index, (), value)
        if (keyword := child_of_type(node, "binding_pattern_kind")) and child_of_type(keyword, "var"):
            self._for_java(f"set{stem}", index, (Parameter(symbol.name, value),), None)

    def _for_java(self, name: str, about: int, parameters: tuple[Parameter, ...], result: Expr) -> None:
        index = self.implied_method(name, about, parameters, result)
        self.symbols[index].modifiers += (FOR_JAVA,)
        # Java reaches a top-level one through the file's class, and not through the package.
        self.bind(name, Defined(index), index, scope=self.home, roles=Role.CALLABLE)


def _as_variable(parameter: Parameter) -> Expr:
    return builtin_type("Array", parameter.type) if parameter.takes & Takes.REST else parameter.type
