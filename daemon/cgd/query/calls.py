"""Callers and callees.

Invariant: calls are listed with tests last, and before that by certainty: direct, dispatched, possible.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from cg.protocol.questions import Call, CallCount, Callees, Callers, CallsReply
from cgd.query import paging, routes, structure, uses
from cgd.query.sources import Sources
from cgd.query.subject import Subject, subject_of
from cgd.query.text.calls import callee_cost, caller_cost
from cgd.store.read import edges
from cgd.store.read.edges import Link
from cgd.store.read.rows import SymbolRow
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot

_RELATIONS = ("direct", "dispatch", "possible")


class _Site(NamedTuple):
    subject: SymbolRow | None
    relation: str
    caller: SymbolRow
    callee: SymbolRow | None
    name: str
    line: int
    is_test: bool


def callers(snapshot: Snapshot, request: Callers) -> CallsReply:
    subject = subject_of(snapshot, request.symbol)
    sources = Sources(snapshot)
    sites = [site for symbol in subject.symbols for site in _calls_of(snapshot, symbol)]
    sites += [
        _Site(None, "possible", call.source, None, call.name, call.line, bool(call.source.is_test))
        for call in uses.possible_calls(snapshot, subject.symbols)
    ]
    targets = [symbol.key for symbol in subject.symbols if EdgeKind.REFERENCES not in uses.running(symbol)]
    references = edges.incoming(snapshot, targets, [EdgeKind.REFERENCES])
    reply = _reply(request, subject, sources, sites, references=sum(not uses.is_import(link) for link in references))
    reply.routes = [] if request.offset else routes.as_routes(routes.running(snapshot, subject.symbols))
    return reply


def _calls_of(snapshot: Snapshot, symbol: SymbolRow) -> Iterator[_Site]:
    entrances = {entrance.key: entrance for entrance in uses.entrances(snapshot, symbol)}
    bases = {base.key: base for base in uses.overridden(snapshot, symbol)}
    direct = edges.incoming(snapshot, entrances, uses.running(symbol))
    dispatched = [call for base in bases.values() for call in uses.dispatched_calls(snapshot, base)]
    for relation, links, callees in (("direct", direct, entrances), ("dispatch", dispatched, bases)):
        for link in sorted(links, key=lambda link: (link.position, callees[link.near].position)):
            callee = callees[link.near]
            yield _Site(symbol, relation, link.far, callee, callee.name, link.line, bool(link.far.is_test))


def callees(snapshot: Snapshot, request: Callees) -> CallsReply:
    subject = subject_of(snapshot, request.symbol)
    sites = [site for symbol in subject.symbols for site in _calls_in(snapshot, symbol)]
    return _reply(request, subject, Sources(snapshot), sites)


def _calls_in(snapshot: Snapshot, symbol: SymbolRow) -> Iterator[_Site]:
    inside = {inner.key: inner for inner in (symbol, *structure.written_in(snapshot, symbol))}
    links = sorted(edges.outgoing(snapshot, inside, uses.CALLING), key=_as_called)
    first_called = {path: rank for rank, path in enumerate(dict.fromkeys(link.far.path for link in links))}
    for link in sorted(links, key=lambda link: first_called[link.far.path]):
        yield _Site(symbol, "direct", inside[link.near], link.far, link.far.name, link.line, bool(link.far.is_test))
    for call in sorted(edges.open_calls_in(snapshot, inside), key=lambda call: call.position):
        yield _Site(symbol, "possible", call.source, None, call.name, call.line, False)


def _as_called(link: Link) -> tuple[int, int, tuple[str, int, str]]:
    return link.line, link.place, link.far.position


def _reply(
    request: Callers | Callees, subject: Subject, sources: Sources, sites: list[_Site], references: int = 0
) -> CallsReply:
    sites.sort(key=lambda site: (site.is_test, _RELATIONS.index(site.relation)))
    counts = Counter((site.subject, site.relation, site.is_test) for site in sites)
    calls, page = paging.cut(
        [site for site in sites if request.tests or not site.is_test],
        request.offset,
        request.limit,
        lambda site: _as_call(sources, site),
        caller_cost if isinstance(request, Callers) else callee_cost,
    )
    return CallsReply(
        calls=calls,
        counts=[
            CallCount(symbol=symbol.id if symbol else None, relation=relation, is_test=is_test, count=count)
            for (symbol, relation, is_test), count in counts.items()
        ],
        references=references,
        page=page,
        **subject.reply_fields(*sources.notes()),
    )


def _as_call(sources: Sources, site: _Site) -> Call:
    return Call(
        symbol=site.subject.id if site.subject else None,
        relation=site.relation,
        caller=site.caller.id,
        callee=site.callee.id if site.callee else None,
        callee_line=site.callee.name_line if site.callee else None,
        name=site.name,
        file=site.caller.path,
        line=site.line,
        text=sources.quote(site.caller.path, site.line, site.name),
        is_test=site.is_test,
    )
