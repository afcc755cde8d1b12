"""ASP.NET Core: minimal APIs with their groups, and the application that serves the controllers.

Invariant: an endpoint is a router of its own, so what is chained to it reads as it does on a group.
"""

from collections.abc import Mapping
from types import MappingProxyType

from cgd.facts import Facts, Generic, Is
from cgd.frameworks.declarations import ANY, Mount, Setting, Use
from cgd.frameworks.dialects import dotnet
from cgd.frameworks.patterns import spelt
from cgd.frameworks.plain import spelt_path, type_name
from cgd.frameworks.reader import Reader, argument, callee_name
from cgd.frameworks.shapes.typed import TypedRouters, call_back
from cgd.frameworks.things import Attribute, Made, Passed
from cgd.semantics.values import Unit

_METHODS = {f"Map{verb.title()}": verb for verb in ("GET", "POST", "PUT", "PATCH", "DELETE")} | dict.fromkeys(
    ("Map", "MapMethods", "MapHub", "MapHealthChecks", "MapForwarder"), ANY
)
_BUILDERS = frozenset({"CreateBuilder", "CreateSlimBuilder", "CreateEmptyBuilder"})
_MIDDLEWARE = frozenset({
    "RequireAuthorization", "AllowAnonymous", "RequireRateLimiting", "RequireCors", "AddEndpointFilter",
    "UseMiddleware", "UseAuthentication", "UseAuthorization",
})  # fmt: skip
_CONVENTIONS = ("MapControllerRoute", "MapDefaultControllerRoute", "MapAreaControllerRoute")


class AspNet(TypedRouters):
    name = "aspnet"
    family = "dotnet"
    modules = ("Microsoft.AspNetCore",)
    imports_by_name = False
    constructors = MappingProxyType({"Build": True, "Create": True})
    types = MappingProxyType(
        {"WebApplication": True, "IApplicationBuilder": True, "IEndpointRouteBuilder": True, "RouteGroupBuilder": False}
    )
    derived = frozenset({*_METHODS, "MapGroup", "MapControllers", *_CONVENTIONS})
    methods = frozenset({*derived, *_MIDDLEWARE, "UseEndpoints", "UseMvc"})

    def is_used_by(self, facts: Facts) -> bool:
        """A web project imports the namespaces implicitly."""
        return any(
            getattr(call.callee, "name", "") in _BUILDERS or callee_name(call) == "MapGet" for call in facts.calls
        )

    def wants(self, unit: Unit) -> bool:
        return _may_have_controllers(unit) or self._may_map(unit)

    def _may_map(self, unit: Unit) -> bool:
        return super().wants(unit)

    def read(self, reader: Reader) -> None:
        if _may_have_controllers(reader.unit):
            dotnet.read_controllers(reader)
        if self._may_map(reader.unit):
            super().read(reader)

    def constructor(self, reader: Reader, made: Made) -> str | None:
        if spelt_path(made.call.callee) == "WebApplication.Create":
            return "Create"
        for base in (each.base for each in made.callees if isinstance(each, Attribute) and each.name == "Build"):
            if isinstance(base, Made) and type_name(getattr(base.call.callee, "base", None)) == "WebApplication":
                return "Build"
            if isinstance(base, Passed) and type_name(base.declared_type) == "WebApplicationBuilder":
                return "Build"
        return None

    def called(self, reader: Reader, made: Made, router: str, method: str) -> None:
        if method in _MIDDLEWARE:
            reader.declare(Use(router, (_middleware(reader, made, method),)))
        elif method == "UseEndpoints":
            call_back(reader, router, reader.given(made, 0))
        elif method in ("MapControllers", "UseMvc", *_CONVENTIONS):
            _controllers(reader, made, router, method)
        else:
            key, path = reader.key(made), spelt(reader.path(made, 0, "prefix" if method == "MapGroup" else "pattern"))
            reader.declare(Mount(router, key, path))
            if method != "MapGroup":
                is_listed = method == "MapMethods"
                verbs = _listed_verbs(reader, made) if is_listed else [_METHODS[method]]
                written = None if method == "MapForwarder" else argument(made.call, 1 + is_listed, "handler")
                reader.endpoint(key, verbs, "", reader.handler(made.unit, written), made.call)

    def finish(self, method: str, path: str, settings: Mapping[str, tuple[str, ...]]) -> list[str]:
        return [each.rstrip("/") for each in dotnet.by_convention(path, settings)]


def _may_have_controllers(unit: Unit) -> bool:
    return any(
        each.flags & Is.TYPE and (each.name.endswith("Controller") or each.decorators or each.bases)
        for each in unit.facts.symbols
    )


def _listed_verbs(reader: Reader, made: Made) -> list[str]:
    return [each for each in reader.texts(reader.given(made, 1, "httpMethods")) if each.isalpha()] or [ANY]


def _middleware(reader: Reader, made: Made, method: str) -> str:
    if isinstance(made.call.callee, Generic):
        return dotnet.type_label(reader, made.unit, made.call.callee.arguments[0])
    texts = reader.texts(reader.given(made, 0))
    return f"{method}({', '.join(texts)})" if texts else method


def _controllers(reader: Reader, made: Made, router: str, method: str) -> None:
    key = reader.key(made)
    reader.declare(Mount(router, key))
    reader.declare(Mount(key, dotnet.controllers_key(reader)))
    template = "{controller}/{action}/{id?}" if method == "MapDefaultControllerRoute" else ""
    if method == "MapControllerRoute":
        template = reader.path(made, 1, "pattern")
    if "{controller" in template and "{action" in template:
        reader.declare(Setting(key, dotnet.TEMPLATE, (template,)))
        reader.declare(Mount(key, dotnet.controllers_key(reader, by_convention=True)))


FRAMEWORK = AspNet()
