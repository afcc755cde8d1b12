"""The calls and imports that a change broke.

Invariant: a use is broken only if it fails now and did not fail before. It is surely broken only
if the language would refuse it: its name is gone from a scope that is wholly known, or its
arguments fit none of the signatures that it could mean.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cgd.facts import END, Bound, Call, Calling, Edge, Expr, Generic, Imported, Is, Member, Mention, Name, Role
from cgd.link.arguments import pair
from cgd.link.edges import Linker, spelt_name
from cgd.link.memo import TooInvolvedError
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Found,
    Function,
    Inherited,
    Instance,
    Module,
    Space,
    Unit,
    Value,
    all_external,
    union,
)

_MOST_ALIASES = 12
_DATA = frozenset({"field", "variable", "constant"})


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


class _Fault(NamedTuple):
    reason: str
    sure: bool


def public_id(symbol: Declared) -> str:
    return f"{symbol.unit.path}#{symbol.symbol.id}" if symbol.index else symbol.unit.path


def uses_in(linker: Linker, unit: Unit | None) -> list[Use]:
    if unit is None:
        return []
    found = []
    sites: list[Call | Mention] = [*unit.facts.calls, *unit.facts.mentions]
    for site in sites:
        sort = "import" if _is_import(site) else "use"
        source = public_id(unit.declared(site.source))
        found.append(Use(site, source, f"{sort} {_spelling(_subject(site))}", _targets(linker, unit, site)))
    return found


def _targets(linker: Linker, unit: Unit, site: Call | Mention) -> tuple[Declared, ...]:
    linker.memo.begin_question()
    try:
        if isinstance(site, Call):
            return tuple(each for _, each in linker.call_targets(unit, site, linker.callee_entries(unit, site))[0])
        return tuple(each for _, each in linker.mentioned(unit, site))
    except TooInvolvedError:
        return ()


def _subject(site: Call | Mention) -> Expr:
    expression = site.callee if isinstance(site, Call) else site.target
    return expression.base if isinstance(expression, Generic) else expression


def _is_import(site: Call | Mention) -> bool:
    return isinstance(site, Mention) and site.edge == Edge.IMPORTS


def _spelling(expression: Expr) -> str:
    match expression:
        case Member():
            return f"{_spelling(expression.base)}.{expression.name}"
        case Imported():
            return f"<{expression.specifier}>"
    return spelt_name(expression) or "?"


class Judge:
    """Compares uses in two states of a project."""

    def __init__(self, then: Linker, now: Linker, gone: set[str], declarers: Callable[[str], Iterable[str]]) -> None:
        """`gone` has the ids of the removed symbols, and `declarers` gives the files that now declare a name."""
        self._then, self._now, self._gone, self._declarers = then, now, gone, declarers
        self._moved_misfits: set[tuple[object, ...]] = set()

    def note_removed(self, unit: Unit, uses: list[Use]) -> None:
        """Remember the calls that failed already in a removed file, which may have been renamed."""
        self._moved_misfits |= {_shape(use) for use in uses if _misfit(self._then, unit, use)}

    def broken(self, old: Unit | None, before: list[Use], unit: Unit, after: list[Use]) -> list[Broken]:
        """Return a file's broken uses: at most one missing name a line, since one follows from another."""
        found: dict[tuple[int, str], Broken] = {}
        for each in self._missing(old, before, unit, after):
            if (each.line, "") not in found or each.sure > found[each.line, ""].sure:
                found[each.line, ""] = each
        for each in self._misfits(old, before, unit, after):
            found.setdefault((each.line, each.reason), each)
        return sorted(found.values(), key=lambda each: each.line)

    def _misfits(self, old: Unit | None, before: list[Use], unit: Unit, after: list[Use]) -> Iterator[Broken]:
        misfits = [(use, fault) for use in after if (fault := _misfit(self._now, unit, use))]
        if not misfits:
            return
        sources = {use.source for use in after}
        # Those of a function that is gone count for any other, which it may have been renamed to.
        known = {
            (use.source if use.source in sources else None, _shape(use))
            for use in before
            if old and _misfit(self._then, old, use)
        }
        for use, fault in misfits:
            shape = _shape(use)
            if not ({(use.source, shape), (None, shape)} & known or shape in self._moved_misfits):
                target = use.targets[0]
                reason = f"`{target.symbol.name}` {fault.reason}"
                yield Broken(use.source, use.site.line, public_id(target), reason, fault.sure)

    def _missing(self, old: Unit | None, before: list[Use], unit: Unit, after: list[Use]) -> Iterator[Broken]:
        written = {(use.source, use.spelling): use for use in before if not use.targets}
        written |= {(use.source, use.spelling): use for use in before if use.targets}
        spellings = {use.spelling for use in before}
        # By spelling alone, so that a use is still recognised after the function around it is renamed.
        lost = {use.spelling: use for use in before if use.targets and public_id(use.targets[0]) in self._gone}
        for use in after:
            if use.targets:
                continue
            same = written.get((use.source, use.spelling))
            # What the line, even a new one, would have meant among the other files as they were.
            meant = _targets(self._then, unit, use.site) or (same.targets if same else ())
            guessed = not meant and same is None and use.spelling in lost
            target = lost[use.spelling].targets[0] if guessed else meant[0] if meant else None
            fault = None
            with contextlib.suppress(TooInvolvedError):
                self._now.memo.begin_question()
                if target is not None:
                    fault = self._lost(unit, use, target, guessed=guessed)
                elif same and old:
                    fault = self._unbound(old, same, unit, use)
                elif use.spelling not in spellings:
                    fault = self._never_there(unit, _subject(use.site))
            if fault:
                yield Broken(use.source, use.site.line, public_id(target) if target else "", *fault)

    def _lost(self, unit: Unit, use: Use, target: Declared, *, guessed: bool) -> _Fault | None:
        expression = _subject(use.site)
        if guessed and isinstance(expression, Member):
            owners = self._now.evaluate(unit, expression.base, Role.ANY)
            if not any(self._descends(each, public_id(target.unit.declared(target.symbol.parent))) for each in owners):
                return None  # Only the spelling is the same.
        fault = self._fault(unit, expression, use.site.role, target, _MOST_ALIASES)
        if fault and unit.rules.binds_late and _may_be_optional(unit, use.site):
            return _Fault(fault.reason, False)
        return fault

    def _unbound(self, old: Unit, before: Use, unit: Unit, use: Use) -> _Fault | None:
        """Find a use of an outside name whose import was removed."""
        was, now = _subject(before.site), _subject(use.site)
        while isinstance(was, Member) and isinstance(now, Member):
            was, now = was.base, now.base
        if not isinstance(now, Name) or self._now.look_up(unit, now, Role.ANY):
            return None
        self._then.memo.begin_question()
        if not _aliases(self._then.look_up(old, was, Role.ANY)):
            return None
        return _Fault(f"`{now.name}` is no longer imported", True)

    def _never_there(self, unit: Unit, expression: Expr) -> _Fault | None:
        """Doubt a new use of a name that a module of the project has never declared."""
        if not isinstance(expression, Member) or self._now.look_up(unit, expression, Role.ANY):
            return None
        match self._now.evaluate(unit, expression.base, Role.ANY):
            case (Module() as module,) if not unit.rules.invents_members(self._now, module):
                return _Fault(f"{module.unit.path} has no `{expression.name}`", False)
        return None

    def _fault(self, unit: Unit, expression: Expr, role: int, target: Declared, steps: int) -> _Fault | None:
        """Say why an expression that led to `target` now leads nowhere; None if it may lead somewhere else."""
        if not steps:
            return None
        if isinstance(expression, Imported):
            return self._import_fault(unit, expression)
        if isinstance(expression, Member):
            if inherited := self._fault(unit, expression.base, Role.ANY, target, steps - 1):
                return inherited
        elif expression is None or not (name := spelt_name(expression)):
            return None
        entries = self._now.look_up(unit, expression, role)
        if aliases := _aliases(entries):
            faults = [self._fault(each.unit, each.binding.value, role, target, steps - 1) for each in aliases]
            first = next(filter(None, faults), None)
            is_only = len(entries) == 1 and aliases[0].binding.until == END
            return first and _Fault(first.reason, first.sure and (is_only or not unit.rules.binds_late))
        if isinstance(expression, Member):
            return self._member_fault(unit, expression, entries, target)
        is_gone = public_id(target) in self._gone
        if not entries:
            return _Fault(f"`{name}` is gone" if is_gone else f"`{name}` is no longer in scope", True)
        is_outside_now = all_external(entries) and name in (target.symbol.name, target.symbol.container)
        return _Fault(f"`{name}` is gone", False) if is_gone and is_outside_now else None

    def _import_fault(self, unit: Unit, expression: Imported) -> _Fault | None:
        values = self._now.evaluate(unit, expression, Role.ANY)
        if not all_external(values):
            return None
        self._then.memo.begin_question()
        earlier = self._then.evaluate(unit, expression, Role.ANY)
        files = [file.path for value in earlier for file in unit.rules.imported_files(self._then, value)]
        if files and all(path in self._gone for path in files):
            return _Fault(f"`{expression.specifier}` is gone", True)
        return _Fault(f"`{expression.specifier}` no longer leads to {files[0]}", False) if files else None

    def _member_fault(self, unit: Unit, expression: Member, entries: Entries, target: Declared) -> _Fault | None:
        owners = self._now.evaluate(unit, expression.base, Role.ANY)
        if all_external(owners) or not all_external(entries):
            return None
        name, is_gone = expression.name, public_id(target) in self._gone
        is_scope = all(isinstance(owner, Module | Space) for owner in owners)
        if entries and not is_gone:
            return None
        holder = _spelling(expression.base).strip("<>?.")
        reason = f"`{name}` is gone" if is_gone else f"`{name}` is no longer in `{holder or 'its receiver'}`"
        # An outside base may have the member, and a receiver that changed its type may not be wholly known.
        if entries or not (is_gone or is_scope) or any(unit.rules.invents_members(self._now, each) for each in owners):
            return _Fault(reason, False)
        is_doubtful = unit.rules.binds_late and not is_scope
        is_doubtful = is_doubtful and (target.symbol.kind in _DATA or self._heir_declares(owners, name))
        return _Fault(reason, not is_doubtful)

    def _heir_declares(self, owners: Iterable[Value], name: str) -> bool:
        types = [public_id(each.symbol) for each in owners if isinstance(each, Class | Instance)]
        for unit in filter(None, map(self._now.unit, self._declarers(name))):
            for symbol in unit.facts.symbols[1:]:
                holder = unit.declared(symbol.parent)
                if symbol.name == name and holder.flags & Is.TYPE:
                    self._now.memo.begin_question()
                    if any(self._descends(Instance(holder), each) for each in types):
                        return True
        return False

    def _descends(self, value: Value, ancestor_id: str) -> bool:
        value = value.value if isinstance(value, Inherited) else value
        ancestry = self._now.ancestry(value.symbol) if isinstance(value, Class | Instance) else ()
        return any(isinstance(each, Instance) and public_id(each.symbol) == ancestor_id for each in ancestry)


def _aliases(entries: Entries) -> list[Found]:
    """Return the entries if they are all only other names, as imports are."""
    found = [each for each in entries if isinstance(each, Found) and each.binding.traits & Bound.ALIAS]
    return found if len(found) == len(entries) else []


def _may_be_optional(unit: Unit, site: Call | Mention) -> bool:
    """Whether an import stands in a block of its own, such as one that catches its failure."""
    if isinstance(site, Call):
        return False
    following = unit.facts.mentions[unit.facts.mentions.index(site) + 1 :][:1]
    taken = [each.target for each in following if getattr(each.target, "base", None) == site.target] or [site.target]
    bindings = [
        binding
        for scope in unit.facts.scopes
        for named in scope.names.values()
        for binding in named
        if binding.traits & Bound.ALIAS and binding.value in taken
    ]
    return bool(bindings) and all(binding.until != END for binding in bindings)


def _shape(use: Use) -> tuple[object, ...]:
    assert isinstance(use.site, Call)
    return use.spelling, len(use.site.arguments), *(keyword for keyword, _ in use.site.keywords)


def _misfit(linker: Linker, unit: Unit, use: Use) -> _Fault | None:
    """Return why a call fits nothing that it could mean, and whether the language enforces that."""
    call = use.site
    if not use.targets or not isinstance(call, Call) or call.how == Calling.ELEMENT:
        return None
    linker.memo.begin_question()
    try:
        callees = union(map(linker.as_callable, linker.evaluate(unit, call.callee, call.role)))
        groups = [linker.constructors(unit, each, call) if isinstance(each, Class) else (each,) for each in callees]
        meant = union(groups)
        functions = [each for each in meant if isinstance(each, Function) and not each.symbol.is_builtin]
        if not functions or len(functions) < len(meant) or not all(groups):
            return None
        reasons = [pair(function, call)[1] or _given_twice(function, call) for function in functions]
        if not all(reasons):
            return None
        sure = all(each.symbol.unit.rules.enforces_parameters(linker, each) for each in functions)
        remade = any(isinstance(each, Class) and _may_get_constructor(linker, each, functions) for each in callees)
        return _Fault(str(reasons[0]), sure and not remade)
    except TooInvolvedError:
        return None


def _given_twice(function: Function, call: Call) -> str | None:
    passed = pair(function, call)[0]
    by_position = {function.symbol.symbol.parameters[index].name for place, _, index in passed if type(place) is int}
    names = [function.symbol.symbol.parameters[index].name for place, _, index in passed if type(place) is str]
    return next((f"gets two arguments for `{name}`" for name in names if name in by_position), None)


def _may_get_constructor(linker: Linker, made: Class, constructors: list[Function]) -> bool:
    """Whether a decorator or an outside base, nearer than the constructors found, may supply another."""
    owners = {each.symbol.unit.declared(each.symbol.symbol.parent) for each in constructors}
    for ancestor in linker.ancestry(made.symbol):
        if isinstance(ancestor, External):
            return True
        if isinstance(ancestor, Instance) and ancestor.symbol in owners:
            return False
        if isinstance(ancestor, Instance) and ancestor.symbol.symbol.decorators:
            return True
    return False
