"""How Swift is linked.

Invariant: a top-level name means the file's own module's declaration, else an imported module's,
else something outside the project.
"""

from collections.abc import Iterable, Sequence

from cgd.facts import NONE, Call, Expr, Is, Member, Role
from cgd.languages.swift import inheritance, lineage, modules, overloads
from cgd.languages.swift.platform import OUTSIDE_RESULTS
from cgd.languages.swift.words import (
    CLOSURE_PARAMETER,
    CONSTRAINED,
    EXTENSIONS,
    GLOBALS,
    IMPLIED,
    INIT,
    SUBSCRIPT,
    USED_FROM,
)
from cgd.languages.typed import TUPLE
from cgd.semantics.arguments import Pairing
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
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
    Unit,
    Value,
    Values,
    all_external,
    types_of,
    union,
)

_SINGLETONS = frozenset({"shared", "default", "standard", "main", "current"})
_LIBRARIES = frozenset({"Swift", "Foundation", "SwiftUI", "UIKit", "AppKit", "_Concurrency"})
_VIEW = External("View", 1)
_MODIFIER = External("View.modifier", 2)
"""Any outside method of a SwiftUI view, which gives another view."""


class SwiftRules(Rules):
    constructor = INIT
    call_operator = "callAsFunction"

    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        return (External(specifier),)  # A module is no value: see `USED_FROM`.

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        own, imported = modules.global_entries(resolver, unit, name, role) if unit.path else ([], [])
        if found := own or imported:
            if all(modules.declared(resolver, each).flags & Is.OVERLOAD for each in found):
                return (*own, *imported, *self._library_rivals(resolver, unit, name, role))
            return self._only(resolver, unit, found)
        if name in _LIBRARIES or modules.imports(resolver, unit, name):
            return (External(name),)
        outside = resolver.builtin(unit, name, role) or (External(name),)
        return self._with_initialisers(resolver, unit, outside) if role == Role.CALLABLE else outside

    def _library_rivals(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        return (External(name),) if role == Role.CALLABLE and resolver.builtin(unit, name, role) else ()

    def _only(self, resolver: Resolver, unit: Unit, found: Sequence[Found]) -> Entries:
        """Choose among namesakes that are no overloads."""
        if len(found) == 1 or any(each.binding.symbol == NONE for each in found):
            return tuple(found[:1])
        return tuple(modules.preferred(unit, [(modules.declared(resolver, each), each) for each in found]))

    def _with_initialisers(self, resolver: Resolver, unit: Unit, outside: Entries) -> Entries:
        """Add the initialisers that the project gives an outside type, which has no symbol to instantiate."""
        if not unit.path:
            return outside
        types = [each for each in resolver.values_of(outside) if isinstance(each, Class | External)]
        added = union(lineage.members(resolver, each, INIT, Role.CALLABLE) for each in types)
        written = tuple(each for each in added if isinstance(each, Found) and each.unit.path)
        return (*self.accessible(resolver, unit, written), *outside)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if isinstance(value, Class) and value.symbol.flags & Is.TYPE_ALIAS:
            return union(resolver.members(each, name, role) for each in types_of(resolver.instances((value,))))
        if not isinstance(value, Class | Instance | Inherited):
            return resolver.declared_members(value, name, role)
        found = lineage.members(resolver, value, name, role)
        if not isinstance(value, Instance) or role != Role.CALLABLE:
            return found
        if name in ("map", "flatMap") and all_external(found):
            return _optional_members(resolver, value, name)
        if found and isinstance(found[-1], External) and _is_view(resolver, value):
            return (*found[:-1], _MODIFIER)
        return found

    def opened_members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        # An outside base rarely has a member with a capital, and would hide what is further out.
        found = lineage.members(resolver, value, name, role)
        return () if all_external(found) and name[:1].isupper() else found

    def accessible(self, resolver: Resolver, unit: Unit, members: Entries) -> Entries:
        seen = [each for each in members if not isinstance(each, Found) or modules.sees_member(resolver, unit, each)]
        held = [each for each in seen if isinstance(each, Found) and not each.binding.roles & Role.CALLABLE]
        return self._only(resolver, unit, held) if held else tuple(seen)

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        if value.depth == 0 and (value.name in _LIBRARIES or modules.imports(resolver, unit, value.name)):
            return self._in_module(resolver, unit, value.name, name)
        found = self.accessible(resolver, unit, lineage.members(resolver, value, name, Role.ANY))
        declared = tuple(each for each in found if isinstance(each, Found))
        if not all(each.binding.roles == Role.VALUE | Role.CALLABLE for each in declared):
            return declared
        if value.depth == 1 and _is_view(resolver, value):
            return (*declared, _MODIFIER)
        if declared:
            return (*declared, External(f"{value.name}.{name}", 2))
        if value.depth == 0 and name in _SINGLETONS:
            return (External(value.name, 1),)
        if value.depth == 0 and not name[:1].isupper():
            return (External(f"{value.name}.{name}", 2),)
        return super().external_member(resolver, unit, value, name)

    def _in_module(self, resolver: Resolver, unit: Unit, module: str, name: str) -> Entries:
        own, imported = modules.global_entries(resolver, unit, name, Role.ANY)
        found = tuple(each for each in own + imported if modules.is_in(resolver, each.unit.path, module))
        return found or resolver.builtin(unit, name) or (External(name),)

    def external_result(self, callee: External) -> Values:
        if callee == _MODIFIER:
            return (_VIEW,)
        if callee.name in OUTSIDE_RESULTS:
            return (External(OUTSIDE_RESULTS[callee.name], 1),)
        is_type = callee.depth == 0 and callee.name.rpartition(".")[2][:1].isupper()
        return (External(callee.name, 1),) if is_type else ()

    def extension_space(self, symbol: Declared) -> str | None:
        return None if symbol.flags & Is.TYPE_VARIABLE else modules.space(EXTENSIONS)

    def linearize(self, ancestries: Sequence[Values]) -> Values:
        """A superclass's member wins over a protocol's."""
        return tuple(sorted(super().linearize(ancestries), key=_is_protocol))

    def choose(self, resolver: Resolver, unit: Unit, callees: Values, call: Call) -> Values | None:
        return overloads.choose(resolver, unit, callees, call)

    def pair(self, function: Function, call: Call) -> Pairing:
        return overloads.pair(function, call)

    def overrides(self, resolver: Resolver, member: Declared, inherited: Declared) -> bool:
        return False  # `derived_edges` has them all, since conformances may be stated anywhere.

    def derived_edges(self, resolver: Resolver, symbol: Declared) -> Iterable[tuple[int, Declared]]:
        if symbol.flags & Is.VIRTUAL:
            return inheritance.override_edges(resolver, symbol)
        if symbol.flags & (Is.TYPE | Is.TYPE_ALIAS | Is.TYPE_VARIABLE) == Is.TYPE:
            return inheritance.base_edges(resolver, symbol)
        return ()

    def enforces_parameters(self, resolver: Resolver, function: Function) -> bool:
        """A macro or a property wrapper may change an implicit initialiser, and a class may inherit more."""
        return not function.symbol.flags & Is.HIDDEN and function.symbol.symbol.kind != "macro"

    def invents_members(self, resolver: Resolver, value: Value) -> bool:
        """An attribute may be a macro, or `@dynamicMemberLookup`."""
        return any(
            isinstance(each, Instance) and each.symbol.symbol.decorators for each in lineage.lineage(resolver, value)
        )

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        words = [getattr(each, "text", None) or "" for each in operands]
        if name == IMPLIED:
            return ()
        if name == USED_FROM:
            return _used_from(resolver, unit, words[0], words[1].split())
        values = resolver.evaluate(unit, operands[0])
        if name == CONSTRAINED:
            given = resolver.evaluate(unit, operands[2])
            return tuple(_constrained(resolver, each, words[1], given) for each in values)
        if name == CLOSURE_PARAMETER:
            return union(_closure_parameter(resolver, each, int(words[1])) for each in values)
        assert name == SUBSCRIPT
        return resolver.look_up(unit, Member(getattr(operands[0], "items", (None,))[0], SUBSCRIPT), role)


def _is_protocol(value: Value) -> bool:
    return isinstance(value, Instance) and bool(value.symbol.flags & Is.INTERFACE)


def _is_view(resolver: Resolver, value: Value) -> bool:
    return _VIEW in lineage.lineage(resolver, value)


def _optional_members(resolver: Resolver, value: Instance, name: str) -> Entries:
    """Return a method of the optional that must wrap a value, since the value has none of that name."""
    optionals = resolver.values_of(resolver.builtin(value.symbol.unit, "Optional"))
    wrapped = [Instance(each.symbol, ((value,),)) for each in optionals if isinstance(each, Class)]
    return resolver.members(wrapped[0], name, Role.CALLABLE)


def _used_from(resolver: Resolver, unit: Unit, module: str, names: list[str]) -> Entries:
    """Return the files of a module whose top-level names a file uses."""
    files = []
    for name in names:
        if any(
            modules.is_in(resolver, each, module) for each in resolver.publisher_paths(modules.space(GLOBALS), name)
        ):
            own, imported = modules.global_entries(resolver, unit, name, Role.ANY)
            files += [each.unit for each in own or imported if modules.is_in(resolver, each.unit.path, module)]
    return tuple(map(Module, dict.fromkeys(files)))


def _constrained(resolver: Resolver, value: Value, variable: str, given: Values) -> Value:
    """Return `self` as an extension with `where Element == Item` sees it."""
    if not isinstance(value, Instance) or not given:
        return value
    arguments = tuple(given if each.symbol.name == variable else own for each, own in resolver.variables_of(value))
    return Instance(value.symbol, arguments, value.is_this)


def _closure_parameter(resolver: Resolver, function: Value, place: int) -> Values:
    """A closure with several parameters may take a tuple apart."""
    if not isinstance(function, Function):
        return ()
    if len(function.symbol.symbol.parameters) != 1:
        return resolver.parameter_of(function, place)
    wholes = [each for each in resolver.parameter_of(function, 0) if isinstance(each, Instance)]
    tuples = [each for each in wholes if each.symbol.symbol.name == TUPLE]
    return union(resolver.values_of(resolver.members(each, str(place))) for each in tuples)


RULES = SwiftRules()
