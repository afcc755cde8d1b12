"""Ruby's look-up of constants and methods.

Invariant: both follow the interpreter's order. A constant is sought in the modules written around
it, then in the innermost one's ancestors, then at the top. A method is sought in what a class
prepends, the class, what it includes (the last first), and its superclass.
"""

import re
from typing import NamedTuple

from cgd.facts import Expr, Name, Role
from cgd.languages import language_named
from cgd.languages.nearness import nearest, nearest_published, published_in
from cgd.languages.ruby import names
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Declared, Entries, Entry, External, Found, Instance, Unit, Value, Values, union

_TEST_FOLDER = re.compile(r"(?:^|/)(?:spec|test|features)/")
_PATCHES = re.compile(r"(?:^|/)(?:initializers|core_ext|\w*patches)/|\.rake$")


class Side(NamedTuple):
    """The instance methods of a class or module, or its own."""

    symbol: Declared
    static: bool = False

    @property
    def space(self) -> str:
        return method_space(full_name(self.symbol), static=self.static)


Chain = tuple[Side | External, ...]


def full_name(symbol: Declared) -> str:
    return symbol.symbol.modifiers[0]


def method_space(owner: str, *, static: bool = False) -> str:
    return f"ruby {names.methods_of(owner, static=static)}"


# Ancestors.


def chain(resolver: Resolver, side: Side) -> Chain:
    """Return where a method is sought, in order, short of what all objects have."""
    return resolver.remember(_chain, side)


def _chain(resolver: Resolver, side: Side) -> Chain:
    inherited = _inherited(resolver, side)
    included = _mixed_in(resolver, side, names.INCLUDED)
    if side.static:
        for module in _mixed_in(resolver, Side(side.symbol), names.INCLUDED):
            included += _mixed_in(resolver, module, names.EXTENDS_INCLUDER) if isinstance(module, Side) else ()
    # A module that is already further up stays there.
    seen, ordered = set(), []
    for each in reversed((*_mixed_in(resolver, side, names.PREPENDED), side, *included, *inherited)):
        if (key := each.space if isinstance(each, Side) else each) not in seen:
            seen.add(key)
            ordered.append(each)
    return tuple(reversed(ordered))


def _inherited(resolver: Resolver, side: Side) -> Chain:
    symbol = side.symbol
    written = nearest_published(resolver, symbol.unit, Side(symbol).space, names.SUPERCLASS, Role.TYPE)
    if not written:
        return (External(full_name(symbol)),) if full_name(symbol) in names.CORE_TYPES else ()
    return _chains(resolver, resolver.values_of(written, Role.TYPE)[:1] or (External(),), static=side.static)


def _mixed_in(resolver: Resolver, side: Side, how: str) -> Chain:
    modules = resolver.values_of(from_all_parts(resolver, side, how), Role.TYPE)
    return _chains(resolver, modules[::-1], static=False)


def _chains(resolver: Resolver, types: Values, *, static: bool) -> Chain:
    found: Chain = ()
    for each in types:
        if isinstance(each, Class):
            found += chain(resolver, Side(each.symbol, static))
        elif isinstance(each, External) and each.name not in ("Object", "BasicObject"):
            found += (each,)
    return found


def from_all_parts(resolver: Resolver, side: Side, name: str) -> Entries:
    """Gather what every opening of a class adds, bar the openings in other files that are tests."""
    unit = side.symbol.unit
    paths, is_test = resolver.publisher_paths(side.space, name), language_named(unit.language).is_test
    chosen = [path for path in paths if path == unit.path or not is_test(path)] or nearest(paths, unit)
    return published_in(resolver, chosen, side.space, name, Role.ANY)


# Methods.


def method(resolver: Resolver, ancestors: Chain, name: str, receiver: Value) -> Entries:
    """Return the first of the project's methods by a name."""
    for side in ancestors:
        if isinstance(side, Side):
            if found := nearest_published(resolver, side.symbol.unit, side.space, name, Role.CALLABLE):
                return received_by(found, receiver)
        elif name in names.STANDARD_MIXINS.get(side.name, ()):
            return (External(f"{side.name}.{name}", 2),)
    return ()


def received_by(entries: Entries, receiver: Value) -> Entries:
    return tuple(Found(each.unit, each.binding, receiver) for each in entries if isinstance(each, Found))


def added_to(resolver: Resolver, unit: Unit, core_types: tuple[str, ...], name: str) -> Entries:
    """Return a method that the project adds to the instances of a built-in class."""
    for owner in core_types:
        if found := nearest_published(resolver, unit, method_space(owner), name, Role.CALLABLE):
            return found
    return ()


def top_level_method(resolver: Resolver, unit: Unit, name: str) -> Entries:
    """Return a method written outside any class: in this file, in one that it requires, or in its tests' support."""
    space = method_space(names.TOP)
    paths = resolver.publisher_paths(space, name)
    if not paths:
        return ()
    specifiers = (resolver.note(unit, "requires") or "").splitlines()
    required = [each for specifier in specifiers for each in unit.rules.resolve_import(resolver, unit, specifier)]
    loaded = {unit.path, *(file.path for each in required for file in unit.rules.imported_files(resolver, each))}
    chosen = [path for path in paths if path in loaded]
    if not chosen and _TEST_FOLDER.search(unit.path):
        chosen = [path for path in paths if "/support/" in path and unit.path.startswith(path.split("support/")[0])]
    return published_in(resolver, nearest(chosen, unit), space, name, Role.CALLABLE)


def included_at_top(resolver: Resolver, unit: Unit, name: str) -> Entries:
    """Return the method of a module that is included everywhere, or in RSpec's examples, if only one has it."""
    modules = union(resolver.remember(_included_at_top, unit, how) for how in (names.INCLUDED, names.IN_EXAMPLES))
    found = union(
        method(resolver, chain(resolver, each), name, Instance(each.symbol))
        for each in modules
        if isinstance(each, Side)
    )
    return found if len(found) == 1 else ()


# Constants.


def constant(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], is_mixin: bool) -> Entries:
    """Look up the last operand from the modules that the others are, innermost first."""
    *around, written = operands
    assert isinstance(written, Name)
    nesting = [each.symbol for module in around for each in resolver.evaluate(unit, module) if isinstance(each, Class)]
    ancestors: Chain = ()
    if nesting:  # A mixin's name cannot wait for the ancestors that it is to be one of.
        ancestors = _inherited(resolver, Side(nesting[0])) if is_mixin else chain(resolver, Side(nesting[0]))
    owners = [*map(full_name, nesting), *_names_of(ancestors), names.TOP]
    found = first_constant(resolver, unit, owners, written.name)
    if not found and (nesting or not is_mixin):
        found = first_constant(
            resolver, unit, _names_of(resolver.remember(_included_at_top, unit, names.INCLUDED)), written.name
        )
    is_outside = not found or (not is_mixin and _is_only_patched(resolver, found[0]))
    return (External(written.name),) if is_outside else found


def _is_only_patched(resolver: Resolver, entry: Entry) -> bool:
    """Whether a top-level module is a dependency's, which the project merely reopens."""
    if not isinstance(entry, Found) or not _PATCHES.search(entry.unit.path) or _kind_of(resolver, entry) != "module":
        return False
    name = full_name(resolver.symbol_at(entry.unit, entry.binding.symbol))
    paths = resolver.publisher_paths(f"ruby {names.constants_of(names.TOP)}", name)
    return bool(paths) and all(_PATCHES.search(path) and not _is_named_after(path, name) for path in paths)


def _included_at_top(resolver: Resolver, unit: Unit, how: str) -> Chain:
    """An `include` outside any class is into `Object`. That of a test's helper holds for the tests alone."""
    space, is_test = method_space(names.TOP), language_named(unit.language).is_test
    paths = [
        path
        for path in resolver.publisher_paths(space, how)
        if path == unit.path or (is_test(unit.path) if is_test(path) else "lib/" in path)
    ]
    modules = resolver.values_of(published_in(resolver, paths, space, how, Role.ANY), Role.TYPE)
    return tuple(Side(each.symbol) for each in reversed(modules) if isinstance(each, Class))


def constant_in(resolver: Resolver, symbol: Declared, name: str) -> Entries:
    if own := first_constant(resolver, symbol.unit, [full_name(symbol)], name):
        return own
    ancestors = chain(resolver, Side(symbol))
    return first_constant(resolver, symbol.unit, _names_of(ancestors), name)


def _names_of(ancestors: Chain) -> list[str]:
    return [full_name(each.symbol) for each in ancestors if isinstance(each, Side)]


def first_constant(resolver: Resolver, unit: Unit, owners: list[str], name: str) -> Entries:
    for owner in owners:
        space = f"ruby {names.constants_of(owner)}"
        if homes := resolver.remember(_homes, space, name):
            own = resolver.published_by(unit, space, name, Role.VALUE)
            if own and _kind_of(resolver, own[0]) != "module":
                return own[:1]
            return published_in(resolver, nearest(homes, unit)[:1], space, name, Role.VALUE)[:1]
        if resolver.publisher_paths(f"ruby {names.NAMESPACES}", names.joined(owner, name)):
            return (External(names.joined(owner, name)),)
    return ()


def _kind_of(resolver: Resolver, entry: Entry) -> str:
    assert isinstance(entry, Found)
    return resolver.symbol_at(entry.unit, entry.binding.symbol).symbol.kind


def _homes(resolver: Resolver, space: str, name: str) -> tuple[str, ...]:
    """Return the files that open a constant: if any is named after it, only those."""
    paths = resolver.publisher_paths(space, name)
    return tuple(path for path in paths if _is_named_after(path, name)) or paths


def _is_named_after(path: str, name: str) -> bool:
    return path.rpartition("/")[2].replace("_", "") == f"{name.lower().replace('_', '')}.rb"
