"""`/mcp`: the tools over the SDK's streamable HTTP transport.

Invariant: no session outlives its request, so an editor does not notice a restart of the daemon.
"""

from starlette.requests import Request
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from cg.protocol.catalog import read_toolsets
from cgd.server.connections import import_mcp_sessions
from cgd.server.http.asking import caller_of


class _Endpoint:
    """A class, because Starlette would take a function for one that returns a response."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        toolsets = read_toolsets(request.query_params.get("tools") or "graph")
        caller = caller_of(request, is_editor=True)
        await import_mcp_sessions()
        from cgd.server import mcp_session

        await mcp_session.serve_http(caller, toolsets, scope, receive, send)


ROUTE = Route("/mcp", _Endpoint())
