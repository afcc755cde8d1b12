"""How Rust is linked.

Invariant: types, values and macros are separate namespaces, and a module sees nothing of its
parent unless it says `use`.
"""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from cgd.facts import NONE, Bound, Edge, Expr, Is, Member, Name, Role, space_name
from cgd.languages.rust import cargo, conditions, inference, members, modules, selection, standard, terms
from cgd.semantics import packages
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Fit, Rules
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    Entry,
    External,
    Found,
    Function,
    Instance,
    Module,
    Tuple,
    Unit,
    Value,
    Values,
    all_external,
    union,
)

_MAKERS = ("new", "default", "with_capacity", "from")


class RustRules(Rules):
    constructor = terms.CONSTRUCTOR

    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        return modules.resolve(resolver, unit, specifier)

    def package(self, resolver: Resolver, path: str) -> packages.Package | None:
        return cargo.published_package(resolver, path)

    def manifest_problem(self, name: str, text: str) -> str | None:
        return cargo.problem(text)

    def imported_files(self, resolver: Resolver, value: Value) -> Iterable[Unit]:
        file = modules.file_of(value)
        return [file] if file and file.path else []

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        if not unit.path:
            return resolver.builtin(unit, name, role)
        if role & Role.MACRO and (found := modules.textual_macro(resolver, unit, name)):
            return found
        if role == Role.MACRO:
            return (External(name),) if name in standard.MACROS else ()
        if name in standard.PRELUDE:
            return resolver.builtin(unit, name, role) or (External(f"std.{name}"),)
        if name in standard.PRIMITIVES:
            return resolver.builtin(unit, name, role) or (External(name),)
        return _crate_named(resolver, unit, name) if role & Role.TYPE else ()

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if _is_module(value):
            return _module_members(resolver, value, name, role)
        if isinstance(value, Class) and value.symbol.flags & Is.TYPE_ALIAS:
            return union(
                _members_of_type(resolver, value.symbol.unit, each, name, role) for each in resolver.instances((value,))
            )
        return (
            members.find(resolver, value.symbol.unit, value, name, role) if isinstance(value, Class | Instance) else ()
        )

    def opened_members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if isinstance(value, Tuple):  # A module around the one that opens it: see `_glob`.
            return tuple(_public(entry) for each in value.items[0] for entry in resolver.members(each, name, role))
        if isinstance(value, External):
            return (External(f"{value.name}.{name}"),)
        if isinstance(value, Class) and not value.symbol.flags & Is.TYPE_ALIAS:
            found = resolver.own_members(value.symbol, name, role)
        else:
            found = resolver.declared_members(value, name, role) if isinstance(value, Module) else ()
        return tuple(each for each in found if not (isinstance(each, Found) and each.binding.traits & Bound.PRIVATE))

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        if value.depth == 0 and (model := standard.model_name(value, name)):
            return resolver.builtin(unit, model)
        owner = members.bare_name(value)
        is_type = owner[:1].isupper() or owner in standard.PRIMITIVES
        if value.depth == 1 or (value.depth == 0 and is_type and not name[:1].isupper()):
            found = resolver.remember(members.find, unit, External(value.name, 1), name, terms.VALUES)
            if not all_external(found):
                return found
        return super().external_member(resolver, unit, value, name)

    def external_result(self, callee: External) -> Values:
        owner, _, name = callee.name.rpartition(".")
        is_made = not callee.depth and name in _MAKERS and owner.rpartition(".")[2][:1].isupper()
        return (External(owner, 1),) if is_made else ()

    def extension_space(self, symbol: Declared) -> str | None:
        return None if symbol.flags & Is.TYPE_VARIABLE else space_name(symbol.unit.family, terms.IMPLS, "")

    def linearize(self, ancestries: Sequence[Values]) -> Values:
        """A trait that is named directly has its associated types, so it wins over the same one as a supertrait."""
        first: dict[object, Value] = {}
        for ancestor in (*(each[0] for each in ancestries if each), *(later for each in ancestries for later in each)):
            first.setdefault(ancestor.symbol if isinstance(ancestor, Instance) else ancestor, ancestor)
        return tuple(first.values())

    def as_function(self, resolver: Resolver, value: Value) -> Values:
        return tuple(step for step in members.dereferences(resolver, value) if isinstance(step, Function))

    def fit(self, resolver: Resolver, argument: Value, parameter: Value) -> int:
        if members.is_variable(parameter):
            return Fit.GENERIC
        if not members.unify((parameter,), (argument,), {}):
            return Fit.NEVER
        return Fit.EXACT if members.same_type(argument, parameter) else Fit.UNSURE

    def break_tie(self, resolver: Resolver, overloads: Sequence[Function]) -> Values:
        return ()

    def overrides(self, resolver: Resolver, member: Declared, inherited: Declared) -> bool:
        own, other = (resolver.symbol_at(each.unit, each.symbol.parent) for each in (member, inherited))
        return own.symbol.subject is not None and bool(other.flags & Is.INTERFACE)

    def derived_edges(self, resolver: Resolver, symbol: Declared) -> Iterable[tuple[int, Declared]]:
        """An `impl` may be in any file, so `implements` is found from the type."""
        if symbol.symbol.kind not in ("struct", "enum"):
            return ()
        impls = members.impls_for(resolver, symbol.unit, Instance(symbol))
        traits = union(resolver.bases(impl) for impl, _ in impls)
        return [(Edge.IMPLEMENTS, trait.symbol) for trait in traits if isinstance(trait, Instance)]

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        return _INTRINSICS[name](resolver, unit, operands, role)


def _is_module(value: Value) -> bool:
    return isinstance(value, Module) or (isinstance(value, Class) and value.symbol.symbol.kind == "module")


def _members_of_type(resolver: Resolver, unit: Unit, instance: Value, name: str, role: int) -> Entries:
    if isinstance(instance, External):
        return unit.rules.external_member(resolver, unit, External(instance.name), name)
    return (
        resolver.members(Class(instance.symbol, instance.arguments), name, role)
        if isinstance(instance, Instance)
        else ()
    )


def _module_members(resolver: Resolver, module: Value, name: str, role: int) -> Entries:
    found = _own(resolver, module, name, role)
    if not all_external(found):
        return found
    if (
        role & Role.MACRO
        and isinstance(module, Module)
        and (macro := modules.exported_macro(resolver, module.unit, name))
    ):
        return macro
    for globs in resolver.values_of(_own(resolver, module, terms.PRIVATE_GLOBS, Role.TYPE), Role.TYPE):
        if isinstance(globs, Class) and globs.symbol.unit is modules.file_of(module):
            opened = resolver.own_members(globs.symbol, name, role)
            return found or opened if all_external(opened) else opened
    return found


def _own(resolver: Resolver, module: Value, name: str, role: int) -> Entries:
    if isinstance(module, Class):
        return resolver.own_members(module.symbol, name, role)
    return resolver.declared_members(module, name, role)


def _public(entry: Entry) -> Entry:
    if isinstance(entry, Found) and entry.binding.traits & Bound.PRIVATE:
        return Found(entry.unit, replace(entry.binding, traits=entry.binding.traits & ~Bound.PRIVATE))
    return entry


def _crate_named(resolver: Resolver, unit: Unit, name: str) -> Entries:
    """Look up a dependency, or an `extern crate` of the root, which the whole crate sees."""
    if name[:1].isupper():
        return ()
    if found := modules.extern_crate(resolver, unit, name):
        return found
    named = resolver.note(modules.crate_root(resolver, unit), f"extern {name}")
    return modules.resolve(resolver, unit, named) if named else ()


def _first_segment(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """The start of a `use` path. Globs come last, since their own paths start this way."""
    name = operands[0]
    assert isinstance(name, Name)
    if cargo.package_of(resolver, unit.path).is_2015:
        root = Module(modules.crate_root(resolver, unit))
        if found := _crate_named(resolver, unit, name.name) or _own(resolver, root, name.name, role):
            return found
    scope, scopes = name.scope, unit.facts.scopes
    while scope != NONE and not any(each.roles & role for each in scopes[scope].names.get(name.name, ())):
        scope = scopes[scope].parent
    crate = _crate_named(resolver, unit, name.name) if scope == NONE and role & Role.TYPE else ()
    return crate or resolver.look_up(unit, name, role)


def _absolute(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """`::name`: a crate, or in the first edition an item of the root."""
    name = terms.last_name(operands[0])
    return _crate_named(resolver, unit, name) or resolver.members(
        Module(modules.crate_root(resolver, unit)), name, role
    )


def _global(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """`use name;`, which would otherwise find itself."""
    name = terms.last_name(operands[0])
    if found := unit.rules.global_name(resolver, unit, name, role):
        return found
    root = modules.crate_root(resolver, unit)
    return _own(resolver, Module(root), name, role) if root is not unit else ()


def _source(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """The module that a `use` names, or else the one that it takes a name from."""
    path = operands[0]
    named = tuple(filter(_is_module, resolver.evaluate(unit, path, Role.TYPE)))
    return named or (resolver.evaluate(unit, path.base, Role.TYPE) if isinstance(path, Member) else ())


def _glob(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """What `use x::*` opens. A module around the file is wrapped, since its private names are visible."""
    return tuple(
        Tuple(((each,),))
        if isinstance(each, Module) and each.unit in resolver.remember(modules.lineage, unit)
        else each
        for each in resolver.evaluate(unit, operands[0], Role.TYPE)
    )


def _configured(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """Conditions, each followed by an expression: the first that holds. If none does, what several agree on."""
    features = cargo.package_of(resolver, unit.path).features
    for condition, option in zip(operands[::2], operands[1::2], strict=True):
        found = resolver.look_up(unit, option, role) if conditions.holds(terms.text_of(condition), features) else ()
        if resolver.values_of(found, role):
            return found
    others = union(resolver.look_up(unit, option, role) for option in operands[1::2]) if len(operands) > 2 else ()
    return others if len(resolver.values_of(others, role)) == 1 else ()


_INTRINSICS: dict[str, Callable[[Resolver, Unit, tuple[Expr, ...], int], Entries]] = {
    "use": _first_segment,
    "absolute": _absolute,
    "global": _global,
    "source": _source,
    "glob": _glob,
    "cfg": _configured,
    "method": selection.method,
    "path": selection.path,
    "qualified": selection.qualified,
    "forwarded": selection.forwarded,
    "into": selection.conversion,
    "associated": inference.with_associated,
    "field": inference.destructured,
    "element": inference.element,
    "flatten": inference.flattened,
    "agreed": inference.agreed,
    "await": inference.awaited,
    "*": inference.pointee,
    "slice": inference.sliced,
    "operator": inference.operated,
    "common": inference.common,
    "annotated": inference.annotated,
    "holding": inference.holding,
}

RULES = RustRules()
