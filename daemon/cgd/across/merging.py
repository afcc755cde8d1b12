"""Several whole replies, as one page of one reply.

Invariant: the order of items does not depend on the page asked for, so following `next_offset`
gives each once. Of items that rank alike, those of an earlier reply come first.
"""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec

from cg.protocol.operation import Reply
from cg.protocol.questions import (
    Callers,
    CallsReply,
    Impact,
    ImpactedFile,
    ImpactReply,
    Match,
    Page,
    Search,
    SearchReply,
)
from cg.protocol.reviewing import Affected, AffectedReply, BrokenUse, ChangedSymbol, Changes, ChangesReply
from cg.protocol.routing import Routes, RoutesReply
from cgd.query import paging
from cgd.query.search import page_end
from cgd.query.text.calls import caller_cost
from cgd.query.text.impact import dependent_cost
from cgd.query.text.review import affected_cost, change_cost
from cgd.query.text.routes import route_cost

ReplyT = TypeVar("ReplyT", bound=Reply)
T = TypeVar("T")

_BUDGET = paging.BUDGET - 1000  # The rest is for summaries.
_MOST_NEAR = 6
_MATCHES = {"exact": 0, "prefix": 1, "words": 1, "doc": 2, "substring": 3, "typo": 4, "meaning": 0, "text": 1}


def _summed(replies: Sequence[ReplyT], offset: int) -> ReplyT:
    """Join the lists and add up the numbers. Other fields are the first reply's. Only page one has routes."""
    fields: dict[str, Any] = {}
    for name in replies[0].__struct_fields__:
        values = [getattr(reply, name) for reply in replies]
        if isinstance(values[0], list):
            fields[name] = [] if name == "routes" and offset else [item for each in values for item in each]
        elif isinstance(values[0], dict):
            fields[name] = dict(sum(map(Counter, values), Counter()))
        elif type(values[0]) is int:
            fields[name] = sum(values)
    return msgspec.structs.replace(replies[0], **fields)


def _itself(item: T) -> T:
    return item


def search(request: Search, replies: Sequence[SearchReply]) -> SearchReply:
    """Each reply holds its results up to the end of the page. Equally good ones take turns."""

    def rank(entry: tuple[int, Match]) -> tuple[int, float, int]:
        place, match = entry
        return _MATCHES[match.match], -(match.score or 0) if match.match == "meaning" else 0, place

    best = [each for each in replies if each.results and each.results[0].match != "typo"]
    found = best or [each for each in replies if each.results]
    reply = _summed(replies, request.offset)
    if found:  # That one workspace lacks a kind or a language is then no news.
        reply.notes = [note for each in found for note in each.notes]
    end, total = page_end(request), sum(each.page.total for each in found)
    ranked = heapq.merge(*(enumerate(each.results) for each in found), key=rank)
    reply.results = [match for _, match in ranked][request.offset : end]
    reply.page = Page(offset=request.offset, total=total, next_offset=end if end < total else None)
    reply.total_is_exact = all(each.total_is_exact for each in found)
    return reply


def routes(request: Routes, replies: Sequence[RoutesReply]) -> RoutesReply:
    reply = _summed(replies, 0)
    found = list(heapq.merge(*(each.routes for each in replies), key=lambda route: route.is_test))
    reply.routes, reply.page = paging.cut(found, request.offset, request.limit, _itself, route_cost)
    reply.near = [] if found else reply.near[:_MOST_NEAR]
    return reply


def callers(request: Callers, replies: Sequence[CallsReply]) -> CallsReply:
    reply = _summed(replies, request.offset)
    relations = ("direct", "dispatch", "possible")
    reply.calls.sort(key=lambda call: (call.is_test, relations.index(call.relation)))
    reply.calls, reply.page = paging.cut(reply.calls, request.offset, request.limit, _itself, caller_cost)
    reply.near = reply.near[:_MOST_NEAR]
    return reply


def impact(request: Impact, replies: Sequence[ImpactReply]) -> ImpactReply:
    reply = _summed(replies, request.offset)
    found = sorted(reply.dependents, key=lambda each: (each.distance, each.is_test))
    reply.dependents, reply.page = paging.cut(found, request.offset, request.limit, _itself, dependent_cost, _BUDGET)
    files: dict[str, ImpactedFile] = {}
    for each in found[request.offset + len(reply.dependents) :]:
        first = ImpactedFile(file=each.file, distance=each.distance, dependents=0, is_test=each.is_test)
        files.setdefault(each.file, first).dependents += 1
    reply.remaining_files = sorted(files.values(), key=lambda file: (file.distance, -file.dependents, file.file))
    reply.near = reply.near[:_MOST_NEAR]
    return reply


def affected(request: Affected, own: AffectedReply, joined: AffectedReply | None, users: set[str]) -> AffectedReply:
    """Add to a workspace's own tests those that only the joined index shows, in the workspaces named by `users`."""
    found = own.tests
    if joined:
        known = set(own.files)
        more = [each for each in joined.tests if each.file not in known and each.file.partition("/")[0] in users]
        found = list(heapq.merge(found, more, key=lambda test: test.distance))
        own.notes += joined.notes
    own.tests, own.page = paging.cut(found, request.offset, request.limit, _itself, affected_cost, _BUDGET)
    own.files = [each.file for each in found[request.offset :][: request.limit]]
    own.distances = dict(sorted(Counter(each.distance for each in found).items()))
    return own


def changes(request: Changes, own: ChangesReply, joined: ChangesReply | None, users: set[str]) -> ChangesReply:
    """Add to a workspace's own review what only the joined index shows, in the workspaces named by `users`."""
    if joined:
        _add_review(own, joined, users)
    breaks = sorted(own.breaks, key=lambda each: not each.sure)
    own.broken = sum(each.sure for each in breaks)
    own.doubtful = len(breaks) - own.broken
    entries: list[BrokenUse | ChangedSymbol] = [*breaks, *own.symbols]
    items, own.page = paging.cut(entries, request.offset, request.limit, _itself, change_cost, _BUDGET)
    own.breaks = [item for item in items if isinstance(item, BrokenUse)]
    own.symbols = [item for item in items if isinstance(item, ChangedSymbol)]
    own.routes = [] if request.offset else own.routes
    return own


def _add_review(own: ChangesReply, joined: ChangesReply, users: set[str]) -> None:
    known = {(each.file, each.line) for each in own.breaks}
    own.breaks += [each for each in joined.breaks if (each.file, each.line) not in known]
    wider = {each.id: each for each in joined.symbols}
    own.symbols = [max(each, wider.get(each.id, each), key=lambda symbol: symbol.users) for each in own.symbols]
    own.tests += [path for path in joined.tests if path not in own.tests and path.partition("/")[0] in users]
    own.has_more_tests |= joined.has_more_tests
    own.routes += [each for each in joined.routes if each not in own.routes]
    own.unjudged += [each for each in joined.unjudged if each.file not in {known.file for known in own.unjudged}]
    own.notes += joined.notes
