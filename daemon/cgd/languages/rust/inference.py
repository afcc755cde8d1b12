"""The types of Rust's own forms: patterns, loops, `await`, branches, and holes such as `Vec<_>`.

Invariant: types flow forwards, from a value to its uses. The only steps back are those that the
extractor spells out, such as from `push` to the vector, and they fill holes alone.
"""

from cgd.facts import Expr, Is, Role
from cgd.languages.rust import members
from cgd.languages.rust.terms import text_of
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, External, Function, Instance, Tuple, Unit, Values, union

Operands = tuple[Expr, ...]


def with_associated(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Values:
    """`Trait<A, Item = B>`: the trait, then names and values. Associated types are its last type parameters."""
    named = {text_of(name): value for name, value in zip(operands[1::2], operands[2::2], strict=True)}
    traits = resolver.evaluate(unit, operands[0], Role.TYPE)
    if not traits or not isinstance(trait := traits[0], Class):
        return traits
    arguments = []
    for place, parameter in enumerate(trait.symbol.symbol.type_parameters):
        own = resolver.instances(resolver.evaluate(trait.symbol.unit, parameter, Role.TYPE))
        name = own[0].symbol.symbol.name if own and isinstance(own[0], Instance) else ""
        given = trait.arguments[place] if place < len(trait.arguments) else own
        arguments.append(resolver.evaluate(unit, named[name]) if name in named else given)
    return (Class(trait.symbol, tuple(arguments)),)


def destructured(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Values:
    """A field in a pattern: the struct or variant, the value that is matched, and the field's name or number."""
    name = text_of(operands[2])
    for shape in resolver.evaluate(unit, operands[0], role=Role.TYPE if not name.isdigit() else Role.VALUE):
        if isinstance(shape, Function):
            names = [each.name for each in shape.symbol.symbol.parameters]
            index = int(name) if name.isdigit() else names.index(name) if name in names else len(names)
            declared = resolver.parameter_of(Function(shape.symbol), index)
            made = resolver.result_of(shape.symbol)
            bindings: members.Bindings = {}
            if made and isinstance(made[0], Instance) and made[0].arguments:
                members.unify(made, _as_type(resolver, resolver.evaluate(unit, operands[1]), made), bindings)
                unbound = [each.symbol for each in union(made[0].arguments) if isinstance(each, Instance)]
                bindings = dict.fromkeys(unbound, ()) | bindings
            return resolver.substitute(declared, tuple(bindings.items()))
        if isinstance(shape, Class):
            made = resolver.instances((shape,))
            matched = _as_type(resolver, resolver.evaluate(unit, operands[1]), made) or made
            return union(resolver.values_of(resolver.members(each, name)) for each in matched)
    return ()


def _as_type(resolver: Resolver, values: Values, wanted: Values) -> Values:
    steps = (step for value in values for step in members.dereferences(resolver, value))
    return next(((step,) for step in steps if wanted and members.same_type(step, wanted[0])), ())


def element(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Values:
    return _element_of(resolver, resolver.evaluate(unit, operands[0]))


def flattened(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Values:
    items = _element_of(resolver, element(resolver, unit, operands, role))
    return (Instance(members.standard_type(resolver, unit, "Iterator"), (items,)),) if items else ()


def _element_of(resolver: Resolver, values: Values) -> Values:
    steps = (step for value in values for step in members.dereferences(resolver, value))
    items = (members.argument_as(resolver, step, trait) for step in steps for trait in ("Iterator", "IntoIterator"))
    return next(filter(None, items), ())


def awaited(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Values:
    for value in resolver.evaluate(unit, operands[0]):
        for step in members.dereferences(resolver, value):
            if found := members.argument_as(resolver, step, "Future"):
                return found
    return ()


def pointee(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Values:
    """`*x`. It may only undo a reference, so the project's own `Deref` counts only with a second operand."""
    values = resolver.evaluate(unit, operands[0])
    if values and isinstance(value := values[0], Instance):
        if value.symbol.is_builtin and value.symbol.symbol.name == "pointer":
            return union(value.arguments)
        is_pointer = value.symbol.is_builtin and value.symbol.symbol.name not in ("Vec", "String")
        if is_pointer or len(operands) > 1:
            return members.argument_as(resolver, value, "Deref") or values
    return values


def sliced(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Values:
    """`x[a..b]`."""
    steps = [step for value in resolver.evaluate(unit, operands[0]) for step in members.dereferences(resolver, value)]
    return tuple(step for step in steps[-1:] if isinstance(step, Instance) and step.symbol.is_builtin)


def operated(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Values:
    """An operator's result: its left operand, and the method that stands for it."""
    values = resolver.evaluate(unit, operands[0])
    if not values or not isinstance(value := values[0], Instance) or value.symbol.is_builtin:
        return tuple(each for each in values if not isinstance(each, External) or "." not in each.name)
    methods = resolver.values_of(resolver.members(value, text_of(operands[1]), Role.CALLABLE), Role.CALLABLE)
    results = union(resolver.apply(unit, (method,)) for method in methods)
    return results if len(results) == 1 else ()


def _is_hole(values: Values) -> bool:
    """A prelude's variable that is left in a type is one that nothing was inferred for."""
    first = values[0] if values else None
    return first is None or (isinstance(first, Instance) and first.symbol.is_builtin and members.is_variable(first))


def _has_hole(values: Values) -> bool:
    if _is_hole(values):
        return True
    value = values[0]
    if (
        isinstance(value, Instance)
        and value.symbol.symbol.type_parameters
        and not value.symbol.flags & Is.TYPE_VARIABLE
    ):
        return not value.arguments or _has_hole(value.arguments[0])
    return isinstance(value, Tuple) and any(map(_has_hole, value.items))


def common(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Values:
    """Expressions of one type, as the branches of a `match` are: each fills the holes that the earlier ones leave."""
    known: Values = ()
    for operand in operands:
        known = _filled(known, resolver.evaluate(unit, operand))
        if not _has_hole(known):
            break
    return known


def agreed(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Values:
    """The values of a macro's rules. Which rule applies is not known, so they must all be of one type."""
    first, *others = (resolver.evaluate(unit, each) for each in operands)
    return first if first and all(other and members.same_type(first[0], other[0]) for other in others) else ()


def annotated(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Values:
    """A type that is written with `_`, and the value that it is given to."""
    return _filled(resolver.evaluate(unit, operands[0]), resolver.evaluate(unit, operands[1]))


def holding(resolver: Resolver, unit: Unit, operands: Operands, role: int) -> Values:
    """A standard container, and the arguments of a later call that puts something in it."""
    values = resolver.evaluate(unit, operands[0])
    if values and isinstance(value := values[0], Instance) and value.symbol.is_builtin and _has_hole(values):
        count = len(value.symbol.symbol.type_parameters)
        if 0 < count < len(operands):
            held = tuple(resolver.evaluate(unit, each) for each in operands[-count:])
            return _filled(values, (Instance(value.symbol, held),))
    return values


def _filled(known: Values, given: Values) -> Values:
    if _is_hole(known):
        return given or known
    value, other = known[0], given[0] if given else None
    if isinstance(value, Tuple) and isinstance(other, Tuple) and len(value.items) == len(other.items):
        return (Tuple(tuple(map(_filled, value.items, other.items))),)
    if not isinstance(value, Instance) or not isinstance(other, Instance):
        return known
    arguments = other.arguments if other.symbol is value.symbol else _collected_arguments(value, other)
    if not arguments:
        return known
    missing = ((),) * (len(arguments) - len(value.arguments))
    filled = tuple(map(_filled, value.arguments + missing, arguments))
    return (Instance(value.symbol, filled + value.arguments[len(filled) :]),)


def _collected_arguments(container: Instance, source: Instance) -> tuple[Values, ...]:
    """Return the arguments that `collect` gives a standard container."""
    if not (container.symbol.is_builtin and source.symbol.is_builtin and source.arguments and source.arguments[0]):
        return ()
    if source.symbol.symbol.name != "Collected":
        return ()
    item = source.arguments[0][0]
    if container.symbol.symbol.name in ("Option", "Result"):
        return ((Instance(source.symbol, item.arguments[:1]),),) if isinstance(item, Instance) else ()
    if len(container.symbol.symbol.type_parameters) == 2:
        return item.items if isinstance(item, Tuple) else ()
    return source.arguments
