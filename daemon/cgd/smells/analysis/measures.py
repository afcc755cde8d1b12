"""What is measured of one file, in a vocabulary that names no language.

Invariant: measures depend on a file's bytes and language alone, so they are cached by those.
"""

from typing import Literal

import msgspec

Sort = Literal["file", "function", "type", "field", "other"]
Lines = tuple[int, int]
"""The first and the last."""


class _Record(msgspec.Struct, array_like=True, gc=False, kw_only=True):
    pass


class Dispatch(_Record, kw_only=True):
    arms: int
    subject: str
    lines: Lines


class Body(_Record, kw_only=True):
    """A function's own code, without the functions and types that are measured apart from it."""

    lines: int = 0
    comments: int = 0
    complexity: int = 1
    flat_paths: int = 0
    """The part of `complexity` that reads as a list: short cases, assertions."""
    flat_lines: int = 0
    """The lines of those cases."""
    branches: int = 0
    nesting: int = 0
    deepest_line: int = 0
    dispatch: Dispatch | None = None
    """The longest."""
    parameters: list[str] = []
    """Their names, without the receiver and those that take all further arguments."""
    required: int = 0
    """How many must be given by position."""
    primitives: list[str] = []
    """The types of the positional parameters that are declared as numbers, strings or booleans."""
    forwards_to: str | None = None
    """The field, if all it does is call a method of that."""
    chains: list[tuple[int, list[str]]] = []
    """The line and the members' names of each long chain."""
    prints: list[int] = []
    """A digest of each telling line, in which variables' names and spacing play no part."""
    print_lines: list[int] = []


class Part(_Record, kw_only=True):
    """A symbol, or an anonymous function that is measured alone."""

    index: int
    """In the file's facts, as is `parent`."""
    parent: int
    local_id: str
    name: str
    container: str | None
    kind: str
    sort: Sort
    start_line: int
    end_line: int
    name_line: int
    is_anonymous: bool = False
    is_test: bool = False
    is_private: bool = False
    is_decorated: bool = False
    bases: int = 0
    """How many it names, in the project or not."""
    body: Body | None = None


class Measures(_Record, kw_only=True):
    parts: list[Part]
    """The first is the file."""
    lines: int
    is_generated: bool
    runs_code: bool
    """Whether it does anything when loaded, beyond declaring."""
    imports: list[Lines]
    type_only: list[Lines]
    silences: dict[int, list[str]]
    """The detectors silenced at a line, or at 0 in the whole file. An empty name stands for all."""
    name_endings: list[str]
    """What it appends to names that it builds, such as `_handler`."""
