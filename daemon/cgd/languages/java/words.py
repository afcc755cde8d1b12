"""What the extractor and the rules agree on.

Invariant: the first of a type's `Symbol.modifiers` is its qualified name, and a pseudo-member or
pseudo-type has a name that no program would choose.
"""

from typing import Final

ARRAY: Final = "$Array"
ELEMENT: Final = "$element"
"""The field of an array or an iterable that has the type of its elements."""
OBJECT: Final = "java.lang.Object"
CONSTRUCTOR: Final = "<init>"

# Keys of `Facts.notes`. Lists are separated by spaces.
PACKAGE: Final = "package"
ON_DEMAND: Final = "import *"
PROJECTS: Final = "gradle projects"
STATIC_IMPORT: Final = "import static "
"""Followed by a member's name, or `*`, it lists the types that the member is imported from."""

# Modifiers that are not Java's own.
ACCESSOR: Final = "accessor"
"""A method that nobody wrote, whose parent is the field that it reads or sets."""
GIVES_VALUE: Final = "gives value"
"""A lambda that cannot stand for a `void` method."""
GIVES_NOTHING: Final = "gives nothing"
"""A lambda that can only stand for a `void` method."""
