"""Paths to write into other programs' files.

Invariant: they are absolute and belong to this installation, so they work whatever `PATH` holds.
"""

import os
import sys
import sysconfig

from cg.protocol.errors import OperationError


def program(name: str) -> str:
    """Return the path of one of our commands."""
    folders = [
        os.path.dirname(os.path.realpath(sys.argv[0])),
        sysconfig.get_path("scripts"),
        sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")),
    ]
    for folder in folders:
        if is_program(path := os.path.join(folder, name)):
            return writable(path)
    raise OperationError(f"`{name}` is not in {folders[1]}. Install codegraphd again, with pipx or uv.")


def is_program(path: str) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)


def writable(path: str) -> str:
    """Return a path, if a configuration file can hold it."""
    if any(letter < " " or "\ud800" <= letter <= "\udfff" for letter in path):
        raise OperationError(
            f"{path!a} has a control character or is not UTF-8, so a configuration file cannot name it. Rename it."
        )
    return path
