"""Valid Python that the grammar rejects, respelt so that it does not.

Invariant: only a file that fails to parse pays for this, and a repair moves no position.
"""

import re

from tree_sitter import Node

from cgd.languages.walker import parser

_STARRED_BRACKET = re.compile(rb"(?:[,=]|\breturn|\byield)\s*+(\*)[(\[]")
_MOST_REPAIRS = 8


def reparsed(source: bytes, root: Node) -> Node:
    """Read `return a, *(b or c)`, whose star the grammar takes only in brackets or before a name, as a minus."""
    text = bytearray(source)
    repairs = 0
    for match in _STARRED_BRACKET.finditer(source):
        if not root.has_error or repairs == _MOST_REPAIRS:
            break
        star = root.descendant_for_byte_range(*match.span(1))
        if star and star.type == "*" and star.parent and star.parent.has_error:
            text[star.start_byte] = ord("-")
            root = parser("python").parse(bytes(text)).root_node
            repairs += 1
    return root
