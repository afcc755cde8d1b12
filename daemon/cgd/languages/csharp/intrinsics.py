"""The operations that are C#'s own.

Invariant: each gives what the compiler would, or nothing.
"""

from collections.abc import Callable

from cgd.facts import Apply, Builtin, Call, Expr, Generic, InstanceOf, Intrinsic, Is, Literal, Member, Role
from cgd.languages.csharp import conversions, namespaces, projects
from cgd.languages.csharp.conversions import NUMBERS, builtin_name
from cgd.languages.csharp.namespaces import Namespace
from cgd.languages.csharp.words import ELEMENT, NULLABLE
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Fit
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Function,
    Instance,
    Space,
    Unit,
    Value,
    Values,
    all_external,
    sole,
    types_of,
    union,
)

Operands = tuple[Expr, ...]


def _text(expression: Expr) -> str:
    return (expression.text or "") if isinstance(expression, Literal) else ""


# Namespaces.


def _namespace(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    if not unit.path:  # The prelude sees nothing of the project.
        return ()
    return (Namespace(_text(operands[0]), projects.project_of(resolver, unit.path)).value(unit.rules),)


def _using(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    return namespaces.used(resolver.evaluate(unit, operands[0]))


def _supplied(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """The types of a namespace that a file names."""
    opened = [Namespace.of(each).name for each in resolver.evaluate(unit, operands[0]) if isinstance(each, Space)]
    named = resolver.evaluate(unit, operands[1], Role.TYPE) if opened else ()
    return tuple(
        each
        for each in named
        if isinstance(each, Class)
        and any(name.rpartition(".")[0] in opened for name in each.symbol.symbol.modifiers[:1])
    )


# Types in parts, and bases.


def _parts(resolver: Resolver, unit: Unit, operands: Operands) -> tuple[Declared, list[Declared]]:
    (own,) = resolver.evaluate(unit, operands[0], Role.TYPE)
    assert isinstance(own, Class)
    found = resolver.values_of(namespaces.parts_of(resolver, own.symbol), Role.TYPE)
    return own.symbol, [each.symbol for each in found if isinstance(each, Class)] or [own.symbol]


def _variables(resolver: Resolver, symbol: Declared) -> list[Declared]:
    found = union(resolver.evaluate(symbol.unit, each, Role.TYPE) for each in symbol.symbol.type_parameters)
    return [each.symbol for each in found if isinstance(each, Class)]


def _as_arguments(resolver: Resolver, symbol: Declared) -> tuple[Values, ...]:
    return tuple((Instance(each),) for each in _variables(resolver, symbol))


def _whole(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """The first part, with this part's type variables."""
    own, parts = _parts(resolver, unit, operands)
    return (Class(parts[0], _as_arguments(resolver, own)),)


def _first_part(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """What a later part adds its members to."""
    own, parts = _parts(resolver, unit, operands)
    return () if parts[0] is own else (Instance(parts[0], _as_arguments(resolver, own)),)


def _bases_of_parts(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    own, parts = _parts(resolver, unit, operands)
    found = []
    for part in parts:
        renamed = tuple(zip(_variables(resolver, part), _as_arguments(resolver, own), strict=False))
        for listed in part.symbol.bases:
            written = listed.operands[1:] if isinstance(listed, Intrinsic) else ()
            found += [resolver.substitute(resolver.evaluate(part.unit, each, Role.TYPE), renamed) for each in written]
    return union(found)


def is_interface(value: Value) -> bool:
    return isinstance(value, Class | Instance) and bool(value.symbol.flags & Is.INTERFACE)


def _classes(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    return tuple(each for each in resolver.evaluate(unit, operands[0], Role.TYPE) if not is_interface(each))


def _interfaces(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    return tuple(filter(is_interface, resolver.evaluate(unit, operands[0], Role.TYPE)))


def base_class(resolver: Resolver, symbol: Declared) -> Values:
    """Return an instance of a type's base class. If it is outside, it cannot be told from an interface."""
    classes = [each for each in resolver.bases(symbol) if not is_interface(each)]
    return (min(classes, key=lambda each: isinstance(each, External)),) if classes else (External("Object", 1),)


def _base_class(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    owners = resolver.evaluate(unit, operands[0], Role.TYPE)
    return union(types_of(base_class(resolver, each.symbol)) for each in owners if isinstance(each, Class))


def _attribute(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """`[Audited]` means `AuditedAttribute`, or else a class `Audited` that can be an attribute."""
    if not all_external(found := resolver.look_up(unit, operands[0], Role.TYPE)):
        return found
    named = [each for each in resolver.evaluate(unit, operands[1], Role.TYPE) if isinstance(each, Class)]
    return tuple(
        each
        for each in named
        if any(conversions.name_of(base).endswith("Attribute") for base in resolver.ancestry(each.symbol))
    )


def _annotation(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """An attribute runs no code where it stands, so even the project's own counts as outside."""
    return (External(getattr(operands[0], "name", "")),)


# Values.


def _null(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    return ()


def _nullable(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    inner = resolver.evaluate(unit, operands[0])
    if not conversions.is_value_type(sole(inner)):
        return inner
    return resolver.evaluate(unit, InstanceOf(Generic(Builtin(NULLABLE), operands)))


def _not_null(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    return tuple(filter(None, map(conversions.not_null, resolver.evaluate(unit, operands[0]))))


def _element(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """What `foreach` gives, of an `IEnumerable<T>` or of anything with `GetEnumerator`."""
    found = resolver.evaluate(unit, Member(operands[0], ELEMENT))
    if not sole(found):
        found = resolver.evaluate(unit, Member(Apply(Member(operands[0], "GetEnumerator")), "Current"))
    return found if sole(found) else ()


def _params(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """A `params` parameter takes elements or the whole collection, so its type is either, in that order."""
    return (*(_element(resolver, unit, operands) or (External(),)), *resolver.evaluate(unit, operands[0]))


def _common(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """The type of a conditional or a switch. Arms of unknown type are taken to agree."""
    types = [found for each in operands if (found := sole(resolver.evaluate(unit, each)))]
    for candidate in dict.fromkeys(types):
        if all(each == candidate or conversions.cost(resolver, each, candidate).most < Fit.NEVER for each in types):
            return (candidate,)
    return ()


def _operator(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    types = [conversions.not_null(sole(resolver.evaluate(unit, each))) for each in operands[1:]]
    names = [builtin_name(each) for each in types]
    if "String" in names or all(name in NUMBERS for name in names):
        widest = "String" if "String" in names else max("Int32", *names, key=NUMBERS.index)
        return resolver.evaluate(unit, Literal(widest))
    first = types[0]
    if not isinstance(first, Instance):
        return ()
    if names[0] == "Boolean" or (first.symbol.symbol.kind == "enum" and _text(operands[0]) in "|&^"):
        return (first,)
    declared = resolver.values_of(resolver.members(first, f"operator {_text(operands[0])}", Role.CALLABLE))
    results = {conversions.result_type(resolver, each) for each in declared if isinstance(each, Function)}
    return tuple(filter(None, results)) if len(results) == 1 else ()


def _indexer(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    return resolver.choose(unit, resolver.evaluate(unit, operands[0], Role.CALLABLE), Call(None, 0, 0, operands[1:]))


def _returned(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """The type that a lambda's target wants it to return."""
    signature = conversions.signature_of(resolver, sole(resolver.evaluate(unit, operands[0])))
    result = conversions.result_type(resolver, signature) if signature else None
    return (result,) if result else ()


OPERATIONS: dict[str, Callable[[Resolver, Unit, Operands], Entries]] = {
    "namespace": _namespace,
    "using": _using,
    "supplied": _supplied,
    "whole": _whole,
    "first part": _first_part,
    "bases of parts": _bases_of_parts,
    "classes": _classes,
    "interfaces": _interfaces,
    "base class": _base_class,
    "attribute": _attribute,
    "annotation": _annotation,
    "null": _null,
    "nullable": _nullable,
    "not null": _not_null,
    "element": _element,
    "params": _params,
    "common": _common,
    "operator": _operator,
    "indexer": _indexer,
    "returned": _returned,
}
