"""`cg ui`: open the dashboard. It runs in the client, which has the user's screen."""

import json
import os
import sys
from typing import Any

import click
import msgspec

from cg.cli.conventions import Command, json_option
from cg.cli.output import say
from cg.cli.setup import project_option, with_shared
from cg.client import Client
from cg.protocol.http import Http

_SIGNS_OF_A_SCREEN = ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")


@click.command(cls=Command, example="cg ui", params=[project_option(), json_option()])
@click.option("--print", "only_print", is_flag=True, help="Only print the link.")
def ui(only_print: bool, **options: Any) -> None:
    """Open the dashboard in your browser.

    It turns HTTP on, until the daemon stops. The link lets one browser in, once, within ten minutes.
    """
    options = with_shared(**options)
    reply = Client(options["folder"]).ask(Http(link=True))
    if options["as_json"]:
        say(json.dumps(msgspec.to_builtins(reply)))
    elif only_print or not _open(str(reply.link)):
        say(str(reply.link))
    else:
        say(f"Opened {reply.url} in your browser. `cg ui --print` gives a link instead.")


def _open(link: str) -> bool:
    import webbrowser

    # Without a screen, Python would choose a browser for the terminal, which runs no scripts.
    has_screen = sys.platform == "darwin" or any(map(os.environ.get, _SIGNS_OF_A_SCREEN))
    return has_screen and webbrowser.open(link)
