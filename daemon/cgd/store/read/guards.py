"""Reading the conditions under which a file's lines run."""

import msgspec

from cgd.facts import Guard
from cgd.store.schema import SLOT_BITS
from cgd.store.snapshot import Snapshot

_GUARDS = msgspec.msgpack.Decoder(list[Guard])


def in_file(snapshot: Snapshot, file_key: int) -> list[Guard]:
    packed = snapshot.connection.execute("SELECT guards FROM facts WHERE file = ?", (file_key >> SLOT_BITS,)).get
    return _GUARDS.decode(packed) if packed else []
