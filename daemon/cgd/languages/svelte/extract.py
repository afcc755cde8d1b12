"""A Svelte file's facts.

Invariant: only the module script's exports are the file's. Those of the other script are members
of the component's instance.
"""

from tree_sitter import Node

from cgd.facts import Builtin, Expr, Facts, Name
from cgd.languages.svelte.rules import RUNES
from cgd.languages.svelte.template import SvelteTemplate
from cgd.languages.typescript.base import first_part
from cgd.languages.typescript.components import Component, held
from cgd.languages.typescript.markup import Piece
from cgd.languages.walker import line_of

_TYPED_RUNES = dict.fromkeys(("$state", "$state.raw", "$state.snapshot", "$derived"), "$svelte_rune")
_TYPED_RUNES["$derived.by"] = "$svelte_by"
_LONGEST_RUNE = max(map(len, _TYPED_RUNES))


def extract(source: bytes, language: str) -> Facts:
    return _SvelteFile(SvelteTemplate(source.decode())).run()


class _SvelteFile(Component):
    def read_scripts(self, statements: list[Node]) -> None:
        scripts = self.template.scripts
        modules = [tag.content for tag in scripts if tag.get("module") is not None or tag.get("context") == "module"]
        exports = self.exports
        for statement in statements:
            is_shared = any(each and line_of(statement) in self._lines_of(each) for each in modules)
            self.exports = exports if is_shared else self.instance_members
            self.visit(statement)
        self.exports = exports

    def _lines_of(self, script: Piece) -> range:
        first = self.template.line_at(script.start)
        return range(first, first + script.text.count("\n") + 1)

    def on_labeled_statement(self, node: Node) -> Expr:
        """`$: total = sum(items)` declares `total`."""
        parts = node.named_children
        assignment = first_part(parts[-1]) if self.text(parts[0]) == "$" and self.scope == 0 else None
        is_plain = assignment is not None and assignment.type == "assignment_expression"
        target = assignment.child_by_field_name("left") if assignment is not None and is_plain else None
        if assignment is None or target is None or target.type != "identifier" or self._is_known(self.text(target)):
            self.visit_children(node)
            return None
        initial = assignment.child_by_field_name("right")
        index, value = self.holder(self.label(target, node, "variable"), initial, lambda: self.visit(initial))
        self.declare_name(target, value, 0, index)
        return None

    def _is_known(self, name: str) -> bool:
        return name.startswith("$") or self.is_declared(name)

    def _store(self, node: Node) -> Expr:
        """`$user` is what the store `user` holds."""
        name = self.text(node) if node.type == "identifier" else ""
        if name[:1] != "$" or name in RUNES or name[1:2] in ("", "$") or self.is_declared(name):
            return None
        store = Name(name[1:], self.scope, node.start_byte)
        self.mention(store, line_of(node))
        return held(store)

    def on_identifier(self, node: Node) -> Expr:
        return self._store(node) or super().on_identifier(node)

    def callee(self, node: Node) -> tuple[Expr, Node]:
        if node.end_byte - node.start_byte <= _LONGEST_RUNE and (declared := _TYPED_RUNES.get(self.text(node))):
            return Builtin(declared), node
        return (store, node) if (store := self._store(node)) else super().callee(node)
