"""The daemon's HTTP side, as its clients see it: the request that turns it on, and the token that opens it.

Invariant: only the user can read the token's file, and whoever needs the token first makes it.
"""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from typing import Annotated

from msgspec import Meta

from cg.protocol.errors import OperationError
from cg.protocol.operation import Reply, Request

ADDRESS = "127.0.0.1"

_TOKEN = re.compile(rb"[\w-]{32,}")


class HttpReply(Reply, kw_only=True):
    url: str
    """Where it listens, or would."""
    listening: bool
    problem: str | None
    """Why it does not listen although it should."""
    link: str | None = None
    """Lets one browser in, once."""


class Http(Request[HttpReply]):
    """Say whether the daemon serves HTTP, or have it do so until it stops."""

    command = "http"
    reply = HttpReply
    example = "cg ui"
    read_only = False

    turn_on: Annotated[bool, Meta(description="Listen, or fail.")] = False
    link: Annotated[bool, Meta(description="Listen, and make a link to the dashboard.")] = False


def token_in(path: str) -> str:
    """Return the token that a file holds, after making the file if there is none."""
    try:
        if not os.path.exists(path):
            _make_token(path)
        with open(path, "rb") as file:
            is_private = not os.fstat(file.fileno()).st_mode & 0o077
            token = file.read().strip()
    except OSError as error:
        raise OperationError(f"Cannot keep the HTTP token in {path}: {error.strerror}.") from error
    if not is_private or not _TOKEN.fullmatch(token):
        fault = "holds no token" if is_private else "is open to other users"
        raise OperationError(f"{path} {fault}. Delete it to get a new one, and repeat any `cg install --http`.")
    return token.decode()


def _make_token(path: str) -> None:
    with tempfile.NamedTemporaryFile("w", dir=os.path.dirname(path)) as draft:  # Its mode is 0600.
        print(secrets.token_urlsafe(32), file=draft, flush=True)
        with suppress(FileExistsError):  # Another process was first, and its token counts.
            os.link(draft.name, path)
