"""NestJS: controllers in modules, the global prefix, `RouterModule`, URI versions, guards and middleware."""

from collections.abc import Mapping
from functools import partial

from cgd.facts import Member
from cgd.frameworks.declarations import ANY, EVERY_ROOT, VERBS, Mount, Prefix, Router, Setting, Use
from cgd.frameworks.framework import Framework
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import UNKNOWN, closeness, spelt
from cgd.frameworks.reader import Reader, callee_name
from cgd.frameworks.shapes.decorated import Decorator, decorated_classes, decorated_methods
from cgd.frameworks.things import Attribute, Made, Outside, Passed, Text, Thing, Things
from cgd.semantics.values import Class, Declared, Function, Instance, Unit

_COMMON = "@nestjs/common."
_METHODS = {verb.title(): verb for verb in VERBS} | {"All": ANY, "Sse": "GET", "Search": "SEARCH"}
_ON_APPLICATION = frozenset({"setGlobalPrefix", "enableVersioning", "useGlobalGuards"})
_CALLS = _ON_APPLICATION | {"create", "register", "forRoutes"}
_DEEPEST = 8


class NestJS(Framework):
    name = "nestjs"
    family = "javascript"
    modules = ("@nestjs/common", "@nestjs/core")

    def wants(self, unit: Unit) -> bool:
        names = unit.facts.scopes[0].names
        is_marked = any(name in names for name in ("Controller", "Module", "NestFactory", "RouterModule", "common"))
        return is_marked or any(callee_name(call) in _ON_APPLICATION for call in unit.facts.calls)

    def read(self, reader: Reader) -> None:
        for owner, found in decorated_classes(reader):
            for each in found:
                if each.made and each.name == _COMMON + "Controller":
                    reader.for_each_case(partial(_controller, reader, owner, each.made, found))
                elif each.made and each.name == _COMMON + "Module":
                    reader.for_each_case(partial(_module, reader, owner, each.made))
        reader.each_call(lambda call: callee_name(call) in _CALLS, partial(_call, reader))

    def finish(self, method: str, path: str, settings: Mapping[str, tuple[str, ...]]) -> list[str]:
        (prefix,) = settings.get("prefix", ("",))
        for verb, _, excluded in (each.partition(" ") for each in settings.get("exclude", ())):
            if verb in (ANY, method) and closeness(self.join("/", excluded), self.join("/", path)):
                prefix = ""
        marks = settings.get("version mark", ())
        versions = [each and marks[0] + each for each in settings.get("version", ("",))] if marks else [""]
        return [self.join(self.join(prefix, each), path).rstrip("/") for each in versions]


def _versions(reader: Reader, things: Things) -> tuple[str, ...]:
    """`VERSION_NEUTRAL` is the empty version."""
    found = [each for each in reader.items(things) if isinstance(each, Text | Outside)]
    return tuple(each.value if isinstance(each, Text) else "" for each in found) or (UNKNOWN,)


def _guards(reader: Reader, found: list[Decorator]) -> tuple[str, ...]:
    calls = [each.made for each in reversed(found) if each.made and each.name == _COMMON + "UseGuards"]
    return tuple(name for made in calls for name in reader.labels(made.unit, made.call.arguments))


def _controller(reader: Reader, owner: Declared, made: Made, found: list[Decorator]) -> None:
    key, options = reader.key(owner), reader.given(made, 0)
    reader.declare(Router(key))
    if any(isinstance(each, Instance) for each in options):
        paths = reader.paths(reader.member(options, "path")) if reader.has(options, "path") else []
    else:
        paths = reader.paths(options) if made.call.arguments else []
    for path in paths:
        reader.declare(Prefix(key, path))
    if reader.has(options, "version"):
        reader.declare(Setting(key, "version", _versions(reader, reader.member(options, "version"))))
    for method, own in decorated_methods(reader, owner):
        router, calls = key, {each.last_name: each.made for each in own if each.made and each.name.startswith(_COMMON)}
        if "Version" in calls:
            router = f"{key} {method.symbol.name}"
            reader.declare(Mount(key, router))
            reader.declare(Setting(router, "version", _versions(reader, reader.given(calls["Version"], 0))))
        for name, route in calls.items():
            if name in _METHODS:
                at = route.call if route.unit is reader.unit else owner
                guards = _guards(reader, found) + _guards(reader, own)
                for path in reader.paths(reader.given(route, 0)) if route.call.arguments else [""]:
                    reader.endpoint(router, [_METHODS[name]], path, Handler(method), at, guards)


def _controllers_of(module: str) -> str:
    """A path from `RouterModule` covers a module's controllers, but not the modules that it imports."""
    return f"{module} controllers"


def _module(reader: Reader, owner: Declared, made: Made) -> None:
    key, options = reader.key(owner), reader.given(made, 0)
    reader.declare(Mount(key, _controllers_of(key)))
    for controller in _classes(reader, reader.member(options, "controllers")):
        reader.declare(Mount(_controllers_of(key), controller))
    for imported in _classes(reader, reader.member(options, "imports")):
        reader.declare(Mount(key, imported))
    for provider in reader.items(reader.member(options, "providers")):
        provided = reader.member((provider,), "provide") if isinstance(provider, Instance) else ()
        if Outside("@nestjs/core.APP_GUARD") in provided and isinstance(provider, Instance):
            guard = reader.member_handler(provider, "useClass").id or reader.member_handler(provider, "useExisting").id
            reader.declare(Use(key, (guard or "APP_GUARD",)))


def _classes(reader: Reader, things: Things, depth: int = 0) -> list[str]:
    """Return the keys of the listed classes, through `Module.forRoot()` and `forwardRef(() => Module)`."""
    found = []
    for each in reader.items(things) if depth < _DEEPEST else ():
        if isinstance(each, Class):
            found.append(reader.key(each.symbol))
        elif isinstance(each, Made) and each.maker == _COMMON + "forwardRef":
            for function in reader.given(each, 0):
                found += _classes(reader, reader.result(function), depth + 1) if isinstance(function, Function) else []
        elif isinstance(each, Made) and isinstance(each.call.callee, Member):
            found += _classes(reader, reader.trace(each.unit, each.call.callee.base), depth + 1)
    return found


def _call(reader: Reader, made: Made) -> None:
    name = callee_name(made.call)
    if made.maker == "@nestjs/core.NestFactory.create":
        reader.declare(Router(reader.key(made), is_root=True))
        for module in _classes(reader, reader.given(made, 0)):
            reader.declare(Mount(reader.key(made), module))
    elif made.maker == "@nestjs/core.RouterModule.register":
        _module_paths(reader, reader.given(made, 0), "")
    elif name == "forRoutes":
        _middleware(reader, made)
    elif name in _ON_APPLICATION:
        for callee in made.callees:
            if isinstance(callee, Attribute) and (application := _application(reader, callee.base)):
                _configure(reader, made, application, name)


def _application(reader: Reader, thing: Thing) -> str | None:
    if isinstance(thing, Made):
        return reader.key(thing) if thing.maker == "@nestjs/core.NestFactory.create" else None
    # Only an application has these methods, and a function that is given one sets up whichever there is.
    return EVERY_ROOT if isinstance(thing, Passed) else None


def _configure(reader: Reader, made: Made, key: str, method: str) -> None:
    if method == "useGlobalGuards":
        reader.declare(Use(key, reader.labels(made.unit, made.call.arguments)))
    elif method == "setGlobalPrefix":
        reader.declare(Setting(key, "prefix", (spelt(reader.path(made, 0)),)))
        excluded = _targets(reader, reader.member(reader.given(made, 1), "exclude"))
        reader.declare(Setting(key, "exclude", tuple(f"{verb} {path}" for verb, path in excluded)))
    else:
        options = reader.given(made, 0)
        if all(each.name.endswith(".URI") for each in reader.member(options, "type") if isinstance(each, Outside)):
            mark = reader.known(reader.member(options, "prefix")) if reader.has(options, "prefix") else "v"
            reader.declare(Setting(key, "version mark", ("" if mark == "false" else mark,)))
        if reader.has(options, "defaultVersion"):
            reader.declare(Setting(key, "version", _versions(reader, reader.member(options, "defaultVersion"))))


def _targets(reader: Reader, things: Things) -> list[tuple[str, str]]:
    """Return the method and path of each `"path"` or `{path, method}`."""
    found = []
    for each in reader.items(things):
        if isinstance(each, Text):
            found.append((ANY, spelt(each.value)))
        elif isinstance(each, Instance):
            verbs = [x.name.rpartition(".")[2] for x in reader.member((each,), "method") if isinstance(x, Outside)]
            verb = verbs[0] if verbs and verbs[0] in VERBS else ANY
            found.append((verb, spelt(reader.known(reader.member((each,), "path")))))
    return found


def _module_paths(reader: Reader, things: Things, prefix: str, depth: int = 0) -> None:
    for each in reader.items(things) if depth < _DEEPEST else ():
        if isinstance(each, Class):
            reader.declare(Prefix(_controllers_of(reader.key(each.symbol)), prefix))
        elif isinstance(each, Instance):
            path = FRAMEWORK.join(prefix, spelt(reader.known(reader.member((each,), "path"))))
            _module_paths(
                reader, reader.member((each,), "module") + reader.member((each,), "children"), path, depth + 1
            )


def _middleware(reader: Reader, made: Made) -> None:
    """`consumer.apply(...).forRoutes(...)`. With `exclude` between them, it is not known where it applies."""
    for callee in made.callees:
        if isinstance(callee, Attribute) and isinstance(callee.base, Made) and callee_name(callee.base.call) == "apply":
            names = reader.labels(callee.base.unit, callee.base.call.arguments)
            for place in range(len(made.call.arguments)):
                target = reader.given(made, place)
                for controller in _classes(reader, target):
                    reader.declare(Use(controller, names, is_early=True))
                for verb, path in _targets(reader, target):
                    reader.declare(Use(EVERY_ROOT, names, path, verb, is_early=True, is_exact=verb != ANY))


FRAMEWORK = NestJS()
