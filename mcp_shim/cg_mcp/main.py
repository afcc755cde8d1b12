"""`cg-mcp`: what an editor starts.

Invariant: it imports only light parts of the standard library and of `cg.protocol`, since every
editor window starts one and keeps it. Standard output carries protocol lines and nothing else.
"""

import getopt
import os
import signal
import sys

from cg.protocol.errors import UsageError
from cg.protocol.home import Home, working_folder
from cg.protocol.names import path_to_text
from cg.protocol.version import VERSION
from cg_mcp.relay import Relay

USAGE = """Usage: cg-mcp [--project PATH] [--tools NAME,...]

  Serve the code graph to an editor, as an MCP server on standard input and output.

Options:
  --project PATH    A path in the workspace to serve.  [default: the current folder]
  --tools NAME,...  The toolsets to offer.  [default: graph]
  --version         Show the version and exit.
  -h, --help        Show this message and exit."""


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        options = _options(sys.argv[1:])
        if options.keys() & {"-h", "--help"}:
            print(USAGE)
        elif "--version" in options:
            print(f"cg-mcp {VERSION}")
        else:
            folder = os.path.join(working_folder(), os.path.expanduser(options.get("--project", "")))
            toolsets = [name.strip() for name in options.get("--tools", "graph").split(",")]
            places = {"folder": path_to_text(folder), "started_in": path_to_text(working_folder())}
            Relay(Home(), {**places, "toolsets": toolsets}).run()
    except UsageError as error:
        print(f"Error: {error}\nTry 'cg-mcp --help' for help.", file=sys.stderr)
        return 2
    except BrokenPipeError:
        pass  # The editor has gone.
    return 0


def _options(words: list[str]) -> dict[str, str]:
    try:
        options, rest = getopt.gnu_getopt(words, "h", ["project=", "tools=", "help", "version"])
    except getopt.GetoptError as error:
        raise UsageError(f"{error}.") from error
    if rest:
        raise UsageError(f"Unexpected argument {rest[0]!r}. To name a workspace, use --project.")
    return dict(options)
