"""Types in JavaScript's comments.

Invariant: a JSDoc type is read by the same code as a TypeScript one, once Closure's spellings are
put into TypeScript's. As in the compiler, only untyped files take types from comments.
"""

import re
from typing import NamedTuple

from tree_sitter import Node

from cgd.facts import Bound, Defined, Expr, Imported, InstanceOf, Intrinsic, Is, Member, Parameter, Role, TypeOf
from cgd.languages.typescript.annotations import Annotations
from cgd.languages.typescript.vocabulary import builtin_of
from cgd.languages.walker import line_of, one_line, parser

_TAG = re.compile(r"(?<![^\s*])@(\w+)\s*")
_MARGIN = re.compile(r"\n[ \t]*\*(?!/)")
_BRACE = re.compile(r"[{}]")
_NAME = re.compile(r"[ \t]*\[?([\w$.]+(?:, *[\w$]+)*)")
_CLOSURE = re.compile(r"^\.\.\.|=$|(?:^|(?<=[<(|,]))\s*[?!]|[?!]$|\.(?=<)")
_FUNCTION_PARTS = re.compile(r"(\bfunction ?\(|=>|\):|[][(){}<>,])")
_NO_PARAMETER = re.compile(r"_:\s*(?=\)|this:)|=(?=[,)])")
_IMPORT = re.compile(r"@import\s+([^@]+?)\s+from\s+['\"]([^'\"]+)")
_IMPORTED_NAME = re.compile(r"([\w$*]+)(?:\s+as\s+([\w$]+))?")
_UNTYPED = frozenset({"", "*", "?", "any", "Any", "Object", "object", "Function", "function", "void", "undefined"})
_SYNONYMS = {"return": "returns", "arg": "param", "argument": "param", "prop": "property", "augments": "extends"}
_WIDEST_GAP = 80
_TYPED_TAGS = {"param", "returns", "type", "typedef", "callback", "property", "template", "this", "extends", "enum"}


class Tag(NamedTuple):
    word: str
    type: str
    name: str
    line: int


def _braced(text: str, start: int) -> tuple[str, int]:
    """Return what the braces that open at `start` hold, and where they end."""
    depth = 0
    for brace in _BRACE.finditer(text, start) if text.startswith("{", start) else ():
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return text[start + 1 : brace.start()].strip(), brace.end()
    return "", start


def _with_arrows(text: str) -> str:
    """Spell Closure's `function(A, B): R` as `(_: A, _: B) => R`."""
    pieces = []
    open_brackets: list[bool] = []
    for piece in _FUNCTION_PARTS.split(text):
        if piece.startswith("function") and piece.endswith("("):
            open_brackets.append(True)
            piece = "(_:"
        elif piece in ("(", "<", "[", "{"):
            open_brackets.append(False)
        elif piece == "," and open_brackets[-1:] == [True]:
            piece = ",_:"
        elif piece in (")", "):", ">", "]", "}") and open_brackets and open_brackets.pop():
            piece = ")=>" if piece == "):" else ")=>void"
        pieces.append(piece)
    return _NO_PARAMETER.sub("", "".join(pieces))


class JSDoc(Annotations):
    def tags(self, comment: Node | None) -> list[Tag]:
        if comment is None or self.is_typed or not self.code.startswith(b"/**", comment.start_byte):
            return []
        text = _MARGIN.sub("\n", self.text(comment))
        found = []
        line, counted = line_of(comment), 0
        for match in _TAG.finditer(text):
            if (word := _SYNONYMS.get(match[1], match[1])) in _TYPED_TAGS:
                written, end = _braced(text, match.end())
                name = _NAME.match(text, end)
                line, counted = line + text.count("\n", counted, match.start()), match.start()
                found.append(Tag(word, written, name[1] if name else "", line))
        return found

    def tagged(self, tags: list[Tag], word: str) -> Expr:
        """Return the type of the first tag of a sort."""
        for tag in tags:
            if tag.word == word:
                return self._type_of(tag)
        return None

    def parameter_type(self, tags: list[Tag], node: Node, name: str, place: int) -> Expr:
        """Return a parameter's type, by its name or, for a pattern, by its place."""
        own = [tag for tag in tags if tag.word == "param" and "." not in tag.name]
        tag = next((each for each in (own if name else own[place : place + 1]) if name in ("", each.name)), None)
        if tag is None:
            return None
        prefix = f"{tag.name}."
        parts = [each for each in tags if each.word == "param" and each.name.startswith(prefix)]
        declared = self._object_of(node, parts, prefix) if parts and tag.type in _UNTYPED else self._type_of(tag)
        return builtin_of("Array", declared) if tag.type.startswith("...") else declared

    def _object_of(self, node: Node, properties: list[Tag], prefix: str = "") -> Expr:
        index = self.declare("object", "type", node, flags=Is.HIDDEN | Is.TYPE)
        for tag in properties:
            self.bind(tag.name.removeprefix(prefix), self._type_of(tag), scope=self.members_scope(index))
        return InstanceOf(Defined(index))

    def commented_type(self, comment: Node | None) -> Expr:
        return self.tagged(self.tags(comment), "type") if comment and not self.is_typed else None

    def cast_comment(self, brackets: Node) -> Node | None:
        """Return the comment in `/** @type {T} */ (value)`, which the walk may have stepped over."""
        if self.is_typed:
            return None
        start = max(0, brackets.start_byte - _WIDEST_GAP)
        before = self.code[start : brackets.start_byte].rstrip()
        end = start + len(before)
        return self.root.descendant_for_byte_range(end - 1, end) if before.endswith(b"*/") else None

    def templates(self, tags: list[Tag], node: Node, index: int) -> None:
        for tag in tags:
            for name in tag.name.split(",") if tag.word == "template" else ():
                variable = self.type_variable(name.strip(), node, index)
                if bound := self._type_of(tag):
                    self.symbols[variable].bases = (TypeOf(bound),)

    def _type_of(self, tag: Tag) -> Expr:
        text = _CLOSURE.sub("", _with_arrows(tag.type) if "function" in tag.type else tag.type)
        if text in _UNTYPED:
            return None
        source = f"type T={re.sub(r'^Object<', 'Record<', text)}".encode()
        statement = parser("typescript").parse(source).root_node.children[0]
        code, first_mention = self.code, len(self.mentions)
        self.code, self.in_comment = source, True
        found = self.annotation(statement.child_by_field_name("value"))
        self.code, self.in_comment = code, False
        for mention in self.mentions[first_mention:]:
            mention.line = tag.line
        return found

    def on_comment(self, node: Node) -> Expr:
        self.last_comment = node
        if not self.is_typed:
            text = self.code[node.start_byte : node.end_byte]
            if b"@typedef" in text or b"@callback" in text:
                self._definitions(node)
            if b"@import" in text:
                self._imports(node)
        return None

    def _imports(self, comment: Node) -> None:
        for clause, specifier in _IMPORT.findall(_MARGIN.sub("\n", self.text(comment))):
            for match in _IMPORTED_NAME.finditer(clause):
                name = match[1] if "{" in clause[: match.start()] else "default"
                value = Imported(specifier) if match[1] == "*" else Member(Imported(specifier), name)
                self.bind(match[2] or match[1], value, traits=Bound.ALIAS, roles=Role.TYPE)

    def _definitions(self, comment: Node) -> None:
        tags = self.tags(comment)
        starts = [place for place, tag in enumerate(tags) if tag.word in ("typedef", "callback") and tag.name]
        for start, end in zip(starts, [*starts[1:], len(tags)], strict=False):
            head = tags[start]
            if head.type.startswith("import(") and type(imported := self._type_of(head)) is Intrinsic:
                binding = self.bind(head.name, imported.operands[0], traits=Bound.ALIAS, roles=Role.TYPE)
            else:
                index = self._type_definition(comment, head, tags[start + 1 : end], tags)
                binding = self.bind(head.name, Defined(index), index, roles=Role.TYPE)
            if self.scope == 0:
                self.scopes[self.exports].names.setdefault(head.name, []).append(binding)

    def _type_definition(self, comment: Node, head: Tag, details: list[Tag], tags: list[Tag]) -> int:
        signature = one_line(f"@{head.word} {{{head.type}}} {head.name}".replace(" {}", ""))
        index = self.declare(head.name, "type", comment, flags=Is.TYPE | Is.TYPE_ALIAS, signature=signature)
        self.symbols[index].name_line = head.line
        with self.inside(index, self.new_scope(index)):
            self.templates(tags, comment, index)
            self.symbols[index].result = self._defined_type(comment, head, details)
        return index

    def _defined_type(self, comment: Node, head: Tag, details: list[Tag]) -> Expr:
        if head.word == "callback":
            index = self.declare("function", "function", comment, flags=Is.HIDDEN)
            parameters = [Parameter(tag.name, self._type_of(tag)) for tag in details if tag.word == "param"]
            self.symbols[index].parameters = tuple(parameters)
            self.symbols[index].result = self.tagged(details, "returns")
            return Defined(index)
        if head.type not in _UNTYPED:
            return self._type_of(head)
        return self._object_of(comment, [tag for tag in details if tag.word == "property"])
