"""Routes, in one order that no history shows in: tests last, then by path and method."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from cgd.store.read.rows import as_list
from cgd.store.snapshot import Snapshot


class RouteRow(NamedTuple):
    method: str
    path: str
    pattern: str
    """The path with its marks: see `frameworks.patterns`."""
    handler: str | None
    middleware: list[str]
    framework: str
    file: str
    line: int
    source: str
    """The id of the symbol that it is declared in."""
    inline: tuple[int, int] | None
    """The first and last line of a handler that is written in place. Its calls are those of `source`."""
    is_test: bool


def _rows(snapshot: Snapshot, condition: str, *parameters: str) -> list[RouteRow]:
    query = f"""
        SELECT method, r.path, pattern, handler, middleware, framework, f.path, source,
            json_extract(p.lines, '$[' || place || ']'), r.is_test
        FROM routes r CROSS JOIN files f ON f.id = r.file CROSS JOIN route_plans p ON p.file = r.file
        WHERE {condition} ORDER BY r.is_test, r.path, method, f.path, place, pattern
    """
    found = []
    for *head, middleware, framework, file, source, lines, is_test in snapshot.connection.execute(query, parameters):
        method, path, pattern, handler = head
        line, first, last = json.loads(lines)
        place = file, line, source, (first, last) if first else None
        found.append(RouteRow(method, path, pattern, handler, json.loads(middleware), framework, *place, bool(is_test)))
    return found


def any_exist(snapshot: Snapshot) -> bool:
    return snapshot.connection.execute("SELECT 1 FROM routes LIMIT 1").get is not None


def everything(snapshot: Snapshot) -> list[RouteRow]:
    return _rows(snapshot, "1")


def outside_tests(snapshot: Snapshot) -> list[RouteRow]:
    return _rows(snapshot, "NOT r.is_test")


def containing(snapshot: Snapshot, text: str) -> list[RouteRow]:
    escaped = text.replace("!", "!!").replace("%", "!%").replace("_", "!_")
    return _rows(snapshot, "r.path LIKE ? ESCAPE '!'", f"%{escaped}%")


def involving(snapshot: Snapshot, ids: Iterable[str]) -> list[RouteRow]:
    """Return the routes that have one of some symbols as handler or middleware, or no handler and it as source."""
    listed = "(SELECT value FROM json_each(?1))"
    chains = f"""
        SELECT middleware FROM (SELECT DISTINCT middleware FROM routes WHERE instr(middleware, '#'))
        WHERE EXISTS (SELECT 1 FROM json_each(middleware) m WHERE m.value IN {listed})
    """  # Many routes share one.
    chosen = f"""
        SELECT rowid FROM routes WHERE coalesce(handler, source) IN {listed}
        UNION ALL SELECT rowid FROM routes WHERE instr(middleware, '#') AND middleware IN ({chains})
    """  # Each half has an index, which neither OR nor a plain UNION would use.
    return _rows(snapshot, f"r.rowid IN ({chosen})", as_list(ids))


def in_files(snapshot: Snapshot, paths: Iterable[str]) -> list[RouteRow]:
    """Return the routes that are declared or handled in some files."""
    listed = "(SELECT value FROM json_each(?1))"
    handler_file = "substr(handler, 1, instr(handler || '#', '#') - 1)"
    return _rows(snapshot, f"f.path IN {listed} OR {handler_file} IN {listed}", as_list(paths))
