"""The files of one workspace, kept up to date from hints.

Invariant: after a `refresh` that was told of every change, the tree equals a new listing. One walk
serves both, and it watches a folder before it reads it, so a write is either seen or reported.
"""

import os
import stat
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import anyio.from_thread

from cg.protocol.names import path_to_text
from cgd.workspace.hints import Hints
from cgd.workspace.listing.checkouts import is_nested_worktree
from cgd.workspace.listing.choice import Choice
from cgd.workspace.listing.git import GitError, Repository, enclosing_dot_git
from cgd.workspace.listing.plain import PlainRules
from cgd.workspace.listing.stamps import ABSENT, UNTRUSTED, Inputs, differs, stamp_of

Entry = int | str
"""A file's stamp, or the reason why the path must not be read."""

ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})
_MARKERS = ENVIRONMENT_MARKERS | {".git", ".gitignore"}
"""The names that change what is shown of the folder that they are in."""
_ATTEMPTS = 3


class Rules(Protocol):
    def visible(self, paths: list[str]) -> set[str]:
        """Return those of the paths that are not ignored."""


class Watch(Protocol):
    def add(self, folder: str) -> None: ...
    def keep_only(self, folders: set[str]) -> None: ...


class _NothingVisible:
    def visible(self, paths: list[str]) -> set[str]:
        return set()


_OTHER_WORKTREE = _NothingVisible()
"""Not even `include` shows its files. The folder is still watched, in case it stops being one."""


@dataclass(slots=True)
class _Folder:
    rules: Rules
    stamp: int
    markers: dict[str, int]
    children: set[str] = field(default_factory=set)
    """The paths of the files and folders in it that are shown."""


@dataclass
class _Doubts:
    anew: set[str] = field(default_factory=set)
    """Paths to forget, with all that is under them, and to list again."""
    to_judge: set[str] = field(default_factory=set)
    """Paths that the rules may now show or hide."""


class Tree:
    """Paths are as the operating system spells them, relative to the root, which is the empty path."""

    def __init__(self, root: Path, *, hidden: Path, max_file_size: int, choice: Choice, watch: Watch) -> None:
        self.entries: dict[str, Entry] = {}
        self.problem: str | None = None
        """Why the listing may differ from git's."""
        self._root = os.path.join(root, "")
        self.hidden = self._relative(str(hidden))
        self._max_file_size = max_file_size
        self.choice = choice
        self._watch = watch
        self._plain = PlainRules(self._root)
        self._folders: dict[str, _Folder] = {}
        self._repositories: dict[str, Repository] = {}
        self._before: dict[str, Entry | None] = {}
        self._folders_went = False
        self._whole = False
        self._root_identity: tuple[int, int] | None = None
        self._unwatched: list[Inputs] = []

    @property
    def exists(self) -> bool:
        return self._identify_root() is not None

    def unwatched_changed(self) -> bool:
        """Check what no watcher reports, in a few `stat` calls. Safe to call during a `refresh`."""
        return self._identify_root() != self._root_identity or any(each.changed() for each in self._unwatched)

    def way_into(self, absolute: str) -> str:
        """Return the path that a hint must name for this one to be found: its outermost folder not yet listed."""
        path = self._relative(absolute) or ""
        while (parent := path.rpartition("/")[0]) and parent not in self._folders:
            path = parent
        return self._absolute(path)

    def repository_of(self, path: str) -> str | None:
        """Return the folder of the repository whose rules judge a path, if any does."""
        governing = [folder for folder, repository in list(self._repositories.items()) if repository.governs]
        return max((folder for folder in governing if path.startswith(folder and f"{folder}/")), key=len, default=None)

    def refresh(self, hints: Hints) -> set[str]:
        """Look where the hints point, and return the paths whose entries changed, came or went."""
        identity = self._identify_root()
        anew = hints.everything or identity != self._root_identity or not self._whole
        anew |= "" in self.entries  # The root could not be read, so it may not be watched.
        self._whole = False
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                self._resolve(_Doubts(anew={""}) if anew else self._doubts(hints))
                break
            except GitError:  # As when a repository is deleted while git is asked about it.
                anew = True
                if not attempts_left:
                    raise
        self._whole, self._root_identity = True, identity
        self._unwatched = [repository.unwatched for repository in self._repositories.values()]
        self.problem = self._git_problem()
        before, self._before = self._before, {}
        return {path for path, old in before.items() if (new := self.entries.get(path)) != old or new == UNTRUSTED}

    def confirm(self) -> set[str]:
        """Give stamps to the files that have come to rest, and return them."""
        untrusted = [path for path, entry in self.entries.items() if entry == UNTRUSTED]
        stamps = {path: stamp for path in untrusted if (stamp := self._file_stamp(path))}
        self.entries.update(stamps)
        return set(stamps)

    # From hints to doubts.

    def _doubts(self, hints: Hints) -> _Doubts:
        doubts = _Doubts()
        for absolute in hints.written | hints.replaced:
            if (path := self._relative(absolute)) is not None:
                self._follow(path, absolute in hints.replaced, doubts)
        if hints.sweep:
            self._sweep(doubts)
        if hints.sweep or hints.inputs or self._names_git_folder(hints):
            self._check_repositories(doubts)
        return doubts

    def _follow(self, path: str, replaced: bool, doubts: _Doubts) -> None:
        folder, _, name = path.rpartition("/")
        if path and folder not in self._folders:
            return
        if name in _MARKERS and (replaced or not os.path.isdir(self._root + path)):
            doubts.anew.add(folder)
        if isinstance(self.entries.get(path), int) and self._file_stamp(path) is not None:
            self._set(path, UNTRUSTED)  # Still a file under the same rules, so there is nothing to ask git.
        elif replaced or path in self.entries:
            doubts.anew.add(path)

    def _names_git_folder(self, hints: Hints) -> bool:
        own = {folder for repository in self._repositories.values() for folder in repository.own_folders}
        return any(path in own or os.path.dirname(path) in own for path in hints.written | hints.replaced)

    def _check_repositories(self, doubts: _Doubts) -> None:
        for folder, repository in self._repositories.items():
            governed = repository.governs
            if repository.rules_changed():
                doubts.anew.add(folder)
                continue
            doubts.to_judge |= repository.retrack()
            if repository.governs != governed:
                doubts.anew.add(folder)

    def _sweep(self, doubts: _Doubts) -> None:
        for path, entry in list(self.entries.items()):
            if isinstance(entry, int):
                if (stamp := self._file_stamp(path)) is None:
                    doubts.anew.add(path)
                elif differs(entry, stamp):
                    self._set(path, stamp)
        for path, folder in self._folders.items():
            self._sweep_folder(path, folder, doubts)

    def _sweep_folder(self, path: str, folder: _Folder, doubts: _Doubts) -> None:
        status = self._status(path)
        if status is None or not stat.S_ISDIR(status.st_mode) or self._markers_changed(path, folder):
            doubts.anew.add(path)
        elif differs(folder.stamp, stamp := stamp_of(status)):
            folder.stamp = stamp
            try:
                names = self._names_in(path)
            except OSError:
                names = None
            if names is None or path in self.entries or _MARKERS.intersection(names) != folder.markers.keys():
                doubts.anew.add(path)
                return
            found = set(_inside(path, names))
            doubts.to_judge |= found - folder.children
            # A name can go and still `stat`, where the file system ignores case.
            doubts.anew |= folder.children - found
            doubts.anew.update(child for child in folder.children if self._is_link(child))

    def _is_link(self, path: str) -> bool:
        return isinstance(self.entries.get(path), str) and path not in self._folders

    def _markers_changed(self, path: str, folder: _Folder) -> bool:
        return any(differs(stamp, self._marker_stamp(path, name)) for name, stamp in folder.markers.items())

    # From doubts to entries.

    def _resolve(self, doubts: _Doubts) -> None:
        for path in doubts.anew:
            self._forget(path)
        if "" in doubts.anew:
            level = self._enter("", self._plain)
        else:
            level = [path for path in doubts.anew | doubts.to_judge if self._status(path)]
        while level:  # A level at a time, so that git is started once for each depth.
            level = self._admit(level)
        if self._folders_went:
            self._folders_went = False
            own = [folder for repository in self._repositories.values() for folder in repository.own_folders]
            self._watch.keep_only({*map(self._absolute, self._folders), *own})

    def _admit(self, paths: list[str]) -> list[str]:
        """Enter the paths that are shown and forget the others. Return what the new folders hold."""
        by_rules: dict[Rules, list[str]] = defaultdict(list)
        for path in paths:
            parent, _, name = path.rpartition("/")
            if parent in self._folders and name != ".git" and path not in (self.hidden, self.choice.map_folder):
                by_rules[self._folders[parent].rules].append(path)
        by_rules.pop(_OTHER_WORKTREE, None)
        found = []
        for rules, group in by_rules.items():
            visible = rules.visible(group)
            for path in group:
                inner = self._chosen(path, rules, shown=path in visible)
                if inner is None:
                    self._forget(path)
                elif path not in self.entries and path not in self._folders:
                    found += self._enter(path, inner)
        return found

    def _chosen(self, path: str, rules: Rules, *, shown: bool) -> Rules | None:
        """Apply the user's choice. Return the rules for what is inside a path, or None if it is not listed."""
        choice = self.choice
        if choice.is_empty:
            return rules if shown else None
        is_folder = (status := self._status(path)) is not None and stat.S_ISDIR(status.st_mode)
        if choice.exclude.matching(path, is_folder=is_folder):
            return None
        if shown:
            return rules
        if choice.include.matching(path, is_folder=is_folder) or (is_folder and choice.leads_through(path)):
            # A repository still knows what is tracked in an ignored folder. Plain rules would show it all.
            return rules if isinstance(rules, Repository) else _NothingVisible()
        return None

    def _enter(self, path: str, rules: Rules) -> list[str]:
        parent = self._folders.get(path.rpartition("/")[0])
        if (path and parent is None) or (status := self._status(path)) is None:
            return []
        found = []
        if stat.S_ISREG(status.st_mode):
            self._set(path, self._stamp(status))
        elif stat.S_ISDIR(status.st_mode):
            found = self._enter_folder(path, stamp_of(status), rules)
        elif stat.S_ISLNK(status.st_mode):
            self._set(path, self._describe_link(path))
        else:
            return []  # Git shows no pipes, sockets or devices either.
        if parent:
            parent.children.add(path)
        return found

    def _enter_folder(self, path: str, stamp: int, rules: Rules) -> list[str]:
        anyio.from_thread.check_cancelled()
        self._watch.add(self._absolute(path))
        try:
            names = self._names_in(path)
        except OSError as error:
            names = []
            self._set(path, f"a folder that cannot be read ({error.strerror})")
        markers = {name: self._marker_stamp(path, name) for name in _MARKERS.intersection(names)}
        if path and ".git" in markers and is_nested_worktree(Path(self._root + path)):
            rules = _OTHER_WORKTREE
        elif repository := self._repository_at(path, ".git" in markers):
            rules = repository
        elif rules is self._plain and path and not ENVIRONMENT_MARKERS.isdisjoint(markers):
            rules = _NothingVisible()  # The folder is still watched, in case the marker goes.
        self._folders[path] = _Folder(rules, stamp, markers)
        return _inside(path, names)

    def _repository_at(self, path: str, has_dot_git: bool) -> Repository | None:
        if (path and not has_dot_git) or (dot_git := enclosing_dot_git(self._absolute(path))) is None:
            return None
        repository = self._repositories[path] = Repository(self._root, path, dot_git, self._watch.add)
        return repository if repository.governs else None

    def _forget(self, path: str) -> None:
        if parent := self._folders.get(path.rpartition("/")[0]):
            parent.children.discard(path)
        doomed = [path]
        while doomed:
            path = doomed.pop()
            if path in self.entries:
                self._before.setdefault(path, self.entries.pop(path))
            if folder := self._folders.pop(path, None):
                self._repositories.pop(path, None)
                self._folders_went = True
                doomed += folder.children

    def _set(self, path: str, entry: Entry) -> None:
        self._before.setdefault(path, self.entries.get(path))
        self.entries[path] = entry

    # Single paths.

    def _absolute(self, path: str) -> str:
        return (self._root + path).rstrip("/") or "/"

    def _relative(self, absolute: str) -> str | None:
        if absolute.startswith(self._root):
            return absolute[len(self._root) :]
        return "" if f"{absolute}/" == self._root else None

    def _status(self, path: str) -> os.stat_result | None:
        try:
            return os.lstat(self._root + path)
        except OSError:
            return None

    def _names_in(self, folder: str) -> list[str]:
        """By way of `.`, this also fails where the names can be read but their files cannot be reached."""
        return os.listdir(os.path.join(self._root + folder, "."))

    def _identify_root(self) -> tuple[int, int] | None:
        status = self._status("")
        return None if status is None else (status.st_dev, status.st_ino)

    def _file_stamp(self, path: str) -> int | None:
        status = self._status(path)
        return self._stamp(status) if status and stat.S_ISREG(status.st_mode) else None

    def _stamp(self, status: os.stat_result) -> int:
        # With the limit in their stamps, another limit has just the oversized files looked at again.
        return stamp_of(status, self._max_file_size if status.st_size > self._max_file_size else 0)

    def _marker_stamp(self, folder: str, name: str) -> int:
        status = self._status(os.path.join(folder, name))
        if status is None:
            return ABSENT
        return status.st_ino if stat.S_ISDIR(status.st_mode) else stamp_of(status)  # `.git` is never still.

    def _describe_link(self, path: str) -> str:
        """Go by the link's text alone: what it leads to can change without a hint."""
        try:
            text = os.readlink(self._root + path)
        except OSError:
            return "a symbolic link"
        target = self._relative(os.path.normpath(os.path.join(self._root, os.path.dirname(path), text)))
        if target is None:
            return "a symbolic link out of the workspace"
        return f"a symbolic link to {path_to_text(target or '.')}"

    def _git_problem(self) -> str | None:
        for folder, repository in sorted(self._repositories.items()):
            if repository.problem:
                place = path_to_text(self._absolute(folder))
                return f"Git cannot list {place}, so only ignore files choose its files: {repository.problem}"
        return None


def _inside(folder: str, names: Iterable[str]) -> list[str]:
    return [f"{folder}/{name}" for name in names] if folder else list(names)
