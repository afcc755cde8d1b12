"""What the extractor and the rules agree on.

Invariant: a generic type is bound under its name and arity, as in "List`1", and the first of a
type's `Symbol.modifiers` is its qualified name in that form.
"""

from typing import Final

from cgd.facts import Builtin, Expr, InstanceOf

# Members that no program declares under these names.
CONSTRUCTOR: Final = "<init>"
INDEXER: Final = "this[]"
CONVERSION: Final = "implicit operator"
ELEMENT: Final = "__element"
"""What `foreach` gives."""
AWAITED: Final = "__awaited"
ITEM: Final = "__item"
"""Followed by a place, what deconstruction gives there."""
INVOKE: Final = "Invoke"
NULLABLE: Final = "Nullable`1"
ARRAY: Final = "__Array`1"

# Spaces beside those of the namespaces.
NAMESPACES: Final = "<namespaces>"
"""Has the dotted name of each namespace."""
PARTS: Final = "<parts> "
"""Followed by a partial type's qualified name, has its parts."""
GLOBAL_USINGS: Final = "<global usings>"
"""Has the aliases, and under `EVERYTHING` the rest."""
EVERYTHING: Final = "*"

# Modifiers that are not C#'s own.
INACTIVE: Final = "inactive"
"""It is declared where `#if` leaves it out unless a symbol is defined."""
EXPLICIT: Final = "explicit for "
"""Followed by the interface whose member it implements."""
BODILESS: Final = "bodiless"
"""The half of a partial method that only declares it."""
GIVES_VALUE: Final = "gives value"
GIVES_NOTHING: Final = "gives nothing"
ANY_PARAMETERS: Final = "any parameters"
"""`delegate { }`, which suits every delegate type."""

KEYWORDS: Final = {
    "bool": "Boolean", "byte": "Byte", "sbyte": "SByte", "char": "Char", "short": "Int16", "ushort": "UInt16",
    "int": "Int32", "uint": "UInt32", "long": "Int64", "ulong": "UInt64", "float": "Single", "double": "Double",
    "decimal": "Decimal", "nint": "IntPtr", "nuint": "UIntPtr", "string": "String", "object": "Object", "void": "Void",
}  # fmt: skip
BOOLEAN: Final[Expr] = InstanceOf(Builtin("Boolean"))


def with_arity(name: str, arity: int) -> str:
    return f"{name}`{arity}" if arity else name


def qualified(outer: str, name: str) -> str:
    return f"{outer}.{name}" if outer else name
