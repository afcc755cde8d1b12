"""What a name at file or namespace level means to one file.

Invariant: a file sees its own declarations and those of headers. Only a header sees a source
file's, and only if that includes it. Files are chosen by their paths before any is loaded.
"""

from collections.abc import Iterable

from cgd.facts import NONE, Is, Literal, Name, Role, Symbol, space_name
from cgd.languages.c import includes
from cgd.languages.c.conditions import Build, number_in
from cgd.languages.c.includes import best, is_foreign, is_header, remoteness
from cgd.languages.c.standard import is_standard
from cgd.languages.c.vocabulary import CONDITION, DECLARED, FAMILY, LINKED, PROTOTYPE, Standing, standing_of
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Found, Unit

_MOST_LOADED = 8
_MOST_ALIASES = 4


def space(sort: str, namespace: str = "") -> str:
    return space_name(FAMILY, sort + namespace, "")


def symbol_of(resolver: Resolver, entry: Found) -> Symbol | None:
    return None if entry.binding.symbol == NONE else resolver.symbol_at(entry.unit, entry.binding.symbol).symbol


def published(resolver: Resolver, paths: Iterable[str], in_space: str, name: str, role: int) -> list[Found]:
    units = filter(None, map(resolver.unit, paths))
    entries = (entry for unit in units for entry in resolver.published_by(unit, in_space, name, role))
    return [entry for entry in entries if isinstance(entry, Found)]


def _headers(resolver: Resolver, in_space: str, name: str) -> tuple[str, ...]:
    return tuple(filter(is_header, resolver.publisher_paths(in_space, name)))


def headers_with(resolver: Resolver, in_space: str, name: str) -> tuple[str, ...]:
    return resolver.remember(_headers, in_space, name)


def visible(resolver: Resolver, unit: Unit, namespace: str, name: str, role: int) -> tuple[Found, ...]:
    """Return the declarations of a name in a namespace that a file means."""
    in_space = space(DECLARED, namespace)
    paths = resolver.publisher_paths(in_space, name)
    if not paths:
        return ()
    own = published(resolver, [unit.path], in_space, name, role) if unit.published_scopes(name) else []
    overloads = unit.language != "c" and bool(role & Role.CALLABLE)
    needs_proof = not namespace and is_standard(name)
    if own and (len(paths) == 1 or not (overloads or _is_fallback(resolver, own))):
        found = own
    elif len(paths) == 1 and is_header(paths[0]) and not needs_proof and not is_foreign(unit.path, paths[0]):
        found = published(resolver, paths, in_space, name, role)
    else:
        found = own + _included(resolver, unit, in_space, name, role, overloads)
        if not found and not needs_proof:
            found = _unproven(resolver, unit, in_space, name, role) or _of_includer(
                resolver, unit, in_space, name, role
            )
    if needs_proof:  # A stand-in for the systems that lack it.
        found = [each for each in found if not _standing(resolver, each)]
    elif len(found) == 1 and not own and _replaces_elsewhere(resolver, found[0]):
        return ()
    return tuple(found) if len(found) < 2 else _preferred(resolver, found, overloads)


def standing(resolver: Resolver, unit: Unit, symbol: Symbol) -> int:
    """Return how likely a symbol is to be built, given the macros of its file's nearest headers."""
    condition = next((each for each in symbol.modifiers if each.startswith(CONDITION)), None)
    holds = () if condition is None else resolver.remember(_holds, unit, condition.removeprefix(CONDITION))
    if not holds:
        return standing_of(symbol)
    return Standing.BUILT if holds[0] else max(standing_of(symbol), Standing.OPTIONAL)


def _holds(resolver: Resolver, unit: Unit, condition: str) -> tuple[bool]:
    def value_of(name: str, aliases: int = 0) -> int | None:
        headers = headers_with(resolver, space(DECLARED), name)
        included = [each for each in headers if each != unit.path and each in includes.reach(resolver, unit)]
        for entry in published(resolver, included, space(DECLARED), name, Role.CALLABLE):
            symbol, value = symbol_of(resolver, entry), entry.binding.value
            if symbol and symbol.kind == "macro" and not standing(resolver, entry.unit, symbol):
                if isinstance(value, Name) and aliases < _MOST_ALIASES:
                    meant = value_of(value.name, aliases + 1)
                    return 1 if meant is None else meant
                return number_in(value.text or "") if isinstance(value, Literal) else 1
        return None

    return (Build(unit.language, value_of).standing(condition) == Standing.BUILT,)


def _standing(resolver: Resolver, entry: Found) -> int:
    symbol = symbol_of(resolver, entry)
    return standing(resolver, entry.unit, symbol) if symbol else 0


def _replaces_elsewhere(resolver: Resolver, entry: Found) -> bool:
    """Whether it is a macro that stands in, on another platform, for what this one has of its own."""
    symbol = symbol_of(resolver, entry)
    return symbol is not None and symbol.kind == "macro" and standing_of(symbol) == Standing.FOREIGN


def _is_fallback(resolver: Resolver, own: list[Found]) -> bool:
    return all((symbol := symbol_of(resolver, each)) and standing_of(symbol) for each in own)


def _included(resolver: Resolver, unit: Unit, in_space: str, name: str, role: int, overloads: bool) -> list[Found]:
    """Return the declarations in included files, nearest first."""
    direct = includes.included_by(resolver, unit)
    paths = resolver.publisher_paths(in_space, name)
    near = [path for path in direct if path in paths]
    found = published(resolver, near, in_space, name, role)
    others = [path for path in headers_with(resolver, in_space, name) if path not in near and path != unit.path]
    if not others or (found and not overloads and not _is_fallback(resolver, found)):
        return found
    steps = includes.reach(resolver, unit)
    further = sorted((path for path in others if path in steps), key=steps.__getitem__)
    return found + published(resolver, further, in_space, name, role)


def _unproven(resolver: Resolver, unit: Unit, in_space: str, name: str, role: int) -> list[Found]:
    """Return the declarations in the nearest headers, if those agree."""
    headers = [each for each in headers_with(resolver, in_space, name) if not is_foreign(unit.path, each)]
    headers = best(headers, lambda path: remoteness(unit.path, path))
    found = published(resolver, headers, in_space, name, role) if len(headers) <= _MOST_LOADED else []
    found = best(found, lambda each: _standing(resolver, each))
    symbols = [symbol_of(resolver, each) for each in found]
    agree = all(not each or PROTOTYPE in each.modifiers or each.kind == "type" for each in symbols)
    return found if agree or len({each.unit for each in found}) == 1 else []


def _of_includer(resolver: Resolver, unit: Unit, in_space: str, name: str, role: int) -> list[Found]:
    """A header may be a fragment of code that uses what the one file around it declares."""
    paths = resolver.publisher_paths(in_space, name)
    if not is_header(unit.path) or len(paths) > _MOST_LOADED:
        return []
    sources = filter(None, (resolver.unit(path) for path in paths if not is_header(path)))
    around = [each.path for each in sources if unit.path in includes.included_by(resolver, each)]
    return published(resolver, around, in_space, name, role) if len(around) == 1 else []


def _preferred(resolver: Resolver, found: list[Found], overloads: bool) -> tuple[Found, ...]:
    """Keep one declaration, or all the overloads. A macro comes before a function, and that before a type."""
    pairs = [(entry, symbol_of(resolver, entry)) for entry in found]
    functions = [entry for entry, symbol in pairs if not symbol or symbol.flags & Is.OVERLOAD]
    entry = min(pairs, key=lambda pair: (_standing(resolver, pair[0]), _precedence(pair[1])))[0]
    return tuple(functions) if overloads and entry in functions else (entry,)


def _precedence(symbol: Symbol | None) -> tuple[bool, bool, bool]:
    if symbol is None:
        return True, False, True
    is_declaration = PROTOTYPE in symbol.modifiers or symbol.kind == "type"
    return symbol.kind != "macro", bool(symbol.flags & Is.TYPE), is_declaration


def linked(resolver: Resolver, unit: Unit, namespace: str, name: str, role: int) -> list[Found]:
    """Return the definitions of a name in the project; of many, only those in the nearest files."""
    return nearest_published(resolver, unit, space(LINKED, namespace), name, role)


def nearest_published(resolver: Resolver, unit: Unit, in_space: str, name: str, role: int) -> list[Found]:
    paths = resolver.publisher_paths(in_space, name)
    if len(paths) > _MOST_LOADED:
        paths = tuple(sorted(paths, key=lambda path: (path != unit.path, remoteness(unit.path, path)))[:_MOST_LOADED])
    return published(resolver, paths, in_space, name, role)
