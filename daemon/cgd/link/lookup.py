"""Names and members, to the bindings that they stand for.

Invariant: a name is found only through scopes, imports and inheritance, never by its likeness to
another. An outside module or base may hold any name, so it answers only when nothing else does.
"""

from cgd.facts import END, NONE, Binding, Bound, Is, Name, Result, Role, Scope, space_name
from cgd.link import keys
from cgd.link.memo import memoised
from cgd.link.project import Project
from cgd.semantics.library import Library, Supplied
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    Entry,
    External,
    Found,
    Function,
    Inherited,
    Instance,
    Module,
    Space,
    Tuple,
    Unit,
    Value,
    Values,
    all_external,
    types_of,
    union,
)


def seen_from_afar(bindings: list[Binding], role: int) -> list[Binding]:
    """Return the bindings that may hold at an unknown time."""
    if len(bindings) == 1:
        return bindings if bindings[0].roles & role and not bindings[0].traits & Bound.NARROWING else []
    possible = [each for each in bindings if each.roles & role and not each.traits & Bound.NARROWING]
    if len(possible) < 2:
        return possible
    return [each for each in possible if each.traits & Bound.DECLARED] or possible


def _reaching(bindings: list[Binding], role: int, position: int) -> list[Binding]:
    """Return the bindings that may hold at a position: the last sure one, and those after it."""
    if len(bindings) == 1 and bindings[0].start <= position < bindings[0].until:
        return bindings if bindings[0].roles & role else []
    found = []
    for binding in reversed(bindings):
        if binding.start <= position and binding.roles & role:
            if position >= binding.until:
                if not binding.traits & Bound.NARROWING:
                    found.append(binding)
            else:
                found.append(binding)
                if binding.start:  # Bindings that hold from the beginning, as overloads do, stand together.
                    break
    found.reverse()
    return found


class Lookup(Project):
    def look_up_name(self, unit: Unit, expression: Name, role: int) -> Entries:
        name, index = expression.name, expression.scope
        scopes = unit.facts.scopes
        deferred = expression.position == END
        outside: Entries = ()
        while index != NONE:
            scope = scopes[index]
            if bindings := scope.names.get(name):
                self.memo.used.append(keys.name(unit, scope, name))
                found = None if deferred else _reaching(bindings, role, expression.position)
                if not found and (deferred or scope.hoists):
                    found = seen_from_afar(bindings, role)
                if found:
                    return (Found(unit, found[0]),) if len(found) == 1 else tuple(Found(unit, each) for each in found)
            if scope.opens and (entries := self._opened(unit, scope, name, role)):
                if not all_external(entries):
                    return entries
                outside = outside or entries
            deferred = deferred or scope.deferred
            index = scope.parent
        return self._global_name(unit, name, role) or outside

    @memoised
    def _global_name(self, unit: Unit, name: str, role: int) -> Entries:
        return unit.rules.global_name(self, unit, name, role)

    @memoised
    def _opened_values(self, unit: Unit, scope: Scope) -> Values:
        self.memo.used.append(keys.opens(unit, scope))
        return union(self.evaluate(unit, opened, Role.ANY) for opened in scope.opens)

    @memoised
    def _opened(self, unit: Unit, scope: Scope, name: str, role: int) -> Entries:
        outside: Entries = ()
        for value in self._opened_values(unit, scope):
            entries = tuple(
                entry
                for entry in unit.rules.accessible(self, unit, unit.rules.opened_members(self, value, name, role))
                if not (type(entry) is Found and entry.binding.traits & Bound.PRIVATE and entry.unit is not unit)
            )
            if not all_external(entries):
                return entries
            outside = outside or entries
        return outside

    def _in_scope(self, unit: Unit, scope: Scope, name: str, role: int) -> Entries:
        self.memo.used.append(keys.name(unit, scope, name))
        if (bindings := scope.names.get(name)) and (found := seen_from_afar(bindings, role)):
            return (Found(unit, found[0]),) if len(found) == 1 else tuple(Found(unit, each) for each in found)
        self.memo.used.append(keys.opens(unit, scope))
        return self._opened(unit, scope, name, role) if scope.opens else ()

    def own_members(self, symbol: Declared, name: str, role: int = Role.ANY) -> Entries:
        if symbol.symbol.members == NONE:
            return ()
        return self._in_scope(symbol.unit, symbol.unit.facts.scopes[symbol.symbol.members], name, role)

    def member_names(self, symbol: Declared) -> tuple[str, ...]:
        if symbol.symbol.members == NONE:
            return ()
        scope = symbol.unit.facts.scopes[symbol.symbol.members]
        self.memo.used.append(keys.all_names(symbol.unit, scope))
        return tuple(sorted(scope.names))

    def builtin(self, unit: Unit, name: str, role: int = Role.ANY) -> Entries:
        prelude = self.prelude(unit)
        bindings = prelude.facts.scopes[0].names.get(name, [])
        return tuple([Found(prelude, binding) for binding in seen_from_afar(bindings, role)])

    def members(self, value: Value, name: str, role: int = Role.VALUE) -> Entries:
        return self._members(value, name, role)

    @memoised
    def _members(self, value: Value, name: str, role: int) -> Entries:
        match value:
            case Instance() | Class() | Function():
                return self._amended(value, name, value.symbol.unit.rules.members(self, value, name, role))
            case Module():
                return value.unit.rules.members(self, value, name, role)
            case Space():
                return value.rules.members(self, value, name, role)
            case Inherited():
                found = value.value.symbol.unit.rules.members(self, value, name, role)
                return self._amended(value.value, name, found) if all_external(found) else found
            case Tuple():
                return self._members(value.whole, name, role) if value.whole else ()
            case Supplied():
                return value.library.member(self, value, name, role) or ()
            case External():
                return (External(f"{value.name}.{name}", 2 if value.depth else 0),)

    def _amended(self, owner: Class | Instance | Function, name: str, found: Entries) -> Entries:
        symbol = owner.symbol
        if (symbol.symbol.bases or (symbol.symbol.decorators and not found)) and symbol.unit.family in self.libraries:
            for library, via in self.libraries_behind(symbol):
                found = library.inherited(self, owner, via, name, found)
        return found

    @memoised
    def libraries_behind(self, symbol: Declared) -> tuple[tuple[Library, External], ...]:
        """Return the libraries that know an ancestor of a type, or a decorator of a function."""
        outside = self.ancestry(symbol) if symbol.flags & Is.TYPE else self.decorators_of(symbol)
        known = [(self.library_of(symbol.unit, each), each) for each in outside if isinstance(each, External)]
        return tuple({library: via for library, via in reversed(known) if library}.items())

    def decorators_of(self, symbol: Declared) -> Values:
        """Return a symbol's decorators, or for those with arguments the functions that make them."""
        unit = symbol.unit
        written = [
            unit.facts.calls[each.call].callee if type(each) is Result else each for each in symbol.symbol.decorators
        ]
        return union(self.evaluate(unit, each, Role.ANY) for each in written)

    def declared_members(self, value: Value, name: str, role: int) -> Entries:
        match value:
            case Class() if value.symbol.flags & Is.TYPE_ALIAS:
                return union(self._members(each, name, role) for each in types_of(self.instances((value,))))
            case Instance() | Class():
                return self._inherited_members(value, self.ancestry(value.symbol), name, role)
            case Inherited():
                bases = self.ancestry(value.value.symbol)[1:]
                past_own = tuple(
                    each for each in bases if not isinstance(each, Instance) or not each.symbol.symbol.subject
                )
                return self._inherited_members(value.value, past_own, name, role)
            case Function():
                return self.own_members(value.symbol, name, role)
            case Module():
                return self.own_members(self.symbol_at(value.unit, 0), name, role)
            case Space():
                return union(
                    self.published_by(unit, value.name, name, role) for unit in self.publishers(value.name, name)
                )
        return ()

    def published_by(self, unit: Unit, space: str, name: str, role: int) -> Entries:
        self.memo.used.append(keys.published(space, name))
        found: list[Entry] = []
        for scope in unit.published_scopes(name):
            if scope.space is not None and space_name(unit.family, scope.space, unit.path) == space:
                self.memo.used.append(keys.name(unit, scope, name))
                found += [Found(unit, binding) for binding in seen_from_afar(scope.names[name], role)]
        return tuple(found)

    def _inherited_members(self, receiver: Class | Instance, ancestry: Values, name: str, role: int) -> Entries:
        rules = receiver.symbol.unit.rules
        found: Entries = ()
        outside: Entries = ()
        for ancestor in ancestry:
            if not isinstance(ancestor, Instance):
                outside = outside or (External(f"{getattr(ancestor, 'name', '')}.{name}", 2),)
            elif (own := self.own_members(ancestor.symbol, name, role)) and (
                entries := self._received(receiver, ancestor, own)
            ):
                if rules.inherits_overloads and role & Role.CALLABLE:
                    found += entries
                elif not rules.inherits_declarations or _is_definite(entries, first=not found):
                    return entries
                else:
                    found = found or entries
            elif ancestor.symbol.is_builtin and not ancestor.symbol.flags & Is.TYPE_VARIABLE:
                # A prelude declares only the members whose results matter.
                outside = outside or (External(f"{ancestor.symbol.symbol.name}.{name}", 2),)
        return found or outside

    def _received(self, receiver: Class | Instance, ancestor: Instance, entries: Entries) -> Entries:
        """Return those of an ancestor's own members that a receiver has, as they are on it."""
        found = [entry for entry in entries if isinstance(entry, Found)]
        if ancestor.symbol is not receiver.symbol and not ancestor.symbol.symbol.subject:
            found = [entry for entry in found if not entry.binding.traits & Bound.PRIVATE]
        if len(found) > 1 and not receiver.symbol.unit.rules.inherits_overloads:
            wanted = Bound.STATIC if isinstance(receiver, Class) else 0
            found = [entry for entry in found if entry.binding.traits & Bound.STATIC == wanted] or found
        variables = self.variables_of(receiver)
        if ancestor.symbol is not receiver.symbol and ancestor.arguments:
            arguments = tuple(self.substitute(argument, variables, receiver) for argument in ancestor.arguments)
            variables = self.variables_of(Instance(ancestor.symbol, arguments))
        return tuple([Found(entry.unit, entry.binding, receiver, variables) for entry in found])


def _is_definite(entries: Entries, *, first: bool) -> bool:
    """Whether a member is declared with a type, or is the nearest and is a function or type."""
    for entry in entries:
        if type(entry) is Found and (entry.binding.traits & Bound.DECLARED or (first and entry.defines)):
            return True
    return False
