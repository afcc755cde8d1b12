"""A section's or block's schema, as symbols.

Invariant: a setting is bound under the whole path by which the template reads it, such as
`section.settings.title`, which no variable can be called.
"""

from tree_sitter import Node

from cgd.facts import Edge, Imported, Is, Symbol
from cgd.languages.builder import Builder
from cgd.languages.walker import first_error, last_line_of, line_of, parser


def block_setting(block_type: str, name: str) -> str:
    """Return the name of a block's setting; with no type, of any block's."""
    return f"block {block_type}.settings.{name}"


def _fields(node: Node | None) -> dict[str, Node]:
    pairs = [each.named_children for each in node.named_children if each.type == "pair"] if node else []
    return {_text(pair[0]): pair[-1] for pair in pairs}


def _text(node: Node | None) -> str:
    return (node.text or b"").decode().strip('"') if node else ""


def _items(node: Node | None) -> list[tuple[Node, dict[str, Node]]]:
    return [(each, _fields(each)) for each in node.named_children] if node else []


class Schema:
    def __init__(self, builder: Builder, text: str, first_line: int) -> None:
        self._builder = builder
        root = parser("json").parse(("\n" * (first_line - 1) + text).encode()).root_node
        self.error_line = line_of(first_error(root)) if root.has_error else None
        for node, fields in _items(root):
            if node.type == "object":
                self._schema(node, fields)

    def _declare(self, name: str, kind: str, node: Node, signature: str, flags: int = 0) -> int:
        line = line_of(node)
        symbol = Symbol("", name, kind, self._builder.owner, line, last_line_of(node), line, flags)
        symbol.signature = signature
        return self._builder.add_symbol(symbol)

    def _schema(self, node: Node, fields: dict[str, Node]) -> None:
        signature = f"schema {_text(fields.get('name'))}".strip()
        with self._builder.inside(self._declare("schema", "schema", node, signature, Is.TYPE)):
            for name, index in self._settings(fields):
                self._builder.bind(f"section.settings.{name}", None, index)
                self._builder.bind(f"own block.settings.{name}", None, index)
            for block, inner in _items(fields.get("blocks")):
                self._block(block, inner)

    def _block(self, node: Node, fields: dict[str, Node]) -> None:
        block_type = _text(fields.get("type"))
        if not block_type or block_type.startswith("@"):
            return
        if "name" not in fields:  # It is defined in a file of its own.
            self._builder.mention(Imported(f"blocks/{block_type}"), line_of(fields["type"]), Edge.IMPORTS)
            return
        with self._builder.inside(self._declare(block_type, "block", node, f"block {block_type}", Is.TYPE)):
            for name, index in self._settings(fields):
                self._builder.bind(block_setting(block_type, name), None, index)
                self._builder.bind(block_setting("", name), None, index)

    def _settings(self, owner: dict[str, Node]) -> list[tuple[str, int]]:
        found = []
        for node, fields in _items(owner.get("settings")):
            if name := _text(fields.get("id")):
                index = self._declare(name, "field", node, f"{name}: {_text(fields.get('type'))}")
                self._builder.symbols[index].doc = _text(fields.get("label"))
                found.append((name, index))
        return found
