"""What git would show of one repository.

Invariant: git decides, since only git is exact, but nothing that a repository's own settings name
is ever run, and nothing in the repository is written.
"""

import os
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path

from cgd.workspace.listing.stamps import Inputs

_TIMEOUT_SECONDS = 120
# The others would turn git to whichever repository the daemon happened to be started from.
_KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH")
_SAFE_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "no_protocol",  # For a git that fetches all the same. No alias can stand in for this name.
    "LC_ALL": "C",
}
_SAFE_SETTINGS = (
    "core.fsmonitor=",
    f"core.hooksPath={os.devnull}",
    "safe.bareRepository=explicit",  # A bare repository, settings and all, can be committed as a folder of another.
)
_SAFE_OPTIONS = [word for setting in _SAFE_SETTINGS for word in ("-c", setting)]


class GitError(Exception):
    """Git is not installed, or refused. The message is its own."""


def git(folder: str, *arguments: str, given: str = "", timeout: float = _TIMEOUT_SECONDS) -> str:
    kept = {name: text for name, text in os.environ.items() if not name.startswith("GIT_") or name in _KEPT_VARIABLES}
    try:
        result = subprocess.run(
            ["git", "-C", folder, *_SAFE_OPTIONS, *arguments],
            input=os.fsencode(given),
            env=kept | _SAFE_VARIABLES,
            capture_output=True,
            timeout=timeout,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(f"cannot run git: {error}") from error
    if result.returncode not in (0, 1):  # 1 is "nothing found".
        raise GitError(" ".join(result.stderr.decode(errors="replace").split()) or "git failed")
    return os.fsdecode(result.stdout)


def enclosing_dot_git(folder: str) -> str | None:
    """Return the nearest `.git` in a folder or above it."""
    candidates = (str(each / ".git") for each in (Path(folder), *Path(folder).parents))
    return next(filter(os.path.lexists, candidates), None)


def own_folders(folder: str) -> tuple[str, str, str]:
    """Return the top of a folder's worktree, git's folder for that, and git's for the whole repository.

    Refuses a repository whose settings turn git to other files than those beside its `.git`.
    """
    places = git(folder, "rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir").split("\n")[:-1]
    if len(places) != 3:
        raise GitError("git cannot spell the repository's path on one line")
    top, own, common = (os.path.realpath(os.path.join(folder, place)) for place in places)
    expected_top = os.path.dirname(enclosing_dot_git(folder) or "")
    if top.casefold() != os.path.realpath(expected_top).casefold():
        raise GitError(f"{expected_top}/.git is not the repository of that folder")
    return top, own, common


class Repository:
    """The part of a repository under one folder. Paths are relative to the workspace."""

    def __init__(self, root: str, folder: str, dot_git: str, watch: Callable[[str], None]) -> None:
        """Read the repository, first calling `watch` with each of git's own folders that matters."""
        self._prefix = folder and f"{folder}/"
        self._path = root + self._prefix
        self._tracked: set[str] = set()
        self._all_ignored = False
        self._index_file = ""
        self._index = self._rules = Inputs()
        self.own_folders: list[str] = []
        self.unwatched = Inputs()
        """Inputs in places too busy or too uncertain to watch, such as the home folder."""
        self.problem: str | None = None
        before = Inputs([dot_git, *_user_settings()])
        try:
            self._read(watch)
        except GitError as error:
            self.problem = str(error)
            self.unwatched = before  # It may be in the making: try again when it changes.

    @property
    def governs(self) -> bool:
        """False if git fails, or shows nothing here: a project under a home folder that ignores `*`."""
        return self.problem is None and not (self._all_ignored and not self._tracked)

    def visible(self, paths: list[str]) -> set[str]:
        return set(paths) - self._ignored([path for path in paths if path not in self._tracked])

    def rules_changed(self) -> bool:
        return self._rules.changed() or self.unwatched.changed()

    def retrack(self) -> set[str]:
        """Return the files and folders that became tracked or untracked since the last look."""
        if not self._index.changed():
            return set()
        before = self._tracked
        self._read_index()
        return before ^ self._tracked

    def _read(self, watch: Callable[[str], None]) -> None:
        top, own, common = own_folders(self._path)
        self.own_folders = [own, common, f"{common}/info"]
        for folder in self.own_folders:
            watch(folder)
        in_common = (f"{common}/{name}" for name in ("config", "info", "info/exclude"))
        self._rules = Inputs([f"{own}/config.worktree", *in_common])
        above = [str(each / ".gitignore") for each in Path(self._path).parents if each.is_relative_to(top)]
        self.unwatched = Inputs([*_user_settings(), self._global_excludes(top), *above])
        self._all_ignored = bool(above) and bool(git(top, "check-ignore", "--no-index", "--", self._path.rstrip("/")))
        self._index_file = f"{own}/index"
        self._read_index()

    def _global_excludes(self, top: str) -> str:
        chosen = git(self._path, "config", "--path", "--get", "core.excludesFile").removesuffix("\n")
        return os.path.join(top, chosen) if chosen else f"{_config_home()}/git/ignore"

    def _read_index(self) -> None:
        self._index = Inputs([self._index_file])
        files = git(self._path, "ls-files", "-z", "--cached").split("\0")[:-1]
        self._tracked = {self._prefix + path for path in with_folders(files)}

    def _ignored(self, paths: list[str]) -> set[str]:
        if not paths:
            return set()
        # Behind "./", a name that starts with a colon is no pathspec magic.
        asked = "".join(f"./{path.removeprefix(self._prefix)}\0" for path in paths)
        answer = git(self._path, "check-ignore", "--no-index", "--stdin", "-z", given=asked)
        return {self._prefix + path.removeprefix("./") for path in answer.split("\0")[:-1]}


def with_folders(paths: Iterable[str]) -> set[str]:
    """Return relative paths, and every folder on the way to them."""
    found: set[str] = set()
    for path in paths:
        while path and path not in found:
            found.add(path)
            path = path.rpartition("/")[0]
    return found


def _config_home() -> str:
    return os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")


def _user_settings() -> list[str]:
    if chosen := os.environ.get("GIT_CONFIG_GLOBAL"):
        return [chosen]
    return [os.path.expanduser("~/.gitconfig"), f"{_config_home()}/git/config"]
