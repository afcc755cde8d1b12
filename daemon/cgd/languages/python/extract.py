"""Python's functions and classes.

Invariant: a decorator is taken to leave what it decorates in place, bar the few whose meaning the
language fixes, such as `property`. So a call of a decorated function leads to that function.
"""

import copy
import inspect
import re

from tree_sitter import Node

from cgd.facts import (
    END,
    NONE,
    Apply,
    Bound,
    Defined,
    Edge,
    Expr,
    Facts,
    Generic,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Member,
    Name,
    Parameter,
    ParameterOf,
    Result,
    Role,
    Sequence,
    Takes,
    This,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.python.annotations import last_name, subscript_parts
from cgd.languages.python.expressions import MOST_ITEMS, builtin_of, element
from cgd.languages.python.repairs import reparsed
from cgd.languages.python.statements import Statements
from cgd.languages.walker import line_of

_ENUMS = {"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"}
_ACCESSORS = {"setter", "deleter"}
_METHOD_KINDS = {"__init__": "constructor"}
_IMPLICIT_CLASS_METHODS = {"__new__", "__init_subclass__", "__class_getitem__"}
_MOST_RETURNS = 12
_MAY_BE_DOCUMENTED = re.compile(rb"\s*(?:#|\w{0,2}[\"'])")


def extract(source: bytes, language: str) -> Facts:
    return _Definitions(source).run()


class _Definitions(Statements):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        if self.root.has_error:
            self.root = reparsed(source, self.root)
        self.scopes[0].hoists = True
        self._overloads: dict[tuple[int, str], list[int]] = {}

    def on_module(self, node: Node) -> Expr:
        self.symbols[0].doc = self._docstring(node)
        self.visit_children(node)
        for scope, name in list(self._overloads):
            self._bind_overloads(scope, name, NONE)
        self._note_exports()
        return None

    def _note_exports(self) -> None:
        lists = [binding.value for binding in self.scopes[0].names.get("__all__", ())]
        items = [item for each in lists for item in (each.items if isinstance(each, Sequence) else (None,))]
        names = [item.text for item in items if isinstance(item, Literal) and item.text]
        if lists and len(names) == len(items) and len(items) < MOST_ITEMS:
            self.notes["all"] = f" {' '.join(names)} "

    def _docstring(self, body: Node | None) -> str:
        if body is None or not _MAY_BE_DOCUMENTED.match(self.code, body.start_byte):
            return ""
        first = body.named_child(0) if body.named_child_count else None
        while first is not None and first.type == "comment":
            first = first.next_named_sibling
        if first is not None and first.type == "expression_statement":
            first = first.named_child(0)
        if first is None or first.type != "string" or first.named_child_count != 3:
            return ""
        return inspect.cleandoc(self.text(first.named_children[1]))

    def on_decorated_definition(self, node: Node) -> Expr:
        definition = node.child_by_field_name("definition")
        decorators = [
            child.named_children[0]
            for child in node.named_children
            if child.type == "decorator" and child.named_child_count
        ]
        if definition is None:
            self.visit_children(node)
        elif definition.type == "class_definition":
            self._class(definition, node, decorators)
        else:
            self._function(definition, node, decorators)
        return None

    def on_class_definition(self, node: Node) -> Expr:
        self._class(node, node, [])
        return None

    def on_function_definition(self, node: Node) -> Expr:
        self._function(node, node, [])
        return None

    def _decorate(self, index: int, decorators: list[Node]) -> None:
        """A bare decorator is a call too, though it has no brackets."""
        found: list[Expr] = []
        for node in decorators:
            if node.type in ("identifier", "attribute"):
                target, name = (self.name(node), node) if node.type == "identifier" else self._attribute(node)
                call = self.call(target, name)
                self.calls[call].arguments = (Defined(index),)
                found.append(target)
            else:
                found.append(self.visit(node))
        self.symbols[index].decorators = tuple(found)

    def _type_parameter_scope(self, node: Node, index: int) -> int:
        """Bind the parameters of `class Box[T]`, and return the scope that has them."""
        listed = node.child_by_field_name("type_parameters")
        if listed is None:
            return self.scope
        with self.inside(index, self.new_scope(index)):
            self._type_parameters(listed, index)
            return self.scope

    def _type_parameters(self, listed: Node, index: int) -> None:
        for each in listed.named_children:
            inner = each.named_children[0] if each.named_child_count else each
            name, *bounds = inner.named_children if inner.type == "constrained_type" else [inner]
            flags = Is.HIDDEN | Is.TYPE | Is.TYPE_VARIABLE
            variable = self.declare(self.text(name), "type", each, flags=flags, parent=index)
            self.bind(self.text(name), Defined(variable))
            self.symbols[variable].bases = tuple(TypeOf(self.annotation(bound)) for bound in bounds)
            self.symbols[index].type_parameters += (Defined(variable),)

    def on_type_alias_statement(self, node: Node) -> Expr:
        left, right = node.named_children[0], node.named_children[-1]
        head = left.named_children[0] if left.named_child_count else left
        name = head.named_children[0] if head.type == "generic_type" else head
        flags = Is.TYPE | Is.TYPE_ALIAS
        index = self.declare(self.text(name), "type", node, name, flags=flags, signature=self.signature(node))
        self.bind(self.text(name), Defined(index), index)
        with self.inside(index, self.new_scope(index, deferred=True)):
            if head.type == "generic_type":
                self._type_parameters(head.named_children[-1], index)
            self.symbols[index].result = self.annotation(right)
        return None

    def _outside_classes(self) -> int:
        """Return the scope that a function or class written here sees: never a class's body."""
        return self.scopes[self.scope].parent if self.holders.get(self.scope) else self.scope

    # Classes.

    def _class(self, node: Node, span: Node, decorators: list[Node]) -> None:
        name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name_node is None or body is None:
            self.visit_children(node)
            return
        name = self.text(name_node)
        index = self.declare(
            name, "class", span, name_node, flags=Is.TYPE, signature=self._header(node), doc=self._docstring(body)
        )
        with self.inside(index):
            self._decorate(index, decorators)
            header_scope = self._type_parameter_scope(node, index)
            with self.inside(scope=header_scope):
                self._bases(index, node.child_by_field_name("superclasses"))
        parent = self._outside_classes() if header_scope == self.scope else header_scope
        members = self.symbols[index].members = self.new_scope(index, parent=parent)
        self.holders[members] = index
        self._hide_earlier(name)
        self.bind(name, Defined(index), index, start=span.end_byte, until=self.block_end)
        outer = self.enclosing_class, self.receiver, self.block_end
        self.enclosing_class, self.receiver, self.block_end = index, None, END
        with self.inside(index, members):
            self.visit_children(body)
        self.enclosing_class, self.receiver, self.block_end = outer

    def _header(self, node: Node) -> str:
        for child in reversed(node.children):
            if child.type == ":":
                return self.signature(node, child)
        return self.signature(node)

    def _bases(self, index: int, listed: Node | None) -> None:
        symbol = self.symbols[index]
        variables: list[Expr] = []
        for node in listed.named_children if listed else ():
            if node.type in ("keyword_argument", "comment"):
                self.visit(node.named_children[-1] if node.named_child_count else None)
                continue
            head, arguments = subscript_parts(node) if node.type == "subscript" else (node, [])
            base = self._path(head)
            values = tuple(map(self.annotation, arguments))
            named = [value.type for value in values if isinstance(value, InstanceOf)]
            if last_name(base) in ("Generic", "Protocol"):
                variables = named + variables
                symbol.kind = "interface" if last_name(base) == "Protocol" else symbol.kind
            elif last_name(base) != "object":
                variables += named
                symbol.kind = "enum" if last_name(base) in _ENUMS else symbol.kind
                symbol.bases += (Generic(base, values) if values else base,)
                self.mention(base, line_of(node), Edge.EXTENDS, Role.TYPE)
        symbol.type_parameters = symbol.type_parameters or tuple(variables)

    # Functions.

    def _function(self, node: Node, span: Node, decorators: list[Node]) -> None:
        name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name_node is None:
            self.visit_children(node)
            return
        name = self.text(name_node)
        marks = {self.text(each).partition("(")[0].rpartition(".")[2] for each in decorators}
        is_method = bool(self.holders.get(self.scope))
        is_property = is_method and any(mark.endswith("property") or mark in _ACCESSORS for mark in marks)
        kind = "property" if is_property else _METHOD_KINDS.get(name, "method") if is_method else "function"
        flags = Is.HIDDEN | Is.OVERLOAD if "overload" in marks else Is.VIRTUAL if is_method else 0
        index = self.declare(
            name, kind, span, name_node, flags=flags, signature=self._header(node), doc=self._docstring(body)
        )
        receiver: Expr = None
        if is_method and "staticmethod" not in marks:
            receiver = This(Defined(self.enclosing_class))
            if "classmethod" in marks or "classproperty" in marks or name in _IMPLICIT_CLASS_METHODS:
                receiver = TypeOf(receiver)
            elif not is_property:
                self.symbols[index].flags |= Is.UNBOUND
        if decorators:
            with self.inside(index):
                self._decorate(index, decorators)
        self._signature_and_body(index, node, receiver, marks)
        self._bind_function(index, span, marks, is_property=is_property)

    def _bind_function(self, index: int, span: Node, marks: set[str], *, is_property: bool) -> None:
        name = self.symbols[index].name
        if "overload" in marks:
            self._overloads.setdefault((self.scope, name), []).append(index)
        elif (self.scope, name) in self._overloads:
            self._bind_overloads(self.scope, name, index)
        elif not (is_property and marks & _ACCESSORS):
            value = Apply(Defined(index)) if is_property else Defined(index)
            self._hide_earlier(name)
            self.bind(
                name, value, index, traits=Bound.DECLARED * is_property, start=span.end_byte, until=self.block_end
            )

    def _hide_earlier(self, name: str) -> None:
        """A definition that surely runs is all that other code ever sees of its name."""
        if self.block_end == END and self.scope in self.holders and name != "_":
            for earlier in self.scopes[self.scope].names.get(name, ()):
                if earlier.start != END:
                    earlier.traits |= Bound.NARROWING

    def _bind_overloads(self, scope: int, name: str, implementation: int) -> None:
        """Bind the signatures, which give results, to the symbol that calls lead to. In a stub, that is the first."""
        signatures = self._overloads.pop((scope, name))
        if implementation == NONE:
            shown = copy.copy(self.symbols[signatures[0]])
            shown.flags = 0
            implementation = self.add_symbol(shown)
        for signature in signatures:
            self.bind(name, Defined(signature), implementation, scope=scope)

    def _signature_and_body(self, index: int, node: Node, receiver: Expr, marks: set[str]) -> None:
        symbol = self.symbols[index]
        header_scope = self._type_parameter_scope(node, index)
        parent = self._outside_classes() if header_scope == self.scope else header_scope
        scope = self.new_scope(index, parent=parent, deferred=True, hoists=True)
        outer = self.receiver, self.receiver_value, self.block_end, self.yields
        with self.inside(index, header_scope):
            self._parameters(index, node.child_by_field_name("parameters"), scope, receiver, None)
            annotation = node.child_by_field_name("return_type")
            declared = self.annotation(annotation)
        self.block_end, self.yields = END, []
        with self.inside(index, scope) as returns:
            for child in node.named_children:
                if child.type == "block" or child.is_error:
                    self.visit_children(child)
        is_async = node.children[0].type == "async"
        if self.yields:
            declared = declared or builtin_of("AsyncGenerator" if is_async else "Generator", either(self.yields))
        elif annotation is None:
            declared = either(returns[:_MOST_RETURNS])
        else:
            symbol.returned = either(returns[:_MOST_RETURNS])
        if marks & {"contextmanager", "asynccontextmanager"}:
            declared = builtin_of("ContextManager", element(declared, asynchronous=is_async))
        elif is_async and not self.yields:
            declared = builtin_of("Awaitable", declared)
        symbol.result = declared
        self.receiver, self.receiver_value, self.block_end, self.yields = outer

    def _parameters(self, index: int, listed: Node | None, scope: int, receiver: Expr, expected: Expr) -> None:
        found: list[Parameter] = []
        keyword_only = 0
        for node in listed.named_children if listed else ():
            if node.type == "positional_separator":
                for earlier in found:
                    earlier.takes |= Takes.POSITION_ONLY
            elif node.type == "keyword_separator":
                keyword_only = Takes.KEYWORD_ONLY
            elif node.type != "comment":
                parameter, value = self._parameter(node)
                if receiver is not None and not parameter.takes & (Takes.REST | Takes.KEYWORDS):
                    self.receiver, self.receiver_value = parameter.name, receiver
                    self.bind(parameter.name, receiver, scope=scope)
                    receiver = None
                    continue
                if parameter.name == self.receiver:
                    self.receiver = None
                self.bind(parameter.name, value or (expected and ParameterOf(expected, len(found))), scope=scope)
                if parameter.type is not None:
                    self._declared[scope, parameter.name] = value
                parameter.takes |= keyword_only
                keyword_only |= Takes.KEYWORD_ONLY if parameter.takes & Takes.REST else 0
                found.append(parameter)
                receiver = None
        self.symbols[index].parameters = tuple(found)

    def _parameter(self, node: Node) -> tuple[Parameter, Expr]:
        """Return a parameter, and the value that its name has."""
        if node.type == "identifier":
            return Parameter(self.text(node)), None
        head = node if "splat" in node.type or not node.named_child_count else node.named_children[0]
        declared = self.annotation(node.child_by_field_name("type"))
        default_node = node.child_by_field_name("value")
        default = self.visit(default_node)
        name = self.text(head).lstrip("* ")
        if head.type == "list_splat_pattern":
            return Parameter(name, declared, Takes.REST), builtin_of("tuple", declared)
        if head.type == "dictionary_splat_pattern":
            return Parameter(name, declared, Takes.KEYWORDS), builtin_of("dict", Literal("str"), declared)
        value = declared or (Intrinsic("default", (default,)) if isinstance(default, Result | Name | Member) else None)
        return Parameter(name, declared, Takes.OPTIONAL if default_node else 0), value

    def on_lambda(self, node: Node) -> Expr:
        expected, self.expected = self.expected, None
        index = self.declare("lambda", "function", node, flags=Is.HIDDEN)
        scope = self.new_scope(index, parent=self._outside_classes(), deferred=True)
        receiver = self.receiver
        self._parameters(index, node.child_by_field_name("parameters"), scope, None, expected)
        with self.inside(index, scope):
            self.symbols[index].result = self.visit_field(node, "body")
        self.receiver = receiver
        return Defined(index)
