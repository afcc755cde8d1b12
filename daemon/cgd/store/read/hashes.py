"""Reading what each indexed file held when it was indexed."""

from cgd.store.schema import SLOT_BITS
from cgd.store.snapshot import Snapshot


def of_indexed_files(snapshot: Snapshot) -> dict[str, tuple[int, bytes]]:
    """Return each file's key and content hash by its path, production code first."""
    rows = snapshot.connection.execute(
        f"SELECT path, id << {SLOT_BITS}, hash FROM files WHERE indexed ORDER BY is_test, path"
    )
    return {path: (key, content_hash) for path, key, content_hash in rows}
