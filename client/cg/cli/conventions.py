"""What the commands of `cg` and `cgd` have in common: an example in each help, and how they end."""

import os
from collections.abc import Mapping
from typing import Any

import click
from click.shell_completion import shell_complete

from cg.protocol.version import VERSION


class Command(click.Command):
    def __init__(self, *args: Any, example: str, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.example = example

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write_text(self.example)


class Group(click.Group):
    """Lists its commands in the order in which they were added."""

    command_class = Command

    def __init__(self, *args: Any, elsewhere: Mapping[str, str] | None = None, **settings: Any) -> None:
        """`elsewhere` has the right command for each wrong one that is a natural guess."""
        super().__init__(*args, **settings)
        self._elsewhere = elsewhere or {}

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in self._elsewhere and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}. Did you mean `{self._elsewhere[args[0]]}`?")
        return super().resolve_command(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def json_option() -> click.Option:
    return click.Option(["--json", "as_json"], is_flag=True, help="Answer in JSON.")


def run_group(group: click.Group, words: list[str], obj: object = None) -> int:
    """Run a command line and return its exit status.

    Unlike click's own `main`, this leaves Ctrl-C and a closed pipe to `output.guarded`.
    """
    group, name = click.version_option(VERSION, message="%(prog)s %(version)s")(group), str(group.name)
    settings: dict[str, Any] = {"obj": obj, "help_option_names": ["-h", "--help"]}
    if not words and (instruction := os.environ.get(variable := completion_variable(name))):
        return shell_complete(group, settings, name, variable, instruction)
    try:
        with group.make_context(name, words, **settings) as context:
            return int(group.invoke(context) or 0)
    except click.exceptions.Exit as ending:
        return ending.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None


def completion_variable(program: str) -> str:
    """Return the variable through which a shell asks for completions."""
    return f"_{program.upper()}_COMPLETE"
