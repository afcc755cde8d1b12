"""Valid Swift that the grammar rejects or misreads, respelt so that it does not.

Invariant: a repair overwrites bytes within a line, so every position stays where it was and all
text is still read from the original.
"""

import re

from tree_sitter import Node

DIRECTIVE = re.compile(rb"^[ \t]*#(if|elseif|else|endif|warning|error)\b(.*)", re.MULTILINE)
# The first group of each is blanked.
_NEWER_WORDS = tuple(
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rb"(?:[:=(,>]|\bin|\breturn) *\b(sending|consume|isolated|borrowing|consuming|__owned|__shared) +(?=[\w@(\[])",
        rb"\b(nonisolated\((?:unsafe|nonsending)\)|isolated(?= deinit))",
        rb"\bthrows(\([\w. ]+\))",
        rb"\bdo (throws(?:\([\w. ]+\))?)",
        rb"[:,&] *(~)(?=Copyable|Escapable)",
        rb"[:,] *(@(?:retroactive|unchecked|preconcurrency)) ",
        rb"(?<![.\w])((?:try[?!]? )?await) ",  # It takes the body of an `if` for a trailing closure.
        rb"^[ \t]*(& [A-Z][\w.]*)$",
        rb"\bconsuming (sending) ",
        rb"= (#)(?=_\w+|isolation\b|filePath\b|fileID\b)",
        rb"(?:[=(]|\breturn|\btry|^) *\b(unsafe) +(?=[\w&])",
        rb"(,)(?=\s*\))",
    )
)
_EMPTY_TUPLE = re.compile(rb"(?:[(:,=]|\breturn) ?(\(\))(?= *[,)\n}])")
_SPECIALISED = re.compile(rb"\b[A-Z]\w*(<[\w ,.<>\[\]:?()&]{1,200}?>)(?=\.|\(| \{|\n\s*\.)")


def repaired(source: bytes) -> bytes:
    text = bytearray(DIRECTIVE.sub(lambda match: b" " * len(match[0]), source))
    for pattern in _NEWER_WORDS:
        for match in pattern.finditer(source):
            text[match.start(1) : match.end(1)] = b" " * len(match[1])
    for match in _EMPTY_TUPLE.finditer(source):
        text[match.start(1) : match.end(1)] = b"__"
    return bytes(text)


def with_generics_joined(source: bytes, root: Node) -> bytes:
    """Make one identifier of each `Box<Int>` that a first parse took for comparisons."""
    text = bytearray(source)
    for match in _SPECIALISED.finditer(source):
        start, end = match.span(1)
        bracket = root.descendant_for_byte_range(start, start + 1)
        is_read = bracket and bracket.parent and bracket.parent.type in ("type_arguments", "type_parameters")
        if not is_read and match[1].count(b"<") == match[1].count(b">"):
            text[start:end] = b"_" * (end - start)
    return bytes(text)
