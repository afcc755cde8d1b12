"""The names under which Go's files publish things, and the operations that its rules evaluate.

Invariant: the extractor and the rules spell them only here. None of them can be an identifier.
"""

import re
from typing import Final

from cgd.facts import Symbol

INTERFACES: Final = "(interfaces)"
"""The space in which an interface stands under the name of one of its methods."""
STANDARD_ONLY: Final = "(standard)"
"""Takes the place of that name for an interface that only embeds the standard library's."""
EMBEDDERS: Final = "(embedders)"
"""The space in which a struct stands under the name of each type that it embeds."""
UNIONS: Final = "(unions)"
"""The same for an interface that has no method of its own."""
NEXT_RESULT: Final = "(result)"
"""The member through which an outside call gives each of several results."""
GENERIC: Final = "[]"
"""Ends the name of an outside type that has type arguments."""

BASIC_TYPES: Final = frozenset((
    "bool", "string", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64",
    "uintptr", "byte", "rune", "float32", "float64", "complex64", "complex128",
))  # fmt: skip
"""The predeclared types that no package redeclares in earnest, so that they need no look-up."""

_GENERIC_PACKAGES = ("slices.", "maps.", "cmp.", "iter.", "unique.", "weak.", "sync.OnceValue", "errors.AsType")
_VERSION = re.compile(r"[./]v\d+$")
_AFFIXES = re.compile(r"^go[-.]|[-.]go$")


class Operation:
    ELEMENT: Final = "element"
    """What indexing or receiving gives."""
    RANGE_FIRST: Final = "first"
    RANGE_SECOND: Final = "second"
    INDEXED: Final = "indexed"
    """The callee `f[x]`: a generic function's instance, or a container's element."""
    CONTAINER: Final = "container"
    """The `f` of that, if it is a container."""
    KEY: Final = "key"
    """The `k` of `T{k: v}`: a field, or else a name."""
    ARITHMETIC: Final = "arithmetic"
    GENERIC_TYPE: Final = "generic"
    RECEIVER_PARAMETER: Final = "parameter"
    """The type parameter that a method's receiver gives a name of its own."""
    FILES: Final = "files"
    """The files of a package that declare some names."""


def method_of(type_name: str, method: str = "") -> str:
    """Return the name of a method in its package; without a method, that of all of the type's."""
    return f"{type_name}.{method}"


def with_arity(method: Symbol) -> str:
    """Return a method's name with the count of its parameters, and of those and its results."""
    return f"{method.name} {len(method.parameters)} {len(method.modifiers)}"


def assertions_of(type_name: str) -> str:
    """Return the name of the interfaces that `var _ I = T{}` says a type implements."""
    return f"{type_name}:"


def is_exported(name: str) -> bool:
    return name[:1].isupper()


def is_standard(import_path: str) -> bool:
    return "." not in import_path.partition("/")[0]


def is_self_contained(outside_name: str) -> bool:
    """Whether all that comes of something outside is outside too: only generic code gives back the project's types."""
    return GENERIC not in outside_name and not outside_name.startswith(_GENERIC_PACKAGES)


def usual_name(import_path: str) -> str:
    """Return the name that convention gives a package."""
    return _AFFIXES.sub("", _VERSION.sub("", import_path).rpartition("/")[2]).replace("-", "")


def in_prelude(outside_name: str, prefix: str = "") -> str:
    """Return the prelude's name for one of the standard library's, such as `sync/atomic.Pointer`."""
    return prefix + outside_name.replace("/", "_").replace(".", "_")
