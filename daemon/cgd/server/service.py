"""What handlers work with: the daemon's shared state, and who is asking."""

import os
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cg.protocol.errors import OperationError, UsageError
from cg.protocol.home import Home
from cg.protocol.messages import Editor, Form
from cg.protocol.names import path_to_os, path_to_text
from cg.protocol.parameters import AnyRequest
from cgd.across.joins import Joins
from cgd.embeddings.embedder import Embedder
from cgd.server.http_switch import HttpSwitch
from cgd.server.latencies import Latencies
from cgd.store.snapshot import Snapshot
from cgd.workspace import kinship
from cgd.workspace.jobs import Progress
from cgd.workspace.manager import Workspace, Workspaces

T = TypeVar("T")


def local_path(text: str, base: Path = Path("/")) -> Path:
    """Return the absolute path that a client means. Its links are left as they are."""
    if "\0" in text:
        raise UsageError("A path cannot hold a NUL character.")
    name = path_to_os(text)
    if not os.path.lexists(base / name):
        name = os.path.expanduser(name)  # No shell has read an agent's `~`.
    return Path(os.path.normpath(base / name))


def editor_folder(editor: Editor) -> Path:
    """Return the folder that an editor is served from."""
    folder = local_path(editor.folder)
    return kinship.as_seen_from(folder, [local_path(editor.started_in)]) if editor.started_in else folder


class Service:
    def __init__(self, home: Home, workspaces: Workspaces, embedder: Embedder) -> None:
        self.home = home
        self.workspaces = workspaces
        self.embedder = embedder
        self.joins = Joins(Path(home.across), lambda: [each.root for each in workspaces.all()])
        self.http = HttpSwitch(self, workspaces.settings)
        self.latencies = Latencies()
        self.started = time.time()


async def _no_stream(text: str) -> None:
    raise UsageError("This operation answers with a stream, which only `cg` and the Python client can take.")


@dataclass
class Caller:
    service: Service
    folder: Path
    """Where relative paths start, and the project of a request that names none."""
    is_editor: bool = False
    is_confined: bool = False
    """Whether nothing may be read for it outside the registered workspaces."""
    form: Form = "text"
    send_lines: Callable[[str], Awaitable[None]] = _no_stream
    """Sends whole lines of a stream, and waits while the client is not reading."""
    progress: Callable[[Progress], None] | None = None

    @property
    def sees_others(self) -> bool:
        """Whether it may learn of other workspaces than its own."""
        return not self.is_editor or self.service.workspaces.settings.current().editors_see_others

    def project(self, request: AnyRequest) -> Path:
        return local_path(request.project or ".", self.folder)

    def workspace(self, request: AnyRequest) -> Workspace:
        """Return the workspace asked about.

        A misspelt path must not get the answer of the one around it, nor an editor whose worktree was removed.
        """
        path = self.project(request)
        workspace = self.service.workspaces.find(path)
        if (request.project or self.is_editor) and not os.path.lexists(path) and os.path.isdir(workspace.root):
            shown = self.service.workspaces.all() if self.sees_others else [workspace]
            roots = ", ".join(path_to_text(str(each.root)) for each in shown)
            lead = "The workspaces are:" if self.sees_others else "The workspace is"
            raise OperationError(f"{path_to_text(str(path))} does not exist. {lead} {roots}.")
        return workspace

    async def read(self, request: AnyRequest, action: Callable[[Snapshot], T]) -> tuple[T, list[str]]:
        """Run `action` on a fresh snapshot. An editor never waits without limit."""
        wait = request.waits and not self.is_editor
        return await self.workspace(request).read(action, wait=wait, progress=self.progress)
