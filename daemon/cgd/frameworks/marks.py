"""Mark a file's calls with their effects, and its symbols with their roles, as it is linked.

Invariant: a chain of calls that prepares a query and then runs it has one effect, that of its last call.
"""

from collections.abc import Iterator
from contextlib import suppress

from cgd.facts import NONE, Call, Fallback, Is, Result, Role
from cgd.frameworks import roles
from cgd.frameworks.effects import effects_of
from cgd.link.edges import Linker, Links, spelt_name
from cgd.link.memo import TooInvolvedError
from cgd.semantics.library import Effect, Supplied
from cgd.semantics.values import Class, Declared, Entries, External, Found, Instance, Unit, public_id


def mark(linker: Linker, unit: Unit, links: Links) -> None:
    if effects_of(unit.family):
        _mark_effects(linker, unit, links)
    if roles.roles_of(unit.family):
        _mark_roles(linker, unit, links)


def described(call: Call, effect: Effect) -> tuple[str, str, str | None, str | None, str]:
    """Return an effect as it is stored: its kind and action, its model's name and id, and the name that is called."""
    subject = effect.subject
    model = effect.label or (subject.symbol.name if subject else None)
    return effect.kind, effect.action, model, public_id(subject) if subject else None, spelt_name(call.callee) or ""


def _mark_effects(linker: Linker, unit: Unit, links: Links) -> None:
    found: dict[Call, Effect] = {}
    before: dict[Call, int] = {}
    notable: dict[int, list[External]] = {}  # Calls with one callee share its entries.
    for call, entries, edges_before in links.outward:
        try:
            if (callees := notable.get(id(entries))) is None:
                callees = notable[id(entries)] = _notable(linker, unit, entries)
            if callees and (effect := _effect(linker, unit, call, callees)):
                found[call], before[call] = effect, edges_before
            elif callees and callees[0].name in roles.MAKERS and not links.roles:
                links.roles.append((0, roles.MAKERS[callees[0].name], f"calls {callees[0].name}"))
        except TooInvolvedError:
            continue
    prepared = {
        earlier
        for call, effect in found.items()
        for earlier in _chain_before(unit, call)
        if earlier in found and found[earlier].is_lazy and found[earlier].subject in (effect.subject, None)
    }
    links.effects = [(call, effect, before[call]) for call, effect in found.items() if call not in prepared]


def _chain_before(unit: Unit, call: Call) -> Iterator[Call]:
    """Yield the call that gives a call's receiver, and so on."""
    receiver = getattr(call.callee, "base", None)
    while isinstance(receiver, Fallback | Result):
        if isinstance(receiver, Fallback):
            receiver = receiver.first
        else:
            yield (earlier := unit.facts.calls[receiver.call])
            receiver = getattr(earlier.callee, "base", None)


def _notable(linker: Linker, unit: Unit, entries: Entries) -> list[External]:
    """Return the callees that a table or a library knows."""
    named, libraries = effects_of(unit.family), linker.libraries.get(unit.family, ())
    first = entries[0]
    if type(first) is Found and not first.unit.path:
        name = "" if first.binding.symbol == NONE else first.unit.facts.symbols[first.binding.symbol].id
        return [External(name)] if name in named else []
    if type(first) is Found and len(entries) == 1:
        linker.memo.begin_question()
        entries = linker.values_of(entries, Role.CALLABLE)
    return [
        each
        for each in entries
        if isinstance(each, External) and (type(each) is Supplied or each.name in named or each.name in libraries)
    ]


def _effect(linker: Linker, unit: Unit, call: Call, callees: list[External]) -> Effect | None:
    """Of several callees' effects, one that knows its model counts."""
    linker.memo.begin_question()
    effects = []
    for callee in callees:
        if type(callee) is External and (effect := effects_of(unit.family).get(callee.name)):
            effects.append(effect._replace(subject=_sent(linker, unit, call)) if effect.kind == "queue" else effect)
        elif (library := linker.library_of(unit, callee)) and (effect := library.effect(linker, unit, callee, call)):
            effects.append(effect)
    return max(effects, key=lambda each: bool(each.subject or each.label), default=None)


def _sent(linker: Linker, unit: Unit, call: Call) -> Declared | None:
    """Return the job in `Job.dispatch(…)` or `dispatch(new Job)`."""
    if (receiver := getattr(call.callee, "base", None)) is not None:
        jobs = [each.symbol for each in linker.evaluate(unit, receiver) if isinstance(each, Class)]
    else:
        given = linker.evaluate(unit, call.arguments[0] if call.arguments else None)
        jobs = [each.symbol for each in given if isinstance(each, Instance)]
    return jobs[0] if len(jobs) == 1 and not jobs[0].is_builtin and not jobs[0].flags & Is.HIDDEN else None


def _mark_roles(linker: Linker, unit: Unit, links: Links) -> None:
    for index, symbol in enumerate(unit.facts.symbols):
        if (symbol.bases or symbol.decorators) and not symbol.flags & Is.HIDDEN:
            is_type = bool(symbol.flags & Is.TYPE)
            if is_type or not symbol.parent:
                linker.memo.begin_question()
                with suppress(TooInvolvedError):
                    if found := roles.role_of(linker, unit.declared(index), is_type=is_type):
                        links.roles.append((index, *found))
