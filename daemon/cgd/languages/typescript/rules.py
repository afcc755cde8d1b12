"""How TypeScript and JavaScript are linked.

Invariant: a call leads to the member of the receiver's declared type. That one type has the shape
of another links nothing.
"""

from collections.abc import Callable, Iterable

from cgd.facts import NONE, Edge, Expr, Is, Role, Symbol, space_name
from cgd.languages.typescript import kits, manifests, modules
from cgd.languages.typescript.globals import GLOBAL_NAMES, OBJECT_MEMBERS
from cgd.languages.typescript.vocabulary import (
    CALL,
    COMMONJS,
    CONSTRUCT,
    CONSTRUCTOR,
    EXTENSIONS,
    GLOBALS,
    INDEX,
    OWN_EXPORTS,
    STATIC,
    WHOLE_EXPORT,
)
from cgd.semantics.packages import Package
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Fit, Rules
from cgd.semantics.values import (
    EXTERNAL,
    Class,
    Declared,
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
    union,
)

_FAMILY = "javascript"
_FUNCTION_MEMBERS = frozenset({"call", "apply", "bind", "name", "length"})
_SAME_AS = {
    "ReadonlyArray": "Array", "ArrayLike": "Array", "ReadonlyMap": "Map", "WeakMap": "Map", "ReadonlySet": "Set",
    "WeakSet": "Set", "PromiseLike": "Promise", "AsyncIterable": "Iterable", "Iterator": "Generator",
    "IterableIterator": "Generator", "AsyncIterator": "Generator", "AsyncIterableIterator": "Generator",
    "AsyncGenerator": "Generator", "Required": "Partial", "Readonly": "Partial", "NonNullable": "Partial",
    "Pick": "Partial", "Omit": "Partial", "Exclude": "Partial", "Extract": "Partial", "NoInfer": "Partial",
}  # fmt: skip
_LIBRARIES = {
    "react": "react", "preact/hooks": "react", "preact/compat": "react", "vue": "vue", "pinia": "vue",
    "svelte/store": "svelte",
}  # fmt: skip
_LIBRARY_SAME_AS = {
    "FunctionComponent": "FC", "MutableRefObject": "RefObject", "ComputedRef": "Ref", "ShallowRef": "Ref",
    "shallowRef": "ref", "Writable": "Readable", "readable": "writable",
}  # fmt: skip


class TypeScriptRules(Rules):
    constructor = CONSTRUCTOR
    call_operator = CALL
    inherits_declarations = True
    binds_late = True

    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        return modules.resolve(resolver, unit, specifier)

    def package(self, resolver: Resolver, path: str) -> Package | None:
        return manifests.published_package(manifests.manifest(resolver, path))

    def manifest_problem(self, name: str, text: str) -> str | None:
        try:
            manifests.parse(text)
        except ValueError as error:
            return f"not valid JSON ({error}), so imports that depend on it are not followed"
        return None

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        if name == "exports":
            return resolver.look_up(unit, OWN_EXPORTS, role)
        if found := resolver.builtin(unit, _SAME_AS.get(name, name), role):
            return found
        if name in GLOBAL_NAMES:
            return (External(name),)
        found = kits.auto_imported(resolver, unit, name, role) or self._declared_globally(resolver, name, role)
        top = resolver.top_of(unit.path)
        found = tuple([e for e in found if not isinstance(e, Found) or resolver.top_of(e.unit.path) == top])
        # Scripts that each define a name are not parts of one program.
        files = {entry.unit for entry in found if isinstance(entry, Found) and entry.binding.roles & Role.CALLABLE}
        return found if len(files) < 2 else ()

    def _declared_globally(self, resolver: Resolver, name: str, role: int) -> Entries:
        return resolver.declared_members(Space(space_name(_FAMILY, GLOBALS, ""), self), name, role)

    def enforces_parameters(self, resolver: Resolver, function: Function) -> bool:
        return function.symbol.unit.language != "javascript"

    def invents_members(self, resolver: Resolver, value: Value) -> bool:
        if isinstance(value, Module):
            whole = resolver.declared_members(value, WHOLE_EXPORT, Role.ANY)
            return bool(whole) or resolver.note(value.unit, COMMONJS) is not None
        return not isinstance(value, Class | Instance) or value.symbol.unit.language == "javascript"

    def extension_space(self, symbol: Declared) -> str | None:
        return None if symbol.is_builtin or symbol.symbol.subject else space_name(_FAMILY, EXTENSIONS, "")

    def library_name(self, resolver: Resolver, unit: Unit, library: str, name: str) -> Entries:
        return resolver.builtin(unit, f"${library}_{_LIBRARY_SAME_AS.get(name, name)}")

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        if value.name in ("window", "Window"):  # Projects add their own members to it.
            added = resolver.instances(resolver.values_of(self._declared_globally(resolver, "Window", Role.TYPE)))
            if found := union(resolver.members(each, name, Role.VALUE) for each in added):
                return found
        if not value.depth:
            if name == "default":
                return (value,)
            if value.name in _LIBRARIES and (found := self.library_name(resolver, unit, _LIBRARIES[value.name], name)):
                return found
        return super().external_member(resolver, unit, value, name)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        match value:
            case Module():
                return _module_members(resolver, value, name, role)
            case Instance():
                return _instance_members(resolver, value, name, role)
            case Class() | Function() if name == "prototype":
                return (Instance(value.symbol),)
            case Class() if value.symbol.symbol.kind != "class":
                return resolver.declared_members(value, name, role)
            case Class() | Function() | Inherited(value=Class()):
                found = resolver.declared_members(value, STATIC + name, role)
                is_inbuilt = name in _FUNCTION_MEMBERS or name in OBJECT_MEMBERS
                return found or ((External(f"Function.{name}", 2),) if is_inbuilt else ())
        return resolver.declared_members(value, name, role)

    def opened_members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if isinstance(value, Module):
            return () if name in ("default", WHOLE_EXPORT) else resolver.members(value, name, role)
        if isinstance(value, Class | Function) and value.symbol.symbol.kind != "namespace":
            return ()
        return () if name == WHOLE_EXPORT else resolver.members(value, name, role)

    def as_function(self, resolver: Resolver, value: Value) -> Values:
        for name in (CALL, CONSTRUCT):
            found = resolver.declared_members(value, name, Role.CALLABLE)
            if not all_external(found):
                return resolver.values_of(found, Role.CALLABLE)
        return ()

    def fit(self, resolver: Resolver, argument: Value, parameter: Value) -> int:
        cost = super().fit(resolver, argument, parameter)
        if cost == Fit.NEVER and isinstance(parameter, Instance) and parameter.symbol.flags & Is.INTERFACE:
            return Fit.NEVER if parameter.symbol.is_builtin or _is_builtin(argument) else Fit.UNSURE
        if isinstance(parameter, Function) and isinstance(argument, Instance | Tuple):
            return Fit.EXACT if self.as_function(resolver, argument) else Fit.NEVER
        return cost

    def may_derive_edges(self, symbol: Symbol) -> bool:
        return symbol.subject is not None

    def derived_edges(self, resolver: Resolver, symbol: Declared) -> Iterable[tuple[int, Declared]]:
        """A method that is assigned to a prototype, its `subject`, overrides as a class's does."""
        if symbol.symbol.subject is None or symbol.flags & Is.TYPE:
            return ()
        prototypes = resolver.evaluate(symbol.unit, symbol.symbol.subject)
        bases = union(resolver.bases(each.symbol) for each in prototypes if isinstance(each, Instance))
        inherited = union(resolver.members(base, symbol.symbol.name) for base in bases)
        found = [each for each in inherited if isinstance(each, Found) and each.binding.symbol != NONE]
        members = [resolver.symbol_at(each.unit, each.binding.symbol) for each in found]
        return [(Edge.OVERRIDES, each) for each in members if each.flags & Is.VIRTUAL and each is not symbol]

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        return _INTRINSICS[name](resolver, unit, operands, role)


def _is_builtin(value: Value, name: str | None = None) -> bool:
    return isinstance(value, Instance) and value.symbol.is_builtin and name in (None, value.symbol.symbol.name)


def _module_members(resolver: Resolver, module: Module, name: str, role: int) -> Entries:
    found = resolver.declared_members(module, name, role)
    if not all_external(found):
        return found
    whole = resolver.declared_members(module, WHOLE_EXPORT, Role.ANY)
    if name == "default":
        return _commonjs_value(resolver, module, whole)
    return union(resolver.members(each, name, role) for each in resolver.values_of(whole)) or found


def _commonjs_value(resolver: Resolver, module: Module, whole: Entries) -> Entries:
    return (*whole, module) if resolver.note(module.unit, COMMONJS) is not None else whole


def _instance_members(resolver: Resolver, value: Instance, name: str, role: int) -> Entries:
    if name == "constructor":
        is_class = value.symbol.flags & Is.TYPE
        return (Class(value.symbol, value.arguments, value.is_this) if is_class else Function(value.symbol),)
    if value.symbol.symbol.kind == "namespace":
        return ()
    found = resolver.declared_members(value, name, role)
    if value.symbol.flags & (Is.HIDDEN | Is.TYPE_VARIABLE) == Is.HIDDEN:
        # In `{owner: this}`, `this` is not the literal.
        found = tuple(
            Found(each.unit, each.binding, EXTERNAL, each.variables) if isinstance(each, Found) else each
            for each in found
        )
    if name in OBJECT_MEMBERS:
        return found or (External(f"Object.{name}", 2),)
    if (not found or _is_builtin(value, "Record")) and name.isidentifier():
        getters = resolver.values_of(resolver.declared_members(value, INDEX, Role.CALLABLE), Role.CALLABLE)
        return resolver.apply(value.symbol.unit, getters)
    return found


def _require(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    for module in resolver.evaluate(unit, operands[0]):
        if isinstance(module, Module):
            whole = resolver.declared_members(module, WHOLE_EXPORT, Role.ANY)
            return _commonjs_value(resolver, module, whole) or (module,)
        return (module,)
    return ()


def _argument(resolver: Resolver, unit: Unit, value: Value, builtin: str, index: int = 0) -> Values | None:
    """Return a type argument of a value as an instance of one of the prelude's types, if it is one."""
    for each in resolver.values_of(resolver.builtin(unit, builtin, Role.TYPE), Role.TYPE):
        if isinstance(each, Class) and (ancestor := resolver.as_ancestor(value, each.symbol)):
            return ancestor.arguments[index] if index < len(ancestor.arguments) else ()
    return None


def _settled(resolver: Resolver, unit: Unit, values: Values) -> Values:
    found = []
    for value in values:
        promised = _argument(resolver, unit, value, "Promise")
        found.append((value,) if promised is None else _settled(resolver, unit, promised))
    return union(found)


def _await(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    return _settled(resolver, unit, resolver.evaluate(unit, operands[0]))


def _await_each(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """What `Promise.all` gives."""

    def each_settled(value: Value) -> Value:
        if isinstance(value, Tuple) and value.whole:
            items = tuple(_settled(resolver, unit, item) for item in value.items)
            return Tuple(items, Instance(value.whole.symbol, (union(items),)))
        if isinstance(value, Instance):
            return Instance(value.symbol, tuple(_settled(resolver, unit, each) for each in value.arguments))
        return value

    return tuple(map(each_settled, resolver.evaluate(unit, operands[0])))


def _instance(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """A value of a type that may be a constructor function."""
    values = resolver.instances(resolver.evaluate(unit, operands[0], Role.TYPE))
    return tuple(
        Instance(each.symbol) if isinstance(each, Function) and not each.symbol.flags & Is.HIDDEN else each
        for each in values
    )


def _element(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    def elements(value: Value) -> Values:
        if (found := _argument(resolver, unit, value, "Iterable")) is not None:
            return found
        methods = resolver.values_of(resolver.members(value, "[Symbol.iterator]", Role.CALLABLE))
        return union(_argument(resolver, unit, each, "Iterable") or () for each in resolver.apply(unit, methods))

    return union(map(elements, resolver.evaluate(unit, operands[0])))


def _returned(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """The value of `yield*`."""
    return union(_argument(resolver, unit, each, "Generator", 1) or () for each in resolver.evaluate(unit, operands[0]))


def _narrow(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    proofs = [each for each in resolver.evaluate(unit, operands[1]) if isinstance(each, Instance)]
    proven = union(each.arguments[0] for each in proofs if _is_builtin(each, "$Proof") and each.arguments)
    if not proven:
        return resolver.look_up(unit, operands[0], role)
    # A value that is already known to pass the test keeps its own, more exact, type.
    types = [each.symbol for each in proven if isinstance(each, Instance)]
    known = resolver.evaluate(unit, operands[0])
    passing = tuple(value for value in known if any(resolver.as_ancestor(value, each) for each in types))
    if passing:
        return passing
    # A class may have an interface's shape without saying so, and is then no less itself.
    return known + proven if all(each.flags & Is.INTERFACE for each in types) and len(known) == 1 else proven


def _function(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    """What `.call` and `.apply` call."""
    found = resolver.look_up(unit, operands[0], Role.CALLABLE)
    values = resolver.values_of(found, Role.CALLABLE)
    if any(isinstance(each, Function | Class) for each in values):
        return found
    return (EXTERNAL,) if values else ()


def _bound(resolver: Resolver, unit: Unit, operands: tuple[Expr, ...], role: int) -> Entries:
    return tuple(each for each in resolver.evaluate(unit, operands[0], Role.CALLABLE) if isinstance(each, Function))


_INTRINSICS: dict[str, Callable[[Resolver, Unit, tuple[Expr, ...], int], Entries]] = {
    "require": _require,
    "await": _await,
    "await_each": _await_each,
    "instance": _instance,
    "element": _element,
    "returned": _returned,
    "narrow": _narrow,
    "function": _function,
    "bound": _bound,
}

RULES = TypeScriptRules()
