"""Each operation on a map, and what is common to all.

Invariant: an operation finds the map repaired, and its reply says what was wrong and what to call next.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from cg.protocol import mapping
from cg.protocol.map_replies import MapReply
from cgd.projectmap import batches, lookup, notes, progress
from cgd.projectmap.folder import MapFolder
from cgd.projectmap.scan import Scan
from cgd.projectmap.store import MapStore
from cgd.store.snapshot import Snapshot
from cgd.workspace.settings.schema import Settings

ReplyT = TypeVar("ReplyT", bound=MapReply)

ANSWERS: dict[type, Callable[[Scan, Any], MapReply]] = {
    mapping.MapInit: progress.init,
    mapping.MapStatus: progress.status,
    mapping.MapPlans: progress.plans,
    mapping.MapSync: progress.sync,
    mapping.MapFinalize: progress.finalize,
    mapping.MapGetBatch: batches.get_batch,
    mapping.MapCompleteBatch: batches.complete,
    mapping.MapCancelBatch: batches.cancel,
    mapping.MapDeleteEventsForPath: batches.delete_events,
    mapping.MapRecoverScan: batches.recover_scan,
    mapping.MapRecoverGetBatch: batches.recover_get_batch,
    mapping.MapRecoverCompleteBatch: batches.complete,
    mapping.MapRead: notes.read,
    mapping.MapPlanFile: notes.plan_file,
    mapping.MapCreateEvent: notes.create_event,
    mapping.MapRecentEvents: lookup.recent,
    mapping.MapFindByPath: lookup.by_path,
    mapping.MapFindRelatedEvents: lookup.related,
    mapping.MapFindSparseEvents: lookup.sparse,
    mapping.MapEvents: lookup.events,
    mapping.MapEvent: lookup.event,
    mapping.MapReport: lookup.report,
}


def run(
    store: MapStore, settings: Settings, snapshot: Snapshot, action: Callable[[Scan], ReplyT], *, read_only: bool
) -> ReplyT:
    with store.opened(MapFolder(snapshot.root, settings.map_folder)) as stored:
        with suppress(*[OSError] * read_only):  # A map can be read where it cannot be written.
            stored.mend()
        scan = Scan(stored, settings, snapshot)
        reply = action(scan)
        reply.notes += [*stored.report(), *scan.notes]
        reply.next = reply.next or scan.next_call()
        return reply
