"""Search by meaning, with the text ranking in place of whatever vectors are missing.

Invariant: every file is searched as it is now, by its vectors or else by its words, and the notes say
how many by which.
"""

from dataclasses import replace
from fnmatch import fnmatchcase

from cg.protocol.questions import Search, SearchReply
from cgd.embeddings.jobs import Failed, Nearest, Question
from cgd.query import paths, search
from cgd.query.relevance import ranking, wording
from cgd.query.relevance.matching import Matches, Nearness
from cgd.query.search import Hit
from cgd.store.read import files, symbols
from cgd.store.read.search import Finder
from cgd.store.snapshot import Snapshot

_MOST_RESULTS = 1000
_MOST_HINTS = 100
_LONGEST_HINT = 1000


def question(snapshot: Snapshot, request: Search, path_prefix: str | None) -> Question:
    """Check a request, and return what to ask of the vectors."""
    text = search.checked(request.query, "query")
    finder = _finder(snapshot, request, path_prefix)
    keys = _file_keys(finder)
    selected = None if keys is None else [file.path for file in symbols.by_keys(snapshot, keys)]
    return Question(text, min(search.page_end(request), _MOST_RESULTS) + 1, selected, finder.kind)


def answer(snapshot: Snapshot, request: Search, path_prefix: str | None, nearest: Nearest | Failed) -> SearchReply:
    finder = _finder(snapshot, request, path_prefix)
    if isinstance(nearest, Failed):
        hits = _by_text(finder, request.query)
        notes = [f"These results come from the text ranking. {nearest.reason}"]
    else:
        hits = _by_meaning(snapshot, nearest)
        notes = []
        if pending := set(nearest.pending):
            for place, hit in enumerate(_by_text(finder, request.query)):
                if hit.symbol.path in pending:
                    hits.insert(place, hit)
            share = f"{len(pending):,} of {nearest.files:,} files are not embedded yet"
            notes = [f"{share}: their results come from the text ranking. {nearest.problem}".strip()]
    most = min(search.page_end(request) + 1, _MOST_RESULTS)
    reply = search.search_reply(finder, request, hits[:most], is_whole=len(hits) < most)
    reply.notes = notes + reply.notes
    if len(hits) >= most == _MOST_RESULTS:
        reply.notes.append(f"A semantic search ends at {_MOST_RESULTS} results.")
    return reply


def hint_question(text: str) -> Question | None:
    """Return what `explore` or `context` asks of the vectors. A lone word or name gains nothing from them."""
    words = text.replace("\0", " ").split()
    return Question(" ".join(words)[:_LONGEST_HINT], _MOST_HINTS, None, None) if len(words) > 1 else None


def nearness(snapshot: Snapshot, nearest: Nearest | None) -> Nearness:
    """Stretch the cosines, whose range differs from model to model."""
    cosines = {hit.symbol: hit.score or 0 for hit in _by_meaning(snapshot, nearest)} if nearest else {}
    least, most = min(cosines.values(), default=0), max(cosines.values(), default=0)
    return {symbol: (cosine - least) / (most - least) for symbol, cosine in cosines.items() if cosine > least}


def _finder(snapshot: Snapshot, request: Search, path_prefix: str | None) -> Finder:
    finder = search.finder_for(snapshot, request)
    if not (path_prefix and path_prefix.strip()):
        return finder
    start = paths.relative(snapshot, search.checked(path_prefix, "path prefix"))
    start += "/" if start and path_prefix.endswith("/") else ""
    pattern = start.replace("[", "[[]").replace("?", "[?]") + "*"
    candidates = files.path_starting(snapshot, start.partition("*")[0])
    return replace(finder, file_keys=[file.key for file in candidates if fnmatchcase(file.path, pattern)])


def _file_keys(finder: Finder) -> set[int] | None:
    """Return the files that pass the filters, or None if all do."""
    keys = None if finder.file_keys is None else set(finder.file_keys)
    if finder.language is None:
        return keys
    in_language = {file.key for file in files.path_starting(finder.snapshot, "") if file.language == finder.language}
    return in_language if keys is None else keys & in_language


def _by_text(finder: Finder, query: str) -> list[Hit]:
    ranked = ranking.by_text(Matches(finder.snapshot, wording.read(finder.snapshot, query)), _file_keys(finder))
    return [Hit("text", symbol, round(score, 4)) for symbol, score in ranked if finder.kind in (None, symbol.kind)]


def _by_meaning(snapshot: Snapshot, nearest: Nearest) -> list[Hit]:
    holders = [file for path in {near.path for near in nearest.symbols} for file in files.at(snapshot, path)]
    known = {(each.path, each.local_id): each for file in holders for each in symbols.in_file(snapshot, file.key)}
    return [
        Hit("meaning", symbol, round(near.score, 4))
        for near in nearest.symbols
        if (symbol := known.get((near.path, near.local_id)))  # An edit since may have removed it.
    ]
