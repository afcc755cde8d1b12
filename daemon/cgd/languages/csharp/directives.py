"""`#if` and its kin.

Invariant: no symbol is defined but by the file's own `#define`, and blanking keeps every position.
"""

import re

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(if|elif|else|endif|define|undef)\b([^\n/]*)[^\n]*", re.MULTILINE)
_TOKEN = re.compile(rb"\w+|&&|\|\||[=!]=|[!()]")
_BINDING_LOOSEST_FIRST = ((b"||",), (b"&&",), (b"==", b"!="))
_VISIBLE = re.compile(rb"[^\n]")

Span = tuple[int, int]


def scan(source: bytes) -> tuple[list[Span], list[Span]]:
    """Return the spans of the directives, and of the code that they leave out."""
    directives: list[Span] = []
    inactive: list[Span] = []
    defined = {b"true"}
    groups: list[tuple[bool, bool]] = []  # Whether the current branch is taken, and whether any has been.
    for found in _DIRECTIVE.finditer(source):
        word, rest = found[1], found[2]
        is_active = all(taken for taken, _ in groups)
        if not is_active:
            inactive.append((directives[-1][1], found.start()))
        directives.append(found.span())
        if word in (b"define", b"undef"):
            if is_active:
                (defined.add if word == b"define" else defined.discard)(rest.strip())
            continue
        was_taken = groups.pop()[1] if word != b"if" and groups else False
        if word != b"endif":
            taken = not was_taken and (word == b"else" or _holds(_TOKEN.findall(rest)[::-1], defined))
            groups.append((taken, taken or was_taken))
    return directives, inactive


def blanked(source: bytes, spans: list[Span]) -> bytes:
    text = bytearray(source)
    for start, end in spans:
        text[start:end] = _VISIBLE.sub(b" ", source[start:end])
    return bytes(text)


def _holds(tokens: list[bytes], defined: set[bytes], level: int = 0) -> bool:
    """Evaluate a condition, consuming its tokens from the end of the list."""
    if level == len(_BINDING_LOOSEST_FIRST):
        token = tokens.pop() if tokens else b""
        if token == b"!":
            return not _holds(tokens, defined, level)
        if token != b"(":
            return token in defined
        value = _holds(tokens, defined)
        del tokens[-1:]
        return value
    value = _holds(tokens, defined, level + 1)
    while tokens and tokens[-1] in _BINDING_LOOSEST_FIRST[level]:
        operator, right = tokens.pop(), _holds(tokens, defined, level + 1)
        value = {b"||": value or right, b"&&": value and right, b"==": value == right, b"!=": value != right}[operator]
    return value
