"""What a language says about its syntax, so that its code can be measured for smells.

Invariant: indexing never loads a `shape.py`. A language without one gets only the detectors that
read imports.

A shape's query marks nodes with these captures:

    @if         a branch that nests, and that `else if` continues
    @elif       a further arm of the `@if` around it
    @block      any other branch that nests: a loop, a handler of exceptions
    @switch     a choice among the `@case`s in it, of which the default is told by its text
    @path       a further path within an expression or statement: `and`, `?:`
    @check      a path that is no decision, such as an assertion
    @comment    and @doc, which is documentation
    @data       a string or a table, which counts as one line however many it takes
    @import     an import statement, and @types, which is code that only a type checker reads
    @erasable   the names of an import that the compiler drops if they are used only as types
"""

import functools
import importlib
import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from cgd.languages import language_named

NEVER = r"(?!)"


@dataclass(frozen=True, kw_only=True, eq=False)
class Shape:
    query: str
    grammar: str | None = None
    """By default, the language's name."""
    prepare: Callable[[bytes, str], bytes] = lambda source, language: source
    """Gives the code to parse, with each line where it was."""
    private: str = NEVER
    """Searched for in the lines that lead up to a declared name, to tell that no other project can use it."""
    called_unseen: str = "main"
    """Matches the whole names that the language or its tools call."""
    entry_files: str = NEVER
    """Searched for in a path, to tell a file that is run or loaded without an import."""
    module: Literal["file", "folder"] = "file"
    """What one depends on: a file, through imports, or a folder, through any use."""
    minds_cycles: bool = True
    """False where modules are meant to refer to each other."""
    has_defaults: bool = True
    """False where any argument may be left out, so that being optional says nothing of a parameter."""
    closures_apart: bool = False
    """Whether a long anonymous function is measured alone. Elsewhere it is a block of the one around it."""


@functools.cache
def shape_of(language: str) -> Shape | None:
    described = language_named(language)
    module = f"{described.package}.shape"
    if not importlib.util.find_spec(module):
        return None
    shapes: dict[str, Shape] = importlib.import_module(module).SHAPES
    return shapes.get(language)
