"""Valid Kotlin that the grammar rejects, respelt so that it does not.

Invariant: a repair keeps the length of the text and the line of every name, and all text is still
read from the original.
"""

import re

_LOOK_BACK = 400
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
    rb"""\$\$++(?=")|(?<=\w) & Any\b|(?<=\w)<\*>(?=::)"""
    rb"|^[ \t]*+context\([^()\n]*+\)(?=\s++(?:fun|va[lr]|private|internal|public|override|suspend|inline)\b)",
    re.MULTILINE,
)
# A modifier that is used as a name, and a negated name that starts like `!is` or `!in`.
_NAME_LIKE_KEYWORD = re.compile(
    rb"\b(?:annotation|open|data|inner|enum|sealed|value|final|override|operator|external|internal|public|private"
    rb"|actual|expect|inline|infix|const)(?=\(|\??\.\w|!!| = )|(?<=!)i[sn](?=\w)"
)
# A bracket that starts a statement, and continues no call.
_LEADING_BRACKET = re.compile(rb"(?<=[)}])([ \t]*+(?://[^\n]*+)?\n\s*) (?=\()")
# After `Base by delegate`, a class's body is taken for a lambda that the delegate is called with.
_DELEGATE = re.compile(rb"(?<=[\w>]) by [\w.]++(?:<[^\n{]*>)?(?:\([^\n{]*\))? (?=\{)")
_PROPERTY = re.compile(
    rb"(?:^|[{;])\s*+(?:@[\w.:]++(?:\([^()]*+\))? |(?!class )\w++ )*?va[lr] (?:[^()]|\([^()]*+\))*+$"
)
_NOT_A_LINE_END = re.compile(rb"[^\n]")


def _blank(text: bytes) -> bytes:
    return _NOT_A_LINE_END.sub(b" ", text)


def _early_bracket(match: re.Match[bytes]) -> bytes:
    """Move the bracket up to the class's line, in place of the constructor's keyword and modifiers."""
    return match[0][: -len(match[1])] + b"(" + _blank(match[1][:-1])


def _without_delegate(match: re.Match[bytes]) -> bytes:
    line = match.string[max(0, match.start() - _LOOK_BACK) : match.start()].rpartition(b"\n")[2]
    return match[0] if _PROPERTY.search(line) else _blank(match[0])


def repaired(source: bytes) -> bytes:
    source = _LATE_CONSTRUCTOR.sub(_early_bracket, source)
    source = _LATE_CAST.sub(lambda match: b" " + match[2] + match[1], source)
    source = _NAME_LIKE_KEYWORD.sub(lambda match: b"_" + match[0][1:], source)
    source = _DELEGATE.sub(_without_delegate, source)
    source = _LEADING_BRACKET.sub(rb"\1;", source)
    source = _OPEN_RANGE.sub(b" ", _BINARY.sub(b"x", source))
    return _NEWER_SYNTAX.sub(lambda match: _blank(match[0]), source)
