"""The whole of `cg`, in this process: help, usage errors, set-up, and starting the daemon."""

import click
import msgspec

from cg.cli import completion, file_lists, setup, ui
from cg.cli.conventions import run_group
from cg.cli.grammar import Performer, command_group
from cg.cli.output import relay
from cg.protocol.connection import connect
from cg.protocol.home import Home, working_folder
from cg.protocol.messages import Call
from cg.protocol.names import path_to_text

_SPECIAL = {"affected": Performer(file_lists.perform, file_lists.OPTIONS)}


def run(words: list[str]) -> int:
    """Run a command line, and return its exit status."""
    return run_group(whole_group(), words, path_to_text(working_folder()))


def whole_group() -> click.Group:
    """Return the operations' commands, and those that the daemon does not know and so declines."""
    cg = command_group(_perform, _SPECIAL)
    for command in (ui.ui, setup.install, setup.uninstall, setup.doctor, completion.completion):
        cg.add_command(command)
    return cg


def _perform(call: Call) -> int | None:
    with connect(Home()) as connection:
        return relay(connection, msgspec.to_builtins(call))
