"""Signatures: which method overrides which, and which one a lambda stands for.

Invariant: two methods are the same if their parameters erase to the same types, as they are
declared or as the subtype sees them.
"""

from cgd.facts import Is, Role, Takes
from cgd.languages.java import subtypes
from cgd.languages.java.words import PACKAGE
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Declared, Function, Instance, Unit, Value, Values, sole

OBJECT_METHODS = {
    "equals": 1, "hashCode": 0, "toString": 0, "getClass": 0, "notify": 0, "notifyAll": 0, "wait": 0,
}  # fmt: skip
"""What even an interface has, with the number of parameters."""


def is_variadic(function: Function) -> bool:
    parameters = function.symbol.symbol.parameters
    return bool(parameters and parameters[-1].takes & Takes.REST)


def arity(function: Function) -> int:
    return len(function.symbol.symbol.parameters)


def takes_receiver(function: Function) -> bool:
    """Whether it is an instance method named on its type, as in `String::length`."""
    return isinstance(function.receiver, Class) and "static" not in function.symbol.symbol.modifiers


def parameter_types(resolver: Resolver, function: Function) -> tuple[Value | None, ...]:
    """Return the parameters' types, where that of variable arity is an array."""
    found = [resolver.parameter_of(function, index) for index in range(arity(function))]
    if is_variadic(function):
        found[-1] = found[-1][-1:]
    return tuple(map(sole, found))


def _signature(resolver: Resolver, function: Function) -> tuple[str, ...]:
    return tuple(subtypes.erasure(resolver, each) for each in resolver.remember(parameter_types, function))


def _signatures(resolver: Resolver, function: Function) -> set[tuple[bool, tuple[str, ...]]]:
    """Return a method's signature as it is declared, and as its receiver sees it."""
    declared = resolver.remember(_signature, Function(function.symbol))
    seen = resolver.remember(_signature, function) if function.variables else declared
    return {(False, declared), (True, seen)}


def not_overridden(resolver: Resolver, namesakes: tuple[Function, ...]) -> tuple[Function, ...]:
    """Drop the methods that those before them override."""
    by_owner: dict[tuple[Unit, int], dict[Declared, Function]] = {}
    for each in namesakes:
        by_owner.setdefault((each.symbol.unit, each.symbol.symbol.parent), {}).setdefault(each.symbol, each)
    found: list[Function] = []
    taken: set[tuple[bool, tuple[str, ...]]] = set()
    for siblings in by_owner.values():
        signatures = {each: _signatures(resolver, each) if len(by_owner) > 1 else set() for each in siblings.values()}
        found += [each for each, own in signatures.items() if taken.isdisjoint(own)]
        taken.update(*signatures.values())
        if any(each.symbol.is_builtin and is_variadic(each) for each in signatures):
            break  # In the prelude, it stands for all overloads.
    return tuple(found)


def owner_of(resolver: Resolver, member: Declared) -> Declared:
    return resolver.symbol_at(member.unit, member.symbol.parent)


def is_accessible(resolver: Resolver, unit: Unit, member: Declared) -> bool:
    """A protected member is taken to be accessible."""
    words = member.symbol.modifiers
    if member.unit is unit or member.is_builtin or "public" in words or "protected" in words:
        return True
    return "private" not in words and resolver.note(member.unit, PACKAGE) == resolver.note(unit, PACKAGE)


def overrides(resolver: Resolver, member: Declared, inherited: Declared) -> bool:
    if len(member.symbol.parameters) != len(inherited.symbol.parameters):
        return False
    seen = resolver.as_ancestor(Instance(owner_of(resolver, member)), owner_of(resolver, inherited))
    original = Function(inherited, None, resolver.variables_of(seen) if seen else ())
    is_same = _signatures(resolver, Function(member)) & _signatures(resolver, original)
    return bool(is_same) and is_accessible(resolver, member.unit, inherited)


def functional_method(resolver: Resolver, value: Value | None) -> Values:
    """Return the one abstract method of a functional interface."""
    if not isinstance(value, Instance) or not value.symbol.flags & Is.INTERFACE:
        return ()
    for method in resolver.remember(_abstract_method, value.symbol):
        seen = resolver.as_ancestor(value, owner_of(resolver, method))
        variables = tuple(pair for pair in resolver.variables_of(seen) if pair[1]) if seen else ()
        return (Function(method, value, variables),)
    return ()


def _abstract_method(resolver: Resolver, interface: Declared) -> tuple[Declared, ...]:
    met = set(OBJECT_METHODS.items())
    found = []
    for ancestor in resolver.ancestry(interface):
        if not isinstance(ancestor, Instance):
            continue
        declared = [
            ((name, arity(method)), method.symbol)
            for name in resolver.member_names(ancestor.symbol)
            for method in resolver.values_of(resolver.own_members(ancestor.symbol, name, Role.CALLABLE), Role.CALLABLE)
            if isinstance(method, Function)
        ]
        found += [method for key, method in declared if key not in met and "abstract" in method.symbol.modifiers]
        met.update(key for key, _ in declared)
    return tuple(found) if len(found) == 1 else ()
