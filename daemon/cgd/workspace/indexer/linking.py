"""Link stored files, to rows.

Invariant: a linker holds only caches, so any process that can read the index links any file to the
same rows.
"""

import sys
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path

import apsw

from cgd.link.edges import Linker, Links
from cgd.store.write.files import StoredFiles
from cgd.store.write.writer import LinkRows


class FileLinker:
    def __init__(self, root: Path, connection: apsw.Connection) -> None:
        self.files = StoredFiles(root, connection)
        self.linker = Linker(self.files)

    def forget(self, paths: list[str]) -> None:
        self.linker.forget(paths)
        self.files.forget_slots()

    def link(self, paths: Iterable[str]) -> Iterator[LinkRows]:
        for path in paths:
            self.linker.trim()
            if unit := self.linker.unit(path):
                try:
                    links = self.linker.link(unit)
                except apsw.Error:
                    raise
                except Exception:  # A fault in one language's rules must not cost the whole index.
                    print(f"Cannot link {path}:\n{traceback.format_exc()}", file=sys.stderr)
                    links = self.linker.leave_open(unit)
                yield self._rows(unit.id, links)

    def _rows(self, file_id: int, links: Links) -> LinkRows:
        symbol_id = self.files.symbol_id
        places: dict[int, int] = {}
        edges = []
        for source, line, kind, target, manner in links.edges:
            place = places[line] = places.get(line, -1) + 1
            edges.append(
                (symbol_id(file_id, source), line, place, kind, symbol_id(target.unit.id, target.index), manner)
            )
        open_calls = []
        for source, line, name in links.open_calls:
            place = places[line] = places.get(line, -1) + 1
            open_calls.append((symbol_id(file_id, source), line, place, name))
        return LinkRows(file_id, links.linked, links.external, links.dependencies, sorted(edges), sorted(open_calls))
