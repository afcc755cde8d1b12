"""Flask: applications and nested blueprints, `route`, `add_url_rule` and class-based views."""

from collections.abc import Mapping
from types import MappingProxyType

from cgd.facts import Call, Member
from cgd.frameworks.declarations import VERBS, Mount, Prefix, Use
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import spelt
from cgd.frameworks.reader import Reader, argument, callee_name, is_given
from cgd.frameworks.shapes.decorated import inner_decorators, is_decorator_or_on_router
from cgd.frameworks.shapes.routers import RouterObjects
from cgd.frameworks.things import Made
from cgd.semantics.values import Class, Instance

_SHORTCUTS = frozenset({"get", "post", "put", "patch", "delete"})


class Flask(RouterObjects):
    name = "flask"
    family = "python"
    modules = ("flask",)
    constructors = MappingProxyType(
        {"flask.Flask": True, "flask.app.Flask": True, "flask.Blueprint": False, "flask.blueprints.Blueprint": False}
    )
    types = constructors
    methods = _SHORTCUTS | {"route", "add_url_rule", "register_blueprint", "before_request"}

    def may_declare(self, reader: Reader, call: Call) -> bool:
        return callee_name(call) not in _SHORTCUTS or is_decorator_or_on_router(reader, call)

    def created(self, reader: Reader, made: Made, router: str) -> None:
        if prefix := reader.path(made, None, "url_prefix"):
            reader.declare(Prefix(router, spelt(prefix)))

    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        if method == "register_blueprint":
            prefix = spelt(reader.path(made, None, "url_prefix"))
            for child in self.routers(reader, reader.given(made, 0, "blueprint")):
                reader.declare(Mount(router, child, prefix, replaces_prefix=is_given(made.call, "url_prefix")))
        elif method == "before_request":
            reader.declare(Use(router, reader.labels(made.unit, made.call.arguments)))
        else:
            self._rule(reader, made, router, method)

    def _rule(self, reader: Reader, made: Made, router: str, method: str) -> None:
        path = spelt(reader.path(made, 0, "rule"))
        methods = [method] if method in _SHORTCUTS else reader.methods(made, "methods")
        if method != "add_url_rule":
            view = reader.decorated.get(made.index)
            middleware = inner_decorators(reader, view, made, self.methods) if view else ()
            reader.endpoint(router, methods or ["GET"], path, Handler(view), made.call, middleware)
        elif views := _view_classes(reader, made):
            for owner in views:
                _class_rule(reader, made, router, path, methods, owner)
        else:
            handler = reader.handler(made.unit, argument(made.call, 2, "view_func"))
            reader.endpoint(router, methods or ["GET"], path, handler, made.call)

    def finish(self, method: str, path: str, settings: Mapping[str, tuple[str, ...]]) -> list[str]:
        return [path]


def _view_classes(reader: Reader, made: Made) -> list[Class]:
    return [
        owner
        for view in reader.given(made, 2, "view_func")
        if isinstance(view, Made) and isinstance(callee := view.call.callee, Member) and callee.name == "as_view"
        for owner in reader.trace(view.unit, callee.base)
        if isinstance(owner, Class)
    ]


def _class_rule(reader: Reader, made: Made, router: str, path: str, methods: list[str], owner: Class) -> None:
    view = Instance(owner.symbol)
    own = {verb: found for verb in VERBS if (found := reader.member_handler(view, verb.lower())).id}
    dispatch = reader.member_handler(view, "dispatch_request")
    methods = methods or reader.texts(reader.member((view,), "methods")) or list(own) or ["GET"]
    middleware = reader.member_labels(view, "decorators")[::-1]
    for method in methods:
        handler = own.get(method.upper()) or (dispatch if dispatch.id else Handler(owner.symbol))
        reader.endpoint(router, [method], path, handler, made.call, middleware)


FRAMEWORK = Flask()
