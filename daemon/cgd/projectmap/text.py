"""The text of the `cg map` commands.

Invariant: it is made from the request and the reply alone.
"""

from collections.abc import Iterator

from cg.protocol import map_replies as replies
from cg.protocol import mapping


def render(request: object, reply: replies.MapReply) -> str:
    match request, reply:
        case mapping.MapInit(), replies.MapStatusReply():
            return f"The map is in {reply.folder}: {reply.status}.\nGive a model the text of `cg map prompt` to scan."
        case _, replies.MapStatusReply():
            return reply.status
        case _, replies.PromptReply():
            return reply.prompt
        case _, replies.ReportReply():
            return reply.markdown
        case mapping.MapEvents(), replies.EventsReply():
            lines = [line for each in reply.events for line in _event(each, each.id in reply.outdated)]
            return "\n".join([*lines, *_more(request.offset + len(reply.events), reply.total)]) or "No events."
        case _, replies.EventReply():
            return "\n".join([*_event(reply.event, reply.outdated), *_links(reply)])
        case mapping.MapPlans(), replies.PlansReply():
            return "\n".join([*_plans(reply), *_more(request.offset + len(reply.plans), reply.total)]) or "No plans."
    return reply.next


def _event(event: replies.EventRecord, outdated: bool) -> Iterator[str]:
    yield f"{event.id} {event.date[:10]} {event.file_path}: {event.theme}{' (outdated)' * outdated}"
    labelled = {"": (event.description,), "Error: ": event.error_logs, "Fix: ": event.fixes}
    for label, texts in (labelled | {"Related: ": event.related_issues}).items():
        yield from (f"  {label}{text}".replace("\n", "\n    ") for text in texts)


def _links(reply: replies.EventReply) -> Iterator[str]:
    parents = [reply.parent] if reply.parent else []
    for label, events in (("Parent", parents), ("Child", reply.children), ("See also", reply.related)):
        yield from (f"{label}: {each.id} {each.file_path}: {each.theme}" for each in events)


def _plans(reply: replies.PlansReply) -> Iterator[str]:
    yield from (f"part {part.part}: {part.files_done} of {part.files_total} files" for part in reply.parts)
    for plan in reply.plans:
        facts = f"confidence {plan.confidence:g}, events: {plan.events}{', done' * plan.done}"
        yield f"{plan.file_path} ({facts}): {'; '.join(plan.themes)}"


def _more(shown: int, total: int) -> list[str]:
    return [f"{total - shown} more: --offset {shown} continues."] if total > shown else []
