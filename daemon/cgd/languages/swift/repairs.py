"""Valid Swift that the grammar rejects or misreads, respelt so that it does not.

Invariant: a repair overwrites bytes within a line, so every position stays where it was and all
text is still read from the original.
"""

import re

from cgd.languages.typed import blanked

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
        # It takes the parameters of a function type for the arguments of its attribute.
        rb"((?:@(?:Sendable|MainActor|escaping|autoclosure|concurrent|\w+\((?:any|c|block)\)) +){1,5})\(",
        rb"\bconsuming (sending) ",
        rb"= (#)(?=_\w+|isolation\b|filePath\b|fileID\b)",
        rb"(?:[=(]|\breturn|\btry|^) *\b(unsafe) +(?=[\w&])",
        rb"(,)(?=\s*\))",
    )
)
_EMPTY_TUPLE = re.compile(rb"(?:[(:,=]|\breturn) ?(\(\))(?= *[,)\n}])")
TYPE_ARGUMENTS = re.compile(rb"\b[A-Z]\w*(<[\w ,.<>\[\]:?()&]{1,200}?>)(?=\.|\(| \{|\n\s*\.)")


def repaired(source: bytes) -> bytes:
    text = blanked(DIRECTIVE.sub(lambda match: b" " * len(match[0]), source), _NEWER_WORDS)
    for match in _EMPTY_TUPLE.finditer(source):
        text[match.start(1) : match.end(1)] = b"__"
    return bytes(text)
