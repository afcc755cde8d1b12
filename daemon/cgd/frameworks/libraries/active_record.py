"""Rails's Active Record: models, relations, associations and scopes.

Invariant: an association leads to a class only if that is a model, and a polymorphic one to none.
"""

from collections.abc import Iterator
from typing import ClassVar

from cgd.facts import NONE, Call, Defined, Expr, Intrinsic, Member, Name, Result, Role
from cgd.frameworks import orm
from cgd.frameworks.orm import MODEL, NOTHING, ONE, PREPARE, PURE, QUERY, READ, RECORD, SAME, USE, WRITE, methods
from cgd.languages.ruby.names import MACRO
from cgd.link.edges import spelt_name
from cgd.semantics.library import Supplied
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Declared, Entries, External, Function, Instance, all_external

MODELS = ("ActiveRecord::Base",)
_TO_ONE = ("belongs_to", "has_one")
_TO_MANY = ("has_many", "has_and_belongs_to_many")
_PLURALS = (("ies", "y"), ("s", ""), ("es", ""), ("ves", "f"), ("people", "person"), ("children", "child"), ("", ""))
_ITSELF = "<itself>"

_FINDERS = (
    methods(PREPARE, QUERY, "all where not or and order reorder reverse_order limit offset joins left_joins includes")
    | methods(PREPARE, QUERY, "left_outer_joins preload eager_load references group having distinct merge unscoped")
    | methods(PREPARE, QUERY, "unscope rewhere lock readonly from select reselect excluding missing associated")
    | methods(READ, ONE, "find find_by find_by! find_sole_by sole first first! second last last! take take!")
    | methods(READ, ONE, "find_or_initialize_by first_or_initialize")
    | methods(PURE, QUERY, "none")
    | methods(READ, QUERY, "find_by_sql")
    | methods(READ, NOTHING, "count sum average minimum maximum pluck pick ids exists? any? many? none? find_each")
    | methods(READ, NOTHING, "find_in_batches in_batches")
    | methods(WRITE, ONE, "create create! find_or_create_by find_or_create_by! create_or_find_by first_or_create")
    | methods(WRITE, ONE, "first_or_create! create_or_find_by!")
    | methods(
        WRITE, NOTHING, "update update! update_all update_counters delete delete_all delete_by destroy destroy_all"
    )
    | methods(WRITE, NOTHING, "destroy_by insert insert! insert_all insert_all! upsert upsert_all touch_all")
    | methods(WRITE, NOTHING, "increment_counter decrement_counter")
)


class ActiveRecord(orm.Orm):
    family = "ruby"
    sorts: ClassVar = {
        MODEL: _FINDERS | methods(USE, NOTHING, "connection"),
        QUERY: _FINDERS
        | methods(PREPARE, SAME, _ITSELF)
        | methods(PURE, ONE, "new build")
        | methods(READ, NOTHING, "each map flat_map to_a size length empty? include?")
        | methods(READ, SAME, "load reload")
        | methods(WRITE, NOTHING, "<< push clear"),
        RECORD: methods(WRITE, NOTHING, "save save! update update! update_attribute update_column update_columns touch")
        | methods(WRITE, NOTHING, "destroy destroy! delete increment! decrement! toggle! update_attributes")
        | methods(READ, ONE, "reload lock!")
        | methods(PURE, ONE, _ITSELF),
    }

    def does(self, sort: str, name: str) -> orm.Does | None:
        return super().does(sort, "find_by" if name.startswith("find_by_") and name != "find_by_sql" else name)

    def member_of(self, resolver: Resolver, owner: Supplied, name: str) -> Entries:
        """A relation passes on to its model the scopes and class methods that it lacks."""
        own = resolver.members(Class(owner.subject), name, Role.CALLABLE) if owner.subject else ()
        return self.method(owner, name) or (own if orm.declared(own) else ())

    def inherited(
        self, resolver: Resolver, owner: Class | Instance | Function, via: External, name: str, found: Entries
    ) -> Entries:
        if isinstance(owner, Function) or not all_external(found) or name[:1] == "@" or name[:1].isupper():
            return found
        return self.method(self.side_of(owner), name) or self._association(resolver, owner, name) or found

    def _association(self, resolver: Resolver, owner: Class | Instance, name: str) -> Entries:
        if isinstance(owner, Class):
            return ()
        for prefix, method in (("", _ITSELF), ("create_", "create"), ("build_", "build")):
            wanted = name.removeprefix(prefix).rstrip("!")
            for macro, target in (
                resolver.remember(_associated, owner.symbol, wanted) if name.startswith(prefix) else ()
            ):
                return self.method(self.supply(RECORD if macro in _TO_ONE and not prefix else QUERY, target), method)
        return ()


def _associated(resolver: Resolver, model: Declared, name: str) -> tuple[tuple[str, Declared], ...]:
    """Return the macro that declares an association, and the model that it leads to."""
    for found in orm.declared(resolver.members(Instance(model), MACRO + name)):
        assert isinstance(found.binding.value, Result)
        call = found.unit.facts.calls[found.binding.value.call]
        macro = spelt_name(call.callee) or ""
        if macro in _TO_ONE + _TO_MANY and orm.option(call, "polymorphic") is None:
            return tuple(
                (macro, each) for each in _targets(resolver, model, name, call, is_plural=macro in _TO_MANY)[:1]
            )
    return ()


def _targets(resolver: Resolver, model: Declared, name: str, call: Call, *, is_plural: bool) -> list[Declared]:
    if (given := orm.option(call, "class_name") or orm.option(call, "source_type")) is not None:
        return list(_models_named(resolver, model, orm.literal(given)))
    forms = (
        [name.removesuffix(ending) + stem for ending, stem in _PLURALS if name.endswith(ending)]
        if is_plural
        else [name]
    )
    if through := orm.literal(orm.option(call, "through")):
        source = orm.literal(orm.option(call, "source"))
        return [
            target
            for _, middle in resolver.remember(_associated, model, through)
            for each in ([source] if source else forms)
            for _, target in resolver.remember(_associated, middle, each)
        ]
    return [each for form in forms for each in _models_named(resolver, model, form.title().replace("_", ""))]


def _models_named(resolver: Resolver, model: Declared, path: str) -> Iterator[Declared]:
    nesting: list[Expr] = []
    around = model
    while not path.startswith("::") and around.symbol.parent != NONE:
        nesting.append(Defined(around.index))
        around = resolver.symbol_at(model.unit, around.symbol.parent)
    first, *rest = path.removeprefix("::").split("::")
    written: Expr = Intrinsic("constant", (*nesting, Name(first)))
    for name in rest:
        written = Member(written, name)
    for each in resolver.evaluate(model.unit, written) if first else ():
        if isinstance(each, Class) and orm.descends_from(resolver, each.symbol, MODELS):
            yield each.symbol


LIBRARIES = [ActiveRecord(*MODELS)]
