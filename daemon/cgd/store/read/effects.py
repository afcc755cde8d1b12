"""Reading the effects of calls, and the roles that linking found."""

from collections.abc import Iterable
from typing import NamedTuple

from cgd.store.read.rows import JOIN_FILE, SYMBOL_COLUMNS, SymbolRow, as_list
from cgd.store.schema import SLOT_BITS, SLOT_MASK
from cgd.store.snapshot import Snapshot

_IN_FILE = f"BETWEEN asked.value AND asked.value + {SLOT_MASK}"


class EffectRow(NamedTuple):
    line: int
    turn: int
    """It comes before the edge of its line that has this place."""
    kind: str
    action: str
    model: str | None
    model_id: str | None
    name: str
    source: SymbolRow


class RoleRow(NamedTuple):
    role: str
    evidence: str
    symbol: SymbolRow


def _effects(snapshot: Snapshot, tables: str, value: str) -> list[EffectRow]:
    rows = snapshot.connection.execute(
        f"SELECT e.line, e.turn, e.kind, e.action, e.model, e.model_id, e.name, {SYMBOL_COLUMNS} FROM {tables}"
        f" CROSS JOIN symbols s ON s.id = e.source {JOIN_FILE} ORDER BY f.path, e.line, e.place",
        (value,),
    )
    return [EffectRow._make((*row[:7], SymbolRow._make(row[7:]))) for row in rows]


def made_by(snapshot: Snapshot, keys: Iterable[int]) -> list[EffectRow]:
    return _effects(snapshot, "json_each(?) asked CROSS JOIN effects e ON e.source = asked.value", as_list(set(keys)))


def in_files(snapshot: Snapshot, file_keys: Iterable[int]) -> list[EffectRow]:
    return _effects(
        snapshot, f"json_each(?) asked CROSS JOIN effects e ON e.source {_IN_FILE}", as_list(set(file_keys))
    )


def on_model(snapshot: Snapshot, model_id: str) -> list[EffectRow]:
    return _effects(snapshot, "(SELECT * FROM effects WHERE model_id = ?) e", model_id)


def tally(snapshot: Snapshot) -> dict[str, int]:
    """Count the effects outside tests, by kind and action."""
    rows = snapshot.connection.execute(
        f"SELECT kind || ' ' || action, count(*) FROM effects CROSS JOIN files f ON f.id = source >> {SLOT_BITS}"
        " WHERE NOT f.is_test GROUP BY 1 ORDER BY 2 DESC, 1"
    )
    return {row[0]: row[1] for row in rows}


def roles_in(snapshot: Snapshot, file_keys: Iterable[int]) -> list[RoleRow]:
    rows = snapshot.connection.execute(
        f"SELECT r.role, r.evidence, {SYMBOL_COLUMNS} FROM json_each(?) asked CROSS JOIN roles r ON r.symbol {_IN_FILE}"
        f" CROSS JOIN symbols s ON s.id = r.symbol {JOIN_FILE} ORDER BY f.path, s.start_line, s.local_id",
        (as_list(set(file_keys)),),
    )
    return [RoleRow(row[0], row[1], SymbolRow._make(row[2:])) for row in rows]
