"""A C file's facts.

Invariant: macros are never expanded. Each is a symbol of its own, whose calls are those that its
body spells out.
"""

import re
from bisect import bisect_right

from tree_sitter import Node

from cgd.facts import Call, Defined, Edge, Expr, Facts, Imported, Literal, Member, Name, Parameter, Role, Symbol, Takes
from cgd.languages.c.conditions import number_in
from cgd.languages.c.declarations import VALUE_ROLES, Declarations
from cgd.languages.c.preprocessor import Macro
from cgd.languages.c.standard import PRIMITIVES, SPECIFIERS, STATEMENT_WORDS
from cgd.languages.c.vocabulary import INCLUDES, PROTOTYPE, Standing
from cgd.languages.walker import line_of, one_line, shortened

_KEYWORDS = PRIMITIVES | SPECIFIERS | STATEMENT_WORDS | {"operator"}
_CALLED = re.compile(
    rb"(?:(\.|->|#|\b\w++(?=\s))[ \t]*+)?(?<![\w:])((?:::)?[A-Za-z_]\w*+(?:::\w++)*+)[ \t]*+\((?!\*\w+\))"
)
_LONGEST_DOC = 2000
_LONGEST_SIGNATURE = 160


def extract(source: bytes, language: str) -> Facts:
    return CExtractor(source, language).run()


class CExtractor(Declarations):
    def run(self) -> Facts:
        preprocessed = self.preprocessed
        for include in preprocessed.includes:
            self.mention(Imported(include.specifier), include.line, Edge.IMPORTS)
        followed = [each.specifier for each in preprocessed.includes if each.standing != Standing.FOREIGN]
        self.notes[INCLUDES] = "\n".join(followed)
        self.visit(self.root)
        self.scope = self.top_scope
        self._scan_branches_set_aside()
        for macro in preprocessed.macros:
            self.macro(macro)
        self._give_definitions_the_plain_ids()
        return self.finish(self.syntax_problem())

    def syntax_problem(self) -> str | None:
        """A missing `;` is no fault of the file's: a macro that is a statement needs none."""
        root = self.first_root or self.root
        waiting = [root] if root.has_error else []
        while waiting:
            node = waiting.pop()
            if node.is_error or (node.is_missing and node.type != ";"):
                return f"syntax error, or a macro that hides the syntax, at line {line_of(node)}"
            waiting += [child for child in reversed(node.children) if child.has_error]
        return None

    def macro(self, macro: Macro) -> None:
        last_line = macro.line + self.code.count(b"\n", macro.start, macro.body_start + len(macro.body))
        symbol = Symbol("", macro.name, "macro", 0, macro.line, last_line, macro.line)
        end = macro.body_start + (len(macro.body) if last_line == macro.line else 0)
        text = self.code[macro.start : end].decode(errors="replace").replace("\\\n", " ")
        symbol.signature = one_line(" ".join(text.split()), _LONGEST_SIGNATURE)
        symbol.doc = shortened(self.doc_above(macro.start), _LONGEST_DOC)
        symbol.modifiers = self.preprocessed.modifiers_at(macro.start)
        body = macro.body.strip().decode(errors="replace")
        if body == macro.name:  # It only tells `#ifdef` that a function exists.
            return
        index = self.add_symbol(symbol)
        if macro.parameters is not None:
            symbol.parameters = tuple(Parameter(each, None, Takes.REST * (each == "...")) for each in macro.parameters)
            self.bind(macro.name, Defined(index), index, scope=0, roles=Role.CALLABLE)
        elif body.isidentifier() and body not in _KEYWORDS:
            self.bind(macro.name, Name(body, self.scope), index, scope=0, roles=VALUE_ROLES | Role.TYPE)
        else:
            self.bind(
                macro.name, None if number_in(body) is None else Literal("int", body), index, scope=0, roles=VALUE_ROLES
            )
        if "(" in body:
            with self.inside(index):
                self.scan(macro.body, macro.line, frozenset((macro.name, *(macro.parameters or ()))))

    def scan(self, code: bytes, line: int, hidden: frozenset[str] = frozenset()) -> None:
        counted = 0
        for match in _CALLED.finditer(code):
            before, name = (match[1] or b"").decode(), match[2].decode()
            is_declared = before.isidentifier() and before not in STATEMENT_WORDS and before not in hidden
            if name in _KEYWORDS or name in hidden or before == "#" or is_declared:
                continue
            line, counted = line + code.count(b"\n", counted, match.start(2)), match.start(2)
            callee = Member(None, name) if before in (".", "->") else self.spelt(name)
            self.calls.append(Call(callee, line, self.source, spreads=True))

    def spelt(self, name: str) -> Expr:
        """Return the expression for a name that has no node."""
        return Name(name, self.scope)

    def _scan_branches_set_aside(self) -> None:
        """Within functions, keep the calls of `#if` branches and the statements that the grammar was not shown."""
        if not self.preprocessed.set_aside:
            return
        functions = [
            (symbol.start_line, index)
            for index, symbol in enumerate(self.symbols)
            if symbol.kind in ("function", "method", "constructor")
        ]
        line, counted = 1, 0
        for start, code in sorted(self.preprocessed.set_aside):
            line, counted = line + self.code.count(b"\n", counted, start), start
            place = bisect_right(functions, (line, 0)) - 1
            if place >= 0 and line < self.symbols[functions[place][1]].end_line:
                with self.inside(functions[place][1]):
                    self.scan(code, line)

    def _give_definitions_the_plain_ids(self) -> None:
        """A function that is declared before it is defined should not be known as `name~2`."""
        prototypes = {symbol.id: symbol for symbol in self.symbols if PROTOTYPE in symbol.modifiers}
        for symbol in self.symbols if prototypes else ():
            plain, repeated, _ = symbol.id.rpartition("~")
            if repeated and symbol.kind != "macro" and PROTOTYPE not in symbol.modifiers and plain in prototypes:
                prototypes.pop(plain).id, symbol.id = symbol.id, plain

    def on_ERROR(self, node: Node) -> Expr:  # noqa: N802
        return self.visit_declarations(node)

    def on_function_declarator(self, node: Node) -> Expr:
        """Only broken syntax leaves one alone. In a function it is a call, with a type among its arguments."""
        if self.home is None:
            self.scan(self.plain[node.start_byte : node.end_byte], line_of(node))
        return None

    on_macro_type_specifier = on_function_declarator
