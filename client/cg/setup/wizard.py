"""`cg install` and `cg uninstall`: show, ask, write, report.

Invariant: nothing is written that was not shown and agreed to, and one file's trouble does not keep
the others from being set up.
"""

import json
import os
import sys
import textwrap
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import click
import msgspec

from cg.cli.output import printable, say
from cg.client import Client
from cg.protocol.catalog import read_toolsets
from cg.protocol.errors import OperationError, UsageError
from cg.protocol.home import Home
from cg.protocol.http import Http
from cg.protocol.names import path_to_os
from cg.setup.editors import Scope
from cg.setup.ledger import Ledger, updating
from cg.setup.parts import Part
from cg.setup.plan import Project

_QUESTIONS = {
    "entry": "Write the entries?",
    "instructions": "Add the instructions for agents?",
    "permissions": "Let the read-only tools run without approval?",
}


class Change(msgspec.Struct):
    """Part of the `--json` format, so a field may be added but never renamed or removed."""

    target: str
    kind: str
    file: str
    text: str
    state: Literal["planned", "written", "removed", "unchanged", "declined", "failed"] = "planned"
    problem: str | None = None


_Steps = list[tuple[Part, Change]]


@dataclass(frozen=True, kw_only=True)
class Wizard:
    folder: str
    targets: Sequence[str]
    scope: Scope | None
    yes: bool
    only_print: bool
    as_json: bool

    def install(self, tools: str | None, unwanted: set[str], *, http: bool = False) -> int:
        """Set the editors up, without the kinds of part that are `unwanted`. Return the exit status."""
        toolsets = None if tools is None else read_toolsets(tools)
        if http and self.scope == "project":
            raise UsageError("An entry for HTTP holds your token, so it never goes in a project. Leave out --scope.")
        if not os.path.isdir(self.folder):
            raise OperationError(f"{self.folder} is not a folder. Run `cg install` in a project's top folder.")
        registered = self._workspace()
        url = Client().ask(Http()).url if http else None
        project = Project(registered or Path(self.folder), Home(), Ledger.read(Home()), url)
        parts, notes = project.to_install(self.targets, "user" if http else self.scope, toolsets)
        steps = self._preview(project, [part for part in parts if part.kind not in unwanted], remove=False)
        if not registered:
            self._tell(f"{project.root} is to be registered and indexed.")
        if http:
            self._tell("`http.enabled` is to be set, and the files with the token closed to other users.")
        if not self.only_print and self._agree_to_install(steps):
            if http:
                _keep_http_on()
                notes.append("An editor cannot start the daemon over HTTP: `cgd install` has it started at login.")
            if not registered:
                _register(project.root)
                notes.append(f"Registered {project.root}.")
            _apply(project.home, steps, remove=False)
        written = [part.editor for part, change in steps if change.state == "written" and part.kind == "entry"]
        notes += [f"{editor.title}: {editor.next_step}." for editor in written]
        return self._report(project, steps, notes, remove=False)

    def uninstall(self) -> int:
        ledger = Ledger.read(Home())
        known = {Path(part.project) for part in ledger.parts}
        here = Path(self.folder)
        root = here if here in known else self._workspace() or next(filter(known.__contains__, here.parents), here)
        project = Project(root, Home(), ledger)
        steps = self._preview(project, project.to_uninstall(self.targets, self.scope), remove=True)
        if not self.only_print and self._agree([change for _, change in steps], "Take these out?"):
            _apply(project.home, steps, remove=True)
        return self._report(project, [step for step in steps if step[1].state != "unchanged"], [], remove=True)

    def _workspace(self) -> Path | None:
        root = Client(self.folder).config_show().root
        return Path(path_to_os(root)) if root else None

    def _preview(self, project: Project, parts: list[Part], *, remove: bool) -> _Steps:
        if remove:  # As it will be afterwards, so that a block which only these editors share is seen to go.
            leaving = {part.identity for part in parts}
            project.ledger.parts = [part for part in project.ledger.parts if part.identity not in leaving]
        steps, shown = [], set()
        for part in parts:
            change = Change(part.target, part.kind, part.path, part.snippet(""))
            steps.append((part, change))
            try:
                change.text = part.snippet(part.read().text)
                if not project.ledger.would_change(part, remove=remove):
                    change.state = "unchanged"
            except OperationError as error:
                change.state, change.problem = "failed", str(error)
            is_shown = change.state == "planned" or (self.only_print and not remove)
            if is_shown and (real := os.path.realpath(part.path)) not in shown:
                shown.add(real)
                place = part.path + ("" if real == part.path else f" (which is {real})")
                if remove:
                    self._tell(f"To take out of {place}: the {part.kind} of codegraphd")
                else:
                    self._tell(f"{part.editor.title}, in {place}:\n{textwrap.indent(change.text, '    ')}")
        return steps

    def _agree_to_install(self, steps: _Steps) -> bool:
        """Ask about each kind of part. The others are of no use without their editor's entry."""
        broken = {part.target for part, change in steps if part.kind == "entry" and change.state == "failed"}
        for _, change in steps:
            if change.target in broken and change.state != "failed":
                change.state = "declined"
        for kind, question in _QUESTIONS.items():
            if not self._agree([change for _, change in steps if change.kind == kind], question) and kind == "entry":
                _decline([change for _, change in steps])
                return False
        return True

    def _agree(self, changes: list[Change], question: str) -> bool:
        if self.yes or not any(change.state == "planned" for change in changes):
            return True
        try:
            if click.confirm(question, default=True, err=True):
                return True
        except click.Abort as ending:
            if isinstance(ending.__context__, KeyboardInterrupt):
                raise
            raise OperationError("No answer came, so nothing was changed. In a script, add --yes.") from None
        _decline(changes)
        return False

    def _tell(self, text: str) -> None:
        if not self.as_json:
            say(text)
        elif not self.yes and not self.only_print:
            print(printable(text), file=sys.stderr)

    def _report(self, project: Project, steps: _Steps, notes: list[str], *, remove: bool) -> int:
        changes = [change for _, change in steps]
        failed = [change for change in changes if change.state == "failed"]
        if self.as_json:
            say(json.dumps(msgspec.to_builtins({"root": str(project.root), "changes": changes, "notes": notes})))
            return int(bool(failed))
        verbs = {"written": "Wrote", "removed": "Took ours out of"}
        lines = [f"{verbs[change.state]} {change.file}." for change in changes if change.state in verbs]
        if not lines and not failed and not self.only_print:
            lines = ["Nothing was changed."]
        for line in dict.fromkeys([*lines, *notes]):
            say(line)
        for change in failed:
            cure = f"Correct it and try again, or {'take this out' if remove else 'paste this in'} yourself:"
            print(printable(f"Error: {change.problem} {cure}\n{change.text}"), file=sys.stderr)
        return int(bool(failed))


def _decline(changes: list[Change]) -> None:
    for change in changes:
        if change.state == "planned":
            change.state = "declined"


def _apply(home: Home, steps: _Steps, *, remove: bool) -> None:
    with updating(home) as ledger:
        for part, change in steps:
            if change.state in ("planned", "unchanged"):  # The ledger takes note of these too.
                try:
                    changed = ledger.apply(part, remove=remove)
                    change.state = ("removed" if remove else "written") if changed else "unchanged"
                except OperationError as error:
                    change.state, change.problem = "failed", str(error)


def _keep_http_on() -> None:
    """Try the port first: an editor would hand the token to whatever else listens there."""
    Client().ask(Http(turn_on=True))
    Client().config_set("http.enabled", "true")


def _register(root: Path) -> None:
    if not sys.stderr.isatty():
        Client(root).init()
        return
    from cg.cli.progress import Bars

    with closing(Bars()) as bars:
        Client(root).init(on_progress=lambda step: bars.show(step.phase, step.done, step.total))
