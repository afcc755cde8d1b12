"""The names that the extractor and the rules agree on.

Invariant: names are bound, and a `Name` is spelt, in lower case; a `Member` is spelt as written. A
generic's name ends in a backtick and its number of parameters, so `TList` and `TList<T>` differ.
"""

from typing import Final

from cgd.facts import Expr, Intrinsic, Member, Sequence

UNITS: Final = "units"
"""The space in which each unit publishes its name."""
HELPERS: Final = "helpers"
"""The space in which each helper is published under the name of the type that it helps."""
OWN_UNIT: Final = ""
FORM_UNIT: Final = "<form>"
"""The specifier of the unit beside a form."""
DEFAULT_PROPERTY: Final = "[]"
GENERIC: Final = "`"
CONSTRUCTOR: Final = "constructor"
# A routine's modifiers are the types of its parameters as one text, and then any of these.
OVERRIDE: Final = "override"
GIVES_VALUE: Final = "gives a value"


def called(designator: Expr, written: str | None) -> Expr:
    """Return the routines that a designator names. With no `written` name, the call is dropped if there are none."""
    hidden = Sequence((designator,))  # So that its spelling in lower case is not taken for the call's name.
    return Intrinsic("called", (hidden, Member(None, written)) if written else (hidden,))


def used(designator: Expr) -> Expr:
    """Return what a designator refers to without calling it."""
    return Intrinsic("used", (designator,))


def read(designator: Expr) -> Expr:
    """Return a designator's value, which for a function is its result."""
    return Intrinsic("read", (designator,))


def named_type(designator: Expr) -> Expr:
    return Intrinsic("type", (designator,))


def element(collection: Expr) -> Expr:
    return collection and Intrinsic("element", (collection,))


def within(subject: Expr, name: str, outer: Expr) -> Expr:
    """Return a name in `with subject do`, where it would otherwise be `outer`."""
    return Intrinsic("within", (Member(subject, name), outer))
