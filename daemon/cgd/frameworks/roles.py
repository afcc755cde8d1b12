"""The roles that a library's base class or decorator gives.

Invariant: a name is matched as the linker resolves it, so a namesake in the project gives no role.
"""

import functools

from cgd.frameworks.libraries import active_record, celery, django, eloquent, spring_data, sqlalchemy
from cgd.link.evaluate import Evaluator
from cgd.semantics.values import Declared, External

_SPRING = "org.springframework"


def _in(module: str, names: str) -> list[str]:
    return [f"{module}.{name}" for name in names.split()]


_NAMES: dict[str, dict[str, list[str]]] = {
    "python": {
        "model": [*django.MODELS, *sqlalchemy.MODELS],
        "repository": list(django.MANAGERS),
        "controller": [
            *_in("django.views", "View generic.View generic.ListView generic.DetailView generic.TemplateView"),
            *_in("rest_framework", "views.APIView viewsets.ViewSet viewsets.GenericViewSet viewsets.ModelViewSet"),
            "flask.views.MethodView",
        ],
        "middleware": ["django.utils.deprecation.MiddlewareMixin", "starlette.middleware.base.BaseHTTPMiddleware"],
        "job": [*celery.TASKS, "celery.Task", *_in("django.core.management", "BaseCommand base.BaseCommand")],
        "configuration": ["django.apps.AppConfig", "pydantic_settings.BaseSettings", "pydantic.BaseSettings"],
    },
    "javascript": {
        "model": [*_in("typeorm", "Entity ViewEntity BaseEntity"), "@nestjs/mongoose.Schema"],
        "repository": _in("typeorm", "Repository EntityRepository"),
        "controller": ["@nestjs/common.Controller", "@nestjs/graphql.Resolver"],
        "job": ["@nestjs/bull.Processor", "@nestjs/bullmq.Processor"],
        "view": ["@angular/core.Component", *_in("react", "Component PureComponent")],
        "configuration": ["@nestjs/common.Module", "@angular/core.NgModule"],
        "service": ["@nestjs/common.Injectable", "@angular/core.Injectable"],
    },
    "php": {
        "controller": ["Controller", "AbstractController"],
        "job": ["ShouldQueue"],
        "view": ["JsonResource", "ResourceCollection", "Mailable"],
        "configuration": ["ServiceProvider"],
    },
    "ruby": {
        "model": list(active_record.MODELS),
        "controller": ["ActionController::Base", "ActionController::API"],
        "job": ["ActiveJob::Base", "Sidekiq::Job", "Sidekiq::Worker"],
        "view": ["ViewComponent::Base", "ActionMailer::Base"],
        "configuration": ["Rails::Application"],
    },
    "jvm": {
        "model": [
            *_in("jakarta.persistence", "Entity MappedSuperclass"),
            *_in("javax.persistence", "Entity MappedSuperclass"),
            f"{_SPRING}.data.mongodb.core.mapping.Document",
        ],
        "repository": [*spring_data.REPOSITORIES, f"{_SPRING}.stereotype.Repository"],
        "controller": _in(_SPRING, "stereotype.Controller web.bind.annotation.RestController"),
        "service": [f"{_SPRING}.stereotype.Service"],
        "middleware": _in(_SPRING, "web.filter.OncePerRequestFilter web.servlet.HandlerInterceptor"),
        "configuration": _in(_SPRING, "context.annotation.Configuration boot.autoconfigure.SpringBootApplication"),
    },
    "dotnet": {
        "controller": ["Controller", "ControllerBase"],
        "repository": ["DbContext"],
        "middleware": ["IMiddleware"],
        "job": ["BackgroundService", "IHostedService"],
    },
}
MAKERS = {"mongoose.model": "model"}
"""The functions that give a role to the module that calls them."""


@functools.cache
def roles_of(family: str) -> dict[str, str]:
    return {name: role for role, names in _NAMES.get(family, {}).items() for name in names}


def role_of(linker: Evaluator, symbol: Declared, *, is_type: bool) -> tuple[str, str] | None:
    """Return a symbol's role and the evidence."""
    known = roles_of(symbol.unit.family)
    for each in linker.decorators_of(symbol) if symbol.symbol.decorators else ():
        if isinstance(each, External) and each.name in known:
            return known[each.name], f"is marked with {each.name}"
    for each in linker.ancestry(symbol) if is_type and symbol.symbol.bases else ():
        if isinstance(each, External) and each.name in known:
            return known[each.name], f"descends from {each.name}"
        if isinstance(each, External) and each.name in eloquent.BASES and eloquent.is_model(linker, symbol):
            return "model", "descends from an Eloquent model"
    return None
