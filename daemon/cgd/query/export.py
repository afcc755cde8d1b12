"""The graph as JSON Lines.

Invariant: equal graphs give equal bytes, whatever edits led to them.
"""

from collections.abc import Iterator

import msgspec

from cgd.query.routes import as_route
from cgd.store.read import export, routes
from cgd.store.snapshot import Snapshot


def export_lines(snapshot: Snapshot) -> Iterator[bytes]:
    """Yield symbols, edges, open calls and effects, each by file and line, and then routes, as whole lines."""
    yield from export.symbol_lines(snapshot)
    yield from export.edge_lines(snapshot)
    yield from export.open_call_lines(snapshot)
    yield from export.effect_lines(snapshot)
    for row in routes.everything(snapshot):
        yield msgspec.json.encode({"type": "route", **msgspec.structs.asdict(as_route(row))}) + b"\n"
