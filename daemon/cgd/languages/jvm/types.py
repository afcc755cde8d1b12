"""Types across the languages of the JVM.

Invariant: a type from another language's prelude is put into the asking language's terms before it
is compared or searched, so Java's `int` is `Int`, and its `List` has Kotlin's extensions.
"""

from cgd.facts import Is, Role
from cgd.languages.java import methods, subtypes
from cgd.languages.java.subtypes import BOXES, MAYBE, NO, NUMBERS, UNBOXED, YES, name_of
from cgd.languages.java.words import OBJECT
from cgd.languages.jvm.words import COMPANION, PRELUDE_NAMES
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Declared, Function, Instance, Unit, Value, Values, is_variable, sole


def native(resolver: Resolver, unit: Unit, value: Value) -> Value:
    if subtypes.is_primitive(value):
        name = f"java.lang.{BOXES[value.name]}"
    elif isinstance(value, Instance) and value.symbol.is_builtin and value.symbol.unit.rules is not unit.rules:
        name = name_of(value)
    else:
        return value
    own = subtypes.builtin(resolver, unit, PRELUDE_NAMES[name])[0] if name in PRELUDE_NAMES else None
    if isinstance(own, Instance) and name_of(own) == name:
        return Instance(own.symbol, value.arguments if isinstance(value, Instance) else ())
    return value


def narrowest(resolver: Resolver, values: Values) -> Values:
    """Of the types that one value has, drop those that another implies."""
    kept: list[Value] = []
    for value in values:
        if not (isinstance(value, Instance) and any(resolver.as_ancestor(each, value.symbol) for each in kept)):
            kept = [
                each for each in kept if not (isinstance(each, Instance) and resolver.as_ancestor(value, each.symbol))
            ]
            kept.append(value)
    return tuple(kept)


def companion_of(resolver: Resolver, symbol: Declared) -> Values:
    return resolver.values_of(resolver.own_members(symbol, COMPANION, Role.VALUE))


def takes_anything(resolver: Resolver, wanted: Value | None) -> bool:
    if isinstance(wanted, Instance) and is_variable(wanted):
        return all(name_of(each) == OBJECT for each in resolver.bases(wanted.symbol))
    return name_of(wanted) == OBJECT


def accepts(resolver: Resolver, unit: Unit, given: Value | None, wanted: Value | None) -> int:
    """Say whether a value may be passed as a type: `YES`, `MAYBE` or `NO`."""
    if takes_anything(resolver, wanted):
        return YES
    if given is None or wanted is None:
        return MAYBE
    given, wanted = native(resolver, unit, given), native(resolver, unit, wanted)
    if isinstance(given, Function) or isinstance(wanted, Function):
        return _accepts_function(resolver, given, wanted)
    verdict = subtypes.is_subtype(resolver, sole((given,)), sole((wanted,)))
    if verdict != NO:
        return verdict
    if is_variable(given):  # It may be one that was not inferred.
        return MAYBE
    # A prelude names only some of its open types' ancestors.
    is_open = isinstance(given, Instance) and given.symbol.is_builtin and "final" not in given.symbol.symbol.modifiers
    return MAYBE if is_open and not isinstance(wanted, Instance) else NO


def widens(given: Value | None, wanted: Value | None) -> bool:
    """Whether both are numbers, of which the first converts to the second, at least as a literal."""
    ours, theirs = (UNBOXED.get(name_of(each), name_of(each)) for each in (given, wanted))
    if ours not in NUMBERS or theirs not in NUMBERS or "char" in (ours, theirs):
        return False
    return ours == "int" or NUMBERS.index(ours) < NUMBERS.index(theirs)


def signature_of(resolver: Resolver, value: Value | None) -> Function | None:
    """Return the function that a lambda stands for, where a function type or a functional interface is wanted."""
    found = value if isinstance(value, Function) else next(iter(methods.functional_method(resolver, value)), None)
    return found if isinstance(found, Function) else None


def _accepts_function(resolver: Resolver, given: Value, wanted: Value) -> int:
    if isinstance(given, Function):
        is_class = isinstance(wanted, Instance) and not wanted.symbol.flags & Is.TYPE_VARIABLE
        if signature_of(resolver, wanted) is None:
            return NO if is_class else MAYBE
        return YES if isinstance(wanted, Function) else MAYBE
    if isinstance(given, Class) or not isinstance(given, Instance) or is_variable(given):
        return MAYBE
    return (
        NO
        if given.symbol.is_builtin and "final" in given.symbol.symbol.modifiers
        else _may_be_function(resolver, given)
    )


def _may_be_function(resolver: Resolver, given: Instance) -> int:
    """A class is a function only by way of a base that is not followed, or of Scala's collections."""
    ancestors = [each for each in resolver.ancestry(given.symbol) if name_of(each) != OBJECT]
    return NO if all(isinstance(each, Instance) and not each.symbol.is_builtin for each in ancestors) else MAYBE


def erased_parameters(resolver: Resolver, function: Function) -> tuple[str, ...]:
    """Return a signature that is the same in each language: boxed, and with the receiver of an extension."""
    symbol = function.symbol
    types = [resolver.parameter_of(function, index) for index in range(methods.arity(function))]
    if symbol.symbol.subject:
        types.insert(0, subject_of(resolver, function))
    names = [subtypes.erasure(resolver, sole(each)) for each in types]
    return tuple(BOXES.get(name, name) for name in names)


def subject_of(resolver: Resolver, function: Function) -> Values:
    declared = resolver.evaluate(function.symbol.unit, function.symbol.symbol.subject)
    return resolver.substitute(declared, function.variables)
