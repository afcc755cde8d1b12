"""The text of the file tree."""

import posixpath

from cg.protocol.questions import Files, FilesReply, TreeEntry
from cgd.query.text.common import counted, more, tally


def files_text(request: Files, reply: FilesReply) -> list[str]:
    if not reply.files:
        return [
            "No indexed file matches. Paths start at the workspace's root." if request.path else "No indexed files."
        ]
    usual = next(iter(reply.languages))
    lines = [
        f"{counted(reply.files, 'file')} ({tally(reply.languages)}), {counted(reply.symbols, 'symbol')}."
        " A file's number is its symbols."
    ]
    folder = ""
    for entry in reply.entries:
        if posixpath.dirname(entry.path) != folder:
            folder = posixpath.dirname(entry.path)
            lines.append(f"{folder}/")
        languages = "" if entry.languages == [usual] else f" ({', '.join(entry.languages)})"
        lines.append(f"{'  ' if folder else ''}{_entry(entry)}{languages}")
    return lines + more(reply.page)


def entry_cost(entry: TreeEntry, previous: TreeEntry | None) -> int:
    folder = posixpath.dirname(entry.path)
    heading = 0 if previous and posixpath.dirname(previous.path) == folder else len(folder) + 2
    return heading + len(_entry(entry)) + len(", ".join(entry.languages)) + 3


def _entry(entry: TreeEntry) -> str:
    name = posixpath.basename(entry.path)
    if entry.is_folder:
        return f"{name}/ {counted(entry.files, 'file')}, {counted(entry.symbols, 'symbol')}"
    return f"{name} {entry.symbols}" + (f" [{entry.problem}]" if entry.problem else "")
