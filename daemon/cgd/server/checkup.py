"""The checks of `cg doctor` that only the daemon can make.

Invariant: each tries the thing itself, and each failure comes with its cure.
"""

import json
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import anyio

from cg.protocol.checkup import Check, Checkup, CheckupReply
from cg.protocol.names import path_to_text
from cg.protocol.workspaces import Status
from cgd import children
from cgd.server.service import Caller
from cgd.server.status import status
from cgd.store.read.integrity import first_damage
from cgd.workspace.manager import Workspace
from cgd.workspace.watching.inotify import was_refused

_TRY_GRAMMARS = children.command("cgd.workspace.indexer.grammars")
_REINSTALL = "Install codegraphd again (`pipx reinstall codegraphd`), then run `cgd restart` and `cg index`."
_INOTIFY_LIMITS = Path("/proc/sys/fs/inotify")


async def checkup(request: Checkup, caller: Caller) -> CheckupReply:
    problems = (await status(Status(), caller)).notes  # This also has each watched index catch up.
    workspaces = caller.service.workspaces.all()
    settings = [Check("settings", False, problem, "Correct that, and check with `cg status`.") for problem in problems]
    checks = [*await _grammars(), _git(), *_watching(workspaces), *(settings or [Check("settings", True, "all valid")])]
    return CheckupReply(checks=checks + [await _index(workspace) for workspace in workspaces])


async def _grammars() -> list[Check]:
    try:
        done = await anyio.run_process(_TRY_GRAMMARS, cwd="/", check=False)
    except OSError as error:
        return [Check("grammars", False, f"{sys.executable} cannot be run: {error.strerror}", _REINSTALL)]
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return [Check("grammars", False, f"none can be loaded: {last_words or done.returncode}", _REINSTALL)]
    reasons: dict[str, str] = json.loads(done.stdout)
    sharing: dict[str, list[str]] = {}
    for name, reason in sorted(reasons.items()):
        sharing.setdefault(reason, []).append(name)
    return [
        Check("grammars", False, f"cannot load {', '.join(names)}: {reason}", _REINSTALL)
        if reason
        else Check("grammars", True, ", ".join(names))
        for reason, names in sharing.items()
    ]


def _git() -> Check:
    if git := shutil.which("git"):
        return Check("git", True, path_to_text(git))
    cure = "Install git and run `cgd restart`, or `cgd install` if you use the login service."
    return Check("git", False, "not on the daemon's PATH, so changes cannot be reviewed", cure)


def _watching(workspaces: list[Workspace]) -> list[Check]:
    watchers = {path_to_text(str(each.root)): each.state().watcher for each in workspaces}
    limits = {}
    for name in ("max_user_watches", "max_user_instances"):
        with suppress(OSError, ValueError):
            limits[name] = int((_INOTIFY_LIMITS / name).read_text())
    doubled = " ".join(f"fs.inotify.{name}={2 * limit}" for name, limit in limits.items())
    cure = f"Run `sudo sysctl {doubled}` and `cgd restart`, or choose `cg config set watcher poll`."
    refused = [Check("watching", False, f"{root}: {how}", cure) for root, how in watchers.items() if was_refused(how)]
    in_use = ", ".join(sorted(set(watchers.values()))) or "nothing to watch"
    allowed = "".join(f"; {name} is {limit:,}" for name, limit in limits.items())
    return refused or [Check("watching", True, in_use + allowed)]


async def _index(workspace: Workspace) -> Check:
    root, state = path_to_text(str(workspace.root)), workspace.state()
    if state.state == "missing":
        return Check("index", False, f"{root} is gone", f"Bring it back, or run `cg remove {shlex.quote(root)}`.")
    damage = await workspace.peek(first_damage)
    if damage is None and state.state == "indexing":
        return Check("index", True, f"{root}: being built")
    if damage is None and state.state == "idle":
        return Check("index", True, f"{root}: will be built when it is next asked")
    if problem := state.problem or ("its index cannot be read" if damage is None else damage):
        return Check("index", False, f"{root}: {problem}", f"Run `cg index {shlex.quote(root)}`.")
    return Check("index", True, f"{root}: sound, {state.size_bytes / 1e6:,.1f} MB")
