"""The conditions under which a line of a symbol runs.

Invariant: guards are recorded by line, and one line can hold a condition and its branch, or two
branches. Where the text does not tell which part holds the call, the condition is left out.
"""

import re

from cg.protocol.paths import Condition
from cgd.facts import Guard
from cgd.store.read import guards
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot


def conditions_at(snapshot: Snapshot, symbol: SymbolRow, line: int, text: str, name: str) -> list[Condition]:
    """Return the conditions around a use of `name`, outermost first. `text` is that of its line."""
    # A branch in which the symbol itself is defined does not guard what it does.
    first = 0 if symbol.is_file else symbol.start_line + 1
    around = [
        guard
        for guard in guards.in_file(snapshot, symbol.file_key)
        if first <= guard.first_line <= line <= guard.last_line
    ]
    around.sort(key=lambda guard: (guard.first_line, -guard.last_line))
    return [
        Condition(text=guard.condition, holds=guard.holds)
        for guard in around
        if not (guard.first_line == line and _is_in_header(guard, text, name))
        and not _may_be_other_branch(guard, around, line)
    ]


def _is_in_header(guard: Guard, text: str, name: str) -> bool:
    """Whether the name is last used before the branch, as in `if (ready()) {` or `if e := run(); e != nil {`."""
    if name not in text:
        return False
    header = re.search(re.escape(guard.condition) + r"[\s)]*(?:;[^{]*)?\{", text)
    if header and text.rindex(name) < header.end():
        return True
    if name not in guard.condition:
        return False
    tail = guard.condition[guard.condition.rindex(name) :].removesuffix("…")
    return " ".join(text[text.rindex(name) :].split()).startswith(tail)


def _may_be_other_branch(guard: Guard, around: list[Guard], line: int) -> bool:
    """On a line such as `} else if (ready()) {`, the branch that began above has ended."""
    others = [other for other in around if other.condition == guard.condition and other.holds != guard.holds]
    return any(other.first_line == line for other in others)
