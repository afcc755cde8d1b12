"""`cg affected` in a pipeline: names in from git, names out to a test runner.

Invariant: with `--quiet`, standard output holds nothing but names, in the bytes that they have on
disk. What the answer lacks goes to standard error.
"""

import codecs
import re
import sys

import click
import msgspec

from cg.cli.output import relay
from cg.client import Client
from cg.protocol.connection import connect
from cg.protocol.home import Home
from cg.protocol.messages import Call
from cg.protocol.names import path_to_os, path_to_text
from cg.protocol.reviewing import Affected, AffectedReply

_QUOTED = re.compile(rb'"(?:[^\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*"')

OPTIONS = [
    click.Option(["--stdin"], is_flag=True, help="Read the files from standard input."),
    click.Option(["-q", "--quiet"], is_flag=True, help="Print only the test files' names."),
    click.Option(["-z", "nul"], is_flag=True, help="With --quiet, end each name with NUL, for `xargs -0`."),
]


def perform(call: Call, *, stdin: bool, quiet: bool, nul: bool) -> int | None:
    """Run `affected` with the values of `OPTIONS`, and return the exit status."""
    if quiet and call.form == "json":
        raise click.UsageError("Choose one of --quiet and --json.")
    if stdin:
        given = msgspec.convert(call.arguments.get("files", ()), list[str])
        call.arguments["files"] = given + read_names(sys.stdin.buffer.read() if sys.stdin else b"")
    if quiet:
        request = msgspec.convert(call.arguments, Affected)
        _print_names(Client(path_to_os(call.folder)).ask(request), b"\0" if nul else b"\n")
        return 0
    with connect(Home()) as connection:
        return relay(connection, msgspec.to_builtins(call))


def read_names(listing: bytes) -> list[str]:
    """Read names that end in NUL, or else lines, of which git puts the unusual ones in quotes."""
    if listing.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # As PowerShell's `>` saves it.
        listing = listing.decode("utf-16", errors="replace").encode()
    if b"\0" in listing:
        names = listing.split(b"\0")
    else:
        names = [_unquoted(line) for line in listing.removeprefix(codecs.BOM_UTF8).splitlines()]
    return [path_to_text(name.decode(errors="surrogateescape")) for name in names if name.strip()]


def _unquoted(line: bytes) -> bytes:
    if not _QUOTED.fullmatch(line):
        return line
    return line[1:-1].decode("unicode_escape").encode("latin-1")  # Git's escapes are C's, one for each byte.


def _on_disk(file: str, reply: AffectedReply) -> str:
    """With `--all`, a workspace's folder stands for its name, which means nothing to a test runner."""
    if not reply.across:
        return file
    workspace, _, inside = file.partition("/")
    return f"{reply.across.workspaces[workspace]}/{inside}"


def _print_names(reply: AffectedReply, end: bytes) -> None:
    remarks = [*reply.notes, *(f"Cannot judge {each.file}: {each.reason}." for each in reply.unjudged)]
    for remark in remarks:
        print(remark if remark.isprintable() else ascii(remark)[1:-1], file=sys.stderr)
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        for file in reply.files:
            name = path_to_os(_on_disk(file, reply))
            if output.isatty() and not name.isprintable():
                name = ascii(name)
            name = f"./{name}" if name.startswith("-") else name  # Never a runner's option.
            output.write(name.encode(errors="surrogateescape") + end)
