"""The way in to the project map.

Invariant: `cgd.projectmap` is imported only when a map is asked for or found. A workspace without one
pays a `stat` for each `node` and `summary`, and nothing else.
"""

import os
from typing import Any

from cg.protocol.intel import Summary, SummaryReply
from cg.protocol.map_replies import MapReply
from cg.protocol.mapping import MapRequest
from cg.protocol.names import path_to_os
from cg.protocol.parameters import AnyRequest
from cg.protocol.questions import Node, NodeReply
from cgd.query import catalog
from cgd.server.service import Caller
from cgd.workspace.manager import Workspace


async def answer(request: MapRequest[Any], caller: Caller) -> MapReply:
    from cgd.server import mapping

    return await mapping.answer(request, caller)


def render(request: MapRequest[Any], reply: MapReply) -> str:
    from cgd.projectmap import text

    return text.render(request, reply)


def has_map(workspace: Workspace) -> bool:
    return os.path.lexists(workspace.root / path_to_os(workspace.settings.current().map_folder) / "map")


async def with_notes(request: Node | Summary, caller: Caller) -> NodeReply | SummaryReply:
    """Answer a question about a file, with what a model has noted on it."""
    asked: AnyRequest = request
    answered, remarks = await caller.read(request, lambda snapshot: catalog.answer(snapshot, asked))
    reply: NodeReply | SummaryReply = answered
    reply.notes = remarks + reply.notes
    if has_map(workspace := caller.workspace(request)):
        from cgd.server import mapping

        await mapping.add_notes(request, reply, workspace)
    return reply
