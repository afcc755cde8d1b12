"""How the working tree differs from a commit.

Invariant: a ref reaches git only behind `--end-of-options`, and afterwards as an object id. Only
plumbing is used, with every content filter turned off, since `git diff` would write the index and
run the programs that a repository's settings name.
"""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cg.protocol.errors import OperationError, UsageError
from cg.protocol.names import path_to_os, path_to_text
from cgd.confined import open_file, read_file, size_of
from cgd.query.sources import shorten
from cgd.source import decode
from cgd.workspace.listing.checkouts import is_nested_worktree
from cgd.workspace.listing.git import GitError, enclosing_dot_git, git, own_folders

_LONGEST_REF = 300
_LARGEST_BLOB = 4 << 20
_OBJECT_ID = re.compile(r"[0-9a-f]{40,64}")
_FILTER_SETTING = r"^filter\..*\.(clean|process|required)$"
_PLAIN_FILE = "100"


class NoHistoryError(OperationError):
    """The workspace has no commit to compare with, whatever the ref."""


@dataclass
class Difference:
    base: str | None = None
    earlier: dict[str, bytes | None] = field(default_factory=dict)
    """Each changed file's bytes in `base`; None if it is new. Empty for a link, a submodule or a huge file."""
    notes: list[str] = field(default_factory=list)


def difference(root: Path, ref: str | None) -> Difference:
    """Compare with the commit where `ref` and HEAD parted, so that others' later work is no change of ours."""
    if enclosing_dot_git(str(root)) is None:
        raise NoHistoryError(
            f"{path_to_text(str(root))} is in no git repository, so it has no earlier state. Run `git init` and commit."
        )
    try:
        own_folders(str(root))
        found = _base(str(root), ref or "HEAD")
        assert found.base is not None
        earlier = dict(_changed(str(root), found.base))
    except GitError as error:
        raise NoHistoryError(f"Git cannot read this workspace's history: {error}") from error
    found.earlier = dict(sorted(earlier.items()))
    return found


def top_folder(root: Path) -> Path:
    """Return the folder that git's own listings start from."""
    dot_git = enclosing_dot_git(str(root))
    return Path(dot_git).parent if dot_git else root


def _base(folder: str, ref: str) -> Difference:
    if ref.startswith("-") or not ref.isprintable() or len(ref) > _LONGEST_REF:
        raise UsageError(f"{shorten(ref, 60)!r} is no git ref. Name a branch, a tag or a commit.")
    head = _commit(folder, "HEAD")
    named = head if ref == "HEAD" else _commit(folder, ref)
    if named is None and head is None:
        raise NoHistoryError("This repository has no commit yet, so it has no earlier state. Commit first.")
    if named is None:
        raise OperationError(f"Unknown git ref {ref!r}. Name one branch, tag or commit of this repository.")
    fork = git(folder, "merge-base", named, head).strip() if head and named != head else ""
    if fork in ("", named):
        return Difference(named)
    return Difference(fork, notes=[f"Compared with {fork[:10]}, where {ref} and HEAD parted."])


def _commit(folder: str, ref: str) -> str | None:
    verify = ("rev-parse", "--verify", "--quiet", "--end-of-options")
    try:
        found = git(folder, *verify, ref).strip()
    except GitError:
        if ref == "HEAD":
            raise
        return None  # Such as `@{upstream}` where there is none.
    return git(folder, *verify, f"{found}^{{commit}}").strip() or None if _OBJECT_ID.fullmatch(found) else None


def _without_filters(folder: str) -> list[str]:
    names = git(folder, "config", "-z", "--name-only", "--get-regexp", _FILTER_SETTING).split("\0")[:-1]
    if any("=" in name for name in names):
        raise GitError("a content filter with `=` in its name cannot be turned off. Rename it in git's settings.")
    return [word for name in names for word in ("-c", f"{name}=")]


def _changed(folder: str, base: str) -> Iterator[tuple[str, bytes | None]]:
    options = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules=dirty")
    fields = git(folder, *_without_filters(folder), "diff-index", *options, base, "--").split("\0")[:-1]
    untracked = git(folder, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
    untracked = [name for name in untracked if not (name.endswith("/") and is_nested_worktree(Path(folder, name)))]
    suspects = {path_to_text(name.rstrip("/")): ("", "") for name in untracked}
    for header, name in zip(fields[::2], fields[1::2], strict=True):
        mode, _, object_id, _, _ = header.removeprefix(":").split()
        suspects[path_to_text(name)] = (mode, object_id if object_id.strip("0") else "")
    blobs = {}
    for path, (mode, object_id) in suspects.items():
        file = Path(folder, path_to_os(path))
        if object_id and _hashes_to(folder, path, object_id):
            continue  # Plumbing also lists a file that was only touched.
        if object_id and mode.startswith(_PLAIN_FILE):
            blobs[path] = object_id
        elif object_id or os.path.lexists(file):
            yield path, b"" if object_id else None
    contents = _contents(folder, set(blobs.values()))
    for path, object_id in blobs.items():
        content = contents.get(object_id)
        if content is None or not _reads_as(folder, path, content):
            yield path, content or b""


def _hashes_to(folder: str, path: str, object_id: str) -> bool:
    digest = hashlib.new("sha1" if len(object_id) == 40 else "sha256", usedforsecurity=False)
    with contextlib.suppress(OSError):
        if (file := Path(folder, path_to_os(path))).is_symlink():
            target = os.fsencode(os.readlink(file))
            digest.update(b"blob %d\0%b" % (len(target), target))
        else:
            with open_file(folder, path) as stream:
                digest.update(b"blob %d\0" % size_of(stream))
                while block := stream.read(_LARGEST_BLOB):
                    digest.update(block)
    return digest.hexdigest() == object_id


def _reads_as(folder: str, path: str, content: bytes) -> bool:
    """Whether only line ends or the encoding differ, as they do where git converts them."""
    now = read_file(folder, path, _LARGEST_BLOB)
    return now is not None and decode(now) == decode(content)


def _contents(folder: str, object_ids: set[str]) -> dict[str, bytes]:
    if not object_ids:
        return {}
    small = []
    for line in git(folder, "cat-file", "--batch-check", given="\n".join(object_ids) + "\n").splitlines():
        object_id, *_, size = line.split()
        if not size.isdigit():
            raise GitError(f"the object {object_id} is missing, as in a partial clone. Run `git diff` to fetch it.")
        if int(size) <= _LARGEST_BLOB:
            small.append(object_id)
    stream = os.fsencode(git(folder, "cat-file", "--batch", given="".join(f"{each}\n" for each in small)))
    contents, end = {}, -1
    for object_id in small:
        start = stream.index(b"\n", end + 1) + 1
        end = start + int(stream[end + 1 : start].split()[-1])
        contents[object_id] = stream[start:end]
    return contents
