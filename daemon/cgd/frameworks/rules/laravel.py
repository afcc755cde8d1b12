"""Laravel: the `Route` facade with its groups and resources, the files that it loads, and controllers' middleware.

Invariant: each routes file and each group is a router. `routes/api.php` has the prefix `api` unless
something is seen to load it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import inflection

from cgd.facts import Call, Defined, Edge, Expr, Facts, Imported, Name, Result
from cgd.frameworks.declarations import ANY, VERBS, Mount, Prefix, Router, Use
from cgd.frameworks.dialects import php
from cgd.frameworks.framework import Framework
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import UNKNOWN, spelt
from cgd.frameworks.plain import receiver_of, spelt_path
from cgd.frameworks.reader import Reader, argument, callee_name
from cgd.frameworks.shapes.blocks import Nested, nested_calls
from cgd.frameworks.things import symbol_of
from cgd.semantics.values import Unit

_FACADES = ("illuminate\\support\\facades.Route", "Route")
_METHODS = {verb.lower(): verb for verb in VERBS} | {
    "any": ANY,
    "view": "GET",
    "redirect": ANY,
    "permanentRedirect": ANY,
}
_COLLECTION = (("index", ("GET",), ""), ("create", ("GET",), "/create"), ("store", ("POST",), ""))
_MEMBER = (
    ("show", ("GET",), ""),
    ("edit", ("GET",), "/edit"),
    ("update", ("PUT", "PATCH"), ""),
    ("destroy", ("DELETE",), ""),
)
_RESOURCES = frozenset({"resource", "apiResource", "resources", "apiResources", "singleton", "apiSingleton"})
_DECLARING = frozenset({*_METHODS, *_RESOURCES, "match", "fallback", "group"})
_LOADING = frozenset({"withRouting", "loadRoutesFrom"})
_WITHOUT = "-"
"""Marks middleware that `withoutMiddleware` takes away."""


@dataclass(frozen=True)
class _Group:
    key: str
    namespace: str = ""
    controller: Expr = None


@dataclass
class _Options:
    """What is chained to a call, or given to it in an array."""

    reader: Reader
    given: list[tuple[str, tuple[Expr, ...]]] = field(default_factory=list)

    def texts(self, name: str) -> list[str]:
        return [
            x for key, values in self.given if key == name for x in php.names(self.reader, self.reader.unit, values)
        ]

    def has(self, name: str) -> bool:
        return any(key == name for key, _ in self.given)

    def value(self, name: str) -> Expr:
        return next((values[0] for key, values in reversed(self.given) if key == name and values), None)

    def add_array(self, array: Expr) -> None:
        self.given += [(key, (value,)) for key, value in php.entries(self.reader, self.reader.unit, array) if key]

    @property
    def prefix(self) -> str:
        values = [values[0] for key, values in self.given if key == "prefix" and values]
        return "/".join(
            spelt(self.reader.known(self.reader.trace(self.reader.unit, each))).strip("/") for each in values
        )

    @property
    def middleware(self) -> tuple[str, ...]:
        abilities = [f"can:{','.join(self.texts('can'))}"] if self.has("can") else []
        return (*self.texts("middleware"), *abilities, *(_WITHOUT + each for each in self.texts("withoutMiddleware")))


class Laravel(Framework):
    name = "laravel"
    family = "php"
    modules = ("illuminate",)

    def is_used_by(self, facts: Facts) -> bool:
        return any(
            spelt_path(receiver_of(facts, call)) == "Route" for call in facts.calls if callee_name(call) in _DECLARING
        )

    def wants(self, unit: Unit) -> bool:
        return php.may_have_filters(unit) or _has_routes(unit) or _is_routes_file(unit.path)

    def read(self, reader: Reader) -> None:
        php.declare_filters(reader)
        path = reader.unit.path
        if not _has_routes(reader.unit) and not _is_routes_file(path):
            return
        is_usual = path.endswith(("/web.php", "/api.php", "/routes.php"))
        reader.declare(Router(path, is_root=is_usual or not _is_routes_file(path)))
        if f"/{path}".endswith("/routes/api.php"):
            reader.declare(Prefix(path, "api"))
        groups: list[tuple[Call, str]] = []
        for nested in nested_calls(reader.unit.facts):
            source = reader.unit.facts.calls[nested.call].source
            key = reader.key(reader.unit.declared(source))
            if source and _options(reader, nested.call) is not None:
                reader.declare(Router(key, is_root=True))
            _walk(reader, [nested], _Group(key), groups, is_outermost=True)
        _required_files(reader, groups)

    def order(self, uses: list[Use]) -> list[Use]:
        names = list(dict.fromkeys(name for use in uses for name in use.middleware))
        return [Use("", tuple(each for each in names if each[:1] != _WITHOUT and _WITHOUT + each not in names))]


def _is_routes_file(path: str) -> bool:
    return "/routes/" in f"/{path}"


def _is_router(unit: Unit, receiver: Expr) -> bool:
    if isinstance(receiver, Name):
        return receiver.name == "$router" and _is_routes_file(unit.path)
    return spelt_path(receiver) in _FACADES


def _has_routes(unit: Unit) -> bool:
    facts = unit.facts
    return any(callee_name(call) in _LOADING or _is_router(unit, receiver_of(facts, call)) for call in facts.calls)


def _options(reader: Reader, index: int) -> _Options | None:
    """Return what is chained before and after a call, if the chain starts at the router."""
    facts, chain = reader.unit.facts, list[Call]()
    receiver = receiver_of(facts, facts.calls[index])
    while isinstance(receiver, Result):
        chain.insert(0, facts.calls[receiver.call])
        receiver = receiver_of(facts, chain[0])
    if not _is_router(reader.unit, receiver) or any(callee_name(each) == "getRoutes" for each in chain):
        return None
    return _Options(reader, [(callee_name(each), each.arguments) for each in chain + reader.calls_after(index)])


def _walk(
    reader: Reader, calls: list[Nested], group: _Group, groups: list[tuple[Call, str]], *, is_outermost: bool = False
) -> None:
    for nested in calls:
        call = reader.unit.facts.calls[nested.call]
        name = callee_name(call)
        if name in _DECLARING and _options(reader, nested.call) is not None:
            reader.for_each_case(partial(_declare, reader, nested, group, groups))
            continue
        if name in _LOADING:
            _load(reader, call, group.key)
        elif not is_outermost:  # It may be a function that declares routes.
            for function in filter(
                None, map(symbol_of, reader.trace(reader.unit, call.callee, enters_functions=False))
            ):
                reader.declare(Mount(group.key, reader.key(function)))
        _walk(reader, nested.inside, group, groups)


def _declare(reader: Reader, nested: Nested, group: _Group, groups: list[tuple[Call, str]]) -> None:
    made, options = reader.made(reader.unit, nested.call), _options(reader, nested.call) or _Options(reader)
    call, name = made.call, callee_name(made.call)
    if name == "group":
        options.add_array(argument(call, 0) if len(call.arguments) > 1 else None)
        key = reader.key(made)
        reader.declare(Mount(group.key, key, options.prefix, options.middleware))
        for path in php.files(reader, call.arguments[-1] if call.arguments else None):
            reader.declare(Mount(key, path, replaces_prefix=True))
        namespace = "\\".join(filter(None, [group.namespace, *options.texts("namespace")]))
        groups.append((call, key))
        _walk(reader, nested.inside, _Group(key, namespace, options.value("controller") or group.controller), groups)
    elif name in _RESOURCES:
        is_many = name.endswith("s")
        options.add_array(argument(call, 2 - is_many))
        many = php.entries(reader, reader.unit, argument(call, 0))
        for path, controller in many if is_many else [(reader.path(made, 0, "name"), argument(call, 1, "controller"))]:
            for action, verbs, full in _resource(name, path, options):
                handler, filters = php.action(reader, group.namespace, controller, action)
                reader.endpoint(
                    group.key, verbs, f"{options.prefix}/{full}", handler, call, options.middleware, filters
                )
    else:
        at = {"match": 1, "fallback": -1}.get(name, 0)
        methods = reader.texts(reader.given(made, 0)) or [ANY] if name == "match" else [_METHODS.get(name, "GET")]
        path = "{rest*}" if name == "fallback" else spelt(reader.path(made, at, "uri"))
        written = None if name in ("view", "redirect", "permanentRedirect") else argument(call, at + 1, "action")
        options.add_array(written)
        handler, filters = php.target(reader, group.namespace, group.controller, options.value("uses") or written)
        full = FRAMEWORK.join(options.prefix, path)
        reader.endpoint(group.key, methods, full, handler, call, options.middleware, filters)


def _resource(kind: str, name: str, options: _Options) -> Iterator[tuple[str, tuple[str, ...], str]]:
    """Yield each action with its methods and path. `photos.comments` nests one resource in another."""
    prefix, _, dotted = name.strip("/").rpartition("/")
    *parents, own = dotted.split(".")
    renamed = dict(php.entries(options.reader, options.reader.unit, options.value("parameters")))

    def member(segment: str) -> str:
        given = php.names(options.reader, options.reader.unit, [renamed[segment]]) if segment in renamed else []
        parameter = given[0].partition(":")[0] if given else inflection.singularize(segment).replace("-", "_")
        return f"{segment}/{UNKNOWN if UNKNOWN in parameter else '{' + parameter + '}'}"

    collection = "/".join([spelt(prefix), *map(member, parents), own])
    above = [] if options.has("shallow") else parents
    is_single = kind.lower().endswith("singleton")
    one = collection if is_single else "/".join([spelt(prefix), *map(member, above), member(own)])
    left_out = {*options.texts("except"), *(("create", "edit") if kind.startswith("api") else ())}
    if is_single:
        left_out |= {"index"} if options.has("creatable") else {"index", "create", "store", "destroy"}
    for base, actions in ((collection, _COLLECTION), (one, _MEMBER)):
        for action, verbs, ending in actions:
            if action not in left_out and (not options.has("only") or action in options.texts("only")):
                yield action, verbs, base.lstrip("/") + ending


def _load(reader: Reader, call: Call, router: str) -> None:
    reader.declare(Router(router, is_root=True))
    if callee_name(call) == "loadRoutesFrom":
        loaded = [(argument(call, 0), "", tuple[str, ...]())]
    else:
        given = argument(call, None, "apiPrefix")
        prefix = reader.known(reader.trace(reader.unit, given)) if given else "api"
        loaded = [(argument(call, 1, "web"), "", ("web",)), (argument(call, 2, "api"), prefix, ("api",))]
        for health in reader.texts(reader.trace(reader.unit, argument(call, None, "health"))):
            reader.endpoint(router, ["GET"], health, Handler(), call)
    for written, prefix, middleware in loaded:
        for path in php.files(reader, written):
            reader.declare(Mount(router, path, prefix, middleware, replaces_prefix=True))


def _required_files(reader: Reader, groups: list[tuple[Call, str]]) -> None:
    """A file that is required inside a group's closure belongs to the group."""
    facts = reader.unit.facts
    closures = [
        (facts.symbols[x.symbol], key) for call, key in groups for x in call.arguments if isinstance(x, Defined)
    ]
    for each in facts.mentions:
        if each.edge == Edge.IMPORTS and isinstance(each.target, Imported):
            around = [key for closure, key in closures if closure.start_line <= each.line <= closure.end_line]
            path = php.beside(reader.unit, each.target.specifier)
            reader.declare(Mount(around[-1] if around else reader.unit.path, path, replaces_prefix=True))


FRAMEWORK = Laravel()
