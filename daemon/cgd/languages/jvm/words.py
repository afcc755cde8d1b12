"""What the extractors and the rules agree on, beyond `java.words`.

Invariant: a prelude type that is a JDK type at run time has that type's qualified name, so types
compare equal across the languages.
"""

from typing import Final

from cgd.facts import Role

TERM: Final = Role.VALUE | Role.CALLABLE
EVERY_ROLE: Final = Role.ANY | Role.EXTENSION

COMPANION: Final = "<companion>"
PACKAGE_OBJECT: Final = "<package object>"
OWN_FILE: Final = "<file>"
"""The specifier by which a file imports itself."""
PACKAGES_AROUND: Final = "packages"
"""The note that lists the packages whose subpackages a file may name directly, innermost first."""
ROOT_PACKAGES: Final = "roots"
"""The note that lists the first names of a file's package and imports, with which a qualified name may start."""

# Modifiers that are not the languages' own.
OBJECT: Final = "object"
FOR_JAVA: Final = "for java"
"""An accessor that only Java calls by this name."""
ANY_ARITY: Final = "any arity"
"""A lambda that does not list its parameters."""
NO_LIST: Final = "no list"
"""A method that is declared, and so called, without brackets."""

_RENAMED: Final = {"Any": "Object", "Int": "Integer", "Char": "Character", "Array": "$Array"}
_IN_JAVA_LANG: Final = "Any Int Char Array String Boolean Byte Short Long Float Double Throwable"
_ALSO_IN_KOTLIN: Final = {
    "java.lang": "Number CharSequence StringBuilder Appendable Comparable Iterable Enum",
    "java.util": "Iterator Collection List Set Map ArrayList HashSet HashMap",
}
_SHARED: Final = {name: f"java.lang.{_RENAMED.get(name, name)}" for name in _IN_JAVA_LANG.split()}
JDK_NAMES: Final = {
    **{f"{root}.{name}": jdk for root in ("kotlin", "scala") for name, jdk in _SHARED.items()},
    **{f"kotlin.{name}": f"{package}.{name}" for package, names in _ALSO_IN_KOTLIN.items() for name in names.split()},
}
PRELUDE_NAMES: Final = {jdk: own.partition(".")[2] for own, jdk in JDK_NAMES.items()}
