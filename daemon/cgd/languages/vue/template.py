"""A Vue file's blocks, with its template respelt as code.

Invariant: every block of code that an element opens is closed with that element, or with the one
around it, so a loop's names end where Vue's do.
"""

import html
import re

from cgd.languages.typescript.components import Template
from cgd.languages.typescript.markup import Attribute, EndTag, Piece, Scanner, Tag

_LOOP = re.compile(r"\s*\(?(.*?)\)?\s+(?:in|of)\s(.*)", re.DOTALL)
_DIRECTIVE = re.compile(r"(v-[\w-]+:?|[:@#.])(\[.*\]|[^.]*)")
_SHORTHANDS = {":": "bind", ".": "bind", "@": "on", "#": "slot"}
_FUNCTION = re.compile(r"\s*(?:async\s*)?function\b")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|#39);")
_VOID = "area base br col embed hr img input link meta source track wbr"
_WITH_CONTENT = """
    a abbr address article aside audio b bdi bdo blockquote body button canvas caption cite code colgroup data datalist
    dd del details dfn dialog div dl dt em fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup
    html i iframe ins kbd label legend li main map mark math menu meter nav noscript object ol optgroup option output p
    picture pre progress q rp rt ruby s samp script search section select slot small span strong style sub summary sup
    table tbody td template textarea tfoot th thead time title tr u ul var video
"""
_VOID_ELEMENTS = frozenset(_VOID.split())
_ELEMENTS = _VOID_ELEMENTS | frozenset(_WITH_CONTENT.split())


def camel_case(name: str) -> str:
    return re.sub(r"-(\w)", lambda found: found[1].upper(), name)


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def _directive(attribute: Attribute) -> tuple[str, Piece]:
    """Return a directive's name and argument; for a plain attribute, no name."""
    found = _DIRECTIVE.match(attribute.name.text)
    if found is None:
        return ("slot" if attribute.name.text == "slot-scope" else ""), attribute.name
    return _SHORTHANDS.get(found[1]) or found[1][2:].rstrip(":"), attribute.name.group(found, 2)


def _unescaped(code: Piece) -> Piece:
    return code._replace(text=_ENTITY.sub(lambda found: html.unescape(found[0]), code.text))


class VueTemplate(Template):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.unread: str | None = None
        """The language of a template that is not HTML."""
        self._open: list[tuple[str, int]] = []
        """Each open element's name, and how many blocks of code it opened."""
        self._verbatim_from: int | None = None
        self._in_drawing = 0
        scanner = Scanner(text, "{{")
        for token in scanner:
            if isinstance(token, EndTag):
                self._close(token.name)
            elif isinstance(token, Tag) and not self._open:
                self._block(token, scanner)
            elif isinstance(token, Tag):
                self._element(token)
            elif self._open and self._verbatim_from is None:
                self.expression(_unescaped(token))
        self._close_from(0)
        self.unclosed = scanner.unclosed

    def _block(self, tag: Tag, scanner: Scanner) -> None:
        if tag.name.text == "script":
            self.scripts.append(tag)
        elif tag.is_empty:
            return
        elif tag.name.text == "template" and tag.get("lang") in (None, "html"):
            self._open.append(("template", 0))
        else:
            self.unread = tag.get("lang") if tag.name.text == "template" else self.unread
            scanner.content_of(tag)

    def _close(self, name: str) -> None:
        for depth in reversed(range(len(self._open))):
            if self._open[depth][0] == name:
                self._close_from(depth)
                return

    def _close_from(self, depth: int) -> None:
        self.write("}" * sum(blocks for _, blocks in self._open[depth:]))
        self._in_drawing -= sum(name in ("svg", "math") for name, _ in self._open[depth:])
        del self._open[depth:]
        if self._verbatim_from is not None and depth <= self._verbatim_from:
            self._verbatim_from = None

    def _element(self, tag: Tag) -> None:
        name = tag.name.text
        if self._verbatim_from is None and tag.get("v-pre") is not None:
            self._verbatim_from = len(self._open)
        self._in_drawing += name in ("svg", "math")
        self._open.append((name, self._directives(tag) if self._verbatim_from is None else 0))
        if tag.is_empty or name in _VOID_ELEMENTS:
            self._close_from(len(self._open) - 1)

    def _directives(self, tag: Tag) -> int:
        """Write what an element does, and return the number of blocks that it leaves open."""
        directives = [(*_directive(each), each.value and _unescaped(each.value)) for each in tag.attributes]
        blocks = sum(self._loop(value) for word, _, value in directives if word == "for" and value)
        for word, _, value in directives:
            if word in ("if", "else-if") and value:
                self.write("if (", value, ") {")
                blocks += 1
        is_dynamic = tag.name.text in ("component", "Component")
        if not is_dynamic and self._is_component(tag.name.text):
            self.element(tag.name._replace(text=capitalised(camel_case(tag.name.text))))
        for word, argument, value in directives:
            if is_dynamic and value and (word, argument.text) == ("bind", "is"):
                self.element(value)
            elif word not in ("", "for", "if", "else-if"):
                self._attribute(word, argument, value)
        for word, _, value in directives:
            if word == "slot" and value and value.text.strip():
                self.block_with(value)
                blocks += 1
        return blocks

    def _is_component(self, name: str) -> bool:
        return name[0].isupper() or (name not in _ELEMENTS and not self._in_drawing)

    def _loop(self, value: Piece) -> bool:
        if found := _LOOP.match(value.text):
            self.loop(value.group(found, 1), value.group(found, 2))
        return bool(found)

    def _attribute(self, word: str, argument: Piece, value: Piece | None) -> None:
        if argument.text.startswith("["):
            self.expression(argument.part(1, -1))
        if value is None:
            if word == "bind" and camel_case(argument.text).isidentifier():
                self.shorthand(argument._replace(text=camel_case(argument.text)))
        elif word == "on" and argument.text and not _FUNCTION.match(value.text):
            if not self.handler(value):
                self.write("{", value, "}")
        elif word != "slot":
            self.expression(value)
