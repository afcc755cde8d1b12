"""What a question about all workspaces adds to a request and to its reply.

Invariant: these are `--json` formats, so a field may be added but never renamed or removed. Without
`all`, a reply has none of them.
"""

from typing import Annotated

from msgspec import Meta, Struct

Everywhere = Annotated[bool, Meta(description="Ask all workspaces.")]


class Crossing(Struct, frozen=True, kw_only=True):
    """Marks a link from one workspace into a package that another publishes."""

    user: str
    publisher: str
    """A workspace's name, as is `user`."""
    package: str | None
    """Null if the link leads to a file that is in no package which a workspace asks for."""
    version: str | None
    """What the user's manifest asks for, as written; null if it gets the package only through another."""


class Across(Struct, kw_only=True):
    """Every path and id in the reply begins with a workspace's name and `/`."""

    workspaces: dict[str, str]
    """The folder of each workspace that the reply names."""
    crossings: list[Crossing]
    """Those that the reply's items have, each once."""
    asked: int
    left_out: list[str]
    """The folders of the workspaces that could not be asked. The notes say why."""
