"""Take comments, strings and directives out of a file, so that the grammar sees plain code.

Invariant: every byte and line keeps its place. All branches of an `#if` stay, unless they cannot
stand one after another; then only the one that would be built does.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from cgd.languages.c.conditions import Build
from cgd.languages.c.vocabulary import CONDITION, STANDING_MODIFIERS, Standing

_SPACES = bytes(10 if byte == 10 else 32 for byte in range(256))
_PROSE = re.compile(
    rb"""/(?:/(?:[^\n\\]++|\\.?)*+|\*.*?(?:\*/|\Z))"""
    rb"""|"(?:(?<=R")([^\s()\\"]{0,16})\(.*?(?:\)\1"|\Z)|(?:[^"\\\n]++|\\.)*+")"""
    rb"""|'(?:[^'\\\n]|\\.[0-9a-fA-F]{0,8})'""",
    re.DOTALL,
)
_DIRECTIVE = re.compile(rb"\n[ \t]*+#[ \t]*+(\w*)((?:[^\n\\]++|\\[ \t]*\n|\\)*+)")
_INCLUDED = re.compile(rb'[ \t]*(["<][^">\n]+)[">]')
_DEFINED = re.compile(rb"\s*([A-Za-z_]\w*)(?:\(([^)]*)\))?")
_CONDITIONS = {b"if": "", b"elif": "", b"ifdef": "defined ", b"ifndef": "!defined "}
_CONDITIONS |= {b"elifdef": "defined ", b"elifndef": "!defined ", b"else": "1"}
_GUARD = re.compile(rb"[ \t]*#\s*ifndef\s+(\w+)\s+#\s*define\s+\1(?:[ \t]*\n|(?<=_H) +1\s)")
_MOST_TERMS = 12
_LONGEST_SPLIT = 20_000
"""A longer branch is taken to be whole, so that nested ones cost linear time."""


def blank(text: bytes | bytearray) -> bytes:
    return bytes(text.translate(_SPACES))


class Macro(NamedTuple):
    name: str
    parameters: list[str] | None
    body: bytes
    start: int
    body_start: int
    line: int


class Include(NamedTuple):
    specifier: str
    """The path, after its opening `"` or `<`."""
    line: int
    standing: int


@dataclass
class _Branch:
    start: int
    standing: int
    is_dead: bool
    end: int = 0


@dataclass
class _Conditional:
    outer_standing: int
    outer_terms: tuple[str, ...]
    refusals: tuple[str, ...] = ()
    """What must hold for no branch so far to be taken."""
    branches: list[_Branch] = field(default_factory=list)
    is_settled: bool = False


class Preprocessed:
    def __init__(self, source: bytes, language: str) -> None:
        self.comments: list[tuple[int, int]] = []
        self.macros: list[Macro] = []
        self.includes: list[Include] = []
        self.set_aside: list[tuple[int, bytes]] = []
        """The places and code of the stretches that could not stay."""
        self._source = source
        self._build = Build(language)
        self._open: list[_Conditional] = []
        self._dead = 0
        self._changes = [0]
        self._standings = [Standing.BUILT]
        self._terms: tuple[str, ...] = ()
        self._modifiers: list[tuple[str, ...]] = [()]
        self._guard = b""
        self._text = masked = _PROSE.sub(self._masked, source)
        self.code = bytearray(masked)
        self._read_directives(masked)

    def modifiers_at(self, position: int) -> tuple[str, ...]:
        """Return the modifiers that say under what `#if` a position stands."""
        return self._modifiers[bisect_right(self._changes, position) - 1]

    def _masked(self, match: re.Match[bytes]) -> bytes:
        text = match[0]
        if text[0] == 47:
            self.comments.append(match.span())
            # A directive goes on past the line ends in a comment, and in a macro each has its backslash.
            return blank(text) if b"\\\n" not in text else b"\\\n".join(map(blank, text.split(b"\\\n")))
        if text[0] == 39:
            return b"'x'".ljust(len(text))
        if match[1] is not None and b"\n" not in text[-2:]:
            return b'"(' + blank(text[2:-2]) + b')"' if len(text) > 3 else blank(text)
        if b"\n" in text:
            return b"\\\n".join(map(blank, text.split(b"\\\n"))).replace(b"  ", b'""', 1)
        return b'"' + b" " * (len(text) - 2) + b'"'

    def _read_directives(self, masked: bytes) -> None:
        line, counted = 1, 0
        for match in _DIRECTIVE.finditer(b"\n" + masked):
            start, end = match.start(), match.end() - 1
            line, counted = line + masked.count(b"\n", counted, start), start
            self.code[start:end] = blank(masked[start:end])
            word, rest = match.groups()
            if word in _CONDITIONS:
                self._branch(word, rest, start)
            elif word == b"endif":
                self._close(start)
            elif not self._dead:
                self._directive(word, rest, start, match.start(2) - 1, line)

    def _directive(self, word: bytes, rest: bytes, start: int, rest_start: int, line: int) -> None:
        standing = self._standings[-1]
        if word == b"define" and (match := _DEFINED.match(rest)):
            name, body = match[1].decode(), rest[match.end() :].rstrip()
            listed = None if match[2] is None else re.findall(r"\w+|\.\.\.", match[2].decode(errors="replace"))
            if match[1] != self._guard:
                self.macros.append(Macro(name, listed, body, start, rest_start + match.end(), line))
            if not standing:
                self._build.define(name, body[:80].strip().decode(errors="replace"))
        elif word == b"undef" and not standing:
            self._build.undefine(rest.strip().decode(errors="replace"))
        elif word in (b"include", b"include_next", b"import") and (path := _INCLUDED.match(self._source, rest_start)):
            self.includes.append(Include(path[1].decode(errors="replace").replace("\\", "/"), line, standing))

    def _branch(self, word: bytes, rest: bytes, start: int) -> None:
        if word.startswith(b"if"):
            self._open.append(_Conditional(self._standings[-1], self._terms))
        elif not self._open:
            return
        conditional = self._open[-1]
        self._end_branch(conditional, start)
        condition = _CONDITIONS[word] + rest.replace(b"\\", b" ").strip().decode(errors="replace")
        standing = self._build.standing(condition)
        term = self._build.left_open(condition)
        if not self._guard and word == b"ifndef" and (guard := _GUARD.match(self._text, start)):
            self._guard, term, standing = guard[1], None, Standing.BUILT
        taken = (f"({term})",) if term else ("0",) if standing else ()
        terms = conditional.outer_terms + conditional.refusals + taken
        refusal = (f"!({term})",) if term else () if standing else ("0",)
        conditional.refusals = (conditional.refusals + refusal)[-_MOST_TERMS:]
        if conditional.is_settled:
            standing = max(standing, Standing.OPTIONAL)
        conditional.is_settled |= not standing
        conditional.branches.append(_Branch(start, standing, condition == "0"))
        self._dead += condition == "0"
        self._note_standing(start, max(standing, conditional.outer_standing), terms)

    def _end_branch(self, conditional: _Conditional, end: int) -> None:
        if conditional.branches:
            branch = conditional.branches[-1]
            branch.end = end
            if branch.is_dead:
                self._dead -= 1
                self.code[branch.start : end] = blank(self.code[branch.start : end])

    def _note_standing(self, position: int, standing: int, terms: tuple[str, ...]) -> None:
        self._terms = terms[-_MOST_TERMS:]
        is_open = 0 < len(terms) < _MOST_TERMS and "0" not in terms
        self._modifiers.append(STANDING_MODIFIERS[standing] + ((CONDITION + "&&".join(terms),) if is_open else ()))
        self._changes.append(position)
        self._standings.append(standing)

    def _close(self, end: int) -> None:
        if not self._open:
            return
        conditional = self._open.pop()
        self._end_branch(conditional, end)
        self._note_standing(end, conditional.outer_standing, conditional.outer_terms)
        branches = [each for each in conditional.branches if not each.is_dead]
        has_rivals = len(branches) > 1
        for branch in branches:
            if branch.standing and branch.end - branch.start < _LONGEST_SPLIT:
                code = self.code[branch.start : branch.end]
                if not _is_balanced(code) or (has_rivals and not _is_whole(code)):
                    self.set_aside.append((branch.start, bytes(code)))
                    self.code[branch.start : branch.end] = blank(code)


def _is_balanced(code: bytearray) -> bool:
    return code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")


def _is_whole(code: bytearray) -> bool:
    """Whether code can stand beside its alternatives: it is statements or declarations, not part of one."""
    code = code.strip()
    if code.startswith((b"else", b":", b",")):
        return False
    return not code or code.endswith((b";", b"}", b",")) or (code.endswith(b")") and b"}" in code)
