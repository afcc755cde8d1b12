"""Conditional compilation, and valid Pascal that the grammar rejects.

Invariant: a repair overwrites bytes and keeps line ends, so every position stays where it was and
all text is still read from the original.
"""

import re

Span = tuple[int, int]

_SKIPPED = re.compile(rb"'''\n.*?\n\s*'''|'[^'\n]*'|//[^\n]*|\{.*?(?:\}|\Z)|\(\*.*?(?:\*\)|\Z)", re.DOTALL)
_DIRECTIVE = re.compile(rb"\{\$(ifdef|ifndef|ifopt|if|elseif|else|endif|ifend|define|undef)\b\s*([^}]*)", re.IGNORECASE)
_TEST = re.compile(rb"(not\s+)?defined\s*\(\s*(\w+)\s*\)\s*")
_PREDEFINED = frozenset({b"linux", b"linux64", b"unix", b"posix", b"cpu64", b"cpux64", b"cpux86_64", b"unicode"})
_NOT_LINE_END = re.compile(rb"[^\n]")
_HINTS = rb"(?:deprecated(?:\s*'[^'\n]*')?|platform|experimental)"
# In each, the first group is blanked.
_UNKNOWN_TO_THE_GRAMMAR = tuple(
    re.compile(pattern)
    for pattern in (
        rb"\bclass\s+(sealed|abstract)\b",
        rb"[\w.]\s+(in\s*'[^'\n]*')\s*[,;]",
        rb"\bfor\s+(var)\s",
        rb"\bfor\s+\w+\s*(:\s*[\w.]+(?:<[\w.,<> ]+>)?)\s*(?::=|in\b)",
        rb"\b(property\s+\w+\s*(?:(?:default|stored|nodefault|read|write)\b[^;:]*)?;)",
        rb"\b(specialize|generic)\s+\w+\s*<",
        rb"(?<=;)\s*+((?:final|safecall|dispid\s+-?\$?\w+|" + _HINTS + rb")\s*;)",
        rb"[\w)](\s++" + _HINTS + rb")\s*;",
        rb"\btype\s+ansistring\s*(\(\w+\))",
        rb"(?<!:)[=:]\s*[a-z_]\w*\s*(\.\.\s*\w+)\s*;",
        rb"\b(raise)\s*(?:;|else\b|end\b)",
        rb"(;)\s*\)",
        rb"\s((?:(?:readonly|writeonly)\s+)?dispid\s+-?\$?\w+)\s*;",
        rb"\s(not)\s+in\b",
        rb"\bis\s+(not)\b",
    )
)
_DIRECTIVE_WORDS = rb"(?:platform|message|default|index|name|export|local|static|virtual|forward|register|final|read)"
# In each, the first group is respelt with the character.
_MISREAD = (
    (re.compile(rb"(?<=;)\s*+(" + _DIRECTIVE_WORDS + rb"(?=\s*(?:,|:(?!=))))"), b"_"),  # A variable of such a name.
    (re.compile(rb"(?:\bof|:)\s+((?:packed\s+)?record\s(?:(?!\brecord\b)[^=]){0,4000}?\bend\b)"), b"_"),
    (re.compile(rb"\s(<)\s(?![\w\s.,<]{1,200}>)"), b"="),  # In `f(a < b, c)`, it is taken to open type arguments.
)
_CONSTRAINTS = re.compile(rb"[<;,]\s*\w+(\s*:\s*(?:[\w.]+\s*,\s*)*(?:class|record|constructor)\b[\w\s,.]*)[>;]")


def _blank(text: bytearray, span: Span) -> None:
    text[span[0] : span[1]] = _NOT_LINE_END.sub(b" ", text[span[0] : span[1]])


def _stand_in(written: bytes, filler: bytes) -> bytes:
    """Return a word as long as the first one written, and then blanks."""
    length = len(written.split()[0])
    return filler * length + _NOT_LINE_END.sub(b" ", written[length:])


def without(source: bytes, spans: list[Span]) -> bytes:
    text = bytearray(source)
    for span in spans:
        _blank(text, span)
    return bytes(text)


def repaired(source: bytes) -> bytes:
    """Return the source in lower case, with no directives and nothing that the grammar is known to reject."""
    text = bytearray(source.lower())
    bare = bytearray(text)
    for found in _SKIPPED.finditer(source):
        start, end = found.span()
        if found[0].startswith(b"'''\n"):
            _blank(text, (start + 2, end))
        elif found[0].startswith(b"{$"):
            _blank(text, (start, end))
        _blank(bare, (start + 1, end - 1) if found[0].startswith(b"'") else (start, end))
    for pattern in (*_UNKNOWN_TO_THE_GRAMMAR, _CONSTRAINTS):
        for span in [each.span(1) for each in pattern.finditer(bare)]:
            _blank(text, span)
            _blank(bare, span)
    for pattern, filler in _MISREAD:
        for found in pattern.finditer(bare):
            text[found.start(1) : found.end(1)] = _stand_in(found[1], filler)
    return bytes(text)


def _holds(word: bytes, test: bytes, defined: set[bytes]) -> bool:
    """A test that is not of one name, such as of the compiler's version, is taken to hold."""
    if word in (b"ifdef", b"ifndef"):
        return (test.strip() in defined) == (word == b"ifdef")
    found = _TEST.fullmatch(test) if word != b"else" else None
    return found is None or (found[2] in defined) != bool(found[1])


def alternatives(source: bytes) -> list[Span]:
    """Return the branches that lose to another on Linux for amd64. A branch with no rival never loses."""
    defined = set(_PREDEFINED)
    groups: list[list[tuple[int, bool]]] = []
    lost: list[Span] = []
    for comment in _SKIPPED.finditer(source) if b"{$" in source else ():
        found = _DIRECTIVE.match(comment[0].lower())
        word, test = (found[1], found[2]) if found else (b"", b"")
        if word in (b"define", b"undef") and all(group[-1][1] for group in groups):
            (defined.add if word == b"define" else defined.discard)(test.strip())
        elif word in (b"ifdef", b"ifndef", b"ifopt", b"if"):
            groups.append([(comment.start(), _holds(word, test, defined))])
        elif word in (b"else", b"elseif") and groups:
            is_first = not any(holds for _, holds in groups[-1])
            groups[-1].append((comment.start(), is_first and _holds(word, test, defined)))
        elif word in (b"endif", b"ifend") and groups:
            branches = groups.pop()
            chosen = next((start for start, holds in branches if holds), branches[0][0])
            ends = [start for start, _ in branches[1:]] + [comment.start()]
            lost += [(start, end) for (start, _), end in zip(branches, ends, strict=True) if start != chosen]
    return lost
