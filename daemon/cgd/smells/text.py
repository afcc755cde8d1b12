"""Smells as text.

Invariant: a detector's remedy is said once, under its worst finding.
"""

from cg.protocol.smells import Smell, Smells, SmellsReply, Span

_MOST_RELATED = 4


def smells_text(request: Smells, reply: SmellsReply) -> str:
    lines = [_headline(reply)]
    if request.summary:
        lines += [f"{count:6,}  {name}" for name, count in reply.by_detector.items()]
    explained: set[str] = set()
    for smell in reply.smells:
        lines += _finding(smell, with_remedy=smell.detector not in explained)
        explained.add(smell.detector)
    if (offset := reply.page.next_offset) is not None:
        lines.append(f"{reply.total - offset:,} more: offset {offset} continues.")
    if reply.failing:
        lines.append(f"Failed: {reply.failing:,} of severity {request.fail_on} or worse.")
    return "\n".join(lines)


def _headline(reply: SmellsReply) -> str:
    count = f"{reply.total:,} smell{'s' * (reply.total != 1)}" if reply.total else "No smells"
    since = f" new or worse since {reply.base[:10]}" if reply.base else ""
    severities = ", ".join(f"{number:,} {severity}" for severity, number in reply.by_severity.items())
    silenced = f" Silenced by comments: {reply.silenced:,}." if reply.silenced else ""
    files = f"{reply.files:,} file{'s' * (reply.files != 1)}"
    return f"{count}{since} in {files}{severities and ': '}{severities}.{silenced}"


def _finding(smell: Smell, *, with_remedy: bool) -> list[str]:
    lines = [f"{_place(smell.location)} {smell.severity} {smell.detector}: {smell.message}"]
    if smell.related:
        rest = len(smell.related) - _MOST_RELATED
        more = f" and {rest:,} more" if rest > 0 else ""
        lines.append(f"  See {', '.join(map(_place, smell.related[:_MOST_RELATED]))}{more}.")
    return [*lines, f"  {smell.remedy}"] if with_remedy else lines


def _place(span: Span) -> str:
    return f"{span.file}:{span.start_line}" + (f"-{span.end_line}" if span.end_line > span.start_line else "")
