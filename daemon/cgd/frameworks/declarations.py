"""What one file says about routes.

Invariant: a declaration has no line and no row id, so an edit that only moves code leaves it equal.
A router is named by a *key*, which all files that reach it spell alike. What is declared on a key
counts only if a `Router` leads there; so rules may declare on what only might be a router.
Paths are patterns: see `patterns`.
"""

from typing import Final

import msgspec

ANY: Final = "ANY"
EVERY_ROOT: Final = "*"
"""The key of what is declared on all of a framework's applications."""
VERBS: Final = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE")


class _Declaration(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, tag=True):
    router: str


class Router(_Declaration, frozen=True):
    """It is a router. If nothing mounts it, it is served at `/` if it `is_root`, and else at an unknown prefix."""

    is_root: bool = False


class Prefix(_Declaration, frozen=True):
    """The router's own prefix. With several, it is served under each."""

    path: str


class Mount(_Declaration, frozen=True):
    child: str
    path: str = ""
    middleware: tuple[str, ...] = ()
    replaces_prefix: bool = False
    """The path stands in place of the child's own prefix."""
    is_same: bool = False
    """The child is the router under another name, so its middleware applies to the router's other routes too."""
    source: str = ""
    """As for `Use`."""


class Use(_Declaration, frozen=True):
    """Middleware for what the router serves under a path. Each is a symbol's id, or else a name as written."""

    middleware: tuple[str, ...]
    path: str = ""
    method: str = ANY
    is_ordered: bool = False
    """It does not apply to what its file declares before it."""
    is_early: bool = False
    """It runs before the other middleware, even that of outer routers."""
    is_exact: bool = False
    """It does not apply below the path."""
    wraps: bool = False
    """It runs before what was added to the router earlier. If `is_ordered`, it applies to that and nothing later."""
    source: str = ""
    """The function that it is declared in, if it is ordered only among what that function declares."""


class Filter(_Declaration, frozen=True):
    """Middleware that a controller, whose key is `router`, puts before its actions and those of its heirs."""

    name: str
    label: str = ""
    only: tuple[str, ...] | None = None
    excepted: tuple[str, ...] = ()
    skips: bool = False
    """It takes an earlier filter of that name away."""
    is_first: bool = False


class Action(msgspec.Struct, frozen=True, array_like=True):
    name: str
    controllers: tuple[str, ...]
    """The keys of its controller's ancestors and of that itself, in the order in which their filters are added."""


class Setting(_Declaration, frozen=True):
    """A value for `Framework.finish`, which holds for all under the router unless an inner one sets it."""

    name: str
    values: tuple[str, ...]


class Endpoint(_Declaration, frozen=True):
    method: str
    path: str
    handler: str | None
    middleware: tuple[str, ...] = ()
    source: str = ""
    """The id of the symbol that it is declared in."""
    action: Action | None = None


Declaration = Router | Prefix | Mount | Use | Filter | Setting | Endpoint
Plan = dict[str, list[Declaration]]
"""One file's declarations in the order written, by framework."""
Lines = tuple[int, int, int]
"""Where an endpoint is declared, and the first and last line of a handler that is written in place, or 0."""
