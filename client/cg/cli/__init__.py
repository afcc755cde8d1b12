"""`cg`: the command line.

Invariant: a plain command, with the daemon running, imports neither the parser nor msgspec, which
take several times as long as the answer. Its words go to the daemon, which parses them with the
same `grammar`. Whatever the daemon declines (help, mistakes, set-up) is parsed here after all.
"""

import sys

from cg.cli.output import guarded, relay
from cg.protocol.connection import connect_if_running
from cg.protocol.home import Home, working_folder
from cg.protocol.names import argument_to_text, path_to_text

_NEEDS_NO_DAEMON = {"-h", "--help", "--version"}


def main() -> int:
    return guarded(_run)


def _run() -> int:
    words = [argument_to_text(word) for word in sys.argv[1:]]
    exit_status = _through_daemon(words)
    if exit_status is None:
        from cg.cli.commands import run

        return run(words)
    return exit_status


def _through_daemon(words: list[str]) -> int | None:
    if not words or _NEEDS_NO_DAEMON.intersection(words):
        return None
    connection = connect_if_running(Home())
    if connection is None:
        return None
    with connection:
        if connection.is_outdated:
            return None
        return relay(connection, {"type": "command_line", "words": words, "folder": path_to_text(working_folder())})
