"""How well one Swift type suits another.

Invariant: a type is said never to fit only if all that it could inherit is known.
"""

from cgd.facts import Is, Takes
from cgd.languages.swift.lineage import bare, lineage
from cgd.languages.swift.words import ANY_ARITY
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Fit
from cgd.semantics.values import Class, Declared, External, Function, Instance, Tuple, Value, Values


def fit(resolver: Resolver, argument: Value, wanted: Value) -> int:
    if isinstance(argument, Tuple) and argument.whole:
        argument = argument.whole
    if isinstance(wanted, Instance) and wanted.symbol.flags & Is.TYPE_VARIABLE:
        return _fit_bounds(resolver, argument, wanted.symbol)
    if isinstance(wanted, External) and wanted.name == "Any":
        return Fit.CONVERTED
    if isinstance(argument, Function) or isinstance(wanted, Function):
        return _fit_function(argument, wanted)
    if isinstance(wanted, Class) or isinstance(argument, Class):
        if isinstance(wanted, Class) and isinstance(argument, Class):
            return fit(resolver, bare(argument), bare(wanted))
        return Fit.UNSURE if isinstance(wanted, External) or isinstance(argument, External) else Fit.NEVER
    return _fit_instance(resolver, argument, wanted)


def _fit_bounds(resolver: Resolver, argument: Value, variable: Declared) -> int:
    bounds = [bare(each) for each in resolver.bases(variable)]
    costs = [_fit_instance(resolver, argument, each) for each in bounds if not isinstance(argument, Function | Class)]
    if Fit.NEVER in costs:
        return Fit.NEVER
    # An outside protocol's conformances are unseen, so only doubt about the project's own counts.
    is_unsure = any(
        cost == Fit.UNSURE and isinstance(bound, Instance) and not bound.symbol.is_builtin
        for cost, bound in zip(costs, bounds, strict=False)
    )
    return Fit.UNSURE if is_unsure else Fit.GENERIC


def _fit_function(argument: Value, wanted: Value) -> int:
    if not isinstance(argument, Function) or not isinstance(wanted, Function):
        # A value may be given for an autoclosure, and a key path is no closure.
        is_lazy = isinstance(wanted, Function) and not wanted.symbol.symbol.parameters
        return Fit.UNSURE if is_lazy or isinstance(argument, External) or isinstance(wanted, External) else Fit.NEVER
    closure, taken = argument.symbol.symbol, len(wanted.symbol.symbol.parameters)
    if ANY_ARITY in closure.modifiers:
        return Fit.EXACT if taken else Fit.NEVER
    if len(closure.parameters) == taken:
        return Fit.EXACT
    return Fit.CONVERTED if taken == 1 and closure.parameters else Fit.NEVER


def _fit_instance(resolver: Resolver, argument: Value, wanted: Value) -> int:
    ancestors = [bare(each) for each in lineage(resolver, argument)]
    if bare(wanted) in ancestors:
        if isinstance(argument, Instance) and isinstance(wanted, Instance) and argument.symbol is wanted.symbol:
            pairs = zip(argument.arguments, wanted.arguments, strict=False)
            costs = [
                min(fit(resolver, a, b) for a in ours for b in theirs) for ours, theirs in pairs if ours and theirs
            ]
            return Fit.NEVER if Fit.NEVER in costs else Fit.EXACT
        return min(ancestors.index(bare(wanted)) * Fit.INHERITED, Fit.GENERIC - 1)
    if not isinstance(wanted, Instance) or not ancestors or wanted.symbol.flags & Is.HIDDEN:
        return Fit.UNSURE
    if isinstance(argument, Instance) and argument.symbol.flags & Is.TYPE_VARIABLE:
        return Fit.UNSURE
    is_protocol = wanted.symbol.flags & Is.INTERFACE
    if wanted.symbol.is_builtin:  # An outside name may be an alias, as `TimeInterval` is.
        return Fit.UNSURE if is_protocol or isinstance(argument, External) else Fit.NEVER
    return Fit.UNSURE if is_protocol and isinstance(argument, External) else Fit.NEVER


def type_key(values: Values) -> object:
    """Return a type in a form that is equal for two declarations of one signature."""
    keys: list[object] = []
    for each in values:
        if isinstance(each, Function):
            keys.append(len(each.symbol.symbol.parameters))
        elif isinstance(each, Instance | Class) and not each.symbol.flags & (Is.TYPE_VARIABLE | Is.HIDDEN):
            keys.append((each.symbol, *map(type_key, each.arguments)))
        else:
            keys.append(each if isinstance(each, External) else None)
    return tuple(keys)


def same_signature(resolver: Resolver, one: Function, other: Function) -> bool:
    """A parameter of unknown or variable type is taken to match any."""
    if _labels(one) != _labels(other):
        return False
    for index in range(len(one.symbol.symbol.parameters)):
        ours, theirs = (type_key(resolver.parameter_of(each, index)) for each in (one, other))
        if ours != theirs and theirs not in ((), (None,)) and ours != ():
            return False
    return True


def _labels(function: Function) -> list[str]:
    return [each.name if each.takes & Takes.KEYWORD_ONLY else "" for each in function.symbol.symbol.parameters]
