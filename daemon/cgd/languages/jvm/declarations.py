"""What Kotlin's and Scala's extractors share: declaring, binding and calling.

Invariant: what is declared at the top level is published in the space named after its package, as
in Java, and a member is bound in its type's member scope. Only locals are bound lexically.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Bound,
    Builtin,
    Defined,
    Edge,
    Either,
    Expr,
    Extended,
    Generic,
    InstanceOf,
    Intrinsic,
    Is,
    Literal,
    Mention,
    Name,
    Parameter,
    Result,
    Role,
    Super,
    Symbol,
    Takes,
    This,
)
from cgd.languages.java.members import TEST_ANNOTATIONS, without_marks
from cgd.languages.java.words import ACCESSOR, CONSTRUCTOR, PACKAGE
from cgd.languages.jvm.words import EVERY_ROLE, JDK_NAMES, OBJECT, TERM
from cgd.languages.walker import Walker, line_of, one_line

ANY = Builtin("Any")
BOOLEAN = Literal("Boolean")
TOP = 0
"""The `home` of top-level declarations."""
_LONGEST_HEADER = 2400
_LOOK_BACK = 200


class Header(NamedTuple):
    words: tuple[str, ...]
    annotations: list[Node]
    start: int
    """Where the declaration goes on after its leading annotations."""


def children(node: Node | None, *kinds: str) -> list[Node]:
    return [each for each in node.named_children if each.type in kinds] if node else []


def builtin_type(name: str, *arguments: Expr) -> Expr:
    return InstanceOf(Generic(Builtin(name), arguments) if arguments else Builtin(name))


def receiver(value: Expr) -> Expr:
    """Return a value as the file's own language sees it, to look for its members."""
    return value if value is None or isinstance(value, This | Literal | Super) else Intrinsic("native", (value,))


def all_of(*types: Expr) -> Expr:
    """Return a value that has several types at once, the most telling first."""
    known = tuple(each for each in types if each is not None)
    return Either(known) if len(known) > 1 else known[0] if known else None


def component(value: Expr, index: int, extractor: Expr = None) -> Expr:
    """Return one part of a value that is taken apart by position."""
    return Intrinsic("component", (value, Literal("Int", str(index)), extractor))


class Declarations(Walker):
    def __init__(self, source: bytes, grammar_name: str) -> None:
        super().__init__(source, grammar_name)
        self.package = ""
        self.published = self.new_scope(parent=NONE, space="")
        self.scope = self.new_scope(parent=NONE)
        self.home = TOP
        """The scope in which declarations become members, or `NONE` where they are local."""
        self.types: list[int] = []
        """The types around the node, innermost last."""
        self.free_names: set[str] = set()
        self._wildcards: list[tuple[Expr, int]] = []

    @contextmanager
    def block(self, owner: int = NONE) -> Iterator[None]:
        """Enter a new scope in which declarations are local."""
        outer, self.home = self.home, NONE
        with self.inside(owner, self.new_scope(None if owner == NONE else owner)):
            yield
        self.home = outer

    def enter_package(self, package: str) -> None:
        self.package = package
        self.notes.setdefault(PACKAGE, package)
        self.published = self.new_scope(parent=NONE, space=package)

    # Names.

    def identifier(self, node: Node) -> str:
        return self.text(node).strip("`")

    def free_name(self, text: str) -> Name:
        """Return a name that no local variable before it has, and that none after it can capture."""
        self.free_names.add(text)
        name = Name(text, self.scope, 0)
        self.written_names.append(name)
        return name

    def local(self, text: str, position: int, *, past_opened: bool = True) -> Name | None:
        """Return a name that is bound locally, starting from the scope that binds it."""
        index = self.scope
        while index != NONE:
            scope = self.scopes[index]
            if any(each.roles & TERM and not each.traits & Bound.ALIAS for each in scope.names.get(text, ())):
                return Name(text, index, position)
            index = scope.parent if past_opened or not scope.opens else NONE
        return None

    def member(self, base: Expr, text: str, call: int = NONE) -> Extended:
        return Extended(receiver(base), text, self.free_name(text), call)

    def seen_from_heir(self, base: Expr) -> Expr:
        """Return a `super` that names one base."""
        return Super(InstanceOf(Defined(self.hidden("super", Is.TYPE, bases=(base,)))))

    def import_name(self, alias: str, target: Expr, line: int, scope: int) -> None:
        self.bind(alias, target, scope=scope, traits=Bound.ALIAS, roles=EVERY_ROLE)
        self.mention(Intrinsic("files", (target,)), line, Edge.IMPORTS)
        self.mention(target, line, role=EVERY_ROLE)

    def import_all(self, owner: Expr, line: int) -> Expr:
        """Return what a wildcard import opens."""
        opened = Intrinsic("opened", (owner,))
        self._wildcards.append((opened, line))
        return opened

    def mention_wildcards(self) -> None:
        """A wildcard import leads to the files whose names are used."""
        names = Literal("String", " ".join(sorted(self.free_names)))
        for opened, line in self._wildcards:
            self.mentions.append(Mention(Intrinsic("files used", (opened, names)), line, 0, Edge.IMPORTS))

    # Declarations.

    def declare_named(
        self, kind: str, node: Node, name: Node, header: Header, end: int, flags: int = 0, name_text: str = ""
    ) -> int:
        """Add a symbol whose signature runs up to `end`."""
        text = self.code[header.start : min(end, header.start + _LONGEST_HEADER)].decode(errors="ignore")
        signature = one_line(text).rstrip("=:{; ")
        doc = "" if flags & Is.HIDDEN else self._doc(node)
        index = self.declare(
            name_text or self.identifier(name), kind, node, name, flags=flags, signature=signature, doc=doc
        )
        symbol = self.symbols[index]
        symbol.modifiers = self._implied_words(header.words)
        if flags & Is.TYPE:
            qualified = f"{self.package}.{symbol.id}" if self.package else symbol.id
            symbol.modifiers = (JDK_NAMES.get(qualified, qualified), *symbol.modifiers)
        with self.inside(index):
            symbol.decorators = tuple(map(self.visit, header.annotations))
        for annotation in header.annotations:
            if self.text(annotation).partition("(")[0].lstrip("@").rpartition(".")[2].strip() in TEST_ANNOTATIONS:
                symbol.flags |= Is.TEST
        return index

    def _implied_words(self, words: tuple[str, ...]) -> tuple[str, ...]:
        """Add the modifiers that Java would see."""
        is_static = self.home == TOP or OBJECT in self.symbols[self.owner].modifiers
        return (*words, *(() if "private" in words else ("public",)), *(("static",) if is_static else ()))

    def _doc(self, node: Node) -> str:
        """A comment may hang on the node before, so it is found by its place."""
        start = max(0, node.start_byte - _LOOK_BACK)
        end = start + len(self.code[start : node.start_byte].rstrip())
        if self.code.endswith(b"*/", 0, end):
            comment = self.root.descendant_for_byte_range(end - 2, end)
            comment = comment if comment is None or comment.is_named else comment.parent
            if comment is not None and self.code.startswith(b"/**", comment.start_byte):
                return without_marks(self.text(comment))
        return self.comment_above(node)

    def member_flags(self, header: Header) -> int:
        return Is.VIRTUAL if self.home not in (TOP, NONE) and "private" not in header.words else 0

    def define(self, name: str, value: Expr, index: int, roles: int, traits: int = 0, start: int = 0) -> None:
        """Bind a declaration where it belongs: in its package, its type or its block."""
        if "private" in self.symbols[index].modifiers:
            traits |= Bound.PRIVATE
        if self.home == NONE:
            self.bind(name, value, index, traits=traits, roles=roles, start=start)
            return
        if self.symbols[index].flags & Is.TYPE:
            traits |= Bound.STATIC
        for scope in (TOP, self.published) if self.home == TOP else (self.home,):
            self.bind(name, value, index, scope=scope, traits=traits, roles=roles)

    def define_object(self, name: str, index: int, *, also: Expr = None) -> None:
        """Bind a singleton: as a value, and as what a call of it means. `also` is the class of the same name."""
        instance = InstanceOf(Defined(index))
        self.define(name, instance, index, Role.VALUE)
        self.define(name, Intrinsic("call operator", (instance, also)), index, Role.CALLABLE, Bound.ALIAS)
        if also is None:
            self.define(name, Defined(index), index, Role.TYPE)

    def hidden(self, name: str, flags: int = 0, *, parent: int | None = None, bases: tuple[Expr, ...] = ()) -> int:
        parent = self.owner if parent is None else parent
        kind = "class" if flags & Is.TYPE else "function"
        return self.add_symbol(Symbol("", name, kind, parent, 0, 0, 0, flags | Is.HIDDEN, bases=bases))

    def function_type(self, parameters: list[Expr], result: Expr, subject: Expr = None) -> Expr:
        index = self.hidden("function type")
        symbol = self.symbols[index]
        symbol.parameters = tuple(Parameter("", each) for each in parameters)
        symbol.result, symbol.subject = result, subject
        return Defined(index)

    def implied_method(self, name: str, about: int, parameters: tuple[Parameter, ...], result: Expr) -> int:
        """Add a method that the compiler writes. A call of it leads to the symbol that it is `about`."""
        index = self.hidden(name, Is.OVERLOAD, parent=about)
        symbol = self.symbols[index]
        symbol.parameters, symbol.result, symbol.modifiers = parameters, result, ("public", "static", ACCESSOR)
        return index

    def primary_constructor(self, owner: int, parameters: tuple[Parameter, ...], *, copies: bool) -> None:
        """Its parameters are also the parts that a pattern takes the class into."""
        self.symbols[owner].parameters = parameters
        index = self.implied_method(CONSTRUCTOR, owner, parameters, None)
        self.define(CONSTRUCTOR, Defined(index), index, Role.CALLABLE, Bound.PRIVATE)
        if copies:
            optional = tuple(Parameter(each.name, each.type, each.takes | Takes.OPTIONAL) for each in parameters)
            index = self.implied_method("copy", owner, optional, This(Defined(owner)))
            self.define("copy", Defined(index), index, Role.CALLABLE)

    def type_variables(self, names: list[Node]) -> dict[str, int]:
        """Give the current symbol its type variables, and enter a scope that has them."""
        variables: dict[str, int] = {}
        if names:
            self.scope = self.new_scope()
        for name in map(self.identifier, names):
            variables[name] = self.hidden(name, Is.TYPE | Is.TYPE_VARIABLE)
            self.symbols[-1].modifiers = (name,)
            self.bind(name, Defined(variables[name]), roles=Role.TYPE)
        self.symbols[self.owner].type_parameters = tuple(map(Defined, variables.values()))
        return variables

    @contextmanager
    def type_body(self, index: int, *also_opens: Expr) -> Iterator[None]:
        """Enter a type, whose members are then in scope."""
        symbol, outer = self.symbols[index], self.home
        self.home = symbol.members = self.new_scope(index, parent=NONE)
        self.types.append(index)
        with self.inside(scope=self.new_scope(index)):
            self.scopes[self.scope].opens = (This(Defined(index)), *also_opens)
            for variable in symbol.type_parameters:  # Bound again, so that no ancestor is searched for it.
                if isinstance(variable, Defined):
                    self.bind(self.symbols[variable.symbol].name, variable, roles=Role.TYPE)
            yield
        self.types.pop()
        self.home = outer

    def annotation_call(self, annotation: Expr, node: Node) -> Result:
        """An annotation's arguments are kept as those of a call, which makes no edge."""
        return Result(self.call(Intrinsic("annotation", (annotation,)), node))

    def mention_term(self, target: Expr, node: Node) -> Expr:
        self.mention(target, line_of(node))
        return target
