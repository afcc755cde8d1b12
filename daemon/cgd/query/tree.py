"""The indexed files, folded into folders where they would not fit a page.

Invariant: whatever is folded, the entries' counts add up to the whole selection's.
"""

import posixpath
from collections import Counter
from collections.abc import Sequence

from cg.protocol.questions import Files, FilesReply, TreeEntry
from cgd.query import paging, paths
from cgd.query.search import checked
from cgd.query.text.tree import entry_cost
from cgd.store.read import files as stored_files
from cgd.store.read.rows import FileRow
from cgd.store.snapshot import Snapshot


def files(snapshot: Snapshot, request: Files) -> FilesReply:
    path = paths.relative(snapshot, checked(request.path or ".", "path"))
    in_folder = paths.files_under(snapshot, path)
    rows = in_folder or paths.files_matching(snapshot, path)
    if request.depth is not None:
        tree = _folded(rows, _shared_depth(rows) + request.depth)
    elif in_folder and request.limit is None:
        tree = _unfolded_to_fit(rows)
    else:
        tree = _folded(rows, None)
    entries, page = paging.cut(tree, request.offset, request.limit, lambda entry: entry, entry_cost)
    return FilesReply(
        entries=entries,
        files=len(rows),
        symbols=sum(row.symbols for row in rows),
        languages=_languages(rows),
        page=page,
        notes=_left_out(snapshot, path),
    )


def _shared_depth(rows: Sequence[FileRow]) -> int:
    """Return how many leading folders all of these sorted files share."""
    return posixpath.commonprefix([rows[0].path, rows[-1].path]).count("/") if rows else 0


def _unfolded_to_fit(rows: Sequence[FileRow]) -> list[TreeEntry]:
    """Unfold level by level. At the level that does not fit, unfold those folders that do, the largest first."""
    depth = _shared_depth(rows) + 1
    tree = {entry.path: entry for entry in _folded(rows, depth)}
    room = paging.BUDGET - _cost(list(tree.values()))
    all_fit = True
    while all_fit and (folders := [entry for entry in tree.values() if entry.is_folder]):
        depth += 1
        contents: dict[str, list[TreeEntry]] = {}
        for entry in _folded(rows, depth):
            contents.setdefault(posixpath.dirname(entry.path), []).append(entry)
        for folder in sorted(folders, key=lambda entry: -entry.symbols):
            inside = contents[folder.path]
            if (cost := _cost(inside)) > room:
                all_fit = False
                continue
            room -= cost
            del tree[folder.path]
            tree |= {entry.path: entry for entry in inside}
    return sorted(tree.values(), key=_by_folder)


def _cost(entries: list[TreeEntry]) -> int:
    return sum(map(entry_cost, entries, [None, *entries]))


def _by_folder(entry: TreeEntry) -> tuple[list[str], bool, str]:
    return entry.path.split("/")[:-1], not entry.is_folder, entry.path


def _folded(rows: Sequence[FileRow], depth: int | None) -> list[TreeEntry]:
    """Return entries whose paths have at most `depth` parts, those of one folder together."""
    groups: dict[str, list[FileRow]] = {}
    for row in rows:
        groups.setdefault("/".join(row.path.split("/")[:depth]), []).append(row)
    entries = [
        TreeEntry(
            path=path,
            is_folder=path != group[0].path,
            files=len(group),
            symbols=sum(row.symbols for row in group),
            languages=list(_languages(group)),
            problem=group[0].problem if path == group[0].path else None,
        )
        for path, group in groups.items()
    ]
    return sorted(entries, key=_by_folder)


def _languages(rows: Sequence[FileRow]) -> dict[str, int]:
    return dict(Counter(row.language for row in rows).most_common())


def _left_out(snapshot: Snapshot, path: str) -> list[str]:
    found = stored_files.left_out(snapshot, path)
    found = [(file, reason) for file, reason in found if not path or file == path or file.startswith(path + "/")]
    if len(found) == 1:
        return [f"{found[0][0]} is not indexed: {found[0][1]}"]
    return [f"{len(found)} files here are not indexed; status says why."] if found else []
