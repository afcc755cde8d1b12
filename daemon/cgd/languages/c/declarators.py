"""Read types and declarators: the part of a declaration that says what a name is.

Invariant: a type is returned as a value of that type, and each name in it is mentioned once.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass

from tree_sitter import Node

from cgd.facts import END, NONE, Expr, InRole, InstanceOf, Literal, Name, Role
from cgd.languages.c.decorations import remove_decorations
from cgd.languages.c.preprocessor import Preprocessed, blank
from cgd.languages.c.recovery import culprit
from cgd.languages.c.vocabulary import TAG, pointer_to
from cgd.languages.walker import Walker, line_of, one_line, parser

_POINTERS = frozenset(
    ("pointer_declarator", "abstract_pointer_declarator", "array_declarator", "abstract_array_declarator")
)
_FUNCTIONS = frozenset(("function_declarator", "abstract_function_declarator"))
_WRAPPERS = frozenset((
    "reference_declarator", "abstract_reference_declarator", "parenthesized_declarator", "attributed_declarator",
    "abstract_parenthesized_declarator", "variadic_declarator",
))  # fmt: skip
_SAME_TYPES = {
    "size_t": "unsigned long", "uint64_t": "unsigned long", "uintptr_t": "unsigned long", "int64_t": "long",
    "ssize_t": "long", "ptrdiff_t": "long", "intptr_t": "long", "int32_t": "int", "uint32_t": "unsigned",
    "int16_t": "short", "uint16_t": "unsigned short", "uint8_t": "unsigned char", "int8_t": "signed char",
}  # fmt: skip
_COMMENT_MARKS = re.compile(r"^[ \t]*(?:/\*+!?|//[/!]?|\*+(?!/)) ?|\s*\*+/\s*$", re.MULTILINE)
_LONGEST_HEAD = 2400
_MOST_REPAIRS = 6
_LARGEST_REPAIRED = 400_000


def primitive(spelling: str) -> Literal:
    words = [word for word in spelling.split() if word != "int"]
    name = " ".join(words) or "int"
    return Literal(_SAME_TYPES.get(name, name))


def is_local(name: Name) -> bool:
    """Whether a name is that of a local variable, or of a function's or a template's parameter."""
    return name.position != END


@dataclass(slots=True)
class Declarator:
    name: Node | None = None
    function: Node | None = None
    """The node that has the parameters, if it declares a function."""
    pointers: int = 0
    """How many pointers or arrays lie between the declared type and the variable, or the function's result."""
    points_to_function: bool = False
    value: Node | None = None

    def applied_to(self, base: Expr) -> Expr:
        if self.points_to_function:
            return None
        for _ in range(min(self.pointers, 4)):
            base = pointer_to(base)
        return base


class Declarators(Walker):
    def __init__(self, source: bytes, language: str) -> None:
        self.preprocessed = Preprocessed(source, language)
        self.plain = remove_decorations(self.preprocessed.code, language)
        super().__init__(self.plain, language)
        self.code = source
        self.first_root: Node | None = None
        """The tree with the file's faults in it, if a repair has replaced it."""
        for _ in range(_MOST_REPAIRS if len(source) < _LARGEST_REPAIRED else 0):
            if (stretch := culprit(self.root, self.plain)) is None:
                break
            start, end = stretch
            self.preprocessed.set_aside.append((start, self.plain[start:end]))
            self.plain = self.plain[:start] + blank(self.plain[start:end]) + self.plain[end:]
            self.first_root, self.root = self.first_root or self.root, parser(language).parse(self.plain).root_node

    def name(self, node: Node) -> Name:
        """Names are declared before use, so the scope that answers is known at once, and equal uses are equal."""
        text = self.code[node.start_byte : node.end_byte].decode("utf-8", "replace")
        scopes, index = self.scopes, self.scope
        scope = scopes[index]
        while (bindings := scope.names.get(text)) is None and not scope.opens and scope.parent != NONE:
            index = scope.parent
            scope = scopes[index]
        return Name(text, index, bindings[-1].start or END) if bindings else Name(text, index)

    def declarator(self, node: Node | None) -> Declarator:
        found = Declarator()
        while node is not None:
            kind = node.type
            if kind in _POINTERS:
                found.pointers += 1
                if found.function is not None:
                    found.function, found.points_to_function = None, True
                if (size := node.child_by_field_name("size")) is not None:
                    self.visit(size)
            elif kind in _FUNCTIONS:
                found.function = node
            elif kind == "init_declarator":
                found.value = node.child_by_field_name("value")
            elif kind in _WRAPPERS:
                node = next((each for each in node.named_children if each.type != "ms_call_modifier"), None)
                continue
            else:
                found.name = node if node.end_byte > node.start_byte else None
                break
            node = node.child_by_field_name("declarator")
        return found

    def declared_type(self, node: Node) -> Expr:
        """Return the type that a declaration starts with."""
        return self.visit(node.child_by_field_name("type"))

    def on_type_identifier(self, node: Node) -> Expr:
        name = self.name(node)
        self.mention(name, line_of(node), role=Role.TYPE)
        return InstanceOf(name)

    def on_primitive_type(self, node: Node) -> Expr:
        return primitive(self.text(node))

    on_sized_type_specifier = on_primitive_type

    def on_type_descriptor(self, node: Node) -> Expr:
        base = self.declared_type(node)
        inner = node.child_by_field_name("declarator")
        return base if inner is None else self.declarator(inner).applied_to(base)

    def tagged_type(self, name_node: Node) -> Expr:
        """Return the type that `struct name` stands for."""
        name = self.name(name_node)
        self.mention(name, line_of(name_node), role=TAG)
        return InstanceOf(InRole(name, TAG))

    def standing(self, node: Node) -> tuple[str, ...]:
        """Return the modifiers that say under what sort of `#if` a node stands."""
        return self.preprocessed.modifiers_at(node.start_byte)

    def head(self, node: Node, end: int) -> str:
        """Return a declaration up to a position, on one line, with any macros before it on its line."""
        start = node.start_byte
        if (column := node.start_point[1]) < 80 and self.plain[start - column : start].isspace():
            start -= column
        return one_line(self.code[start : min(end, start + _LONGEST_HEAD)].decode(errors="ignore").strip())

    def doc_above(self, line_start: int) -> str:
        """Return the comments that stand right above a line, each on lines of its own."""
        comments, code = self.preprocessed.comments, self.code
        index = bisect_right(comments, (line_start, 0)) - 1
        first, last = line_start, 0
        while index >= 0:
            start, end = comments[index]
            if first - end > 80 or code[end:first].strip() or code.count(b"\n", end, first) > 1:
                break
            if code[code.rfind(b"\n", 0, start) + 1 : start].strip():
                break
            first, last, index = start, last or end, index - 1
        return _COMMENT_MARKS.sub("", code[first:last].decode(errors="replace")).strip() if last else ""

    def doc_of(self, node: Node) -> str:
        start = node.start_byte
        line_start = start - node.start_point[1]
        return "" if start - line_start > 80 or self.plain[line_start:start].strip() else self.doc_above(line_start)
