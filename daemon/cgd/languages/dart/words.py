"""The words in which Dart's facts speak to its rules."""

from typing import Final

from cgd.facts import Role

TOP_LEVEL: Final = ""
"""The space of all top-level names. `libraries` tells which of them a file sees."""

# Notes. The first two have a line for each directive: its URI, prefix, shown and hidden names, between tabs.
IMPORTS: Final = "imports"
EXPORTS: Final = "exports"
PARTS: Final = "parts"
PART_OF: Final = "part of"
"""The library's URI, or its name in the older form."""
LIBRARY_NAMES: Final = "libraries"
"""The space in which a library publishes its name."""

WRITTEN: Final = Role.MACRO
"""The role of a name that is assigned to, which finds a setter rather than a getter."""
READ: Final = Role.VALUE | Role.CALLABLE
ELEMENT: Final = "$element"
"""The member of the prelude's types that a `for` loop gives."""

# Intrinsics.
AWAITED: Final = "awaited"
COMMON: Final = "common"
"""The nearest type that all its operand's values have; for a collection, all its items."""


def constructor_key(name: str) -> str:
    """A constructor may share its name with a member, and cannot be used without its class."""
    return f".{name}"
