"""`cg`: the command line.

Invariant: a plain command, with the daemon running, imports neither the parser nor msgspec, which
take several times as long as the answer. Its words go to the daemon, which parses them with the
same `grammar`. Whatever the daemon declines (help, mistakes) is parsed here after all.
"""

import os
import sys

from cg.cli.output import relay, report
from cg.protocol.connection import connect_if_running
from cg.protocol.errors import OperationError
from cg.protocol.home import Home, working_folder
from cg.protocol.names import argument_to_text, path_to_text

_NEEDS_NO_DAEMON = {"-h", "--help", "--version"}
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # What a shell reports for SIGINT and SIGPIPE.


def main() -> int:
    words = [argument_to_text(word) for word in sys.argv[1:]]
    try:
        exit_status = _through_daemon(words)
        if exit_status is None:
            from cg.cli.commands import run

            exit_status = run(words)
        return exit_status
    except OperationError as error:
        return report(error)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits.
        return _PIPE_CLOSED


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
