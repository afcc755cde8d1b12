"""What Laravel's routes refer to: arrays of options, other files, controllers' actions and their middleware."""

import posixpath
from collections.abc import Iterable

from cgd.facts import Concat, Expr, InRole, Intrinsic, Member, Result, Role, SpaceOf, This, space_name
from cgd.frameworks.declarations import Action, Filter
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import UNKNOWN
from cgd.frameworks.plain import receiver_of, type_name
from cgd.frameworks.reader import Reader, argument, callee_name
from cgd.frameworks.things import Listed, Made, Text, chain_to
from cgd.languages.php.names import NAMESPACE
from cgd.semantics.values import Class, Declared, Function, Instance, Unit, public_id

_CONTROLLERS = "App\\Http\\Controllers"
Target = tuple[Handler, Action | None]


def entries(reader: Reader, unit: Unit, array: Expr) -> list[tuple[str, Expr]]:
    """Return the items of an array that is written in a file, each with its key or ""."""
    found = []
    for listed in (each for each in reader.trace(unit, array, enters_functions=False) if isinstance(each, Listed)):
        for item in (item for owner, item in listed.items if owner is unit):
            is_entry = isinstance(item, Intrinsic) and item.name == "entry"
            key, value = item.operands[:2] if is_entry and isinstance(item, Intrinsic) else (None, item)
            found.append((reader.known(reader.trace(unit, key)) if is_entry else "", value))
    return found


def names(reader: Reader, unit: Unit, expressions: Iterable[Expr]) -> list[str]:
    """Return texts as they are, and classes by their ids."""
    found = []
    for owner, each in reader.flattened(unit, expressions):
        things = reader.trace(owner, each, enters_functions=False)
        texts = [x.value if isinstance(x, Text) else public_id(x.symbol) for x in things if isinstance(x, Text | Class)]
        found += texts[:1] or [type_name(each) if isinstance(each, InRole) else UNKNOWN]
    return found


def beside(unit: Unit, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(unit.path), relative.lstrip("/")))


def files(reader: Reader, expression: Expr) -> list[str]:
    """Return the paths that `__DIR__ . '/x.php'`, `base_path('x.php')` or an array of them name."""
    found = []
    for unit, each in reader.flattened(reader.unit, [expression]):
        call = unit.facts.calls[each.call] if isinstance(each, Result) else None
        if isinstance(each, Concat) and type_name(each.parts[0]) == "__DIR__":
            found.append(beside(unit, reader.known(reader.trace(unit, Concat(each.parts[1:], each.type)))))
        elif call and callee_name(call) in ("base_path", "app_path"):
            path = ("app/" if callee_name(call) == "app_path" else "") + reader.known(
                reader.trace(unit, argument(call, 0))
            )
            found.append(posixpath.normpath(posixpath.join(_project(reader), path.lstrip("/"))))
    return found


def _project(reader: Reader) -> str:
    folder = posixpath.dirname(reader.unit.path)
    while folder and not any(reader.linker.exists(f"{folder}/{name}") for name in ("artisan", "composer.json")):
        folder = posixpath.dirname(folder)
    return folder


# Actions.


def target(reader: Reader, namespace: str, controller: Expr, written: Expr) -> Target:
    """Return what a route's action names. `controller` is that of the group around it."""
    things = reader.trace(reader.unit, written, enters_functions=False)
    if closure := next((each for each in things if isinstance(each, Function)), None):
        return Handler(closure.symbol), None
    if (text := reader.text(things)) is not None and "@" in text:
        name, _, method = text.partition("@")
        return _action(reader, _class_named(reader, namespace, name), method)
    if text is not None and controller is not None:
        return action(reader, namespace, controller, text)
    items = [value for key, value in entries(reader, reader.unit, written) if not key]
    if len(items) == 2:
        return action(reader, namespace, items[0], reader.known(reader.trace(reader.unit, items[1])))
    return action(reader, namespace, items[0] if items else written, "__invoke")


def action(reader: Reader, namespace: str, controller: Expr, method: str) -> Target:
    things = reader.trace(reader.unit, controller, enters_functions=False)
    owner = next((each.symbol for each in things if isinstance(each, Class)), None)
    if owner is None and (text := reader.text(things)):
        owner = _class_named(reader, namespace, text)
    return _action(reader, owner, method)


def _action(reader: Reader, owner: Declared | None, method: str) -> Target:
    if owner is None:
        return Handler(), None
    handler = reader.member_handler(Instance(owner), method)
    ancestors = [reader.key(each.symbol) for each in reader.linker.ancestry(owner) if isinstance(each, Instance)]
    return handler, Action(method, tuple(reversed(ancestors)))


def _class_named(reader: Reader, namespace: str, name: str) -> Declared | None:
    """The provider that loads a file may give a namespace. Failing the usual one, a single class must fit."""
    name = (name if name.startswith("\\") else f"{namespace}\\{name}").replace("\\\\", "\\").strip("\\")
    candidates = [f"{_CONTROLLERS}\\{name}", name]
    for full in candidates:
        space, _, last = full.rpartition("\\")
        written = InRole(Intrinsic("global", (Member(SpaceOf(space.lower()), last),)), Role.TYPE)
        for each in reader.trace(reader.unit, written):
            if isinstance(each, Class):
                return each.symbol
    ending = "/" + name.replace("\\", "/") + ".php"
    paths = [each for each in reader.linker.files_named(posixpath.basename(ending)) if each.endswith(ending)]
    unit = reader.linker.unit(paths[0]) if len(paths) == 1 else None
    return _declared_in(reader, unit, last) if unit else None


def _declared_in(reader: Reader, unit: Unit, name: str) -> Declared | None:
    space = space_name(unit.family, reader.linker.note(unit, NAMESPACE) or "", unit.path)
    found = reader.linker.values_of(reader.linker.published_by(unit, space, name.lower(), Role.TYPE), Role.TYPE)
    return next((each.symbol for each in found if isinstance(each, Class)), None)


# Controllers' middleware.


def may_have_filters(unit: Unit) -> bool:
    if any(each.name == "middleware" for each in unit.facts.symbols):
        return True
    return any(
        callee_name(each) == "middleware" and isinstance(receiver_of(unit.facts, each), This)
        for each in unit.facts.calls
    )


def declare_filters(reader: Reader) -> None:
    """Declare `$this->middleware(...)` in a constructor, and what a static `middleware()` returns."""
    unit = reader.unit
    for index, call in enumerate(unit.facts.calls):
        if callee_name(call) == "middleware" and isinstance(receiver_of(unit.facts, call), This):
            chained = [(callee_name(each), list(each.arguments)) for each in reader.calls_after(index)]
            listed = [(key, [value]) for key, value in entries(reader, unit, argument(call, 1))]
            _filter(reader, unit.facts.symbols[call.source].parent, argument(call, 0), dict(chained + listed))
    for symbol in unit.facts.symbols:
        if symbol.name == "middleware" and "static" in symbol.modifiers:
            for _, item in entries(reader, unit, symbol.returned or symbol.result):
                made = next((each for each in reader.trace(unit, item) if isinstance(each, Made)), None)
                first, *rest = [each.call for each in chain_to(made)] if made else [None]
                options = {key: [argument(first, at, key)] for at, key in ((1, "only"), (2, "except"))} if first else {}
                options |= {callee_name(each): list(each.arguments) for each in rest if each}
                _filter(reader, symbol.parent, argument(first, 0, "middleware") if first else item, options)


def _filter(reader: Reader, owner: int, middleware: Expr, options: dict[str, list[Expr]]) -> None:
    only, excepted = (
        tuple(names(reader, reader.unit, filter(None, options.get(key, ())))) for key in ("only", "except")
    )
    for name in names(reader, reader.unit, [middleware]):
        reader.declare(Filter(reader.key(reader.unit.declared(owner)), name, only=only or None, excepted=excepted))
