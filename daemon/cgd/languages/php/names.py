"""The names of classes, functions and constants.

Invariant: PHP settles a name's qualified forms from its own file, so that is done here, and the
linker only finds who declares them. A namespace is a space, in which all but constants are lower case.
"""

from typing import Final

from tree_sitter import Node

from cgd.facts import NONE, Bound, Defined, Edge, Expr, InRole, Intrinsic, Member, Role, SpaceOf, This, TypeOf
from cgd.languages.walker import Walker, child_of, line_of, parts

ARRAY: Final = "__array"
ELEMENT: Final = "$__element"
"""The property of the prelude's iterables that has the type of their values."""
MAGIC: Final = Role.MACRO
"""The role of a method that only `@method` declares, which any real one comes before."""
NAMESPACE: Final = "namespace"
"""The note of the last space that a file publishes in."""
NAMES: Final = frozenset(("name", "qualified_name", "relative_name", "relative_scope"))
_IMPORTED_AS = {"function": Role.CALLABLE, "const": Role.VALUE}


def key_of(name: str, role: int) -> str:
    return name if role == Role.VALUE else name.lower()


def _global(*candidates: str) -> Expr:
    split = [each.rpartition("\\") for each in candidates]
    return Intrinsic("global", tuple(Member(SpaceOf(space.lower()), name) for space, _, name in split))


class Names(Walker):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "php")
        self.scopes[0].space = ""
        self.scope = self.new_scope(parent=NONE)  # For the variables outside any function.
        self.own_class = NONE
        self.parent_class: Expr = None
        self._namespace = ""
        self._published = 0
        self._imports: dict[tuple[int, str], str] = {}

    def publish(self, name: str, value: Expr, symbol: int, role: int, *, in_namespace: bool = True) -> None:
        self.bind(key_of(name, role), value, symbol, scope=self._published if in_namespace else 0, roles=role)

    def on_namespace_definition(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        self._namespace, self._imports = f"{self.text(name)}\\" if name else "", {}
        self._published = self.new_scope(0, parent=NONE, space=self.text(name).lower()) if name else 0
        self.notes[NAMESPACE] = self.text(name).lower() if name else ""
        return self.visit_field(node, "body")

    def on_namespace_use_declaration(self, node: Node) -> Expr:
        group, prefix = node.child_by_field_name("body"), child_of(node, "namespace_name")
        sort = node.child_by_field_name("type")
        for clause in (group or node).named_children:
            if clause.type != "namespace_use_clause" or not (inner := parts(clause)):
                continue
            own_sort = clause.child_by_field_name("type")
            sort = sort if group else own_sort or sort  # In `use function a, b;` it stands with the first.
            role = _IMPORTED_AS.get(getattr(own_sort or sort, "type", ""), Role.TYPE)
            path = "\\".join(self.text(each).strip("\\") for each in (prefix, inner[0]) if each)
            alias = self.text(inner[-1]).rpartition("\\")[2]
            self._imports[role, key_of(alias, role)] = path
            imported = _global(path)
            # The binding has no role, and only marks the import.
            self.bind(alias, imported, traits=Bound.ALIAS, roles=0)
            self.mention(imported, line_of(clause), role=role)
            self.mention(Intrinsic("file of", (InRole(imported, role),)), line_of(clause), Edge.IMPORTS, role)
        return None

    def global_name(self, written: str, role: int) -> Expr:
        """Return a class, function or constant. A bare name of the latter two may also mean the global one."""
        first, separator, rest = written.partition("\\")
        if not first:
            return _global(rest)
        if first.lower() == "namespace":
            return _global(self._namespace + rest)
        sort = Role.TYPE if separator else role
        if imported := self._imports.get((sort, key_of(first, sort))):
            return _global(imported + separator + rest)
        if sort != Role.TYPE and self._namespace:
            return _global(self._namespace + written, written)
        return _global(self._namespace + written)

    def this(self) -> Expr:
        return None if self.own_class == NONE else This(Defined(self.own_class))

    def class_named(self, written: str, line: int | None = None, edge: int = Edge.REFERENCES) -> Expr:
        """Return a class itself, and mention it if a line is given."""
        word = written.lower()
        if word == "parent":
            return self.parent_class
        if word in ("self", "static"):
            if self.own_class == NONE:
                return None
            is_late = word == "static" or self.symbols[self.own_class].kind == "trait"
            return TypeOf(self.this()) if is_late else Defined(self.own_class)
        named = self.global_name(written, Role.TYPE)
        if line is not None:
            self.mention(named, line, edge, Role.TYPE)
        return InRole(named, Role.TYPE)
