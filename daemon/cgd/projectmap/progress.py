"""The map as a whole: making it, its progress, and its end.

Invariant: a file that cannot be read holds nothing up, and is named in the notes.
"""

from cg.protocol import mapping
from cg.protocol.map_replies import (
    FinalizedReply,
    MapStatusReply,
    OutOfTurnError,
    PartProgress,
    PlannedFile,
    PlansReply,
)
from cgd.projectmap import reports
from cgd.projectmap.batches import refuse_while_active
from cgd.projectmap.folder import REPORTS
from cgd.projectmap.scan import GET_BATCH, Scan, some
from cgd.projectmap.store import state_from


def init(scan: Scan, request: mapping.MapInit) -> MapStatusReply:
    scan.map.create()
    scan.parts.join(scan.snapshot)
    return status(scan, request)


def status(scan: Scan, request: object) -> MapStatusReply:
    state, folder = scan.map.state, scan.map.folder.name
    if not scan.map.exists:
        line = "There is no map yet: `cg map init` or the first map_get_batch makes it."
        return MapStatusReply(status=line, exists=False, folder=folder)
    parts = _parts(scan)
    done = sum(part.files_done for part in parts)
    total = sum(part.files_total for part in parts) + len(list(scan.unread(scan.parts.newcomers(scan.snapshot))))
    percent, part = 100 * done // total if total else 100, scan.current_part()
    held = [path for batch in state.active.values() for path in batch.files]
    plans = sum(path in state.plans for path in held)
    ids = {kind: batch.id for kind, batch in state.active.items()}
    phrases = [f"{percent}% ({done} of {total} files)", f"events: {len(scan.events)}"]
    phrases += [f"part: {part}"] * bool(part)
    phrases += [f"{'active' if kind == 'normal' else kind}: {batch_id}" for kind, batch_id in ids.items()]
    phrases += [f"plans: {plans} of {len(held)}" if held else "no active batch"]
    scan.note_skipped()
    return MapStatusReply(
        status=", ".join(phrases),
        exists=True,
        folder=folder,
        percent=percent,
        files_done=done,
        files_total=total,
        events=len(scan.events),
        part=part,
        batch_id=ids.get("normal"),
        recovery_batch_id=ids.get("recovery"),
        plans=plans,
        next="map_finalize()" if done == total and not held and not state.recovery_queue else "",
    )


def _parts(scan: Scan) -> list[PartProgress]:
    found = []
    for part in scan.parts:
        done = sum(path in scan.map.state.done for path in part.files)
        found.append(PartProgress(part=part.id, files_done=done, files_total=done + len(list(scan.unread(part.files)))))
    return found


def plans(scan: Scan, request: mapping.MapPlans) -> PlansReply:
    state = scan.map.state
    page = list(reversed(state.plans.items()))[request.offset : request.offset + request.limit]
    planned = [
        PlannedFile(
            file_path=path,
            themes=plan.themes,
            confidence=plan.confidence,
            chunked=plan.chunked,
            events=len(scan.events.of_file(path)),
            done=path in state.done,
        )
        for path, plan in page
    ]
    return PlansReply(parts=_parts(scan), plans=planned, total=len(state.plans))


def sync(scan: Scan, request: mapping.MapSync) -> MapStatusReply:
    scan.require_map()
    refuse_while_active(scan, with_events_only=True)
    old, new = scan.map.state, state_from(scan.events)
    new.plans |= {path: plan for path, plan in old.plans.items() if path in new.done}
    new.batches, new.completed = max(old.batches, new.batches), old.completed
    if unread := [path for path in old.done if path not in new.done]:
        scan.notes.append(f"Unread again, since they have no events: {some(unread)}.")
    scan.map.state = new
    scan.map.save()
    return status(scan, request)


def finalize(scan: Scan, request: mapping.MapFinalize) -> FinalizedReply:
    scan.require_map()
    refuse_while_active(scan, with_events_only=False)
    if unread := list(scan.unread([*scan.parts.part_of, *scan.parts.newcomers(scan.snapshot)])):
        raise OutOfTurnError(f"Not every file is read ({len(unread)} to go)", GET_BATCH["normal"])
    hashes = {path: scan.files.hash(path) for path in scan.events.paths()}
    written = []
    for report in reports.REPORTS.values():
        inner = f"{REPORTS}/{report.file_name}"
        scan.map.folder.write(inner, reports.markdown(report, scan.events, hashes).encode())
        written.append(f"{scan.map.folder.name}/{inner}")
    scan.note_skipped()
    bare = [path for path in scan.parts.part_of if path in scan.map.state.done and path not in hashes]
    changed = [path for path, now in hashes.items() if now and not scan.events_on(path, now)]
    if lacking := bare + changed:
        scan.notes.append(f'Without events, or changed since; map_recover_scan(scope="all") queues: {some(lacking)}.')
    return FinalizedReply(events=len(scan.events), reports=written, next="nothing: the map is finished")
