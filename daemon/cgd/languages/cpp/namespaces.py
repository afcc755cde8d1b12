"""Read namespaces, and what brings their names into view.

Invariant: a namespace is known by its path, such as `::a::b`, since no one file defines it. Inline
and unnamed ones add nothing to the path.
"""

import re

from tree_sitter import Node

from cgd.facts import NONE, Bound, Expr, Role
from cgd.languages.c import vocabulary
from cgd.languages.c.declarations import Home
from cgd.languages.c.preprocessor import Macro
from cgd.languages.c.vocabulary import C_LINKAGE, DIRECTIVES, INTERNAL, worded
from cgd.languages.cpp.expressions import CppExpressions

_OPENS_NAMESPACE = re.compile(rb"[\s\\]*namespace\s+(\w+)[\s\\]*\{")


class Namespaces(CppExpressions):
    def __init__(self, source: bytes, language: str) -> None:
        super().__init__(source, language)
        self.linkage = ()
        self.known_namespaces = {"std"}
        self._homes = {"": self.file_home}
        self._lists: dict[str, int] = {}
        self._aliases: dict[str, str] = {}

    def open_scope(self, value: Expr, owner: int | None = None) -> None:
        """Go on in a new scope, which offers a value's members."""
        self.scope = self.new_scope(owner)
        self.scopes[self.scope].opens = (value,)

    def namespace_home(self) -> Home:
        path = self.namespace
        if path not in self._homes:
            declared = self.new_scope(0, parent=NONE, space=vocabulary.DECLARED + path)
            self._homes[path] = Home(declared, self.new_scope(0, parent=NONE, space=vocabulary.LINKED + path))
        return self._homes[path]

    def _announce(self, name: str) -> None:
        """Say that the current namespace has another in it."""
        if self.namespace not in self._lists:
            self._lists[self.namespace] = self.new_scope(0, parent=NONE, space=vocabulary.NAMESPACES + self.namespace)
        if name not in self.scopes[self._lists[self.namespace]].names:
            self.bind(name, None, scope=self._lists[self.namespace])
        self.known_namespaces.add(name)

    def on_namespace_definition(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        outer = self.namespace, self.home, self.scope, self.linkage
        if name is None:
            self.linkage = (INTERNAL,)
            self.visit(body)
        else:
            parts = re.findall(r"\w+", self.text(name))
            for part in parts:
                if self.plain.startswith(b"inline", node.start_byte):
                    self._bind_namespace(part, worded("namespace", self.namespace))
                else:
                    self._announce(part)
                    self.namespace += f"::{part}"
                    self.open_scope(worded("namespace", self.namespace))
            self.home = self.namespace_home()
            with self.inside(self.add(".".join(parts), "namespace", node, name, name.end_byte)):
                self.visit(body)
        self.namespace, self.home, self.scope, self.linkage = outer
        return None

    def _bind_namespace(self, name: str, value: Expr) -> None:
        self.known_namespaces.add(name)
        self.bind(name, value, scope=self.home.declared if self.home else None, traits=Bound.ALIAS, roles=Role.TYPE)

    def _written(self, node: Node) -> str:
        first, separator, rest = "".join(self.text(node).split()).partition("::")
        return self._aliases.get(first, first) + separator + rest

    def on_namespace_alias_definition(self, node: Node) -> Expr:
        name, written = self.text(node.named_children[0]), self._written(node.named_children[-1])
        self._aliases[name] = written
        self._bind_namespace(name, worded("namespace named", self.namespace, written))
        return None

    def use_namespace(self, name: Node) -> None:
        written = self._written(name)
        self.known_namespaces.update(written.split("::"))
        value = worded("namespace named", self.namespace, written)
        if self.home is None:
            self.open_scope(value)
        else:
            self.bind(DIRECTIVES, value, scope=self.home.declared)

    def on_linkage_specification(self, node: Node) -> Expr:
        language = node.child_by_field_name("value")
        outer, self.linkage = self.linkage, (C_LINKAGE,) if language and self.text(language) == '"C"' else ()
        self.visit_field(node, "body")
        self.linkage = outer
        return None

    def macro(self, macro: Macro) -> None:
        """What stands in a namespace that a macro opens is read as global, so that namespace offers those names."""
        super().macro(macro)
        if opened := _OPENS_NAMESPACE.match(macro.body):
            self._announce(opened[1].decode())
            self.namespace = f"::{opened[1].decode()}"
            self.bind(DIRECTIVES, worded("namespace", ""), scope=self.namespace_home().declared)
            self.namespace = ""
