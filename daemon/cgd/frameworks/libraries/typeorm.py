"""TypeORM's repositories, entity managers, query builders and active records. Relations have declared types."""

from typing import ClassVar

from cgd.frameworks import orm
from cgd.frameworks.orm import MANY, MODEL, NOTHING, ONE, PREPARE, PURE, QUERY, READ, RECORD, SAME, USE, WRITE, methods
from cgd.semantics.library import Supplied
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Entries, External, Function, Instance, Unit, Values

_ACTIVE = "typeorm.BaseEntity"
_REPOSITORY, _MANAGER, _CHANGE, _NEW = "repository", "manager", "change", "new"
_CLAUSES = (
    "select addSelect where andWhere orWhere whereInIds leftJoin innerJoin leftJoinAndSelect innerJoinAndSelect orderBy"
    " addOrderBy groupBy addGroupBy having limit offset skip take setParameter setParameters distinct withDeleted cache"
    " setLock loadRelationCountAndMap leftJoinAndMapOne leftJoinAndMapMany clone"
)

_OF_REPOSITORY = (
    methods(READ, ONE, "findOne findOneBy findOneOrFail findOneByOrFail findOneById preload")
    | methods(READ, MANY, "find findBy findByIds")
    | methods(READ, NOTHING, "findAndCount findAndCountBy count countBy exist exists existsBy sum average")
    | methods(WRITE, ONE, "save remove softRemove recover")
    | methods(WRITE, NOTHING, "insert update upsert delete softDelete restore increment decrement clear")
    | methods(PURE, _NEW, "create merge")
    | methods(PREPARE, QUERY, "createQueryBuilder")
    | methods(USE, NOTHING, "query")
)


class TypeOrm(orm.Orm):
    family = "javascript"
    list_type = "Array"
    types: ClassVar = {
        **{f"typeorm.{name}Repository": _REPOSITORY for name in ("", "Tree", "Mongo")},
        **{f"typeorm.{name}": _MANAGER for name in ("EntityManager", "DataSource", "Connection", "QueryRunner")},
        "typeorm.SelectQueryBuilder": QUERY,
    }
    functions = methods(PURE, _REPOSITORY, "typeorm.getRepository", by_argument=True) | methods(
        PURE, _MANAGER, "typeorm.getManager typeorm.getConnection"
    )
    sorts: ClassVar = {
        **dict.fromkeys((_REPOSITORY, MODEL), _OF_REPOSITORY),
        _MANAGER: {name: does._replace(by_argument=True) for name, does in _OF_REPOSITORY.items()}
        | methods(PURE, _REPOSITORY, "getRepository getTreeRepository", by_argument=True)
        | methods(PURE, SAME, "createQueryRunner")
        | methods(PURE, NOTHING, "transaction"),
        QUERY: methods(PREPARE, SAME, _CLAUSES)
        | methods(PREPARE, SAME, "from", by_argument=True)
        | methods(READ, ONE, "getOne getOneOrFail")
        | methods(READ, MANY, "getMany")
        | methods(READ, NOTHING, "getCount getManyAndCount getRawOne getRawMany getExists stream")
        | methods(PREPARE, _CHANGE, "insert update delete softDelete restore", by_argument=True),
        _CHANGE: methods(PREPARE, SAME, f"{_CLAUSES} set values orIgnore orUpdate returning")
        | methods(PREPARE, SAME, "into from", by_argument=True)
        | methods(WRITE, NOTHING, "execute"),
        RECORD: methods(WRITE, ONE, "save remove softRemove recover") | methods(READ, NOTHING, "reload"),
    }

    def member_of(self, resolver: Resolver, owner: Supplied, name: str) -> Entries:
        return (self.supply(_MANAGER),) if name == "manager" else self.method(owner, name)

    def give(self, resolver: Resolver, unit: Unit, owner: Supplied, shape: str) -> Values:
        if shape == _NEW:
            return self.one(owner)
        given = super().give(resolver, unit, owner, shape)
        return orm.builtin(resolver, unit, "Promise", given) if shape in (ONE, MANY) else given

    def handed(self, resolver: Resolver, callee: Supplied) -> Values:
        return (self.supply(_MANAGER),) if callee.method == "transaction" else ()

    def inherited(
        self, resolver: Resolver, owner: Class | Instance | Function, via: External, name: str, found: Entries
    ) -> Entries:
        if isinstance(owner, Function) or orm.declared(found):
            return found
        if via.name == _ACTIVE:
            return self.method(self.side_of(owner), name) or found
        return self.member(resolver, via, name, 0) or found


LIBRARIES = [TypeOrm(_ACTIVE)]
