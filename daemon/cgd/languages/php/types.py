"""Types as they are written, in code and in PHPDoc comments.

Invariant: a type becomes the expression for a value of it. Scalars and `null` have no members, so
they are left out, and what cannot be read is unknown. Comments mention nothing.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from cgd.facts import (
    Builtin,
    Defined,
    Expr,
    Generic,
    InstanceOf,
    Is,
    Parameter,
    Sequence,
    Symbol,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.php.names import ARRAY, Names
from cgd.languages.walker import line_of, parts

_TAG = re.compile(r"@(?:(phpstan|psalm)-)?([a-z-]+)[ \t]+((?:(?!\n\s*@).)*)", re.DOTALL)
_MARGIN = re.compile(r"\n[ \t]*\*")
_TOKEN = re.compile(r"""\s*(\$?[\w\\-]+|'[^']*'|"[^"]*"|\[\]|::|\.\.\.|\S)""")
_VARIABLE = re.compile(r"\s*&?(?:\.\.\.)?(\$\w+)")
_ARRAYS = frozenset(("array", "list", "iterable", "non-empty-array", "non-empty-list"))
_ITERABLES = frozenset(("traversable", "iterator", "iteratoraggregate", "generator", "arrayiterator", "arrayobject"))
_SCALARS = frozenset((
    "int", "integer", "float", "double", "string", "bool", "boolean", "true", "false", "null", "void", "never",
    "mixed", "object", "resource", "scalar", "numeric",
))  # fmt: skip
_CLOSERS = {"<": ">", "{": "}", "(": ")"}
_LONGEST_TYPE = 600


def array_of(element: Expr) -> Expr:
    return InstanceOf(Generic(Builtin(ARRAY), (element,)))


def tags(doc: str, *names: str) -> Iterator[str]:
    """Return the text after each tag of some names. Those meant for analysers are more exact, and come last."""
    if "@" in doc:
        found = _TAG.findall(_MARGIN.sub("\n", doc.removesuffix("*/")))
        yield from (text for _, name, text in sorted(found, key=lambda each: bool(each[0])) if name in names)


class Types(Names):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.templates: dict[str, Expr] = {}
        """The type variables in scope."""

    def doc_block(self, node: Node) -> str:
        before = node.prev_sibling
        while before is not None and before.type == "comment":
            if (text := self.text(before)).startswith("/**"):
                return text
            before = before.prev_sibling
        return ""

    def declared_type(self, node: Node | None) -> Expr:
        if node is None or node.type in ("primitive_type", "bottom_type"):
            return None
        if node.type == "named_type":
            return InstanceOf(self.class_named(self.text(node), line_of(node)))
        inner = [self.declared_type(each) for each in parts(node)]
        return self.intersection(inner) if node.type == "intersection_type" else either(inner)

    def hidden(self, name: str, flags: int = 0) -> tuple[Defined, Symbol]:
        symbol = Symbol("", name, "type", self.owner, 0, 0, 0, Is.HIDDEN | flags)
        return Defined(self.add_symbol(symbol)), symbol

    def intersection(self, values: list[Expr]) -> Expr:
        defined, symbol = self.hidden("intersection", Is.TYPE)
        symbol.bases = tuple(map(TypeOf, values))
        return InstanceOf(defined)

    def declare_templates(self, doc: str) -> None:
        """Give the current symbol its `@template` variables. The caller restores `templates`."""
        variables: dict[str, Expr] = {}
        for text in tags(doc, "template", "template-covariant", "template-contravariant"):
            if (words := text.split(maxsplit=2)) and words[0] not in variables:
                variables[words[0]], symbol = self.hidden(words[0], Is.TYPE | Is.TYPE_VARIABLE)
                if words[1:2] in (["of"], ["as"]) and words[2:]:
                    symbol.bases = (TypeOf(self.documented(words[2])[0]),)
        if variables:
            self.templates = self.templates | variables
            self.symbols[self.owner].type_parameters = tuple(variables.values())

    def documented(self, text: str) -> tuple[Expr, str]:
        """Return the type that a tag's text starts with, and the rest of the text."""
        reader = _DocType(self, text[:_LONGEST_TYPE])
        return reader.union(), text[reader.position :]

    def documented_variables(self, doc: str, *names: str) -> dict[str, Expr]:
        """Return the types in tags such as `@param Type $name`, under "" where no name follows."""
        found = {}
        for text in tags(doc, *names):
            if (leading := _VARIABLE.match(text)) and leading[1] != "$this":
                found[leading[1]] = self.documented(text[leading.end() :])[0] if "var" in names else None
            else:
                declared, rest = self.documented(text)
                found[named[1] if (named := _VARIABLE.match(rest)) else ""] = declared
        return found


class _DocType:
    def __init__(self, walker: Types, text: str) -> None:
        self._walker, self._text = walker, text
        self.position = 0

    def _peek(self) -> str:
        found = _TOKEN.match(self._text, self.position)
        return found[1] if found else ""

    def _next(self) -> str:
        found = _TOKEN.match(self._text, self.position)
        self.position = found.end() if found else len(self._text)
        return found[1] if found else ""

    def _takes(self, token: str) -> bool:
        return self._peek() == token and bool(self._next())

    def _touches(self, bracket: str) -> bool:
        """After a space, a bracket belongs to the description."""
        return self._text.startswith(bracket, self.position) and self._takes(bracket)

    def union(self) -> Expr:
        options = [self._intersection()]
        while self._takes("|"):
            options.append(self._intersection())
        return either(options)

    def _intersection(self) -> Expr:
        found = [self._with_brackets()]
        while not _VARIABLE.match(self._text, self.position) and self._takes("&"):
            found.append(self._with_brackets())
        return found[0] if len(found) == 1 else self._walker.intersection(found)

    def _with_brackets(self) -> Expr:
        self._takes("?")
        found = self._listed("(")[-1] if self._takes("(") else self._named(self._next())
        while self._touches("[]"):
            found = array_of(found)
        return found

    def _listed(self, opener: str) -> list[Expr]:
        """Read up to the closing bracket. Of `key: Type` and `Type $name`, the type is kept."""
        found = [self.union()]
        while (token := self._next()) not in (_CLOSERS[opener], ""):
            if token == ":":
                found[-1] = self.union()
            elif token == "," and self._peek() != _CLOSERS[opener]:
                found.append(self.union())
            elif token in _CLOSERS:
                self._listed(token)
        return found

    def _named(self, name: str) -> Expr:
        word = name.lower().removeprefix("\\")
        if word in ("callable", "closure"):
            return self._function() if self._touches("(") else None
        if self._touches("{"):
            return Sequence(tuple(self._listed("{")), ARRAY)
        arguments = self._listed("<") if self._touches("<") else []
        if word in _ARRAYS or word in _ITERABLES:
            arguments = arguments[:2][-1:]  # The prelude's iterables know their values, and not their keys.
        if word in _ARRAYS:
            return array_of(arguments[0]) if any(arguments) else None
        if word == "class-string":
            return TypeOf(arguments[0]) if arguments else None
        if word == "$this":
            return self._walker.this()
        if self._touches("::"):
            self._next()
            return None
        if word in _SCALARS or not word.replace("\\", "").isidentifier():
            return None
        named = self._walker.templates.get(name) or self._walker.class_named(name)
        return InstanceOf(Generic(named, tuple(arguments)) if any(arguments) else named)

    def _function(self) -> Expr:
        parameters = [] if self._takes(")") else self._listed("(")
        defined, symbol = self._walker.hidden("callable")
        symbol.parameters = tuple(Parameter("", each) for each in parameters)
        symbol.result = self._with_brackets() if self._takes(":") else None
        return defined
