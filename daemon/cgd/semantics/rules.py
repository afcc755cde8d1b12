"""What differs between languages when they are linked.

Invariant: a `Rules` object has no state, and learns of other files only through the resolver. The
defaults suit a language with classes and modules; a language overrides what it must.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, Final

from cgd.facts import Call, Expr, Is, Role, Symbol
from cgd.semantics.arguments import Pairing, pair_plainly
from cgd.semantics.packages import Package
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Function,
    Instance,
    Module,
    Tuple,
    Unit,
    Value,
    Values,
    is_variable,
)


class Fit:
    """The cost of passing an argument to a parameter. The cheapest overload wins."""

    EXACT: Final = 0
    INHERITED: Final = 1
    """For each step up the argument's ancestry."""
    GENERIC: Final = 30
    CONVERTED: Final = 40
    UNSURE: Final = 50
    NEVER: Final = 10_000


class Rules(ABC):
    constructor: ClassVar[str] = ""
    """The name under which a type's constructors are bound."""
    call_operator: ClassVar[str] = ""
    """The member that is called when an instance is."""
    inherits_overloads: ClassVar[bool] = False
    """Whether a method's overloads are gathered from all ancestors, rather than from the first to have one."""
    inherits_declarations: ClassVar[bool] = False
    """Whether an ancestor's declared type for a member hides a descendant's mere assignments to it."""
    binds_late: ClassVar[bool] = False
    """Whether names are checked only as the code runs, so that a subtype or a caught import may supply one."""
    drops_extra_arguments: ClassVar[bool] = False
    """Whether a call still runs when it passes more arguments than there are parameters."""

    @abstractmethod
    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        """Return what `Imported` stands for: `External` if it leaves the project, nothing if it is broken."""

    def manifest_problem(self, name: str, text: str) -> str | None:
        """Say what is wrong with one of `Language.manifests`, for `cg status`."""
        return None

    def package(self, resolver: Resolver, path: str) -> Package | None:
        """Return what one of `Language.package_manifests` publishes and depends on."""
        return None

    def imported_files(self, resolver: Resolver, value: Value) -> Iterable[Unit]:
        """Return the files that an `imports` edge to a value leads to."""
        return [value.unit] if isinstance(value, Module) else []

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        """Look up a name that no scope of the file has."""
        return resolver.builtin(unit, name, role)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        return resolver.declared_members(value, name, role)

    def opened_members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        """Look up a name in a value that a scope of this language opens."""
        return resolver.members(value, name, role)

    def accessible(self, resolver: Resolver, unit: Unit, members: Entries) -> Entries:
        """Drop the members that a file may not see, where they would compete with those that it may."""
        return members

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        """An outside object may hold one of the project's, so certainty ends after its first member."""
        if value.depth == 0:
            return (External(f"{value.name}.{name}"),)
        return (External(f"{value.name}.{name}", 2),) if value.depth == 1 else ()

    def external_result(self, callee: External) -> Values:
        """Return what is known of the result of a call that leaves the project."""
        return ()

    def extension_space(self, symbol: Declared) -> str | None:
        """Return the space in which a type's extensions (see `Symbol.subject`) are published under its name."""
        return None

    def global_extensions(self, resolver: Resolver, unit: Unit, name: str) -> Iterable[Entries]:
        """Return the extensions that no scope of the file has, in groups of equal rank, nearest first."""
        return (self.global_name(resolver, unit, name, Role.EXTENSION),)

    def extension_fit(self, resolver: Resolver, receiver: Value, subject: Value) -> int:
        """Return how well a receiver suits an extension's subject. `Fit.UNSURE` leaves the call open."""
        return receiver_fit(resolver, receiver, subject)

    def applies(self, resolver: Resolver, unit: Unit, function: Function, call: Call) -> bool:
        """Whether a function may take a call's arguments, and so hides the extensions that are further off."""
        return resolver.may_take(unit, function, call)

    def linearize(self, ancestries: Sequence[Values]) -> Values:
        """Order the ancestors, given each direct base's ancestry. By default a shared one comes after its heirs."""
        last: dict[object, Value] = {}
        for ancestry in ancestries:
            for ancestor in ancestry:
                key = ancestor.symbol if isinstance(ancestor, Instance) else ancestor
                last[key] = last.pop(key, ancestor)
        return tuple(last.values())

    def as_function(self, resolver: Resolver, value: Value) -> Values:
        """Return the functions that stand for an instance when it is called, or given a callback."""
        if not self.call_operator:
            return ()
        return resolver.values_of(resolver.members(value, self.call_operator, Role.CALLABLE), Role.CALLABLE)

    def choose(self, resolver: Resolver, unit: Unit, callees: Values, call: Call) -> Values | None:
        """Choose among several callees by the language's own method. None leaves it to `fit` and `break_tie`."""
        return None

    def pair(self, function: Function, call: Call) -> Pairing:
        """Match a call's arguments to the parameters of one of this language's functions."""
        return pair_plainly(function, call)

    def fit(self, resolver: Resolver, argument: Value, parameter: Value) -> int:
        """Return the cost of passing an argument to an overload's parameter."""
        if isinstance(argument, Tuple) and argument.whole:
            argument = argument.whole
        if isinstance(parameter, Instance) and parameter.symbol.flags & Is.TYPE_VARIABLE:
            return Fit.GENERIC
        if isinstance(argument, Function):
            callable_ = isinstance(parameter, Instance) and self.as_function(resolver, parameter)
            if isinstance(parameter, Function) or callable_:
                return Fit.EXACT
            return Fit.NEVER if isinstance(parameter, Instance) else Fit.UNSURE
        if isinstance(argument, Instance) and isinstance(parameter, Instance):
            return _fit_by_ancestry(resolver.ancestry(argument.symbol), parameter)
        if isinstance(argument, External) and isinstance(parameter, External) and argument.name == parameter.name:
            return Fit.EXACT if argument.name else Fit.UNSURE
        return Fit.UNSURE

    def break_tie(self, resolver: Resolver, overloads: Sequence[Function]) -> Values:
        """Choose among overloads that fit equally well, nearest first. Nothing leaves the call open."""
        return (overloads[0],)

    def overrides(self, resolver: Resolver, member: Declared, inherited: Declared) -> bool:
        """Whether a virtual member overrides an inherited namesake."""
        return True

    def definitions(self, resolver: Resolver, unit: Unit, symbol: Declared) -> Iterable[Declared]:
        """Return where an edge from a file to a symbol leads: from a prototype, to its definition."""
        return (symbol,)

    def may_derive_edges(self, symbol: Symbol) -> bool:
        """Tell cheaply whether `derived_edges` may find any. Most symbols have none."""
        return type(self).derived_edges is not Rules.derived_edges

    def derived_edges(self, resolver: Resolver, symbol: Declared) -> Iterable[tuple[int, Declared]]:
        """Return the kinds and targets of a symbol's edges that no line spells out, such as implicit `implements`."""
        return ()

    def enforces_parameters(self, resolver: Resolver, function: Function) -> bool:
        """Whether a call surely fails if its arguments do not fit this function's parameters."""
        return True

    def invents_members(self, resolver: Resolver, value: Value) -> bool:
        """Whether a value may have members at run time that nothing declares."""
        return False

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        """Evaluate, or look up, one of the language's own `Intrinsic` expressions."""
        raise NotImplementedError(name)


def _fit_by_ancestry(ancestry: Values, parameter: Instance) -> int:
    for distance, ancestor in enumerate(ancestry):
        if isinstance(ancestor, Instance) and ancestor.symbol is parameter.symbol:
            return min(distance * Fit.INHERITED, Fit.GENERIC - 1)
    own = ancestry[0] if ancestry else None
    return Fit.UNSURE if isinstance(own, Instance) and own.symbol.flags & Is.TYPE_VARIABLE else Fit.NEVER


def receiver_fit(resolver: Resolver, receiver: Value, subject: Value, *, bounded: bool = True) -> int:
    """Return the cost of taking a receiver for an extension's subject. Outside types are told apart by name."""
    if isinstance(subject, Instance) and subject.symbol.flags & Is.TYPE_VARIABLE:
        bounds = resolver.bases(subject.symbol) if bounded else ()
        return max([Fit.GENERIC, *(receiver_fit(resolver, receiver, each, bounded=False) for each in bounds)])
    if isinstance(receiver, Tuple) and receiver.whole:
        receiver = receiver.whole
    if isinstance(receiver, Class) or isinstance(subject, Class):
        is_same = isinstance(receiver, Class) and isinstance(subject, Class) and receiver.symbol is subject.symbol
        return Fit.EXACT if is_same else Fit.NEVER
    cost = Fit.NEVER
    for distance, ancestor in enumerate(
        resolver.ancestry(receiver.symbol) if isinstance(receiver, Instance) else (receiver,)
    ):
        if isinstance(ancestor, External) and isinstance(subject, External) and ancestor.name == subject.name != "":
            return min(distance * Fit.INHERITED, Fit.GENERIC - 1)
        if isinstance(ancestor, Instance) and isinstance(subject, Instance) and ancestor.symbol is subject.symbol:
            seen = resolver.as_ancestor(receiver, subject.symbol) or ancestor
            clash = _arguments_clash(resolver, seen, subject, bounded=bounded)
            return Fit.NEVER if clash else min(distance * Fit.INHERITED, Fit.GENERIC - 1)
        if not isinstance(ancestor, Instance) and (not isinstance(subject, Instance) or subject.symbol.is_builtin):
            cost = Fit.UNSURE
    return cost


def _arguments_clash(resolver: Resolver, receiver: Instance, subject: Instance, *, bounded: bool) -> bool:
    """Whether two uses of one generic type surely differ in an argument, as a list of numbers and one of texts do."""
    return any(
        min(receiver_fit(resolver, one, other, bounded=bounded) for one in ours for other in theirs) >= Fit.NEVER
        for ours, theirs in zip(receiver.arguments, subject.arguments, strict=False)
        if ours and theirs and not is_variable(ours[0])
    )
