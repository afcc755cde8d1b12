"""The symbols that a question is about.

Invariant: an ambiguous name is answered for its likeliest symbols and an unknown one gets near
names; neither is an error.
"""

from dataclasses import dataclass
from typing import Any

from rapidfuzz import fuzz

from cgd.query import naming, paths, search
from cgd.query.views import as_symbols
from cgd.store.read import files, symbols
from cgd.store.read.rows import SymbolRow
from cgd.store.read.search import Finder
from cgd.store.snapshot import Snapshot

_MOST_COVERED = 10
_MOST_NEAR = 6
_NEAR_CANDIDATES = 500


@dataclass(frozen=True)
class Subject:
    symbols: list[SymbolRow]
    matches: int
    near: list[SymbolRow]
    notes: list[str]

    def reply_fields(self, *notes: str) -> dict[str, Any]:
        """Return the arguments that every `SymbolReply` takes."""
        return {
            "symbols": as_symbols(self.symbols),
            "matches": self.matches,
            "near": as_symbols(self.near),
            "notes": [*self.notes, *notes],
        }


def subject_of(snapshot: Snapshot, text: str) -> Subject:
    text = search.checked(text, "symbol")
    if found := naming.lookup(snapshot, text):
        # Where some must be left out anyway, the tests' namesakes would only crowd the real one's answer.
        production = [symbol for symbol in found if not symbol.is_test] if len(found) > _MOST_COVERED else []
        return Subject((production or found)[:_MOST_COVERED], len(found), [], [])
    path = paths.relative(snapshot, text.partition("#")[0].partition(":")[0])
    notes = [f"{path} is not indexed: {reason}" for file, reason in files.left_out(snapshot, path) if file == path]
    return Subject([], 0, _near(snapshot, text, path), notes)


def _near(snapshot: Snapshot, text: str, path: str) -> list[SymbolRow]:
    name = naming.last_part(text)
    if name.isdigit() and (holders := paths.files_ending(snapshot, path)):
        return symbols.by_keys(snapshot, [file.key for file in holders])[:_MOST_NEAR]
    finder = Finder(snapshot, most=_NEAR_CANDIDATES)
    found = finder.exact(name) or search.misspelt(finder, name)
    if not found:
        found = [hit.symbol for hit in search.find(finder, name, _MOST_NEAR)[0]]
    elif name != text:
        found.sort(key=lambda symbol: -fuzz.ratio(text, symbol.id if path in symbol.path else symbol.local_id))
    return found[:_MOST_NEAR]
