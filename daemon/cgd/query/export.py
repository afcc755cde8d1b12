"""The graph as JSON Lines.

Invariant: equal graphs give equal bytes, whatever edits led to them.
"""

from collections.abc import Iterator

from cgd.store.read import export
from cgd.store.snapshot import Snapshot


def export_lines(snapshot: Snapshot) -> Iterator[bytes]:
    """Yield symbols, then edges, then open calls, each by file and line. Each record ends in a newline."""
    yield from export.symbol_lines(snapshot)
    yield from export.edge_lines(snapshot)
    yield from export.open_call_lines(snapshot)
