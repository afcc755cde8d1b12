"""What the extractors of C and C++ tell their rules, beyond the shared facts.

Invariant: a pointer or array is a `Sequence` of one item, and a reference is the thing itself.
"""

from typing import Final

from cgd.facts import Expr, Intrinsic, Literal, Sequence, Symbol

FAMILY: Final = "c"
TAG: Final = 16
"""The role of a name after `struct`, `union` or `enum`, in which no typedef is found."""

# Spaces. The first three are followed by a namespace, such as `::a::b`; the global one is "".
DECLARED: Final = "declared"
"""Everything that a file declares. Only the file itself and those that include it see these."""
LINKED: Final = "linked"
"""Definitions that a declaration in any file can stand for."""
NAMESPACES: Final = "namespaces"
OUT_OF_LINE: Final = "out of line"
"""Definitions by their last two names, such as `Engine::start`, each bound to its qualifier."""

DIRECTIVES: Final = "using namespace"
"""The name under which a namespace's using-directives are bound."""
CONSTRUCTOR: Final = "<constructor>"
INCLUDES: Final = "includes"
"""The note that has a line for each include, such as `<sys/types.h` or `"util.h`."""

# Modifiers. A function's first one is its `shape`.
PROTOTYPE: Final = "prototype"
INTERNAL: Final = "internal"
C_LINKAGE: Final = "C"
CONDITION: Final = "if "
"""Starts the condition that a symbol stands under, where headers could decide it."""
WEAK: Final = "weak"
VIRTUAL: Final = "virtual"
EXPLICIT: Final = "explicit"


class Standing:
    """How likely code is to be built. Among namesakes the lowest wins."""

    BUILT: Final = 0
    OPTIONAL: Final = 1
    FOREIGN: Final = 2
    """It is for another platform."""


STANDING_MODIFIERS: Final = ((), ("optional",), ("foreign",))


def standing_of(symbol: Symbol) -> int:
    modifiers = symbol.modifiers
    return Standing.FOREIGN if "foreign" in modifiers else Standing.OPTIONAL if "optional" in modifiers else 0


def shape(function: Symbol) -> str:
    """Return what tells a function from its overloads, such as `Slice&c,int)c`. There `c` marks a const."""
    return function.modifiers[0]


def pointer_to(value: Expr) -> Expr:
    return Sequence((value,))


def worded(operation: str, *words: str) -> Intrinsic:
    """Return an operation on plain words, which `words_of` gives back."""
    return Intrinsic(operation, tuple(Literal("", word) for word in words))


def words_of(operands: tuple[Expr, ...]) -> list[str]:
    return [each.text or "" for each in operands if isinstance(each, Literal)]
