"""Show what the daemon sends.

Invariant: standard output gets the answer alone, as UTF-8 whatever the locale. Progress, remarks
and errors go to standard error.
"""

from __future__ import annotations

import json
import os
import sys

from cg.protocol.connection import Connection
from cg.protocol.errors import OperationError, UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from cg.cli.progress import Bars

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # What a shell reports for SIGINT and SIGPIPE.


def guarded(command: Callable[[], int]) -> int:
    """Run a command and return its exit status, with no traceback for what is no bug."""
    try:
        return command()
    except OperationError as error:
        return report(error)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits.
        return _PIPE_CLOSED


def relay(connection: Connection, order: dict[str, object]) -> int | None:
    """Send an order and print its answer. Return the exit status, or None if it was declined."""
    connection.send(json.dumps(order).encode())
    event = _past_progress(connection)
    while event["type"] not in ("answer", "failure", "declined"):
        if event["type"] == "lines":
            _print(event["text"])
        event = json.loads(connection.receive())
    if event["type"] == "declined":
        return None
    if event["type"] == "failure":
        raise (UsageError if event["is_usage"] else OperationError)(event["message"])
    for remark in event["remarks"]:
        print(remark, file=sys.stderr)
    if event["output"]:
        _print(event["output"] + "\n")
    return int(event["exit_status"])


def report(error: OperationError) -> int:
    """Print an error, and return the exit status for it."""
    print(f"Error: {printable(str(error))}", file=sys.stderr)
    return 2 if isinstance(error, UsageError) else 1


def say(text: str, *, label: str = "", colour: int | None = None) -> None:
    """Print text that was made here, after a label in one of the terminal's colours if the user wants colour."""
    if colour and sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        label = f"\x1b[{colour}m{label}\x1b[0m"
    _print(f"{label}{printable(text)}\n")


def printable(text: str) -> str:
    """Spell out what a terminal would obey, or could not show."""
    return "".join(each if each.isprintable() or each in "\n\t" else ascii(each)[1:-1] for each in text)


def _past_progress(connection: Connection) -> dict[str, Any]:
    """Show progress, on a terminal only, and return the first event of another kind."""
    bars: Bars | None = None
    try:
        while True:
            event: dict[str, Any] = json.loads(connection.receive())
            if event["type"] != "progress":
                return event
            if sys.stderr.isatty():
                from cg.cli import progress

                bars = bars or progress.Bars()
                bars.show(event["phase"], event["done"], event["total"])
    finally:
        if bars:
            bars.close()


def _print(text: str) -> None:
    try:
        # A buffer of our own: under PYTHONUNBUFFERED, sys.stdout drops what a short write leaves over.
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            output.write(text.encode())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OperationError(f"Cannot write the answer: {error.strerror}.") from error
