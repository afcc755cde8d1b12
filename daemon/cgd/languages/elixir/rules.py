"""How Elixir is linked.

Invariant: a call leads to the function with its name and arity. `use` brings in what the used
module's `quote` spells out, and nothing that a macro would have to be run to find.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from cgd.facts import Bound, Call, Edge, Expr, Imported, Is, Literal, Member, Name, Role
from cgd.languages.elixir import names
from cgd.languages.nearness import nearest_published
from cgd.semantics.arguments import Pairing
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Found,
    Function,
    Unit,
    Value,
    Values,
    all_external,
    union,
)


class ElixirRules(Rules):
    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        found = nearest_published(resolver, unit, f"elixir {names.MODULES}", specifier, Role.ANY)
        return resolver.values_of(found[:1]) or (External(specifier),)

    def imported_files(self, resolver: Resolver, value: Value) -> Iterable[Unit]:
        return [value.symbol.unit] if isinstance(value, Class) else []

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        return (External(name),) if name.rpartition("/")[0] in names.KERNEL else ()

    def opened_members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        return _imported(resolver, value.symbol, name) if isinstance(value, Class) else ()

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        """Return what another module can call."""
        if not isinstance(value, Class):
            return ()
        found = _defined(resolver, value.symbol, name)
        return tuple(each for each in found if not (isinstance(each, Found) and each.binding.traits & Bound.PRIVATE))

    def pair(self, function: Function, call: Call) -> Pairing:
        if call.keywords:  # They arrive as one last argument.
            call = replace(call, arguments=(*call.arguments, None), keywords=())
        return super().pair(function, call)

    def derived_edges(self, resolver: Resolver, symbol: Declared) -> Iterable[tuple[int, Declared]]:
        if not symbol.flags & Is.VIRTUAL or symbol.symbol.kind == "callback":
            return []
        module = resolver.symbol_at(symbol.unit, symbol.symbol.parent)
        behaviours = union(_listed(resolver, each, names.BEHAVIOURS) for each in (module, *_quotes(resolver, module)))
        found: Entries = ()
        for name in symbol.symbol.modifiers:
            found += _injected(resolver, module, name)
            for behaviour in behaviours:
                found += resolver.own_members(behaviour, names.callback(name))
        return [(Edge.OVERRIDES, each.symbol) for each in resolver.values_of(found) if isinstance(each, Function)]

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        match name, operands:
            case "remote", (Literal(text=str(arity)), Member() as member):
                modules = resolver.evaluate(unit, member.base)
                return union(_remote(resolver, each, member.name, arity) for each in modules)
            case "local", (holder, Literal(text=str(arity)), Name() as written):
                return _local(resolver, unit, holder, written, arity)
            case "super", (holder, Literal(text=str(arity)), Name() as written):
                wanted = names.function(written.name, arity)
                return union(_injected(resolver, each, wanted) for each in _modules(resolver.evaluate(unit, holder)))
            case "alias", (holder, Imported() as module):
                return _through_used_aliases(resolver, unit, holder, module)
        raise NotImplementedError(name)


def _modules(values: Values) -> tuple[Declared, ...]:
    return tuple(each.symbol for each in values if isinstance(each, Class))


def _listed(resolver: Resolver, holder: Declared, name: str) -> tuple[Declared, ...]:
    return _modules(resolver.values_of(resolver.own_members(holder, name)))


def _subjects(resolver: Resolver, directive: Declared) -> Values:
    return resolver.evaluate(directive.unit, directive.symbol.subject)


# What `use` brings in.


def _quotes_used_by(resolver: Resolver, directive: Declared) -> tuple[Declared, ...]:
    """Return the quotes that one `use` expands to, with those that they use in turn."""
    found: tuple[Declared, ...] = ()
    for module in _modules(_subjects(resolver, directive)):
        quotes = (_listed(resolver, module, names.quoted_by(each)) for each in directive.symbol.modifiers)
        found += next(filter(None, quotes), ())
    return union([found, *(_quotes(resolver, each) for each in found)])


def _quotes(resolver: Resolver, holder: Declared) -> tuple[Declared, ...]:
    return union(resolver.remember(_quotes_used_by, each) for each in _listed(resolver, holder, names.USES))


def _outside_use(resolver: Resolver, holder: Declared, name: str) -> Entries:
    """A module that is used from outside the project may define or import anything."""
    directives = union(_listed(resolver, each, names.USES) for each in (holder, *_quotes(resolver, holder)))
    is_outside = any(isinstance(each, External) for use in directives for each in _subjects(resolver, use))
    return (External(name),) if is_outside else ()


def _injected(resolver: Resolver, holder: Declared, name: str) -> Entries:
    return next(filter(None, (resolver.own_members(each, name) for each in _quotes(resolver, holder))), ())


def _defined(resolver: Resolver, holder: Declared, name: str) -> Entries:
    return resolver.own_members(holder, name) or _injected(resolver, holder, name)


def _through_used_aliases(resolver: Resolver, unit: Unit, holder: Expr, module: Imported) -> Entries:
    first, dot, rest = module.specifier.partition(".")
    for user in _modules(resolver.evaluate(unit, holder)):
        for entry in _injected(resolver, user, names.alias(first)):
            if isinstance(entry, Found) and isinstance(entry.binding.value, Imported):
                return resolver.evaluate(unit, Imported(entry.binding.value.specifier + dot + rest))
    return resolver.evaluate(unit, module)


# Calls.


def _imported(resolver: Resolver, directive: Declared, name: str) -> Entries:
    """Look up a function through an `import`, whose modifiers are `only` or `except`, and then the names."""
    how, *listed = directive.symbol.modifiers
    if (name in listed) != (how == "only") or (how == "except" and name.startswith("_")):
        return ()
    return union(resolver.members(each, name, Role.CALLABLE) for each in _subjects(resolver, directive))


def _local(resolver: Resolver, unit: Unit, holder: Expr, written: Name, arity: str) -> Entries:
    name, modules = names.function(written.name, arity), _modules(resolver.evaluate(unit, holder))
    if own := union(_defined(resolver, each, name) for each in modules):
        return own
    found = resolver.look_up(unit, Name(name, written.scope), Role.CALLABLE)
    if not all_external(found):
        return found
    for module in modules:
        for directive in union(_listed(resolver, each, names.IMPORTS) for each in _quotes(resolver, module)):
            if not all_external(imported := _imported(resolver, directive, name)):
                return imported
            found = found or imported
        found = found or _outside_use(resolver, module, name) or _miscounted(resolver, module, written.name)
    return found


def _remote(resolver: Resolver, module: Value, name: str, arity: str) -> Entries:
    if found := resolver.members(module, names.function(name, arity), Role.CALLABLE):
        return found
    if not isinstance(module, Class) or _defined(resolver, module.symbol, names.function(name, arity)):
        return ()
    if name in ("__struct__", "__info__", "module_info"):
        return (External(name),)
    return _outside_use(resolver, module.symbol, name) or _miscounted(resolver, module.symbol, name)


def _miscounted(resolver: Resolver, module: Declared, name: str) -> Entries:
    """Return a wholly known module's only function of a name, so that a call of the wrong arity is found broken."""
    if resolver.own_members(module, names.USES) or resolver.own_members(module, names.DYNAMIC):
        return ()
    namesakes = resolver.own_members(module, name)
    return namesakes if len(namesakes) == 1 and not module.flags & Is.HIDDEN else ()


RULES = ElixirRules()
