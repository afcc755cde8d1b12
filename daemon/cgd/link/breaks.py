"""The calls and imports that a change broke.

Invariant: a use is broken only if it fails now and did not fail before. It is surely broken only
if the language would refuse it: its name is gone from a scope that is wholly known, or its
arguments fit none of the signatures that it could mean.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator

from cgd.facts import END, Bound, Call, Expr, Imported, Is, Member, Mention, Name, Role
from cgd.link.edges import Linker, spelt_name
from cgd.link.memo import TooInvolvedError
from cgd.link.misfits import Misfits
from cgd.link.uses import Broken, Fault, Use, spelling, subject, targets_of
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    Found,
    Inherited,
    Instance,
    Module,
    Space,
    Unit,
    Value,
    all_external,
    public_id,
)

_MOST_ALIASES = 12
_DATA = frozenset({"field", "variable", "constant"})


class Judge:
    """Compares uses in two states of a project."""

    def __init__(self, then: Linker, now: Linker, gone: set[str], declarers: Callable[[str], Iterable[str]]) -> None:
        """`gone` has the ids of the removed symbols, and `declarers` gives the files that now declare a name."""
        self._then, self._now, self._gone, self._declarers = then, now, gone, declarers
        self.misfits = Misfits(then, now)

    def broken(self, old: Unit | None, before: list[Use], unit: Unit, after: list[Use]) -> list[Broken]:
        """Return a file's broken uses: at most one missing name a line, since one follows from another."""
        found: dict[tuple[int, str], Broken] = {}
        for each in self._missing(old, before, unit, after):
            if (each.line, "") not in found or each.sure > found[each.line, ""].sure:
                found[each.line, ""] = each
        for each in self.misfits.new(old, before, unit, after):
            found.setdefault((each.line, each.reason), each)
        return sorted(found.values(), key=lambda each: each.line)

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
            meant = targets_of(self._then, unit, use.site) or (same.targets if same else ())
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
                    fault = self._never_there(unit, subject(use.site))
            if fault:
                yield Broken(use.source, use.site.line, public_id(target) if target else "", *fault)

    def _lost(self, unit: Unit, use: Use, target: Declared, *, guessed: bool) -> Fault | None:
        expression = subject(use.site)
        if guessed and isinstance(expression, Member):
            owners = self._now.evaluate(unit, expression.base, Role.ANY)
            if not any(self._descends(each, public_id(target.unit.declared(target.symbol.parent))) for each in owners):
                return None  # Only the spelling is the same.
        fault = self._fault(unit, expression, use.site.role, target, _MOST_ALIASES)
        if fault and unit.rules.binds_late and _may_be_optional(unit, use.site):
            return Fault(fault.reason, False)
        return fault

    def _unbound(self, old: Unit, before: Use, unit: Unit, use: Use) -> Fault | None:
        """Find a use of an outside name whose import was removed."""
        was, now = subject(before.site), subject(use.site)
        while isinstance(was, Member) and isinstance(now, Member):
            was, now = was.base, now.base
        if not isinstance(now, Name) or self._now.look_up(unit, now, Role.ANY):
            return None
        self._then.memo.begin_question()
        if not _aliases(self._then.look_up(old, was, Role.ANY)):
            return None
        return Fault(f"`{now.name}` is no longer imported", True)

    def _never_there(self, unit: Unit, expression: Expr) -> Fault | None:
        """Doubt a new use of a name that a module of the project has never declared."""
        if not isinstance(expression, Member) or self._now.look_up(unit, expression, Role.ANY):
            return None
        match self._now.evaluate(unit, expression.base, Role.ANY):
            case (Module() as module,) if not unit.rules.invents_members(self._now, module):
                return Fault(f"{module.unit.path} has no `{expression.name}`", False)
        return None

    def _fault(self, unit: Unit, expression: Expr, role: int, target: Declared, steps: int) -> Fault | None:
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
            return first and Fault(first.reason, first.sure and (is_only or not unit.rules.binds_late))
        if isinstance(expression, Member):
            return self._member_fault(unit, expression, entries, target)
        is_gone = public_id(target) in self._gone
        if not entries and isinstance(expression, Name):
            return Fault(f"`{name}` is gone" if is_gone else f"`{name}` is no longer in scope", True)
        if not entries:  # A language's own kind of look-up, which also fails if only the receiver is unknown.
            holder = public_id(target.unit.declared(target.symbol.parent)) if target.symbol.container else None
            return Fault(f"`{name}` is gone", holder not in self._gone) if is_gone else None
        is_outside_now = all_external(entries) and name in (target.symbol.name, target.symbol.container)
        return Fault(f"`{name}` is gone", False) if is_gone and is_outside_now else None

    def _import_fault(self, unit: Unit, expression: Imported) -> Fault | None:
        values = self._now.evaluate(unit, expression, Role.ANY)
        if not all_external(values):
            return None
        self._then.memo.begin_question()
        earlier = self._then.evaluate(unit, expression, Role.ANY)
        files = [file.path for value in earlier for file in unit.rules.imported_files(self._then, value)]
        if files and all(path in self._gone for path in files):
            return Fault(f"`{expression.specifier}` is gone", True)
        return Fault(f"`{expression.specifier}` no longer leads to {files[0]}", False) if files else None

    def _member_fault(self, unit: Unit, expression: Member, entries: Entries, target: Declared) -> Fault | None:
        owners = self._now.evaluate(unit, expression.base, Role.ANY)
        if all_external(owners) or not all_external(entries):
            return None
        name, is_gone = expression.name, public_id(target) in self._gone
        is_scope = all(isinstance(owner, Module | Space) for owner in owners)
        if entries and not is_gone:
            return None
        holder = spelling(expression.base).strip("<>?.")
        reason = f"`{name}` is gone" if is_gone else f"`{name}` is no longer in `{holder or 'its receiver'}`"
        # An outside base may have the member, and a receiver that changed its type may not be wholly known.
        if entries or not (is_gone or is_scope) or any(unit.rules.invents_members(self._now, each) for each in owners):
            return Fault(reason, False)
        is_doubtful = unit.rules.binds_late and not is_scope
        is_doubtful = is_doubtful and (target.symbol.kind in _DATA or self._heir_declares(owners, name))
        return Fault(reason, not is_doubtful)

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
