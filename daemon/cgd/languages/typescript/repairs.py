"""Valid TypeScript that the grammar rejects, respelt so that it does not.

Invariant: a repair overwrites bytes within a line, so every position stays where it was
and all text is still read from the original.
"""

import re

_VARIANCE = re.compile(rb"[<,]\s*+((?:in\s+out|in|out)) +(?=[A-Z_]\w*\s*(?:[,>=]|extends\b))")
_EXPORT_TYPES = re.compile(rb"export (type) \*")
_MODULE_ARGUMENT = re.compile(rb"<\s*+(typeof import\([^()\n]*\))\s*>\(")
_ESCAPE = re.compile(rb"\\[\\`]")  # In a template type.
_GENERIC_LINE = re.compile(rb"\n[ \t]++<[A-Za-z_\n]")
_ENDS_A_TYPE = re.compile(rb"(?:[\w\])}\"']|(?<!=)>)\Z")
_LOOK_BACK = 400


def repaired(source: bytes, grammar_name: str) -> bytes:
    text = bytearray(_ESCAPE.sub(b"__", source))
    for pattern in (_VARIANCE, _EXPORT_TYPES):
        for match in pattern.finditer(source):
            text[match.start(1) : match.end(1)] = re.sub(rb"\w", b" ", match[1])
    for match in _MODULE_ARGUMENT.finditer(source):
        text[match.start(1) : match.end(1)] = b"any".ljust(len(match[1]))
    if grammar_name == "typescript":
        # With no semicolon before it, the signature `<A>(a: A): B` is taken for type arguments.
        for match in _GENERIC_LINE.finditer(source):
            if _ENDS_A_TYPE.search(_code_before(source, match.start())[-2:]):
                text[match.end() - 3] = ord(";")
    return bytes(text)


def _code_before(source: bytes, end: int) -> bytes:
    """Return the end of the code before a position, past blanks and comments."""
    while True:
        start = max(0, end - _LOOK_BACK)
        before = source[start:end].rstrip()
        line = before.rpartition(b"\n")[2]
        if before.endswith(b"*/"):
            end = max(0, source.rfind(b"/*", 0, start + len(before) - 2))
        elif b"//" in line:
            end = start + len(before) - len(line) + line.index(b"//")
        else:
            return before
