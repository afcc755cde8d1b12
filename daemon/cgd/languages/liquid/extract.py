"""A Liquid file's facts.

Invariant: a template is its file's own symbol, which rendering it calls. A variable is one symbol,
at its first assignment, and belongs to that file alone.
"""

import re
from bisect import bisect_left

from cgd.facts import Call, Calling, Edge, Facts, Imported, Member, Name, Symbol
from cgd.languages.builder import Builder
from cgd.languages.liquid.scanner import UNCLOSED, Tag, scan
from cgd.languages.liquid.schema import Schema, block_setting
from cgd.languages.walker import one_line, shortened

_FOLDERS = {"render": "snippets", "include": "snippets", "include_relative": ".", "section": "sections"}
_FOLDERS |= {"layout": "layout"}
_QUOTED = r"""'([^']*)'|"([^"]*)\""""
_TEMPLATE = re.compile(rf"\s*(?:{_QUOTED}|([^\s,]+))")
_BLOCK_TYPE = re.compile(rf"\btype:\s*(?:{_QUOTED})")
_VARIABLE = re.compile(r"""\s*['"]?([\w-]+)['"]?""")
_FILE_NAME = re.compile(r"[\w./-]+\.(?:html|liquid|md|svg)")
# Strings, filters' names and keywords are matched only to be passed over.
_USE = re.compile(rf"{_QUOTED}|\|\s*\w+|[\w-]+:|(?<![\w-])(?<!(?<!\.)\.)([A-Za-z_][\w-]*+(?:\.[\w-]+)*)")
_SETTING = re.compile(r"(section|block)\.settings\.([\w-]+)")
_TYPE_TEST = re.compile(rf"\s*block\.type\s*==\s*(?:{_QUOTED})\s*")
_BLOCKS = frozenset({"for", "tablerow", "case", "if", "unless"})
_NO_CODE = frozenset({"#", "comment", "doc", "raw", "schema", "javascript", "stylesheet"})
_LONGEST_SIGNATURE = 120
_LONGEST_DOC = 2000


def extract(source: bytes, language: str) -> Facts:
    return _Template(source.decode()).run()


class _Block:
    def __init__(self, tag: Tag, outer_scope: int) -> None:
        self.tag, self.outer_scope = tag, outer_scope
        self.block_type = ""
        """What `block.type` is known to be in its present branch."""


class _Template(Builder):
    def __init__(self, text: str) -> None:
        self._breaks = [found.start() for found in re.finditer("\n", text)]
        super().__init__(self._line(len(text) - 1))
        self._tags = list(scan(text))
        self._open: list[_Block] = []
        self._errors: list[int] = []
        self._has_own_blocks = any(tag.word == "for" and "section.blocks" in tag.markup for tag in self._tags)
        self.symbols[0].members = self.new_scope()
        self.bind("", None, 0, scope=self.symbols[0].members)
        if self._tags and self._tags[0].word in ("comment", "doc"):
            lines = [line.strip() for line in self._tags[0].markup.strip().split("\n")]
            self.symbols[0].doc = shortened("\n".join(lines), _LONGEST_DOC)

    def _line(self, offset: int) -> int:
        return bisect_left(self._breaks, offset) + 1

    def run(self) -> Facts:
        for tag in self._tags:
            if tag.word == "schema" and (line := Schema(self, tag.markup, self._line(tag.start)).error_line):
                self._errors.append(line)
        for tag in self._tags:
            if tag.word not in _NO_CODE:
                self._tag(tag)
        self._errors += [self._line(block.tag.start) for block in self._open]
        return self.finish(f"syntax error at line {min(self._errors)}" if self._errors else None)

    def _tag(self, tag: Tag) -> None:
        if tag.word == UNCLOSED:
            self._errors.append(self._line(tag.start))
        elif tag.word in ("assign", "capture"):
            self._assign(tag)
        elif tag.word in _FOLDERS:
            self._render(tag)
        elif tag.word.startswith("end") and tag.word[3:] in _BLOCKS:
            self._end(tag)
        elif tag.word in ("for", "tablerow") and (variable := _VARIABLE.match(tag.markup)):
            self._uses(tag, variable.end())
            self._open.append(_Block(tag, self.scope))
            self.scope = self.new_scope()
            self.bind(variable[1], None)
        else:
            if tag.word == "content_for" and (found := _BLOCK_TYPE.search(tag.markup)):
                self._call(f"blocks/{found[1] or found[2]}", tag.start + found.start())
            self._uses(tag)
            self._branch(tag)

    def _branch(self, tag: Tag) -> None:
        if tag.word in _BLOCKS:
            self._open.append(_Block(tag, self.scope))
        if self._open and tag.word in ("if", "elsif", "else", "when"):
            block = self._open[-1]
            test = f"{block.tag.markup} == {tag.markup}" if tag.word == "when" else tag.markup
            found = _TYPE_TEST.fullmatch(test)
            block.block_type = (found[1] or found[2] or "") if found else ""

    def _end(self, tag: Tag) -> None:
        if self._open and self._open[-1].tag.word == tag.word[3:]:
            self.scope = self._open.pop().outer_scope
        else:
            self._errors.append(self._line(tag.start))

    def _assign(self, tag: Tag) -> None:
        variable = _VARIABLE.match(tag.markup)
        if variable is None:
            return
        if variable[1] in self.scopes[0].names:
            self._uses(tag)
            return
        line, end = self._line(tag.start + variable.start(1)), tag.start + len(tag.markup.rstrip())
        symbol = Symbol("", variable[1], "variable", 0, line, self._line(end), line)
        symbol.signature = one_line(tag.word + tag.markup, _LONGEST_SIGNATURE)
        index = self.add_symbol(symbol)
        with self.inside(index):
            self._uses(tag, variable.end())
        self.bind(variable[1], None, index, scope=0, start=end)

    def _render(self, tag: Tag) -> None:
        found = _TEMPLATE.match(tag.markup)
        if found is None:
            return
        bare, at = found[3], tag.start + found.end() - 1
        if bare is None or _FILE_NAME.fullmatch(bare):
            self._call(f"{_FOLDERS[tag.word]}/{found[1] or found[2] or bare or ''}", at)
        elif tag.word != "layout":  # The template is named by a variable.
            self.add_call(Call(Member(None, bare), self._line(at), 0, how=Calling.ELEMENT, spreads=True))
        self._uses(tag, found.end())

    def _call(self, specifier: str, offset: int) -> None:
        line, name = self._line(offset), specifier.partition("/")[2]
        self.mention(Imported(specifier), line, Edge.IMPORTS)
        self.add_call(Call(Member(Imported(specifier), name), line, 0, how=Calling.ELEMENT, spreads=True))

    def _uses(self, tag: Tag, start: int = 0) -> None:
        for found in _USE.finditer(tag.markup, start):
            if path := found[3]:
                setting = _SETTING.match(path)
                name = self._setting(setting[1], setting[2]) if setting else path.partition(".")[0]
                if name in self.scopes[0].names and len(self.scopes[0].names[name]) == 1:
                    position = tag.start + found.start()
                    self.mention(Name(name, self.scope, position), self._line(position))

    def _setting(self, owner: str, name: str) -> str:
        """A name that several blocks have is bound several times, and so not linked unless the type is known."""
        if owner == "section":
            return f"section.settings.{name}"
        if not self._has_own_blocks:
            return f"own block.settings.{name}"
        return block_setting(next((each.block_type for each in reversed(self._open) if each.block_type), ""), name)
