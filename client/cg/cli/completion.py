"""Shell completion.

Invariant: pressing Tab never starts the daemon, prints no error, and offers no word that a shell
would read as anything but itself.
"""

import json
import os
import re
from collections.abc import Callable

import click
from click.shell_completion import CompletionItem, get_completion_class

from cg.cli.conventions import Command, completion_variable, json_option
from cg.cli.output import say
from cg.protocol.checkup import Complete
from cg.protocol.errors import OperationError
from cg.protocol.names import argument_to_text, path_to_os
from cg.protocol.parameters import Parameter

Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]

_SYMBOL_ARGUMENTS = {"symbol", "source", "target", "query"}
_PATH_PARAMETERS = {"project", "path", "file", "files"}
_PLAIN_WORD = re.compile(r"\w[\w.:-]*")


@click.command(cls=Command, example='eval "$(cg completion bash)"', params=[json_option()])
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str, as_json: bool) -> None:
    """Print the script that completes commands and symbols.

    Load it from your shell's start-up file. For fish: cg completion fish | source
    """
    writer, root = get_completion_class(shell), context.find_root()
    assert writer
    script = "\n".join(writer(root.command, {}, name, completion_variable(name)).source() for name in ("cg", "cgd"))
    say(json.dumps({"script": script}) if as_json or root.params["as_json"] else script)


def completer(parameter: Parameter) -> Completer | None:
    if parameter.positional and parameter.name in _SYMBOL_ARGUMENTS:
        return _symbols
    return files if parameter.name in _PATH_PARAMETERS else None


def files(context: click.Context, parameter: click.Parameter, start: str) -> list[CompletionItem]:
    return [CompletionItem(start, type="file")]


def _symbols(context: click.Context, parameter: click.Parameter, start: str) -> list[CompletionItem]:
    from cg.client import Client

    root = context.find_root()
    steps = (root.obj, root.params.get("folder"), context.params.get("project"))
    folder = os.path.join("", *(os.path.expanduser(step) for step in steps if isinstance(step, str)))
    try:
        names = Client(path_to_os(folder), start=False).ask(Complete(argument_to_text(start))).names
    except OperationError:
        return []
    return [CompletionItem(name) for name in names if _PLAIN_WORD.fullmatch(name)]
