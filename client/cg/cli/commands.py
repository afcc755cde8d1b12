"""The whole of `cg`, in this process: help, usage errors, and starting the daemon."""

import click
import msgspec

from cg.cli import file_lists
from cg.cli.grammar import Performer, command_group
from cg.cli.output import relay
from cg.protocol.connection import connect
from cg.protocol.home import Home, working_folder
from cg.protocol.messages import Call
from cg.protocol.names import path_to_text
from cg.protocol.version import VERSION

_SPECIAL = {"affected": Performer(file_lists.perform, file_lists.OPTIONS)}


def run(words: list[str]) -> int:
    """Run a command line, and return its exit status."""
    cg = click.version_option(VERSION, message="%(prog)s %(version)s")(command_group(_perform, _SPECIAL))
    folder = path_to_text(working_folder())
    try:
        return int(cg.main(words, "cg", standalone_mode=False, obj=folder, help_option_names=["-h", "--help"]) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None


def _perform(call: Call) -> int | None:
    with connect(Home()) as connection:
        return relay(connection, msgspec.to_builtins(call))
