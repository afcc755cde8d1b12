"""What an expression can turn out to be.

Invariant: values are immutable and compare by content, so they can be keys of a memo. An
expression evaluates to `Values`, every value that it may have; the empty tuple means unknown.

Hot code tests the final classes with `type(value) is`, several times as quick as an `isinstance`
that fails. Languages may subclass the others, so those need `isinstance`.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, TypeVar, final
from zlib import crc32

import msgspec

from cgd.facts import Binding, Defined, Facts, Is, Scope

if TYPE_CHECKING:
    from cgd.semantics.rules import Rules

PRELUDE_ID = 0
_NO_FACTS = Facts([], [], [], [], {})


class Unit:
    """One file's facts. Rules may read any of their own file's, and other files' only through the resolver."""

    __slots__ = ("_published", "facts", "family", "id", "known", "language", "path", "rules", "salt")

    def __init__(self, file_id: int, path: str, language: str, family: str, facts: Facts, rules: Rules) -> None:
        self.id = file_id
        self.path = path
        self.language = language
        self.family = family
        self.facts = facts
        self.rules = rules
        self.salt = crc32(path.encode())
        self.known: dict[int, Declared] = {}
        self._published: dict[str, list[Scope]] | None = None

    def declared(self, index: int) -> Declared:
        found = self.known.get(index)
        if found is None:
            found = self.known[index] = Declared(self, index)
        return found

    def published_scopes(self, name: str) -> list[Scope]:
        if self._published is None:
            self._published = {}
            for scope in self.facts.scopes:
                for each in scope.names if scope.space is not None else ():
                    self._published.setdefault(each, []).append(scope)
        return self._published.get(name, [])

    def release(self) -> None:
        """Free its facts, whoever still refers to it, and without the garbage collector. It is of no use after."""
        self.known.clear()
        self.facts, self._published = _NO_FACTS, None


class Declared:
    """One symbol of one file; there is one such object for each.

    Whoever got it from the resolver already depends on its `symbol`, bar the result and the lines.
    """

    __slots__ = ("flags", "index", "key", "symbol", "unit")

    def __init__(self, unit: Unit, index: int) -> None:
        self.unit = unit
        self.index = index
        self.symbol = unit.facts.symbols[index]
        self.flags = self.symbol.flags
        self.key = unit.id << 32 | crc32(self.symbol.id.encode(), unit.salt)

    @property
    def is_builtin(self) -> bool:
        return self.unit.id == PRELUDE_ID

    def __repr__(self) -> str:
        return f"{self.unit.path}#{self.symbol.id}"


class _Value(msgspec.Struct, frozen=True, cache_hash=True):
    pass


@final
class Module(_Value, frozen=True):
    unit: Unit


class Space(_Value, frozen=True):
    """Names that many files publish together. `name` is made by `facts.space_name`."""

    name: str
    rules: Rules


@final
class Class(_Value, frozen=True):
    """A type or namespace itself."""

    symbol: Declared
    arguments: tuple[Values, ...] = ()
    is_this: bool = False


class Instance(_Value, frozen=True):
    """A value of a type, or of a type variable."""

    symbol: Declared
    arguments: tuple[Values, ...] = ()
    is_this: bool = False
    """It stands for whatever receiver the member is used on."""


@final
class Function(_Value, frozen=True):
    symbol: Declared
    receiver: Value | None = None
    variables: Variables = ()


class Inherited(_Value, frozen=True):
    """`super`."""

    value: Class | Instance


class Tuple(_Value, frozen=True):
    items: tuple[Values, ...]
    whole: Instance | None = None
    """What it is as a container, which gives it members."""


class External(_Value, frozen=True):
    """Something known to lie outside the project."""

    name: str = ""
    depth: int = 0
    """0 for a module, or a name in one; 1 for an instance; 2 for an instance's member."""


Value = Module | Space | Class | Instance | Function | Inherited | Tuple | External
Values = tuple[Value, ...]
Variables = tuple[tuple[Declared, Values], ...]
"""What type variables stand for."""

EXTERNAL = External()


@final
class Found(_Value, frozen=True):
    """A binding that a look-up found, with the value that it was found on."""

    unit: Unit
    binding: Binding
    receiver: Value | None = None
    variables: Variables = ()

    @property
    def defines(self) -> bool:
        """Whether it binds a function or type that is written there."""
        return type(self.binding.value) is Defined


Entry = Found | Value
Entries = tuple[Entry, ...]
"""The outcome of a look-up: bindings, or values that no binding holds, such as a submodule."""

T = TypeVar("T")
_flattened = chain.from_iterable


def union(groups: Iterable[tuple[T, ...]]) -> tuple[T, ...]:
    """Join in order, without repeats."""
    joined = tuple(_flattened(groups))
    return joined if len(joined) < 2 else tuple(dict.fromkeys(joined))


def all_external(entries: Entries) -> bool:
    return not entries or (type(entries[0]) is External and all(type(entry) is External for entry in entries))


def public_id(symbol: Declared) -> str:
    return f"{symbol.unit.path}#{symbol.symbol.id}" if symbol.index else symbol.unit.path


def is_variable(value: Value | None) -> bool:
    return isinstance(value, Instance) and bool(value.symbol.flags & Is.TYPE_VARIABLE)


def sole(values: Values) -> Value | None:
    """Return a known type. Of an intersection, or of a variable-arity parameter's two, it is the first."""
    value = values[0] if values else None
    return value if isinstance(value, Instance) or (isinstance(value, External) and value.depth == 1) else None


def types_of(values: Values) -> Values:
    return tuple(
        Class(value.symbol, value.arguments, value.is_this) if isinstance(value, Instance) else value
        for value in values
    )
