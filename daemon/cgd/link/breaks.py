"""The calls and imports that a change broke.

Invariant: a use is broken only if it fails now and did not fail before. It is surely broken only
if the language would refuse it: its name is gone from a scope that is wholly known, or its
arguments fit none of the signatures that it could mean.
"""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from cgd.facts import Call, Calling, Edge, Expr, Imported, Member, Mention, Name, Role
from cgd.link.arguments import pair
from cgd.link.edges import Linker, spelt_name
from cgd.link.memo import TooInvolvedError
from cgd.semantics.values import Class, Declared, External, Function, Unit, union


class Use(NamedTuple):
    """A call or a mention, and what it comes to in one state of the project."""

    source: str
    spelling: str
    line: int
    targets: tuple[Declared, ...]
    misfit: str | None
    site: Call | Mention
    enforced: bool = True


class Broken(NamedTuple):
    source: str
    line: int
    target: str
    reason: str
    sure: bool


def public_id(symbol: Declared) -> str:
    return f"{symbol.unit.path}#{symbol.symbol.id}" if symbol.index else symbol.unit.path


def uses_in(linker: Linker, unit: Unit | None) -> Iterator[Use]:
    if unit is None:
        return
    sites: list[Call | Mention] = [*unit.facts.calls, *unit.facts.mentions]
    for site in sites:
        linker.memo.begin_question()
        source = public_id(unit.declared(site.source))
        with contextlib.suppress(TooInvolvedError):
            if isinstance(site, Call):
                targets = linker.call_targets(unit, site, linker.callee_entries(unit, site))[0]
                misfit, enforced = _misfit(linker, unit, site) if targets else (None, True)
                spelling = _spelling(site.callee)
            else:
                targets, misfit, enforced = linker.mentioned(unit, site), None, True
                spelling = f"{site.edge == Edge.IMPORTS} {_spelling(site.target)}"
            yield Use(source, spelling, site.line, tuple(each for _, each in targets), misfit, site, enforced)


def broken_uses(now: Linker, unit: Unit, before: list[Use], after: list[Use], gone: set[str]) -> Iterator[Broken]:
    """Compare one file's uses in two states. `gone` has the ids of the symbols that the change removed."""
    old_misfits = {(use.source, use.spelling, use.misfit) for use in before}
    # By spelling alone, so that a use is still recognised after the function around it is renamed.
    lost = {use.spelling: target for use in before for target in map(public_id, use.targets) if target in gone}
    failed_before = {(use.source, use.spelling) for use in before if not use.targets}
    for use in after:
        if use.misfit and (use.source, use.spelling, use.misfit) not in old_misfits:
            target = use.targets[0]
            yield Broken(use.source, use.line, public_id(target), f"`{target.symbol.name}` {use.misfit}", use.enforced)
        elif not use.targets and use.spelling in lost and (use.source, use.spelling) not in failed_before:
            expression = use.site.callee if isinstance(use.site, Call) else use.site.target
            now.memo.begin_question()
            with contextlib.suppress(TooInvolvedError):
                if (sure := _is_gone(now, unit, expression)) is not None:
                    name = lost[use.spelling].rpartition("#")[2]
                    yield Broken(use.source, use.line, lost[use.spelling], f"`{name}` is gone", sure)


def _spelling(expression: Expr) -> str:
    match expression:
        case Member():
            return f"{_spelling(expression.base)}.{expression.name}"
        case Imported():
            return f"<{expression.specifier}>"
    return spelt_name(expression) or "?"


def _misfit(linker: Linker, unit: Unit, call: Call) -> tuple[str | None, bool]:
    """Return why a call fits nothing that it could mean, and whether the language enforces that."""
    if call.how == Calling.ELEMENT:
        return None, True
    callees = union(map(linker.as_callable, linker.evaluate(unit, call.callee, call.role)))
    meant = union(linker.constructors(unit, each, call) if isinstance(each, Class) else (each,) for each in callees)
    functions = [each for each in meant if isinstance(each, Function) and not each.symbol.is_builtin]
    reasons = [pair(function, call)[1] for function in functions]
    if not functions or len(functions) < len(meant) or not all(reasons):
        return None, True
    return reasons[0], all(each.symbol.unit.rules.enforces_parameters(linker, each) for each in functions)


def _is_gone(linker: Linker, unit: Unit, expression: Expr) -> bool | None:
    """Say how surely a use that no longer leads into the project fails; None if it leads somewhere else."""
    if isinstance(expression, Imported):
        return True  # Even if it now looks like a dependency's name: the file that it named was removed.
    entries = linker.look_up(unit, expression, Role.ANY)
    values = linker.values_of(entries, Role.ANY)
    if not isinstance(expression, Member):
        if isinstance(expression, Name) and not entries:
            return True
        return None if values else False
    if entries:
        # A base from outside the project may have the member, or may not.
        return False if any(isinstance(each, External) and each.depth for each in entries) else None
    owners = linker.evaluate(unit, expression.base, Role.ANY)
    return bool(owners) and not any(unit.rules.invents_members(linker, owner) for owner in owners)
