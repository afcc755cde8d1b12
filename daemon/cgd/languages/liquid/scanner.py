"""Find a template's tags and outputs.

Invariant: the scan never fails, and what stands in a comment or in `raw` is never a tag.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_OPENER = re.compile(r"\{[{%]-?")
_WORD = re.compile(r"\s*(#|\w*)")
_LINE = re.compile(r"[^\n]+")
_VERBATIM = frozenset({"comment", "doc", "raw", "schema", "javascript", "stylesheet"})
UNCLOSED = "<unclosed>"


class Tag(NamedTuple):
    word: str
    """`echo` for an output."""
    markup: str
    """What follows the word; for a block that holds no Liquid, its content."""
    start: int
    """Where `markup` starts."""


def scan(text: str) -> Iterator[Tag]:
    at = 0
    while opener := _OPENER.search(text, at):
        is_output = opener[0][1] == "{"
        end = text.find("}}" if is_output else "%}", opener.end())
        if end < 0:
            yield Tag(UNCLOSED, "", opener.start())
            return
        at = end + 2
        inner = text[opener.end() : end].removesuffix("-")
        tag = Tag("echo", inner, opener.end()) if is_output else _tag(inner, opener.end())
        if tag.word == "liquid":
            yield from _lines(tag)
        elif tag.word not in _VERBATIM:
            yield tag
        elif closer := _closer(text, tag.word, at):
            yield Tag(tag.word, text[at : closer.start()], at)
            at = closer.end()
        else:
            yield Tag(UNCLOSED, "", opener.start())
            return


def _tag(text: str, start: int) -> Tag:
    found = _WORD.match(text)
    return Tag(found[1], text[found.end() :], start + found.end()) if found else Tag("", text, start)


def _closer(text: str, word: str, start: int) -> re.Match[str] | None:
    depth = 1
    for found in re.compile(rf"\{{%-?\s*(end)?{word}\s*-?%\}}").finditer(text, start):
        depth += -1 if found[1] else word == "comment"  # Only comments nest.
        if not depth:
            return found
    return None


def _lines(block: Tag) -> Iterator[Tag]:
    comments = 0
    for line in _LINE.finditer(block.markup):
        tag = _tag(line[0], block.start + line.start())
        comments += tag.word == "comment"
        if not comments:
            yield tag
        comments -= comments > 0 and tag.word == "endcomment"
