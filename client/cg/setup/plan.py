"""Which parts a project's editors get, and which there are to take away.

Invariant: planning writes nothing.
"""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args
from urllib.parse import urlencode

from cg.protocol.catalog import TOOLS
from cg.protocol.errors import OperationError, UsageError
from cg.protocol.home import Home
from cg.protocol.names import path_to_text
from cg.setup.editors import EDITORS, Editor, Scope
from cg.setup.ledger import Ledger
from cg.setup.parts import SHIM, Endpoint, Entry, Instructions, Launch, Part, Permissions, leaves_project
from cg.setup.programs import program, writable

SERVER = "codegraphd"
SCOPES: tuple[Scope, ...] = get_args(Scope)

_DEFAULT_TOOLSETS = ["graph"]
_LONGEST_LABEL = 12  # Some editors allow 64 characters for a server's name and a tool's together.
_INTRODUCTION = f"""\
## Code graph

The `{SERVER}` MCP server has a graph of this project's code, current to the last save. Ask it before
you search or read files to learn where something is defined, who calls it, or what a change affects."""
_ADVICE = {
    "codegraph_explore": "a question about how the code works",
    "codegraph_context": "the files and symbols for a task",
    "codegraph_search": "a symbol by name",
    "codegraph_impact": "before an edit, what depends on a symbol",
    "codegraph_changes": "after an edit, the calls that it broke",
    "codegraph_affected": "the tests to run",
    "get_minimal_context_for_task": "where to start on a task",
}


@dataclass(frozen=True)
class Project:
    root: Path
    home: Home
    ledger: Ledger
    http_url: str | None = None
    """The daemon's, if the entries are to reach it over HTTP."""

    def to_install(
        self, targets: Sequence[str], scope: Scope | None, toolsets: list[str] | None
    ) -> tuple[list[Part], list[str]]:
        """Return the parts for some editors, by default those installed, and why any is passed over."""
        editors = [each for each in EDITORS.values() if (each.name in targets if targets else each.is_installed)]
        if not editors:
            raise OperationError(f"No editor was found. Name one with --target: {', '.join(EDITORS)}.")
        parts: list[Part] = []
        notes = []
        for editor in editors:
            chosen = scope or ("project" if editor.project_files else "user")
            if not editor.files(chosen, self.root):
                notes.append(f"{editor.title} has no project file. Use --scope user for it.")
                if targets:
                    raise UsageError(notes[-1])
            elif not targets and chosen == "project" and any(each.target == editor.also_reads for each in parts):
                notes.append(f"{editor.title} needs no entry: it reads {EDITORS[str(editor.also_reads)].title}'s.")
            else:
                parts += self._parts(editor, chosen, toolsets or self._earlier_toolsets(editor, chosen))
        return parts, notes

    def to_uninstall(self, targets: Sequence[str], scope: Scope | None) -> list[Part]:
        """Return what the ledger knows of, and what bears our name although the ledger was lost."""
        found = {part.identity: part for part in self.ledger.parts if part.project == str(self.root)}
        for editor in EDITORS.values():
            for each in SCOPES:
                for part in self._parts(editor, each, _DEFAULT_TOOLSETS):
                    if mentions(Path(part.path), SERVER, each, self.root):
                        found.setdefault(part.identity, part)
        return [part for part in found.values() if part.target in (targets or EDITORS) and scope in (None, part.scope)]

    def _earlier_toolsets(self, editor: Editor, scope: Scope) -> list[str]:
        for part in self.ledger.parts:
            if isinstance(part, Entry) and (part.project, part.editor, part.scope) == (str(self.root), editor, scope):
                return part.toolsets
        return _DEFAULT_TOOLSETS

    def _parts(self, editor: Editor, scope: Scope, toolsets: list[str]) -> Iterator[Part]:
        if not (files := editor.files(scope, self.root)):
            return
        whose: dict[str, Any] = {"project": writable(str(self.root)), "target": editor.name, "scope": scope}
        name = SERVER if scope == "project" else self._own_name()
        tools = {tool: operation for tool, operation in TOOLS.items() if operation.toolset in toolsets}
        path = writable(str(next(filter(os.path.lexists, files), files[-1])))
        launch, endpoint = self._launch(toolsets), self._endpoint(toolsets)
        yield Entry(**whose, path=path, name=name, launch=launch, toolsets=toolsets, endpoint=endpoint)
        if editor.instructions and scope == "project":
            advice = "".join(f"\n- `{tool}`: {use}." for tool, use in _ADVICE.items() if tool in tools)
            body = f"{_INTRODUCTION}\n{advice}".rstrip()
            yield Instructions(**whose, path=str(self.root / editor.instructions), body=body)
        if allow_list := editor.allow_lists.get(scope):
            path = str((self.root if scope == "project" else editor.folder()) / allow_list)
            harmless = [tool for tool, operation in tools.items() if operation.read_only]
            yield Permissions(**whose, path=path, server=name, tools=harmless)

    def _own_name(self) -> str:
        """Return a name that tells this project's entry from the others in a user's file."""
        label = re.sub(r"[^a-z0-9]+", "-", self.root.name.lower())[:_LONGEST_LABEL].strip("-")
        return "-".join(filter(None, (SERVER, label, hashlib.sha256(os.fsencode(self.root)).hexdigest()[:6])))

    def _launch(self, toolsets: list[str]) -> Launch:
        options = [] if toolsets == _DEFAULT_TOOLSETS else ["--tools", ",".join(toolsets)]
        env = {"CG_HOME": writable(self.home.folder)} if os.environ.get("CG_HOME") else {}
        return Launch([program(SHIM), "--project", str(self.root), *options], env)

    def _endpoint(self, toolsets: list[str]) -> Endpoint | None:
        if not self.http_url:
            return None
        query = urlencode({"project": path_to_text(str(self.root)), "tools": ",".join(toolsets)}, safe="/,")
        return Endpoint(f"{self.http_url}/mcp?{query}", writable(self.home.http_token))


def mentions(path: Path, word: str, scope: Scope, root: Path) -> bool:
    """Whether a file is any of our business. One that is not may be as broken as it likes."""
    if scope == "project" and leaves_project(path, root):
        return False
    with suppress(OSError):
        return path.is_file() and word.encode() in path.read_bytes()
    return False
