"""How Scala is linked.

Invariant: a name that no scope of the project has comes from outside it, since nothing but a
declaration or an import brings a name into scope.
"""

from typing import ClassVar

from cgd.facts import NONE, Bound, Expr, Is, Role, Takes
from cgd.languages.java import methods, subtypes
from cgd.languages.jvm import intrinsics, packages, types
from cgd.languages.jvm.intrinsics import Operands, Operation
from cgd.languages.jvm.rules import JvmRules
from cgd.languages.jvm.words import OBJECT
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Fit
from cgd.semantics.values import (
    EXTERNAL,
    Class,
    Declared,
    Entries,
    Entry,
    External,
    Found,
    Function,
    Instance,
    Unit,
    Value,
    Values,
    all_external,
    union,
)


def _terms(resolver: Resolver, unit: Unit, term: Expr) -> Entries:
    """Look up a name without arguments. Java binds its methods apart from its fields, which may be private."""
    found = intrinsics.unaliased(resolver, resolver.look_up(unit, term, Role.VALUE), Role.VALUE)
    if all_external(found) or packages.is_from_java(found[0]):
        called = intrinsics.unaliased(resolver, resolver.look_up(unit, term, Role.CALLABLE), Role.CALLABLE)
        return found if all_external(called) else called
    return found


def _called(resolver: Resolver, entries: Entries) -> tuple[Found, Function] | None:
    """Return the nearest method that its mere name calls."""
    for entry in entries:
        if isinstance(entry, Found) and entry.binding.symbol != NONE:
            symbol = resolver.symbol_at(entry.unit, entry.binding.symbol)
            needs_more = any(not each.takes & Takes.REST for each in symbol.symbol.parameters)
            if symbol.flags & Is.OVERLOAD and not needs_more:
                return entry, Function(symbol, entry.receiver, entry.variables)
    return None


def _without_arguments(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """The callee, if a name is a call. If it only names a value, nothing in the project is called."""
    found = resolver.remember(_terms, unit, operands[0])
    called = _called(resolver, found)
    return (called[1],) if called else (EXTERNAL,) if found else ()


def _read(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """What a name gives: the result if it is a call. Type arguments follow the name."""
    found = resolver.remember(_terms, unit, operands[0])
    if (called := _called(resolver, found)) is None:
        return found
    function = called[1]
    symbol = function.symbol
    written = union(resolver.evaluate(symbol.unit, each, Role.TYPE) for each in symbol.symbol.type_parameters)
    given = tuple(
        (variable.symbol, resolver.evaluate(unit, argument))
        for variable, argument in zip(written, operands[1:], strict=False)
        if isinstance(variable, Class)
    )
    return resolver.substitute(resolver.result_of(symbol), given + function.variables, function.receiver)


def _tupled(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """What a block of cases matches: its one argument, or a tuple of them."""
    wanted = types.signature_of(resolver, next(iter(resolver.evaluate(unit, operands[0])), None))
    taken = tuple(resolver.parameter_of(wanted, place) for place in range(methods.arity(wanted))) if wanted else ()
    if len(taken) < 2:
        return union(taken)
    whole = subtypes.builtin(resolver, unit, f"Tuple{len(taken)}")[0]
    return (Instance(whole.symbol, taken),) if isinstance(whole, Instance) else ()


class ScalaRules(JvmRules):
    call_operator = "apply"
    operations: ClassVar[dict[str, Operation]] = {
        **intrinsics.OPERATIONS,
        "read": _read,
        "without arguments": _without_arguments,
        "tupled": _tupled,
    }

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        return resolver.builtin(unit, name, role) or (() if role == Role.EXTENSION else (External(name),))

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        return (External(name),) if value.name == "_root_" else super().external_member(resolver, unit, value, name)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        found = super().members(resolver, value, name, role)
        if not all_external(found) or not isinstance(value, Instance):
            return found
        if OBJECT in value.symbol.symbol.modifiers:
            return _enum_cases(resolver, value, name, role) or found
        return (role in (Role.VALUE, Role.CALLABLE) and self._companion_extensions(resolver, value, name)) or found

    def invents_members(self, resolver: Resolver, value: Value) -> bool:
        """An implicit conversion may supply any member."""
        return True

    def _companion_extensions(self, resolver: Resolver, value: Instance, name: str) -> Entries:
        """The extensions in a type's companion, or an ancestor's, need no import."""
        found: list[Entry] = []
        for ancestor in resolver.ancestry(value.symbol):
            for companion in types.companion_of(resolver, ancestor.symbol) if isinstance(ancestor, Instance) else ():
                offered = (
                    resolver.own_members(companion.symbol, name, Role.EXTENSION)
                    if isinstance(companion, Instance)
                    else ()
                )
                found += [bound for each in offered if (bound := self._bound_to(resolver, each, value))]
        return tuple(found)

    def _bound_to(self, resolver: Resolver, extension: Entry, value: Instance) -> Found | None:
        if not isinstance(extension, Found) or extension.binding.traits & Bound.ALIAS:
            return None
        subjects = types.subject_of(resolver, Function(resolver.symbol_at(extension.unit, extension.binding.symbol)))
        if all(self.extension_fit(resolver, value, each) >= Fit.UNSURE for each in subjects):
            return None
        learnt: dict[Declared, Values] = {}
        resolver.infer(subjects, (value,), learnt)
        return Found(extension.unit, extension.binding, value, tuple(learnt.items()))


def _enum_cases(resolver: Resolver, value: Instance, name: str, role: int) -> Entries:
    """An enum's cases are written in it, but are members of its companion."""
    enums = [each.symbol for each in types.companion_of(resolver, value.symbol) if isinstance(each, Class)]
    found = union(resolver.own_members(each, name, role) for each in enums if each.symbol.kind == "enum")
    return tuple(each for each in found if isinstance(each, Found) and each.binding.traits & Bound.STATIC)


RULES = ScalaRules()
