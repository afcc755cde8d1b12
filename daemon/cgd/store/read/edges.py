"""Reading edges and open calls. Results are in no order: sort them by `Link.position`."""

from collections.abc import Iterable
from typing import NamedTuple

from cgd.store.read.rows import JOIN_FILE, SYMBOL_COLUMNS, SymbolRow, as_list
from cgd.store.schema import SLOT_BITS, EdgeKind
from cgd.store.snapshot import Snapshot

_KINDS = {kind.value: kind for kind in EdgeKind}


class Link(NamedTuple):
    """An edge, seen from one of its ends."""

    near: int
    """The key of the symbol that was asked about."""
    kind: EdgeKind
    line: int
    place: int
    manner: int
    far: SymbolRow

    @property
    def position(self) -> tuple[str, int, int, str]:
        return self.far.path, self.line, self.place, self.far.local_id


class OpenCall(NamedTuple):
    name: str
    line: int
    place: int
    source: SymbolRow

    @property
    def position(self) -> tuple[str, int, int, str]:
        return self.source.path, self.line, self.place, self.name


def _links(snapshot: Snapshot, near: str, far: str, keys: Iterable[int], kinds: Iterable[EdgeKind]) -> list[Link]:
    rows = snapshot.connection.execute(
        f"SELECT e.{near}, e.kind, e.line, e.place, e.manner, {SYMBOL_COLUMNS} FROM json_each(?) asked"
        f" CROSS JOIN edges e ON e.{near} = asked.value CROSS JOIN symbols s ON s.id = e.{far} {JOIN_FILE}"
        " WHERE (1 << e.kind) & ?",
        (as_list(set(keys)), sum(1 << kind for kind in set(kinds))),
    )
    return [Link(row[0], _KINDS[row[1]], row[2], row[3], row[4], SymbolRow._make(row[5:])) for row in rows]


def incoming(snapshot: Snapshot, keys: Iterable[int], kinds: Iterable[EdgeKind]) -> list[Link]:
    return _links(snapshot, "target", "source", keys, kinds)


def outgoing(snapshot: Snapshot, keys: Iterable[int], kinds: Iterable[EdgeKind]) -> list[Link]:
    return _links(snapshot, "source", "target", keys, kinds)


def count_incoming(snapshot: Snapshot, keys: Iterable[int]) -> dict[int, int]:
    rows = snapshot.connection.execute(
        "SELECT value, (SELECT count(*) FROM edges WHERE target = value) FROM json_each(?)", (as_list(keys),)
    )
    return {row[0]: row[1] for row in rows}


def _open_calls(snapshot: Snapshot, condition: str, *values: str) -> list[OpenCall]:
    rows = snapshot.connection.execute(
        f"SELECT o.name, o.line, o.place, {SYMBOL_COLUMNS} FROM open_calls o"
        f" CROSS JOIN symbols s ON s.id = o.source {JOIN_FILE} WHERE {condition}",
        values,
    )
    return [OpenCall(row[0], row[1], row[2], SymbolRow._make(row[3:])) for row in rows]


def open_calls_named(snapshot: Snapshot, name: str, family: str) -> list[OpenCall]:
    return _open_calls(snapshot, "o.name = ? AND f.family = ?", name, family)


def count_open_calls(snapshot: Snapshot, name: str, family: str) -> int:
    count: int = snapshot.connection.execute(
        f"SELECT count(*) FROM open_calls o CROSS JOIN files f ON f.id = o.source >> {SLOT_BITS}"
        " WHERE o.name = ? AND f.family = ?",
        (name, family),
    ).get
    return count


def open_calls_in(snapshot: Snapshot, keys: Iterable[int]) -> list[OpenCall]:
    return _open_calls(snapshot, "o.source IN (SELECT value FROM json_each(?))", as_list(keys))
