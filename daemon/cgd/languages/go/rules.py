"""How Go is linked.

Invariant: every expression has the static type that the compiler gives it, so a call on an
interface leads to the interface's method, and `overrides` leads on to the implementations.
"""

from collections.abc import Iterable

from cgd.facts import Edge, Expr, Generic, Is, Literal, Name, Role, Symbol
from cgd.languages.go import builds, interfaces, members, modules, names, packages
from cgd.languages.go.names import Operation
from cgd.semantics.packages import Package
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Found,
    Function,
    Instance,
    Module,
    Space,
    Unit,
    Value,
    Values,
    union,
)

_BUILTIN_FUNCTIONS = frozenset((
    "append", "cap", "clear", "close", "complex", "copy", "delete", "imag", "len", "make", "max", "min", "new", "panic",
    "print", "println", "real", "recover",
))  # fmt: skip
_PREDECLARED_TYPES = frozenset(("any", "comparable", "error"))


class GoRules(Rules):
    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        if not unit.path or specifier == "C":
            return (External(specifier),)
        return resolver.remember(_imported, packages.folder_of(unit), specifier)

    def package(self, resolver: Resolver, path: str) -> Package | None:
        return modules.package(resolver.read(path) or "")

    def manifest_problem(self, name: str, text: str) -> str | None:
        return modules.problem(name, text)

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        found = packages.beside(resolver, unit, name) if unit.path else ()
        if found and not packages.is_test(unit):
            found = tuple([each for each in found if not packages.is_test(each.unit)])
        if name in _BUILTIN_FUNCTIONS or name in _PREDECLARED_TYPES:
            # A stand-in for older releases of Go hides nothing from the files of other builds.
            build = packages.build_of(resolver, unit)
            found = tuple([each for each in found if packages.is_in(resolver, each.unit, build)])
            return found or resolver.builtin(unit, name) or (External(name),)
        if name in names.BASIC_TYPES:
            return found or resolver.builtin(unit, name)
        return found or self._imported_as(resolver, unit, name)

    def _imported_as(self, resolver: Resolver, unit: Unit, name: str) -> Values:
        """Find a package whose name is not the last part of its path."""
        for path in (resolver.note(unit, "imports") or "").split():
            for package in self.resolve_import(resolver, unit, path):
                if isinstance(package, Space):
                    if name == packages.name_of(package):
                        return (package,)
                elif name in (names.usual_name(path), path.rpartition("/")[2]):
                    return (package,)
        return ()

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if isinstance(value, Space):
            return resolver.remember(packages.declared, value, name, builds.DEFAULT) if names.is_exported(name) else ()
        if isinstance(value, Instance):
            return resolver.remember(members.select, value, name)
        if not isinstance(value, Class):
            return ()
        # `T.Method` takes its receiver as its first argument.
        found = union(resolver.members(each, name, role) for each in resolver.instances((value,)))
        return tuple(Found(e.unit, e.binding, value, e.variables) if isinstance(e, Found) else e for e in found)

    def opened_members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        return resolver.members(value, name, role) if names.is_exported(name) else ()

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        whole = f"{value.name}.{name}"
        if not value.depth:
            return resolver.builtin(unit, names.in_prelude(whole)) or (External(whole),)
        return (External(whole, 2),) if value.depth == 1 or names.is_self_contained(value.name) else ()

    def external_result(self, callee: External) -> Values:
        """A dependency's function may be generic, and so give back anything; a method cannot be."""
        package, dot, _ = callee.name.rpartition(".")
        if dot and names.is_self_contained(callee.name) and (callee.depth or names.is_standard(package)):
            return (External(f"{callee.name}()", 1),)
        return ()

    def as_function(self, resolver: Resolver, value: Value) -> Values:
        return tuple(each for each in members.core(resolver, value) if isinstance(each, Function | External))

    def definitions(self, resolver: Resolver, unit: Unit, symbol: Declared) -> Iterable[Declared]:
        """From a file of another build, such as one for Windows, an edge leads to that build's namesake."""
        build = builds.nearest_build(builds.constraint_of(unit.path, unit.facts.notes.get("build")))
        if build is builds.DEFAULT or symbol.is_builtin or symbol.symbol.parent != 0:
            return (symbol,)
        if packages.is_in(resolver, symbol.unit, build):
            return (symbol,)
        name, container = symbol.symbol.name, symbol.symbol.container
        package = packages.package_of(resolver, symbol.unit)
        found = resolver.remember(
            packages.declared, package, names.method_of(container, name) if container else name, build
        )
        built = [each for each in found if packages.is_in(resolver, each.unit, build)]
        return [resolver.symbol_at(each.unit, each.binding.symbol) for each in built] or (symbol,)

    def may_derive_edges(self, symbol: Symbol) -> bool:
        return bool(symbol.flags & (Is.TYPE | Is.UNBOUND))

    def derived_edges(self, resolver: Resolver, symbol: Declared) -> Iterable[tuple[int, Declared]]:
        if symbol.flags == Is.TYPE and not _is_interface(resolver, symbol):
            return [(Edge.IMPLEMENTS, each) for each in resolver.remember(interfaces.implemented, symbol)]
        if not symbol.flags & Is.UNBOUND:
            return ()
        receiver = Name(symbol.symbol.container or "")
        return [
            (Edge.OVERRIDES, each)
            for owner in resolver.evaluate(symbol.unit, receiver, Role.TYPE)
            if isinstance(owner, Class)
            for table in resolver.remember(interfaces.overridden, owner.symbol)
            for each in table.get(symbol.symbol.name, ())
        ]

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        if name == Operation.CONTAINER:
            entries = resolver.look_up(unit, operands[0], role)
            return tuple(each for each in entries if isinstance(each, Found) and not each.defines)
        values = resolver.evaluate(unit, operands[0])
        match name:
            case Operation.KEY:
                return _key(resolver, unit, values, operands[1])
            case Operation.FILES:
                return union(_files(resolver, unit, each, operands[1:]) for each in values if isinstance(each, Space))
            case Operation.ARITHMETIC:
                return _arithmetic(resolver, unit, operands)
            case Operation.GENERIC_TYPE:
                return tuple(External(e.name + names.GENERIC) if isinstance(e, External) else e for e in values)
            case Operation.RECEIVER_PARAMETER:
                return union(_type_parameter(resolver, each, operands[1]) for each in values)
            case Operation.INDEXED if any(isinstance(each, Class | Function) for each in values):
                return resolver.evaluate(unit, Generic(operands[0], operands[1:]))
            case Operation.INDEXED if any(isinstance(each, External) for each in values):
                return tuple(External(e.name + names.GENERIC) for e in values if isinstance(e, External))
        return union(_held(resolver, each, name) for each in values)


def _imported(resolver: Resolver, importer: str, path: str) -> Values:
    for folder in modules.locate(resolver, importer, path):
        # What `unsafe` declares is only there to be documented.
        is_outside = folder is None or path == "unsafe"
        return (External(path),) if is_outside else resolver.remember(packages.package_in, folder)
    return ()


def _is_interface(resolver: Resolver, symbol: Declared) -> bool:
    shapes = members.underlying(resolver, Instance(symbol))
    return any(isinstance(each, Instance) and each.symbol.flags & Is.INTERFACE for each in shapes)


def _held(resolver: Resolver, value: Value, operation: str) -> Values:
    if isinstance(value, Function) and not value.symbol.flags & Is.HIDDEN and operation == Operation.ELEMENT:
        return (value,)  # `Map[int]`, named but not called.
    return members.contents(resolver, value)[operation != Operation.RANGE_FIRST]


def _key(resolver: Resolver, unit: Unit, literals: Values, key: Expr) -> Entries:
    for shape in union(members.core(resolver, each) for each in literals):
        if isinstance(shape, Instance) and isinstance(key, Name):
            if shape.symbol.is_builtin:
                return resolver.look_up(unit, key, Role.VALUE)
            return resolver.own_members(shape.symbol, key.name)
    return ()


def _files(resolver: Resolver, unit: Unit, package: Space, used: tuple[Expr, ...]) -> Values:
    """Return the files that declare the names that an importer uses; if it uses none, all that are built."""
    build = packages.build_of(resolver, unit)
    spelt = [each.text for each in used if isinstance(each, Literal)]
    files = [each.unit for name in spelt for each in resolver.remember(packages.declared, package, name, build)]
    return tuple(map(Module, files or packages.built_files(resolver, packages.folder_of_package(package))))


def _arithmetic(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...]) -> Values:
    """An untyped constant takes the type of the other operand."""
    values: Values = ()
    for operand in operands:
        values = resolver.evaluate(unit, operand)
        if any(isinstance(each, Instance) and not each.symbol.is_builtin for each in values):
            break
    return values


def _type_parameter(resolver: Resolver, owner: Value, place: Expr) -> Values:
    if not isinstance(owner, Class) or not isinstance(place, Literal):
        return ()
    listed = owner.symbol.symbol.type_parameters[int(place.text or 0) :]
    return resolver.evaluate(owner.symbol.unit, listed[0], Role.TYPE) if listed else ()


RULES = GoRules()
