"""The interpreter's settings in a process that parses or links."""

import gc
import os
import sys

# Deep enough for generated code, and shallow enough that msgspec's own recursion fits the C stack.
_RECURSION_LIMIT = 12_000


def prepare_runtime() -> int:
    """Return a descriptor for the standard output, which a stray print can then no longer reach."""
    sys.setrecursionlimit(_RECURSION_LIMIT)
    os.umask(0o077)  # These processes write only indexes, which hold the users' source.
    gc.disable()  # Facts and values hold no cycles, so collecting would only cost time.
    output = os.dup(1)
    os.dup2(2, 1)
    return output
