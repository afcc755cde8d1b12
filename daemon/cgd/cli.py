"""`cgd`: start, stop and look at the daemon. Only `start --foreground` imports the daemon itself."""

import json
import sys
import time

import click

from cg.cli.output import report
from cg.protocol import launch
from cg.protocol.connection import connect, connect_if_running
from cg.protocol.errors import OperationError
from cg.protocol.home import Home
from cg.protocol.version import VERSION


def main() -> None:
    try:
        cgd(prog_name="cgd")
    except OperationError as error:
        sys.exit(report(error))


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, message="%(prog)s %(version)s")
def cgd() -> None:
    """Control the daemon that keeps your code graphs.

    `cg` and `cg-mcp` start it when they need it. Its state is in ~/.codegraphd, or in $CG_HOME.
    """


@cgd.command()
@click.option("--foreground", is_flag=True, help="Be the daemon, until SIGTERM or Ctrl-C. For service managers.")
def start(foreground: bool) -> None:
    """Start the daemon, and return once it answers."""
    if foreground:
        from cgd.server.daemon import run

        run(Home())
    else:
        _start(Home())


@cgd.command()
def stop() -> None:
    """Stop the daemon, and return once it has ended."""
    click.echo("Stopped the daemon." if launch.stop(Home()) else "The daemon is not running.")


@cgd.command()
def restart() -> None:
    """Stop the daemon and start a new one. Editors stay connected."""
    home = Home()
    launch.stop(home)
    _start(home)


@cgd.command()
@click.option("--json", "as_json", is_flag=True, help="Answer in JSON.")
def status(as_json: bool) -> None:
    """Say whether the daemon is running. Exits with 1 if it is not."""
    home = Home()
    facts: dict[str, object] = {"running": False, "home": home.folder, "socket": home.socket(), "log": home.log}
    headline = "The daemon is not running. `cgd start`, or any question, starts it."
    if connection := connect_if_running(home):
        connection.close()
        welcome = connection.welcome
        facts |= {"running": True, **{name: welcome[name] for name in ("pid", "version", "started")}}
        since = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(welcome["started"]))
        headline = f"The daemon is running: version {welcome['version']}, pid {welcome['pid']}, since {since}."
    places = [f"{name:<7}{facts[name]}" for name in ("home", "socket", "log")]
    click.echo(json.dumps(facts) if as_json else "\n".join([headline, *places]))
    sys.exit(0 if connection else 1)


def _start(home: Home) -> None:
    with connect(home) as connection:
        click.echo(f"The daemon is running: version {connection.welcome['version']}, pid {connection.welcome['pid']}.")
