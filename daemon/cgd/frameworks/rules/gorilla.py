"""gorilla/mux: a route is a chain of matchers in any order, which ends in a handler or a subrouter."""

from collections.abc import Mapping
from types import MappingProxyType

from cgd.facts import Call
from cgd.frameworks.declarations import ANY, Mount
from cgd.frameworks.dialects.go import GoRouters, handler, last_argument, verbs
from cgd.frameworks.patterns import spelt
from cgd.frameworks.reader import Reader, callee_name
from cgd.frameworks.things import Made, chain_to
from cgd.semantics.values import Unit

_WITH_PATH = frozenset({"Handle", "HandleFunc", "Path", "PathPrefix"})
_Steps = list[tuple[Unit, Call]]


class Gorilla(GoRouters):
    name = "gorilla"
    modules = ("github.com/gorilla/mux",)
    constructors = MappingProxyType({"NewRouter": True})
    types = MappingProxyType({"Router": True})
    methods = frozenset({"Handle", "HandleFunc", "Handler", "HandlerFunc", "Subrouter", "Use"})
    derived = frozenset({"Subrouter"})

    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        if method == "Use":
            self.use(reader, made, router, is_ordered=False)
            return
        steps = [(each.unit, each.call) for each in chain_to(made)]
        start = max((at + 1 for at, (_, call) in enumerate(steps[:-1]) if callee_name(call) == "Subrouter"), default=0)
        if method == "Subrouter":
            reader.declare(Mount(router, reader.key(made), self._path(reader, steps[start:])))
            return
        steps += [(made.unit, each) for each in reader.calls_after(made.index)]
        last = last_argument(made)
        if last is not None and not self.mount(reader, router, last):
            path = self._path(reader, steps[start:])
            if [name for _, call in steps[start:] if (name := callee_name(call)) in _WITH_PATH][-1:] == ["PathPrefix"]:
                path = self.join(path, "{rest*}")
            reader.endpoint(router, _methods(reader, steps), path, handler(reader, made.unit, last), made.call)

    def _path(self, reader: Reader, steps: _Steps) -> str:
        path = ""
        for unit, call in steps:
            if callee_name(call) in _WITH_PATH and call.arguments:
                path = self.join(path, spelt(reader.known(reader.trace(unit, call.arguments[0]))))
        return path

    def finish(self, method: str, path: str, settings: Mapping[str, tuple[str, ...]]) -> list[str]:
        return [path]


def _methods(reader: Reader, steps: _Steps) -> list[str]:
    for unit, call in reversed(steps):
        if callee_name(call) == "Methods":
            return verbs(reader, tuple(thing for each in call.arguments for thing in reader.trace(unit, each)))
    return [ANY]


FRAMEWORK = Gorilla()
