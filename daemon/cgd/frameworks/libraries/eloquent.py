"""Laravel's Eloquent: models, builders, collections, relations and local scopes.

Invariant: PHP's outside classes go by their last name, so a model's base is checked for its namespace.
"""

from pathlib import PurePosixPath
from typing import ClassVar

from msgspec.structs import replace

from cgd.facts import Call, Expr, InRole, Intrinsic, Member, Role, SpaceOf, space_name
from cgd.frameworks import orm
from cgd.frameworks.orm import MODEL, NOTHING, ONE, PREPARE, PURE, QUERY, READ, RECORD, ROWS, SAME, WRITE, methods
from cgd.languages.php.names import ELEMENT
from cgd.semantics.library import Supplied
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Declared, Entries, External, Function, Instance, Unit, Values, all_external

BASES = ("Model", "User", "Pivot", "MorphPivot")
_TO_ONE, _TO_MANY = "to one", "to many"
_RELATIONS = {
    **dict.fromkeys(("hasOne", "belongsTo", "morphOne", "hasOneThrough"), _TO_ONE),
    **dict.fromkeys(("hasMany", "belongsToMany", "morphMany", "morphToMany", "morphedByMany"), _TO_MANY),
    "hasManyThrough": _TO_MANY,
}
_RELATION_TYPES = {name[0].upper() + name[1:] for name in _RELATIONS} | {"Relation"}
_SCOPE, _GUARD = "<scope>", "guard"
_SIGNED_IN = ("Auth.user", "Request.user", "FormRequest.user")
_MODEL_FOLDERS = {"app/Models": "app\\models", "app": "app"}

_QUERY = (
    methods(PREPARE, SAME, "query newQuery with without withCount withSum withExists select addSelect selectRaw join")
    | methods(PREPARE, SAME, "leftJoin orderBy orderByDesc orderByRaw latest oldest inRandomOrder groupBy having limit")
    | methods(PREPARE, SAME, "take skip offset distinct has doesntHave when unless withTrashed onlyTrashed tap on")
    | methods(PREPARE, SAME, f"lockForUpdate sharedLock withoutGlobalScope withoutGlobalScopes where {_SCOPE}")
    | methods(PURE, SAME, "withPivot withTimestamps withDefault using as")
    | methods(READ, ONE, "find findOrFail findOrNew first firstOrFail firstWhere firstOrNew sole")
    | methods(READ, ROWS, "get all findMany paginate simplePaginate cursorPaginate cursor lazy")
    | methods(READ, NOTHING, "count exists doesntExist sum avg min max pluck value chunk chunkById each")
    | methods(PURE, ONE, "make")
    | methods(WRITE, ONE, "create forceCreate firstOrCreate updateOrCreate")
    | methods(WRITE, NOTHING, "update delete destroy forceDelete restore insert insertGetId upsert increment decrement")
    | methods(WRITE, NOTHING, "truncate save saveMany createMany attach detach sync syncWithoutDetaching toggle")
)
_FOR_EACH = "each map filter reject first sortBy sortByDesc flatMap transform"


class Eloquent(orm.Orm):
    family = "php"
    sorts: ClassVar = {
        **dict.fromkeys((QUERY, _TO_ONE, _TO_MANY), _QUERY),
        _GUARD: methods(PURE, ONE, "user") | methods(PURE, NOTHING, "id check guest attempt login logout"),
        MODEL: _QUERY,
        RECORD: _QUERY
        | {name: orm.Does(PURE, sort, by_argument=True) for name, sort in _RELATIONS.items()}
        | methods(WRITE, NOTHING, "saveOrFail saveQuietly updateQuietly push touch")
        | methods(READ, ONE, "load loadMissing loadCount fresh refresh")
        | methods(PURE, ONE, "fill forceFill replicate"),
        ROWS: methods(PURE, NOTHING, "map flatMap transform pluck count isEmpty isNotEmpty contains sum toArray")
        | methods(PURE, SAME, "each filter reject where whereIn sortBy sortByDesc values unique take reverse")
        | methods(READ, SAME, "load loadMissing")
        | methods(PURE, ONE, "first last firstWhere find random pop shift"),
    }

    def does(self, sort: str, name: str) -> orm.Does | None:
        is_condition = sort != ROWS and name.startswith(("where", "orWhere"))
        return super().does(sort, "where" if is_condition else name)

    def give(self, resolver: Resolver, unit: Unit, owner: Supplied, shape: str) -> Values:
        return super().give(resolver, unit, owner, QUERY if shape == SAME and owner.sort in (MODEL, RECORD) else shape)

    def called(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Values | None:
        if callee.name in (*_SIGNED_IN, "auth"):
            users = resolver.remember(_users, unit.path.partition("app/")[0] if "app/" in unit.path else "")
            if len(users) != 1:
                return None
            return (self.supply(_GUARD, users[0]) if callee.name == "auth" else Instance(users[0]),)
        if isinstance(callee, Supplied) and callee.method in _RELATIONS:  # An unknown target is not the owner.
            callee = replace(callee, subject=None)
        return super().called(resolver, unit, callee, call)

    def member_of(self, resolver: Resolver, owner: Supplied, name: str) -> Entries:
        if owner.sort == ROWS:
            return self.one(owner) if name == ELEMENT else self.method(owner, name)
        return self._scope(resolver, owner, name) or self.method(owner, name)

    def _scope(self, resolver: Resolver, owner: Supplied, name: str) -> Entries:
        if owner.subject is None or owner.sort == _GUARD:
            return ()
        spelt = f"scope{name[:1].upper()}{name[1:]}"
        scopes = orm.by_proxy(resolver.declared_members(Instance(owner.subject), spelt, Role.CALLABLE))
        return scopes and scopes + self.method(owner, _SCOPE)

    def handed(self, resolver: Resolver, callee: Supplied) -> Values:
        if callee.method == "each" or (callee.sort == ROWS and callee.method in _FOR_EACH.split()):
            return self.one(callee)
        is_nested = callee.sort != ROWS and callee.method in ("when", "unless", "where", "orWhere", "tap")
        return (self.supply(QUERY, callee.subject),) if is_nested else ()

    def inherited(
        self, resolver: Resolver, owner: Class | Instance | Function, via: External, name: str, found: Entries
    ) -> Entries:
        if isinstance(owner, Function) or not is_model(resolver, owner.symbol):
            return found
        if not all_external(found):
            typed = [each for each in self._relations(resolver, found) if each.method]
            return (*found, *typed)
        if not name.startswith("$"):
            return self.member_of(resolver, self.side_of(owner), name) or found
        for relation in self._relations(resolver, resolver.declared_members(owner, name[1:], Role.CALLABLE)):
            return self.one(relation) if relation.sort == _TO_ONE else (self.supply(ROWS, relation.subject),)
        return found

    def _relations(self, resolver: Resolver, members: Entries) -> list[Supplied]:
        """Return the relations that some methods give. One that a declared type hides is returned as a method."""
        found = []
        for method in resolver.values_of(tuple(each for each in orm.declared(members) if each.defines)):
            results = resolver.result_of(method.symbol) if isinstance(method, Function) else ()
            is_hidden = any(type(each) is External and each.name in _RELATION_TYPES for each in results)
            for each in resolver.returned_by(method.symbol) if is_hidden and isinstance(method, Function) else results:
                if isinstance(each, Supplied) and each.sort in (_TO_ONE, _TO_MANY):
                    found.append(replace(each, depth=2, method="as") if is_hidden else each)
        return found


def _users(resolver: Resolver, root: str) -> tuple[Declared, ...]:
    """Return the models that can sign in. Where there is but one, it is what every guard gives."""
    classes = [
        each
        for folder, space in _MODEL_FOLDERS.items()
        for unit in filter(None, map(resolver.unit, resolver.files_in(root + folder)))
        for each in resolver.values_of(
            resolver.published_by(
                unit, space_name(unit.family, space, unit.path), PurePosixPath(unit.path).stem.lower(), Role.TYPE
            ),
            Role.TYPE,
        )
    ]
    symbols = [each.symbol for each in classes if isinstance(each, Class)]
    return tuple(each for each in symbols if orm.descends_from(resolver, each, ("User",)) and is_model(resolver, each))


def is_model(resolver: Resolver, symbol: Declared) -> bool:
    return any(resolver.remember(_has_laravel_base, symbol))


def _has_laravel_base(resolver: Resolver, symbol: Declared) -> tuple[bool]:
    lineage = [each.symbol.symbol for each in resolver.ancestry(symbol) if isinstance(each, Instance)]
    return (any(_is_laravel_base(base) for each in lineage for base in each.bases),)


def _is_laravel_base(written: Expr) -> bool:
    match written:
        case InRole(expression=Intrinsic(operands=(Member(base=SpaceOf(space=space), name=name),))):
            return name in BASES and space.startswith("illuminate\\")
    return False


LIBRARIES = [Eloquent(*BASES, *_SIGNED_IN, "auth")]
