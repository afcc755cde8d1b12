"""Go's `net/http`: `ServeMux` and the default one, patterns with methods, and `StripPrefix`."""

import re
from collections.abc import Mapping
from types import MappingProxyType

from cgd.frameworks.declarations import ANY, Router, Use
from cgd.frameworks.dialects.go import GoRouters, handler, last_argument
from cgd.frameworks.patterns import UNKNOWN, spelt
from cgd.frameworks.reader import Reader, argument, callee_name
from cgd.frameworks.things import Made
from cgd.semantics.values import Unit

_DEFAULT = "net/http.DefaultServeMux"
_METHOD = re.compile(r"([A-Z]+)\s+")
_HOST = re.compile(r"^[\w.:-]+(?=/)")
_HANDLER_PLACES = {"ListenAndServe": 1, "ListenAndServeTLS": 3, "Serve": 1, "Server": None}


class NetHttp(GoRouters):
    name = "net/http"
    modules = ("net/http",)
    constructors = MappingProxyType({"NewServeMux": True})
    types = MappingProxyType({"ServeMux": True})
    methods = frozenset({"Handle", "HandleFunc"})
    unrelated = frozenset({"Handler"})

    def wants(self, unit: Unit) -> bool:
        """Most projects that import the package serve nothing, so only its own names count."""
        names = {getattr(call.callee, "name", None) for call in unit.facts.calls}
        if not names.isdisjoint(("NewServeMux", "ListenAndServe", "ListenAndServeTLS", *self.methods)):
            return True
        return "net/http" in unit.facts.notes.get("imports", "") and self.takes_routers(unit)

    def read(self, reader: Reader) -> None:
        super().read(reader)
        reader.each_call(lambda call: callee_name(call) in _HANDLER_PLACES, lambda made: self._server(reader, made))

    def _server(self, reader: Reader, made: Made) -> None:
        """What a server's handler wraps a mux in is middleware for all its routes."""
        if name := self.among(made.maker, _HANDLER_PLACES):
            for each in self.served(reader, made.unit, argument(made.call, _HANDLER_PLACES[name], "Handler")):
                if each.middleware:
                    reader.declare(Use(each.key, each.middleware))

    def receivers(self, reader: Reader, made: Made, *, sure: bool = False) -> list[str]:
        if made.maker.rpartition(".")[0] in ("net/http", _DEFAULT) and callee_name(made.call) in self.methods:
            reader.declare(Router(_DEFAULT, is_root=True))
            return [_DEFAULT]
        return super().receivers(reader, made, sure=sure)

    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        last = last_argument(made)
        if len(made.call.arguments) != 2 or self.mount(reader, router, last):
            return
        pattern = reader.path(made, 0)
        verb = _METHOD.match(pattern)
        path = _HOST.sub("", pattern[verb.end() :] if verb else pattern.removeprefix(f"{UNKNOWN} "))
        found = handler(reader, made.unit, last)
        reader.endpoint(router, [verb[1] if verb else ANY], spelt(path.removesuffix("{$}")), found, made.call)

    def finish(self, method: str, path: str, settings: Mapping[str, tuple[str, ...]]) -> list[str]:
        return [path]


FRAMEWORK = NetHttp()
