"""The questions about routes, and their replies.

Invariant: the replies are the `--json` formats, so a field may be added but never renamed or removed.
"""

from typing import Annotated

from msgspec import Meta

from cg.protocol.across import Everywhere
from cg.protocol.operation import Reply, Request
from cg.protocol.questions import Limit, Offset, Page, Route


class RoutesReply(Reply, kw_only=True):
    routes: list[Route]
    """Those that serve the pattern as a URL come first. Otherwise by path, with those of tests last."""
    page: Page
    total_routes: int
    """How many the project has."""
    near: list[Route]
    """What a pattern that matches nothing may have meant."""


class Routes(Request[RoutesReply]):
    """List web routes with handlers."""

    command = "routes"
    tool = "codegraph_routes"
    reply = RoutesReply
    positional = ("pattern",)
    example = "cg routes /api/orders/42 --method POST"

    pattern: Annotated[str | None, Meta(description="URL or part.")] = None
    method: Annotated[str | None, Meta(description="Such as GET.")] = None
    all: Everywhere = False
    limit: Limit = None
    offset: Offset = 0
