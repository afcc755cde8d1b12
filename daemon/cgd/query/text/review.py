"""The texts of `affected` and `changes`: what must be mended first, then what changed, then what to run."""

from collections import Counter
from itertools import accumulate, islice

from cg.protocol.questions import FileProblem
from cg.protocol.reviewing import (
    Affected,
    AffectedHop,
    AffectedReply,
    AffectedTest,
    BrokenUse,
    ChangedSymbol,
    Changes,
    ChangesReply,
)
from cgd.query.sources import shorten
from cgd.query.text.common import counted, local_name, more, tally
from cgd.query.text.routes import mentioned

_SHORT_ID = 10
_LONGEST_CHAIN = 5
_LONGEST_SIGNATURE = 140
_MOST_UNJUDGED = 8
_UNMARKED = frozenset({"call", "reference", "changed"})

Entry = BrokenUse | ChangedSymbol


def affected_text(request: Affected, reply: AffectedReply) -> list[str]:
    if not reply.changed:
        return [f"Nothing has changed since {reply.base[:_SHORT_ID]}." if reply.base else "No file was named."]
    subject = reply.changed[0] if len(reply.changed) == 1 else counted(len(reply.changed), "changed file")
    by_diff = f" ({len(reply.narrowed)} by the diff since {str(reply.base)[:_SHORT_ID]})" if reply.narrowed else ""
    lines = [f"{reply.page.total} of {counted(reply.total_tests, 'test file')} for {subject}{by_diff}"]
    lines[0] += ", nearest first:" if reply.tests else "."
    lines += map(_test_line, reply.tests)
    if reply.page.next_offset is not None:
        within = zip(reply.distances, accumulate(reply.distances.values()), strict=True)
        lines.append("Files by depth: " + ", ".join(f"{count} within {depth}" for depth, count in islice(within, 5)))
    return [*lines, *_unjudged(reply.unjudged, "Cannot judge"), *more(reply.page)]


def affected_cost(test: AffectedTest, previous: AffectedTest | None) -> int:
    return len(_test_line(test)) + 1


def _test_line(test: AffectedTest) -> str:
    # The next hop's name tells its type already.
    shown = [hop for hop in test.chain if hop.relation != "member" or hop is test.chain[0]]
    hops = [_hop(hop, test.file) for hop in shown]
    if len(hops) > _LONGEST_CHAIN:
        hops[2:-2] = [f"…{len(hops) - 4} more… →"]
    is_changed = not test.distance and test.chain[0].relation == "changed"
    reason = " ".join(hops) + (" (changed)" if is_changed else "")
    return f"{test.file}{' (possible)' if test.possible else ''}: {reason.strip()}"


def _hop(hop: AffectedHop, test_file: str) -> str:
    name = "" if hop.symbol == test_file else hop.symbol.rpartition("#")[2]
    if "#" in hop.symbol:
        name = ".".join(name.split(".")[-2:])
    if hop.relation == "broken":
        return f"{name} (broken at line {hop.line})"
    if hop.relation == "changed":
        return name
    return f"{name} →" if hop.relation in _UNMARKED else f"{name} -{hop.relation}→"


def changes_text(request: Changes, reply: ChangesReply) -> list[str]:
    since = f"since {reply.base[:_SHORT_ID]}"
    if not reply.files:
        return [f"Nothing has changed {since}."]
    kinds = tally(Counter(file.change for file in reply.files))
    verdict = f"{counted(reply.broken, 'use')} broken" if reply.broken else "Nothing is known to be broken"
    lines = [f"{verdict}. Files changed {since}: {kinds}."]
    previous: Entry | None = None
    entries: list[Entry] = [*reply.breaks, *reply.symbols]
    for entry in entries:
        if previous is None or _section(previous) != _section(entry):
            lines.append(_heading(entry, reply))
            previous = None
        lines += _written(entry, previous)
        previous = entry
    if not reply.checked and not reply.page.offset:
        lines += mentioned("Affected routes", reply.routes)
        lines.append(_tests(reply))
    return [
        *lines,
        *_unjudged(reply.unjudged, "Not wholly checked:" if reply.checked else "Cannot judge"),
        *more(reply.page),
    ]


def change_cost(entry: Entry, previous: Entry | None) -> int:
    return len("\n".join(_written(entry, previous))) + 1


def _section(entry: Entry) -> bool | None:
    return entry.sure if isinstance(entry, BrokenUse) else None


def _heading(entry: Entry, reply: ChangesReply) -> str:
    if isinstance(entry, ChangedSymbol):
        return f"Symbols ({tally(reply.symbol_counts)}):"
    return "Broken:" if entry.sure else f"Possibly broken ({reply.doubtful}):"


def _written(entry: Entry, previous: Entry | None) -> list[str]:
    if isinstance(entry, BrokenUse):
        return [f"{entry.file}:{entry.line}: {entry.reason}", f"  {entry.text or ''}"]
    lines = [] if isinstance(previous, ChangedSymbol) and previous.file == entry.file else [entry.file]
    lines.append(f"  {entry.change} {local_name(entry.id, entry.file)}:{entry.line}{_users(entry)}")
    if entry.earlier_signature is not None:
        lines.append(f"    was {shorten(entry.earlier_signature, _LONGEST_SIGNATURE)}")
        lines.append(f"    now {shorten(entry.signature, _LONGEST_SIGNATURE)}")
    return lines


def _users(symbol: ChangedSymbol) -> str:
    if not symbol.users:
        return ""
    names = ", ".join(user.removeprefix(f"{symbol.file}#") for user in symbol.first_users)
    others = f" and {symbol.users - len(symbol.first_users)} more" if symbol.users > len(symbol.first_users) else ""
    return f", {'was ' if symbol.change == 'removed' else ''}used by {names}{others}"


def _tests(reply: ChangesReply) -> str:
    if not reply.tests:
        return "No test is known to be affected."
    return f"Tests, nearest first: {', '.join(reply.tests)}" + (
        "; `affected` lists more" if reply.has_more_tests else ""
    )


def _unjudged(problems: list[FileProblem], title: str) -> list[str]:
    lines = [f"{title} {each.file}: {each.reason}." for each in problems[:_MOST_UNJUDGED]]
    if len(problems) > _MOST_UNJUDGED:
        lines.append(f"{title} {counted(len(problems) - _MOST_UNJUDGED, 'more file')}.")
    return lines
