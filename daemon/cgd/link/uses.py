"""A file's calls and mentions, in a form that two states of a project can be compared by.

Invariant: a use's source and spelling hold no position, so they survive edits around it.
"""

from typing import NamedTuple

from cgd.facts import Call, Edge, Expr, Generic, Imported, Member, Mention
from cgd.link.edges import Linker, spelt_name
from cgd.link.memo import TooInvolvedError
from cgd.semantics.values import (
    Declared,
    Unit,
    public_id,
)


class Use(NamedTuple):
    """A call or a mention, and what it comes to in one state of the project."""

    site: Call | Mention
    source: str
    spelling: str
    targets: tuple[Declared, ...]


class Broken(NamedTuple):
    source: str
    line: int
    target: str
    reason: str
    sure: bool


class Fault(NamedTuple):
    reason: str
    sure: bool


def uses_in(linker: Linker, unit: Unit | None) -> list[Use]:
    if unit is None:
        return []
    found = []
    sites: list[Call | Mention] = [*unit.facts.calls, *unit.facts.mentions]
    for site in sites:
        sort = "import" if _is_import(site) else "use"
        source = public_id(unit.declared(site.source))
        found.append(Use(site, source, f"{sort} {spelling(subject(site))}", targets_of(linker, unit, site)))
    return found


def targets_of(linker: Linker, unit: Unit, site: Call | Mention) -> tuple[Declared, ...]:
    linker.memo.begin_question()
    try:
        if isinstance(site, Call):
            return tuple(each for _, each in linker.call_targets(unit, site, linker.callee_entries(unit, site))[0])
        return tuple(each for _, each in linker.mentioned(unit, site))
    except TooInvolvedError:
        return ()


def subject(site: Call | Mention) -> Expr:
    expression = site.callee if isinstance(site, Call) else site.target
    return expression.base if isinstance(expression, Generic) else expression


def _is_import(site: Call | Mention) -> bool:
    return isinstance(site, Mention) and site.edge == Edge.IMPORTS


def spelling(expression: Expr) -> str:
    match expression:
        case Member():
            return f"{spelling(expression.base)}.{expression.name}"
        case Imported():
            return f"<{expression.specifier}>"
    return spelt_name(expression) or "?"
