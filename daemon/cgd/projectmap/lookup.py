"""Finding events.

Invariant: nothing here changes the map, and a list that is cut says so.
"""

import functools
import itertools
import re

from cg.protocol import mapping
from cg.protocol.errors import UsageError
from cg.protocol.map_replies import BriefsReply, EventRecord, EventReply, EventsReply, ReportReply
from cg.protocol.questions import ModelNote
from cgd.projectmap import reports
from cgd.projectmap.events import text_of
from cgd.projectmap.files import Files
from cgd.projectmap.scan import Scan, briefs
from cgd.projectmap.store import Map

_MOST_MATCHES = 200
_MOST_RELATED = 5


def recent(scan: Scan, request: mapping.MapRecentEvents) -> BriefsReply:
    return BriefsReply(events=briefs(itertools.islice(scan.events.newest(), request.limit)))


def by_path(scan: Scan, request: mapping.MapFindByPath) -> BriefsReply:
    found = _of_file(scan, request.file_path)
    if outdated := _outdated(scan, found):
        scan.notes.append(f"The file has changed since {len(outdated)} of these were written.")
    return BriefsReply(events=briefs(found))


def related(scan: Scan, request: mapping.MapFindRelatedEvents) -> BriefsReply:
    return BriefsReply(events=briefs(scan.events.search(request.query, request.limit)))


def sparse(scan: Scan, request: mapping.MapFindSparseEvents) -> BriefsReply:
    found = [event for event in scan.events if not (event.error_logs or event.fixes or event.related_issues)]
    if len(found) > (end := request.offset + request.limit):
        scan.notes.append(f"There are {len(found)}; offset={end} continues.")
    return BriefsReply(events=briefs(found[request.offset : end]))


def events(scan: Scan, request: mapping.MapEvents) -> EventsReply:
    found = _of_file(scan, request.file)[::-1] if request.file else list(scan.events.newest())
    if request.query:
        found = scan.events.search(request.query, _MOST_MATCHES, found if request.file else None)
        if len(found) == _MOST_MATCHES:
            scan.notes.append(f"Only the best {_MOST_MATCHES} matches are counted.")
    page = found[request.offset : request.offset + request.limit]
    return EventsReply(events=page, total=len(found), outdated=_outdated(scan, page))


def event(scan: Scan, request: mapping.MapEvent) -> EventReply:
    log = scan.events
    if (found := log.get(request.id)) is None:
        raise UsageError(f"There is no event {request.id!r}. `cg map events` lists them.")
    parent, children = log.get(found.parent_event), [each for each in log if each.parent_event == found.id]
    named = [each for name in found.related_issues for each in (log.get(name), *log.of_file(name)) if each]
    family = {found, parent, *children}
    alike = [each for each in log.search(text_of(found), len(family) + _MOST_RELATED) if each not in family]
    return EventReply(
        event=found,
        outdated=bool(_outdated(scan, [found])),
        parent=briefs([parent])[0] if parent else None,
        children=briefs(children),
        related=briefs(each for each in dict.fromkeys(named + alike[:_MOST_RELATED]) if each != found),
    )


def report(scan: Scan, request: mapping.MapReport) -> ReportReply:
    hashes = {path: scan.files.hash(path) for path in scan.events.paths()}
    return ReportReply(markdown=reports.markdown(reports.REPORTS[request.by], scan.events, hashes))


def model_notes(stored: Map, path: str, symbol_name: str | None = None) -> list[ModelNote]:
    """Return a file's notes, or those of them that name one of its symbols."""
    found = stored.events.of_file(path)
    if symbol_name:
        found = [each for each in found if re.search(rf"(?<!\w){re.escape(symbol_name)}(?!\w)", text_of(each))]
    now = Files(stored.folder, is_allowed=path.__eq__).hash(path) if found else None
    return [
        ModelNote(id=each.id, theme=each.theme, description=each.description, outdated=each.file_hash != now)
        for each in found
    ]


def _of_file(scan: Scan, name: str) -> list[EventRecord]:
    return scan.events.of_file(scan.path(name)) or scan.events.of_file(scan.files.spelt(name, scan.events.paths()))


def _outdated(scan: Scan, found: list[EventRecord]) -> list[str]:
    hash_now = functools.cache(scan.files.hash)
    return [each.id for each in found if each.file_hash != hash_now(each.file_path)]
