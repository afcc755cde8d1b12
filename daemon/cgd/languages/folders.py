"""Paths in a workspace, whose top folder is ""."""

import posixpath


def join(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def upwards(folder: str) -> list[str]:
    """Return a folder and those above it, nearest first."""
    names = folder.split("/") if folder else []
    return ["/".join(names[:count]) for count in range(len(names), -1, -1)]
