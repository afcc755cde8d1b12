"""Open a workspace's files.

Invariant: only a plain file under the root is opened, and no symbolic link on the way to it is
followed. The listing cannot promise that, since a checkout may have put a link in a file's or a
folder's place since, and since names also come from git's history. The only links
that are followed are the daemon's own, from a joined index to its workspaces.
"""

import errno
import os
import stat
from typing import BinaryIO

from cg.protocol.home import Home
from cg.protocol.names import path_to_os

_FOLDER = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY
_FILE = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK  # A pipe must not block us.
LARGEST_MANIFEST = 64 << 20
ROOTS = "roots"
"""In a joined index's folder: a link to each workspace, so that the index's paths lead to the files."""


def open_file(root: str | os.PathLike[str], path: str) -> BinaryIO:
    """Open a path that is spelt as in answers, under a root that is spelt as the system does. Raises OSError."""
    *folders, name = path_to_os(path).split("/")
    if ".." in folders or "\0" in path:
        raise OSError(errno.EINVAL, "not a path in the workspace")
    if folders and _is_joined(root):
        root = os.path.join(root, folders.pop(0))
    folder = os.open(root, _FOLDER)
    try:
        for step in folders:
            outer, folder = folder, os.open(step, _FOLDER | os.O_NOFOLLOW, dir_fd=folder)
            os.close(outer)
        file = os.open(name, _FILE, dir_fd=folder)
    finally:
        os.close(folder)
    if not stat.S_ISREG(os.fstat(file).st_mode):
        os.close(file)
        raise OSError(errno.EINVAL, "not a regular file")
    return open(file, "rb")


def _is_joined(root: str | os.PathLike[str]) -> bool:
    index_folder, name = os.path.split(root)
    return name == ROOTS and os.path.dirname(index_folder) == Home().across


def size_of(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size


def read_file(root: str | os.PathLike[str], path: str, largest: int | None = None) -> bytes | None:
    """Return a file's bytes, or None if it cannot be read or is too large."""
    try:
        with open_file(root, path) as file:
            return file.read() if largest is None or size_of(file) <= largest else None
    except OSError:
        return None
