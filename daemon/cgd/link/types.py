"""Inheritance and type variables.

Invariant: a type's ancestry is worked out once, in terms of its own type variables, and an
instance's arguments are put in afterwards.
"""

from cgd.facts import NONE, Is, Role
from cgd.link.lookup import Lookup
from cgd.link.memo import memoised
from cgd.semantics.library import Supplied
from cgd.semantics.values import (
    Class,
    Declared,
    External,
    Function,
    Instance,
    Space,
    Tuple,
    Value,
    Values,
    Variables,
    types_of,
    union,
)

# Types nested deeper than this say nothing more about calls, and could double at each level.
_MAX_NESTING = 7

_Extension = tuple[Declared, list[Instance]]
"""An extension, with the types that it extends."""
Inferred = dict[Declared, Values]


def mentions_variables(values: Values, nesting: int = 0) -> bool:
    if nesting > _MAX_NESTING:
        return False
    for value in values:
        match value:
            case Instance() | Class():
                if value.symbol.flags & Is.TYPE_VARIABLE:
                    return True
                if any(mentions_variables(argument, nesting + 1) for argument in value.arguments):
                    return True
            case Tuple() if any(mentions_variables(item, nesting + 1) for item in value.items):
                return True
            case Function() if value.symbol.flags & Is.HIDDEN:
                return True
    return False


class Types(Lookup):
    @memoised
    def type_parameters(self, symbol: Declared) -> tuple[Declared, ...]:
        """Return a symbol's type variables. An anonymous type has those of the symbols around it."""
        own = union(self.evaluate(symbol.unit, each, Role.TYPE) for each in symbol.symbol.type_parameters)
        variables = tuple(
            each.symbol for each in own if isinstance(each, Class) and each.symbol.flags & Is.TYPE_VARIABLE
        )
        if variables or symbol.flags & (Is.HIDDEN | Is.TYPE | Is.TYPE_VARIABLE) != Is.HIDDEN | Is.TYPE:
            return variables
        outer = symbol
        while outer.symbol.parent not in (NONE, 0):
            outer = self.symbol_at(symbol.unit, outer.symbol.parent)
            variables += self.type_parameters(outer) if outer.symbol.type_parameters else ()
        return variables

    def own_arguments(self, symbol: Declared) -> tuple[Values, ...]:
        """Return a type's arguments as its own members see them."""
        if not symbol.symbol.type_parameters and not symbol.flags & Is.HIDDEN:
            return ()
        return tuple((Instance(variable),) for variable in self.type_parameters(symbol))

    def variables_of(self, value: Class | Instance) -> Variables:
        if not value.arguments:
            return ()
        return tuple(zip(self.type_parameters(value.symbol), value.arguments, strict=False))

    def instances(self, types: Values) -> Values:
        if len(types) == 1:
            return self._instances_of(types[0])
        return union(map(self._instances_of, types))

    def _instances_of(self, value: Value) -> Values:
        if type(value) is not Class:
            if isinstance(value, External):
                return (value if type(value) is Supplied else External(value.name, 1),)
            return () if isinstance(value, Space) else (value,)
        if value.symbol.flags & Is.TYPE_ALIAS:
            return self.substitute(self.result_of(value.symbol), self.variables_of(value))
        return (Instance(value.symbol, value.arguments, value.is_this),)

    @memoised
    def bases(self, symbol: Declared) -> Values:
        found = union(self.instances(self.evaluate(symbol.unit, base, Role.TYPE)) for base in symbol.symbol.bases)
        # Some languages inherit from a constructor function.
        return tuple(Instance(each.symbol) if isinstance(each, Function) else each for each in found)

    @memoised
    def ancestry(self, symbol: Declared) -> Values:
        own = Instance(symbol, self.own_arguments(symbol))
        parts = (own, *self._extensions(own))
        ancestries = []
        for part in parts:
            for base in self.substitute(self.bases(part.symbol), self.variables_of(part)):
                if isinstance(base, Instance):
                    ancestries.append(self.substitute(self.ancestry(base.symbol), self.variables_of(base)))
                elif isinstance(base, External):
                    ancestries.append((base,))
        inherited = ancestries[0] if len(ancestries) == 1 else symbol.unit.rules.linearize(ancestries)
        return parts + inherited

    def _extensions(self, own: Instance) -> list[Instance]:
        symbol = own.symbol
        space = None if symbol.flags & Is.HIDDEN else symbol.unit.rules.extension_space(symbol)
        if space is None:
            return []
        found = []
        for index in self._extensions_by_subject(Space(space, symbol.unit.rules), symbol.symbol.name):
            for extension, subjects in index.get(symbol, ()):
                inferred: Inferred = {}
                for subject in subjects:
                    self._infer_each(subject.arguments, own.arguments, inferred, 0)
                variables = self.type_parameters(extension)
                found.append(Instance(extension, tuple(inferred.get(v, (Instance(v),)) for v in variables)))
        return found

    @memoised
    def _extensions_by_subject(self, space: Space, name: str) -> tuple[dict[Declared, list[_Extension]]]:
        """Generated code has thousands of types of one name, so each must not sift the others' extensions."""
        index: dict[Declared, list[_Extension]] = {}
        for extension in self.values_of(self.declared_members(space, name, Role.ANY), Role.TYPE):
            if isinstance(extension, Class):
                named = self.evaluate(extension.symbol.unit, extension.symbol.symbol.subject)
                subjects = [each for each in named if isinstance(each, Instance)]
                for symbol in dict.fromkeys(each.symbol for each in subjects):
                    index.setdefault(symbol, []).append((extension.symbol, subjects))
        return (index,)

    def as_ancestor(self, value: Value, ancestor: Declared) -> Instance | None:
        instance = value.whole if isinstance(value, Tuple) else value
        if not isinstance(instance, Instance):
            return None
        if instance.symbol is ancestor:
            return instance
        for each in self.ancestry(instance.symbol):
            if isinstance(each, Instance) and each.symbol is ancestor:
                variables = self.variables_of(instance)
                return Instance(ancestor, tuple(self.substitute(argument, variables) for argument in each.arguments))
        return None

    def substitute(self, values: Values, variables: Variables, receiver: Value | None = None) -> Values:
        if not variables and receiver is None:
            return values
        return self._substitute(values, variables, receiver, 0)

    def _substitute(self, values: Values, variables: Variables, receiver: Value | None, nesting: int) -> Values:
        if nesting > _MAX_NESTING:
            return ()
        if len(values) < 2:
            return values and self._substitute_one(values[0], variables, receiver, nesting + 1)
        return union([self._substitute_one(value, variables, receiver, nesting + 1) for value in values])

    def _substitute_one(self, value: Value, variables: Variables, receiver: Value | None, nesting: int) -> Values:
        match value:
            case Instance() | Class():
                replacement = _replacement(value, variables, receiver)
                if replacement is not None:
                    return types_of(replacement) if type(value) is Class else replacement
                if value.arguments:
                    arguments = [self._substitute(each, variables, receiver, nesting) for each in value.arguments]
                    return (type(value)(value.symbol, tuple(arguments), value.is_this),)
            case Function():
                known = {key: self._substitute(each, variables, receiver, nesting) for key, each in value.variables}
                own_receiver = (
                    self._substitute((value.receiver,), variables, receiver, nesting) if value.receiver else ()
                )
                bound = own_receiver[0] if own_receiver else receiver
                return (Function(value.symbol, bound, tuple((dict(variables) | known).items())),)
            case Tuple():
                items = tuple(self._substitute(each, variables, receiver, nesting) for each in value.items)
                wholes = self._substitute_one(value.whole, variables, receiver, nesting) if value.whole else ()
                return (Tuple(items, wholes[0] if wholes and isinstance(wholes[0], Instance) else None),)
        return (value,)

    def infer(self, declared: Values, actual: Values, inferred: Inferred, nesting: int = 0) -> None:
        if not actual or nesting > _MAX_NESTING:
            return
        known = len(inferred)
        bare = [each.symbol for each in declared if isinstance(each, Instance) and each.symbol.flags & Is.TYPE_VARIABLE]
        for pattern in declared:
            for value in actual:
                self._infer_from_shape(pattern, value, inferred, nesting + 1)
        # In `T | Promise<T>`, the bare variable takes only what has no better match.
        if bare and len(inferred) == known:
            inferred.setdefault(bare[0], actual)

    def _infer_from_shape(self, pattern: Value, value: Value, inferred: Inferred, nesting: int) -> None:
        match pattern, value:
            case Class(), Class() if pattern.symbol.flags & Is.TYPE_VARIABLE:
                inferred.setdefault(pattern.symbol, self.instances((value,)))
            case Tuple(), Tuple():
                self._infer_each(pattern.items, value.items, inferred, nesting)
            case Function(), _:
                results = self.substitute(self.result_of(pattern.symbol), pattern.variables, pattern.receiver)
                if mentions_variables(results):
                    self.infer(results, self._results_without_call(value), inferred, nesting)
            case Instance(), Function() | Class() if pattern.arguments:
                for function in pattern.symbol.unit.rules.as_function(self, pattern):
                    if isinstance(function, Function):
                        self._infer_from_shape(function, value, inferred, nesting)
            case Instance(), _ if pattern.arguments:
                if ancestor := self.as_ancestor(value, pattern.symbol):
                    self._infer_each(pattern.arguments, ancestor.arguments, inferred, nesting)

    def _results_without_call(self, value: Value) -> Values:
        if isinstance(value, Function):
            return self.substitute(self.result_of(value.symbol), value.variables, value.receiver)
        return self.instances((value,)) if isinstance(value, Class) else ()

    def _infer_each(
        self, declared: tuple[Values, ...], actual: tuple[Values, ...], into: Inferred, nesting: int
    ) -> None:
        for pattern, values in zip(declared, actual, strict=False):
            self.infer(pattern, values, into, nesting)


def _replacement(value: Class | Instance, variables: Variables, receiver: Value | None) -> Values | None:
    if value.is_this and (type(receiver) is Class or isinstance(receiver, Instance)):
        return (Instance(receiver.symbol, receiver.arguments, receiver.is_this),)
    if value.symbol.flags & Is.TYPE_VARIABLE:
        for variable, replacement in variables:
            if variable is value.symbol:
                return replacement
    return None
