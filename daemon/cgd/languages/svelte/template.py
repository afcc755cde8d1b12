"""A Svelte file's scripts, with its markup respelt as code.

Invariant: each of Svelte's blocks is one block of code, so its names end where Svelte's do.
"""

import re

from cgd.languages.typescript.components import PATH, Template
from cgd.languages.typescript.markup import Attribute, EndTag, Piece, Scanner, Tag

_KEYWORD = re.compile(r"\s*(:else\s+if|[#:@]\w+|/\w+\s*$|(?:const|let)(?=\s))")
_EACH = re.compile(r"(.*)\sas\s(?!const\b)(.*?)(?:\((.*)\))?\s*$", re.DOTALL)
_AWAIT = re.compile(r"(.*?)(?:\s(then|catch)(\s.*)?)?$", re.DOTALL)
_EVENT = re.compile(r"on:.*|on\w+")
_CALLED = ("use", "transition", "in", "out", "animate")


class SvelteTemplate(Template):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._open: list[str] = []
        """The blocks of code that are open: each is an element's name, or a keyword such as `#if`."""
        scanner = Scanner(text, "{")
        for token in scanner:
            if isinstance(token, Piece):
                self._braces(token)
            elif isinstance(token, EndTag):
                self._end(token.name)
            elif token.name.text == "script":
                self._script(token)
            else:
                self._element(token)
        self.write("}" * len(self._open))
        self.unclosed = scanner.unclosed

    def _script(self, tag: Tag) -> None:
        if not self._open and tag.get("src") is None and "json" not in (tag.get("type") or ""):
            self.scripts.append(tag)

    def _end(self, name: str, offset: int | None = None) -> None:
        if name in self._open:
            depth = len(self._open) - 1 - self._open[::-1].index(name)
            closers = "}" * (len(self._open) - depth)
            self.write(closers if offset is None else Piece(closers, offset))
            del self._open[depth:]

    def _element(self, tag: Tag) -> None:
        name = tag.name.text
        is_component = name[0].isupper() or "." in name
        if is_component:
            self.element(tag.name)
        for attribute in tag.attributes:
            if name == "svelte:component" and attribute.name.text == "this" and attribute.codes:
                self.element(attribute.codes[0])
            elif not attribute.name.text.startswith("let:"):
                self._attribute(attribute)
        given = [each for each in tag.attributes if each.name.text.startswith("let:")]
        if not tag.is_empty and (given or is_component or name == "svelte:head" or name in self._open):
            self._open.append(name)
            self.write("{")
            for each in given:
                self.write("let ", each.codes[0] if each.codes else each.name.part(4), "= void 0;")

    def _attribute(self, attribute: Attribute) -> None:
        name, codes = attribute.name, attribute.codes
        prefix, colon, rest = name.text.partition(":")
        target = name.part(len(prefix) + 1, len(prefix) + 1 + len(rest.partition("|")[0]))
        if colon and prefix in _CALLED:
            self.handler(target)
        elif colon and prefix != "on" and attribute.value is None and PATH.fullmatch(target.text):
            self.shorthand(target)
        for code in codes:
            if not name.text and code.text.lstrip().startswith("..."):
                self.write("({", code, "});")
            elif not (_EVENT.fullmatch(name.text or code.text) and self.handler(code)):
                self._braces(code)

    def _braces(self, code: Piece) -> None:
        found = _KEYWORD.match(code.text)
        if found is None:
            self.expression(code)
            return
        word, rest = " ".join(found[1].split()), code.part(found.end())
        if word[0] == "/":
            self._end(f"#{word[1:]}", code.start)
        elif word[0] == "#":
            self._open.append(word)
            self._begin(word, rest)
        elif word[0] == ":":
            self._continue(word, rest)
        elif word in ("@const", "const", "let"):
            self.write("const ", rest, ";")
        elif word != "@attach" or not self.handler(rest):
            self.expression(rest)

    def _begin(self, word: str, rest: Piece) -> None:
        if word == "#if":
            self.write("if (", rest, ") {")
        elif word == "#snippet":
            self.write("function ", rest, "{")
        elif word == "#each" and (found := _EACH.match(rest.text)):
            self.loop(rest.group(found, 2), rest.group(found, 1))
            self.expression(rest.group(found, 3))
        elif word == "#await" and (found := _AWAIT.match(rest.text)):
            self.write("{ const $$awaited = await (", rest.group(found, 1), ");")
            self._open.append(":then")
            self.write("{")
            self._settled(found[2], rest.group(found, 3))
        else:
            self.expression(rest)
            self.write("{")

    def _continue(self, word: str, rest: Piece) -> None:
        if not self._open:
            return
        if word == ":else if":
            self.write(Piece("}", rest.start), "else if (", rest, ") {")
        else:
            self.write(Piece("} else {" if self._open[-1] == "#if" else "} {", rest.start))
            self._settled(word[1:], rest)

    def _settled(self, word: str | None, pattern: Piece) -> None:
        if pattern.text.strip():
            self.write("const ", pattern, "= $$awaited;" if word == "then" else "= void 0;")
