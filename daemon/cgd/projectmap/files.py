"""The workspace's files, as a model or a part names them.

Invariant: nothing outside the workspace, in git's own folder or in the map's is read, whatever links
lead there. Nor is an ignored file, unless the user's own settings allow it: parts may come with a clone.
"""

import hashlib
import os
import re
import stat
from collections.abc import Callable, Collection
from pathlib import Path

from cg.protocol.errors import UsageError
from cg.protocol.names import path_to_os, path_to_text
from cgd.confined import open_file
from cgd.projectmap.folder import MapFolder
from cgd.source import is_binary

_LARGEST_FILE = 64 << 20
_HEAD_BYTES = 4096
_LONGEST_PATH = 4096
_IGNORED = "is ignored or excluded, and only the user can allow it, with `cg config set map.allow_ignored PATTERN`"
_DRIVE = re.compile(r"[A-Za-z]:/")


class UnreadableError(UsageError):
    """A file cannot be mapped."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path} {reason}: use a file that map_get_batch() names.")
        self.brief = f"{path} {reason}"


def hash_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Files:
    def __init__(self, folder: MapFolder, is_allowed: Callable[[str], bool]) -> None:
        self._is_allowed = is_allowed
        self._root = folder.root
        self._map = folder.root / path_to_os(folder.name)

    def spelt(self, name: str, known: Collection[str] = ()) -> str:
        """Return a path from the top of the workspace. The end of just one `known` path stands for it."""
        if name in known:
            return name
        if "\0" in name or not name.strip() or len(name) > _LONGEST_PATH:
            raise UnreadableError(repr(name[:80]), "is no path")
        text = name
        if not os.path.lexists(os.path.join(self._root, path_to_os(name))):
            text = name.strip().strip("\"'`").removeprefix("file://").replace("\\", "/")
        path = Path(os.path.normpath(self._root / path_to_os(text)))
        if not path.is_relative_to(self._root):
            path = Path(os.path.realpath(path.parent), path.name)  # The workspace may be known by a link.
        if not path.is_relative_to(self._root) or (_DRIVE.match(text) and not os.path.lexists(path)):
            raise UnreadableError(name, "is outside the workspace")
        text = path_to_text(str(path.relative_to(self._root)))
        if text in known or os.path.lexists(path):
            return text
        ending = [each for each in known if each.endswith(f"/{text}")]
        return ending[0] if len(ending) == 1 else text

    def read(self, path: str, most: int = -1) -> bytes:
        try:
            file = Path(os.path.realpath(self._root / path_to_os(path)))
            if not file.is_relative_to(self._root):
                raise UnreadableError(path, "leads outside the workspace")
            if file.is_relative_to(self._map) or ".git" in map(str.lower, file.relative_to(self._root).parts):
                raise UnreadableError(path, "is the map's own, or git's")
            status = file.stat()
            if not stat.S_ISREG(status.st_mode) or status.st_size > _LARGEST_FILE:
                raise UnreadableError(path, "is not a plain file of at most 64 MiB")
            inner = path_to_text(str(file.relative_to(self._root)))
            if not self._is_allowed(inner):
                raise UnreadableError(path, _IGNORED)
            with open_file(self._root, inner) as stream:
                content = stream.read(most)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            raise UnreadableError(path, "does not exist") from None
        except OSError as error:
            raise UnreadableError(path, f"cannot be read ({error.strerror})") from error
        if is_binary(content[:_HEAD_BYTES]):
            raise UnreadableError(path, "is not text")
        return content

    def problem(self, path: str) -> str | None:
        try:
            self.read(path, _HEAD_BYTES)
        except UnreadableError as error:
            return error.brief
        return None

    def hash(self, path: str) -> str | None:
        try:
            return hash_of(self.read(path))
        except UnreadableError:
            return None

    def is_empty(self, path: str) -> bool:
        try:
            return not os.stat(self._root / path_to_os(path)).st_size
        except OSError:
            return False
