"""Learn which worktree an editor has open, if it did not start the shim there.

Invariant: the editor is asked once, and only if its project's repository has linked worktrees.
"""

import logging
import os
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

import anyio
from mcp import types
from mcp.server.session import ServerSession
from mcp.shared.exceptions import MCPError

from cgd.server.service import Caller
from cgd.workspace import kinship

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 2.0


class Roots:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._asking = anyio.Lock()
        self._asked = False

    async def follow(self, session: ServerSession) -> None:
        """Have the caller served from the one worktree of its repository that the editor's roots are in."""
        if self._asked:
            return
        async with self._asking:
            if self._asked:
                return
            caller, capabilities = self._caller, session.client_capabilities
            checkout = kinship.checkout_of(caller.folder)
            if capabilities and capabilities.roots and checkout and checkout.has_other_worktrees:
                caller.folder = kinship.as_seen_from(caller.folder, await _folders(session))
                caller.service.workspaces.count_editors()
            self._asked = True


async def _folders(session: ServerSession) -> list[Path]:
    try:
        answer = await session.send_request(types.ListRootsRequest(), types.ListRootsResult, _PATIENCE_SECONDS)
    except (MCPError, ValueError) as error:
        log.info("An editor did not say which folders it has open: %s", error)
        return []
    paths = (os.fsdecode(unquote_to_bytes(urlsplit(str(root.uri)).path)) for root in answer.roots)
    return [Path(path) for path in paths if path.startswith("/") and "\0" not in path]
