"""Django's models, managers, query sets and relations.

Invariant: the reverse side of a relation is sought only in model files that can be told by a name,
so that no file comes to depend on every field of the project.
"""

import posixpath
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from msgspec.structs import replace

from cgd.facts import Call, Expr, Is, Member, Result, Role
from cgd.frameworks import orm
from cgd.frameworks.orm import MANY, NOTHING, ONE, PREPARE, PURE, QUERY, READ, RECORD, SAME, WRITE, Does, methods
from cgd.link.edges import spelt_name
from cgd.semantics.library import Supplied
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Declared, Entries, External, Function, Instance, Tuple, Unit, Values

_AUTH = "django.contrib.auth.models"
_READY_MADE = (f"{_AUTH}.User", f"{_AUTH}.Group", f"{_AUTH}.Permission")
MODELS = (
    "django.db.models.Model", "django.db.models.base.Model", "django.contrib.gis.db.models.Model", *_READY_MADE,
    f"{_AUTH}.AbstractUser", f"{_AUTH}.AbstractBaseUser", "django.contrib.auth.base_user.AbstractBaseUser",
)  # fmt: skip
MANAGERS = (
    "django.db.models.Manager", "django.db.models.manager.Manager", "django.db.models.QuerySet",
    "django.db.models.query.QuerySet", f"{_AUTH}.UserManager", f"{_AUTH}.BaseUserManager",
    "django.contrib.auth.base_user.BaseUserManager",
)  # fmt: skip
_TO_ONE = ("ForeignKey", "OneToOneField")
_RELATIONS = (*_TO_ONE, "ManyToManyField")
_PAIR, _ITEM, _MANAGER_CLASS, _OWN, _LATER = "pair", "item", "manager class", "<own>", "later "
_COLUMNS = "columns"
"""A query set whose rows are not records."""


def _with_async(table: dict[str, Does]) -> dict[str, Does]:
    return table | {f"a{name}": Does(does.action, _LATER + does.gives) for name, does in table.items()}


_QUERY = (
    methods(PREPARE, SAME, "all filter exclude order_by annotate alias distinct reverse none using defer only extra")
    | methods(PREPARE, SAME, "select_related prefetch_related select_for_update union intersection difference raw")
    | methods(PREPARE, SAME, "iterator aiterator")
    | methods(PREPARE, _COLUMNS, "values values_list dates datetimes")
    | methods(PURE, SAME, "get_queryset db_manager __iter__ __aiter__ __or__ __and__")
    | methods(PURE, ONE, "__next__")
    | methods(PURE, _LATER + ONE, "__anext__")
    | methods(PURE, _ITEM, "__getitem__")
    | _with_async(
        methods(READ, ONE, "get first last earliest latest get_by_natural_key")
        | methods(READ, NOTHING, "count exists contains aggregate in_bulk explain")
        | methods(WRITE, ONE, "create")
        | methods(WRITE, _PAIR, "get_or_create update_or_create")
        | methods(WRITE, MANY, "bulk_create")
        | methods(WRITE, NOTHING, "update delete bulk_update add remove set clear")
    )
    | methods(WRITE, ONE, "create_user create_superuser")
)


class _Field(NamedTuple):
    model: Declared
    name: str
    call: Call

    @property
    def kind(self) -> str:
        return spelt_name(self.call.callee) or ""


class Django(orm.Orm):
    family = "python"
    list_type = "list"
    types = dict.fromkeys(MANAGERS, QUERY)
    functions = (
        methods(READ, ONE, "get_object_or_404", by_argument=True, prefix="django.shortcuts.")
        | methods(READ, _LATER + ONE, "aget_object_or_404", by_argument=True, prefix="django.shortcuts.")
        | methods(READ, MANY, "get_list_or_404", by_argument=True, prefix="django.shortcuts.")
    )
    sorts: ClassVar = {
        QUERY: _QUERY | methods(PURE, NOTHING, _OWN),
        _COLUMNS: {name: Does(does.action, SAME if does.gives == SAME else NOTHING) for name, does in _QUERY.items()},
        RECORD: _with_async(methods(WRITE, NOTHING, "save delete") | methods(READ, NOTHING, "refresh_from_db")),
        _MANAGER_CLASS: methods(PURE, QUERY, "as_manager"),
    }

    def member(self, resolver: Resolver, owner: External, name: str, role: int) -> Entries | None:
        if owner.name in _READY_MADE:
            sort = RECORD if owner.depth else orm.MODEL
            return self.member_of(resolver, self.supply(sort, label=owner.name.rpartition(".")[2]), name) or None
        return super().member(resolver, owner, name, role)

    def member_of(self, resolver: Resolver, owner: Supplied, name: str) -> Entries:
        if owner.sort == orm.MODEL:
            return (self.supply(QUERY, owner.subject, owner.label),) if name in ("objects", "_default_manager") else ()
        if owner.custom and (own := orm.declared(resolver.members(Instance(owner.custom), name, Role.CALLABLE))):
            return (*own, replace(owner, depth=2, method=name if self.does(QUERY, name) else _OWN, name=name))
        return self.method(owner, name)

    def about(self, owner: Supplied, values: Values) -> Supplied:
        ready_made = [each.name for each in values if isinstance(each, External) and each.name in _READY_MADE]
        return replace(owner, label=ready_made[0].rpartition(".")[2]) if ready_made else super().about(owner, values)

    def called(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Values | None:
        if callee.name == "django.contrib.auth.get_user_model":
            return (self.supply(orm.MODEL, label="AUTH_USER_MODEL"),)
        if isinstance(callee, Supplied) and callee.method == _OWN and callee.custom:
            own = orm.declared(resolver.members(Instance(callee.custom), callee.name, Role.CALLABLE))
            results = resolver.apply(unit, resolver.values_of(own, Role.CALLABLE), call)
            shared = [each for each in results if isinstance(each, Supplied) and not (each.subject or each.label)]
            return tuple(replace(each, subject=callee.subject, custom=callee.custom) for each in shared)
        return super().called(resolver, unit, callee, call)

    def give(self, resolver: Resolver, unit: Unit, owner: Supplied, shape: str) -> Values:
        if shape.startswith(_LATER):
            return orm.builtin(resolver, unit, "Awaitable", self.give(resolver, unit, owner, shape[len(_LATER) :]))
        if shape == _PAIR:
            return (Tuple((self.one(owner), ())),)
        if shape == _ITEM:  # An index or a slice.
            return (*self.one(owner), owner)
        return super().give(resolver, unit, owner, shape)

    def inherited(
        self, resolver: Resolver, owner: Class | Instance | Function, via: External, name: str, found: Entries
    ) -> Entries:
        if isinstance(owner, Function):
            return found
        if via.name in MANAGERS:
            if orm.declared(found):
                return found
            sort = _MANAGER_CLASS if isinstance(owner, Class) else QUERY
            users = resolver.remember(_managed_by, owner.symbol)
            manager = replace(self.supply(sort, users[0] if len(users) == 1 else None), custom=owner.symbol)
            return self.method(manager, name) or found
        if own := orm.declared(found):
            return found + tuple(
                value for each in own for value in self._held(resolver, owner, each.unit, each.binding.value)
            )
        known = self.member_of(resolver, self.side_of(owner), name)
        if known or isinstance(owner, Class) or name.startswith("_") or name.endswith("_id") or name in ("id", "pk"):
            return known or found
        return self._reverse(resolver, owner.symbol, name) or found

    def _held(self, resolver: Resolver, owner: Class | Instance, unit: Unit, value: Expr) -> Values:
        """Return what a model's field or manager stands for."""
        if type(value) is not Result:
            return ()
        call = unit.facts.calls[value.call]
        if isinstance(owner, Class):
            managers = _manager_classes(resolver, unit, call)
            custom = next((each.symbol for each in managers if isinstance(each, Class)), None)
            return (replace(self.supply(QUERY, owner.symbol), custom=custom),) if managers else ()
        field = _Field(owner.symbol, "", call)
        target = self.about(self.supply(QUERY), _targets(resolver, unit, field))
        if not (target.subject or target.label):
            return ()
        return self.one(target) if field.kind in _TO_ONE else (self._manager_of(resolver, target),)

    def _manager_of(self, resolver: Resolver, query: Supplied) -> Supplied:
        """A relation's manager has the methods of the model's own."""
        managers = resolver.members(Class(query.subject), "objects") if query.subject else ()
        return next((each for each in managers if isinstance(each, Supplied)), query)

    def _reverse(self, resolver: Resolver, model: Declared, name: str) -> Values:
        lineage = [each.symbol for each in resolver.ancestry(model) if isinstance(each, Instance)]
        fields = [field for each in lineage for field in resolver.remember(_pointing_at, each)]
        fields = [field for field in fields if _reverse_name(field) == name]
        if len(fields) != 1:
            return ()
        source = self.supply(QUERY, fields[0].model)
        return self.one(source) if fields[0].kind == "OneToOneField" else (self._manager_of(resolver, source),)


def _reverse_name(field: _Field) -> str:
    given = orm.option(field.call, "related_name")
    model = field.model.symbol.name.lower()
    if given is not None:
        return orm.literal(given).replace("%(class)s", model)
    return model if field.kind == "OneToOneField" else f"{model}_set"


def _targets(resolver: Resolver, unit: Unit, field: _Field) -> Values:
    """Return the model that a field relates to, if it is a relation."""
    if field.kind not in _RELATIONS:
        return ()
    makers = resolver.evaluate(unit, field.call.callee, Role.CALLABLE)
    if not any(isinstance(each, External) and each.name.startswith("django.") for each in makers):
        return ()
    written = field.call.arguments[0] if field.call.arguments else orm.option(field.call, "to")
    if not (text := orm.literal(written)):
        return resolver.evaluate(unit, written)
    if text == "self":
        return (Class(field.model),)
    app, _, name = text.rpartition(".")
    files = [
        each
        for each in resolver.remember(_model_files, resolver.top_of(unit.path))
        if _app_of(each) == (app or _app_of(unit))
    ]
    found = resolver.values_of(
        tuple(x for each in (files if app else [unit, *files]) for x in _top(resolver, each, name))
    )
    return tuple(each for each in found if isinstance(each, Class))


def _manager_classes(resolver: Resolver, unit: Unit, call: Call) -> Values:
    """Return the classes in `Own()`, `Own.as_manager()` or `Manager.from_queryset(Own)()`."""
    written = [call.callee]
    if (
        type(call.callee) is Result
        and spelt_name((inner := unit.facts.calls[call.callee.call]).callee) == "from_queryset"
    ):
        written = [*inner.arguments[:1], getattr(inner.callee, "base", None)]
    elif type(call.callee) is Member and call.callee.name == "as_manager":
        written = [call.callee.base]
    return tuple(
        each
        for expression in written
        for each in resolver.evaluate(unit, expression)
        if (isinstance(each, External) and each.name in MANAGERS)
        or (isinstance(each, Class) and orm.descends_from(resolver, each.symbol, MANAGERS))
    )


def _model_files(resolver: Resolver, top: str) -> tuple[Unit, ...]:
    packages = [
        posixpath.dirname(each)
        for each in resolver.files_named("__init__.py")
        if f"/{each}".endswith("/models/__init__.py")
    ]
    paths = (*resolver.files_named("models.py"), *(path for each in packages for path in resolver.files_in(each)))
    return tuple(filter(None, (resolver.unit(path) for path in paths if resolver.top_of(path) == top)))


def _app_of(unit: Unit) -> str:
    return posixpath.basename(posixpath.dirname(unit.path).removesuffix("/models"))


def _top(resolver: Resolver, unit: Unit, name: str) -> Entries:
    return orm.declared(resolver.own_members(resolver.symbol_at(unit, 0), name))


def _fields_near(resolver: Resolver, symbol: Declared) -> Iterator[_Field]:
    """Yield the fields in a class's own file, in its app's model files, and in those that import it."""
    near = [
        each
        for each in resolver.remember(_model_files, resolver.top_of(symbol.unit.path))
        if _app_of(each) == _app_of(symbol.unit) or _top(resolver, each, symbol.symbol.name)
    ]
    for unit in dict.fromkeys((symbol.unit, *near)):
        yield from resolver.remember(_fields_in, unit)


def _fields_in(resolver: Resolver, unit: Unit) -> tuple[_Field, ...]:
    names = resolver.member_names(resolver.symbol_at(unit, 0))
    written = [
        each
        for name in names
        for each in orm.declared(_top(resolver, unit, name))
        if each.defines and each.unit is unit
    ]
    classes = [each.symbol for each in resolver.values_of(tuple(written)) if isinstance(each, Class)]
    return tuple(
        _Field(model, name, unit.facts.calls[each.binding.value.call])
        for model in classes
        if model.flags & Is.TYPE and orm.descends_from(resolver, model, MODELS)
        for name in resolver.member_names(model)
        for each in orm.declared(resolver.own_members(model, name))
        if type(each.binding.value) is Result
    )


def _pointing_at(resolver: Resolver, model: Declared) -> tuple[_Field, ...]:
    fields = _fields_near(resolver, model)
    return tuple(each for each in fields if Class(model) in _targets(resolver, each.model.unit, each))


def _managed_by(resolver: Resolver, manager: Declared) -> tuple[Declared, ...]:
    """Return the models that have a manager or query set class as their own."""
    fields = _fields_near(resolver, manager)
    users = [each.model for each in fields if Class(manager) in _manager_classes(resolver, each.model.unit, each.call)]
    return tuple(dict.fromkeys(users))


LIBRARIES = [Django(*MODELS, "django.contrib.auth.get_user_model")]
