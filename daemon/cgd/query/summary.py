"""A file or folder in brief.

Invariant: the summary is made of the module's own doc comment and of counts. Nothing in it is guessed.
"""

import posixpath
from collections import Counter

from cg.protocol.intel import ModuleRoute, Summary, SummaryReply, UsedSymbol
from cgd.query import naming, paths, roles
from cgd.query.search import checked, doc_start
from cgd.query.subject import subject_of
from cgd.query.text.common import counted
from cgd.query.views import as_symbols, symbol_fields
from cgd.store.read import effects, files, modules, routes, symbols
from cgd.store.read.rows import FileRow
from cgd.store.snapshot import Snapshot

_MOST_SYMBOLS = 12
_LONGEST_DOC = 300


def summary(snapshot: Snapshot, request: Summary) -> SummaryReply:
    name = checked(request.path, "path")
    (path, *others), rows = _selection(snapshot, name)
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
    notes = [f"Not indexed here: {counted(len(left_out), 'file')}; status says why."] if left_out else []
    if others:
        notes.append(f"The name also fits {counted(len(others), 'other path')}, such as {others[0]}.")
    known = roles.Roles(snapshot)
    return SummaryReply(
        path=path or ".",
        summary=f"{_doc(snapshot, path, rows)} {figures}".strip(),
        files=len(rows),
        symbols=count,
        top_symbols=[
            UsedSymbol(**symbol_fields(symbol), uses=users, summary=doc_start(snapshot, symbol))
            for symbol, users in modules.most_used(snapshot, keys, _MOST_SYMBOLS)
        ],
        routes=[
            ModuleRoute(method=row.method, path=row.path, handler=row.handler)
            for row in routes.in_files(snapshot, [row.path for row in rows])
        ],
        uses=uses,
        used_by=used_by,
        role=known.of(symbols.by_keys(snapshot, keys)[0]) if len(keys) == 1 else None,
        roles=known.tally(keys),
        effects=roles.distinct(
            row for row in effects.in_files(snapshot, keys) if len(keys) == 1 or not row.source.is_test
        ),
        notes=notes,
    )


def _selection(snapshot: Snapshot, name: str) -> tuple[list[str], list[FileRow]]:
    """Return what a path, its end, a dotted name or a glob may mean, outermost first, and the first one's files."""
    path = paths.relative(snapshot, name)
    if rows := files.at(snapshot, path) or paths.files_under(snapshot, path):
        return [path], rows
    endings = "/" + path, "/" + "/".join(naming.parts_of(name))
    meant: set[str] = set()
    for file in paths.files_under(snapshot, ""):
        whole = "/" + file.path
        if whole.endswith(endings[0]) or posixpath.splitext(whole)[0].endswith(endings):
            meant.add(file.path)
        meant |= {whole[1 : at + len(ending)] for ending in endings if (at := whole.find(ending + "/")) >= 0}
    if not meant:
        return [path], paths.files_matching(snapshot, path)
    ordered = sorted(meant, key=lambda each: (each.count("/"), each))
    return ordered, files.at(snapshot, ordered[0]) or paths.files_under(snapshot, ordered[0])


def _doc(snapshot: Snapshot, path: str, rows: list[FileRow]) -> str:
    """A folder is described by a file directly in it that declares nothing, or that has its name."""
    if len(rows) > 1:
        inside = [row for row in rows if posixpath.dirname(row.path) == path]
        own_name = posixpath.join(path, posixpath.basename(path)) + "."
        rows = [row for row in inside if not row.symbols or row.path.startswith(own_name)]
    for file in symbols.by_keys(snapshot, [row.key for row in rows]):
        if doc := doc_start(snapshot, file, _LONGEST_DOC):
            return doc if file.path == path else f"{doc} ({posixpath.basename(file.path)})"
    return ""
