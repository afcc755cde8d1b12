"""The map in Markdown.

Invariant: a model's words stay text. They cannot become a heading, a link, an image or HTML.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from cg.protocol.map_replies import EventRecord
from cgd.projectmap.scan import gist

_MARKUP = re.compile(r"[\\`*\[\]<>&|~#]|(?<![^\W_])_|_(?![^\W_])")


class Report(NamedTuple):
    file_name: str
    title: str
    section: Callable[[EventRecord], str | None]
    """None leaves an event out."""


REPORTS = {
    "folder": Report("by_folder.md", "The project by folder", lambda event: posixpath.dirname(event.file_path) or "."),
    "theme": Report("by_theme.md", "The project by theme", lambda event: gist(event.theme)),
    "errors": Report(
        "errors_and_fixes.md",
        "Errors and their fixes",
        lambda event: event.file_path if event.error_logs or event.fixes else None,
    ),
}


def markdown(report: Report, events: Iterable[EventRecord], hashes: Mapping[str, str | None]) -> str:
    """`hashes` are those that the files have now."""
    sections: dict[str, list[EventRecord]] = defaultdict(list)
    for event in events:
        if (section := report.section(event)) is not None:
            sections[section].append(event)
    lines = [
        f"# {report.title}",
        "",
        "Written by a model, and not checked." if sections else "There are no such events.",
    ]
    for section, members in sorted(sections.items()):
        lines += ["", f"## {_plain(section)}", ""]
        for event in sorted(members, key=lambda each: each.file_path):
            mark = "" if hashes[event.file_path] == event.file_hash else " (outdated)"
            lines.append(f"- **{_plain(event.file_path)}**, {_plain(event.theme)}{mark}: {_plain(event.description)}")
            lines += _details(event)
    return "\n".join(lines) + "\n"


def _details(event: EventRecord) -> Iterator[str]:
    for log in event.error_logs:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", log)), default=0))
        yield "  - Error:"
        yield from (f"    {line}" for line in (fence, *log.splitlines(), fence))
    yield from (f"  - Fix: {_plain(fix)}" for fix in event.fixes)
    yield from (f"  - Related: {_plain(issue)}" for issue in event.related_issues)


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
