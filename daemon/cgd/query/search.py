"""Search: ever looser ways to match, tried until a page is full.

Invariant: the order of results does not depend on the page asked for. The two ways that read every
name, substrings and typos, run only when the indexed ways found next to nothing.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from cg.protocol.operation import UsageError
from cg.protocol.questions import Match, Page, Search, SearchReply
from cgd.query import naming, paths, routes
from cgd.query.sources import shorten
from cgd.query.views import symbol_fields
from cgd.store.read import counts, symbols
from cgd.store.read.rows import SymbolRow
from cgd.store.read.search import Finder, names
from cgd.store.snapshot import Snapshot
from cgd.store.words import words_of

_PAGE = 20
_LOOK_AHEAD = 100
_MOST_ROWS = 2**62  # SQLite's integers end soon after.
_LONGEST_TEXT = 1000
_LONGEST_SUMMARY = 100
_FEW = 10
_MOST_SPELLINGS = 10


class Hit(NamedTuple):
    match: str
    symbol: SymbolRow
    score: float | None = None


def checked(text: str, what: str) -> str:
    """Return a name or query without surrounding space, or refuse it."""
    text = text.replace("\0", " ").strip()
    if not text:
        raise UsageError(f"The {what} is empty. Give a name, such as Users.find.")
    if len(text) > _LONGEST_TEXT:
        raise UsageError(f"The {what} has {len(text)} characters. Shorten it to {_LONGEST_TEXT} or fewer.")
    return text


def search(snapshot: Snapshot, request: Search) -> SearchReply:
    query = checked(request.query, "query")
    finder = finder_for(snapshot, request)
    hits, is_whole = find(finder, query, page_end(request))
    reply = search_reply(finder, request, hits, is_whole)
    if not (request.offset or request.kind or request.language or request.path):
        reply.routes = routes.as_routes(routes.searched(snapshot, query))
    return reply


def page_end(request: Search) -> int:
    return request.offset + (request.limit or _PAGE)


def finder_for(snapshot: Snapshot, request: Search) -> Finder:
    selected = paths.files_matching(snapshot, checked(request.path, "path")) if request.path else None
    return Finder(
        snapshot,
        most=min(page_end(request) + _LOOK_AHEAD, _MOST_ROWS),
        kind=request.kind.lower() if request.kind else None,
        language=request.language.lower() if request.language else None,
        file_keys=None if selected is None else [file.key for file in selected],
    )


def search_reply(finder: Finder, request: Search, hits: list[Hit], is_whole: bool) -> SearchReply:
    end = page_end(request)
    results = [
        Match(
            **symbol_fields(hit.symbol),
            match=hit.match,
            summary=doc_start(finder.snapshot, hit.symbol),
            score=hit.score,
        )
        for hit in hits[request.offset : end]
    ]
    page = Page(offset=request.offset, total=len(hits), next_offset=end if end < len(hits) else None)
    return SearchReply(results=results, page=page, total_is_exact=is_whole, notes=[] if hits else _misfits(finder))


def find(finder: Finder, query: str, wanted: int) -> tuple[list[Hit], bool]:
    """Return more than `wanted` hits if there are that many, and whether those are all."""
    hits: dict[int, Hit] = {}
    for batch in _batches(finder, query):
        for hit in batch:
            hits.setdefault(hit.symbol.key, hit)
        if len(hits) > wanted:
            return list(hits.values())[: finder.most], False
    return list(hits.values()), True


def _batches(finder: Finder, query: str) -> Iterator[list[Hit]]:
    exact = finder.exact(query)
    if not exact and naming.parts_of(query) != [query]:
        exact = finder.among([symbol.key for symbol in naming.lookup(finder.snapshot, query)])
    yield _hits("exact", exact)

    words = words_of(query)
    alike = _hits("prefix", finder.prefix(query)) + _hits("words", finder.name_words(words) if words else [])
    yield sorted(alike, key=lambda hit: hit.symbol.is_test)

    described = finder.about_words(words) if words and not exact else []
    yield _hits("doc", described)

    if not exact and len({hit.symbol.key for hit in alike}) < _FEW:
        containing = [] if " " in query else finder.substring(query)
        yield _hits("substring", containing)
        if not (alike or described or containing):
            yield _hits("typo", misspelt(finder, naming.last_part(query)))


def _hits(match: str, found: list[SymbolRow]) -> list[Hit]:
    return [Hit(match, symbol) for symbol in found]


def misspelt(finder: Finder, name: str) -> list[SymbolRow]:
    """Return the symbols whose names are a few slips away, nearest first."""
    slips = 1 if len(name) <= 5 else 2 if len(name) <= 12 else 3
    if len(name) <= 2:
        return []
    for start in (name[0], ""):  # The first letter is seldom wrong, and trusting it spares most of the reading.
        known = names(finder.snapshot, start, len(name) - slips, len(name) + slips)
        close = process.extract(name, known, scorer=OSA.distance, processor=str.lower, score_cutoff=slips, limit=None)
        close.sort(key=lambda found: (found[1], found[0].lower()))
        # Names that differ only in case are found together, and the case that was typed comes first.
        alike = (finder.exact(spelling) for spelling, _, _ in close[:_MOST_SPELLINGS])
        if found := [
            symbol
            for group in alike
            for symbol in sorted(group, key=lambda each: (each.is_test, OSA.distance(name, each.name)))
        ]:
            return found
    return []


def doc_start(snapshot: Snapshot, symbol: SymbolRow, longest: int = _LONGEST_SUMMARY) -> str:
    """Return the first sentence of a symbol's doc."""
    first_paragraph = symbols.doc_of(snapshot, symbol.key).strip().partition("\n\n")[0]
    sentence, stop, _ = " ".join(first_paragraph.split()).partition(". ")
    return shorten(sentence + stop.strip(), longest)


def _misfits(finder: Finder) -> list[str]:
    """Name the filters that no symbol could pass."""
    notes = []
    if finder.file_keys == []:
        notes.append("No indexed file matches the path. Paths start at the workspace's root.")
    if finder.language and finder.language not in (languages := counts.files_by_language(finder.snapshot)):
        notes.append(f"No file is in that language. There are: {', '.join(languages) or 'none'}.")
    if finder.kind and finder.kind not in (kinds := [*counts.symbols_by_kind(finder.snapshot), "file"]):
        notes.append(f"No symbol is of that kind. There are: {', '.join(kinds)}.")
    return notes
