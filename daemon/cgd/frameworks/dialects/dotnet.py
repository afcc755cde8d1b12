"""ASP.NET's controllers: attribute routes with their tokens, filters, and actions that a convention routes.

Invariant: a project's controllers share two routers, which its application mounts by `MapControllers`
and `MapControllerRoute`. A class library's are served at `/`.
"""

import re
from collections.abc import Mapping
from functools import partial

from cgd.facts import Expr, Generic, InstanceOf, Role
from cgd.frameworks.declarations import ANY, VERBS, Mount, Router, Setting
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import UNKNOWN, spelt
from cgd.frameworks.plain import type_name
from cgd.frameworks.reader import Reader
from cgd.frameworks.shapes.annotated import Annotation, Method, annotations, concrete_classes, lineage, methods
from cgd.languages.csharp.projects import project_of
from cgd.semantics.values import Declared, Instance, Unit, public_id

TEMPLATE = "template"
_TOKENS = ("area", "controller", "action")
_METHODS = {f"Http{verb.title()}": verb for verb in VERBS}
_TOKEN = re.compile(r"\[(area|controller|action)\]", re.IGNORECASE)
_HOLE = re.compile(r"\{(area|controller|action)\b[^{}]*\}")
_GUARDS = ("Authorize", "AllowAnonymous", "AntiForgeryToken", "AntiforgeryToken", "RateLimiting", "Filter")


def controllers_key(reader: Reader, *, by_convention: bool = False) -> str:
    return f"{project_of(reader.linker, reader.unit.path)} {'actions' if by_convention else 'controllers'}"


def type_label(reader: Reader, unit: Unit, value: Expr) -> str:
    """Name the type of a value."""
    own = [each for each in reader.linker.evaluate(unit, value, Role.VALUE) if isinstance(each, Instance)]
    return public_id(own[0].symbol) if own and not own[0].symbol.is_builtin else type_name(value)


def read_controllers(reader: Reader) -> None:
    for owner in concrete_classes(reader.unit):
        classes = lineage(reader, owner)
        found = [annotations(reader, each) for each in classes]
        outer, names = [each for own in found for each in own], {x.name for own in found for x in own}
        is_derived = any(
            type_name(x) in ("Controller", "ControllerBase") for each in classes for x in each.symbol.bases
        )
        is_marked = owner.symbol.name.endswith("Controller") or not names.isdisjoint(("ApiController", "Controller"))
        if (is_derived or is_marked) and "NonController" not in names and "static" not in owner.symbol.modifiers:
            routes = next(filter(None, ([each for each in own if each.name == "Route"] for own in found)), [])
            for method in methods(reader, owner):
                words = method.symbol.symbol.modifiers
                is_routed = any(each.name in (*_METHODS, "Route", "AcceptVerbs") for each in method.annotations)
                is_action = is_routed or ((is_derived or routes) and "override" not in words)
                if is_action and "public" in words and "static" not in words:
                    reader.for_each_case(partial(_action, reader, owner, outer, routes, method))


def _text(reader: Reader, attribute: Annotation) -> str | None:
    given = attribute.given("template", "Template")
    return reader.known(reader.trace(attribute.unit, given[0])) if given else None


def _action(reader: Reader, owner: Declared, outer: list[Annotation], routes: list[Annotation], method: Method) -> None:
    own = method.annotations
    if any(each.name == "NonAction" for each in own):
        return
    named = {each.name: _text(reader, each) for each in reversed(own + outer) if each.name in ("Area", "ActionName")}
    action = named.get("ActionName") or method.symbol.symbol.name.removesuffix("Async")
    tokens = (named.get("Area") or "", owner.symbol.name.removesuffix("Controller"), action)
    guards = [_guard(reader, each) for each in outer + own if each.name.endswith(_GUARDS)]
    for verbs, template in _templates(reader, own):
        is_absolute = template is not None and template.startswith(("/", "~/"))
        prefixes = [_text(reader, each) or "" for each in routes if not is_absolute]
        is_conventional = template is None and not prefixes
        key = controllers_key(reader, by_convention=is_conventional)
        reader.declare(Router(key, is_root=True))
        if is_conventional:
            reader.declare(Mount(key, key := f"{reader.key(owner)} {action}"))
            reader.declare(Setting(key, "tokens", tokens))
        for prefix in prefixes or [""]:
            path = "/".join(filter(None, (each.lstrip("~").strip("/") for each in (prefix, template or ""))))
            path = _TOKEN.sub(lambda found: tokens[_TOKENS.index(found[1].lower())], path)
            reader.endpoint(key, verbs, spelt(path), Handler(method.symbol), method.at, guards)


def _templates(reader: Reader, own: list[Annotation]) -> list[tuple[list[str], str | None]]:
    """Pair methods with templates. A verb that has no template of its own goes with each `Route`."""
    verbs = [(_METHODS[each.name], _text(reader, each)) for each in own if each.name in _METHODS]
    bare = [verb for verb, template in verbs if template is None]
    for each in (each for each in own if each.name == "AcceptVerbs"):
        bare += [text for written in each.given() for text in reader.texts(reader.trace(each.unit, written))]
    found: list[tuple[list[str], str | None]] = [([verb], text) for verb, text in verbs if text is not None]
    routed = [(bare or [ANY], _text(reader, each)) for each in own if each.name == "Route"]
    return found + (routed or ([(bare or [ANY], None)] if bare or not found else []))


def _guard(reader: Reader, attribute: Annotation) -> str:
    match attribute.call.arguments:
        case (InstanceOf(type=Generic(arguments=(named,))), *_):  # `ServiceFilter(typeof(Audit))`
            return type_label(reader, attribute.unit, named)
    texts = [reader.known(reader.trace(attribute.unit, each)) for each in attribute.given("Policy", "Roles")]
    return f"{attribute.name}({', '.join(texts)})" if texts else attribute.name


def by_convention(path: str, settings: Mapping[str, tuple[str, ...]]) -> list[str]:
    """Return the paths that templates such as `{controller=Home}/{action=Index}/{id?}` give an action."""
    if not (tokens := settings.get("tokens")):
        return [path]
    templates = [each for each in settings.get(TEMPLATE, ()) if ("{area" in each) == bool(tokens[0])]
    return [
        f"{path.rstrip('/')}/{spelt(_HOLE.sub(lambda found: tokens[_TOKENS.index(found[1])], each.lstrip('/')))}"
        for each in templates or [f"{UNKNOWN}/{{controller}}/{{action}}"]
    ]
