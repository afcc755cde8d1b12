"""Turn HTTP on and off, as the user's settings and commands say.

Invariant: `cgd.server.http` and its libraries are imported only once a port has been bound, and
whatever goes wrong with HTTP leaves the socket serving.
"""

import errno
import importlib
import logging
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import anyio
from anyio.abc import TaskGroup

from cg.protocol.errors import OperationError
from cg.protocol.http import ADDRESS, Http, HttpReply, token_in
from cgd.workspace.settings.layers import LiveSettings

if TYPE_CHECKING:
    from cgd.server.http.listener import Listener
    from cgd.server.service import Caller, Service

log = logging.getLogger(__name__)

_LISTENER = "cgd.server.http.listener"


class HttpSwitch:
    def __init__(self, service: "Service", settings: LiveSettings) -> None:
        self.problem: str | None = None
        self._service = service
        self._settings = settings
        self._followed = settings.current()
        self._asked = False
        self._listener: Listener | None = None
        self._turning = anyio.Lock()
        self._tasks: TaskGroup

    @asynccontextmanager
    async def running(self, *, asked: bool) -> AsyncIterator[None]:
        self._asked = asked
        async with anyio.create_task_group() as self._tasks:
            self._tasks.start_soon(self._follow)
            yield
            self._tasks.cancel_scope.cancel()

    def notice_settings(self) -> None:
        """Follow an edit of the settings, in the background."""
        if self._settings.current() is not self._followed:
            self._tasks.start_soon(self._follow)

    async def setting_changed(self, key: str) -> list[str]:
        """Follow `cg config set`, which overrules an earlier `cg ui`. Return what went wrong."""
        if key == "http.enabled":
            self._asked = False
        await self._follow()
        return [self.problem] if self.problem else []

    async def answer(self, request: Http, caller: "Caller") -> HttpReply:
        needed = request.turn_on or request.link
        await self._follow(turn_on=needed)
        if needed and self.problem:
            raise OperationError(self.problem)
        return HttpReply(
            url=f"http://{ADDRESS}:{self._followed.http_port}",
            listening=self._listener is not None,
            problem=self.problem,
            link=self._listener.link(caller.project(request)) if request.link and self._listener else None,
        )

    async def _follow(self, *, turn_on: bool = False) -> None:
        async with self._turning:
            settings = self._settings.current()
            if self._followed.http_enabled and not settings.http_enabled:
                self._asked = False
            self._followed = settings
            self._asked |= turn_on
            port = settings.http_port if self._asked or settings.http_enabled else None
            if self._listener and self._listener.port != port:
                await self._listener.stop()
                self._listener = None
            problem = None
            if port and not self._listener:
                try:
                    with anyio.CancelScope(shield=True):  # The client that asked may leave.
                        self._listener = await self._listen(port)
                except OperationError as error:
                    problem = f"HTTP is off. {error}"
            if problem and problem != self.problem:
                log.warning("%s", problem)
            self.problem = problem

    async def _listen(self, port: int) -> "Listener":
        token = token_in(self._service.home.http_token)
        bound = _bind(port)
        try:
            module = await anyio.to_thread.run_sync(importlib.import_module, _LISTENER)
            listener: Listener = module.Listener(self._service, bound, token)
            await self._tasks.start(listener.run)
        except Exception as error:
            bound.close()
            log.exception("Cannot serve HTTP")
            raise OperationError(f"It could not be started: {error!r}. `cgd logs` has more.") from error
        log.info("Listening on http://%s:%d", ADDRESS, port)
        return listener


def _bind(port: int) -> socket.socket:
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        fault = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used: {os.strerror(error.errno or 0)}"
        raise OperationError(f"Port {port} {fault}. Choose another with `cg config set http.port NUMBER`.") from error
