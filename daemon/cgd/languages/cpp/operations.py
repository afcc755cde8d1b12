"""The operations that the C++ extractor leaves to its rules, by their `Intrinsic` names.

Invariant: each gives what the language would, or nothing.
"""

from collections.abc import Callable

from cgd.facts import Expr, Is, Name, Role
from cgd.languages.c import linkage, names
from cgd.languages.c.vocabulary import TAG, words_of
from cgd.languages.cpp import lookup, members
from cgd.languages.cpp.values import Constant, Moved
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import (
    EXTERNAL,
    Class,
    Entries,
    External,
    Found,
    Instance,
    Tuple,
    Unit,
    Value,
    Values,
    all_external,
    union,
)

Operands = tuple[Expr, ...]
_LONGEST_ARROW_CHAIN = 4
_WIDTHS = ("int", "unsigned", "long", "unsigned long", "long long", "unsigned long long", "float", "double")


def _called(resolver: Resolver, unit: Unit, value: Value, method: str) -> Values:
    if not isinstance(value, Instance):
        return ()
    return resolver.apply(unit, resolver.values_of(resolver.members(value, method, Role.CALLABLE), Role.CALLABLE))


def _arrow(resolver: Resolver, unit: Unit, operands: Operands, _: int) -> Entries:
    values, found = resolver.evaluate(unit, operands[0]), []
    for _step in range(_LONGEST_ARROW_CHAIN):
        found += [each.items[0] if isinstance(each, Tuple) else () for each in values]
        values = union(_called(resolver, unit, each, "operator->") for each in values)
    return union(found)


def _element(resolver: Resolver, unit: Unit, operands: Operands, _: int) -> Entries:
    found = []
    for whole in resolver.evaluate(unit, operands[0]):
        for cursor in (whole,) if isinstance(whole, Tuple) else _called(resolver, unit, whole, "begin"):
            found.append(cursor.items[0] if isinstance(cursor, Tuple) else _called(resolver, unit, cursor, "operator*"))
    return union(found)


def _part(resolver: Resolver, unit: Unit, operands: Operands, _: int) -> Entries:
    """Return one name of a structured binding of a pair or a tuple."""
    place = int(words_of(operands[1:])[0])
    wholes = (each for each in resolver.evaluate(unit, operands[0]) if isinstance(each, Instance))
    return union(each.arguments[place] for each in wholes if each.symbol.is_builtin and place < len(each.arguments))


def _const(resolver: Resolver, unit: Unit, operands: Operands, _: int) -> Entries:
    return tuple(
        Constant(each.symbol, each.arguments) if isinstance(each, Instance) else each
        for each in resolver.evaluate(unit, operands[0])
    )


def _moved(resolver: Resolver, unit: Unit, operands: Operands, _: int) -> Entries:
    values = resolver.evaluate(unit, operands[0])
    return tuple(Moved(each.symbol, each.arguments) if isinstance(each, Instance) else each for each in values)


def _arithmetic(resolver: Resolver, unit: Unit, operands: Operands, _: int) -> Entries:
    """An operator on an object mostly gives another of its type, as those of strings, iterators and streams do."""
    left = resolver.evaluate(unit, operands[0])
    if len(left) != 1 or isinstance(left[0], Instance):
        return left
    right = resolver.evaluate(unit, operands[1])
    if len(right) != 1:
        return left if isinstance(left[0], External) else ()
    if isinstance(left[0], External) and isinstance(right[0], External):
        widest = max(_WIDTHS.index(each.name) if each.name in _WIDTHS else 0 for each in (left[0], right[0]))
        return (External(_WIDTHS[widest], 1),)
    if isinstance(left[0], Tuple) and isinstance(right[0], Tuple):
        return (External("long", 1),)
    return left if isinstance(right[0], External) else right


def _call(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """Look up a called name, and failing that look in the namespaces of the arguments' types."""
    *arguments, name = operands
    found = resolver.look_up(unit, name, role)
    if not all_external(found) or not isinstance(name, Name):
        return found
    values = union(resolver.evaluate(unit, each) for each in arguments)
    values += union(each.items[0] for each in values if isinstance(each, Tuple))
    paths = dict.fromkeys(lookup.namespace_of(each.symbol) for each in values if isinstance(each, Instance))
    return union(names.visible(resolver, unit, path, name.name, role) for path in paths if path) or found


def _const_call(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    return tuple(
        Found(each.unit, each.binding, Constant(each.receiver.symbol, each.receiver.arguments), each.variables)
        if isinstance(each, Found) and isinstance(each.receiver, Instance)
        else each
        for each in _call(resolver, unit, operands, role)
    )


def _type(resolver: Resolver, unit: Unit, operands: Operands, _: int) -> Entries:
    """Return the class that is made. Making anything else, such as a number, calls nothing."""
    made = resolver.instances(resolver.evaluate(unit, operands[0], Role.TYPE))
    return tuple(
        Class(each.symbol, each.arguments) if isinstance(each, Instance) else EXTERNAL
        for each in made
        if not isinstance(each, Instance) or not each.symbol.flags & Is.TYPE_VARIABLE
    )


def _base(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Entries:
    """Return the class that a constructor's initialiser names. A field's initialiser calls nothing by name."""
    return _type(resolver, unit, operands, role) or (EXTERNAL,)


def _inside(resolver: Resolver, unit: Unit, operands: Operands, _: int) -> Entries:
    owners = resolver.evaluate(unit, operands[0], Role.TYPE)
    return union(resolver.instances((each,)) if isinstance(each, Class) else (each,) for each in owners)


def _around(resolver: Resolver, unit: Unit, operands: Operands, _: int) -> Entries:
    """Return the namespaces around a class, which its members see wherever they are defined."""
    found = []
    for owner in resolver.evaluate(unit, operands[0], Role.TYPE):
        path = lookup.namespace_of(owner.symbol) if isinstance(owner, Class) else ""
        while path:
            found.append(lookup.namespace_at(unit, path))
            path = path.rpartition("::")[0]
    return tuple(found)


def _namespace(_: Resolver, unit: Unit, operands: Operands, _role: int) -> Entries:
    return (lookup.namespace_at(unit, words_of(operands)[0]),)


def _namespace_named(resolver: Resolver, unit: Unit, operands: Operands, _: int) -> Entries:
    return lookup.namespace_named(resolver, unit, *words_of(operands))


def _forward(resolver: Resolver, unit: Unit, operands: Operands, _: int) -> Entries:
    """Return the class that `class Name;` announces."""
    path, name = words_of(operands)
    return names.visible(resolver, unit, path, name, TAG) or linkage.undeclared(resolver, unit, path, name, TAG)


def _nested(resolver: Resolver, unit: Unit, operands: Operands, _: int) -> Entries:
    owners = [each.symbol for each in resolver.evaluate(unit, operands[0]) if isinstance(each, Class)]
    found = [each for owner in owners for each in members.defined_outside(resolver, owner, words_of(operands)[0])]
    return tuple(
        map(Class, linkage.choose(resolver, unit, unit.path, [each for each in found if each.flags & Is.TYPE]))
    )


OPERATIONS: dict[str, Callable[[Resolver, Unit, Operands, int], Entries]] = {
    "arrow": _arrow, "element": _element, "part": _part, "const": _const, "arithmetic": _arithmetic, "call": _call,
    "moved": _moved,
    "const call": _const_call, "type": _type, "base": _base, "inside": _inside, "around": _around,
    "namespace": _namespace, "namespace named": _namespace_named, "forward": _forward, "nested": _nested,
}  # fmt: skip
