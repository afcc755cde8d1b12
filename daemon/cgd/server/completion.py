"""Symbol names for shell completion.

Invariant: a key press never waits long for indexing; it then gets the names of the last snapshot.
"""

import functools

import anyio

from cg.protocol.checkup import Complete, CompleteReply
from cgd.server.service import Caller
from cgd.store.read.completion import names_beginning

_PATIENCE_SECONDS = 1.0
_MOST_NAMES = 1000


async def complete(request: Complete, caller: Caller) -> CompleteReply:
    action = functools.partial(names_beginning, start=request.start, most=_MOST_NAMES)
    with anyio.move_on_after(_PATIENCE_SECONDS):
        names, notes = await caller.read(request, action)
        return CompleteReply(names=names, notes=notes)
    return CompleteReply(names=await caller.workspace(request).peek(action) or [])
