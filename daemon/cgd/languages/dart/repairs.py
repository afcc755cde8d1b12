"""Valid Dart that the grammar rejects, respelt so that it does not.

Invariant: a repair overwrites bytes within a line, so every position stays where it was and all
text is still read from the original.
"""

import re

from cgd.languages.typed import blanked

# The first group of each is blanked.
_NEWER_WORDS = tuple(
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rb"^(library;)",
        rb"^[ \t]*(?!default)(\w+:)(?=\n\s*(?:for|while|do)\b)",
        rb"^[ \t]+(abstract|external) +(?=(?:final |covariant )?[\w<>?,. ]+;)",
        rb"(?:[\[{,]\s*|\w: |\) )(\?)(?=[A-Za-z_(])",  # An element that is left out if it is null.
    )
)
_DOT_SHORTHAND = re.compile(
    rb"(?:[(\[,:={] ?|=> |[ ?]\? |\|\| |\b(?:return|case|const) |^(?:(?!//).)*[(\[,{]\n[ \t]*)(\.)(?=[A-Za-z_])",
    re.MULTILINE,
)
TYPE_ARGUMENTS = re.compile(rb"\w(<\w[\w ,.<>?]{0,200}>)\(")
_DIGIT_SEPARATOR = re.compile(rb"\b\d[\dxXa-fA-F]*(?:_+[\da-fA-F]+)+\b")


def repaired(source: bytes) -> bytes:
    text = blanked(source, _NEWER_WORDS)
    for match in _DOT_SHORTHAND.finditer(source):
        text[match.start(1)] = ord("_")
    for match in _DIGIT_SEPARATOR.finditer(source):
        text[match.start() : match.end()] = match[0].replace(b"_", b"0")
    return bytes(text)
