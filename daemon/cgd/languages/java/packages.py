"""Names that a file does not declare: imports, its package, `java.lang`.

Invariant: a qualified name means the project's type if there is one, else the prelude's, else
something outside. A package is an `External` too, since it is known only by the types in it.
"""

from cgd.facts import Role, space_name
from cgd.languages.java import modules
from cgd.languages.java.words import ON_DEMAND, PACKAGE, STATIC_IMPORT
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Entries, External, Found, Module, Space, Unit, Values, all_external, union


def type_in(resolver: Resolver, unit: Unit, package: str, name: str) -> Entries:
    """Return a top-level type. If it is not known which of several is meant, a value with no members."""
    found = resolver.members(Space(space_name(unit.family, package, unit.path), unit.rules), name, Role.TYPE)
    if len(found) > 1:
        found = tuple(modules.visible(resolver, unit.path, [each for each in found if isinstance(each, Found)]))
        return found if len(found) == 1 else (Space("", unit.rules),)
    if found or not package.startswith("java."):
        return found or _file_class(resolver, package, name)
    return tuple(
        each
        for each in resolver.builtin(unit, name, Role.TYPE)
        if isinstance(each, Found) and _qualified_name(resolver, each) == f"{package}.{name}"
    )


def _file_class(resolver: Resolver, package: str, name: str) -> Entries:
    """The top level of Kotlin's `Prices.kt` is the class `PricesKt`."""
    if not name.endswith("Kt"):
        return ()
    spellings = dict.fromkeys((f"{name[:-2]}.kt", f"{name[0].lower()}{name[1:-2]}.kt"))
    units = filter(None, (resolver.unit(path) for each in spellings for path in resolver.files_named(each)))
    return tuple(Module(each) for each in units if (resolver.note(each, PACKAGE) or "") == package)[:1]


def _qualified_name(resolver: Resolver, entry: Found) -> str:
    return resolver.symbol_at(entry.unit, entry.binding.symbol).symbol.modifiers[0]


def resolve(resolver: Resolver, unit: Unit, qualified: str) -> Values:
    """Return the type or package that an import names."""
    names = qualified.split(".")
    # Package names are lower case by convention only, so the conventional reading is merely tried first.
    for place in sorted(range(1, len(names)), key=lambda place: not names[place][:1].isupper()):
        found = resolver.values_of(type_in(resolver, unit, ".".join(names[:place]), names[place]), Role.TYPE)
        if found:
            for nested in names[place + 1 :]:
                found = resolver.values_of(resolver.members(found[0], nested, Role.TYPE), Role.TYPE) if found else ()
            return found if not all_external(found) else (External(qualified),)
    return (External(qualified),)


def global_name(resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
    if not unit.path:
        return resolver.builtin(unit, name, role) or (External(name),)
    imported = _static_members(resolver, unit, name, name, role)
    if imported and (role == Role.CALLABLE or not all_external(imported)):
        return imported
    if imported:
        return (External(f"{_listed(resolver, unit, STATIC_IMPORT + name)[0]}.{name}"),)
    if role == Role.CALLABLE:
        return _static_members(resolver, unit, "*", name, role)
    if found := type_in(resolver, unit, resolver.note(unit, PACKAGE) or "", name):
        return found
    for each in _listed(resolver, unit, ON_DEMAND):
        if found := supplied_by(resolver, unit, each, name):
            return found
    if not all_external(found := _static_members(resolver, unit, "*", name, role)):
        return found
    return type_in(resolver, unit, "java.lang", name) or (External(name),)


def supplied_by(resolver: Resolver, unit: Unit, imported: str, name: str) -> Entries:
    """Return the type that an on-demand import of a package, or of a type's members, gives for a name."""
    owners = resolver.remember(resolve, unit, imported)
    if owners and isinstance(owners[0], Class):
        nested = resolver.members(owners[0], name, Role.TYPE)
        return () if all_external(nested) else nested
    return tuple(each for each in type_in(resolver, unit, imported, name) if _is_exported(resolver, each))


def _is_exported(resolver: Resolver, entry: object) -> bool:
    if not isinstance(entry, Found) or not entry.unit.path:
        return True
    is_file_class = entry.binding.symbol == 0
    return is_file_class or "public" in resolver.symbol_at(entry.unit, entry.binding.symbol).symbol.modifiers


def _listed(resolver: Resolver, unit: Unit, key: str) -> list[str]:
    return (resolver.note(unit, key) or "").split()


def _static_members(resolver: Resolver, unit: Unit, imported: str, name: str, role: int) -> Entries:
    owners = union(resolver.remember(resolve, unit, each) for each in _listed(resolver, unit, STATIC_IMPORT + imported))
    found = union(resolver.members(owner, name, role) for owner in owners)
    found = tuple(each for each in found if not isinstance(each, Found) or _is_importable(resolver, each))
    if role == Role.CALLABLE or all_external(found):
        return found
    return tuple(each for each in found if isinstance(each, Found))[:1]


def _is_importable(resolver: Resolver, entry: Found) -> bool:
    words = resolver.symbol_at(entry.unit, entry.binding.symbol).symbol.modifiers
    return "private" not in words and ("static" in words or bool(entry.binding.roles & Role.TYPE))
