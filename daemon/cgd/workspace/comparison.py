"""Compare the indexed project with an earlier state of some of its files.

Invariant: the index is only read. The earlier state is parsed and linked in a process of its own,
since the daemon does neither.
"""

import subprocess
from typing import Literal

import msgspec

from cg.protocol.names import path_to_text
from cg.protocol.operation import OperationError
from cgd import children
from cgd.store.snapshot import Snapshot

_COMMAND = children.command("cgd.workspace.indexer.compare")
_PATIENCE_SECONDS = 600


class Question(msgspec.Struct):
    root: str
    index: str
    earlier: dict[str, bytes | None]


class SymbolChange(msgspec.Struct, kw_only=True):
    """A file's own symbol changes when its lines outside all other symbols do, bar comments and imports."""

    id: str
    file: str
    name: str
    kind: str
    change: Literal["added", "removed", "signature", "body"]
    line: int
    """In the earlier state, if it was removed."""
    signature: str
    earlier_signature: str | None


class Break(msgspec.Struct, kw_only=True):
    file: str
    line: int
    source: str
    target: str
    """What it no longer fits, or what it led to before; empty if that is not in the project."""
    reason: str
    sure: bool


class Comparison(msgspec.Struct, kw_only=True):
    symbols: list[SymbolChange] = []
    breaks: list[Break] = []
    redirected: list[tuple[str, str]] = []
    """The file and id of each symbol whose names lead elsewhere than they did, though its text may be the same."""
    former_users: dict[str, list[str]] = {}
    """For a removed symbol, the ids of those that used it and are still there."""
    removed_set_ups: list[str] = []
    """The removed files that a test runner loaded for all tests below them."""
    unread: dict[str, str] = {}
    """Source files that could not be compared, or only in part, with the reason."""


def compare(snapshot: Snapshot, earlier: dict[str, bytes | None]) -> Comparison:
    """Compare with the state in which these files had these bytes; None for a file that did not exist."""
    if not earlier:
        return Comparison()
    question = Question(path_to_text(str(snapshot.root)), path_to_text(snapshot.connection.filename), earlier)
    try:
        done = subprocess.run(
            _COMMAND, input=msgspec.msgpack.encode(question), stdout=subprocess.PIPE, cwd="/", timeout=_PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise OperationError(f"Comparing {len(earlier):,} files took too long. Choose a nearer ref.") from error
    if done.returncode:
        raise children.failure("The comparison")
    return msgspec.msgpack.decode(done.stdout, type=Comparison)
