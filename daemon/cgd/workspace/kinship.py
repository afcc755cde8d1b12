"""How folders are related through git.

Invariant: an answer never comes from another worktree than the one that was asked about.
"""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from cg.protocol.names import path_to_text
from cgd.workspace.jobs import Sibling
from cgd.workspace.listing.checkouts import Checkout, checkouts_around, linked_top


def is_gone(root: Path) -> bool:
    """Whether a folder is known not to exist, which one that cannot be reached is not."""
    try:
        os.stat(root)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def checkout_of(root: Path) -> Checkout | None:
    return next(checkouts_around(root), None) if os.path.isdir(root) else None


def counterparts(checkout: Checkout, roots: Iterable[Path]) -> list[Path]:
    """Return, for each workspace in another worktree of a repository, the same folder in this one."""
    found = []
    for root in roots if checkout.has_other_worktrees else ():
        if (other := checkout_of(root)) and other.common == checkout.common and other != checkout:
            found.append(checkout.top / root.relative_to(other.top))
    return found


def siblings_of(root: Path, index_folders: Mapping[Path, Path]) -> list[Sibling]:
    """Return the workspaces whose indexes may suit a folder. Only their content can tell a clone or a move."""
    in_git = checkout_of(root) is not None
    return [
        Sibling(path_to_text(str(other)), path_to_text(str(index_folder)))
        for other, index_folder in index_folders.items()
        if other != root and (is_gone(other) or (in_git and checkout_of(other)))
    ]


def was_removed_by_git(root: Path, own: Path) -> bool:
    """Whether a repository that is still there no longer has the linked worktree that a folder was in."""
    if not os.path.isdir(own.parent.parent) or ((top := linked_top(own)) and root.is_relative_to(top)):
        return False
    return not os.path.lexists(root)


def as_seen_from(project: Path, places: Iterable[Path]) -> Path:
    """Return a project's folder in a linked worktree, if that is the only one of its repository that the places are in.

    An editor's entry names its project by an absolute path, and is committed or copied with the rest.
    """
    real = Path(os.path.realpath(project))
    if (named := next(checkouts_around(real), None)) is None:
        return project
    match list({each for place in places if (each := _worktree_holding(place, named.common))}):
        case [only] if only.is_linked and only != named:
            return only.top / real.relative_to(named.top)
    return project


def _worktree_holding(place: Path, common: Path) -> Checkout | None:
    return next((each for each in checkouts_around(Path(os.path.realpath(place))) if each.common == common), None)
