"""Store the files' route plans, and the routes that are assembled from them.

Invariant: `routes` is what the plans assemble to whenever a transaction ends. Lines are kept apart
from plans, so an edit that only moves declarations assembles nothing.
"""

import json

import apsw

from cgd.frameworks.assembly import assemble


class RouteWriter:
    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection
        self._sql = connection.execute
        self._is_stale = False

    def put_plan(self, file_id: int, planned: tuple[bytes, str] | None) -> None:
        stored = self._sql("SELECT plan FROM route_plans WHERE file = ?", (file_id,)).get
        self._is_stale = self._is_stale or stored != (planned[0] if planned else None)
        if stored:
            self._sql("DELETE FROM route_plans WHERE file = ?", (file_id,))
        if planned:
            self._sql("INSERT INTO route_plans VALUES (?, ?, ?)", (file_id, *planned))

    def settle(self) -> None:
        if not self._is_stale:
            return
        query = "SELECT id, is_test, plan FROM route_plans CROSS JOIN files ON id = file ORDER BY path"
        routes = assemble(list(self._sql(query)))
        self._sql("DELETE FROM routes")
        self._connection.executemany(
            "INSERT INTO routes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(*route[:4], json.dumps(route.middleware), *route[5:]) for route in routes],
        )
        self._is_stale = False
