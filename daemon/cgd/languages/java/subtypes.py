"""Whether a value of one type may stand for another.

Invariant: the answer is `MAYBE` wherever it turns on a type that is not known, such as the
ancestors of a dependency's class.
"""

from typing import Final, TypeGuard

from cgd.facts import Builtin, InstanceOf
from cgd.languages.java.words import ARRAY, OBJECT
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Declared, External, Instance, Unit, Value, Values, is_variable, sole

NO: Final = 0
MAYBE: Final = 1
YES: Final = 2

STRING: Final = "java.lang.String"
BOXES: Final = {
    "boolean": "Boolean", "byte": "Byte", "short": "Short", "char": "Character", "int": "Integer", "long": "Long",
    "float": "Float", "double": "Double",
}  # fmt: skip
UNBOXED: Final = {f"java.lang.{box}": primitive for primitive, box in BOXES.items()}
NUMBERS: Final = ("byte", "short", "char", "int", "long", "float", "double")
"""Each widens to those after it, except to `char`."""


def name_of(value: Value | None) -> str:
    if isinstance(value, Instance):
        return value.symbol.symbol.modifiers[0] if value.symbol.symbol.modifiers else value.symbol.symbol.name
    return value.name if isinstance(value, External) else ""


def is_primitive(value: Value | None) -> TypeGuard[External]:
    return isinstance(value, External) and value.name in BOXES


def is_array(value: Value | None) -> bool:
    return isinstance(value, Instance) and value.symbol.symbol.name == ARRAY


def element_of(array: Value | None) -> Value | None:
    return sole(array.arguments[0]) if isinstance(array, Instance) and array.arguments else None


def builtin(resolver: Resolver, unit: Unit, name: str) -> Values:
    return resolver.evaluate(unit, InstanceOf(Builtin(name)))


def captured(resolver: Resolver, value: Value) -> Value:
    """Give a type argument that is `?` the bound of its variable, and leave the variable where it is unknown."""
    if not isinstance(value, Instance) or all(each and name_of(each[0]) != OBJECT for each in value.arguments):
        return value
    arguments = tuple(
        (resolver.bases(variable) or given if name_of(given[0]) == OBJECT else given)
        if given
        else (Instance(variable),)
        for variable, given in resolver.variables_of(value)
    )
    return Instance(value.symbol, arguments, value.is_this)


def erasure(resolver: Resolver, value: Value | None) -> str:
    """Return the name by which a parameter's type counts in a method's signature."""
    if isinstance(value, Instance) and is_variable(value):
        bounds = [each for each in resolver.bases(value.symbol)[:1] if each != value]
        if bounds and is_variable(bounds[0]):
            bounds = [each for each in resolver.ancestry(value.symbol) if not is_variable(each)]
        return erasure(resolver, bounds[0]) if bounds else "Object"
    if is_array(value):
        return erasure(resolver, element_of(value)) + "[]"
    # An outside type has its qualified name or its simple one, according to how it was imported.
    is_own = isinstance(value, Instance) and not value.symbol.is_builtin
    return name_of(value) if is_own else name_of(value).rpartition(".")[2]


def converts(resolver: Resolver, unit: Unit, given: Value | None, wanted: Value | None) -> int:
    """Like `is_subtype`, with boxing and unboxing."""
    if is_primitive(given) and wanted is not None and not is_primitive(wanted):
        given = sole(builtin(resolver, unit, BOXES[given.name]))
    elif is_primitive(wanted) and name_of(given) in UNBOXED:
        given = External(UNBOXED[name_of(given)], 1)
    return is_subtype(resolver, given, wanted)


def is_subtype(resolver: Resolver, given: Value | None, wanted: Value | None) -> int:
    if wanted is None or given is None:
        return MAYBE
    if given == wanted:
        return YES
    if is_primitive(given) or is_primitive(wanted):
        return _widens(name_of(given), name_of(wanted))
    verdict = resolver.remember(_is_subclass, given, wanted)
    return verdict[0] if verdict else YES  # A cycle comes of a bound such as `T extends Comparable<T>`.


def _widens(given: str, wanted: str) -> int:
    if given not in NUMBERS or wanted not in NUMBERS or wanted == "char":
        return NO
    return YES if NUMBERS.index(given) < NUMBERS.index(wanted) else NO


def _is_subclass(resolver: Resolver, given: Value, wanted: Value) -> tuple[int]:
    name = name_of(wanted)
    if name == OBJECT:
        return (YES,)
    if isinstance(wanted, Instance) and is_variable(wanted):
        bounds = [each for each in resolver.ancestry(wanted.symbol) if not is_variable(each)]
        return (min((is_subtype(resolver, given, _raw(bound)) for bound in bounds[:1]), default=YES),)
    if is_array(given) and is_array(wanted):
        elements = element_of(given), element_of(wanted)
        if None not in elements and any(map(is_primitive, elements)):
            return (YES if elements[0] == elements[1] else NO,)
        return (is_subtype(resolver, *elements),)
    verdict = NO
    for ancestor in resolver.ancestry(given.symbol) if isinstance(given, Instance) else (given,):
        if _same_name(name_of(ancestor), name, ancestor, wanted):
            return (NO if _arguments_clash(resolver, given, wanted) else YES,)
        if _may_descend(ancestor, wanted):
            verdict = MAYBE
    return (verdict,)


def _raw(value: Value) -> Value:
    return Instance(value.symbol) if isinstance(value, Instance) and not is_array(value) else value


def _same_name(first: str, second: str, *values: Value) -> bool:
    if first == second:
        return True
    are_outside = all(isinstance(each, External) for each in values)
    return are_outside and (first.endswith(f".{second}") or second.endswith(f".{first}"))


def _may_descend(ancestor: Value, wanted: Value) -> bool:
    """Whether an ancestor may have `wanted` among ancestors of its own that are not known."""
    if isinstance(ancestor, External):
        if isinstance(wanted, Instance):
            return wanted.symbol.is_builtin and "final" not in wanted.symbol.symbol.modifiers
        return not _is_standard(ancestor.name) or _may_be_standard(name_of(wanted))
    # The prelude gives its types all their public ancestors.
    return False


def _is_standard(name: str) -> bool:
    return name.startswith(("java.", "javax."))


def _may_be_standard(name: str) -> bool:
    return _is_standard(name) or name[:1].isupper()


def _arguments_clash(resolver: Resolver, given: Value, wanted: Value) -> bool:
    """Whether two uses of one generic type have unrelated arguments, so that no wildcard reconciles them."""
    if not isinstance(wanted, Instance) or not wanted.arguments:
        return False
    seen = resolver.as_ancestor(given, wanted.symbol)
    for ours, theirs in zip(seen.arguments if seen else (), wanted.arguments, strict=False):
        pair = [_raw(each) for each in (sole(ours), sole(theirs)) if each is not None]
        if len(pair) < 2 or any(is_variable(each) or is_primitive(each) for each in pair):
            continue
        if is_subtype(resolver, pair[0], pair[1]) == is_subtype(resolver, pair[1], pair[0]) == NO:
            return True
    return False


def common_ancestor(resolver: Resolver, types: list[Value]) -> Values:
    """Return the nearest type that several have in common."""
    for candidate in types:
        if not is_variable(candidate) and all(is_subtype(resolver, each, candidate) == YES for each in types):
            return (candidate,)
    first = types[0]
    for ancestor in resolver.ancestry(first.symbol) if isinstance(first, Instance) else ():
        if (
            isinstance(ancestor, Instance)
            and name_of(ancestor) != OBJECT
            and _all_have(resolver, types, ancestor.symbol)
        ):
            return (resolver.as_ancestor(first, ancestor.symbol) or ancestor,)
    return ()


def _all_have(resolver: Resolver, types: list[Value], ancestor: Declared) -> bool:
    return all(resolver.as_ancestor(each, ancestor) for each in types)
