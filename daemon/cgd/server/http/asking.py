"""From an HTTP request to a caller, and from a reply or an error to a response.

Invariant: a caller from the port can name no folder outside the registered workspaces.
"""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from cg.protocol.errors import OperationError, UsageError
from cg.protocol.names import path_to_text
from cg.protocol.parameters import AnyRequest
from cgd.server.service import Caller, Service, local_path
from cgd.server.text import printable, printable_json
from cgd.workspace.manager import Workspace, Workspaces

SendText = Callable[[str], Awaitable[None]]


class NotFoundError(OperationError):
    """What the URL names does not exist."""


@dataclass
class WebCaller(Caller):
    is_confined: bool = True
    has_folder: bool = True
    """False if the URL names no project, and there is more than one, or none."""

    def project(self, request: AnyRequest) -> Path:
        if not self.has_folder and not request.project:
            raise UsageError(f"Name a workspace with `?project=`. {_choices(self.service.workspaces)}")
        path = super().project(request)
        self.service.workspaces.find(path)
        return path


def caller_of(request: Request, *, is_editor: bool = False) -> WebCaller:
    """`?project=` is a path in a workspace, or its folder's name. It can be left out if there is only one."""
    service: Service = request.app.state.service
    everyone = service.workspaces.all()
    folder = everyone[0].root if len(everyone) == 1 else None
    if project := request.query_params.get("project"):
        folder = _folder(project, service.workspaces)
    return WebCaller(service, folder or Path("/"), is_editor=is_editor, form="json", has_folder=folder is not None)


def name_of(workspace: Workspace, workspaces: Workspaces) -> str:
    """Return the shortest `?project=` for a workspace."""
    is_unique = len(_named(name := path_to_text(workspace.root.name), workspaces)) == 1
    return name if is_unique and name and not name.startswith("~") else path_to_text(str(workspace.root))


def _folder(project: str, workspaces: Workspaces) -> Path:
    if project.startswith(("/", "~")):
        path = local_path(project)
        try:
            root = workspaces.find(path).root
        except OperationError as error:
            raise NotFoundError(str(error)) from error
        if os.path.lexists(path) or not os.path.isdir(root):  # A misspelt path must not get the one around it.
            return path
    elif len(namesakes := _named(project, workspaces)) == 1:
        return namesakes[0].root
    raise NotFoundError(f"`{project}` is not the path or the name of one workspace. {_choices(workspaces)}")


def _named(name: str, workspaces: Workspaces) -> list[Workspace]:
    return [each for each in workspaces.all() if path_to_text(each.root.name) == name]


def _choices(workspaces: Workspaces) -> str:
    names = ", ".join(name_of(each, workspaces) for each in workspaces.all())
    return f"The workspaces are: {names}." if names else "None is registered: run `cg init` in a project's folder."


def json_text(value: object) -> str:
    return printable_json(msgspec.json.encode(value).decode())


def json_response(value: object, status: int = 200) -> Response:
    return Response(json_text(value), status, media_type="application/json")


class Stream(Response):
    """A response that a task writes. Its status goes with the first text, so a failure before that is a plain one."""

    def __init__(self, write: Callable[[SendText], Awaitable[None]], media_type: str) -> None:
        self._write = write
        self.raw_headers = [(b"content-type", media_type.encode())]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = False

        async def send_text(text: str, *, more: bool = True) -> None:
            nonlocal has_begun
            if not has_begun:
                has_begun = True
                await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            await send({"type": "http.response.body", "body": printable_json(text).encode(), "more_body": more})

        try:
            await self._write(send_text)
        except OperationError as error:
            if not has_begun:
                raise
            await send_text(json_text({"error": printable(str(error))}) + "\n")
        await send_text("", more=False)


async def failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        reason = "There is nothing at this address. /api lists the API." if error.status_code == 404 else error.detail
        response = json_response({"error": reason}, error.status_code)
        response.headers.update(error.headers or {})
        return response
    status = 400 if isinstance(error, UsageError) else 404 if isinstance(error, NotFoundError) else 422
    return json_response({"error": printable(str(error))}, status)
