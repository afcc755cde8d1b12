"""Replace a file in one step.

Invariant: whenever the process dies, the file holds all of its old content or all of the new.
"""

import os
import stat
from pathlib import Path


def mode_of(path: Path) -> int | None:
    """Return a file's permissions; None if it is not there."""
    try:
        return stat.S_IMODE(path.stat().st_mode)
    except FileNotFoundError:
        return None


def replace_file(path: Path, content: bytes, *, draft: Path, mode: int | None) -> None:
    """Write `draft`, which nobody else may be writing, and rename it. With no `mode`, the umask decides."""
    draft.unlink(missing_ok=True)  # A kill may have left one, and a link in its place must not be followed.
    try:
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666 if mode is None else 0o600)
        with open(descriptor, "wb") as stream:
            stream.write(content)
            stream.flush()
            if mode is not None:
                os.fchmod(descriptor, mode)
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """Make the renames in a folder outlast a power cut."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
