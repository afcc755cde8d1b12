"""What `cg install` puts in files: a server's entry, a block of instructions, rules for an allow list.

Invariant: `put` and `take` are functions of a file's text and its `Trace`. Putting twice changes
nothing more, and taking leaves whatever someone else wrote. The parts are stored in the ledger, so
a field may be added but never renamed.
"""

import json
import os
import re
from pathlib import Path
from typing import Any, ClassVar

import msgspec

from cg.protocol.errors import OperationError
from cg.protocol.http import ADDRESS, token_in
from cg.setup import blocks, jsonc, toml_tables
from cg.setup.editors import EDITORS, Editor, Layout, Scope
from cg.setup.jsonc import MalformedError
from cg.text_files import TextFile

SHIM = "cg-mcp"

_BEGIN, _END = "<!-- codegraphd:begin -->", "<!-- codegraphd:end -->"
_BLOCK = re.compile(rf"^{_BEGIN}(?:(?!{_BEGIN}).)*?^{_END}[ \t\r]*\n?", re.MULTILINE | re.DOTALL)
_OUR_URL = re.compile(rf"http://{re.escape(ADDRESS)}:\d+/mcp\?project=")
_ALLOW = ("permissions", "allow")


class Trace(msgspec.Struct, omit_defaults=True):
    """What was done to one file that its text does not show."""

    is_new: bool = False
    scaffold: jsonc.Scaffold = {}
    rules: list[str] = []
    """Those that were not in its allow list before."""


class Launch(msgspec.Struct):
    """How an editor starts a server."""

    command: list[str]
    env: dict[str, str]

    @property
    def is_shim(self) -> bool:
        return os.path.basename(self.command[0]) == SHIM


class Endpoint(msgspec.Struct):
    """How an editor reaches the daemon over HTTP. The token itself is neither shown nor put in the ledger."""

    url: str
    token_file: str

    @property
    def authorization(self) -> str:
        return f"Bearer {token_in(self.token_file)}"


class _Part(msgspec.Struct, kw_only=True, tag_field="kind"):
    kind: ClassVar[str]

    project: str
    target: str
    scope: Scope
    path: str

    @property
    def editor(self) -> Editor:
        return EDITORS[self.target]

    def read(self) -> TextFile:
        if self.scope == "project" and leaves_project(self.path, self.project):
            real = os.path.realpath(self.path)
            raise OperationError(f"{self.path} leads to {real}, which is not the project's. It was left alone.")
        return TextFile.read(Path(self.path))

    @property
    def identity(self) -> tuple[str, ...]:
        return self.kind, self.project, self.target, self.scope, self.path


class Entry(_Part, tag="entry"):
    kind = "entry"

    name: str
    launch: Launch
    toolsets: list[str]
    endpoint: Endpoint | None = None
    """If it is set, the entry names this and not `launch`."""

    def put(self, text: str, trace: Trace) -> str:
        document = _document(self.editor, self.path, text, trace)
        layout = _layout(self.editor, document)
        keys = (*layout.section, self.name)
        found = document.get(keys)
        if found is not None and not self._is_ours(found, layout):
            line = text.partition(self.name)[0].count("\n") + 1
            raise MalformedError(line, f"another server has the name {self.name}")
        if found is None or self._is_over_http(found) != bool(self.endpoint):
            document.remove(keys)
            document.set(keys, self._whole(layout, self.endpoint.authorization if self.endpoint else ""))
        elif self.endpoint:  # Field by field from here on, so that what the user added to the entry stays.
            document.set((*keys, self.editor.http.url_key), self.endpoint.url)
            document.set((*keys, self.editor.http.headers_key, "Authorization"), self.endpoint.authorization)
        else:
            for key, value in self._command(layout).items():
                document.set((*keys, key), value)
            if "CG_HOME" not in self.launch.env:
                document.remove((*keys, layout.env_key, "CG_HOME"))
            for variable, value in self.launch.env.items():
                document.set((*keys, layout.env_key, variable), value)
        return document.text

    def take(self, text: str, trace: Trace) -> str:
        document = _document(self.editor, self.path, text, trace)
        for layout in self.editor.layouts:
            if self._is_ours(document.get(keys := (*layout.section, self.name)), layout):
                document.remove(keys)
        return document.text

    def snippet(self, text: str) -> str:
        """Return the entry as it would be in a file of its own that is laid out like `text`."""
        try:
            layout = _layout(self.editor, _document(self.editor, self.path, text, Trace()))
        except MalformedError:
            layout = self.editor.layouts[-1]
        document = _document(self.editor, self.path, "", Trace())
        stand_in = f"Bearer <the token in {self.endpoint.token_file}>" if self.endpoint else ""
        document.set((*layout.section, self.name), self._whole(layout, stand_in))
        return document.text

    def _whole(self, layout: Layout, authorization: str) -> dict[str, object]:
        if not self.endpoint:
            env = {layout.env_key: self.launch.env} if self.launch.env else {}
            return {**layout.constants, **self._command(layout), **env}
        http = self.editor.http
        constants = {**layout.constants, "type": http.type} if http.type else layout.constants
        return {**constants, http.url_key: self.endpoint.url, http.headers_key: {"Authorization": authorization}}

    def _command(self, layout: Layout) -> dict[str, object]:
        program, *args = command = self.launch.command
        return {"command": program, "args": args} if layout.has_args else {"command": command}

    def _is_ours(self, entry: Any, layout: Layout) -> bool:
        launch = _launch(entry, layout)
        return launch.is_shim if launch else self._is_over_http(entry)

    def _is_over_http(self, entry: Any) -> bool:
        return isinstance(entry, dict) and bool(_OUR_URL.match(str(entry.get(self.editor.http.url_key))))


class Instructions(_Part, tag="instructions"):
    kind = "instructions"

    body: str

    def put(self, text: str, trace: Trace) -> str:
        if found := _block(text):
            return text[: found.start()] + self.snippet(text) + text[found.end() :]
        return blocks.appended(text, self.snippet(text))

    def take(self, text: str, trace: Trace) -> str:
        return blocks.cut(text, *found.span()) if (found := _block(text)) else text

    def snippet(self, text: str) -> str:
        return f"{_BEGIN}\n{self.body}\n{_END}\n"


class Permissions(_Part, tag="permissions"):
    kind = "permissions"

    server: str
    tools: list[str]

    def put(self, text: str, trace: Trace) -> str:
        document = jsonc.Document(text, trace.scaffold)
        for rule in self._rules():
            if not isinstance(present := document.get(_ALLOW), list) or rule not in present:
                document.append(_ALLOW, rule)
                trace.rules = [*dict.fromkeys([*trace.rules, rule])]
        return self._without_ours(document, trace, but=self._rules())

    def take(self, text: str, trace: Trace) -> str:
        return self._without_ours(jsonc.Document(text, trace.scaffold), trace, but=[])

    def snippet(self, text: str) -> str:
        return json.dumps({_ALLOW[0]: {_ALLOW[1]: self._rules()}}, indent=2) + "\n"

    def _rules(self) -> list[str]:
        return [f"mcp__{self.server}__{tool}" for tool in self.tools]

    def _without_ours(self, document: jsonc.Document, trace: Trace, but: list[str]) -> str:
        for rule in [each for each in trace.rules if each.startswith(f"mcp__{self.server}__") and each not in but]:
            document.remove(_ALLOW, rule)
            trace.rules.remove(rule)
        return document.text


Part = Entry | Instructions | Permissions


def leaves_project(path: str | Path, project: str | Path) -> bool:
    """Whether links, which come with a clone, lead from a project's file to one that is not the project's."""
    real, top = Path(os.path.realpath(path)), os.path.realpath(project)
    return not real.is_relative_to(top) or ".git" in map(str.lower, real.relative_to(top).parts)


def shim_entries(editor: Editor, path: str, text: str) -> dict[str, Launch]:
    """Return the entries of a file that start the shim, whoever wrote them, by name."""
    document = _document(editor, path, text, Trace())
    return {
        name: launch
        for layout in editor.layouts
        if isinstance(section := document.get(layout.section), dict)
        for name, entry in section.items()
        if (launch := _launch(entry, layout)) and launch.is_shim
    }


def _document(editor: Editor, path: str, text: str, trace: Trace) -> jsonc.Document | toml_tables.Document:
    if path.endswith(".toml"):
        return toml_tables.Document(text)
    return jsonc.Document(text, trace.scaffold, trailing_commas=editor.trailing_commas)


def _layout(editor: Editor, document: jsonc.Document | toml_tables.Document) -> Layout:
    return next((each for each in editor.layouts if document.get(each.section) is not None), editor.layouts[-1])


def _launch(entry: Any, layout: Layout) -> Launch | None:
    try:
        command = [entry["command"], *entry.get("args", [])] if layout.has_args else entry["command"]
        launch = msgspec.convert({"command": command, "env": entry.get(layout.env_key) or {}}, Launch)
    except (TypeError, KeyError, msgspec.ValidationError):
        return None
    return launch if launch.command else None


def _block(text: str) -> re.Match[str] | None:
    if not (found := _BLOCK.search(text)) and (lone := re.search(f"^(?:{_BEGIN}|{_END})", text, re.MULTILINE)):
        raise MalformedError(text.count("\n", 0, lone.start()) + 1, f"{lone[0]} has lost its partner")
    return found
