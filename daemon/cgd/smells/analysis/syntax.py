"""One file's syntax, as lines and marks.

Invariant: all that is known of the language comes from its `Shape`. Lines count from 1, and each
list of lines starts with a blank one so that they can be indexed by number.
"""

import functools
import re
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from cgd.languages.shape import Shape
from cgd.languages.walker import grammar, last_line_of, line_of, parser
from cgd.smells.analysis.measures import Lines

_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_CONTROL = ("if", "elif", "block", "switch", "case", "path", "check")
_DEFAULT_CASE = re.compile(rb"default\b|else\b|(?:case\s+)?_\s*(?::|=>|->)")
_ELSE = re.compile(rb"\belse[ \t]+\Z", re.IGNORECASE)
_ELSE_BYTES = 16


class Mark(NamedTuple):
    """A piece of control flow. Marks sort as they are written, the outer first."""

    start: int
    negated_end: int
    capture: str
    line: int
    last_line: int


@functools.cache
def _query(shape: Shape, name: str) -> Query:
    return Query(grammar(name), shape.query)


@functools.cache
def _variable(name: str) -> re.Pattern[str]:
    """Match a word that starts in lower case and is no keyword, member or callee."""
    language = grammar(name)
    kinds = [kind for kind in range(language.node_kind_count) if not language.node_kind_is_named(kind)]
    words = {word for kind in kinds if (word := language.node_kind_for_id(kind) or "").isalpha()}
    keywords = "|".join(sorted(words | {"true", "false", "null", "nil"}))
    return re.compile(rf"(?<![\w.])(?<!->)(?<!::)(?=[a-z_])(?!(?:{keywords})\b)\w++(?!\()")


class Syntax:
    def __init__(self, text: str, language: str, shape: Shape | None) -> None:
        self._source = shape.prepare(text.encode(), language) if shape else b""
        self._grammar = (shape.grammar or language) if shape else None
        self._nodes: dict[str, list[Node]] = {}
        if shape and self._grammar:
            root = parser(self._grammar).parse(self._source).root_node
            self._nodes = QueryCursor(_query(shape, self._grammar)).captures(root)
        code = bytearray(self._source)
        for node in (*self._nodes.get("comment", ()), *self._nodes.get("doc", ())):
            start, end = node.byte_range
            code[start:end] = code[start:end].translate(_BLANKS)
        self._code = code.decode(errors="replace")
        self.written = ["", *text.split("\n")]
        self.code = self._numbered(self._code)
        """The lines without comments and documentation."""

    def _numbered(self, text: str) -> list[str]:
        lines = ["", *text.split("\n")]
        return lines + [""] * (len(self.written) - len(lines))

    def without_variables(self) -> list[str]:
        """Return the lines of code with `$` for each variable, and no spaces."""
        text = _variable(self._grammar).sub("$", self._code) if self._grammar else ""
        return self._numbered(text.replace(" ", "").replace("\t", ""))

    def spans(self, capture: str) -> list[Lines]:
        return sorted((line_of(node), last_line_of(node)) for node in self._nodes.get(capture, ()))

    def texts(self, capture: str) -> list[tuple[int, str]]:
        return [(line_of(node), (node.text or b"").decode(errors="replace")) for node in self._nodes.get(capture, ())]

    def marks(self) -> list[Mark]:
        found = []
        for capture in _CONTROL:
            for node in self._nodes.get(capture, ()):
                start, end = node.byte_range
                if capture == "case" and _DEFAULT_CASE.match(self._source, start):
                    continue
                continues = capture == "if" and _ELSE.search(self._source, max(0, start - _ELSE_BYTES), start)
                found.append(Mark(start, -end, "elif" if continues else capture, line_of(node), last_line_of(node)))
        return sorted(found)
