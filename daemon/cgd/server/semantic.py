"""Questions that may need vectors as well as a snapshot.

Invariant: no snapshot is held while a model is waited for.
"""

from collections.abc import Callable
from typing import TypeVar

from cg.protocol.exploring import Context, ContextReply, Explore, ExploreReply
from cg.protocol.operation import Reply
from cg.protocol.parameters import AnyRequest
from cg.protocol.questions import Search, SearchReply
from cgd.query import semantic
from cgd.query.context import context as context_for
from cgd.query.explore import explore as explore_for
from cgd.query.relevance.matching import Nearness
from cgd.query.search import search as search_by_name
from cgd.server.service import Caller
from cgd.store.snapshot import Snapshot

RequestT = TypeVar("RequestT", bound=AnyRequest)
ReplyT = TypeVar("ReplyT", bound=Reply)

_NOT_READY = "Ranked without vectors, which are not ready."


async def explore(request: Explore, caller: Caller) -> ExploreReply:
    return await with_vectors(request, caller, request.query, explore_for)


async def context(request: Context, caller: Caller) -> ContextReply:
    return await with_vectors(request, caller, request.task, context_for)


async def with_vectors(
    request: RequestT, caller: Caller, text: str, answer: Callable[[Snapshot, RequestT, Nearness], ReplyT]
) -> ReplyT:
    """Answer a question in plain words, with the help of vectors if they are turned on and at hand."""
    embedder = caller.service.embedder
    question = None if embedder.settings.provider == "off" else semantic.hint_question(text)
    nearest = await embedder.nearest_if_ready(caller.workspace(request), question) if question else None
    reply, notes = await caller.read(
        request, lambda snapshot: answer(snapshot, request, semantic.nearness(snapshot, nearest))
    )
    reply.notes = notes + ([_NOT_READY] if question and not nearest else []) + reply.notes
    return reply


async def search(request: Search, caller: Caller) -> SearchReply:
    if request.semantic:
        return await search_by_meaning(request, caller, request)
    reply, notes = await caller.read(request, lambda snapshot: search_by_name(snapshot, request))
    reply.notes = notes + reply.notes
    return reply


async def search_by_meaning(
    request: AnyRequest, caller: Caller, asked: Search, prefix: str | None = None
) -> SearchReply:
    """Answer `asked` on behalf of `request`, among the paths that start with `prefix`."""
    question, _ = await caller.read(request, lambda snapshot: semantic.question(snapshot, asked, prefix))
    nearest = await caller.service.embedder.nearest(caller.workspace(request), question)
    reply, notes = await caller.read(request, lambda snapshot: semantic.answer(snapshot, asked, prefix, nearest))
    reply.notes = notes + reply.notes
    return reply
