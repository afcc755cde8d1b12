"""`/api`: each read-only operation, as `--json` gives it.

Invariant: the routes and their arguments follow from the operations' declarations. Nothing is
changed but by `POST /api/config`, which is `map_set_config`.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from cg.protocol.catalog import OPERATIONS
from cg.protocol.errors import UsageError
from cg.protocol.mapping import MapConfig, MapEvent, MapEvents, MapPlans, MapSetConfig
from cg.protocol.messages import Progress
from cg.protocol.operation import Reply
from cg.protocol.parameters import AnyRequest, build_request, parameters, summary
from cgd.server.dispatch import perform
from cgd.server.http.asking import NotFoundError, SendText, Stream, caller_of, json_response, json_text
from cgd.server.service import Caller

Operation = type[AnyRequest]

_OFFERED = {f"/api/{each.command.replace(' ', '/')}": each for each in OPERATIONS if each.read_only}


async def asked(operation: Operation, request: Request) -> AnyRequest:
    """Take the arguments from the query string, and from a JSON object in the body of a POST."""
    lists = {each.name for each in parameters(operation) if each.repeated}
    query = request.query_params
    arguments: dict[str, object] = {name: query.getlist(name) if name in lists else query[name] for name in query}
    arguments["project"] = "." if query.get("project") else None  # The caller's folder is that project.
    arguments |= request.path_params
    if request.method == "POST":
        try:
            arguments |= msgspec.json.decode(await request.body(), type=dict[str, object])
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise UsageError(f"The body must be a JSON object of arguments: {error}.") from error
    return build_request(operation, arguments)


async def _answer(question: AnyRequest, caller: Caller) -> Reply:
    async def ignore(progress: Progress) -> None:
        """A response comes whole."""

    return await perform(question, caller, ignore)


def _endpoint(operation: Operation) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        caller, question = caller_of(request), await asked(operation, request)

        async def stream(send_text: SendText) -> None:
            if notes := (await _answer(question, replace(caller, send_lines=send_text))).notes:
                await send_text(json_text({"notes": notes}) + "\n")

        if operation.streams:
            return Stream(stream, "application/x-ndjson")
        try:
            return json_response(await _answer(question, caller))
        except UsageError as error:
            if request.path_params:  # What is wrong is the address.
                raise NotFoundError(str(error)) from error
            raise

    return respond


async def _index(request: Request) -> Response:
    described = [
        {"path": path, "summary": summary(operation), "arguments": [each.name for each in parameters(operation)]}
        for path, operation in _OFFERED.items()
    ]
    return json_response({"operations": described})


ROUTES = [
    Route("/api", _index),
    Route("/api/events", _endpoint(MapEvents)),
    Route("/api/events/{id}", _endpoint(MapEvent)),
    Route("/api/plans", _endpoint(MapPlans)),
    Route("/api/config", _endpoint(MapConfig)),
    Route("/api/config", _endpoint(MapSetConfig), methods=["POST"]),
    *(Route(path, _endpoint(operation), methods=["GET", "POST"]) for path, operation in _OFFERED.items()),
]
