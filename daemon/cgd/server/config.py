"""`config`: show and change settings.

Invariant: a change goes through the files, like an edit by hand, so there is one way for it to take effect.
"""

import json
from contextlib import suppress

import anyio

from cg.protocol.errors import OperationError
from cg.protocol.inside import ConfigReply, ConfigSet, ConfigShow, ConfigUnset, SettingValue
from cg.protocol.names import path_to_text
from cgd.server.service import Caller
from cgd.server.text import table
from cgd.workspace.manager import Workspace
from cgd.workspace.settings.schema import SETTINGS

_editing = anyio.Lock()


async def show(request: ConfigShow, caller: Caller) -> ConfigReply:
    return _reply(caller, _workspace(request, caller), list(SETTINGS))


async def change(request: ConfigSet | ConfigUnset, caller: Caller) -> ConfigReply:
    from cgd.workspace.settings.editing import write_setting  # tomlkit is slow to import, and seldom needed.

    workspace = caller.workspace(request) if request.in_project else _workspace(request, caller)
    live = workspace.settings if workspace else caller.service.workspaces.settings
    path = (live.project if request.in_project and live.project else live.user).path
    text = request.value if isinstance(request, ConfigSet) else None
    async with _editing:
        await anyio.to_thread.run_sync(lambda: write_setting(path, request.key, text, in_project=request.in_project))
    caller.service.workspaces.take_up_settings()
    reply = _reply(caller, workspace, [request.key] if request.key in SETTINGS else [])
    if request.key.startswith("http."):
        reply.notes += await caller.service.http.setting_changed(request.key)
    if text is not None and reply.settings[0].source != (written := path_to_text(str(path))):
        reply.notes.append(f"It is written to {written}, but is not in force here.")
    return reply


def _workspace(request: ConfigShow | ConfigSet | ConfigUnset, caller: Caller) -> Workspace | None:
    with suppress(OperationError):
        return caller.workspace(request)
    return None


def _reply(caller: Caller, workspace: Workspace | None, keys: list[str]) -> ConfigReply:
    settings = (workspace or caller.service.workspaces).settings.current()
    values = [
        SettingValue(key=key, value=getattr(settings, SETTINGS[key].field), source=settings.sources.get(key, "default"))
        for key in keys
    ]
    root = path_to_text(str(workspace.root)) if workspace else None
    return ConfigReply(root=root, settings=values, problems=list(settings.problems))


def render(request: object, reply: ConfigReply) -> str:
    rows = [(each.key, json.dumps(each.value, ensure_ascii=False), each.source) for each in reply.settings]
    return "\n".join([*table(rows, text_columns=3), *reply.problems])
