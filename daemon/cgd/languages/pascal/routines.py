"""Routines: declared in one place, implemented in another.

Invariant: a routine and its implementation are one symbol. It has the declaration's doc and
parameters, and the implementation's lines, since those hold its calls.
"""

# ruff: noqa: N802  (Handlers are named after the grammar's nodes.)

import re

from tree_sitter import Node

from cgd.facts import NONE, Defined, Expr, Is, Parameter, Role, Takes, This, TypeOf
from cgd.languages.pascal.expressions import fields, parts_of
from cgd.languages.pascal.repairs import Span
from cgd.languages.pascal.statements import Statements
from cgd.languages.pascal.vocabulary import CONSTRUCTOR, GENERIC, GIVES_VALUE, OVERRIDE
from cgd.languages.walker import last_line_of, line_of

AS_VALUE = Role.VALUE | Role.CALLABLE
_VIRTUAL = frozenset({"kVirtual", "kDynamic", "kOverride", "kAbstract"})
_BRACES = re.compile(r"^[ \t]*(?:\{(?!\$)|\(\*)\s*|\s*(?:\}|\*\))$|</?(?:summary|remarks|para)>", re.MULTILINE)
_TEST_ATTRIBUTES = frozenset({"test", "testcase"})


class Routines(Statements):
    def __init__(self, parsed: bytes, lost: list[Span]) -> None:
        super().__init__(parsed)
        self._lost = lost
        self._yielding: set[int] = set()
        """The symbols of branches that lose to another, which a namesake displaces."""
        self._unimplemented: dict[tuple[int, str], list[int]] = {}
        self._headers: dict[int, Node] = {}
        self.inner_scopes: dict[int, int] = {}
        """By symbol, the scope that its body's names start from."""
        self.type_paths: dict[tuple[int, str], int] = {}
        """The types, by the symbol that they are declared in and their key."""

    def is_lost(self, node: Node) -> bool:
        return any(start <= node.start_byte < end for start, end in self._lost)

    def doc(self, node: Node) -> str:
        return " ".join(_BRACES.sub("", self.comment_above(node)).split())

    def is_in_type(self) -> bool:
        return bool(self.symbols[self.owner].flags & Is.TYPE)

    def publish(self, key: str, value: Expr, index: int, node: Node, roles: int = AS_VALUE) -> None:
        """Bind a declaration, unless its namesake in another branch of a condition wins."""
        scope = self.symbols[self.owner].members if self.is_in_type() else self.scope
        rivals = self.scopes[scope].names.get(key, [])
        if index != NONE and self.is_lost(node):
            self._yielding.add(index)
            if rivals and not self.symbols[index].flags & Is.OVERLOAD:
                return
        elif rivals:
            rivals[:] = [each for each in rivals if each.symbol not in self._yielding]
        self.bind(key, value, index, scope=scope, roles=roles)

    def generic_name(self, node: Node) -> tuple[Node, list[Node]]:
        """Split `TList<T>` into the node of its name and those of its parameters' declarations."""
        if node.type != "genericTpl":
            return node, []
        return node.child_by_field_name("entity") or node, parts_of(node.child_by_field_name("args"))

    def generic_key(self, node: Node) -> str:
        name, groups = self.generic_name(node)
        count = sum(len(fields(group, "name")) for group in groups)
        return f"{self.key(name)}{GENERIC}{count}" if count else self.key(name)

    def type_parameters(self, index: int, groups: list[Node]) -> None:
        for group in groups:
            bound = self.value_of(group.child_by_field_name("type"))
            for name in fields(group, "name"):
                variable = self.declare(self.key(name), "type", name, flags=Is.HIDDEN | Is.TYPE | Is.TYPE_VARIABLE)
                self.symbols[variable].bases = (TypeOf(bound),) if bound else ()
                self.symbols[index].type_parameters += (Defined(variable),)
                self.bind(self.key(name), Defined(variable))

    def decorate(self, index: int, node: Node) -> None:
        written = [each for part in node.named_children if part.type == "rttiAttributes" for each in parts_of(part)]
        for attribute in written:
            name = attribute.child_by_field_name("entity") or attribute
            self.symbols[index].decorators += (self.attribute(name, attribute.child_by_field_name("args")),)
            if self.key(name) in _TEST_ATTRIBUTES:
                self.symbols[index].flags |= Is.TEST

    def on_declProc(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        if name is not None and name.type != "genericDot":
            index = self._declare_routine(node, node, name)
            self._unimplemented.setdefault((self.owner, self.generic_key(name)), []).append(index)
        elif alias := node.child_by_field_name("assign"):  # `procedure IList.Add = Append`
            self.refer(next(iter(parts_of(alias)), None))
        return None

    def _declare_routine(self, span: Node, header: Node, written: Node, *, binds: bool = True) -> int:
        name, groups = self.generic_name(written)
        words = {each.type for each in header.children}
        words |= {word.type for each in fields(header, "attribute") for word in each.children}
        kind = CONSTRUCTOR if "kConstructor" in words else "method" if self.is_in_type() else "function"
        is_virtual = words & _VIRTUAL or self.symbols[self.owner].flags & Is.INTERFACE
        flags = Is.VIRTUAL * bool(is_virtual) | Is.OVERLOAD * bool(words & {"kOverload", "kOperator"})
        first = next((each for each in header.children if each.type != "rttiAttributes"), header)
        signature = self.signature_between(first.start_byte, header.end_byte)
        index = self.declare(
            self.spelling(name), kind, span, name, flags=flags, signature=signature, doc=self.doc(span)
        )
        symbol = self.symbols[index]
        gives_value = bool(words & {"kFunction", "kConstructor"})
        modifiers = [OVERRIDE] * ("kOverride" in words) + [GIVES_VALUE] * gives_value
        symbol.modifiers = (self._parameter_types(header), *modifiers)
        self._headers[index] = header
        self.inner_scopes[index] = self.new_scope(index) if groups else self.scope
        with self.inside(index if span is not header else NONE, self.inner_scopes[index]):
            self.type_parameters(index, groups)
            self.decorate(index, header)
            self.signature_of(index, header)
        if kind == CONSTRUCTOR and self.is_in_type():
            symbol.result = This(Defined(self.owner))
        is_initialiser = "kClass" in words and words & {"kConstructor", "kDestructor"}  # Nothing can call it.
        for key in dict.fromkeys((self.key(name), self.generic_key(written))) if binds and not is_initialiser else ():
            self.publish(key, Defined(index), index, span)
        return index

    def signature_of(self, index: int, header: Node) -> None:
        parameters = []
        for group in parts_of(header.child_by_field_name("args")):
            declared = self.value_of(group.child_by_field_name("type"))
            default = group.child_by_field_name("defaultValue")
            self.visit(default)
            takes = Takes.OPTIONAL if default else 0
            parameters += [Parameter(self.spelling(name), declared, takes) for name in fields(group, "name")]
        self.symbols[index].parameters = tuple(parameters)
        self.symbols[index].result = self.value_of(next(iter(fields(header, "type")), None))

    def _parameter_types(self, header: Node) -> str:
        """Return what tells overloads apart."""
        groups = parts_of(header.child_by_field_name("args"))
        types = [self.key(each) for group in groups for each in fields(group, "type") * len(fields(group, "name"))]
        return "".join(";".join(types).split())

    def on_declProcRef(self, node: Node) -> Expr:
        index = self.declare("", "function", node, flags=Is.HIDDEN)
        self.signature_of(index, node)
        return Defined(index)

    def on_lambda(self, node: Node) -> Expr:
        index = self.declare("", "function", node, flags=Is.HIDDEN)
        self.signature_of(index, node)
        self._body(index, node, self.scope)
        return Defined(index)

    def on_defProc(self, node: Node) -> Expr:
        header = node.child_by_field_name("header")
        written = header and header.child_by_field_name("name")
        if header is None or written is None:
            return None
        path = self._dotted(written)
        owner = self._owner(path[:-1])
        index = self._declaration(owner, header, path[-1]) if owner != NONE else NONE
        if index != NONE:
            self._join(index, node, header, path[-1])
        else:
            holder = owner if owner != NONE else self.owner
            is_new = len(path) == 1 and not self._is_repeat(header, path[0])
            scope = self.inner_scopes.get(owner, self.scope) if path[1:] else self.scope  # An enum has no scope.
            with self.inside(holder, scope):
                index = self._declare_routine(node, header, path[-1], binds=is_new)
        outer = self.this, self.routine
        self.routine = index
        if len(path) > 1:
            self._method_body(index, node, owner, is_static=any(each.type == "kClass" for each in header.children))
        else:
            self._body(index, node, self.scope)
        self.this, self.routine = outer
        return None

    def _is_repeat(self, header: Node, name: Node) -> bool:
        return self.is_lost(header) and (self.owner, self.generic_key(name)) in self._unimplemented

    def _dotted(self, node: Node) -> list[Node]:
        return [one for part in parts_of(node) for one in self._dotted(part)] if node.type == "genericDot" else [node]

    def _owner(self, path: list[Node]) -> int:
        owner = 0 if path else self.owner
        for part in path:
            owner = self.type_paths.get((owner, self.generic_key(part)), NONE)
        return owner

    def _declaration(self, owner: int, header: Node, name: Node) -> int:
        waiting = self._unimplemented.get((owner, self.generic_key(name)), [])
        words = {each.type for each in header.children} & {"kClass", "kConstructor", "kDestructor"}
        alike = [each for each in waiting if words <= {word.type for word in self._headers[each].children}]
        alike.sort(key=lambda each: (each in self._yielding) != self.is_lost(header))
        types = self._parameter_types(header)
        same = [each for each in alike if self.symbols[each].modifiers[0] == types]
        found = same or [each for each in alike if len(alike) == 1 or not self.symbols[each].flags & Is.OVERLOAD]
        if not found:
            return NONE
        waiting.remove(found[0])
        return found[0]

    def _join(self, index: int, node: Node, header: Node, name: Node) -> None:
        symbol = self.symbols[index]
        symbol.start_line, symbol.end_line, symbol.name_line = line_of(node), last_line_of(node), line_of(name)
        symbol.doc = symbol.doc or self.doc(node)
        declared = symbol.parameters, symbol.result
        with self.inside(index, self.inner_scopes[index]):
            self.signature_of(index, header)  # For the types that it mentions.
        symbol.parameters, symbol.result = declared

    def _method_body(self, index: int, node: Node, owner: int, *, is_static: bool) -> None:
        scope = self.new_scope(index, deferred=True)
        self.this = None
        if owner != NONE:
            own = This(Defined(owner))
            self.this = self.symbols[owner].subject or own
            self.scopes[scope].opens = tuple(dict.fromkeys((own, self.this, *self._outer_types(owner))))
            self._repeat_type_parameters(owner, scope)
        self.local_scopes.add(scope)
        self.bind("self", self.this and (TypeOf(self.this) if is_static else self.this), scope=scope)
        self._body(index, node, scope)

    def _outer_types(self, owner: int) -> list[Expr]:
        parent = self.symbols[owner].parent
        return [Defined(parent), *self._outer_types(parent)] if self.symbols[parent].flags & Is.TYPE else []

    def _repeat_type_parameters(self, index: int, scope: int) -> None:
        for variable in self.symbols[index].type_parameters:
            if isinstance(variable, Defined):
                self.bind(self.symbols[variable.symbol].name, variable, scope=scope)

    def _body(self, index: int, node: Node, parent: int) -> None:
        symbol = self.symbols[index]
        scope = self.new_scope(index, parent=parent, deferred=True)
        self.local_scopes.add(scope)
        self._repeat_type_parameters(index, scope)
        with self.inside(index, scope):
            for parameter in symbol.parameters:
                self.bind(parameter.name.lower(), parameter.type, roles=AS_VALUE)
            if symbol.result is not None:
                self.bind("result", symbol.result, roles=AS_VALUE)
            for part in (*fields(node, "local"), *fields(node, "body")):
                self.visit(part)
