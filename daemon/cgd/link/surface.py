"""What other files can see of a file, and so what an edit changes for them.

Invariant: a surface holds everything that the evaluator can reach from outside the file, under the
key that the evaluator records on reading it, in a form free of positions and indexes. So an edit
that leaves all forms alone cannot change another file's edges.
"""

from collections.abc import Iterator
from pathlib import PurePosixPath

import msgspec

from cgd.facts import END, NONE, Call, Defined, Expected, Extended, Facts, Name, Parameter, Result, Scope, space_name
from cgd.link import keys
from cgd.semantics.values import Unit


def published_names(facts: Facts, family: str, path: str) -> set[tuple[str, str]]:
    return {
        (space_name(family, scope.space, path), name)
        for scope in facts.scopes
        if scope.space is not None
        for name in scope.names
    }


def changed_keys(old: Unit | None, new: Unit | None) -> set[int]:
    """Return the checksums of the keys that differ between two states of one file."""
    before, after = (_Surface(unit).forms if unit else {} for unit in (old, new))
    changed = {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
    if (unit := old or new) and (old and old.language) != (new and new.language):
        changed.add(keys.about_path("unit", unit.path))
    return changed


def presence_keys(path: str) -> Iterator[int]:
    """Return the keys that change when a file comes or goes, bar those of its folders' existence."""
    folder, _, name = path.rpartition("/")
    yield keys.about_path("exists", path)
    yield keys.about_path("named", name)
    yield keys.about_path("entries", folder)


def folders_of(path: str) -> list[str]:
    return [str(folder) for folder in PurePosixPath(path).parents][:-1]


class _Surface:
    def __init__(self, unit: Unit) -> None:
        self.forms: dict[int, list[object]] = {}
        self._unit = unit
        self._facts = unit.facts
        self._seen: set[tuple[str, int, str]] = set()
        self._waiting: list[tuple[str, int, str]] = []
        self._calls: dict[int, int] = {}
        self._met: list[int] = []
        """The calls met in the form that is being made."""
        self._labels = keys.call_labels(unit.facts)
        self._leading_to: dict[int, list[tuple[int, int]]] = {}
        self._reach("symbol", 0)
        for index, scope in enumerate(self._facts.scopes):
            if scope.space is not None:
                self._reach("scope", index)
                space = space_name(unit.family, scope.space, unit.path)
                for name in scope.names:
                    self._add(keys.published(space, name), scope.key)
        for key, note in self._facts.notes.items():
            self._add(keys.note(unit, key), note)
        self._describe_all()
        for call, ways in self._leading_to.items():
            self._add(keys.call_site(unit, self._labels[call]), sorted(ways))

    def _add(self, key: int, form: object) -> None:
        for place, call in enumerate(self._met):
            self._leading_to.setdefault(call, []).append((key & keys.CHECKSUM, place))
        self._met.clear()
        self.forms.setdefault(key & keys.CHECKSUM, []).append(form)  # A list, since checksums can collide.

    def _reach(self, sort: str, index: int, name: str = "") -> None:
        if index != NONE and (sort, index, name) not in self._seen:
            self._seen.add((sort, index, name))
            self._waiting.append((sort, index, name))

    def _describe_all(self) -> None:
        while self._waiting:
            sort, index, name = self._waiting.pop()
            if sort == "symbol":
                self._describe_symbol(index)
                continue
            scope = self._facts.scopes[index]
            if sort == "name":
                self._describe_name(scope, name)
            elif sort == "opens":
                self._add(keys.opens(self._unit, scope), self._form(scope.opens))
            else:
                self._add(keys.all_names(self._unit, scope), sorted(scope.names))
                self._reach("opens", index)
                for each in scope.names:
                    self._reach("name", index, each)

    def _describe_symbol(self, index: int) -> None:
        declared = self._unit.declared(index)
        symbol = declared.symbol
        self._reach("scope", symbol.members)
        members = None if symbol.members == NONE else self._facts.scopes[symbol.members].key
        header = (symbol.parameters, symbol.bases, symbol.decorators, symbol.type_parameters, symbol.subject)
        words = (symbol.name, symbol.kind, symbol.flags, symbol.container, symbol.modifiers)
        self._add(declared.key, (words, members, self._symbol_form(symbol.parent), self._form(header)))
        self._add(keys.result(declared), self._form(symbol.result))
        self._add(keys.returned(declared), self._form(symbol.returned))

    def _describe_name(self, scope: Scope, name: str) -> None:
        forms = [
            (self._form((each.value, each.holds)), self._symbol_form(each.symbol), each.traits, each.roles)
            for each in scope.names[name]
        ]
        self._add(keys.name(self._unit, scope, name), forms)

    def _symbol_form(self, index: int) -> str | None:
        self._reach("symbol", index)
        return None if index == NONE else self._facts.symbols[index].id

    def _form(self, part: object) -> object:
        match part:
            case Name():
                return self._name_form(part)
            case Extended():
                call = None if part.call == NONE else self._call_form(part.call)
                return "extended", self._form(part.base), self._name_form(part.written), call
            case Defined():
                return "defined", self._symbol_form(part.symbol)
            case Result():
                return "result", self._call_form(part.call)
            case Expected():
                return "expected", self._call_form(part.call), part.argument
            case Parameter():
                return part.name, self._form(part.type), part.takes
            case msgspec.Struct():
                return type(part).__name__, self._form(msgspec.structs.astuple(part))
            case tuple():
                return tuple(map(self._form, part))
        return part

    def _call_form(self, index: int) -> int:
        """A digest, because calls nest deeply and are shared. Both states are digested in one process."""
        self._met.append(index)
        if index not in self._calls:
            self._calls[index] = 0  # An argument may refer to its own call, through `Expected`.
            call: Call = self._facts.calls[index]
            self._calls[index] = hash(
                repr(self._form((call.callee, call.arguments, call.keywords, call.how, call.spreads)))
            )
        return self._calls[index]

    def _name_form(self, name: Name) -> object:
        """Return all that `look_up_name` consults, with positions reduced to how they compare."""
        steps: list[object] = [name.name]
        index, deferred = name.scope, name.position == END
        while index != NONE:
            scope = self._facts.scopes[index]
            if bindings := scope.names.get(name.name):
                self._reach("name", index, name.name)
                order = (
                    ()
                    if deferred
                    else tuple(
                        (not each.start, each.start <= name.position, name.position < each.until) for each in bindings
                    )
                )
                steps.append((scope.key, deferred, scope.hoists, order))
            if scope.opens:
                self._reach("opens", index)
                steps.append(scope.key)
            deferred = deferred or scope.deferred
            index = scope.parent
        return tuple(steps)
