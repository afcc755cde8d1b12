"""Giving out batches of files, and taking them back.

Invariant: at most one batch of each kind is active, no file is in both, and an id is completed once.
Events are written before the state, unless a crash between the two would then hide a file from the
scan, so that repeating a call always finishes it.
"""

import itertools
import re
from collections.abc import Iterable

from cg.protocol import mapping
from cg.protocol.map_replies import (
    BatchFile,
    BatchKind,
    BatchReply,
    CompletedReply,
    OutOfTurnError,
    RecoveryScanReply,
    TrashedReply,
)
from cgd.projectmap import graph
from cgd.projectmap.files import UnreadableError, hash_of
from cgd.projectmap.parts import Part
from cgd.projectmap.scan import GET_BATCH, Scan, briefs, call, completion, some
from cgd.projectmap.store import Batch

_BATCH_ID = re.compile(r"""["'`]?(?:batch)?[-_ #]*0*(\d+)["'`]?""", re.IGNORECASE)
_RECENT_EVENTS = 5
_COMPLETIONS_KEPT = 50
_MOST_LISTED = 50


def get_batch(scan: Scan, request: mapping.MapGetBatch) -> BatchReply:
    scan.map.create()
    active = scan.map.state.active
    if "normal" not in active:
        scan.parts.join(scan.snapshot)
        for part in scan.parts:
            if _open(scan, "normal", scan.unread(part.files)):
                break
        scan.note_skipped()
    if "normal" in active:
        return _described(scan, "normal")
    if "recovery" in active:
        raise OutOfTurnError("Only a recovery batch is left", GET_BATCH["recovery"])
    return BatchReply(done=True, next="map_finalize()")


def recover_get_batch(scan: Scan, request: mapping.MapRecoverGetBatch) -> BatchReply:
    scan.require_map()
    state = scan.map.state
    if "recovery" in state.active or _open(scan, "recovery", scan.readable(state.recovery_queue)):
        return _described(scan, "recovery")
    state.recovery_queue = []
    scan.map.save()
    return BatchReply(done=True, next=GET_BATCH["normal"])


def _open(scan: Scan, kind: BatchKind, paths: Iterable[str]) -> bool:
    """Make a batch of the first files, if there are any. One file always fits, since it is read in chunks."""
    settings, state = scan.settings, scan.map.state
    free = (path for path in paths if not scan.batch_of(path))
    chosen: dict[str, str] = {}
    room = settings.map_batch_bytes
    for path in itertools.islice(free, min(settings.map_batch_size, settings.map_batch_files)):
        content = scan.files.read(path)
        room -= len(content)
        if chosen and room < 0:
            break
        chosen[path] = hash_of(content)
    if not chosen:
        return False
    for path, file_hash in chosen.items():
        if state.done.get(path, file_hash) != file_hash:
            state.plans.pop(path, None)
    state.batches += 1
    part = scan.parts.part_of.get(next(iter(chosen)), "")
    state.active[kind] = Batch(id=f"batch-{state.batches}", part=part, files=chosen)
    scan.map.save()
    return True


def _described(scan: Scan, kind: BatchKind) -> BatchReply:
    batch = scan.map.state.active[kind]
    return BatchReply(
        batch_id=batch.id,
        part=batch.part,
        files=[_file(scan, path, file_hash) for path, file_hash in batch.files.items()],
        recent_context=briefs(itertools.islice(scan.events.newest(), _RECENT_EVENTS)),
        next=scan.next_in(kind, batch),
    )


def _file(scan: Scan, path: str, file_hash: str) -> BatchFile:
    try:
        content = scan.files.read(path)
    except UnreadableError as error:
        scan.notes.append(f"{error.brief} now: skip it.")
        content = b""
    plan = scan.map.state.plans.get(path)
    return BatchFile(
        file_path=path,
        size_bytes=len(content),
        chunks=len(scan.chunks(path, content, plan)),
        planned=plan is not None,
        events=len(scan.events_on(path, file_hash)),
        outline=graph.outline(graph.symbols_of(scan.snapshot, path, content)),
    )


def complete(scan: Scan, request: mapping.MapCompleteBatch | mapping.MapRecoverCompleteBatch) -> CompletedReply:
    """The id alone says which batch is meant, so either tool completes either kind."""
    state, batch_id = scan.map.state, _spelt(request.batch_id)
    kind: BatchKind = "normal" if isinstance(request, mapping.MapCompleteBatch) else "recovery"
    is_repeat = batch_id in state.completed
    if not is_repeat:
        kind, batch = _active(scan, batch_id, kind)
        noted = {path: file_hash for path, file_hash in batch.files.items() if scan.events_on(path, file_hash)}
        superseded = [each for path in noted for each in scan.events.of_file(path) if each.file_hash != noted[path]]
        scan.events.remove(superseded)
        if superseded:
            scan.notes.append(f"Events about earlier versions of these files went to the trash: {len(superseded)}.")
        state.done |= batch.files
        state.recovery_queue = [path for path in state.recovery_queue if path not in batch.files]
        state.completed[batch_id] = [path for path in batch.files if path not in noted]
        state.completed = dict(list(state.completed.items())[-_COMPLETIONS_KEPT:])
        del state.active[kind]
        scan.map.save()
    return CompletedReply(
        batch_id=batch_id,
        already_completed=is_repeat,
        files_without_events=state.completed[batch_id],
        next=GET_BATCH[kind],
    )


def cancel(scan: Scan, request: mapping.MapCancelBatch) -> TrashedReply:
    state = scan.map.state
    kind, batch = _active(scan, _spelt(request.batch_id), request.kind, cancelling=True)
    own = [event for path in batch.files for event in scan.events.of_file(path) if event.batch_id == batch.id]
    discarded = own if request.discard_events else []
    scan.events.remove(discarded)
    for path in batch.files:
        if not scan.events.of_file(path):
            state.plans.pop(path, None)
    del state.active[kind]
    scan.map.save()
    return TrashedReply(trashed=len(discarded), next=GET_BATCH[kind])


def _spelt(batch_id: str) -> str:
    return f"batch-{found[1]}" if (found := _BATCH_ID.fullmatch(batch_id.strip())) else batch_id


def _active(scan: Scan, batch_id: str, expected: BatchKind, *, cancelling: bool = False) -> tuple[BatchKind, Batch]:
    active = scan.map.state.active
    for kind, batch in active.items():
        if batch.id == batch_id:
            return kind, batch
    problem = f"{batch_id[:40]!r} is not an active batch"
    if expected not in active:
        raise OutOfTurnError(problem, GET_BATCH[expected])
    batch = active[expected]
    cure = call("map_cancel_batch", batch_id=batch.id) if cancelling else scan.next_in(expected, batch)
    raise OutOfTurnError(f"{problem}, but {batch.id!r} is", cure)


def delete_events(scan: Scan, request: mapping.MapDeleteEventsForPath) -> TrashedReply:
    state, path = scan.map.state, scan.path(request.file_path)
    scan.require_map()
    doomed = scan.events.of_file(path)
    if not doomed and path not in state.done and path not in scan.parts.part_of:
        raise OutOfTurnError(f"{path} is not in the map", "map_recent_events()")
    state.done.pop(path, None)
    state.plans.pop(path, None)
    state.active.clear()
    scan.map.save()
    scan.events.remove(doomed)
    return TrashedReply(trashed=len(doomed), next=GET_BATCH["normal"])


def recover_scan(scan: Scan, request: mapping.MapRecoverScan) -> RecoveryScanReply:
    scan.require_map()
    scan.parts.join(scan.snapshot)
    state = scan.map.state
    paths = [path for part in _scope(scan, request) for path in part.files if not scan.batch_of(path)]
    bare, changed, queue = [], [], []
    for path in scan.readable(paths):
        if not scan.events.of_file(path):
            bare.append(path)
        elif not scan.events_on(path, scan.files.hash(path) or ""):
            changed.append(path)
        else:
            continue
        queue.append(path)
    held = list(state.active["recovery"].files) if "recovery" in state.active else []
    state.recovery_queue = held + queue
    scan.map.save()
    scan.note_skipped()
    if gone := [path for path in paths if scan.events.of_file(path) and scan.files.problem(path)]:
        scan.notes.append(f"map_delete_events_for_path removes the events of files that are gone: {some(gone)}.")
    if max(len(bare), len(changed)) > _MOST_LISTED:
        scan.notes.append(f"Each list shows its first {_MOST_LISTED} files; all are queued.")
    return RecoveryScanReply(
        queued=len(state.recovery_queue), without_events=bare[:_MOST_LISTED], changed=changed[:_MOST_LISTED]
    )


def _scope(scan: Scan, request: mapping.MapRecoverScan) -> list[Part]:
    parts, place_of = list(scan.parts), scan.parts.place_of
    if request.scope == "all":
        return parts
    if request.from_part or request.to_part:
        first = place_of(request.from_part) if request.from_part else 0
        last = place_of(request.to_part) if request.to_part else len(parts) - 1
        return parts[min(first, last) : max(first, last) + 1]
    if request.part_id:
        return [parts[place_of(request.part_id)]]
    if request.scope == "range":
        cure = call("map_recover_scan", scope="range", from_part=..., to_part=...)
        raise OutOfTurnError("A range needs its first or last part", cure)
    current = scan.current_part()
    return [part for part in parts if part.id == current] or parts[-1:]


def refuse_while_active(scan: Scan, *, with_events_only: bool) -> None:
    for kind, batch in scan.map.state.active.items():
        if any(event.batch_id == batch.id for path in batch.files for event in scan.events.of_file(path)):
            raise OutOfTurnError(f"{batch.id} is active and has events", completion(kind, batch))
        if not with_events_only:
            raise OutOfTurnError(f"{batch.id} is still active", GET_BATCH[kind])
