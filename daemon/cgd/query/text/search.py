"""The text of a search."""

from cg.protocol.questions import Search, SearchReply
from cgd.query.text.common import headline, more
from cgd.query.text.routes import mentioned

_HEADINGS = {"doc": "In docs and signatures:", "typo": "No match. Near names:"}
_MOST_SUMMARIES = 5


def search_text(request: Search, reply: SearchReply) -> list[str]:
    if not reply.page.total:
        return mentioned("Routes", reply.routes) or ["No symbol matches."]
    lines = []
    previous = None
    for rank, match in enumerate(reply.results):
        if match.match != previous and (match.match in _HEADINGS or previous in _HEADINGS):
            lines.append(_HEADINGS.get(match.match, "In names:"))
        previous = match.match
        lines.append(headline(match) + (f" ({match.score:.2f})" if match.match == "meaning" else ""))
        if match.summary and (match.match == "doc" or rank < _MOST_SUMMARIES):
            lines.append(f"  {match.summary}")
    found = mentioned("Routes", reply.routes)
    lines = found + lines if "/" in request.query else lines + found
    return lines + more(reply.page, "more" if reply.total_is_exact else "or more left")
