"""An analysis, as each operation's reply.

Invariant: counts cover everything found; a limit cuts only the list.
"""

from collections import Counter

from cg.protocol.detectors import DETECTORS
from cg.protocol.questions import Page
from cg.protocol.smells import (
    SEVERITIES,
    AnalyzePythonSmells,
    GroupedSmell,
    GroupedSpan,
    Returned,
    Severity,
    Smell,
    SmellCounts,
    SmellGroups,
    Smells,
    SmellsReply,
    Span,
)
from cgd.smells.question import Outcome, Question

TOOL = "codegraphd"
_PAGE = 20
_MOST_NAMED = 10


def smells_reply(request: Smells, question: Question, outcome: Outcome, base: str | None) -> SmellsReply:
    found = _at_least(request.min_severity, outcome.smells)
    limit = request.limit or (len(found) if request.format == "sarif" else _PAGE)
    shown = [] if request.summary else found[request.offset : request.offset + limit]
    end = request.offset + len(shown)
    return SmellsReply(
        notes=_notes(outcome),
        root=question.root,
        base=base,
        files=outcome.files,
        detectors=list(question.thresholds),
        total=len(found),
        by_severity=_by_severity(found),
        by_detector=_by_detector(found),
        smells=shown,
        silenced=outcome.silenced,
        unread=outcome.unread,
        failing=len(_at_least(request.fail_on, outcome.smells)) if request.fail_on else 0,
        page=Page(offset=request.offset, total=len(found), next_offset=end if shown and end < len(found) else None),
    )


def grouped_reply(request: AnalyzePythonSmells, outcome: Outcome) -> SmellGroups:
    found = outcome.smells
    groups: dict[str, list[GroupedSmell]] = {}
    for smell in [] if request.summary_only else found:
        group = groups.setdefault(smell.detector, [])
        if len(group) != request.limit_per_group:
            group.append(_grouped(smell))
    returned = sum(map(len, groups.values()))
    return SmellGroups(
        notes=_notes(outcome),
        tool=TOOL,
        language=request.language,
        project_path=request.project_path,
        only=request.only,
        summary=SmellCounts(total=len(found), by_severity=_by_severity(found), by_name=_by_detector(found)),
        smell_groups=None if request.summary_only else groups,
        response=Returned(
            summary_only=request.summary_only,
            limit_per_group=request.limit_per_group,
            returned_total=returned,
            truncated=returned < len(found),
        ),
        unread=outcome.unread or None,
    )


def _grouped(smell: Smell) -> GroupedSmell:
    return GroupedSmell(
        name=smell.detector,
        category=DETECTORS[smell.detector].category,
        entity=smell.entity,
        location=_grouped_span(smell.location),
        severity=smell.severity,
        metrics={"value": smell.value, "threshold": smell.threshold, "measure": smell.measure},
        related_locations=[_grouped_span(each) for each in smell.related],
        message=f"{smell.message} {smell.remedy}",
    )


def _grouped_span(span: Span) -> GroupedSpan:
    return GroupedSpan(file=span.file, line_start=span.start_line, line_end=span.end_line)


def _at_least(severity: Severity, found: list[Smell]) -> list[Smell]:
    return [each for each in found if each.severity in SEVERITIES[SEVERITIES.index(severity) :]]


def _by_severity(found: list[Smell]) -> dict[str, int]:
    return dict(Counter(each.severity for each in found))


def _by_detector(found: list[Smell]) -> dict[str, int]:
    return dict(Counter(each.detector for each in found).most_common())


def _notes(outcome: Outcome) -> list[str]:
    notes = []
    if outcome.unread:
        named = "; ".join(f"{each.file} ({each.reason})" for each in outcome.unread[:_MOST_NAMED])
        rest = len(outcome.unread) - _MOST_NAMED
        more = f"; and {rest:,} more, which the JSON lists as `unread`" if rest > 0 else ""
        notes.append(f"Not examined, or only in part: {named}{more}.")
    if outcome.unmeasured:
        notes.append(f"Only imports are examined in {', '.join(outcome.unmeasured)}.")
    if outcome.passed_over and not outcome.files:
        notes.append("There are only tests and generated files here, which `--tests` and `--generated` include.")
    return notes
