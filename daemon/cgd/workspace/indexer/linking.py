"""Link stored files, to rows.

Invariant: a linker holds only caches, so any process that can read the index links any file to the
same rows.
"""

import signal
import sys
import traceback
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import apsw

from cgd.frameworks import planning
from cgd.frameworks.framework import Framework, all_frameworks
from cgd.frameworks.libraries import all_libraries
from cgd.frameworks.marks import described, mark
from cgd.link import keys
from cgd.link.edges import Linker, Links
from cgd.link.memo import Memo
from cgd.link.project import USUAL_WEIGHT
from cgd.semantics.values import Unit
from cgd.store.schema import SLOT_BITS
from cgd.store.write.files import StoredFiles
from cgd.store.write.writer import LinkRows

_LINK_SECONDS = 20
_MOST_EDGES_IN_A_CHAIN = 50


class _TooSlowError(Exception):
    pass


def _interrupt(*_: object) -> None:
    raise _TooSlowError


@contextmanager
def _processor_limit(seconds: int) -> Iterator[None]:
    signal.signal(signal.SIGVTALRM, _interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


class FileLinker:
    def __init__(self, root: Path, connection: apsw.Connection, most_weight: int = USUAL_WEIGHT) -> None:
        self.files = StoredFiles(root, connection)
        self.linker = Linker(self.files, most_weight, all_libraries())
        self.frameworks = self._frameworks_in_use()

    def _frameworks_in_use(self) -> set[str]:
        return set(filter(self.files.uses_framework, all_frameworks()))

    def forget(self, paths: list[str]) -> None:
        self.linker.forget(paths)
        self.files.forget_slots()
        self.frameworks = self._frameworks_in_use()

    def link(self, paths: Iterable[str]) -> Iterator[LinkRows]:
        for path in paths:
            self.linker.trim()
            if unit := self.linker.load(path):
                older_entries = len(self.linker.memo.entries)
                rows = self._rows(unit.id, *self._links(unit))
                if not rows.problem and (frameworks := planning.interested(unit, self.frameworks)):
                    self._plan_routes(unit, frameworks, rows)
                self.linker.done_with(unit, older_entries)
                yield rows

    def _links(self, unit: Unit) -> tuple[Links, str | None]:
        """A fault in one language's rules, or a file that takes without end, must not cost the whole index."""
        try:
            with _processor_limit(_LINK_SECONDS):
                return self.linker.link(unit, mark), None
        except apsw.Error:
            raise
        except _TooSlowError:
            problem = f"its calls are not linked: that took over {_LINK_SECONDS} s"
        except Exception as error:
            print(f"Cannot link {unit.path!r}:\n{traceback.format_exc()}", file=sys.stderr)
            problem = f"its calls are not linked: a fault in codegraphd ({type(error).__name__}); the log has more"
        links = self.linker.leave_open(unit)
        self.linker.memo = Memo()  # It may have been interrupted halfway through a change.
        return links, problem

    def _plan_routes(self, unit: Unit, frameworks: list[Framework], rows: LinkRows) -> None:
        """Call it straight after linking, so that what the rules read adds to the file's dependencies."""
        try:
            with _processor_limit(_LINK_SECONDS):
                rows.route_plan = planning.plan_of(self.linker, unit, frameworks)
        except apsw.Error:
            raise
        except Exception as error:
            print(f"Cannot read the routes of {unit.path!r}:\n{traceback.format_exc()}", file=sys.stderr)
            rows.problem = (
                f"its routes are not listed: a fault in codegraphd ({type(error).__name__}); the log has more"
            )
        rows.dependencies = keys.pack(self.linker.memo.dependencies(), unit.id)
        if rows.problem:
            self.linker.memo = Memo()

    def _rows(self, file_id: int, links: Links, problem: str | None) -> LinkRows:
        symbol_id = self.files.symbol_id
        base, slots = file_id << SLOT_BITS, self.files.slots(file_id)
        targets = {each: symbol_id(each.unit.id, each.index) for each in {edge[3] for edge in links.edges}}
        sources = [base | slot for slot in slots]
        places: defaultdict[int, Iterator[int]] = defaultdict(count)
        edges = [
            (sources[source], line, next(places[line]), kind, targets[target], manner)
            for source, line, kind, target, manner in links.edges
        ]
        open_calls = [(sources[source], line, next(places[line]), name) for source, line, name in links.open_calls]
        rows = LinkRows(
            file_id, links.linked, links.external, problem, links.dependencies, sorted(edges), sorted(open_calls)
        )
        for call, effect, edges_before in links.effects:
            earlier = links.edges[max(0, edges_before - _MOST_EDGES_IN_A_CHAIN) : edges_before]
            turn = sum(edge[1] == call.line for edge in earlier)
            place = next(places[call.line])
            rows.effects.append((sources[call.source], call.line, place, turn, *described(call, effect)))
        rows.roles = [(sources[symbol], role, evidence) for symbol, role, evidence in links.roles]
        return rows
