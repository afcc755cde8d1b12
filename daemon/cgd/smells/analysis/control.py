"""The measures of control flow: complexity, nesting and dispatch.

Invariant: depth is that of the tree, so siblings are not nested, and `else if` is one more arm.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from cgd.smells.analysis.measures import Body, Dispatch
from cgd.smells.analysis.syntax import Mark, Syntax

_NESTING = ("if", "block", "switch")
_BRANCHING = ("if", "elif", "block", "case")
_LINES_OF_A_SHORT_CASE = 4
_FEWEST_ARMS = 3
_SUBJECT = re.compile(
    r"(?:if|unless)\b[\s(]*(?:typeof |(?:isinstance|issubclass|\w*cmp)\()?((?>[$@\w]+(?:(?:\.|->)\w+)*))(?!\()"
)


@dataclass(slots=True)
class _Open:
    mark: Mark
    body: Body
    depth: int
    arms: list[Mark] = field(default_factory=list)


def measure_control(syntax: Syntax, owners: Sequence[Body | None]) -> None:
    """Fill in the bodies, given the one that owns each line."""
    stack: list[_Open] = []
    choices: list[_Open] = []
    for mark in syntax.marks():
        if mark.line >= len(owners) or (body := owners[mark.line]) is None:
            continue
        while stack and -stack[-1].mark.negated_end <= mark.start:
            stack.pop()
        around = stack[-1] if stack and stack[-1].body is body else None
        body.complexity += mark.capture != "switch"
        body.branches += mark.capture in _BRANCHING
        if mark.capture == "case" and _is_short(mark):
            body.flat_paths += 1
            body.flat_lines += mark.last_line + 1 - mark.line
        body.flat_paths += mark.capture == "check"
        if mark.capture in _NESTING:
            stack.append(_Open(mark, body, around.depth + 1 if around else 1))
            if stack[-1].depth > body.nesting:
                body.nesting, body.deepest_line = stack[-1].depth, mark.line
        elif around and mark.capture in ("elif", "case"):
            around.arms.append(mark)
            if len(around.arms) == _FEWEST_ARMS - 1:
                choices.append(around)
    for choice in choices:
        longest = choice.body.dispatch
        if (dispatch := _dispatch(choice, syntax.code)) and (longest is None or dispatch.arms > longest.arms):
            choice.body.dispatch = dispatch


def _is_short(case: Mark) -> bool:
    return case.last_line - case.line < _LINES_OF_A_SHORT_CASE


def _dispatch(choice: _Open, code: list[str]) -> Dispatch | None:
    """A switch of short cases is a table already, and a chain of unrelated conditions is no dispatch."""
    lines = choice.mark.line, choice.mark.last_line
    if choice.mark.capture == "switch":
        return Dispatch(arms=sum(not _is_short(case) for case in choice.arms), subject="", lines=lines)
    tests = (_SUBJECT.search(code[arm.line]) for arm in (choice.mark, *choice.arms))
    for subject, arms in Counter(test[1] for test in tests if test and test[1] != "not").most_common(1):
        return Dispatch(arms=arms, subject=subject, lines=lines)
    return None
