"""The commands that run in the client, because they work on the user's files and environment.

Invariant: what does their work is imported only when one of them is run.
"""

import json
import os
from typing import Any

import click
import msgspec

from cg.cli.conventions import Command, json_option
from cg.cli.output import say
from cg.protocol.catalog import TOOLSETS
from cg.protocol.home import Home
from cg.protocol.names import path_to_os
from cg.setup.editors import EDITORS

_RED, _GREEN = 31, 32


def project_option() -> click.Option:
    return click.Option(["--project"], type=click.Path(), metavar="PATH", help="A path in the project.")


def _editor_options() -> list[click.Parameter]:
    about_targets = f"An editor, or several with the option repeated: {', '.join(EDITORS)}."
    about_scope = "The project's file or your own."
    return [
        click.Option(
            ["--target", "targets"], type=click.Choice(list(EDITORS)), multiple=True, metavar="NAME", help=about_targets
        ),
        click.Option(["--scope"], type=click.Choice(["project", "user"]), help=about_scope),
        click.Option(["-y", "--yes"], is_flag=True, help="Agree to everything without being asked."),
        click.Option(["--print", "only_print"], is_flag=True, help="Only show what would be done."),
        project_option(),
        json_option(),
    ]


def with_shared(project: str | None, as_json: bool, **options: Any) -> dict[str, Any]:
    """Add what was given in front of the command's name."""
    root = click.get_current_context().find_root()
    folder = os.path.realpath(path_to_os(os.path.join(root.obj, root.params["folder"] or "", project or "")))
    return options | {"folder": folder, "as_json": as_json or root.params["as_json"]}


@click.command(cls=Command, example="cg install --target cursor --yes", params=_editor_options())
@click.option("--tools", metavar="NAME,...", help=f"Of {', '.join(TOOLSETS)}.  [default: as before, or graph]")
@click.option("--no-instructions", is_flag=True, help="Add no block to CLAUDE.md, AGENTS.md or the like.")
@click.option("--no-permissions", is_flag=True, help="Add no tool to an allow list.")
@click.option(
    "--http", is_flag=True, help="Connect over HTTP. The entry holds your token, so it goes in your own file."
)
def install(tools: str | None, no_instructions: bool, no_permissions: bool, http: bool, **options: Any) -> int:
    """Set your editors up for this project.

    It finds the installed editors, shows what it will write, and asks. The project is registered if
    it is not yet. An entry goes in the project's file if the editor has one.
    """
    from cg.setup.wizard import Wizard

    unwanted = {"instructions": no_instructions, "permissions": no_permissions}
    return Wizard(**with_shared(**options)).install(tools, {kind for kind in unwanted if unwanted[kind]}, http=http)


@click.command(cls=Command, example="cg uninstall --target cursor", params=_editor_options())
def uninstall(**options: Any) -> int:
    """Take out what `cg install` put in.

    By default for every editor, in both scopes. The project stays registered: see `cg remove`.
    """
    from cg.setup.wizard import Wizard

    return Wizard(**with_shared(**options)).uninstall()


@click.command(cls=Command, example="cg doctor", params=[project_option(), json_option()])
def doctor(**options: Any) -> int:
    """Check everything, and give the cure for each failure.

    It checks the daemon, versions, socket, service, grammars, watch limits, settings and each index,
    and starts each editor's entry. Exits with 1 if anything fails.
    """
    from cg.setup.doctor import examine

    options = with_shared(**options)
    reply = examine(Home(), options["folder"])
    if options["as_json"]:
        say(json.dumps(msgspec.to_builtins(reply)))
        return reply.exit_status()
    width = max(len(check.subject) for check in reply.checks)
    for check in reply.checks:
        label, colour = ("ok  ", _GREEN) if check.ok else ("FAIL", _RED)
        text = "\n".join(filter(None, (check.finding, check.cure))).replace("\n", "\n" + " " * (len(label) + width + 4))
        say(f"  {check.subject:<{width}}  {text}", label=label, colour=colour)
    for note in reply.notes:
        say(note)
    return reply.exit_status()
