"""Stream the graph as JSON Lines.

Invariant: a client that reads slowly (`cg export | less`) holds neither a snapshot nor a thread, and
memory does not grow with the graph: the lines pass through a nameless file.
"""

import tempfile
from typing import IO

import anyio

from cg.protocol.errors import OperationError
from cg.protocol.operation import Reply
from cg.protocol.workspaces import Export
from cgd.query.export import export_lines
from cgd.server.service import Caller
from cgd.store.snapshot import Snapshot

_CHUNK_BYTES = 1 << 18


async def export(request: Export, caller: Caller) -> Reply:
    folder = caller.service.home.folder  # The system's temporary folder may be in memory.
    try:
        with tempfile.TemporaryFile(dir=folder) as spool:
            _, notes = await caller.read(request, lambda snapshot: _fill(spool, snapshot))
            while chunk := await anyio.to_thread.run_sync(_next_lines, spool):
                await caller.send_lines(chunk)
    except OSError as error:
        raise OperationError(f"Cannot prepare the export in {folder}: {error}. Is its disk full?") from error
    return Reply(notes=notes)


def _fill(spool: IO[bytes], snapshot: Snapshot) -> None:
    spool.seek(0)  # This runs again if the index proves damaged and is rebuilt.
    spool.writelines(export_lines(snapshot))
    spool.truncate()
    spool.seek(0)


def _next_lines(spool: IO[bytes]) -> str:
    return (spool.read(_CHUNK_BYTES) + spool.readline()).decode()
