"""The `intel` toolset's side of a session.

Invariant: whatever one of its tools says is one JSON object, notes and errors included.
"""

from typing import Any

import msgspec

from cg.protocol.intel import (
    GetMinimalContextForTask,
    IntelReply,
    IntelTool,
    ModuleSummary,
    SearchCodeSemantic,
    SummarizeModule,
    Summary,
    SummaryReply,
)
from cg.protocol.questions import Search
from cgd.query import intel
from cgd.server import map_gate, semantic
from cgd.server.service import Caller
from cgd.server.text import printable_json


async def answer(request: IntelTool[Any], caller: Caller) -> IntelReply:
    if isinstance(request, SearchCodeSemantic):
        asked = Search(request.query, limit=request.k)
        return intel.results(await semantic.search_by_meaning(request, caller, asked, request.path_prefix))
    if isinstance(request, GetMinimalContextForTask):
        return await semantic.with_vectors(request, caller, request.task, intel.task_context)
    reply, notes = await caller.read(request, lambda snapshot: intel.answer(snapshot, request))
    reply.notes = notes + reply.notes
    if isinstance(request, SummarizeModule) and isinstance(reply, ModuleSummary):
        await _add_model_notes(request, reply, caller)
    return reply


async def _add_model_notes(request: SummarizeModule, reply: ModuleSummary, caller: Caller) -> None:
    if map_gate.has_map(caller.workspace(request)):
        asked = Summary(request.file_path or request.module or "", project=request.project)
        if isinstance(noted := await map_gate.with_notes(asked, caller), SummaryReply):
            reply.model_notes = noted.model_notes


def json_text(value: object) -> str:
    return printable_json(msgspec.json.encode(value).decode())
