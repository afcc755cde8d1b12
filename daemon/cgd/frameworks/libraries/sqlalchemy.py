"""SQLAlchemy's models, sessions and statements, with those of Flask-SQLAlchemy and SQLModel.

Invariant: a statement's effect is marked where it is built, since the session that runs it is often untyped.
"""

from typing import ClassVar

from cgd.facts import Call, Member, Name, Result, Role
from cgd.frameworks import orm
from cgd.frameworks.orm import MANY, NOTHING, ONE, PREPARE, PURE, QUERY, READ, ROWS, SAME, USE, WRITE, methods
from cgd.link.edges import spelt_name
from cgd.semantics.library import Effect, Supplied
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Entries, External, Function, Instance, Unit, Values, types_of, union

_BASE = "sqlalchemy.orm.DeclarativeBase"
MODELS = (_BASE, "sqlalchemy.orm.DeclarativeBaseNoMeta", "sqlmodel.SQLModel")
_BASE_MAKERS = ("sqlalchemy.orm.declarative_base", "sqlalchemy.ext.declarative.declarative_base")
_MAPPED = "sqlalchemy.orm.Mapped"
_SESSION, _FACTORY, _EXTENSION, _STATEMENT, _TUPLES = "session", "factory", "extension", "statement", "tuples"
_REFINING = (
    "where filter filter_by order_by group_by having join outerjoin limit offset distinct options select_from union"
    " with_for_update execution_options"
)
_RUNNING = ("execute", "exec", "scalar", "scalars", "stream", "stream_scalars")


def _statements(prefix: str) -> orm.Methods:
    return methods(READ, _STATEMENT, "select", by_argument=True, prefix=prefix) | methods(
        WRITE, _STATEMENT, "insert update delete", by_argument=True, prefix=prefix
    )


class SqlAlchemy(orm.Orm):
    family = "python"
    list_type = "list"
    types: ClassVar = {
        **dict.fromkeys(("sqlalchemy.orm.Session", "sqlalchemy.orm.session.Session", "sqlmodel.Session"), _SESSION),
        **dict.fromkeys(("sqlalchemy.ext.asyncio.AsyncSession", "sqlmodel.ext.asyncio.session.AsyncSession"), _SESSION),
        **dict.fromkeys(("sqlalchemy.orm.WriteOnlyMapped", "sqlalchemy.orm.DynamicMapped"), QUERY),
        "sqlalchemy.orm.Query": QUERY,
        "sqlalchemy.orm.scoped_session": _SESSION,
        "sqlalchemy.orm.sessionmaker": _FACTORY,
        "sqlalchemy.ext.asyncio.async_sessionmaker": _FACTORY,
        "flask_sqlalchemy.SQLAlchemy": _EXTENSION,
    }
    functions: ClassVar = {
        name: does
        for module in ("sqlalchemy.", "sqlalchemy.sql.", "sqlalchemy.future.", "sqlmodel.")
        for name, does in _statements(module).items()
    }
    sorts: ClassVar = {
        _FACTORY: {"": orm.Does(PURE, _SESSION)} | methods(PURE, _SESSION, "begin"),
        _EXTENSION: {**_statements("")}
        | methods(READ, ONE, "get_or_404", by_argument=True)
        | methods(PURE, ONE, "first_or_404 one_or_404", by_argument=True)
        | methods(PURE, ROWS, "paginate", by_argument=True),
        _SESSION: {"": orm.Does(PURE, SAME)}
        | methods(PURE, SAME, "__enter__ __aenter__")
        | methods(PURE, NOTHING, "close rollback begin begin_nested expire expunge")
        | methods(PREPARE, QUERY, "query", by_argument=True)
        | methods(READ, ONE, "get get_one refresh", by_argument=True)
        | methods(WRITE, ONE, "merge", by_argument=True)
        | methods(WRITE, NOTHING, "add add_all delete bulk_save_objects bulk_insert_mappings", by_argument=True)
        | methods(WRITE, NOTHING, "commit flush")
        | methods(USE, ONE, "scalar", by_argument=True)
        | methods(USE, ROWS, "scalars exec stream_scalars", by_argument=True)
        | methods(USE, _TUPLES, "execute stream", by_argument=True),
        _STATEMENT: methods(PURE, SAME, f"{_REFINING} values returning subquery"),
        QUERY: methods(PREPARE, SAME, _REFINING)
        | methods(READ, ONE, "first one one_or_none get get_or_404 first_or_404 scalar")
        | methods(READ, MANY, "all")
        | methods(READ, ROWS, "paginate")
        | methods(READ, NOTHING, "count exists")
        | methods(READ, _STATEMENT, "select")
        | methods(WRITE, NOTHING, "update delete add add_all append remove")
        | methods(PURE, ROWS, "__iter__"),
        _TUPLES: methods(PURE, ROWS, "scalars")
        | methods(PURE, SAME, "unique")
        | methods(PURE, ONE, "scalar scalar_one scalar_one_or_none"),
        ROWS: methods(PURE, SAME, "unique __iter__")
        | methods(PURE, ONE, "first one one_or_none __next__")
        | methods(PURE, MANY, "all fetchall"),
    }

    def member_of(self, resolver: Resolver, owner: Supplied, name: str) -> Entries:
        if owner.sort == _EXTENSION and name in ("Model", "session"):
            return (External(_BASE) if name == "Model" else self.supply(_SESSION),)
        if owner.sort == _EXTENSION:  # It offers all of the library's names.
            return self.method(owner, name) or (External(f"sqlalchemy.{name}"),)
        if owner.sort == ROWS and name == "items":
            return (owner,)
        return self.method(owner, name) if name else ()

    def generic(self, resolver: Resolver, base: External, arguments: tuple[Values, ...]) -> Values:
        return types_of(union(arguments)) if base.name == _MAPPED else super().generic(resolver, base, arguments)

    def called(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Values | None:
        if callee.name in _BASE_MAKERS:
            return (External(_BASE),)
        given = super().called(resolver, unit, callee, call)
        if given and isinstance(callee, Supplied) and callee.sort == _SESSION:  # It may be an asynchronous one.
            return given + orm.builtin(resolver, unit, "Awaitable", given)
        return given

    def effect(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Effect | None:
        if isinstance(callee, Supplied) and callee.sort == _SESSION and callee.method in _RUNNING:
            run = resolver.evaluate(unit, call.arguments[0] if call.arguments else None)
            if any(isinstance(each, Supplied) for each in run):
                return None
        return super().effect(resolver, unit, callee, call)

    def inherited(
        self, resolver: Resolver, owner: Class | Instance | Function, via: External, name: str, found: Entries
    ) -> Entries:
        own = orm.declared(found)
        if not own:
            return (self.supply(QUERY, owner.symbol),) if name == "query" and via.name == _BASE else found
        if isinstance(owner, Instance) and type(value := own[0].binding.value) is Result:
            return found + self._related(resolver, own[0].unit, own[0].unit.facts.calls[value.call])
        return found

    def _related(self, resolver: Resolver, unit: Unit, call: Call) -> Values:
        """Without an annotation only the foreign keys tell one from many, so a relationship stands for both."""
        if spelt_name(call.callee) != "relationship" or not call.arguments:
            return ()
        if text := orm.literal(call.arguments[0]):
            targets = resolver.values_of(resolver.own_members(resolver.symbol_at(unit, 0), text), Role.TYPE)
        else:
            targets = resolver.evaluate(unit, call.arguments[0]) if isinstance(call.arguments[0], Name | Member) else ()
        related = self.about(self.supply(QUERY), targets)
        if orm.literal(orm.option(call, "lazy")) in ("dynamic", "write_only"):
            return (related,)
        return self.one(related) + self.give(resolver, unit, related, MANY)


LIBRARIES = [SqlAlchemy(*MODELS, *_BASE_MAKERS, _MAPPED)]
