"""Reading, planning and noting one file of a batch.

Invariant: an event's id comes from its file, theme and description, so no repeat can double it, not
after a crash and not after the state is lost.
"""

import hashlib
from datetime import UTC, datetime

from msgspec.structs import replace

from cg.protocol import mapping
from cg.protocol.errors import UsageError
from cg.protocol.map_replies import ChunkReply, CreatedReply, EventRecord, FilePlan, OutOfTurnError, PlanReply
from cgd.projectmap import parents
from cgd.projectmap.files import UnreadableError, hash_of
from cgd.projectmap.scan import Scan, call, creation, gist, planning
from cgd.projectmap.store import Batch

_LONGEST_THEME = 200
_LONGEST_EVENT = 20_000
_FEWEST_LETTERS = 40
_DOUBT = 0.8
"""What an unplanned theme, and a very short description, each leave of the plan's confidence."""


def fraction(value: float, name: str) -> float:
    """From 1 to 10 a number may be out of ten or out of a hundred, so it is refused."""
    if 0 <= value <= 1:
        return value
    if 10 < value <= 100:
        return value / 100
    raise UsageError(f"Give `{name}` as a number from 0 to 1, not {value:g}.")


def _content(scan: Scan, path: str) -> bytes:
    try:
        return scan.files.read(path)
    except UnreadableError as error:
        raise OutOfTurnError(error.brief, scan.next_call()) from error


def read(scan: Scan, request: mapping.MapRead) -> ChunkReply:
    path = scan.path(request.file_path)
    held, plan = scan.batch_of(path), scan.map.state.plans.get(path)
    if not held and path not in scan.parts.part_of:
        raise OutOfTurnError(f"{path} is in no part of the map", scan.next_call())
    content = _content(scan, path)
    chunks, number = scan.chunks(path, content, plan), request.chunk or 1
    if held and number != 1 and held[1].files[path] != hash_of(content):
        raise OutOfTurnError(f"{path} has changed meanwhile", call("map_read", file_path=path, chunk=1))
    if not 1 <= number <= len(chunks):
        is_read = held and plan and path not in held[1].next_chunks
        cure = scan.next_on(*held, path) if held and is_read else call("map_read", file_path=path, chunk=1)
        raise OutOfTurnError(f"{path} has chunks 1 to {len(chunks)}", cure)
    step = call("map_read", file_path=path, chunk=number + 1) if number < len(chunks) else ""
    if held:
        _mark_read(held[1], path, hash_of(content), number, len(chunks))
        scan.map.save()
        step = scan.next_after_chunk(*held, path, number / len(chunks))
    return ChunkReply(file_path=path, chunk=number, chunks=len(chunks), next=step, **chunks[number - 1]._asdict())


def _mark_read(batch: Batch, path: str, file_hash: str, number: int, count: int) -> None:
    batch.files[path] = file_hash
    batch.next_chunks.pop(path, None)
    if number < count:
        batch.next_chunks[path] = number + 1


def plan_file(scan: Scan, request: mapping.MapPlanFile) -> PlanReply:
    path = scan.path(request.file_path)
    if not (held := scan.batch_of(path)):
        raise scan.outside_batch(path)
    themes = list({gist(theme): _theme(theme) for theme in request.themes}.values())
    if not 1 <= len(themes) <= scan.settings.map_themes_per_plan:
        problem = f"A plan needs 1 to {scan.settings.map_themes_per_plan} themes, not {len(themes)}"
        raise OutOfTurnError(problem, planning(path))
    plan = FilePlan(themes=themes, confidence=fraction(request.confidence, "confidence"))
    chunks = len(scan.chunks(path, _content(scan, path), plan))
    plan.chunked = chunks > 1 or scan.is_unsure(plan)
    scan.map.state.plans[path] = plan
    kind, batch = held
    if scan.is_unsure(plan):
        batch.next_chunks[path] = 1
    scan.map.save()
    is_fresh = batch.next_chunks.get(path, 1) > 1  # It has just read a chunk, and noted nothing on it.
    step = creation(kind, path, ...) if is_fresh else scan.next_on(kind, batch, path)
    return PlanReply(
        file_path=path, themes=themes, chunked=plan.chunked, chunks=chunks, max_events=scan.most_events(plan), next=step
    )


def create_event(scan: Scan, request: mapping.MapCreateEvent) -> CreatedReply:
    path = scan.path(request.file_path)
    draft = _draft(path, request)
    known, held = _same_as(scan, draft), scan.batch_of(path)
    if known:
        event = _amended(scan, known, draft, held[1].files[path] if held else known.file_hash)
    elif not held:
        raise scan.outside_batch(path, recovery=request.recovery)
    else:
        kind, batch = held
        plan = _plan_with_room(scan, path)
        event = replace(
            draft,
            parent_event=parents.for_new(scan, draft),
            confidence=_confidence(plan, draft),
            file_hash=batch.files[path],
            batch_id=batch.id,
            recovery=kind == "recovery",
        )
        scan.events.append(event)
    if len(scan.events) > scan.settings.map_soft_event_limit:
        scan.notes.append(f"The map has {len(scan.events)} events, which is more than `map.soft_event_limit`.")
    return CreatedReply(
        id=event.id,
        created=known is None,
        file_path=path,
        parent_event=event.parent_event,
        confidence=event.confidence,
        next=scan.next_on(*held, path) if held and path in scan.map.state.plans else "",
    )


def _theme(text: str) -> str:
    theme = " ".join(text.split())
    if not 0 < len(theme) <= _LONGEST_THEME:
        raise UsageError(f"A theme needs 1 to {_LONGEST_THEME} characters: repeat the call with a few words for it.")
    return theme


def _draft(path: str, request: mapping.MapCreateEvent) -> EventRecord:
    theme, description = _theme(request.theme), request.description.strip()
    if not description:
        raise UsageError("The description is empty: repeat the call with a sentence or two.")
    size = sum(map(len, [description, *request.error_logs, *request.fixes, *request.related_issues]))
    if size > _LONGEST_EVENT:
        raise UsageError(f"An event holds {_LONGEST_EVENT} characters, not {size}: repeat the call with less text.")
    digest = hashlib.sha256("\0".join([path, gist(theme), gist(description)]).encode()).hexdigest()
    return EventRecord(
        id=f"evt_{digest[:16]}",
        date=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        file_path=path,
        theme=theme,
        description=description,
        error_logs=tuple(dict.fromkeys(request.error_logs)),
        fixes=tuple(dict.fromkeys(request.fixes)),
        related_issues=tuple(dict.fromkeys(request.related_issues)),
    )


def _same_as(scan: Scan, draft: EventRecord) -> EventRecord | None:
    """A user may have edited an event's words, or written one with an id of their own."""
    words = gist(draft.theme), gist(draft.description)
    alike = (
        each for each in scan.events.of_file(draft.file_path) if (gist(each.theme), gist(each.description)) == words
    )
    return scan.events.get(draft.id) or next(alike, None)


def _amended(scan: Scan, known: EventRecord, draft: EventRecord, file_hash: str) -> EventRecord:
    """A repeat adds the details that are new, and vouches for the version of the file that is being read."""
    event = replace(
        known,
        error_logs=tuple(dict.fromkeys(known.error_logs + draft.error_logs)),
        fixes=tuple(dict.fromkeys(known.fixes + draft.fixes)),
        related_issues=tuple(dict.fromkeys(known.related_issues + draft.related_issues)),
        file_hash=file_hash,
    )
    if event != known:
        if file_hash != known.file_hash:
            _plan_with_room(scan, draft.file_path)
        scan.events.amend([event])
    return event


def _plan_with_room(scan: Scan, path: str) -> FilePlan:
    held, plan = scan.batch_of(path), scan.map.state.plans.get(path)
    assert held
    if plan is None:
        raise OutOfTurnError(f"{path} has no plan", planning(path))
    if len(scan.events_on(path, held[1].files[path])) >= (most := scan.most_events(plan)):
        raise OutOfTurnError(f"{path} has its {most} events", scan.next_in(*held))
    return plan


def _confidence(plan: FilePlan, event: EventRecord) -> float:
    doubts = (gist(event.theme) not in map(gist, plan.themes)) + (len(event.description) < _FEWEST_LETTERS)
    return round(plan.confidence * _DOUBT**doubts, 2)
