"""The commands and options of `cg`, derived from the operations.

Invariant: parsing prints nothing and touches no file, so the daemon can do it on a client's behalf.
"""

import functools
import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import click

from cg.cli.completion import completer, files
from cg.cli.conventions import Command, Group, json_option
from cg.protocol.catalog import OPERATIONS
from cg.protocol.errors import UsageError
from cg.protocol.messages import Call
from cg.protocol.parameters import AnyRequest, Parameter, build_request, documentation, parameters, summary

_HELP = """Ask the code graph of your projects.

Start with `cg init` in a project's folder. Exit status: 0 answered, 1 failed, 2 wrong usage.
"""
_GROUPS = {"config": "Show and change settings.", "map": "See the notes that a local model takes on the project."}
_ELSEWHERE = {
    "cg": {"search": "cg query", "help": "cg --help"} | {name: f"cgd {name}" for name in ("start", "stop", "logs")},
    "config": {"get": "cg config show", "list": "cg config show"},
}
"""By group, the commands that people try, and those that they mean."""
_METAVARS = {"project": "PATH", "since": "REF", "only": "NAME,...", "by": "GROUPING"}
_SCALE = ("low", "medium", "high")


class Performer(NamedTuple):
    """Carries out a call, given the values of the options that concern only the client's side of it."""

    perform: Callable[..., object]
    options: Sequence[click.Option] = ()


class _Command(Command):
    """Adds to the help what click leaves out: what the arguments mean."""

    def __init__(self, operation: type[AnyRequest], performer: Performer) -> None:
        self._operation = operation
        self._performer = performer
        super().__init__(
            operation.command.rpartition(" ")[2],
            params=[
                *(_click_parameter(each) for each in parameters(operation) if each.option),
                *performer.options,
                json_option(),
            ],
            example=operation.example,
            callback=self._perform,
            help=documentation(operation),
            short_help=summary(operation).partition(". ")[0].removesuffix(".") + ".",
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if arguments := [(metavar(each), each.description) for each in parameters(self._operation) if each.positional]:
            with formatter.section("Arguments"):
                formatter.write_dl(arguments)
        super().format_options(ctx, formatter)

    def _perform(self, **values: Any) -> object:
        own = {str(option.name): values.pop(str(option.name)) for option in self._performer.options}
        return self._performer.perform(self._call(**values), **own)

    def _call(self, as_json: bool, **arguments: Any) -> Call:
        context = click.get_current_context()
        shared = context.find_root().params
        if shared["folder"] and not arguments.get("project"):
            arguments["project"] = "."
        arguments = {name: value for name, value in arguments.items() if value not in (None, ())}
        try:
            build_request(self._operation, arguments)
        except UsageError as error:
            raise click.UsageError(self._in_own_words(str(error)), context) from error
        return Call(
            command=self._operation.command,
            arguments=arguments,
            folder=os.path.join(context.obj, shared["folder"] or ""),
            form="json" if as_json or shared["as_json"] else "text",
        )

    def _in_own_words(self, problem: str) -> str:
        """Name the option that a problem is with as it is typed, and not as a tool's argument."""
        found = re.match(r"(.*) - at `(\w+)`", problem)
        for each in parameters(self._operation):
            if found and each.name == found[2]:
                name = metavar(each) if each.positional else option_name(each)
                return f"Invalid value for '{name}': {found[1]}."
        return problem


def command_group(perform: Callable[[Call], object], special: Mapping[str, Performer]) -> click.Group:
    """Build `cg`. Its context's `obj` is the current folder, and a command returns what `perform` does."""
    options: list[click.Parameter] = [
        click.Option(
            ["-C", "folder"],
            metavar="PATH",
            shell_complete=files,
            help="Act as if started in PATH, on the workspace there.",
        ),
        click.Option(["--json", "as_json"], is_flag=True, hidden=True),
    ]
    cg = Group("cg", params=options, help=_HELP, elsewhere=_ELSEWHERE["cg"])
    groups = {"": cg} | {
        name: Group(name, help=about, elsewhere=_ELSEWHERE.get(name)) for name, about in _GROUPS.items()
    }
    for operation in OPERATIONS:
        group = groups[operation.command.rpartition(" ")[0]]
        group.add_command(_Command(operation, special.get(operation.command, Performer(perform))))
        if group is not cg:
            cg.add_command(group)
    return cg


def parse(words: list[str], folder: str) -> Call | None:
    """Return the call that a command line stands for, or None if it is anything but a plain one."""
    group = _parser()
    try:
        with group.make_context("cg", list(words), obj=folder, help_option_names=[]) as context:
            call: Call = group.invoke(context)
            return call
    except click.ClickException:
        return None


@functools.cache
def _parser() -> click.Group:
    return command_group(lambda call: call, {})


def metavar(parameter: Parameter) -> str:
    return "N" if parameter.scalar is int else _METAVARS.get(parameter.name, parameter.name.upper())


def choices(parameter: Parameter) -> list[object]:
    """Return them by name, or in their own order if they are a scale."""
    return list(_SCALE if set(parameter.choices) == set(_SCALE) else parameter.choices)


def argument_usage(parameter: Parameter) -> str:
    name = metavar(parameter) + "..." * parameter.repeated
    return name if parameter.required else f"[{name}]"


def option_name(parameter: Parameter) -> str:
    """A switch that is on by default is spelt `--name/--no-name`."""
    name = parameter.option
    return f"--{name}/--no-{name}" if parameter.default is True else f"--{name}"


def _click_parameter(parameter: Parameter) -> click.Parameter:
    kind = click.Choice(choices(parameter)) if parameter.choices else parameter.scalar
    if parameter.positional:
        return click.Argument(
            [parameter.name],
            type=kind,
            required=parameter.required,
            nargs=-1 if parameter.repeated else 1,
            metavar=argument_usage(parameter),
            shell_complete=completer(parameter),
        )
    names = [option_name(parameter), parameter.name]
    if parameter.scalar is bool:
        return click.Option(names, is_flag=True, default=parameter.default, help=parameter.description)
    default = f"  [default: {parameter.telling_default}]" if parameter.telling_default else ""
    return click.Option(
        names,
        type=kind,
        required=parameter.required,
        multiple=parameter.repeated,
        metavar=None if parameter.choices else metavar(parameter),
        help=parameter.description + default,
        shell_complete=completer(parameter),
    )
