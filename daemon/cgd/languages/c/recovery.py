"""Find the statement that made the grammar lose count of braces.

Invariant: only a stretch whose own brackets are balanced is blamed, so the file is no worse
without it. One such statement would otherwise cost the namespace, class or function around it.
"""

from collections.abc import Iterator

from tree_sitter import Node

_LONGEST_STATEMENT = 1500
_MOST_TRIED = 8


def culprit(root: Node, code: bytes) -> tuple[int, int] | None:
    """Return the stretch of code to do without, if a brace has lost its partner."""
    if not root.has_error:
        return None
    faults = list(_faults(root))
    openings = [child.end_byte for node in faults for child in node.children if child.type == "{"]
    if not openings or code.count(b"{") != code.count(b"}"):
        return None
    first = min(openings)
    for node in [each for each in faults if each.start_byte >= first][:_MOST_TRIED]:
        if stretch := _statement_at(code, node.start_byte):
            return stretch
    return None


def _faults(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.is_error:
            yield node
        waiting += [child for child in reversed(node.children) if child.has_error]


def _statement_at(code: bytes, position: int) -> tuple[int, int] | None:
    earliest = max(0, position - _LONGEST_STATEMENT)
    start = max(code.rfind(mark, earliest, position) for mark in (b";", b"{", b"}")) + 1
    ends = [code.find(mark, position, position + _LONGEST_STATEMENT) for mark in (b";", b"{", b"}", b"\n")]
    for end in (min((each for each in ends[:3] if each >= 0), default=-1), ends[3]):
        text = code[start:end]
        is_whole = text.count(b"(") == text.count(b")") and b"{" not in text and b"}" not in text
        if start and end > 0 and text.strip() and is_whole and code[end] != ord("{"):
            return start, end
    return None
