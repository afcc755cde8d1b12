"""How often each file changed of late, which hints at where the next change will be.

Invariant: history is only ever a hint. Without git, without a commit, or when git is slow, there is none.
"""

import functools
import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from cg.protocol.names import path_to_text
from cgd.workspace.listing.git import GitError, enclosing_dot_git, git

_COMMITS = 300
_TIMEOUT_SECONDS = 2
_READS_NOTHING_ELSE = ("--no-show-signature", "--no-use-mailmap", f"-O{os.devnull}")
_LOG = ("log", f"-{_COMMITS}", "--format=", "--name-only", "-z", "--relative", "--no-renames", *_READS_NOTHING_ELSE)


def recent_changes(root: Path) -> Mapping[str, int]:
    """Return, by path, how many of the latest commits changed a file."""
    if enclosing_dot_git(str(root)) is None:
        return {}
    try:
        head = git(str(root), "rev-parse", "--verify", "--quiet", "HEAD", timeout=_TIMEOUT_SECONDS).strip()
    except GitError:
        return {}
    return _changes_up_to(str(root), head) if head else {}


@functools.lru_cache(maxsize=16)
def _changes_up_to(root: str, head: str) -> Mapping[str, int]:
    try:
        listed = git(root, *_LOG, head, "--", timeout=_TIMEOUT_SECONDS)
    except GitError:
        return {}  # Remembered too, so that a slow repository costs its wait once.
    return Counter(path_to_text(path) for path in listed.split("\0") if path)
