"""Which repository a folder is a worktree of, and on which branch.

Invariant: this is learnt from a few small files of git's, so it takes microseconds and starts nothing.
"""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_LONGEST_LINE = 8192
_SHORT_COMMIT = 10


@dataclass(frozen=True)
class Checkout:
    """One worktree: a repository's main one, or one that `git worktree add` linked to it."""

    top: Path
    own: Path
    """Git's folder for this worktree."""
    common: Path
    """Git's folder for the whole repository, the same in all its worktrees."""

    @property
    def is_linked(self) -> bool:
        return self.own != self.common

    @property
    def has_other_worktrees(self) -> bool:
        return os.path.isdir(self.common / "worktrees")

    @property
    def is_known_to_git(self) -> bool:
        """False for a copy of a linked worktree, or for any folder that only claims to be one."""
        if self.is_linked:
            return linked_top(self.own) == self.top
        return self.own == self.top / ".git"

    @property
    def repository(self) -> Path:
        """The main worktree's folder, or git's own if the repository has none beside it."""
        return self.common.parent if self.common.name == ".git" else self.common

    def branch(self) -> str | None:
        """Return the branch's name, or the start of the commit's if there is no branch."""
        head = _line(self.own / "HEAD")
        if not head.startswith("ref: "):
            return head[:_SHORT_COMMIT] or None
        name = head.removeprefix("ref: ").removeprefix("refs/heads/")
        return None if name == ".invalid" else name  # The mark of references kept in a reftable.


def checkout_at(top: Path) -> Checkout | None:
    """Return the worktree whose top folder this is."""
    dot_git = top / ".git"
    if os.path.isdir(dot_git):
        own = _resolved(top, ".git")
        return Checkout(top, own, own)
    if not (pointer := _line(dot_git)).startswith("gitdir: "):
        return None
    own = _resolved(top, pointer.removeprefix("gitdir: "))
    if not os.path.lexists(own / "gitdir"):  # A submodule, or a repository that keeps its folder elsewhere.
        return Checkout(top, own, own) if os.path.isdir(own) else None
    return Checkout(top, own, _resolved(own, _line(own / "commondir") or "../.."))  # Git writes that file last.


def checkouts_around(path: Path) -> Iterator[Checkout]:
    """Yield the worktrees that hold a real path, the innermost first."""
    return filter(None, map(checkout_at, (path, *path.parents)))


def linked_top(own: Path) -> Path | None:
    """Return where git believes a linked worktree to be, given git's folder for it."""
    return _resolved(own, pointer).parent if (pointer := _line(own / "gitdir")) else None


def is_nested_worktree(folder: Path) -> bool:
    """Whether a folder is a linked worktree that lies inside another worktree of its repository."""
    inner = checkout_at(folder)
    if inner is None or not inner.is_linked:
        return False
    return any(outer.common == inner.common for outer in checkouts_around(folder.parent))


def _resolved(base: Path, path: str) -> Path:
    return Path(os.path.realpath(base / path))


def _line(file: Path) -> str:
    """Return a plain file's first line, or nothing."""
    try:
        if not stat.S_ISREG(os.stat(file).st_mode):  # A pipe would block us.
            return ""
        with open(file, "rb") as stream:
            line = stream.readline(_LONGEST_LINE)
    except OSError:
        return ""
    return "" if b"\0" in line else os.fsdecode(line.rstrip(b"\r\n"))
