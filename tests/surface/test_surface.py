"""Nothing that a release has offered may go or change. Additions pass.

`RECORD_SURFACE=1 pytest tests/surface` adds what is new to `pinned/`, and never takes a line out.
"""

import inspect
import json
import os
import re
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import click
import msgspec
import pytest

import cg.client
from cg.cli.commands import whole_group
from cg.protocol.catalog import MAP_TOOLS, OPERATIONS, TOOLS, TOOLSETS
from cg.protocol.checkup import Checkup
from cg.protocol.detectors import DETECTORS, OTHER_NAMES
from cg.protocol.intel import NotFound, RouteNotFound
from cgd.cli import cgd
from cgd.languages import all_languages
from cgd.server.http import api, dashboard, mcp
from cgd.workspace.settings.schema import SETTINGS, Settings
from manual.shop import make_shop
from support.daemon import Daemon, write_files
from support.editor import Editor
from surface import promises

PINNED = Path(__file__).with_name("pinned")


@pytest.fixture(scope="module")
def user():
    with Daemon() as daemon:
        daemon.start()
        daemon.shop = make_shop(daemon.scratch / "shop")
        daemon.client(daemon.shop).init()
        daemon.client().config_set("editors_see_others", "true")  # So that the tools offer `all`.
        yield daemon


def commands(user):
    yield from promises.of_command(whole_group(), "cg")
    yield from promises.of_command(cgd, "cgd")
    for program in ("cg", "cgd", "cg-mcp"):
        usage = user.run(program, "--help").stdout.partition("Options:")[2].partition("Commands:")[0]
        yield from (f"{program} offers {option}" for option in re.findall(r"(?<!\S)--?[a-zA-Z]+", usage))


def tools(user):
    with Editor(user, "--tools", ",".join(TOOLSETS), cwd=user.shop) as editor:
        editor.initialize()
        for tool in editor.request("tools/list")["result"]["tools"]:
            yield from promises.of_tool(tool)
            yield f"{tool['name']} is in the toolset {TOOLS[tool['name']].toolset}"
        yield from (f"prompt {each['name']}" for each in editor.request("prompts/list")["result"]["prompts"])


def replies(user):
    answering = {f"cg {each.command}": each.reply for each in OPERATIONS} | {"cg doctor": Checkup.reply}
    answering |= {name: each.reply for name, each in TOOLS.items() if each not in OPERATIONS}
    yield from (f"{name} answers with {reply.__name__}" for name, reply in answering.items())
    for reply in {*answering.values(), NotFound, RouteNotFound}:
        yield from promises.of_reply(reply)


def records(user):
    """The JSON that no reply declares, from real answers."""
    client = user.client(user.shop)
    for record in client.export():
        yield from promises.of_sample(record, f"export {record['type']}")
        if record["type"] == "edge":
            yield f"export edge.kind may be {record['kind']}"
    with closing(client.watch()) as batches:
        yield from promises.of_sample(next(batches), "watch")
        write_files(user.shop, {"src/new.py": "def new(): ...\n"})
        yield from promises.of_sample(next(batches), "watch")
    yield from promises.of_sample(json.loads(user.cgd("status", "--json").stdout), "cgd status")
    planned = user.cg("install", "--print", "--json", "--target", "claude", cwd=user.shop)
    yield from promises.of_sample(json.loads(planned.stdout), "cg install")


def http(user):
    for route in [mcp.ROUTE, *api.ROUTES, *dashboard.routes(SimpleNamespace(respond=lambda request: None))]:
        if not route.path.startswith(("/ui/", "/static")):  # These are the dashboard's own.
            yield from (f"{method} {route.path}" for method in route.methods or ["ANY"] if method != "HEAD")


def python(user):
    yield from (f"cg.client.{name}" for name in cg.client.__all__)
    yield from promises.of_signature(cg.client.Client, "Client")
    for name, method in inspect.getmembers(cg.client.Client, inspect.isfunction):
        if operation := inspect.getclosurevars(method).nonlocals.get("operation"):
            yield f"Client.{name} takes the arguments of {operation.__name__}"
        elif not name.startswith("_"):
            yield from promises.of_signature(method, f"Client.{name}")
    for operation in {*OPERATIONS, *MAP_TOOLS}:
        yield f"{operation.__name__} is in {operation.__module__}"
        yield from promises.of_request(operation, operation.__name__)


def settings(user):
    defaults = {field.name: field.default for field in msgspec.structs.fields(Settings)}
    for setting in SETTINGS.values():
        yield from promises.of_setting(setting, defaults[setting.field])
    yield from (f"language {name}" for name in all_languages())
    yield from (f"detector {name}" for name in [*DETECTORS, *OTHER_NAMES])


@pytest.mark.parametrize("area", [commands, tools, replies, records, http, python, settings])
def test_all_that_is_pinned_is_still_offered(area, user):
    file, offered = PINNED / f"{area.__name__}.txt", set(area(user))
    if os.environ.get("RECORD_SURFACE"):
        earlier = file.read_text().splitlines() if file.exists() else []
        file.write_text("".join(f"{line}\n" for line in sorted(offered.union(earlier))))
    pinned = set(file.read_text().splitlines())
    assert pinned
    assert not pinned - offered, "\n".join(["Users rely on these:", *sorted(pinned - offered)])


@pytest.mark.parametrize(
    ("parameters", "breaks"),
    [
        ([click.Option(["--by"], type=click.Choice(["a", "b", "c"])), click.Option(["--new"])], False),
        ([click.Option(["--by"], type=click.Choice(["a", "b"])), click.Option(["--new"], required=True)], True),
        ([click.Option(["--by"], type=click.Choice(["a", "b"]), default="a")], True),
        ([click.Option(["--by"], type=click.Choice(["a"]))], True),
        ([click.Option(["--on"], type=click.Choice(["a", "b"]))], True),
    ],
)
def test_only_a_break_takes_a_line_away(parameters, breaks):
    before = [click.Option(["--by"], type=click.Choice(["a", "b"]))]
    old, new = (set(promises.of_command(click.Command("x", params=each), "x")) for each in (before, parameters))
    assert bool(old - new) == breaks
