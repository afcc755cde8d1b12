"""The whole graph as lines of JSON.

SQLite writes the JSON, and sorts one file's records at a time, so an export is quick and needs
little memory.
"""

from collections.abc import Iterator

from cgd.store.read.rows import JOIN_SYMBOLS
from cgd.store.schema import SLOT_BITS, EdgeKind
from cgd.store.snapshot import Snapshot


def _public_id(file: str, symbol: str) -> str:
    return f"iif({symbol}.local_id = '', {file}.path, {file}.path || '#' || {symbol}.local_id)"


def _lines(snapshot: Snapshot, fields: str, joins: str, order: str) -> Iterator[bytes]:
    rows = snapshot.connection.execute(
        f"SELECT CAST(json_object({fields}) || char(10) AS BLOB) FROM files f {JOIN_SYMBOLS} {joins}"
        f" ORDER BY f.path, {order}"
    )
    return (line for (line,) in rows)


def symbol_lines(snapshot: Snapshot) -> Iterator[bytes]:
    fields = f"""
        'type', 'symbol', 'id', {_public_id("f", "s")}, 'file', f.path, 'name', s.name, 'container', s.container,
        'kind', s.kind, 'start_line', s.start_line, 'end_line', s.end_line, 'language', f.language,
        'signature', s.signature, 'doc', s.doc
    """
    return _lines(snapshot, fields, "", "s.start_line, s.local_id")


def edge_lines(snapshot: Snapshot) -> Iterator[bytes]:
    kinds = " ".join(f"WHEN {kind.value} THEN '{kind.name.lower()}'" for kind in EdgeKind)
    fields = f"""
        'type', 'edge', 'kind', CASE e.kind {kinds} END, 'source', {_public_id("f", "s")},
        'target', {_public_id("tf", "t")}, 'line', e.line
    """
    joins = f"""
        CROSS JOIN edges e ON e.source = s.id CROSS JOIN symbols t ON t.id = e.target
        CROSS JOIN files tf ON tf.id = t.id >> {SLOT_BITS}
    """
    return _lines(snapshot, fields, joins, "e.line, e.place, e.kind, s.local_id, tf.path, t.local_id")


def open_call_lines(snapshot: Snapshot) -> Iterator[bytes]:
    fields = f"'type', 'open_call', 'source', {_public_id('f', 's')}, 'name', o.name, 'line', o.line"
    return _lines(snapshot, fields, "CROSS JOIN open_calls o ON o.source = s.id", "o.line, o.place, s.local_id, o.name")


def effect_lines(snapshot: Snapshot) -> Iterator[bytes]:
    fields = f"""
        'type', 'effect', 'source', {_public_id("f", "s")}, 'line', e.line, 'kind', e.kind, 'action', e.action,
        'model', e.model, 'model_id', e.model_id, 'call', e.name
    """
    return _lines(snapshot, fields, "CROSS JOIN effects e ON e.source = s.id", "e.line, e.place")
