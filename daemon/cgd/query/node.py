"""One symbol in detail."""

from cg.protocol.questions import Definition, Line, Node, NodeReply, Symbol
from cgd.query import paging, roles, structure
from cgd.query.sources import Sources
from cgd.query.subject import subject_of
from cgd.query.text.node import member_line
from cgd.query.views import as_symbols
from cgd.store.read import edges, symbols
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_MOST_DEFINITIONS = 3
_LINE_NUMBER_COST = 6


def node(snapshot: Snapshot, request: Node) -> NodeReply:
    subject = subject_of(snapshot, request.symbol)
    sources = Sources(snapshot)
    shown = subject.symbols[:_MOST_DEFINITIONS]
    definitions = [_define(snapshot, sources, request, symbol, paging.BUDGET // len(shown)) for symbol in shown]
    return NodeReply(definitions=definitions, **subject.reply_fields(*sources.notes()))


def _define(snapshot: Snapshot, sources: Sources, request: Node, symbol: SymbolRow, budget: int) -> Definition:
    members: list[Symbol] = []
    source: list[Line] = []
    if request.source:
        source, page = paging.cut(
            range(symbol.start_line, symbol.end_line + 1),
            request.offset,
            request.limit,
            lambda number: Line(line=number, text=sources.line(symbol.path, number)),
            lambda line, _: len(line.text or "") + _LINE_NUMBER_COST,
            budget,
        )
    else:
        members, page = paging.cut(
            structure.members(snapshot, symbol),
            request.offset,
            request.limit,
            lambda member: as_symbols([member])[0],
            lambda member, _: len(member_line(member, symbol.path)),
            budget * 3 // 4,  # The rest is for the doc.
        )
    users = roles.uses_of(snapshot, symbol)
    return Definition(
        symbol=as_symbols([symbol])[0],
        doc=symbols.doc_of(snapshot, symbol.key),
        bases=as_symbols(structure.bases(snapshot, symbol)),
        subtypes=as_symbols(structure.neighbours(snapshot, edges.incoming, [symbol.key], structure.INHERITING)),
        overrides=as_symbols(structure.closure(snapshot, edges.outgoing, [symbol.key], structure.OVERRIDING)),
        overridden_by=as_symbols(structure.closure(snapshot, edges.incoming, [symbol.key], structure.OVERRIDING)),
        members=members,
        source=source,
        page=page,
        role=roles.Roles(snapshot).of(symbol),
        effects=roles.effects_within(snapshot, symbol),
        read_by=[row.source.id for row in users if row.action == "read"],
        written_by=[row.source.id for row in users if row.action == "write"],
    )
