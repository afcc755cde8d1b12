"""The facts of states of files that updates have replaced, in case those states come back.

Invariant: what is kept, with the file's text, gives the rows that parsing it would. Rows depend on
the path and the `Reading` too, so the path is part of the key, and a new `Reading` empties the table.
"""

import time
from array import array

import apsw
import msgspec
import zstandard

from cgd.facts import Guard
from cgd.store.schema import SLOT_BITS, SLOT_MASK
from cgd.store.write.rows import FileRows, make_content, unpack_facts

_MOST_BYTES = 32 << 20
_LATEST_STATES = 4
_LASTING_STATES = 4
_SINCE_EVER = 1e9

# Made by the first update, so that a first index pays nothing. `lasted` is for how many seconds it was current.
_TABLE = """
CREATE TABLE IF NOT EXISTS kept_facts(
    path TEXT, hash BLOB, replaced_at REAL NOT NULL, lasted REAL NOT NULL, size INTEGER NOT NULL, state BLOB NOT NULL,
    UNIQUE(path, hash)
);
CREATE INDEX IF NOT EXISTS kept_facts_by_age ON kept_facts(replaced_at, size);
"""
_PUT = f"""
INSERT INTO kept_facts
VALUES (?1, ?2, ?3, coalesce(?3 - (SELECT max(replaced_at) FROM kept_facts WHERE path = ?1), {_SINCE_EVER}), ?4, ?5)
ON CONFLICT DO UPDATE SET replaced_at = ?3, lasted = max(lasted, excluded.lasted)
"""
# A run of saves must not push out the state that the file has on another branch.
_THIN_OUT = f"""
DELETE FROM kept_facts WHERE rowid IN (
    SELECT id FROM (
        SELECT rowid AS id, lasted FROM kept_facts WHERE path = ?
        ORDER BY replaced_at DESC LIMIT -1 OFFSET {_LATEST_STATES}
    ) ORDER BY lasted DESC LIMIT -1 OFFSET {_LASTING_STATES}
)
"""
_DROP_OLDEST = """
DELETE FROM kept_facts WHERE rowid IN (
    SELECT id FROM (SELECT rowid AS id, sum(size) OVER (ORDER BY replaced_at DESC, rowid) AS so_far FROM kept_facts)
    WHERE so_far > ?
)
"""


class _State(msgspec.Struct, array_like=True):
    language: str
    family: str
    problem: str | None
    lines: int
    is_test: int
    runs: int
    facts: bytes
    guards: bytes
    headers: list[tuple[int, str, str]]
    """What stored facts lack: for a symbol's place in them, its signature and doc."""


class KeptFacts:
    """For one update, inside its transaction."""

    def __init__(self, connection: apsw.Connection) -> None:
        self._connection, self._sql = connection, connection.execute
        self._replaced: list[tuple[str, bytes, bytes]] = []
        self._room = _MOST_BYTES
        self._sql(_TABLE)

    def start_afresh(self) -> None:
        """Forget all, and keep nothing that this update replaces."""
        self._sql("DELETE FROM kept_facts")
        self._room = 0

    def has_any(self, path: str) -> bool:
        return self._sql("SELECT 1 FROM kept_facts WHERE path = ? LIMIT 1", (path,)).get is not None

    def rows(self, path: str, digest: bytes, text: str) -> FileRows | None:
        packed = self._sql("SELECT state FROM kept_facts WHERE path = ? AND hash = ?", (path, digest)).get
        if packed is None:
            return None
        try:
            state = msgspec.msgpack.decode(zstandard.decompress(packed), type=_State)
            facts, _ = unpack_facts(state.facts)
        except (zstandard.ZstdError, msgspec.DecodeError, apsw.CorruptError):
            return None
        facts.guards = msgspec.msgpack.decode(state.guards, type=list[Guard])
        for index, signature, doc in state.headers:
            facts.symbols[index].signature, facts.symbols[index].doc = signature, doc
        content = make_content(facts, text, path, state.family)
        described = (state.language, state.family, state.problem, digest, state.lines, bool(state.is_test), state.runs)
        return FileRows(path, *described, content)

    def keep(self, file_id: int) -> None:
        """Note an indexed file's state, before it is replaced."""
        if self._room <= 0:
            return
        path, digest, slots, *stored = self._sql(
            "SELECT path, hash, slots, language, family, problem, lines, is_test, runs, facts, guards"
            " FROM files JOIN facts ON file = id WHERE id = ?",
            (file_id,),
        ).get
        # Hidden symbols have slot 0, as the file's own has.
        places = {slot: index for index, slot in enumerate(array("I", slots)) if slot} | {0: 0}
        first = file_id << SLOT_BITS
        symbols = self._sql(
            "SELECT id, signature, doc FROM symbols WHERE id BETWEEN ? AND ?", (first, first | SLOT_MASK)
        )
        headers = [(places[row_id & SLOT_MASK], signature, doc) for row_id, signature, doc in symbols]
        packed = zstandard.compress(msgspec.msgpack.encode([*stored, headers]), 1)
        self._replaced.append((path, digest, packed))
        self._room -= len(packed)

    def save(self) -> None:
        """Write what was noted. Earlier, each of these statements would make the text index flush its buffer."""
        if not self._replaced:
            return
        now, many = time.time(), self._connection.executemany
        many(_PUT, [(path, digest, now, len(packed), packed) for path, digest, packed in self._replaced])
        many(_THIN_OUT, [(path,) for path, _, _ in self._replaced])
        if self._sql("SELECT total(size) FROM kept_facts").get > _MOST_BYTES:
            self._sql(_DROP_OLDEST, (_MOST_BYTES * 9 // 10,))
