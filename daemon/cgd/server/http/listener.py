"""uvicorn, as one task of the daemon.

Invariant: it takes no signals, does not wake while nobody is connected, and leaves no request running when it ends.
"""

import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import anyio
import uvicorn
from anyio.abc import TaskStatus
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from uvicorn.lifespan.off import LifespanOff

from cg.protocol.errors import OperationError
from cgd.server.http import api, dashboard, mcp
from cgd.server.http.asking import failure, name_of
from cgd.server.http.guard import Guard
from cgd.server.http.live import Live
from cgd.server.service import Service

_PARTING_SECONDS = 2


class Listener:
    def __init__(self, service: Service, bound: socket.socket, token: str) -> None:
        self.port: int = bound.getsockname()[1]
        self._service = service
        self._bound = bound
        self._live = Live(service)
        app = Starlette(
            routes=[mcp.ROUTE, *api.ROUTES, *dashboard.routes(self._live)],
            exception_handlers={OperationError: failure, HTTPException: failure},
        )
        app.state.service = service
        self._guard = Guard(app, self.port, token)
        self._life = anyio.CancelScope()
        self._ended = anyio.Event()

    def link(self, folder: Path) -> str:
        """Return a one-time link to the page of the workspace that holds a folder, or else to that of all."""
        page = "/"
        with suppress(OperationError):
            workspaces = self._service.workspaces
            page = "/workspace?" + urlencode({"project": name_of(workspaces.find(folder), workspaces)})
        return self._guard.link(page)

    async def run(self, *, task_status: TaskStatus[None]) -> None:
        server = _server(self._guard)
        await server.startup([self._bound])
        try:
            with self._life, self._service.workspaces.listening(self._live.note):
                task_status.started()
                await anyio.sleep_forever()  # uvicorn's own loop would tick ten times a second.
        finally:
            with anyio.move_on_after(_PARTING_SECONDS, shield=True):
                for connection in list(server.server_state.connections):
                    connection.transport.abort()  # The guard cancels a request whose client has gone.
                await server.shutdown([self._bound])
            self._ended.set()

    async def stop(self) -> None:
        self._life.cancel()
        with anyio.CancelScope(shield=True):
            await self._ended.wait()


def _server(app: Guard) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        interface="asgi3",
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,  # It would hold the keys of links.
        proxy_headers=False,
        server_header=False,
    )
    config.load()
    server = uvicorn.Server(config)
    server.lifespan = LifespanOff(config)
    return server
