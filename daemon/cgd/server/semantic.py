"""Searches, which may need vectors as well as a snapshot.

Invariant: no snapshot is held while a model is waited for.
"""

from cg.protocol.parameters import AnyRequest
from cg.protocol.questions import Search, SearchReply
from cgd.query import semantic
from cgd.query.search import search as search_by_name
from cgd.server.service import Caller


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
