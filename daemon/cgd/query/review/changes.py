"""Changes: the working tree against a commit.

Invariant: `broken` counts only what is sure, and counts it on all pages.
"""

from collections import Counter

from cg.protocol.names import path_to_os
from cg.protocol.questions import FileProblem
from cg.protocol.reviewing import BrokenUse, ChangedFile, ChangedSymbol, Changes, ChangesReply
from cgd.query import paging, routes, structure, uses
from cgd.query.review import baseline
from cgd.query.review.selection import Selection, select
from cgd.query.review.suites import Layout
from cgd.query.sources import Sources
from cgd.query.text.review import change_cost
from cgd.store.read import edges, symbols
from cgd.store.read.rows import SymbolRow
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot
from cgd.workspace.comparison import Break, Comparison, SymbolChange, compare

_FIRST_TESTS = 8
_FIRST_USERS = 3
_SUMMARY_BUDGET = 1000
_GRAVEST_FIRST = ("removed", "signature", "body", "added")


def changes(snapshot: Snapshot, request: Changes) -> ChangesReply:
    return changes_in(snapshot, request, baseline.difference(snapshot.root, request.since))


def changes_in(snapshot: Snapshot, request: Changes, difference: baseline.Difference) -> ChangesReply:
    comparison = compare(snapshot, difference.earlier)
    layout, sources = Layout(snapshot), Sources(snapshot)
    if request.check:
        unread = [FileProblem(file=path, reason=reason) for path, reason in sorted(comparison.unread.items())]
        selection, changed = Selection([], unread, []), []
    else:
        selection = select(snapshot, layout, comparison, list(difference.earlier), [], enough=_FIRST_TESTS + 1)
        changed = _outermost(comparison.symbols, layout)

    def make(entry: Break | SymbolChange) -> BrokenUse | ChangedSymbol:
        if isinstance(entry, Break):
            return _as_broken(sources, entry)
        return _as_changed(entry, _users(snapshot, layout, comparison, entry))

    breaks = sorted(comparison.breaks, key=lambda each: (not each.sure, each.file, each.line))
    counts = Counter[str](each.change for each in changed)
    entries: list[Break | SymbolChange] = [*breaks, *changed]
    items, page = paging.cut(entries, request.offset, request.limit, make, change_cost, paging.BUDGET - _SUMMARY_BUDGET)
    edited = [] if request.offset or request.check else _edited(snapshot, layout, comparison.symbols)
    affected, route_notes = routes.affected_by_edits(snapshot, edited)
    return ChangesReply(
        routes=routes.as_routes(affected),
        base=str(difference.base),
        files=[_as_file(snapshot, path, content) for path, content in difference.earlier.items()],
        broken=sum(each.sure for each in breaks),
        doubtful=sum(not each.sure for each in breaks),
        breaks=[item for item in items if isinstance(item, BrokenUse)],
        symbols=[item for item in items if isinstance(item, ChangedSymbol)],
        symbol_counts={change: counts[change] for change in _GRAVEST_FIRST if counts[change]},
        tests=[step.symbol.path for step in selection.steps[:_FIRST_TESTS]],
        has_more_tests=len(selection.steps) > _FIRST_TESTS,
        unjudged=selection.unjudged,
        checked=request.check,
        page=page,
        notes=[*difference.notes, *selection.notes, *route_notes, *sources.notes()],
    )


def _edited(snapshot: Snapshot, layout: Layout, changed: list[SymbolChange]) -> list[SymbolRow]:
    ids = {each.id for each in changed}
    files = filter(None, map(layout.files.get, sorted({each.file for each in changed})))
    return [row for file in files for row in symbols.in_file(snapshot, file.key) if row.id in ids]


def _outermost(changed: list[SymbolChange], layout: Layout) -> list[SymbolChange]:
    """Leave out the members of what is added or removed whole, and put production code and graver changes first."""
    whole = {each.id for each in changed if each.change in ("added", "removed") and each.id != each.file}
    listed = [
        each
        for each in changed
        if each.id.rpartition(".")[0] not in whole and (each.id != each.file or each.change == "body")
    ]

    def rank(each: SymbolChange) -> tuple[object, ...]:
        file = layout.files.get(each.file)
        return bool(file and file.is_test), each.file, _GRAVEST_FIRST.index(each.change), each.line, each.id

    return sorted(listed, key=rank)


def _users(snapshot: Snapshot, layout: Layout, comparison: Comparison, change: SymbolChange) -> list[str]:
    if change.change == "removed":
        return sorted(comparison.former_users.get(change.id, ()))
    file = layout.files.get(change.file)
    rows = [row for row in symbols.in_file(snapshot, file.key) if row.id == change.id] if file else []
    found = set()
    for symbol in rows:
        links = edges.incoming(snapshot, [symbol.key], EdgeKind)
        if structure.is_constructor(symbol):
            links += edges.incoming(snapshot, [each.key for each in uses.entrances(snapshot, symbol)], uses.CALLING)
        for base in uses.overridden(snapshot, symbol):
            links += uses.dispatched_calls(snapshot, base)
        found |= {link.far for link in links if symbol.is_file or not uses.is_import(link)} - {symbol}
    return [user.id for user in sorted(found, key=lambda user: (user.is_test, user.position))]


def _as_file(snapshot: Snapshot, path: str, earlier: bytes | None) -> ChangedFile:
    file = snapshot.root / path_to_os(path)
    exists = file.is_symlink() or file.exists()
    return ChangedFile(file=path, change="added" if earlier is None else "modified" if exists else "removed")


def _as_broken(sources: Sources, broken: Break) -> BrokenUse:
    return BrokenUse(
        file=broken.file,
        line=broken.line,
        text=sources.quote(broken.file, broken.line),
        source=broken.source,
        target=broken.target,
        reason=broken.reason,
        sure=broken.sure,
    )


def _as_changed(change: SymbolChange, users: list[str]) -> ChangedSymbol:
    return ChangedSymbol(
        id=change.id,
        file=change.file,
        kind=change.kind,
        change=change.change,
        line=change.line,
        signature=change.signature,
        earlier_signature=change.earlier_signature,
        users=len(users),
        first_users=users[:_FIRST_USERS],
    )
