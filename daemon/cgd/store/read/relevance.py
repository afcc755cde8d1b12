"""The counts that ranking needs.

Invariant: every count is taken from the rows that exist now, and none from the running totals of
the text index, so the history of edits cannot show in a score.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, cast

import apsw

from cgd.facts import Manner
from cgd.store.read.rows import JOIN_FILE, SYMBOL_COLUMNS, SymbolRow, as_list
from cgd.store.schema import SLOT_BITS, SLOT_MASK, EdgeKind
from cgd.store.snapshot import Snapshot

Stemmer = Callable[[str], list[str]]
_COLUMNS = ("name", "about", "body", "path")


class Totals(NamedTuple):
    files: int
    symbols: int
    words: int


class Occurrences(NamedTuple):
    """How often a term stands in each part of each symbol, by the symbol's key."""

    name: Counter[int]
    about: Counter[int]
    body: Counter[int]
    path: Counter[int]
    """For files' own symbols only."""


class FileSize(NamedTuple):
    key: int
    path: str
    words: int
    is_test: int


class Tie(NamedTuple):
    """An edge along which control can pass."""

    source: int
    target: int
    kind: int
    line: int

    @property
    def step(self) -> tuple[int, int]:
        """Where control passes from and to. It passes from a base's member to its override."""
        return (self.target, self.source) if self.kind == EdgeKind.OVERRIDES else (self.source, self.target)


def file_key(key: int) -> int:
    return key & ~SLOT_MASK


def by_file(counts: Counter[int]) -> dict[int, int]:
    """Sum symbols' counts by the key of their file."""
    sums: defaultdict[int, int] = defaultdict(int)
    file_bits = ~SLOT_MASK
    for key, count in counts.items():
        sums[key & file_bits] += count
    return sums


def stemmer(snapshot: Snapshot) -> Stemmer:
    """Return a function that turns searchable text into the terms that the index holds for it."""
    tokenizer = snapshot.connection.fts5_tokenizer("porter", ["unicode61"])

    def stems(text: str) -> list[str]:
        found = tokenizer(text.encode(), apsw.FTS5_TOKENIZE_QUERY, None, include_offsets=False, include_colocated=False)
        return cast(list[str], found)

    return stems


def totals(snapshot: Snapshot) -> Totals:
    sums = snapshot.connection.execute("SELECT count(*), total(symbols + 1), total(words) FROM files WHERE indexed")
    return Totals._make(map(int, sums.get))


def count_holders(snapshot: Snapshot, word: str, *, in_name: bool = False) -> int:
    """Return how many symbols have a word, which is far quicker than to read its occurrences."""
    count: int = snapshot.connection.execute(
        "SELECT count(*) FROM symbol_text WHERE symbol_text MATCH ?", (("name : " if in_name else "") + _quoted(word),)
    ).get
    return count


def quoting(snapshot: Snapshot, phrase: str, most: int) -> list[int]:
    """Return the keys of the symbols whose bodies have some words in a row, or none if there are over `most`."""
    keys = snapshot.connection.execute(
        "SELECT rowid FROM symbol_text WHERE symbol_text MATCH ? LIMIT ?", (f"body : {_quoted(phrase)}", most + 1)
    ).fetchall()
    return [cast(int, key) for (key,) in keys] if len(keys) <= most else []


def occurrences(snapshot: Snapshot, term: str) -> Occurrences:
    lists = ", ".join(f"json_group_array(doc) FILTER (WHERE col = '{column}')" for column in _COLUMNS)
    row = snapshot.connection.execute(f"SELECT {lists} FROM occurrences WHERE term = ?", (term,)).get
    return Occurrences._make(Counter(json.loads(keys)) for keys in row)


def phrase_occurrences(snapshot: Snapshot, phrase: str) -> Occurrences:
    """Return where some words stand side by side, counting each place once."""
    select = "SELECT json_group_array(rowid) FROM symbol_text WHERE symbol_text MATCH ?"
    found = (snapshot.connection.execute(select, (f"{column} : {_quoted(phrase)}",)).get for column in _COLUMNS)
    return Occurrences._make(Counter(json.loads(keys)) for keys in found)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def sized_symbols(snapshot: Snapshot, keys: Iterable[int]) -> list[tuple[SymbolRow, int]]:
    """Return symbols with the number of words in their bodies, in no order."""
    rows = snapshot.connection.execute(
        f"SELECT {SYMBOL_COLUMNS}, s.words FROM json_each(?) asked"
        f" CROSS JOIN symbols s ON s.id = asked.value {JOIN_FILE}",
        (as_list(sorted(keys)),),
    )
    return [(SymbolRow._make(row[:-1]), row[-1]) for row in rows]


def sized_files(snapshot: Snapshot, keys: Iterable[int]) -> list[FileSize]:
    rows = snapshot.connection.execute(
        "SELECT asked.value, f.path, f.words, f.is_test FROM json_each(?) asked"
        f" CROSS JOIN files f ON f.id = asked.value >> {SLOT_BITS}",
        (as_list(keys),),
    )
    return list(map(FileSize._make, rows))


_FLOW_KINDS = f"{EdgeKind.CALLS}, {EdgeKind.INSTANTIATES}, {EdgeKind.OVERRIDES}"
_IS_FLOW = (
    f"(e.kind IN ({_FLOW_KINDS}) OR e.kind = {EdgeKind.REFERENCES} AND e.manner != {Manner.IMPORTED}"
    " AND (SELECT kind FROM symbols WHERE id = e.target) IN ('function', 'method', 'property'))"
)


def ties(snapshot: Snapshot, keys: Iterable[int], most_callers: int) -> list[Tie]:
    """Return the ties from and to some symbols, sorted. Those to a symbol that is used all over are left out."""
    select = "SELECT e.source, e.target, e.kind, e.line FROM json_each(?1) asked CROSS JOIN edges e"
    rows = snapshot.connection.execute(
        f"{select} ON e.source = asked.value WHERE {_IS_FLOW} UNION {select} ON e.target = asked.value WHERE {_IS_FLOW}"
        " AND NOT EXISTS (SELECT 1 FROM edges WHERE target = asked.value LIMIT 1 OFFSET ?2) ORDER BY 4, 3",
        (as_list(keys), most_callers),
    )
    return [Tie._make(row) for row in rows if row[0] != row[1]]


def possible_steps(snapshot: Snapshot, keys: Iterable[int], most_namesakes: int) -> list[tuple[int, int, int]]:
    """Return each open call's source, a function of that name, and the number of such pairings that the name has.

    Names that more than `most_namesakes` functions share are left out.
    """
    sources: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for name, family, source in snapshot.connection.execute(
        "SELECT DISTINCT o.name, f.family, o.source FROM json_each(?) asked"
        f" CROSS JOIN open_calls o ON o.source = asked.value CROSS JOIN files f ON f.id = o.source >> {SLOT_BITS}",
        (as_list(keys),),
    ):
        sources[name, family].append(source)
    steps: list[tuple[int, int, int]] = []
    for (name, family), callers in sources.items():
        targets = snapshot.connection.execute(
            f"SELECT s.id FROM symbols s {JOIN_FILE} WHERE s.name = ?1 COLLATE NOCASE AND s.name = ?1 AND f.family = ?2"
            " AND s.kind IN ('function', 'method') AND NOT (f.is_test OR s.is_test) LIMIT ?3",
            (name, family, most_namesakes + 1),
        ).fetchall()
        if 0 < len(targets) <= most_namesakes:
            calls = snapshot.connection.execute("SELECT count(*) FROM open_calls WHERE name = ?", (name,)).get
            steps += [(source, cast(int, key), calls * len(targets)) for source in callers for (key,) in targets]
    return steps
