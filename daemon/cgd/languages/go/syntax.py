"""What all of Go's extraction shares: block scopes, doc comments and the names that files publish.

Invariant: scope 0 holds the file's share of its package, and the scope inside it holds the imports.
A local name is never visible before its declaration, so the walk knows which scope each use means,
and a block gets a scope only when it declares something.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node, Parser, Range

from cgd.facts import NONE, Defined, Expr, Name
from cgd.languages.walker import Walker, grammar

_DECLARATION = re.compile(rb"^(?:func|type|var|const)\b", re.MULTILINE)
_DIRECTIVE = re.compile(rb"//(?:line |export |extern |[a-z0-9]+:[a-z0-9])")

Hidden = list[tuple[str, Name | None]]
"""A block's names, each with what it meant outside. None in its place: the block has no scope yet."""
Block = tuple[int, Hidden | None]


class GoWalker(Walker):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "go")
        self.file_scope = self.scope = self.new_scope()
        self._visible: dict[str, Name] = {}
        self._hidden: Hidden | None = None
        self.imports: dict[str, str] = {}
        """The import paths, by the names that they probably go by."""
        self.imported_names: defaultdict[str, set[str]] = defaultdict(set)
        """What is used of each import path."""
        self.closures: dict[int, int] = {}
        """Where each function literal starts. A binding's `start` tells one from a function type."""
        self._spaces: dict[str, int] = {}

    def trees(self) -> Iterator[Node]:
        """Return the file's tree. An unclosed bracket swallows all after it, so a broken file is parsed in pieces."""
        if not self.root.has_error:
            yield self.root
            return
        starts = [match.start() for match in _DECLARATION.finditer(self.code) if self._may_split(match.start())]
        row = 0
        for start, end in pairwise([0, *starts, len(self.code)]):
            last_row = row + self.code.count(b"\n", start, end)
            piece = Range((row, 0), (last_row, 0), start, end)
            yield Parser(grammar("go"), included_ranges=[piece]).parse(self.code).root_node
            row = last_row

    def _may_split(self, position: int) -> bool:
        """Whether a position is outside all strings, comments and sound declarations."""
        word = self.root.descendant_for_byte_range(position, position + 1)
        if not position or word is None or word.start_byte < position or word.type.endswith("_content"):
            return False
        top = self.root.child_with_descendant(word)
        return top is None or top.has_error or top.start_byte == position

    def name(self, node: Node) -> Name:
        """All uses of one declaration share one expression, so the linker works each out once."""
        text = self.code[node.start_byte : node.end_byte].decode("utf-8", "replace")
        name = self._visible.get(text)
        if name is None:
            imports = self.scopes[self.file_scope]
            name = self._visible[text] = Name(text, self.file_scope if imports.opens or text in imports.names else 0)
        return name

    def is_local_variable(self, name: Name) -> bool:
        return name.scope > self.file_scope and self.scopes[name.scope].names[name.name][0].symbol == NONE

    def open_block(self) -> Block:
        """Start a block, and return what `close_block` needs."""
        outer = self.scope, self._hidden
        self._hidden = None
        return outer

    def close_block(self, outer: Block) -> None:
        for text, name in self._hidden or ():
            if name is None:
                self._visible.pop(text, None)
            else:
                self._visible[text] = name
        self.scope, self._hidden = outer

    def bind_local(self, name: str, value: Expr, symbol: int = NONE) -> None:
        """Declare a name from here to the block's end. `:=` leaves one that the block already has as it is."""
        if name == "_":
            return
        if self._hidden is None:
            self.scope, self._hidden = self.new_scope(), []
        if name not in self.scopes[self.scope].names:
            self.bind(name, value, symbol, start=self.closures.get(value.symbol, 0) if type(value) is Defined else 0)
            self._hidden.append((name, self._visible.get(name)))
            self._visible[name] = Name(name, self.scope)

    def publish(self, space: str, name: str, value: Expr, symbol: int) -> None:
        if space not in self._spaces:
            self._spaces[space] = self.new_scope(0, parent=0, space=space)
        self.bind(name, value, symbol, scope=self._spaces[space])

    def note_qualified(self, package: Name, name: str) -> bool:
        """Record a use of an imported name. Return whether the qualifier looks like a package."""
        path = self.imports.get(package.name)
        if path is not None:
            self.imported_names[path].add(name)
        return path is not None

    def doc(self, node: Node) -> str:
        """Return the comment above a declaration, without compiler directives."""
        code, start = self.code, node.start_byte
        end = start - node.start_point[1]
        if code[end:start].strip():
            return ""
        lines: list[bytes] = []
        while end:
            start = code.rfind(b"\n", 0, end - 1) + 1
            line = code[start:end].strip()
            if not line.startswith(b"//"):
                if not lines and line.endswith(b"*/"):
                    return self.comment_above(node)
                break
            if not _DIRECTIVE.match(line):
                lines.append(line[2:].removeprefix(b" "))
            end = start
        return b"\n".join(reversed(lines)).decode(errors="replace").strip()
