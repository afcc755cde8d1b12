"""The names that the extractor and the rules agree on.

Invariant: no identifier can be spelt like a pseudo-member, so the two never meet in a scope.
"""

from typing import Final

from cgd.facts import Builtin, Expr, Generic, Imported, InstanceOf, Intrinsic, Item, Role

CALL: Final = "()"
CONSTRUCT: Final = "new()"
CONSTRUCTOR: Final = "constructor()"
INDEX: Final = "[]"
RECEIVER: Final = "<this>"
"""The type of a function type's `this` parameter."""
WHOLE_EXPORT: Final = "export="
"""What `module.exports` or `export =` is set to."""
STATIC: Final = "."
"""Comes before the name of a member of a class or function itself, which its instances lack."""

GLOBALS: Final = "globals"
"""The space of what scripts and `declare global` declare."""
ASSIGNED: Final = "assigned"
"""The space of functions that are put on an outside object, as `schema.statics.find`, which libraries read."""
EXTENSIONS: Final = "extensions"
"""The space of members that are added to a type from another file."""
COMMONJS: Final = "commonjs"
"""The note of a file that assigns to properties of `exports`."""

AS_VALUE: Final = Role.VALUE | Role.CALLABLE

OWN_EXPORTS: Final = Intrinsic("require", (Imported(""),))
"""`module.exports`."""


def required(specifier: str) -> Expr:
    return Intrinsic("require", (Imported(specifier),))


def builtin_of(name: str, *arguments: Expr) -> Expr:
    """Return a value of one of the prelude's generic types."""
    return InstanceOf(Generic(Builtin(name), arguments))


def awaited(value: Expr) -> Expr:
    return value and Intrinsic("await", (value,))


def element(iterable: Expr) -> Expr:
    return iterable and Intrinsic("element", (iterable,))


def item(base: Expr, index: int | None = None) -> Expr:
    return base and Item(base, index, INDEX)
