"""`cgd`: start, stop, install and look at the daemon. Only `start --foreground` imports the daemon itself."""

import json
import os
import sys
import time
from contextlib import suppress
from typing import Any

import click

from cg.cli.conventions import Group, json_option, run_group
from cg.cli.output import guarded, say
from cg.protocol import launch
from cg.protocol.connection import Connection, connect, connect_if_running
from cg.protocol.errors import OperationError
from cg.protocol.home import Home
from cg.protocol.managers import manager_of
from cgd import logs as log_file


def main() -> None:
    sys.exit(guarded(lambda: run_group(cgd, sys.argv[1:])))


@click.group(cls=Group)
def cgd() -> None:
    """Control the daemon that keeps your code graphs.

    `cg` and `cg-mcp` start it when they need it. Its state is in ~/.codegraphd, or in $CG_HOME.
    """


@cgd.command(example="cgd start")
@click.option("--foreground", is_flag=True, help="Be the daemon, until SIGTERM or Ctrl-C. For service managers.")
@click.option("--http", is_flag=True, help="Serve the dashboard, the API and MCP on 127.0.0.1, until the daemon stops.")
def start(foreground: bool, http: bool) -> None:
    """Start the daemon, and return once it answers."""
    if foreground:
        from cgd.server.daemon import run

        home = Home()
        os.environ["CG_HOME"] = home.folder  # It may have been relative, and children run in another folder.
        run(home, http=http)
    else:
        _start(Home(), http=http)


@cgd.command(example="cgd stop")
def stop() -> None:
    """Stop the daemon, and return once it has ended."""
    say("Stopped the daemon." if launch.stop(Home()) else "The daemon is not running.")


@cgd.command(example="cgd restart")
def restart() -> None:
    """Stop the daemon and start a new one. Editors stay connected."""
    home, http = Home(), False
    with suppress(OperationError):  # A daemon that does not answer needs a restart all the more.
        if connection := connect_if_running(home):
            with connection:
                http = _http(connection).get("listening", False)
    launch.stop(home)
    _start(home, http=http)


@cgd.command(example="cgd status --json", params=[json_option()])
def status(as_json: bool) -> int:
    """Say whether the daemon is running. Exits with 1 if it is not."""
    home = Home()
    manager = manager_of(home)
    places = {"home": home.folder, "socket": home.socket(), "log": home.log}
    facts: dict[str, object] = {"running": False, **places, "service": None, "http": None}
    if manager.is_installed:
        facts["service"] = places["service"] = manager.files[0]
    headline = "The daemon is not running. `cgd start`, or any question, starts it."
    if connection := connect_if_running(home):
        with connection:
            if (http := _http(connection)).get("listening"):
                facts["http"] = places["http"] = http["url"]
        welcome = connection.welcome
        facts |= {"running": True, **{name: welcome[name] for name in ("pid", "version", "started")}}
        since = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(welcome["started"]))
        headline = f"The daemon is running: version {welcome['version']}, pid {welcome['pid']}, since {since}."
    say(json.dumps(facts) if as_json else "\n".join([headline, *(f"{name:<8}{path}" for name, path in places.items())]))
    return 0 if connection else 1


@cgd.command(example="cgd logs -f")
@click.option("-f", "--follow", is_flag=True, help="Go on printing new lines, until Ctrl-C.")
@click.option("-n", "--lines", type=click.IntRange(0), default=100, show_default=True, help="How many to begin with.")
def logs(follow: bool, lines: int) -> None:
    """Print the end of the daemon's log."""
    for line in log_file.lines(Home().log, lines, follow=follow):
        say(line)


@cgd.command(example="cgd install")
@click.option("--print", "only_print", is_flag=True, help="Only print the service's files.")
def install(only_print: bool) -> None:
    """Have the daemon started at login, and again if it fails.

    This installs a systemd user service or a launchd agent for the current CG_HOME, and starts it in
    place of a daemon that is running.
    """
    from cg.setup import service

    manager = manager_of(Home())
    if only_print:
        files = service.service_files(manager)
        say("\n".join(f"# {path}\n{text}" if len(files) > 1 else text for path, text in files.items()).rstrip())
        return
    service.install(manager)
    say(f"Installed {manager.files[0]}.")
    _start(manager.home)


@cgd.command(example="cgd uninstall")
def uninstall() -> None:
    """Stop and remove the login service. Indexes and settings stay."""
    from cg.setup import service

    manager = manager_of(Home())
    if service.uninstall(manager):
        say("Removed the login service. The daemon now starts on demand.")
    else:
        say(f"No login service is installed for {manager.home.folder}.")


def _start(home: Home, *, http: bool = False) -> None:
    with connect(home) as connection:
        say(f"The daemon is running: version {connection.welcome['version']}, pid {connection.welcome['pid']}.")
        state = _http(connection, turn_on=http)
    if state.get("listening"):
        say(f"It listens on {state['url']}. `cg ui` opens the dashboard.")
    elif state.get("problem"):
        say(state["problem"])


def _http(connection: Connection, *, turn_on: bool = False) -> dict[str, Any]:
    """Return an `HttpReply`'s fields, without the cost of importing it. An older daemon gives none."""
    connection.send(
        json.dumps({"type": "call", "command": "http", "arguments": {"turn_on": turn_on}, "folder": "/"}).encode()
    )
    event = json.loads(connection.receive())
    if event["type"] == "failure" and turn_on:
        raise OperationError(event["message"])
    return dict(json.loads(event.get("output", "{}")))
