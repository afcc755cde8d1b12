"""Whether an index is sound."""

from cgd.store.snapshot import Snapshot


def first_damage(snapshot: Snapshot) -> str:
    """Read every page, and return the first fault that SQLite finds; nothing if there is none."""
    verdict: str = snapshot.connection.execute("PRAGMA quick_check(1)").get
    return "" if verdict == "ok" else " ".join(verdict.split())
