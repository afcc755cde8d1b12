"""Impact: a page of the dependents of a symbol, and the later pages summed up by file."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cg.protocol.questions import Dependent, DependentCount, Impact, ImpactedFile, ImpactReply, Line
from cgd.query import paging, routes, structure
from cgd.query.dependents import DEAD_ENDS, RELATIONS, Reached, Walk
from cgd.query.sources import Sources
from cgd.query.subject import subject_of
from cgd.query.text.impact import dependent_cost
from cgd.query.views import symbol_fields
from cgd.store.read import edges
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_MOST_DEPENDENTS = 3000
_MOST_UNFOLLOWED = 5
_SUMMARY_BUDGET = 1000


class _Entry(NamedTuple):
    origin: SymbolRow
    reached: Reached


def impact(snapshot: Snapshot, request: Impact) -> ImpactReply:
    subject = subject_of(snapshot, request.symbol)
    sources = Sources(snapshot)
    entries: list[_Entry] = []
    stops = []
    for origin in subject.symbols:
        walk = Walk(snapshot, origin)
        walk.run(request.depth, _MOST_DEPENDENTS // len(subject.symbols))
        entries += [_Entry(origin, reached) for reached in sorted(walk.found, key=_within_origin)]
        if walk.stopped_after is not None:
            stops.append(walk.stopped_after)
    entries.sort(key=lambda entry: (entry.reached.distance, entry.reached.symbol.is_test))
    counts = Counter((origin, r.distance, r.relation, bool(r.symbol.is_test)) for origin, r in entries)
    listed = [entry for entry in entries if request.tests or not entry.reached.symbol.is_test]
    dependents, page = paging.cut(
        listed,
        request.offset,
        request.limit,
        lambda entry: _as_dependent(sources, entry),
        dependent_cost,
        paging.BUDGET - _SUMMARY_BUDGET,
    )
    notes = [f"The walk stopped after distance {min(stops)}: too much depends on this to go further."] if stops else []
    parts = [part for origin in subject.symbols for part in (origin, *structure.written_in(snapshot, origin))]
    affected = [] if request.offset else routes.affected(snapshot, parts, [entry.reached for entry in listed])
    return ImpactReply(
        routes=routes.as_routes([row for row in affected if request.tests or not row.is_test]),
        dependents=dependents,
        counts=[
            DependentCount(origin=origin.id, distance=distance, relation=relation, is_test=is_test, count=count)
            for (origin, distance, relation, is_test), count in counts.items()
        ],
        remaining_files=_by_file([entry.reached for entry in listed[request.offset + len(dependents) :]]),
        unfollowed=_unfollowed(snapshot, [entry for entry in entries if entry.reached.distance < request.depth]),
        page=page,
        **subject.reply_fields(*notes, *sources.notes()),
    )


def _within_origin(reached: Reached) -> tuple[int, tuple[str, int, str]]:
    return RELATIONS.index(reached.relation) if reached.distance == 1 else 0, reached.symbol.position


def _as_dependent(sources: Sources, entry: _Entry) -> Dependent:
    reached = entry.reached
    numbers = sorted(reached.lines) if reached.distance == 1 else []
    return Dependent(
        **symbol_fields(reached.symbol),
        origin=entry.origin.id,
        distance=reached.distance,
        relation=reached.relation,
        via=reached.via.id,
        lines=[Line(line=line, text=sources.quote(reached.symbol.path, line, reached.via.name)) for line in numbers],
    )


def _unfollowed(snapshot: Snapshot, entries: Sequence[_Entry]) -> dict[str, int]:
    """Find where the walk may have ended only because calls are not linked."""
    found: dict[str, int] = {}
    names = {origin.name for origin, _ in entries}
    for _, reached in entries:
        symbol = reached.symbol
        if symbol.name in names or symbol.is_test or reached.relation in DEAD_ENDS or structure.is_constructor(symbol):
            continue
        names.add(symbol.name)
        if count := edges.count_open_calls(snapshot, symbol.name, symbol.family):
            found[symbol.id] = count
            if len(found) == _MOST_UNFOLLOWED:
                break
    return found


def _by_file(nearest_first: Sequence[Reached]) -> list[ImpactedFile]:
    files: dict[str, ImpactedFile] = {}
    for reached in nearest_first:
        path = reached.symbol.path
        if path not in files:
            is_test = bool(reached.symbol.is_test)
            files[path] = ImpactedFile(file=path, distance=reached.distance, dependents=0, is_test=is_test)
        files[path].dependents += 1
    return sorted(files.values(), key=lambda file: (file.distance, -file.dependents, file.file))
