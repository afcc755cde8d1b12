"""What a library outside the project makes of the project's code: the hook by which frameworks reach the linker.

Invariant: a library is asked only about outside names that it lists, types that descend from or
are decorated by one, and values that it supplied. It has no state, and learns of other files only
through the resolver, so what it says is invalidated as edges are.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import ClassVar, NamedTuple

from cgd.facts import Call
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Declared, Entries, External, Function, Instance, Unit, Values


class Supplied(External, frozen=True, kw_only=True):
    """An outside object that a library knows more of, such as a query. To all else it is merely outside."""

    library: Library
    sort: str
    subject: Declared | None = None
    """The project's symbol that it is about, such as a query's model."""
    label: str = ""
    """The subject's name, where no symbol has it."""
    method: str = ""
    """If set, this is that method of the object."""
    custom: Declared | None = None
    """A type of the project whose members it has too."""


class Effect(NamedTuple):
    """What a call does beyond the process."""

    kind: str
    action: str
    subject: Declared | None = None
    label: str = ""
    is_lazy: bool = False
    """It only prepares what a call on its result may do."""


class Library:
    family: ClassVar[str]
    """That of the languages that use it."""
    names: Collection[str] = ()
    """The outside functions and types that it knows, as `External` spells them."""

    def member(self, resolver: Resolver, owner: External, name: str, role: int) -> Entries | None:
        """Look up a member of a listed or supplied value. None leaves it to the language."""
        return None

    def inherited(
        self, resolver: Resolver, owner: Class | Instance | Function, via: External, name: str, found: Entries
    ) -> Entries:
        """Amend what the language found on a type or function that has `via` as an ancestor or decorator."""
        return found

    def generic(self, resolver: Resolver, base: External, arguments: tuple[Values, ...]) -> Values:
        """Return a listed type with its arguments."""
        return (base,)

    def called(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Values | None:
        """Return what a call gives. None leaves it to the language."""
        return None

    def handed(self, resolver: Resolver, callee: Supplied) -> Values:
        """Return what a method passes first to its callback."""
        return ()

    def element(self, resolver: Resolver, value: Supplied) -> Values:
        """Return what iterating gives, in a language that has no method for that."""
        return ()

    def effect(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Effect | None:
        """Say what a call in the file that is being linked does."""
        return None


Libraries = Mapping[str, Mapping[str, Library]]
"""By family, and then by each of their names."""
