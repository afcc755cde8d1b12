"""Accept connections, greet them, and hand each to the RPC or to MCP.

Invariant: whatever goes wrong in a connection ends that connection alone.
"""

import functools
import importlib
import logging
import os
import socket
import struct
import sys

import anyio
import msgspec
from anyio.abc import SocketAttribute, SocketListener, SocketStream

from cg.protocol.catalog import TOOLS, TOOLSETS
from cg.protocol.messages import Editor, Failure, Hello, Welcome
from cg.protocol.version import VERSION, is_older
from cgd.server import rpc
from cgd.server.channel import HANG_UPS, BadMessageError, Channel
from cgd.server.service import Caller, Service, editor_folder
from cgd.server.tenure import Tenure
from cgd.server.text import printable

log = logging.getLogger(__name__)

_HELLO = msgspec.json.Decoder(Hello)
_HELLO_SECONDS = 30
_MCP_SESSIONS = "cgd.server.mcp_session"
_SOL_LOCAL, _LOCAL_PEERCRED, _XUCRED_BYTES = 0, 1, 76  # macOS; the socket module lacks them.


async def accept_forever(listener: SocketListener, service: Service) -> None:
    tenure = Tenure(service.home)
    async with anyio.create_task_group() as connections:
        connections.start_soon(tenure.run)
        while True:
            try:
                connections.start_soon(_serve, await listener.accept(), service, tenure)
            except OSError as error:
                log.error("Cannot accept a connection: %s", error)
                await anyio.sleep(1)  # Out of descriptors, most likely: let some connections end.


async def _serve(stream: SocketStream, service: Service, tenure: Tenure) -> None:
    try:
        async with stream:
            if (user := _peer_user(stream.extra(SocketAttribute.raw_socket))) == os.getuid():
                await _converse(Channel(stream, tenure.holds), service)
            else:
                log.warning("Refused a connection from user %d", user)
    except* HANG_UPS:
        pass
    except* Exception:
        log.exception("A connection failed")


def _peer_user(connection: socket.socket) -> int:
    if sys.platform == "linux":
        credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII"))
    else:
        credentials = connection.getsockopt(_SOL_LOCAL, _LOCAL_PEERCRED, _XUCRED_BYTES)
    return int(struct.unpack_from("II", credentials)[1])  # The second field on both systems.


async def _converse(channel: Channel, service: Service) -> None:
    try:
        with anyio.move_on_after(_HELLO_SECONDS) as patience:
            hello = await channel.receive(_HELLO)
        if patience.cancelled_caught:
            return
        channel.hang_up_unless_serving()
        welcome = _welcome(hello, service)
        await channel.send(welcome)
        if hello.editor is None:
            await rpc.serve(channel, service)
        elif not welcome.refusal and not is_older(VERSION, hello.version):  # A newer shim is about to replace us.
            await _serve_editor(channel, service, hello.editor)
    except BadMessageError as error:
        log.warning("Closing a connection: %s", printable(str(error)))
        await channel.send(Failure(printable(str(error)), is_usage=True))


def _welcome(hello: Hello, service: Service) -> Welcome:
    welcome = Welcome(version=VERSION, pid=os.getpid(), started=service.started)
    if hello.editor:
        welcome.writing_tools = [name for name, operation in TOOLS.items() if not operation.read_only]
        if unknown := [name for name in hello.editor.toolsets if name not in TOOLSETS]:
            welcome.refusal = f"There is no toolset {unknown[0]!r}. The toolsets are: {', '.join(TOOLSETS)}."
    return welcome


async def _serve_editor(channel: Channel, service: Service, editor: Editor) -> None:
    caller = Caller(service, editor_folder(editor), is_editor=True)
    with service.workspaces.editor_attached(lambda: caller.folder):
        await import_mcp_sessions()
        from cgd.server import mcp_session

        await mcp_session.serve(channel, caller, editor)


async def import_mcp_sessions() -> None:
    await anyio.to_thread.run_sync(_import_mcp_sessions, abandon_on_cancel=True)


@functools.cache
def _import_mcp_sessions() -> None:
    """The SDK costs a second and some 60 MB, so it is loaded off the event loop, and only for an editor."""
    importlib.import_module(_MCP_SESSIONS)
