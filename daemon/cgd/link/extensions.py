"""Extensions that are found by what is in scope: see `facts.Extended`.

Invariant: a declared member comes first, then each scope's extensions from the nearest outwards,
and in one scope those with the closest subject. An extension whose subject only may suit the
receiver is never linked, and keeps the call from counting as one that leaves the project.
"""

from cgd.facts import NONE, Bound, Extended, Name, Role
from cgd.link import keys
from cgd.link.calls import Calls
from cgd.link.lookup import seen_from_afar
from cgd.link.memo import memoised
from cgd.link.types import Inferred
from cgd.semantics.rules import Fit
from cgd.semantics.values import Entries, Found, Unit, Value, Values, all_external, union

Group = tuple[Found, ...]


class Extensions(Calls):
    def member_or_extension(self, unit: Unit, base: Value, members: Entries, use: Extended, role: int) -> Entries:
        call = None if use.call == NONE else unit.facts.calls[use.call]
        declared = tuple(each for each in members if isinstance(each, Found))
        if call is None and not all_external(members):
            return members
        groups = self._extensions_in_scope(unit, use.written.scope, use.written.name)
        if not groups or (declared and call and self.takes(unit, self.values_of(declared, role), call)):
            return members
        misfits: Entries = ()
        is_unsure = False
        for group in groups:
            for cost, rivals in self._by_closeness(unit, base, group):
                if call and not self.takes(unit, self.values_of(rivals, role), call):
                    misfits = misfits or (rivals if cost < Fit.UNSURE else ())
                elif cost < Fit.UNSURE:
                    return rivals
                else:
                    is_unsure = is_unsure or any(each.unit.path for each in rivals)
        return () if is_unsure else members or misfits

    def extensions_named(self, unit: Unit, name: Name) -> Group:
        """Return the extensions in scope where a name is written, whatever they extend."""
        return union(self._extensions_in_scope(unit, name.scope, name.name))

    @memoised
    def _extensions_in_scope(self, unit: Unit, index: int, name: str) -> tuple[Group, ...]:
        if index == NONE:
            return tuple(filter(None, map(self._unaliased, unit.rules.global_extensions(self, unit, name))))
        scope = unit.facts.scopes[index]
        groups: list[Entries] = []
        if bindings := scope.names.get(name):
            self.memo.used.append(keys.name(unit, scope, name))
            groups.append(tuple(Found(unit, each) for each in seen_from_afar(bindings, Role.EXTENSION)))
        if scope.opens:
            opened = self._opened_values(unit, scope)
            groups.append(union(unit.rules.opened_members(self, each, name, Role.EXTENSION) for each in opened))
        return (*filter(None, map(self._unaliased, groups)), *self._extensions_in_scope(unit, scope.parent, name))

    def _unaliased(self, entries: Entries) -> Group:
        return union(
            self._imported_extensions(each) if each.binding.traits & Bound.ALIAS else (each,)
            for each in entries
            if isinstance(each, Found)
        )

    @memoised
    def _imported_extensions(self, alias: Found) -> Group:
        return self._unaliased(self.look_up(alias.unit, alias.binding.value, Role.EXTENSION))

    @memoised
    def _by_closeness(self, unit: Unit, receiver: Value, group: Group) -> tuple[tuple[int, Group], ...]:
        """Return the extensions that may suit a receiver, bound to it, by their cost."""
        found: dict[int, Group] = {}
        for each in group:
            if each.binding.symbol == NONE or (each.binding.traits & Bound.PRIVATE and each.unit is not unit):
                continue
            subjects = self.substitute(self._subjects(each), each.variables)
            cost = min((unit.rules.extension_fit(self, receiver, one) for one in subjects), default=Fit.UNSURE)
            if cost < Fit.NEVER:
                inferred: Inferred = {}
                self.infer(subjects, (receiver,), inferred)
                bound = Found(each.unit, each.binding, receiver, (*inferred.items(), *each.variables))
                found[cost] = (*found.get(cost, ()), bound)
        return tuple((cost, found[cost]) for cost in sorted(found))

    def _subjects(self, extension: Found) -> Values:
        symbol = self.symbol_at(extension.unit, extension.binding.symbol).symbol
        return self.evaluate(
            extension.unit, symbol.subject or self.symbol_at(extension.unit, symbol.parent).symbol.subject
        )
