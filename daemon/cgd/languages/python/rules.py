"""How Python is linked.

Invariant: members are looked up in the order of the C3 linearisation, as the interpreter does.
"""

import builtins
import posixpath
from collections.abc import Sequence

from cgd.documents import load_toml
from cgd.facts import Expr, Imported, Member, Role
from cgd.languages.python import distributions, modules
from cgd.semantics.packages import Package
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
from cgd.semantics.values import (
    Class,
    Entries,
    External,
    Found,
    Function,
    Inherited,
    Instance,
    Module,
    Space,
    Tuple,
    Unit,
    Value,
    Values,
    all_external,
    types_of,
    union,
)

# The prelude has these modules' types whose arguments matter.
_MODELLED = {"typing", "typing_extensions", "collections", "collections.abc", "contextlib", "copy", "queue", "asyncio"}
_SAME_AS = {
    "List": "list", "Dict": "dict", "Set": "set", "FrozenSet": "set", "frozenset": "set", "MutableSet": "set",
    "AbstractSet": "set", "Sequence": "list", "MutableSequence": "list", "Deque": "deque", "Mapping": "dict",
    "MutableMapping": "dict", "OrderedDict": "dict", "DefaultDict": "defaultdict", "Collection": "Iterable",
    "AsyncIterable": "AsyncGenerator", "AsyncIterator": "AsyncGenerator", "Iterator": "Generator",
    "AbstractContextManager": "ContextManager", "AbstractAsyncContextManager": "ContextManager",
    "AsyncContextManager": "ContextManager", "Task": "Awaitable", "Future": "Awaitable", "deepcopy": "copy",
}  # fmt: skip
_KEEP_SIGNATURES = {"staticmethod", "classmethod", "abstractmethod", "override", "final", "cache", "contextmanager"}
_BUILTINS = frozenset(dir(builtins))


class PythonRules(Rules):
    constructor = "__init__"
    call_operator = "__call__"
    inherits_declarations = True
    binds_late = True

    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        return resolver.remember(modules.resolve, self, unit.family, posixpath.dirname(unit.path), specifier)

    def package(self, resolver: Resolver, path: str) -> Package | None:
        return distributions.package(posixpath.basename(path), resolver.read(path) or "")

    def manifest_problem(self, name: str, text: str) -> str | None:
        if name == distributions.REQUIREMENTS:
            return None
        try:
            load_toml(text)
        except ValueError as error:
            return f"not valid TOML ({error}), so the source folders that it names are not known"
        return None

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        if name not in _BUILTINS and unit.path:
            return ()
        return resolver.builtin(unit, _SAME_AS.get(name, name)) or (External(name),)

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        if value.name in _MODELLED and not value.depth and (found := resolver.builtin(unit, _SAME_AS.get(name, name))):
            return found
        return super().external_member(resolver, unit, value, name)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if isinstance(value, Space):
            return modules.module_at(resolver, self, posixpath.join(value.name.removeprefix(modules.NAMESPACE), name))
        if type(value) is Module:
            return self._module_members(resolver, value, name, role)
        if name == "__class__" and isinstance(value, Instance):
            return (Class(value.symbol, value.arguments, value.is_this),)
        found = resolver.declared_members(value, name, role)
        if not found and isinstance(value, Inherited | Class | Instance) and hasattr(object, name):
            return (External(f"object.{name}", 2),)
        return found

    def _module_members(self, resolver: Resolver, module: Module, name: str, role: int) -> Entries:
        found = resolver.declared_members(module, name, role)
        folder, _, file_name = module.unit.path.rpartition("/")
        # `from . import name` in a package binds the name to itself, until the submodule is tried.
        if file_name.startswith("__init__.") and (all_external(found) or _imports_own_submodule(found, name)):
            return modules.module_at(resolver, self, posixpath.join(folder, name)) or found
        return found

    def opened_members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        listed = resolver.note(value.unit, "all") if isinstance(value, Module) else None
        if name.startswith("_") if listed is None else f" {name} " not in listed:
            return ()
        if isinstance(value, Module) and listed is None:
            return resolver.declared_members(value, name, role)
        return resolver.members(value, name, role)

    def linearize(self, ancestries: Sequence[Values]) -> Values:
        remaining = [list(ancestry) for ancestry in (*ancestries, [each[0] for each in ancestries if each])]
        ordered: list[Value] = []
        while remaining := [each for each in remaining if each]:
            tails = {_identity(later) for each in remaining for later in each[1:]}
            head = next((each[0] for each in remaining if _identity(each[0]) not in tails), remaining[0][0])
            ordered.append(head)
            remaining = [[other for other in each if _identity(other) != _identity(head)] for each in remaining]
        return tuple(ordered)

    def enforces_parameters(self, resolver: Resolver, function: Function) -> bool:
        """A decorator can put another signature in a function's place."""
        return all(getattr(each, "name", None) in _KEEP_SIGNATURES for each in function.symbol.symbol.decorators)

    def invents_members(self, resolver: Resolver, value: Value) -> bool:
        return not all_external(resolver.declared_members(value, "__getattr__", Role.ANY))

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        first = resolver.evaluate(unit, operands[0])
        match name:
            case "await":
                return union(
                    resolver.values_of(resolver.members(each, "awaited")) for each in first if _is_builtin(each)
                )
            case "narrow":
                return _narrowed(resolver, first, resolver.evaluate(unit, operands[1]))
            case "annotation":
                return types_of(first)
            case "default":  # A default shows a parameter's type, but not which function or class is passed.
                return tuple(each for each in first if isinstance(each, Instance))
            case "or" if all(isinstance(each, Class | External) for each in first):  # A union of types.
                return tuple(
                    each for each in (*first, *resolver.evaluate(unit, operands[1])) if isinstance(each, Class)
                )
            case "or":
                return union(_operator(resolver, unit, each, "__or__") for each in first)
        return union(_subscripted(resolver, unit, each, operands[1:]) for each in first)


def _subscripted(resolver: Resolver, unit: Unit, base: Value, keys: tuple[Expr, ...]) -> Values:
    """`a[b]` is an item, unless `a` is a generic class."""
    if isinstance(base, Class) and base.symbol.symbol.type_parameters:
        return (Class(base.symbol, tuple(resolver.instances(resolver.evaluate(unit, key, Role.TYPE)) for key in keys)),)
    return union(base.items) if isinstance(base, Tuple) else _operator(resolver, unit, base, "__getitem__")


def _operator(resolver: Resolver, unit: Unit, value: Value, method: str) -> Values:
    return resolver.apply(unit, resolver.values_of(resolver.members(value, method, Role.CALLABLE), Role.CALLABLE))


def _imports_own_submodule(found: Entries, name: str) -> bool:
    return all(
        isinstance(entry, Found)
        and isinstance(value := entry.binding.value, Member)
        and value.name == name
        and isinstance(value.base, Imported)
        and _names_package(value.base.specifier, entry.unit.path)
        for entry in found
    )


def _names_package(specifier: str, init_path: str) -> bool:
    return specifier == "." or f"/{posixpath.dirname(init_path)}".endswith("/" + specifier.replace(".", "/"))


def _is_builtin(value: Value) -> bool:
    return isinstance(value, Instance) and value.symbol.is_builtin


def _identity(ancestor: Value) -> object:
    return ancestor.symbol if isinstance(ancestor, Instance) else ancestor


def _narrowed(resolver: Resolver, known: Values, tested: Values) -> Values:
    """A value that is already known to pass a test keeps its own, more exact, type."""
    types = [each.symbol for each in tested if isinstance(each, Instance)]
    passing = tuple(value for value in known if any(resolver.as_ancestor(value, each) for each in types))
    return passing or tested


RULES = PythonRules()
