"""Router objects: made by a constructor, given routes by methods, and passed around.

Invariant: a call counts only if its receiver leads back to a router, never by its name. A parameter
only might be a router; it becomes one when some call passes it one. Names such as `app` decide
only where it is worth looking.
"""

import re
from abc import abstractmethod
from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from cgd.facts import Call, Expr, InstanceOf, Member, Name, Role
from cgd.frameworks.declarations import Mount, Router
from cgd.frameworks.framework import Framework
from cgd.frameworks.reader import Reader, callee_name
from cgd.frameworks.things import Attribute, Made, Outside, Passed, Thing, Things
from cgd.semantics.values import Class, External, Function, Instance, Unit

_ROUTER_NAME = re.compile(r"(?i)(app|application|routers?|routes|api|server|bp|blueprint|group|mux|engine)$")


def looks_like_router(expression: Expr) -> bool:
    return isinstance(expression, Name | Member) and bool(_ROUTER_NAME.search(expression.name))


class RouterObjects(Framework):
    constructors: ClassVar[Mapping[str, bool]]
    """What makes a router, and whether that is an application."""
    types: ClassVar[Mapping[str, bool]] = {}
    """Likewise the types of parameters that are routers even if no call is seen to pass one."""
    methods: ClassVar[frozenset[str]]
    """The methods that `called` is told of."""
    chained: ClassVar[frozenset[str]] = frozenset()
    """Those that return their receiver."""
    derived: ClassVar[frozenset[str]] = frozenset()
    """Those that return a new router, which `called` must mount by `reader.key(made)`."""

    def created(self, reader: Reader, made: Made, router: str) -> None:
        """Declare what a constructor's arguments say."""

    @abstractmethod
    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        """Declare what a call of a router's method says."""

    def may_declare(self, reader: Reader, call: Call) -> bool:
        """Rule out a call of one of `methods` by its arguments, before its receiver is followed."""
        return True

    def wants(self, unit: Unit) -> bool:
        names = {*self.methods, *map(_last_name, self.constructors)}
        return any(
            callee_name(call) in names or any(map(looks_like_router, call.arguments)) for call in unit.facts.calls
        )

    def read(self, reader: Reader) -> None:
        constructors = reader.local_names({*map(_last_name, self.constructors), "default"})
        if reader.imports_framework:
            constructors.update(each.name for each in reader.unit.facts.symbols if each.bases)
        for index, call in enumerate(reader.unit.facts.calls):
            name = callee_name(call)
            if name in self.methods and isinstance(call.callee, Member) and self.may_declare(reader, call):
                reader.for_each_case(partial(self._method, reader, index))
            elif name in constructors or (name == "require" and reader.imports_framework):
                reader.for_each_case(partial(self._constructor, reader, index))
            if call.arguments or call.keywords:
                self._follow_arguments(reader, call)

    def _constructor(self, reader: Reader, index: int) -> None:
        made = reader.made(reader.unit, index)
        for maker in reader.makers(made):
            if maker in self.constructors:
                reader.declare(Router(reader.key(made), self.constructors[maker]))
                self.created(reader, made, reader.key(made))

    def _method(self, reader: Reader, index: int) -> None:
        made = reader.made(reader.unit, index)
        for callee in made.callees:
            if isinstance(callee, Attribute):
                for router in self._routers(reader, callee.base, sure=False):
                    self.called(reader, made, router, callee.name)

    def routers(self, reader: Reader, things: Things, *, sure: bool = True) -> list[str]:
        """Return the keys of the routers among things; unless `sure`, of the parameters too."""
        return [key for each in things for key in self._routers(reader, each, sure=sure)]

    def _routers(self, reader: Reader, thing: Thing, *, sure: bool) -> list[str]:
        if isinstance(thing, Passed):
            return [] if sure else [self._parameter(reader, thing)]
        if not isinstance(thing, Made):
            return []
        if any(maker in self.constructors for maker in reader.makers(thing)):
            return [reader.key(thing)]
        for callee in thing.callees:
            is_link = isinstance(callee, Attribute) and (callee.name in self.chained or callee.name in self.derived)
            if is_link and isinstance(callee, Attribute) and (found := self._routers(reader, callee.base, sure=sure)):
                return [reader.key(thing)] if callee.name in self.derived else found
        return []

    def _parameter(self, reader: Reader, passed: Passed) -> str:
        declared = passed.function.symbol.parameters[passed.index].type
        if passed.function.unit is reader.unit and isinstance(declared, InstanceOf) and reader.imports_framework:
            for each in reader.linker.evaluate(reader.unit, declared.type, Role.TYPE):
                if isinstance(each, External) and each.name in self.types:
                    reader.declare(Router(reader.key(passed), self.types[each.name]))
        return reader.key(passed)

    def _follow_arguments(self, reader: Reader, call: Call) -> None:
        places: list[tuple[int | str, Expr]] = [*enumerate(call.arguments), *call.keywords]
        for place, value in places:
            is_likely = looks_like_router(value)
            if not is_likely and not (reader.imports_framework and isinstance(value, Name)):
                continue
            things = reader.trace(reader.unit, value, enters_functions=is_likely)
            things = tuple(each for each in things if is_likely or self._is_declared_on(reader, each))
            for router in self.routers(reader, things, sure=False):
                hand_over(reader, router, reader.trace(reader.unit, call.callee), place)

    def _is_declared_on(self, reader: Reader, thing: Thing) -> bool:
        """Most parameters are no routers, and to follow them all would make every edit change the plan."""
        if not isinstance(thing, Passed):
            return not isinstance(thing, Outside)
        key = self._parameter(reader, thing)
        return any(each.router == key for each in reader.declared)


def hand_over(reader: Reader, router: str, functions: Things, place: int | str = 0, path: str = "") -> None:
    """Declare that functions or constructors get a router as an argument, under a further prefix."""
    for callee in functions:
        if isinstance(callee, Class) and (constructor := callee.symbol.unit.rules.constructor):
            hand_over(reader, router, reader.member((Instance(callee.symbol),), constructor), place, path)
        elif isinstance(callee, Function) and not callee.symbol.is_builtin:
            for index, parameter in enumerate(callee.symbol.symbol.parameters):
                if place in (index, parameter.name):
                    reader.declare(Mount(router, reader.key(Passed(callee.symbol, index)), path))


def _last_name(qualified: str) -> str:
    return re.split(r"[./:\\]", qualified)[-1]
