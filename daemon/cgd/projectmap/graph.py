"""What the map takes from the code graph.

Invariant: symbols are given only for the very bytes that were indexed.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from cgd.projectmap.folder import EVENTS
from cgd.store.database import content_hash
from cgd.store.read import files, hashes, modules, symbols
from cgd.store.read.listing import readable_paths
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_DOC = re.compile(r"\.(md|mdx|markdown|rst|adoc|org)$|(^|/)readme(\.txt)?$|(^|/)docs?/.*\.txt$", re.IGNORECASE)
_MOST_OUTLINED = 40


def source_and_docs(snapshot: Snapshot) -> list[str]:
    """Leave out other maps, such as a nested project's or one from before `map.folder` was changed."""
    listed = readable_paths(snapshot)
    maps = tuple(path.removesuffix(EVENTS) for path in listed if path.endswith(f"/{EVENTS}"))
    return [path for path, indexed in listed.items() if (indexed or _DOC.search(path)) and not path.startswith(maps)]


def by_folder(snapshot: Snapshot, paths: Iterable[str]) -> list[list[str]]:
    """Group files by folder. Each folder, and each file in it, comes after those that it uses."""
    keys = {path: key for path, (key, _) in hashes.of_indexed_files(snapshot).items()}
    folders: dict[str, dict[str, dict[str, int]]] = defaultdict(dict)
    folder_uses: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for path in paths:
        folder = posixpath.dirname(path)
        uses = folders[folder][path] = modules.used_files(snapshot, [keys[path]]) if path in keys else {}
        for used, edges in uses.items():
            folder_uses[folder][posixpath.dirname(used)] += edges
    return [_used_first(folders[each]) for each in _used_first({folder: folder_uses[folder] for folder in folders})]


def _used_first(uses: Mapping[str, Mapping[str, int]]) -> list[str]:
    """Order depth first. Of two that use each other, only the heavier use counts."""

    def needs(user: str) -> list[str]:
        heavier = (used for used, edges in uses[user].items() if used in uses and edges > uses[used].get(user, 0))
        return sorted(heavier, reverse=True)

    order: list[str] = []
    seen: set[str] = set()
    stack = [(name, False) for name in sorted(uses, reverse=True)]
    while stack:
        name, is_ready = stack.pop()
        if is_ready:
            order.append(name)
        elif name not in seen:
            seen.add(name)
            stack += [(name, True), *((used, False) for used in needs(name))]
    return order


def neighbours(snapshot: Snapshot, path: str) -> list[str]:
    """Return the files that a file has edges to, and then those that have edges to it."""
    keys = [row.key for row in files.at(snapshot, path)]
    return list(modules.used_files(snapshot, keys) | modules.using_files(snapshot, keys)) if keys else []


def symbols_of(snapshot: Snapshot, path: str, content: bytes) -> list[SymbolRow]:
    rows = files.at(snapshot, path)
    if not rows or files.indexed_hash(snapshot, path) != content_hash(content):
        return []
    return [symbol for symbol in symbols.in_file(snapshot, rows[0].key) if not symbol.is_file]


def outline(found: list[SymbolRow]) -> list[str]:
    """Where all do not fit, members and variables go first."""
    weighty = sorted(found, key=lambda each: (each.kind in ("variable", "field"), each.parent != each.file_key))
    shown = sorted(weighty[:_MOST_OUTLINED], key=lambda each: each.position)
    lines = [f"{each.start_line}-{each.end_line} {each.kind} {each.local_id}" for each in shown]
    return lines + ([f"and {len(found) - len(shown)} more"] if len(found) > len(shown) else [])
