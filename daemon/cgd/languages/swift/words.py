"""The words in which Swift's facts speak to its rules."""

from typing import Final

# Spaces. Which module a file is in depends on its path, so all modules share them and `modules` tells them apart.
GLOBALS: Final = ""
EXTENSIONS: Final = "extensions"
EXPORTS: Final = "exports"
"""Holds the names of the modules that a file imports with `@_exported`."""

# Notes.
IMPORTS: Final = "imports"
TESTABLE: Final = "testable"
TARGETS: Final = "targets"
"""In a package manifest, a line for each target: its name, a tab, and its `path` if it has one."""

# Members.
INIT: Final = "init"
SUBSCRIPT: Final = "subscript"

# Modifiers, beside those that are written.
UNBUILT: Final = "#unbuilt"
"""It stands in a branch of `#if` that a build for Linux leaves out."""
DISFAVOURED: Final = "#disfavoured"
"""It is unavailable, or asks to lose a tie."""
ANY_ARITY: Final = "#any arity"
"""A closure that does not list its parameters."""

# Intrinsics.
IMPLIED: Final = "implied"
"""`.name`, whose type the context gives. It has no value, or choosing an overload would need the choice."""
CLOSURE_PARAMETER: Final = "closure parameter"
CONSTRAINED: Final = "constrained"
USED_FROM: Final = "used from"
