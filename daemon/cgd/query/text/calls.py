"""The text of callers and callees."""

from collections.abc import Callable

from cg.protocol.questions import Call, Callees, Callers, CallsReply, Symbol
from cgd.query.text.common import counted, local_name, more, subjects, unknown
from cgd.query.text.routes import mentioned

_HEADINGS = {
    "direct": "Calls",
    "dispatch": "Calls through an overridden member",
    "possible": "Possible calls",
}
_HEADING_COST = 60

_Lines = Callable[[Call, Call | None], list[str]]
"""Writes a call, given the one before it in its section."""


def callers_text(request: Callers, reply: CallsReply) -> list[str]:
    if not reply.symbols:
        return unknown(request.symbol, reply)
    lines = subjects(reply, lambda symbol: _summary(reply, symbol))
    if possible := _count(reply, None, "possible"):
        lines.append(f"{possible}: same name, not linked")
    if reply.references:
        lines.append(f"{counted(reply.references, 'other reference')}: see impact")
    return lines + mentioned("Routes", reply.routes) + _sections(request, reply, _caller_lines)


def callees_text(request: Callees, reply: CallsReply) -> list[str]:
    if not reply.symbols:
        return unknown(request.symbol, reply)
    lines = subjects(reply, lambda symbol: _summary(reply, symbol))
    return lines + _sections(request, reply, _callee_lines)


def caller_cost(call: Call, previous: Call | None) -> int:
    return _cost(_caller_lines, call, previous)


def callee_cost(call: Call, previous: Call | None) -> int:
    return _cost(_callee_lines, call, previous)


def _cost(write: _Lines, call: Call, previous: Call | None) -> int:
    if _same_section(call, previous):
        return sum(len(line) + 1 for line in write(call, previous))
    return _HEADING_COST + sum(len(line) + 1 for line in write(call, None))


def _same_section(call: Call, other: Call | None) -> bool:
    return other is not None and all(
        getattr(call, key) == getattr(other, key) for key in ("symbol", "relation", "is_test")
    )


def _summary(reply: CallsReply, symbol: Symbol) -> str:
    parts = [_count(reply, symbol.id, relation) for relation in _HEADINGS]
    return ", ".join(filter(None, parts)) or "no linked calls"


def _count(reply: CallsReply, symbol: str | None, relation: str) -> str:
    counts = [count for count in reply.counts if (count.symbol, count.relation) == (symbol, relation)]
    total = sum(count.count for count in counts)
    if not total:
        return ""
    text = counted(total, "possible call" if relation == "possible" else "call")
    if relation == "dispatch":
        text += " through an overridden member"
    in_tests = sum(count.count for count in counts if count.is_test)
    return f"{text} ({in_tests} in tests)" if in_tests else text


def _sections(request: Callers | Callees, reply: CallsReply, write: _Lines) -> list[str]:
    lines = []
    previous = None
    for call in reply.calls:
        if not _same_section(call, previous):
            previous = None
            owner = f", for {call.symbol}" if call.symbol and len(reply.symbols) > 1 else ""
            lines.append(f"{_HEADINGS[call.relation]}{' in tests' if call.is_test else ''}{owner}:")
        lines += write(call, previous)
        previous = call
    if not request.tests and any(count.is_test for count in reply.counts):
        lines.append("Tests are not listed.")
    return lines + more(reply.page)


def _caller_lines(call: Call, previous: Call | None) -> list[str]:
    if previous is None or previous.file != call.file:
        return [call.file, *_caller_lines_in_file(call, None)]
    return _caller_lines_in_file(call, previous)


def _caller_lines_in_file(call: Call, previous: Call | None) -> list[str]:
    if previous and previous.line == call.line:
        return []
    caller = "" if previous and previous.caller == call.caller else f" {local_name(call.caller, call.file)}"
    return [f"  {call.line}{caller}: {call.text or ''}"]


def _callee_lines(call: Call, previous: Call | None) -> list[str]:
    if call.callee is None:
        return [f"  {call.name} at {call.line}{_new_text(call, previous)}"]
    file, _, name = call.callee.partition("#")
    lines = [] if previous and previous.callee and previous.callee.partition("#")[0] == file else [file]
    return [*lines, f"  {name or file}:{call.callee_line} at {call.line}{_new_text(call, previous)}"]


def _new_text(call: Call, previous: Call | None) -> str:
    return "" if previous and previous.line == call.line else f": {call.text or ''}"
