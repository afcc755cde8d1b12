"""What a Swift value inherits, and the members that it gets from that.

Invariant: a type outside the project is known by its name alone, and has what the project's
extensions of that name give it. A look-up that such a type may answer ends in an `External`.
"""

from cgd.facts import NONE, Bound, Is, Role
from cgd.languages.swift.modules import space
from cgd.languages.swift.platform import OUTSIDE_BASES
from cgd.languages.swift.words import EXTENSIONS, INIT
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Found,
    Function,
    Inherited,
    Instance,
    Tuple,
    Value,
    Values,
    Variables,
    union,
)

# Protocols that add no member with a name.
_MARKERS = frozenset({"Sendable", "AnyObject", "Any", "Equatable", "Copyable", "BitwiseCopyable"})


def lineage(resolver: Resolver, value: Value) -> Values:
    """Return a value's type, its extensions and its ancestors, in the order of look-up."""
    match value:
        case Instance() | Class():
            return resolver.remember(_of_declared, value.symbol)
        case External() if value.depth < 2:
            return resolver.remember(_of_outside, value.name)
        case Tuple() if value.whole:
            return lineage(resolver, value.whole)
    return ()


def _of_declared(resolver: Resolver, symbol: Declared) -> Values:
    ancestry = resolver.ancestry(symbol)
    return union(lineage(resolver, each) if isinstance(each, External) else (each,) for each in ancestry)


def _of_outside(resolver: Resolver, name: str) -> Values:
    last, own = name.rpartition(".")[2], External(name, 1)
    extensions = [
        each.symbol
        for unit in resolver.publishers(space(EXTENSIONS), last)
        for each in resolver.values_of(resolver.published_by(unit, space(EXTENSIONS), last, Role.ANY))
        if isinstance(each, Class) and own in resolver.evaluate(unit, each.symbol.symbol.subject)
    ]
    inherited = (lineage(resolver, base) for each in extensions for base in resolver.bases(each))
    known = (resolver.remember(_of_outside, each) for each in OUTSIDE_BASES.get(name, ()))
    return union([(own, *map(Instance, extensions)), *inherited, *known])


def owner_of(resolver: Resolver, member: Declared) -> Value | None:
    """Return the type that a member belongs to, even through an extension."""
    parent = resolver.symbol_at(member.unit, member.symbol.parent)
    if parent.symbol.subject:
        return next(map(bare, resolver.evaluate(parent.unit, parent.symbol.subject)), None)
    return Instance(parent) if parent.flags & Is.TYPE else None


def bare(value: Value) -> Value:
    return Instance(value.symbol) if isinstance(value, Instance | Class) else value


def _given_variables(resolver: Resolver, receiver: Class | Instance) -> Variables:
    own = resolver.variables_of(receiver)
    found = dict(own)
    for ancestor in lineage(resolver, receiver)[1:]:
        if isinstance(ancestor, Instance):
            for variable, values in resolver.variables_of(ancestor):
                if values != (Instance(variable),):
                    found.setdefault(variable, resolver.substitute(values, own))
    return tuple(found.items())


def _variables(resolver: Resolver, receiver: Class | Instance) -> Variables:
    """Add the associated types, which a conforming type gives under their own names."""
    found = dict(resolver.remember(_given_variables, receiver))
    if receiver.symbol.is_builtin or receiver.symbol.flags & Is.TYPE_VARIABLE:
        return tuple(found.items())
    named: dict[Declared, Values] = {}
    for ancestor in lineage(resolver, receiver)[1:]:
        if isinstance(ancestor, Instance) and ancestor.symbol.flags & Is.INTERFACE:
            for variable, _ in resolver.variables_of(ancestor):
                if variable not in found:
                    types = resolver.members(receiver, variable.symbol.name, Role.TYPE)
                    named[variable] = resolver.instances(resolver.values_of(types, Role.TYPE))
    given = tuple(named.items())
    return (*given, *((variable, resolver.substitute(values, given)) for variable, values in found.items()))


def _meets_constraints(resolver: Resolver, receiver: Value, extension: Declared) -> bool:
    """False only if a receiver surely fails an extension's `where` clause."""
    if not isinstance(receiver, Class | Instance):
        return True
    given = {variable.symbol.name: values for variable, values in resolver.remember(_given_variables, receiver)}
    given["Self"] = (bare(receiver),)
    for index, constraint in enumerate(extension.symbol.parameters):
        actual, wanted = given.get(constraint.name, ()), resolver.parameter_of(Function(extension), index)
        if len(actual) != 1 or len(wanted) != 1 or not _is_concrete(actual[0]):
            continue
        is_checkable = _is_concrete(wanted[0]) and (constraint.takes or isinstance(wanted[0], Instance))
        is_own_protocol = isinstance(wanted[0], Instance) and not wanted[0].symbol.is_builtin
        is_own_protocol = is_own_protocol and isinstance(actual[0], Instance) and not constraint.takes
        if (is_checkable or is_own_protocol) and bare(wanted[0]) not in map(bare, lineage(resolver, actual[0])):
            return False
    return True


def _is_concrete(value: Value) -> bool:
    if isinstance(value, External):
        return value.depth == 1
    return isinstance(value, Instance) and not value.symbol.flags & (Is.TYPE_VARIABLE | Is.INTERFACE | Is.HIDDEN)


def members(resolver: Resolver, value: Value, name: str, role: int) -> Entries:
    """Return every namesake that a call may mean; in another role, those of the nearest type to have one."""
    receiver = value.value if isinstance(value, Inherited) else value
    ancestors = lineage(resolver, receiver)
    if isinstance(value, Inherited):
        bases = resolver.bases(value.value.symbol)[:1]
        ancestors = union(lineage(resolver, each) for each in bases)
    found = _declared(resolver, receiver, ancestors, name, role)
    if role == Role.CALLABLE and not found:
        # A property is called only if it may hold a function: `first(where:)` is not the project's `first`.
        held = _declared(resolver, receiver, ancestors, name, Role.VALUE)
        if found := tuple(each for each in held if _may_be_called(resolver, each)):
            return found
    if found and (role != Role.CALLABLE or found[0].binding.roles & Role.TYPE):
        return found
    outside = next(filter(None, map(_outside_name, ancestors)), None)
    return found if outside is None else (*found, External(f"{outside}.{name}", 2))


def _outside_name(ancestor: Value) -> str | None:
    if isinstance(ancestor, External):
        return None if ancestor.name in _MARKERS else ancestor.name
    is_stand_in = Is.HIDDEN | Is.TYPE_VARIABLE
    if isinstance(ancestor, Instance) and ancestor.symbol.is_builtin and not ancestor.symbol.flags & is_stand_in:
        return ancestor.symbol.symbol.name  # The prelude declares only some members.
    return None


def _may_be_called(resolver: Resolver, entry: Found) -> bool:
    values = resolver.values_of((entry,))
    return not values or any(
        isinstance(each, Function | Class)
        or (isinstance(each, External) and bool(entry.unit.path) and _is_stored(resolver, entry))
        or (isinstance(each, Instance) and bool(resolver.own_members(each.symbol, "callAsFunction")))
        for each in values
    )


def _is_stored(resolver: Resolver, entry: Found) -> bool:
    return entry.binding.symbol == NONE or resolver.symbol_at(entry.unit, entry.binding.symbol).symbol.kind == "field"


def _declared(resolver: Resolver, receiver: Value, ancestors: Values, name: str, role: int) -> tuple[Found, ...]:
    is_static = isinstance(receiver, Class) or (isinstance(receiver, External) and not receiver.depth)
    found: list[Found] = []
    for ancestor in ancestors:
        if not isinstance(ancestor, Instance):
            continue
        # Private namesakes in several extensions are all kept, for `accessible` to choose from.
        is_settled = any(not each.binding.traits & Bound.PRIVATE for each in found)
        if role in (Role.VALUE, Role.TYPE) and is_settled and (role == Role.TYPE or not ancestor.symbol.symbol.subject):
            break
        namesakes = [
            each
            for each in resolver.own_members(ancestor.symbol, name, role)
            if isinstance(each, Found)
            and (
                name == INIT or each.binding.roles & Role.TYPE or bool(each.binding.traits & Bound.STATIC) == is_static
            )
        ]
        is_constrained = role != Role.TYPE and ancestor.symbol.symbol.subject and ancestor.symbol.symbol.parameters
        if namesakes and (not is_constrained or _meets_constraints(resolver, receiver, ancestor.symbol)):
            found += namesakes
            if role == Role.VALUE and ancestor.symbol.flags & Is.INTERFACE:
                break  # A requirement, rather than its default.
    variables: Variables = ()
    if found and isinstance(receiver, Class | Instance):
        is_type = found[0].binding.roles & Role.TYPE
        variables = resolver.remember(_given_variables if is_type else _variables, receiver)
    return tuple(Found(each.unit, each.binding, receiver, variables) for each in found)
