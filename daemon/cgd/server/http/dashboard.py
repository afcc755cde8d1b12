"""The dashboard's pages, and the data under `/ui` that only they use.

Invariant: every page is the same static file, whose script puts the project's text in as text.
`/ui` changes with that script, and is no part of the API.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from cg.protocol.operation import Reply
from cg.protocol.operation import Request as Question
from cgd.query.pictures.calls import CallPicture, call_picture
from cgd.query.pictures.modules import ModulePicture, module_picture
from cgd.query.pictures.source import SourceView, source_view
from cgd.server.http import drawing
from cgd.server.http.api import asked
from cgd.server.http.asking import caller_of, json_response
from cgd.server.http.live import Live
from cgd.store.snapshot import Snapshot

ReplyT = TypeVar("ReplyT", bound=Reply)

_STATIC = Path(__file__).with_name("static")
_PAGES = ("", "workspace", "search", "symbol", "modules", "routes", "flow", "smells", "map", "event")


def routes(live: Live) -> list[BaseRoute]:
    return [
        *(Route(f"/{page}", _page) for page in _PAGES),
        Mount("/static", StaticFiles(directory=_STATIC)),
        Route("/ui/live", live.respond),
        Route("/ui/source", _source),
        Route("/ui/calls", _calls),
        Route("/ui/modules", _modules),
    ]


async def _page(request: Request) -> Response:
    return FileResponse(_STATIC / "index.html")


async def _read(
    request: Request, operation: type[Question[ReplyT]], answer: Callable[[Snapshot, Any], ReplyT]
) -> ReplyT:
    question = await asked(operation, request)
    reply, notes = await caller_of(request).read(question, lambda snapshot: answer(snapshot, question))
    reply.notes = notes + reply.notes
    return reply


async def _source(request: Request) -> Response:
    source = await _read(request, SourceView, source_view)
    lines = await drawing.highlighted(source)
    shown = {"first_line": source.first_line, "last_line": source.last_line, "notes": source.notes}
    return json_response(shown | {"lines": lines})


async def _calls(request: Request) -> Response:
    picture = await _read(request, CallPicture, call_picture)
    await drawing.lay_out(picture, "LR")
    return json_response(picture)


async def _modules(request: Request) -> Response:
    picture = await _read(request, ModulePicture, module_picture)
    await drawing.lay_out(picture, "TB")
    return json_response(picture)
