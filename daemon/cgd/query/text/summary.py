"""The text of a module's summary."""

from cg.protocol.intel import Summary, SummaryReply
from cgd.query.sources import shorten
from cgd.query.text.common import counted, headline, tally
from cgd.query.text.effects import role_and_effects
from cgd.query.text.model_notes import model_notes_text

_MOST_FILES = 8
_MOST_ROUTES = 20
_LONGEST_NAME = 160


def summary_text(request: Summary, reply: SummaryReply) -> list[str]:
    if reply.path is None and reply.model_notes:
        return [f"{request.path} is not indexed.", *model_notes_text(reply.model_notes)]
    if reply.path is None:
        missing = f"No indexed file or folder matches {shorten(request.path, _LONGEST_NAME)}."
        return [f"{missing} Near names:", *map(headline, reply.near)] if reply.near else [missing]
    lines = [f"{reply.path}: {reply.summary}", *model_notes_text(reply.model_notes)]
    if reply.roles and not reply.role:
        lines.append(f"Files by role: {tally(reply.roles)}")
    lines += role_and_effects(reply.role, reply.effects)
    for symbol in reply.top_symbols:
        lines.append(headline(symbol) + (f" (used by {counted(symbol.uses, 'file')})" if symbol.uses else ""))
        if symbol.summary:
            lines.append(f"  {symbol.summary}")
    lines += [f"{route.method} {route.path} {route.handler or ''}".rstrip() for route in reply.routes[:_MOST_ROUTES]]
    if len(reply.routes) > _MOST_ROUTES:
        lines.append(f"and {counted(len(reply.routes) - _MOST_ROUTES, 'more route')}")
    return lines + _files("Uses", list(reply.uses)) + _files("Used by", list(reply.used_by))


def _files(title: str, paths: list[str]) -> list[str]:
    rest = f" and {len(paths) - _MOST_FILES} more" if len(paths) > _MOST_FILES else ""
    return [f"{title}: {', '.join(paths[:_MOST_FILES])}{rest}"] if paths else []
