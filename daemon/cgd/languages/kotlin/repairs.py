"""Valid Kotlin that the grammar rejects, respelt so that it does not.

Invariant: a repair keeps the length of the text and the line of every name, and all text is still
read from the original.
"""

import re

_GAP = rb"(?:[ \t]*+(?://[^\n]*+)?\n)++[ \t]*+"
_ANNOTATION = rb"@[\w.:]++(?:\([^()]*+\))?\s++"
# A primary constructor on a line of its own.
_LATE_CONSTRUCTOR = re.compile(
    rb"\bclass \w++(?:<[^\n{}()]*>)?("
    + _GAP
    + rb"(?:" + _ANNOTATION + rb"|(?:private|internal|protected|public|actual)\s++)*+constructor\s*+\()"
)  # fmt: skip
_LATE_CAST = re.compile(rb"(?<=[\w)\]}])(\n[ \t]++)(as\??) ")
_BINARY = re.compile(rb"(?<=\b0)[bB](?=[01])")
_OPEN_RANGE = re.compile(rb"(?<=\.\.)<")
_NEWER_SYNTAX = re.compile(
    rb"""\$\$++(?=")|(?<=\w) & Any\b|(?<=\w)<\*>(?=::)|^[ \t]*+context\([^()\n]*+\)(?=\s++(?:fun|va[lr]|private|internal|public|override|suspend|inline)\b)""",
    re.MULTILINE,
)
# A modifier that is used as a name, and a negated name that starts like `!is` or `!in`.
_NAME_LIKE_KEYWORD = re.compile(
    rb"\b(?:annotation|open|data|inner|enum|sealed|value|final|override|operator|external|internal|public|private"
    rb"|actual|expect|inline|infix|const)(?=\(|\??\.\w|!!| = )|(?<=!)i[sn](?=\w)"
)
_LEADING_BRACKET = re.compile(rb"(?<=[)}])(\n\s*) (?=\()")  # It starts a statement, and continues no call.
_NOT_A_LINE_END = re.compile(rb"[^\n]")


def _blank(text: bytes) -> bytes:
    return _NOT_A_LINE_END.sub(b" ", text)


def _early_bracket(match: re.Match[bytes]) -> bytes:
    """Move the bracket up to the class's line, in place of the constructor's keyword and modifiers."""
    return match[0][: -len(match[1])] + b"(" + _blank(match[1][:-1])


def repaired(source: bytes) -> bytes:
    source = _LATE_CONSTRUCTOR.sub(_early_bracket, source)
    source = _LATE_CAST.sub(lambda match: b" " + match[2] + match[1], source)
    source = _NAME_LIKE_KEYWORD.sub(lambda match: b"_" + match[0][1:], source)
    source = _LEADING_BRACKET.sub(rb"\1;", source)
    source = _OPEN_RANGE.sub(b" ", _BINARY.sub(b"x", source))
    return _NEWER_SYNTAX.sub(lambda match: _blank(match[0]), source)
