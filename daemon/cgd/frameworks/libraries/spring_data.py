"""Spring Data's repositories: the methods that they inherit, and those that are derived from their names."""

import re
from typing import ClassVar

from cgd.facts import Is
from cgd.frameworks import orm
from cgd.frameworks.orm import MANY, NOTHING, ONE, READ, USE, WRITE, Does, methods
from cgd.semantics.library import Supplied
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Entries, External, Function, Instance, Unit, Values

_DATA = "org.springframework.data"
REPOSITORIES = (
    *(f"{_DATA}.repository.{name}Repository" for name in ("", "Crud", "ListCrud", "PagingAndSorting")),
    f"{_DATA}.jpa.repository.JpaRepository",
    f"{_DATA}.mongodb.repository.MongoRepository",
)
_REPOSITORY, _DERIVED, _MANAGER, _MAYBE = "repository", "derived", "manager", "maybe"
_READS = re.compile(r"find|read|get|query|search|stream|count|exists")
_WRITES = re.compile(r"save|insert|update|delete|remove")


class SpringData(orm.Orm):
    family = "jvm"
    list_type = "List"
    types = dict.fromkeys(REPOSITORIES, _REPOSITORY) | {
        f"{package}.persistence.EntityManager": _MANAGER for package in ("jakarta", "javax")
    }
    sorts: ClassVar = {
        _REPOSITORY: methods(READ, _MAYBE, "findById findOne")
        | methods(READ, ONE, "getOne getById getReferenceById findByIdOrNull")
        | methods(READ, MANY, "findAll findAllById")
        | methods(READ, NOTHING, "count existsById exists")
        | methods(WRITE, ONE, "save saveAndFlush insert")
        | methods(WRITE, MANY, "saveAll saveAllAndFlush")
        | methods(WRITE, NOTHING, "delete deleteById deleteAll deleteAllById deleteAllInBatch flush"),
        _MANAGER: methods(READ, ONE, "find getReference", by_argument=True)
        | methods(WRITE, ONE, "merge", by_argument=True)
        | methods(WRITE, NOTHING, "persist remove", by_argument=True)
        | methods(USE, NOTHING, "createQuery createNamedQuery createNativeQuery"),
    }

    def does(self, sort: str, name: str) -> Does | None:
        if sort != _DERIVED:
            return super().does(sort, name)
        return Does(READ if _READS.match(name) else WRITE if _WRITES.match(name) else USE, NOTHING)

    def give(self, resolver: Resolver, unit: Unit, owner: Supplied, shape: str) -> Values:
        if shape == _MAYBE:
            return orm.builtin(resolver, unit, "Optional", self.one(owner))
        return super().give(resolver, unit, owner, shape)

    def inherited(
        self, resolver: Resolver, owner: Class | Instance | Function, via: External, name: str, found: Entries
    ) -> Entries:
        if not isinstance(owner, Instance) or via.name not in REPOSITORIES:
            return found
        model = via.subject if isinstance(via, Supplied) else None
        if not (own := orm.declared(found)):
            return self.method(self.supply(_REPOSITORY, model), name) or found
        functions = [each.symbol for each in resolver.values_of(own) if isinstance(each, Function)]
        is_derived = owner.symbol.flags & Is.INTERFACE and any(
            "abstract" in each.symbol.modifiers for each in functions
        )
        return found + self.method(self.supply(_DERIVED, model), name) if is_derived else found


LIBRARIES = [SpringData()]
