"""A file or folder in brief.

Invariant: the summary is made of the module's own doc comment and of counts. Nothing in it is guessed.
"""

import posixpath
from collections import Counter

from cg.protocol.intel import Summary, SummaryReply, UsedSymbol
from cgd.query import naming, paths
from cgd.query.search import checked, doc_start
from cgd.query.subject import subject_of
from cgd.query.text.common import counted
from cgd.query.views import as_symbols, symbol_fields
from cgd.store.read import files, modules, symbols
from cgd.store.read.rows import FileRow
from cgd.store.snapshot import Snapshot

_MOST_SYMBOLS = 12
_LONGEST_DOC = 300


def summary(snapshot: Snapshot, request: Summary) -> SummaryReply:
    name = checked(request.path, "path")
    path, rows = _selection(snapshot, name)
    if not rows:
        subject = subject_of(snapshot, name)
        return SummaryReply(path=None, near=as_symbols(subject.symbols or subject.near), notes=subject.notes)
    keys = [row.key for row in rows]
    uses, used_by = modules.used_files(snapshot, keys), modules.using_files(snapshot, keys)
    count = sum(row.symbols for row in rows)
    languages = ", ".join(language for language, _ in Counter(row.language for row in rows).most_common())
    figures = (
        f"{counted(len(rows), 'file')} ({languages}) with {counted(count, 'symbol')};"
        f" uses {counted(len(uses), 'other file')}, and is used by {len(used_by)}."
    )
    left_out = [file for file, _ in files.left_out(snapshot, path + "/" if path else "")]
    return SummaryReply(
        path=path or ".",
        summary=f"{_doc(snapshot, path, rows)} {figures}".strip(),
        files=len(rows),
        symbols=count,
        top_symbols=[
            UsedSymbol(**symbol_fields(symbol), uses=users, summary=doc_start(snapshot, symbol))
            for symbol, users in modules.most_used(snapshot, keys, _MOST_SYMBOLS)
        ],
        uses=uses,
        used_by=used_by,
        notes=[f"Not indexed here: {counted(len(left_out), 'file')}; status says why."] if left_out else [],
    )


def _selection(snapshot: Snapshot, name: str) -> tuple[str, list[FileRow]]:
    """Return the files of a path, a glob or a dotted name, and what to call them."""
    path = paths.relative(snapshot, name)
    as_folders = "/".join(naming.parts_of(name))
    for pattern in (path, as_folders, f"**/{as_folders}", f"**/{as_folders}.*") if as_folders else (path,):
        if rows := paths.files_matching(snapshot, pattern):
            shared = posixpath.commonpath([row.path for row in rows])
            return (shared if rows in (files.at(snapshot, shared), paths.files_under(snapshot, shared)) else path), rows
    return path, []


def _doc(snapshot: Snapshot, path: str, rows: list[FileRow]) -> str:
    """A folder is described by a file directly in it that declares nothing, or that has its name."""
    if len(rows) > 1:
        inside = [row for row in rows if posixpath.dirname(row.path) == path]
        own_name = posixpath.join(path, posixpath.basename(path)) + "."
        rows = [row for row in inside if not row.symbols or row.path.startswith(own_name)]
    docs = (doc_start(snapshot, file, _LONGEST_DOC) for file in symbols.by_keys(snapshot, [row.key for row in rows]))
    return next(filter(None, docs), "")
