"""What the languages of single-file components share: scripts in place, and a template as code.

Invariant: scripts are read on their own lines. A template is respelt as TypeScript, in which loops
and slots are ordinary scopes, and every line of it is mapped back. The component is the file's own
symbol: that is what using it calls, and the source of its template's edges.
"""

import re
from bisect import bisect_left

from tree_sitter import Node

from cgd.facts import NONE, Calling, Defined, Expr, Intrinsic, Is, Name
from cgd.languages.typescript.base import parts_of
from cgd.languages.typescript.extract import File
from cgd.languages.typescript.markup import Piece, Tag
from cgd.languages.typescript.repairs import repaired
from cgd.languages.typescript.rules import TypeScriptRules
from cgd.languages.walker import first_error, line_of, parser
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Entries, Function, Instance, Unit, union

PATH = re.compile(r"\s*[A-Za-z_$][\w$]*(?:\??\.[\w$]+)*\s*")
"""A name, or a member of one."""

_ELEMENT = "$$element"
_HELD = "held"
_TYPED = "typed"
_CONTAINERS = ("$vue_Ref", "$svelte_Readable")
_NO_HANDLER = ("null", "undefined")
_GRAMMARS = {"ts": "typescript", "typescript": "typescript", "tsx": "tsx"}


class Template:
    """A file's scripts, and the code that stands for its markup."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.scripts: list[Tag] = []
        self.unclosed: int | None = None
        self.code: list[str] = []
        self.lines = [1]
        """The file's line for each line of the code, of which the first is blank."""
        self._breaks = [found.start() for found in re.finditer("\n", text)]

    def line_at(self, offset: int) -> int:
        return bisect_left(self._breaks, offset) + 1

    def write(self, *parts: str | Piece) -> None:
        """Add code. Each piece of the file ends a line, since it may end in a comment."""
        line = self.lines[-1]
        pending = ""
        for part in parts:
            if isinstance(part, str):
                pending += part
            else:
                first = self.line_at(part.start)
                line = first + part.text.count("\n")
                self.code.append(pending + part.text)
                self.lines += range(first, line + 1)
                pending = ""
        if pending:
            self.code.append(pending)
            self.lines.append(line)

    def expression(self, code: Piece) -> None:
        if code.text.strip():
            self.write("(", code, ");")

    def shorthand(self, name: Piece) -> None:
        """Add a use of a name that an attribute implies, and which may be a keyword such as `class`."""
        self.write("({", name, "});")

    def loop(self, names: Piece, iterable: Piece) -> None:
        """Open a block in which the first of some patterns is an item, and the others are its place."""
        self.write("for (const $$item of (", iterable, ")) { const [", names, "] = [$$item, 0, 0];")

    def block_with(self, pattern: Piece) -> None:
        """Open a block in which a pattern's names are given from elsewhere."""
        self.write("{ let ", pattern, "= void 0;")

    def element(self, name: Piece) -> None:
        if PATH.fullmatch(name.text):
            self.write(f"{_ELEMENT}(", name, ");")
        else:
            self.expression(name)

    def handler(self, code: Piece) -> bool:
        """If an event's handler is given by name, add the call that the event makes."""
        is_named = bool(PATH.fullmatch(code.text)) and code.text.strip() not in _NO_HANDLER
        if is_named:
            self.write(Piece(f"{code.text.rstrip()}(...[]);", code.start))
        return is_named

    def scripts_alone(self) -> bytes:
        kept, at = [], 0
        for content in (tag.content for tag in self.scripts if tag.content):
            kept += ["\n" * self.text.count("\n", at, content.start), content.text]
            at = content.start + len(content.text)
            kept.append("" if content.text.rstrip(" \t").endswith("\n") else ";")
        return "".join([*kept, "\n" * self.text.count("\n", at)]).encode()


def held(container: Expr) -> Expr:
    """Return what a ref or a store holds; of any other value, that value."""
    return Intrinsic(_HELD, (container,))


class Component(File):
    def __init__(self, template: Template) -> None:
        written = [_GRAMMARS.get(tag.get("lang") or "") for tag in template.scripts]
        self._grammar = next(filter(None, written), "javascript")
        source = template.scripts_alone()
        super().__init__(source if self._grammar == "javascript" else repaired(source, self._grammar), self._grammar)
        self.code, self.template, self.is_module = source, template, True
        self.symbols[0].end_line = template.line_at(len(template.text) - 1)
        self.instance = self.declare("component", "type", self.root, flags=Is.HIDDEN | Is.TYPE)
        self.instance_members = self.members_scope(self.instance)
        self._template_error: int | None = None
        if self.is_typed:
            self.notes[_TYPED] = ""

    def template_scope(self) -> int:
        """Return the scope that the template's names start from, once the scripts are read."""
        return self.new_scope(deferred=True)

    def component_named(self, name: Name) -> Expr:
        return name

    def read_scripts(self, statements: list[Node]) -> None:
        for statement in statements:
            self.visit(statement)

    def on_program(self, node: Node) -> Expr:
        self.read_scripts(node.named_children)
        self.close_overloads()
        self.bind("default", Defined(self.instance), 0, scope=self.exports)
        self._read_template()
        return None

    def _read_template(self) -> None:
        scripts, lines = self.code, self.template.lines
        # Its positions must come after those of the scripts, whose variables it may assign to.
        self.code = "\n".join([" " * len(scripts), *self.template.code]).encode()
        root = parser(self._grammar).parse(self.code).root_node
        symbols, calls, mentions, guards = len(self.symbols), len(self.calls), len(self.mentions), len(self.guards)
        self.last_comment, self.function_scope = None, self.template_scope()
        with self.inside(scope=self.function_scope):
            self.visit_children(root)
        self.code = scripts

        def true(line: int) -> int:
            return lines[min(line, len(lines)) - 1]

        for symbol in self.symbols[symbols:]:
            symbol.start_line, symbol.name_line = true(symbol.start_line), true(symbol.name_line)
            symbol.end_line = max(symbol.start_line, true(symbol.end_line))
        for call in self.calls[calls:]:
            call.line = true(call.line)
        for mention in self.mentions[mentions:]:
            mention.line = true(mention.line)
        for guard in self.guards[guards:]:
            guard.first_line, guard.last_line = true(guard.first_line), true(guard.last_line)
        if root.has_error:
            self._template_error = true(line_of(first_error(root)))

    def syntax_problem(self) -> str | None:
        unclosed = self.template.unclosed
        line = self._template_error if unclosed is None else self.template.line_at(unclosed)
        return super().syntax_problem() or (f"syntax error at line {line}" if line else None)

    def on_call_expression(self, node: Node) -> Expr:
        if not self.code.startswith(f"{_ELEMENT}(".encode(), node.start_byte):
            return super().on_call_expression(node)
        for named in parts_of(node.named_children[-1]):
            callee, name_node = self.callee(named)
            callee = self.component_named(callee) if type(callee) is Name else callee
            self.calls[self.call(callee, name_node, Calling.ELEMENT)].spreads = True
        return None

    def is_declared(self, name: str) -> bool:
        return self.declaring_scope(name, self.scope) != NONE


class ComponentRules(TypeScriptRules):
    def enforces_parameters(self, resolver: Resolver, function: Function) -> bool:
        unit = function.symbol.unit
        if unit.rules is not self:
            return unit.rules.enforces_parameters(resolver, function)
        return resolver.note(unit, _TYPED) is not None

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        if name != _HELD:
            return super().intrinsic(resolver, unit, name, operands, role)
        found = resolver.look_up(unit, operands[0], role)
        instances = [each for each in resolver.values_of(found) if isinstance(each, Instance)]
        containers = [each for each in instances if each.symbol.symbol.name in _CONTAINERS]
        return union(union(each.arguments) for each in containers) if containers else found
