"""How Pascal is linked.

Invariant: every value has a declared type, so what an outside type or routine gives is outside too,
unless it is generic. A name that no unit of the project offers comes from one outside it.
"""

import posixpath
from collections.abc import Callable, Iterable, Sequence

from cgd import facts
from cgd.facts import Call, Expr, Is, Role, Takes, space_name
from cgd.languages.pascal import members
from cgd.languages.pascal.members import symbol_of
from cgd.languages.pascal.vocabulary import CONSTRUCTOR, FORM_UNIT, GENERIC, GIVES_VALUE, OWN_UNIT, UNITS
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Fit, Rules
from cgd.semantics.values import (
    EXTERNAL,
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
    Tuple,
    Unit,
    Value,
    Values,
    all_external,
    union,
)

_FAMILIES = {
    "integer": "integer cardinal int64 uint64 byte word smallint shortint longint longword nativeint nativeuint dword",
    "double": "double single extended real currency tdatetime",
    "string": "string ansistring widestring unicodestring utf8string rawbytestring char widechar ansichar tfilename",
    "boolean": "boolean longbool wordbool",
}
_FAMILY_OF = {name: family for family, names in _FAMILIES.items() for name in names.split()}
_ROUTINES = ("function", "method", CONSTRUCTOR)


class PascalRules(Rules):
    inherits_overloads = True

    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        if specifier == OWN_UNIT:
            return (Module(unit),)
        if specifier == FORM_UNIT:
            beside = resolver.unit(f"{posixpath.splitext(unit.path)[0]}.pas")
            return (Module(beside),) if beside else ()
        name, _, written = specifier.partition(" ")
        path = posixpath.normpath(posixpath.join(posixpath.dirname(unit.path), written.replace("\\", "/")))
        paths = resolver.publisher_paths(space_name(unit.family, UNITS, ""), name)
        if not paths:
            return (External(name),)
        chosen = [each for each in paths if each.lower() == path.lower()] or _nearest(paths, unit.path)
        found = resolver.unit(chosen[0]) if len(chosen) == 1 else None
        return (Module(found),) if found else ()

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        return resolver.builtin(unit, name, role) or (External(name),)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        name = name.lower()
        if not isinstance(value, Class | Instance | Inherited):
            return resolver.declared_members(value, name, role)
        found = members.unhidden(resolver, resolver.declared_members(value, name, role))
        if not all_external(found) or role == Role.TYPE:
            return found
        if not isinstance(value, Inherited) and (helped := members.from_helpers(resolver, self, value, name, role)):
            return helped
        is_inbuilt = name in members.OF_ALL_OBJECTS or isinstance(value, Inherited)
        return found or ((External(f"tobject.{name}", 2),) if is_inbuilt else ())

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        if value.depth == 2 and GENERIC in value.name:
            return ()
        helped = members.from_helpers(resolver, self, value, name.lower(), Role.ANY) if value.depth < 2 else ()
        return helped or (External(f"{value.name}.{name.lower()}", 2 if value.depth else 0),)

    def external_result(self, callee: External) -> Values:
        is_cast = callee.depth == 0 and callee.name.startswith("t")
        return () if GENERIC in callee.name else (External(callee.name if is_cast else "", 1),)

    def choose(self, resolver: Resolver, unit: Unit, callees: Values, call: Call) -> Values | None:
        """Namesakes compete whether or not each says `overload`, as an override need not."""
        routines = [each for each in callees if isinstance(each, Function)]
        if len(routines) < 2:
            return None
        costs = [self._cost(resolver, unit, each, call) for each in routines]
        best = [each for each, cost in zip(routines, costs, strict=True) if cost == min(costs)]
        others = tuple(each for each in callees if not isinstance(each, Function))
        return (*best, *others) if len(best) == 1 else others

    def _cost(self, resolver: Resolver, unit: Unit, routine: Function, call: Call) -> int:
        if not call.spreads and not _takes(routine.symbol, len(call.arguments)):
            return Fit.NEVER * 1000
        cost = 0
        for index, argument in enumerate(call.arguments):
            pairs = [(a, b) for a in resolver.evaluate(unit, argument) for b in resolver.parameter_of(routine, index)]
            cost += min((self.fit(resolver, *pair) for pair in pairs), default=Fit.UNSURE)
        return cost

    def fit(self, resolver: Resolver, argument: Value, parameter: Value) -> int:
        given, wanted = (_FAMILY_OF.get(getattr(each, "name", "")) for each in (argument, parameter))
        if given and wanted:
            if given == wanted:
                return Fit.EXACT if argument == parameter else Fit.INHERITED
            return Fit.CONVERTED if (given, wanted) == ("integer", "double") else Fit.NEVER
        if isinstance(argument, Tuple) and isinstance(parameter, Tuple):
            pairs = [(a, b) for a in union(argument.items) for b in union(parameter.items)]
            return min((self.fit(resolver, *pair) for pair in pairs), default=Fit.CONVERTED)
        if any(isinstance(each, Instance) and each.symbol.flags & Is.TYPE_VARIABLE for each in (argument, parameter)):
            return super().fit(resolver, argument, parameter)
        is_nil = getattr(argument, "name", "") == "nil"
        if (given and not isinstance(parameter, External)) or (
            wanted and (is_nil or not isinstance(argument, External))
        ):
            return Fit.NEVER
        sorts = {type(argument), type(parameter)}
        if sorts == {Tuple, Instance} or (_is_outside(argument) and isinstance(parameter, Instance)):
            return Fit.NEVER
        if sorts == {Tuple, External} and (name := _outside_type(argument) or _outside_type(parameter)):
            return Fit.CONVERTED if name.endswith(("array", "bytes")) else Fit.UNSURE * 2
        return super().fit(resolver, argument, parameter)

    def overrides(self, resolver: Resolver, member: Declared, inherited: Declared) -> bool:
        return False  # `derived_edges` finds them, in any letter case.

    def derived_edges(self, resolver: Resolver, symbol: Declared) -> Iterable[tuple[int, Declared]]:
        return members.overridden(resolver, symbol) if symbol.symbol.kind in ("method", CONSTRUCTOR) else ()

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        return _INTRINSICS[name](resolver, unit, operands)


def _nearest(paths: Sequence[str], user: str) -> list[str]:
    """Of units with one name, return those that share most folders with the file that uses them."""

    def closeness(path: str) -> tuple[int, bool]:
        return len(posixpath.commonpath([path, user])), posixpath.dirname(path) == posixpath.dirname(user)

    best = max(map(closeness, paths))
    return [path for path in paths if closeness(path) == best]


def _is_outside(value: Value) -> bool:
    """Whether a value cannot be of one of the project's types."""
    return isinstance(value, External) and value.name != "nil" and not (value.depth == 2 and GENERIC in value.name)


def _outside_type(value: Value) -> str:
    """Return the name of an outside type that a value is declared with, and nothing for a member of one."""
    is_named = isinstance(value, External) and value.depth == 1 and "." not in value.name and value.name != "nil"
    return value.name if isinstance(value, External) and is_named else ""


def _takes(routine: Declared, count: int) -> bool:
    parameters = routine.symbol.parameters
    return sum(not each.takes & Takes.OPTIONAL for each in parameters) <= count <= len(parameters)


def _entries(resolver: Resolver, unit: Unit, designator: Expr) -> Entries:
    named = designator.base if isinstance(designator, facts.Generic) else designator
    return resolver.look_up(unit, named, Role.CALLABLE)


def _routine(resolver: Resolver, entry: Entry) -> Declared | None:
    symbol = symbol_of(resolver, entry)
    return symbol if symbol and symbol.symbol.kind in _ROUTINES else None


def _gives_value(routine: Declared | None) -> bool:
    """Whether its bare name in an expression calls it. Any other routine's name stands for the routine itself."""
    return routine is not None and GIVES_VALUE in routine.symbol.modifiers and _takes(routine, 0)


def _is_type(resolver: Resolver, entry: Entry) -> bool:
    symbol = symbol_of(resolver, entry)
    return bool(symbol and symbol.flags & Is.TYPE)


def _made_class(resolver: Resolver, unit: Unit, designator: Expr, found: Entries) -> Values:
    """Return the class that is instantiated, if a designator is a constructor that is called on one."""
    if not isinstance(designator, facts.Member) or not found:
        return ()
    routine = _routine(resolver, found[0])
    makes = routine.symbol.kind == CONSTRUCTOR if routine else designator.name.lower().startswith("create")
    if not makes or not (routine or all_external(found)):
        return ()
    classes = [each for each in resolver.evaluate(unit, designator.base) if isinstance(each, Class)]
    return tuple(each for each in classes if not all_external(resolver.instances((each,))))  # An alias may leave.


def _called(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...]) -> Entries:
    designator = operands[0].items[0] if isinstance(operands[0], facts.Sequence) else None
    found = _entries(resolver, unit, designator)
    made = _made_class(resolver, unit, designator, found)
    if len(operands) == 1:
        found = tuple(each for each in found if _gives_value(_routine(resolver, each)))
    elif any(_is_type(resolver, each) for each in found):
        return (EXTERNAL,)  # A cast, which calls nothing of the project's.
    elif isinstance(designator, facts.Generic) and not all_external(found):
        return resolver.evaluate(unit, designator, Role.CALLABLE)
    return made if made and all_external(found) else (*found, *made)


def _used(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...]) -> Entries:
    found = _entries(resolver, unit, operands[0])
    routines = [_routine(resolver, each) for each in found]
    return () if any(map(_gives_value, routines)) or len(found) > 1 else found


def _read(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...]) -> Entries:
    found = _entries(resolver, unit, operands[0])
    if made := _made_class(resolver, unit, operands[0], found):
        return resolver.instances(made)
    is_generic = isinstance(operands[0], facts.Generic)
    values = resolver.evaluate(unit, operands[0], Role.CALLABLE) if is_generic else resolver.values_of(found)
    if any(_gives_value(_routine(resolver, each)) for each in found):
        return resolver.apply(unit, values)
    return values


def _type(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...]) -> Entries:
    found = _entries(resolver, unit, operands[0])
    if not any(_is_type(resolver, each) for each in found):
        return tuple(each for each in found if isinstance(each, External) and each.name in _FAMILY_OF)
    return resolver.evaluate(unit, operands[0], Role.TYPE) if isinstance(operands[0], facts.Generic) else found


def _element(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...]) -> Entries:
    enumerator = facts.Apply(facts.Member(operands[0], "getenumerator"))
    arrays = [union(each.items) for each in resolver.evaluate(unit, operands[0]) if isinstance(each, Tuple)]
    return union(arrays) or resolver.evaluate(unit, facts.Member(enumerator, "current"))


def _within(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...]) -> Entries:
    member, outer = operands
    own = resolver.look_up(unit, member, Role.CALLABLE)
    if not all_external(own):
        return own
    found = resolver.look_up(unit, outer, Role.CALLABLE)
    is_known = isinstance(member, facts.Member) and bool(resolver.evaluate(unit, member.base))
    if is_known and not own:
        return found
    if all_external(found):
        return found if is_known else ()
    # A subject that is not wholly known may have a member that hides one of `Self`.
    return () if any(isinstance(each, Found) and each.receiver is not None for each in found) else found


_INTRINSICS: dict[str, Callable[[Resolver, Unit, tuple[Expr, ...]], Entries]] = {
    "called": _called,
    "used": _used,
    "read": _read,
    "type": _type,
    "element": _element,
    "within": _within,
}

RULES = PascalRules()
