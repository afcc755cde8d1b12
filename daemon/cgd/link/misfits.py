"""The calls whose arguments no longer fit.

Invariant: a misfit is sure only where the check is known to hold for that call, since the call did
fit before or is of a plain function. Languages accept calls that no signature shows, such as a copy.
"""

from collections.abc import Iterator

from cgd.facts import Call, Calling, Name
from cgd.languages import language_named
from cgd.link.edges import Linker, spelt_name
from cgd.link.memo import TooInvolvedError
from cgd.link.uses import Broken, Fault, Use, targets_of
from cgd.semantics.arguments import pair
from cgd.semantics.values import (
    Class,
    Declared,
    External,
    Function,
    Instance,
    Unit,
    public_id,
    union,
)


class Misfits:
    def __init__(self, then: Linker, now: Linker) -> None:
        self._then, self._now = then, now
        self._moved: set[tuple[object, ...]] = set()

    def note_removed(self, unit: Unit, uses: list[Use]) -> None:
        """Remember the calls that failed already in a removed file, which may have been renamed."""
        self._moved |= {_shape(use) for use in uses if _misfit(self._then, unit, use)}

    def new(self, old: Unit | None, before: list[Use], unit: Unit, after: list[Use]) -> Iterator[Broken]:
        misfits = [(use, fault) for use in after if (fault := _misfit(self._now, unit, use))]
        spellings, sources = {use.spelling for use, _ in misfits}, {use.source for use in after}
        failed: set[tuple[object, ...]] = set()
        fitted: list[Use] = []
        for use in before:
            if old and use.spelling in spellings and use.targets and isinstance(use.site, Call):
                if _misfit(self._then, old, use):
                    # That of a function that is gone counts for any other, which it may have been renamed to.
                    failed.add((use.source if use.source in sources else None, _shape(use)))
                else:
                    fitted.append(use)
        for use, fault in misfits:
            shape, target = _shape(use), use.targets[0]
            if not ({(use.source, shape), (None, shape)} & failed or shape in self._moved):
                sure = fault.sure and self._is_known_to_hold(unit, use, fitted)
                yield Broken(
                    use.source, use.site.line, public_id(target), f"`{target.symbol.name}` {fault.reason}", sure
                )

    def _is_known_to_hold(self, unit: Unit, use: Use, fitted: list[Use]) -> bool:
        earlier = use._replace(targets=targets_of(self._then, unit, use.site))
        if (earlier.targets and not _misfit(self._then, unit, earlier)) or _shape(use) in map(_shape, fitted):
            return True
        if unit.rules.binds_late and language_named(unit.language).is_test(unit.path):
            return False  # A new test may expect the failure.
        was_edited = any((each.source, each.spelling) == (use.source, use.spelling) for each in fitted)
        return was_edited or all(each.symbol.kind == "function" for each in use.targets)


def _shape(use: Use) -> tuple[object, ...]:
    assert isinstance(use.site, Call)
    return use.spelling, len(use.site.arguments), *(keyword for keyword, _ in use.site.keywords)


def _misfit(linker: Linker, unit: Unit, use: Use) -> Fault | None:
    """Return why a call fits nothing that it could mean, and whether the language enforces that."""
    call = use.site
    if not use.targets or not isinstance(call, Call) or call.how == Calling.ELEMENT:
        return None
    if any(_takes_other_arguments(call, target) for target in use.targets):
        return None
    linker.memo.begin_question()
    try:
        callees = union(map(linker.as_callable, linker.evaluate(unit, call.callee, call.role)))
        groups = [linker.constructors(unit, each, call) if isinstance(each, Class) else (each,) for each in callees]
        meant = union(groups)
        functions = [each for each in meant if isinstance(each, Function) and not each.symbol.is_builtin]
        if not functions or len(functions) < len(meant) or not all(groups):
            return None
        reasons = [pair(function, call)[1] or _given_twice(function, call) for function in functions]
        if not all(reasons):
            return None
        sure = all(each.symbol.unit.rules.enforces_parameters(linker, each) for each in functions)
        if unit.rules.drops_extra_arguments:
            sure = sure and all(len(call.arguments) <= len(each.symbol.symbol.parameters) for each in functions)
        remade = any(isinstance(each, Class) and _may_get_constructor(linker, each, functions) for each in callees)
        return Fault(str(reasons[0]), sure and not remade)
    except TooInvolvedError:
        return None


def _takes_other_arguments(call: Call, target: Declared) -> bool:
    """Whether a target is a macro with patterns for parameters, or a method that the language calls for another."""
    symbol = target.symbol
    if symbol.kind == "macro":
        return not symbol.parameters
    is_stand_in = not isinstance(call.callee, Name) and spelt_name(call.callee) not in (symbol.name, None)
    return symbol.kind == "method" and is_stand_in and symbol.name != target.unit.rules.call_operator


def _given_twice(function: Function, call: Call) -> str | None:
    passed = pair(function, call)[0]
    by_position = {function.symbol.symbol.parameters[index].name for place, _, index in passed if type(place) is int}
    names = [function.symbol.symbol.parameters[index].name for place, _, index in passed if type(place) is str]
    return next((f"gets two arguments for `{name}`" for name in names if name in by_position), None)


def _may_get_constructor(linker: Linker, made: Class, constructors: list[Function]) -> bool:
    """Whether a decorator or an outside base, nearer than the constructors found, may supply another."""
    owners = {each.symbol.unit.declared(each.symbol.symbol.parent) for each in constructors}
    for ancestor in linker.ancestry(made.symbol):
        if isinstance(ancestor, External):
            return True
        if isinstance(ancestor, Instance) and ancestor.symbol in owners:
            return False
        if isinstance(ancestor, Instance) and ancestor.symbol.symbol.decorators:
            return True
    return False
