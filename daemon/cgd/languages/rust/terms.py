"""The words that Rust's extractor and its rules agree on.

Invariant: a name given here is no Rust identifier, so no source can collide with it.
"""

from typing import Final

from cgd.facts import Expr, Generic, InRole, InstanceOf, Literal, Member, Name, Role

VALUES: Final = Role.VALUE | Role.CALLABLE
"""Rust's value namespace."""

IMPLS: Final = "impl"
"""The space of `impl` blocks. A trait's is under the bare name of its type; for others, see `inherent`."""
BLANKET: Final = "*"
"""The name there of an `impl` for any type that meets its bounds."""
MACROS: Final = "macro"
MODULES: Final = "mod"
"""The spaces of `mod x;`, under the file's stem: one for each folder, and one for paths that leave theirs."""

INTEGER: Final = "{integer}"
"""The type of a number that has no suffix."""
CONSTRUCTOR: Final = "{new}"
PRIVATE_GLOBS: Final = "{globs}"
"""A module's member that offers what its private `use x::*` bring in."""
MACRO_CRATES: Final = "{macro_use}"
"""A root's member that stands for each `#[macro_use] extern crate`."""
BY_REFERENCE: Final = "&"
"""A modifier of an `impl` for a reference, and the mark of a call on one."""
BY_VALUE: Final = "self"
"""A modifier of a method that takes `self` itself."""
CONDITION: Final = "cfg "
"""Starts the modifier that gives an `impl` block's condition."""


def inherent(type_name: str, member: str) -> str:
    """Return the name of the inherent `impl` blocks that have a member. A type may have thousands of others."""
    return f"{type_name}::{member}"


def anonymous(trait: str) -> str:
    """Return the name that shows a trait to be in scope, where its own name does not."""
    return f"as {trait}"


def text_of(operand: Expr) -> str:
    return operand.text or "" if isinstance(operand, Literal) else ""


def last_name(path: Expr) -> str:
    match path:
        case Name() | Member():
            return path.name
        case Generic():
            return last_name(path.base)
        case InRole():
            return last_name(path.expression)
        case InstanceOf():
            return last_name(path.type)
    return ""
