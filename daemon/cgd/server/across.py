"""Questions that reach beyond the asker's workspace.

Invariant: an editor that is attached to a workspace learns nothing of another repository's, by `all`
or by `project`, unless the user's own settings allow it.
"""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from cg.protocol.errors import OperationError
from cg.protocol.names import path_to_text
from cg.protocol.operation import Reply
from cg.protocol.parameters import AnyRequest
from cg.protocol.questions import Callers, Impact, Search, SearchReply
from cg.protocol.reviewing import Affected, Changes
from cg.protocol.routing import Routes
from cgd.across.questions import Inquiry
from cgd.server import semantic
from cgd.server.service import Caller
from cgd.workspace.listing.checkouts import checkouts_around
from cgd.workspace.manager import Workspace

_CURE = "The user can allow that with `cg config set editors_see_others true`."


def wants_all(request: AnyRequest) -> bool:
    return bool(getattr(request, "all", False))


def check_reach(request: AnyRequest, caller: Caller) -> None:
    if not (request.project or wants_all(request)) or caller.sees_others:
        return
    if wants_all(request):
        raise OperationError(f"An editor may not ask all workspaces. {_CURE}")
    try:
        own = caller.service.workspaces.find(caller.folder)
    except OperationError:
        return  # It is attached to no project, and has only `project` to choose one by.
    path = Path(os.path.realpath(caller.project(request)))
    there, here = next(checkouts_around(path), None), own.checkout()
    is_sibling = there and here and there.common == here.common and there.is_known_to_git
    if not (path.is_relative_to(own.root) or is_sibling):
        raise OperationError(
            f"This editor is attached to {path_to_text(str(own.root))}, and may not ask about others. {_CURE}"
        )


async def answer(request: AnyRequest, caller: Caller) -> Reply:
    home = await _home(request, caller)
    inquiry = Inquiry(caller.service.joins, caller.service.workspaces.without_repeats(home), home)
    await inquiry.catch_up()

    async def by_meaning(workspace: Workspace, asked: Search) -> SearchReply:
        return await semantic.search(msgspec.structs.replace(asked, project=path_to_text(str(workspace.root))), caller)

    match request:
        case Search():
            return await inquiry.search(request, by_meaning)
        case Callers() | Impact():
            return await inquiry.about_symbol(request)
        case Routes():
            return await inquiry.routes(request)
        case Affected():
            return await inquiry.affected(request)
    assert isinstance(request, Changes)
    return await inquiry.changes(request)


async def _home(request: AnyRequest, caller: Caller) -> Workspace | None:
    """Only a question about a change must be asked in a workspace, and it waits for that one as it always does."""
    if isinstance(request, Affected | Changes):
        await caller.read(request, lambda _: None)
    elif os.path.isdir(caller.project(request)):
        with suppress(OperationError):
            return caller.workspace(request)
        return None
    return caller.workspace(request)
