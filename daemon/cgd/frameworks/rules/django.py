"""Django: `urlpatterns`, `include`, class-based views, and the routers of REST framework."""

import re
from collections.abc import Iterator, Mapping

from cgd.facts import Call, Expr, Imported, Member, Name, Result
from cgd.frameworks.declarations import ANY, VERBS, Mount, Router
from cgd.frameworks.dialects import django_admin
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import UNKNOWN, from_regex
from cgd.frameworks.reader import Reader, argument, callee_name
from cgd.frameworks.shapes.decorated import decorated_methods, decorators
from cgd.frameworks.shapes.tables import Tables
from cgd.frameworks.things import Attribute, Listed, Made, Text, Thing, Things
from cgd.semantics.values import Class, Declared, Instance, Module, Unit

_TABLE, _ROOT, _USER_MODEL = "urlpatterns", "ROOT_URLCONF", "AUTH_USER_MODEL"
_ENTRIES = frozenset({"path", "re_path", "url"})
_ROUTERS = frozenset({"DefaultRouter", "SimpleRouter"})
_MARKS = _ENTRIES | _ROUTERS | {"urls", "routers", "router", "admin"}
_CONVERTED = re.compile(r"<(?:(\w+):)?(\w+)>")
_ONLY = {"require_GET": ["GET"], "require_POST": ["POST"], "require_safe": ["GET", "HEAD"], "api_view": ["GET"]}
_GENERIC_VERBS = {
    "View": "", "APIView": "", "GenericAPIView": "", "TemplateView": "GET", "ListView": "GET", "DetailView": "GET",
    "FormView": "GET POST PUT", "CreateView": "GET POST PUT", "UpdateView": "GET POST PUT",
    "DeleteView": "GET POST DELETE",
}  # fmt: skip
_ACTIONS = {
    "List": [("list", "GET", False)],
    "Create": [("create", "POST", False)],
    "Retrieve": [("retrieve", "GET", True)],
    "Update": [("update", "PUT", True), ("partial_update", "PATCH", True)],
    "Destroy": [("destroy", "DELETE", True)],
}
_VIEW_SETS = {"ModelViewSet": "".join(_ACTIONS), "ReadOnlyModelViewSet": "ListRetrieve"}


class Django(Tables):
    name = "django"
    family = "python"
    modules = ("django.urls", "django.conf.urls", "django.views.decorators", "rest_framework")

    def wants(self, unit: Unit) -> bool:
        names = unit.facts.scopes[0].names
        is_set = any(name in names for name in (_TABLE, _ROOT, _USER_MODEL))
        return is_set or any(name in names and _is_imported(names[name][0].value) for name in _MARKS)

    def read(self, reader: Reader) -> None:
        module = (Module(reader.unit),)
        top = reader.unit.facts.scopes[0].names
        if _ROOT in top:
            for root in _tables_named(reader, reader.member(module, _ROOT)):
                reader.declare(Router(reader.unit.path + " settings", is_root=True))
                middleware = tuple(reader.texts(reader.member(module, "MIDDLEWARE")))
                reader.declare(Mount(reader.unit.path + " settings", root, middleware=middleware))
        if _USER_MODEL in top and reader.text(reader.member(module, _USER_MODEL)) != "auth.User":
            django_admin.replace_user(reader)
        if _TABLE in top:
            reader.declare(Router(reader.unit.path))
            reader.for_each_case(lambda: self.mount(reader, reader.unit.path, reader.member(module, _TABLE)))
        names = reader.local_names(_ENTRIES) | _ROUTERS | {"register", "unregister"}
        reader.each_call(lambda call: callee_name(call) in names or _adds(call), lambda made: self._call(reader, made))

    def _call(self, reader: Reader, made: Made) -> None:
        if _is_entry(made):
            self._entry(reader, made)
        elif _is_router(reader, made):
            reader.declare(Router(reader.key(made)))
        elif _adds(made.call):
            self.mount(reader, reader.unit.path, reader.given(made, len(made.call.arguments) - 1))
        else:
            django_admin.read_call(reader, made)
        for callee in made.callees:
            if isinstance(callee, Attribute) and isinstance(callee.base, Made) and _is_router(reader, callee.base):
                _register(reader, made, callee.base)

    def entries(self, reader: Reader, thing: Thing) -> list[str]:
        match thing:
            case Made() if _is_entry(thing):
                return [reader.key(thing)]
            case Attribute(base=Made() as router, name="urls") if _is_router(reader, router):
                return [reader.key(router)]
            case Made() if thing.maker.endswith(".include"):
                target = reader.given(thing, 0, "arg")
                for each in target:  # `include((patterns, "app"))`.
                    if isinstance(each, Listed) and len(each.items) == 2 and reader.text(reader.trace(*each.items[1])):
                        target = reader.trace(*each.items[0])
                return _tables_named(reader, target) or self.keys(reader, target)
            case Made() if thing.maker.endswith((".i18n_patterns", ".format_suffix_patterns")):
                found = self.keys(reader, (Listed(tuple((thing.unit, each) for each in thing.call.arguments)),))
                is_prefixed = "i18n" in thing.maker and reader.path(thing, None, "prefix_default_language") != "False"
                for key in found:
                    reader.declare(Mount(reader.key(thing), key, "{language}/" * is_prefixed))
                return [reader.key(thing)]
        return []

    def _entry(self, reader: Reader, made: Made) -> None:
        key, written = reader.key(made), argument(made.call, 1, "view")
        route = reader.path(made, 0, "route")
        path = _CONVERTED.sub(_parameter, route) if made.maker.endswith(".path") else from_regex(route)
        reader.declare(Router(key))
        view = reader.trace(made.unit, written, enters_functions=False)
        if self.mount(reader, key, view, path):
            return
        if django_admin.is_site(view):
            django_admin.mount(reader, key, path, made.call)
            return
        is_include = any(isinstance(each, Made) and each.maker.endswith(".include") for each in view)
        if is_include or getattr(written, "name", None) == "urls":  # A library's routes.
            reader.endpoint(key, [ANY], path + UNKNOWN, Handler(), made.call)
            return
        for methods, handler, middleware in _views(reader, made.unit, written):
            reader.endpoint(key, methods, path, handler, made.call, middleware)

    def join(self, prefix: str, path: str) -> str:
        return prefix + path

    def finish(self, method: str, path: str, settings: Mapping[str, tuple[str, ...]]) -> list[str]:
        return [path] if django_admin.is_served(settings) else []


def _parameter(found: re.Match[str]) -> str:
    return f"{{{found[2]}{'*' * (found[1] == 'path')}}}"


def _is_imported(value: Expr) -> bool:
    """Whether a name comes from Django, or from the project, where it may be a router."""
    if isinstance(value, Member) and isinstance(value.base, Imported):
        return value.name == "router" or value.base.specifier.startswith(("django", "rest_framework"))
    return False


def _is_entry(made: Made) -> bool:
    return made.maker.startswith("django.") and made.maker.rpartition(".")[2] in _ENTRIES


def _is_router(reader: Reader, made: Made) -> bool:
    return any(each.startswith("rest_framework.") and each.endswith(tuple(_ROUTERS)) for each in reader.makers(made))


def _adds(call: Call) -> bool:
    match call.callee:
        case Member(base=Name(name="urlpatterns"), name="append" | "extend" | "insert"):
            return bool(call.arguments)
    return False


def _tables_named(reader: Reader, things: Things) -> list[str]:
    """Return the keys of the URL modules that things are, or name."""
    found = list(things)
    for each in things:
        if isinstance(each, Text) and all(part.isidentifier() for part in each.value.split(".")):
            found += reader.trace(reader.unit, Imported(each.value))
    return [each.unit.path for each in found if isinstance(each, Module)]


def _views(reader: Reader, unit: Unit, written: Expr) -> Iterator[tuple[list[str], Handler, tuple[str, ...]]]:
    """Yield the methods, handler and middleware of each way in which a view is served."""
    wrappers: tuple[str, ...] = ()
    inner = written
    while isinstance(inner, Result):
        call = unit.facts.calls[inner.call]
        if isinstance(call.callee, Member) and call.callee.name == "as_view":
            owner = next((each for each in reader.trace(unit, call.callee.base) if isinstance(each, Class)), None)
            verbs = _class_verbs(reader, owner.symbol) if owner and not call.arguments else {}
            guards = wrappers + (_guards(reader, owner.symbol) if owner else ())
            for verb, handler in (verbs or {ANY: Handler(owner.symbol if owner else None)}).items():
                yield [verb], handler, guards
            return
        wrappers += (reader.label(unit, call.callee),)
        inner = argument(call, 0)
    handler = reader.handler(unit, written)
    methods = [ANY]
    guards = ()
    for each in decorators(reader, handler.symbol) if handler.symbol else ():
        if each.last_name in _ONLY or each.last_name == "require_http_methods":
            listed = reader.texts(reader.given(each.made, 0, "http_method_names")) if each.made else []
            methods = listed or _ONLY.get(each.last_name, methods)
        elif handler.symbol:
            guards += (reader.label(handler.symbol.unit, each.written),)
    yield methods, Handler(handler.symbol), handler.wrappers + guards


def _class_verbs(reader: Reader, owner: Declared) -> dict[str, Handler]:
    """A base that is not known may serve any method."""
    found: dict[str, Handler] = {}
    for base in reader.ancestors(owner):
        name = base.rpartition(".")[2]
        if name in _GENERIC_VERBS:
            found |= dict.fromkeys(_GENERIC_VERBS[name].split(), Handler(owner))
        elif name.endswith("APIView"):
            found |= {verb: _action(reader, owner, action) for action, verb, _ in _actions_in(name)}
        elif not name.endswith("Mixin"):
            found[ANY] = Handler(owner)
    for verb in VERBS:
        if (own := reader.member_handler(Instance(owner), verb.lower())).id:
            found[verb] = own
    allowed = [each.upper() for each in reader.texts(reader.member((Instance(owner),), "http_method_names"))]
    return {verb: handler for verb, handler in found.items() if not allowed or verb in (*allowed, ANY)}


def _actions_in(name: str) -> list[tuple[str, str, bool]]:
    return [action for word, actions in _ACTIONS.items() if word in name for action in actions]


def _action(reader: Reader, owner: Declared, name: str) -> Handler:
    own = reader.member_handler(Instance(owner), name)
    return own if own.id else Handler(owner)


def _guards(reader: Reader, owner: Declared) -> tuple[str, ...]:
    mixins = tuple(each.rpartition(".")[2] for each in reader.ancestors(owner) if ".auth.mixins." in each)
    return mixins + reader.member_labels(Instance(owner), "permission_classes")


def _register(reader: Reader, made: Made, router: Made) -> None:
    key, prefix = reader.key(router), from_regex(reader.path(made, 0, "prefix"))
    slash = "/" * (reader.path(router, None, "trailing_slash") != "False")
    owner = next((each.symbol for each in reader.given(made, 1, "viewset") if isinstance(each, Class)), None)
    if owner is None:
        reader.endpoint(key, [ANY], f"{prefix}/{UNKNOWN}", Handler(), made.call)
        return
    view, guards = (Instance(owner),), _guards(reader, owner)
    lookups = (reader.text(reader.member(view, name)) for name in ("lookup_url_kwarg", "lookup_field"))
    lookup = f"{{{next(filter(None, lookups), 'pk')}}}"
    allowed = [each.upper() for each in reader.texts(reader.member(view, "http_method_names"))] or VERBS

    def serve(verbs: list[str], is_detail: bool, tail: str, handler: Handler) -> None:
        path = "/".join(filter(None, (prefix, lookup * is_detail, tail)))
        served = [each for each in verbs if each.upper() in allowed]
        reader.endpoint(key, served, path and path + slash, handler, made.call, guards)

    bases = [each.rpartition(".")[2] for each in reader.ancestors(owner)]
    inherited = "".join(_VIEW_SETS.get(each, each * each.endswith("ModelMixin")) for each in bases)
    for action, verb, is_detail in _actions_in("".join(_ACTIONS)):
        if reader.has(view, action) or (action, verb, is_detail) in _actions_in(inherited):
            serve([verb], is_detail, "", _action(reader, owner, action))
    for method, found in decorated_methods(reader, owner):
        for call in [each.made for each in found if each.made and each.name == "rest_framework.decorators.action"]:
            tail = from_regex(reader.path(call, None, "url_path")) or method.symbol.name
            verbs = reader.texts(reader.given(call, 0, "methods")) or ["GET"]
            serve(verbs, reader.path(call, 1, "detail") == "True", tail, Handler(method))


FRAMEWORK = Django()
