"""Which branches of `#if` a build would take.

Invariant: the build is one for Linux on amd64, with the newest compiler and no flags set.
"""

import re

from cgd.languages.swift.repairs import DIRECTIVE

_TOKEN = re.compile(r"\w+ *\([^()]*\)|\w+|&&|\|\||[!()]")
_HOLDS = re.compile(
    r"true$|os\(Linux|arch\(x86_64|(?:swift|compiler)\(>|has(?:Feature|Attribute)\("
    r"|canImport\((?!Darwin|\w*Kit\b|Core[A-Z]|SwiftUI|Combine|Security|ObjectiveC|Network\b|os\b|WinSDK|Musl|Android)"
)
_MOST_TOKENS = 200


def unbuilt_spans(source: bytes) -> list[tuple[int, int]]:
    """Return the spans of the branches that are left out."""
    spans = []
    open_blocks: list[tuple[bool, int | None]] = []
    """For each, whether a branch has been taken, and where the present one starts if it is not."""
    for match in DIRECTIVE.finditer(source):
        word, was_taken = match[1], False
        if word in (b"warning", b"error") or (word != b"if" and not open_blocks):
            continue
        if word != b"if":
            was_taken, start = open_blocks.pop()
            if start is not None:
                spans.append((start, match.start()))
        if word != b"endif":
            is_taken = not was_taken and (word == b"else" or _holds(match[2].decode(errors="replace")))
            open_blocks.append((was_taken or is_taken, None if is_taken else match.end()))
    return spans


def _holds(condition: str) -> bool:
    return _any_of(_TOKEN.findall(condition.partition("//")[0])[:_MOST_TOKENS][::-1])


def _any_of(tokens: list[str]) -> bool:
    """Evaluate up to a closing bracket. The next token is the last."""
    earlier, present = False, _operand(tokens)
    while tokens and (operator := tokens.pop()) != ")":
        operand = _operand(tokens)
        earlier, present = (earlier, present and operand) if operator == "&&" else (earlier or present, operand)
    return earlier or present


def _operand(tokens: list[str]) -> bool:
    token = tokens.pop() if tokens else ""
    if token == "!":
        return not _operand(tokens)
    return _any_of(tokens) if token == "(" else bool(_HOLDS.match(token.replace(" ", "")))
