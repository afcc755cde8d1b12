"""The `intel` toolset, as views of the other questions.

Invariant: a view only renames, groups and cuts what another question answers, and says what it cut.
Calls that are not linked stay out of `callers`, `callees` and `impacted`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from cg.protocol import intel
from cg.protocol.errors import UsageError
from cg.protocol.exploring import Context, TaskFile
from cg.protocol.intel import IntelReply, IntelSymbol, NotFound, PossibleCall
from cg.protocol.questions import Callees, Callers, Impact, Search, SearchReply, Symbol
from cgd.query import calls, context, impact, naming, search, summary
from cgd.query.flows.intel import execution_flow, route_flow
from cgd.query.relevance.matching import Nearness
from cgd.query.subject import subject_of
from cgd.query.views import as_symbols
from cgd.store.read import symbols
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_MOST_CALLS = 5000
_MOST_AROUND = 30
_MOST_IMPACTED = 100
_MOST_POSSIBLE = 20


def answer(snapshot: Snapshot, request: intel.IntelTool[Any]) -> IntelReply:
    if not isinstance(request, intel.AboutSymbol):
        return _VIEWS[type(request)](snapshot, request)
    subject = subject_of(snapshot, _either(symbolId=request.symbol_id, symbol=request.symbol))
    if not subject.symbols:
        return NotFound(error="symbol not found", near=list(map(_view, as_symbols(subject.near))), notes=subject.notes)
    reply = _SYMBOL_VIEWS[type(request)](snapshot, request, subject.symbols[0])
    reply.other_matches = [symbol.id for symbol in subject.symbols[1:]]
    if reply.other_matches:
        reply.notes.append(f"{subject.matches} symbols have this name, and this is about the likeliest.")
    if (cut := len(reply.possible_calls) - _MOST_POSSIBLE) > 0:
        del reply.possible_calls[_MOST_POSSIBLE:]
        reply.notes.append(f"{cut} more possible calls are not listed.")
    return reply


def results(reply: SearchReply) -> intel.Results:
    """A search by name has an order but no scores, so the score of its results is 1 / rank."""
    found = [
        _view(match, score=round(1 / rank, 4) if match.score is None else match.score)
        for rank, match in enumerate(reply.results, 1)
    ]
    more = ["There are more results: raise k."] if reply.page.next_offset else []
    return intel.Results(results=found, notes=reply.notes + more)


def _either(**arguments: str | None) -> str:
    if given := next(filter(None, arguments.values()), None):
        return given
    raise UsageError(f"Give {' or '.join(arguments)}.")


def _view(symbol: Symbol, **more: Any) -> IntelSymbol:
    return IntelSymbol(
        symbol_id=symbol.id,
        name=symbol.name,
        fq_name=symbol.id[len(symbol.file) + 1 :] or symbol.file,
        kind=symbol.kind,
        file_path=symbol.file,
        start_line=symbol.start_line,
        end_line=symbol.end_line,
        signature=symbol.signature,
        **more,
    )


def _row_view(row: SymbolRow, **more: Any) -> IntelSymbol:
    return _view(as_symbols([row])[0], **more)


@dataclass
class _Around:
    found: dict[str, IntelSymbol] = field(default_factory=dict)
    possible: list[PossibleCall] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _around(snapshot: Snapshot, origin: SymbolRow, way: str, radius: int, most: int) -> _Around:
    """Follow calls to `callers` or to `callees`, and group them by the symbol at the other end."""
    around = _Around()
    cut: set[str] = set()
    frontier = [origin.id]
    for distance in range(1, min(radius, most) + 1):
        for name in frontier:
            if way == "callers":
                reply = calls.callers(snapshot, Callers(name, limit=_MOST_CALLS))
            else:
                reply = calls.callees(snapshot, Callees(name, limit=_MOST_CALLS))
            if reply.page.next_offset:
                around.notes.append(f"Only the first {_MOST_CALLS} calls of {name} were read.")
            for call in reply.calls:
                other = call.caller if way == "callers" else call.callee
                if other is None or call.relation == "possible":
                    if distance == 1:
                        around.possible.append(PossibleCall(name=call.name, file_path=call.file, line=call.line))
                elif other in around.found:
                    if distance == 1 and call.line not in (lines := around.found[other].lines or []):
                        lines.append(call.line)
                elif len(around.found) == most:
                    cut.add(other)
                elif distance == 1 or other != origin.id:
                    row, at = naming.lookup(snapshot, other)[0], [call.line] if distance == 1 else None
                    around.found[other] = _row_view(row, distance=distance, relation=call.relation, lines=at)
        if cut:
            beyond = ", nor any beyond" if distance < radius else ""
            around.notes.append(f"{len(cut)} more {way} at distance {distance} are not listed{beyond}.")
            break
        frontier = [name for name, found in around.found.items() if found.distance == distance]
    return around


def _find_callers(snapshot: Snapshot, request: intel.FindCallers, symbol: SymbolRow) -> IntelReply:
    near = _around(snapshot, symbol, "callers", 1, request.k)
    return intel.FoundCallers(
        target=_row_view(symbol), callers=list(near.found.values()), possible_calls=near.possible, notes=near.notes
    )


def _find_callees(snapshot: Snapshot, request: intel.FindCallees, symbol: SymbolRow) -> IntelReply:
    near = _around(snapshot, symbol, "callees", 1, request.k)
    return intel.FoundCallees(
        source=_row_view(symbol), callees=list(near.found.values()), possible_calls=near.possible, notes=near.notes
    )


def _symbol_context(snapshot: Snapshot, request: intel.GetSymbolContext, symbol: SymbolRow) -> IntelReply:
    callers, callees = (_around(snapshot, symbol, way, request.radius, _MOST_AROUND) for way in ("callers", "callees"))
    return intel.SymbolContext(
        symbol=_row_view(symbol),
        doc=symbols.doc_of(snapshot, symbol.key),
        callers=list(callers.found.values()),
        callees=list(callees.found.values()),
        possible_calls=callers.possible + callees.possible,
        notes=callers.notes + callees.notes,
    )


def _analyze_impact(snapshot: Snapshot, request: intel.AnalyzeImpact, symbol: SymbolRow) -> IntelReply:
    reply = impact.impact(snapshot, Impact(symbol.id, depth=request.depth, limit=_MOST_IMPACTED))
    impacted: dict[str, IntelSymbol] = {}
    possible = []
    for each in reply.dependents:
        lines = [line.line for line in each.lines]
        if each.relation == "possible":
            possible += [PossibleCall(name=symbol.name, file_path=each.file, line=line) for line in lines]
        elif known := impacted.get(each.id):
            known.lines = sorted({*(known.lines or ()), *lines})
        else:
            impacted[each.id] = _view(each, distance=each.distance, relation=each.relation, lines=lines or None)
    if reply.page.next_offset:
        rest = reply.page.total - reply.page.next_offset
        reply.notes.append(
            f"{rest} more, in {len(reply.remaining_files)} files, are not listed: `cg impact` lists all."
        )
    return intel.Impacted(
        origin=_row_view(symbol), impacted=list(impacted.values()), possible_calls=possible, notes=reply.notes
    )


def _search_symbols(snapshot: Snapshot, request: intel.SearchSymbols) -> IntelReply:
    return results(search.search(snapshot, Search(request.query, kind=request.kind, limit=request.k)))


def _summarize_module(snapshot: Snapshot, request: intel.SummarizeModule) -> IntelReply:
    reply = summary.summary(snapshot, intel.Summary(_either(filePath=request.file_path, module=request.module)))
    if reply.path is None:
        return NotFound(error="module not found", near=list(map(_view, reply.near)), notes=reply.notes)
    return intel.ModuleSummary(
        summary=f"{reply.path}: {reply.summary}",
        top_symbols=list(map(_view, reply.top_symbols)),
        routes=reply.routes,
        notes=reply.notes,
    )


def task_context(snapshot: Snapshot, request: intel.GetMinimalContextForTask, near: Nearness) -> IntelReply:
    def view(file: TaskFile) -> intel.TaskFile:
        ranges = [(each.start_line, each.end_line) for each in file.ranges]
        return intel.TaskFile(file_path=file.file, reason=file.reason, line_ranges=ranges)

    asked = Context(request.task, mode=request.mode)
    asked.max_files = request.max_files or asked.max_files
    reply = context.context(snapshot, asked, near)
    return intel.TaskContext(
        read_first=list(map(view, reply.files)),
        then_check=list(map(view, reply.check)),
        skip_for_now=list(map(view, reply.skip)),
        unknowns_to_verify=reply.unknowns,
        notes=reply.notes,
    )


_VIEWS: dict[type, Callable[[Snapshot, Any], IntelReply]] = {
    intel.SearchSymbols: _search_symbols,
    intel.SummarizeModule: _summarize_module,
    intel.TraceExecutionFlow: execution_flow,
    intel.TraceRouteFlow: route_flow,
}
_SYMBOL_VIEWS: dict[type, Callable[[Snapshot, Any, SymbolRow], IntelReply]] = {
    intel.GetSymbolContext: _symbol_context,
    intel.FindCallers: _find_callers,
    intel.FindCallees: _find_callees,
    intel.AnalyzeImpact: _analyze_impact,
}
