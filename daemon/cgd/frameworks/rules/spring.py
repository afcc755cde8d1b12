"""Spring MVC and WebFlux in Java and Kotlin: mappings on controllers, method security, and the context path."""

import re
from collections.abc import Iterator
from functools import partial

from cgd.facts import Expr, Is, Result, Sequence
from cgd.frameworks.declarations import ANY, VERBS, Prefix, Router
from cgd.frameworks.framework import Framework
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import UNKNOWN, spelt
from cgd.frameworks.reader import Reader, argument, callee_name
from cgd.frameworks.shapes.annotated import Annotation, Method, annotations, concrete_classes, lineage, methods
from cgd.link.edges import spelt_name
from cgd.semantics.values import Unit

_MAPPINGS = {f"{verb.title()}Mapping": verb for verb in VERBS} | {"RequestMapping": ANY}
_GUARDS = ("PreAuthorize", "Secured", "RolesAllowed")
_BASE_PATHS = ("server.servlet.context-path", "spring.webflux.base-path", "spring.mvc.servlet.path")
_PLACEHOLDER = re.compile(r"\\?\$\{([\w.-]+)(?::([^{}]*))?\}")
_ONE_SEGMENT = re.compile(r"(?<=/)\*(?!\*)")
_SETTING = re.compile(r"""^( *)([\w.-]+) *[:=] *["']?([^"'\s#]*)""", re.MULTILINE)


class Spring(Framework):
    name = "spring"
    family = "jvm"
    modules = ("org.springframework.web", "org.springframework.stereotype.Controller")

    def wants(self, unit: Unit) -> bool:
        return any(each.decorators and each.flags & Is.TYPE for each in unit.facts.symbols)

    def read(self, reader: Reader) -> None:
        for owner in concrete_classes(reader.unit):
            found = [each for one in lineage(reader, owner) for each in annotations(reader, one)]
            if owner.symbol.decorators and any(each.name in ("RestController", "Controller") for each in found):
                key, settings = reader.key(owner), _settings(reader)
                reader.declare(Router(key, is_root=True))
                reader.declare(
                    Prefix(key, _resolved("".join(settings.get(name, "") for name in _BASE_PATHS), settings))
                )
                for method in methods(reader, owner):
                    reader.for_each_case(partial(self._method, reader, key, found, method, settings))

    def _method(
        self, reader: Reader, key: str, outer: list[Annotation], method: Method, settings: dict[str, str]
    ) -> None:
        around, own = (next((x for x in each if x.name in _MAPPINGS), None) for each in (outer, method.annotations))
        if own is None:
            return
        verbs = _verbs(own) + (_verbs(around) if around else []) or [ANY]
        guards = _guards(reader, method.annotations) or _guards(reader, outer)
        for prefix in _paths(reader, around, settings) if around else [""]:
            for path in _paths(reader, own, settings):
                reader.endpoint(key, verbs, self.join(prefix, path), Handler(method.symbol), method.at, guards)


def _items(unit: Unit, expressions: list[Expr]) -> Iterator[Expr]:
    """Take `{a, b}`, `[a, b]` and `arrayOf(a, b)` apart."""
    for each in expressions:
        if isinstance(each, Result) and callee_name(call := unit.facts.calls[each.call]) == "arrayOf":
            yield from call.arguments
        else:
            yield from each.items if isinstance(each, Sequence) else (each,)


def _paths(reader: Reader, mapping: Annotation, settings: dict[str, str]) -> list[str]:
    written = _items(mapping.unit, mapping.given("value", "path"))
    texts = [_resolved(reader.known(reader.trace(mapping.unit, each)), settings) for each in written]
    return [spelt(_ONE_SEGMENT.sub("{any}", each)) for each in texts] or [""]


def _verbs(mapping: Annotation) -> list[str]:
    if _MAPPINGS[mapping.name] != ANY:
        return [_MAPPINGS[mapping.name]]
    names = map(spelt_name, _items(mapping.unit, [argument(mapping.call, None, "method")]))
    return [each for each in names if each and each in VERBS]


def _guards(reader: Reader, found: list[Annotation]) -> list[str]:
    guards: dict[str, str] = {}
    for each in (each for each in found if each.name in _GUARDS):
        texts = [reader.known(reader.trace(each.unit, x)) for x in _items(each.unit, each.given("value"))]
        guards.setdefault(each.name, f"{each.name}({', '.join(texts)})")
    return list(guards.values())


def _resolved(text: str, settings: dict[str, str]) -> str:
    """Fill in `${name}` and `${name:default}`."""
    return _PLACEHOLDER.sub(lambda found: settings.get(found[1], UNKNOWN if found[2] is None else found[2]), text)


def _settings(reader: Reader) -> dict[str, str]:
    """Return the plain values in the module's `application` files, by their dotted names. Profiles are left out."""
    module, is_found, _ = reader.unit.path.rpartition("src/main/")
    found: dict[str, str] = {}
    for ending in ("yaml", "yml", "properties") if is_found else ():
        text = reader.linker.read(f"{module}src/main/resources/application.{ending}") or ""
        around: list[tuple[int, str]] = []
        for indent, name, value in _SETTING.findall(text.lstrip("-").partition("\n---")[0]):
            around = [each for each in around if each[0] < len(indent)] + [(len(indent), name)]
            found[".".join(each[1] for each in around)] = value
    return {name: _resolved(value, {}) for name, value in found.items()}


FRAMEWORK = Spring()
