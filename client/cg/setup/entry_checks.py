"""Check editors' entries by starting them as an editor would.

Invariant: a project's file may have come with a clone, so an entry in it is started only if it is
what `cg install` wrote on this machine, or runs this installation's shim for this `CG_HOME`.
"""

import http.client
import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from cg.client import Client
from cg.protocol.checkup import Check
from cg.protocol.errors import OperationError
from cg.protocol.home import Home
from cg.protocol.http import Http
from cg.protocol.version import VERSION
from cg.setup.editors import EDITORS, Scope
from cg.setup.jsonc import MalformedError
from cg.setup.ledger import Ledger
from cg.setup.parts import SHIM, Endpoint, Entry, Launch, Trace, shim_entries
from cg.setup.plan import SCOPES, mentions
from cg.setup.programs import program
from cg.text_files import TextFile

_KEPT_VARIABLES = ("HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER")  # All that some editors pass on.
_PATIENCE_SECONDS = 45
_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "cg doctor", "version": VERSION}}
_SESSION = (
    {"id": 1, "method": "initialize", "params": _HELLO},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
)


def check_entries(home: Home, root: Path) -> list[Check]:
    """Check the entries in a project's files, in the user's, and wherever else `cg install` put one."""
    checks, recorded = [], []
    try:
        recorded = [part for part in Ledger.read(home).parts if isinstance(part, Entry)]
    except OperationError as error:
        checks.append(Check("editors", False, str(error), "Do so, and run `cg doctor` again."))
    places = [
        (editor.name, scope, str(path))
        for editor in EDITORS.values()
        for scope in SCOPES
        for path in editor.files(scope, root)
        if mentions(path, SHIM, scope, root)
    ]
    for target, scope, path in dict.fromkeys(places + [(each.target, each.scope, each.path) for each in recorded]):
        checks += _check_file(home, target, scope, path, {each.name: each for each in recorded if each.path == path})
    return checks or [Check("editors", True, "no entry was found; `cg install` makes them")]


def _check_file(home: Home, target: str, scope: Scope, path: str, recorded: dict[str, Entry]) -> Iterator[Check]:
    try:
        found = shim_entries(EDITORS[target], path, TextFile.read(Path(path)).text)
    except (MalformedError, OperationError) as error:
        yield Check(target, False, f"{path}, {error}", "Correct the file.")
        return
    for name in dict.fromkeys([*found, *recorded]):
        launch, ours = found.get(name), recorded.get(name)
        cg = f"cg -C {shlex.quote(ours.project)}" if ours else "cg"
        options = f"--target {target} --scope {scope}"
        cure = f"Run `{cg} install {options}`, or `{cg} uninstall {options}`."
        if not ours:
            cure = f"Correct the entry, or remove it and run `cg install {options}`."
        if ours and ours.endpoint and launch is None:
            yield _check_endpoint(home, ours, ours.endpoint, f"Run `{cg} install --http --target {target}`.")
        elif launch is None:
            yield Check(target, False, f"{name} is no longer in {path}", cure)
        elif scope == "project" and not (ours and ours.launch == launch) and not _is_this_shim(launch, home):
            finding = "was not started: it is not for this installation and CG_HOME, or sets other variables"
            yield Check(target, False, f"{name} in {path} {finding}", cure)
        else:
            try:
                yield Check(target, True, f"{name} in {path} answers, with {_count_tools(launch)} tools")
            except OperationError as error:
                yield Check(target, False, f"{name} in {path} {error}", cure)


def _check_endpoint(home: Home, entry: Entry, endpoint: Endpoint, cure: str) -> Check:
    """The token is sent only to where the daemon says that it listens."""
    state, where = Client(home=home.folder).ask(Http()), f"{entry.name} in {entry.path}"
    try:
        text = entry.read().text
        if entry.put(text, Trace()) != text or not endpoint.url.startswith(f"{state.url}/"):
            return Check(entry.target, False, f"{where} is gone, or has another address or token", cure)
        if not state.listening:
            return Check(entry.target, False, f"{where} cannot connect. {state.problem or 'HTTP is off.'}", cure)
        headers = {
            "Authorization": endpoint.authorization,
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
        }
        with closing(http.client.HTTPConnection(state.url.removeprefix("http://"), timeout=_PATIENCE_SECONDS)) as link:
            hello = json.dumps({"jsonrpc": "2.0", **_SESSION[0]})
            link.request("POST", endpoint.url.removeprefix(state.url), hello, headers)
            response = link.getresponse()
            said = response.read().decode(errors="replace")
    except (MalformedError, OperationError, OSError, http.client.HTTPException) as error:
        return Check(entry.target, False, f"{where}: {error}", cure)
    if response.status != 200:
        return Check(entry.target, False, f"{where} is refused: {said}", cure)
    return Check(entry.target, True, f"{where} answers over HTTP")


def _is_this_shim(launch: Launch, home: Home) -> bool:
    command = launch.command[0]
    found = shutil.which(command) if command == SHIM or os.path.isabs(command) else None
    is_ours = found and os.path.realpath(found) == os.path.realpath(program(SHIM))
    return bool(is_ours) and launch.env.keys() <= {"CG_HOME"} and _home_of(launch) == home.folder


def _home_of(launch: Launch) -> str:
    return Home(launch.env.get("CG_HOME") or "~/.codegraphd").folder


def _count_tools(launch: Launch) -> int:
    """Hold a short session, from the root folder and in a stripped environment."""
    try:
        done = subprocess.run(
            launch.command,
            cwd="/",
            env={name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ} | launch.env,
            input="".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in _SESSION),
            capture_output=True,
            errors="replace",
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise OperationError(f"did not answer within {_PATIENCE_SECONDS} s") from error
    except (OSError, ValueError) as error:
        raise OperationError(f"cannot be started: {error}") from error
    try:
        tools = json.loads(done.stdout.splitlines()[-1])["result"]["tools"]
    except (ValueError, LookupError, TypeError) as error:
        said = " ".join((done.stderr or done.stdout).split())[-300:]
        raise OperationError(f"gave no tools: {said or f'exit status {done.returncode}'}") from error
    if "--project" in launch.command[:-1]:
        _require_workspace(launch.command[launch.command.index("--project") + 1], _home_of(launch))
    return len(tools)


def _require_workspace(project: str, home: str) -> None:
    """The shim starts for any folder, so that its tools can say how to register it."""
    if "${" in project:
        return  # The editor fills that in.
    if not os.path.exists(os.path.expanduser(project)):
        raise OperationError(f"serves {project}, which does not exist")
    if Client(project, home=home).config_show().root is None:
        raise OperationError(f"serves {project}, which is not registered")
