"""Router objects in languages where parameters and fields declare their types.

Invariant: a call counts only if its receiver leads back to a constructor of the framework's, or to a
parameter or field of one of its types. A closure's parameter that has no type only might be a router.
A library's names are given by their last parts, since one thing has several paths.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import ClassVar

from cgd.facts import RECEIVER, Call, Edge, Expr, Is, Role
from cgd.frameworks.declarations import Mount, Router
from cgd.frameworks.framework import Framework, owners_of
from cgd.frameworks.plain import receiver_of, type_name
from cgd.frameworks.reader import Reader, callee_name
from cgd.frameworks.things import Attribute, Made, Outside, Passed, Slot, Thing, Things
from cgd.semantics.values import Class, Declared, External, Function, Instance, Unit

_ANOTHER_FUNCTION = "?"
"""Facts do not say where a field is assigned, so all of its router's middleware applies."""


class TypedRouters(Framework):
    constructors: ClassVar[Mapping[str, bool]] = {}
    """What makes a router, and whether that is served at `/` if nothing is seen to mount it."""
    types: ClassVar[Mapping[str, bool]]
    """Likewise the types of routers."""
    methods: ClassVar[frozenset[str]]
    """The methods that `called` is told of."""
    derived: ClassVar[frozenset[str]] = frozenset()
    """Those that return a new router, which `called` must mount. Any other returns its receiver."""
    unrelated: ClassVar[frozenset[str]] = frozenset()
    """Bar these."""
    own_parts: ClassVar[frozenset[str]] = frozenset()
    """The properties that stand for the router itself."""
    imports_by_name: ClassVar[bool] = True
    """Whether the linker can tell which library a name is from."""

    def created(self, reader: Reader, made: Made, router: str) -> None:
        """Declare what a constructor's arguments say."""

    @abstractmethod
    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        """Declare what a call of a router's method says."""

    def constructor(self, reader: Reader, made: Made) -> str | None:
        return self.among(made.maker, self.constructors)

    def among(self, name: str, names: Iterable[str]) -> str | None:
        """Return which of the framework's names a library's name is."""
        found = next((each for each in names if f".{name}".endswith(f".{each}")), None)
        return found if found and (not self.imports_by_name or self.name in owners_of(self.family, name)) else None

    def wants(self, unit: Unit) -> bool:
        names = set(map(callee_name, unit.facts.calls))
        if not self.methods.isdisjoint(names) or not names.isdisjoint(self._constructor_names()):
            return True
        # A file that only passes a router on.
        return "rout" in " ".join(names).lower() or self.takes_routers(unit)

    def takes_routers(self, unit: Unit) -> bool:
        return any(map(self._router_parameters, _functions(unit)))

    def _constructor_names(self) -> set[str]:
        return {each.rpartition(".")[2] for each in self.constructors}

    def read(self, reader: Reader) -> None:
        for function in _functions(reader.unit):
            for place in self._router_parameters(function):
                self._declare_parameter(reader, Passed(function, place))
        constructors = self._constructor_names()
        for index, call in enumerate(reader.unit.facts.calls):
            name, reader.source = callee_name(call), reader.key(reader.unit.declared(call.source))
            if name in constructors:
                reader.for_each_case(partial(self._construct, reader, index))
            if name in self.methods:
                reader.for_each_case(partial(self._method, reader, index))
            self._follow_arguments(reader, call)
        reader.source = _ANOTHER_FUNCTION
        for target, value in reader.unit.facts.stores:
            self._store(reader, reader.trace(reader.unit, target), value)

    def _construct(self, reader: Reader, index: int) -> None:
        made = reader.made(reader.unit, index)
        if constructor := self.constructor(reader, made):
            reader.declare(Router(reader.key(made), self.constructors[constructor]))
            self.created(reader, made, reader.key(made))

    def _method(self, reader: Reader, index: int) -> None:
        made = reader.made(reader.unit, index)
        for router in self.receivers(reader, made):
            self.called(reader, made, router, callee_name(made.call))

    def receivers(self, reader: Reader, made: Made, *, sure: bool = False) -> list[str]:
        """Return the routers that a method is called on."""
        bases = tuple(each.base for each in made.callees if isinstance(each, Attribute))
        return self.routers(reader, bases, sure=sure) if bases else self._embedded(reader, made)

    def _embedded(self, reader: Reader, made: Made) -> list[str]:
        """A type of the project's that inherits a router's methods is one router."""
        inherited = self.among(made.maker.rpartition(".")[0], self.types)
        things = reader.trace(made.unit, receiver_of(made.unit.facts, made.call)) if inherited else ()
        slots = [Slot(each.symbol, made.maker.rpartition(".")[0]) for each in things if isinstance(each, Instance)]
        return self.routers(reader, tuple(slots))

    def routers(self, reader: Reader, things: Things, *, sure: bool = True) -> list[str]:
        """Return the keys of the routers among things; unless `sure`, of closures' parameters too."""
        return list(dict.fromkeys(key for each in things for key in self._routers(reader, each, sure)))

    def _routers(self, reader: Reader, thing: Thing, sure: bool) -> list[str]:
        match thing:
            case Passed():
                is_untyped = not sure and thing.declared_type is None
                return [reader.key(thing)] if is_untyped or self._parameter_type(reader, thing) else []
            case Slot() if name := self.among(thing.type, self.types):
                reader.declare(Router(reader.key(thing.symbol), self.types[name]))
                return [reader.key(thing.symbol)]
            case Attribute() if thing.name in self.own_parts:
                return self._routers(reader, thing.base, sure)
            case Made() if self.constructor(reader, thing):
                return [reader.key(thing)]
            case Made() if not any(isinstance(each, Function) for each in thing.callees):
                name = callee_name(thing.call)
                found = [] if name in self.unrelated else self.receivers(reader, thing, sure=sure)
                return [reader.key(thing)] if found and name in self.derived else found
        return []

    # Parameters and fields.

    def _router_parameters(self, function: Declared) -> list[int]:
        """Return the places of those that are spelt like a router."""
        symbol = function.symbol
        found = [place for place, each in enumerate(symbol.parameters) if type_name(each.type) in self.types]
        return [RECEIVER, *found] if symbol.subject and type_name(symbol.subject) in self.types else found

    def _parameter_type(self, reader: Reader, passed: Passed) -> str | None:
        declared = passed.declared_type
        reader.linker.memo.begin_question()
        values = reader.linker.evaluate(passed.function.unit, declared)
        names = [each.name for each in values if isinstance(each, External)]
        if not self.imports_by_name and len(names) == len(values):
            names = [type_name(declared)]
        return next(filter(None, (self.among(each, self.types) for each in names)), None)

    def _declare_parameter(self, reader: Reader, passed: Passed) -> None:
        if name := self._parameter_type(reader, passed):
            reader.declare(Router(reader.key(passed), self.types[name]))
            for abstract in _overridden(reader, passed.function):
                reader.declare(Mount(reader.key(Passed(abstract, passed.index)), reader.key(passed)))

    def _follow_arguments(self, reader: Reader, call: Call) -> None:
        if not (call.arguments or call.keywords or not self.imports_by_name):
            return
        for callee in reader.trace(reader.unit, call.callee, enters_functions=not self.imports_by_name):
            if isinstance(callee, Class):
                for keyword, value in call.keywords:
                    self._store(reader, reader.member((Instance(callee.symbol),), keyword), value, callee.symbol)
            elif isinstance(callee, Function) and (places := self._router_parameters(callee.symbol)):
                given = {place: value for _, value, place in reader.linker.paired(callee, call) or ()}
                is_static = isinstance(callee.receiver, Class) and call.arguments
                given[RECEIVER] = call.arguments[0] if is_static else receiver_of(reader.unit.facts, call)
                for place in places:
                    self._rename(reader, given.get(place), reader.key(Passed(callee.symbol, place)))

    def _store(self, reader: Reader, targets: Things, value: Expr, owner: Declared | None = None) -> None:
        """An embedded field is no symbol, so its `owner` stands for it."""
        slots = [each for each in targets if isinstance(each, Slot)]
        if owner and not slots:
            slots = [Slot(owner, each.name) for each in targets if isinstance(each, Outside)]
        for key in self.routers(reader, tuple(slots)):
            self._rename(reader, value, key)

    def _rename(self, reader: Reader, value: Expr, key: str) -> None:
        for router in self.routers(reader, reader.trace(reader.unit, value), sure=False):
            reader.declare(Mount(router, key, is_same=True))


def call_back(reader: Reader, router: str, functions: Things) -> None:
    """Declare that functions get a router as their first argument."""
    for each in functions:
        if isinstance(each, Function):
            reader.declare(Mount(router, reader.key(Passed(each.symbol, 0)), is_same=True))


def _functions(unit: Unit) -> Iterator[Declared]:
    return (unit.declared(index) for index, each in enumerate(unit.facts.symbols) if each.parameters or each.subject)


def _overridden(reader: Reader, method: Declared) -> list[Declared]:
    """Return the methods through which one may be called."""
    linker = reader.linker
    linker.memo.begin_question()
    found = [each for kind, each in method.unit.rules.derived_edges(linker, method) if kind == Edge.OVERRIDES]
    owner = linker.symbol_at(method.unit, method.symbol.parent)
    for ancestor in linker.ancestry(owner)[1:] if owner.flags & Is.TYPE else ():
        if isinstance(ancestor, Instance):
            namesakes = linker.values_of(linker.own_members(ancestor.symbol, method.symbol.name), Role.CALLABLE)
            found += [each.symbol for each in namesakes if isinstance(each, Function)]
    return found
