"""Length-prefixed messages on a pipe.

Invariant: a message arrives whole or not at all; a writer that died halfway reads as the end.
"""

import os

from cgd.workspace.jobs import LENGTH_BYTES


def send(descriptor: int, payload: bytes) -> None:
    rest = memoryview(len(payload).to_bytes(LENGTH_BYTES) + payload)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def receive(descriptor: int) -> bytes | None:
    header = _exactly(descriptor, LENGTH_BYTES)
    return None if header is None else _exactly(descriptor, int.from_bytes(header))


def _exactly(descriptor: int, size: int) -> bytes | None:
    parts = []
    while size:
        part = os.read(descriptor, min(size, 1 << 20))
        if not part:
            return None
        parts.append(part)
        size -= len(part)
    return b"".join(parts)
