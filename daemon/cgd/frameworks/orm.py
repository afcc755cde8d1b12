"""What all ORMs share: objects of a few sorts, whose methods read or write a model and give another object.

Invariant: a method is known only if a table lists it, so a call of any other stays open.
"""

from collections.abc import Iterator, Mapping
from typing import ClassVar, Final, NamedTuple

from msgspec.structs import replace

from cgd.facts import NONE, Binding, Call, Expr, Is, Literal, Member, Role
from cgd.semantics.library import Effect, Library, Supplied
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Declared, Entries, External, Found, Instance, Tuple, Unit, Values, union

READ: Final = "read"
WRITE: Final = "write"
USE: Final = "use"
"""It may read or write, as raw SQL may."""
PREPARE: Final = "prepare"
"""It reads, unless a call on its result does something with it."""
PURE: Final = ""

# The sorts of object that most ORMs have. A method may give one of them, or one of the shapes below.
MODEL: Final = "model"
RECORD: Final = "record"
QUERY: Final = "query"
ROWS: Final = "rows"
"""Records that are loaded already."""

NOTHING: Final = ""
SAME: Final = "same"
ONE: Final = "one"
MANY: Final = "many"
"""The language's own list of records."""


class Does(NamedTuple):
    action: str
    gives: str
    by_argument: bool = False
    """Its first argument tells the model."""


Methods = Mapping[str, Does]


def methods(action: str, gives: str, names: str, *, by_argument: bool = False, prefix: str = "") -> dict[str, Does]:
    return {prefix + name: Does(action, gives, by_argument) for name in names.split()}


class Orm(Library):
    sorts: ClassVar[Mapping[str, Methods]]
    functions: ClassVar[Methods] = {}
    """By their outside names."""
    types: ClassVar[Mapping[str, str]] = {}
    """The sort of each outside type's instances. A type argument is their model."""
    list_type: ClassVar[str] = ""

    def __init__(self, *names: str) -> None:
        self.names = (*names, *self.functions, *self.types)

    def supply(self, sort: str, subject: Declared | None = None, label: str = "") -> Supplied:
        return Supplied(f"<{sort}>", 1, library=self, sort=sort, subject=subject, label=label)

    def method(self, owner: Supplied, name: str) -> Entries:
        return (replace(owner, depth=2, method=name),) if self.does(owner.sort, name) else ()

    def does(self, sort: str, name: str) -> Does | None:
        return self.sorts.get(sort, {}).get(name)

    def member(self, resolver: Resolver, owner: External, name: str, role: int) -> Entries | None:
        if isinstance(owner, Supplied):
            return () if owner.method else self.member_of(resolver, owner, name)
        sort = self.types.get(owner.name) if owner.depth == 1 else None
        return (self.member_of(resolver, self.supply(sort), name) or None) if sort else None

    def member_of(self, resolver: Resolver, owner: Supplied, name: str) -> Entries:
        return self.method(owner, name)

    def generic(self, resolver: Resolver, base: External, arguments: tuple[Values, ...]) -> Values:
        if base.name not in self.types or not arguments:
            return (base,)
        return (replace(self.about(self.supply(self.types[base.name]), arguments[0]), name=base.name),)

    def called(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Values | None:
        if known := self._known(resolver, unit, callee, call):
            return self.give(resolver, unit, replace(known[0], depth=1, method=""), known[1].gives)
        return (self.supply(self.types[callee.name]),) if callee.name in self.types and not callee.depth else None

    def effect(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Effect | None:
        known = self._known(resolver, unit, callee, call)
        if not known or not (action := known[1].action):
            return None
        if action == USE:  # Raw SQL may be about any table.
            return Effect("database", USE)
        return Effect(
            "database", READ if action == PREPARE else action, known[0].subject, known[0].label, action == PREPARE
        )

    def _known(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> tuple[Supplied, Does] | None:
        if isinstance(callee, Supplied):
            owner, does = callee, self.does(callee.sort, callee.method)
        else:
            owner, does = self.supply(QUERY), self.functions.get(callee.name)
        if does and does.by_argument and call.arguments:
            first = call.arguments[0]
            told = self.about(owner, resolver.evaluate(unit, first))
            if told is owner and type(first) is Member:  # A column.
                holders = resolver.evaluate(unit, first.base)
                told = self.about(owner, tuple(each for each in holders if isinstance(each, Class)))
            owner = told
        return (owner, does) if does else None

    def about(self, owner: Supplied, values: Values) -> Supplied:
        """Return an object as being about the one model that some values are of."""
        models = set(_models(values))
        if len(models) != 1:
            return owner
        subject, label = models.pop()
        return replace(owner, subject=subject, label=label)

    def give(self, resolver: Resolver, unit: Unit, owner: Supplied, shape: str) -> Values:
        if shape == ONE:
            return self.one(owner)
        if shape == MANY:
            return builtin(resolver, unit, self.list_type, self.one(owner))
        return () if shape == NOTHING else (owner if shape == SAME else replace(owner, name=f"<{shape}>", sort=shape),)

    def one(self, owner: Supplied) -> Values:
        if owner.subject and owner.subject.flags & Is.TYPE:
            return (Instance(owner.subject),)
        return (self.supply(RECORD, owner.subject, owner.label),) if owner.subject or owner.label else ()

    def element(self, resolver: Resolver, value: Supplied) -> Values:
        return self.one(value) if value.sort in (QUERY, ROWS) and not value.method else ()

    def side_of(self, owner: Class | Instance) -> Supplied:
        return self.supply(MODEL if isinstance(owner, Class) else RECORD, owner.symbol)


def _models(values: Values) -> Iterator[tuple[Declared | None, str]]:
    for value in values:
        if isinstance(value, Supplied) and (value.subject or value.label):
            yield value.subject, value.label
        elif isinstance(value, Tuple):
            yield from _models(union(value.items))
        elif isinstance(value, Class | Instance) and value.symbol.is_builtin:
            yield from _models(union(value.arguments))
        elif isinstance(value, Class | Instance) and not value.symbol.flags & (Is.HIDDEN | Is.TYPE_VARIABLE):
            yield value.symbol, ""


def builtin(resolver: Resolver, unit: Unit, name: str, held: Values) -> Values:
    """Return one of the prelude's containers with what it holds."""
    types = resolver.values_of(resolver.builtin(unit, name, Role.TYPE), Role.TYPE)
    return tuple(Instance(each.symbol, (held,)) for each in types if isinstance(each, Class) and held)


def declared(entries: Entries) -> tuple[Found, ...]:
    return tuple(each for each in entries if isinstance(each, Found))


def by_proxy(entries: Entries) -> Entries:
    """Return members as called by a library, with other arguments: edges lead to them, and nothing else is known."""
    return tuple(
        Found(each.unit, Binding(None, each.binding.symbol))
        for each in declared(entries)
        if each.binding.symbol != NONE
    )


def literal(expression: Expr) -> str:
    return (expression.text or "") if type(expression) is Literal else ""


def option(call: Call, keyword: str) -> Expr:
    return next((value for name, value in call.keywords if name == keyword), None)


def descends_from(resolver: Resolver, symbol: Declared, names: tuple[str, ...]) -> bool:
    return any(isinstance(each, External) and each.name in names for each in resolver.ancestry(symbol))
