"""Fields, methods and associated items, in the order in which the compiler looks for them.

Invariant: references are erased, so `&T` is `T`. For each type in a chain of `Deref`, what it
declares comes first, then inherent `impl` blocks, then those of traits, then traits' defaults. All
candidates of one rank are returned: `selection` chooses among them, knowing the call.
"""

from collections.abc import Hashable, Iterator, Sequence

from cgd.facts import Is, Role
from cgd.languages.rust import modules, standard, terms
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Found,
    Instance,
    Tuple,
    Unit,
    Value,
    Values,
    Variables,
    union,
)

Receiver = Class | Instance | External
Bindings = dict[Declared, Values]
Impl = tuple[Declared, Variables]
"""An `impl` block, with what its type parameters stand for."""

_MOST_DEREFS = 6
# To implement one of these brings no method but those of the prelude's `Everything`.
_SMALL_TRAITS = {
    "Debug", "Display", "Drop", "From", "Into", "TryFrom", "FromStr", "AsRef", "AsMut", "Borrow", "PartialEq", "Eq",
    "PartialOrd", "Ord", "Hash", "Copy", "Send", "Sync", "Sized", "Unpin", "DerefMut", "IndexMut", "FromIterator",
}  # fmt: skip


def bare_name(value: External) -> str:
    return value.name.rpartition(".")[2]


def is_variable(value: Value) -> bool:
    return isinstance(value, Class | Instance) and bool(value.symbol.flags & Is.TYPE_VARIABLE)


def same_type(one: Value, other: Value) -> bool:
    """Compare without arguments. An outside type may have several paths in its crate."""
    if isinstance(one, External) and isinstance(other, External):
        if other.name == terms.INTEGER:
            return one.name in standard.INTEGERS
        return bare_name(one) == bare_name(other) and one.name.partition(".")[0] == other.name.partition(".")[0]
    return isinstance(one, Class | Instance) and isinstance(other, Class | Instance) and one.symbol is other.symbol


def identity(value: Value) -> Hashable:
    """Return what `same_type` compares, so that types can be indexed. None if a value is no named type."""
    if isinstance(value, External):
        return value.name.partition(".")[0], bare_name(value)
    return value.symbol if isinstance(value, Class | Instance) else None


def identities(value: Value) -> list[Hashable]:
    """Return those of the types that a value may have. A number with no suffix has several."""
    if isinstance(value, External) and value.name == terms.INTEGER:
        return [identity(External(name)) for name in sorted(standard.INTEGERS)]
    return [] if (own := identity(value)) is None else [own]


def unify(patterns: Values, values: Values, bindings: Bindings) -> bool:
    """Bind the variables in a declared type to the parts of an actual one. False if the two surely differ."""
    if not patterns or not values:
        return True
    pattern, value = patterns[0], values[0]
    if isinstance(pattern, Instance) and is_variable(pattern):
        bindings.setdefault(pattern.symbol, values)
        return True
    if isinstance(pattern, Tuple) and isinstance(value, Tuple):
        return all([unify(*pair, bindings) for pair in zip(pattern.items, value.items, strict=False)])  # noqa: C419
    if is_variable(value) or not isinstance(pattern, Instance | External) or not isinstance(value, Receiver):
        return True
    if not same_type(pattern, value):
        return False
    if isinstance(pattern, External) or isinstance(value, External):
        return True
    return all([unify(*pair, bindings) for pair in zip(pattern.arguments, value.arguments, strict=False)])  # noqa: C419


def _standard_type(resolver: Resolver, rules_unit: Unit, name: str) -> tuple[Declared, ...]:
    types = resolver.values_of(resolver.builtin(rules_unit, name, Role.TYPE), Role.TYPE)
    return tuple(each.symbol for each in types if isinstance(each, Class))


def standard_type(resolver: Resolver, unit: Unit, name: str) -> Declared:
    return resolver.remember(_standard_type, unit, name)[0]


def argument_as(resolver: Resolver, value: Value, trait: str) -> Values:
    """Return the `Target`, `Item` or `Output` with which a value implements one of the prelude's traits."""
    if not isinstance(value, Instance):
        return ()
    seen = resolver.as_ancestor(value, standard_type(resolver, value.symbol.unit, trait))
    return seen.arguments[0] if seen and seen.arguments else ()


def dereferences(resolver: Resolver, value: Value) -> Iterator[Value]:
    """Yield a value, and what each `Deref` in turn makes of it."""
    waiting = [value]
    for _ in range(_MOST_DEREFS):
        if not waiting:
            return
        step = waiting.pop(0)
        yield step
        waiting += argument_as(resolver, step, "Deref")


def find(resolver: Resolver, unit: Unit, value: Receiver, name: str, role: int) -> Entries:
    """Look up a member. `unit` is any Rust file."""
    if (isinstance(value, Instance) and role == Role.VALUE) or name == terms.CONSTRUCTOR:
        return _field(resolver, value, name, role)
    role = Role.CALLABLE if role == Role.VALUE else role  # Through a type, anything but a field.
    steps = []
    for step in dereferences(resolver, value):
        if isinstance(step, Receiver):
            steps.append(step)
            if found := _declared_for(resolver, unit, step, name, role):
                return found
    for step in steps if role != Role.TYPE else ():
        if found := from_impls(resolver, _blanket_impls(resolver, unit, step, name), step, name, role):
            return found
    common = resolver.own_members(standard_type(resolver, unit, "Everything"), name, role)
    if common and not isinstance(value, External):
        return bound(common, value, ())
    return (External(name, 2),) if role != Role.TYPE and _may_be_outside(resolver, unit, steps) else ()


def _field(resolver: Resolver, value: Value, name: str, role: int) -> Entries:
    for step in dereferences(resolver, value):
        if isinstance(step, Instance) and (found := resolver.own_members(step.symbol, name, role)):
            return bound(found, step, resolver.variables_of(step))
    return ()


def bound(entries: Entries, receiver: Receiver, variables: Variables) -> Entries:
    return tuple([Found(each.unit, each.binding, receiver, variables) for each in entries if isinstance(each, Found)])


def _declared_for(resolver: Resolver, unit: Unit, value: Receiver, name: str, role: int) -> Entries:
    if not isinstance(value, External):
        variables = resolver.variables_of(value)
        if found := resolver.own_members(value.symbol, name, role):
            return bound(found, value, variables)
        inherent = () if is_variable(value) else _suiting(resolver, _prelude(resolver, unit), value, name)
        if found := from_impls(resolver, inherent, value, name, role):
            return found
        for trait in resolver.remember(supertraits, value.symbol):
            if isinstance(trait, Instance) and (found := resolver.own_members(trait.symbol, name, role)):
                arguments = tuple(resolver.substitute(each, variables) for each in trait.arguments)
                return bound(found, value, resolver.variables_of(Instance(trait.symbol, arguments)))
    return resolver.remember(_from_traits, _prelude(resolver, unit), value, name, role)


def _from_traits(resolver: Resolver, prelude: Unit, value: Receiver, name: str, role: int) -> Entries:
    """Remembered, since thousands of generated types may lead through `Deref` to one with as many `impl` blocks."""
    return from_impls(resolver, impls_for(resolver, prelude, value), value, name, role)


def supertraits(resolver: Resolver, symbol: Declared) -> Values:
    """Return the traits that a type derives, or that a trait or type variable requires, nearest first."""
    direct = resolver.bases(symbol) if symbol.symbol.bases else ()
    further = [
        resolver.substitute(resolver.remember(supertraits, base.symbol), resolver.variables_of(base))
        for base in direct
        if isinstance(base, Instance)
    ]
    return union([direct, *further])


def from_impls(resolver: Resolver, impls: Sequence[Impl], value: Receiver, name: str, role: int) -> Entries:
    found: dict[object, Found] = {}
    for impl, variables in impls:
        entries = bound(resolver.own_members(impl, name, role), value, variables)
        for trait in () if entries or not impl.symbol.bases else resolver.bases(impl):
            if isinstance(trait, Instance) and (defaults := resolver.own_members(trait.symbol, name, role)):
                arguments = tuple(resolver.substitute(each, variables) for each in trait.arguments)
                entries = bound(defaults, value, resolver.variables_of(Instance(trait.symbol, arguments)))
        for entry in entries:
            if isinstance(entry, Found):
                found.setdefault(entry.binding, entry)
    return tuple(found.values())


def _impls_named(resolver: Resolver, unit: Unit, name: str) -> tuple[tuple[Declared, Value], ...]:
    blocks = resolver.values_of(modules.published(resolver, unit, terms.IMPLS, name), Role.TYPE)
    return tuple(
        (block.symbol, subject)
        for block in blocks
        if isinstance(block, Class)
        for subject in resolver.evaluate(block.symbol.unit, block.symbol.symbol.subject)[:1]
    )


def _impls_by_subject(
    resolver: Resolver, prelude: Unit, name: str
) -> tuple[dict[Hashable, list[tuple[Declared, Value]]]]:
    """Generated code has thousands of types of one name, each in a module of its own."""
    index: dict[Hashable, list[tuple[Declared, Value]]] = {}
    for impl, subject in resolver.remember(_impls_named, prelude, name):
        index.setdefault(identity(subject), []).append((impl, subject))
    return (index,)


def _prelude(resolver: Resolver, unit: Unit) -> Unit:
    """Return the file to ask through, so that all files share one answer."""
    return standard_type(resolver, unit, "Deref").unit


def impls_for(resolver: Resolver, unit: Unit, value: Receiver) -> tuple[Impl, ...]:
    """Return the traits' `impl` blocks that name a type and suit its arguments."""
    return () if is_variable(value) else resolver.remember(_suiting, _prelude(resolver, unit), value)


def _suiting(resolver: Resolver, prelude: Unit, value: Receiver, member: str = "") -> tuple[Impl, ...]:
    found = []
    name = bare_name(value) if isinstance(value, External) else value.symbol.symbol.name
    for index in resolver.remember(_impls_by_subject, prelude, terms.inherent(name, member) if member else name):
        for impl, subject in (each for key in identities(value) for each in index.get(key, ())):
            bindings: Bindings = {}
            if unify((subject,), (value,), bindings) and _within_bounds(resolver, bindings):
                found.append((impl, tuple(bindings.items())))
    return tuple(found)


def _blanket_impls(resolver: Resolver, unit: Unit, value: Receiver, name: str) -> list[Impl]:
    if is_variable(value) and not isinstance(value, External) and value.symbol.is_builtin:
        return []  # What a container holds, where that is not known.
    instance = resolver.instances((value,))
    return [
        (impl, ((variable, instance),))
        for impl, variable in resolver.remember(_blankets_offering, _prelude(resolver, unit), name)
        if _within_bounds(resolver, {variable: instance})
    ]


def _blankets_offering(resolver: Resolver, prelude: Unit, name: str) -> tuple[tuple[Declared, Declared], ...]:
    """Return the `impl<T> Trait for T` that have a member, each with its `T`."""
    return tuple(
        (impl, subject.symbol)
        for impl, subject in resolver.remember(_impls_named, prelude, terms.BLANKET)
        if isinstance(subject, Instance) and from_impls(resolver, [(impl, ())], subject, name, Role.ANY)
    )


def _within_bounds(resolver: Resolver, bindings: Bindings) -> bool:
    """Only the project's own traits are checked, since all their implementations are in sight."""
    return all(
        any(resolver.remember(_implements, value, trait.symbol) for value in values)
        for variable, values in bindings.items()
        if variable.symbol.bases
        for trait in resolver.bases(variable)
        if isinstance(trait, Instance) and not trait.symbol.is_builtin
    )


def _implements(resolver: Resolver, value: Value, trait: Declared) -> tuple[bool, ...]:
    """Return something if a value may implement a trait."""
    if not isinstance(value, Receiver) or resolver.as_ancestor(value, trait):
        return (True,)
    if isinstance(value, Instance) and is_variable(value) and _is_unbounded(resolver, value.symbol):
        return (True,)  # It may only be that inference has not bound it.
    if isinstance(value, External) and value.name == terms.INTEGER:
        return (True,)
    prelude = _prelude(resolver, trait.unit)
    named = resolver.remember(_impls_named, prelude, bare_name(value)) if isinstance(value, External) else ()
    for impl, subject in resolver.remember(_impls_named, prelude, terms.BLANKET) + named:
        is_of_trait = any(same_type(base, Instance(trait)) for base in resolver.bases(impl))
        if is_of_trait and (not isinstance(subject, Instance) or _within_bounds(resolver, {subject.symbol: (value,)})):
            return (True,)
    return ()


def _is_unbounded(resolver: Resolver, variable: Declared) -> bool:
    """A default is written as a `Deref` bound, and is none."""
    deref = Instance(standard_type(resolver, variable.unit, "Deref"))
    return all(same_type(base, deref) for base in resolver.bases(variable))


def _may_be_outside(resolver: Resolver, unit: Unit, steps: list[Receiver]) -> bool:
    """Whether a member that was not found belongs to an outside type or trait, rather than being unknown."""
    last = steps[-1]
    if isinstance(last, External):
        return True
    if last.symbol.is_builtin:
        return not is_variable(last) and not resolver.as_ancestor(last, standard_type(resolver, unit, "Deref"))
    return any(
        isinstance(trait, External) and bare_name(trait) not in _SMALL_TRAITS
        for trait in resolver.ancestry(last.symbol)
    )
