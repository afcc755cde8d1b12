"""chi: routers with `Route`, `Group`, `With` and `Mount`."""

from types import MappingProxyType

from cgd.frameworks.declarations import ANY, VERBS, Mount
from cgd.frameworks.dialects.go import GoRouters, handler, last_argument, path_at, verbs
from cgd.frameworks.reader import Reader
from cgd.frameworks.shapes.typed import call_back
from cgd.frameworks.things import Made

_METHODS = {verb.title(): verb for verb in (*VERBS, "CONNECT")} | {"Handle": ANY, "HandleFunc": ANY}


class Chi(GoRouters):
    name = "chi"
    modules = ("github.com/go-chi/chi",)
    constructors = MappingProxyType({"NewRouter": True, "NewMux": True})
    types = MappingProxyType({"Mux": True, "Router": False})
    derived = frozenset({"Route", "Group", "With"})
    methods = frozenset({*_METHODS, *derived, "Method", "MethodFunc", "Mount", "Use"})

    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        last = last_argument(made)
        if method == "Use":
            self.use(reader, made, router, is_ordered=False)
        elif method == "With":
            reader.declare(Mount(router, reader.key(made), "", reader.labels(made.unit, made.call.arguments)))
        elif method in self.derived:
            reader.declare(Mount(router, reader.key(made), path_at(reader, made, 0) if method == "Route" else ""))
            call_back(reader, reader.key(made), reader.trace(made.unit, last))
        elif method == "Mount":
            if not self.mount(reader, router, last, path := path_at(reader, made, 0)):
                reader.endpoint(router, [ANY], self.join(path, "{rest*}"), handler(reader, made.unit, last), made.call)
        elif len(made.call.arguments) > 1:
            at = int(method not in _METHODS)
            methods = verbs(reader, reader.given(made, 0)) if at else [_METHODS[method]]
            path = path_at(reader, made, at)
            if methods == [ANY] and " " in path:
                verb, path = path.split(" ", 1)
                methods = [verb]
            reader.endpoint(router, methods, path, handler(reader, made.unit, last), made.call)


FRAMEWORK = Chi()
