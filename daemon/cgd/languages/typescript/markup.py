"""Scan the markup of a component file.

Invariant: the scan never fails and reads each character a bounded number of times. It only finds
where code is; the TypeScript grammar reads that code. The pack's Vue and Svelte grammars are not
used, since they merge attributes that have no value and reject much of Svelte 5.
"""

import re
from typing import NamedTuple

_TAG = re.compile(r"<(/?)([A-Za-z][^\s/>]*)")
_ATTRIBUTE = re.compile(r"""[\s/]*+(?:(>|\Z)|(\{)|([^\s/>][^\s=/>]*+)(\s*=\s*)?)""")
_UNQUOTED = re.compile(r"(?:[^\s>/]|/(?!>))*+")
_IN_CODE = re.compile(
    r"""[{}`]|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"""
    r"""|(?<=[(,=:])\s*+/(?:[^/\\\n]|\\.)++/"""
)
_IN_TEMPLATE_STRING = re.compile(r"\\.|`|\$\{")
_RAW = frozenset({"script", "style"})


class Piece(NamedTuple):
    """Text, with its offset in the file."""

    text: str
    start: int

    def part(self, first: int, last: int | None = None) -> "Piece":
        return Piece(self.text[first:last], self.start + first)

    def group(self, match: re.Match[str], number: int) -> "Piece":
        return Piece(match[number] or "", self.start + max(0, match.start(number)))


class Attribute(NamedTuple):
    name: Piece
    value: Piece | None
    """Without its quotes."""
    codes: tuple[Piece, ...] = ()
    """What stands between braces in it, where braces hold code."""


class Tag(NamedTuple):
    name: Piece
    attributes: tuple[Attribute, ...]
    is_empty: bool
    """It has no end tag to come."""
    content: Piece | None = None
    """The text of an element that does not hold markup."""

    def get(self, name: str) -> str | None:
        return next((each.value.text if each.value else "" for each in self.attributes if each.name.text == name), None)


class EndTag(NamedTuple):
    name: str


Token = Tag | EndTag | Piece
"""A piece is the code between two delimiters in the text."""


class Scanner:
    def __init__(self, text: str, opener: str) -> None:
        """`opener` starts code in text: `{{`, or `{`, which does so in tags too."""
        self._text, self._opener, self._at = text, opener, 0
        self._next = re.compile(rf"<!--|</?[A-Za-z]|{re.escape(opener)}")
        self.unclosed: int | None = None
        """Where something first began that did not end."""

    def __iter__(self) -> "Scanner":
        return self

    def __next__(self) -> Token:
        while found := self._next.search(self._text, self._at):
            self._at = found.end()
            if found[0] == "<!--":
                self._until("-->")
            elif found[0] == self._opener:
                return self._code() if self._opener == "{" else self._until("}}")
            elif tag := _TAG.match(self._text, found.start()):
                self._at = tag.end()
                return EndTag(tag[2]) if tag[1] else self._tag(Piece(tag[2], tag.start(2)))
        raise StopIteration

    def content_of(self, tag: Tag) -> Piece:
        """Pass over the element that has just begun, whatever it holds."""
        return self._until(f"</{tag.name.text}")

    def _until(self, closer: str) -> Piece:
        start = self._at
        end = self._text.find(closer, start)
        if end < 0:
            return self._give_up(start)
        self._at = end + len(closer)
        return Piece(self._text[start:end], start)

    def _give_up(self, start: int) -> Piece:
        self.unclosed = start if self.unclosed is None else self.unclosed
        self._at = len(self._text)
        return Piece(self._text[start:], start)

    def _code(self) -> Piece:
        """Read up to the brace that matches the one just passed."""
        start = at = self._at
        opened = ["{"]
        while opened:
            found = (_IN_TEMPLATE_STRING if opened[-1] == "`" else _IN_CODE).search(self._text, at)
            if found is None:
                return self._give_up(start)
            at = found.end()
            if found[0] == "}" or found[0] == opened[-1] == "`":
                opened.pop()
            elif found[0] in ("{", "${", "`"):
                opened.append(found[0])
        self._at = at
        return Piece(self._text[start : at - 1], start)

    def _tag(self, name: Piece) -> Tag:
        attributes = []
        has_code = self._opener == "{" and name.text not in _RAW
        while found := _ATTRIBUTE.match(self._text, self._at):
            self._at = found.end()
            if found[1] is not None:
                break
            if found[2]:
                attributes.append(Attribute(Piece("", self._at), None, (self._code(),)))
            else:
                key = Piece(found[3], found.start(3))
                attributes.append(self._valued(key, has_code) if found[4] else Attribute(key, None))
        tag = Tag(name, tuple(attributes), self._text.endswith("/>", 0, self._at))
        if name.text in _RAW and not tag.is_empty:
            return tag._replace(is_empty=True, content=self.content_of(tag))
        return tag

    def _valued(self, name: Piece, has_code: bool) -> Attribute:
        text, start = self._text, self._at
        first = text[start : start + 1]
        self._at += 1
        if first == "{" and has_code:
            code = self._code()
            return Attribute(name, Piece(text[start : self._at], start), (code,))
        if first not in ('"', "'"):
            self._at = found.end() if (found := _UNQUOTED.match(text, start)) else start
            return Attribute(name, Piece(text[start : self._at], start))
        codes = []
        stops = re.compile(f"[{first}{{]")
        while has_code and (stop := stops.search(text, self._at)) and stop[0] == "{":
            self._at = stop.end()
            codes.append(self._code())
        self._until(first)
        return Attribute(name, Piece(text[start + 1 : self._at - 1], start + 1), tuple(codes))
