"""Why a path is, or is not, in a workspace's listing.

Invariant: the listing has decided already. This only finds words for the rule behind it.
"""

import os
import tempfile
from pathlib import Path

from cg.protocol.names import path_to_text
from cgd.workspace.listing.checkouts import is_nested_worktree
from cgd.workspace.listing.git import GitError, git
from cgd.workspace.listing.plain import NEVER_SOURCE
from cgd.workspace.listing.tree import ENVIRONMENT_MARKERS, Tree
from cgd.workspace.settings.schema import Settings


def why_listed(tree: Tree, root: Path, path: str, settings: Settings) -> str:
    pattern = tree.choice.include.matching(path, is_folder=(root / path).is_dir())
    if pattern:
        return f"`include` has `{pattern}` ({settings.sources['include']})"
    return "git shows it" if tree.repository_of(path) is not None else "no .gitignore file excludes it"


def why_unlisted(tree: Tree, root: Path, path: str, settings: Settings) -> str:
    """Blame the outermost folder on the way that is not listed, or else the path itself."""
    if not os.path.lexists(root / path):
        return "it does not exist"
    culprit = os.path.relpath(tree.way_into(str(root / path)), root)
    subject = "it" if culprit == path else f"its folder {path_to_text(culprit)}"
    place = root / culprit
    if isinstance(reason := tree.entries.get(culprit) or tree.entries.get(os.path.dirname(culprit)), str):
        return f"it is behind {reason}"
    if any(is_nested_worktree(folder) for folder in (place, place.parent) if folder != root):
        return "it is in another worktree of this repository"
    if pattern := tree.choice.exclude.matching(culprit, is_folder=place.is_dir()):
        return f"`exclude` has `{pattern}` ({settings.sources['exclude']})"
    if culprit == tree.choice.map_folder:
        return f"{subject} holds the project map (`map.folder`)"
    if place.name == ".git" or culprit == tree.hidden:
        return f"{subject} is git's own, or the daemon's"
    repository = tree.repository_of(culprit)
    if rule := _ignoring_rule(root, repository, culprit):
        return f"{subject} is ignored by {rule}; `include` can bring it back"
    if repository is None and not NEVER_SOURCE.isdisjoint(culprit.split("/")):
        return f"{subject} holds dependencies or history; `include` can bring it back"
    if any(os.path.lexists(folder / marker) for folder in place.parents for marker in ENVIRONMENT_MARKERS):
        return "it is in a Python environment; `include` can bring it back"
    return f"{subject} is neither a file nor a folder"


def _ignoring_rule(root: Path, repository: str | None, path: str) -> str | None:
    """Ask git, which outside a repository is lent an empty one."""
    question = ("check-ignore", "--no-index", "--verbose", "--stdin", "-z")
    try:
        if repository is not None:
            answer = git(str(root / repository), *question, given=f"./{os.path.relpath(path, repository or '.')}\0")
        else:
            with tempfile.TemporaryDirectory() as lent:
                git(lent, "init", "--bare", "--template=")
                options = (f"--git-dir={lent}", "--work-tree=.", "-c", f"core.excludesFile={os.devnull}")
                answer = git(str(root), *options, *question, given=f"./{path}\0")
    except GitError:
        return "a .gitignore file"
    source, line, pattern, *_ = [*map(path_to_text, answer.split("\0")), "", ""]
    return f"`{pattern}` at {source}:{line}" if pattern and not pattern.startswith("!") else None
