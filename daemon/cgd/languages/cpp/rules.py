"""How C++ is linked.

Invariant: a call goes to the definition of the member that its receiver's static type declares,
and `overrides` edges join definitions in the same way.
"""

from collections.abc import Iterable

from cgd.facts import Call, Edge, Expr, Is, Role
from cgd.languages.c import linkage
from cgd.languages.c.rules import CRules
from cgd.languages.c.standard import is_standard
from cgd.languages.c.vocabulary import CONSTRUCTOR, TAG
from cgd.languages.cpp import lookup, members, overloads
from cgd.languages.cpp.operations import OPERATIONS
from cgd.languages.cpp.values import Namespace
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Declared, Entries, External, Function, Instance, Unit, Value, Values, union


class CppRules(CRules):
    constructor = CONSTRUCTOR
    call_operator = "operator()"

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        if not unit.path:
            return resolver.builtin(unit, name, role)
        if found := lookup.in_namespace(resolver, unit, "", name, role):
            return overloads.unless_crowded(unit, found)
        if name == "std" or is_standard(name):
            return (External(name),)
        return linkage.undeclared(resolver, unit, "", name, role) if role == TAG else ()

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        if value == lookup.STD and (found := resolver.builtin(unit, name)):
            return found
        return super().external_member(resolver, unit, value, name)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if isinstance(value, Namespace):
            if not value.name:
                return self.global_name(resolver, value.viewer, name, role)
            found = lookup.in_namespace(resolver, value.viewer, value.name, name, role)
            return overloads.unless_crowded(value.viewer, found)
        if name == CONSTRUCTOR and isinstance(value, Instance) and not resolver.own_members(value.symbol, name):
            return ()
        found = resolver.declared_members(value, name, role)
        if not isinstance(value, Class | Instance):
            return found
        if not found and role == Role.CALLABLE:
            # A macro may have declared what is defined in plain sight.
            defined = members.defined_outside(resolver, value.symbol, name)
            return tuple(Function(each, value) for each in defined if each.symbol.kind == "method")
        return overloads.unless_crowded(value.symbol.unit, found)

    def opened_members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if value == lookup.STD:
            return ()
        found = resolver.members(value, name, role)
        if not found and role == Role.TYPE and isinstance(value, Instance) and value.symbol.symbol.bases:
            # A class sees its bases by their bare names, whatever their namespaces.
            bases = [each for each in resolver.ancestry(value.symbol)[1:] if isinstance(each, Instance)]
            return tuple(Class(each.symbol, each.arguments) for each in bases if each.symbol.symbol.name == name)[:1]
        return found

    def choose(self, resolver: Resolver, unit: Unit, callees: Values, call: Call) -> Values | None:
        chosen: list[Value] = []
        rivals: dict[Value | None, list[Function]] = {}
        for callee in union(
            self.as_function(resolver, each) if isinstance(each, Instance) else (each,) for each in callees
        ):
            if isinstance(callee, Function) and callee.symbol.flags & Is.OVERLOAD:
                rivals.setdefault(callee.receiver, []).append(callee)
            else:
                chosen.append(callee)
        for group in rivals.values():
            chosen += overloads.choose(resolver, unit, group, call) if len(group) > 1 else group
        return tuple(chosen)

    def candidates(self, resolver: Resolver, unit: Unit, prototype: Declared) -> list[Declared]:
        return members.candidates(resolver, unit, prototype)

    def derived_edges(self, resolver: Resolver, symbol: Declared) -> Iterable[tuple[int, Declared]]:
        if edges := super().derived_edges(resolver, symbol):
            return edges
        is_method = symbol.symbol.kind == "method"
        return [(Edge.OVERRIDES, each) for each in members.overridden(resolver, symbol)] if is_method else ()

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        if operation := OPERATIONS.get(name):
            return operation(resolver, unit, operands, role)
        return super().intrinsic(resolver, unit, name, operands, role)


RULES = CppRules()
