"""Prisma's client. Its models are declared in a schema, so they have names but no symbols."""

from typing import ClassVar

from cgd.frameworks import orm
from cgd.frameworks.orm import MODEL, NOTHING, PURE, READ, SAME, USE, WRITE, methods
from cgd.semantics.library import Supplied
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Entries, External, Function, Instance, Values

_CLIENT = "client"


class Prisma(orm.Orm):
    family = "javascript"
    types: ClassVar = {
        f"{module}.{name}": _CLIENT
        for module in ("@prisma/client", "@prisma/client/edge")
        for name in ("PrismaClient", "Prisma.TransactionClient")
    } | {"nestjs-prisma.PrismaService": _CLIENT}
    sorts: ClassVar = {
        _CLIENT: methods(USE, NOTHING, "$queryRaw $queryRawUnsafe")
        | methods(WRITE, NOTHING, "$executeRaw $executeRawUnsafe")
        | methods(PURE, SAME, "$extends")
        | methods(PURE, NOTHING, "$transaction $connect $disconnect $on $use"),
        MODEL: methods(READ, NOTHING, "findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany count")
        | methods(READ, NOTHING, "aggregate groupBy")
        | methods(WRITE, NOTHING, "create createMany createManyAndReturn update updateMany upsert delete deleteMany"),
    }

    def member_of(self, resolver: Resolver, owner: Supplied, name: str) -> Entries:
        if owner.sort == _CLIENT and name[:1].isalpha():
            return (self.supply(MODEL, label=name[0].upper() + name[1:]),)
        return self.method(owner, name)

    def generic(self, resolver: Resolver, base: External, arguments: tuple[Values, ...]) -> Values:
        return (base,)

    def handed(self, resolver: Resolver, callee: Supplied) -> Values:
        return (self.supply(_CLIENT),) if callee.method == "$transaction" else ()

    def inherited(
        self, resolver: Resolver, owner: Class | Instance | Function, via: External, name: str, found: Entries
    ) -> Entries:
        if not isinstance(owner, Instance) or orm.declared(found):
            return found
        return self.member_of(resolver, self.supply(_CLIENT), name) or found


LIBRARIES = [Prisma()]
