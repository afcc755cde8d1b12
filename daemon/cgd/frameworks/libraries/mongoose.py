"""Mongoose's schemas, models, queries and documents, with the statics and methods that are put on a schema.

Invariant: a model's subject is its schema's variable, or the type that it is declared to hold.
"""

from typing import ClassVar

from msgspec.structs import replace

from cgd.facts import Call, Is, Name, Role, space_name
from cgd.frameworks import orm
from cgd.frameworks.orm import MANY, MODEL, NOTHING, ONE, PURE, QUERY, READ, RECORD, SAME, WRITE, methods
from cgd.languages.typescript.vocabulary import ASSIGNED
from cgd.link.edges import spelt_name
from cgd.semantics.library import Effect, Supplied
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Entries, External, Instance, Unit, Values, types_of

_SCHEMA, _CONNECTION = "schema", "connection"
_DOCUMENT = "mongoose.HydratedDocument"
_OWN = {MODEL: "statics", RECORD: "methods", QUERY: "query"}
_REFINING = methods(
    PURE, SAME, "select populate sort limit skip lean exec where equals in gt gte lt lte session orFail"
)

_FINDERS = (
    methods(READ, ONE, "findOne findById")
    | methods(READ, MANY, "find")
    | methods(READ, NOTHING, "countDocuments estimatedDocumentCount count exists distinct aggregate")
    | methods(WRITE, ONE, "findOneAndUpdate findByIdAndUpdate findOneAndDelete findByIdAndDelete findOneAndReplace")
    | methods(WRITE, ONE, "findOneAndRemove findByIdAndRemove")
    | methods(WRITE, NOTHING, "updateOne updateMany replaceOne deleteOne deleteMany remove")
)


class Mongoose(orm.Orm):
    family = "javascript"
    list_type = "Array"
    types: ClassVar = {"mongoose.Model": MODEL, "mongoose.Connection": _CONNECTION, "mongoose.connection": _CONNECTION}
    functions = methods(PURE, MODEL, "mongoose.model") | methods(PURE, _CONNECTION, "mongoose.createConnection")
    sorts: ClassVar = {
        _CONNECTION: methods(PURE, MODEL, "model"),
        _SCHEMA: methods(PURE, SAME, "plugin pre post index set add"),
        MODEL: _FINDERS
        | {"": orm.Does(PURE, ONE)}
        | methods(WRITE, ONE, "create")
        | methods(WRITE, NOTHING, "insertMany bulkWrite"),
        QUERY: _FINDERS | _REFINING,
        # A query for one document is taken for the document, since awaiting it gives that.
        RECORD: _REFINING
        | methods(WRITE, SAME, "save")
        | methods(WRITE, NOTHING, "remove deleteOne updateOne")
        | methods(PURE, NOTHING, "toJSON toObject set get isModified validate"),
    }

    def generic(self, resolver: Resolver, base: External, arguments: tuple[Values, ...]) -> Values:
        if base.name == _DOCUMENT and arguments:
            return (*types_of(arguments[0]), self.about(self.supply(RECORD), arguments[0]))
        return super().generic(resolver, base, arguments)

    def member_of(self, resolver: Resolver, owner: Supplied, name: str) -> Entries:
        if owner.sort == _SCHEMA:  # In a function that is put on one of these, it is `this`.
            sorts = [sort for sort, table in _OWN.items() if table == name]
            return (self.supply(sorts[0], owner.subject),) if sorts else self.method(owner, name)
        if owner.subject and owner.sort in _OWN:
            unit, path = owner.subject.unit, f"{owner.subject.symbol.name}.{_OWN[owner.sort]}.{name}"
            if own := resolver.published_by(unit, space_name(unit.family, ASSIGNED, unit.path), path, Role.ANY):
                return own
        return self.method(owner, name)

    def called(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Values | None:
        if callee.name == "mongoose.Schema":
            holder = resolver.symbol_at(unit, call.source)
            return (self.supply(_SCHEMA, holder if holder.symbol.kind in ("constant", "variable") else None),)
        if callee.name == "mongoose.model" or (isinstance(callee, Supplied) and callee.method == "model"):
            schemas = resolver.evaluate(unit, call.arguments[1]) if call.arguments[1:] else ()
            schema = next((each.subject for each in schemas if isinstance(each, Supplied)), None)
            return (self.supply(MODEL, schema, orm.literal(next(iter(call.arguments), None))),)
        return super().called(resolver, unit, callee, call)

    def give(self, resolver: Resolver, unit: Unit, owner: Supplied, shape: str) -> Values:
        given = super().give(resolver, unit, owner, shape)
        return (*given, replace(owner, sort=QUERY)) if shape == MANY else given

    def one(self, owner: Supplied) -> Values:
        typed = (Instance(owner.subject),) if owner.subject and owner.subject.flags & Is.TYPE else ()
        return (*typed, self.supply(RECORD, owner.subject, owner.label))

    def effect(self, resolver: Resolver, unit: Unit, callee: External, call: Call) -> Effect | None:
        effect = super().effect(resolver, unit, callee, call)
        if not effect or effect.label or not effect.subject or effect.subject.flags & Is.TYPE:
            return effect
        schema = effect.subject.symbol.name
        names = [
            orm.literal(each.arguments[0])
            for each in (unit.facts.calls if effect.subject.unit is unit else ())
            if spelt_name(each.callee) == "model"
            and any(type(x) is Name and x.name == schema for x in each.arguments[1:2])
        ]
        return effect._replace(label=next(iter(names), ""))


LIBRARIES = [Mongoose("mongoose.Schema", _DOCUMENT)]
