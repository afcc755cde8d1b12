"""Rails: the routes file's language of resources, namespaces and scopes.

Invariant: a file that `draw` runs is read in the scope of that call, so it walks the main file too.
Each file declares only the routes that are written in it.
"""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import inflection

from cgd.facts import Call, Expr, Facts, Literal, Name, Result, Sequence
from cgd.frameworks.declarations import ANY, Mount, Router
from cgd.frameworks.dialects import ruby
from cgd.frameworks.framework import Framework
from cgd.frameworks.patterns import UNKNOWN, spelt
from cgd.frameworks.plain import receiver_of, spelt_path
from cgd.frameworks.reader import Reader, callee_name
from cgd.frameworks.shapes.blocks import Nested, nested_calls
from cgd.languages.ruby import names
from cgd.semantics.values import Class, Unit

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "options", "match"})
_ACTIONS = (
    ("index", ("GET",), "collection", ""), ("create", ("POST",), "collection", ""), ("new", ("GET",), "new", ""),
    ("edit", ("GET",), "member", "edit"), ("show", ("GET",), "member", ""), ("update", ("PATCH", "PUT"), "member", ""),
    ("destroy", ("DELETE",), "member", ""),
)  # fmt: skip
_CANONICAL = frozenset({"index", "create", "new", "show", "update", "destroy"})
_LEVELS = ("collection", "member", "new")
_INHERITED_OPTIONS = ("only", "except", "to", "action", "via")
_OPTIONAL = re.compile(r"\(([^()]*)\)")
_OPTIONAL_PARAMETER = re.compile(r"\((/?):(\w+)\)")
_SHORTHAND = re.compile(r"/?([-\w]+(?:/[-\w]+)*)/([-\w]+)")
_MOST_VARIANTS = 16
_DEEPEST = 40

_Options = dict[str, list[str]]


@dataclass(frozen=True)
class _Resource:
    name: str
    path: str
    param: str
    is_single: bool


@dataclass(frozen=True)
class _Scope:
    unit: Unit
    router: str
    path: str = ""
    module: str = ""
    controller: str = ""
    resource: _Resource | None = None
    """The one whose block this is. Its own path is not yet in `path`."""
    in_level: bool = False
    """It is a `member`, `collection` or `new` block."""
    is_shallow: bool = False
    shallow_path: str = ""
    guards: tuple[str, ...] = ()
    options: tuple[tuple[str, list[str]], ...] = ()
    depth: int = 0

    def at(self, level: str) -> "_Scope":
        """Step into the resource: to one of `_LEVELS`, or to what is `nested` in it."""
        if (resource := self.resource) is None:
            return self
        is_one = level in ("member", "nested") and not resource.is_single
        path = _joined(self.shallow_path if is_one and self.is_shallow else self.path, resource.path)
        if is_one:
            owner = f"{inflection.singularize(resource.name)}_" if level == "nested" else ""
            path += f"/:{owner}{resource.param}"
        return replace(self, path=path + "/new" * (level == "new"), resource=None, in_level=level != "nested")


def _joined(first: str, second: str) -> str:
    return f"{first}/{second.strip('/')}" if second.strip("/") else first


class Rails(Framework):
    name = "rails"
    family = "ruby"
    modules = ("rails",)

    def is_used_by(self, facts: Facts) -> bool:
        return any(_drawn_on(facts, call) for call in facts.calls if getattr(call.callee, "name", "") == "draw")

    def wants(self, unit: Unit) -> bool:
        return (
            "config/routes/" in unit.path or self.is_used_by(unit.facts) or any(map(ruby.is_filter, unit.facts.calls))
        )

    def read(self, reader: Reader) -> None:
        ruby.declare_filters(reader)
        walk = _Walk(reader)
        if self.is_used_by(reader.unit.facts):
            walk.file(reader.unit)
        elif "config/routes/" in reader.unit.path:
            main = reader.linker.unit(reader.unit.path.rpartition("config/routes/")[0] + "config/routes.rb")
            if main and reader.linker.note(main, names.DRAWS):
                walk.file(main)
            if not walk.is_drawn:
                reader.declare(Router(reader.unit.path))
                walk.calls(nested_calls(reader.unit.facts), _Scope(reader.unit, reader.unit.path))

    def finish(self, method: str, path: str, settings: Mapping[str, tuple[str, ...]]) -> list[str]:
        """A path is served with and without each part in brackets, unless that is one parameter."""
        paths = [_OPTIONAL_PARAMETER.sub(r"\1{\2?}", path.replace("(.:format)", ""))]
        while len(paths) < _MOST_VARIANTS and any(map(_OPTIONAL.search, paths)):
            paths = list(dict.fromkeys(_OPTIONAL.sub(kept, each, count=1) for each in paths for kept in ("", r"\1")))
        return [re.sub("//+", "/", spelt(re.sub("[()]", "", each))).rstrip("/") for each in paths]


def _drawn_on(facts: Facts, call: Call) -> str:
    """Return the application or engine of `X.routes.draw`."""
    routes = receiver_of(facts, call) if callee_name(call) in ("draw", "append", "prepend") else None
    if not isinstance(routes, Result) or callee_name(facts.calls[routes.call]) != "routes":
        return ""
    owner = receiver_of(facts, facts.calls[routes.call])
    return spelt_path(facts.calls[owner.call].callee if isinstance(owner, Result) else owner)


class _Walk:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._concerns: dict[str, tuple[Unit, list[Nested]]] = {}
        self._open: set[str] = set()
        """The files and concerns being walked, none of which is entered from inside itself."""
        self._folder = ""
        self.is_drawn = False

    def file(self, unit: Unit) -> None:
        self._folder = posixpath.join(posixpath.dirname(unit.path), "routes")
        waiting = nested_calls(unit.facts)
        for nested in waiting:
            if not (owner := _drawn_on(unit.facts, unit.facts.calls[nested.call])):
                waiting += nested.inside
                continue
            is_engine = owner.endswith(".Engine")
            key = owner if is_engine else unit.path
            module = inflection.underscore(owner.removesuffix(".Engine").replace(".", "/")) if is_engine else ""
            self._reader.declare(Router(key, is_root=not is_engine))
            self.calls(nested.inside, _Scope(unit, key, module=module))

    def calls(self, calls: list[Nested], scope: _Scope) -> None:
        for nested in calls if scope.depth < _DEEPEST else ():
            self._reader.for_each_case(partial(self._call, nested, replace(scope, depth=scope.depth + 1)))

    def _texts(self, unit: Unit, expression: Expr) -> list[str]:
        things = self._reader.trace(unit, expression)
        if isinstance(expression, Sequence) or (text := self._reader.text(things)) is None:
            return self._reader.texts(things) or ([] if isinstance(expression, Sequence) else [UNKNOWN])
        return [text]

    def _call(self, nested: Nested, scope: _Scope) -> None:
        call = scope.unit.facts.calls[nested.call]
        name = callee_name(call) if isinstance(call.callee, Name) else ""
        if name in ("direct", "resolve", "redirect", "lambda", "proc") or not (name or nested.inside):
            return
        given = [text for each in call.arguments for text in self._texts(scope.unit, each)] if name else []
        own = {key: self._texts(scope.unit, x) if x else [] for key, x in call.keywords if name and key != names.BLOCK}
        if name in _VERBS or name == "root":
            self._verb(call, name, given, own, scope)
        elif name in ("resources", "resource"):
            for each in given:
                self._resource(nested, each, dict(scope.options) | own, scope, is_single=name == "resource")
        elif name == "mount":
            self._mount(call, own, scope)
        elif name == "concern" and given:
            self._concerns[given[0]] = scope.unit, nested.inside
        elif name == "concerns":
            self._include(given, scope)
        elif name == "draw" and given:
            self._draw(given[0], scope)
        else:
            self.calls(nested.inside, _inside(name, given, own, scope))

    def _enter(self, name: str, calls: list[Nested], scope: _Scope) -> None:
        if name not in self._open:
            self._open.add(name)
            self.calls(calls, scope)
            self._open.discard(name)

    def _include(self, concerns: list[str], scope: _Scope) -> None:
        for name in filter(self._concerns.__contains__, concerns):
            unit, calls = self._concerns[name]
            self._enter(name, calls, replace(scope, unit=unit))

    def _draw(self, name: str, scope: _Scope) -> None:
        reader = self._reader
        unit = reader.linker.unit(f"{self._folder}/{name}.rb")
        if unit and (unit is reader.unit or reader.linker.note(unit, names.DRAWS)):
            self.is_drawn = self.is_drawn or unit is reader.unit
            self._enter(unit.path, nested_calls(unit.facts), replace(scope, unit=unit))

    def _resource(self, nested: Nested, name: str, options: _Options, scope: _Scope, *, is_single: bool) -> None:
        def option(key: str, default: str) -> str:
            return "".join(options.get(key, [default])[:1])

        outer = scope.at("nested")
        inner = replace(
            outer,
            module=_joined(outer.module, option("module", "")),
            controller=option("controller", inflection.pluralize(name) if is_single else name),
            resource=_Resource(option("as", name), option("path", name), option("param", "id"), is_single),
            is_shallow=option("shallow", str(outer.is_shallow).lower()) == "true",
            in_level=False,
        )
        self.calls(nested.inside, inner)
        self._include(options.get("concerns", []), inner)
        controller = ruby.controller_named(self._reader, _controller(inner, inner.controller))
        for action, verbs, level, ending in _ACTIONS:
            is_listed = action in options.get("only", [action]) and action not in options.get("except", ())
            is_form = action in ("new", "edit") and "only" not in options
            if is_form and ruby.serves_no_forms(self._reader, controller):
                is_listed = is_listed and bool(ruby.action_of(self._reader, controller, action)[0].symbol)
            if is_listed and not (is_single and action == "index"):
                path = _joined(inner.at(level).path, ending)
                self._add(scope.unit.facts.calls[nested.call], verbs, path, inner, f"{inner.controller}#{action}")

    def _verb(self, call: Call, name: str, given: list[str], own: _Options, scope: _Scope) -> None:
        if name == "root":
            given, own = ["/"], {"to": given} | own if given else own
        elif not given and call.keywords and call.keywords[0][0] != names.BLOCK:  # `get "path" => "users#show"`
            key, value = call.keywords[0]
            first, second = value.items if key == names.PAIR and isinstance(value, Sequence) else (None, value)
            given = self._texts(scope.unit, first) if key == names.PAIR else [key]
            to = "".join(self._texts(scope.unit, second))
            own = own | {"to" if "#" in to or UNKNOWN in to else "action": [to]}
        options = dict(scope.options) | own
        level = "".join(options.get("on", ())) or (
            "member" if scope.resource and scope.resource.is_single else "nested"
        )
        scope = scope.at("collection" if name == "root" else level)
        verbs = options.get("via", ["all"]) if name == "match" else ["get" if name == "root" else name]
        is_symbol = any(isinstance(each, Literal) and each.type == "Symbol" for each in call.arguments)
        for written in given:
            is_implied = is_symbol and scope.in_level and written in _CANONICAL
            path = _joined(scope.path, "".join(options.get("path", ["" if is_implied else written])))
            methods = tuple(ANY if each in ("all", UNKNOWN) else each for each in verbs)
            self._add(call, methods, path, scope, _target(written, options, scope))

    def _mount(self, call: Call, own: _Options, scope: _Scope) -> None:
        pair = dict(call.keywords).get(names.PAIR)
        mounted, *at = pair.items if isinstance(pair, Sequence) else call.arguments or (None,)
        path = _joined(
            scope.at("nested").path, "".join(own.get("at") or self._texts(scope.unit, at[0] if at else None))
        )
        engine = self._reader.trace(scope.unit, mounted)
        if any(isinstance(each, Class) for each in engine) and spelt_path(mounted).endswith(".Engine"):
            self._reader.declare(Mount(scope.router, spelt_path(mounted), path, scope.guards))
        else:
            self._add(call, (ANY,), f"{path}/*rest", scope, "")

    def _add(self, call: Call, verbs: tuple[str, ...], path: str, scope: _Scope, target: str) -> None:
        if scope.unit is self._reader.unit:
            name, is_action, action = target.partition("#")
            controller = ruby.controller_named(self._reader, _controller(scope, name)) if is_action else None
            handler, filters = ruby.action_of(self._reader, controller, action)
            self._reader.endpoint(scope.router, verbs, path, handler, call, scope.guards, filters)


def _controller(scope: _Scope, name: str) -> str:
    return (name if name.startswith("/") else _joined(scope.module, name)).lstrip("/")


def _target(path: str, options: _Options, scope: _Scope) -> str:
    """Return `controller#action`, or what else a route leads to."""
    controller = "".join(options.get("controller", [scope.controller]))
    if to := "".join(options.get("to", ())):
        return controller + to if to.startswith("#") else to
    bare = path.replace("(.:format)", "")
    if "action" not in options and (found := _SHORTHAND.fullmatch(bare)):
        return f"{found[1]}#{found[2]}".replace("-", "_")
    return f"{controller}#{''.join(options.get('action', [bare.strip('/').replace('-', '_')]))}"


def _inside(name: str, given: list[str], options: _Options, scope: _Scope) -> _Scope:
    """Return the scope of a call's block."""
    if name in _LEVELS or name == "nested":
        return scope.at(name)
    if name == "shallow":
        return replace(scope, is_shallow=True)
    if name == "controller":
        return replace(scope, controller="".join(given[:1]))
    if name in ("authenticate", "authenticated"):
        return replace(scope, guards=(*scope.guards, ":".join([name, *given[:1]])))
    if name == "namespace":
        scope, options = scope.at("nested"), {"module": given[:1]} | options
    elif name not in ("scope", "with_options"):
        return scope
    path = "/".join(options.get("path", given))
    return replace(
        scope,
        path=_joined(scope.path, path),
        module=_joined(scope.module, "".join(options.get("module", ()))),
        controller="".join(options.get("controller", [scope.controller])),
        is_shallow=scope.is_shallow or options.get("shallow") == ["true"],
        shallow_path=_joined(scope.shallow_path, "".join(options.get("shallow_path", [path]))),
        options=(*scope.options, *((key, options[key]) for key in _INHERITED_OPTIONS if key in options)),
    )


FRAMEWORK = Rails()
