"""The list of registered workspaces, in `workspaces.json`.

Invariant: the registry is user data. It is replaced in one step or not at all, a damaged one is
kept aside and made up from a spare copy, and one that a later release wrote is never overwritten.
"""

import contextlib
import json
import re
import time
from collections.abc import Mapping
from pathlib import Path

import msgspec

from cg.atomic import replace_file, sync_folder
from cg.protocol.names import path_to_os, path_to_text
from cg.protocol.operation import OperationError

VERSION = 1

Roots = dict[Path, Path | None]
"""Each workspace's folder, with git's folder for it if it is in a linked worktree."""

_ROOT = re.compile(rb'"root"\s*:\s*("/(?:[^"\\\n]|\\.)*")')


class _Header(msgspec.Struct):
    version: int


class _Entry(msgspec.Struct, omit_defaults=True):
    root: str
    worktree: str | None = None


class _Document(_Header):
    workspaces: list[_Entry]


class Registry:
    def __init__(self, home: Path) -> None:
        self._file = home / "workspaces.json"
        self._spare = home / "workspaces.json.spare"
        self.is_frozen = False
        self.problem: str | None = None
        """What was wrong with the file when it was loaded."""

    def load(self) -> Roots:
        with contextlib.suppress(OSError):
            for file in (self._file, self._spare):
                _draft_of(file).unlink(missing_ok=True)
        try:
            content = self._file.read_bytes()
        except FileNotFoundError:
            return {}
        except OSError as error:
            self._freeze(f"cannot be read ({error.strerror}). Put that right")
            return {}
        try:
            if msgspec.json.decode(content, type=_Header).version > VERSION:
                self._freeze("was written by a later release. Upgrade codegraphd")
                return _salvage(content)
            entries = msgspec.json.decode(content, type=_Document).workspaces
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            return self._recover(content, str(error))
        if not all(_is_root(entry.root) and _is_root(entry.worktree or "/") for entry in entries):
            return self._recover(content, "a root is not an absolute path")
        return {_path(each.root): _path(each.worktree) if each.worktree else None for each in entries}

    def save(self, roots: Mapping[Path, Path | None]) -> None:
        if self.is_frozen:
            raise OperationError(self.problem)
        entries = [_Entry(_text(root), _text(own) if own else None) for root, own in sorted(roots.items())]
        content = msgspec.json.format(msgspec.json.encode(_Document(VERSION, entries))) + b"\n"
        try:
            _replace(self._file, content)
        except OSError as error:
            raise OperationError(
                f"Cannot write {self._file}: {error.strerror}. Make room there or make it writable, and try again."
            ) from error
        with contextlib.suppress(OSError):
            _replace(self._spare, content)

    def _freeze(self, cause_and_cure: str) -> None:
        self.is_frozen = True
        self.problem = f"{self._file} {cause_and_cure}, and run `cgd restart`. Until then it cannot be changed."

    def _recover(self, content: bytes, cause: str) -> Roots:
        roots = _salvage(content)
        with contextlib.suppress(OSError):
            roots |= _salvage(self._spare.read_bytes())
        kept = self._file.with_name(f"{self._file.name}.damaged-{time.time_ns()}")
        try:
            _replace(kept, content)
            self.save(roots)
        except (OSError, OperationError):
            self._freeze(f"is damaged ({cause}) and cannot be rewritten. Mend it")
        else:
            self.problem = (
                f"{self._file} was damaged ({cause}), and is kept as {kept.name}. "
                f"Workspaces recovered: {len(roots)}. Run `cg init` in any that is missing."
            )
        return roots


def _path(text: str) -> Path:
    return Path(path_to_os(text))


def _text(path: Path) -> str:
    return path_to_text(str(path))


def _is_root(text: str) -> bool:
    return text.startswith("/") and "\0" not in text


def _salvage(content: bytes) -> Roots:
    """Return every root that is still written out whole."""
    roots: Roots = {}
    for quoted in _ROOT.findall(content):
        with contextlib.suppress(ValueError):
            if _is_root(root := json.loads(quoted)):
                roots[_path(root)] = None
    return roots


def _draft_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.new")  # One name, so that crashes cannot pile drafts up.


def _replace(file: Path, content: bytes) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    replace_file(file, content, draft=_draft_of(file), mode=0o600)
    sync_folder(file.parent)
